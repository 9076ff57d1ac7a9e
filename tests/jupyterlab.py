"""Drive a real JupyterLab, on loopback and with a token, in Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FLAGS.append("--disable-gpu")  # otherwise Chromium would emulate a GPU on the kernel's cores
TIMEOUT_SECONDS = 120


@contextmanager
def open_browser_page(width=1400, height=1000):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
        yield page
        browser.close()


class Server:
    """A JupyterLab process that keeps its port and token when it is started again."""

    def __init__(self, root_directory, config_directory):
        self.root_directory, self.config_directory = root_directory, config_directory
        self.token, self.url = secrets.token_hex(16), "http://127.0.0.1:0/"

    def start(self):
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1"]
        command += [f"--port={urlsplit(self.url).port}", "--allow-root", "--expose-app-in-browser"]
        command += ["--LabApp.extension_manager=readonly"]
        command += [f"--ServerApp.root_dir={self.root_directory}"]
        names = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"]
        environment = os.environ | dict.fromkeys(names, str(self.config_directory))
        environment["JUPYTER_TOKEN"] = self.token
        log_path = self.config_directory / "log"
        with log_path.open("w") as log:
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while "is running at" not in log_path.read_text():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{log_path.read_text()}")
            time.sleep(0.2)
        info_path = max(self.config_directory.glob("jpserver-*.json"), key=os.path.getmtime)
        self.url = json.loads(info_path.read_text())["url"]

    def stop(self):
        self.process.terminate()
        self.process.wait(TIMEOUT_SECONDS)

    def kill(self):
        """Kill the server and its kernels, with no chance to clean up."""
        process = psutil.Process(self.process.pid)
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.process.wait(TIMEOUT_SECONDS)


class Lab:
    def __init__(self, page, server):
        self.page, self.server = page, server

    def open(self, notebook):
        self.page.goto(f"{self.server.url}lab/tree/{notebook}?reset&token={self.server.token}")
        self.wait_until_idle(notebook)

    def wait_until_idle(self, notebook):
        self.page.wait_for_function(
            """name => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.context?.path === name
                    && panel.sessionContext.session?.kernel?.status === 'idle';
            }""",
            arg=notebook,
        )

    def execute_command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run_all(self):
        self.execute_command("notebook:run-all-cells")
        expect(self.page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)


@contextmanager
def start_jupyterlab(root_directory, theme="JupyterLab Light", **window):
    """A Lab that serves `root_directory`. JupyterLab autosaves, so give it copies of lessons."""
    with tempfile.TemporaryDirectory() as config_directory:
        settings_directory = Path(config_directory) / "lab/user-settings/@jupyterlab"
        for plugin, values in {
            "apputils-extension/themes": {"theme": theme},
            "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        }.items():
            path = settings_directory / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        server = Server(root_directory, Path(config_directory))
        try:
            server.start()
            with open_browser_page(**window) as page:
                yield Lab(page, server)
        finally:
            server.stop()
