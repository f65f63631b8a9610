"""Flattens points in space into a picture, with no perspective and no graphics card."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats

TURN, TILT = 25.0, 34.0
LEAST_TILT, MOST_TILT = 4.0, 88.0  # from below, the bowl would hide what is in it
_LAMP = np.array([-0.55, -0.35, 0.76])  # right, away and up, as the viewer has them


@dataclass(frozen=True)
class Camera:
    turn: float = TURN  # degrees around the upright axis
    tilt: float = TILT  # degrees above the floor

    @staticmethod
    def at(turn: float, tilt: float) -> "Camera":
        """The nearest that can be used, whatever a study file holds."""
        if not math.isfinite(turn + tilt):
            return Camera()
        return Camera(turn % 360, min(max(tilt, LEAST_TILT), MOST_TILT))

    def turned(self, points: Floats) -> Floats:
        """Right, away and up."""
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        turned: Floats = points @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return turned

    def flat(self, points: Floats) -> Floats:
        """Across and up the picture."""
        return self.turned(points) @ self._screen

    def span(self, radius: float, bottom: float, top: float) -> tuple[float, float]:
        """How far down and up the picture an upright cylinder reaches, at any turn."""
        low, high = (np.array([[0, -radius, bottom], [0, radius, top]]) @ self._screen)[:, 1]
        return float(low), float(high)

    def faces(self, normals: Floats) -> Floats:
        """Above 0 for those that point towards the viewer."""
        tilt = math.radians(self.tilt)
        facing: Floats = self.turned(normals) @ np.array([0, -math.cos(tilt), math.sin(tilt)])
        return facing

    def light(self, normals: Floats) -> Floats:
        """From −1 to 1, for normals of length 1."""
        light: Floats = self.turned(normals) @ _LAMP
        return light

    @property
    def _screen(self) -> Floats:
        tilt = math.radians(self.tilt)
        return np.array([[1, 0], [0, math.sin(tilt)], [0, math.cos(tilt)]])
