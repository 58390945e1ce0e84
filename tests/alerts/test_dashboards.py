"""Every query of the committed dashboards, against the Prometheus that watched the guest."""

import json
import re
import time

import pytest
from processes import ROOT
from scene import REGRESSING, STEADY

BOARDS = {path.stem: json.loads(path.read_text()) for path in ROOT.glob("dashboards/*.json")}
PANELS = [
    pytest.param(board, panel, id=f"{name}: {panel['title']}")
    for name, board in sorted(BOARDS.items())
    for panel in board["panels"]
    if panel["type"] != "row"
]
SECONDS = 60

# Queries that may be empty, by a name that they contain: the guest lacks these events.
NEEDS_MISSING_EVENT = re.compile(
    "walk_cycles|tlb_shootdowns|cache_misses|l1_dcache_load_misses|branch_misses"
)

# What a user would choose. Other variables keep their defaults.
CHOICES = {
    "workload": REGRESSING,
    "workload_a": STEADY,
    "workload_b": REGRESSING,
    "instance": "riscv64-guest",
    "requests_a": 'pmuscope_node_context_switches_total{job="demo"}',
    "requests_b": 'pmuscope_node_context_switches_total{job="demo"}',
    "__range": f"{SECONDS}s",
    "__interval": "1s",
    "__rate_interval": "10s",
}


def interpolate(board, text, **choices):
    defaults = {
        variable["name"]: variable.get("allValue") or variable.get("current", {}).get("value")
        for variable in board["templating"]["list"]
    }
    values = defaults | {k: v for k, v in CHOICES.items() if k in defaults or k[0] == "_"} | choices
    variable = r"\$([a-z_]+)|\$\{([a-z_]+):raw\}"
    return re.sub(variable, lambda found: values[found[1] or found[2]], text)


def run(prometheus, board, target, **choices):
    query = interpolate(board, target["expr"], **choices)
    if target["instant"]:
        return prometheus.api("query", query=query)["result"]
    now = time.time()
    return prometheus.api("query_range", query=query, start=now - SECONDS, end=now, step=5)[
        "result"
    ]


def table(prometheus, name, title, column, label, **choices):
    """A table's column, by the label that names its rows."""
    panel = next(panel for panel in BOARDS[name]["panels"] if panel["title"].startswith(title))
    rows = run(prometheus, BOARDS[name], panel["targets"][column], **choices)
    return {row["metric"][label]: float(row["value"][1]) for row in rows}


@pytest.mark.parametrize(("board", "panel"), PANELS)
def test_panel_has_a_unit_a_description_and_data(played, board, panel):
    assert panel["description"] and panel["fieldConfig"]["defaults"]["unit"]
    assert panel["datasource"]["uid"] == "${datasource}"
    for target in panel["targets"]:
        if not run(played.prometheus, board, target):
            # A query made of alternatives has data from those that the guest can count.
            assert NEEDS_MISSING_EVENT.search(target["expr"]), target["expr"]
            assert " or " not in target["expr"]
            assert panel["fieldConfig"]["defaults"]["noValue"]


@pytest.mark.parametrize("name", ["fleet", "workload", "compare", "node"])
def test_variables_offer_the_choices(played, name):
    board = BOARDS[name]
    for variable in board["templating"]["list"]:
        if variable["type"] == "query":
            match, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            series = played.prometheus.api("series", **{"match[]": interpolate(board, match)})
            # The guest is a plain host, so only the chosen labels have values.
            assert CHOICES.get(variable["name"]) in {labels.get(label) for labels in series}


def test_fleet_ranks_the_regression_first(played):
    changes = table(played.prometheus, "fleet", "TLB walks per", 2, "workload")
    assert max(changes, key=changes.get) == REGRESSING and changes[REGRESSING] > 2


@pytest.mark.parametrize("title", ["Per 1,000 instructions", "Per operation", "Per second"])
def test_compare_shows_the_rise_against_another_workload_and_the_past(played, title):
    past = {"workload_a": REGRESSING, "offset_a": "60s", "__range": "20s"}
    for choices in ({}, past):
        assert table(played.prometheus, "compare", title, 2, "event", **choices)["dtlb_walks"] > 5
