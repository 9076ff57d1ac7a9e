"""Parse a question's source, with a field for each decision that the readers make."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pandas as pd

from handout_ml.errors import InputError
from handout_ml.readers import (
    BasketParseResult,
    PastedText,
    TableParseResult,
    parse_baskets,
    parse_table,
)
from handout_ml.readers.options import (
    BASKET_LAYOUTS,
    DELIMITERS,
    LAYOUT_DESCRIPTIONS,
    TABLE_LAYOUTS,
)
from handout_ml.readers.sources import ENCODINGS
from handout_ml.solver.options import Options

_MAX_COUNTS_LENGTH = 500  # characters
_LONG_COLUMN_LABELS = {
    "id_column": "column of IDs",
    "item_column": "column of items",
    "quantity_column": "column of quantities",
}
READING_OPTIONS = (
    *("layout", "header", "delimiter", "decimal", "sheet", "text", "numeric", "item_column"),
    *("title_rows", "footer_rows", "skip_totals", "section_titles", "column_count", "encoding"),
    "quantity_column",
)


def read_table_source(source: Any, options: Options, layouts: Sequence[str]) -> TableParseResult:
    """Parse `source` as a table in one of the method's `layouts`."""
    keywords = _get_shared_keywords(options, [name for name in TABLE_LAYOUTS if name in layouts])
    marks = {".": "point", ",": "comma"}
    keywords["decimal"] = _get_override(options, "decimal", "decimal mark", marks)
    label = "columns, if each line is one cell"
    keywords["column_count"] = options.get_number("column_count", label, None, "reading")
    choices = {True: "totals", False: "data"}
    keywords["skip_totals"] = _get_override(options, "skip_totals", "rows of sums", choices)
    for name in ("text", "numeric"):
        columns = options.get(name, ())
        keywords[name] = (columns,) if isinstance(columns, str) else tuple(columns)
    if isinstance(source, pd.DataFrame):
        has_row_names = source.index.inferred_type == "string"
        source = PastedText(source.to_csv(index=has_row_names))
        keywords |= {"header": True, "delimiter": ",", "decimal": "."}
        options.requested -= {"header", "delimiter", "decimal", "encoding", "sheet"}
    return _parse_source(parse_table, source, layouts=tuple(layouts), **keywords)


def read_basket_source(source: Any, options: Options) -> BasketParseResult | TableParseResult:
    """Parse `source` as baskets, unless it is a labelled 2 × 2 table of counts."""
    if isinstance(source, list):
        return BasketParseResult([], {"layout": "lists"}, [list(basket) for basket in source])
    keywords = _get_shared_keywords(options, [*BASKET_LAYOUTS, "counts"])
    if keywords["layout"] == "counts":
        return read_table_source(source, options, ["counts"])
    if keywords["layout"] is None and isinstance(source, str) and len(source) < _MAX_COUNTS_LENGTH:
        with suppress(InputError):
            parsed = parse_table(source, layouts=["rows", "counts"])
            if parsed.layout == "counts" and parsed.table.shape == (2, 2):
                return parsed
    choices = {True: "titles", False: "baskets"}
    keywords["section_titles"] = _get_override(options, "section_titles", "other lines", choices)
    for name, label in _LONG_COLUMN_LABELS.items():
        keywords[name] = options.get_parsed(name, label, str, None, "reading")
    return _parse_source(parse_baskets, source, **keywords)


def _get_shared_keywords(options: Options, layouts: Sequence[str]) -> dict[str, Any]:
    descriptions = {layout: LAYOUT_DESCRIPTIONS[layout] for layout in layouts}
    return {
        "layout": _get_override(options, "layout", "layout", descriptions),
        "header": _get_override(options, "header", "header", {True: "first row", False: "none"}),
        "delimiter": _get_override(options, "delimiter", "delimiter", DELIMITERS),
        "encoding": _get_override(options, "encoding", "encoding", ENCODINGS),
        "sheet": options.get_parsed("sheet", "worksheet", str, None, "reading"),
        "title_rows": options.get_number("title_rows", "rows to skip at the top", None, "reading"),
        "footer_rows": options.get_number(
            "footer_rows", "rows to skip at the end", None, "reading"
        ),
    }


def _get_override(options: Options, name: str, label: str, choices: Mapping[Any, str]) -> Any:
    return options.get_choice(name, label, {None: "automatic", **choices}, "reading")


def _parse_source(parser: Callable[..., Any], source: Any, **keywords: Any) -> Any:
    """Cache the form's sources, so that changing k does not parse a large upload again."""
    if isinstance(source, PastedText | bytes):
        return _parse_cached(parser, source, **keywords)
    return parser(source, **keywords)


@lru_cache(maxsize=2)
def _parse_cached(parser: Callable[..., Any], source: Any, **keywords: Any) -> Any:
    return parser(source, **keywords)
