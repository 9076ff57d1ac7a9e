"""Copy the course's notebooks to a learner's directory, and update those that are unedited.

A manifest in that directory lists the digest of every version that was copied there. A notebook
whose cells have one of those digests is unedited, whatever its outputs are.
"""

import json
from hashlib import sha256
from pathlib import Path
from typing import Literal

from handout_ml.errors import InputError
from handout_ml.files import write_atomically

type Outcome = Literal["added", "updated", "current", "edited", "edited_and_outdated"]

DEFAULT_DIRECTORY_NAME = "my-lessons"
FIRST_LESSON = "00_start_here.ipynb"
MANIFEST_NAME = ".handout-ml-lessons"
# Release 0.1.0 wrote no manifest. Later releases need no entry here.
FIRST_RELEASE_DIGESTS = frozenset(
    """
    03f3d7f990cb1605 a35b47960d1fc44f a844ba9aab13dd98 b2c340cb34e9db9f 673963743185e566
    3e4a8db54e87bcd3 dccffb3a2472a342 d81b09f4b3cbc958 1d2641d74c83da8c 5e4bc9817a70bed0
    a206b0569d675c89 10b797e9c2636144 b7ce65f34fb1519f bfade175ef79a2a7 51e83dfb36b2e279
    """.split()  # noqa: SIM905
)


def list_lessons() -> list[Path]:
    """Return the course's notebooks: inside the installed package, or beside it in a checkout."""
    package_directory = Path(__file__).parent
    directory = package_directory / "lessons"
    if not directory.is_dir():
        directory = package_directory.parent / "notebooks"
    return sorted(directory.glob("*.ipynb"))


def find_default_directory() -> Path:
    """Return the working directory if it contains a learner's lessons, or else `my-lessons`."""
    has_lessons = Path(MANIFEST_NAME).exists() or Path(FIRST_LESSON).exists()
    return Path() if has_lessons else Path(DEFAULT_DIRECTORY_NAME)


def install_lessons(lessons: list[Path], directory: Path) -> dict[str, Outcome]:
    """Add or update each lesson in `directory`, and return the outcome by file name."""
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory} is a file. Give a new or existing directory.")
    directory.mkdir(parents=True, exist_ok=True)
    manifest_path = directory / MANIFEST_NAME
    manifest = manifest_path.read_bytes() if manifest_path.exists() else b""
    installed_digests = set(manifest.decode(errors="replace").split())
    outcomes: dict[str, Outcome] = {}
    for lesson in lessons:
        path, content = directory / lesson.name, lesson.read_bytes()
        digest = compute_cells_digest(content)
        outcome = outcomes[lesson.name] = _classify_copy(path, digest, installed_digests)
        if outcome != "edited_and_outdated" and digest not in installed_digests:
            installed_digests.add(digest)
            write_atomically(manifest_path, "\n".join(sorted(installed_digests)).encode())
        if outcome in ("added", "updated"):
            write_atomically(path, content)
    return outcomes


def compute_cells_digest(content: bytes) -> str:
    """Hash the type and source of each non-blank cell. Return "" if `content` is no notebook."""
    try:
        cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
    except ValueError, KeyError, TypeError:
        return ""
    return sha256(json.dumps([cell for cell in cells if cell[1].strip()]).encode()).hexdigest()[:16]


def _classify_copy(path: Path, current_digest: str, installed_digests: set[str]) -> Outcome:
    if not path.exists():
        return "added"
    digest = compute_cells_digest(path.read_bytes())
    if digest == current_digest:
        return "current"
    if digest in installed_digests | FIRST_RELEASE_DIGESTS:
        return "updated"
    return "edited" if current_digest in installed_digests else "edited_and_outdated"
