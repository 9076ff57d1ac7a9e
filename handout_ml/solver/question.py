"""A question, and one attempt to read and solve it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from handout_ml.errors import InputError, check_option, format_values
from handout_ml.explanations.page import MAX_DECIMALS
from handout_ml.readers import BasketParseResult, TableParseResult
from handout_ml.solver.association import solve_apriori
from handout_ml.solver.columns import Columns
from handout_ml.solver.methods import METHODS
from handout_ml.solver.options import Options
from handout_ml.solver.outcome import Outcome, Solution
from handout_ml.solver.reading import read_basket_source, read_table_source
from handout_ml.solver.voting import solve_majority_error


@dataclass(frozen=True)
class Question:
    """The arguments of `solve`. Those that the form builds are text and JSON values."""

    method: str
    source: Any
    options: Mapping[str, Any]


@dataclass
class Attempt:
    """The stages that completed. The form shows each part, also when there is an `error`."""

    options: Options
    notes: list[str] = field(default_factory=list)
    parsed: TableParseResult | BasketParseResult | None = None
    columns: Columns | None = None
    solution: Solution | None = None
    error: InputError | None = None


def attempt_question(question: Question, strict: bool) -> Attempt:
    """Read and solve `question`. With `strict`, an option that does not apply is an error."""
    check_option("method", question.method, METHODS)
    attempt = Attempt(Options(question.options, strict))
    options = attempt.options
    try:
        outcome = _compute_outcome(question, attempt)
        choices = {count: str(count) for count in range(MAX_DECIMALS + 1)}
        decimals = options.get_choice("decimals", "decimals", choices, "output", default=3)
        brief = options.get_flag("brief", "brief working", "output")
        if strict and (
            unknown := [name for name in options.values if name not in options.requested]
        ):
            raise InputError(
                f"{format_values(unknown)} does not apply to {question.method!r} on this table. "
                f"The options are {format_values(sorted(options.requested), 50)}."
            )
        attempt.solution = Solution(outcome, attempt.notes, decimals, brief)
    except InputError as error:
        attempt.error = error
    return attempt


def _compute_outcome(question: Question, attempt: Attempt) -> Outcome:
    method, options = METHODS[question.method], attempt.options
    if method.solve_table is None:
        if options.strict and not (question.source is None or str(question.source) == ""):
            raise InputError(f"{question.method!r} takes no table. Remove the source.")
        return solve_majority_error(options)
    if question.method == "apriori":
        attempt.parsed = read_basket_source(question.source, options)
    else:
        attempt.parsed = read_table_source(question.source, options, method.layouts)
    attempt.notes += attempt.parsed.notes
    if isinstance(attempt.parsed, BasketParseResult):
        return solve_apriori(attempt.parsed.baskets, options)
    attempt.columns = Columns(attempt.parsed, options, attempt.notes)
    return method.solve_table(attempt.columns)
