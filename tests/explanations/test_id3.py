import math
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from printed_arithmetic import assert_printed_arithmetic
from scipy.stats import entropy

import handout_ml as hml

CUSTOMERS = hml.datasets.buys_computer()
X, y = CUSTOMERS.iloc[:, :-1], CUSTOMERS["buys_computer"]
QUERY = [">40", "low", "no", "excellent"]
SPARSE = {"a": list("pppqqqq"), "b": list("uuvuuww")}, ["yes", "yes", *["no"] * 5]
COUNTED = {"a": list("xxy"), "b": list("pqp")}, ["yes", "no", "no"], [9, 1, 5]
NUMERIC = {"a": [1, 6, 5, 4, 7, 3, 8, 7, 5]}, list("TTFFFFTFT")
MODELS = {
    "gain": hml.ID3().fit(X, y),
    "gain_ratio": hml.ID3("gain_ratio", max_depth=1).fit(X, y),
    "gini": hml.ID3("gini", max_depth=1).fit(X, y),
    "root": hml.ID3(root="income", max_depth=1).fit(X, y),
    "empty_branches": hml.ID3(empty_branches=True).fit(*SPARSE),
    "counts": hml.ID3().fit(*COUNTED),
    "fractional_counts": hml.ID3().fit(*COUNTED[:2], [4.5, 0.25, 2]),
    "thresholds": hml.ID3(max_depth=1).fit(*NUMERIC),
    "categorical": hml.ID3(categorical=["a"]).fit({"a": [1, 1, 2, 3]}, list("pqqp")),
    "missing": hml.ID3().fit({"a": [1, 2, None, 4], "b": [1, 1, None, 1]}, list("pqrq")),
}


def get_text(*arguments, **options):
    return " ".join(str(hml.explain(*arguments, **options)).split())


@pytest.mark.parametrize("name", MODELS)
def test_working_matches_its_snapshot(name, snapshot):
    assert str(hml.explain(MODELS[name])) == snapshot


@pytest.mark.parametrize("name", ["gain", "thresholds"])
def test_brief_working_matches_its_snapshot(name, snapshot):
    assert str(hml.explain(MODELS[name], brief=True)) == snapshot


@pytest.mark.parametrize("decimals", [0, 1, 3])
@pytest.mark.parametrize("name", MODELS)
def test_printed_arithmetic_is_true(name, decimals):
    assert assert_printed_arithmetic(hml.explain(MODELS[name], decimals=decimals))


@pytest.mark.parametrize("name", MODELS)
def test_each_impurity_equals_an_independent_calculation(name):
    text = get_text(MODELS[name], decimals=6)
    matches = re.findall(r"\b(I|Gini)\(([\d., ]+)\) (?:= (?:1 − |−)\([^=≈]*)?[=≈] ([\d.]+)", text)
    assert len(matches) >= 3
    for function, counts, printed in matches:
        shares = np.array(counts.split(","), dtype=float)
        shares /= shares.sum()
        expected = entropy(shares, base=2) if function == "I" else 1 - shares @ shares
        assert math.isclose(float(printed), expected, abs_tol=1e-6)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("gain", "I(s₁, …, sₘ) = −Σ pᵢ log₂ pᵢ"),
        ("gain", "E(A) = Σⱼ (s₁ⱼ + … + sₘⱼ)/s × I(s₁ⱼ, …, sₘⱼ) Gain(A) = I(s₁, …, sₘ) − E(A)"),
        ("gain", "I(9, 5) = −(9/14) log₂(9/14) − (5/14) log₂(5/14) = 0.940"),
        ("gain", "E(age) = 5/14 × 0.971 + 4/14 × 0 + 5/14 × 0.971 = 0.694"),
        ("gain", "Gain(age) = 0.940 − 0.694 ≈ 0.247 (0.246 if you round at each step)"),
        ("gain", "Gain(income) = 0.940 − 0.911 = 0.029 Try"),
        ("gain", "Gain(student) = 0.940 − 0.788 = 0.152 (0.151 if you round at each step)"),
        ("gain", "Gain(credit_rating) = 0.940 − 0.892 = 0.048"),
        ("gain_ratio", "GainRatio(A) = Gain(A) / SplitInfo(A)"),
        ("gain_ratio", "GainRatio(income) = 0.029 / 1.557 = 0.019"),
        ("gini", "Gini(s₁, …, sₘ) = 1 − Σ pᵢ² E(A)"),
        ("gini", "Gini(9, 5) = 1 − (9/14)² − (5/14)² = 0.459"),
        ("root", "ID3 would choose age (0.247)"),
        ("counts", "row a b y count 1 x p yes 9 2 x q no 1 3 y p no 5"),
        ("counts", "E(a) = 10/15 × 0.469 + 5/15 × 0 = 0.313"),
        ("empty_branches", "b = w: no rows, so take the majority of the node above. Leaf: yes."),
    ],
)
def test_working_has_the_textbook_line(name, line):
    assert line in get_text(MODELS[name])


