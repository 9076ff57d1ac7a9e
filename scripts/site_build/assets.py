"""What the site and the slides share: a recorded explorer's markup, script and frames."""

import re
import shutil
from pathlib import Path

from site_build.paths import RECORDINGS, ROOT, STATIC

WIDGET_STATIC = ROOT / "handout_ml/widgets/static"
REPLAY_MODULES = [
    *(WIDGET_STATIC / name for name in ["figure_dom.js", "figure_input.js", "figure.js"]),
    *(STATIC / name for name in ["frame_search.js", "replay_controls.js", "replay.js"]),
]


def is_recorded(notebook_name: str) -> bool:
    """Return whether the notebook's recording ran to completion."""
    return (RECORDINGS / f"{notebook_name}.sha256").exists()


def get_recording_path(notebook_name: str) -> str:
    """Return where a notebook's recordings are published, relative to the asset directory.

    The path includes the digest, so a browser never combines frames of two builds.
    """
    return f"recordings/{notebook_name}-{(RECORDINGS / f'{notebook_name}.sha256').read_text()[:8]}"


def format_replay(notebook_name: str, cell_id: str, asset_url: str) -> str | None:
    """Return the element in which `replay.js` mounts a cell's explorer, if it was recorded."""
    path = RECORDINGS / notebook_name / cell_id / "initial.json"
    if not (is_recorded(notebook_name) and path.exists()):
        return None
    initial = path.read_text(encoding="utf-8").replace("</", r"<\/").replace("<!", r"\u003c!")
    url = f"{asset_url}/{get_recording_path(notebook_name)}/{cell_id}"
    return (
        f'<div class="hml-replay tex2jax_ignore mathjax_ignore" data-url="{url}">'
        f'<script type="application/json">{initial}</script></div>'
    )


def write_replay_assets(asset_directory: Path, notebook_names: list[str]) -> None:
    """Write replay.js and replay.css, and copy the notebooks' recordings."""
    # Browsers refuse to load modules from disk, so they are joined into one classic script.
    source = "\n".join(path.read_text(encoding="utf-8") for path in REPLAY_MODULES)
    source = re.sub(r"^import [^;]*;$|^export ", "", source, flags=re.MULTILINE)
    asset_directory.mkdir(parents=True, exist_ok=True)
    script = f'(() => {{\n"use strict";\n{source}}})();\n'
    (asset_directory / "replay.js").write_text(script, encoding="utf-8")
    styles = [WIDGET_STATIC / "figure.css", STATIC / "replay.css"]
    (asset_directory / "replay.css").write_bytes(b"".join(path.read_bytes() for path in styles))
    for name in notebook_names:
        if is_recorded(name):
            shutil.copytree(
                RECORDINGS / name,
                asset_directory / get_recording_path(name),
                ignore=shutil.ignore_patterns("initial.json"),
                dirs_exist_ok=True,
            )
