"""Saving and `progress()` with 10,000 stored attempts: `python -m benchmarks.progress`."""

import statistics
import tempfile
from contextlib import chdir
from itertools import cycle
from pathlib import Path

import handout_ml as hml
from benchmarks.timing import format_duration, measure_seconds
from handout_ml.practice.progress.content import load_problem
from handout_ml.practice.progress.log import Log, encode_line
from handout_ml.practice.progress.problem_state import record_answer, record_check
from handout_ml.practice.progress.store import COMPACTION_INTERVAL_BYTES, FILE_NAME, open_store

ATTEMPT_COUNT = 10_000
ATTEMPT_INTERVAL_MS = 3_000_000  # about a year in all


def build_checked_fields(topic):
    """Return the fields of a check with one named mistake, and every other part correct."""
    problem = load_problem(f"problem/{topic}/1")
    answers = {name: part.format_value(part.answer) for name, part in problem.parts.items()}
    name, part = next(item for item in problem.parts.items() if item[1].mistakes)
    answers[name] = part.format_value(next(iter(part.mistakes.values())))
    return record_check({}, answers, problem.check(**answers).marks)


def write_history(path):
    """Write the attempts, and as many keystrokes as can precede the next compaction."""
    log = Log()
    checks = cycle([(topic, build_checked_fields(topic)) for topic in hml.topics()])
    for seed, (topic, fields) in zip(range(ATTEMPT_COUNT), checks, strict=False):
        time = fields["attempted_at"] - seed * ATTEMPT_INTERVAL_MS
        key = f"problem/{topic}/{seed}"
        log.apply_record({"time": time, "key": key, "fields": fields | {"attempted_at": time}})
    keystroke = encode_line(log.create_record("problem/entropy/1", record_answer("gain", "0.18")))
    path.write_bytes(log.encode() + keystroke * (COMPACTION_INTERVAL_BYTES // len(keystroke) - 10))


def main():
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        hml.progress()  # import the modules
        write_history(Path(FILE_NAME))
        store, fields = open_store(), build_checked_fields("entropy")

        def read_and_summarize():
            store.clear()
            hml.progress()

        rows = []
        for name, work, repeat_count, limit in [
            ("`progress()`, reading the file", read_and_summarize, 7, 0.2),
            ("`progress()`, again", hml.progress, 7, 0.2),
            ("Saving a Check", lambda: store.update_fields("problem/entropy/1", fields), 500, 0.01),
            ("Compacting, as a form opens", store.compact_file, 1, 1),
        ]:
            times = [measure_seconds(work) for _ in range(repeat_count)]
            median = statistics.median(times)
            limit_text = format_duration(limit) + " missed" * (median > limit)
            cells = [name, format_duration(median), format_duration(max(times)), limit_text]
            rows.append(f"| {' | '.join(cells)} |")
        assert hml.progress()["attempts"].sum() == ATTEMPT_COUNT + 1
    print("| Work | Median | Longest | Limit |", "|---|--:|--:|--:|", *rows, sep="\n")


if __name__ == "__main__":
    main()
