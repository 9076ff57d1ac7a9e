"""The installed command. CI runs this file in each kind of installation, outside the checkout."""

import json
import os
import subprocess
import sysconfig
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

COMMAND = Path(sysconfig.get_path("scripts")) / "handout-ml"
LIVE_VIEW = "application/vnd.jupyter.widget-view+json"
TIMEOUT_SECONDS = 120


def run_command(directory, *arguments, **variables):
    options = {"cwd": directory, "env": os.environ | variables}
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, **options)


def get_error_message(result):
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr


def test_start_adds_what_is_missing_and_keeps_what_was_changed(tmp_path):
    first = run_command(tmp_path, "start", "--no-launch")
    lessons = sorted((tmp_path / "my-lessons").glob("*.ipynb"))
    assert first.returncode == 0
    assert len(lessons) == 15
    assert all(lesson.name in first.stdout for lesson in lessons)
    assert "None was missing" in run_command(tmp_path, "start", "--no-launch").stdout

    changed, deleted, original = lessons[1], lessons[2], lessons[2].read_bytes()
    changed.write_text("my work")
    deleted.unlink()
    added, kept = run_command(tmp_path, "start", "my-lessons", "--no-launch").stdout.split("Kept")
    assert (changed.read_text(), deleted.read_bytes()) == ("my work", original)
    assert [lesson for lesson in lessons if lesson.name in added] == [deleted]
    assert [lesson for lesson in lessons if lesson.name in kept] == [changed]


def test_start_rejects_a_path_that_cannot_be_a_directory(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "notes is a file" in get_error_message(
        run_command(tmp_path, "start", "notes", "--no-launch")
    )
    assert "notes" in get_error_message(
        run_command(tmp_path, "start", "notes/inside", "--no-launch")
    )
    assert (tmp_path / "notes").read_text() == "mine"


def test_start_inside_a_lessons_directory_uses_it(tmp_path):
    run_command(tmp_path, "start", ".", "--no-launch")
    assert "None was missing" in run_command(tmp_path, "start", "--no-launch").stdout
    assert not (tmp_path / "my-lessons").exists()


def test_start_expands_the_home_directory_and_prints_any_name_on_an_ascii_console(tmp_path):
    variables = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path), "PYTHONIOENCODING": "ascii"}
    result = run_command(tmp_path, "start", "~/دروس", "--no-launch", **variables)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "دروس" / "00_start_here.ipynb").exists()


def test_exam_writes_papers_once(tmp_path):
    arguments = ["exam", "--topics", "id3,knn", "kmeans", "--variants", "2", "--out", "papers"]
    assert run_command(tmp_path, *arguments, "--seed", "1").returncode == 0
    written = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert sorted(path.suffix for path in written) == ["", ".csv", *[".html"] * 4]  # "": .gitignore
    assert "papers" in get_error_message(run_command(tmp_path, *arguments, "--seed", "2"))
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == written


def test_an_unknown_topic_gets_the_list(tmp_path):
    message = get_error_message(
        run_command(tmp_path, "exam", "--topics=astrology", "--seed=1", "--out=papers")
    )
    assert "astrology" in message
    assert "apriori" in message
    assert list(tmp_path.iterdir()) == []


def test_no_command_gets_the_commands(tmp_path):
    assert "{start,exam,grade}" in get_error_message(run_command(tmp_path))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The server information of the JupyterLab that `handout-ml start` opened."""
    home = tmp_path_factory.mktemp("learner")
    settings = {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home)}
    settings |= {"JUPYTER_PORT": "0", "BROWSER": "true"}
    log = home / "log"
    with log.open("w") as log_file:
        command = [COMMAND, "start", home / "my course"]
        process = subprocess.Popen(
            command, env=os.environ | settings, stdout=log_file, stderr=log_file
        )
    try:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while "is running at" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield json.loads(next(home.glob("jpserver-*.json")).read_text())
    finally:
        process.terminate()
        process.wait(TIMEOUT_SECONDS)


def send_request(server, path, token, body=None):
    request = Request(server["url"] + path, headers={"Authorization": f"token {token}"})
    if body:
        request.data, request.method = json.dumps(body).encode(), "PUT"
    return build_opener(ProxyHandler({})).open(request, timeout=TIMEOUT_SECONDS)


def test_start_opens_the_first_lesson_on_loopback_behind_a_token(server):
    assert server["hostname"] == "127.0.0.1"
    with send_request(server, "", server["token"]) as page:
        assert "/lab/tree/00_start_here.ipynb" in page.url
    with pytest.raises(HTTPError, match="403"):
        send_request(server, "api/contents", token="")


def test_saving_keeps_our_pictures_and_leaves_other_widgets_alone(server):
    data = {LIVE_VIEW: {"model_id": "0"}, "image/png": "AAAA"}
    outputs = [
        {"output_type": "display_data", "data": data, "metadata": {"handout_ml": {}}},
        {"output_type": "display_data", "data": data, "metadata": {}},
    ]
    cell = {"cell_type": "code", "source": "", "metadata": {}, "execution_count": 1}
    cells = [cell | {"outputs": outputs}]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    model = {"type": "notebook", "content": notebook}
    send_request(server, "api/contents/saved.ipynb", server["token"], body=model).close()

    saved = json.loads((Path(server["root_dir"]) / "saved.ipynb").read_text())
    ours, theirs = (set(output["data"]) for output in saved["cells"][0]["outputs"])
    assert (ours, theirs) == ({"image/png"}, {"image/png", LIVE_VIEW})
