"""The form for a learner's own table, driven as the browser drives it."""

import base64
import re
from datetime import datetime
from html import unescape
from pathlib import Path

import pytest
from ipywidgets import Dropdown

import handout_ml as hml
from handout_ml.solver.methods import METHODS

LOANS = hml.datasets.loans().drop(columns="default").to_csv(index=False)
QUERY = {("query", "age"): "48", ("query", "loan"): "142000"}


@pytest.fixture(autouse=True)
def omit_picture(monkeypatch):
    monkeypatch.setattr("handout_ml.solver.outcome.render_png", lambda *_: (b"", "picture"))


def set_control(form, key, value):
    control = form.cache.controls[key]
    if isinstance(control, Dropdown):
        control.index = [choice for _, choice in control.options].index(value)
    else:
        control.value = value


def fill_form(method, text, values=()):
    form = hml.solver_form()
    set_control(form, "method", method)
    form.text.value = text
    for key, value in dict(values).items():
        set_control(form, key, value)
    return form


def upload_file(form, name, content):
    file = {"name": name, "type": "", "size": len(content), "last_modified": datetime.now()}
    form.upload.value = (file | {"content": memoryview(content)},)


def get_downloads(form):
    links = re.findall(r'download="[\w-]+\.(\w+)" href="[^,]*,([^"]*)"', form.links.value)
    return {suffix: base64.b64decode(data).decode() for suffix, data in links}


def test_opening_the_form_stores_nothing():
    hml.solver_form()._repr_mimebundle_()
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("method", METHODS)
def test_the_call_that_is_shown_gives_the_same_working(method):
    form = fill_form(method, "")
    form.example.click()
    assert "Answer." in form.result.value
    call = unescape(re.sub("<[^>]*>", "", form.call.value))
    assert str(eval(call)) == str(form.working)


def test_a_new_form_reopens_the_question():
    fill_form("knn-regression", LOANS, {("settings", "scale"): "minmax", **QUERY})
    form = hml.solver_form()
    assert form.text.value == LOANS
    assert form.cache.controls["query", "age"].value == "48"
    assert "169.667" in str(form.working)


def test_an_error_is_shown_and_what_was_typed_stays():
    form = fill_form("knn-regression", LOANS, {("settings", "k"): "1", **QUERY})
    set_control(form, ("query", "age"), "forty")
    assert "age is 'forty'" in unescape(form.result.value)
    assert not form.links.value
    set_control(form, ("query", "age"), "48")
    form.text.value = broken = LOANS + "1,2\n"
    assert "Line 13" in form.preview.value
    assert form.text.value == broken
    form.text.value = LOANS
    assert "264" in str(form.working).splitlines()[-1]


def test_uploading_the_table_again_keeps_k_the_scaling_and_the_query():
    values = {("settings", "k"): "1", ("settings", "scale"): "minmax", **QUERY}
    form = fill_form("knn-regression", LOANS, values)
    upload_file(form, "loans.csv", LOANS.replace("231", "777").replace("\n", "\r\n").encode())
    assert "777" in str(form.working).splitlines()[-1]


def test_the_encoding_of_an_upload_can_be_changed():
    text = "الطقس,يلعب\n" + "مشمس,نعم\nممطر,لا\n" * 3
    form = fill_form("id3", "")
    upload_file(form, "weather.csv", text.encode("cp1256"))
    assert "مشمس" in form.preview.value
    set_control(form, ("reading", "encoding"), "cp1251")
    assert "مشمس".encode("cp1256").decode("cp1251") in form.preview.value


def test_a_large_upload_survives_a_new_form_and_disables_the_text_box():
    form = fill_form("id3", "")
    upload_file(form, "long.csv", b"sky,walk\n" + b"sun,yes\nrain,no\n" * 20_000)
    reopened = hml.solver_form()
    assert reopened.text.disabled
    assert "40,000 rows" in reopened.preview.value


@pytest.mark.parametrize("action", ["example", "upload", "paste"])
def test_a_replaced_question_can_be_reopened(action):
    form = fill_form("knn-regression", LOANS, {("settings", "k"): "1", **QUERY})
    key = form.history.key
    if action == "example":
        form.example.click()
    elif action == "upload":
        upload_file(form, "broken.xlsx", b"PK\x03\x04 cut short")
        assert "xlsx" in form.preview.value
    else:
        form.text.value = "a,b\n1,2\n"
    set_control(form, "past", key)
    assert form.text.value == LOANS
    assert "264" in str(form.working).splitlines()[-1]


