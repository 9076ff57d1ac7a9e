"""Sliders and a drag handler that move an explorer's query."""

import math
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.arrays import FloatArray
from handout_ml.widgets.controls import FeatureMenus, create_float_slider
from handout_ml.widgets.state import PointerEvent, State


class QuerySliders:
    """Moves the variable "query", a whole row, along the columns that `menus` select."""

    def __init__(
        self, columns: pd.Index, points: FloatArray, query: FloatArray, menus: FeatureMenus
    ) -> None:
        self._columns, self._menus = columns, menus
        rows = np.vstack([points, query])
        self._bounds = list(zip(rows.min(axis=0).tolist(), rows.max(axis=0).tolist(), strict=True))
        self.variables = {"query": query}
        indices = self._get_column_indices({name: m.value for name, m in menus.controls.items()})
        labels = ["x", "y"] if menus.controls else columns[indices]
        self.controls = {
            name: create_float_slider(f"query {label}", query[index], *self._bounds[index])
            for name, label, index in zip(["query_x", "query_y"], labels, indices * 2, strict=False)
        }

    def _get_column_indices(self, state: Any) -> list[int]:
        return [self._columns.get_loc(name) for name in self._menus.get_features(state)]

    def handle_drag(self, state: State, event: PointerEvent) -> None:
        """Move the sliders to the pointer's position."""
        for (name, slider), value in zip(self.controls.items(), (event.x, event.y), strict=False):
            if not slider.disabled:
                state[name] = slider.round_position(value)

    def update_query(self, state: State) -> FloatArray:
        """Copy the sliders to the query, or the reverse if a menu changed, and return the query."""
        indices, query = self._get_column_indices(state), state["query"].copy()
        for name, index in zip(self.controls, indices, strict=False):
            if state.changed in self._menus.controls:
                state[name] = float(query[index])
            query[index] = state[name]
            state.configure_control(name, bounds=self._bounds[index])
        if "query_y" in self.controls:
            state.configure_control("query_y", disabled=len(indices) == 1)
        state["query"] = query
        return query


def compute_default_query(points: FloatArray) -> FloatArray:
    """Return each column's median, rounded to about 1% of the column's range."""
    medians, spans = np.median(points, axis=0).tolist(), np.ptp(points, axis=0).tolist()
    pairs = zip(medians, spans, strict=True)
    return np.array([round(m, -math.floor(math.log10(s / 100))) if s else m for m, s in pairs])
