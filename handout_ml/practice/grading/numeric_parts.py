"""The parts whose answers are numbers, and the rules for rounding error."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from handout_ml.practice.grading.marks import Mark
from handout_ml.practice.grading.number_parsing import PreciseFloat, parse_number, parse_numbers
from handout_ml.practice.grading.parsing import normalize_response
from handout_ml.practice.grading.parts import (
    DEFAULT_FEEDBACK,
    Part,
    convert_scalar,
    describe_incorrect_positions,
    format_scalar,
)

EPSILON = 1e-9  # floating-point error
THREE_DECIMALS = 0.0005  # the error of one rounding to three decimals
TWO_DECIMALS = 0.005
# A response this near to the answer is accepted, unless it is also near a known mistake.
MIN_TOLERANCE = 0.002
RELATIVE_TOLERANCE = 0.001

IMPRECISE_FEEDBACK = "It is close. Keep three decimals at every step, and check the arithmetic."
AMBIGUOUS_FEEDBACK = "A common mistake gives nearly this number too. Give more decimals."


@dataclass(frozen=True)
class Tolerance:
    """The rounding error of a correct method. The defaults suit a method with one rounding."""

    three_decimals: float = THREE_DECIMALS  # if each step is rounded to three decimals
    two_decimals: float = TWO_DECIMALS
    limit: float = 0.0099  # rounding can't explain a larger error


@dataclass
class Number(Part):
    """A number. An int is a count and must be exact. A float may have rounding error."""

    tolerance: Tolerance = Tolerance()

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return super().from_dict({**data, "tolerance": Tolerance(**data["tolerance"])})

    def parse_response(self, response: Any) -> Any:
        targets = [self.answer, *self.mistakes.values()]
        values = parse_number(normalize_response(response))
        return min(values, key=lambda value: min(abs(value - target) for target in targets))

    def grade_value(self, value: Any) -> Mark:
        if _is_within(value, self.answer, THREE_DECIMALS):
            return Mark("correct")
        if _is_within(value, self.answer, self.tolerance.three_decimals):
            return self.create_rounded_mark()
        is_within_limit = _is_within(value, self.answer, self.tolerance.limit)
        if is_within_limit or self.is_match(value, self.answer):
            return self._grade_near_value(value)
        if diagnoses := self.find_diagnoses(value):
            return Mark.from_diagnoses(diagnoses)
        if _is_rounded_to_one_decimal(value, self.answer):
            return Mark("imprecise", IMPRECISE_FEEDBACK)
        return Mark("incorrect", self.describe_difference(value))

    def create_rounded_mark(self) -> Mark:
        """Create the mark of a response that is correct apart from rounding error."""
        return Mark("correct", f"With no rounding it is {self.format_value(self.answer)}.")

    def find_diagnoses(self, value: Any) -> list[str]:
        exact_diagnoses = self._find_diagnoses_within(value, THREE_DECIMALS)
        return exact_diagnoses or super().find_diagnoses(value)

    def is_match(self, value: Any, target: Any) -> bool:
        tolerance = max(MIN_TOLERANCE, 2 * self.tolerance.three_decimals)
        if _has_two_decimals(value):
            tolerance = max(tolerance, self.tolerance.two_decimals)
        return _is_within(value, target, tolerance, RELATIVE_TOLERANCE)

    def is_distinguishable(self, mistake: Any) -> bool:
        values = _to_tuple(mistake)
        if not all(map(math.isfinite, values)):
            return False
        typed_values = tuple(float(format_scalar(value).replace("−", "-")) for value in values)
        tolerance = self.tolerance.three_decimals
        return not any(_is_within(v, self.answer, tolerance) for v in (values, typed_values))

    def is_trivial(self, value: Any) -> bool:
        return value == 0

    def describe_difference(self, value: Any) -> str:
        if self.is_match(-value, self.answer):
            return "The size is right, but the sign is not."
        if self.is_match(value / 100, self.answer):
            return "If that is a percentage, write the % sign after it."
        return DEFAULT_FEEDBACK

    def _grade_near_value(self, value: Any) -> Mark:
        """Grade a response whose error is small enough for rounding to explain."""
        has_two_decimals = _has_two_decimals(value)
        if diagnoses := self._find_diagnoses_within(value, THREE_DECIMALS):
            ambiguous_mark = Mark("imprecise", AMBIGUOUS_FEEDBACK)
            return ambiguous_mark if has_two_decimals else Mark.from_diagnoses(diagnoses)
        if has_two_decimals and _is_within(value, self.answer, TWO_DECIMALS):
            return self.create_rounded_mark()
        if self._find_diagnoses_within(value, TWO_DECIMALS if has_two_decimals else MIN_TOLERANCE):
            return Mark("imprecise", AMBIGUOUS_FEEDBACK)
        if self.is_match(value, self.answer):
            return self.create_rounded_mark()
        return Mark("imprecise", IMPRECISE_FEEDBACK)

    def _find_diagnoses_within(self, value: Any, tolerance: float) -> list[str]:
        return [text for text, v in self.mistakes.items() if _is_within(value, v, tolerance)]


@dataclass
class Numbers(Number):
    """Several numbers in order. `labels` names each one, with | between alternative names."""

    placeholder = "numbers in order, with commas between"

    labels: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.labels = list(self.labels)
        super().__post_init__()

    def convert_value(self, value: Any) -> Any:
        return tuple(map(convert_scalar, value))

    def parse_response(self, response: Any) -> Any:
        return tuple(parse_numbers(normalize_response(response), len(self.answer), self.labels))

    def format_value(self, value: Any) -> str:
        return f"({', '.join(map(format_scalar, value))})"

    def is_trivial(self, value: Any) -> bool:
        return not any(value) or (len(value) > 3 and len(set(value)) == 1)

    def describe_difference(self, value: Any) -> str:
        is_correct = [self.is_match(*pair) for pair in zip(value, self.answer, strict=True)]
        if not any(is_correct) and any(value):
            scale = math.hypot(*self.answer) / math.hypot(*value)
            if self.is_match(tuple(scale * item for item in value), self.answer):
                return "The proportions are right, but the scale is not."
        return describe_incorrect_positions(is_correct)


def _to_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, tuple | list) else (value,)


def _is_within(value: Any, target: Any, tolerance: float, relative_tolerance: float = 0) -> bool:
    """Return whether each number of `value` is within `tolerance` of that of `target`."""
    for actual, expected in zip(_to_tuple(value), _to_tuple(target), strict=True):
        if isinstance(expected, int):
            max_error = 0.0
        elif abs(expected) < TWO_DECIMALS:  # 0 is not an acceptable rounding of a small number
            max_error = min(tolerance, abs(expected) / 2)
        else:
            max_error = max(tolerance, relative_tolerance * abs(expected))
        if abs(actual - expected) > max_error + EPSILON:
            return False
    return True


def _has_two_decimals(value: Any) -> bool:
    """Return whether each number of `value` was written with at most two decimals."""
    return all(
        not isinstance(item, PreciseFloat) and abs(item - round(item, 2)) < EPSILON
        for item in _to_tuple(value)
    )


def _is_rounded_to_one_decimal(value: Any, target: Any) -> bool:
    """Return whether `value` is `target` to one decimal. A whole number does not count."""
    items = _to_tuple(value)
    has_one_decimal = all(item == round(item, 1) for item in items)
    return has_one_decimal and any(item % 1 for item in items) and _is_within(value, target, 0.05)
