"""The gain of every threshold of one numeric attribute, drawn above the rows' values."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.gains import compute_threshold_gains
from handout_ml.explanations.numbers import format_number
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.points import create_class_points
from handout_ml.figures.scene import Axis, Line, Mark, Panel, create_axis
from handout_ml.figures.tree_plane import create_threshold_line
from handout_ml.models.id3 import ID3

CURVE_ALT = "The gain of each threshold, above the rows' values."
MAX_POINTS = 600  # of the curve, and of the rows
MIN_GAIN_RANGE = 0.01
CLASS_SPACING = 0.07  # of the gain axis, between the lines on which the classes are drawn


def build_gain_panel(
    model: ID3, rows: IndexArray, attribute: int, threshold: float | None
) -> Panel:
    """Return the curve for the training `rows`, with a draggable line at `threshold`."""
    values = model.data_.values[attribute]
    known_rows = rows[~np.isnan(values[rows])]
    name = shorten_name(model.X_.columns[attribute], 30)
    x = create_axis(values[known_rows] if len(known_rows) else [0], f"threshold on {name}")
    title, top = "No threshold to try", 1.0
    if threshold is not None:
        curve = _compute_curve(model, rows, attribute)
        highest_gain = curve[:, 1].max(initial=0)
        title = f"The highest gain is {format_number(highest_gain)}"
        top = max(highest_gain, MIN_GAIN_RANGE)
    ticks = [(v, f"{v:.4g}") for v in MaxNLocator(4).tick_values(0, top) if v <= 1.1 * top]
    y = Axis(-4 * CLASS_SPACING * top, 1.1 * top, "gain", ticks=ticks)
    marks = _create_row_points(model, known_rows, values, top)
    if threshold is not None:
        corners = np.array([[x.low, y.low], [x.high, y.high]])
        marks += [Line(curve, width=1.5, name="gain"), create_threshold_line(corners, 0, threshold)]
    return Panel(marks, x, y, title=title, size=(270, 250))


def _compute_curve(model: ID3, rows: IndexArray, attribute: int) -> FloatArray:
    """Return the vertices of a step function: a gain is constant between neighbouring values."""
    result = compute_threshold_gains(model, rows, attribute)
    is_threshold = result.candidates > 0  # candidate 0 only separates the missing values
    candidates, gains = result.candidates[is_threshold], result.gains[is_threshold]
    if len(gains) > MAX_POINTS:
        drawn = np.union1d(np.linspace(0, len(gains) - 1, MAX_POINTS, dtype=int), gains.argmax())
        candidates, gains = candidates[drawn], gains[drawn]
    intervals = result.sorted_values[np.column_stack([candidates - 1, candidates])]
    return np.column_stack([intervals.ravel(), gains.repeat(2)])


def _create_row_points(model: ID3, rows: IndexArray, values: FloatArray, top: float) -> list[Mark]:
    rows = rows[:: 1 + len(rows) // MAX_POINTS]
    heights = -top * CLASS_SPACING * (1 + model.codes_[rows] % 3)
    xy = np.column_stack([values[rows], heights])
    return create_class_points(xy, model, rows, size=9 if len(rows) <= 40 else 6)
