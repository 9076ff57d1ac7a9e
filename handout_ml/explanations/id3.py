"""The working of a decision tree: each node's gains, the tree, its rules, or one row's path."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from handout_ml.arrays import IndexArray
from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.gains import (
    FORMULAS,
    MAX_UNABRIDGED_ROWS,
    GainWriter,
    format_row_count,
    format_weight,
)
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_COLUMNS, MAX_ROWS, MAX_TERMS, Working
from handout_ml.models.id3 import ID3
from handout_ml.models.tree import Tree, TreeNode
from handout_ml.numerics.ties import is_maximum
from handout_ml.validation import get_row_names

# Beyond these the working is abridged, and says by how much.
MAX_LINES = 60
MAX_SPLITS = 20
MAX_SPLITS_OF_LARGE_TABLE, MAX_ROWS_OF_LARGE_TABLE = 3, 5


@write_working.register
def write_id3(model: ID3, page: Working, query: Any) -> None:
    if query is not None:
        _write_query_path(page, model, query)
        return
    tree = model.tree_
    page.add_heading(f"ID3: a decision tree for {model.y_.name}", 1)
    _write_conventions(page, model)
    split_nodes = [TreeNode(tree, index) for index, node in enumerate(tree.nodes) if node.split]
    max_splits = MAX_SPLITS if len(model.X_) <= MAX_UNABRIDGED_ROWS else MAX_SPLITS_OF_LARGE_TABLE
    for node in sorted(split_nodes[:max_splits], key=lambda n: [step.index for step in n.path]):
        _write_split(page, model, node)
    page.add_abridged_note(max_splits, len(split_nodes), "split")
    if not split_nodes:
        write_leaf(page, model, tree.root)
    page.add_heading("The tree")
    page.add_lines(islice(_iterate_outline(page, tree), MAX_LINES))
    page.add_abridged_note(MAX_LINES, len(tree.nodes), "node")
    page.add_paragraph(
        f"Size: {format_tree_size(tree)}. The tree is correct on "
        f"{format_weight(tree.correct_count)} of the {format_row_count(tree.root.size)} "
        "that it learned from."
    )
    page.add_abridged_note(MAX_LINES, tree.leaf_count, "rule")
    root = f"The root is {tree.root.attribute}. " if split_nodes else ""
    page.add_answer(f"{root}There is one rule for each leaf:")
    page.add_lines(islice(model.iterate_rules(), MAX_LINES))


def format_tree_size(tree: Tree) -> str:
    """Return, for example, "5 leaves, depth 2"."""
    return f"{format_count(tree.leaf_count, 'leaf', 'leaves')}, depth {tree.depth:,}"


def format_node_title(page: Working, node: TreeNode) -> str:
    """Return the conditions that lead to `node`, and its number of rows."""
    conditions = page.format_terms(node.path[1:], lambda step: step.condition, " and ")
    return f"{f'Where {conditions}' if conditions else 'The root'}: {format_row_count(node.size)}"


def write_rows(
    page: Working, model: ID3, rows: IndexArray, attributes: list[int], max_rows: int
) -> None:
    """Write the first `max_rows` of the training `rows`, with their counts if any is not 1."""
    shown, max_attributes = rows[: min(max_rows, MAX_ROWS)], MAX_COLUMNS - 2
    names, shown_attributes = get_row_names(model.X_), attributes[:max_attributes]
    header = [names.name or "", *model.X_.columns[shown_attributes], model.y_.name]
    values = model.X_.take(shown).to_numpy(dtype=object)[:, shown_attributes]
    columns = [map(str, names[shown]), *values.T, model.y_.take(shown).tolist()]
    if _has_counts(model):
        header.append("count")
        columns.append(map(format_weight, model.data_.weights[shown]))
    page.add_grid(list(map(str, header)), zip(*columns, strict=True), total=len(rows))
    page.add_abridged_note(max_attributes, len(attributes), "attribute")


def write_leaf(page: Working, model: ID3, leaf: TreeNode) -> None:
    """State why `leaf` is not split, and its class."""
    if leaf.size == 0:
        reason = "no rows, so take the majority of the node above"
    elif np.count_nonzero(leaf.class_counts) == 1:
        reason = "one class"
    elif leaf.depth == model.max_depth:
        reason = "at the depth limit, so take the majority"
    else:
        reason = "no attribute divides these rows, so take the majority"
    counts = f"{_format_class_counts(page, leaf)}, " if leaf.size else ""
    location = leaf.condition if leaf.index else "The root"
    page.add_lines([f"{location}: {counts}{reason}. Leaf: {leaf.label}."])
    _write_majority_tie(page, leaf)


def _has_counts(model: ID3) -> bool:
    return bool((model.data_.weights != 1).any())


def _write_conventions(page: Working, model: ID3) -> None:
    names = page.format_list(model.classes_[model.tree_.class_order])
    page.add_paragraph(f"Counts are in the order ({names}). pᵢ = sᵢ/s is the share of class i.")
    page.add_lines(FORMULAS[model.criterion])
    conventions = []
    if _has_counts(model):
        conventions.append("Each row is counted as many times as its count.")
    if len(model.data_.categorical) and model.empty_branches:
        conventions.append("Every value gets a branch, even if no row at the node has it.")
    elif len(model.data_.categorical):
        conventions.append("A value gets a branch only if a row at the node has it.")
    if len(model.data_.numeric):
        conventions.append(
            "A numeric attribute is split at a threshold, as in C4.5. The candidates are halfway "
            "between neighbouring values, and the one with the highest gain is used."
        )
    page.add_paragraph(" ".join(conventions), lead="Convention.")


def _write_split(page: Working, model: ID3, node: TreeNode) -> None:
    writer = GainWriter(page, model, node)
    page.add_heading(format_node_title(page, node))
    if page.brief:
        writer.write_impurity(writer.class_counts)
        writer.write_summary()
    else:
        max_rows = MAX_ROWS if len(model.X_) <= MAX_UNABRIDGED_ROWS else MAX_ROWS_OF_LARGE_TABLE
        write_rows(page, model, writer.rows, node.candidates, max_rows)
        writer.write_impurity(writer.class_counts)
        for attribute in writer.attributes:
            writer.write_attribute(attribute)
    writer.write_choice()
    children = node.child_nodes
    for child in children[:MAX_TERMS]:
        if child.split:
            counts = _format_class_counts(page, child)
            page.add_lines([f"{child.condition}: {counts}, still mixed. Split again."])
        else:
            write_leaf(page, model, child)
    page.add_abridged_note(MAX_TERMS, len(children), "branch", "branches")


def _write_majority_tie(page: Working, node: TreeNode) -> None:
    counts = (node if node.size else node.parent).class_counts
    if len(tied := node.tree.classes[is_maximum(counts)]) > 1:
        page.add_tie_note(
            f"{page.format_list(tied)} have {format_row_count(counts.max())} each. "
            f"The label that sorts first wins: {node.label}."
        )


def _format_class_counts(page: Working, node: TreeNode) -> str:
    counts, classes = node.class_counts, node.tree.classes
    present = [index for index in node.tree.class_order if counts[index]]
    terms = page.format_list(present, lambda i: f"{format_weight(counts[i])} × {classes[i]}")
    return terms or "no rows"


def _iterate_outline(page: Working, tree: Tree) -> Iterator[str]:
    for node, _ in tree.root.iterate_subtree():
        branch = "\u00a0" * 6 * (node.depth - 1) + f"└ {node.outcome} → " if node.index else ""
        text = f"{node.attribute}?" if node.split else node.label
        yield f"{branch}{text}  ({_format_class_counts(page, node)})"


def _write_query_path(page: Working, model: ID3, query: Any) -> None:
    row = model.validate_query_row(query)
    final = TreeNode(model.tree_, int(model.apply(row)[0]))
    page.add_heading("ID3: following one row down the tree", 1)
    page.add_table(row, index=False)
    steps, values = final.path[1:], {name: column.iloc[0] for name, column in row.items()}
    for number, node in enumerate(steps[:MAX_LINES], start=1):
        name = node.parent.attribute
        value = page.format_cell(values[name])
        page.add_lines([f"{number}. {name} is {value}: take the branch {node.outcome}"])
    page.add_abridged_note(MAX_LINES, len(steps), "test")
    counts = _format_class_counts(page, final if final.size else final.parent)
    if final.split:
        page.add_paragraph(
            f"The next test is of {final.attribute}, and it has no branch for "
            f"{page.format_cell(values[final.attribute])}. So the answer is the majority class of "
            f"this node's training rows: {counts}."
        )
    elif final.size:
        page.add_paragraph(f"This is a leaf. Its training rows are {counts}.")
    else:
        page.add_paragraph(
            f"This leaf has no training rows, so it takes the majority of the node above: {counts}."
        )
    _write_majority_tie(page, final)
    page.add_answer(f"{model.y_.name} = {final.label}")
