"""Every query of the committed dashboards, against the Prometheus that watched the guest."""

import re
import time

import pytest
from scene import REGRESSING, STEADY

from support.monitoring.boards import BOARDS, answer, interpolate, panel_titled

pytestmark = pytest.mark.xdist_group("played")

PANELS = [
    pytest.param(board, panel, id=f"{name}: {panel['title']}")
    for name, board in sorted(BOARDS.items())
    for panel in board["panels"]
    if panel["type"] != "row"
]
SECONDS = 60

# Queries that may be empty, by a name that they contain: the guest lacks these events.
NEEDS_MISSING_EVENT = re.compile(
    "walk_cycles|tlb_shootdowns|cache_misses|l1_dcache_load_misses|branch_misses|topdown"
)

# Its workloads are niced and take few faults. test_any_machine.py has data for these.
NOTHING_TO_SHOW = {
    "Neighbours that cause the wait",
    "Page faults and shootdowns per CPU-second, against their baseline",
    "Functions by page faults",
}

# What a user would choose. Other variables keep their defaults.
CHOICES = {
    "workload": REGRESSING,
    "workload_a": STEADY,
    "workload_b": REGRESSING,
    "requests_a": 'pmuscope_node_context_switches_total{job="demo"}',
    "requests_b": 'pmuscope_node_context_switches_total{job="demo"}',
    "__range": f"{SECONDS}s",
    "__interval": "1s",
    "__rate_interval": "10s",
}


def choices_on(board):
    """The Workload dashboard keeps all nodes; the Node dashboard needs one."""
    return CHOICES | ({"instance": "riscv64-guest"} if board is BOARDS["node"] else {})


def run(prometheus, board, target, **choices):
    return answer(prometheus, board, target, choices_on(board) | choices, time.time())["result"]


def table(prometheus, name, title, column, label, **choices):
    """A table's column, by the label that names its rows."""
    panel = panel_titled(BOARDS[name], title)
    rows = run(prometheus, BOARDS[name], panel["targets"][column], **choices)
    return {row["metric"][label]: float(row["value"][1]) for row in rows}


@pytest.mark.parametrize(("board", "panel"), PANELS)
def test_panel_has_a_unit_a_description_and_data(played, board, panel):
    assert panel["description"] and panel["fieldConfig"]["defaults"]["unit"]
    assert panel["datasource"]["uid"] == "${datasource}"
    for target in panel["targets"]:
        if not run(played.prometheus, board, target):
            assert panel["fieldConfig"]["defaults"]["noValue"]
            assert panel["title"] in NOTHING_TO_SHOW or (
                # A query made of alternatives has data from those that the guest can count.
                NEEDS_MISSING_EVENT.search(target["expr"]) and "figure" not in target["expr"]
            ), target["expr"]


@pytest.mark.parametrize("name", ["fleet", "workload", "compare", "node"])
def test_variables_offer_the_choices(played, name):
    board = BOARDS[name]
    for variable in board["templating"]["list"]:
        if variable["type"] == "query":
            match, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            series = played.prometheus.api(
                "series", **{"match[]": interpolate(board, match, choices_on(board))}
            )
            offered = {labels.get(label) for labels in series}
            assert offered and choices_on(board).get(variable["name"]) in offered | {None}


def test_fleet_ranks_the_regression_first(played):
    changes = table(played.prometheus, "fleet", "TLB walks per", 2, "workload")
    assert max(changes, key=changes.get) == REGRESSING and changes[REGRESSING] > 2


@pytest.mark.parametrize("title", ["Per 1,000 instructions", "Per operation", "Per second"])
def test_compare_shows_the_rise_against_another_workload_and_the_past(played, title):
    past = {"workload_a": REGRESSING, "offset_a": "60s", "__range": "20s"}
    for choices in ({}, past):
        assert table(played.prometheus, "compare", title, 2, "event", **choices)["dtlb_walks"] > 5


def test_compares_derived_figures_follow_from_its_events(played):
    events = table(played.prometheus, "compare", "Per second", 1, "event")
    derived = table(played.prometheus, "compare", "Derived figures", 1, "figure")
    expected = {
        "GHz": events["cycles"] / 1e9,
        "Instructions per cycle": events["instructions"] / events["cycles"],
    }
    assert {name: derived[name] for name in expected} == pytest.approx(expected, rel=0.05)
    assert 0 < derived["CPUs used"] <= 2
    assert 0 <= derived["CPU time in the kernel, %"] <= 100
