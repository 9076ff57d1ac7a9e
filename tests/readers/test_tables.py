"""Tables as people save, paste and type them."""

import io
import math
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipywidgets import FileUpload
from readers.helpers import build_workbook, read_columns

from handout_ml import InputError, read_table
from handout_ml.readers import parse_table, sources, workbooks

CLEAN = "age,loan,risk\n25,40000,Low\n35,-1.5,High\n45,80000,Low\n"
EXPECTED = {"age": [25, 35, 45], "loan": [40000, -1.5, 80000], "risk": ["Low", "High", "Low"]}
ARFF = """% a remark
@RELATION loans
@attribute age integer
@attribute 'loan' REAL
@attribute risk {Low, 'High'}
@data
25,40000,Low
% another
35,-1.5,'High'
45,80000,Low
"""


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        ARFF,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t\t").replace("25\t", "25"),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", "\xa0"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ",\t"),
        CLEAN.replace(",", " \xa0, "),
        CLEAN.replace(",", ";").replace("1.5", "1,5").replace("0000", "0.000"),
        CLEAN.replace(",", ";").replace("0000", "0\u202f000"),
        CLEAN.replace(",", " ").replace("40000", "$40,000"),
        CLEAN.replace("40000", '"$40,000"'),
        CLEAN.replace("-", "−"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("risk", "risk,"),
        CLEAN.replace("\n35", "\n , ,\n35") + ",,\n",
        CLEAN.replace("80000,Low", "80000, LOW "),
        CLEAN.replace("High", "High\u200b"),
        "\ufeff" + CLEAN,
        f"```csv\n{CLEAN}```",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Loans\n" + CLEAN,
        "Loans,,\n,,\n" + CLEAN,
        "Table 2: loans, by age\n" + CLEAN,
        "Bank loans\nExported,2020-01-01\n\n" + CLEAN,
        "Some bank loans\n" + CLEAN.replace(",", " "),
        "The loans of a small bank\n\n" + CLEAN.replace(",", "   "),
        "Loans\n\n| age | loan | risk |\n|--:|:-|---|\n| 25 | 40000 | Low |\n"
        "| 35 | -1.5 | **High** |\n| 45 | 80000 | Low |",
    ],
)
def test_every_way_of_writing_a_table_gives_the_same_result(text):
    assert read_columns(text) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("word", ["café", "Tromsø", "São João", "Größe", "€", "31–40", "Zoë"])
def test_short_files_in_each_encoding(encoding, word):
    assert read_columns(f"a,b\n{word},1\ntea,2\n".encode(encoding)) == {
        "a": [word, "tea"],
        "b": [1, 2],
    }


def test_paths_files_and_uploads(tmp_path):
    path = tmp_path / "my loans, 2.CSV"
    path.write_text(CLEAN)
    upload = FileUpload()
    with pytest.raises(InputError, match="Nothing has been uploaded"):
        read_table(upload)
    file = {"name": "a.csv", "type": "", "size": 0, "last_modified": datetime.now()}
    upload.value = (file | {"content": memoryview(CLEAN.encode())},)
    for source in [path, str(path), io.StringIO(CLEAN), upload, upload.value, upload.value[0]]:
        assert read_columns(source) == EXPECTED
    with pytest.raises(InputError, match=r"no file 'my loan, 2\.CSV'.*Did you mean 'my loans"):
        read_table(str(tmp_path / "my loan, 2.CSV"))
    with pytest.raises(InputError, match="can't be opened"):
        read_table(tmp_path)


def test_a_workbook_with_a_title_and_a_margin():
    rows = [["Loans"], [], list(EXPECTED), *zip(*EXPECTED.values(), strict=True)]
    assert read_columns(build_workbook(rows, corner=(2, 2))) == EXPECTED
    assert read_columns(build_workbook([["a", "b"], [1.234, "1,5"]])) == {"a": [1.234], "b": [1.5]}


