"""The controls of an explorer: sliders, menus and checkboxes whose labels are never cut off."""

import math
import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from ipywidgets import Checkbox, Dropdown, FloatLogSlider, FloatSlider, IntSlider, Layout, Widget
from traitlets import CFloat, observe

from handout_ml.figures.labels import shorten_name
from handout_ml.validation import find_name

ECHO_SECONDS = 1  # how long the browser may send back a value that the kernel gave a slider


def create_int_slider(label: str, value: int, low: int, high: int) -> IntSlider:
    """Return a slider over the whole numbers from `low` to `high`."""
    return IntSlider(value, min=low, max=high, **get_label_options(label, 190))


def create_float_slider(label: str, value: float, low: float, high: float) -> NumberSlider:
    """Return a slider that covers `low` to `high`, and `value`, in 100 to 500 round steps."""
    slider = NumberSlider(**get_label_options(label, 220))
    slider.set_value(value, (low, high))
    return slider


def create_log_slider(label: str, value: float, low: float, high: float) -> LogSlider:
    """Return a slider over the positive numbers from `low` to `high`, with 10 steps a decade."""
    slider = LogSlider(step=0.1, **get_label_options(label, 260))
    slider.set_value(value, (low, high))
    return slider


def create_dropdown(label: str, options: Sequence[Any], value: Any) -> Menu:
    """Return a menu. An option is a value, or a pair of the text to show and the value."""
    pairs = [option if isinstance(option, tuple) else (str(option), option) for option in options]
    width = 50 + 8 * min(max(len(text) for text, _ in pairs), 30)
    index = [option for _, option in pairs].index(value)
    return Menu(options=pairs, index=index, **get_label_options(label, width))


def create_checkbox(label: str, value: bool) -> Checkbox:
    """Return a checkbox."""
    return Checkbox(value, indent=False, **get_label_options(label, 30))


def get_label_options(label: str, width: int) -> dict[str, Any]:
    """Return the arguments that give a control its label, and `width` pixels beside it."""
    label = shorten_name(label, 36)
    layout = Layout(width=f"{width + 7 * len(label)}px", max_width="100%", margin="1px 12px 1px 0")
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


