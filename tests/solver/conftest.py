import pytest


@pytest.fixture
def omit_figure(monkeypatch):
    """Skip the rendering, which takes most of the time of a small question."""
    monkeypatch.setattr("handout_ml.solver.outcome.render_png", lambda *_: (b"", "picture"))
