"""Totals and subtotals are found by their values, whatever their labels say."""

from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers.helpers import read_columns, to_lines

from handout_ml import read_table
from handout_ml.readers import AmbiguousInputError

MARKS = "name,a,b / Al,80,90 / Bo,70,60 / Cy,90,85"


@pytest.mark.parametrize(
    "footer", ["Total,24,23", "合计,140,135", "Total,250,23", "--- / المجموع,75,70", "…,…,…", "10"]
)
def test_a_miscalculated_total_or_a_remark_is_a_question(footer):
    text = to_lines(f"{MARKS} / {footer}")
    with pytest.raises(AmbiguousInputError, match="footer_rows=1"):
        read_table(text)
    assert read_columns(text, footer_rows=1)["a"] == [80, 70, 90]


@pytest.mark.parametrize(
    "text",
    [
        "n,a,b / Al,12,30 / Bo,7,18 / Sub,19,48 / Cy,4,6 / Di,9,15 / Sub,13,21",
        "n,a,b / Al,12,30 / Bo,7,18 / 北,19,48 / Cy,4,6 / Di,9,15 / 南,13,21 / 合计,32,69",
        "n,a,b / Al,12,30 / Bo,7,18 / Sub,18,44 / Cy,4,6 / Di,9,15 / Sub,13,21",
        "n,a,b / North,19,48 / Al,12,30 / Bo,7,18 / South,13,21 / Cy,4,6 / Di,9,15",
        "n,a,b / All,32,69 / Al,12,30 / Bo,7,18 / Cy,4,6 / Di,9,15",
        "n,a,b / 1,12,30 / 2,7,18 / ,19,48 / 3,4,6 / 4,9,15",
        "r,n,a,b / N,Al,12,30 / N,Bo,7,18 / N,,19,48 / S,Cy,4,6 / S,Di,9,15 / S,,13,21",
        "b 30 18 6 15 Σ / a 12 7 4 9 32",
    ],
    ids=["equal labels", "grand total", "a typo", "above", "first", "no label", "groups", "column"],
)
def test_subtotals_are_a_question(text):
    with pytest.raises(AmbiguousInputError, match="skip_totals=True"):
        read_table(to_lines(text))
    table = read_table(to_lines(text), skip_totals=True)
    assert table[["a", "b"]].to_dict("list") == {"a": [12, 7, 4, 9], "b": [30, 18, 6, 15]}
    assert any("is skipped as a total" in note for note in table.attrs["notes"])


def test_small_subtotals_are_found_by_their_repeated_label():
    text = to_lines("n,a / Al,3 / Bo,4 / Sub,7 / Cy,2 / Di,1 / Sub,3")
    assert read_columns(text, skip_totals=True)["a"] == [3, 4, 2, 1]


def test_a_total_may_have_its_label_in_the_second_column():
    with pytest.raises(AmbiguousInputError, match="footer_rows=1"):
        read_table(to_lines("r,n,a / N,Al,30 / N,Bo,40 / N,Cy,25 / N,All,95"))


@pytest.mark.parametrize(
    "text",
    [
        "p,a,b / P1,10,10 / P2,20,10 / P3,30,20 / P4,5,5",
        "a,b,c / 10,10,+ / 20,10,+ / 30,20,- / 5,5,+",
        "n,a,b / Al,1,0 / Bo,0,1 / Cy,1,1 / Di,0,0",
        "n,a,c / Al,3,+ / Bo,5,+ / Cy,4,+ / Di,,-",
    ],
)
def test_a_coincidental_sum_is_a_record(text):
    assert len(read_table(to_lines(text))) == 4


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.integers(2, 60), min_size=2, max_size=8), st.randoms(use_true_random=True))
def test_every_subtotal_is_skipped_in_a_table_of_any_length(sizes, rng):
    values, lines = [rng.randint(20, 999) for _ in range(sum(sizes))], ["name,value"]
    for size, end in zip(sizes, accumulate(sizes), strict=True):
        lines += [f"P{i},{values[i]}" for i in range(end - size, end)]
        lines.append(f"小计,{sum(values[end - size : end])}")
    text = "\n".join(lines)
    with pytest.raises(AmbiguousInputError, match="skip_totals"):
        read_table(text)
    assert read_columns(text, skip_totals=True)["value"] == values
    assert len(read_table(text, skip_totals=False)) == len(lines) - 1
