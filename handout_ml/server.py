"""The course's Jupyter server extension. `server.json`, installed with the package, enables it.

A widget view is valid only while its kernel runs, so none of ours is written to disk. When a
notebook is opened, the views that its kernel still has are restored, and each other form shows the
learner's saved answers. The extension also raises the upload limit and disables TCP's send delay.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from jupyter_server.services.contents.handlers import ContentsHandler
from jupyter_server.utils import ApiPath, to_os_path, url_path_join

from handout_ml.practice.progress.saved_answers import insert_saved_answers
from handout_ml.practice.progress.store import open_store

type Json = dict[str, Any]

LIVE_VIEW = "application/vnd.jupyter.widget-view+json"
CONNECTION_SETTING = "kernel_websocket_connection_class"
MAX_MESSAGE_BYTES = 256 * 2**20  # above the table reader's limit, so that the reader reports it


class LiveOutputs:
    """Our widget outputs from one kernel process, by the source of the cell that displayed them."""

    def __init__(self) -> None:
        self.source_by_request_id: dict[str, str] = {}
        self.outputs_by_source: dict[str, dict[str, Json]] = {}

    def record_message(self, header: Json, parent_header: bytes, content: bytes) -> None:
        """Record a message from the kernel. With several clients, it arrives once for each."""
        if header["msg_type"] == "execute_input":
            request_id, source = json.loads(parent_header)["msg_id"], json.loads(content)["code"]
            if request_id not in self.source_by_request_id:
                self.source_by_request_id[request_id] = source
                self.outputs_by_source.pop(source, None)
        elif header["msg_type"] in ("display_data", "execute_result") and b"handout_ml" in content:
            output = json.loads(content) | {"output_type": header["msg_type"]}
            output.pop("transient", None)
            source = self.source_by_request_id.get(json.loads(parent_header).get("msg_id"))
            if source is not None and _is_course_output(output):
                self.outputs_by_source.setdefault(source, {})[header["msg_id"]] = output

    def restore_outputs(self, cell: Json) -> None:
        """Replace the saved static outputs of `cell` with its live ones."""
        live_outputs = [*self.outputs_by_source.get(cell["source"], {}).values()]
        # JupyterLab renders a widget only in a trusted cell, but saved markup must not gain trust.
        has_markup = any("data" in out and not _is_course_output(out) for out in cell["outputs"])
        if not live_outputs or (has_markup and not cell["metadata"].get("trusted")):
            return
        cell["metadata"]["trusted"] = True
        outputs = [
            live_outputs.pop(0) if _is_course_output(output) else output
            for output in cell["outputs"]
            if live_outputs or not _is_course_output(output)
        ]
        cell["outputs"] = outputs + live_outputs


# The key is a kernel manager's `ready` future, which each restart replaces.
LIVE_OUTPUTS_BY_KERNEL: WeakKeyDictionary[Any, LiveOutputs] = WeakKeyDictionary()


class NotebookHandler(ContentsHandler):
    """Adds saved answers and live views to a notebook as it is sent to the browser."""

    notebook_path: str | None = None
    live_outputs: LiveOutputs | None = None

    async def get(self, path: str = "") -> None:
        self.notebook_path = path.strip("/")
        if self.current_user:  # The base method rejects any other request.
            for session in await self.session_manager.list_sessions():
                if session["path"] == self.notebook_path:
                    kernel = self.kernel_manager.get_kernel(session["kernel"]["id"])
                    self.live_outputs = LIVE_OUTPUTS_BY_KERNEL.get(kernel.ready)
        await super().get(path)  # type: ignore[misc]

    def finish(self, chunk: Any = None, **options: Any) -> Any:
        if self.notebook_path and chunk and self.get_status() == 200:
            model = json.loads(chunk)
            if model["type"] == "notebook" and model["content"]:
                _insert_answers(model["content"], model["path"], self.contents_manager)
                for cell in model["content"]["cells"]:
                    if self.live_outputs and cell["cell_type"] == "code":
                        self.live_outputs.restore_outputs(cell)
                chunk = json.dumps(model)
        return super().finish(chunk, **options)


def drop_live_views(notebook: Json) -> None:
    """Leave only the static form of each of our widgets."""
    for output in _iterate_course_outputs(notebook):
        output["data"].pop(LIVE_VIEW, None)


def _insert_answers(notebook: Json, api_path: str, contents_manager: Any) -> None:
    """Write the answers from the store beside `api_path` into each form's static HTML."""
    store = open_store(Path(to_os_path(ApiPath(api_path), contents_manager.root_dir)).parent)
    for output in _iterate_course_outputs(notebook):
        match output:
            case {"metadata": {"handout_ml": {"key": str(key)}}, "data": {"text/html": str(html)}}:
                output["data"]["text/html"] = insert_saved_answers(html, store, key)


def _is_course_output(output: Json) -> bool:
    return "handout_ml" in output.get("metadata", {})


def _iterate_course_outputs(notebook: Json) -> Iterator[Json]:
    for cell in notebook.get("cells", []):
        yield from filter(_is_course_output, cell.get("outputs", []))


def _prepare_for_saving(model: Json, path: str, contents_manager: Any, **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        drop_live_views(model["content"])
        _insert_answers(model["content"], path, contents_manager)


def _extend_connection_class(base_class: Any) -> Any:
    class CourseConnection(base_class):
        def connect(self) -> Any:
            # By default TCP delays a short message until the previous one is acknowledged: 40 ms.
            self.websocket_handler.set_nodelay(True)
            return super().connect()

        def handle_outgoing_message(self, stream: Any, frames: list[bytes]) -> None:
            _, (_, header, parent_header, _, content, *_) = self.session.feed_identities(frames)
            outputs = LIVE_OUTPUTS_BY_KERNEL.setdefault(self.kernel_manager.ready, LiveOutputs())
            outputs.record_message(json.loads(header), parent_header, content)
            super().handle_outgoing_message(stream, frames)

    return CourseConnection


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_prepare_for_saving)
    route = url_path_join(server.base_url, r"api/contents(?P<path>/.*\.ipynb)")
    server.web_app.add_handlers(".*$", [(route, NotebookHandler)])
    settings = server.web_app.settings
    settings.setdefault("websocket_max_message_size", MAX_MESSAGE_BYTES)
    settings[CONNECTION_SETTING] = _extend_connection_class(settings[CONNECTION_SETTING])
