"""The figures of bagging: one model on its sample, the vote, and the out-of-bag accuracy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.points import create_counted_groups, create_query_marks
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.regions import trace_mask
from handout_ml.figures.rows import get_labelled_rows, get_query_point
from handout_ml.figures.scene import Axis, Line, Mark, Panel, Points, Region, Scene, create_axis
from handout_ml.figures.style import get_color
from handout_ml.figures.voting import is_numeric_table
from handout_ml.models.bagging import BaggingClassifier

STRONG_MAJORITY = 0.8
REGION_OPACITY = 0.14  # doubled where the majority is strong

SAMPLE_ALT = "One model's regions, under its bootstrap sample."
VOTE_ALT = "The rows, over the regions of the bagged models' vote."
ACCURACY_ALT = "Out-of-bag accuracy against the number of models."


@build_scene.register
def _build_bagging_scene(model: BaggingClassifier, view: View) -> Scene:
    table, codes = get_labelled_rows(model, view)
    if not is_numeric_table(table) and view.query is not None:
        return build_scene(model.tally(view.query), view)
    accuracies = [step.accuracy for step in model.iterate_out_of_bag()]
    if not is_numeric_table(table):
        return Scene([build_accuracy_panel(accuracies, len(accuracies))], ACCURACY_ALT)
    query = get_query_point(model, view.query)
    plane = VotePlane(model, FeatureProjection(table, view.features, include=query), codes, query)
    panel = plane.create_vote_panel(len(accuracies), title=_format_title(accuracies))
    return Scene([panel], VOTE_ALT)


class VotePlane:
    """Each model's prediction on a grid over `projection`, whose rows have the classes `codes`."""

    def __init__(
        self,
        model: BaggingClassifier,
        projection: FeatureProjection,
        codes: IndexArray,
        query: FloatArray | None,
    ) -> None:
        self.model, self.projection, self.codes, self.query = model, projection, codes, query
        self.fixed_row = projection.compute_medians() if query is None else query
        grid = pd.DataFrame(projection.create_grid(self.fixed_row), columns=model.X_.columns)
        codes = np.arange(len(model.classes_), dtype=np.min_scalar_type(len(model.classes_)))
        self.predictions = np.array(
            [(votes * codes).max(axis=1) for votes in model.iterate_votes(grid)]
        )

    def create_sample_panel(self, index: int, draw_counts: IndexArray, **options: Any) -> Panel:
        """Return the regions of model `index`, under the rows sized by their `draw_counts`."""
        regions = self.projection.create_regions(self.predictions[index])
        note = "Larger: repeated. Hollow: out of bag."
        title = f"Model {index + 1} and its sample"
        return self._create_panel(regions, draw_counts, title=title, notes=[note], **options)

    def create_vote_panel(self, model_count: int, **options: Any) -> Panel:
        """Return the regions of the vote of the first `model_count` models."""
        low, high = self.projection.low, self.projection.high
        predictions, codes = self.predictions[:model_count], range(len(self.model.classes_))
        totals = np.array([(predictions == code).sum(axis=0, dtype=float) for code in codes]).T
        winners = self.model.find_winning_classes(totals)
        is_strong = totals.max(axis=1) / model_count >= STRONG_MAJORITY
        regions: list[Mark] = [
            Region(
                trace_mask(mask, low, high),
                color=get_color(code),
                opacity=REGION_OPACITY,
                name=name,
            )
            for code in np.unique(winners).tolist()
            for name, mask in [
                (f"region {code}", winners == code),
                (f"strong {code}", (winners == code) & is_strong),
            ]
            if mask.any()
        ]
        notes = [f"Fainter: under {STRONG_MAJORITY:.0%} of the votes."] if model_count > 1 else []
        return self._create_panel(regions, None, notes=notes, **options)

    def _create_panel(
        self, regions: list[Mark], counts: IndexArray | None, **options: Any
    ) -> Panel:
        points = create_counted_groups(self.projection, self.codes, self.model.classes_, counts)
        points += create_query_marks(self.projection, self.query)
        return self.projection.create_panel([*regions, *points], self.fixed_row, **options)


def build_accuracy_panel(accuracies: Sequence[float], max_count: int, **options: Any) -> Panel:
    """Return the out-of-bag accuracy of the first 1, 2, 3… models, with room for `max_count`."""
    xy = np.column_stack([np.arange(1, len(accuracies) + 1), accuracies])
    defined = xy[~np.isnan(xy[:, 1])]
    marks = [Line(xy, color=get_color(0), name="accuracy"), Points(defined[-1:], name="last")]
    x = Axis(0, max_count + 1, "number of models", integer=True)
    y = create_axis([*defined[:, 1], 0.5, 1], "out-of-bag accuracy")
    return Panel(marks, x, y, title=_format_title(accuracies), **options)


def _format_title(accuracies: Sequence[float]) -> str:
    model_count = format_count(len(accuracies), "model")
    return f"{model_count}: out-of-bag accuracy {format_number(accuracies[-1])}"
