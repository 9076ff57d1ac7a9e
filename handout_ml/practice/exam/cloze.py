"""Convert a part to Moodle's cloze fields. Moodle reads only plain numbers and menus."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import combinations
from typing import Any, NamedTuple

from handout_ml.practice.grading import Clusters, Number, Numbers, Part, Rules, Set, Sets, Words
from handout_ml.practice.grading.numeric_parts import THREE_DECIMALS
from handout_ml.practice.grading.parts import format_scalar

_CLOZE_ENTITIES = {ord(character): f"&#{ord(character)};" for character in '{}#~\\/"=%*'}


class ClozeField(NamedTuple):
    """One box, menu or group of checkboxes. `alternatives` are in cloze syntax."""

    label: str
    kind: str
    alternatives: list[str]

    def format_html(self, weight: int) -> str:
        """Return the HTML of the label and the field, which carries `weight` marks."""
        return f"{escape(self.label)} {{{weight}:{self.kind}:{'~'.join(self.alternatives)}}}"


def create_fields(part: Part) -> list[ClozeField]:
    """Return the fields that together ask for `part`."""
    if isinstance(part, Numbers):
        labels = [label.split("|")[0] for label in part.labels]
        labels = labels or [f"value {index}" for index in range(1, len(part.answer) + 1)]
        return [
            _create_number_field(
                f"{label}:", part, part.answer[index], _get_mistakes_at(part, index)
            )
            for index, label in enumerate(labels)
        ]
    if isinstance(part, Number):
        return [_create_number_field("", part, part.answer, dict(part.mistakes))]
    if isinstance(part, Clusters):
        return _create_cluster_menus(part)
    if isinstance(part, Words):
        return [
            _create_menu(f"{row}:", part.among, part.answer[index], _get_mistakes_at(part, index))
            for index, row in enumerate(part.rows)
        ]
    if isinstance(part, Set | Rules):
        return [_create_checkboxes(part)]
    return [_create_menu("", getattr(part, "among", ()), part.answer, dict(part.mistakes))]


def _get_mistakes_at(part: Part, index: int) -> dict[str, Any]:
    values = {text: value[index] for text, value in part.mistakes.items() if index < len(value)}
    return {text: value for text, value in values.items() if value != part.answer[index]}


def _create_number_field(
    label: str, part: Number, answer: float, mistakes: dict[str, Any]
) -> ClozeField:
    """Moodle takes the first match. So a mistake that is near the answer precedes the tolerance."""

    def format_alternative(value: float, tolerance: float, feedback: str | None = None) -> str:
        tolerance = 0 if isinstance(value, int) else tolerance + 1e-6
        if feedback is None:
            return f"={value:z.6f}:{tolerance:.6f}"
        return f"%0%{value:z.6f}:{tolerance:.6f}#{_escape_cloze(feedback)}"

    diagnoses = {value: _join_diagnoses(mistakes, value) for value in mistakes.values()}
    wide_tolerance = max(part.tolerance.two_decimals, 2 * part.tolerance.three_decimals)
    alternatives = [
        format_alternative(answer, part.tolerance.three_decimals),
        *(format_alternative(value, THREE_DECIMALS, text) for value, text in diagnoses.items()),
        format_alternative(answer, wide_tolerance),
        *(format_alternative(value, wide_tolerance, text) for value, text in diagnoses.items()),
    ]
    return ClozeField(label, "NUMERICAL", list(dict.fromkeys(alternatives)))


def _create_menu(label: str, names: Iterable[Any], answer: Any, mistakes: dict) -> ClozeField:
    alternatives = [
        _format_option(format_scalar(name), name == answer, _join_diagnoses(mistakes, name))
        for name in sorted({*names, answer, *mistakes.values()}, key=str)
    ]
    return ClozeField(label, "MULTICHOICE", alternatives)


def _create_cluster_menus(part: Clusters) -> list[ClozeField]:
    """Name each cluster by its first row, so that the numbering of clusters does not matter."""

    def find_first_row(labels: Sequence[Any], index: int) -> str:
        return part.rows[list(labels).index(labels[index])]

    return [
        _create_menu(
            f"The first row of {row}'s cluster is",
            part.rows[: index + 1],
            find_first_row(part.answer, index),
            {text: find_first_row(labels, index) for text, labels in part.mistakes.items()},
        )
        for index, row in enumerate(part.rows)
        if index > 0
    ]


def _create_checkboxes(part: Set | Rules) -> ClozeField:
    """Offer every plausible member. A wrong tick cancels a right one."""
    members = {member for value in (part.answer, *part.mistakes.values()) for member in value}
    if isinstance(part, Rules):
        members = {
            f"{rule.rpartition(' ')[0]} {label}" for rule in members for label in part.classes
        }
    elif isinstance(part, Sets):
        sizes = set(map(len, members)) or {3}
        members |= {items for size in sizes for items in combinations(part.among, size)}
    else:
        members |= set(part.among)
    alternatives = []
    for member in sorted(members, key=str):
        text = part.format_value([member])
        diagnoses = [name for name, value in part.mistakes.items() if member in value]
        alternatives.append(_format_option(text, member in part.answer, " Or: ".join(diagnoses)))
    if isinstance(part, Sets) or not part.answer:
        alternatives.append(_format_option("none", not part.answer, ""))
    kind = "MULTIRESPONSE" if isinstance(part, Rules | Sets) else "MULTIRESPONSE_H"
    return ClozeField("Tick all that apply.", kind, alternatives)


def _join_diagnoses(mistakes: dict[str, Any], value: Any) -> str:
    return " Or: ".join(text for text in mistakes if mistakes[text] == value)


def _format_option(text: str, is_correct: bool, feedback: str) -> str:
    if is_correct:
        return f"={_escape_cloze(text)}"
    return _escape_cloze(text) + (f"#{_escape_cloze(feedback)}" if feedback else "")


def _escape_cloze(text: str) -> str:
    """Escape twice: Moodle decodes the entities of a field, and then shows the result as HTML."""
    return escape(text, quote=False).replace("&", "&amp;").translate(_CLOZE_ENTITIES)
