"""The part that asks for a function, and runs the learner's function on test cases."""

import dis
import inspect
import io
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from numbers import Real
from textwrap import dedent, shorten
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from handout_ml.practice.grading import Code, Mark

type AnyFunction = Callable[..., Any]

MAX_OUTPUT_LENGTH = 2_000  # characters of printed output that a mark keeps
NO_RETURN_FEEDBACK = "Your function returns nothing. End it with return, followed by the result."


class Call(NamedTuple):
    result: Any  # the return value, or the exception
    output: str


class Function(Code):
    """A function that must agree with `solution` on each of `cases`, a tuple of arguments.

    `mistakes` maps each diagnosis to a function that makes that mistake.
    """

    def __init__(
        self,
        solution: AnyFunction,
        cases: Sequence[tuple[Any, ...]],
        mistakes: Mapping[str, AnyFunction] | None = None,
    ) -> None:
        self.name, self.cases = solution.__name__, cases
        self.parameters = list(inspect.signature(solution).parameters)
        super().__init__(f"{self.name}({', '.join(self.parameters)})", solution, mistakes or {})

    def parse_response(self, response: Any) -> Any:
        return response if callable(response) else super().parse_response(response)

    def format_value(self, value: Any) -> str:
        return dedent(inspect.getsource(value)).rstrip()

    def is_distinguishable(self, mistake: Any) -> bool:
        return not _are_equal(self._compute_results(mistake), self._compute_results(self.answer))

    def to_dict(self) -> dict[str, Any]:
        return Code(self.prompt, self.format_value(self.answer)).to_dict()

    def grade_value(self, value: Any) -> Mark:
        """Grade a function. The mark has the output of the first failing case, or of the first."""
        calls = [_call_function(value, case) for case in self.cases]
        results = [call.result for call in calls]
        if all(r is None or r is ... or isinstance(r, NotImplementedError) for r in results):
            if _is_stub(value):
                return Mark("unanswered")
            return Mark.from_diagnoses([NO_RETURN_FEEDBACK])._replace(output=calls[0].output)
        expected_results = self._compute_results(self.answer)
        for case, call, expected in zip(self.cases, calls, expected_results, strict=True):
            if not _are_equal(call.result, expected):
                diagnoses = [
                    diagnosis
                    for diagnosis, function in self.mistakes.items()
                    if _are_equal(results, self._compute_results(function))
                ]
                mark = Mark.from_diagnoses(diagnoses) if diagnoses else Mark("incorrect")
                lines = [mark.feedback, *self._describe_failure(case, call.result, expected)]
                return mark._replace(feedback="\n".join(lines), output=call.output)
        feedback = f"It gave the right result on all {len(self.cases)} test inputs."
        return Mark("correct", feedback, output=calls[0].output)

    def _compute_results(self, function: AnyFunction) -> list[Any]:
        return [_call_function(function, case).result for case in self.cases]

    def _describe_failure(self, case: tuple[Any, ...], actual: Any, expected: Any) -> list[str]:
        arguments = zip(self.parameters, map(_format_literal, case), strict=False)
        if isinstance(actual, Exception):
            outcome = f"Yours raised {type(actual).__name__}: {actual}"
        else:
            outcome = f"Yours returned {shorten(_format_literal(actual), 400)}"
        return [
            "With this input:",
            *(f"{name} = {literal}" for name, literal in arguments),
            outcome,
            f"It should return {_format_literal(expected)}",
        ]


def _call_function(function: AnyFunction, case: tuple[Any, ...]) -> Call:
    """Call `function` on a copy of `case`, and capture what it prints."""
    with redirect_stdout(io.StringIO()) as stream, np.errstate(all="ignore"):
        try:
            result = function(*deepcopy(case))
        except Exception as error:  # a learner's code may raise any exception
            result = error
    output = stream.getvalue()
    return Call(result, output[:MAX_OUTPUT_LENGTH] + "…" * (len(output) > MAX_OUTPUT_LENGTH))


def _is_stub(function: AnyFunction) -> bool:
    """Return whether the body of `function` uses no argument, variable or other function."""
    instructions = dis.get_instructions(function) if inspect.isfunction(function) else []
    names = [i.argval for i in instructions if "FAST" in i.opname or "GLOBAL" in i.opname]
    return all(name == "NotImplementedError" for name in names)


def _convert_to_builtin(value: Any) -> Any:
    """Convert arrays, columns and tuples to lists of built-in values."""
    if isinstance(value, pd.DataFrame):
        return value.to_numpy().tolist()
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value


def _are_equal(actual: Any, expected: Any) -> bool:
    """Compare two results, ignoring container types and floating-point error."""
    actual, expected = _convert_to_builtin(actual), _convert_to_builtin(expected)
    if isinstance(expected, list):
        has_same_length = isinstance(actual, list) and len(actual) == len(expected)
        return has_same_length and all(map(_are_equal, actual, expected, strict=True))
    if isinstance(expected, dict):
        has_same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
        return has_same_keys and all(_are_equal(actual[key], expected[key]) for key in expected)
    if isinstance(expected, Real) and isinstance(actual, Real):
        return bool(np.isclose(float(actual), float(expected), 1e-6, 1e-9, equal_nan=True))
    if isinstance(expected, Exception):
        return type(actual) is type(expected)
    return (actual == expected) is True


def _format_literal(value: Any) -> str:
    """Format a value as a Python expression."""
    if isinstance(value, pd.DataFrame):
        return f"pd.DataFrame({value.to_dict('list')})"
    if isinstance(value, pd.Series):
        return f"pd.Series({value.tolist()})"
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, list):
        return f"[{', '.join(map(_format_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_format_literal, value))}{',' * (len(value) == 1)})"
    return repr(_convert_to_builtin(value))
