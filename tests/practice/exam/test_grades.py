"""`handout-ml grade`: marks, decisions, invalid files, and the escaping of students' text."""

import csv
from pathlib import Path

import pytest

import handout_ml as hml
from handout_ml.cli import main
from handout_ml.practice.exam import grade_exam

HEADER = "student,paper,question,part,answer\n"
# For this problem I = 0.994, E = 0.805, the gains are 0.189 and 0.072, and `source` is best.
ENTROPY_EXAM = "paper,question,topic,seed\n1,1,entropy,1\n2,1,entropy,1\n"
CORRECT = ["0.994", "0.805", "0.189", "0.072", "source"]


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def format_rows(student, answers, paper=1):
    return "".join(f"{student},{paper},1,{p},{a}\n" for p, a in zip("abcde", answers, strict=False))


def grade_files(*contents, out="out", decisions=None):
    Path("exam").mkdir(exist_ok=True)
    Path("exam/answers.csv").write_text(ENTROPY_EXAM)
    paths = [Path(f"file{index}.csv") for index in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    summary = grade_exam(Path("exam"), paths, Path(out), decisions)
    totals = {row["student"]: row["total"] for row in read_csv(f"{out}/grades.csv")}
    return totals, "\n".join(summary.problems)


def test_an_exam_directory_of_the_first_release_is_graded(capsys):
    exam = Path(__file__).parents[2] / "fixtures/release_1/exam"
    rows = read_csv(exam / "answers.csv")
    with Path("all.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, HEADER.strip().split(","), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(row | {"student": "Ann"} for row in rows)
    main(["grade", str(exam), "all.csv", "--out", "out"])
    (grades,) = read_csv("out/grades.csv")
    assert grades["total"] == grades["out_of"] == str(len(rows))
    assert "1 paper" in capsys.readouterr().out


def test_marks_follow_through_and_mistakes_reach_the_report():
    totals, problems = grade_files(
        HEADER
        + format_rows("Ann", CORRECT)
        + format_rows("Bo", ["0.9", "0.805", "0.095"])
        + format_rows("Cy", ["0.994", "0.805", "0.805"], paper=2)
    )
    assert (totals, problems) == ({"Ann": "5", "Bo": "2", "Cy": "2"}, "")
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert "1(a) entropy: information</th><td>67%" in report
    assert "That is E, the information still needed." in report
    assert "10_id3" in report
    assert "Right method" in Path("out/feedback/002-Bo.html").read_text(encoding="utf-8")


def test_an_unreadable_answer_is_listed_and_a_rerun_takes_the_decision():
    content = HEADER + format_rows("Ann", ["nearly one", *CORRECT[1:]])
    assert grade_files(content)[0] == {"Ann": "4"}
    (row,) = read_csv("out/decisions.csv")
    assert (row["answer"], row["expected"], row["mark"]) == ("nearly one", "0.994", "")
    decisions = Path("out/decisions.csv")
    decisions.write_bytes(decisions.read_bytes().rstrip() + b"0.5\r\n")
    with pytest.raises(hml.InputError, match="Nothing was written"):
        grade_files(content, decisions=decisions)
    assert grade_files(content, out="final", decisions=decisions)[0] == {"Ann": "4.5"}
    assert read_csv("final/decisions.csv")[0]["mark"] == "0.5"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04", "file1.csv: not read"),
        (b"", "file1.csv: not read"),
        ("name,score\nBo,1\n", "file1.csv: not read. It has no header"),
        (HEADER + 'Bo,1,1,a,"0.9', "file1.csv: not read. It is damaged"),
        (HEADER + "Bo,7,1,a,0.9\n", "file1.csv: not graded. Paper 7 of Bo is from another exam"),
        (HEADER + "Bo,1,1,a,0,994\n", "file1.csv, line 2: not read"),
        (HEADER + "Bo,1,4,a,0.9\n", "file1.csv, line 2: not read. Paper 1 has no part 4(a)"),
        (HEADER.strip() + ",paper_id\nBo,1,1,a,0.9,paper-0\n", "from another exam"),
        (HEADER + format_rows("ann.", CORRECT), "file1.csv, line 2: a duplicate of file0.csv"),
    ],
)
def test_a_faulty_file_is_named_and_the_rest_are_graded(content, message):
    totals, problems = grade_files(HEADER + format_rows("Ann", CORRECT), content)
    assert totals == {"Ann": "5"}
    assert message in problems


def test_two_different_submissions_get_no_total():
    first, second = (HEADER + format_rows("Bo", [value]) for value in ("0.994", "0.5"))
    totals, problems = grade_files(HEADER + format_rows("Ann", CORRECT), first, second)
    assert totals == {"Ann": "5", "Bo": ""}
    assert "Its answers differ" in problems


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_spreadsheet_as_people_save_it(encoding):
    rows = "".join(f"王小明;01;Q1;({p});{a}\r\n" for p, a in zip("ABCDE", CORRECT, strict=True))
    text = f"机器学习期中考试\r\n\r\nStudent;Paper;Question;Part;Answer\r\n{rows};;;;\r\n"
    assert grade_files(text.replace("0.", "0,").encode(encoding)) == ({"王小明": "5"}, "")


def test_a_file_that_fits_two_code_pages_is_named_with_the_fix():
    header = "student,paper,question,part,answer\n"
    ambiguous = (header + format_rows("冷", CORRECT)).encode("gbk")
    totals, problems = grade_files(ambiguous, header + format_rows("Bo", CORRECT))
    assert totals == {"Bo": "5"}
    assert "file0.csv: not read." in problems
    assert problems.endswith("more than one code page. Save it as CSV UTF-8.")


def test_a_students_text_stays_text():
    names = ["=1+1", "../../<b>x</b>", "CON"]
    totals, _ = grade_files(HEADER + "".join(format_rows(n, ["@<i>x"]) for n in names))
    assert list(totals) == ["'=1+1", "../../<b>x</b>", "CON"]
    assert {row["answer"] for row in read_csv("out/decisions.csv")} == {"'@<i>x"}
    pages = sorted(Path("out/feedback").iterdir())
    assert [page.name for page in pages] == ["001--1-1.html", "002--b-x-b-.html", "003-CON.html"]
    html = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert "&lt;i&gt;x" in html
    assert "<i>" not in html
    assert "<b>" not in html
