"""Write ≈ for = wherever the rounded numbers on a line do not give its printed result."""

import re
from collections.abc import Iterable, Iterator

from handout_ml.arithmetic import Vector, evaluate_vector
from handout_ml.numerics.ties import TIE_TOLERANCE


def mark_approximations(lines: Iterable[str]) -> Iterator[str]:
    """Yield each line with the right sign. A line that starts with = continues the one before.

    >>> list(mark_approximations(["Gain = 0.940 − 0.694 = 0.247", "5 / 6 = 0.833"]))
    ['Gain = 0.940 − 0.694 ≈ 0.247', '5 / 6 = 0.833']
    """
    previous_value = None
    for line in lines:
        marked, *steps = line.split(" = ")
        if marked.strip():
            previous_value = evaluate_vector(re.split("[←:]", marked)[-1]) if steps else None
        for step in steps:
            expression = step.partition("  ")[0]  # a remark follows two spaces
            value = evaluate_vector(expression)
            is_false = previous_value and value and not _is_equal(previous_value, value, expression)
            marked += f" {'≈' if is_false else '='} {step}"
            previous_value = value or previous_value
        yield marked


def evaluates_to(expression: str, result: str) -> bool:
    """Return whether the printed `expression` rounds to the printed `result`."""
    return "≈" not in next(mark_approximations([f"{expression} = {result}"]))


def _is_equal(left: Vector, right: Vector, right_text: str) -> bool:
    """Whether `left` rounds to `right`. With under 2 decimals, they must be exactly equal."""
    decimals = max(map(len, re.findall(r"\.(\d+)", right_text)), default=0)
    tolerance = 0.5 * 10**-decimals if decimals >= 2 else 0
    noise = TIE_TOLERANCE * max(1, *map(abs, right))
    return all(abs(a - b) <= tolerance + noise for a, b in zip(left, right, strict=False))
