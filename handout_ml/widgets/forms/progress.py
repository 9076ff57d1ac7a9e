"""`progress`: the learner's results as a table, which a notebook displays as a chart."""

import pandas as pd
from IPython.display import display
from ipywidgets import DOMWidget
from traitlets import Dict

from handout_ml.explanations.page import Working
from handout_ml.practice.exercises import EXERCISES
from handout_ml.practice.progress.forms import Action
from handout_ml.practice.progress.store import open_store
from handout_ml.practice.progress.summary import summarize_progress
from handout_ml.practice.progress.uploads import StoreProgressForm
from handout_ml.widgets.box import RUN_INSTRUCTION, Bundle, StaticFallback
from handout_ml.widgets.forms.guard import FormGuard, concatenate_assets
from handout_ml.widgets.forms.links import add_link_targets
from handout_ml.widgets.forms.problem_form import SHARED_SCRIPTS


def progress() -> pd.DataFrame:
    """A row for each lesson and topic: attempts, solved, score, commonest mistake, next review.

    A notebook displays it as a chart with a link to the next thing to do. Any selection from it,
    such as `progress().loc["knn"]`, is displayed as pandas displays it.
    """
    table = pd.DataFrame(summarize_progress(open_store(), EXERCISES)).set_index("name")
    return ProgressTable(table.astype({"exercises": "Int64", "score": float}))


class ProgressTable(pd.DataFrame):
    """A DataFrame that IPython displays as a ProgressChart."""

    def _ipython_display_(self) -> None:
        display(ProgressChart())


class ProgressChart(StaticFallback, FormGuard):
    """The chart, with buttons that export the store and merge another file into it."""

    _esm = concatenate_assets(*SHARED_SCRIPTS, "progress.js", "progress_widget.js")
    _css = concatenate_assets("guard.css", "form.css")
    view = Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.form = StoreProgressForm(self.store, EXERCISES)
        self.handle_action({"type": "ping"})

    def handle_action(self, action: Action) -> None:
        self.store.read_changes()
        if file := self.form.handle_action(action):
            self.send(file)
        self.view = self.form.build_view()

    def get_live_widget(self) -> DOMWidget:
        return add_link_targets(self)

    def get_static_bundle(self) -> Bundle:
        page = Working()
        page.add_paragraph(f"To see your progress and the next thing to do, {RUN_INSTRUCTION}.")
        return {"text/plain": str(page), "text/html": page._repr_html_()}, {}
