"""The `predict` command."""

import argparse
import sys

from explorer.cli.arguments import reading_from
from explorer.cli.terminal import progress_bar, tell, tell_notes
from explorer.exports.files.atomic import keep_input
from explorer.exports.files.csv_files import Dialect, prediction_rows, save_predictions
from explorer.exports.files.model_file import read_model
from explorer.messages import UserError, _, say
from explorer.progress import unwatched
from explorer.study.predict.file_prediction import predict_file, predict_next
from explorer.tables.source import Source


def predict(flags: argparse.Namespace) -> int:
    if (flags.file is None) == (flags.next is None):
        raise UserError(say("Give either a FILE to predict, or --next N."))
    model, options = read_model(flags.model), reading_from(flags)
    if flags.threshold is not None:
        model = model.at_threshold(flags.threshold)
    if flags.out:
        keep_input(flags.out, flags.file)
        keep_input(flags.out, flags.model)
    with progress_bar(_("Predicting")) as progress:
        if flags.next:
            predictions = predict_next(model, flags.next, options, flags.intervals)
        else:
            source = Source.of_file(flags.file)
            predictions = predict_file(model, source, options, progress, flags.intervals)
    tell_notes(predictions.notes)
    if flags.out:
        with progress_bar(_("Writing")) as progress:
            save_predictions(predictions, flags.out, progress)
        tell(say("Wrote {path}.", path=flags.out))
    else:
        dialect = Dialect.of(predictions.table)
        dialect.write(sys.stdout, prediction_rows(predictions, dialect, unwatched))
    return 0
