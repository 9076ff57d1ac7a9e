"""Exams: a different paper for each student, on paper, on screen or in Moodle, and their grades."""

from handout_ml.practice.exam.grades import grade_exam
from handout_ml.practice.exam.moodle import write_moodle_questions
from handout_ml.practice.exam.papers import write_exam
from handout_ml.practice.exam.questions import sample_questions

__all__ = ["grade_exam", "sample_questions", "write_exam", "write_moodle_questions"]
