"""Concurrent learners run a lesson on JupyterHub: `python -m benchmarks.hub [LESSON [SIZE]]`.

It needs Linux, and the hub's environment from docs/teaching.md. The hub has the settings of
docs/jupyterhub_config.py, except that it makes no accounts: nobody can log in, requests use a
token, and each learner's home is a temporary directory. Everything listens on loopback.
"""

import json
import os
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psutil
import requests
import websocket

CONFIG_PATH = Path(__file__).parents[1] / "docs/jupyterhub_config.py"
TOKEN = secrets.token_hex(16)
HEADERS = {"Authorization": f"token {TOKEN}"}
TIMEOUT_SECONDS = 300
CONFIG_TEMPLATE = """
load_subconfig({settings!r})
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{home}/{{username}}"
c.Spawner.args = ["--allow-root"]
c.JupyterHub.port, c.JupyterHub.hub_port = {ports[0]}, {ports[1]}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.services = [{{"name": "trial", "api_token": {token!r}}}]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [{{"name": "trial", "services": ["trial"], "scopes": scopes}}]
"""


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def send_request(method: str, url: str, body: Any = None) -> Any:
    reply = requests.request(method, url, json=body, headers=HEADERS, timeout=TIMEOUT_SECONDS)
    reply.raise_for_status()
    return reply.json() if reply.content else None


def wait_until(ready: Callable[[], Any]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError("The hub did not answer in time.")
        time.sleep(0.5)


@contextmanager
def start_hub(names: list[str]) -> Iterator[tuple[str, psutil.Process]]:
    with tempfile.TemporaryDirectory() as home:
        ports, log = [find_free_port() for _ in range(3)], Path(home, "log")
        Path(home, "class.txt").write_text("\n".join(names))
        trial = CONFIG_TEMPLATE.format(
            settings=str(CONFIG_PATH), home=home, ports=ports, token=TOKEN
        )
        Path(home, "jupyterhub_config.py").write_text(trial)
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        with log.open("w") as log_file:
            command = [sys.executable, "-m", "jupyterhub"]
            hub = psutil.Popen(
                command, cwd=home, env=os.environ | path, stdout=log_file, stderr=subprocess.STDOUT
            )
        try:
            wait_until(lambda: hub.poll() is not None or "is now running" in log.read_text())
            yield f"http://127.0.0.1:{ports[0]}", hub
        except Exception:
            print(log.read_text()[-4000:], file=sys.stderr)
            raise
        finally:
            hub.terminate()  # it stops its proxy and the learners' servers
            hub.wait(TIMEOUT_SECONDS)


def start_server(hub: str, name: str) -> float:
    """Start a learner's server. Return the seconds that took."""
    start = time.perf_counter()
    send_request("POST", f"{hub}/hub/api/users/{name}/server")
    wait_until(lambda: send_request("GET", f"{hub}/hub/api/users/{name}")["server"])
    return time.perf_counter() - start


def run_lesson(hub: str, name: str, lesson: str) -> float:
    """Run the learner's copy of the lesson in a new kernel, and save it. Return the seconds."""
    start = time.perf_counter()
    api = f"{hub}/user/{name}/api"
    address = f"{api}/contents/my-lessons/{lesson}.ipynb"
    notebook = send_request("GET", address)["content"]
    kernel = send_request("POST", f"{api}/kernels", {"path": "my-lessons"})["id"]
    channels = f"ws{api.removeprefix('http')}/kernels/{kernel}/channels"
    with closing(
        websocket.create_connection(channels, TIMEOUT_SECONDS, header=HEADERS)
    ) as connection:
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                stored, cell["outputs"] = (
                    cell["outputs"],
                    list(execute_cell(connection, cell["source"])),
                )
                if join_output_text(cell["outputs"]) != join_output_text(stored):
                    raise AssertionError(f"{name} got another output from:\n{cell['source']}")
    send_request("PUT", address, {"type": "notebook", "content": notebook})
    if "widget-view" in json.dumps(send_request("GET", address)):
        raise AssertionError(f"{name}'s lesson would reopen with 'model not found'.")
    return time.perf_counter() - start


def execute_cell(connection: websocket.WebSocket, code: str) -> Iterator[dict[str, Any]]:
    """Run `code` through the kernel's WebSocket, as JupyterLab does, and yield its outputs."""
    name = secrets.token_hex(8)
    header = {"msg_id": name, "msg_type": "execute_request", "session": "trial", "version": "5.3"}
    request = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}}
    connection.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
    while True:
        frame = connection.recv()
        message = json.loads(frame) if isinstance(frame, str) else {}  # bytes: a widget's picture
        if message.get("parent_header", {}).get("msg_id") == name:
            kind, content = message["msg_type"], message["content"]
            if content.get("execution_state") == "idle":
                return
            if kind in ("stream", "display_data", "execute_result", "error"):
                content.pop("transient", None)
                yield content | {"output_type": kind}


def join_output_text(outputs: list[dict[str, Any]]) -> str:
    return "".join(
        output.get("text") or output.get("evalue") or output["data"].get("text/plain", "")
        for output in outputs
    )


def measure_megabytes(processes: list[psutil.Process], measure: str) -> float:
    return sum(getattr(process.memory_full_info(), measure) for process in processes) / 1e6


def main(lesson: str = "08_kmeans", size: str = "8") -> None:
    names = [f"learner{number}" for number in range(int(size))]
    with start_hub(names) as (url, hub), ThreadPoolExecutor(len(names)) as pool:
        start_times = list(pool.map(lambda name: start_server(url, name), names))
        runs = list(pool.map(lambda name: run_lesson(url, name, lesson), names))
        servers = [child for child in hub.children() if "JUPYTERHUB_USER" in child.environ()]
        learners = [[server, *server.children(recursive=True)] for server in servers]
        shared = [hub, *(child for child in hub.children() if child not in servers)]
        rows = {
            "Starting a server, s": start_times,
            f"Running all of `{lesson}`, s": runs,
            "A learner's resident memory, MB": [
                measure_megabytes(processes, "rss") for processes in learners
            ],
            "The same with shared pages divided, MB": [
                measure_megabytes(processes, "pss") for processes in learners
            ],
            "The kernel's part of that, MB": [
                measure_megabytes(processes[1:], "pss") for processes in learners
            ],
            "The hub and its proxy, MB": [measure_megabytes(shared, "rss")],
        }
    print(f"| {len(learners)} learners at once | Median | Maximum |\n|---|--:|--:|")
    for label, values in rows.items():
        print(f"| {label} | {statistics.median(values):.0f} | {max(values):.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
