"""No option is silently ignored, and no column silently takes the wrong role."""

import pandas as pd
import pytest

import handout_ml as hml
from handout_ml.readers import AmbiguousInputError

pytestmark = pytest.mark.usefixtures("omit_figure")

CODED = "a,b,kind\n5,4,0\n1.5,3,0\n0,4,1\n7,1,1"
POINTS = "a,b\n5,4\n1,3\n0,4\n7,1"
MATRIX = "A 0\nB 1 0\nC 4 2 0\nD 5 6 3 0"
COUNTS = "a b class count\nx p yes 9\nx q no 1\ny p no 5"
BASKETS = "T1: a, b\nT2: a, c"


@pytest.mark.parametrize(
    ("method", "source", "options", "message"),
    [
        ("kmeans", POINTS, {"target": "b"}, "'target' does not apply"),
        ("kmeans", POINTS, {"random_state": 3}, "'random_state' does not apply"),
        ("kmeans", POINTS, {"init": "random", "init_labels": "1 1 2 2"}, "only one of them"),
        ("kmeans", POINTS, {"empty_clusters": "drop"}, "empty_clusters='drop'"),
        ("kmeans", pd.DataFrame({"a": [3, 1, 8]}), {"header": False}, "'header' does not apply"),
        ("linkage", MATRIX, {"metric": "manhattan"}, "the table is a matrix"),
        ("linkage", MATRIX, {"features": ["A", "B"]}, "'features' does not apply"),
        ("k-fold", CODED, {"folds": 2, "k": 1, "random_state": 1}, "'random_state' does not"),
        ("id3", COUNTS, {"target": "count", "weight": "count"}, "both weight and target"),
        ("bagging", COUNTS.replace("9", "999999"), {}, "a sum from 1 to 100,000"),
        ("apriori", BASKETS, {"antecedent": "a", "consequent": "b", "min_support": 1}, "not apply"),
        ("apriori", [["a", "b"], ["a"]], {"header": True}, "'header' does not apply"),
        ("majority-error", POINTS, {"voter_count": 3, "error_rate": 0.1}, "takes no table"),
    ],
)
def test_an_unused_option_is_an_error(method, source, options, message):
    with pytest.raises(hml.InputError, match=message):
        hml.solve(method, source, **options)


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "linkage"])
def test_class_codes_are_not_clustered_without_a_choice(method):
    with pytest.raises(AmbiguousInputError, match="'kind'") as caught:
        hml.solve(method, CODED)
    results = [hml.solve(method, CODED, features=names).result for names in caught.value.choices]
    assert [list(result.X_) for result in results] == [["a", "b"], ["a", "b", "kind"]]


def test_binary_points_are_clustered_whole():
    result = hml.solve("kmeans", "a,b,c\n0,1,1\n1,0,1\n0,0,0\n1,1,0").result
    assert list(result.X_) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("method", "source", "expected"),
    [
        ("least-squares", "y,x1,x2\n5,1,7\n3,2,2\n9,4,1\n4,0,3", ["x1", "x2"]),
        ("id3", "play,age\nno,25\nno,31\nyes,47\nyes,52", ["age"]),
    ],
)
def test_the_target_may_come_first(method, source, expected):
    assert list(hml.solve(method, source).result.X_) == expected


def test_a_fold_column_is_neither_the_class_nor_an_attribute():
    source = "x,c,fold\n0,a,1\n1,a,9\n4,b,1\n5,b,9"
    with pytest.raises(AmbiguousInputError, match="fold='fold'"):
        hml.solve("leave-one-out", source, k=1)
    assert hml.solve("leave-one-out", source, k=1, fold="fold").result.scores["accuracy"] == 1


@pytest.mark.parametrize(
    ("method", "source", "options", "expected"),
    [
        ("rule", COUNTS, {"rule": "a = x"}, "Accuracy 14/15"),
        ("rule", "a n c\nx 9 yes\nx 1 no\ny 5 no", {"rule": "n > 6"}, "Accuracy 3/3"),
        ("leave-one-out", COUNTS, {}, "14 of 15 right"),
        ("bagging", COUNTS, {}, "Draw 15 rows"),
        ("confusion", "true pred count\na a 7\na b 1\nb b 10", {}, "Accuracy 17/18"),
    ],
)
def test_a_row_stands_for_as_many_records_as_its_count(method, source, options, expected):
    assert expected in str(hml.solve(method, source, **options))


def test_counts_are_used_with_listed_features():
    assert "I(9, 6)" in str(hml.solve("id3", COUNTS, features=["a"]))


def test_a_high_score_predicts_the_positive_class():
    table = "class,score\nfraud,0.9\nfraud,0.7\nok,0.2\nok,0.6"
    assert "precision 0.667, recall 1" in str(hml.solve("confusion", table, positive="fraud"))


def test_drop_missing_is_valid_with_no_missing_values():
    assert len(hml.solve("kmeans", POINTS, drop_missing=True).result.X_) == 4
