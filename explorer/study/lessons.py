"""Short lessons: a sample, some runs, and what to look at."""

from dataclasses import dataclass, replace

from explorer.messages import Message, say
from explorer.model.settings import AUTO, Settings
from explorer.study.data.samples import ENGEL, HOUSES, PENGUINS, Sample
from explorer.study.data.selection import Selection


@dataclass(frozen=True)
class Lesson:
    title: Message
    text: Message
    sample: Sample
    runs: tuple[tuple[Selection, Settings], ...]  # played in turn
    view: str = "surface"  # the third view to bring forward
    log_axes: bool = True


_AREA = HOUSES.using("area")
_FLIPPER = PENGUINS.using("flipper_length_mm")
_FEW = replace(ENGEL.selection, holdout=0.96, seed=23)  # nine rows that a cubic bends to
_ZEROS = Settings(start="zeros")

LESSONS = (
    Lesson(
        say("A first fit"),
        say(
            "The line starts far from the five houses. Each epoch moves θ downhill on the "
            "surface, so the line swings towards the points and J falls. Drag the timeline back "
            "to epoch 0, and choose Steps in place of Surface to follow one update."
        ),
        HOUSES,
        ((_AREA, replace(_ZEROS, alpha=0.2)),),
    ),
    Lesson(
        say("α too small, right and too large"),
        say(
            "Three runs of 100 epochs differ only in α. At 1.7 each step overshoots by more than "
            "the last, and J rises. At 0.02 θ crawls. At 1.2 it zigzags across the valley, and "
            "arrives. Click each run, and compare their paths on the surface."
        ),
        HOUSES,
        tuple((_AREA, replace(_ZEROS, alpha=alpha, epochs=100)) for alpha in (1.7, 0.02, 1.2)),
    ),
    Lesson(
        say("Why normalize"),
        say(
            "Areas are in thousands and bedrooms are a handful, so the raw surface is a long, "
            "thin trough. An α that is safe across it barely moves along it. The second run is "
            "normalized, and converges. Choose Runs ▸ Compare scalings to see the shapes side by "
            "side."
        ),
        HOUSES,
        (
            (HOUSES.selection, replace(_ZEROS, scaling="none", epochs=2000)),
            (HOUSES.selection, _ZEROS),
        ),
    ),
    Lesson(
        say("A flat curve is not convergence"),
        say(
            "J looks flat after a few epochs, yet θ is far from its exact value: it has only "
            "reached the floor of a long valley. Run the epochs that the verdict offers, and "
            "watch the θ paths move on to their dotted lines."
        ),
        HOUSES,
        ((HOUSES.selection, replace(_ZEROS, alpha=0.1, epochs=300)),),
        view="paths",
        log_axes=False,
    ),
    Lesson(
        say("Overfitting"),
        say(
            "Only 9 households are trained on; the rest are held out. A curve of degree 3 fits "
            "those 9 better than the straight line, so its training J is lower. Yet its "
            "hold-out J is far higher: it has learnt their noise. Click each run to compare."
        ),
        ENGEL,
        tuple(
            (replace(_FEW, degree=d), Settings("zscore", alpha=0.3, seed=_FEW.seed)) for d in (1, 3)
        ),
        view="paths",
    ),
    Lesson(
        say("Stochastic descent"),
        say(
            "Batch descent takes one smooth step an epoch. Stochastic descent takes one for each "
            "of the 342 penguins, so it gets near in a single epoch, and then jitters around the "
            "optimum. Tick “Close-up” to see it hover, then let α decay."
        ),
        PENGUINS,
        (
            (_FLIPPER, replace(_ZEROS, alpha=0.2, epochs=30)),
            (_FLIPPER, replace(_ZEROS, alpha=0.2, epochs=30, method="sgd")),
        ),
    ),
    Lesson(
        say("Momentum"),
        say(
            "Plain descent crawls along the floor of the valley. Momentum keeps a share β of each "
            "step for the next, so it gathers speed along the floor while the swings across it "
            "cancel. Compare the epochs that the two runs need."
        ),
        HOUSES,
        ((HOUSES.selection, _ZEROS), (HOUSES.selection, replace(_ZEROS, momentum=AUTO))),
    ),
)
