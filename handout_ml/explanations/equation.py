"""Format w·x + b, with the columns' names or with one row's numbers."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from handout_ml.algorithms.linear import Line, compute_scores
from handout_ml.arrays import FloatArray
from handout_ml.explanations.equality import evaluates_to
from handout_ml.explanations.numbers import NOISE, format_exact, format_number, format_subscript
from handout_ml.explanations.page import format_first_terms

MAX_EXTRA_DECIMALS = 3


def format_weight(value: float, decimals: int = 3) -> str:
    """Format a coefficient: as a short exact fraction, or with `decimals` significant digits.

    >>> format_weight(-0.00764734), format_weight(2.34567), format_weight(2 / 7)
    ('−0.00765', '2.346', '2/7')
    """
    if math.isfinite(value) and "/" in (fraction := format_exact(value, decimals)):
        return fraction
    zero_count = -math.floor(math.log10(abs(value))) - 1 if NOISE < abs(value) < 0.1 else 0
    return format_number(value, decimals + zero_count)


def format_factor(value: float, decimals: int = 3) -> str:
    """Format a coefficient, in brackets if it is negative or a fraction."""
    text = format_weight(value, decimals)
    return f"({text})" if text[0] == "−" or "/" in text else text


def format_weights(values: FloatArray, decimals: int = 3) -> str:
    """Format a vector: (0.5, −2)."""
    terms = format_first_terms(values, lambda value: format_weight(value, decimals))
    return f"({', '.join(terms)})"


def format_parameters(line: Line, decimals: int = 3) -> str:
    """Format a line as: w = (1, 1), b = −3."""
    return f"w = {format_weights(line.w, decimals)}, b = {format_weight(line.b, decimals)}"


def format_equation(line: Line, names: Iterable[Any], decimals: int = 3) -> str:
    """Format w·x + b with a name in place of each x.

    >>> format_equation(Line([2, -0.5], -3), ["age", "loan"])
    '2 × age − 0.5 × loan − 3'
    """
    terms = format_first_terms(
        list(zip(line.w, names, strict=True)),
        lambda term: f"{format_weight(term[0], decimals)} × {term[1]}",
    )
    return join_signed_terms([*terms, format_weight(line.b, decimals)] if line.b else terms)


def format_substitution(line: Line, x: FloatArray, decimals: int = 3) -> str:
    """Format w·x + b with one row's numbers: 2 × 1 − 0.5 × (−4) − 3.

    The numbers get more decimals if that is needed for them to give the printed result.
    """
    result = format_number(compute_scores(x[None], line)[0], decimals)
    for extra_decimals in range(MAX_EXTRA_DECIMALS + 1):
        text = _format_sum_of_products(line, x, decimals + extra_decimals)
        if decimals < 2 or evaluates_to(text, result):
            return text
    return _format_sum_of_products(line, x, decimals)


def _format_sum_of_products(line: Line, x: FloatArray, decimals: int) -> str:
    def format_product(j: int) -> str:
        extra_decimals = int(math.log10(max(1, abs(x[j]))))  # a large x magnifies w's rounding
        weight = format_weight(line.w[j], decimals + extra_decimals)
        return f"{weight} × {format_factor(x[j], decimals)}"

    terms = format_first_terms(range(len(x)), format_product)
    return join_signed_terms([*terms, format_weight(line.b, decimals)])


def format_combination(coefficients: Any, symbols: Sequence[str], decimals: int = 3) -> str:
    """Format the left side of a linear equation, without its zero terms.

    >>> format_combination([2, 0, -1], ["w₁", "w₂", "b"])
    '2 w₁ − b'
    """

    def format_term(term: tuple[str, str]) -> str:
        coefficient, symbol = term
        return {"1": "", "−1": "−"}.get(coefficient, f"{coefficient} ") + symbol

    pairs = zip((format_weight(value, decimals) for value in coefficients), symbols, strict=True)
    terms = format_first_terms([pair for pair in pairs if pair[0] != "0"], format_term)
    return join_signed_terms(terms or ["0"])


def format_symbols(letter: str, count: int) -> list[str]:
    """Return the symbols w₁, w₂, … for `letter="w"`."""
    return [f"{letter}{format_subscript(j + 1)}" for j in range(count)]


def join_signed_terms(terms: Sequence[str]) -> str:
    """Join terms with +, or with their own minus signs."""
    return terms[0] + "".join(f" − {t[1:]}" if t[0] == "−" else f" + {t}" for t in terms[1:])


def format_sign(sign: float) -> str:
    """Return +1 if `sign` is above 0, and otherwise −1."""
    return "+1" if sign > 0 else "−1"
