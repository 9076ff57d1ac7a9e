"""Serve the built site on loopback under a sub-path, and open it at phone width."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from jupyterlab import TIMEOUT_SECONDS, open_browser_page

ROOT = Path(__file__).parents[1]
SUB_PATH = "/courses/ml/"
PHONE_WIDTH, PHONE_HEIGHT = 360, 740


@cache
def get_site_directory():
    """Return build/site, rebuilt only if it is stale, or the directory in $HANDOUT_ML_SITE."""
    if directory := os.environ.get("HANDOUT_ML_SITE"):
        return ROOT / directory
    subprocess.run([sys.executable, ROOT / "scripts/build_site.py"], check=True)
    return ROOT / "build/site"


class SiteServer(ThreadingHTTPServer):
    """A static server with no compression. `transfers` lists the path and size of each response."""

    def __init__(self, directory):
        super().__init__(("127.0.0.1", 0), partial(SubPathHandler, directory=directory))
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.transfers = []
        self.is_offline = False  # drops every connection, including a service worker's


class SubPathHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.server.is_offline:
            return
        if not self.path.startswith(SUB_PATH):
            self.send_error(404)
            return
        self.path = self.path.removeprefix(SUB_PATH[:-1])
        super().do_GET()

    def copyfile(self, source, output):
        content = source.read()
        self.server.transfers.append((self.path, len(content)))
        with suppress(ConnectionError):  # the browser may cancel a download
            output.write(content)

    def log_message(self, *_arguments):
        pass


@contextmanager
def serve_site(directory=None):
    """Yield a running `SiteServer` for `directory`, by default the built site."""
    with SiteServer(directory or get_site_directory()) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def open_phone(server, has_touch=True, has_service_worker=True):
    """Yield a page of phone size. A script error, or a request to another server, fails."""
    with open_browser_page() as desktop_page:
        context = desktop_page.context.browser.new_context(
            viewport={"width": PHONE_WIDTH, "height": PHONE_HEIGHT},
            has_touch=has_touch,
            service_workers="allow" if has_service_worker else "block",
        )
        context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        page, errors, urls = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error.stack))
        context.on("request", lambda request: urls.append(request.url))
        yield page
        assert not errors, errors
        assert [url for url in urls if not url.startswith((server.url, "data:", "blob:"))] == []
