"""A paper is filled in offline, keeps what was typed, and saves a file that `grade` marks."""

import csv
from pathlib import Path

import pytest
from jupyterlab import open_browser_page
from playwright.sync_api import expect

from handout_ml.practice.exam import grade_exam, write_exam

pytestmark = pytest.mark.browser


def test_fill_in_reload_save_and_grade():
    write_exam(["id3", "least-squares"], 1, 31, "exam")
    write_exam(["id3", "least-squares"], 1, 32, "other")
    with Path("exam/answers.csv").open(encoding="utf-8-sig", newline="") as file:
        answers = [row["answer"].replace("; ", "\n") for row in csv.DictReader(file)]
    with open_browser_page(390, 800) as page:
        page.context.set_offline(True)
        page.goto(Path("exam/papers/paper-01.html").absolute().as_uri())
        page.get_by_label("Name or student number").fill('=ليلى "L"')
        for box, answer in zip(page.locator("textarea").all(), answers, strict=True):
            box.fill(answer)
        page.reload()
        expect(page.locator("textarea").last).to_have_value(answers[-1])
        with page.expect_download() as download:
            page.get_by_role("button", name="Save my answers").click()
        download.value.save_as(saved := Path(download.value.suggested_filename))

    lines = saved.read_bytes().splitlines(keepends=True)
    Path("cut.csv").write_bytes(b"".join(lines[:2]))
    summary = grade_exam(Path("exam"), [saved, Path("cut.csv")], Path("out"))
    assert "cut.csv: not graded. It is damaged" in summary.problems[0]
    grades = Path("out/grades.csv").read_text(encoding="utf-8-sig").splitlines()[1]
    assert grades.startswith(f'"\'=ليلى ""L""",1,{len(answers)},{len(answers)},0,')
    with pytest.raises(ValueError, match="from another exam"):
        grade_exam(Path("other"), [saved], Path("other-out"))
