"""Baskets as sheets and shops write them."""

import contextlib
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handout_ml import InputError, read_baskets, read_table
from handout_ml.readers import AmbiguousInputError

EXPECTED = [["bread", "milk"], ["bread", "eggs", "jam"], ["milk"]]
LONG = "1,bread\n1,milk\n2,bread\n2,eggs\n2,jam\n3,milk\n"


@pytest.mark.parametrize(
    "text",
    [
        "bread,milk\nbread,eggs,jam\nmilk\n",
        "bread milk\nbread\xa0eggs  jam\nmilk",
        "bread;milk;\r\n\r\nBREAD ;eggs;jam\r\nmilk;milk;\r\n;;",
        "{bread, milk}\n{bread, eggs, jam}\n{milk}",
        "[['bread', 'milk'], ['bread', 'eggs', 'jam'], ['milk']]",
        '"bread,milk"\n"bread,eggs,jam"\nmilk',
        "items\nbread,milk\nbread,eggs,jam\nmilk",
        "Item 1,Item 2,Item 3\nbread,milk,\nbread,eggs,jam\nmilk,,",
        "Table 1: a shop, on Monday\nbread,milk\nbread,eggs,jam\nmilk",
        "T1: bread, milk\nT2: bread, eggs, jam\nT3: milk",
        "Ann: bread, milk\nBo: bread, eggs, jam\nCy: milk",
        "1. bread milk\n2. bread eggs jam\n3. milk",
        "T1 = {bread, milk}\nT2 = {bread, eggs, jam}\nT3 = {milk}",
        "T1,bread,milk\nT2,bread,eggs,jam\nT3,milk",
        "10 bread milk\n20 bread eggs jam\n30 milk",
        "TID Items bought\nT100 bread, milk\nT200 bread, eggs, jam\nT300 milk",
        "Transaction ID Items\nT100 bread milk\nT200 bread eggs jam\nT300 milk",
        "A shop\n\nTID\tItems\nT1\tbread, milk\nT2\t{bread, eggs, jam}\nT3\tmilk",
        "A shop\nT1\tbread, milk\nT2\tbread, eggs, jam\nT3\tmilk",
        'id,things\na,"bread,milk"\nb,"bread,eggs,jam"\nc,milk',
        "tid,items\n1,bread milk\n2,bread eggs jam\n3,milk",
        "tid,items\n1,bread;milk\n2,bread;eggs;jam\n3,milk",
        "|TID|Items|\n|---|---|\n|1|bread, milk|\n|2|bread, eggs, jam|\n|3|milk|",
        "Item TID_set\nbread {T1, T2}\nmilk {T1, T3}\neggs {T2}\njam {T2}",
        "bread T1, T2\nmilk T1, T3\neggs T2\njam T2",
        "bread,T9,T10\nmilk,T9,T11\neggs,T10\njam,T10",
        "\tT1\tT2\tT3\nbread\t1\t1\t0\nmilk\t1\t0\t1\neggs\t0\t1\t0\njam\t0\t1\t0",
        "1 bread/milk\n2 bread/eggs/jam\n3 milk",
        "1- bread, milk\n2- bread, eggs, jam\n3- milk",
        "\u202bT1: bread, milk\u202c\n\u202bT2: bread, eggs, jam\u202c\n\u202bT3: milk\u202c",
        "T1: ‘bread’, “milk”\nT2: 'bread', ‘eggs’, jam\nT3: ‘milk’",
        "Transaction 1 bread milk\nTransaction 2 bread eggs jam\nTransaction 3 milk",
        "  items\n[1] {bread,milk}\n[2] {bread,eggs,jam}\n[3] {milk}",
        "D = { {bread, milk}, {bread, eggs, jam}, {milk} }",
        "bread,milk,NaN\nbread,eggs,jam\nmilk,-,-",
        "  bread milk eggs jam\n0 True True False False\n1 True False True True\n2 0 1 0 0",
        "order,item,count\n-,-,-\n" + LONG.replace("\n", ",2\n"),
        LONG,
        "visit,bought\n" + LONG,
        "order_id,product,quantity\n" + LONG.replace("\n", ",2\n"),
        "item,basket\nbread,a\nmilk,a\nbread,b\neggs,b\njam,b\nmilk,c",
        "bread,milk,eggs,jam\n1,1,0,0\n1,0,1,1\n0,1,0,0",
        "TID bread milk eggs jam\nT1 yes yes no no\nT2 yes no yes yes\nT3 no yes no no",
        "@relation r\n@attribute bread {t}\n@attribute milk {t}\n@attribute eggs {t}\n"
        "@attribute jam {t}\n@data\nt,t,?,?\nt,?,t,t\n?,t,?,?",
    ],
)
def test_every_way_of_writing_baskets_gives_the_same_result(text):
    assert read_baskets(text) == EXPECTED


