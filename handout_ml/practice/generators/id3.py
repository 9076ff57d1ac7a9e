"""Grow a whole tree, and write its rules."""

from itertools import product
from typing import Any

import handout_ml as hml
from handout_ml.practice import FollowThrough, Number, Numbers, Problem, Word, diagnoses, sampling
from handout_ml.practice.generators.categories import (
    SCENARIOS,
    compute_gain_mistakes,
    count_branch_classes,
    measure_gain_tolerance,
)
from handout_ml.practice.grading import Rules
from handout_ml.practice.grading.follow_through import apply_rules, count_rules, look_up_result
from handout_ml.practice.sampling import StableRandom, reject_unless

CLASSES = ["yes", "no"]
ONE_TEST = "You stopped after the first test. A branch with both classes must be split again."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario = rng.choice(SCENARIOS)
    names, values = list(scenario.attributes), list(scenario.attributes.values())
    *rows, query = rng.sample(product(*values), rng.randint(9, 11))

    # A hidden tree gives the classes: one test, then a leaf or one more test on each branch.
    root_column, *other_columns = rng.sample(range(3), 3)
    tests = {value: rng.choice([root_column, *other_columns]) for value in values[root_column]}
    leaves = {(a, b): rng.choice(CLASSES) for a, column in tests.items() for b in values[column]}
    classes = [leaves[row[root_column], row[tests[row[root_column]]]] for row in rows]
    reject_unless(3 <= classes.count("yes") <= len(rows) - 3)

    table = scenario.build_table(rows, classes)
    X, y = table[names], table[scenario.target]
    tree = hml.ID3().fit(X, y)
    root, gains = tree.root_, tree.root_.gains
    reject_unless(tree.depth_ == 2, 4 <= tree.n_leaves_ <= 5)
    reject_unless(sampling.are_distinct([0, *gains.values()], 0.0123))
    for node in [root, *root.children.values()]:
        if node.attribute is not None:
            reject_unless(
                sampling.has_unique_minimum([-gain for gain in node.gains.values()], 0.0123)
            )
            reject_unless(len(node.children) == len(scenario.attributes[node.attribute]))

    record, stump = dict(zip(names, query, strict=True)), hml.ID3(max_depth=1).fit(X, y)
    counts = {name: count_branch_classes(X[name], y) for name in names}
    mistakes = [compute_gain_mistakes(gains[name], counts[name]) for name in names]
    worst_attribute = min(gains, key=gains.__getitem__)
    other_trees = {name: hml.ID3(root=name).fit(X, y) for name in names if name != root.attribute}

    def build_root_rule(get_result: Any) -> FollowThrough:
        results = {name: get_result(other_tree) for name, other_tree in other_trees.items()}
        return FollowThrough.from_function(look_up_result, "root", results=results)

    return Problem(
        title,
        f"{scenario.introduction} The class is “{scenario.target}”. Grow the whole tree with ID3, "
        "using information gain in bits.",
        table,
        hints=[
            "Find Gain = I − E for each of the three attributes. The root has the highest gain.",
            "A branch whose rows all have one class is a leaf. In any other branch, repeat the "
            "method with only that branch's rows and the two remaining attributes.",
            "Each path from the root to a leaf is one rule: join its tests with AND.",
        ],
        solution=[hml.explain(tree), hml.explain(tree, record)],
        gains=Numbers(
            f"The gains of {names[0]}, {names[1]} and {names[2]} in the whole table",
            [gains[name] for name in names],
            {diagnosis: [values[diagnosis] for values in mistakes] for diagnosis in mistakes[0]},
            measure_gain_tolerance(*counts.values()),
            labels=names,
        ),
        root=Word(
            "The attribute at the root",
            root.attribute,
            {diagnoses.LOWEST_GAIN: worst_attribute},
            among=names,
            follow_through=[
                FollowThrough.from_ranking({n: f"-{{gains[{i}]}}" for i, n in enumerate(names)})
            ],
        ),
        leaves=Number(
            "The number of leaves",
            tree.n_leaves_,
            {
                ONE_TEST: stump.n_leaves_,
                "You made a leaf for each row. Stop when a branch has one class.": len(rows),
            },
            follow_through=[
                build_root_rule(lambda tree: int(tree.n_leaves_)),
                FollowThrough.from_function(count_rules, "rules"),
            ],
        ),
        rules=Rules(
            "The rules, one for each leaf",
            tree.rules(),
            {
                ONE_TEST: stump.rules(),
                "Those are only the rules for yes. Each leaf for no gives a rule too.": [
                    rule for rule in tree.rules() if rule.endswith("yes")
                ],
                "That tree's root has the lowest gain. The root needs the highest.": (
                    other_trees[worst_attribute].rules()
                ),
            },
            attributes=scenario.attributes,
            target=scenario.target,
            classes=CLASSES,
            follow_through=[build_root_rule(hml.ID3.rules)],
        ),
        prediction=Word(
            f"The class for {', '.join(f'{name} = {value}' for name, value in record.items())}",
            tree.predict(record)[0],
            {ONE_TEST: stump.predict(record)[0]},
            among=CLASSES,
            follow_through=[
                FollowThrough.from_function(apply_rules, "rules", record=record),
                build_root_rule(lambda tree: str(tree.predict(record)[0])),
            ],
        ),
    )
