"""Tasks that the app checks. To add one, write its class and list it here."""

from explorer.study.lessons.base import Lesson
from explorer.study.lessons.conditioning import FlatCurve, Momentum, Normalize
from explorer.study.lessons.lasso import LassoZeros
from explorer.study.lessons.learning_rate import FirstFit, LargestAlpha, Stochastic
from explorer.study.lessons.least_squares import ByHand, Outlier
from explorer.study.lessons.logistic import CurvedBoundary, NewtonsMethod, NoStraightLine
from explorer.study.lessons.overfitting import CureByRidge, Overfitting

# In the order of teaching.
LESSONS: tuple[Lesson, ...] = (
    ByHand(),
    FirstFit(),
    LargestAlpha(),
    Normalize(),
    FlatCurve(),
    Momentum(),
    Stochastic(),
    Outlier(),
    Overfitting(),
    CureByRidge(),
    LassoZeros(),
    NoStraightLine(),
    CurvedBoundary(),
    NewtonsMethod(),
)
