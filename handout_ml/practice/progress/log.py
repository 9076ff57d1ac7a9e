"""The progress log: its JSON Lines format and its merge rule. Standard library only.

A record sets some fields of one key. Each field has the value of its latest record, so two logs
are merged by taking the union of their records, in any order.
"""

import json
import time
from collections.abc import Iterable, Iterator
from typing import Any, TypedDict

FILE_NAME = "handout-ml-progress.jsonl"
FORMAT_NAME = "handout-ml-progress"
FORMAT_VERSION = 1

type Fields = dict[str, Any]


class Record(TypedDict):
    time: int  # milliseconds since the Unix epoch
    key: str
    fields: Fields


class LogFormatError(ValueError):
    """The first line is not the header of a log that this version can read."""


def get_timestamp() -> int:
    """Return the current time in milliseconds since the Unix epoch."""
    return int(time.time() * 1000)


def encode_line(value: object) -> bytes:
    """Encode `value` as one line of JSON. A lone surrogate becomes its JSON escape."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def parse_header(line: bytes) -> Fields:
    """Return the header's fields, or raise LogFormatError."""
    try:
        header = json.loads(line)
    except ValueError, RecursionError:
        header = None
    match header:
        case {"format": name, "version": int(version)} if name == FORMAT_NAME:
            if version > FORMAT_VERSION:
                raise LogFormatError("it was written by a newer version of handout-ml")
            return header
    raise LogFormatError("it is damaged, or it is not a progress file")


class Log:
    """The current fields of each key, in memory."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Discard every record."""
        self.fields_by_key: dict[str, Fields] = {}
        self.times_by_key: dict[str, dict[str, int]] = {}
        self.invalid_lines: list[bytes] = []

    def get_fields(self, key: str) -> Fields:
        """Return a shallow copy of the fields of `key`, empty if it has no record."""
        return dict(self.fields_by_key.get(key, {}))

    def select_fields(self, prefix: str) -> dict[str, Fields]:
        """Return the fields of each key that starts with `prefix`. Do not modify them."""
        return {key: fields for key, fields in self.fields_by_key.items() if key.startswith(prefix)}

    def update_fields(self, key: str, fields: Fields) -> None:
        """Set `fields` of `key`, and keep its other fields."""
        self.save_records([self.create_record(key, fields)])

    def merge_file(self, content: bytes) -> None:
        """Add the records of another progress file. Raise LogFormatError if it is not one."""
        self.save_records(list(parse_log(content).iterate_records()))

    def save_records(self, records: list[Record]) -> None:
        """Apply new `records`. A subclass also writes them to its storage."""
        for record in records:
            self.apply_record(record)

    def create_record(self, key: str, fields: Fields) -> Record:
        """Return a record later than every record of `key`, even if the clock was set back."""
        latest_time = max(self.times_by_key.get(key, {}).values(), default=0)
        return {"time": max(get_timestamp(), latest_time + 1), "key": key, "fields": fields}

    def apply_record(self, record: Record) -> None:
        """Set each field of `record` that no later record has set."""
        key, record_time = record["key"], record["time"]
        if key not in self.fields_by_key:
            self.fields_by_key[key] = dict(record["fields"])
            self.times_by_key[key] = dict.fromkeys(record["fields"], record_time)
            return
        fields, times = self.fields_by_key[key], self.times_by_key[key]
        for name, value in record["fields"].items():
            if times.get(name, 0) <= record_time:
                fields[name], times[name] = value, record_time

    def apply_lines(self, lines: Iterable[bytes]) -> None:
        """Apply each line that is a record, and add the others to `invalid_lines`."""
        for line in filter(bytes.strip, lines):
            try:
                record = json.loads(line.decode())
                value_types = type(record["time"]), type(record["key"]), type(record["fields"])
            except ValueError, KeyError, TypeError, RecursionError:
                value_types = None
            if value_types == (int, str, dict):
                self.apply_record(record)
            elif line not in self.invalid_lines[-1:]:
                self.invalid_lines.append(line)

    def iterate_records(self) -> Iterator[Record]:
        """Yield the fewest records that give the same fields and times."""
        for key, fields in self.fields_by_key.items():
            fields_by_time: dict[int, Fields] = {}
            for name, field_time in self.times_by_key[key].items():
                fields_by_time.setdefault(field_time, {})[name] = fields[name]
            for field_time, group in sorted(fields_by_time.items()):
                yield {"time": field_time, "key": key, "fields": group}

    def encode(self) -> bytes:
        """Return the content of a file with no superseded record. Invalid lines are kept."""
        body = b"".join(map(encode_line, self.iterate_records()))
        body += b"".join(line + b"\n" for line in self.invalid_lines)
        header = {"format": FORMAT_NAME, "version": FORMAT_VERSION, "compacted_size": len(body)}
        return encode_line(header) + body


def parse_log(content: bytes) -> Log:
    """Parse the content of a progress file, or raise LogFormatError."""
    header, *lines = content.split(b"\n")
    parse_header(header)
    log = Log()
    log.apply_lines(lines)
    return log
