import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import handout_ml as hml
from handout_ml.models.conditions import format_condition
from handout_ml.models.rule_parser import MAX_DEPTH, MAX_LENGTH, parse_rule

PEOPLE = pd.DataFrame(
    {
        "age": [25, 30, 35, 40],
        "band": ["<=30", "<=30", "31..40", ">40"],
        "credit rating": ["Fair", "very  GOOD ", "fair", None],
        "mass (kg)": [-1.5, 0.1 + 0.2, 40_000, 2],
        "is student": [True, False, True, False],
        "team": ["R&D", "a|b", "$$$", "rock and roll"],
        "order": [30, 30, 30, 50],
        "not sure": ["Not known", "it's", "age", "None"],
    }
)


def format_predictions(rule, table=PEOPLE):
    return "".join("1" if label == 1 else "0" for label in hml.RuleClassifier(rule).predict(table))


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("age>30", "0011"),
        ("AGE ≥ 30", "0111"),
        ("age => 30", "0111"),
        ("age ≤ 30", "1100"),
        ("age == 30", "0100"),
        ("age = 30.0", "0100"),
        ("age ≠ 30", "1011"),
        ("age <> 30", "1011"),
        ("age!=30", "1011"),
        ("30 < age", "0011"),
        ("30 < age <= 35", "0010"),
        ("40 > age >= 30", "0110"),
        ("IF age > 25 AND\n age < 40", "0110"),
        ("age = 25 Or age > 30 and age < 40", "1010"),
        ("(age = 25 or age > 30) and age > 25", "0011"),
        ("not age > 30 and age > 25", "0100"),
        ("NOT(age > 25 and age < 40)", "1001"),
        ("(age>25)&(age<40)", "0110"),
        ("age<30||age>35", "1001"),
        ("age > order", "0010"),
        ("order > 30 or age < 30", "1001"),
        ("credit rating = FAIR", "1010"),
        ("Credit Rating is very good", "0100"),
        ("credit rating is not fair", "0101"),
        ("'credit rating' == \"Fair\"", "1010"),
        ("`credit rating` = “fair”", "1010"),
        ("Fair = credit rating", "1010"),
        ("band = <=30", "1100"),
        ("band = '<=30'", "1100"),
        ("band ≤ 30", "1100"),
        ("band is >40 or band = 31..40", "0011"),
        ("mass (kg) < −1", "1000"),
        ("(mass (kg) >= $40,000)", "0010"),
        ("mass (kg) > 1e3", "0010"),
        ("mass (kg) > 0.3", "0011"),
        ("mass (kg) = .3", "0100"),
        ("is student = true", "1010"),
        ("is student = 0", "0101"),
        ("team = R&D or team = a|b or team = $$$", "1110"),
        ("team = 'rock and roll'", "0001"),
        ("not sure = not known", "1000"),
        ("not not sure = it's", "1011"),
        ("not sure = age or not sure = None", "0011"),
    ],
)
def test_rule_syntax_variants_are_parsed(rule, expected):
    assert format_predictions(rule) == expected


@pytest.mark.parametrize(
    ("rule", "message", "error_location"),
    [
        ("age > 30 and hieght < 2", "no column 'hieght'", "hieght"),
        ("30 < agge", "no column 'agge'", "agge"),
        ("age > 30 and", "test is missing", ""),
        ("age >", "value is missing", ""),
        ("age > and order < 3", "value is missing", "and order"),
        ("(age > 30", "never closed", "(age"),
        ("age > 30)", "never opened", ")"),
        ("team = 'R&D", "quote is never closed", "'R&D"),
        ("age > thirty", "neither a number nor a column", "thirty"),
        ("age > 1,5", "neither a number nor a column", "1,5"),
        ("age > 1e999", "neither a number nor a column", "1e999"),
        ("age > 30 order < 40", "join two tests", "30 order"),
        ("age > 30 and < 40", "test is missing", "< 40"),
        ("team > 3", "no order", "team"),
        ("team = rock and roll", "quotes", "roll"),
        ("age = 30 = 40", "Join two tests", "= 40"),
        ("if age > 30 then 1", "only the IF part", "then 1"),
        ("__import__('os').getcwd()", "not a whole test", "__import__"),
    ],
)
def test_an_error_gives_its_offset(rule, message, error_location):
    with pytest.raises(hml.InputError, match=message) as error:
        format_predictions(rule)
    *_, text, pointer = str(error.value).splitlines()
    rest = text[pointer.index("^") :]
    assert rest.startswith(error_location) if error_location else rest == ""


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (None, "must be text"),
        ("  ", "must be text"),
        ("(" * (MAX_DEPTH + 1) + "age > 3", "nested"),
        ("not " * 2000 + "age > 3", "nested"),
        ("a" * (MAX_LENGTH + 1), "limit"),
    ],
    ids=range(5),
)
def test_rules_past_a_limit_are_rejected(rule, message):
    with pytest.raises(hml.InputError, match=message):
        format_predictions(rule)


def test_a_long_flat_rule_does_not_recurse():
    assert format_predictions(" or ".join(f"age={n}" for n in range(31, 900))) == "0011"


def test_thresholds_suit_every_kind_of_number():
    assert format_predictions("x > 0.1", pd.DataFrame({"x": np.float32([0.1, 0.2])})) == "01"
    assert format_predictions("x > -1", pd.DataFrame({"x": np.uint8([0, 200])})) == "11"
    assert format_predictions("x > 1700000001", {"x": [1700000001, 1700000002]}) == "01"
    assert format_predictions("x2 = 3", np.array([["a", 3.0], ["b", 4.0]], dtype=object)) == "10"


def extend_rule(parts):
    return st.one_of(
        st.tuples(parts, parts).map(lambda p: (f"({p[0][0]} and {p[1][0]})", p[0][1] & p[1][1])),
        st.tuples(parts, parts).map(lambda p: (f"({p[0][0]} OR {p[1][0]})", p[0][1] | p[1][1])),
        parts.map(lambda p: (f"not {p[0]}", ~p[1])),
    )


@given(
    st.recursive(st.integers(20, 45).map(lambda t: (f"age > {t}", PEOPLE["age"] > t)), extend_rule),
)
def test_any_nesting_agrees_with_pandas_and_round_trips(case):
    rule, mask = case
    expected = "".join(map(str, mask.astype(int)))
    assert (
        format_predictions(rule)
        == format_predictions(format_condition(parse_rule(rule, PEOPLE)))
        == expected
    )


PIECES = ["age", "band", "team", "30", "<", ">", "=", "(", ")", "and", "not", "is", "'", "&", "-"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8), st.sampled_from(" ,"))
def test_any_text_is_a_rule_or_an_input_error(pieces, separator):
    with contextlib.suppress(hml.InputError):
        assert len(format_predictions(separator.strip(",").join(pieces))) == len(PEOPLE)
