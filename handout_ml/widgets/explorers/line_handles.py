"""The two handles by which a line is dragged. The variable "anchors" holds their positions."""

import math
from typing import Any

import numpy as np

from handout_ml.arrays import FloatArray
from handout_ml.errors import InputError
from handout_ml.figures.scene import Handle, Mark, Points
from handout_ml.figures.style import BACKGROUND, FOREGROUND
from handout_ml.widgets.state import PointerEvent, State

MIN_ANCHOR_DISTANCE = 0.02  # of the window; nearer anchors do not give a direction


def create_line_handles(state: State, ends: FloatArray, handle_count: int = 2) -> list[Mark]:
    """Return handles on the visible segment `ends`. During a drag they stay where they were put."""
    if state.changed != "line" or handle_count == 1:
        fractions = np.array([[0.2], [0.8]])[-handle_count:]
        ends = ends[np.lexsort(ends.T[::-1])]
        state["anchors"] = ends[0] + fractions * (ends[1] - ends[0]) if len(ends) else ends
    handle = Handle("line", "A handle of the line")
    style: dict[str, Any] = {"color": BACKGROUND, "edge": FOREGROUND}
    return [Points(state["anchors"], size=14, name="line handles", handle=handle, **style)]


def move_anchor(state: State, event: PointerEvent, spans: FloatArray) -> FloatArray:
    """Move one anchor to the pointer, and return both."""
    anchors = state["anchors"].copy()
    anchors[event.index] = event.x, event.y
    if math.hypot(*(anchors[1] - anchors[0]) / spans) <= MIN_ANCHOR_DISTANCE:
        raise InputError("The two handles are too near to define a line. Drag them apart.")
    state["anchors"] = anchors
    return anchors


def round_to_scale(value: float, scale: float) -> float:
    """Round `value` to the digits that change it by at least about 1/1000 of `scale`."""
    return round(float(value), 2 - math.floor(math.log10(scale / 2))) + 0.0
