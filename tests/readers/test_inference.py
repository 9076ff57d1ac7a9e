"""Sources whose reading depends on their values, in English, Arabic and Chinese."""

import contextlib
import io
import zipfile

import pandas as pd
import pytest
from openpyxl.styles import Font
from readers.helpers import build_workbook, read_columns, to_lines
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from handout_ml import InputError, read_baskets, read_table
from handout_ml.readers import (
    AmbiguousInputError,
    NonNumericValueError,
    PastedText,
    basket_rows,
    formats,
    parse_baskets,
    parse_table,
)
from handout_ml.readers.columns import merge_spellings, parse_value
from handout_ml.readers.points import parse_points

CONFUSION_LAYOUTS = ["rows", "sideways", "counts"]
POINTS = {"id": ["A1", "A2", "A3"], "x1": [2, 2, 8], "x2": [10, 5, 4]}
SERIES = {"x": [1, 2, 3, 4], "y": [2, 4, 5, 4]}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "天气,温度,湿度,打球 / 晴,30,高,否 / 阴,28,高,是 / 雨,20,正常,是"),
        ("cp1256", "العمر,الدخل,يشتري / 25,مرتفع,لا / 35,متوسط,نعم / 45,منخفض,نعم"),
        ("cp1256", "الاسم,الحالة,المنطقة / علي,أ,شمال / منى,م,جنوب / عمر,أ,شمال"),
    ],
)
def test_excel_csv_in_a_regional_code_page(encoding, text):
    table = read_table(to_lines(text).encode(encoding))
    assert table.to_csv(index=False, lineterminator="\n") == to_lines(text)
    assert "The file is decoded as" in table.attrs["notes"][0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_after_a_megabyte(encoding, tmp_path):
    (path := tmp_path / "late.csv").write_text("a,b\n" + "tea,1\n" * 200_000 + "café,2\n", encoding)
    assert read_table(path).iloc[-1].tolist() == ["café", 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("年龄，购买 / 25，否 / 35,是", {"年龄": [25, 35], "购买": ["否", "是"]}),
        ("العمر، الفئة / 25، لا / 35، نعم", {"العمر": [25, 35], "الفئة": ["لا", "نعم"]}),
        ("n,评论 / 1,好，便宜 / 2,差，贵", {"n": [1, 2], "评论": ["好，便宜", "差，贵"]}),
        ("a,b / ١٫٧٥,٧٠ / ١٫٦٢,٥٥", {"a": [1.75, 1.62], "b": [70, 55]}),
        ('a,b / 25,"￥4,000" / 35,"￥8,500"', {"a": [25, 35], "b": [4000, 8500]}),
        ("a\tb / 25岁\t٤٬٠٠٠ ج.م / 35岁\t٦٬٠٠٠ ج.م", {"a": [25, 35], "b": [4000, 6000]}),
        ("a,b / 1st,5 / 2nd,7", {"a": ["1st", "2nd"], "b": [5, 7]}),
        ("风,打球 / 强,是 / 弱,是 / 强,？", {"风": ["强", "弱", "强"], "打球": ["是", "是", None]}),
        ("|a|b| / |---|---| / |+|+| / | - | - |", {"a": ["+", "-"], "b": ["+", "-"]}),
        ("|a|b| / |-|-| / | - | - | / |+|+|", {"a": ["-", "+"], "b": ["-", "+"]}),
        ("g,c / AA,1 / Aa,2 / aa,4", {"g": ["AA", "Aa", "aa"], "c": [1, 2, 4]}),
        ("g,c / Yes,1 / yes,2 / YES,4", {"g": ["Yes"] * 3, "c": [1, 2, 4]}),
        ("c,2019,2020 / Egypt,5.6,3.6", {"c": ["Egypt"], "2019": [5.6], "2020": [3.6]}),
        (
            'n,r / 1,"Good, cheap, fast. / Yes" / 2,Bad',
            {"n": [1, 2], "r": ["Good, cheap, fast. Yes", "Bad"]},
        ),
        (
            '"Income / (EGP, monthly)",buys / 4000,no',
            {"Income (EGP, monthly)": [4000], "buys": ["no"]},
        ),
        (
            "id,x / 110101199003071234,1 / 110101199003071235,2 / ,4",
            {"id": ["110101199003071234", "110101199003071235", None], "x": [1, 2, 4]},
        ),
        ("A1（2，10），A2（2，5） / A3（8，4）", POINTS),
        ("A1: 2, 10 / A2: 2, 5 / A3: 8, 4", POINTS),
        ("Cluster these (x, y) points: / A1(2, 10), A2(2, 5) and A3(8, 4).", POINTS),
        (
            "+: (3,4) (2,2) / −: (2,1) (4,3)",
            {"x1": [3, 2, 2, 4], "x2": [4, 2, 1, 3], "x3": list("++--")},
        ),
        ("(3,3) +1, (1,1) −1", {"x1": [3, 1], "x2": [3, 1], "x3": [1, -1]}),
        ("x 0.5 3 4.5 4.6 / y - - + +", {"x": [0.5, 3, 4.5, 4.6], "y": list("--++")}),
        ("x 1 2 3 4 / y 2 4 5 4", SERIES),
        ("x: 1, 2, 3, 4 / y: 2, 4, 5, 4", SERIES),
        ("x = [1, 2, 3, 4] / y = [2, 4, 5, 4]", SERIES),
        ("a - b - c / 1 - Rich - Stay in", {"a": [1], "b": ["Rich"], "c": ["Stay in"]}),
        ("A1 2 10 / A2 2 5 / A3 8 4", POINTS),
        (
            "n,a,b / Al,80,90 / Bo,70,60 / Cy,95,99",
            {"n": ["Al", "Bo", "Cy"], "a": [80, 70, 95], "b": [90, 60, 99]},
        ),
        ("2 6 10 14", {"x1": [2, 6, 10, 14]}),
        ("Obs. x y / 1 2 3 / 2 5 5 / 3 9 1", {"Obs.": [1, 2, 3], "x": [2, 5, 9], "y": [3, 5, 1]}),
        (
            "@relation r / @attribute 'driver\\'s age' numeric % years / "
            "@attribute b {'x y', \"z\", Z} / @data / 18\t'x y' % comment / 24, \"z\" / 44 Z",
            {"driver's age": [18, 24, 44], "b": ["x y", "z", "Z"]},
        ),
    ],
)
def test_a_table_has_its_expected_values(text, expected):
    assert read_columns(to_lines(text)) == expected


