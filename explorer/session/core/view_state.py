"""How a document is being looked at, as one value. Widgets hold none of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, get_type_hints

from explorer.study.charts.axis import Axis
from explorer.study.charts.bowl import TILT, TURN
from explorer.study.lessons.base import Attempt

DATA, DESCENT, MODEL = "data", "descent", "model"
OVERVIEW, FILE = "overview", "file"  # the pages of the Data workspace


def _saved(default: Any) -> Any:
    """A field that study files keep, under its name."""
    return field(default=default, metadata={"saved": True})


@dataclass(frozen=True)
class Marks:
    """What is marked in the file's text: the picked line, and the cells that a note showed."""

    line: int | None = None
    column: str | None = None
    flagged: tuple[int, ...] = ()


@dataclass(frozen=True)
class ViewState:
    workspace: str = _saved(DESCENT)
    asking: bool = _saved(False)  # the target is a guess, which the user has yet to settle
    third: str = _saved("surface")  # the Descent workspace's view of the user's choice
    page: str = _saved("effects")  # of the Model workspace
    data_page: str = _saved(OVERVIEW)
    marks: Marks = field(default_factory=Marks)
    enlarged: str | None = _saved(None)  # the view that fills the workspace
    zooms: Mapping[str, tuple[Axis, Axis]] = field(default_factory=dict)  # by plot
    held: Mapping[str, tuple[Axis, Axis]] = field(default_factory=dict)  # still, during a drag
    selected_rows: frozenset[int] = frozenset()
    more: bool = _saved(False)
    descent_unfolded: bool = False  # in the Model workspace
    feature_filter: str = ""
    filter_column: str | None = None  # of the row filter that is being written
    change_offered: int | None = None  # when the file changed, where a reload was offered for it
    marked_row: int | None = None
    lesson: Attempt | None = None
    writing: bool = False  # the title and instructions
    presenting: bool = False
    printed: str = ""  # by the user's own program
    swept: str = _saved("0.01  0.03  0.1  0.3  1")  # values of α, as typed

    shown: int | None = _saved(None)  # a run's number; the last run stands in for one that is gone
    epoch: int | None = _saved(None)  # None keeps up with the run
    update: int = 0  # how many updates into the next epoch
    speed: str = "normal"
    by_hand: bool = _saved(False)  # the start of the next run is on show, in place of a run
    bests_by_hand: Mapping[float, float] = field(default_factory=dict)  # J, by its problem's J*
    sliders: bool = _saved(False)
    first_slider: int = 0
    editing_points: bool = _saved(False)
    point_class: int = 0  # the y of the points that a click adds, where the target has classes
    threshold_in_hand: float | None = None  # while it is being dragged
    squares: bool = _saved(False)

    log_cost: bool | None = _saved(None)  # None is linear, unless nothing would show
    log_epochs: bool | None = _saved(None)
    gap: bool = _saved(False)  # the cost plot shows J − J*
    gap_log_epochs: bool = _saved(False)
    effect_of: str | None = _saved(None)
    errors: bool = _saved(False)
    across: int | None = _saved(None)  # the surface's axes, as parameters
    up: int | None = _saved(None)
    compared: str = _saved("minmax")  # the scaling beside the raw surface
    close_up: bool = _saved(False)
    gradient: bool = _saved(False)
    turn: float = _saved(TURN)  # of the 3-D bowl, in degrees
    tilt: float = _saved(TILT)
    sliced: int = _saved(1)  # the parameter that J is drawn against
    step_close_up: bool = _saved(False)
    parameter: int | None = _saved(None)  # of the θ paths
    residuals: str = _saved("fitted")
    check: str | None = _saved(None)  # None shows the one that matters most
    check_view: str | None = _saved(None)
    statistics: bool = _saved(False)  # all of them, in the table of coefficients
    differences: bool = _saved(False)  # between the models, as a plot
    lambda_paths: bool = _saved(False)  # and the surface, beside the validation curve
    validates_any_size: bool = False
    lam_in_hand: float | None = None  # while its slider is being dragged
    budget_across: int | None = _saved(None)  # the θ under the penalty's circle or diamond
    budget_up: int | None = _saved(None)
    against: str | None = _saved(None)  # the column that the target is plotted against
    colour_by: str | None = _saved(None)  # the category that colours the fit's points
    steps_ahead: int | None = _saved(None)  # of a forecast; None is one season
    term_filter: str = ""
    refolded: frozenset[str] = frozenset()  # the categories that were opened or shut by hand
    formula: str = ""  # the new column that is being written
    typed_case: Mapping[str, str] = field(default_factory=dict)  # by feature

    def stored(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.metadata}

    def restored(self, stored: Mapping[str, Any]) -> "ViewState":
        """A copy with a study file's values. Any that does not fit is skipped, not refused."""
        hints = get_type_hints(ViewState)
        known = stored.keys() & self.stored().keys()
        return replace(self, **{k: stored[k] for k in known if isinstance(stored[k], hints[k])})

    def for_another_table(self) -> "ViewState":
        return ViewState(
            third=self.third, page=self.page, speed=self.speed, presenting=self.presenting
        )
