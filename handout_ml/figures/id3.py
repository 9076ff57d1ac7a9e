"""The figures of a decision tree: its diagram, or its regions in a plane."""

import numpy as np

from handout_ml.algorithms.id3 import find_final_nodes
from handout_ml.arrays import EncodedArray
from handout_ml.explanations.gains import SCORE_NAMES, format_row_count, format_weight
from handout_ml.explanations.id3 import format_tree_size
from handout_ml.explanations.numbers import format_count
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import shorten_name
from handout_ml.figures.rows import get_labelled_rows
from handout_ml.figures.scene import Scene
from handout_ml.figures.tree_diagram import build_tree_panel
from handout_ml.figures.tree_plane import TreePlane
from handout_ml.models.id3 import ID3
from handout_ml.models.tree import Tree, TreeNode

MAX_DIAGRAM_SIZE = (900, 1400)  # pixels, for a tree that is the only panel

TREE_ALT = "A decision tree, with the gain of each test and the training rows at each node."
PLANE_ALT = "The rows, over the rectangles into which the tree divides the plane."


@build_scene.register
def _build_id3_scene(model: ID3, view: View) -> Scene:
    tree, query = model.tree_, encode_query(model, view)
    table, codes = get_labelled_rows(model, view)
    title = format_title(tree, query)
    if view.y is not None:
        correct_count = np.sum(model.predict(table) == model.classes_[codes])
        row_count = format_count(len(table), "given row")
        title = f"{format_tree_size(tree)}: {correct_count:,} of {row_count} correct"
    if view.features is None:
        path = set() if query is None else find_query_path(tree, query)
        size, score_name = view.size or MAX_DIAGRAM_SIZE, SCORE_NAMES[model.criterion]
        panel = build_tree_panel(tree, score_name, size, title, path)
        return Scene([panel], TREE_ALT)
    plane = TreePlane(model, table, codes, view.features, query)
    points = plane.create_points(model.data_.weights if view.X is None else None)
    return Scene([plane.create_panel([*plane.create_regions(tree), *points], title)], PLANE_ALT)


def encode_query(model: ID3, view: View) -> EncodedArray | None:
    """Return `view.query` as attributes × 1, or None if there is no query."""
    return (
        None if view.query is None else model.encode_queries(model.validate_query_row(view.query))
    )


def find_query_path(tree: Tree, query: EncodedArray) -> set[int]:
    """Return the indices of the nodes that `query` passes through."""
    return {node.index for node in find_query_node(tree, query).path}


def find_query_node(tree: Tree, query: EncodedArray) -> TreeNode:
    """Return the node at which `query` stops."""
    return TreeNode(tree, int(find_final_nodes(tree.nodes, query)[0]))


def format_title(tree: Tree, query: EncodedArray | None) -> str:
    """Return the tree's size, with the query's class or else the number of correct rows."""
    result = f"{format_weight(tree.correct_count)} of {format_row_count(tree.root.size)} correct"
    if query is not None:
        result = f"the prediction is {shorten_name(find_query_node(tree, query).label, 26)}"
    return f"{format_tree_size(tree)}: {result}"