@pytest.mark.parametrize(
    ("text", "option", "value", "shape"),
    [
        ("姓名,语文,数学 / 张三,80,90 / 李四,70,60 / 合计,150,150", "footer_rows", 1, (2, 3)),
        ("name,a,b / Al,80,90 / Bo,70,60 / Cy,90,90 / Average,80,80", "footer_rows", 1, (3, 3)),
        ("a,b / sun,no / rain,no / sun,yes / Source: Q 1986,", "footer_rows", 1, (3, 2)),
        ("a b c / sun x no / rain x no / sun x yes / Source: Q 1986", "footer_rows", 1, (3, 3)),
        *(
            (f"name,a,b / Al,80,90 / Bo,70,60 / Cy,90,85 / {total}", "footer_rows", 1, (3, 3))
            for total in [
                "Total,240,23",
                "Total,230,245",
                "الكل,999,999",
                ",24,235",
                "Σ,241,",
                "Total,250,23",
            ]
        ),
        ("name,a,b / Al,80,90 / Bo,70,60 / Total,150,15", "footer_rows", 1, (2, 3)),
        ("name,a / Al,80 / Bo,70 / Total,155", "footer_rows", 1, (2, 2)),
        ("n,a / P1,80 / P2,70 / P3,90 / Total,50", "footer_rows", 1, (3, 2)),
        ("a,b,n / 80,90,Al / 70,60,Bo / 90,85,Cy / 240,235,All", "footer_rows", 1, (3, 3)),
        ("i x y / 1 1 2 / 2 2 5 / 3 3 5 / Σ 6 12", "footer_rows", 1, (3, 3)),
        ("a,b / 4,7 / 5,2 / 9,6 / 18,15", "footer_rows", 1, (3, 2)),
        ("job age n / a old 30 / b old 40 / a new 6 / Total 76", "footer_rows", 1, (3, 3)),
        ("sky,play / sun,no / rain,yes", "header", True, (2, 2)),
        ("cat,mammal / eagle,bird / owl,bird / cod,fish / eel,fish", "header", False, (5, 2)),
        ("Sunny,Hot,No / Rain,Mild,Yes / Overcast,Cool,Yes", "header", False, (3, 3)),
        ("sky,wind,air,play / sun,a,b,play / sun,a,b,rest", "header", True, (2, 4)),
        ("age loan / 25 40.000 / 35 60.500", "decimal", ",", (2, 2)),
        ("sky / play / sun / no / rain / yes / sun / yes", "column_count", 2, (3, 2)),
        ("x / y / 1 / 2 / 3 / 4 / 5 / 7", "column_count", 2, (3, 2)),
        ("Color Is Stolen / 1 Red Yes / 2 Red No / 3 Blue No", "title_rows", 1, (3, 3)),
        ("A1 2,10 / A2 2,5 / A3 8,4", "layout", "points", (3, 3)),
        ("n 1 2 3 4 5 / x 0 1 2 3 4 / y 1 1 -1 -1 1", "layout", "sideways", (5, 3)),
        ("age,7,b / 1,2,3 / 4,5,6", "header", True, (2, 3)),
        ("x / 1,5 / 2,5", "delimiter", "", (2, 1)),
    ],
)
def test_an_ambiguous_table_names_the_option_that_resolves_it(text, option, value, shape):
    with pytest.raises(AmbiguousInputError) as caught:
        read_table(to_lines(text))
    assert caught.value.option == option
    assert f"{caught.value.choices[value]} ({option}={value!r})" in str(caught.value)
    assert read_table(to_lines(text), **{option: value}).shape == shape


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "a\tb\tc / discrete\tdiscrete\tdiscrete / \t\tclass / p\tq\tr / p\ts\tt",
            "Line 2 .* types",
        ),
        ("A1 2, 10) / A2 (2, 5) / A3 (8, 4)", "Line 1 .* brackets"),
        ("A1 (2, 10 / A2 (2, 5) / A3 (8, 4)", "Line 1 .* brackets"),
        ("A1 (2, 10) / A2 (2, 5) / A3 (8, 4", "Line 3 .* brackets"),
        ("A1 (2, 10), A2 (2, 5, A3 (8, 4)", "Line 1 .* brackets"),
        ("A1: 2, O / A2: 2, 5 / A3: 8, 4", "Line 1 "),
        ("2 1O / 2 5 / 8 4", "Line 1 has '1O'"),
        ("a,b / 8O4,1 / 53,2 / 40,4", "Line 2 has '8O4'"),
        ("0 2 6 9 / 2 0 5 8 / 6 5 0 4 / 9 3 4 0", "Line 2 has '8' .* line 4 has '3'"),
        (",a,b,sum / a,5,1,6 / b,2,7,9 / sum,7,8,16", "Line 4 .* do not add up"),
        ("C,B,A,city / 2,1.5,0,A / 4,0,1.5,B / 0,4,2,C", "Line 1 .* as in a matrix"),
        ("age,income / 25,40,000 / 26,60,000 / 27,80,000", "Line 2 .* has 3 values"),
    ],
)
def test_a_typo_is_rejected_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read_table(to_lines(text))


