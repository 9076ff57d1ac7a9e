"""A question's options. A method requests each one as it runs, and the form shows those fields."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from handout_ml.arithmetic import evaluate_arithmetic
from handout_ml.errors import InputError, format_values
from handout_ml.text import normalize_characters

type Section = Literal["reading", "settings", "conventions", "query", "output"]


@dataclass(frozen=True)
class Field:
    """One option as the form shows it: a menu if it has `choices`, or else a text box."""

    name: str
    label: str
    section: Section
    value: Any
    choices: Mapping[Any, str] = field(default_factory=dict)
    placeholder: str = ""


class Options:
    """Option values, given in Python or typed as text, with a record of those requested.

    The form is not `strict`: it keeps values that suit an earlier table, and they are ignored.
    """

    def __init__(self, values: Mapping[str, Any], strict: bool) -> None:
        self.values, self.strict = values, strict
        self.fields: dict[tuple[bool, str], Field] = {}
        self.parsed_values: dict[str, Any] = {}
        self.requested: set[str] = set()
        self.ignored: set[str] = set()

    def is_given(self, name: str) -> bool:
        """Return whether the option has a value. A blank text box has none."""
        value = None if name in self.ignored else self.values.get(name)
        return bool(value.strip()) if isinstance(value, str) else value is not None

    def get(self, name: str, default: Any = None) -> Any:
        """Return an option that has no field of its own."""
        self.requested.add(name)
        return self.values[name] if self.is_given(name) else default

    def add_field(self, new_field: Field) -> None:
        """Record a field. A column of the query may have the same name as an option."""
        self.fields[new_field.section == "query", new_field.name] = new_field

    def reject_value(self, name: str, message: str) -> None:
        """Raise `message` if `strict`, or else ignore the value of the option `name`."""
        if self.strict:
            raise InputError(message)
        self.ignored.add(name)

    def get_choice(
        self,
        name: str,
        label: str,
        choices: Mapping[Any, str],
        section: Section = "settings",
        default: Any = None,
    ) -> Any:
        """Return one key of `choices`. If `default` is None, the default is the first."""
        keys = list(choices)
        default = keys[0] if default is None else default
        if (value := self.get(name, default)) not in keys:
            self.reject_value(name, f"{name}={value!r} is not one of {format_values(keys, 50)}.")
            value = default
        self.add_field(Field(name, label, section, value, choices))
        return value

    def get_flag(self, name: str, label: str, section: Section = "conventions") -> bool:
        """Return an option that is False by default."""
        return bool(self.get_choice(name, label, {False: "no", True: "yes"}, section))

    def get_number(
        self, name: str, label: str, default: Any = None, section: Section = "settings"
    ) -> Any:
        """Return a numeric option."""
        return self.get_parsed(name, label, parse_number, default, section)

    def get_parsed(
        self,
        name: str,
        label: str,
        parse: Callable[[str], Any],
        default: Any = None,
        section: Section = "settings",
        placeholder: str = "",
    ) -> Any:
        """Return an option's value, passed through `parse` if it was typed as text."""
        value = self.get(name)
        placeholder = placeholder or ("" if default is None else str(default))
        self.add_field(Field(name, label, section, value, placeholder=placeholder))
        if not isinstance(value, str):
            return default if value is None else value
        try:
            self.parsed_values[name] = parse(value.strip())
        except InputError as error:
            raise InputError(f"{name} is {value!r:.60}. {error}") from None
        return self.parsed_values[name]


def parse_number(text: str) -> float:
    """Parse 0.5, 0,5, 1/2 or 50%. A value written with digits alone is an int."""
    text = normalize_characters(text).strip()
    if re.search(r"[1-9],\d{3}\b", text):
        raise InputError("The comma may be a decimal mark or a thousands separator. Remove it.")
    if (value := evaluate_arithmetic(text.replace(",", "."))) is None:
        raise InputError("Type a number, such as 2, 0.5 or 1/2.")
    return int(value) if text.lstrip("+-").isdecimal() else value


def parse_names(text: str) -> list[str]:
    """Split `A1, A4` or `A1 A4` into its items. A semicolon takes priority over a comma."""
    text = normalize_characters(text).strip("()[]{} ")
    delimiter = next((mark for mark in ";," if mark in text), None)
    return [item.strip() for item in text.split(delimiter) if item.strip()]


def parse_numbers(text: str) -> list[float]:
    """Parse `(1, −0.5)`, `1 −0.5` or `1; −0,5`."""
    return [parse_number(item) for item in parse_names(text)]


def parse_number_or_list(text: str) -> float | list[float]:
    """Parse `3` as a number, and `1, 3, 5` as a list."""
    values = parse_numbers(text)
    return values[0] if len(values) == 1 else values
