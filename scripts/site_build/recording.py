"""Run a notebook's code, and record its explorers for `static/replay.js`, and its phone pictures.

A recording is a directory for each cell. `initial.json` has an explorer's controls and first frame,
and goes into the page. `index.js` lists every frame's inputs, and `0.js`, `1.js`, ... hold the
frames. The pictures are `0.webp`, `1.webp`, ..., or `0-stacked.webp` if the panels were rearranged.
"""

import base64
import gzip
import json
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import batched
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from handout_ml.widgets.controls import is_discrete
from handout_ml.widgets.explorer import Explorer
from site_build.execution import run_cells
from site_build.paths import RECORDINGS, ROOT, hash_files
from site_build.phone_pictures import capture_pictures
from site_build.plans import get_plan
from site_build.sweeps import (
    Clicks,
    Drag,
    HandleSweep,
    Node,
    Placements,
    Sweep,
    create_grid,
    iterate_product,
    locate_handles,
)

CHUNK_FRAME_COUNT = 100
MAX_FRAME_COUNT = 20_000  # of one explorer
FRAGMENT_START = re.compile(r"(?=<(?:svg|g|path|div|tr|p)[ >])")
RECORDER_SOURCES = ["execution.py", "phone_pictures.py", "plans.py", "recording.py", "sweeps.py"]


def iterate_frames(cell_id: str, explorer: Explorer) -> Iterator[tuple[Node, dict[str, Any]]]:
    """Yield each distinct frame of the cell's plan, with its JSON data, initial frame first."""
    renderer, keys = explorer.renderer, set()
    for sweeps in get_plan(cell_id, explorer):
        for node in iterate_product(Node(explorer.frame), sweeps, renderer):
            frame = renderer.serialize_frame(node.frame)
            values = tuple(control["value"] for control in frame["controls"].values())
            key = values, node.click, hash(frame["figure"]), hash(frame["numbers"])
            if key not in keys:
                keys.add(key)
                yield node, frame
            if len(keys) > MAX_FRAME_COUNT:
                raise SystemExit(
                    f"The explorer in cell {cell_id!r} has more than {MAX_FRAME_COUNT} frames. "
                    "Give it a smaller plan in scripts/site_build/plans.py."
                )


def record_explorer(cell_id: str, explorer: Explorer, directory: Path) -> None:
    """Write the recording of `explorer` to `directory`."""
    directory.mkdir(parents=True)
    entries: list[dict[str, Any]] = []
    drag_ids: dict[Any, int] = {(): 0}
    for number, chunk in enumerate(
        batched(iterate_frames(cell_id, explorer), CHUNK_FRAME_COUNT, strict=False)
    ):
        _write_script(
            directory / f"{number}.js", _deduplicate_markup([frame for _, frame in chunk])
        )
        for node, frame in chunk:
            controls = frame["controls"].values()
            handles = locate_handles(node.frame.scene)
            entries.append(
                {
                    "values": [control["value"] for control in controls],
                    "atMax": [control["value"] == control.get("max") for control in controls],
                    "handles": {":".join(map(str, key)): xy for key, xy in handles.items()},
                    "click": node.click,
                    "drag": drag_ids.setdefault(node.drags, len(drag_ids)),
                }
            )
    sweeps = [sweep for sweeps in get_plan(cell_id, explorer) for sweep in sweeps]
    index_data = {
        "chunkSize": CHUNK_FRAME_COUNT,
        "entries": entries,
        "driven": find_driven_controls(sweeps, explorer),
        "placedHandles": {s.name: s.handle_name for s in sweeps if isinstance(s, Placements)},
        "clickResets": sorted({s.reset_by for s in sweeps if isinstance(s, Clicks)}),
    }
    _write_script(directory / "index.js", index_data)
    specification = explorer.get_specification()
    for index, control in enumerate(specification["controls"]):
        if control["type"] in ("float", "log"):  # the slider spans only what is recorded
            values = [entry["values"][index] for entry in entries]
            control |= {"min": min(values), "max": max(values)}
    is_on_grid = len(drag_ids) > 1 or not all(map(is_discrete, explorer.controls))
    frame = explorer.render_frame()
    initial = {"specification": specification, "frame": frame, "isOnGrid": is_on_grid}
    (directory / "initial.json").write_text(json.dumps(initial), encoding="utf-8")


def find_driven_controls(sweeps: list[Sweep], explorer: Explorer) -> dict[str, list[int]]:
    """Return the indices of the controls that each replayable handle or click target moves.

    The main handle needs no sweep of its own if it moves continuous sliders, which have theirs.
    """
    renderer, root = explorer.renderer, Node(explorer.frame)
    probes = {s.name: s for s in sweeps if isinstance(s, Clicks)}
    handle_names = [s.name for s in sweeps if isinstance(s, HandleSweep)]
    main_name = explorer.get_specification()["handle"]
    probes |= {name: Drag(name, create_grid(2, 2)) for name in [*handle_names, main_name] if name}
    initial_values = [root.frame.state[name] for name in renderer.controls]
    driven = {}
    for name, probe in probes.items():
        states = [node.frame.state for node in probe.iterate_nodes(root, renderer)]
        indices = [
            index
            for index, control_name in enumerate(renderer.controls)
            if any(state[control_name] != initial_values[index] for state in states)
        ]
        is_swept = isinstance(probe, Clicks) or name in handle_names
        if is_swept or any(not is_discrete(explorer.controls[index]) for index in indices):
            driven[name] = indices
    return driven


def _deduplicate_markup(frames: list[dict[str, Any]]) -> dict[str, Any]:
    """Replace each frame's markup by indices into one list of the distinct fragments."""
    index_by_fragment: dict[str, int] = {}

    def encode_markup(markup: str) -> list[int]:
        fragments = FRAGMENT_START.split(markup)
        return [index_by_fragment.setdefault(f, len(index_by_fragment)) for f in fragments]

    frames = [f | {name: encode_markup(f[name]) for name in ("figure", "numbers")} for f in frames]
    return {"frames": frames, "fragments": list(index_by_fragment)}


def _write_script(path: Path, data: Any) -> None:
    """Write gzipped JSON as a script, which a page opened from disk can load and `fetch` can't."""
    content = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    path.write_text(
        f'document.currentScript.dataset.content="{base64.b64encode(content).decode()}"'
    )


def record_notebook(path: Path) -> None:
    """Record the notebook, unless neither its code nor the package has changed."""
    sources = [ROOT / "scripts/site_build" / name for name in RECORDER_SOURCES]
    sources += [*ROOT.glob("handout_ml/**/*.py"), *ROOT.glob("handout_ml/datasets/*.csv"), path]
    directory, digest = RECORDINGS / path.stem, hash_files(sources)
    stamp = RECORDINGS / f"{path.stem}.sha256"
    if stamp.exists() and stamp.read_text() == digest:
        return
    stamp.unlink(missing_ok=True)
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    with threadpool_limits(1), capture_pictures() as pictures:
        for cell_id, value in run_cells(path, r"hml\.(explore|show)\("):
            if isinstance(value, Explorer):
                record_explorer(cell_id, value, directory / cell_id)
            for index, (image, is_stacked) in enumerate(pictures):
                (directory / cell_id).mkdir(exist_ok=True)
                (directory / cell_id / f"{index}{'-stacked' * is_stacked}.webp").write_bytes(image)
            pictures.clear()
    stamp.write_text(digest)


def record_notebooks(paths: list[Path]) -> None:
    """Record the notebooks in parallel."""
    with ProcessPoolExecutor() as executor:
        list(executor.map(record_notebook, paths))
