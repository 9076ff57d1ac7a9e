"""Parse the text of a rule by recursive descent. The text is never executed.

disjunction = conjunction, {"or", conjunction}
conjunction = primary, {"and", primary}
primary     = "not", primary | "(", disjunction, ")" | comparisons
comparisons = term, symbol, term, {symbol, term}
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import pandas as pd

from handout_ml.errors import InputError, format_values
from handout_ml.models.conditions import Column, Comparison, Compound, Condition
from handout_ml.text import normalize_text
from handout_ml.validation import MAX_MAGNITUDE, find_name

MAX_LENGTH = 10_000  # characters
MAX_DEPTH = 50  # brackets within brackets

_SYMBOL_PATTERNS = {
    "≤": "<=|=<|≤|⩽",
    "≥": ">=|=>|≥|⩾",
    "≠": r"!=|<>|≠|is\s+not\b",
    "=": r"==?|is\b",
    "<": "<",
    ">": ">",
}
_MIRRORED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}

_SYMBOL = re.compile("|".join(f"({pattern})" for pattern in _SYMBOL_PATTERNS.values()), re.I)
_KEYWORDS = {
    keyword: re.compile(pattern, re.I)
    for keyword, pattern in {
        "if": r"if(?=[\s(])",
        "and": r"and\b|&&?|∧",
        "or": r"or\b|\|\|?|∨",
        "not": r"not(?=[\s(]|$)|[!~¬]",
        "then": r"(then|else)\b",
        "(": r"\(",
        ")": r"\)",
    }.items()
}
# The end of an unquoted term. Between two letters, as in R&D, & and | are part of it.
_TERM_END = re.compile(
    r"[()<>=≤≥⩽⩾≠∧∨]|!=|(?<!\S)(and|or|is|then|else)(?=[\s(]|$)"
    r"|(?<![^\W\d])[&|]|[&|](?![^\W\d])|\Z",
    re.I,
)
_NUMBER = re.compile(r"[-+]?(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)(e[-+]?\d+)?", re.I)


class _Term(NamedTuple):
    text: str
    offset: int


def parse_rule(rule: Any, table: pd.DataFrame) -> Condition:
    """Return the condition that `rule` states about the columns of `table`."""
    if not isinstance(rule, str) or not rule.strip():
        raise InputError(f'rule must be text such as "a > 65 and c > 75", not {rule!r:.60}.')
    if len(rule) > MAX_LENGTH:
        raise InputError(f"The rule has {len(rule):,} characters. The limit is {MAX_LENGTH:,}.")
    return _Parser(" ".join(rule.split()), table).parse_condition()


class _Parser:
    def __init__(self, text: str, table: pd.DataFrame) -> None:
        self.text, self.table, self.offset, self.depth = text, table, 0, 0
        self.names = table.columns.tolist()
        # A name such as "mass (kg)" or "is student" is one term, whatever it holds.
        normalized_names = (" ".join(str(name).split()) for name in self.names)
        self.compound_names = sorted(
            (n for n in normalized_names if not n.isidentifier()), key=len, reverse=True
        )

    # The grammar

    def parse_condition(self) -> Condition:
        self.accept_keyword("if")
        condition = self.parse_disjunction()
        if _KEYWORDS["then"].match(self.text, self.offset):
            self.raise_error(
                "Give only the IF part here. The two classes go in 'then' and 'otherwise'."
            )
        if _KEYWORDS[")"].match(self.text, self.offset):
            self.raise_error("This bracket was never opened. Remove it, or add a ( before it.")
        if self.offset < len(self.text):
            self.raise_error(
                "Join two tests with 'and' or 'or'. Put quotes around an unusual value."
            )
        return condition

    def parse_disjunction(self) -> Condition:
        return self.parse_compound("or", self.parse_conjunction)

    def parse_conjunction(self) -> Condition:
        return self.parse_compound("and", self.parse_primary)

    def parse_compound(self, connective: str, parse_part: Callable[[], Condition]) -> Condition:
        parts = [parse_part()]
        while self.accept_keyword(connective):
            parts.append(parse_part())
        return parts[0] if len(parts) == 1 else Compound(connective, tuple(parts))

    def parse_primary(self) -> Condition:
        start = self.offset
        condition: Condition
        self.depth += 1
        if self.depth > MAX_DEPTH + 1:
            self.raise_error(f"The rule is nested more than {MAX_DEPTH} deep. Simplify it.")
        if self.accept_keyword("not"):
            condition = Compound("not", (self.parse_primary(),))
        elif self.accept_keyword("("):
            condition = self.parse_disjunction()
            if not self.accept_keyword(")"):
                self.raise_error(
                    "This bracket is never closed. Add a ) after its last test.", start
                )
        else:
            condition = self.parse_comparisons()
        self.depth -= 1
        return condition

    def parse_comparisons(self) -> Condition:
        tests: list[Comparison] = []
        left = self.parse_term(
            "A test is missing here. Write a column, a sign and a value: age > 30."
        )
        while (match := _SYMBOL.match(self.text, self.offset)) and match.lastindex:
            symbol, start = list(_SYMBOL_PATTERNS)[match.lastindex - 1], self.offset
            self.advance_to(match.end())
            if tests and not {symbol, tests[-1].symbol} <= set(_MIRRORED):
                self.raise_error(
                    "Join two tests with 'and' or 'or', somewhere before this sign.", start
                )
            right = self.parse_term(
                f"A value is missing after {match[0]}.", allow_range=symbol in "=≠"
            )
            tests.append(self.build_comparison(left, symbol, right))
            left = right
        if not tests:
            self.raise_error(
                f"{left.text!r} is not a whole test. Each needs a column, a sign and a value, as "
                "in age > 30 or income = High. Put quotes around a value that holds 'and' or 'or'.",
                left.offset,
            )
        return tests[0] if len(tests) == 1 else Compound("and", tuple(tests))

    def parse_term(self, missing_message: str, allow_range: bool = False) -> _Term:
        """Parse a name or a value. With `allow_range` it may begin with < or >: age = <=30."""
        start = self.offset
        if closing := _QUOTES.get(self.text[start : start + 1]):
            if (end := self.text.find(closing, start + 1)) < 0:
                self.raise_error(f"This quote is never closed. Add a {closing} after the value.")
            self.advance_to(end + 1)
            return _Term(self.text[start + 1 : end], start)
        prefix = re.match("[<>≤≥]=?", self.text[start : start + 2]) if allow_range else None
        stop = _TERM_END.search(
            self.text, start + (prefix.end() if prefix else len(self.match_compound_name()))
        )
        if not stop or stop.start() == start:
            self.raise_error(missing_message)
        self.advance_to(stop.start())
        return _Term(self.text[start : stop.start()].strip(), start)

    # Resolving terms against the table

    def build_comparison(self, left: _Term, symbol: str, right: _Term) -> Comparison:
        if self.find_column(left) is None and (
            self.find_column(right) is not None or _extract_number(left.text)
        ):
            left, symbol, right = right, _MIRRORED.get(symbol, symbol), left
        if (name := self.find_column(left)) is None:
            choices = format_values(self.names)
            self.raise_error(
                f"There is no column {left.text!r}. The choices are {choices}.", left.offset
            )
        column, number = self.table[name], _extract_number(right.text)
        kind = column.dtype.kind
        if kind == "O":
            kind = pd.Series(column.dropna().unique().tolist()).dtype.kind
        if kind not in "iuf" and not (kind == "b" and number):
            if symbol in "=≠":
                return Comparison(name, symbol, right.text)
            cells = pd.Series(column.dropna().unique(), dtype=object)
            for cell in cells:  # age <= 30, where "<=30" is one of age's categories
                if _normalize_range(cell) == _normalize_range(symbol + right.text):
                    return Comparison(name, "=", str(cell))
            if len(text_cells := cells[pd.to_numeric(cells, errors="coerce").isna()]):
                self.raise_error(
                    f"{name!r} holds text ({format_values(text_cells, 3)}), which has no order. "
                    "Use = or ≠.",
                    left.offset,
                )
        if number:
            return Comparison(name, symbol, float(number))
        if (other := self.find_column(right)) is None:
            self.raise_error(
                f"{name!r} holds numbers, but {right.text!r} is neither a number nor a column. "
                "Write a number such as 2.5, and join two tests with 'and' or 'or'.",
                right.offset,
            )
        return Comparison(name, symbol, Column(other))

    def find_column(self, term: _Term) -> Any:
        try:
            return find_name(term.text, self.names)
        except InputError:
            return None

    # Scanning

    def match_compound_name(self) -> str:
        matches = (
            n
            for n in self.compound_names
            if normalize_text(self.text[self.offset :][: len(n)]) == normalize_text(n)
        )
        return next(matches, "")

    def accept_keyword(self, keyword: str) -> bool:
        match = _KEYWORDS[keyword].match(self.text, self.offset)
        if not match or len(self.match_compound_name()) > len(match[0]):
            return False
        self.advance_to(match.end())
        return True

    def advance_to(self, offset: int) -> None:
        self.offset = offset + self.text.startswith(" ", offset)

    def raise_error(self, reason: str, offset: int | None = None) -> NoReturn:
        offset = self.offset if offset is None else offset
        before, after = self.text[max(0, offset - 50) : offset], self.text[offset : offset + 25]
        raise InputError(
            f"The rule can't be read at character {offset + 1}. {reason}\n"
            f"    {before}{after}\n    {' ' * len(before)}^"
        )


def _extract_number(text: str) -> str:
    """Return `text` as `float` reads it, or "" if it is no number. $40,000 is a number."""
    text = re.sub(r"^([-+]?) ?[$£€]?", r"\1", text.replace("−", "-").replace("–", "-"))
    digits = text.replace(",", "")
    return digits if _NUMBER.fullmatch(text) and abs(float(digits)) <= MAX_MAGNITUDE else ""


def _normalize_range(text: Any) -> str:
    return normalize_text(text).replace(" ", "").replace("≤", "<=").replace("≥", ">=")
