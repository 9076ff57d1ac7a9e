"""The working of a sweep: the scores of each value, and the best value."""

from typing import Any

from handout_ml.explanations.dispatch import check_no_query, write_working
from handout_ml.explanations.page import Working
from handout_ml.model_selection import Sweep


@write_working.register
def write_sweep(scores: Sweep, page: Working, query: Any) -> None:
    check_no_query(query, "A sweep")
    name, loss_name = scores.index.name, scores.loss_name
    page.add_heading(f"Choosing {name} by cross-validation", 1)
    page.add_paragraph(f"Every value is tried on the same folds. The lowest {loss_name} is best.")
    page.add_table(scores[[scores.loss]] if page.brief else scores, mark=scores.is_best)
    if len(tied_values := scores.index[scores.is_best]) > 1:
        values = page.format_list(tied_values)
        page.add_tie_note(
            f"{name} = {values} share the lowest {loss_name}. The one listed first is chosen."
        )
    if not page.brief:
        page.add_paragraph(
            f"This {loss_name} was chosen for being the lowest, so the {loss_name} on new rows "
            "will tend to be higher."
        )
    loss = page.format_number(scores[scores.loss].min())
    page.add_answer(f"{name} = {scores.best}, with {loss_name} {loss}.")
