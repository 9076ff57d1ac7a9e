"""The mock exam form, as a view of a log. Standard library only."""

from collections.abc import Callable, Collection, Sequence
from datetime import date

from handout_ml.practice.curriculum import TOPICS
from handout_ml.practice.progress import forms, problem_state
from handout_ml.practice.progress.log import Fields, Log, get_timestamp
from handout_ml.practice.progress.problem_state import View, build_button

# From the topics, the question count and the paper's seed to each question's topic and seed.
type PaperGenerator = Callable[[tuple[str, ...], int, int], list[tuple[str, int]]]

DEFAULT_QUESTION_COUNT = 5
MAX_PAST_PAPERS = 20  # displayed; all are stored


class MockExamForm(forms.Form):
    """A paper on `topics` with no help until it is handed in. `None` resumes a stored value."""

    def __init__(
        self,
        log: Log,
        load_problem: forms.ProblemLoader,
        sample_paper: PaperGenerator,
        topics: Collection[str],
        question_count: int | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(log, load_problem, f"form/mock/{'+'.join(topics)}/{question_count or 0}")
        self.sample_paper, self.topics = sample_paper, topics
        position = log.get_fields(self.key) if seed is None else {"seed": seed}
        default_count = min(question_count or DEFAULT_QUESTION_COUNT, len(topics))
        self.question_count = position.get("question_count", default_count)
        self.seed = position.get("seed", 1)
        if self.seed > self.max_seed or self.question_count not in self.get_question_counts():
            self.question_count, self.seed = default_count, 1
        self.is_confirming = False

    def get_question_counts(self) -> Sequence[int]:
        """Return the numbers of questions that a paper can have."""
        return range(1, len(self.topics) + 1)

    def get_problem_keys(self) -> list[str]:
        questions = self.sample_paper(tuple(self.topics), self.question_count, self.seed)
        suffix = f"paper-{self.seed}-of-{self.question_count}"
        return [f"problem/{topic}/{seed}/{suffix}" for topic, seed in questions]

    def get_position(self) -> Fields:
        return {"seed": self.seed, "question_count": self.question_count}

    def build_view(self) -> View:
        view, paper = super().build_view(), self.log.get_fields(self._get_paper_key())
        for number, problem in enumerate(view["problems"], start=1):
            problem["title"] = f"Question {number}: {problem['title']}"
            problem["buttons"] = [
                b for b in problem["buttons"] if paper and b["type"] == "solution"
            ]
            problem["is_locked"] = bool(paper)
            problem["summary"] = ""
        counts = {str(count): str(count) for count in self.get_question_counts()}
        view["controls"] = [
            forms.build_control("seed", "Paper", self.seed, "text"),
            forms.build_control(
                "question_count", "Questions", self.question_count, "select", counts
            ),
        ]
        view["buttons"] = [build_button("hand_in", "Hand in", bool(paper))]
        if self.is_confirming:
            view["buttons"].append(build_button("confirm", "Hand in anyway"))
        if paper:
            view["buttons"].append(build_button("next", "Next paper"))
            score = f"You scored {_format_total(paper)}. Each question above now shows its marks."
            view["message"] = self.message or score
            view["tables"].append(self._build_score_table(paper))
        if past_papers := self.log.select_fields("paper/"):
            view["tables"].append(_build_history_table(list(past_papers.values())))
        return view

    def apply_action(self, action: forms.Action) -> None:
        is_handed_in = bool(self.log.get_fields(self._get_paper_key()))
        self.is_confirming = False
        match action["type"], is_handed_in:
            case "seed", _:
                self.seed = self.parse_seed(action["value"], self.seed)
            case "question_count", _:
                self.question_count = int(action["value"])
            case "next", True:
                self._open_next_paper()
            case "hand_in", False:
                self.message = self._request_corrections()
                self.is_confirming = bool(self.message)
                if not self.is_confirming:
                    self._hand_in()
            case "confirm", False:
                self._hand_in()
            case ("answer", False) | ("solution", True):
                super().apply_action(action)

    def _get_paper_key(self) -> str:
        return f"paper/{self.seed}/{'+'.join(key.split('/')[1] for key in self.get_problem_keys())}"

    def _open_next_paper(self) -> None:
        for _ in range(self.max_seed):
            self.seed = self.seed % self.max_seed + 1
            if not self.log.get_fields(self._get_paper_key()):
                return
        self.message = "You have handed in every paper of this length. Choose another length."

    def _request_corrections(self) -> str:
        """Mark only the answers that must be retyped, and return a message on any work left."""
        numbers_with_blanks, numbers_to_retype = [], []
        for number, key in enumerate(self.get_problem_keys(), start=1):
            answers, marks = self.grade_problem(key)
            if any(mark.status == "unanswered" for mark in marks.values()):
                numbers_with_blanks.append(number)
            if retyped := {n: m for n, m in marks.items() if m.status in ("unparsed", "imprecise")}:
                numbers_to_retype.append(number)
                self.log.update_fields(key, problem_state.record_marks(answers, retyped))
        sentences = [
            f"{problem} in question{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}."
            for problem, numbers in [
                ("There are blank answers", numbers_with_blanks),
                ("Type again the answers that have a note under them,", numbers_to_retype),
            ]
            if numbers
        ]
        return " ".join(["The paper is not handed in yet.", *sentences]) if sentences else ""

    def _hand_in(self) -> None:
        scores = {}
        for key in self.get_problem_keys():
            answers, marks = self.grade_problem(key)
            fields = problem_state.record_check(self.log.get_fields(key), answers, marks)
            self.log.update_fields(key, fields | problem_state.record_attempt(len(marks)))
            scores[key.split("/")[1]] = [sum(mark.score for mark in marks.values()), len(marks)]
        paper = {"seed": self.seed, "handed_in_at": get_timestamp(), "scores": scores}
        self.log.update_fields(self._get_paper_key(), paper)

    def _build_score_table(self, paper: Fields) -> View:
        rows = []
        scores = sorted(paper["scores"].items(), key=lambda item: item[1][0] / item[1][1])
        for topic, (score, part_count) in scores:
            link = forms.build_lesson_link(topic) if score < part_count else ""
            rows.append([TOPICS[topic].title, f"{score} of {part_count}", link])
        header = ["Topic", "Marks", "Read again"]
        return {"caption": "This paper, weakest topic first", "header": header, "rows": rows}


def _format_total(paper: Fields) -> str:
    score, part_count = map(sum, zip(*paper["scores"].values(), strict=True))
    return f"{score} out of {part_count}"


def _build_history_table(papers: list[Fields]) -> View:
    papers.sort(key=lambda paper: paper["handed_in_at"], reverse=True)
    rows = [
        [
            str(date.fromtimestamp(paper["handed_in_at"] / 1000)),
            str(paper["seed"]),
            str(len(paper["scores"])),
            _format_total(paper),
        ]
        for paper in papers[:MAX_PAST_PAPERS]
    ]
    header = ["Date", "Paper", "Questions", "Marks"]
    return {"caption": "Your past papers", "header": header, "rows": rows}
