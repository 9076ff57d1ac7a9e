"""Parse numbers as learners type them: 4/7, 57%, 0,571, 1 − 3/7, 5 cm, w = (1, 2), b = 3."""

import re
from collections.abc import Sequence
from contextlib import suppress

from handout_ml.arithmetic import evaluate_arithmetic
from handout_ml.practice.grading.parsing import (
    BRACKETS,
    ParseError,
    find_label_index,
    order_by_label,
    remove_label,
    split_labelled_values,
)

_NUMBER_FORMAT = "Write it like 0.571, 4/7 or 57.1%."
# Words and other notations, each with its replacement in arithmetic.
_REPLACEMENTS = {
    r"^(about|approx\.?|~|大?[约約]|حوالي) ?|[$€£¥]": "",
    r" ?(per ?cent|pct|(بال|في ال)م(ئ|ائ|ي)ة)$": "%",
    r"^(?:%|百分之) ?(.+)": r"\1%",
    r"^(minus|[负負]|سالب) ?": "-",
    r"(\d+)分之(\d+)": r"\2/\1",
    r"(?<=\d) out of (?=\d)": "/",
    r"(?<=[\d)]) ?x ?(?=[\d(])": "*",
}
_UNIT = re.compile(r"(?<=[\d)²%]) ?(°?[^\W\d²³]+[²³]?(?:[ /][^\W\d]+)?)$")
# These words change the value of the number before them, so they are not units.
_NOT_UNITS = re.compile(
    r"\b(e|k|x|pi|π|sqrt|ln|log|squared|cubed|negative|(half|third|quarter|fifth|tenth)s?"
    r"|hundred|thousand|million|ألف|آلاف|مليون)\b|[百千万亿]"
)
# A fraction, or three decimals or more. Ten or more come from floating-point error.
_PRECISE_NOTATION = re.compile(r"/|[.,]\d{3,9}(?!\d)|[.,]\d+ ?%")


class PreciseFloat(float):
    """A number that was not written as a rounding to two decimals: 0.550, or 11/20."""


def parse_number(text: str) -> list[float]:
    """Return each number that normalized `text` can mean. 8,000 is eight or eight thousand.

    >>> [parse_number(text) for text in ["3/4", "75 %", "d = 0,75 cm", "8,000"]]
    [[0.75], [0.75], [0.75], [8.0, 8000.0]]
    """
    if re.search(r"=.*[,;] ?\w+ ?=", text):
        raise ParseError("Give one number only.")
    # 3:8 is a ratio, a time or a label. 0/375 is a fraction or a Persian decimal.
    if re.fullmatch(r"\d+:\d+|0/\d{3,}", text):
        raise ParseError(f"That can be read in two ways. {_NUMBER_FORMAT}")
    text = remove_label(text)
    for pattern, replacement in _REPLACEMENTS.items():
        text = re.sub(pattern, replacement, text)
    text, _ = _split_unit(text.strip())
    values = [v for v in map(evaluate_arithmetic, _list_spellings(text)) if v is not None]
    if not values:
        raise ParseError(f"That can't be read as a number. {_NUMBER_FORMAT}")
    return [*map(PreciseFloat, values)] if _PRECISE_NOTATION.search(text) else values


def parse_numbers(text: str, count: int, labels: Sequence[str] = ()) -> list[float]:
    """Return the `count` numbers in normalized `text`. Labelled numbers may be in any order.

    `count` distinguishes a decimal comma from a comma that separates numbers.

    >>> parse_numbers("(2,10)", 2), parse_numbers("2,5 10", 2)
    ([2.0, 10.0], [2.5, 10.0])
    >>> parse_numbers("b = 3, w = (1, 2)", 3, ["w1", "w2", "b"])
    [1.0, 2.0, 3.0]
    """
    text = re.sub(r"^\((\w+ ?=.*)\)$", r"\1", text)  # (x = 1, y = 2)
    pairs = split_labelled_values(text) or _split_labels_without_sign(text, labels)
    if not pairs:
        return _parse_unlabelled_numbers(remove_label(text), count)
    pairs = [pair for label, value in pairs for pair in _expand_vector(label, value, labels)]
    if not (values := order_by_label(pairs, labels)):
        raise ParseError(f"Give the {count} numbers in the order asked, without their names.")
    return [parse_number(value)[0] for value in values]


