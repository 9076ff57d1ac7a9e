"""The methods for a vote."""

import pandas as pd

import handout_ml as hml
from handout_ml.errors import InputError
from handout_ml.readers.columns import merge_spellings
from handout_ml.solver.candidates import is_numeric, list_weights
from handout_ml.solver.columns import Columns
from handout_ml.solver.options import Options, parse_numbers
from handout_ml.solver.outcome import Outcome


def solve_voting(columns: Columns) -> Outcome:
    """Count a table of votes, with a row or a column for each voter."""
    options, table = columns.options, columns.table
    domains = [set(table[name]) for name in table if not is_numeric(table[name])]
    have_common_classes = len(domains) > 2 and len(set().union(*domains)) < sum(map(len, domains))
    axes = {"rows": "a row", "columns": "a column"}
    default = "columns" if len(table) == 1 or have_common_classes else "rows"
    if options.get_choice("voters", "each voter is", axes, default=default) == "rows":
        votes, weights = _read_voter_rows(columns)
    else:
        votes, weights = _read_voter_columns(columns), None
    if weights is None:
        weights = options.get_parsed("weights", "voters' weights", parse_numbers, None)
    kind, voting = options.get("kind"), options.get("voting")
    if all(is_numeric(votes[name]) for name in votes):
        if votes.shape[1] == 1:
            kinds = {None: "automatic", "labels": "classes", "numbers": "numbers to average"}
            kind = options.get_choice("kind", "the votes are", kinds | {"probabilities": "P"})
        rules = {None: "automatic", "soft": "add probabilities", "hard": "count classes"}
        voting = options.get_choice("voting", "with probabilities", rules)
    return Outcome(hml.tally(votes, weights, kind=kind, voting=voting))


def solve_majority_error(options: Options) -> Outcome:
    """Find how often the majority of independent voters is wrong."""
    voter_count = options.get_number("voter_count", "voters")
    error_rate = options.get_number("error_rate", "each one's error rate")
    if voter_count is None or error_rate is None:
        raise InputError("Give the number of voters (voter_count) and their error_rate.")
    return Outcome(hml.majority_vote(voter_count, error_rate))


def _read_voter_columns(columns: Columns) -> pd.DataFrame:
    columns.id_candidates = []
    voters = columns.assign_features(numeric_only=False)
    rows = {name: str(name) for name in columns.table.index.tolist()[:100]}
    row = columns.options.get_choice("row", "count the row", rows)
    if len(rows) > 1:
        columns.notes.append(f"Counted: row {row}, of {len(columns.table):,} rows.")
    return merge_spellings(pd.Series(columns.table.loc[row, voters].tolist(), voters)).to_frame(
        "vote"
    )


def _read_voter_rows(columns: Columns) -> tuple[pd.DataFrame, pd.Series | None]:
    table, names = columns.table, columns.list_unassigned()
    percentages = [name for name in names if columns.parsed.formats[name].unit == "%"]
    table = table.assign(**{name: table[name] / 100 for name in percentages})
    if columns.options.is_given("weights"):
        names = []
    usable = names if len(names) > 1 else []
    weight = columns.assign_role("weight", "weight", list_weights(table[names]), usable)
    columns.id_candidates = []
    votes = table[columns.assign_features(numeric_only=False)]
    if "id_column" not in columns.roles.values():
        votes = votes.reset_index(drop=True)
    return votes, table[weight[0]].to_numpy() if weight else None
