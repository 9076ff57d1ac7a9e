"""A simulated learner, who acts on a form's widget through its front end's messages."""

import time
from datetime import datetime

from handout_ml.practice.progress.content import load_problem


def send_action(widget, action_type, **fields):
    widget.handle_action({"type": action_type, **fields})
    return widget.view


def get_key(widget, index=0):
    return widget.view["problems"][index]["key"]


def press_button(widget, action_type, index=0):
    return send_action(widget, action_type, key=get_key(widget, index))["problems"][index]


def type_answers(widget, answers, index=0):
    for name, text in answers.items():
        send_action(widget, "answer", key=get_key(widget, index), name=name, text=text)


def get_correct_answers(key):
    return {name: part.format_value(part.answer) for name, part in load_problem(key).parts.items()}


def solve_problem(widget, is_correct=True):
    """Answer every part correctly, or make the problem's first named mistake and stop there."""
    answers = get_correct_answers(get_key(widget))
    if not is_correct:
        parts = load_problem(get_key(widget)).parts
        name, part = next(item for item in parts.items() if item[1].mistakes)
        answers = {name: part.format_value(next(iter(part.mistakes.values())))}
    type_answers(widget, answers)
    return press_button(widget, "check")


class Clock:
    """Replaces `time.time`. It starts at 09:00 local time, and gains a second at each reading."""

    def __init__(self, monkeypatch):
        self.seconds = datetime(2030, 3, 1, 9).timestamp()
        monkeypatch.setattr(time, "time", self.read_time)

    def read_time(self):
        self.seconds += 1
        return self.seconds

    def advance_days(self, day_count):
        self.seconds += day_count * 86400
