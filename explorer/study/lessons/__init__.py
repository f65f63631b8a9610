"""Tasks that the app checks. To add one, write its class and list it here."""

from explorer.study.lessons.base import Lesson
from explorer.study.lessons.by_hand import ByHand
from explorer.study.lessons.first_fit import FirstFit
from explorer.study.lessons.flat_curve import FlatCurve
from explorer.study.lessons.largest_alpha import LargestAlpha
from explorer.study.lessons.lasso import LassoZeros
from explorer.study.lessons.momentum import Momentum
from explorer.study.lessons.normalize import Normalize
from explorer.study.lessons.outlier import Outlier
from explorer.study.lessons.overfitting import Overfitting
from explorer.study.lessons.ridge import CureByRidge
from explorer.study.lessons.stochastic import Stochastic

# A lesson's place is its key in the Learn menu, so a new one goes last.
LESSONS: tuple[Lesson, ...] = (
    FirstFit(),
    LargestAlpha(),
    Normalize(),
    FlatCurve(),
    Overfitting(),
    Stochastic(),
    Momentum(),
    ByHand(),
    Outlier(),
    CureByRidge(),
    LassoZeros(),
)
