"""The hierarchical clustering explorer: a draggable cut, beside the clusters that it gives."""

import numpy as np
from sklearn.base import clone

from handout_ml.explanations.clusters import format_clusters
from handout_ml.explanations.hierarchical import write_cut
from handout_ml.figures.clusters import get_coordinates
from handout_ml.figures.dispatch import View
from handout_ml.figures.hierarchical import MAX_LEAVES, create_dendrogram
from handout_ml.figures.projection import FeatureProjection
from handout_ml.figures.scene import Handle, Scene
from handout_ml.models.hierarchical import HierarchicalClustering, get_supported_linkages
from handout_ml.validation import get_row_names
from handout_ml.widgets.controls import FeatureMenus, create_dropdown, create_int_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.explorers.kmedoids import MAX_PREFETCHED_ROWS
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached

MAX_LISTED_SIZES = 6


@build_explorer.register
def _build_hierarchical_explorer(model: HierarchicalClustering, view: View) -> Explorer:
    initial = clone(model).fit(view.X)
    initial_k = initial.n_clusters_
    if model.max_merges is not None:  # the cut can move anywhere, so it needs the whole tree
        initial.set_params(max_merges=None).fit(view.X)
    table, has_points = get_coordinates(initial), not initial.precomputed
    initial_data, max_k = Dataset(table), max(initial_k, MAX_LEAVES)
    menus = FeatureMenus(table.columns, view.features if has_points else None)
    controls = {
        "k": create_int_slider("k", initial_k, 1, min(len(table), max_k)),
        "linkage": create_dropdown("linkage", get_supported_linkages(model.metric), model.linkage),
    }
    controls["linkage"].is_prefetched = len(table) <= MAX_PREFETCHED_ROWS

    @cached(5)
    def fit_tree(data: Dataset, linkage: str) -> HierarchicalClustering:
        if (data, linkage) == (initial_data, model.linkage):
            return initial
        fitted = HierarchicalClustering(1, linkage, initial.metric)
        return fitted.fit(data.X if has_points else initial.X_)

    def render_scene(state: State, page: NumbersPage) -> Scene:
        tree = fit_tree(state.data, state["linkage"])
        k = state.limit_slider("k", min(len(tree.rows_), max_k))
        if state.changed != "cut":
            state["cut"] = None
        labels, coordinates = tree.cut_tree(k), state.data.X
        write_cut(page, tree, k)
        page.add_paragraph(format_clusters(page, get_row_names(coordinates), labels, k))
        window = FeatureProjection(table, menus.get_features(state), 1.0)
        projection = window.with_table(coordinates)
        sizes = ", ".join(map(str, np.bincount(labels)[:MAX_LISTED_SIZES]))
        panels = [
            create_dendrogram(tree, k, state["cut"], Handle("cut", "The cut", axis="y")),
            projection.create_panel(
                [*projection.create_groups(labels), *projection.create_row_labels()],
                title=f"Sizes: {sizes}{', …' * (k > MAX_LISTED_SIZES)}",
            ),
        ]
        return Scene(panels, "A dendrogram with its cut, beside the objects coloured by cluster.")

    def drag_cut(state: State, event: PointerEvent) -> None:
        tree = fit_tree(state.data, state["linkage"])
        heights = np.maximum.accumulate(tree.sign * tree.merges_[:, 2])
        state["k"] = 1 + int(np.count_nonzero(heights > tree.sign * event.y))
        state["cut"] = event.y if state["k"] <= max_k else None

    return Explorer(
        controls | menus.controls,
        render_scene,
        variables={"cut": None},
        data=initial_data,
        is_editable=has_points,
        on_drag={"cut": drag_cut},
    )
