"""The part whose answer is the IF-THEN rules of a decision tree."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from handout_ml.practice.grading.categorical_parts import describe_set_difference
from handout_ml.practice.grading.parsing import ParseError, normalize_response
from handout_ml.practice.grading.parts import Part

_KEYWORDS = {"and", "then", "is", "class", "rule", "predict"}


class Rule(NamedTuple):
    conditions: frozenset[tuple[str, str]]  # (attribute, value) pairs
    label: str


@dataclass
class Rules(Part):
    """Rules in any order. A value needs no attribute, because no two `attributes` share one.

    The names in `attributes`, `target` and `classes` are single words in lower case.
    """

    placeholder = "IF … = … AND … = … THEN …, one rule on each line"
    line_count = 6

    attributes: Mapping[str, Sequence[str]] = field(kw_only=True)
    target: str = field(kw_only=True)
    classes: Sequence[str] = field(kw_only=True)

    def convert_value(self, value: Any) -> Any:
        return tuple(value)

    def parse_response(self, response: Any) -> frozenset[Rule]:
        text = re.sub(r"; (?=(and|then)\b)", " ", normalize_response(response))
        if re.search("!=|<>|[≠¬]", text):
            raise ParseError(f"Each test needs an equals sign. Write {self.placeholder}.")
        rules = map(self._parse_rule, re.split(r";|\bif\b", text))
        if not (parsed_rules := frozenset(filter(None, rules))):
            raise ParseError(f"Write {self.placeholder}.")
        return parsed_rules

    def format_value(self, value: Any) -> str:
        return "\n".join(value)

    def is_trivial(self, value: Any) -> bool:
        return len({rule.label for rule in value}) == 1

    def describe_difference(self, value: Any) -> str:
        return describe_set_difference(value, self.parse_value(self.answer))

    def _parse_rule(self, text: str) -> Rule | None:
        """Parse one rule. Return None for text that contains only a rule's number."""
        owners = {value: name for name, values in self.attributes.items() for value in values}
        words = set(re.findall(r"[^\W\d]{2,}", text)) - _KEYWORDS
        if not words:
            return None
        if unknown := words - {*owners, *self.attributes, *self.classes, self.target}:
            raise ParseError(f"The table has no “{min(unknown)}”. Write {self.placeholder}.")
        if len(labels := words.intersection(self.classes)) != 1:
            classes = " or ".join(self.classes)
            raise ParseError(f"Each rule needs one class, {classes}. Write {self.placeholder}.")
        # A value belongs to the attribute that the learner gave it, and otherwise to its own.
        tests = re.findall(r"(\w+)(?: ?==? ?| is )['\"“]?(\w+)", text)
        stated_owners = {value: name for name, value in tests if name in self.attributes}
        values = words.intersection(owners)
        conditions = frozenset((stated_owners.get(value, owners[value]), value) for value in values)
        return Rule(conditions, labels.pop())