def _list_spellings(text: str) -> list[str]:
    """Return each meaning of `text` as arithmetic with decimal points. The most usual is first."""
    spellings = [text.replace(",", ".")]
    for separators in (", '", ". '"):  # of thousands: 1,234.5 and 1.234,5
        pattern = rf"(?<![\d.,])[1-9]\d{{0,2}}(?:[{separators}]\d{{3}})+(?!\d)"
        joined = re.sub(pattern, lambda match: re.sub(r"\D", "", match[0]), text)
        spellings.append(joined.replace(",", "."))
    if re.fullmatch(r"[-+]?\d+·\d+%?", text):  # a raised decimal point, or else a product
        spellings.insert(0, text.replace("·", "."))
    # In 3/8 (0.375) the brackets repeat the value, and do not multiply it.
    if match := re.fullmatch(r"(.+) \((.+)\)", spellings[0]):
        first, second = map(evaluate_arithmetic, match.groups())
        if first is not None and second is not None and abs(first - second) < 0.01:
            spellings.append(match[1])
    return list(dict.fromkeys(spellings))


def _split_unit(text: str) -> tuple[str, str]:
    match = _UNIT.search(text)
    if match and not _NOT_UNITS.search(match[1]):
        return text[: match.start()], match[1]
    return text, ""


def _split_labels_without_sign(text: str, labels: Sequence[str]) -> list[tuple[str, str]]:
    """Split "tp 4, fp 1" into pairs. Return no pairs unless it starts with one of `labels`."""
    pairs = re.findall(r"([^\W\d]\w*) (\S+?)(?:[,;]? |$)", text)
    is_labelled = pairs and text.startswith(pairs[0][0])
    return pairs if is_labelled and find_label_index(pairs[0][0], labels) is not None else []


def _expand_vector(label: str, value: str, labels: Sequence[str]) -> list[tuple[str, str]]:
    """Expand ("w", "(1, 2)") to ("w1", "1") and ("w2", "2"), if `labels` has w1 and w2."""
    names = [f"{label}{number}" for number in range(1, len(labels) + 1)]
    names = [name for name in names if find_label_index(name, labels) is not None]
    if not names or not label.isalpha():
        return [(label, value)]
    return list(zip(names, map(repr, _parse_unlabelled_numbers(value, len(names))), strict=True))


def _parse_unlabelled_numbers(text: str, count: int) -> list[float]:
    text = re.sub(
        r" ?([/*×÷^]) ?", r"\1", re.sub(r",? (?:and|&) |,? ?[和و] ?(?=[-+\d])", ", ", text)
    )
    text = re.sub(r"(?<![\d)])(?<![\d)] )([-+]) ", r"\1", text)  # "- 2" after a separator is -2
    # First keep the inner brackets, which may belong to arithmetic. Then remove every bracket.
    for bare_text in (re.sub(r"^[(\[{](.*)[)\]}]$", r"\1", text), re.sub(BRACKETS, "", text)):
        for separator in (";", ", ", ",? ", ",", "[,; ]+"):
            items = [item.strip() for item in re.split(separator, bare_text.strip())]
            # Different words after the numbers are labels, as in "4 tp, 1 fp", and not units.
            units = {_split_unit(item)[1] for item in items} - {""}
            if len(items) == count and len(units) <= 1:
                with suppress(ParseError):
                    return [parse_number(item)[0] for item in items]
        if re.search(r"[\d√a-z*×/^]\(|\)[-+*×/^\d]", text):  # the brackets change the value
            break
    raise ParseError(f"Give {count} numbers, with commas or spaces between them.")
