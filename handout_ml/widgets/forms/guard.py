"""The part of a form that reports a lost kernel or a store that can't be written."""

import re
from importlib.resources import files
from typing import Any

from anywidget import AnyWidget
from traitlets import Unicode

from handout_ml.practice.progress.log import Fields
from handout_ml.practice.progress.store import open_store


def concatenate_assets(*names: str) -> str:
    """Join files of `static/` without their imports of each other: anywidget loads one module."""
    directory = files("handout_ml.widgets") / "static"
    source = "\n".join((directory / name).read_text(encoding="utf-8") for name in names)
    return re.sub(r'^import [^;]* from "\./.*";$', "", source, flags=re.MULTILINE)


class FormGuard(AnyWidget):
    """Shows the notices, and keeps keys in its parent box from acting as notebook shortcuts."""

    _esm = concatenate_assets("guard.js", "guard_widget.js")
    _css = concatenate_assets("guard.css")
    notice = Unicode().tag(sync=True)
    acknowledged_id = Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.store = open_store()
        self.store.compact_file()
        self.notice = self.store.notice
        self.on_msg(self._receive_message)

    def save_fields(self, key: str, fields: Fields) -> None:
        """Store `fields` under `key`, and show a notice if they could not be written."""
        self.store.update_fields(key, fields)
        self.notice = self.store.notice

    def handle_action(self, action: dict[str, Any]) -> None:
        """Respond to a message from the front end. The base class only receives pings."""

    def _receive_message(self, _widget: Any, action: dict[str, Any], _buffers: Any) -> None:
        with self.hold_sync():
            self.acknowledged_id = action["id"]
            self.handle_action(action)
            self.notice = self.store.notice