@pytest.mark.parametrize("brief", [False, True])
def test_working_ends_with_the_rules(brief):
    answer = str(hml.explain(MODELS["gain"], brief=brief)).split("Answer. The root is age.")[1]
    assert answer.count("IF ") == 5
    assert answer.endswith("IF age is >40 AND credit_rating = Excellent THEN buys_computer = No")


def test_every_threshold_is_listed():
    rows = re.findall(r"([\d.]+) \(\d, \d\) \(\d, \d\) \S+ (\S+)", get_text(MODELS["thresholds"]))
    assert dict(rows) == {
        "2": "0.143",
        "3.5": "0.003",
        "4.5": "0.018",
        "5.5": "0.007",
        "6.5": "0.018",
        "7.5": "0.143",
    }


@pytest.mark.parametrize(
    ("X", "y", "query", "message"),
    [
        (list(product("ab", "ab")), [0, 1, 1, 0], None, "x1, x2 have the same gain"),
        (list(product("z", "ab", "ab")), [0, 1, 1, 0], None, "x2, x3 have the same gain"),
        (list(product("ab", "ab")), [0, 1, 1, 0], None, "Every gain is 0"),
        ([[1], [2], [3]], [0, 1, 0], None, "2 thresholds have the highest gain"),
        ([["a"], ["a"]], ["y", "n"], None, "n, y have 1 row each"),
        ([["a"], ["a"]], ["y", "n"], "a", "n, y have 1 row each"),
    ],
)
def test_working_states_each_tie_rule_that_decided(X, y, query, message):
    assert f"Tie. {message}" in get_text(hml.ID3().fit(X, y), query)


@pytest.mark.parametrize(
    ("name", "query", "line", "answer"),
    [
        ("gain", QUERY, "2. credit_rating is excellent: take the branch Excellent", "= No"),
        (
            "gain",
            ["<=30", "Low", "Maybe", "Fair"],
            "student, and it has no branch for Maybe",
            "= No",
        ),
        ("empty_branches", ["p", "w"], "majority of the node above: 1 × no, 2 × yes", "= yes"),
    ],
)
def test_a_query_is_followed_down_the_tree(name, query, line, answer):
    text = get_text(MODELS[name], query)
    assert line in text
    assert text.endswith(answer)


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio", "gini"])
def test_a_large_working_is_abridged(criterion):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice([*range(40), np.nan], (400, 20))).add_prefix("c")
    model = hml.ID3(criterion, categorical=["c3"]).fit(X, rng.integers(6, size=400))
    text = str(hml.explain(model))
    for part in ["5 of 400 rows", "12 of 20 attributes", f"60 of {model.n_leaves_} rules"]:
        assert f"Showing {part}" in text
    assert len(text.splitlines()) < 2000


def test_markup_characters_stay_as_typed():
    values = ["<=30", "$$$", "a|b", "<b>", "x_1", "$5 to $9"]
    working = hml.explain(hml.ID3().fit({"$x$": values}, pd.Series(values, name="$y$")))
    for value in values:
        operator = "is" if value in ("<=30", "<b>") else "="
        assert f"IF $x$ {operator} {value} THEN $y$ = {value}" in str(working)
    assert "<b>" not in working.to_html()
