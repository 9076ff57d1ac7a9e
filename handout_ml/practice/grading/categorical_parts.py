"""The parts whose answers are names: one name, a list, a set, several sets, or a partition."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

from handout_ml.practice.grading.name_parsing import Vocabulary, is_empty_set, split_words
from handout_ml.practice.grading.parsing import (
    ParseError,
    normalize_response,
    order_by_label,
    remove_label,
    split_labelled_values,
)
from handout_ml.practice.grading.parts import (
    Part,
    convert_scalar,
    describe_incorrect_positions,
    format_scalar,
)


@dataclass
class Word(Part):
    """A class, an attribute or another name, in any letter case.

    If `among` lists the possible names, a unique abbreviation is accepted, and any other word is
    unparsed.
    """

    among: Iterable[Any] = ()

    def __post_init__(self) -> None:
        self.among = sorted(set(map(convert_scalar, self.among)), key=str)
        super().__post_init__()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        used_names = _flatten_names([*self.mistakes.values(), self.answer])
        return Vocabulary([*self.among, *used_names], is_closed=bool(self.among))

    def parse_response(self, response: Any) -> Any:
        text = normalize_response(response)
        if self.vocabulary.find_name(text) is None:
            text = re.sub(r"^(class|model) |^\((.*)\)$", r"\2", remove_label(text))
        return self.vocabulary.parse_name(text)


@dataclass
class PerRowPart(Part):
    """A part with one value for each row. `rows` names the rows, if they are not A, B, C…"""

    rows: Sequence[str] = ascii_uppercase

    def __post_init__(self) -> None:
        self.rows = [str(row) for row in self.rows][: len(self.answer)]
        super().__post_init__()

    def convert_value(self, value: Any) -> Any:
        return tuple(map(convert_scalar, value))

    def format_value(self, value: Any) -> str:
        return _format_names(value)


@dataclass
class Words(PerRowPart, Word):
    """A name for each row, in order."""

    placeholder = "in order, with commas between"

    def parse_response(self, response: Any) -> Any:
        text = normalize_response(response)
        if pairs := split_labelled_values(text):
            text = ", ".join(order_by_label(pairs, self.rows) or [])
        names = self.vocabulary.parse_names(remove_label(text))
        if len(names) != len(self.answer):
            raise ParseError(f"Give {len(self.answer)} values, in order, with commas between.")
        return tuple(names)

    def is_trivial(self, value: Any) -> bool:
        return len(set(value)) == 1

    def describe_difference(self, value: Any) -> str:
        expected = self.parse_value(self.answer)
        return describe_incorrect_positions([a == b for a, b in zip(value, expected, strict=True)])


@dataclass
class Set(Word):
    """Several names, in any order."""

    placeholder = "in any order, with commas between"

    def convert_value(self, value: Any) -> Any:
        return _sort_names(value)

    def parse_response(self, response: Any) -> Any:
        text = normalize_response(response)
        if split_labelled_values(text):
            raise ParseError("Give only the names, with commas between.")
        text = remove_label(text)
        return frozenset([] if is_empty_set(text) else self.vocabulary.parse_names(text))

    def format_value(self, value: Any) -> str:
        return _format_names(value)

    def is_trivial(self, value: Any) -> bool:
        return not value or value == frozenset(self.among)

    def describe_difference(self, value: Any) -> str:
        return describe_set_difference(value, self.parse_value(self.answer))


class Sets(Set):
    """Several sets of names, in any order, such as itemsets. `among` lists the names."""

    placeholder = "{a, b}, {a, c}"

    def convert_value(self, value: Any) -> Any:
        return tuple(sorted(map(_sort_names, value)))

    def parse_response(self, response: Any) -> Any:
        text = normalize_response(response)
        if is_empty_set(remove_label(text)):
            return frozenset()
        if text.isdigit() and self.vocabulary.find_name(text) is None:
            raise ParseError(f"Give the sets themselves, not their number: {self.placeholder}.")
        sets = self.vocabulary.parse_sets(text)
        sizes = set(map(len, self.answer))
        if all(len(members) == 1 for members in sets) and 1 not in sizes and "{" not in text:
            if len(sets) not in sizes:
                raise ParseError(f"Put each set in brackets: {self.placeholder}.")
            return frozenset([frozenset().union(*sets)])  # "a, b, c" is one set of three
        return frozenset(sets)

    def format_value(self, value: Any) -> str:
        return _format_names([f"{{{_format_names(members)}}}" for members in value])


class Clusters(PerRowPart):
    """Each row's cluster, as a partition: 1, 1, 2 and 2, 2, 1 and {A, B}, {C} are equal."""

    placeholder = "a cluster number for each row"

    def parse_response(self, response: Any) -> Any:
        """Return, for each row, the index of the first row in its cluster."""
        text = normalize_response(response)
        labels = (
            order_by_label(split_labelled_values(text), self.rows)
            or self._parse_groups(text)
            or self._parse_labels(remove_label(text))
        )
        return tuple(labels.index(label) for label in labels)

    def is_trivial(self, value: Any) -> bool:
        return len(set(value)) != len(set(self.answer))

    def describe_difference(self, value: Any) -> str:
        return "At least one row is in the wrong cluster. The cluster numbers don't matter."

    def _parse_groups(self, text: str) -> list[Any] | None:
        with suppress(ParseError):
            groups = Vocabulary(self.rows, is_closed=True).parse_sets(text)
            is_partition = sorted(row for group in groups for row in group) == sorted(self.rows)
            # In "A, B and C, D" either the commas or the "and" may separate the clusters.
            has_two_separators = re.fullmatch(r"(?=.*,)[\w, ]+ and [\w, ]+", text)
            is_ambiguous = has_two_separators and len(groups) != len(set(self.answer))
            if is_partition and len(groups) < len(self.rows) and not is_ambiguous:
                return [group for row in self.rows for group in groups if row in group]
        return None

    def _parse_labels(self, text: str) -> list[Any]:
        labels = split_words(re.sub("cluster ?", "", text))
        if len(labels) == 1 and labels[0].isdigit():
            labels = list(labels[0])
        # Many different letters are the names of rows, in a partition with a typing error.
        are_labels = "".join(labels).isdigit() or len(set(labels)) <= len(set(self.answer))
        if len(labels) != len(self.rows) or not are_labels:
            raise ParseError(f"Give a cluster number for each of the {len(self.rows)} rows.")
        return labels


def describe_set_difference(actual: frozenset[Any], expected: frozenset[Any]) -> str:
    """Return the feedback on a set, which counts its extra and its missing members."""
    clauses = []
    if extra_count := len(actual - expected):
        clauses.append(f"{extra_count} of yours should not be there")
    if missing_count := len(expected - actual):
        clauses.append(f"{missing_count} more {'is' if missing_count == 1 else 'are'} needed")
    return f"{', and '.join(clauses)}."


def _sort_names(names: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(map(convert_scalar, names), key=str))


def _format_names(names: Iterable[Any]) -> str:
    return ", ".join(map(format_scalar, names)) or "none"


def _flatten_names(value: Any) -> list[Any]:
    if isinstance(value, tuple | list):
        return [name for item in value for name in _flatten_names(item)]
    return [value]