def test_a_cover_sheet_is_skipped():
    book = openpyxl.load_workbook(io.BytesIO(build_workbook([["a", "b"], [1, 2], [3, 4]])))
    book.create_sheet("Cover", 0).append(["Homework 3"])
    book.save(buffer := io.BytesIO())
    assert read_columns(buffer.getvalue()) == {"a": [1, 3], "b": [2, 4]}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("<=30 31..40 >40", ["<=30", "31..40", ">40"]),
        ("None None Mild NA", ["None", "None", "Mild", "NA"]),
        ("$$$ $ a|b <b>", ["$$$", "$", "a|b", "<b>"]),
        ("yes Yes Yes no no. ?", ["Yes", "Yes", "Yes", "no", "no", None]),
        ("1 NA ? n/a 2", [1, None, None, None, 2]),
        ("+1 −1 1e3 .5", [1, -1, 1000, 0.5]),
        ("$40,000 60,000 -$5", [40000, 60000, -5]),
        ("1,5 2,125", [1.5, 2.125]),
        ("125K 70k", [125, 70]),
        ("85% 7.5%", [85, 7.5]),
        ("0 1 1 2 3+", ["0", "1", "1", "2", "3+"]),
        ("007 010 123", ["007", "010", "123"]),
        (
            "113803 373450 330877 17463 PC1 A/5 C.A.",
            ["113803", "373450", "330877", "17463", "PC1", "A/5", "C.A."],
        ),
        ("9007199254740993 1", [9007199254740993, 1]),
    ],
)
def test_column_types_are_inferred(cells, values):
    text = "id\tv\n" + "".join(f"{i}\t{cell}\n" for i, cell in enumerate(cells.split()))
    assert read_columns(text)["v"] == values


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("5.1,3.5,a\n4.9,3.0,a\n", ["x1", "x2", "x3"], 2),
        ("Yes, $$$, No\nYes, $, Yes\nNo, $$$, No\n", ["x1", "x2", "x3"], 3),
        ("sky,play\nsun,no\nrain,yes\nsun,yes\n", ["sky", "play"], 3),
        (
            "sky,wind,air,play\n" + "sun,a,b,play\nsun,a,b,rest\n" * 2,
            ["sky", "wind", "air", "play"],
            4,
        ),
        ("Marks,\nsky,play\nsun,no\nrain,yes\nsun,yes\n", ["sky", "play"], 3),
        ("# made today\n# by hand, badly\na,b\n1,2\n3,4\n", ["a", "b"], 2),
        ("p,q,class\nT,F,a\nF,T,b\n", ["p", "q", "class"], 2),
        ("id age\n1 <= 30\n2 31 .. 40\n", ["id", "age"], 2),
        ("name,2019,2020\nAda,1,2\n", ["name", "2019", "2020"], 1),
        (",a,b\n0,5,6\n1,7,8\n", ["id", "a", "b"], 2),
        ("   a  b\n0  5  6\n1  7  8\n", ["id", "a", "b"], 2),
        ("first name  age\nAnn Lee  3\nBo  4\n", ["first name", "age"], 2),
        ("25 $40,000 N\n35 $60,000 Y\n", ["x1", "x2", "x3"], 2),
        ("A1(2, 10), A2 = (2,5)\nA3 (8, 4)", ["id", "x1", "x2"], 3),
        ("loan\n$40,000\n$60,000\n", ["loan"], 2),
        ("1,,\n2,3,4\n5,6,7\n", ["x1", "x2", "x3"], 3),
        ("Title,,\n,,\nb,3,4,\nc,6,7,\nd,1,2,\n", ["id", "x1", "x2"], 3),
        ("0 2 6\n2 0 5\n6 5 0\n", ["x1", "x2", "x3"], 3),
        ("film,kind\nA,x|y\nB,y|z\nC,x|z\n", ["film", "kind"], 3),
        ('n,note\n1,"two\nlines"\n2,"a, b"\n', ["n", "note"], 2),
    ],
)
def test_a_header_is_distinguished_from_data(text, names, rows):
    table = read_table(text)
    assert (list(table.columns), len(table)) == (names, rows)


