"""Text on figures: shortening, measuring and positioning it."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.font_manager import findfont, get_font
from matplotlib.ft2font import LoadFlags

from handout_ml.arrays import FloatArray
from handout_ml.figures.scene import Line, Mark, Panel, PointLabels, Points, Text
from handout_ml.figures.style import FONT_SIZE

MAX_POINT_LABELS = 15  # more labels would overlap
MAX_TICK_LABELS = 30
DEFAULT_FONT = "DejaVu Sans"  # shipped with matplotlib, and wider than most system fonts
LABEL_GAP = 2  # pixels between a label and its own marker, or a line
NEIGHBOR_GAP = 7  # pixels from other markers and labels, so that it is clear what a label names

# From a point to its label, in order of preference.
_DIRECTIONS = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1], [0, 1], [0, -1], [1, 0], [-1, 0]])


def shorten_name(value: Any, max_length: int = 18) -> str:
    """Return `value` in at most `max_length` characters, keeping its start and its end."""
    name = " ".join(value.split()) if isinstance(value, str) else str(value).replace("-", "−")
    suffix_length = max_length // 3
    if len(name) <= max_length:
        return name
    return f"{name[: max_length - suffix_length - 1]}…{name[-suffix_length:]}"


def measure_text(text: str, size: float = FONT_SIZE, bold: bool = False) -> float:
    """Return an upper estimate of the width of `text` in pixels."""
    return size * (1.13 if bold else 1) * sum(map(_measure_character, text))


@lru_cache(maxsize=4_096)
def _measure_character(character: str) -> float:
    font = get_font(findfont(DEFAULT_FONT))
    glyph_index = font.get_char_index(ord(character))
    if not glyph_index or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return font.load_glyph(glyph_index, LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


def create_category_ticks(names: Sequence[Any], max_length: int = 18) -> list[tuple[float, str]]:
    """Return ticks that name positions 0, 1, 2…, or evenly spaced ones of many."""
    step = max(1, math.ceil(len(names) / MAX_TICK_LABELS))
    return [(i, shorten_name(names[i], max_length)) for i in range(0, len(names), step)]


def needs_rotated_ticks(ticks: Sequence[tuple[float, str]], spacing: float) -> bool:
    """Return whether horizontal tick labels, `spacing` pixels apart, would overlap."""
    widths = [measure_text(text, FONT_SIZE - 1) for _, text in ticks]
    return any((a + b) / 2 + 2 > spacing for a, b in pairwise(widths))


class Obstacles(NamedTuple):
    """Shapes that labels avoid, in pixels: rectangles or segments, each grown by a radius.

    A segment has its bounding rectangle and its unit normal. A rectangle's normal is zero.
    """

    centers: FloatArray
    half_sizes: FloatArray
    normals: FloatArray
    radii: FloatArray

    def compute_distances(self, centers: FloatArray, half_sizes: FloatArray) -> FloatArray:
        """Return the distance from each given rectangle to each obstacle, along a new last axis."""
        offsets, half_sizes = centers[..., None, :] - self.centers, half_sizes[..., None, :]
        gaps = np.maximum(np.abs(offsets) - half_sizes - self.half_sizes, 0)
        normal_gaps = np.abs(np.vecdot(offsets, self.normals))
        normal_gaps -= np.vecdot(half_sizes, np.abs(self.normals))
        return np.maximum(np.hypot(gaps[..., 0], gaps[..., 1]), normal_gaps) - self.radii


def resolve_point_labels(panel: Panel, plot_size: tuple[float, float]) -> Iterator[Mark]:
    """Yield the panel's marks, with each `PointLabels` replaced by positioned `Text` marks."""
    for mark in panel.marks:
        if not isinstance(mark, PointLabels):
            yield mark
        elif len(mark.xy):
            yield from _position_labels(mark, panel, plot_size)


def _position_labels(mark: PointLabels, panel: Panel, size: tuple[float, float]) -> Iterator[Text]:
    """Yield each label on the side of its point where it covers the least."""
    texts_by_position = defaultdict(list)
    for (x, y), text in zip(mark.xy.tolist(), mark.texts, strict=True):
        texts_by_position[x, y].append(text)
    texts = [", ".join(texts) for texts in texts_by_position.values()]
    points = _to_pixels(np.array(list(texts_by_position)), panel, size)[:, None]
    half_sizes = np.array([[_measure_half_size(text)] for text in texts])
    obstacles = _find_obstacles(panel, size)
    is_own_marker = np.abs(points - obstacles.centers).max(axis=2) < 1
    radii = (is_own_marker * obstacles.radii).max(axis=1, initial=0)[:, None, None]
    distances = (radii + LABEL_GAP) / np.hypot(*_DIRECTIONS.T)[:, None]
    offsets = _DIRECTIONS * (half_sizes + distances)
    centers = points + offsets  # labels × directions × 2
    clearances = obstacles.compute_distances(centers, half_sizes)
    is_neighbor = ~is_own_marker & ~obstacles.normals.any(axis=1)
    costs = 4 * np.maximum(LABEL_GAP - clearances, 0).sum(axis=2)
    costs += (is_neighbor[:, None] * np.maximum(NEIGHBOR_GAP - clearances, 0)).sum(axis=2)
    costs += 4 * np.maximum(half_sizes - np.minimum(centers, size - centers), 0).sum(axis=2)
    is_visible = ((points >= 0) & (points <= size)).all(axis=(1, 2))
    for index, (x, y) in enumerate(texts_by_position):
        if is_visible[index]:
            best = costs[index].round(2).argmin()
            offset = tuple(offsets[index, best].tolist())
            yield Text(x, y, texts[index], halo=True, offset=offset, name=mark.name)
            gaps = np.abs(centers - centers[index, best]) - half_sizes - half_sizes[index]
            costs += 2 * np.maximum(NEIGHBOR_GAP - gaps.max(axis=2), 0)


def _find_obstacles(panel: Panel, size: tuple[float, float]) -> Obstacles:
    """Return the panel's points, line segments and texts."""
    blocks = [np.empty((0, 7))]  # a column for each number in the fields of Obstacles
    for mark in panel.marks:
        match mark:
            case Points():
                block = np.zeros((len(mark.xy), 7))
                block[:, :2] = _to_pixels(mark.xy, panel, size)
                block[:, 6] = np.multiply(mark.size, 0.5 if mark.marker == "circle" else 0.6)
            case Line():
                pixels = _to_pixels(mark.xy, panel, size)
                steps = np.diff(pixels, axis=0) / 2
                angles = np.arctan2(steps[:, 0], -steps[:, 1])
                normals, radii = [np.cos(angles), np.sin(angles)], [mark.width / 2] * len(steps)
                block = np.column_stack([pixels[1:] - steps, np.abs(steps), *normals, radii])
            case Text():
                (center,) = _to_pixels(np.array([[mark.x, mark.y]]), panel, size) + mark.offset
                block = np.array([[*center, *_measure_half_size(mark.text), 0, 0, 2]])
            case _:
                continue
        blocks.append(block[np.isfinite(block).all(axis=1)])
    rows = np.vstack(blocks)
    return Obstacles(rows[:, :2], rows[:, 2:4], rows[:, 4:6], rows[:, 6])


def _to_pixels(xy: FloatArray, panel: Panel, size: tuple[float, float]) -> FloatArray:
    return np.column_stack([panel.x.to_fraction(xy[:, 0]), panel.y.to_fraction(xy[:, 1])]) * size


def _measure_half_size(text: str) -> tuple[float, float]:
    return measure_text(text) / 2, 0.42 * FONT_SIZE
