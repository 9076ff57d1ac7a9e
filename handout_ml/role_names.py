"""The header names that declare a column's role.

A name never overrides the values. It only selects among the readings that the values leave open,
so a header in another language gives the same answer or a question, and never another answer.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

_CLASS = r"class|label|target|outcome|survived"
_PATTERN_BY_ROLE = {
    "class": _CLASS,
    "target": _CLASS,
    "count": r"counts?|freq(uency)?",
    "weight": r"weight.*|w_?[ijⱼ]?",
    "fold": r"folds?",
    "actual": r"(actual|true|truth|observed|real|y_?true).*|class|label|target|y|θ",
    "predicted": r"(pred|estimat|forecast|classified).*|y_?(hat|pred)|ŷ|θ̂",
}
# The word that precedes each class on an axis of a confusion matrix, as in "Prediction: 1".
AXIS_PREFIX = re.compile(
    r"(pred(?:ict(?:ed|ion))?|classified|actual(?:ly)?|real(?:ity)?|truth)"
    r"(?:[\s_]+(?:class|as)\b)?[\s:=_]+(?=\S)",
    re.IGNORECASE,
)


def declares_role(name: Any, role: str) -> bool:
    """Return whether the header `name` declares `role`."""
    pattern = _PATTERN_BY_ROLE.get(role)
    return bool(pattern and re.fullmatch(pattern, str(name), re.IGNORECASE))


def narrow_candidates(role: str, candidates: Sequence[Any], names: Iterable[str]) -> list[Any]:
    """Return the readings that stay plausible, given which of the column `names` declare `role`.

    >>> narrow_candidates("class", ["class", "age"], ["class", "age"])
    ['class']
    >>> narrow_candidates("class", ["sex"], ["class", "sex"])
    ['sex', 'class']
    """
    declared = [name for name in names if declares_role(name, role)]
    confirmed = [name for name in declared if name in candidates]
    return confirmed if len(confirmed) == 1 else list(dict.fromkeys([*candidates, *declared]))
