"""Select the function that writes a working, by the type of the model or result."""

from functools import singledispatch
from typing import Any

from handout_ml.errors import InputError, raise_unsupported_type
from handout_ml.explanations.page import Working


@singledispatch
def write_working(subject: Any, page: Working, query: Any) -> None:
    """Add the working of `subject` to `page`."""
    raise_unsupported_type("explain", "a fitted handout_ml model or one of its results", subject)


def check_no_query(query: Any, subject: str) -> None:
    """Reject a `query` for a result that predicts no new row."""
    if query is not None:
        raise InputError(
            f"{subject} takes no query. Remove query=, or fit a model and explain that with it."
        )
