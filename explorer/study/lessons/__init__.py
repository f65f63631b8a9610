"""Tasks that the app checks. To add one, write its class and list it here."""

from explorer.study.lessons.base import Lesson
from explorer.study.lessons.descent import (
    FirstFit,
    FlatCurve,
    LargestAlpha,
    Momentum,
    Normalize,
    Stochastic,
)
from explorer.study.lessons.least_squares import ByHand, Outlier
from explorer.study.lessons.logistic import CurvedBoundary, NewtonsMethod, NoStraightLine
from explorer.study.lessons.regularization import CureByRidge, LassoZeros, Overfitting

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
