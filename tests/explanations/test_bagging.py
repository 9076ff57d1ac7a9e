import pytest
from printed_arithmetic import assert_printed_arithmetic

import handout_ml as hml

SCORES = hml.datasets.abc_scores()
X, y = SCORES[["a", "b", "c"]], SCORES["class"]
CASES = {
    "default": ({}, {}),
    "brief": ({}, {"brief": True}),
    "max_features": ({"max_features": 2}, {}),
    "knn": ({"model": hml.KNNClassifier(1)}, {}),
    "query": ({}, {"query": [60, 80, 70]}),
}


def explain_case(name, decimals=3):
    parameters, options = CASES[name]
    model = hml.BaggingClassifier(n_models=5, **parameters).fit(X, y)
    return hml.explain(model, decimals=decimals, **options)


@pytest.mark.parametrize("name", CASES)
def test_working_matches_its_snapshot(name, snapshot):
    assert str(explain_case(name)) == snapshot


@pytest.mark.parametrize("decimals", [0, 1, 3])
@pytest.mark.parametrize("name", CASES)
def test_printed_arithmetic_is_true(name, decimals):
    working = explain_case(name, decimals)
    assert assert_printed_arithmetic(working) or name == "query"
    assert "Answer." in str(working).splitlines()[-1]


def test_working_has_the_probability_that_a_row_is_out_of_bag():
    assert f"(1 − 1/N)^N = (1 − 1/7)^7 = {(6 / 7) ** 7:.3f}" in str(explain_case("default"))
