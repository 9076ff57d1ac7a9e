import math

import pandas as pd
import pytest

import handout_ml as hml
from handout_ml.models.association_rule import evaluate_rule

BASKETS = [
    list(basket)
    for basket in ["adef", "abc", "bdef", "ace", "bdf", "ab", "abc", "abde", "bde", "cef"]
]
COUNTS = [[2000, 500], [1000, 1500]]
LABELLED = pd.DataFrame(COUNTS, ["tea", "not tea"], ["milk", "no milk"])


def get_measures(rule):
    return rule.support, rule.confidence, rule.lift


@pytest.mark.parametrize("antecedent", [["b", "d"], ("D", "b", "b"), {"b", "d"}])
def test_one_named_rule_need_not_be_frequent(antecedent):
    rule = hml.Apriori(min_support=0.9).fit(BASKETS).evaluate_rule(antecedent, "e")
    assert (rule.antecedent, rule.consequent) == (("b", "d"), ("e",))
    assert get_measures(rule) == pytest.approx((0.3, 0.75, 1.25))


def test_a_rule_is_evaluated_where_a_search_would_be_rejected():
    assert get_measures(evaluate_rule([range(3000), [0]], [0], range(1, 100))) == (0.5, 0.5, 1)


def test_an_antecedent_in_no_basket_has_no_confidence():
    rule = evaluate_rule(BASKETS, ["c", "d"], "e")
    assert rule.support == 0
    assert math.isnan(rule.confidence)
    assert "confidence = undefined" in str(hml.explain(rule))


@pytest.mark.parametrize(
    ("antecedent", "consequent", "message"),
    [
        ("z", "e", "no item 'z'"),
        ([], "e", "antecedent is empty"),
        (["a", "b"], "B", "both contain 'b'"),
    ],
)
def test_an_invalid_rule(antecedent, consequent, message):
    with pytest.raises(hml.InputError, match=message):
        evaluate_rule(BASKETS, antecedent, consequent)


@pytest.mark.parametrize(
    ("counts", "names"),
    [
        (COUNTS, ("tea", "milk")),
        ([[2000, 500, 2500], [1000, 1500, 2500], [3000, 2000, 5000]], ("tea", "milk")),
        (LABELLED, ()),
        (LABELLED.iloc[::-1, ::-1], ()),
        (LABELLED.reset_index(), ()),
        (LABELLED.T, ("Tea",)),
        (LABELLED.T, (None, "milk")),
        (
            pd.DataFrame(
                [[1500, 1000], [500, 2000]],
                pd.Index(["No", "Yes"], name="tea"),
                pd.Index([False, True], name="milk"),
            ),
            (),
        ),
    ],
)
def test_a_table_of_counts(counts, names):
    rule = hml.rule_from_counts(counts, *names)
    assert (rule.antecedent, rule.consequent) == (("tea",), ("milk",))
    assert get_measures(rule) == pytest.approx((0.4, 0.8, 4 / 3))


def test_a_crosstab_gives_the_same_rule_as_the_baskets():
    has_b, has_e = (pd.Series([int(item in b) for b in BASKETS], name=item) for item in "be")
    assert hml.rule_from_counts(pd.crosstab(has_b, has_e)) == (("b",), ("e",), 3, 7, 6, 10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2]],), "needs 2 × 2"),
        (([[1, -2], [3, 4]],), "whole numbers"),
        (([[0.4, 0.1], [0.2, 0.3]],), "whole numbers"),
        (([[0, 0], [0, 0]],), "not all 0"),
        (([[1, 2, 3], [3, 4, 8]],), "Row 2, column 3 of counts is 8, but as a total it would be 7"),
        ((LABELLED, "coffee"), "labelled 'tea'"),
    ],
)
def test_invalid_counts(arguments, message):
    with pytest.raises(hml.InputError, match=message):
        hml.rule_from_counts(*arguments)