def test_column_types_and_the_decimal_mark_can_be_overridden():
    text = to_lines("a b / 1.234 5 / 2.567 six / 3.891 7")
    with pytest.raises(NonNumericValueError) as caught:
        read_table(text)
    assert caught.value.column == "b"
    assert read_columns(text, numeric="b", decimal=",") == {
        "a": [1234, 2567, 3891],
        "b": [5, None, 7],
    }
    notes = read_table(text, numeric=["B"]).attrs["notes"]
    assert "In 'a', 1.234 is read as 1.234 (decimal='.')." in notes
    assert "In 'b', these are read as missing: 'six'." in notes


@pytest.mark.parametrize(
    "options",
    [{"layout": "long"}, {"decimal": ";"}, {"title_rows": -1}, {"header": 1}, {"text": ["z"]}],
)
def test_an_invalid_option_is_rejected(options):
    with pytest.raises(InputError):
        read_table("a,b\n1,2\n", **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (f"{name},x,y / 1,7,3 / 2,5,5 / 3,9,1", [name])
            for name in ["Obs.", "Roll No.", "Customer No", "Applicant", "编号", "م"]
        ),
        ("编号 色泽 好瓜 / 1 青绿 是 / 2 乌黑 是 / 3 青绿 否 / 9 乌黑 否 / 10 青绿 否", ["编号"]),
        ("الفئة العمر الرقم / لا 25 1 / نعم 35 2 / نعم 45 3", ["الرقم"]),
        ("1. (2,10) / 2. (2,5) / 3. (8,4)", ["id"]),
        ("(1,10) / (2,5) / (3,4) / (4,4)", []),
        ("x1 x2 y / 1 2 + / 2 3 + / 3 1 -", []),
        ("age loan y / 25 2 + / 26 3 + / 27 1 -", []),
        ("model Weight (w) yes / tree 0.6 0.3 / knn 0.2 0.6 / line 0.2 0.9", ["model"]),
    ],
)
def test_an_id_is_recognized_by_its_values(text, expected):
    roles = parse_table(to_lines(text)).roles
    assert [name for name, role in roles.items() if role == "id"] == expected


