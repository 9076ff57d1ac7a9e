"""The explorer of one vote: a slider for each voter's weight."""

from dataclasses import replace

import numpy as np

from handout_ml.arrays import FloatArray
from handout_ml.explanations.page import MAX_ROWS
from handout_ml.explanations.tally import write_sums
from handout_ml.figures.dispatch import View
from handout_ml.figures.scene import Scene
from handout_ml.figures.tally import build_tally_scene
from handout_ml.models.tally import Tally, check_weights
from handout_ml.widgets.controls import create_float_slider
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, State


class WeightSliders:
    """The weights of the first 30 voters. Any others keep their given weights."""

    def __init__(self, voters: list[str], given_weights: FloatArray) -> None:
        self._voters, self._fixed_weights = voters, given_weights[MAX_ROWS:]
        maximum = 1.0 if given_weights.sum() < 1.001 else max(5.0, 2 * given_weights.max())
        self.controls = {
            f"weight_{j}": create_float_slider(voter, float(given_weights[j]), 0, maximum)
            for j, voter in enumerate(voters[:MAX_ROWS])
        }

    def get_weights(self, state: State, page: NumbersPage) -> FloatArray:
        """Return the weights in `state`. If all are 0, return equal weights and write a note."""
        weights = [*(state[name] for name in self.controls), *self._fixed_weights]
        if not any(weights):
            text = "They can't be scaled to sum to 1, so they count as equal."
            page.add_paragraph(text, "Every weight is 0.")
            return np.ones(len(weights))
        return check_weights(weights, self._voters)  # a typed weight can be negative


@build_explorer.register
def _build_tally_explorer(initial: Tally, view: View) -> Explorer:
    sliders = WeightSliders(initial.voters, initial.given_weights)

    def render_scene(state: State, page: NumbersPage) -> Scene:
        result = replace(initial, given_weights=sliders.get_weights(state, page))
        rows = zip(result.voters[:MAX_ROWS], result.given_weights, result.weights, strict=False)
        page.add_grid(["voter", "weight", "normalised"], rows)
        write_sums(page, result)
        return build_tally_scene(result)

    return Explorer(sliders.controls, render_scene)
