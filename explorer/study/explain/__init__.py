"""What a run means, in words and figures: advice, verdicts, coefficients and steps."""
