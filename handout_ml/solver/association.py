"""The methods for association rules: Apriori's search, or one named rule."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.errors import InputError
from handout_ml.models.association_rule import ABSENT_LABEL, evaluate_rule
from handout_ml.readers import AmbiguousInputError
from handout_ml.solver.columns import Columns
from handout_ml.solver.options import Options, parse_names
from handout_ml.solver.outcome import Outcome
from handout_ml.text import normalize_text


def solve_apriori(baskets: list[list[str]], options: Options) -> Outcome:
    """Find every strong rule, or else measure the rule that the options name."""
    antecedent = options.get_parsed("antecedent", "one rule: if", parse_names, None, "conventions")
    consequent = options.get_parsed("consequent", "then", parse_names, None, "conventions")
    if antecedent is None and consequent is None:
        default = 2 if len(baskets) <= 20 else 0.1
        min_support = options.get_number("min_support", "a count or a share", default)
        min_confidence = options.get_number("min_confidence", "a share", 0.7)
        return Outcome(hml.Apriori(min_support, min_confidence).fit(baskets))
    if antecedent is None or consequent is None:
        raise InputError("One rule needs both sides. Give its antecedent and its consequent.")
    return Outcome(evaluate_rule(baskets, antecedent, consequent))


def solve_rule_counts(columns: Columns) -> Outcome:
    """Measure A ⇒ B from a 2 × 2 table that counts the baskets with and without each."""
    table, options = columns.parsed.table, columns.options
    if table.shape != (2, 2):
        raise InputError("Give a 2 × 2 table: rows for A and not A, and columns for B and not B.")
    row = _find_present_index(table.index, "present_row", options)
    column = _find_present_index(table.columns, "present_column", options)
    counts = np.roll(table.to_numpy(), (row, column), axis=(0, 1))
    names = [str(table.index[row]), str(table.columns[column])]
    columns.notes.append(f"The row {names[0]!r} and the column {names[1]!r} mean present.")
    if names[0] == names[1]:  # such as yes and no on both sides
        names = [str(table.index.name or "A"), str(table.columns.name or "B")]
    if options.get_choice("antecedent", "if", {name: name for name in names}) != names[0]:
        counts, names = counts.T, names[::-1]
    options.get_choice("consequent", "then", {names[1]: names[1]})
    return Outcome(hml.rule_from_counts(counts.tolist(), *names))


def _find_present_index(labels: pd.Index, option: str, options: Options) -> int:
    """Find the label for baskets with the item. The other one extends it, as in `not tea`."""
    first, second = map(normalize_text, labels)
    is_present = [first in second, second in first]
    if not any(is_present):
        is_present = [bool(ABSENT_LABEL.fullmatch(label)) for label in (second, first)]
    choices = {str(label): f"{str(label)!r} means present" for label in labels}
    if sum(is_present) != 1 and not options.is_given(option):
        raise AmbiguousInputError("The labels don't say which side has the item.", option, choices)
    names = list(choices)
    return names.index(options.get_choice(option, "label", choices, default=names[is_present[1]]))
