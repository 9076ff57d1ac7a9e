"""Use an explorer's controls and handles as a learner would, without a browser."""

import random

import numpy as np
from ipywidgets import FloatLogSlider

from handout_ml.widgets.controls import is_discrete, list_values


def get_control(explorer, label):
    (match,) = [control for control in explorer.controls if control.description == label]
    return match


def sample_values(control, max_count=5):
    """Return values across the control's whole range, both ends included."""
    if is_discrete(control):
        values = list_values(control)
        indices = np.unique(np.linspace(0, len(values) - 1, max_count).round().astype(int))
        return [values[index] for index in indices]
    values = np.linspace(control.min, control.max, max_count)
    return (10**values if isinstance(control, FloatLogSlider) else values).tolist()


def move_every_control(explorer, mixes=8, inert=()):
    """Move each control through its range, from the initial values and from `mixes` random ones.

    No move may give an error, and every control that is not named in `inert` must change the
    figure or the numbers from at least one of those starting values.
    """
    assert explorer.controls

    def move_control(control, value):
        control.value = value
        frame = explorer.figure_widget.frame
        assert getattr(control, "index", 0) is not None, "the menu is blank"
        assert not frame["is_error"], (control.description, value, explorer.page)
        return frame["figure"], frame["numbers"]

    def has_effect(control):
        initial_value = control.value
        outputs = {move_control(control, value) for value in sample_values(control)}
        move_control(control, initial_value)
        return len(outputs) > 1

    def is_movable(control):
        return not control.disabled and len(sample_values(control)) > 1

    assert all(control.description for control in explorer.controls)
    effective, tried, rng = set(), set(), random.Random(0)
    for _ in range(1 + mixes):
        for control in filter(is_movable, explorer.controls):
            tried.add(control.description)
            if control.description not in effective and has_effect(control):
                effective.add(control.description)
        for control in rng.sample(explorer.controls, min(2, len(explorer.controls))):
            if is_movable(control):
                move_control(control, rng.choice(sample_values(control)))
    ineffective = tried - effective - set(inert)
    assert not ineffective, f"these controls change nothing: {ineffective}"


def send_event(explorer, event_type, x=None, y=None, index=0, panel=0, **fields):
    """Send an event at data coordinates (x, y). `event_type` is add, move, delete, drag or click.

    `index` is the class to add, the row to move or delete, or the index of the handle or target.
    """
    axes = explorer.scene.panels[panel]
    x, y = (0.5 if v is None else float(a.to_fraction(v)) for a, v in [(axes.x, x), (axes.y, y)])
    explorer.handle_event(dict(type=event_type, x=x, y=y, index=index, panel=panel, **fields))


def drag(explorer, name, x=None, y=None, index=0):
    """Drag the handle `name`, which must be in the scene, to data coordinates (x, y)."""
    send_event(explorer, "drag", x, y, index, _find_panel(explorer, "handle", name), name=name)


def click(explorer, name, x=None, y=None, index=0):
    """Click the target `name`, which must be in the scene."""
    send_event(explorer, "click", x, y, index, _find_panel(explorer, "click", name), name=name)


def _find_panel(explorer, kind, name):
    for index, panel in enumerate(explorer.scene.panels):
        targets = [getattr(owner, kind, None) for owner in [panel, *panel.marks]]
        if any(target and target.name == name for target in targets):
            return index
    raise AssertionError(f"the scene has no {kind} named {name!r}")
