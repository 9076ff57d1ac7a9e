"""`solver_form`: a view of one stored question, which `solver/` reads and solves."""

from handout_ml.widgets.solver.form import SolverForm


def solver_form() -> SolverForm:
    """A form that takes a table and a method, and gives the working and its picture to download.

    It does what `solve` does, but never treats pasted text as a path. Every question is stored as
    it is typed, and can be reopened.
    """
    return SolverForm()
