"""Load a path, an upload or pasted text, as UTF-8 or as a zipped workbook."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import chardet

from handout_ml.errors import InputError, check_option, format_values
from handout_ml.readers.options import AmbiguousInputError

MAX_BYTES = 200_000_000
CHUNK_BYTES = 200_000
MIN_CONFIDENCE_RATIO = 5  # between the best decoding and any other, or else the reader asks
CODE_PAGES = {"cp1252": "Western", "cp1256": "Arabic", "gb18030": "Chinese", "cp1251": "Cyrillic"}
ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16", **CODE_PAGES}

_CANDIDATES = [*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be"]
_WORD_DELIMITER = re.compile(rb"[\s,;]|(?<![\x80-\xff])\d")  # never inside a multibyte character
_ADVICE = "Save the table again as CSV UTF-8 or as .xlsx."
_MESSAGE_BY_SIGNATURE: dict[Any, str] = {
    b"%PDF": "This is a PDF. Open it, copy the table, and paste the text.",
    b"\xd0\xcf\x11\xe0": "This is an old or locked Office file. Save it as .xlsx or as CSV.",
    (b"\x89PNG", b"\xff\xd8\xff"): "This is an image. Type or paste the table's text.",
}


class PastedText(str):
    """A string that is the content itself, and never a path."""


class Content(NamedTuple):
    """A workbook or UTF-8 text. A large file is left on disk, where pandas reads it faster."""

    source: bytes | Path

    def open(self) -> BinaryIO:
        return BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open("rb")

    def read(self, max_bytes: int = MAX_BYTES) -> bytes:
        with self.open() as file:
            return file.read(max_bytes)

    def iterate_chunks(self, skipped_line_count: int = 0) -> Iterator[bytes]:
        with self.open() as file:
            list(islice(file, skipped_line_count))
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, bytes) else self.source.stat().st_size

    @property
    def is_workbook(self) -> bool:
        return self.read(4) == b"PK\x03\x04"


def load_content(source: Any, notes: list[str], encoding: str | None = None) -> Content:
    """Load any supported source. Only a string or a path object is looked up on disk."""
    check_option("encoding", encoding, [None, *ENCODINGS])
    if _is_path(source):
        source = _load_file(os.fspath(source))
    elif hasattr(source, "read"):
        source = source.read(MAX_BYTES + 1)
    elif not isinstance(source, str | bytes | bytearray | memoryview):
        source = _get_upload(source)
    if is_decoded := isinstance(source, str):
        source = source[: MAX_BYTES + 1].lstrip("\ufeff").encode(errors="replace")
    content = Content(source if isinstance(source, Path) else bytes(source))
    check_size(content.size, "This table")
    if is_decoded or content.is_workbook:
        return content
    for signature, message in _MESSAGE_BY_SIGNATURE.items():
        if content.read(4).startswith(signature):
            raise InputError(message)
    if (encoding := encoding or _detect_encoding(content)) in CODE_PAGES:
        notes.append(f"The file is decoded as {CODE_PAGES[encoding]} text ({encoding=}).")
    if encoding in ("ascii", "utf-8") and content.read(3) != BOM_UTF8:
        return content
    try:
        return Content(content.read().decode(encoding).lstrip("\ufeff").encode())
    except UnicodeError:
        raise InputError(f"This file is not {encoding} text throughout. {_ADVICE}") from None


def _detect_encoding(content: Content) -> str:
    """Return chardet's best encoding, or ask if one that gives other text is nearly as likely."""
    sample = _sample_words(content)
    results = chardet.detect_all(
        sample,
        ignore_threshold=True,
        compat_names=False,
        include_encodings=_CANDIDATES,
        no_match_encoding=None,
    )
    confidences = {name: r["confidence"] for r in results if (name := r["encoding"])}
    if not confidences and results[0]["confidence"]:
        raise InputError(f"This file is not text: it is damaged or of another type. {_ADVICE}")
    confidences = confidences or dict.fromkeys(CODE_PAGES, 0.0)  # a lone symbol fits no language
    threshold = max(confidences.values()) / MIN_CONFIDENCE_RATIO
    plausible = [name for name, confidence in confidences.items() if confidence >= threshold]
    if len({sample.decode(name, "replace") for name in plausible}) > 1:
        texts = {name: sample.decode(name, "replace").strip(" ,")[:40] for name in CODE_PAGES}
        choices = {name: f"{CODE_PAGES[name]} {text!r}" for name, text in texts.items()}
        reason = "This file is not saved as UTF-8, and its words fit more than one code page."
        raise AmbiguousInputError(reason, "encoding", choices)
    return plausible[0]


def _sample_words(content: Content) -> bytes:
    """Return the first word, which holds any BOM, and each distinct word that is not ASCII.

    chardet's models are of prose. A table's numbers and repeated values would outweigh its words.
    """
    chunks = (chunk for chunk in content.iterate_chunks() if not chunk.isascii())
    chunk = next(chunks, None) or content.read(CHUNK_BYTES)
    if b"\0" in chunk:  # UTF-16 and binary data have no single-byte delimiters
        return chunk
    first, *others = _WORD_DELIMITER.split(chunk)
    words = dict.fromkeys([first, *(word for word in others if not word.isascii())])
    return b" ".join(words) + b"," * chunk[-1:].isascii()  # a chunk may end inside a character


def decode_source(source: Any) -> str | None:
    """Return the text of a source, or None for a workbook."""
    content = load_content(source, [])
    return None if content.is_workbook else content.read().decode(errors="replace")


def check_size(byte_count: int, subject: str) -> None:
    """Reject more than `MAX_BYTES`."""
    if byte_count > MAX_BYTES:
        raise InputError(
            f"{subject} is larger than the limit of {MAX_BYTES // 1_000_000} MB. "
            "Keep only the rows and columns that you need."
        )


def _is_path(source: Any) -> bool:
    """A string of one line is a path, unless it holds a delimiter and names no file."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    if isinstance(source, PastedText) or "\n" in source or "\r" in source or not source.strip():
        return False
    is_file = re.search(r"\.[A-Za-z]\w{1,4}$", source) or os.path.exists(source)  # noqa: PTH110
    return bool(is_file or not re.search(r"[,;|\t，；،、]|\d +-?\d", source))


def _load_file(name: str) -> bytes | Path:
    if re.match(r"https?://", name):
        raise InputError(f"{name!r} is a URL. Download the file, and give its path.")
    try:
        path = Path(name).expanduser()
        with path.open("rb") as file:
            return path if path.stat().st_size > CHUNK_BYTES else file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        directory = path.absolute().parent
        matches = get_close_matches(path.name, [entry.name for entry in directory.glob("*")])
        advice = f"Did you mean {format_values(matches)}?" if matches else "Check the path."
        raise InputError(f"There is no file {path.name!r} in {directory}. {advice}") from None
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{name!r:.200} can't be opened as a file: {reason}.") from None


def _get_upload(source: Any) -> memoryview:
    """Return the content of a FileUpload widget, of its value, or of one file in that value."""
    files = getattr(source, "value", source) if hasattr(source, "accept") else source
    if isinstance(files, tuple) and not files:
        raise InputError("Nothing has been uploaded yet. Choose a file first.")
    file = files[0] if isinstance(files, tuple) and len(files) == 1 else files
    if not (isinstance(file, Mapping) and "content" in file):
        raise InputError(
            f"Give a file's path, one upload or the table's text, not a {type(source).__name__}."
        )
    return file["content"]