def test_each_method_keeps_its_own_options():
    form = fill_form("knn-regression", LOANS, {("settings", "k"): "1", **QUERY})
    set_control(form, "method", "kmeans")
    assert form.working.result.k == 2
    set_control(form, "method", "knn-regression")
    assert form.working.result.k == 1


def test_a_columns_role_and_type_can_be_changed():
    form = fill_form("id3", "name,doors,car\nAl,2,a\nBo,3,a\nCy,4,b\nDi,2,a\nEd,4,b")
    assert "name (ID)" in form.preview.value
    set_control(form, ("type", "doors"), "text")
    assert "doors = 3" in str(form.working)
    set_control(form, ("role", "name"), "features")
    assert "Gain(name)" in str(form.working)
    set_control(form, ("role", "doors"), "target")
    assert form.working.result.y_.name == "doors"


def test_two_readings_are_previewed_and_there_is_no_answer_until_one_is_chosen():
    form = fill_form("id3", "a b class 数量\nx p yes 9\nx q no 1\ny p no 5")
    (as_counts, first_preview), (_, second_preview) = (b.children for b in form.choices.children)
    assert form.working is None
    assert "数量 (count)" in first_preview.value
    assert "数量 (count)" not in second_preview.value
    as_counts.click()
    assert "I(9, 6)" in str(form.working)
    assert form.choices.children == ()


def test_a_column_with_a_word_in_it_can_be_read_as_text():
    form = fill_form("id3", "doors,car\n2,a\n3,a\n4,b\nmany,b\n2,a\n")
    assert "Line 5" in form.preview.value
    form.choices.children[0].children[0].click()
    assert "doors = many" in str(form.working)


def test_a_categorical_query_offers_the_columns_values():
    form = fill_form("id3", "type,stolen\nSports,yes\nSUV,no\nSports,yes")
    assert form.cache.controls["query", "type"].options == ("Sports", "SUV")


@pytest.mark.parametrize("method", ["id3", "apriori"])
def test_pasted_text_is_never_taken_for_a_path(method, tmp_path):
    (path := tmp_path / "table.csv").write_text("hidden,b\nhidden,2\n")
    form = fill_form(method, str(path))
    assert "hidden" not in form.preview.value + form.result.value


def test_downloads_stand_alone_and_keep_cell_text():
    table = "<i>,y\n$$$,<b>\na|b,x_1\n$$$,x_1\n"
    form = fill_form("id3", table, {("output", "decimals"): 5})
    files = get_downloads(form)
    assert "0.91830" in files["md"]
    assert r"a\|b" in files["md"]
    assert "&lt;b&gt;" in files["html"]
    html = files["html"] + form.result.value + form.preview.value + form.call.value
    assert not re.search("<[bi]>", html)
    assert re.findall(r'(?:src|href)="(.{14})', files["html"]) == ["data:image/png"]


def test_the_static_form_shows_a_worked_question():
    data, _ = hml.solver_form()._repr_mimebundle_()
    assert "fruit = apple" in data["text/html"]


def test_a_preview_does_not_call_an_undecided_column_ignored():
    form = fill_form("id3", "a b c 数量\nx p yes 9\nx q no 1\ny p no 5")
    assert [box.children[1].value.count("ignored") for box in form.choices.children] == [0, 0]


def test_correcting_the_name_of_the_chosen_class_restores_the_default():
    table = "sky,wind,wlak\nsun,low,yes\nrain,low,no\nrain,high,no"
    form = fill_form("id3", table, {("role", "wind"): "ignored"})
    form.text.value = table.replace("wlak", "walk")
    assert list(form.working.result.X_) == ["sky"]
    assert form.working.result.y_.name == "walk"


def test_the_query_boxes_are_not_rebuilt_while_they_are_filled_in():
    form = fill_form("knn-regression", "x,y\n1,2\n5,7\n")
    form.text.value = LOANS
    boxes = form.sections["query"].children
    assert [box.description for box in boxes] == ["age", "loan"]
    for key, value in QUERY.items():
        set_control(form, key, value)
    assert form.working is not None
    assert form.sections["query"].children == boxes
