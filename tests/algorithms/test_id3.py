"""The ID3 algorithm on arrays, against a recursive implementation in plain Python."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from handout_ml.algorithms.gain import (
    compute_gain,
    compute_gain_ratio,
    compute_node_impurity,
    find_highest_gain,
)
from handout_ml.algorithms.id3 import Split, find_final_nodes, iterate_id3, split_rows
from handout_ml.numerics import training_set
from handout_ml.numerics.training_set import TrainingSet

CRITERIA = ["gain", "gain_ratio", "gini"]


def make_training_set(columns, category_counts, labels, weights=None):
    weights = np.ones(len(labels)) if weights is None else np.array(weights, dtype=float)
    values, labels = np.array(columns, dtype=float), np.array(labels)
    return TrainingSet(values, np.array(category_counts), labels, labels.max() + 1, weights)


def compute_expected_impurity(labels, criterion):
    shares = [count / len(labels) for count in Counter(labels).values()]
    if criterion == "gini":
        return 1 - sum(p * p for p in shares)
    return -sum(p * math.log2(p) for p in shares)


def list_candidates(values, is_categorical):
    """Return each candidate split as its threshold and the branch of every row."""
    if is_categorical:
        return [(None, [int(value) for value in values])]
    known = sorted({value for value in values if not math.isnan(value)})
    thresholds = [-math.inf, *((a + b) / 2 for a, b in pairwise(known))]
    return [(t, [2 if math.isnan(v) else int(v > t) for v in values]) for t in thresholds]


def grow_expected_tree(columns, category_counts, labels, criterion):
    best, scores = None, [0] * len(columns)
    for attribute, values in enumerate(columns):
        top = None
        for threshold, branches in list_candidates(values, category_counts[attribute]):
            pairs = list(zip(labels, branches, strict=True))
            groups = [[label for label, b in pairs if b == branch] for branch in set(branches)]
            after = sum(len(g) * compute_expected_impurity(g, criterion) for g in groups)
            gain = compute_expected_impurity(labels, criterion) - after / len(labels)
            if len(groups) > 1 and (not top or gain > top[0] + 1e-9):
                top = gain, threshold, branches
        if top:
            divisor = compute_expected_impurity(top[2], "gain") if criterion == "gain_ratio" else 1
            scores[attribute] = top[0] / divisor
            if not best or scores[attribute] > scores[best[0]] + 1e-9:
                best = attribute, *top[1:]
    if len(set(labels)) == 1 or not best:
        return Counter(labels)
    attribute, threshold, branches = best
    children = []
    for branch in sorted(set(branches)):
        rows = [row for row, b in enumerate(branches) if b == branch]
        subtable = [[values[row] for row in rows] for values in columns]
        sublabels = [labels[row] for row in rows]
        children.append(
            (branch, grow_expected_tree(subtable, category_counts, sublabels, criterion))
        )
    return attribute, threshold, pytest.approx(scores, abs=1e-9), children


def nest_nodes(nodes, index=0, depth=0):
    node = nodes[index]
    assert node.depth == depth
    if node.split is None:
        assert node.children == {}
        return {label: count for label, count in enumerate(node.class_counts) if count}
    attribute, gains, thresholds = node.split
    children = [(branch, nest_nodes(nodes, i, depth + 1)) for branch, i in node.children.items()]
    return attribute, thresholds.get(attribute), gains.tolist(), children


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(24))
def test_tree_matches_a_recursion_on_repeated_rows(criterion, seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(training_set, "MAX_DENSE_CATEGORIES", 2)
    rng, row_count = np.random.default_rng(seed), 6 + 2 * seed
    columns = np.array(
        [
            rng.integers(3, size=row_count),
            rng.choice([0, 1, 2, 3.5, np.nan], row_count),
            rng.integers(30, size=row_count),
            rng.integers(6, size=row_count),
        ]
    )
    labels = rng.integers(2 + seed % 3, size=row_count)
    weights = rng.integers(4, size=row_count) if seed % 4 > 1 else np.ones(row_count, dtype=int)
    category_counts = [3, 0, 0, 6]
    data = make_training_set(columns, category_counts, labels, weights)
    nodes = list(iterate_id3(data, criterion))
    repeated = columns.repeat(weights, axis=1).tolist()
    expected = grow_expected_tree(
        repeated, category_counts, labels.repeat(weights).tolist(), criterion
    )
    assert nest_nodes(nodes) == expected
    assert [node.depth for node in nodes] == sorted(node.depth for node in nodes)

    counts = np.zeros((len(nodes), data.class_count))
    np.add.at(counts, (find_final_nodes(nodes, data.values), labels), weights)
    assert counts.tolist() == [
        [count * (node.split is None) for count in node.class_counts] for node in nodes
    ]


def test_formulas_give_the_textbook_values_for_age():
    class_counts, branch_counts = (9, 5), np.array([[2.0, 4, 3, 0], [3, 0, 2, 0]])
    assert compute_node_impurity(class_counts, "gain") == pytest.approx(0.940286)
    assert compute_node_impurity(class_counts, "gini") == pytest.approx(45 / 98)
    gain = compute_gain(class_counts, branch_counts, "gain")
    assert gain == pytest.approx(0.246750)
    assert compute_gain(class_counts, branch_counts, "gini") == pytest.approx(45 / 98 - 12 / 35)
    assert compute_gain_ratio(gain, branch_counts) == pytest.approx(0.246750 / 1.577406)


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [("gain", 0.246750), ("gini", 45 / 98 - 12 / 35), ("gain_ratio", 0.246750 / 1.577406)],
)
def test_a_table_of_categories_alone_is_scored_by_the_criterion(criterion, expected):
    ages, labels = [0] * 5 + [1] * 4 + [2] * 5, [0, 0, 1, 1, 1] + [0] * 4 + [0, 0, 0, 1, 1]
    root, *_ = iterate_id3(make_training_set([ages], [3], labels), criterion)
    assert root.split.gains == pytest.approx([expected])


def test_rounding_error_is_not_a_gain():
    assert compute_gain_ratio(np.array(1e-16), np.array([[3.0, 0], [4, 0]])) == 0
    gains = np.array([[0.1, 0.3, 0.1 + 0.2], [0, 1e-16, -np.inf], [0.3, 0.3 + 1e-8, 0]])
    assert find_highest_gain(gains.T).tolist() == [1, 0, 1]


def test_zero_gain_uses_the_first_attribute_that_divides_the_rows():
    columns = [[0, 0, 0, 0], [5, 5, 5, 5], [0, 0, 1, 1], [0, 1, 0, 1]]
    nodes = list(iterate_id3(make_training_set(columns, [1, 0, 2, 0], [0, 1, 1, 0]), "gain"))
    assert [node.split and node.split.attribute for node in nodes] == [2, 3, 3, *[None] * 4]


@pytest.mark.parametrize(("max_depth", "node_count"), [(0, 1), (1, 3), (2, 7), (None, 7)])
def test_max_depth_stops_the_splits(max_depth, node_count):
    data = make_training_set([[0, 0, 1, 1], [0, 1, 0, 1]], [2, 2], [0, 1, 1, 0])
    assert len(list(iterate_id3(data, "gain", max_depth))) == node_count


def test_root_attribute_applies_to_the_root_only():
    data = make_training_set([[0, 1, 2, 3], [0, 0, 1, 1]], [0, 0], [0, 1, 1, 1])
    nodes = list(iterate_id3(data, "gain", root_attribute=1))
    assert [node.split and node.split.attribute for node in nodes] == [1, 0, None, None, None]


def test_empty_branches_are_added_for_categories_only():
    data = make_training_set([[0, 2, 2], [1, 1, 2]], [4, 0], [0, 1, 0])
    nodes = list(iterate_id3(data, "gain", empty_branches=True))
    assert [node.children for node in nodes if node.split] == [
        {0: 1, 1: 2, 2: 3, 3: 4},
        {0: 5, 1: 6},
    ]
    assert [sum(node.class_counts) for node in nodes] == [3, 1, 0, 2, 0, 1, 1]


def test_a_value_at_the_threshold_takes_only_the_lower_branch():
    values, split = np.array([[3, 2, np.nan, 1]]), Split(0, np.ones(1), {0: 2.0})
    subsets = split_rows(values, np.arange(4), split)
    assert {branch: rows.tolist() for branch, rows in subsets.items()} == {
        0: [1, 3],
        1: [0],
        2: [2],
    }


def test_a_row_stops_where_it_has_no_branch():
    nodes = list(iterate_id3(make_training_set([[0, 2, 2], [1, 1, 2]], [4, 0], [0, 1, 0]), "gain"))
    queries = np.array([[1, 0], [0, 9], [2, 1.5], [2, 1.6], [2, np.nan], [4, 0]]).T
    assert find_final_nodes(nodes, queries).tolist() == [0, 1, 3, 4, 2, 0]


def test_attributes_in_separate_batches_get_their_own_gains():
    row_count = 20_000
    labels = np.arange(row_count) >= row_count / 2
    columns = [np.arange(row_count) % 2, np.arange(row_count), np.zeros(row_count)]
    root, *_ = iterate_id3(make_training_set(columns, [0, 0, 0], labels.astype(int)), "gain")
    assert root.split.gains == pytest.approx([0, 1, 0])
    assert root.split.thresholds == {0: 0.5, 1: 9999.5, 2: -np.inf}
