"""Which frames to record of each explorer, by the ID of its cell.

A plan is a list of products, and a product is a list of sweeps. The first product covers the
discrete controls in full. The others refine it at the values that the lesson asks for:
tests/browser/test_site_instructions.py follows each of those instructions.
"""

from itertools import product

from ipywidgets import IntSlider

from handout_ml.widgets.controls import LogSlider, is_discrete
from handout_ml.widgets.explorer import Explorer
from site_build.sweeps import (
    Clicks,
    Control,
    Drag,
    LineDrag,
    Placements,
    Position,
    RowDrag,
    Sweep,
    ValueDrag,
    create_grid,
    create_range,
)

type Plan = list[list[Sweep]]

DEFAULT_STEP_COUNT = 6  # of each continuous control of an explorer that has no plan


def sweep_range(name: str, start: float, stop: float, step: float) -> Control:
    """Return the sweep of a continuous control."""
    return Control(name, create_range(start, stop, step))


def sweep_all(*names: str) -> list[Sweep]:
    """Return the full sweeps of discrete controls."""
    return [Control(name) for name in names]


def plan_weights(coarse_weights: list[float], step: float = 0.1) -> Plan:
    """Combine three weights coarsely. Move each one by `step` while the others are 1 or 2."""
    names = [f"weight_{index}" for index in range(3)]
    return [[Control(name, coarse_weights) for name in names]] + [
        [*(Control(n, [1, 2]) for n in names if n != name), sweep_range(name, 0, 5, step)]
        for name in names
    ]


def sweep_centers(positions: list[Position]) -> list[Sweep]:
    """Drag each of three centres to `positions`, with an offset so that no two coincide."""
    return [
        Drag("center", [(x + dx, y + dy) for x, y in positions], index)
        for index, (dx, dy) in enumerate([(-0.04, -0.03), (0.04, -0.03), (0, 0.04)])
    ]


def plan_kmeans(positions: list[Position]) -> Plan:
    """Record every run from the menus, and from 2 or 3 centres dragged or placed at `positions`."""
    starts = [Control("k", [2]), *sweep_centers(positions)]
    return [
        sweep_all("start", "k", "seed", "iteration", "before_update"),
        [*starts, *sweep_all("iteration", "before_update")],
        [*starts, Placements("place", "center", "next_center")],
    ]


KNN = sweep_all("scale", "weights", "k")
LOANS = [sweep_range("query_x", 20, 60, 8), sweep_range("query_y", 20e3, 220e3, 40e3)]
FINE_LOANS = [sweep_range("query_x", 20, 60, 4), sweep_range("query_y", 20e3, 220e3, 20e3)]
NINE_POSITIONS = list(product([0.17, 0.5, 0.83], repeat=2))
TREE = sweep_all("root", "depth")
NODES = Clicks("node", reset_by="root")
FOLDS = [*sweep_all("shuffle", "count"), Clicks("fold")]
INTEGERS = create_range(-4, 4, 1)
BIOPSY_RULE: Plan = [
    [
        Control("positive"),
        Control("test_0", [*create_range(8, 20, 1), 22, 25, 28.6]),
        Control(
            "test_1",
            sorted({*create_range(0, 0.1, 0.01), *create_range(0.03, 0.05, 0.002), 0.15, 0.206}),
        ),
    ]
]

