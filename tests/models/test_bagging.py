from collections import Counter

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.tree import ExtraTreeClassifier

import handout_ml as hml

PENGUINS = hml.datasets.penguins()
COMPLETE_ROWS = PENGUINS.dropna().iloc[::4]
X, y = (
    COMPLETE_ROWS[["bill_depth_mm", "flipper_length_mm", "body_mass_g"]],
    COMPLETE_ROWS["species"],
)


def find_majority(labels):
    counts = Counter(labels)
    return min(counts, key=lambda label: (-counts[label], label))


@pytest.mark.parametrize(("base", "max_features"), [(hml.ID3(), None), (hml.KNNClassifier(k=1), 2)])
def test_votes_and_out_of_bag_accuracy_agree_with_a_plain_loop(base, max_features):
    model = hml.BaggingClassifier(base, 6, max_features).fit(X, y)
    all_votes, out_of_bag_votes = [[] for _ in y], [[] for _ in y]
    for bag in model.bags():
        voter = clone(base).fit(X.iloc[bag.rows, bag.columns], y.iloc[bag.rows])
        for row, label in enumerate(voter.predict(X.iloc[:, bag.columns])):
            all_votes[row].append(label)
            if row not in bag.rows:
                out_of_bag_votes[row].append(label)
    assert model.predict(X).tolist() == list(map(find_majority, all_votes))
    is_correct = [
        find_majority(votes) == actual
        for votes, actual in zip(out_of_bag_votes, y, strict=True)
        if votes
    ]
    assert model.out_of_bag().accuracy == pytest.approx(np.mean(is_correct))
    assert f"{sum(is_correct)} / {len(is_correct)}" in str(hml.explain(model))


@pytest.mark.parametrize(
    "tree",
    [
        hml.ID3(),
        hml.ID3("gain_ratio", 3),
        hml.ID3("gini", categorical="bill_depth_mm"),
        hml.ID3(max_depth=0),
    ],
)
def test_trees_fitted_with_counts_equal_trees_fitted_to_the_sample(tree):
    table, species = PENGUINS.drop(columns="species"), PENGUINS["species"]
    model = hml.BaggingClassifier(tree, 4).fit(table, species)
    for bag, actual in zip(model.bags(), model.models_, strict=True):
        expected = clone(tree).fit(table.iloc[bag.rows], species.iloc[bag.rows])
        assert actual.get_params() == expected.get_params()
        assert sorted(actual.rules()) == sorted(expected.rules())
        assert actual.root_.gains == pytest.approx(expected.root_.gains)
        assert np.allclose(actual.predict_proba(table), expected.predict_proba(table))
    assert "Answer." in str(hml.explain(model.models_[-1]))


def test_the_seed_decides_everything():
    def predict_shares(seed):
        model = hml.BaggingClassifier(ExtraTreeClassifier(), 3, random_state=seed)
        return model.fit(X, y).predict_proba(X)

    assert (predict_shares(0) == predict_shares(0)).all()
    assert (predict_shares(0) != predict_shares(1)).any()


def test_no_seed_gives_new_samples_at_each_fit_only():
    model = hml.BaggingClassifier(n_models=1, random_state=None)
    first = next(model.fit(X, y).bags()).rows.tolist()
    assert next(model.bags()).rows.tolist() == first
    assert next(model.fit(X, y).bags()).rows.tolist() != first


@pytest.mark.parametrize(("max_features", "column_count"), [(0.1, 1), (2 / 3, 2), (1, 1), (1.0, 3)])
def test_max_features_is_a_share_or_a_count(max_features, column_count):
    model = hml.BaggingClassifier(n_models=2, max_features=max_features).fit(X, y)
    assert [voter.n_features_in_ for voter in model.models_] == [column_count] * 2


@pytest.mark.parametrize("base", [None, hml.Perceptron()])
@pytest.mark.parametrize("labels", [[-1, 1], [False, True], ["no", "yes"]])
def test_samples_of_one_class_vote_and_labels_keep_their_type(base, labels):
    model = hml.BaggingClassifier(base, 21).fit([[0], [1]], labels)
    predicted = model.predict([[0], [1]]).tolist()
    assert predicted == labels
    assert type(predicted[0]) is type(labels[0])


def test_minus_wins_a_tied_out_of_bag_vote():
    signs = hml.BaggingClassifier(n_models=6).fit(X, np.where(y == "Adelie", "+", "-"))
    result = signs.out_of_bag()
    is_tied = result.has_votes & (result.votes[:, 0] == result.votes[:, 1])
    assert set(signs.classes_[result.predicted[is_tied]]) == {"-"}


def test_a_forced_root_may_have_one_value_in_a_sample():
    table = {"a": list("pqq"), "b": list("uuv")}
    model = hml.BaggingClassifier(hml.ID3(root="a"), 25).fit(table, [0, 0, 1])
    assert any(set(bag.rows) == {1, 2} for bag in model.bags())
    assert model.predict(table).tolist() == [0, 0, 1]


def test_one_row_has_no_out_of_bag_accuracy():
    model = hml.BaggingClassifier().fit([[1]], ["a"])
    assert "no out-of-bag accuracy" in str(hml.explain(model))
    assert "undefined" in hml.plot(model).get_title()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_models": 0}, "whole number"),
        ({"n_models": 10**9}, "limit"),
        ({"max_features": 4}, "from 1 to 3"),
        ({"max_features": 1.5}, "from 1 to 3"),
        ({"max_features": "sqrt"}, "from 1 to 3"),
        ({"model": hml.KNNRegressor()}, "must be a classifier"),
        ({"model": hml.ID3(max_depth=-1)}, "max_depth"),
        ({"random_state": -1}, "whole number"),
    ],
)
def test_invalid_parameters_are_named(parameters, message):
    with pytest.raises(hml.InputError, match=message):
        hml.BaggingClassifier(**parameters).fit(X, y)


@pytest.mark.parametrize("row", range(5))
def test_a_missing_value_is_rejected_by_its_own_row_number(row):
    table = np.arange(5.0).reshape(-1, 1)
    table[row] = np.nan
    with pytest.raises(hml.InputError, match=f"row {row + 1} is empty"):
        hml.BaggingClassifier(hml.KNNClassifier(k=1), 1).fit(table, list("ababa"))
