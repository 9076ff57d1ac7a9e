"""Record problems as plain data, because their generators need libraries that a browser lacks."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from handout_ml.practice.curriculum import TOPICS
from handout_ml.practice.exercises import EXERCISES
from handout_ml.practice.progress.content import build_content, load_problem, sample_paper
from handout_ml.practice.progress.review import FIRST_SEED
from site_marker.session import MAX_PAPER_SEED, MAX_PRACTICE_SEED, QUESTION_COUNTS

REVIEW_SEED_COUNT = 20
# When the review has served its own problems, it takes practice problems, the last one first.
REVIEW_SEEDS = [
    *range(FIRST_SEED, FIRST_SEED + REVIEW_SEED_COUNT),
    *range(MAX_PRACTICE_SEED, -1, -1),
]
ENTRIES_BY_ARCHIVE = {
    "exercises.zip": ["exercises", "gradable_exercises"],
    "problems.zip": ["papers", "review_seeds", *TOPICS],
}


@cache
def record_problem(key: str) -> dict[str, Any]:
    """Return what `Session` needs to display and grade the problem that `key` names."""
    problem = load_problem(key)
    content = build_content(problem, dict)
    names = "title", "question_html", "parts", "hints_html"
    return {
        "content": {name: getattr(content, name) for name in names},
        "solution_html": content.get_solution_html(),
        "rubric": problem.to_json(),
    }


class ProblemRecords(Mapping[str, dict[str, Any]]):
    """The record of the problem `prefix/name` for each of `names`, computed on first access."""

    def __init__(self, prefix: str, names: Iterable[object]) -> None:
        self.keys_by_name = {str(name): f"{prefix}/{name}" for name in names}

    def __getitem__(self, name: str) -> dict[str, Any]:
        return record_problem(self.keys_by_name[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys_by_name)

    def __len__(self) -> int:
        return len(self.keys_by_name)


@cache
def record_entry(name: str) -> Any:
    """Return the content of an entry that `ENTRIES_BY_ARCHIVE` lists."""
    match name:
        case "exercises":
            return ProblemRecords("exercise", EXERCISES)
        case "gradable_exercises":
            return [
                exercise_id
                for exercise_id, record in record_entry("exercises").items()
                if all(part["kind"] != "function" for part in record["content"]["parts"])
            ]
        case "review_seeds":
            return REVIEW_SEEDS
        case "papers":
            return {
                f"{seed}-of-{count}": sample_paper(tuple(TOPICS), count, seed)
                for seed in range(MAX_PAPER_SEED + 1)
                for count in QUESTION_COUNTS
            }
        case _:
            papers = record_entry("papers").values()
            paper_seeds = [seed for paper in papers for topic, seed in paper if topic == name]
            return ProblemRecords(f"problem/{name}", [*REVIEW_SEEDS, *paper_seeds])
