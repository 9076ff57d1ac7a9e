"""Split baskets into rows of cells. Unlike a table's rows, they may differ in length."""

import re
from itertools import islice

from handout_ml.errors import InputError
from handout_ml.readers import formats
from handout_ml.readers.cells import SAMPLE_SIZE, Row, clean_rows, get_prefix, get_step
from handout_ml.readers.options import ParseOptions
from handout_ml.readers.sources import Content
from handout_ml.text import clean_text, normalize_characters

MAX_BYTES = 20_000_000

_ID_TOKEN = re.compile(r"(?:(?<!\S)|; *)([^\W\d]{0,12}\d+)(?::|\.? +)")
_ID_LINE = re.compile(r"(?m)^ *([^\W\d]{0,12} ?\d+) *\n(.+)")
_BULLET = re.compile(r"(?m)^ *([•●▪◦·] *|[-*] +)")
_QUOTED = re.compile(r"(?<![^\s,])['‘“]([^'’”,]+)['’”](?![^\s,])")
# Each of these matches a line, with the ID as group 1 and the items as group 2.
_BRACKETED = re.compile(r"((?:[^{}\[\]]*?[\s,;|:=\d\"])?)[{\[]+([^{}\[\]]*)[}\]]+[\s,;.\"]*")
_MARKER = r"\s*(?::(?!\d\d[: ])|->|→)|\)|(?<=\d)(?:[.–-]| *=)(?!\d)|(?<=[①-⑳])"
_MARKED = re.compile(rf"\(?(\w[\w #-]{{0,30}}?)(?:{_MARKER})(.*)")
_SPACED = re.compile(r"([^\d,;\t|]{0,12}?\d+) +(?:[-–=] +)?([^,;|\s].*)")
_NAMED = re.compile(r"([^\d,;\t|]{1,40}?) +([A-Z]{0,3}\d+(?:[,;] *[A-Z]{0,3}\d+)*)$")


def split_baskets(content: Content, options: ParseOptions) -> tuple[list[Row], bool]:
    """Return the rows, and whether IDs are marked. If so, a first cell is an ID or is empty."""
    if rows := formats.parse_declared_format(content, options):
        margin = min(row.cells.index(row.filled[0]) for row in rows)
        return [Row(row.line, row.cells[margin:]) for row in rows], False
    if content.size > MAX_BYTES:
        raise InputError(f"These baskets exceed the limit of {MAX_BYTES // 1_000_000} MB of text.")
    text = _normalize_lines("".join(formats.iterate_lines(content)), options)
    numbers, lines = _split_groups(text)
    ids = _find_ids(lines) if options.layout != "lists" else {}
    lines = [ids[i][1] if i in ids else line for i, line in enumerate(lines)]
    lines = [m[2] if (m := _BRACKETED.fullmatch(s)) and not m[1].strip() else s for s in lines]
    lines = [_QUOTED.sub(r'"\1"', line) + "\n" for line in lines]
    if options.delimiter is None:
        options.delimiter = _detect_delimiter([lines[i] for i in ids] or lines)
    cells = dict(formats.split_lines(lines, options.delimiter))
    if ids:
        cells = {i + 1: [ids.get(i, [""])[0], *cells.get(i + 1, [])] for i in range(len(lines))}
    numbered = clean_rows((numbers[n - 1], row) for n, row in cells.items())
    return formats.load_rows(numbered, options), bool(ids)


def _normalize_lines(text: str, options: ParseOptions) -> str:
    """Return the text with ASCII punctuation, no bullets, and each ID on its basket's line."""
    marks = {c: mark for c in set(text) if (mark := normalize_characters(c)) in tuple(",;:{}[]()|")}
    marks |= {c: "" for c in set(text) if c.strip() and not clean_text(c)}  # direction marks
    text = re.sub(r"(?m)(?<=[^\W\d])[.。] *$", "", text.translate(str.maketrans(marks)))
    text = re.sub(r"(?m)^ *\[(\d+)\] +(?=[\w{])", r"\1: ", text)
    text = re.sub(r"(?<=[{\[]) +(?=[{\[])|(?<=[}\]]) +(?=[}\]])", "", text)
    line_count = len(re.findall(r"\S.*", text))
    if 2 * len(_BULLET.findall(text)) > line_count:
        text = _BULLET.sub("", text)
    if 2 * len(re.findall(r"(?m)[(<][^()<>\n]*,[^()<>\n]*[)>][ ,;]*$", text)) >= line_count:
        text = text.translate(str.maketrans("()<>", "{}{}"))
    if match := re.match(r"\s*(\w+) *= *(?=[{\[]\s*[{\[])", text):
        options.note_skipped([repr(match[1])], "a title")
        text = text[: match.start(1)] + text[match.end() :]
    # IDs that count up show where each basket starts, if the line breaks do not.
    pattern, template = (_ID_TOKEN, r"\n\1: ") if line_count == 1 else (_ID_LINE, r"\1: \2\n")
    ids = list(pattern.finditer(text))
    has_items = {match.end() for match in ids}.isdisjoint(match.start() for match in ids)
    if 3 * len(ids) > max(6, line_count) and has_items and get_step([match[1] for match in ids]):
        options.notes.append("The line breaks are restored from the IDs, which count up.")
        return pattern.sub(template, text)
    return text


def _split_groups(text: str) -> tuple[list[int], list[str]]:
    """Return line numbers and lines, with a line of its own for each `{…}` group."""
    numbers, lines = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        for part in re.split(r"(?<=[}\]])[\s,;]*+(?=[\w :=]{0,20}[{\[])", line.strip(" ")):
            brackets = re.sub(r"(?<![{\[])[{\[]++[^{}\[\]]*+[}\]]+", "", part)
            if part.strip("{}[], ") and re.search(r"[{}\[\]]", brackets):
                raise InputError(f"{Row(number, [part])} has an unmatched bracket. Correct it.")
            numbers.append(number)
            lines.append(part if part.strip("{}[], ") else "")
    return numbers, lines


def _find_ids(lines: list[str]) -> dict[int, tuple[str, str]]:
    """Return the ID and the rest of each line, if most IDs are not delimited as the items are."""
    matches = (
        _BRACKETED.fullmatch(s) or _MARKED.match(s) or _SPACED.match(s) or _NAMED.match(s)
        for s in lines
    )
    named = {i: (n, m) for i, m in enumerate(matches) if m and (n := m[1].strip(' \t,;|:="'))}
    prefix = get_prefix([name for name, _ in named.values()])  # excludes a line such as `Q3: …`
    named = {i: (n, m) for i, (n, m) in named.items() if prefix in (None, get_prefix([n]))}
    is_marked = any(
        m.re in (_BRACKETED, _MARKED) or re.search("[,;]", m[2]) for _, m in named.values()
    )
    is_marked = is_marked or bool(prefix and all(" " in name for name, _ in named.values()))
    is_common = 2 * len({name for name, _ in named.values()}) > sum(map(bool, lines))
    return {i: (name, m[2]) for i, (name, m) in named.items()} if is_marked and is_common else {}


def _detect_delimiter(lines: list[str]) -> str:
    """Return the delimiter of a table. A list of one item has none, so a rare one counts too."""
    sample = list(islice(filter(str.strip, lines), SAMPLE_SIZE))
    if (delimiter := formats.detect_delimiter(sample)).strip(" "):
        return delimiter
    text = "".join([line for line in sample if ":" not in line] or sample)  # without captions
    return next((mark for mark in ",;\t" if mark in text), " - " if " - " in sample[0] else " ")
