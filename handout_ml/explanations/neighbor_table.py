"""The working of leave-one-out from a table of neighbours."""

from typing import Any

import numpy as np

from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.knn import describe_vote_tie
from handout_ml.explanations.page import MAX_ROWS, Working
from handout_ml.explanations.validation import (
    RowDetail,
    write_held_out_rows,
    write_scores,
    write_title,
)
from handout_ml.model_selection.neighbor_table import NeighborVotes
from handout_ml.validation import encode_ordered_labels


@write_working.register
def write_neighbor_votes(result: NeighborVotes, page: Working, query: Any) -> None:
    k = result.model.k
    write_title(result, page, query)
    source = "its nearest neighbour" if k == 1 else f"the vote of its {k} nearest neighbours"
    page.add_paragraph(f"Hold out one object at a time, and predict its label from {source}.")
    classes, _ = encode_ordered_labels(result.y)
    rows = np.arange(min(len(result.X), MAX_ROWS))

    def format_neighbor(row: int) -> str:
        return f"{result.X.index[row]} ({page.format_cell(result.y.iloc[row])})"

    details = {
        row: RowDetail(
            page.format_list(result.neighbors[row], format_neighbor),
            describe_vote_tie(result.votes[row], classes, page),
        )
        for row in rows.tolist()
    }
    write_held_out_rows(result, page, rows, len(result.X), details, "neighbours (label)")
    write_scores(result, page)
