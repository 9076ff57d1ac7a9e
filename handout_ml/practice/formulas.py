"""Build the follow-through formulas and rules that several problems need."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from handout_ml.practice import FollowThrough
from handout_ml.practice.grading.follow_through import score_predictions


def format_sum(part: str, terms: Mapping[Any, Any] | pd.Series) -> str:
    """Return the formula that adds `terms[key]` times the element `key` of the answer to `part`.

    >>> format_sum("rows", {"A": 2, "B": -3})
    '({rows[A]} * (2) + {rows[B]} * (-3))'
    """
    return f"({' + '.join(f'{{{part}[{key}]}} * ({term})' for key, term in terms.items()) or 0})"


def format_member_count(part: str, names: Iterable[Any]) -> str:
    """Return the formula that counts the members of the set `part` that are among `names`."""
    return format_sum(part, dict.fromkeys(names, 1))


def build_vote_rule(part: str, y: pd.Series) -> FollowThrough:
    """Return the rule for the majority class of the rows in the set `part`."""
    return FollowThrough.from_ranking(
        {label: f"-{format_member_count(part, y.index[y == label])}" for label in y.unique()}
    )


def build_score_rule(y: Any, metric: str) -> FollowThrough:
    """Return the rule for the "accuracy" or the "error" of the part named predictions."""
    actual = y.tolist()
    return FollowThrough.from_function(
        score_predictions, "predictions", actual=actual, metric=metric
    )
