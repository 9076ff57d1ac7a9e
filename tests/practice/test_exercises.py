"""The marks, hints and wording of every exercise, and its use in its lesson."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from printed_arithmetic import assert_printed_arithmetic

import handout_ml as hml
from handout_ml.practice import Choice, Clusters, Function, Number, Set, Word
from handout_ml.practice.curriculum import LESSONS
from handout_ml.practice.exercises import EXERCISES, build_exercise
from handout_ml.practice.grading import Rubric

NOTEBOOK_DIRECTORY = Path(__file__).parents[2] / "notebooks"
# The lessons say iteration, voter, hyperparameter and fraction.
NONSTANDARD_TERMS = r"\b(rounds?|learners?|panel|judges?|specialists?|settings?|slips?|a share)\b"


@pytest.fixture(scope="module", params=EXERCISES)
def exercise(request):
    return build_exercise(request.param)


def read_code_cells(notebook):
    cells = json.loads((NOTEBOOK_DIRECTORY / f"{notebook}.ipynb").read_text("utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def create_incorrect_response(part):
    match part:
        case Function():
            return lambda *_: "nonsense"
        case Choice():
            return next(option for option in part.reasons if option != part.answer)
        case Set():
            return part.answer[1:]
        case Word():
            return next(name for name in part.among if name != part.answer)
        case Clusters():
            return range(len(part.answer))
        case Number():
            return 2 * np.abs(part.answer) + 1


def test_the_key_passes_and_an_incorrect_response_fails(exercise):
    assert exercise.check(**exercise.answers).correct
    assert str(exercise.check()) == "Waiting for your answer."
    for name, part in exercise.parts.items():
        result = exercise.check(**exercise.answers | {name: create_incorrect_response(part)})
        assert not result.correct
        assert result.marks[name].status == "incorrect"
        if not isinstance(part, Function):
            assert part.grade(part.format_value(part.answer)).correct, "as the solution prints it"


def test_each_mistake_gets_its_own_diagnosis_from_the_json_too(exercise):
    rubric = Rubric.from_json(exercise.to_json())
    for name, part in exercise.parts.items():
        for diagnosis, value in part.mistakes.items():
            mark = part.grade(value)
            assert mark.diagnoses == (diagnosis,)
            assert isinstance(part, Function) or rubric.grade({name: value})[name] == mark
        if isinstance(part, Choice):
            assert len(part.mistakes) == len(part.reasons) - 1 >= 1
            assert all(part.reasons.values())
        if isinstance(part, Function):
            namespace = {"np": np, "pd": pd}
            exec(part.format_value(part.answer), namespace)
            assert part.grade(namespace[part.name]).correct, "the solution, pasted into a cell"
            assert len(part.cases) >= 3
            assert all(len(case) == len(part.parameters) for case in part.cases)
            assert all(part.answer(*case) is not None for case in part.cases)
    assert any(part.mistakes for part in exercise.parts.values())


def test_the_hints_match_their_snapshot(exercise, snapshot):
    assert exercise.hints == snapshot


def test_the_solution_matches_its_snapshot_and_its_arithmetic_is_true(exercise, snapshot):
    assert str(exercise.solution()) == snapshot
    assert_printed_arithmetic(exercise.solution())


def test_the_question_shows_no_hint_or_solution(exercise):
    question = str(exercise)
    assert exercise.title in question
    assert not any(hint in question for hint in exercise.hints)
    assert str(exercise.solution()) not in question


def test_the_wording_uses_the_standard_terms(exercise):
    diagnoses = [diagnosis for part in exercise.parts.values() for diagnosis in part.mistakes]
    assert (
        re.findall(NONSTANDARD_TERMS, " ".join([str(exercise), *exercise.hints, *diagnoses])) == []
    )


@pytest.mark.parametrize(("number", "notebook"), LESSONS.items())
def test_a_lesson_uses_each_of_its_exercises_once_and_its_stubs_are_unanswered(number, notebook):
    exercises = [build_exercise(name) for name in EXERCISES if name.startswith(number)]
    cells = read_code_cells(notebook)
    used_names = re.findall(r'hml\.exercise\("(.+?)"\)', "\n".join(cells))
    assert sorted(used_names) == sorted(exercise.id for exercise in exercises)
    assert {exercise.lesson for exercise in exercises} == {notebook}
    parts = [part for exercise in exercises for part in exercise.parts.values()]
    assert len(exercises) >= 5
    assert set(map(type, parts)) > {Choice, Function}
    for part in (part for part in parts if isinstance(part, Function)):
        (cell,) = [cell for cell in cells if f"def {part.name}(" in cell]
        (stub,) = [node for node in ast.parse(cell).body if getattr(node, "name", "") == part.name]
        assert [argument.arg for argument in stub.args.args] == part.parameters
        namespace = {"np": np, "pd": pd, "hml": hml}
        exec(ast.unparse(stub), namespace)
        assert part.grade(namespace[part.name]).status == "unanswered"


@pytest.mark.parametrize("name", ["04-no-such", "99-x", "", None, "../04"])
def test_an_unknown_name_is_told_what_exists(name):
    with pytest.raises(hml.InputError, match=r"There is no exercise .*'0"):
        hml.exercise(name)
