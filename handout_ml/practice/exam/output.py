"""Write an output directory atomically, and CSV files whose formulas are escaped."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from handout_ml.errors import InputError, format_values

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@contextmanager
def create_output(out: str | Path, names: Sequence[str]) -> Iterator[Path]:
    """Yield a temporary directory, and then move its entries `names` into `out`.

    Nothing is replaced. The entries are private, so they are added to `out/.gitignore`.
    """
    out = Path(out).expanduser().absolute()
    _check_absent(out, names)
    existing_parent = next(path for path in [out, *out.parents] if path.is_dir())
    with TemporaryDirectory(prefix=".handout-ml-", dir=existing_parent) as directory:
        yield Path(directory)
        _check_absent(out, names)
        out.mkdir(parents=True, exist_ok=True)
        with (out / ".gitignore").open("a", encoding="utf-8") as file:
            file.write("\n" + "".join(f"/{name}\n" for name in names))
        for name in names:
            Path(directory, name).rename(out / name)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a CSV file. Its byte-order mark tells a spreadsheet that it is UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *([*map(_escape_cell, row)] for row in rows)])


def unescape_cell(text: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running `text` as a formula."""
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text, 1) else text


def show_progress[Item](items: Iterable[Item], total: int) -> Iterable[Item]:
    """Iterate with a progress bar on stderr, which appears after a second."""
    return tqdm(items, total=total, unit="paper", delay=1)


def _escape_cell(value: object) -> str:
    text = str(value)
    return f"'{text}" if _FORMULA_START.match(text) and not _NUMBER.fullmatch(text) else text


def _check_absent(out: Path, names: Sequence[str]) -> None:
    paths = [out / name for name in names] if out.is_dir() else [out]
    if existing := [str(path) for path in paths if os.path.lexists(path)]:
        raise InputError(
            f"Nothing was written, because it would overwrite {format_values(existing, 3)}. "
            "Choose another directory, or move what is there."
        )
