"""The ID3 explorer: the depth, the root, a clickable tree and a draggable threshold."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from ipywidgets import Widget
from sklearn.base import clone

from handout_ml.explanations.gains import SCORE_NAMES, GainWriter
from handout_ml.explanations.id3 import format_node_title, write_leaf, write_rows
from handout_ml.figures.dispatch import View
from handout_ml.figures.gain_curve import CURVE_ALT, build_gain_panel
from handout_ml.figures.id3 import PLANE_ALT, TREE_ALT, encode_query, find_query_path, format_title
from handout_ml.figures.scene import Panel, Scene
from handout_ml.figures.tree_diagram import build_tree_panel
from handout_ml.figures.tree_plane import TreePlane
from handout_ml.models.id3 import ID3
from handout_ml.models.tree import TreeNode
from handout_ml.widgets.controls import FeatureMenus, create_dropdown, create_int_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, PointerEvent, State, cached

# In pixels. A tree of this width is legible on a phone.
TREE_SIZE, TREE_SIZE_BESIDE_PLANE = (340, 450), (340, 340)
MAX_ROWS, MAX_ROWS_WITH_THRESHOLD = 8, 3


@build_explorer.register
def _build_id3_explorer(model: ID3, view: View) -> Explorer:
    renderer = TreeRenderer(model, view)
    controls, numeric = renderer.create_controls(), renderer.numeric
    variables: dict[str, Any] = {"node": 0, "threshold": None}
    if len(numeric) == 1:
        variables["attribute"] = numeric[0]
    return Explorer(
        controls,
        renderer.render_scene,
        variables=variables,
        data=renderer.data,
        is_editable=renderer.menus is not None and renderer.weights is None,
        on_drag={"threshold": _drag_threshold} if numeric else None,
        on_click={"node": _select_node},
    )


def _select_node(state: State, event: PointerEvent) -> None:
    state["node"] = event.index


def _drag_threshold(state: State, event: PointerEvent) -> None:
    """The handle's index is the axis along which it moves."""
    state["threshold"] = (event.x, event.y)[event.index]


