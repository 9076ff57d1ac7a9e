"""The progress file under concurrent writers, crashes, damage and merges."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handout_ml.errors import InputError
from handout_ml.practice.progress import store as store_module
from handout_ml.practice.progress import uploads
from handout_ml.practice.progress.log import Log, LogFormatError, parse_log
from handout_ml.practice.progress.store import FILE_NAME, Store, open_store
from handout_ml.practice.progress.uploads import MAX_EMBEDDED_BYTES, load_upload, save_upload

HEADER = b'{"format":"handout-ml-progress","version":1}\n'
NOBODY_UID = 65534
WRITER_PROGRAM = """
import sys
from pathlib import Path
from handout_ml.practice.progress import store as module

module.COMPACTION_INTERVAL_BYTES = 2000
store = module.Store(Path(sys.argv[1]))
print(flush=True)
sys.stdin.readline()
for index in range(int(sys.argv[3])):
    store.update_fields("shared", {f"{sys.argv[2]}{index}": index, "padding": "x" * 100})
    store.compact_file()
    assert not store.notice, store.notice
    print(index, flush=True)
"""


def start_writers(directory, names, record_count):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", WRITER_PROGRAM, directory]
    writers = [subprocess.Popen([*command, name, str(record_count)], **pipes) for name in names]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        print(file=writer.stdin, flush=True)
    return writers


def test_reading_creates_no_file(tmp_path):
    store = Store(tmp_path)
    assert (store.get_fields("a"), store.select_fields(""), store.notice) == ({}, {}, "")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("text", ["٠٫١٨٩", "数据\n\u2028\r", "\ud83d", '"\\'])
def test_any_text_is_read_back(tmp_path, text):
    store = Store(tmp_path)
    store.update_fields("a", {"first": text})
    store.update_fields("a", {"second": text})
    assert Store(tmp_path).get_fields("a") == {"first": text, "second": text}


def test_concurrent_processes_lose_no_record_during_compaction(tmp_path):
    for writer in start_writers(tmp_path, "ab", 150):
        writer.communicate()
        assert writer.returncode == 0
    expected = {f"{name}{index}": index for name in "ab" for index in range(150)}
    assert Store(tmp_path).get_fields("shared") == expected | {"padding": "x" * 100}
    assert (tmp_path / FILE_NAME).read_text().count("padding") < 30


def test_a_killed_writer_loses_no_saved_record_and_releases_the_lock(tmp_path):
    (writer,) = start_writers(tmp_path, "a", 10**6)
    saved_indices = [int(writer.stdout.readline()) for _ in range(60)]
    writer.kill()
    writer.communicate()
    store = Store(tmp_path)
    store.update_fields("shared", {"after": True})
    assert store.notice == ""
    assert Store(tmp_path).get_fields("shared").keys() > {f"a{index}" for index in saved_indices}


def test_a_write_interrupted_at_any_byte_loses_no_earlier_record(tmp_path):
    complete = HEADER + b'{"time":1,"key":"a","fields":{"x":1}}\n'
    interrupted = '{"time":2,"key":"b","fields":{"x":"数"}}'.encode()
    for length in range(len(interrupted) + 1):
        (tmp_path / FILE_NAME).write_bytes(complete + interrupted[:length])
        Store(tmp_path).update_fields("c", {"x": 3})
        fields_by_key = Store(tmp_path).select_fields("")
        assert (fields_by_key["a"], fields_by_key["c"]) == ({"x": 1}, {"x": 3})
        assert ("b" in fields_by_key) == (length == len(interrupted))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"\x00\xff garbage", "damaged"),
        (b"[1, 2]\n", "damaged"),
        (HEADER[:20], "damaged"),
        (HEADER.replace(b"1", b"2"), "newer version"),
    ],
)
def test_an_unreadable_file_is_unchanged_and_work_is_saved_after_it_is_renamed(
    tmp_path, content, reason
):
    store = Store(tmp_path)
    store.path.write_bytes(content)
    store.update_fields("a", {"x": 1})
    assert reason in store.notice
    assert (store.path.read_bytes(), store.get_fields("a")) == (content, {"x": 1})
    store.path.rename(tmp_path / "old.jsonl")
    store.update_fields("a", {"y": 2})
    assert (store.notice, Store(tmp_path).get_fields("a")) == ("", {"x": 1, "y": 2})


def test_compaction_keeps_damaged_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(store_module, "COMPACTION_INTERVAL_BYTES", 200)
    store = Store(tmp_path)
    store.path.write_bytes(HEADER + b'\xff?\n{"time":"1","key":"a","fields":{}}\n')
    for index in range(30):
        store.update_fields("a", {"x": index})
    assert len(store.path.read_bytes().splitlines()) == 33, "a save only appends"
    store.compact_file()
    lines = store.path.read_bytes().splitlines()
    assert len(lines) < 12
    assert lines.count(b"\xff?") == lines.count(b'{"time":"1","key":"a","fields":{}}') == 1
    assert Store(tmp_path).get_fields("a") == {"x": 29}


def test_a_file_saved_by_a_windows_editor_is_read(tmp_path):
    content = HEADER + b'{"time":1,"key":"a","fields":{"x":1}}'
    (tmp_path / FILE_NAME).write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    assert Store(tmp_path).get_fields("a") == {"x": 1}


def test_a_full_disk_gives_a_notice_and_leaves_no_partial_file(tmp_path, monkeypatch):
    def raise_disk_full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    store = Store(tmp_path)
    store.update_fields("a", {"x": 1})
    assert "No space left on device" in store.notice
    assert [path.suffix for path in tmp_path.iterdir()] == [".lock"]


@pytest.fixture
def unprivileged_directory():
    """Yield a directory whose permission bits apply. Root ignores them, so it changes its UID."""
    original_uid = os.geteuid()
    os.seteuid(original_uid or NOBODY_UID)
    try:
        # Only its owner can reach pytest's own temporary directory.
        with TemporaryDirectory(dir="/tmp") as directory:
            yield Path(directory)
    finally:
        os.seteuid(original_uid)


@pytest.mark.skipif(os.name == "nt", reason="permission bits have no effect")
def test_a_read_only_directory_gives_a_notice_until_it_is_writable(unprivileged_directory):
    unprivileged_directory.chmod(0o555)
    store = Store(unprivileged_directory)
    store.update_fields("a", {"x": 1})
    assert "read-only" in store.notice
    assert store.get_fields("a") == {"x": 1}

    unprivileged_directory.chmod(0o755)
    store.update_fields("a", {"y": 2})
    assert store.notice == ""
    assert Store(unprivileged_directory).get_fields("a") == {"x": 1, "y": 2}


def test_a_missing_directory_gives_a_notice(tmp_path):
    store = Store(tmp_path / "deleted")
    store.update_fields("a", {"x": 1})
    assert store.get_fields("a") == {"x": 1}
    assert "not being saved" in store.notice


def test_a_file_replaced_under_an_open_store_is_read_again(tmp_path):
    store = Store(tmp_path)
    store.update_fields("a", {"x": 1})
    store.get_fields("a")
    records = [{"time": 1, "key": key, "fields": {"x": 2}} for key in "bcde"]
    store.path.write_bytes(HEADER + "\n".join(map(json.dumps, records)).encode())
    assert list(store.select_fields("")) == list("bcde")


def test_an_update_supersedes_a_record_from_a_clock_that_was_ahead(tmp_path):
    store = Store(tmp_path)
    store.merge_file(HEADER + b'{"time":99999999999999,"key":"a","fields":{"x":1}}\n')
    store.update_fields("a", {"x": 2})
    assert Store(tmp_path).get_fields("a") == {"x": 2}


def test_merging_keeps_the_fields_of_both_files_and_rejects_other_files(tmp_path):
    store = Store(tmp_path)
    store.update_fields("a", {"x": "local"})
    store.merge_file(HEADER + b'{"time":1,"key":"a","fields":{"x":"older","y":"remote"}}\n')
    with pytest.raises(LogFormatError):
        store.merge_file(b"name,age\n")
    assert Store(tmp_path).get_fields("a") == {"x": "local", "y": "remote"}


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz"), st.integers())), st.randoms()
)
def test_the_latest_value_wins_in_any_order_and_after_compaction(updates, rng):
    expected, records = {}, []
    for time, (key, name, value) in enumerate(updates):
        expected.setdefault(key, {})[name] = value
        records += [{"time": time, "key": key, "fields": {name: value}}] * rng.randint(1, 2)
    rng.shuffle(records)
    log = Log()
    for record in records:
        log.apply_record(record)
    assert parse_log(log.encode()).select_fields("") == expected


def test_a_small_upload_is_in_the_file_and_a_large_one_is_beside_it(tmp_path):
    store = Store(tmp_path)
    small, large = b"a,b\n1,2\n", b"x" * (MAX_EMBEDDED_BYTES + 1)
    small_digest, large_digest = save_upload(store, small), save_upload(store, large)
    assert load_upload(Store(tmp_path), large_digest) == large
    copy = Store(Path(tmp_path / "copy"))
    copy.merge_file(store.path.read_bytes())
    assert load_upload(copy, small_digest) == small
    for digest in (large_digest, f"../../{FILE_NAME}"):
        with pytest.raises(InputError, match="Upload it again"):
            load_upload(copy, digest)


def test_a_download_has_the_newest_large_uploads_and_reports_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_EXPORTED_BYTES", 10**6)
    (tmp_path / "copy").mkdir()
    store, copy = Store(tmp_path), Store(tmp_path / "copy")
    contents = [b"a" * 600_000, b"b" * 600_000, b"small"]
    digests = [save_upload(store, content) for content in contents]
    os.utime(tmp_path / uploads.DIRECTORY_NAME / digests[0], (0, 0))
    form = uploads.StoreProgressForm(store, [])
    text = form.handle_action({"type": "export"})["text"]
    assert "at most 1 MB of uploads, so it omits 1 file." in form.message

    uploads.StoreProgressForm(copy, []).handle_action({"type": "import", "text": text})
    assert [load_upload(Store(tmp_path / "copy"), d) for d in digests[1:]] == contents[1:]
    assert copy.path.stat().st_size < 1000
    with pytest.raises(InputError, match="Upload it again"):
        load_upload(copy, digests[0])


@pytest.mark.parametrize(
    ("session_name", "expected"),
    [("{}/a.ipynb", "."), ("{}/", "."), ("{}/renamed/a.ipynb", "data"), ("./a.ipynb", "data")],
)
def test_the_store_stays_beside_the_notebook_after_chdir(
    tmp_path, monkeypatch, session_name, expected
):
    (tmp_path / "data").mkdir()
    monkeypatch.chdir(tmp_path / "data")
    monkeypatch.setenv("JPY_SESSION_NAME", session_name.format(tmp_path))
    assert open_store().path == tmp_path / expected / FILE_NAME
