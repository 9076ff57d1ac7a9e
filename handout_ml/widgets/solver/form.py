"""The solver form. Each event changes the stored question, and the form is then redrawn from it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ipywidgets import HTML, Accordion, Box, FileUpload, Layout, Textarea, VBox, Widget

from handout_ml.errors import InputError
from handout_ml.explanations.page import Working
from handout_ml.readers import AmbiguousInputError, NonNumericValueError
from handout_ml.solver.columns import Columns, change_role
from handout_ml.solver.examples import EXAMPLES
from handout_ml.solver.methods import METHODS
from handout_ml.solver.options import Field, Options
from handout_ml.solver.question import Attempt, Question, attempt_question
from handout_ml.widgets.box import Bundle, StaticFallbackBox
from handout_ml.widgets.forms.guard import FormGuard, concatenate_assets
from handout_ml.widgets.solver import pages
from handout_ml.widgets.solver.controls import ControlCache, create_button, create_row
from handout_ml.widgets.solver.history import FORM_KEY, QuestionHistory

_PLACEHOLDER = "Paste the table here, from a slide, a PDF or a spreadsheet. Or upload a file."
_SECTIONS = ("reading", "settings", "query", "conventions", "output")
_MAX_CHOICES = 6  # readings that are previewed side by side


class SolverForm(StaticFallbackBox):
    """Method, table, settings, working. `working` is the solution shown, or None."""

    def __init__(self) -> None:
        self.guard, self.cache = FormGuard(), ControlCache()
        self.history = QuestionHistory(self.guard)
        self.working: Working | None = None
        self._fields: dict[Any, Field] = {}
        self._is_updating = False

        self.text = Textarea(layout=Layout(width="auto"), tooltip="The table")
        self.text.observe(
            lambda change: self._apply_change(self.history.set_text, change.new), "value"
        )
        self.upload = FileUpload(description="Upload a file", layout=Layout(width="auto"))
        self.upload.observe(self._receive_upload, "value")
        self.example = create_button("Show an example", self._show_example)
        self.clear = create_button("New question", self._start_empty_question)
        self.preview = HTML().add_class("hml-preview")
        self.description, self.notes, self.result = HTML(), HTML(), HTML()
        self.links, self.call = HTML(), HTML()
        self.menus, self.columns, self.choices = create_row(), create_row(), create_row()
        self.sections = {section: create_row() for section in _SECTIONS}
        self._panels = {
            "reading": Accordion([self.sections["reading"]], titles=["Read the table differently"]),
            "conventions": Accordion([self.sections["conventions"]], titles=["Other conventions"]),
            "query": VBox([_create_note("The new row to predict"), self.sections["query"]]),
        }
        self._call_panel = Accordion([self.call], titles=["The same in code"])
        entry = VBox([self.text, self.upload], layout=Layout(flex="1 1 360px", min_width="0"))
        table_row = Box([entry, self.preview], layout=Layout(flex_flow="row wrap"))
        self._table_step = VBox([table_row, self.choices, self.columns, self._panels["reading"]])
        style = HTML(f"<style>{concatenate_assets('solver.css')}</style>")
        super().__init__(
            [
                *(self.guard, style, _create_step("1. Choose the method")),
                create_row(self.menus, self.example, self.clear),
                *(_create_step("2. Give the table"), self.description, self._table_step),
                *(_create_step("3. Set it up"), self.sections["settings"], self._panels["query"]),
                *(self._panels["conventions"], _create_step("4. The working")),
                create_row(self.sections["output"], self.links),
                *(self.notes, self.result, self._call_panel),
            ]
        )
        self.add_class("hml-solver")
        self.draw_question()

    def get_static_bundle(self) -> Bundle:
        instruction, example = pages.write_static_pages()
        html = f"{instruction._repr_html_()}<!--answers-->{example._repr_html_()}"
        data = {"text/html": html, "text/plain": f"{instruction}\n\n{example}"}
        return data, {"handout_ml": {"key": FORM_KEY}}

    # Events

    def _apply_change(self, change: Callable[..., None], *arguments: Any) -> None:
        if not self._is_updating:
            change(*arguments)
            self.draw_question()

    def _show_example(self) -> None:
        self._apply_change(self.history.start_question, *EXAMPLES[self.history.method])

    def _start_empty_question(self) -> None:
        self._apply_change(self.history.start_question, "", {})

    def _set_method(self, method: str) -> None:
        is_example = (self.history.text, self.history.options) == EXAMPLES[self.history.method]
        self._fields = {}
        self.history.set_method(method)
        if is_example:
            self.history.start_question(*EXAMPLES[method])

    def _reopen_question(self, key: str) -> None:
        self._fields = {}
        self.history.open_question(key)
        self.history.save_fields({})

    def _receive_upload(self, change: Any) -> None:
        if change.new:
            file, self.upload.value = change.new[0], ()
            self._apply_change(self.history.set_upload, file["name"], bytes(file["content"]))

    def _set_option(self, field: Field, value: Any) -> None:
        if field.section == "query":
            query = self.history.options.get("query", {}) | {field.name: value}
            self.history.update_options({"query": query})
        else:
            self.history.update_options({field.name: value})

    def _set_role(self, columns: Columns, name: str, role: str) -> None:
        self.history.update_options(change_role(columns.roles, name, role))

    def _set_type(self, name: str, option: str) -> None:
        self.history.update_options(_get_type_options(self.history.options, name, option))

    # Drawing

    def draw_question(self) -> None:
        """Solve the open question, and show it."""
        history, file_name = self.history, self.history.fields.get("file_name")
        needs_table = bool(METHODS[history.method].layouts)
        question, attempt = Question(history.method, "", {}), Attempt(Options({}, strict=False))
        try:
            question = history.get_question()
            if question.source.strip() or not needs_table:
                attempt = attempt_question(question, strict=False)
        except InputError as error:
            attempt.error = error
        if isinstance(attempt.error, AmbiguousInputError):
            attempt.columns = None  # the roles are not decided yet
        self._is_updating = True
        self.text.value, self.text.disabled = history.text, bool(file_name)
        self._is_updating = False
        self.text.placeholder = (
            f"The table is the file {file_name}. To paste one, press New question."
            if file_name
            else _PLACEHOLDER
        )
        _set_visible(self._table_step, needs_table)
        self.description.value = _format_note(METHODS[history.method].table_description)
        self._draw_menus()
        self._draw_fields(attempt)
        self._draw_columns(attempt.columns)
        self._draw_choices(question, attempt.error)
        self._draw_result(question, attempt, file_name)

    def _draw_menus(self) -> None:
        titles = {name: method.title for name, method in METHODS.items()}
        on_change = partial(self._apply_change, self._set_method)
        menus = [self.cache.get_menu("method", "method", titles, self.history.method, on_change)]
        past = self.history.list_titles()
        past.pop(self.history.key, None)
        if past:
            on_change = partial(self._apply_change, self._reopen_question)
            menus.append(self.cache.get_menu("past", "reopen", {None: "…"} | past, None, on_change))
        self.menus.children = menus

    def _draw_fields(self, attempt: Attempt) -> None:
        # After an error the earlier controls stay, so that the learner can correct the value.
        # Those of an earlier table's query are removed now, and not while the learner is typing.
        has_query = any(field.section == "query" for field in attempt.options.fields.values())
        earlier = {
            key: field
            for key, field in self._fields.items()
            if attempt.error and not (has_query and field.section == "query")
        }
        self._fields = earlier | attempt.options.fields
        for section, box in self.sections.items():
            box.children = [
                self.cache.get_field_control(
                    field, partial(self._apply_change, self._set_option, field)
                )
                for field in map(self._refresh_field, self._fields.values())
                if field.section == section
            ]
            _set_visible(self._panels.get(section, box), bool(box.children))
        conventions = [f.name for f in self._fields.values() if f.section == "conventions"]
        if any(self.history.options.get(name) for name in conventions):
            self._panels["conventions"].selected_index = 0

    def _refresh_field(self, field: Field) -> Field:
        """Give `field` the stored value, which may have changed since it was last requested."""
        options = self.history.options
        value = (options.get("query", {}) if field.section == "query" else options).get(field.name)
        is_menu = field.choices and field.section != "query"
        return field if is_menu and value not in field.choices else replace(field, value=value)

    def _draw_columns(self, columns: Columns | None) -> None:
        controls = []
        for name, role in columns.roles.items() if columns and columns.has_roles else ():
            assert columns is not None
            set_role = partial(self._apply_change, self._set_role, columns, name)
            set_type = partial(self._apply_change, self._set_type, name)
            column_type = "text" if columns.parsed.formats[name].type == "text" else "numeric"
            types = {"numeric": "numbers", "text": "text"}
            menus = [
                self.cache.get_menu(("role", name), name, columns.role_labels, role, set_role),
                self.cache.get_menu(("type", name), "as", types, column_type, set_type),
            ]
            controls.append(self.cache.get_group(("column", name), menus))
        self.columns.children = controls

    def _draw_choices(self, question: Question, error: InputError | None) -> None:
        """Offer each plausible reading, with its preview."""
        readings: dict[str, dict[str, Any]] = {}
        if isinstance(error, AmbiguousInputError):
            readings = {text: {error.option: value} for value, text in error.choices.items()}
        elif isinstance(error, NonNumericValueError):
            for option, text in {"text": "as text", "numeric": "as numbers, with gaps"}.items():
                options = _get_type_options(self.history.options, error.column, option)
                readings[f"{error.column} {text}"] = options
        boxes = []
        for text, options in list(readings.items())[:_MAX_CHOICES]:
            variant = replace(question, options={**question.options, **options})
            preview = pages.write_preview(attempt_question(variant, strict=False))
            choose = partial(self._apply_change, self.history.update_options, options)
            html = HTML(preview._repr_html_()).add_class("hml-preview")
            button = create_button(f"Choose: {text}", choose)
            boxes.append(VBox([button, html]).add_class("hml-choice"))
        self.choices.children = boxes

    def _draw_result(self, question: Question, attempt: Attempt, file_name: str | None) -> None:
        self.working, preview = attempt.solution, pages.write_preview(attempt)
        self.preview.value = preview._repr_html_()
        _set_visible(self._call_panel, self.working is not None)
        if self.working is not None:
            self.notes.value, self.result.value = "", self.working._repr_html_()
            self.links.value = pages.format_download_links(self.working, preview, question.method)
            call = pages.format_call(question, attempt, file_name)
            self.call.value = pages.format_text(call, "hml-solver-code")
            return
        error = attempt.error
        message = error.reason if isinstance(error, AmbiguousInputError) else str(error or "")
        # An error in a rule points at its position with ^, which needs a monospace font.
        css_class = "hml-solver-error" + " hml-solver-code" * ("^" in message)
        self.notes.value, self.links.value = _format_note(" ".join(attempt.notes)), ""
        self.result.value = pages.format_text(message, css_class, "alert")
        if attempt.parsed is None or self.choices.children:
            self.preview.value = self.result.value


def _get_type_options(options: dict[str, Any], column: str, option: str) -> dict[str, Any]:
    """Return the options `text` and `numeric`, with `column` listed only in `option`."""
    names = {key: [n for n in options.get(key, []) if n != column] for key in ("text", "numeric")}
    return names | {option: [*names[option], column]}


def _format_note(text: str) -> str:
    return pages.format_text(text, "hml-solver-note")


def _create_note(text: str) -> HTML:
    return HTML(_format_note(text))


def _create_step(title: str) -> HTML:
    return HTML(f'<div class="hml-solver-step" role="heading" aria-level="3">{title}</div>')


def _set_visible(widget: Widget, is_visible: bool) -> None:
    widget.layout.display = None if is_visible else "none"
