"""The decisions of one parse. The caller fixes some, and the parser infers or asks the others."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from handout_ml.errors import InputError, check_count, check_option
from handout_ml.readers.cells import Row

LAYOUT_DESCRIPTIONS = {
    "rows": "a row for each record",
    "sideways": "a column for each record",
    "points": "a list of points",
    "distances": "a distance matrix",
    "similarities": "a similarity matrix",
    "counts": "a table of counts",
    "lists": "a list of items on each line",
    "id-lists": "an ID and a list of items on each line",
    "long": "an ID and one item on each line",
    "indicators": "a column for each item",
    "attributes": "an item for each column and value",
    "vertical": "an item and its transaction IDs on each line",
}
TABLE_LAYOUTS, BASKET_LAYOUTS = tuple(LAYOUT_DESCRIPTIONS)[:6], tuple(LAYOUT_DESCRIPTIONS)[6:]
DELIMITERS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "|": "vertical bars",
    "；": "semicolons of any script",
    "，": "commas of any script",
    " - ": "dashes between spaces",
    "  ": "two or more spaces",
    " ": "spaces",
    "": "no delimiter",
}
_SHARED = ("header", "layout", "delimiter", "encoding", "sheet", "title_rows", "footer_rows")
_FLAGS = ("header", "skip_totals", "section_titles")
_KEYWORDS = {
    "table": (*_SHARED, "skip_totals", "column_count", "decimal", "text", "numeric"),
    "baskets": (*_SHARED, "id_column", "item_column", "quantity_column", "section_titles"),
}


class AmbiguousInputError(InputError):
    """The source has several plausible readings. `choices` describes each value of `option`."""

    def __init__(self, reason: str, option: str, choices: Mapping[Any, str]) -> None:
        super().__init__(reason, option, choices)
        self.reason, self.option, self.choices = reason, option, dict(choices)

    def __str__(self) -> str:
        choices = (f"{text} ({self.option}={value!r})" for value, text in self.choices.items())
        return f"{self.reason} Choose {' or '.join(choices)}."


def create_layout_error(reason: str, *layouts: str) -> AmbiguousInputError:
    return AmbiguousInputError(reason, "layout", {k: LAYOUT_DESCRIPTIONS[k] for k in layouts})


@dataclass
class ParseOptions:
    """The keywords of both parsers, where None means "infer", and the notes made so far."""

    reader: Literal["table", "baskets"]
    header: bool | None = None
    layout: str | None = None
    layouts: Collection[str] | None = None
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    title_rows: int | None = None
    footer_rows: int | None = None
    skip_totals: bool | None = None
    column_count: int | None = None
    decimal: str | None = None
    text: Collection[str] = ()
    numeric: Collection[str] = ()
    id_column: str | None = None
    item_column: str | None = None
    quantity_column: str | Literal[False] | None = None
    section_titles: bool | None = None
    is_declared: bool = field(default=False, init=False)  # the format declares its columns
    notes: list[str] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        """Reject an option whose value is invalid, or that belongs to the other reader."""
        for name, value in vars(self).items():
            if name in _FLAGS and not isinstance(value, bool | None):
                raise InputError(f"{name} must be True, False or None, but it is {value!r}.")
            if name in ("title_rows", "footer_rows", "column_count") and value is not None:
                check_count(name, value, minimum=int(name == "column_count"))
            if value and name not in ("reader", "layouts"):
                check_option("option", name, _KEYWORDS[self.reader])
        layouts = TABLE_LAYOUTS if self.reader == "table" else BASKET_LAYOUTS
        for layout in filter(None, [self.layout, *(self.layouts or ())]):
            check_option("layout", layout, layouts)
        check_option("delimiter", self.delimiter, [None, *DELIMITERS])
        check_option("decimal", self.decimal, [None, ".", ","])
        self.text = [self.text] if isinstance(self.text, str) else list(self.text)
        self.numeric = [self.numeric] if isinstance(self.numeric, str) else list(self.numeric)

    def is_allowed(self, layout: str) -> bool:
        """Return whether `layout` is still a candidate."""
        return layout == self.layout if self.layout else layout in (self.layouts or [layout])

    def is_requested(self, layout: str) -> bool:
        """Return whether the caller named `layout`, so that weaker evidence is sufficient."""
        return bool(self.layout or self.layouts) and self.is_allowed(layout)

    def note_skipped(self, parts: Iterable[Row | str], reason: str) -> None:
        self.notes += [f"{part} is skipped as {reason}." for part in parts]

    def skip_title(self, rows: list[Row], inferred_count: int) -> list[Row]:
        """Return the rows below the title, which has `inferred_count` rows unless it is fixed."""
        if self.title_rows is None:
            self.title_rows = inferred_count
        self.note_skipped(rows[: self.title_rows], "a title")
        return rows[self.title_rows :]

    def record_values(self) -> dict[str, Any]:
        """Note the layout, and return the keywords that repeat this parse."""
        if self.layout and self.layout != "rows":
            self.notes.append(f"The layout is {LAYOUT_DESCRIPTIONS[self.layout]}.")
        return {keyword: getattr(self, keyword) for keyword in _KEYWORDS[self.reader]}


@dataclass(frozen=True)
class ParseResult:
    """`notes` has each decision and skipped token, and `options` the value of each option."""

    notes: list[str]
    options: dict[str, Any]

    @property
    def layout(self) -> str:
        return self.options["layout"]
