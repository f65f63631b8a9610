"""For slides: the run on show as an animation, and the workspace as a picture."""

from pathlib import Path

from explorer.exports.files.atomic import check_suffix, keep_input, replacing
from explorer.exports.images.animation import save_animation
from explorer.messages import Message, _, say
from explorer.progress import Progress
from explorer.session.files.saving import write
from explorer.session.plots import PLOTS
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.film import THIRD_ASPECT, Charts, usual_charts
from explorer.study.run import Moment


def export_animation(session: Session) -> None:
    """All of the run on show, wherever the timeline stands."""
    study = session.study
    if study is None or study.moment is None:
        return
    kinds = {".gif": _("Animation")}
    if not (path := session.host.ask_save(_("Export the animation"), _stem(study), kinds)):
        return
    if study.moment is None:  # the session went on while the dialog was open
        return
    end, charts, palette = study.moment.run.end(), _on_show(study), session.host.palette()
    rivals = [run for run in study.document.runs if run.races(end.run)]

    def work(progress: Progress) -> Message | None:
        keep_input(path, end.run.dataset.table.source.path)
        return save_animation(end, path, progress, charts, palette, rivals)

    write(session, work, say("Wrote {path}.", path=path))


def export_picture(session: Session) -> None:
    study = session.study
    if study and (
        path := session.host.ask_save(_("Save the picture"), _stem(study), {".png": "PNG"})
    ):
        picture, source = session.host.picture(), study.document.table.source.path

        def work(progress: Progress) -> None:
            check_suffix(path, ".png")
            keep_input(path, source)
            with replacing(path) as file:
                file.write(picture)

        write(session, work, say("Wrote {path}.", path=path))


def _on_show(study: OpenStudy) -> Charts:
    """The three plots with their options and zooms as they are now, for a worker to draw."""
    keys = "fit", "cost", study.view.third if study.view.third in PLOTS else "surface"
    still = study.still()

    def charts(moment: Moment) -> list[Chart]:
        still.pose(moment)
        drawn = [PLOTS[key].zoomed(still, THIRD_ASPECT) for key in keys]
        return [chart or usual_charts(moment)[place] for place, chart in enumerate(drawn)]

    return charts


def _stem(study: OpenStudy) -> str:
    return Path(study.document.table.source.name).stem
