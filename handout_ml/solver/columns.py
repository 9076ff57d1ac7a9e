"""Give each column of a table its role, and select the rows to use."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import pandas as pd

from handout_ml.errors import InputError, format_values
from handout_ml.explanations.numbers import format_count
from handout_ml.readers import AmbiguousInputError, TableParseResult
from handout_ml.role_names import narrow_candidates
from handout_ml.solver.candidates import VARIABLE_NAME, is_count, is_numeric, list_counts
from handout_ml.solver.options import Options
from handout_ml.validation import find_name, get_row_names

RECORD_LAYOUTS = ("rows", "sideways", "points")
MAX_COLUMNS = 100  # each has its own controls in the form
MAX_REPEATED_ROWS = 100_000


def list_class_choices(classes: list[Any]) -> dict[Any, str]:
    """Label sorted `classes` for a menu, the positive one first: `Yes` precedes `no`."""
    if all(isinstance(label, str) and label.isalpha() for label in classes):
        classes = sorted(classes, key=str.casefold)
    return {label: str(label) for label in reversed(classes)}


class Columns:
    """A parsed table with the role of each column. A role is named by the option that sets it."""

    def __init__(self, parsed: TableParseResult, options: Options, notes: list[str]) -> None:
        self.parsed, self.table, self.options, self.notes = parsed, parsed.table, options, notes
        if self.table.shape[1] > MAX_COLUMNS and parsed.layout in RECORD_LAYOUTS:
            raise InputError(
                f"The table has {self.table.shape[1]:,} columns, and the limit is {MAX_COLUMNS}. "
                "Delete some columns, or fit the model in code on the result of read_table."
            )
        self.role_labels = {"id_column": "ID", "ignored": "ignored"}
        self.roles = dict.fromkeys(self.table, "ignored")
        self.given_features = self.get_given_columns("features")
        self.reserved = [*(self.given_features or []), *(self.get_given_columns("target") or [])]
        if empty := [name for name in self.list_unassigned() if not self.table[name].count()]:
            self.notes.append(f"Ignored: {format_values(empty)}, with no values.")
            self.reserved += empty
        self.id_candidates = [name for name in self.table if parsed.roles.get(name) == "id"]
        self._assign_id_column()
        # These were only inspected. A method that uses one requests it again.
        options.requested -= {"features", "target", *([] if self.has_roles else ["id_column"])}

    @property
    def has_roles(self) -> bool:
        """Whether the columns are attributes of records, and not those of a matrix."""
        return bool(self.roles) and self.parsed.layout in RECORD_LAYOUTS

    def get_given_columns(self, role: str) -> list[str] | None:
        """Return the columns that the option `role` names, or None if it was not given."""
        if (value := self.options.get(role)) is None:
            return [] if role in self.options.values.keys() - self.options.ignored else None
        try:
            return [
                find_name(n, self.table) for n in ([value] if isinstance(value, str) else value)
            ]
        except InputError as error:
            self.options.reject_value(role, f"{role}={value!r}: {error}")
            return None

    def list_unassigned(self) -> list[str]:
        """List the columns that have no role yet, and are not named in `features` or `target`."""
        return [n for n, role in self.roles.items() if role == "ignored" and n not in self.reserved]

    def get_remaining_table(self) -> pd.DataFrame:
        """Return the columns that may still be an attribute or the target."""
        names = [name for name, role in self.roles.items() if role == "ignored"]
        return self.table[[n for n in names if n in self.reserved or n not in self.id_candidates]]

    def assign_role(
        self, role: str, label: str, candidates: Sequence[Any], usable: Sequence[str] = ()
    ) -> list[str]:
        """Give `role` to the columns that its option names, or else to the one plausible candidate.

        A candidate is a name, a tuple of names, or None. A name in `usable` may declare the role.
        """
        self.role_labels[role] = label
        if (names := self.get_given_columns(role)) is None:
            names = _choose_candidate(role, label, narrow_candidates(label, candidates, usable))
            if names:
                self.notes.append(f"The {label} column: {format_values(names)}.")
        for name in names:
            if (other := self.roles[name]) != role and self.options.values.get(other) is not None:
                raise InputError(f"{name!r} is in both {other} and {role}. Give it one role.")
        self.roles |= dict.fromkeys(names, role)
        return names

    def assign_single_role(self, role: str, label: str, *arguments: Any) -> str:
        """Call `assign_role` for a role that needs exactly one column."""
        if len(names := self.assign_role(role, label, *arguments)) != 1:
            raise InputError(f"One column must be the {label} ({role}=). Choose one, or add one.")
        return names[0]

    def assign_counts(self, rule: str = "") -> list[str]:
        """Assign the role `weight` to the count columns, except those that `rule` names."""
        table = self.get_remaining_table()
        names = [name for name in table if name not in self.reserved and is_count(table[name])]
        names = [name for name in names if name not in rule]
        return self.assign_role("weight", "count", list_counts(table, names), names)

    def assign_features(self, numeric_only: bool) -> list[str]:
        """Assign the attributes: by default every remaining column that the method can use."""
        self.role_labels["features"] = "attribute"
        names = self.get_given_columns("features")
        if names is None:
            names = []
            for name in self.list_unassigned():
                if name in self.id_candidates:
                    self.notes.append(f"Ignored: {name!r}, because it only names the rows.")
                elif numeric_only and not is_numeric(self.table[name]):
                    self.notes.append(
                        f"Ignored: {name!r}, because it holds text and this method needs numbers."
                    )
                else:
                    names.append(name)
        elif ignored := self.list_unassigned():
            self.notes.append(f"Ignored: {format_values(ignored)}.")
        for name in names:
            if self.roles[name] != "ignored":
                label = self.role_labels[self.roles[name]]
                raise InputError(f"{name!r} is the {label} column, so it can't be in features.")
        if (
            not names
            and self.given_features is None
            and self.get_given_columns("id_column") is None
        ):
            # A number that counts up is an attribute if there is no other.
            names = [n for n in self.id_candidates if is_numeric(self.table[n])]
            names = [name for name in names if self.roles[name] == "id_column"]
            self.notes[:] = [note for note in self.notes if not note.startswith("The ID column")]
        if not names:
            advice = " of numbers, or a method that takes text" if numeric_only else ""
            raise InputError(f"No column is an attribute (features=). Choose a column{advice}.")
        self.roles |= dict.fromkeys(names, "features")
        return names

    def select_rows(self, required: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
        """Return these columns. Without `drop_missing`, only `optional` ones may hold NaN."""
        table = self.table[[*required, *optional]]
        is_missing = table.isna()
        self.options.requested.add("drop_missing")  # it is valid for a complete table too
        if not (row_count := int(is_missing.any(axis=1).sum())):
            return table
        rows = format_count(row_count, "row")
        if self.options.get_flag("drop_missing", "leave out rows with gaps", "settings"):
            if row_count == len(table):
                raise InputError("Every row has a gap. Ignore the columns that have the most.")
            self.notes.append(f"Left out: {rows} with gaps, of {len(table):,}.")
            return table.dropna()
        for name in required:
            if is_missing[name].any():
                raise InputError(
                    f"There are gaps in {rows} of {len(table):,}, such as row "
                    f"{is_missing[name].idxmax()} in {name!r}. Fill them in, or leave out rows "
                    "with gaps (drop_missing=True)."
                )
        self.notes.append(f"Kept: {rows} with gaps. A gap counts as a value of its own.")
        return table

    def repeat_rows(self, counts: pd.Series, *tables: Any) -> list[Any]:
        """Return each of `tables` with its rows repeated `counts` times."""
        if not is_count(counts) or not 0 < counts.astype(float).sum() <= MAX_REPEATED_ROWS:
            raise InputError(
                f"The counts in {counts.name!r} (weight) must be non-negative whole numbers, with "
                f"a sum from 1 to {MAX_REPEATED_ROWS:,}. Correct them, or choose another column."
            )
        self.notes.append(f"Each row is repeated by its count, which gives {counts.sum():,} rows.")
        rows = pd.RangeIndex(len(counts)).repeat(counts)
        return [table.iloc[rows].reset_index(drop=True) for table in tables]

    def _assign_id_column(self) -> None:
        table = self.table
        is_unnamed = not self.parsed.options["header"] and table.shape[1] > 1
        numeric = [name for name in self.id_candidates if is_numeric(table[name])]
        variables = [name for name in numeric if VARIABLE_NAME.fullmatch(name)]  # x may count up
        self.id_candidates = [name for name in self.id_candidates if name not in variables]
        candidates: list[Any] = [n for n in self.id_candidates if n not in self.reserved][:1]
        # Numbers are certainly IDs only in the first column, under a name, and counting up by 1.
        ambiguous = [
            name
            for name in numeric
            if name != table.columns[0] or table[name].diff().median() != 1
            if name not in variables + self.reserved
        ]
        if (ambiguous := ambiguous or variables * is_unnamed) and self.given_features is None:
            candidates += [*ambiguous, None]
        names = self.assign_role("id_column", "ID", candidates)
        if not names:
            self.id_candidates = []
        is_usable = names and self.table[names[0]].is_unique and not self.table[names[0]].hasnans
        index = pd.Index(self.table[names[0]]) if is_usable else get_row_names(self.table)
        self.table = self.table.set_axis(index)


def _choose_candidate(role: str, label: str, candidates: Sequence[Any]) -> list[str]:
    """Return the columns of the only candidate, or raise an error that offers each one."""
    names = {c: [c] if isinstance(c, str) else list(c or ()) for c in candidates}
    if len(names) > 1:
        choices = {
            candidate: f"{format_values(columns)} as {label}" if columns else f"no {label} column"
            for candidate, columns in names.items()
        }
        raise AmbiguousInputError(f"The {label} column is not clear from the table.", role, choices)
    return next(iter(names.values()), [])


def change_role(roles: Mapping[str, str], column: str, role: str) -> dict[str, Any]:
    """Return the options that give `column` this role. A role for one column is swapped."""
    new_roles = dict(roles)
    if role not in ("features", "weight", "ignored"):
        new_roles |= {name: roles[column] for name in roles if roles[name] == role}
    new_roles[column] = role
    options: dict[str, Any] = {}
    for option in sorted({*roles.values(), role} - {"ignored"}):
        names = [name for name in new_roles if new_roles[name] == option]
        options[option] = names if option == "features" or len(names) > 1 else [*names, None][0]
    return options


def raise_feature_choice(
    names: Sequence[str], ambiguous: Sequence[str], description: str
) -> NoReturn:
    """Ask whether the attributes are all of `names`, or all but one of `doubtful`."""
    choices = {tuple(n for n in names if n != name): f"ignore {name!r}" for name in ambiguous}
    choices[tuple(names)] = "use every attribute"
    raise AmbiguousInputError(f"{format_values(ambiguous)} may {description}.", "features", choices)
