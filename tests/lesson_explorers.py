"""Extract from the lessons the code that creates each explorer."""

import ast
import json
from pathlib import Path

NOTEBOOK_DIRECTORY = Path(__file__).parents[1] / "notebooks"


def extract_explorer_sources():
    """Return self-contained code for each `hml.explore` call, by lesson number and cell index."""
    sources = {}
    for path in sorted(NOTEBOOK_DIRECTORY.glob("*.ipynb")):
        statements = []
        for index, cell in enumerate(json.loads(path.read_bytes())["cells"]):
            source = "".join(cell["source"])
            if cell["cell_type"] == "code" and not source.startswith("%"):
                statements += ast.parse(source).body
                if "hml.explore(" in source:
                    sources[f"{path.name[:2]}-{index}"] = _slice_program(statements)
    return sources


def _slice_program(statements):
    """Return the source of the last statement, after the earlier ones that it depends on."""
    kept = statements[-1:]
    required_names = _find_names(kept[0], ast.Load)
    for statement in reversed(statements[:-1]):
        if _find_modified_names(statement) & required_names:
            kept.insert(0, statement)
            required_names |= _find_names(statement, ast.Load)
    return "\n".join(map(ast.unparse, kept))


def _find_modified_names(statement):
    match statement:
        case ast.Import(names) | ast.ImportFrom(names=names):
            return {alias.asname or alias.name for alias in names}
        case ast.Assign(targets):
            return {name for target in targets for name in _find_names(target, ast.expr_context)}
        case ast.For(body=body):
            return {name for child in body for name in _find_modified_names(child)}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "fit"))):
            return {name}
    return set()


def _find_names(tree, context):
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, context)}
