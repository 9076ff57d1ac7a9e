"""The one error that bad input raises, and the checks on parameters."""

import math
from collections.abc import Collection, Iterable
from itertools import islice
from numbers import Integral, Real
from typing import Any, NoReturn


class InputError(ValueError):
    """An argument is invalid. The message says what is wrong, where, and how to correct it."""


def format_values(values: Iterable[Any], max_count: int = 12) -> str:
    """Join the first `max_count` values, quoted, for an error message."""
    first = [repr(str(v)) if isinstance(v, str) else str(v) for v in islice(values, max_count + 1)]
    return ", ".join(first[:max_count]) + (", …" if len(first) > max_count else "")


def check_option(name: str, value: Any, options: Collection[str | None]) -> None:
    """Reject a parameter that is not one of its options."""
    if not (value is None or isinstance(value, str)) or value not in options:
        raise InputError(
            f"{name}={value!r} is not an option. Choose from {format_values(options, 50)}."
        )


def check_count(name: str, value: Any, minimum: int = 1) -> None:
    """Reject a parameter that is not a whole number, or is too small."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{name} must be a whole number, {minimum} or more, but it is {value!r}.")


def check_positive(name: str, value: Any) -> None:
    """Reject a parameter that is not a finite number above zero."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise InputError(f"{name} must be a number above 0, but it is {value!r}.")


def raise_unsupported_type(function_name: str, expected: str, subject: Any) -> NoReturn:
    """Report that `function_name` has no implementation for the type of `subject`."""
    if isinstance(subject, type):
        actual = f"the class {subject.__name__} itself. Add brackets: {subject.__name__}()"
    else:
        actual = f"a {type(subject).__name__} from {type(subject).__module__.partition('.')[0]}"
    raise InputError(f"{function_name} takes {expected}, but it was given {actual}.")
