"""Trace decision regions from predictions on a square grid."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import FillType, contour_generator

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.figures.scene import ColorScale, Mark, Region
from handout_ml.figures.style import BACKGROUND, get_color

BAND_COUNT = 16
BAND_OPACITY = 0.7


def trace_classes(
    codes: IndexArray, low: FloatArray, high: FloatArray, outlined: bool = False
) -> list[Mark]:
    """Return a region for each distinct code. `codes` runs along x first, from `low` to `high`."""
    grid, edge = _to_square(codes), BACKGROUND if outlined else None
    return [
        Region(
            trace_mask(grid == code, low, high),
            color=get_color(code),
            edge=edge,
            name=f"region {code}",
        )
        for code in np.flatnonzero(np.bincount(grid.ravel())).tolist()
    ]


def trace_bands(
    values: FloatArray, low: FloatArray, high: FloatArray, scale: ColorScale
) -> list[Mark]:
    """Return a region for each of `BAND_COUNT` equal intervals of `scale` that occurs."""
    edges = np.linspace(scale.low, scale.high, BAND_COUNT + 1)
    bands = np.searchsorted(edges[1:-1], _to_square(values))
    colors = scale.get_colors((edges[:-1] + edges[1:]) / 2)
    occurring_bands = np.flatnonzero(np.bincount(bands.ravel()))
    # Each band is one level set minus the next, so adjacent bands share a border exactly.
    level_sets = [*(trace_mask(bands >= band, low, high) for band in occurring_bands), []]
    return [
        Region([*outer, *(ring[::-1] for ring in inner)], color=colors[band], opacity=BAND_OPACITY)
        for band, (outer, inner) in zip(occurring_bands, pairwise(level_sets), strict=True)
    ]


def trace_mask(mask: np.ndarray, low: FloatArray, high: FloatArray) -> list[FloatArray]:
    """Return smooth rings that enclose exactly the grid points at which `mask` is true."""
    mask = _to_square(mask)
    padded = np.pad(mask.astype(np.int16), 2, mode="edge")
    for _ in range(4):  # a binomial blur, whose weights sum to 256
        padded = padded[1:] + padded[:-1]
        padded = padded[:, 1:] + padded[:, :-1]
    # The blur moves the border between grid points, and the limits stop it from crossing one.
    heights = np.where(mask, np.maximum(padded, 136), np.minimum(padded, 120))
    x, y = np.linspace(low, high, len(mask)).T
    generator = contour_generator(x, y, heights, fill_type=FillType.ChunkCombinedOffset)
    chunks: Any = generator.filled(128, np.inf)
    (vertices,), (offsets,) = chunks
    if vertices is None:
        return []
    # Most vertices lie within straight sides, where they would only lengthen the markup.
    steps = np.diff(vertices / (high - low), axis=0)
    is_corner = np.ones(len(vertices), dtype=bool)
    is_corner[1:-1] = np.abs(steps[1:, 0] * steps[:-1, 1] - steps[1:, 1] * steps[:-1, 0]) > 1e-12
    is_corner[offsets[:-1]] = is_corner[offsets[1:] - 1] = True
    return [vertices[start:end][is_corner[start:end]] for start, end in pairwise(offsets)]


def _to_square(values: np.ndarray) -> np.ndarray:
    return np.reshape(values, (math.isqrt(np.size(values)), -1))
