"""The class counts and the groups of rows, against loops over the rows."""

import numpy as np
import pytest

from handout_ml.numerics.training_set import TrainingSet, group_rows


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("row_count", "category_count"), [(1, 3), (40, 3), (9_001, 300)])
def test_counts_match_a_loop_over_the_rows(row_count, category_count, is_weighted):
    rng, attribute_count = np.random.default_rng(0), 20  # so 9,001 rows are counted in batches
    values = rng.integers(category_count, size=(attribute_count, 10_000), dtype=np.uint16)
    labels = rng.integers(3, size=10_000)
    weights = rng.integers(1, 9, size=10_000) / 4 if is_weighted else np.ones(10_000)
    data = TrainingSet(values, np.full(attribute_count, category_count), labels, 3, weights)
    rows = rng.permutation(10_000)[:row_count]

    expected = np.zeros((3, category_count, attribute_count))
    for row in rows:
        expected[labels[row], values[:, row], range(attribute_count)] += weights[row]
    np.testing.assert_array_equal(data.count_classes_by_category(rows), expected)
    assert data.count_classes(rows) == tuple(expected[:, :, 0].sum(axis=1))


@pytest.mark.parametrize("dtype", [np.uint8, float])
def test_groups_are_in_category_order_and_keep_the_row_order(dtype):
    groups = group_rows(np.array([7, 3, 9, 4, 5]), np.array([200, 0, 200, 2, 0], dtype=dtype))
    actual = [(category, rows.tolist()) for category, rows in groups.items()]
    assert actual == [(0, [3, 5]), (2, [4]), (200, [7, 9])]
