"""Numbers are written as by hand, and a learner's text stays text in every form of a page."""

from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from printed_arithmetic import assert_printed_arithmetic

import handout_ml as hml
from handout_ml.bidi import isolate_rtl
from handout_ml.explanations.blocks import Lines
from handout_ml.explanations.numbers import format_number
from handout_ml.explanations.page import MAX_ROWS, Working

MARKUP_LIKE_TEXTS = [
    "<=30",
    "$$$",
    "a|b",
    "<b>",
    "x_1",
    "*a*",
    "`c`",
    "[l](u)",
    "&amp;",
    "1. x",
    "- y",
    "```",
]


class TextExtractor(HTMLParser):
    """The pieces of text that a browser would show."""

    def __init__(self, html):
        super().__init__()
        self.pieces = []
        self.feed(html)

    def handle_data(self, data):
        self.pieces += data.strip().splitlines()


@pytest.mark.parametrize(
    ("value", "decimals", "expected"),
    [
        (0.940286, 3, "0.940"),
        (0.24675, 3, "0.247"),
        (0.0625, 3, "0.063"),
        (2.675, 2, "2.68"),
        (0.1 + 0.2, 3, "0.3"),
        (-1e-17, 3, "0"),
        (-0.2, 0, "−0.2"),
        (0.707107, 0, "0.71"),
        (180.6667, 0, "181"),
        (12.25, 1, "12.25"),
        (142000.0, 3, "142000"),
        (1700000002.5, 3, "1700000002.5"),
        (102000.0026, 2, "102000.00"),
        (-0.00001234, 3, "−0.0000123"),
        (np.int64(-3), 3, "−3"),
        (float("nan"), 3, "undefined"),
    ],
)
def test_numbers(value, decimals, expected):
    assert format_number(value, decimals) == expected


@given(st.floats(-1e6, 1e6), st.integers(0, 6))
def test_a_formatted_number_is_within_half_its_last_digit(value, decimals):
    expected = float(format_number(value, decimals).replace("−", "-"))
    assert abs(expected - value) <= 0.5001 * 10**-decimals + 1e-7


@pytest.mark.parametrize("text", MARKUP_LIKE_TEXTS)
def test_text_stays_text(text):
    page = Working()
    page.add_heading(text)
    page.add_paragraph(text)
    page.add_lines([text])
    page.add_table(pd.DataFrame({text: [text]}, index=[text]), mark=[[True]])
    from_markdown = MarkdownIt("commonmark").enable("table").render(page.to_markdown())
    assert TextExtractor(from_markdown).pieces == [text] * 6
    assert TextExtractor(page._repr_html_()).pieces == [text] * 6
    assert str(page).count(text) == 6


def test_long_tables_and_sums_say_how_much_is_left_out():
    page = Working()
    page.add_table(pd.DataFrame({"x": range(1000)}))
    assert f"Showing {MAX_ROWS} of 1,000 rows" in str(page)
    assert page.format_terms(range(100)).endswith("15 + … 84 more")


def test_a_saved_page_needs_no_other_file():
    page = Working()
    page.add_heading("Title", 1)
    page.add_picture(b"png", "a picture")
    html = page.to_html()
    assert "size: A4" in html
    assert 'src="data:image/png' in html
    assert "http" not in html


@pytest.mark.parametrize("decimals", [-1, 1.5, "2", 99])
def test_bad_decimals_are_rejected(decimals):
    with pytest.raises(hml.InputError, match="decimals"):
        Working(decimals)


def test_a_long_grid_is_highlighted_to_its_end():
    page = Working()
    page.add_grid(["n"], [[n] for n in range(100)], mark=np.arange(100) % 33 == 0)
    assert [n for n in range(100) if f"**{n}**" in page.to_markdown()] == [0, 33, 66, 99]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["0.940 − 0.694", "0.247"], "x = 0.940 − 0.694 ≈ 0.247"),
        (["0.940 − 0.694", "0.246"], "x = 0.940 − 0.694 = 0.246"),
        (["5 / 6", "0.8"], "x = 5 / 6 ≈ 0.8"),
        (["3 × (0.333, 1)", "(1, 3)"], "x = 3 × (0.333, 1) ≈ (1, 3)"),
        (["a / b", "√(3² + 4²)", "5"], "x = a / b = √(3² + 4²) = 5"),
    ],
)
def test_a_formula_is_true_as_printed(steps, expected):
    page = Working()
    page.add_formula("x", *steps)
    assert str(page).strip() == expected
    assert assert_printed_arithmetic(page) == 1


@pytest.mark.parametrize(
    "line", ["g = 0.940 − 0.694 = 0.247", "g = 1 − (1/2)² ≈ 0.5", "w ← (1, 2) + (1, 1) ≈ (2, 4)"]
)
def test_a_false_line_fails_the_arithmetic_check(line):
    page = Working()
    page.blocks.append(Lines((line,)))
    with pytest.raises(AssertionError, match="false as printed"):
        assert_printed_arithmetic(page)


def test_right_to_left_names_are_isolated_in_every_format():
    page = Working()
    page.add_lines(["Gain(حالة الطقس) = 1 − 0 = 1", "نعم, لا"])
    for text in [str(page), page.to_markdown(), page.to_html()]:
        assert "Gain(\u2068حالة الطقس\u2069) = 1 − 0 = 1" in text
        assert "\u2068نعم\u2069, \u2068لا\u2069" in text


def test_a_right_to_left_name_is_isolated_with_its_number():
    assert isolate_rtl("س1 − 2 × س2") == "\u2068س1\u2069 − 2 × \u2068س2\u2069"
