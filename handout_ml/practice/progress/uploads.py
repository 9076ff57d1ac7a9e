"""Uploaded files, stored by digest: small ones in the log, large ones in a directory beside it."""

import re
from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256

from handout_ml.errors import InputError
from handout_ml.explanations.numbers import format_count
from handout_ml.files import write_atomically
from handout_ml.practice.progress.log import encode_line, parse_log
from handout_ml.practice.progress.store import Store
from handout_ml.practice.progress.summary import ProgressForm

DIRECTORY_NAME = "handout-ml-uploads"
MAX_EMBEDDED_BYTES = 2**18
MAX_EXPORTED_BYTES = 20 * 10**6  # of large uploads, in one download


def save_upload(store: Store, content: bytes) -> str:
    """Store `content` once and return its digest. Raise OSError if a large file is not written."""
    digest = sha256(content).hexdigest()
    path = store.path.with_name(DIRECTORY_NAME) / digest
    if len(content) <= MAX_EMBEDDED_BYTES:
        if not store.get_fields(f"upload/{digest}"):
            store.update_fields(f"upload/{digest}", _encode_upload(content))
    elif not path.exists():
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, content)
    return digest


def load_upload(store: Store, digest: str) -> bytes:
    """Return the content that `save_upload` stored under `digest`."""
    if fields := store.get_fields(f"upload/{digest}"):
        return b64decode(fields["base64"])
    path = store.path.with_name(DIRECTORY_NAME) / digest
    if not re.fullmatch("[0-9a-f]{64}", digest) or not path.is_file():
        raise InputError(f"The uploaded file is not in {DIRECTORY_NAME}. Upload it again.")
    return path.read_bytes()


class StoreProgressForm(ProgressForm):
    """A chart whose download has the large uploads too, as records like those of small ones."""

    log: Store

    def export_file(self) -> bytes:
        """Add the large uploads, newest first, and report those that exceed MAX_EXPORTED_BYTES."""
        content, total_size, omitted_count = self.log.encode(), 0, 0
        paths = self.log.path.with_name(DIRECTORY_NAME).glob("[0-9a-f]" * 64)
        for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
            if total_size + path.stat().st_size > MAX_EXPORTED_BYTES:
                omitted_count += 1
            else:
                total_size += path.stat().st_size
                fields = _encode_upload(path.read_bytes())
                content += encode_line(self.log.create_record(f"upload/{path.name}", fields))
        self.message = ""
        if omitted_count:
            self.message = (
                f"A download has at most {MAX_EXPORTED_BYTES // 10**6} MB of uploads, so it omits "
                f"{format_count(omitted_count, 'file')}. Keep the originals, to upload them again."
            )
        return content

    def import_file(self, content: bytes) -> None:
        """Write the large uploads to their directory. One that fails stays in the log."""
        imported = parse_log(content)
        for key, fields in imported.select_fields("upload/").items():
            with suppress(OSError, KeyError, TypeError, ValueError):
                if len(upload := b64decode(fields["base64"])) > MAX_EMBEDDED_BYTES:
                    save_upload(self.log, upload)
                    del imported.fields_by_key[key]
        self.log.merge_file(imported.encode())


def _encode_upload(content: bytes) -> dict[str, str]:
    return {"base64": b64encode(content).decode()}
