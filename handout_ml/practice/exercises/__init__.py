"""The lessons' exercises. An ID starts with its lesson's number, and never changes."""

from handout_ml.errors import InputError, format_values
from handout_ml.practice.choices import BuilderTable
from handout_ml.practice.curriculum import LESSONS
from handout_ml.practice.exercises import (
    lesson01,
    lesson02,
    lesson03,
    lesson04,
    lesson05,
    lesson06,
    lesson07,
    lesson08,
    lesson09,
    lesson10,
    lesson11,
    lesson12,
)
from handout_ml.practice.problems import Problem

# The function that builds each exercise, by ID, in the order of the lessons.
EXERCISES: BuilderTable = {
    **lesson01.EXERCISES,
    **lesson02.EXERCISES,
    **lesson03.EXERCISES,
    **lesson04.EXERCISES,
    **lesson05.EXERCISES,
    **lesson06.EXERCISES,
    **lesson07.EXERCISES,
    **lesson08.EXERCISES,
    **lesson09.EXERCISES,
    **lesson10.EXERCISES,
    **lesson11.EXERCISES,
    **lesson12.EXERCISES,
}


def build_exercise(name: str) -> Problem:
    """Return the exercise whose ID is `name`."""
    lesson_number = str(name)[:2]
    if lesson_number not in LESSONS:
        raise InputError(
            f"There is no exercise {name!r}. A name starts with the number of its lesson, "
            f"one of {format_values(LESSONS)}."
        )
    if name not in EXERCISES:
        names = [known for known in EXERCISES if known.startswith(lesson_number)]
        raise InputError(f"There is no exercise {name!r}. That lesson has {format_values(names)}.")
    exercise = EXERCISES[name]()
    exercise.id, exercise.lesson = name, LESSONS[lesson_number]
    return exercise
