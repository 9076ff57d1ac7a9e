"""The figure of cross-validation: a strip for each fold, and one fold's fitted model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from handout_ml.explanations.numbers import format_number
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import create_category_ticks, shorten_name
from handout_ml.figures.predictions import PredictionFigure, create_target_scale
from handout_ml.figures.projection import MAX_POINTS, FeatureProjection
from handout_ml.figures.scene import (
    Axis,
    Boxes,
    Click,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
    create_segments,
)
from handout_ml.figures.style import BACKGROUND, COLORS, FOREGROUND, GRAY
from handout_ml.figures.voting import is_numeric_table
from handout_ml.model_selection import CrossValidation
from handout_ml.model_selection.folds import Folds
from handout_ml.models.base import Model
from handout_ml.models.id3 import ID3
from handout_ml.validation import encode_labels, to_float_vector

MAX_CELL_ROWS = 40  # a longer table is grouped by fold, because its cells would be too narrow
MAX_STRIPS = 40  # more folds are drawn as a diagonal line
MAX_CAPTIONS = 12
MAX_RINGS = 40  # more rings would hide the regions
MODEL_PANEL_SIZE = (280, 230)
METRICS_WITH_NO_PLANE = ("hamming", "precomputed")
HELD_OUT_COLOR, WRONG_COLOR = COLORS[4], COLORS[5]
STRIPS_ALT = "A strip for each fold of cross-validation, with its held-out rows coloured."


@build_scene.register
def _build_validation_scene(result: CrossValidation, view: View) -> Scene:
    return Scene([create_strips_panel(result.folds, result.X.index, result)], STRIPS_ALT)


def create_strips_panel(
    folds: Folds, row_names: pd.Index, result: CrossValidation | None, selected: int | None = None
) -> Panel:
    """Return the strips with, given a `result`, their errors. Fold `selected` is outlined."""
    row_count, fold_count = len(row_names), len(folds)
    is_wrong = np.zeros(row_count, bool)
    if result is not None and result.is_classification:
        is_wrong = result.is_wrong
    left, right = 0.5, row_count + 0.5
    strips = [[left, fold - 0.42, right, fold + 0.42] for fold in range(fold_count)]
    click = None if selected is None else Click("fold", "Fold")
    if fold_count > MAX_STRIPS:
        strips, click = [[left, -0.5, right, fold_count - 0.5]], None
    marks: list[Mark] = [Boxes(strips, color=GRAY, opacity=0.3, label="training", click=click)]
    if row_count <= MAX_CELL_ROWS:
        marks += _create_cells(folds, is_wrong)
        is_short = row_count <= 20 and max(len(str(name)) for name in row_names) <= 3
        ticks = [(i, str(name)) for i, name in enumerate(row_names, 1)] if is_short else None
        x = Axis(left, right, "rows, in the table's order", ticks=ticks, integer=True)
    else:
        marks += _create_blocks(folds, is_wrong)
        x = Axis(left, right, "rows, grouped by fold", integer=True)
    captioned_folds = range(fold_count if fold_count <= MAX_CAPTIONS else 0)
    if selected is not None:
        outline = [left, selected - 0.46, right, selected + 0.46]
        marks.append(Boxes(outline, opacity=0, edge=FOREGROUND, edge_width=2, name="selected"))
        captioned_folds = captioned_folds or range(selected, selected + 1)
    if result is not None:
        marks += [
            Text(right, fold, _format_caption(result, fold), anchor="start", offset=(6, 0))
            for fold in captioned_folds
        ]
    y_ticks = create_category_ticks(folds.names, 12)[:: 1 if fold_count <= 15 else 3]
    y = Axis(fold_count - 0.5, -0.5, "fold held out", ticks=y_ticks)
    title = str(folds) if result is None else f"{folds}: {_format_score(result)}"
    size = (370, 50 + 20 * min(fold_count, 10)) if selected is None else (190, 230)
    return Panel(marks, x, y, title=title, size=size)


def _create_cells(folds: Folds, is_wrong: np.ndarray) -> list[Mark]:
    rows = np.arange(len(is_wrong))
    centers = np.column_stack([rows + 1, folds.fold_indices])
    bounds = np.hstack([centers - (0.5, 0.42), np.add(centers, (0.5, 0.42))])
    marks: list[Mark] = [
        Boxes(bounds, color=HELD_OUT_COLOR, edge=BACKGROUND, rows=rows, label="held out")
    ]
    if is_wrong.any():
        size, label = 10 if len(rows) <= 20 else 6, "predicted wrongly"
        marks.append(Points(centers[is_wrong], size=size, marker="cross", edge=None, label=label))
    return marks


def _create_blocks(folds: Folds, is_wrong: np.ndarray) -> list[Mark]:
    """Return a block for each fold, whose last part stands for its wrong predictions."""
    ends, y = folds.sizes.cumsum() + 0.5, np.arange(len(folds))
    wrong_counts = np.bincount(folds.fold_indices, is_wrong)
    if len(folds) > MAX_STRIPS:
        diagonal = Line([[0.5, -0.5], [ends[-1], y[-1] + 0.5]], color=HELD_OUT_COLOR, width=4)
        crosses = np.column_stack([ends - folds.sizes / 2, y])[wrong_counts > 0][:MAX_POINTS]
        held_out: Mark = diagonal
        wrong: Mark = Points(crosses, marker="cross", size=6, edge=None)
    else:
        held_out, wrong = (
            Boxes(np.column_stack([ends - lengths, y - 0.42, ends, y + 0.42]), color=color)
            for lengths, color in [(folds.sizes, HELD_OUT_COLOR), (wrong_counts, WRONG_COLOR)]
        )
    marks = [replace(held_out, label="held out"), replace(wrong, label="predicted wrongly")]
    return marks if is_wrong.any() else marks[:1]


def create_model_panel(
    result: CrossValidation, fold_index: int, view: View, initial: CrossValidation | None = None
) -> Panel | None:
    """Return the figure of the model that is fitted without one fold, or None if it has none.

    The axes cover the rows of `initial`, so that they stay fixed while a point is dragged.
    """
    fitted = result.fit_fold(fold_index)
    title = f"The model fitted without fold {shorten_name(result.folds.names[fold_index])}"
    if not has_plane(result, view):
        if not isinstance(fitted, Model):
            return None
        scene = build_scene(fitted, View(features=view.features, size=MODEL_PANEL_SIZE))
        panel = scene.panels[0]
        return replace(panel, title=title, size=panel.size if panel.diagram else MODEL_PANEL_SIZE)
    figure = _create_prediction_figure(result, initial or result, view)
    grid = pd.DataFrame(figure.create_grid(None), columns=result.X.columns)
    try:
        predictions = fitted.predict(grid)
    except ValueError, IndexError:  # the model reads its columns as codes of categories
        return None
    if result.is_classification:
        predictions = pd.Index(figure.classes).get_indexer(predictions)
    is_ringed, label = result.folds.fold_indices == fold_index, "held out"
    if is_ringed.sum() > MAX_RINGS and result.is_classification:
        is_ringed, label = is_ringed & result.is_wrong, "held out and predicted wrongly"
    size = 17 if len(result.X) <= MAX_CELL_ROWS else 9
    marks = figure.create_marks(np.ravel(predictions))
    marks.append(figure.project_rows().create_rings(is_ringed, size=size, label=label))
    if figure.is_curve and is_ringed.sum() <= MAX_RINGS:
        starts = figure.project_rows().xy[is_ringed]
        ends = np.column_stack([starts[:, 0], result.predictions[is_ringed]])
        marks.insert(0, create_segments(starts, ends, color=WRONG_COLOR, label="residual"))
    return figure.assemble_panel(marks, None, title=title, size=MODEL_PANEL_SIZE)


def has_plane(result: CrossValidation, view: View) -> bool:
    """Return whether a fold's model is drawn as its predictions around the rows."""
    if isinstance(result.model, ID3) and view.features is None:
        return False
    return (
        is_numeric_table(result.X)
        and getattr(result.model, "metric", "") not in METRICS_WITH_NO_PLANE
    )


def _create_prediction_figure(
    result: CrossValidation, initial: CrossValidation, view: View
) -> PredictionFigure:
    projection = FeatureProjection(initial.X, view.features).with_table(result.X)
    if result.is_classification:
        classes, codes = encode_labels(result.y)
        return PredictionFigure(projection, codes, classes.tolist())
    scale = create_target_scale(np.append(initial.y, initial.predictions), initial.y.name)
    return PredictionFigure(projection, to_float_vector(result.y), scale=scale)


def _format_caption(result: CrossValidation, fold_index: int) -> str:
    loss, size = result.fold_losses[fold_index], result.folds.sizes[fold_index]
    if not result.is_classification:
        if size > 1:
            return f"RMSE {format_number((loss / size) ** 0.5, 2)}"
        _, (row,) = result.folds.split(fold_index)
        return f"residual {format_number(result.errors.residuals[row], 2)}"
    if size == 1:
        return "wrong" if loss else "right"
    return f"{loss:.0f} of {size} wrong"


def _format_score(result: CrossValidation) -> str:
    if result.is_classification:
        error = format_number(result.scores["error"])
        return f"error = {result.is_wrong.sum()} / {len(result.X)} = {error}"
    return f"RMSE = {format_number(result.scores['rmse'])}"
