"""The colours of plots, for a light and a dark page."""

from dataclasses import dataclass
from enum import Enum, auto


class Ink(Enum):
    TEXT = auto()
    MUTED = auto()
    GRID = auto()
    PAPER = auto()
    POINTS = auto()
    HOLDOUT = auto()
    SURFACE = auto()


@dataclass(frozen=True)
class Palette:
    inks: dict[Ink, str]
    runs: tuple[str, ...]  # hues that stay apart under the common kinds of colour blindness

    def colour(self, ink: Ink | int) -> str:
        return self.inks[ink] if isinstance(ink, Ink) else self.runs[(ink - 1) % len(self.runs)]


LIGHT = Palette(
    {
        Ink.TEXT: "#1f2328",
        Ink.MUTED: "#626a74",
        Ink.GRID: "#e9ebee",
        Ink.PAPER: "#ffffff",
        Ink.POINTS: "#46688c",
        Ink.HOLDOUT: "#00876c",
        Ink.SURFACE: "#3f78b5",
    },
    ("#d55e00", "#0072b2", "#b8548f", "#a87900", "#6b4fbb", "#4d7c0f", "#7a5c48", "#2a9fd6"),
)
DARK = Palette(
    {
        Ink.TEXT: "#e8eaed",
        Ink.MUTED: "#a0a7b1",
        Ink.GRID: "#30343b",
        Ink.PAPER: "#22252a",
        Ink.POINTS: "#8fb2d6",
        Ink.HOLDOUT: "#3ecfa9",
        Ink.SURFACE: "#4f8fd1",
    },
    ("#ff9147", "#56b4e9", "#e890c3", "#f0d042", "#b19cf5", "#a3d160", "#cfae95", "#9adcf5"),
)