@pytest.mark.parametrize(
    "text",
    [
        "0.3 0.4 0.7 / 0.3 0.5 0.8 / 0.4 0.5 0.45 / 0.7 0.8 0.45",
        "\t0.3\t0.4\t0.7 / 0.3\t\t0.5\t0.8 / 0.4\t0.5\t\t0.45 / 0.7\t0.8\t0.45\t",
        "0.3 / 0.4 0.5 / 0.7 0.8 0.45",
    ],
)
def test_a_distance_matrix_needs_no_labels_and_no_diagonal(text):
    result = parse_table(to_lines(text))
    assert result.layout == "distances"
    assert linkage(squareform(result.table), "complete")[:, 2].tolist() == [0.3, 0.45, 0.8]


def test_an_error_in_a_sideways_table_names_the_source_column():
    with pytest.raises(InputError, match="Column 4 has '3O' in column 'x'"):
        read_table(to_lines("x 1 2 3O 4 / y 2 4 5 4"), layout="sideways")


def test_a_triangle_of_fractions_that_breaks_the_triangle_inequality_is_ambiguous():
    text = "  A B C\nB 0.9\nC 0.1 0.7\nD 0.65 0.6 0.4"
    with pytest.raises(AmbiguousInputError) as caught:
        read_table(text)
    assert list(caught.value.choices) == ["distances", "similarities"]
    assert read_table(text, layout="distances").loc["A"].tolist() == [0, 0.9, 0.1, 0.65]
    assert read_table(text, layout="similarities").loc["A"].tolist() == [1, 0.9, 0.1, 0.65]


def test_a_similarity_matrix_gets_a_diagonal_of_ones():
    table = read_table(to_lines("0.1 0.41 0.55 / 0.64 0.47 / 0.44"), layout="similarities")
    assert table.iloc[1].tolist() == [0.1, 1, 0.64, 0.47]


def test_four_rows_under_a_header_are_not_labelled_counts():
    text = to_lines("true pred count / a a 7 / a b 1 / b a 2 / b b 10")
    assert read_columns(text, layouts=CONFUSION_LAYOUTS)["count"] == [7, 1, 2, 10]


def test_three_rows_of_two_numbers_may_be_distances():
    with pytest.raises(AmbiguousInputError, match="three points, or three distances"):
        parse_table(to_lines("1 2 / 1 4 / 2 4"), layouts=["rows", "distances"])


def test_the_method_narrows_the_layouts():
    assert parse_table("75 5\n5 15").layout == "rows"
    assert parse_table("75 5\n5 15", layouts=CONFUSION_LAYOUTS).layout == "counts"
    with pytest.raises(InputError, match="a distance matrix, which this method cannot use"):
        parse_table(to_lines("A B C / A 0 / B 1 0 / C 2 4 0"), layouts=["rows", "points"])


@pytest.mark.parametrize(
    ("text", "labels", "axis_names"),
    [
        ("Real: 1 Real: 0 / Guess: 1 75 5 / Guess: 0 6 15", ["1", "0"], ("Guess", "Real")),
        (",预测为正,预测为负 / 实际为正,75,5 / 实际为负,6,15", ["正", "负"], ("实际为", "预测为")),
        ("yes no Total / yes 75 5 80 / no 6 15 21 / Total 81 20 101", ["yes", "no"], (None, None)),
    ],
)
def test_a_table_of_counts_has_labels_and_no_totals(text, labels, axis_names):
    table = parse_table(to_lines(text), layouts=CONFUSION_LAYOUTS).table
    assert table.to_numpy().tolist() == [[75, 5], [6, 15]]
    assert list(table.index) == list(table.columns) == labels
    assert (table.index.name, table.columns.name) == axis_names


