"""Lost line breaks, names of several words, arrays, blocks side by side and ambiguous numbers."""

import pytest
from readers.helpers import read_columns

from handout_ml import InputError, read_baskets
from handout_ml.readers import AmbiguousInputError, NonNumericValueError, PastedText

WEATHER = "\nD1 Sunny Weak No\nD2 Sunny Strong No\nD3 Rain Weak Yes\nD4 Rain Strong No"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x 1 5 3 y 4 5 9", {"x": [1, 5, 3], "y": [4, 5, 9]}),
        ("x = 1 5 3\ny = 4 5 9", {"x": [1, 5, 3], "y": [4, 5, 9]}),
        ("n u v A 1 2 B 7 4", {"n": ["A", "B"], "u": [1, 7], "v": [2, 4]}),
        ("u v A 1 2 B 7 4", {"id": ["A", "B"], "u": [1, 7], "v": [2, 4]}),
        ("0 1 -> 1\n1 1 -> 0", {"x1": [0, 1], "x2": [1, 1], "x3": [1, 0]}),
        ("u,v,u,v\n1,2,5,6\n3,4,,", {"u": [1, 3, 5], "v": [2, 4, 6]}),
        ("u,v\n1/2,3\n−3/4,1\n2,5", {"u": [0.5, -0.75, 2], "v": [3, 1, 5]}),
        ("(1/2, 3) (1, 1/4)", {"x1": [0.5, 1], "x2": [3, 0.25]}),
        ("Week 1 2 4\nUnits sold 5 7 9", {"Week": [1, 2, 4], "Units sold": [5, 7, 9]}),
        ("c u\nNew York 8\nGiza 4", {"c": ["New York", "Giza"], "u": [8, 4]}),
        ("u: 2, 3, 5\nv (of 10): 4, 5, 7", {"u": [2, 3, 5], "v (of 10)": [4, 5, 7]}),
        (
            "<sun, hot>, no\n<sun, dry>, no",
            {"x1": ["sun"] * 2, "x2": ["hot", "dry"], "x3": ["no"] * 2},
        ),
        ("Data\nu: 2, 3, 5, 6\nv: 4, 5, 7, 9", {"u": [2, 3, 5, 6], "v": [4, 5, 7, 9]}),
        ("age=25, c=no\nage=40, c=yes", {"age": [25, 40], "c": ["no", "yes"]}),
        (
            "\\begin{tabular}{cc}\n\\hline\n$x_1$ & \\textbf{y} \\\\ \\hline\n"
            "1 & 5\\% \\\\\n$-2$ & 7\\% \\\\\n\\end{tabular}",
            {"x_1": [1, -2], "y": [5, 7]},
        ),
        ("X = np.array([[1, 2],\n   [1, 4],\n   [9, 0]])", {"x1": [1, 1, 9], "x2": [2, 4, 0]}),
        ("Given: {2, 4, 10}, k = 2", {"x1": [2, 4, 10]}),
        (
            "Tree 1: [0.2, 0.8]\nTree 2: [0.6, 0.4]",
            {"id": ["Tree 1", "Tree 2"], "x1": [0.2, 0.6], "x2": [0.8, 0.4]},
        ),
        (
            "• 正：a=(1,2)，b=(2,3)\n• 负：c=(2,1)，d=(3,2)",
            {"id": list("abcd"), "x1": [1, 2, 2, 3], "x2": [2, 3, 1, 2], "x3": list("正正负负")},
        ),
        ("p\tu\tv\nA\t0,4\t0,5\nB\t0,2\t1,5", {"p": ["A", "B"], "u": [0.4, 0.2], "v": [0.5, 1.5]}),
        ("u,v\n24/7,3\nday,1\nnight,5", {"u": ["24/7", "day", "night"], "v": [3, 1, 5]}),
    ],
)
def test_the_rows_are_restored(text, expected):
    assert read_columns(PastedText(text)) == expected


@pytest.mark.parametrize("text", ["x 1 2 3 4 y 4 5 6", "u v c 1 2 yes 3 4 no"])
def test_a_ragged_line_is_rejected(text):
    with pytest.raises(InputError, match="lost its line breaks"):
        read_columns(PastedText(text))


