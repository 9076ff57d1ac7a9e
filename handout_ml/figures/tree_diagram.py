"""A decision tree as a diagram: spread out from the top if it fits, and as an outline if not."""

import heapq
import statistics
from collections.abc import Collection
from itertools import count
from typing import NamedTuple

from handout_ml.explanations.gains import format_row_count, format_weight
from handout_ml.explanations.numbers import format_number
from handout_ml.figures.labels import measure_text, shorten_name
from handout_ml.figures.scene import Boxes, Click, Line, Mark, Panel, Text, create_diagram
from handout_ml.figures.style import FOREGROUND, GRAY, SECONDARY, get_color
from handout_ml.models.tree import Tree, TreeNode

MAX_NODES = 64  # enough for any tree of 32 leaves
MAX_CLASSES = 4  # with more, a node shows only its number of rows
MAX_NAME_LENGTH = 22
MIN_ZOOM = 0.85  # text shrinks no further than this to make a tree fit

# In pixels
LINE_HEIGHT, PADDING = 15, 5  # of the text in a box
WIDE_GAP, NARROW_GAP = 28, 8  # between boxes
LEVEL_HEIGHT = 92
ROW_HEIGHT, INDENT = 22, 14  # of the outline
NOTE_SIZE = 12


class NodeBox(NamedTuple):
    """What is drawn for one node."""

    node: TreeNode
    branch: str
    lines: list[str]
    is_highlighted: bool
    children: list[NodeBox]

    @property
    def width(self) -> float:
        widths = (measure_text(line, bold=i == 0) for i, line in enumerate(self.lines))
        return max(widths) + 2 * PADDING


class Contour(NamedTuple):
    """A subtree's extent at each depth and its children's offsets, from the centre of its top."""

    left: list[float]
    right: list[float]
    children: list[tuple[float, Contour]]


def build_tree_panel(
    tree: Tree,
    score_name: str,
    max_size: tuple[float, float],
    title: str,
    path: Collection[int] = (),
) -> Panel:
    """Return as much of `tree` as is legible in `max_size`. The nodes in `path` are bold."""

    def create_box(node: TreeNode) -> NodeBox:
        children = [create_box(TreeNode(tree, i)) for i in visible.get(node.index, [])]
        lines = _describe_node(node, score_name, len(children) < len(node.child_nodes))
        return NodeBox(node, _describe_branch(node), lines, node.index in path, children)

    max_width, max_height = (length / MIN_ZOOM for length in max_size)
    visible = _select_visible_nodes(tree, MAX_NODES, path)
    marks, width, height = _lay_out_levels(create_box(tree.root), WIDE_GAP)
    if width > max_size[0]:
        marks, width, height = _lay_out_levels(create_box(tree.root), NARROW_GAP)
    if width > max_width or height > max_height:
        row_count = min(MAX_NODES, max(3, int(max_height / ROW_HEIGHT) - 2))
        visible = _select_visible_nodes(tree, row_count, path)
        marks, width, height = _lay_out_outline(create_box(tree.root))

    notes, drawn_count = [], 1 + sum(map(len, visible.values()))
    if len(tree.classes) <= MAX_CLASSES:
        names = ", ".join(shorten_name(name, 12) for name in tree.classes[tree.class_order])
        notes.append(f"Training rows: [{names}]")
    if drawn_count < len(tree.nodes):
        notes.append(f"{drawn_count} of {len(tree.nodes):,} nodes drawn: … marks the rest")
    for note in notes:
        width, height = max(width, measure_text(note, NOTE_SIZE)), height + LINE_HEIGHT
        marks.append(Text(0, height, note, anchor="start", color=SECONDARY, size=NOTE_SIZE))
    return create_diagram(marks, width, height + LINE_HEIGHT / 2, title=title)


def _select_visible_nodes(
    tree: Tree, max_count: int, path: Collection[int]
) -> dict[int, list[int]]:
    """Map each expanded node to its drawn children. `path`, then the largest nodes, go first."""

    def get_priority(index: int) -> tuple[bool, float, int]:
        return index not in path, -sum(tree.nodes[index].class_counts), index

    visible, heap, free_count = {}, [get_priority(0)], max_count - 1
    while heap:
        index = heapq.heappop(heap)[-1]
        children = tree.nodes[index].children.values()
        if children and (len(children) <= free_count or index == 0):
            visible[index] = sorted(heapq.nsmallest(free_count, children, key=get_priority))
            free_count -= len(visible[index])
            for child in visible[index]:
                heapq.heappush(heap, get_priority(child))
    return visible


def _describe_node(node: TreeNode, score_name: str, has_hidden_children: bool) -> list[str]:
    counts = format_row_count(node.size)
    if len(node.class_counts) <= MAX_CLASSES:
        counts = f"[{', '.join(map(format_weight, node.class_counts[node.tree.class_order]))}]"
    if not node.split:
        return [shorten_name(node.label, MAX_NAME_LENGTH), counts]
    question = shorten_name(node.attribute, MAX_NAME_LENGTH) + "?" + " …" * has_hidden_children
    return [
        question,
        f"{score_name} {format_number(node.split.gains[node.split.attribute])}",
        counts,
    ]