@pytest.mark.parametrize(
    "text",
    ["TP 22, TN 18, FP 12, FN 47", "TP=22 / TN=18 / FP=12 / FN=47", "TP,TN,FP,FN / 22,18,12,47"],
)
def test_labelled_counts_become_one_row(text):
    expected = {"TP": [22], "TN": [18], "FP": [12], "FN": [47]}
    assert read_columns(to_lines(text), layouts=CONFUSION_LAYOUTS) == expected


@pytest.mark.parametrize("delimiter", [" ", "\t"])
def test_a_cell_of_neighbors_becomes_one_column_for_each(delimiter):
    text = "object|near|label / x1|x2, x3|-1 / x2|x1, x3|1 / x3|x2, x1|1".replace("|", delimiter)
    assert read_table(to_lines(text)).iloc[2].tolist() == ["x3", "x2", "x1", 1]


def test_a_merged_cell_fills_its_rows():
    rows = [["sky", "wind"], ["sun", "weak"], [None, "strong"], ["rain", "weak"]]
    data = build_workbook(rows, edit=lambda sheet: sheet.merge_cells("A2:A3"))
    assert read_columns(data)["sky"] == ["sun", "sun", "rain"]


def test_formatted_empty_cells_and_comment_rows_are_not_data():
    def format_last_column(sheet):
        for line in range(1, 200):
            sheet[f"XFD{line}"].font = Font(bold=True)

    rows = [["# exported"], ["# by hand"], ["a", "b"], ["p", "q"], ["p", "q"]]
    assert read_columns(build_workbook(rows, edit=format_last_column)) == {
        "a": ["p", "p"],
        "b": ["q", "q"],
    }


def test_a_sheet_is_selected_by_name():
    def add_sheet(sheet):
        other = sheet.parent.create_sheet("Test")
        other.append(["c"])
        other.append([9])

    data = build_workbook([["a", "b"], [1, 2], [3, 4]], edit=add_sheet)
    assert read_columns(data, sheet="test") == {"c": [9]}


@pytest.mark.parametrize(("saved_result", "is_valid"), [(0, False), (3, True)])
def test_formulas_that_all_store_zero_are_rejected(saved_result, is_valid):
    source = zipfile.ZipFile(io.BytesIO(build_workbook([["a", "b", "c"], [1, 2, "=A2+B2"]])))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            xml = source.read(name).decode().replace("<v></v>", "<v />").replace("<v/>", "<v />")
            archive.writestr(name, xml.replace("<v />", f"<v>{saved_result}</v>"))
    if is_valid:
        assert read_columns(buffer.getvalue())["c"] == [3]
    else:
        with pytest.raises(InputError, match=r"Line 2 holds the formula =A2\+B2"):
            read_table(buffer.getvalue())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TID | Items / 1 | {a,d,e} / 2 | {a,b}", "a d e / a b"),
        ("T1 bread, milk / T2: bread, jam / T3: milk, tea", "bread milk / bread jam / milk tea"),
        (
            "@relation s / @attribute bread {t} / @attribute milk {t} / "
            "@attribute total {low,high} / @data / t,t,high / ?,t,low",
            "bread milk total=high / milk total=low",
        ),
        (
            "2016-10-30,09:58:11,1,Bun / 2016-10-30,10:05:34,2,Tea / 2016-10-30,10:05:34,2,Jam",
            "Bun / Tea Jam",
        ),
        ("Bill;Name;Price / 536365;CUP;2,55 / 536365;JUG;3,39 / C536379;CUP;2,55", "CUP JUG / CUP"),
        (
            "订单号,商品,数量, / １,牛奶,1, / 1,面包,2, / 2,面包,1, / 2,啤酒,1,",
            "牛奶 面包 / 面包 啤酒",
        ),
        ("1E+00,tea / 1E+00,jam / 2E+00,tea / 1.1E+01,egg", "tea jam / tea / egg"),
        ("1,tea / 1E+00,jam / 2.0,tea / 2,egg", "tea jam / tea egg"),
        (
            "Bill;Name;N / 536.365;CUP;6 / 536.365;JUG;6 / 536.366;CUP;6 / 536.366;POT;1",
            "CUP JUG / CUP POT",
        ),
        ("Price;Name;Bill / 2,55;CUP;7 / 3,39;JUG;7 / 2,55;CUP;8", "CUP JUG / CUP"),
        ("a,b,c / ,x,p / ,x,q / ,y,p / ,y,q", "b=x c=p / b=x c=q / b=y c=p / b=y c=q"),
        ("n,item,bill / 6,a,71 / 6,b,71 / 6,c,72 / 1,a,72 / 2,a,73 / 2,b,73", "a b / c a / a b"),
        ("1.0,I1 / 1.0,I2 / 2.0,I1", "I1 I2 / I1"),
        ("خبز، حليب / حليب، شاي، سكر", "خبز حليب / حليب شاي سكر"),
        ("T1：牛奶、面包 / T2：面包、啤酒。", "牛奶 面包 / 面包 啤酒"),
        ("a,b,c / 1.0,1.0,0.0 / 0.0,1.0,1.0", "a b / b c"),
        ("a,b,c / 2,1,0 / 0,1,1 / 1,0,3", "a b / b c / a c"),
        ("TID\ta\tb\tc / 1\t√\t√\t / 2\t√\t\t√", "a b / a c"),
        (
            "x,y,z / a,b,c / a,c,d / b,c,d / a,d,e / b,a,e",
            "x y z / a b c / a c d / b c d / a d e / b a e",
        ),
        ('Items,TID / "a, b",T1 / "b, c",T2', "a b / b c"),
        ("T1={a,b}, T2={b,c}", "a b / b c"),
    ],
)
def test_baskets_have_their_expected_items(text, expected):
    assert read_baskets(to_lines(text)) == [basket.split() for basket in expected.split(" / ")]


