"""`read_table` against `pandas.read_csv`, which is told the separator and checks nothing."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import handout_ml as hml
from benchmarks.timing import BenchmarkCase

FLOOR = 1 / 1.5
MEGABYTES = 100


def iterate_cases() -> Iterator[BenchmarkCase]:
    rng, row_count = np.random.default_rng(0), 20_000
    numbers = pd.DataFrame(rng.normal(50, 20, (row_count, 8)).round(4)).add_prefix("m")
    words = ["low", "medium", "high", "very high"]
    mixed = numbers.iloc[:, :5].assign(
        count=rng.integers(0, 10_000, row_count),
        level=rng.choice(words, row_count),
        label=rng.choice(["yes", "no"], row_count),
    )
    incomplete = mixed.mask(rng.random(mixed.shape) < 0.05)
    shapes = {
        "numbers": (numbers, {}),
        "numbers and categories": (mixed, {}),
        "with gaps": (incomplete, {}),
        "semicolons and decimal commas": (mixed, {"sep": ";", "decimal": ","}),
        "a different name in every row": (mixed.assign(name="@"), {}),
    }
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "table.csv"
        for shape, (table, options) in shapes.items():
            _write_large_file(path, table.to_csv(index=False, **options))
            yield BenchmarkCase(
                f"Read a {MEGABYTES} MB CSV: {shape}",
                "`pandas.read_csv`",
                partial(hml.read_table, path),
                partial(pd.read_csv, path, **options),
                pd.DataFrame.equals,
                round(FLOOR, 2),
            )


def _write_large_file(path: Path, text: str) -> None:
    """Repeat the rows until the file is large enough. Each @ becomes a unique name."""
    header, rows = text.split("\n", 1)
    named = rows.replace("@", "Person {}").format(*(f"@-{i}" for i in range(rows.count("@"))))
    with path.open("w", encoding="utf-8") as file:
        file.write(header + "\n")
        while file.tell() < MEGABYTES * 1_000_000:
            file.write(named.replace("@", str(file.tell() // 1_000_000)))
