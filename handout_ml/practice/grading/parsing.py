"""Normalize a response, and separate its labels from its values."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from handout_ml.text import normalize_text

MAX_LENGTH = 2_000  # characters in one response

BRACKETS = r"[()\[\]{}]"
ASSIGNMENT = r" ?(?:(?<![<>!])=|:) ?"  # the = of "b = 1" or the : of "b: 1", but not <=
# Arabic has the minus sign on the right of a number, so it is often typed last.
_ARABIC_NEGATIVE = re.compile(r"^\s*([٠-٩][٠-٩٫.,]*)[-−]\s*$")


class ParseError(ValueError):
    """A response can't be parsed. The message tells the learner how to write it."""


def is_blank(response: Any) -> bool:
    """Return whether nothing has been answered yet."""
    is_empty_text = isinstance(response, str) and not normalize_text(response)
    return response is None or response is ... or is_empty_text


def normalize_response(response: Any) -> str:
    """Convert a response to normalized text. Semicolons separate its lines, or its items.

    >>> normalize_response("Ｂ ≈ ١٫٥."), normalize_response([(1, 2), 3])
    ('b = 1.5', '1, 2; 3')
    """
    if _is_collection(response):
        lines = [", ".join(map(str, v)) if _is_collection(v) else str(v) for v in response]
    else:
        lines = str(response).splitlines()
    if sum(map(len, lines)) + len(lines) - 1 > MAX_LENGTH:
        raise ParseError(f"That is over {MAX_LENGTH:,} characters long. Give only the result.")
    lines = [normalize_text(_ARABIC_NEGATIVE.sub(r"-\1", line)) for line in lines]
    # A leading comma before a digit is a decimal comma, as in ,375.
    lines = [re.sub(r"^,(\d+)$", r"0,\1", line).strip(",; ") for line in lines]
    text = "; ".join(filter(None, lines))
    return text.replace("≈", "=").rstrip(".? ")


def remove_label(text: str) -> str:
    """Return the text after the last = or colon."""
    return re.split(ASSIGNMENT, text)[-1]


def split_labelled_values(text: str) -> list[tuple[str, str]]:
    """Split text into (label, value) pairs. Return no pairs if it has fewer than two labels.

    >>> split_labelled_values("w = (1, 1), b = 0.5")
    [('w', '(1, 1)'), ('b', '0.5')]
    """
    label, *segments = re.split(ASSIGNMENT, text)
    pairs = []
    for segment in segments[:-1]:
        match = re.fullmatch(r"(.+)[,;] ?(\D.*)", segment) or re.fullmatch(r"(.+) (.+)", segment)
        if not match:  # "w = 2/4 = 0.5" is one value with its working
            continue
        pairs.append((label, match[1].removesuffix(" and").strip(",; ")))
        label = match[2].removeprefix("and ")
    return [*pairs, (label, segments[-1])] if pairs else []


def find_label_index(label: str, labels: Sequence[str]) -> int | None:
    """Return the index of the one entry of `labels` that `label` names.

    An entry lists its alternatives with | between them. `gain(wind)` names the entry `wind`.
    """
    keys = {_get_label_key(label), *re.findall(r"\((\w+)\)", label)}
    indices = [
        index
        for index, alternatives in enumerate(labels)
        if keys.intersection(map(_get_label_key, alternatives.split("|")))
    ]
    return indices[0] if len(indices) == 1 else None


def order_by_label(pairs: Sequence[tuple[str, str]], labels: Sequence[str]) -> list[str] | None:
    """Return the values of `pairs` in the order of `labels`, or None unless each has one value."""
    values = {find_label_index(label, labels): value for label, value in pairs}
    if len(pairs) != len(labels) or None in values or len(values) != len(labels):
        return None
    return [values[index] for index in range(len(labels))]


def _get_label_key(label: str) -> str:
    return re.sub(r"[\W_]", "", normalize_text(label))


def _is_collection(value: Any) -> bool:
    is_scalar = isinstance(value, str) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar
