"""The bagging explorer: each model on its bootstrap sample, beside the vote so far."""

from itertools import islice
from typing import Any

from sklearn.base import clone

from handout_ml.errors import check_count
from handout_ml.explanations.bagging import describe_bag, write_accuracy
from handout_ml.explanations.numbers import format_count
from handout_ml.figures.bagging import (
    ACCURACY_ALT,
    SAMPLE_ALT,
    VOTE_ALT,
    VotePlane,
    build_accuracy_panel,
)
from handout_ml.figures.dispatch import View
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.rows import get_query_point
from handout_ml.figures.scene import Scene
from handout_ml.figures.voting import is_numeric_table
from handout_ml.models.bagging import BaggingClassifier
from handout_ml.widgets.controls import FeatureMenus, create_dropdown, create_int_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, State, cached

# The slider reaches this many models, or this many sampled rows in all, or `n_models` if larger.
MAX_MODELS, MAX_SAMPLED_ROWS = 50, 100_000
PANEL_SIZE = (250, 240)


class FittedBagging:
    """A fitted ensemble, with the numbers for its first model, its first two, and so on."""

    def __init__(self, model: BaggingClassifier, query: Any) -> None:
        self.model = model
        steps = [
            (s.is_correct.sum(), s.has_votes.sum(), s.accuracy) for s in model.iterate_out_of_bag()
        ]
        self.correct_counts, self.voted_counts, self.accuracies = zip(*steps, strict=True)
        self.query_votes = None if query is None else model.tally(query).votes.cumsum(axis=0)


@build_explorer.register
def _build_bagging_explorer(model: BaggingClassifier, view: View) -> Explorer:
    check_count("n_models", model.n_models)
    initial = FittedBagging(clone(model).fit(view.X, view.y), view.query)
    table = initial.model.X_
    initial_data = Dataset(table, initial.model.y_, initial.model.classes_)
    max_count = max(model.n_models, min(MAX_MODELS, MAX_SAMPLED_ROWS // len(table)))
    controls = {"models": create_int_slider("models", model.n_models, 1, max_count)}
    has_plane = is_numeric_table(table)
    if has_plane:
        menus = FeatureMenus(table.columns, view.features)
        query = get_query_point(initial.model, view.query)
        controls["figure"] = create_dropdown(
            "left figure", ["last model", "accuracy"], "last model"
        )
        controls |= menus.controls

    @cached(2)
    def fit_models(data: Dataset, count: int) -> FittedBagging:
        if data is initial_data and count == model.n_models:
            return initial
        bagging = clone(model).set_params(n_models=count, random_state=initial.model.seed_)
        return FittedBagging(bagging.fit(data.X, data.y), view.query)

    @cached(2)
    def create_plane(bagging: BaggingClassifier, features: tuple[Any, ...]) -> VotePlane:
        projection = FeatureProjection(table, features, include=query).with_table(bagging.X_)
        return VotePlane(bagging, projection, bagging.codes_, query)

    def render_scene(state: State, page: NumbersPage) -> Scene:
        count = state["models"]
        fitted_count = model.n_models if count <= model.n_models else max_count
        # While a point is dragged, only the models that are shown are fitted.
        fitted_count = count if state.changed == "data" else fitted_count
        fitted = fit_models(state.data, fitted_count)
        bag = next(islice(fitted.model.bags(), count - 1, None))
        description = describe_bag(page, fitted.model, bag)
        sample = "; ".join(f"{name}: {value}" for name, value in description.items())
        page.add_paragraph(f"({sample})", lead=f"Sample {count}")
        _write_votes(page, fitted, count)

        panels = {}
        if has_plane:
            plane = create_plane(fitted.model, menus.get_features(state))
        if state.get("figure") == "last model":
            panels[SAMPLE_ALT] = plane.create_sample_panel(
                count - 1, bag.draw_counts, size=PANEL_SIZE
            )
        else:
            accuracies = fitted.accuracies[:count]
            panels[ACCURACY_ALT] = build_accuracy_panel(accuracies, max_count, size=PANEL_SIZE)
        if has_plane:
            title = f"The vote of {format_count(count, 'model')}"
            panels[VOTE_ALT] = plane.create_vote_panel(count, title=title, size=PANEL_SIZE)
        return Scene(list(panels.values()), " ".join(panels))

    return Explorer(controls, render_scene, data=initial_data, is_editable=has_plane, play="models")


def _write_votes(page: NumbersPage, fitted: FittedBagging, count: int) -> None:
    voted_count, model = fitted.voted_counts[count - 1], fitted.model
    row_count = format_count(len(model.X_), "row")
    page.add_paragraph(f"Out of bag at least once: {voted_count:,} of {row_count}.")
    write_accuracy(page, fitted.correct_counts[count - 1], voted_count)
    if fitted.query_votes is not None:
        votes = list(zip(fitted.query_votes[count - 1], model.classes_, strict=True))
        text = page.format_terms(votes, lambda v: f"{v[0]:.0f} for {page.format_cell(v[1])}", ", ")
        page.add_paragraph(text, lead="Votes on the query:")