@pytest.mark.parametrize(
    ("text", "option", "value", "basket_count"),
    [
        ("商品 / 牛奶,面包 / 面包,啤酒", "title_rows", 1, 2),
        ("Products / milk,bread / bread", "title_rows", 1, 2),
        ("a, b / b, c / a, c / min support = 50%", "footer_rows", 1, 3),
        ("tea,jam / tea / Week 2 / jam,egg", "section_titles", True, 3),
        ("tea jam egg / Week 1 / tea egg / Week 2 / jam egg nut / tea", "section_titles", True, 4),
        ("牛奶,面包 / 第二天 / 面包,啤酒 / 啤酒,牛奶", "section_titles", True, 3),
        ("tea,jam / caviar / jam,egg / egg,tea", "section_titles", False, 4),
        ("TID,a,b / Al,1,0 / Bo,1,1 / Cy,1,1 / All,3,2", "footer_rows", 1, 3),
        ("id;name;n / 1;a, b;2 / 1;c;1 / 2;a, b;1 / 2;d;2", "layout", "long", 2),
        (
            "item,n,bill / a,1,71 / b,1,71 / c,1,72 / a,2,72 / a,3,73 / b,3,73",
            "id_column",
            "bill",
            3,
        ),
        ("nut,fig / bun,tea / bun,jam / egg,tea / bun,ham / egg,ham", "layout", "lists", 6),
        ("a,b,c / p,q,r / p, / s,t / u,q,t / u,s,t / p,q / ,r", "layout", "lists", 8),
        ("Ann a b / Bo a c / Cy b c / Di c", "layout", "id-lists", 4),
        ("1,10 / 1,20 / 2,10 / 2,30 / 3,20", "layout", "long", 3),
        (
            "customer,order,item / 1,11,a / 1,11,b / 1,12,c / 2,13,a / 2,13,c",
            "id_column",
            "order",
            3,
        ),
    ],
)
def test_ambiguous_baskets_name_the_option_that_resolves_them(text, option, value, basket_count):
    with pytest.raises(AmbiguousInputError) as caught:
        read_baskets(to_lines(text))
    assert (caught.value.option, value in caught.value.choices) == (option, True)
    assert len(read_baskets(to_lines(text), **{option: value})) == basket_count


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("order,item,quantity", "Line 1 .* only line"),
        ("a,b,c / -,-,- / 2,1,0 / 0,1,1 / 1,0,3", "Line 3 .* quantities"),
        ("{a, b}, {a, c, {b}", "Line 1 .* unmatched bracket"),
        ("1.1E+17,tea / 1.1E+17,jam / 1.2E+17,tea", "Line 1 .* rounded"),
        ("order,item / n/a,tea / 1,jam / 2,tea / 2,egg / 3,jam", "Line 2 .* no ID"),
        ("a,b,c / 2x,1,0 / 0,1,1 / 0,0,3", "Line 2 .* has '2x' for 'a'"),
        ("a,bc / 1,0,1 / 0,1,1 / 1,1,0", "one value for each name"),
        ("a,b,c / 1,0,1 / 0,l,1 / 1,1,0", "Line 3 .* has 'l' for 'b'"),
        (
            "sky,wind,play / sun,cal,m,go / sun,gale,stay / rain,calm,stay / rain,gale,stay",
            "Line 2 .* 4 values",
        ),
    ],
)
def test_a_typo_in_baskets_is_rejected(text, message):
    with pytest.raises(InputError, match=message):
        read_baskets(to_lines(text))


