"""The last column is the class, unless the values suit another column better."""

import pandas as pd
import pytest

import handout_ml as hml
from handout_ml.readers import AmbiguousInputError

pytestmark = pytest.mark.usefixtures("omit_figure")

# Textbook tables with the class last. Each word is a row, and each letter a category.
TABLES = {
    "play tennis": "shhwN shhsN ohhwY rmhwY rcnwY rcnsN ocnsY smhwN scnwY rmnwY smnsY omhsY ohnwY "
    "rmhsN",
    "buys computer": "yhnfn yhnen mhnfy smnfy slyfy slyen mlyey ymnfn ylyfy smyfy ymyey mmney "
    "mhyfy smnen",
    "loan applications": "ynnfn ynngn yyngy yyyfy ynnfn mnnfn mnngn myygy mnyey mnyey onyey onygy "
    "oyngy oyney onnfn",
    "credit risk": "bhnaH uhnbH ulnbM ulnaH ulncL ulacL blnaH blacM glncL ghacL ghnaH ghnbM ghncL "
    "bhnbH",
    "sunburn": "balnS btayN rsayN bsanS eahnS rthnN rahnN bslyN",
    "two flags": "TTp TTp TFn FFp FTn FTn",
    "conjunction": "FFF FTF TFF TTT",
}


def create_table(rows):
    """Name the columns with words that declare no role."""
    table = pd.DataFrame(map(list, rows.split()))
    return table.set_axis([*list("甲乙丙丁")[: table.shape[1] - 1], "结果"], axis=1)


@pytest.mark.parametrize("rows", TABLES.values(), ids=TABLES)
def test_a_class_in_the_last_column_needs_no_question(rows):
    assert "The class column: '结果'." in hml.solve("id3", create_table(rows)).notes


@pytest.mark.parametrize("rows", TABLES.values(), ids=TABLES)
def test_a_class_in_the_first_column_is_offered(rows):
    table = create_table(rows)
    *attributes, target = table.columns
    with pytest.raises(AmbiguousInputError, match="target='结果'"):
        hml.solve("id3", table[[target, *attributes]])


@pytest.mark.parametrize(
    ("name", "order"), [("play tennis", "甲 乙 结果 丙 丁"), ("credit risk", "甲 结果 丁 丙 乙")]
)
def test_a_class_in_a_middle_column_is_offered(name, order):
    with pytest.raises(AmbiguousInputError, match="target='结果'"):
        hml.solve("id3", create_table(TABLES[name])[order.split()])


def test_a_last_column_with_many_categories_is_an_unlikely_class():
    with pytest.raises(AmbiguousInputError, match="target='乙'"):
        hml.solve("id3", create_table("psa pjb qjc qsd rse rja"))
