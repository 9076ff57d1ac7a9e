"""The Moodle file's structure and escaping."""

import re
from html import unescape
from xml.etree import ElementTree

import pytest

import handout_ml as hml
from handout_ml.cli import main
from handout_ml.practice.exam.cloze import create_fields
from handout_ml.practice.grading import Number, Word

FIELD = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE|MULTIRESPONSE(?:_H)?):([^{}]+)\}")


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    out = tmp_path_factory.mktemp("moodle")
    main(f"exam --format moodle --topics all --variants 2 --seed 5 --out {out}".split())
    return ElementTree.parse(out / "moodle.xml").getroot()


def grade_number(field, value):
    """Return the first alternative that matches `value`, as Moodle does."""
    for alternative in field.alternatives:
        target, tolerance = re.match(r"(?:=|%0%)(-?[\d.]+):([\d.]+)", alternative).groups()
        if abs(value - float(target)) <= float(tolerance):
            return unescape(alternative)
    return None


def test_each_topic_has_a_category_with_its_variants(quiz):
    assert [question.get("type") for question in quiz] == ["category", "cloze", "cloze"] * 16
    categories = [text.text for text in quiz.findall("question/category/text")]
    assert categories == [f"$course$/top/handout-ml/{topic}" for topic in hml.topics()]


def test_every_field_is_well_formed_and_parts_weigh_the_same(quiz):
    for question in quiz.findall("question[@type='cloze']"):
        topic, seed = question.findtext("name/text").split()
        text = question.findtext("questiontext/text")
        assert not {"{", "}"} & set(FIELD.sub("", text))
        assert seed not in text
        assert "Answer" in question.findtext("generalfeedback/text")
        parts = text.split("<p><strong>")[1:]
        assert len(parts) == len(hml.problem(topic, int(seed)).parts)
        assert len({sum(int(field[0]) for field in FIELD.findall(part)) for part in parts}) == 1
        for _, kind, body in FIELD.findall(text):
            correct_count = sum(option.startswith("=") for option in body.split("~"))
            assert correct_count == 1 if kind == "MULTICHOICE" else correct_count >= 1
            assert kind == "NUMERICAL" or len(body.split("~")) > 1


def test_a_box_carries_its_tolerance_and_its_named_mistakes():
    (field,) = create_fields(hml.problem("entropy", 1).parts["gain"])
    assert all(grade_number(field, value).startswith("=") for value in (0.189, 0.19))
    assert "That is E" in grade_number(field, 0.805)
    assert grade_number(field, 0.3) is None


def test_a_count_has_no_tolerance():
    (field,) = create_fields(Number("Updates", 7))
    assert grade_number(field, 7.001) is None


def test_cloze_syntax_in_a_name_or_a_diagnosis_stays_text():
    name, diagnosis = "=a~b#c}", 'Not {A, B} <b>"x"</b> \\ & 1/2.'
    (field,) = create_fields(Word("Class", "yes", {diagnosis: name}))
    wrong, correct = FIELD.fullmatch(field.format_html(1).strip())[3].split("~")
    assert correct == "=yes"
    assert [unescape(unescape(text)) for text in re.split("(?<!&)#", wrong)] == [name, diagnosis]
    assert "<b>" not in unescape(wrong)