def test_arff_may_declare_flags_and_a_category():
    text = "@relation r\n@attribute tea {t}\n@attribute jam {t}\n@attribute total {low,high}\n"
    baskets = read_baskets(text + "@data\nt,?,low\n?,t,low\nt,t,high")
    assert baskets == [["tea", "total=low"], ["jam", "total=low"], ["tea", "jam", "total=high"]]


def test_a_workbook():
    book = openpyxl.Workbook()
    for row in [["TID", "Items"], *([i, ", ".join(b)] for i, b in enumerate(EXPECTED))]:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    assert read_baskets(buffer.getvalue()) == EXPECTED


@pytest.mark.parametrize(
    ("text", "baskets"),
    [
        ("1 2 5\n2 4\n2 3\n", ["1 2 5", "2 4", "2 3"]),
        ("I1,I2\nI3,I2\nI2,I4\n", ["I1 I2", "I3 I2", "I2 I4"]),
        ("100 1 3\n200 2 3\n300 1\n", ["1 3", "2 3", "1"]),
        ("1: 3 4\n2: 1 3\n3: 2\n", ["3 4", "1 3", "2"]),
        ("items\n1 3 4\n2 1 3\n3 2\n", ["1 3 4", "2 1 3", "3 2"]),
        ("item1,item2\nitem2,item3\n", ["item1 item2", "item2 item3"]),
        ("caviar\ntea,jam\ntea\n", ["caviar", "tea jam", "tea"]),
        ("order,product\n1,10\n1,20\n2,10\n2,1\n", ["10 20", "10 1"]),
        ("T1 10\nT1 20\nT2 10\nT2 30\n", ["10 20", "10 30"]),
        ("TID,Items,,\nT1,5,,\nT2,3,6,\nT3,3,4,5\n", ["5", "3 6", "3 4 5"]),
        ("TID 1 2 3\nT1 1 0 1\nT2 0 1 1\n", ["1 3", "2 3"]),
        (
            "38 39 48\n32 41 59 60\n3 39\n63 64 65 66 67\n",
            ["38 39 48", "32 41 59 60", "3 39", "63 64 65 66 67"],
        ),
        ("10 ACD\n20 BCE\n30 BE\n", ["A C D", "B C E", "B E"]),
        ("T1: a\nT2:\nT3: a, b\n", ["a", "", "a b"]),
        ("a|b,$$$\nNone,NA,<b>\n", ["a|b $$$", "None NA <b>"]),
        ("id,sky,wind\n1,no,no\n2,sun,no\n", ["sky=no wind=no", "sky=sun wind=no"]),
    ],
)
def test_no_item_is_taken_for_an_id_or_a_header(text, baskets):
    assert read_baskets(text) == [basket.split() for basket in baskets]


def test_an_item_may_have_several_words():
    assert read_baskets("whole milk,tea\nwhole milk\n") == [["whole milk", "tea"], ["whole milk"]]
    assert read_baskets("1,whole milk\n1,tea\n2,tea\n") == [["whole milk", "tea"], ["tea"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 3 4\n2 1 3\n3 2\n", "Line 1 .* could be an ID or an item"),
        ("Ann,tea\nAnn,jam\nBo,tea\nBo,egg\nCy,tea\n", "a basket, or an ID and one item"),
        ("A corner shop\n\ntea,jam\ntea\negg,tea\n", "Line 1 .* a title .* or a basket"),
        ("T1: a, b\nT2: b\nT1: c, d\n", "Line 3 .* same ID as line 1"),
        ("T1: a, b\nT2: b\nc, d\nT3: a\n", "Line 3 .* no ID"),
        ("id,item\n1,a\n,b\n2,a\n", "Line 3 .* no ID"),
        ("1 MONKEY\n2 COOKIE\n", "Put spaces between the items"),
        ("1,0,1\n0,1,1\n", "only 0s and 1s"),
        ("order,size,kind\n1,big,a\n1,small,b\n", "layout='long'"),
        ("baskets.txt", "There is no file"),
        (",,\n,,\n", "nothing to read"),
    ],
)
def test_ambiguous_input_is_rejected_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read_baskets(text)


ITEMS = st.sampled_from(["tea", "whole milk", "<b>", "$$$", "crème", "x_1"])


