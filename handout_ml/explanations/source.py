"""`show_source`: the code in `algorithms/` that a model runs."""

import inspect
import re
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from handout_ml.errors import raise_unsupported_type


@dataclass(frozen=True, repr=False)
class SourceListing:
    """Python source: highlighted in Jupyter, plain with `str`."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_html_(self) -> str:
        # JupyterLab and Sphinx both style the class "highlight" for the current theme.
        formatter = HtmlFormatter(cssclass="highlight tex2jax_ignore mathjax_ignore")
        html = highlight(self.code, PythonLexer(), formatter)
        # Pygments releases differ in which spaces they wrap, and nbval compares the markup.
        return re.sub(r'<span class="w">(\s*)</span>', r"\1", html)


def show_source(model: Any) -> SourceListing:
    """Return the functions in `algorithms/` that `model` runs, highlighted.

    `model` is a model, its class, or the result of `cross_validate` or `tally`.
    """
    functions = getattr(model, "source_functions", ())
    if not functions:
        raise_unsupported_type("show_source", "a handout_ml model that learns from data", model)
    sections = [
        f"# {module.replace('.', '/')}.py\n" + "\n\n".join(map(inspect.getsource, group))
        for module, group in groupby(functions, key=attrgetter("__module__"))
    ]
    return SourceListing("\n\n".join(sections))
