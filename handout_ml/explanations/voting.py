"""The working of a voting model: its voters and their weights, then their votes."""

from typing import Any

import pandas as pd

from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_COLUMNS, MAX_ROWS, Working
from handout_ml.explanations.tally import write_vote, write_weights
from handout_ml.models.voting import Ensemble
from handout_ml.numerics.ties import is_maximum
from handout_ml.validation import get_row_names

_TITLES = {"labels": "Hard voting", "probabilities": "Soft voting", "numbers": "Weighted voting"}


@write_working.register
def write_ensemble(model: Ensemble, page: Working, query: Any) -> None:
    page.add_heading(f"{_TITLES[model.kind_]} among {format_count(len(model.models_), 'voter')}", 1)
    if query is not None:
        write_query(page, model, query)
        return
    page.add_paragraph(f"Each voter is fitted to the same {format_count(len(model.X_), 'row')}.")
    write_weights(page, model.given_weights_)
    _write_training_predictions(page, model)
    page.add_heading(f"The vote on row {get_row_names(model.X_)[0]}")
    page.add_paragraph("For any other row, pass it as the query.")
    write_vote(page, model.tally(model.X_.iloc[:1]))


def write_query(page: Working, model: Ensemble, query: Any) -> None:
    """Write the vote on one new row."""
    row = model.validate_query_row(query)
    values = [column.iloc[0] for _, column in row.items()]
    page.add_paragraph(f"The query is {page.format_record(row.columns, values)}.")
    write_weights(page, model.given_weights_)
    write_vote(page, model.tally(row))


def _write_training_predictions(page: Working, model: Ensemble) -> None:
    rows, max_voters = model.X_.iloc[:MAX_ROWS], MAX_COLUMNS - 2
    votes = list(model.iterate_votes(rows))[:max_voters]
    if model.kind_ != "numbers":
        votes = [model.classes_[model.find_winning_classes(d)] for d in votes]
    columns = [*votes, model.predict(rows), model.y_.iloc[:MAX_ROWS].to_numpy()]
    table = pd.DataFrame(dict(enumerate(columns)), rows.index)
    page.add_heading("What each voter predicts for the training rows")
    header = [*model.names_[:max_voters], "the vote", "actual"]
    page.add_table(table.set_axis(header, axis="columns"), total=len(model.X_))
    page.add_abridged_note(max_voters, len(model.models_), "voter")
    if model.kind_ != "numbers":
        write_ties(page, model.compute_totals(rows))


def write_ties(page: Working, totals: Any) -> None:
    """Write on how many rows the tie rule chose the class."""
    if tie_count := int((is_maximum(totals).sum(axis=1) > 1).sum()):
        page.add_tie_note(
            f"The vote is tied on {format_count(tie_count, 'row')}. "
            "The label that sorts first wins."
        )
