import numpy as np
import pytest

from handout_ml.algorithms.bagging import Bag, iterate_bags, iterate_out_of_bag_votes


def test_samples_are_bootstraps_that_more_models_only_extend():
    first_bags, bags = (list(iterate_bags(1000, 4, 2, count, seed=0)) for count in (2, 20))
    assert len(bags) == 20
    assert all(len(bag.rows) == 1000 and bag.columns[0] < bag.columns[1] for bag in bags)
    assert {len(bag.columns) for bag in bags} == {2}
    assert set(np.concatenate([bag.rows for bag in bags])) == set(range(1000))
    assert np.mean([np.sum(bag.draw_counts == 0) for bag in bags]) == pytest.approx(368, abs=10)
    assert first_bags[1].rows.tolist() == bags[1].rows.tolist()


def test_a_seed_gives_the_samples_of_the_first_release():
    bags = iterate_bags(7, 3, 2, 2, seed=0)
    assert [(bag.rows.tolist(), bag.columns.tolist(), bag.seed) for bag in bags] == [
        ([4, 5, 0, 3, 3, 3, 1], [0, 2], 1879422756),
        ([6, 0, 0, 4, 2, 1, 6], [0, 1], 1686997841),
    ]
    assert [bag.seed for bag in iterate_bags(7, 3, 2, 6, seed=0)] == [
        1879422756,
        1686997841,
        1963466437,
        768281747,
        1136257699,
        642848645,
    ]


def test_a_model_votes_only_on_the_rows_outside_its_sample():
    bags = [Bag(np.array(rows), np.array([0]), 0) for rows in ([0, 0, 1], [1, 1, 1], [2, 1, 0])]
    votes = [np.eye(2, dtype=bool)[labels] for labels in ([0, 0, 1], [0, 1, 1], [1, 1, 0])]
    assert [totals.tolist() for totals in list(iterate_out_of_bag_votes(bags, votes))] == [
        [[0, 0], [0, 0], [0, 1]],
        [[1, 0], [0, 0], [0, 2]],
        [[1, 0], [0, 0], [0, 2]],
    ]
    with pytest.raises(ValueError, match="shorter"):
        list(iterate_out_of_bag_votes(bags, votes[:2]))
