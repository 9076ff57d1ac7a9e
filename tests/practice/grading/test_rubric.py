"""The JSON form of a problem, the summary of its marks, and the imports of the grading package."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import handout_ml as hml
from handout_ml.practice import grading
from handout_ml.practice.exercises import build_exercise
from handout_ml.practice.grading import Mark, Rubric, Set, Word, grade_json, summarize_marks

ALLOWED_IMPORTS = ("handout_ml.text", "handout_ml.arithmetic", "handout_ml.practice.grading.")


def test_grading_imports_only_the_standard_library_text_and_arithmetic():
    directory = Path(grading.__file__).parent
    paths = [
        *directory.glob("*.py"),
        *(directory.parents[1] / f for f in ("text.py", "arithmetic.py")),
    ]
    modules = set()
    for node in (n for path in paths for n in ast.walk(ast.parse(path.read_text("utf-8")))):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module)
    external = {name for name in modules if name.partition(".")[0] not in sys.stdlib_module_names}
    assert "handout_ml.text" in external
    assert [name for name in external if not name.startswith(ALLOWED_IMPORTS)] == []


def test_another_process_grades_the_json_without_numpy():
    program = (
        "import sys; from handout_ml.practice.grading import grade_json;"
        "print(grade_json(*sys.stdin.read().splitlines())); assert 'numpy' not in sys.modules"
    )
    lines = [hml.problem("entropy", 1).to_json(), '{"information": "٠٫٩", "gain": "0.095"}']
    command = [sys.executable, "-X", "utf8", "-c", program]
    marks = json.loads(subprocess.check_output(command, input="\n".join(lines), encoding="utf-8"))
    assert [mark["score"] for mark in marks.values()] == [0, 0, 1, 0, 0]


def test_the_json_has_each_answer_tolerance_mistake_and_rule():
    problem = hml.problem("entropy", 1)
    data = json.loads(problem.to_json())
    gain = data.pop("parts")["gain"]
    identity = {"id": "entropy/1", "lesson": "10_id3", "topic": "entropy", "seed": 1}
    assert data == {"version": 1, **identity, "title": "Entropy and gain", "hints": problem.hints}
    assert (gain["kind"], gain["prompt"], round(gain["answer"], 3)) == (
        "Number",
        "Gain(source)",
        0.189,
    )
    assert round(next(iter(gain["mistakes"].values())), 3) == 0.805
    assert list(gain["tolerance"]) == ["three_decimals", "two_decimals", "limit"]
    assert gain["follow_through"] == [
        {
            "function": "apply_formula",
            "sources": ["information", "expected"],
            "arguments": {"formula": "{information} - {expected}"},
        }
    ]


@pytest.mark.parametrize("name", ["01-which-task", "04-fruit", "08-one-round", "04-write-knn"])
def test_the_json_is_unchanged_by_a_round_trip(name):
    text = build_exercise(name).to_json()
    assert Rubric.from_json(text).to_json() == text


def test_grade_json_returns_every_field_of_a_mark():
    marks = json.loads(grade_json(build_exercise("01-which-task").to_json(), '{"answer": "d"}'))
    reason = "That predicts a number, from records whose numbers are known."
    assert marks["answer"] == {
        "status": "incorrect",
        "feedback": reason,
        "mistake": "You chose “Regression”.",
        "diagnoses": [reason],
        "output": "",
        "score": 0,
    }


def test_a_choice_gives_its_reason_when_correct():
    mark = build_exercise("01-which-task").check("Clustering").marks["answer"]
    assert mark[:2] == ("correct", "No categories are given. They must be found from similarity.")


def test_code_in_json_is_shown_and_never_run():
    rubric = Rubric.from_json(build_exercise("04-write-knn").to_json())
    assert rubric.parts["function"].answer.startswith("def knn_mean(")
    feedback = "In the notebook, pass the function itself: knn_mean."
    assert rubric.grade({"function": "print(1)"})["function"][:2] == ("unparsed", feedback)


def test_another_version_or_an_unknown_part_is_rejected():
    with pytest.raises(ValueError, match="version is 2, not 1"):
        Rubric.from_json('{"version": 2}')
    with pytest.raises(ValueError, match=r"responses has 'b', but parts are \['a'\]"):
        Rubric("", {"a": Word("", "yes")}, []).grade({"b": "yes"})


def test_a_mistake_in_names_is_named_unless_it_gives_the_answer():
    part = Set("", "AB", {"same": "BA", "Farthest. Sort them.": "CD"})
    assert list(part.mistakes) == ["Farthest. Sort them."]
    assert part.grade("d c").mistake == "Farthest."


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        (["unanswered", "unanswered"], "Waiting for your answer."),
        (["incorrect"], ""),
        (["correct", "follow_through", "imprecise", "unparsed"], "2 of 4 parts right."),
        (["correct", "unanswered"], "1 of 2 parts right, and 1 still to answer."),
    ],
)
def test_the_summary_counts_the_marks(statuses, expected):
    assert summarize_marks([Mark(status) for status in statuses]) == expected