class TreeRenderer:
    """Draws the tree, the plane and the gain curve, and writes the selected node's numbers.

    In the state, "node" is the selected node's index, "attribute" is the numeric attribute on
    which to try a threshold, and "threshold" is the dragged value, or None for the best.
    """

    def __init__(self, model: ID3, view: View) -> None:
        self.model, self.weights = model, None
        if hasattr(model, "X_") and view.X is model.X_ and (model.data_.weights != 1).any():
            self.weights = model.data_.weights
        self.initial = initial = clone(model)
        initial.store_training_set(view.X, view.y, self.weights)
        self.data = Dataset(initial.X_, initial.y_, initial.classes_)
        self.query, self.numeric = encode_query(initial, view), initial.data_.numeric.tolist()
        self.grow_tree = cached(4)(self._grow_tree)
        self.create_plane = cached(4)(self._create_plane)
        self.create_tree_panel = cached(1)(self._create_tree_panel)
        numeric_names, features = initial.X_.columns[self.numeric], view.features
        self.menus = None
        if features is not None:
            self.create_plane(initial, tuple(features))  # rejects categorical features by name
        if features is not None or len(self.numeric) > 1:
            self.menus = FeatureMenus(numeric_names, features)

    def create_controls(self) -> dict[str, Widget]:
        """Return the controls, at the model's own parameters."""
        model, names, data = self.model, self.initial.X_.columns, self.initial.data_
        root = None if model.root is None else names[self.initial.root_attribute_]
        full_depth = self.grow_tree(self.data, root, None).depth_
        depth = full_depth if model.max_depth is None else min(model.max_depth, full_depth)
        has_two_values = [len(np.unique(values[data.rows])) > 1 for values in data.values]
        roots = [("highest gain", None), *((str(name), name) for name in names[has_two_values])]
        controls = {"depth": create_int_slider("depth", depth, 0, full_depth)}
        if sum(has_two_values) > 1:
            controls["root"] = create_dropdown("root", roots, root)
        if self.menus:
            controls["figure"] = create_dropdown("left figure", ["tree", "gain curve"], "tree")
            controls |= self.menus.controls
        if len(self.numeric) > 1:
            options = [(str(names[index]), index) for index in self.numeric]
            controls["attribute"] = create_dropdown("threshold on", options, self.numeric[0])
        return controls

    def render_scene(self, state: State, page: NumbersPage) -> Scene:
        """Return the tree or the gain curve beside the plane or, with no plane, both of them."""
        # While a point is dragged, the tree grows only as far as the gains that can be shown.
        is_partial = state.changed == "data" and state["depth"] < state.settings["depth"]["max"]
        max_depth = state["depth"] + 1 if is_partial else None
        model = self.grow_tree(state.data, state.get("root"), max_depth)
        if model.depth_ != max_depth:
            state.limit_slider("depth", model.depth_, follow_end=True)
        tree = model.tree_.limit_depth(state["depth"])
        node = _get_selected_node(state, model)
        rows, attribute = node.find_rows(model.data_), state.get("attribute")
        threshold = _get_threshold(state, node)
        _write_numbers(page, model, node, attribute, threshold, node.depth == state["depth"])

        panels = {}
        if state.get("figure") != "gain curve":
            path = {step.index for step in node.path}
            if self.query is not None and node.index == 0:
                path = find_query_path(tree, self.query)
            panels[TREE_ALT] = self.create_tree_panel(model, state["depth"], frozenset(path))
        if attribute is not None and state.get("figure") != "tree":
            panels[CURVE_ALT] = build_gain_panel(model, rows, attribute, threshold)
        if self.menus:
            plane = self.create_plane(model, self.menus.get_features(state))
            marks = [
                *plane.create_regions(tree),
                *plane.create_points(self.weights),
                *plane.create_selection(tree, node.index, state["attribute"], threshold),
            ]
            title = f"The regions at depth {tree.depth:,}"
            panels[PLANE_ALT] = plane.create_panel(marks, title, size=(270, 250))
        return Scene(list(panels.values()), " ".join(panels))

    def _grow_tree(self, data: Dataset, root: Any, max_depth: int | None) -> ID3:
        """A shallower tree is the top of the full one, so the depth slider never refits."""
        model = clone(self.model).set_params(root=root, max_depth=max_depth)
        return model.fit(data.X, data.y, self.weights)

    def _create_tree_panel(self, model: ID3, depth: int, path: frozenset[int]) -> Panel:
        tree = model.tree_.limit_depth(depth)
        size = TREE_SIZE_BESIDE_PLANE if self.menus else TREE_SIZE
        title = format_title(tree, self.query)
        panel = build_tree_panel(tree, SCORE_NAMES[model.criterion], size, title, path)
        return replace(panel, notes=["Click a node for its rows and gains."])

    def _create_plane(self, model: ID3, features: tuple[Any, ...]) -> TreePlane:
        """The window comes from the unedited table, so it stays fixed while a point is dragged."""
        window = None if model is self.initial else self.create_plane(self.initial, features)
        return TreePlane(model, model.X_, model.codes_, features, self.query, window)


def _get_selected_node(state: State, model: ID3) -> TreeNode:
    """Return the clicked node, or its deepest ancestor within the depth limit."""
    if state.changed == "root" or state["node"] >= len(model.tree_.nodes):
        state["node"] = 0
    node = TreeNode(model.tree_, state["node"]).path[: state["depth"] + 1][-1]
    if (
        state.changed in (None, "reset", "root", "node")
        and node.split
        and node.threshold is not None
    ):
        state["attribute"] = node.split.attribute
    return node


def _get_threshold(state: State, node: TreeNode) -> float | None:
    """Return the dragged threshold, else the best one at `node`, or None if it has none."""
    if state.changed in ("depth", "root", "node", "attribute"):
        state["threshold"] = None
    if not node.split or "attribute" not in state:
        return None
    if state["threshold"] is not None:
        return state["threshold"]
    best = node.split.thresholds[state["attribute"]]
    return best if math.isfinite(best) else None


def _write_numbers(
    page: NumbersPage,
    model: ID3,
    node: TreeNode,
    attribute: Any,
    threshold: float | None,
    is_at_depth_limit: bool,
) -> None:
    page.brief = True
    page.add_paragraph("", lead=format_node_title(page, node))
    if node.split:
        writer = GainWriter(page, model, node)
        writer.write_impurity(writer.class_counts)
        if threshold is not None:
            writer.write_branches(attribute, writer.count_branches(attribute, threshold))
        if writer.candidate_count > 1:
            writer.write_summary(with_counts=attribute is None)
        if is_at_depth_limit:
            page.add_paragraph(f"At this depth limit it is a leaf: {node.label}.")
        else:
            writer.write_choice()
    else:
        write_leaf(page, model, node)
    rows = node.find_rows(model.data_)
    max_rows = MAX_ROWS if attribute is None else MAX_ROWS_WITH_THRESHOLD
    write_rows(page, model, rows, node.candidates if attribute is None else [attribute], max_rows)
    page.link_rows(rows[:max_rows])
