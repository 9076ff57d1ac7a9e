"""ID3: split on the attribute with the highest gain, then do the same in each branch.

The handout's ID3 is recursive: it calls itself on the rows of each branch. Here each of those
calls waits in a queue. The tree is the same, and it can be deeper than Python's recursion limit.

`values` is the table with one row for each attribute: values[attribute_index, row_index].
A leaf predicts the majority of its `class_counts`.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from handout_ml.algorithms.gain import find_highest_gain, score_attributes
from handout_ml.arrays import EncodedArray, FloatArray, IndexArray
from handout_ml.numerics.ties import TIE_TOLERANCE
from handout_ml.numerics.training_set import ClassCounts, TrainingSet, group_rows

AT_MOST, ABOVE, MISSING = range(3)  # the branches of a threshold; MISSING is for NaN


class Split(NamedTuple):
    """The attribute that a node tests, and the candidates that it was chosen from."""

    attribute: int
    gains: FloatArray  # of each attribute
    thresholds: Mapping[int, float]  # the best of each numeric attribute


class Node(NamedTuple):
    """One node. A tree is a list of nodes, with the root at index 0."""

    depth: int
    class_counts: ClassCounts  # the training rows of each class that reach this node
    split: Split | None  # None in a leaf
    children: Mapping[int, int]  # from each branch to the index of its node


def iterate_id3(
    data: TrainingSet,
    criterion: str,
    max_depth: int | None = None,
    root_attribute: int | None = None,
    empty_branches: bool = False,
) -> Iterator[Node]:
    """Yield the nodes of the tree, level by level and from left to right."""
    queue = deque([(data.rows, 0)])  # the rows and the depth of each node not yet examined
    node_count = 1
    while queue:
        rows, depth = queue.popleft()
        class_counts = data.count_classes(rows)
        split = None
        if has_several_classes(class_counts) and depth != max_depth:
            split = choose_split(data, rows, class_counts, criterion)
        if split is None:  # steps 1 and 2: one class, or no attribute that divides the rows
            yield create_leaf(depth, class_counts)
            continue
        if depth == 0 and root_attribute is not None:  # the caller chose the root
            split = split._replace(attribute=root_attribute)
        subsets = split_rows(data.values, rows, split)  # step 3: a branch for each value
        if empty_branches:  # also a branch, with no rows, for each value that is absent
            every_value, no_rows = range(data.category_counts[split.attribute]), rows[:0]
            subsets = dict.fromkeys(every_value, no_rows) | subsets  # | merges dictionaries
        children = {}
        for branch, subset in subsets.items():  # step 4: repeat in each branch
            queue.append((subset, depth + 1))
            children[branch] = node_count  # the index that the child will have
            node_count += 1
        yield Node(depth, class_counts, split, children)


@lru_cache(maxsize=1000)  # a large tree has many equal leaves, which can share one record
def create_leaf(depth: int, class_counts: ClassCounts) -> Node:
    """Return a node with no split and no children."""
    return Node(depth, class_counts, None, {})


def has_several_classes(class_counts: ClassCounts) -> bool:
    """Return whether more than one of `class_counts` is above 0."""
    return len(class_counts) - class_counts.count(0) > 1


def choose_split(
    data: TrainingSet, rows: IndexArray, class_counts: ClassCounts, criterion: str
) -> Split | None:
    """Return the split of `rows` with the highest gain, or None if no attribute divides them."""
    gains, thresholds = score_attributes(data, rows, class_counts, criterion)
    best = int(find_highest_gain(gains))
    if gains[best] > TIE_TOLERANCE:
        return Split(best, gains, thresholds)
    # Every gain is 0. A later split may help, so use the first attribute that divides the rows.
    for attribute_index in range(len(gains)):
        split = Split(attribute_index, gains, thresholds)
        if len(split_rows(data.values, rows, split)) > 1:  # never a category tested higher up
            return split
    return None


def split_rows(values: EncodedArray, rows: IndexArray, split: Split) -> dict[int, IndexArray]:
    """Return {branch: its row indices}, without the branches that have none of `rows`."""
    column, threshold = values[split.attribute][rows], split.thresholds.get(split.attribute)
    if threshold is None:
        return group_rows(rows, column)
    masks = {AT_MOST: column <= threshold, ABOVE: column > threshold, MISSING: np.isnan(column)}
    return {branch: rows.compress(mask) for branch, mask in masks.items() if np.count_nonzero(mask)}


def find_final_nodes(tree: list[Node], values: EncodedArray) -> IndexArray:
    """Return the node at which each row stops: a leaf, or one with no branch for its value."""
    final_nodes = np.empty(values.shape[1], dtype=np.intp)
    stack: list[tuple[int, IndexArray]] = [(0, np.arange(values.shape[1]))]
    while stack:
        index, rows = stack.pop()
        node = tree[index]
        final_nodes[rows] = index  # overwritten for the rows that reach a child
        if node.split:
            for branch, subset in split_rows(values, rows, node.split).items():
                if branch in node.children:
                    stack.append((node.children[branch], subset))
    return final_nodes
