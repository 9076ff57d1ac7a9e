"""Format numbers, fractions and counts for a working."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

from handout_ml.numerics.ties import TIE_TOLERANCE

NOISE = 1e-12  # a result this small is rounding error
MAX_DENOMINATOR = 100  # of a fraction that counts as short
_DECIMAL_CONTEXT = Context(prec=400, rounding=ROUND_HALF_UP)


def format_number(value: Any, decimals: int = 3) -> str:
    """Round a half upwards, and keep trailing zeros only where digits were dropped.

    A small value is never shown as 0. With `decimals` under 2, a value keeps 2 significant digits
    and one that is exact in 3 decimals is not rounded, so that a line can still be followed.

    >>> [format_number(v) for v in (0.940286, 0.5, 264.0, 0.0625, -3, 0.0000123456)]
    ['0.940', '0.5', '264', '0.063', '−3', '0.0000123']
    """
    if isinstance(value, Integral):
        return str(int(value)).replace("-", "−")
    value = float(value)
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) < NOISE:
        return "0"
    exact = Decimal(f"{value:.14g}")
    if decimals < 2:
        decimals = 3 if float(exact) == round(value, 3) else max(decimals, 1 - exact.adjusted())
    elif abs(value) < 0.5 * 10**-decimals:
        decimals -= exact.adjusted() + 1
    rounded = exact.quantize(Decimal(10) ** -decimals, context=_DECIMAL_CONTEXT)
    if abs(rounded - exact) < NOISE * min(1, abs(value)):
        rounded = rounded.normalize(_DECIMAL_CONTEXT)
    return f"{rounded or Decimal(0):f}".replace("-", "−")


def format_exact(value: Any, decimals: int = 3) -> str:
    """Format `value` as a fraction if that is exact and short and its decimals are not exact.

    >>> [format_exact(value) for value in (-2 / 3, 0.25, 2**0.5)]
    ['−2/3', '0.25', '1.414']
    """
    rounded = format_number(value, decimals)
    if not NOISE < abs(value) < 1000:
        return rounded
    fraction = Fraction(float(value)).limit_denominator(MAX_DENOMINATOR)
    tolerance = TIE_TOLERANCE * abs(value)
    if abs(fraction - value) > tolerance or abs(round(value, 3) - value) <= tolerance:
        return rounded
    return str(fraction).replace("-", "−")


def parenthesize_negative(text: str) -> str:
    """Enclose a formatted number in brackets if it is negative."""
    return f"({text})" if text.startswith("−") else text


def format_count(count: int, noun: str, plural: str | None = None) -> str:
    """Format a count with its noun: 1 row, 2,500 rows."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def format_subscript(value: int) -> str:
    """Format `value` as subscript digits, as in s₁₂."""
    return str(value).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