class ExactSlider(Widget):
    """A mixin for sliders that keep any value exactly, by counting their steps from that value.

    The browser moves a value that is between two steps to the nearest one.
    """

    bounds = (math.nan, math.nan)  # the requested range, before aligning it with the steps

    # Sending each move back to the browser that made it would delay the frame.
    value = CFloat(1.0).tag(sync=True, echo_update=False)

    def get_state(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """Put the value last, so that the browser has the new steps before it rounds the value."""
        state = super().get_state(*args, **kwargs)
        return dict(sorted(state.items(), key=lambda item: item[0] == "value"))


class NumberSlider(ExactSlider, FloatSlider):
    """A linear slider."""

    min: float
    max: float
    step: float
    _replaced_values: Sequence[tuple[float, float]] = ()  # each with the time at which it expires

    def set_value(self, value: float, bounds: tuple[float, float] | None = None) -> None:
        """Set the value and, if given, the range. The range grows to include `value`."""
        if value != self.value:
            now = time.monotonic()
            recent = [pair for pair in self._replaced_values if pair[1] > now]
            self._replaced_values = [*recent, (self.value, now + ECHO_SECONDS)]
        is_on_step = abs(math.remainder(value - self.min, self.step)) < 1e-9 * self.step
        if bounds in (None, self.bounds) and is_on_step and self.min <= value <= self.max:
            self.value = value
            return
        self.bounds = bounds or self.bounds
        low, high = min(self.bounds[0], value), max(self.bounds[1], value)
        if low == high:
            low, high = value - max(1, abs(value)), value + max(1, abs(value))
        steps, exponent = _list_steps(high - low)
        step = next((s for s in steps if abs(math.remainder(value, s)) < 1e-9 * s), steps[0])
        digits = np.format_float_positional(value, 12, fractional=False)
        decimals = max(len(digits.partition(".")[2]), -exponent)
        steps_below, steps_above = np.ceil(np.array([value - low, high - value]) / step - 1e-9)
        with self.hold_sync(), self.hold_trait_notifications():
            self.min = min(value, round(value - step * steps_below, decimals))
            self.max = max(value, round(value + step * steps_above, decimals))
            self.step, self.value = step, value
            self.readout_format = f".{min(20, decimals)}f"

    def round_position(self, value: float) -> float:
        """Round a dragged `value` to a step that depends on `bounds`, not on earlier values."""
        low, high = self.bounds
        (step, *_), exponent = _list_steps(high - low or max(1, abs(low)))
        return round(step * round(value / step), -exponent)

    def round_to_step(self, value: float) -> float:
        """Return the value on this slider's steps that is nearest to `value`, without noise."""
        step_count = round((value - self.value) / self.step)
        if step_count == 0:
            return self.value
        decimals = int(self.readout_format.strip(".f"))
        return round(self.value + step_count * self.step, decimals)

    def get_offset_value(self, step_count: int) -> float | None:
        """Return the value `step_count` steps from this one, or None if that is out of range."""
        value = self.round_to_step(self.value + step_count * self.step)
        return value if self.min <= value <= self.max else None

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Remove the browser's rounding error, which turns −1 into −0.99999999999999.

        The browser also sends such a value back unasked. During a drag, that echo can arrive
        after a later position, and is ignored.
        """
        if "value" in sync_data:
            now, value = time.monotonic(), sync_data["value"]
            for replaced, expiry in self._replaced_values:
                if now < expiry and 0 < abs(value - replaced) < self.step / 1000:
                    return
            sync_data = sync_data | {"value": self.round_to_step(sync_data["value"])}
        super().set_state(sync_data)


def _list_steps(span: float) -> tuple[list[float], int]:
    """Return the round steps of at most 1% of `span`, largest first, and their power of 10."""
    exponent = math.floor(math.log10(span / 100))
    steps = [digit * 10.0**exponent for digit in (5, 2, 1)]
    return [step for step in steps if step <= span / 100 * 1.001], exponent


class LogSlider(ExactSlider, FloatLogSlider):
    """A logarithmic slider."""

    def set_value(self, value: float, bounds: tuple[float, float] | None = None) -> None:
        """Set the value and, if given, the range. The range grows to include `value`."""
        self.bounds = bounds or self.bounds
        exponent, (low, high) = math.log10(value), np.log10(self.bounds)
        with self.hold_sync(), self.hold_trait_notifications():
            self.min = exponent - self.step * max(0, math.ceil((exponent - low) / self.step - 1e-3))
            self.max = exponent + self.step * max(
                0, math.ceil((high - exponent) / self.step - 1e-3)
            )
            self.min, self.max = self.min - 1e-12, self.max + 1e-12  # 10 ** log10(x) is not x
            self.value = value
            digit_count = len(f"{value:.8e}".partition("e")[0].rstrip("0")) - 1
            self.readout_format = f".{digit_count if 3 < digit_count < 8 else 3}g"

    def get_offset_value(self, step_count: int) -> float | None:
        """Return the value `step_count` steps from this one, or None if that is out of range."""
        exponent = round(math.log10(self.value) + step_count * self.step - self.min, 7) + self.min
        return float(f"{10**exponent:.9g}") if self.min <= exponent <= self.max else None

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Remove the browser's rounding error."""
        if "value" in sync_data:
            value = sync_data["value"]
            is_unchanged = math.isclose(value, self.value, rel_tol=1e-3)
            sync_data = sync_data | {"value": self.value if is_unchanged else float(f"{value:.9g}")}
        super().set_state(sync_data)


class Menu(Dropdown):
    """A Dropdown in which None is an option like any other, and does not blank the menu."""

    is_prefetched = True

    @observe("value")
    def _select_value(self, change: Any) -> None:
        if change.new is None:
            self.index = list_values(self).index(None)


class FeatureMenus:
    """Menus for the two columns to show. A table of one or two columns needs none."""

    def __init__(self, columns: Sequence[Any], features: Sequence[Any] | None) -> None:
        names = list(columns)
        self._initial = tuple(find_name(name, names) for name in features or names[:2])
        self.controls: dict[str, Widget] = {}
        if len(names) > 2:
            initial = self._initial if len(self._initial) > 1 else self._initial * 2
            for axis, name in zip("xy", initial, strict=False):
                menu = create_dropdown(f"{axis} axis", [(str(n), n) for n in names], name)
                menu.is_prefetched = False
                self.controls[f"{axis}_feature"] = menu

    def get_features(self, state: Mapping[str, Any]) -> tuple[Any, ...]:
        """Return the selected columns: only one, if both menus name the same."""
        return tuple(dict.fromkeys(state[name] for name in self.controls)) or self._initial


def is_discrete(control: Widget) -> bool:
    """Return whether `list_values` can list the control's values."""
    return isinstance(control, IntSlider | Dropdown | Checkbox)


def list_values(control: Widget) -> Sequence[Any]:
    """Return every value of a discrete control."""
    if isinstance(control, Dropdown):
        return [value for _, value in control.options]
    return [False, True] if isinstance(control, Checkbox) else range(control.min, control.max + 1)


def list_nearby_values(control: Widget, max_steps: int) -> list[tuple[int, Any]]:
    """Return the distance in steps, and the value, of each other position within `max_steps`."""
    offsets = [offset for offset in range(-max_steps, max_steps + 1) if offset]
    if is_discrete(control):
        values = list_values(control)
        index = values.index(control.value)
        return [(abs(i), values[index + i]) for i in offsets if 0 <= index + i < len(values)]
    pairs = [(abs(offset), control.get_offset_value(offset)) for offset in offsets]
    return [(steps, value) for steps, value in pairs if value is not None]


def encode_value(control: Widget, value: Any) -> float:
    """Return the number that stands for `value` in the browser: for a menu, the option's index."""
    if isinstance(control, Dropdown):
        return list_values(control).index(value)
    return int(value) if is_discrete(control) else float(value)


def describe_control(control: Widget) -> dict[str, Any]:
    """Return the control as JSON data, from which a page with no kernel can rebuild it."""
    description = {"label": control.description, "value": encode_value(control, control.value)}
    if isinstance(control, Dropdown):
        return description | {"type": "menu", "options": [text for text, _ in control.options]}
    if isinstance(control, Checkbox):
        return description | {"type": "checkbox"}
    kind = "int" if is_discrete(control) else "log" if isinstance(control, LogSlider) else "float"
    return description | {
        "type": kind,
        "min": control.min,
        "max": control.max,
        "step": control.step,
    }


def update_control(control: Widget, value: Any, settings: Mapping[str, Any]) -> None:
    """Give `control` a value, and the traits in `settings`."""
    traits = dict(settings)
    bounds = traits.pop("bounds", None)
    with control.hold_sync():
        for name, trait_value in traits.items():
            setattr(control, name, trait_value)
        if isinstance(control, ExactSlider):
            control.set_value(float(value), bounds)
        else:
            control.value = value