def test_a_table_is_not_the_title_of_one_point():
    text = "age,risk\n25,low\n40,high\n31,low\nClassify (35 years)"
    with pytest.raises(AmbiguousInputError, match="footer_rows=1"):
        read_columns(text)


def test_a_category_is_not_joined_to_a_name():
    with pytest.raises(InputError, match="has 5 values"):
        read_columns("name sex height size\nAl M 1.6 m S\nBo M 2 m L\nDi F 1.9 m L")


def test_a_header_with_too_many_words_can_be_skipped():
    text = "Height T Shirt Size\n158 M\n160 M\n170 L"
    with pytest.raises(AmbiguousInputError, match="title_rows=1"):
        read_columns(text)
    assert read_columns(text, title_rows=1) == {"x1": [158, 160, 170], "x2": ["M", "M", "L"]}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("d(A,B) = 2, d(A,C) = 6\nd(B,C) = 5", {}),
        ("from,to,km\nA,B,2\nA,C,6\nC,B,5", {}),
        ("A B C\nA ∞ 2 6\nB 2 ∞ 5\nC 6 5 ∞", {}),
        ("A–B 2, A–C 6, B–C 5", {}),
        ("D = [[0, 2, 6],\n[2, 0, 5],\n[6, 5, 0]]", {}),
        ("A B C\nA 0 2 6\nB 2 0 5\nC 6 5 0\nTable 4. Distances", {"footer_rows": 1}),
    ],
)
def test_distances_become_a_matrix(text, options):
    if options:
        with pytest.raises(AmbiguousInputError, match="footer_rows=1"):
            read_columns(text)
    columns = read_columns(PastedText(text), layouts=["rows", "points", "distances"], **options)
    assert list(columns.values()) == [[0, 2, 6], [2, 0, 5], [6, 5, 0]]


def test_a_missing_pair_is_rejected():
    with pytest.raises(InputError, match="distances from 'C'"):
        read_columns("A B 2\nA C 6\nA D 9\nB C 5\nB D 8", layouts=["rows", "distances"])


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        ("1,234 2,567", ".", [1234, 2567]),
        ("1,234 2,567", ",", [1.234, 2.567]),
        ("2.104 852", ",", [2104, 852]),
        ("40,000 60,000", None, [40000, 60000]),
        ("1.414 1.732", None, [1.414, 1.732]),
        ("1,234 1,234,567", None, [1234, 1234567]),
    ],
)
def test_an_unknown_decimal_mark_is_a_question(cells, decimal, expected):
    text = "c\tv\n" + "".join(f"a\t{cell}\n" for cell in cells.split())
    if decimal:
        with pytest.raises(AmbiguousInputError, match="no number shows the decimal mark"):
            read_columns(text)
    assert read_columns(text, decimal=decimal)["v"] == expected


def test_numbered_items_are_not_ids():
    assert list(read_baskets(PastedText("I1 I2 I3 I4"), header=False)) == [["I1", "I2", "I3", "I4"]]


@pytest.mark.parametrize("header", [None, True])
def test_a_name_of_two_words_does_not_shift_the_header(header):
    with pytest.raises(AmbiguousInputError, match="'Outlook' to the column that starts with 'D1'"):
        read_columns("Outlook Wind Play Tennis" + WEATHER, header=header)
    assert read_columns("Outlook Wind Play_Tennis" + WEATHER)["Outlook"][0] == "Sunny"
    assert read_columns("Day Outlook Wind Play" + WEATHER)["Outlook"][0] == "Sunny"


@pytest.mark.parametrize("repeat_count", [1, 200])
def test_a_column_of_only_fractions_is_a_question(repeat_count):
    text = "u,v\n" + "1/2,3\n1/4,1\n" * repeat_count
    with pytest.raises(NonNumericValueError, match="fractions, dates or codes") as caught:
        read_columns(text)
    assert caught.value.column == "u"
    assert read_columns(text, numeric="u")["u"][:2] == [0.5, 0.25]
    assert read_columns(text, text="u")["u"][:2] == ["1/2", "1/4"]
