"""Load the multiple-choice exercises of `exercises/choices.toml`."""

import tomllib
from collections.abc import Callable
from functools import partial
from importlib.resources import files

from handout_ml.practice import Choice, Problem

type BuilderTable = dict[str, Callable[[], Problem]]  # by exercise ID


def build_choice(
    title: str, question: str, hint: str, prompt: str = "", **options: dict[str, str]
) -> Problem:
    return Problem(title, question, hints=[hint], answer=Choice(prompt, **options))


_PATH = files(__package__) / "exercises/choices.toml"
CHOICES: BuilderTable = {
    name: partial(build_choice, **table)
    for name, table in tomllib.loads(_PATH.read_text(encoding="utf-8")).items()
}