def test_options_override_inference():
    assert read_columns("1,2\n3,4\n", header=True) == {"1": [3], "2": [4]}
    assert read_columns("a,b\nc,d\n", header=False) == {"x1": ["a", "c"], "x2": ["b", "d"]}
    assert read_columns("gene,n\nAa,1\naa,2\naa,x\n", text=["Gene", "n"])["gene"] == [
        "Aa",
        "aa",
        "aa",
    ]


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C,D\nA,0,1,2,3\nB,1,0,4,5\nC,2,4,0,6\nD,3,5,6,0",
        "A B C D\nA 0 1 2 3\nB 1 0 4 5\nC 2 4 0 6\nD 3 5 6 0",
        "Distances in km\n\nA B C D\nA 0\nB 1 0\nC 2 4 0\nD 3 5 6 0",
        "A B C D\nA 0 1 2 3\nB 0 4 5\nC 0 6\nD 0",
        "\tA\tB\tC\tD\nA\t\t1\t2\t3\nB\t\t\t4\t5\nC\t\t\t\t6\nD\t\t\t\t",
        "city;A;B;C;D\nA;-;1,0;2;3\nB;1;-;4;5\nC;2;4;-;6\nD;3;5;6;-",
        "A B C\nB 1\nC 2 4\nD 3 5 6",
        "B C D\nA 1 2 3\nB 4 5\nC 6",
        "A 0\nB 1 0\nC 2 4 0\nD 3 5 6 0",
        "| |A|B|C|D|\n|-|-|-|-|-|\n|A|0||||\n|B|1|0|||\n|C|2|4|0||\n|D|3|5|6|0|",
    ],
)
def test_a_distance_matrix_is_completed(text):
    table = read_table(text)
    assert list(table.index) == list(table.columns) == list("ABCD")
    assert table.to_numpy().tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a,b,c\n1,2,3\n\n4,5\n6,7,8\n", r"Line 4 \(4 \| 5\) has 2 values, but line 1 has 3"),
        ("a,b\n1,2\n3,4,5\n", "Line 3 .* has 3 values"),
        ("a,b\nx,y,z\nx,y,z\n", "Line 2 .* has 3 values"),
        ("sky air temp\nsun hot\nrain cold\n", "join the words"),
        ("Title\na,b\n1,2\n3,4\nfive,7\n", "Line 5 has 'five' in column 'a'"),
        ("a,b\n1,2\ninf,4\n5,6\n", "Line 3 has 'inf'"),
        ("a,b\nkg,cm\n1,2\n3,4\n", "Line 2 has 'kg'"),
        ("age,Age\n1,2\n", "Line 1 .* more than one column called 'age'"),
        ("a;b\n40.000;1\n60.000;2\n", "Line 2 has '40.000' .* 40.0 .decimal='.'. or 40000"),
        ("a;b\n1.5;1\n2,5;2\n", "Line 3 has '2,5' .* one decimal mark"),
        ("a,b\n5%,1\n0.2,2\n", "Line 3 has '0.2' .* one unit"),
        ("x\n1,5\n2,5\n", "one number or two"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 .* never closed"),
        ("a,b\nx,y\na,b\nx,z\n", "Line 3 .* repeats the header"),
        ("who,n\nAda,1\nBo,2\nTotal,3\n", "Line 4 .* total"),
        ("A B C D\nA 0\nB 1 0\nC 2 0\nD 3 5 6 0", "Line 4 should give 3 of the distances from 'C'"),
        (ARFF.removesuffix("ow\n"), "Line 10 has 'L' for 'risk'"),
        (ARFF[:60], "truncated"),
        ("@relation r\n@attribute a real\n@data\n{0 1}\n", "Line 4 is in sparse ARFF"),
        ("a,,\nb,3,4\nc,6,7\n", "Line 1 .* a title .* or a row with missing values"),
        ("a,b\nx,(1)\ny,1\nz,(1)\n", r"Line 2 has '\(1\)'"),
        ("a,b\nx,1\ny,1\nz,3\nw,-\nv,-\n", "Line 5 has '-'"),
        ("a,b\n", "no rows"),
        (" \n", "empty"),
        ("no_such_table.csv", "There is no file"),
        ("no_such_table", "There is no file"),
        (b"%PDF-1.7", "PDF"),
        (build_workbook([["a", "b"], [1, "=A2*2"]]), "Line 2 holds the formula"),
        (42, "not a int"),
    ],
    ids=lambda value: str(value)[:20] if not isinstance(value, bytes) else "bytes",
)
def test_ambiguous_input_is_rejected_with_its_line(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source)


