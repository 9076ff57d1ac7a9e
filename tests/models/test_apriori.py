import pickle
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError

import handout_ml as hml


def parse_baskets(text):
    return [list(basket) for basket in text.split()]


TEXTBOOK = parse_baskets("125 24 23 124 13 23 13 1235 123")


def get_counts(model):
    return dict(zip(model.itemsets_["itemset"], model.itemsets_["count"], strict=True))


def get_rules(model):
    return {(a, b): scores for a, b, *scores in model.rules_.itertuples(index=False)}


def list_subsets(items):
    return [part for k in range(1, len(items) + 1) for part in combinations(sorted(items), k)]


def test_han_and_kambers_example():
    model = hml.Apriori(2, 0.7).fit(TEXTBOOK)
    assert model.itemsets_["itemset"].map(len).value_counts().to_dict() == {1: 5, 2: 6, 3: 2}
    third = list(model.steps())[2]
    assert len(third.candidates) == 6
    assert third.counts == {("1", "2", "3"): 2, ("1", "2", "5"): 2}
    assert len(model.rules_) == 6
    assert get_rules(model)[("5",), ("1", "2")] == pytest.approx([2 / 9, 1, 9 / 4])
    assert pickle.loads(pickle.dumps(model)).rules_.equals(model.rules_)


@given(
    st.lists(st.lists(st.integers(0, 6), max_size=8), min_size=1, max_size=70).filter(any),
    st.integers(1, 5),
    st.fractions(0, 1, max_denominator=6),
)
def test_agrees_with_brute_force(baskets, min_count, confidence):
    count = {s: sum(set(s) <= set(basket) for basket in baskets) for s in list_subsets(range(7))}
    frequent, n = {s: c for s, c in count.items() if c >= min_count}, len(baskets)
    expected = {}
    for itemset, both in frequent.items():
        for a in list_subsets(itemset)[:-1]:
            b = tuple(item for item in itemset if item not in a)
            if Fraction(both, count[a]) >= confidence:
                lift = both / count[a] / (count[b] / n)
                expected[a, b] = pytest.approx([both / n, both / count[a], lift])
    model = hml.Apriori(min_count, float(confidence)).fit(baskets)
    assert list(get_counts(model).items()) == list(frequent.items())
    assert get_rules(model) == expected
    assert model.rules_["confidence"].is_monotonic_decreasing


@pytest.mark.parametrize(("items", "probability"), [(150, 0.01), (40, 0.1)])
def test_pairs_agree_with_a_matrix_product_whether_rare_or_common(items, probability):
    contains = np.random.default_rng(0).random((5000, items)) < probability
    pair_counts = np.triu(contains.T.astype(float) @ contains, 1)
    expected = {(int(a), int(b)): pair_counts[a, b] for a, b in np.argwhere(pair_counts >= 3)}
    actual = get_counts(hml.Apriori(3).fit([np.flatnonzero(row) for row in contains]))
    assert {pair: count for pair, count in actual.items() if len(pair) == 2} == expected


@pytest.mark.parametrize(
    ("support", "is_frequent"),
    [(0.07, True), (np.float32(0.07), True), (7, True), (7.0, True), (0.0700000001, False)],
)
def test_support_is_compared_exactly(support, is_frequent):
    model = hml.Apriori(support).fit([["a"]] * 7 + [[]] * 93)
    assert len(model.itemsets_) == is_frequent


def test_confidence_is_compared_exactly():
    baskets = parse_baskets("ab ab ab a b")
    assert set(get_rules(hml.Apriori(1, 0.75).fit(baskets))) == {(("a",), ("b",)), (("b",), ("a",))}
    assert hml.Apriori(1, 0.7500000001).fit(baskets).rules_.empty
    assert len(hml.Apriori(1, 0.1 + 0.2).fit(parse_baskets("ab " * 3 + "a " * 7)).rules_) == 2


def test_one_is_a_count_and_one_point_zero_is_a_share():
    assert len(hml.Apriori(1).fit(parse_baskets("ab a")).itemsets_) == 3
    assert len(hml.Apriori(1.0).fit(parse_baskets("ab a")).itemsets_) == 1


@pytest.mark.parametrize(
    "baskets",
    [
        [("a", "b", "a"), {"a"}],
        {"T1": ["b", "a"], "T2": ["a", None]},
        pd.Series([["a", "b"], ["a"]]),
        pd.DataFrame([["a", "b"], ["a", None]]),
        pd.DataFrame({"b": [True, False], "a": [1, 1]}),
    ],
)
def test_accepted_basket_formats(baskets):
    assert get_counts(hml.Apriori(1).fit(baskets)) == {("a",): 2, ("b",): 1, ("a", "b"): 1}


def test_a_table_of_categories_gives_an_item_for_each_value():
    counts = get_counts(hml.Apriori(0.1).fit(hml.datasets.titanic()))
    assert counts["sex=Female", "survived=Yes"] == 344


def test_fitting_again_discards_the_cached_rules():
    model = hml.Apriori(2).fit(TEXTBOOK)
    assert len(model.rules_) == 6
    assert model.fit(parse_baskets("a b")).rules_.empty


@pytest.mark.parametrize(
    ("settings", "baskets", "message"),
    [
        ((0,), TEXTBOOK, "min_support must be"),
        ((2.5,), TEXTBOOK, "min_support must be"),
        (("20%",), TEXTBOOK, "min_support must be"),
        ((2, 70), TEXTBOOK, "0.7 for 70%"),
        ((), [], "no items"),
        ((), [[], []], "no items"),
        ((), "tea, milk", "needs a list of baskets"),
        ((), [["tea"], "tea, milk"], "Basket 2 is 'tea, milk'"),
        ((), [[["tea"]]], "a list in place of an item"),
        ((1,), [range(3000)], "4,498,500 candidates.*Raise the support"),
    ],
)
def test_bad_input_is_named(settings, baskets, message):
    with pytest.raises(hml.InputError, match=message):
        hml.Apriori(*settings).fit(baskets)


def test_too_many_rules_are_rejected_but_the_itemsets_are_kept():
    model = hml.Apriori(1).fit([range(15)])
    assert len(model.itemsets_) == 2**15 - 1
    with pytest.raises(hml.InputError, match="Raise the support"):
        len(model.rules_)
    with pytest.raises(NotFittedError):
        len(hml.Apriori().rules_)


def test_too_many_strong_rules_are_rejected(monkeypatch):
    monkeypatch.setattr("handout_ml.models.apriori.MAX_STRONG_RULES", 6)
    assert len(hml.Apriori(2, 0.7).fit(TEXTBOOK).rules_) == 6
    with pytest.raises(hml.InputError, match="More than 6 rules"):
        len(hml.Apriori(2, 0.6).fit(TEXTBOOK).rules_)


def test_rules_are_sorted_by_confidence_then_support_then_itemset():
    rules = hml.Apriori(2, 0.65).fit(TEXTBOOK).rules_
    names = ["".join(a) + ">" + "".join(b) for a, b, *_ in rules.itertuples(index=False)]
    assert " ".join(names) == "5>1 4>2 5>2 5>12 15>2 25>1 1>2 1>3 3>1 3>2"
