"""The course's data. It all ships with the package; CREDITS.md beside this file gives its terms."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_DATA_DIRECTORY = Path(__file__).parent


def buys_computer() -> pd.DataFrame:
    """14 customers and whether each bought a computer: the ID3 table, after Han and Kamber."""
    return pd.read_csv(_DATA_DIRECTORY / "buys_computer.csv", index_col="RID")


def credit_rating() -> pd.DataFrame:
    """6 people and their credit ratings, after Han and Kamber."""
    return pd.read_csv(_DATA_DIRECTORY / "credit_rating.csv", index_col="name")


def loans() -> pd.DataFrame:
    """11 borrowers' age, loan in dollars, house price index and default: Saed Sayad's example."""
    return _number_rows(pd.read_csv(_DATA_DIRECTORY / "loans.csv"))


def abc_scores() -> pd.DataFrame:
    """7 rows of scores a, b and c with a class, on which the rules M1 and M2 are compared."""
    return _number_rows(pd.read_csv(_DATA_DIRECTORY / "abc_scores.csv"))


def neighbor_table() -> pd.DataFrame:
    """6 objects, each with its three nearest neighbours (nearest first) and its label."""
    return pd.read_csv(_DATA_DIRECTORY / "neighbor_table.csv", index_col="object")


def penguins() -> pd.DataFrame:
    """344 penguins of three species, 11 of them with gaps. Horst, Hill and Gorman; CC0."""
    return _number_rows(pd.read_csv(_DATA_DIRECTORY / "penguins.csv"))


def titanic() -> pd.DataFrame:
    """The 2,201 people on the Titanic by class, sex and age, and whether they survived."""
    counts = pd.read_csv(_DATA_DIRECTORY / "titanic.csv")
    return _number_rows(counts.loc[counts.index.repeat(counts.pop("people"))])


def auto_mpg() -> pd.DataFrame:
    """392 cars of 1970 to 1982 and their miles per US gallon. R. Quinlan, UCI; CC BY 4.0."""
    return _number_rows(pd.read_csv(_DATA_DIRECTORY / "auto_mpg.csv"))


def biopsies() -> pd.DataFrame:
    """569 breast biopsies: 10 mean measures of cell nuclei, and the diagnosis.

    Wolberg, Mangasarian, Street and Street, UCI; CC BY 4.0.
    """
    return _number_rows(pd.read_csv(_DATA_DIRECTORY / "biopsies.csv"))


def coffee() -> NDArray[np.uint8]:
    """A photograph: 200 × 300 pixels of red, green and blue, 0 to 255. Rachel Michetti; CC0."""
    from PIL import Image

    with Image.open(_DATA_DIRECTORY / "coffee.png") as photograph:
        return np.array(photograph)


def _number_rows(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))