@given(st.lists(st.lists(ITEMS, min_size=2, unique=True), min_size=2, max_size=8))
def test_random_baskets_round_trip(baskets):
    id_lists = "".join(f"T{i}: {', '.join(basket)}\n" for i, basket in enumerate(baskets))
    long = "".join(f"{i};{item}\n" for i, basket in enumerate(baskets) for item in basket)
    ragged = "items\n" + "".join("\t".join(basket) + "\n" for basket in baskets)
    assert read_baskets(long) == baskets
    for text, layout in ((id_lists, "id-lists"), (ragged, "lists")):
        try:
            actual = read_baskets(text)
        except AmbiguousInputError as error:  # such as an item that starts every list
            assert next(iter(error.choices)) == layout
            actual = read_baskets(text, layout=layout)
        assert actual == baskets


@given(st.text('ab12 ,;|\t\n\n"-.:{}()?', max_size=60))
def test_any_text_gives_a_result_or_an_input_error(text):
    for reader in (read_table, read_baskets):
        with contextlib.suppress(InputError):
            assert len(reader(io.StringIO(text)))


@pytest.mark.parametrize(
    "text",
    [
        "TID date items\nT1 10/15/99 {a, b}\nT2 10/19/99 {b, c}",
        "Customer ID\tTransaction ID\tItems Bought\n1\t01\t{a, b}\n1\t24\t{b, c}",
    ],
)
def test_dates_and_customers_are_not_items(text):
    assert read_baskets(text) == [["a", "b"], ["b", "c"]]


ORDERS = "order,item,n\n1,tea,2\n1,jam,{}\n2,tea,1\n2,egg,6\n3,jam,1\n"
ALL_ROWS = [["tea", "jam"], ["tea", "egg"], ["jam"]]


@pytest.mark.parametrize("quantity", ["0", "0.0", "-1", "0 kg"])
def test_a_quantity_of_zero_or_less_is_a_question(quantity):
    text = ORDERS.format(quantity)
    with pytest.raises(AmbiguousInputError, match=r"Line 3 .* 0 or less in column 'n'") as caught:
        read_baskets(text)
    assert (caught.value.option, list(caught.value.choices)) == ("quantity_column", ["n", False])
    assert read_baskets(text, quantity_column=False) == ALL_ROWS
    baskets = read_baskets(text, quantity_column="n")
    assert baskets == [["tea"], ["tea", "egg"], ["jam"]]
    assert any(note.startswith(f"Line 3 (1 | jam | {quantity}) is skip") for note in baskets.notes)


@pytest.mark.parametrize("quantity", ["3", "0.5", ""])
def test_a_positive_or_missing_quantity_needs_no_question(quantity):
    assert read_baskets(ORDERS.format(quantity)) == ALL_ROWS


def test_each_column_with_some_zeros_may_be_the_quantity():
    text = "id,item,a,b,c\n1,tea,2,0,0\n1,jam,1,5,0\n2,tea,1,0,0\n2,egg,6,0,0\n3,jam,0,5,0\n"
    with pytest.raises(AmbiguousInputError) as caught:
        read_baskets(text)
    assert list(caught.value.choices) == ["a", "b", False]
    assert read_baskets(text, quantity_column="a") == [["tea", "jam"], ["tea", "egg"], []]


def test_an_unknown_quantity_column_is_rejected():
    with pytest.raises(InputError, match=r"no column 'item'\. The choices are 'n'"):
        read_baskets(ORDERS.format(0), quantity_column="item")


def format_orders(template, header):
    """Return a long table in which each row has only the fields that `template` names."""
    rows = ["1 tea 2", "1 jam 1", "2 tea 1", "2 egg 6", "2 jam 1", "3 jam 3", "3 egg 2"]
    return "\n".join([header, *(template.format(*row.split()) for row in rows)])


@pytest.mark.parametrize("options", [{}, {"layout": "long"}])
@pytest.mark.parametrize(
    ("header", "template", "name"),
    [
        ("order,product", ",{1}", "order"),
        ("order,product", "{0},", "product"),
        ("order,product,n", ",{1},{2}", "order"),
        ("order,product,n", "{0},,{2}", "product"),
    ],
)
def test_an_empty_id_or_item_column_is_named(header, template, name, options):
    with pytest.raises(InputError, match=f"'{name}' is empty.* [Rr]efill it"):
        read_baskets(format_orders(template, header), **options)


@pytest.mark.parametrize(
    ("header", "template"),
    [("order", "{0}"), ("product", "{1}"), ("product,n", "{1},{2}"), ("order,n", "{0},{2}")],
)
def test_a_removed_id_or_item_column_is_named_as_a_cause(header, template):
    with pytest.raises(InputError, match="column of transaction IDs or of items is missing, add"):
        read_baskets(format_orders(template, header))


def test_an_empty_quantity_column_is_skipped():
    baskets = read_baskets(format_orders("{0},{1},", "order,product,n"))
    assert baskets == [["tea", "jam"], ["tea", "egg", "jam"], ["jam", "egg"]]