def test_decisions_are_noted():
    notes = " ".join(parse_table("Sales\na b\n1,200 Yes\n3 YES\n", decimal=".").notes)
    assert "(Sales) is skipped as a title" in notes
    assert "1,200 is read as 1200" in notes
    assert "'YES' as 'Yes'" in notes


def test_limits(tmp_path, monkeypatch):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(sources.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_table(path)
    monkeypatch.setattr(workbooks, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="at most 5 cells"):
        read_table(build_workbook([[1, 2]] * 3))
    monkeypatch.setattr(sources, "MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2_000_000)
    with pytest.raises(InputError, match="Unzipped, this file is larger"):
        read_table(buffer.getvalue())


@pytest.fixture
def write_file(monkeypatch, tmp_path):
    """Write a text to a file that is scanned in several chunks."""
    monkeypatch.setattr(sources, "CHUNK_BYTES", 5_000)

    def save(text):
        (path := tmp_path / "long.csv").write_bytes(text.encode())
        return path

    return save


def build_long_text(line_1500=None, separator=","):
    lines = ["n,size,kind", *(f"{i},{i / 4},{'ab'[i % 2]}" for i in range(2000))]
    lines[1499] = lines[1499] if line_1500 is None else line_1500
    text = "Title\n" + "\n".join(lines) + "\n"
    return text if separator == "," else text.replace(",", separator).replace(".", ",")


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize(
    ("line", "row"),
    [
        (None, [1498, 374.5, "a"]),
        ("7,NA,A ", [7, math.nan, "a"]),
        ("−7,$2.5,NA", [-7, 2.5, "NA"]),
        ("7,1,", [7, 1, math.nan]),
        ("\n,,\n7,1,b", [7, 1, "b"]),
        ("7,1,b,,", [7, 1, "b"]),
        (' , , \n7, 1, "b"', [7, 1, "b"]),
        ('7,1,"a\nb"', [7, 1, "a b"]),
    ],
)
def test_a_long_file_is_read_like_a_short_one(line, row, separator, write_file):
    table = read_table(build_long_text(line, separator))
    assert table.equals(read_table(write_file(build_long_text(line, separator))))
    assert table.shape == (2000, 3)
    assert table.iloc[1498].tolist() == pytest.approx(row, nan_ok=True)
    assert table.iloc[-1].tolist() == [1999, 499.75, "b"]


@pytest.mark.parametrize("line", ["7,1", "7,1,a,b", "7,x,a", "7,inf,a", '7,1,"a', "n,size,kind"])
def test_an_error_deep_in_a_long_file_is_found(line, write_file):
    with pytest.raises(InputError, match="Line 1501 "):
        read_table(write_file(build_long_text(line)))


@pytest.mark.parametrize("line", ["p", "a,b", "p,q\0r"])
def test_an_error_deep_in_a_long_file_of_words_is_found(line, write_file):
    with pytest.raises(InputError, match="Line 302 "):
        read_table(write_file("a,b\n" + "p,q\n" * 300 + f"{line}\np,r\n"))


def test_a_padded_blank_row_in_a_long_file_of_words_is_skipped(write_file):
    table = read_table(write_file("a,b\n" + "p,q\n" * 300 + " , \np, r\n"))
    assert table.iloc[-2:].to_numpy().tolist() == [["p", "q"], ["p", "r"]]


WORDS = [
    "red",
    "dark blue",
    "<=30",
    "31..40",
    "None",
    "$$$",
    "a|b",
    "<b>",
    "x_1",
    "a, b",
    "crème;müsli",
]
CELLS = [
    st.integers(-(10**6), 10**6),
    st.integers(-(10**6), 10**6).map(lambda n: n / 100),
    st.sampled_from(WORDS),
]


@st.composite
def generate_tables(draw):
    rows, kinds = draw(st.integers(2, 6)), draw(st.lists(st.sampled_from(CELLS), max_size=4))
    columns = [st.lists(kind, min_size=rows, max_size=rows) for kind in [CELLS[0], *kinds]]
    return pd.DataFrame({f"col{i}": draw(column) for i, column in enumerate(columns)})


def to_markdown(table):
    rows = [table.columns, ["---"] * table.shape[1], *table.astype(object).to_numpy()]
    return "".join("|" + "|".join(str(v).replace("|", r"\|") for v in r) + "|\n" for r in rows)


def to_arff(table):
    kinds = {name: "string" if c.dtype.kind == "O" else "numeric" for name, c in table.items()}
    top = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    return f"@relation r\n{top}@data\n" + table.to_csv(index=False, header=False, quotechar="'")


WRITERS = {
    "csv": lambda table: table.to_csv(index=False),
    "tsv": lambda table: table.to_csv(index=False, sep="\t").encode("utf-16"),
    "semicolons": lambda table: table.to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "spaces": lambda table: table.to_csv(index=False, sep=" ", quoting=2),
    "markdown": to_markdown,
    "arff": to_arff,
    "xlsx": lambda table: build_workbook([table.columns, *table.astype(object).to_numpy()]),
}


@pytest.mark.parametrize("file_format", WRITERS)
@given(generate_tables())
def test_random_tables_round_trip_through_every_format(file_format, table):
    assert read_columns(WRITERS[file_format](table)) == table.to_dict("list")


@given(st.binary(min_size=200, max_size=2000))
def test_random_bytes_are_rejected(data):
    with pytest.raises(InputError):
        read_table(data + bytes(range(256)))


@pytest.mark.parametrize("file_format", WRITERS)
def test_a_file_truncated_anywhere_gives_a_table_or_an_input_error(file_format):
    data = WRITERS[file_format](pd.DataFrame(EXPECTED))
    data = data.encode() if isinstance(data, str) else data
    error_count = 0
    for end in range(0, len(data), 1 + len(data) // 150):
        try:
            assert len(read_table(data[:end])) <= 3
        except InputError:
            error_count += 1
    assert error_count


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("D = {2, 4, 10}", [[2], [4], [10]]),
        ("A(2, 10), B(2, 5), and C(4, 9).", [["A", 2, 10], ["B", 2, 5], ["C", 4, 9]]),
        ("Point\tPlace\nA\t(2,10)\nB\t(2, 5)", [["A", 2, 10], ["B", 2, 5]]),
        ("(1, 1) +\n(0, 1) -\n(0, 0) −", [[1, 1, "+"], [0, 1, "-"], [0, 0, "-"]]),
        ("Height (cm) Weight (kg)\n158 58\n160 59", [[158, 58], [160, 59]]),
        ("height,weight\n1.6m,58 kg\n1.7m,59 kg", [[1.6, 58], [1.7, 59]]),
    ],
)
def test_points_and_measures_as_sheets_print_them(text, rows):
    assert read_table(text + "\n").to_numpy().tolist() == rows


@pytest.mark.parametrize("raw_name", ["Ann  Lee", "Ann Lee ", "Ann\tLee", "Ann\u00a0Lee"])
def test_a_column_of_very_many_names_keeps_its_repeats_and_missing_values(raw_name):
    names = [f"Person {i}" for i in range(110_000)]
    rows = [*names, "Person 7", "?", "", "4 Non Blondes", raw_name]
    table = read_table("age,name\n" + "\n".join(f"{i % 90},{name}" for i, name in enumerate(rows)))
    expected = [*names, "Person 7", "missing", "missing", "4 Non Blondes", "Ann Lee"]
    assert table["name"].fillna("missing").tolist() == expected
