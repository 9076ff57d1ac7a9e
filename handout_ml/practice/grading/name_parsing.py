"""Parse the names of classes, attributes, rows and items, singly, in lists and in sets."""

import re
from collections.abc import Iterable
from typing import Any

from handout_ml.practice.grading.parsing import ASSIGNMENT, BRACKETS, ParseError
from handout_ml.text import normalize_text

_QUOTES = "'\"“”‘’«»「」"
_FILLER_WORDS = {"", "and", "و", "row", "rows"}
_WORD_SEPARATOR = rf"{BRACKETS}|[,;&和{_QUOTES}]|و(?=[a-z\d])|(?<=[^\W\d])[+/](?=[^\W\d])"
_EMPTY_SET = re.compile(r"(none|nothing|empty( set)?|[∅øφ无無]|没有|لا (شيء|يوجد)|\{ ?\}|\[ ?\])?")


def normalize_name(name: Any) -> str:
    """Return the key of a name. + and +1 are 1, and credit_rating is credit rating."""
    key = normalize_text(name).replace("_", " ").strip(f"{_QUOTES} ").removesuffix(".")
    key += "1" if key in ("+", "-") else ""
    return re.sub(r"^\+?(-?\d+)(\.0)?$", r"\1", key)


def is_empty_set(text: str) -> bool:
    """Return whether normalized `text` says that a set has no members."""
    return bool(_EMPTY_SET.fullmatch(text))


class Vocabulary:
    """The names that a response may use. If it `is_closed`, any other word is a ParseError."""

    def __init__(self, names: Iterable[Any], is_closed: bool) -> None:
        self.names = {normalize_name(name): name for name in names}
        self.is_closed = is_closed

    def find_name(self, word: str) -> Any:
        """Return the name that `word` equals or, in a closed vocabulary, abbreviates, or None."""
        key = normalize_name(word)
        for spelling in (key, f"x{key}" if key.isdigit() else key.replace(" ", "")):  # 3 is x3
            if spelling in self.names:
                return self.names[spelling]
        matches = [name for full_key, name in self.names.items() if full_key.startswith(key)]
        return matches[0] if self.is_closed and key.isalpha() and len(matches) == 1 else None

    def parse_name(self, word: str) -> Any:
        """Return the name that `word` means."""
        if (name := self.find_name(word)) is not None:
            return name
        if self.is_closed:
            options = ", ".join(sorted(map(str, self.names.values())))
            raise ParseError(f"Use only these: {options}.")
        return normalize_name(word)

    def parse_names(self, text: str) -> list[Any]:
        """Return the names in a list. They may contain spaces, or be initials with no separator.

        >>> Vocabulary(["green tea", "jam"], is_closed=True).parse_names("{green tea, j}")
        ['green tea', 'jam']
        >>> Vocabulary("ABC", is_closed=True).parse_names("cab")
        ['C', 'A', 'B']
        """
        words = split_words(text, self.names)
        if len(words) == 1 and self.find_name(words[0]) is None:
            initials = [self.find_name(initial) for initial in re.findall("[-+]1|.", words[0])]
            if None not in initials:
                return initials
        return [self.parse_name(word) for word in words]

    def parse_sets(self, text: str) -> list[frozenset[Any]]:
        """Return the sets in `text`. Brackets, semicolons or else commas separate them."""
        text = re.sub(r"(?<=[)\]}]) ?(?:[:=] ?\d+|\(\d+\))", "", text)  # a count: {a, b}: 3
        label = rf"(?:(?:cluster|group) )?\w+{ASSIGNMENT}|(?:cluster|group) ?\d+"
        text = re.sub(label, ";", text).strip(";")
        separator = r"[;|)\]}]| / "
        if not re.search(separator, text):
            words = text.replace(",", " ").split()
            are_initials = all(self.find_name(word) is None for word in words)  # AB AC
            separator = "[, ]" if are_initials else ","
        groups = [self.parse_names(group) for group in re.split(separator, text)]
        if any(len(set(group)) < len(group) for group in groups):
            raise ParseError("A name occurs twice in one set. Put each set in its own brackets.")
        return [frozenset(group) for group in groups if group]


def split_words(text: str, phrases: Iterable[str] = ()) -> list[str]:
    """Split a list into words. Each of `phrases` stays whole."""
    text = re.sub(r"(?<=[-+]) 1\b", "1", re.sub(_WORD_SEPARATOR, " , ", text))
    longest_first = sorted(phrases, key=len, reverse=True)
    pattern = "".join(rf"{re.escape(phrase)}(?!\S)|" for phrase in longest_first) + r"\S+"
    words = re.findall(pattern, text.replace("x_", "x").replace("_", " "))
    return [word for word in words if word.strip(",") not in _FILLER_WORDS]