def _describe_branch(node: TreeNode) -> str:
    if node.index == 0:
        return ""
    outcome, threshold = node.outcome, node.parent.threshold
    if threshold is not None and outcome[0] in "≤>":
        outcome = f"{outcome[0]} {format_number(threshold, 4)}"
    return shorten_name(outcome, MAX_NAME_LENGTH)


def _create_frame(box: NodeBox, bounds: tuple[float, float, float, float]) -> Boxes:
    node = box.node
    color = GRAY if node.split else get_color(node.tree.labels[node.index])
    description = f"{node.condition if node.index else 'The root'}: {box.lines[0]}"
    return Boxes(
        bounds,
        color=color,
        opacity=0.1 if node.split else 0.24,
        edge=FOREGROUND if box.is_highlighted else color,
        edge_width=2 if box.is_highlighted else 1,
        click=Click("node", description, node.index),
        name=f"node {node.index}",
    )


def _create_edge(child: NodeBox, corners: list[tuple[float, float]]) -> Line:
    if child.is_highlighted:
        return Line(corners, color=FOREGROUND, width=2, name="path")
    return Line(corners, color=GRAY, width=1)


def _lay_out_levels(root: NodeBox, gap: float) -> tuple[list[Mark], float, float]:
    """Return the marks, width and height of the tree with one level for each depth."""
    marks: list[Mark] = []

    def add_subtree(box: NodeBox, contour: Contour, x: float, y: float) -> None:
        bottom, child_top = y + LINE_HEIGHT * len(box.lines) + PADDING, y + LEVEL_HEIGHT
        marks.append(_create_frame(box, (x - box.width / 2, y, x + box.width / 2, bottom)))
        for i, line in enumerate(box.lines):
            marks.append(Text(x, y + PADDING / 2 + (i + 0.5) * LINE_HEIGHT, line, bold=i == 0))
        pairs = sorted(
            zip(box.children, contour.children, strict=True), key=lambda p: p[0].is_highlighted
        )
        for child, (offset, child_contour) in pairs:
            fork, child_x = bottom + 10, x + offset
            corners = [(x, bottom), (x, fork), (child_x, fork), (child_x, child_top - 23)]
            marks.append(_create_edge(child, corners))
            marks.append(_create_edge(child, [(child_x, child_top - 6), (child_x, child_top)]))
            marks.append(Text(child_x, child_top - 14, child.branch, bold=child.is_highlighted))
            add_subtree(child, child_contour, child_x, child_top)

    contour = _compute_contour(root, gap)
    add_subtree(root, contour, 2 - min(contour.left), 2)
    height = max(mark.bounds[0, 3] for mark in marks if isinstance(mark, Boxes))
    return marks, max(contour.right) - min(contour.left) + 4, height


def _compute_contour(box: NodeBox, gap: float) -> Contour:
    """Place each subtree against those to its left, and centre `box` over them."""
    left: list[float] = []
    right: list[float] = []
    children = []
    for child in (_compute_contour(child, gap) for child in box.children):
        x = max((r + gap - edge for r, edge in zip(right, child.left, strict=False)), default=0)
        left += [x + edge for edge in child.left[len(left) :]]
        right[: len(child.right)] = [x + edge for edge in child.right]
        children.append((x, child))
    center = statistics.median([x for x, _ in children] or [0])
    half_width = max(box.width, measure_text(box.branch, bold=True)) / 2
    return Contour(
        [-half_width, *(x - center for x in left)],
        [half_width, *(x - center for x in right)],
        [(x - center, child) for x, child in children],
    )


def _lay_out_outline(root: NodeBox) -> tuple[list[Mark], float, float]:
    """Return the marks, width and height of the tree as an indented list of nodes."""
    marks: list[Mark] = []
    row_centers, right_edges = count(ROW_HEIGHT / 2, ROW_HEIGHT), []

    def add_subtree(box: NodeBox, x: float) -> float:
        y, left = next(row_centers), x
        if box.branch:
            marks.append(Text(x, y, box.branch, anchor="start", bold=box.is_highlighted))
            left += measure_text(box.branch, bold=True) + PADDING
        right = left + measure_text(box.lines[0], bold=True) + 2 * PADDING
        details = "  ".join(box.lines[1:])
        marks.append(
            _create_frame(box, (left, y - 0.42 * ROW_HEIGHT, right, y + 0.42 * ROW_HEIGHT))
        )
        marks.append(Text((left + right) / 2, y, box.lines[0], bold=True))
        marks.append(
            Text(right + PADDING, y, details, anchor="start", color=SECONDARY, size=NOTE_SIZE)
        )
        right_edges.append(right + PADDING + measure_text(details, NOTE_SIZE))
        for child in box.children:
            child_y = add_subtree(child, x + INDENT)
            corners = [(x + 4, y + 0.45 * ROW_HEIGHT), (x + 4, child_y), (x + INDENT - 2, child_y)]
            marks.append(_create_edge(child, corners))
        return y

    add_subtree(root, 2)
    return marks, max(right_edges), len(right_edges) * ROW_HEIGHT
