"""What a method returns, and the working that is written from it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from handout_ml.errors import InputError
from handout_ml.explanations import explain
from handout_ml.explanations.blocks import Heading, Paragraph
from handout_ml.explanations.page import Working
from handout_ml.figures.display import render_png
from handout_ml.solver.options import Options


class Outcome(NamedTuple):
    """`steps` holds the arguments of each call of `explain`. The last one is also drawn."""

    result: Any
    steps: Sequence[tuple[Any, Any]] = ()  # (fitted model or result, query)
    features: Sequence[str] | None = None


class Solution(Working):
    """A working, with the fitted model or `result`, and `notes` on how the source was read."""

    def __init__(self, outcome: Outcome, notes: list[str], decimals: int, brief: bool) -> None:
        super().__init__(decimals, brief)
        self.result, self.notes = outcome.result, notes
        steps = outcome.steps or [(outcome.result, None)]
        for subject, query in steps:
            title, *body = explain(subject, query, decimals=decimals, brief=brief).blocks
            if self.blocks and isinstance(title, Heading):
                title = Heading(title.words, 2)
            self.blocks += [title, *body]
        # The notes and the figure follow the title, so that the working ends with its answer.
        self.blocks, body = self.blocks[:1], self.blocks[1:]
        if notes:
            self.blocks.append(Paragraph(" ".join(notes), lead="The data."))
        try:
            self.add_picture(*render_png(subject, query, outcome.features))
        except InputError as error:
            self.add_paragraph(str(error), lead="No picture.")
        self.blocks += body


def get_figure_features(options: Options, features: Sequence[str]) -> list[str] | None:
    """Return the two attributes that the figure shows, if there are more than two."""
    if len(features) < 3:
        return None
    x_axis = options.get_choice("x_axis", "across", {n: n for n in features}, "output")
    others = {name: name for name in features if name != x_axis}
    return [x_axis, options.get_choice("y_axis", "up", others, "output")]
