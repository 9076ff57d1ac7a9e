"""A fitted decision tree, with the names of its attributes, branches and classes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from handout_ml.algorithms.id3 import AT_MOST, MISSING, Node, Split, find_final_nodes, split_rows
from handout_ml.arrays import EncodedArray, FloatArray, IndexArray, LabelArray
from handout_ml.models.attributes import MISSING_VALUE, Attribute
from handout_ml.numerics.ties import argmax_with_tolerance
from handout_ml.numerics.training_set import TrainingSet
from handout_ml.validation import get_label_order


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """`nodes` refer to each other by index, so no depth reaches the recursion limit."""

    nodes: list[Node]
    attributes: list[Attribute]
    classes: LabelArray

    @property
    def root(self) -> TreeNode:
        return TreeNode(self, 0)

    @property
    def depth(self) -> int:
        """The number of tests on the longest path."""
        return self.nodes[-1].depth

    @cached_property
    def leaf_count(self) -> int:
        return sum(node.split is None for node in self.nodes)

    @cached_property
    def correct_count(self) -> float:
        """The number of training rows that the tree classifies correctly."""
        return float(self.class_counts[[not node.split for node in self.nodes]].max(axis=1).sum())

    @cached_property
    def class_counts(self) -> FloatArray:
        """Nodes × classes: the training rows that reach each node."""
        counts = chain.from_iterable(node.class_counts for node in self.nodes)
        return np.fromiter(counts, float).reshape(len(self.nodes), -1)

    @cached_property
    def class_shares(self) -> FloatArray:
        """Nodes × classes: each node's class distribution. An empty leaf has its parent's."""
        counts = self.class_counts.copy()
        for index in np.flatnonzero(~counts.any(axis=1)).tolist():
            counts[index] = counts[self.edges[index][0]]
        return counts / counts.sum(axis=1, keepdims=True)

    @cached_property
    def labels(self) -> IndexArray:
        """The index of each node's majority class. A tie goes by `get_label_order`."""
        order = get_label_order(self.classes)
        return order[argmax_with_tolerance(self.class_shares[:, order])]

    @cached_property
    def class_order(self) -> IndexArray:
        """The class indices for display: the commonest first, as in the handout's I(9, 5)."""
        order = get_label_order(self.classes)
        return order[np.argsort(-self.class_counts[0, order], kind="stable")]

    @cached_property
    def edges(self) -> dict[int, tuple[int, int]]:
        """Map the index of each node but the root to its parent's index and its branch."""
        return {
            child: (parent, branch)
            for parent, node in enumerate(self.nodes)
            for branch, child in node.children.items()
        }

    def predict_labels(self, values: EncodedArray) -> IndexArray:
        """Return the class index for each row of `values`, which is attributes × rows."""
        return self.labels[find_final_nodes(self.nodes, values)]

    def limit_depth(self, max_depth: int) -> Tree:
        """Return the tree that `max_depth` would have grown. Nodes keep their indices."""
        nodes = [
            node if node.depth < max_depth else node._replace(split=None, children={})
            for node in self.nodes
            if node.depth <= max_depth
        ]
        return replace(self, nodes=nodes)


