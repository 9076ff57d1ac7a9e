"""Read a table, or baskets of items, from a file, an upload or pasted text.

`sources` loads the bytes and `formats` splits them into rows. `records`, `points` or `matrices`
arranges the rows as a grid, and `columns` converts its cells. `baskets` collects items instead.
"""

from handout_ml.readers.baskets import BasketParseResult, parse_baskets, read_baskets
from handout_ml.readers.columns import NonNumericValueError
from handout_ml.readers.options import AmbiguousInputError
from handout_ml.readers.sources import PastedText, decode_source, load_content
from handout_ml.readers.tables import TableParseResult, parse_table, read_table

__all__ = [
    "AmbiguousInputError",
    "BasketParseResult",
    "NonNumericValueError",
    "PastedText",
    "TableParseResult",
    "decode_source",
    "load_content",
    "parse_baskets",
    "parse_table",
    "read_baskets",
    "read_table",
]
