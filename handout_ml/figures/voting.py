"""The figure of a voting model: its regions or its curve or, for text columns, its scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.algorithms.voting import sum_weighted_votes
from handout_ml.arrays import FloatArray
from handout_ml.errors import InputError
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import create_category_ticks, shorten_name
from handout_ml.figures.points import create_query_marks
from handout_ml.figures.predictions import PredictionFigure, create_target_scale
from handout_ml.figures.projection import GRID_SIZE, FeatureProjection
from handout_ml.figures.rows import get_query_point, get_rows
from handout_ml.figures.scene import (
    Axis,
    Dash,
    Handle,
    Line,
    Mark,
    Panel,
    Scene,
    Text,
    create_bars,
)
from handout_ml.figures.style import SECONDARY, get_color
from handout_ml.figures.tally import build_tally_scene
from handout_ml.metrics import rmse
from handout_ml.models.voting import Ensemble, VotingEnsemble
from handout_ml.validation import to_float_array

MAX_DRAWN_VOTERS = 20
DASHES: list[Dash] = ["dashed", "dotted"]
PLANE_ALT = "The rows, and what the vote predicts around them."
SCORES_ALT = "The score of each voter, and the score of their vote."


@build_scene.register
def _build_voting_scene(model: VotingEnsemble, view: View) -> Scene:
    table, actual = get_rows(model, view)
    if view.query is not None and not is_numeric_table(table):
        return build_tally_scene(model.tally(view.query))
    score = compute_score(model, model.compute_totals(table), actual)
    title = f"{format_score(model, score)} on {format_count(len(table), 'row')}"
    if not is_numeric_table(table):
        scores = [compute_score(model, votes, actual) for votes in model.iterate_votes(table)]
        return Scene([create_scores_panel(model, scores, score, title)], SCORES_ALT)
    query = get_query_point(model, view.query)
    figure = create_voting_figure(model, view, view.features, query)
    votes = list(model.iterate_votes(figure.create_grid(query)))
    return Scene([figure.create_panel(votes, model.given_weights_, query, title)], PLANE_ALT)


def is_numeric_table(table: pd.DataFrame) -> bool:
    """Return whether the rows of `table` are points, with no text or missing value."""
    try:
        to_float_array(table)
    except InputError:
        return False
    return all(dtype.kind in "iuf" for dtype in table.infer_objects().dtypes)


def compute_score(model: Ensemble, totals: FloatArray, actual: np.ndarray) -> float:
    """Return the RMSE of a vote on numbers, or the accuracy of a vote on classes."""
    if model.kind_ == "numbers":
        return rmse(actual, totals)
    return float(np.mean(model.find_winning_classes(totals) == actual))


def get_score_name(model: Ensemble) -> str:
    """Return the name of what `compute_score` measures."""
    return "RMSE" if model.kind_ == "numbers" else "Accuracy"


def format_score(model: Ensemble, score: float) -> str:
    """Format a score with its name."""
    return f"{get_score_name(model)} {format_number(score)}"


def create_voting_figure(
    model: Ensemble, view: View, features: Sequence[Any] | None, query: FloatArray | None
) -> VotingFigure:
    """Return the figure of the rows in `view`, in a window that includes `query`."""
    table, actual = get_rows(model, view)
    if model.kind_ != "numbers":
        projection = FeatureProjection(table, features, include=query)
        return VotingFigure(projection, actual, model.classes_.tolist(), model=model)
    projection = FeatureProjection(table, [(features or table.columns)[0]], include=query)
    scale = create_target_scale(actual, model.y_.name)
    return VotingFigure(projection, actual, scale=scale, model=model)


@dataclass(frozen=True, eq=False, kw_only=True)
class VotingFigure(PredictionFigure):
    """The regions of a vote on classes, or the curves of a vote on numbers."""

    model: Ensemble

    def with_model(self, model: Ensemble) -> VotingFigure:
        """Return the same window over the training rows of `model`."""
        return replace(self.with_training_rows(model), model=model)

    def create_grid(self, query: FloatArray | None, size: int = GRID_SIZE) -> pd.DataFrame:
        """Return the grid with its column names, which a scikit-learn voter checks."""
        return pd.DataFrame(super().create_grid(query, size), columns=self.projection.table.columns)

    def create_panel(
        self,
        votes: list[Any],
        weights: FloatArray,
        query: FloatArray | None,
        title: str,
        is_draggable: bool = False,
    ) -> Panel:
        """Return the panel, given each voter's `votes` on the grid."""
        totals = sum_weighted_votes(weights, votes)
        if not self.is_curve:
            marks = self.create_marks(self.model.find_winning_classes(totals))
            marks += create_query_marks(self.projection, query, draggable=is_draggable)
            return self.assemble_panel(marks, query, title=title)
        marks = self._create_curves(votes, totals)
        if query is not None:
            x, y = query[self.projection.columns[0]], self.create_target_axis()
            handle = Handle("query", "The query", axis="x") if is_draggable else None
            style: dict[str, Any] = {"color": SECONDARY, "width": 1, "handle": handle}
            marks.append(Line([(x, y.low), (x, y.high)], label="query", name="query", **style))
        return self.assemble_panel(marks, query, title=title)

    def _create_curves(self, votes: list[FloatArray], mean: FloatArray) -> list[Mark]:
        x = self.sample_x_axis(len(mean))
        marks: list[Mark] = [self.project_rows().create_points()]
        voters = zip(self.model.names_[:MAX_DRAWN_VOTERS], votes, cycle(DASHES), strict=False)
        for j, (name, values, dash) in enumerate(voters):
            xy, label = np.column_stack([x, values]), shorten_name(name, 24)
            marks.append(Line(xy, color=get_color(j), dash=dash, label=label))
        return [*marks, Line(np.column_stack([x, mean]), width=2.5, label="the vote")]


def create_scores_panel(model: Ensemble, scores: list[float], score: float, title: str) -> Panel:
    """Return a bar for each voter's score in `scores`, and a last bar for the vote's `score`."""
    names = [*model.names_[:MAX_DRAWN_VOTERS], "the vote"]
    values, last = [*scores[:MAX_DRAWN_VOTERS], score], len(names) - 1
    marks = [
        create_bars(range(last), values[:-1], horizontal=True, color=get_color(4), name="voters"),
        create_bars(last, score, horizontal=True, color=get_color(1), name="vote"),
        *(
            Text(value, row, format_number(value), anchor="start", offset=(4, 0))
            for row, value in enumerate(values)
        ),
    ]
    maximum = (max(scores) or 1) if model.kind_ == "numbers" else 1
    x = Axis(0, 1.2 * maximum, get_score_name(model))
    y = Axis(last + 0.6, -0.6, ticks=create_category_ticks(names))
    return Panel(marks, x, y, title=title, size=(280, np.clip(36 * len(names), 120, 400)))
