"""The controls for an attempt's fields and columns."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from ipywidgets import Box, Button, Combobox, Dropdown, Layout, Text, Widget

from handout_ml.bidi import isolate_rtl
from handout_ml.solver.options import Field

_LABEL_STYLE = {"description_width": "initial"}


class ControlCache:
    """Reuses a control while its label and choices stay the same, so that it keeps the focus."""

    def __init__(self) -> None:
        self.controls: dict[Hashable, Widget] = {}
        self._signatures: dict[Hashable, Any] = {}
        self._callbacks: dict[Hashable, Callable[[Any], None]] = {}
        self._is_updating = False

    def get_menu(
        self,
        key: Hashable,
        label: str,
        choices: Mapping[Any, str],
        value: Any,
        on_change: Callable[[Any], None],
    ) -> Widget:
        """Return a menu that shows `value`."""
        options = [(isolate_rtl(text), choice) for choice, text in choices.items()]
        menu = self._get_control(key, Dropdown, {"description": label, "options": options})
        return self._show_value(key, menu, "index", list(choices).index(value), on_change)

    def get_field_control(self, field: Field, on_change: Callable[[Any], None]) -> Widget:
        """Return the menu or text box of `field`. Its label has the option's name."""
        key = (field.section, field.name)
        label = field.name if field.label == field.name else f"{field.label} ({field.name})"
        if field.choices and field.section != "query":
            return self.get_menu(key, label, field.choices, field.value, on_change)
        traits: dict[str, Any] = {"description": label, "placeholder": field.placeholder}
        if field.choices:
            traits["options"] = list(field.choices)
        box = self._get_control(key, Combobox if field.choices else Text, traits)
        box.add_class("hml-wide" if field.name in ("init", "rule") else "hml-narrow")
        text = "" if field.value is None else str(field.value)
        return self._show_value(key, box, "value", text, on_change)

    def get_group(self, key: Hashable, children: list[Widget]) -> Widget:
        """Return a box that keeps `children` on one line."""
        if key not in self.controls:
            self.controls[key] = Box().add_class("hml-group")
        self.controls[key].children = children
        return self.controls[key]

    def _get_control(self, key: Hashable, widget_type: type, traits: dict[str, Any]) -> Widget:
        if self._signatures.get(key) != traits:
            if key in self.controls:
                self.controls[key].close()
            control = widget_type(**traits, style=_LABEL_STYLE, layout=Layout(width="auto"))
            trait = "index" if widget_type is Dropdown else "value"
            control.observe(lambda _: self._report_change(key), trait)
            self.controls[key], self._signatures[key] = control, traits
        return self.controls[key]

    def _show_value(
        self, key: Hashable, control: Widget, trait: str, value: Any, on_change: Callable
    ) -> Widget:
        self._callbacks[key], self._is_updating = on_change, True
        setattr(control, trait, value)
        self._is_updating = False
        return control

    def _report_change(self, key: Hashable) -> None:
        if not self._is_updating:
            control = self.controls[key]
            is_menu = isinstance(control, Dropdown)
            self._callbacks[key](control.options[control.index][1] if is_menu else control.value)


def create_button(label: str, on_click: Callable[[], None]) -> Button:
    """Return a button as wide as its label."""
    button = Button(description=isolate_rtl(label), layout=Layout(width="auto"))
    button.on_click(lambda _: on_click())
    return button


def create_row(*children: Widget) -> Box:
    """Return a row of widgets that wraps in a narrow window."""
    return Box(children, layout=Layout(flex_flow="row wrap", align_items="center"))