PLANS: dict[str, Plan] = {
    # Lesson 0
    "1039d655": [
        [*KNN, Control("query_x", [5, 8, 9]), Control("query_y", [6, 7, 10])],
        [Control("k", [1]), sweep_range("query_x", 5, 9, 0.5), sweep_range("query_y", 6, 11, 0.25)],
    ],
    # Lesson 1
    "07e15b2f": plan_kmeans(NINE_POSITIONS[::2]),
    # Lesson 2
    "cf545c6e": [
        [Control("w_x", INTEGERS), Control("w_y", INTEGERS), sweep_range("b", -8, 8, 1)],
        [Control("w_y", [0]), sweep_range("b", -30, 30, 0.5)],
        [Drag("query", create_grid(8, 8)), sweep_range("b", -8, 8, 1)],
    ],
    "a0572ee1": [[Control("C", [10**exponent for exponent in create_range(-4, 2, 0.1)])]],
    # Lesson 3
    "249971c5": [
        [Control("positive"), sweep_range("test_0", 45, 70, 1), sweep_range("test_1", 32, 92, 4)]
    ],
    "ee38dd90": BIOPSY_RULE,
    "3a9d0c41": BIOPSY_RULE,
    # Lesson 4
    "4e660bb0": [
        [*KNN, *LOANS],
        [Control("scale", ["minmax"]), Control("k", [1, 11]), *FINE_LOANS],
        [
            Control("scale", ["minmax"]),
            Control("k", [11]),
            Control("weights", ["distance"]),
            *FINE_LOANS,
        ],
    ],
    "8118a831": [
        [*KNN, Control("query_x", [28]), Control("query_y", [60e3, 200e3])],
        FINE_LOANS,
    ],
    # Lesson 5
    "47bbebc5": [
        [
            Control("show_best"),
            sweep_range("slope", -2, 6, 0.5),
            sweep_range("intercept", -10, 30, 1),
        ]
    ],
    # Lesson 6
    "c7d8a872": [FOLDS],
    "58f9c6d4": [FOLDS],
    # Lesson 7
    "61bdd011": plan_weights(create_range(0, 5, 1), step=0.05),
    "7b4e1f52": plan_weights(create_range(0, 5, 1)),
    "6fd8bca7": plan_weights([0, 1, 2, 3, 5]),
    # Lesson 8
    "86557b7e": plan_kmeans(NINE_POSITIONS),
    # Lesson 9
    "420aff08": [
        sweep_all("method", "k", "iteration"),
        [Control("k", [3]), Drag("outlier", create_grid(14, 12)), Control("iteration")],
        *([Control("method"), RowDrag("medoid", index), Control("iteration")] for index in (0, 1)),
        [RowDrag("medoid", 0, step=2), RowDrag("medoid", 1, step=2), Control("iteration")],
    ],
    "a0740b65": [sweep_all("linkage", "k"), [Control("linkage"), LineDrag("cut", 30)]],
    # Lesson 10
    "8eaeabdb": [[*TREE, NODES]],
    "760b04ce": [
        [Control("depth"), NODES, LineDrag("threshold", 16)],
        [ValueDrag("threshold", create_range(16, 64, 0.5))],
    ],
    "4cafbcbb": [
        [*TREE, *sweep_all("figure", "attribute")],
        [Control("depth", [1, 3, 4, 5]), NODES, *sweep_all("figure", "attribute")],
        [Control("depth", [3]), NODES, Control("figure"), LineDrag("threshold", 12)],
    ],
    # Lesson 11
    "93e0dbf9": [[Control("support"), sweep_range("confidence", 0, 1, 0.05)]],
    # Lesson 12
    "ce0cf217": [[Control("positive"), sweep_range("test_0", -8.2, 16.2, 0.2)]],
}


def get_plan(cell_id: str, explorer: Explorer) -> Plan:
    """Return the cell's plan, or else the product of all its controls."""
    if cell_id in PLANS:
        return PLANS[cell_id]
    sweeps: list[Sweep] = []
    # An int slider's range may depend on a menu, so the menus come first.
    controls = sorted(explorer.controls_by_name.items(), key=lambda c: isinstance(c[1], IntSlider))
    for name, control in controls:
        if is_discrete(control):
            sweeps.append(Control(name))
            continue
        step = (control.max - control.min) / DEFAULT_STEP_COUNT
        values = create_range(control.min, control.max, step)
        is_log = isinstance(control, LogSlider)
        sweeps.append(
            Control(name, [10**v if is_log else control.round_to_step(v) for v in values])
        )
    return [sweeps]
