"""The explorer of a majority vote: the number of voters and their error rate."""

from handout_ml.explanations.majority import write_majority_error
from handout_ml.figures.dispatch import View
from handout_ml.figures.majority import build_majority_scene
from handout_ml.figures.scene import Scene
from handout_ml.models.majority import MajorityVote, majority_vote
from handout_ml.widgets.controls import create_float_slider, create_int_slider
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, State

MAX_VOTERS = 51  # on the slider, unless the result has more


@build_explorer.register
def _build_majority_explorer(initial: MajorityVote, view: View) -> Explorer:
    maximum = max(MAX_VOTERS, initial.voter_count)
    controls = {
        "voter_count": create_int_slider("voters", initial.voter_count, 1, maximum),
        "error_rate": create_float_slider("error of each voter", initial.error_rate, 0, 1),
    }

    def render_scene(state: State, page: NumbersPage) -> Scene:
        result = majority_vote(state["voter_count"], state["error_rate"])
        page.add_paragraph("P(i) is the probability that exactly i voters are wrong.")
        write_majority_error(result, page)
        return build_majority_scene(result, view)

    return Explorer(controls, render_scene)
