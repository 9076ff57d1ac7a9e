"""The command line: `handout-ml start` for learners and `exam` and `grade` for lecturers."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from handout_ml import lesson_files
from handout_ml.errors import InputError

HEADING_BY_OUTCOME = {
    "added": "Added:",
    "updated": "Updated, because you had not edited their cells:",
    "edited": "Kept, because you have edited them:",
    "edited_and_outdated": "Kept, because you have edited them. The course has a newer version:",
}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. Invalid input prints a message and exits with a non-zero status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may not fit its encoding.
    options = vars(_build_parser().parse_args(arguments))
    # Exit through an exception, so that an unfinished output directory is removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options.pop("command")(**options)
    except KeyboardInterrupt:
        sys.exit("handout-ml: interrupted.")
    except InputError as error:
        sys.exit(f"handout-ml: {error}")
    except OSError as error:
        location = f"{error.filename}: " if error.filename else ""
        sys.exit(f"handout-ml: {location}{error.strerror or error}.")


def run_start(directory: Path | None, launch: bool) -> None:
    """Add and update the lessons in `directory`, and open JupyterLab there if `launch` is true."""
    directory = (directory or lesson_files.find_default_directory()).resolve()
    outcomes = lesson_files.install_lessons(lesson_files.list_lessons(), directory)
    print(f"Your lessons are in {directory}")
    if "added" not in outcomes.values():
        print("None was missing.")
    for outcome, heading in HEADING_BY_OUTCOME.items():
        if names := [name for name in outcomes if outcomes[name] == outcome]:
            print(heading, *names, sep="\n  ")
    if {"edited", "edited_and_outdated"} & set(outcomes.values()):
        print("To get the course's version beside yours, rename yours and run this again.")
    if launch:
        _launch_jupyterlab(directory)


def run_exam(topics: list[str], variants: int, seed: int, out: Path, file_format: str) -> None:
    """Write the papers with their keys, or the same questions for Moodle."""
    from handout_ml.practice.exam import write_exam, write_moodle_questions

    topics = " ".join(topics).replace(",", " ").split()
    if file_format == "moodle":
        write_moodle_questions(topics, variants, seed, out)
        print(f"The file to import as Moodle XML is in {out.resolve()}")
    else:
        write_exam(topics, variants, seed, out)
        print(f"The papers, their keys and the table of answers are in {out.resolve()}")


def run_grade(exam: Path, files: list[Path], out: Path, decisions: Path | None) -> None:
    """Mark the students' answers, and name each file or row that could not be used."""
    from handout_ml.explanations.numbers import format_count
    from handout_ml.practice.exam import grade_exam

    summary = grade_exam(exam, files, out, decisions)
    for problem in summary.problems:
        print("".join(character for character in problem if character.isprintable()))
    papers = format_count(summary.graded_count, "paper")
    print(f"Graded {papers}. The results are in {out.resolve()}")
    if summary.undecided_count:
        print(
            f"You must decide on {format_count(summary.undecided_count, 'answer')}. Fill in "
            "the column mark of decisions.csv, and run this again with --decisions and a new --out."
        )


def _launch_jupyterlab(directory: Path) -> None:
    from jupyterlab.labapp import LabApp

    print("Opening JupyterLab. To stop it, press Ctrl+C here twice.", flush=True)
    flags = ["--ip=127.0.0.1", f"--ServerApp.root_dir={directory}"]
    flags.append(f"--LabApp.default_url=/lab/tree/{lesson_files.FIRST_LESSON}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--allow-root")  # as in a container
    LabApp.launch_instance(flags)


def _parse_path(text: str) -> Path:
    """Expand `~`, which shells leave as it is inside quotes, after `=`, and on Windows."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's method raises for `~unknown`


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="handout-ml", description="A course in machine learning.")
    commands = parser.add_subparsers(required=True, metavar="{start,exam,grade}")

    summary = "copy the lessons to a directory, keep edited ones, and open JupyterLab"
    command = commands.add_parser("start", help=summary, description=summary)
    command.set_defaults(command=run_start)
    add = command.add_argument
    default_help = "default: the working directory if it contains the lessons, or else my-lessons"
    add("directory", nargs="?", type=_parse_path, help=default_help)
    add("--no-launch", dest="launch", action="store_false", help="only copy the lessons")

    summary = "write a different exam paper for each student, with worked keys"
    command = commands.add_parser("exam", help=summary, description=summary)
    command.set_defaults(command=run_exam)
    add = command.add_argument
    add(
        "--topics",
        nargs="+",
        required=True,
        help="one question for each, such as id3 kmeans, or all",
    )
    add("--variants", type=int, default=1, help="the number of papers (default: 1)")
    add("--seed", type=int, required=True, help="a long number, kept private: it gives the keys")
    add("--out", type=_parse_path, required=True, help="output directory; nothing is replaced")
    add("--format", dest="file_format", choices=["html", "moodle"], default="html")

    summary = "mark the students' answers, and write grades, feedback and a class report"
    command = commands.add_parser("grade", help=summary, description=summary)
    command.set_defaults(command=run_grade)
    add = command.add_argument
    add("exam", type=_parse_path, help="the directory that `exam` wrote")
    add("files", nargs="+", type=_parse_path, help="CSV files of answers, or their directories")
    add("--out", type=_parse_path, required=True, help="output directory; nothing is replaced")
    add("--decisions", type=_parse_path, help="an earlier run's decisions.csv, with your marks")
    return parser
