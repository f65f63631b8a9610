"""The plots. Each adds its controls to a chart that `study.charts` works out."""
