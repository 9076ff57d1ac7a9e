"""The working of bagging: the bootstrap samples, and the out-of-bag accuracy."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.algorithms.bagging import Bag
from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_COLUMNS, MAX_ROWS, MAX_TERMS, Working
from handout_ml.explanations.voting import write_query, write_ties
from handout_ml.models.bagging import BaggingClassifier, OutOfBag
from handout_ml.models.voting import get_model_name
from handout_ml.validation import get_row_names


@write_working.register
def write_bagging(model: BaggingClassifier, page: Working, query: Any) -> None:
    copies = format_count(len(model.models_), "copy", "copies")
    page.add_heading(f"Bagging {copies} of {get_model_name(model.model_)}", 1)
    if query is not None:
        write_query(page, model, query)
        return
    _write_samples(page, model)
    result = model.out_of_bag()
    _write_votes(page, model, result)
    if result.has_votes.any():
        write_accuracy(page, int(result.is_correct.sum()), int(result.has_votes.sum()))
        page.add_answer(f"The out-of-bag accuracy is {page.format_number(result.accuracy)}.")
    else:
        page.add_answer("Every sample contains every row, so there is no out-of-bag accuracy.")


def write_accuracy(page: Working, correct_count: int, row_count: int) -> None:
    """Write the out-of-bag accuracy of the `row_count` rows that have votes."""
    page.add_ratio("out-of-bag accuracy", "correct / rows with votes", correct_count, row_count)


def describe_bag(page: Working, model: BaggingClassifier, bag: Bag) -> dict[str, Any]:
    """Describe one sample by its rows' names or, for a long table, by counts of rows."""
    names, is_out_of_bag = get_row_names(model.X_), bag.draw_counts == 0
    description: dict[str, Any]
    if len(names) <= MAX_TERMS:
        description = {
            "rows drawn": page.format_list(names[np.sort(bag.rows)]),
            "out of bag": page.format_list(names[is_out_of_bag]) or "none",
        }
    else:
        description = {"different rows": np.sum(~is_out_of_bag), "out of bag": is_out_of_bag.sum()}
    if len(bag.columns) < model.n_features_in_:
        description["columns"] = page.format_list(model.X_.columns[bag.columns])
    return description


def _write_samples(page: Working, model: BaggingClassifier) -> None:
    n = len(model.X_)
    page.add_heading("Draw a bootstrap sample for each model")
    page.add_paragraph(
        f"Draw {format_count(n, 'row')} from the table, with replacement. The rows that are never "
        "drawn are that model's out-of-bag rows."
    )
    if not page.brief:
        probability = (1 - 1 / n) ** n
        page.add_formula("P(a row is never drawn)", "(1 − 1/N)^N", f"(1 − 1/{n})^{n}", probability)
    rows = [describe_bag(page, model, bag) for bag in islice(model.bags(), MAX_ROWS)]
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="model"))
    page.add_table(table, total=len(model.models_))


def _write_votes(page: Working, model: BaggingClassifier, result: OutOfBag) -> None:
    page.add_heading("Predict each row with the models that were not fitted to it")
    has_votes = result.has_votes
    if not page.brief:
        votes, max_classes = result.votes[:MAX_ROWS], MAX_COLUMNS - 2
        names = np.array([page.format_cell(label) for label in model.classes_])
        header = [f"votes for {name}" for name in names[:max_classes]]
        table = pd.DataFrame(votes[:, :max_classes], model.X_.index[:MAX_ROWS], header)
        table["predicted"] = np.where(has_votes, names[result.predicted], "no vote")[:MAX_ROWS]
        table["actual"] = names[result.actual[:MAX_ROWS]]
        page.add_paragraph("The rows that are predicted wrongly are marked.")
        page.add_table(table, mark=has_votes & ~result.is_correct, total=len(has_votes))
        page.add_abridged_note(max_classes, len(names), "class", "classes")
    write_ties(page, result.votes[has_votes])
    if excluded_count := int(np.sum(~has_votes)):
        page.add_paragraph(
            f"A row that is in every sample gets no vote. This excludes "
            f"{format_count(excluded_count, 'row')}."
        )
