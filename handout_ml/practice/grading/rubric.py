"""A rubric: everything that is needed to grade a problem, and its JSON form."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from handout_ml.practice.grading.categorical_parts import Clusters, Set, Sets, Word, Words
from handout_ml.practice.grading.follow_through import FollowThrough
from handout_ml.practice.grading.marks import Mark
from handout_ml.practice.grading.numeric_parts import Number, Numbers
from handout_ml.practice.grading.parts import Choice, Code, Part
from handout_ml.practice.grading.rules_part import Rules

FORMAT_VERSION = 1
PART_CLASSES: dict[str, type[Part]] = {
    part_class.__name__: part_class
    for part_class in (Choice, Clusters, Code, Number, Numbers, Rules, Set, Sets, Word, Words)
}
FOLLOW_THROUGH_FEEDBACK = "This follows correctly from your earlier answer, so it earns its mark."


@dataclass(eq=False)
class Rubric:
    """A problem's parts, by name, with its hints and its identity."""

    title: str
    parts: Mapping[str, Part]
    hints: Sequence[str]
    id: str = ""  # an exercise's ID, or "topic/seed"
    lesson: str = ""  # the name of the lesson's notebook
    topic: str | None = None
    seed: int | None = None

    def grade(self, responses: Mapping[str, Any]) -> dict[str, Mark]:
        """Return the mark of each part. A part that is not in `responses` is unanswered."""
        if unknown := responses.keys() - self.parts.keys():
            raise ValueError(f"responses has {min(unknown)!r}, but parts are {list(self.parts)}.")
        marks = {name: part.grade(responses.get(name)) for name, part in self.parts.items()}
        values = {
            name: part.parse_response(responses[name])
            for name, part in self.parts.items()
            if marks[name].status not in ("unanswered", "unparsed")
        }
        for name, part in self.parts.items():
            if name in values and not marks[name].correct:
                new_marks = [self._apply_rule(r, name, values, marks) for r in part.follow_through]
                marks[name] = next(filter(None, new_marks), marks[name])
        return marks

    def _apply_rule(
        self, rule: FollowThrough, name: str, values: Mapping[str, Any], marks: Mapping[str, Mark]
    ) -> Mark | None:
        """Return the mark that part `name` earns under `rule`, or None if it earns none."""
        part, value = self.parts[name], values[name]
        answered = [source for source in rule.sources if source in values]
        incorrect = [source for source in answered if not marks[source].correct]
        if not answered or any(self.parts[s].is_trivial(values[s]) for s in incorrect):
            return None
        # A source with no response takes its correct value.
        answers = {s: self.parts[s].parse_value(self.parts[s].answer) for s in rule.sources}
        results = rule.compute_results(answers | dict(values))
        if not any(part.is_match(value, result) for result in results):
            return None
        if incorrect:  # a tie between incorrect answers decides nothing
            return Mark("follow_through", FOLLOW_THROUGH_FEEDBACK) if len(results) == 1 else None
        # The sources are correct, so their rounding is the only cause of the difference.
        if not isinstance(part, Number):
            return Mark("follow_through", f"{FOLLOW_THROUGH_FEEDBACK} Keep more decimals there.")
        return None if part.find_diagnoses(value) else part.create_rounded_mark()

    def to_json(self) -> str:
        """Return the JSON text from which `Rubric.from_json` gives the same marks."""
        data = {field.name: getattr(self, field.name) for field in fields(Rubric)}
        parts = {name: part.to_dict() for name, part in self.parts.items()}
        data |= {"version": FORMAT_VERSION, "parts": parts}
        return json.dumps(data, ensure_ascii=False, allow_nan=False)

    @staticmethod
    def from_json(text: str) -> Rubric:
        """Rebuild a rubric from the result of `to_json`."""
        data = json.loads(text)
        if (version := data.pop("version", None)) != FORMAT_VERSION:
            raise ValueError(f"The rubric's version is {version!r}, not {FORMAT_VERSION}.")
        parts = {
            name: PART_CLASSES[part["kind"]].from_dict(part) for name, part in data["parts"].items()
        }
        return Rubric(**data | {"parts": parts})


def grade_json(rubric_json: str, responses_json: str) -> str:
    """Grade a JSON object of responses. Return a JSON object with each part's mark and score."""
    marks = Rubric.from_json(rubric_json).grade(json.loads(responses_json))
    data = {name: mark._asdict() | {"score": mark.score} for name, mark in marks.items()}
    return json.dumps(data, ensure_ascii=False)