@pytest.mark.parametrize(
    "text",
    [
        "sky,wind,play / sun,calm,go / sun,gale,stay / rain,calm,stay / rain,gale,stay",
        "day,sky,wind / D1,sun,calm / D2,sun,gale / D3,rain,calm / D4,rain,gale",
        "who,tea,jam / Al,yes,no / Bo,no,no / Cy,yes,yes",
        "tea,jam,egg / 1,0,1 / 0,1,1 / 1,1,0",
        "order,item,n / 1,tea,1 / 1,jam,2 / 2,tea,1 / 2,egg,1",
    ],
)
def test_an_extra_line_break_never_turns_a_table_into_lists(text):
    text = to_lines(text)
    expected = parse_baskets(text)
    for index in range(len(text)):
        with contextlib.suppress(InputError):
            result = parse_baskets(f"{text[:index]}\n{text[index:]}")
            assert result.layout == expected.layout, index
            assert len(result.baskets) == len(expected.baskets), index


def test_many_ragged_baskets_are_not_joined():
    assert len(read_baskets("tea,jam\ntea,jam,egg\negg\njam,egg\n" * 2_000)) == 8_000


def test_read_baskets_has_notes():
    assert "These are IDs, and not items: 'T1', 'T2'." in read_baskets("T1: a, b\nT2: b").notes
    assert "Line 2 (monday) shares no item" in read_baskets("tea,jam\nmonday\ntea").notes[0]


def test_pasted_text_is_never_a_path(tmp_path):
    (path := tmp_path / "private.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="no rows follow"):
        parse_table(PastedText(path))


@pytest.mark.parametrize(
    "text",
    [
        "2,5; 7,4; 1,3",
        "(2, 5) (7, 4), (1, 3)",
        "c1=（2，5），c2=（7，4），c3=（1，3）",
        "2 5\n7 4\n1 3",
    ],
)
def test_typed_points(text):
    assert parse_points(text, 2) == [[2, 5], [7, 4], [1, 3]]


@pytest.mark.parametrize("text", ["2,5; 7", "2,5,1", "(2,5) (7,4,1,3)", "2,x"])
def test_a_typed_point_of_the_wrong_width_is_rejected(text):
    with pytest.raises(InputError, match="not a point with 2 coordinates"):
        parse_points(text, 2)


def test_a_typed_value_follows_its_column():
    result = parse_table(to_lines("type;income;size / Sports;125K;1,5 / SUV;70K;2,25"))

    def parse(text, name):
        return parse_value(text, result.table[name], result.formats[name])

    assert [parse(text, "type") for text in ["sports ", "Sprots", "؟"]] == [
        "Sports",
        "Sprots",
        None,
    ]
    assert [parse("100k", "income"), parse("١٠٠", "income"), parse("1,250", "size")] == [
        100,
        100,
        1.25,
    ]
    with pytest.raises(InputError, match="in the unit of 'income'"):
        parse("100000", "income")


def test_spellings_are_merged_across_columns():
    assert merge_spellings(pd.Series(["Yes", "no", "yes", "Yes"])).tolist() == [
        "Yes",
        "no",
        "Yes",
        "Yes",
    ]


def test_cell_column_and_basket_limits(monkeypatch):
    with pytest.raises(InputError, match="limit of 5,000 columns"):
        read_table(to_lines(" / ".join([",".join(["1"] * 5_001)] * 2)))
    monkeypatch.setattr(formats, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="limit of 5 cells"):
        read_table(to_lines("a b / 1 2 / 3 4"))
    monkeypatch.setattr(basket_rows, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="exceed the limit"):
        parse_baskets("a,b\nb,c\n")