@dataclass(frozen=True)
class TreeNode:
    """One node of a tree. A leaf has None for its `attribute`, and no `gains` or `children`."""

    tree: Tree
    index: int

    @property
    def split(self) -> Split | None:
        return self.tree.nodes[self.index].split

    @property
    def depth(self) -> int:
        return self.tree.nodes[self.index].depth

    @property
    def class_counts(self) -> FloatArray:
        return self.tree.class_counts[self.index]

    @property
    def attribute(self) -> Any:
        """The name of the attribute that this node tests."""
        return self.tree.attributes[self.split.attribute].name if self.split else None

    @property
    def threshold(self) -> float | None:
        """The threshold on a numeric attribute; −∞ if only missing values are separated."""
        return self.split.thresholds.get(self.split.attribute) if self.split else None

    @property
    def counts(self) -> dict[Any, float]:
        """The training rows of each class that reach this node."""
        counts = [int(s) if s.is_integer() else s for s in self.class_counts.tolist()]
        return dict(zip(self.tree.classes.tolist(), counts, strict=True))

    @property
    def size(self) -> float:
        """The number of training rows that reach this node."""
        return sum(self.counts.values())

    @property
    def label(self) -> Any:
        """The majority class. An empty leaf has its parent's."""
        return self.tree.classes.tolist()[self.tree.labels[self.index]]

    @property
    def candidates(self) -> list[int]:
        """The indices of the attributes, except categorical ones that were tested higher up."""
        above = self.path[:-1]
        used = {node.split.attribute for node in above if node.split and node.threshold is None}
        return [index for index in range(len(self.tree.attributes)) if index not in used]

    @property
    def gains(self) -> dict[Any, float]:
        """The gain of each of the `candidates`, by name."""
        if not self.split:
            return {}
        gains = self.split.gains.tolist()
        return {self.tree.attributes[i].name: max(0.0, gains[i]) for i in self.candidates}

    @property
    def child_nodes(self) -> list[TreeNode]:
        return [TreeNode(self.tree, i) for i in self.tree.nodes[self.index].children.values()]

    @property
    def children(self) -> dict[Any, TreeNode]:
        """The node at the end of each branch, by the branch's `outcome`."""
        return {child.outcome: child for child in self.child_nodes}

    @property
    def parent(self) -> TreeNode:
        return TreeNode(self.tree, self.tree.edges[self.index][0])

    @property
    def branch(self) -> int:
        """The branch of the parent that leads here."""
        return self.tree.edges[self.index][1]

    @property
    def path(self) -> list[TreeNode]:
        """The nodes from the root down to this one."""
        path = [self]
        while path[-1].index:
            path.append(path[-1].parent)
        return path[::-1]

    @property
    def outcome(self) -> Any:
        """The label of the branch that leads here."""
        split = self.parent.split
        assert split is not None
        attribute = self.tree.attributes[split.attribute]
        return get_outcome(attribute, self.parent.threshold, self.branch)

    @property
    def condition(self) -> str:
        """The test that a row passes to get here: `x ≤ 2.5`, `sky = sun` or `age is <=30`."""
        attribute, outcome = self.parent.attribute, str(self.outcome)
        if self.parent.threshold not in (None, -math.inf) and self.branch != MISSING:
            return f"{attribute} {outcome}"
        return f"{attribute} {'is' if outcome.startswith(tuple('<>=≤≥')) else '='} {outcome}"

    def find_rows(self, data: TrainingSet) -> IndexArray:
        """Return the indices of the rows of `data` that reach this node."""
        rows = data.rows
        for node in self.path[1:]:
            assert node.parent.split is not None
            rows = split_rows(data.values, rows, node.parent.split).get(node.branch, rows[:0])
        return rows

    def iterate_subtree(self) -> Iterator[tuple[TreeNode, list[str]]]:
        """Yield each node from here down, depth first, with the conditions that lead to it.

        A tighter bound on a numeric attribute replaces a looser one.
        """
        stack: list[tuple[TreeNode, dict[tuple[Any, int], str]]] = [(self, {})]
        while stack:
            node, conditions = stack.pop()
            if node != self:
                conditions = conditions | {(node.parent.attribute, node.branch): node.condition}
            yield node, list(conditions.values())
            stack += [(child, conditions) for child in reversed(node.child_nodes)]

    def __repr__(self) -> str:
        role = f"tests {self.attribute!r}" if self.split else f"leaf {self.label!r}"
        return f"Node({role}, counts={self.counts})"


def get_outcome(attribute: Attribute, threshold: float | None, branch: int) -> Any:
    """Return the label of `branch`: a category, "≤ 2.5", "> 2.5", "known" or "?"."""
    if threshold is None:
        return attribute.categories[branch]
    if branch == MISSING:
        return MISSING_VALUE
    if threshold == -math.inf:
        return "known"
    return f"{'≤' if branch == AT_MOST else '>'} {threshold:.15g}"
