"""The progress log as a file beside the learner's notebooks, shared by every kernel."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from handout_ml.files import write_atomically
from handout_ml.practice.progress.log import (
    FILE_NAME,
    Fields,
    Log,
    LogFormatError,
    Record,
    encode_line,
    parse_header,
)

LOCK_TIMEOUT_SECONDS = 5
COMPACTION_INTERVAL_BYTES = 2**18
_STORAGE_ERRORS = OSError, LogFormatError, sqlite3.Error


class Store(Log):
    """A log that reads other processes' records and appends its own to `path`.

    No method raises for a file that can't be read or written. The records stay in memory until
    a later write succeeds, and `notice` explains the failure to the learner.
    """

    def __init__(self, directory: Path) -> None:
        self.path = directory / FILE_NAME
        self.notice = ""
        self._unsaved_records: list[Record] = []
        # JupyterLab delivers widget messages on a different thread from cell executions.
        self._thread_lock = threading.RLock()
        super().__init__()

    def clear(self) -> None:
        super().clear()
        self._header_line = self._last_line = b""
        self._offset = self._compacted_size = 0
        for record in self._unsaved_records:
            self.apply_record(record)

    def get_fields(self, key: str) -> Fields:
        with self._thread_lock:
            self.read_changes()
            return super().get_fields(key)

    def select_fields(self, prefix: str) -> dict[str, Fields]:
        with self._thread_lock:
            self.read_changes()
            return super().select_fields(prefix)

    def update_fields(self, key: str, fields: Fields) -> None:
        encode_line(fields)  # Reject a value that is not JSON before it is queued.
        with self._thread_lock:
            self.read_changes()
            super().update_fields(key, fields)

    def merge_file(self, content: bytes) -> None:
        with self._thread_lock:
            super().merge_file(content)

    def read_changes(self) -> None:
        """Read the records that other processes have added."""
        with self._thread_lock:
            try:
                self._read_new_lines()
            except (OSError, LogFormatError) as error:
                self.notice = _describe_failure(error)
            else:
                self.notice = self.notice if self._unsaved_records else ""

    def save_records(self, records: list[Record]) -> None:
        self._unsaved_records += records
        super().save_records(records)
        try:
            with self._lock_file():
                self._write_unsaved_records()
        except _STORAGE_ERRORS as error:
            self.notice = _describe_failure(error)
        else:
            self._unsaved_records, self.notice = [], ""

    def compact_file(self) -> None:
        """Remove the superseded values, if the file has grown by COMPACTION_INTERVAL_BYTES.

        That takes time in proportion to the file, so a form does it as it opens, not as it saves.
        """
        with self._thread_lock:
            self.read_changes()
            if self._offset > self._compacted_size + COMPACTION_INTERVAL_BYTES:
                # Windows can't replace an open file. The next call retries.
                with suppress(*_STORAGE_ERRORS), self._lock_file():
                    write_atomically(self.path, self.encode())
                self.read_changes()

    @contextmanager
    def _lock_file(self) -> Iterator[None]:
        """Exclude other processes, and read their records.

        SQLite's lock is portable, and is released if its process terminates.
        """
        path = self.path.with_name(f".{FILE_NAME}.lock")
        connection = sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS, autocommit=True)
        with closing(connection):
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
            self._read_new_lines()
            yield

    def _write_unsaved_records(self) -> None:
        if self._offset == 0:
            write_atomically(self.path, self.encode())
            return
        with self.path.open("ab") as file:
            # An interrupted write leaves a line with no terminator.
            is_terminated = file.tell() == self._offset and self._last_line.endswith(b"\n")
            separator = b"" if is_terminated else b"\n"
            file.write(separator + b"".join(map(encode_line, self._unsaved_records)))

    def _read_new_lines(self) -> None:
        if not self.path.exists() or self.path.stat().st_size == 0:
            self.clear()
            return
        with self.path.open("rb") as file:
            header_line = file.readline()
            compacted_size = parse_header(header_line).get("compacted_size")
            file.seek(self._offset - len(self._last_line))
            last_line = file.read(len(self._last_line))
            if (header_line, last_line) != (self._header_line, self._last_line):
                self.clear()  # The file is new, or was compacted or replaced.
                self._header_line = self._last_line = header_line
                self._offset = len(header_line)
            file.seek(self._offset)
            content = file.read()
        self._compacted_size = compacted_size if isinstance(compacted_size, int) else 0
        *lines, unterminated_line = content.split(b"\n")
        self.apply_lines([*lines, unterminated_line])
        if lines:
            self._offset += len(content) - len(unterminated_line)
            self._last_line = lines[-1] + b"\n"


def open_store(directory: Path | None = None) -> Store:
    """Return the store in `directory`: by default the notebook's, or else the working directory."""
    # Jupyter Server sets this variable to the notebook's path. `os.chdir` does not change it.
    notebook_directory = Path(os.environ.get("JPY_SESSION_NAME", "").rpartition(os.sep)[0])
    is_known = notebook_directory.is_absolute() and notebook_directory.is_dir()
    return _get_cached_store(directory or (notebook_directory if is_known else Path.cwd()))


_get_cached_store = cache(Store)


def _describe_failure(error: Exception) -> str:
    if isinstance(error, LogFormatError):
        return (
            f"Your work is not being saved. {FILE_NAME} can't be read: {error}. It has not been "
            "changed. Rename it, and your next answer starts a new file."
        )
    reason = error.strerror if isinstance(error, OSError) else error
    return (
        f"Your work is not being saved. {FILE_NAME} can't be written ({reason}). Check that the "
        "notebook's directory is not read-only and that the disk is not full."
    )
