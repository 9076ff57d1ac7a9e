"""Load the package's problems in the plain form that the forms display and grade."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from handout_ml.explanations.page import Working
from handout_ml.practice import Choice, Function
from handout_ml.practice.catalogue import problem
from handout_ml.practice.curriculum import TOPICS
from handout_ml.practice.exam import sample_questions
from handout_ml.practice.exercises import build_exercise
from handout_ml.practice.problems import Problem, write_content
from handout_ml.practice.progress.problem_state import PartContent, ProblemContent
from handout_ml.practice.sampling import StableRandom


def load_problem(key: str) -> Problem:
    """Return the problem of "exercise/ID", or of a key that starts "problem/TOPIC/SEED"."""
    kind, name, *rest = key.split("/")
    return build_exercise(name) if kind == "exercise" else problem(name, int(rest[0]))


def build_content(
    source: Problem, get_namespace: Callable[[], Mapping[str, Any]]
) -> ProblemContent:
    """Convert `source`. The learner's functions are looked up in `get_namespace()` on each use."""
    function_names = {n: p.name for n, p in source.parts.items() if isinstance(p, Function)}

    def get_functions() -> dict[str, Any]:
        return {part_name: get_namespace().get(name) for part_name, name in function_names.items()}

    question = Working()
    write_content(question, source.question)
    return ProblemContent(
        title=source.title,
        question_html=question._repr_html_(),
        parts=[_build_part_content(name, part) for name, part in source.parts.items()],
        hints_html=[source.format_hint(i)._repr_html_() for i in range(len(source.hints))],
        get_solution_html=cache(lambda: source.solution()._repr_html_()),
        grade_answers=lambda answers: source.check(**answers | get_functions()).marks,
        get_function_sources=lambda: {n: _get_source(f) for n, f in get_functions().items()},
    )


@lru_cache(maxsize=8)
def sample_paper(topics: tuple[str, ...], question_count: int, seed: int) -> list[tuple[str, int]]:
    """Return the topic and seed of each question of mock paper `seed`, in the lessons' order."""
    sampled_topics = StableRandom(f"mock {seed} topics").sample(list(topics), question_count)
    questions = sample_questions(sorted(sampled_topics, key=list(TOPICS).index), f"mock {seed}")
    return [(question.topic, question.seed) for question in questions]


def _build_part_content(name: str, part: Any) -> PartContent:
    is_choice, is_function = isinstance(part, Choice), isinstance(part, Function)
    return {
        "name": name,
        "kind": "choice" if is_choice else "function" if is_function else "text",
        "prompt": part.prompt,
        "placeholder": part.placeholder,
        "line_count": part.line_count,
        "options": list(part.reasons) if is_choice else [],
    }


def _get_source(function: Any) -> str:
    """Return the source of `function` and of the learner's other functions that it calls."""
    if not inspect.isfunction(function):
        return "" if function is None else repr(function)
    functions = [function]
    for caller in functions:
        for callee in inspect.getclosurevars(caller).globals.values():
            is_local = inspect.isfunction(callee) and callee.__module__ == function.__module__
            if is_local and callee not in functions:
                functions.append(callee)
    try:
        return "\n".join(map(inspect.getsource, functions)).rstrip()
    except OSError:  # It was compiled from a string, and has no source file.
        return repr(function)
