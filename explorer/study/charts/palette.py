"""The colours of plots, for a light and a dark page."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from explorer.arrays import Floats

# A run's shape. Their count shares no factor with that of the colours, so 88 runs all differ.
HOLLOW_BADGES = "○□△◇▽"
BADGES = "●■▲◆▼✚" + HOLLOW_BADGES


def badge(number: int) -> str:
    return BADGES[(number - 1) % len(BADGES)]


class Ink(Enum):
    TEXT = auto()
    MUTED = auto()
    GRID = auto()
    PAPER = auto()
    POINTS = auto()
    HOLDOUT = auto()
    SURFACE = auto()
    POSITIVE = auto()  # the class that counts as 1


@dataclass(frozen=True)
class Palette:
    inks: dict[Ink, str]
    runs: tuple[str, ...]  # hues that stay apart under the common kinds of colour blindness
    ramp: tuple[str, ...]  # ever further from the page in lightness, so that it reads in grey too

    def colour(self, ink: Ink | int) -> str:
        return self.inks[ink] if isinstance(ink, Ink) else self.runs[(ink - 1) % len(self.runs)]

    def shaded(self, shades: Floats) -> Floats:
        """Red, green and blue from 0 to 1, for rows of a place on the ramp and a brightness."""
        stops = np.array([[*bytes.fromhex(stop[1:])] for stop in self.ramp]) / 255
        places = np.linspace(0, 1, len(stops))
        colours = np.column_stack([np.interp(shades[:, 0], places, each) for each in stops.T])
        lit: Floats = np.clip(colours * shades[:, 1:], 0, 1)
        return lit


_INKS = {  # on a light page, and on a dark one
    Ink.TEXT: ("#1f2328", "#e8eaed"),
    Ink.MUTED: ("#626a74", "#a0a7b1"),
    Ink.GRID: ("#e9ebee", "#30343b"),
    Ink.PAPER: ("#ffffff", "#22252a"),
    Ink.POINTS: ("#46688c", "#8fb2d6"),
    Ink.HOLDOUT: ("#00876c", "#3ecfa9"),
    Ink.SURFACE: ("#3f78b5", "#4f8fd1"),
    Ink.POSITIVE: ("#b02e7a", "#f08cc6"),
}
LIGHT = Palette(
    {ink: light for ink, (light, _dark) in _INKS.items()},
    ("#d55e00", "#0072b2", "#b8548f", "#a87900", "#6b4fbb", "#4d7c0f", "#7a5c48", "#2a9fd6"),
    ("#f7f6d8", "#cde9c9", "#92d0cc", "#5ba7cf", "#3a6fb5", "#26337f"),
)
DARK = Palette(
    {ink: dark for ink, (_light, dark) in _INKS.items()},
    ("#ff9147", "#56b4e9", "#e890c3", "#f0d042", "#b19cf5", "#a3d160", "#cfae95", "#9adcf5"),
    ("#2e3358", "#31507f", "#2f7599", "#3a9fa0", "#86cba0", "#eef0b5"),
)
