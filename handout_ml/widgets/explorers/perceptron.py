"""The perceptron's explorer: a slider through its updates."""

from itertools import islice

from sklearn.base import clone

from handout_ml.algorithms.linear import Line, compute_scores
from handout_ml.algorithms.perceptron import PerceptronUpdate
from handout_ml.explanations.equation import format_parameters, format_substitution
from handout_ml.explanations.linear import format_output
from handout_ml.explanations.perceptron import format_stop_reason, format_update
from handout_ml.figures.dispatch import View
from handout_ml.figures.perceptron import create_update_scene
from handout_ml.figures.scene import Scene
from handout_ml.models.perceptron import Perceptron
from handout_ml.validation import get_row_names, to_float_array
from handout_ml.widgets.controls import create_int_slider
from handout_ml.widgets.dataset import Dataset
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.explorers.linear import EditablePlane, write_mistakes
from handout_ml.widgets.state import NumbersPage, State, cached

MAX_UPDATES = 2_000  # on the slider


@build_explorer.register
def _build_perceptron_explorer(model: Perceptron, view: View) -> Explorer:
    initial = clone(model).fit(view.X, view.y)
    plane, update_count = EditablePlane(initial, view), min(initial.n_updates_, MAX_UPDATES)

    @cached(1)
    def train_perceptron(data: Dataset) -> tuple[Perceptron, list[PerceptronUpdate]]:
        fitted = initial if data is plane.data else clone(initial).fit(data.X, data.y)
        return fitted, list(islice(fitted.steps(), MAX_UPDATES))

    def render_scene(state: State, page: NumbersPage) -> Scene:
        (fitted, updates), figure = train_perceptron(state.data), plane.get_figure(state)
        number = state.limit_slider("update", len(updates), follow_end=True)
        previous_line = updates[number - 2].line if number > 1 else fitted.start_
        update = updates[number - 1] if number else None
        if update:
            _write_update(fitted, page, number, previous_line, update)
        else:
            page.add_paragraph(format_parameters(previous_line), lead="The start.")
        write_mistakes(figure, update.line if update else previous_line, page)
        if number == len(updates):
            page.add_abridged_note(len(updates), fitted.n_updates_, "update")
            page.add_paragraph(format_stop_reason(fitted))
        return create_update_scene(figure, previous_line, update)

    slider = create_int_slider("update", min(1, update_count), 0, update_count)
    return Explorer(
        {"update": slider} | plane.menus.controls,
        render_scene,
        variables=plane.variables,
        data=plane.data,
        on_drag=plane.on_drag,
        play="update",
    )


def _write_update(
    model: Perceptron, page: NumbersPage, number: int, line: Line, update: PerceptronUpdate
) -> None:
    x, sign = to_float_array(model.X_)[update.row], model.signs_[update.row]
    page.add_paragraph(
        f"In epoch {update.epoch}, row {get_row_names(model.X_)[update.row]} "
        f"(class {format_output(model, sign)}) is a mistake.",
        lead=f"Update {number:,} of {model.n_updates_:,}.",
    )
    score = page.format_number(compute_scores(x[None], line)[0])
    page.add_formula("w·x + b", format_substitution(line, x), score)
    new_w, new_b = format_update(line, update.line, model.learning_rate * sign, x, page.decimals)
    page.add_lines([f"w ← {new_w}", f"b ← {new_b}"])
