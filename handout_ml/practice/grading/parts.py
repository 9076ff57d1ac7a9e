"""The base class of a question's parts, and the parts that need no parsing of values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from string import ascii_lowercase
from typing import Any, ClassVar, Self

from handout_ml.practice.grading.follow_through import FollowThrough
from handout_ml.practice.grading.marks import Mark
from handout_ml.practice.grading.name_parsing import normalize_name
from handout_ml.practice.grading.parsing import ParseError, is_blank, normalize_response

DEFAULT_FEEDBACK = "Check this step again, or take a hint."


@dataclass
class Part:
    """One thing to answer. `mistakes` maps each diagnosis to the answer that its mistake gives.

    Each item of `follow_through` is a rule, or a formula for `FollowThrough.from_formula`.
    """

    placeholder: ClassVar[str] = ""  # how to write an answer
    line_count: ClassVar[int] = 1  # the lines that an answer needs

    prompt: str
    answer: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    follow_through: Sequence[Any] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        self.answer = self.convert_value(self.answer)
        self.mistakes = {text: self.convert_value(value) for text, value in self.mistakes.items()}
        # On some data a mistake gives the correct answer, and then it can't be diagnosed.
        self.mistakes = {text: v for text, v in self.mistakes.items() if self.is_distinguishable(v)}
        self.follow_through = [
            rule if isinstance(rule, FollowThrough) else FollowThrough.from_formula(rule)
            for rule in self.follow_through
        ]

    def grade(self, response: Any) -> Mark:
        """Grade a response alone, with no follow-through. An invalid response does not raise."""
        if is_blank(response):
            return Mark("unanswered")
        try:
            return self.grade_value(self.parse_response(response))
        except ParseError as error:
            return Mark("unparsed", str(error))

    def grade_value(self, value: Any) -> Mark:
        """Grade a parsed response."""
        if self.is_match(value, self.answer):
            return Mark("correct")
        if diagnoses := self.find_diagnoses(value):
            return Mark.from_diagnoses(diagnoses)
        return Mark("incorrect", self.describe_difference(value))

    def find_diagnoses(self, value: Any) -> list[str]:
        """Return the diagnosis of each known mistake that gives a parsed response."""
        return [name for name, target in self.mistakes.items() if self.is_match(value, target)]

    def parse_value(self, value: Any) -> Any:
        """Convert an author's value to the form of a parsed response."""
        return self.parse_response(self.format_value(value))

    def format_inline(self, value: Any) -> str:
        """Format an author's value on one line."""
        return self.format_value(value).replace("\n", "; ")

    def to_dict(self) -> dict[str, Any]:
        """Return the part as JSON-serializable data."""
        return {"kind": type(self).__name__, **asdict(self)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Rebuild a part from the result of `to_dict`."""
        arguments = {name: value for name, value in data.items() if name != "kind"}
        arguments["follow_through"] = [FollowThrough(**rule) for rule in data["follow_through"]]
        return cls(**arguments)

    # The methods that subclasses override

    def convert_value(self, value: Any) -> Any:
        """Convert an author's value to built-in types."""
        return convert_scalar(value)

    def parse_response(self, response: Any) -> Any:
        """Parse a response, or raise ParseError."""
        raise NotImplementedError

    def format_value(self, value: Any) -> str:
        """Format an author's value as a learner would write it."""
        return format_scalar(value)

    def is_match(self, value: Any, target: Any) -> bool:
        """Return whether a parsed response equals the author's value `target`."""
        return bool(value == self.parse_value(target))

    def is_distinguishable(self, mistake: Any) -> bool:
        """Return whether a mistake's value differs from the answer."""
        return not self.is_match(self.parse_value(mistake), self.answer)

    def is_trivial(self, value: Any) -> bool:
        """Return whether a parsed response would remove the work from the parts that use it."""
        return False

    def describe_difference(self, value: Any) -> str:
        """Return the feedback on an incorrect response that no known mistake explains."""
        return DEFAULT_FEEDBACK


class Choice(Part):
    """One option of several. `right` and `wrong` map options to reasons. Options are sorted."""

    def __init__(self, prompt: str, right: Mapping[str, str], wrong: Mapping[str, str]) -> None:
        (answer,) = right
        reasons = {**right, **wrong}
        self.reasons = {option: reasons[option] for option in sorted(reasons, key=_get_sort_key)}
        self.letters = dict(zip(self.reasons, ascii_lowercase, strict=False))
        super().__init__(prompt, answer, {self.reasons[o]: o for o in self.reasons if o in wrong})

    def parse_response(self, response: Any) -> str:
        text = normalize_name(normalize_response(response))
        for option in self.reasons:
            if text == normalize_name(normalize_response(option)):
                return option
        for option, letter in self.letters.items():
            if text.strip("()") == letter:
                return option
        raise ParseError(f"Choose one of {', '.join(self.letters.values())}.")

    def grade_value(self, value: str) -> Mark:
        reason = self.reasons[value]
        if value == self.answer:
            return Mark("correct", reason)
        return Mark("incorrect", reason, f"You chose “{value}”.", (reason,))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"reasons": self.reasons}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        wrong = dict(data["reasons"])
        right = {data["answer"]: wrong.pop(data["answer"])}
        return cls(data["prompt"], right, wrong)


class Code(Part):
    """A function to write, outside a notebook. `answer` is its source. No code is ever run."""

    def parse_response(self, response: Any) -> Any:
        raise ParseError(f"In the notebook, pass the function itself: {self.prompt.split('(')[0]}.")


def convert_scalar(value: Any) -> Any:
    """Convert a numpy scalar to the built-in type."""
    return value.item() if hasattr(value, "item") else value


def format_scalar(value: Any) -> str:
    """Format a number to three decimals, with a half rounded up. Format other values as text.

    >>> [format_scalar(value) for value in (0.9403, -0.5, 0.0625, 264.0, 0.0004, "a-b")]
    ['0.940', '−0.5', '0.063', '264', '0.0004', 'a-b']
    """
    if type(value) not in (int, float):
        return str(value)
    decimals = 6 if abs(value) < 0.0005 else 3
    text = f"{value * (1 + 1e-12):z.{decimals}f}"
    if abs(float(text) - value) < 1e-9:
        text = text.rstrip("0").rstrip(".")
    return text.replace("-", "−")


def describe_incorrect_positions(is_correct: Sequence[bool]) -> str:
    """Return the feedback on a list of values, from whether each one is correct."""
    positions = [str(position) for position, flag in enumerate(is_correct, 1) if not flag]
    if len(positions) == len(is_correct):
        return f"None of the values is right. {DEFAULT_FEEDBACK}"
    summary = "1 value is" if sum(is_correct) == 1 else f"{sum(is_correct)} values are"
    return f"{summary} right. Check position {' and '.join(positions)} of your list."


def _get_sort_key(text: str) -> list[Any]:
    """Return a key that sorts 2 before 10."""
    tokens = re.split(r"(\d+(?:\.\d+)?)", text.casefold())
    return [float(token) if index % 2 else token for index, token in enumerate(tokens)]
