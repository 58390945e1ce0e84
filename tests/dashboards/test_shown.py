"""The dashboards as Grafana's own library shows them, from a made-up fleet in each real server."""

import json
import subprocess
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from support.host.processes import ROOT
from support.monitoring.boards import BOARDS, answer, rule_groups
from support.monitoring.made_up_fleet import Container, History, Node, empty_store
from support.monitoring.servers import SERVERS

PID, REVISION, DOCKER_ID = "48213", "5946798865", "4417e5210983"
BUSY = [Container(f"busy-{number}", "shop", "r1", cpus=1) for number in range(10)]
FAULTING = Container("faulting", "shop", "r1", cpus=0.1, faults=100)


def api(cpus):
    return Container("api", "shop", REVISION, cpus, pid=PID, function="1e3")


NODES = [
    Node("node-1", [api(2.25), FAULTING, *BUSY], "east"),
    Node("node-1", [api(3.25), Container("cron.service"), Container(DOCKER_ID)], "west"),
    Node("vm-1", [Container("nginx.service"), Container("redis.service")], "cloud", has_pmu=False),
    Node("host-1", [Container("postfix.service"), Container("bind.service")]),
]
# Panels for which this fleet has no series: it has the default events.
EMPTY = ("Needs", "Name each side", "Every event that was asked for")


class Viewer:
    def __init__(self, store, now):
        self.store, self.now = store, now

    def open(self, name, *titles, **chosen):
        """What each panel shows, by title. With no titles, every panel."""
        board = BOARDS[name]
        choices = {"__range": "600s", "__interval": "30s", "__rate_interval": "2m"} | chosen
        panels = [
            p for p in board["panels"] if "targets" in p and p["title"] in (titles or [p["title"]])
        ]

        def answered(target):
            return target | {
                "result": answer(self.store, board, target, choices, self.now)["result"]
            }

        given = [panel | {"targets": [*map(answered, panel["targets"])]} for panel in panels]
        command = ["node", ROOT / "dashboards/source/out/shown/cells.cjs"]
        done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return dict(zip([p["title"] for p in panels], json.loads(done.stdout), strict=True))

    def follow(self, cell, *titles):
        """Opens a cell's link, with the variables that it sets."""
        (link,) = map(urlsplit, cell["links"])
        values = parse_qs(link.query, keep_blank_values=True)
        chosen = {key[4:]: value for key, (value,) in values.items() if key.startswith("var-")}
        return self.open(link.path.removeprefix("/d/pmuscope-"), *titles, **chosen)


@pytest.fixture(scope="module", params=SERVERS)
def viewer(request):
    with empty_store(request.param) as store:
        history = History(store, request.param, int(time.time()) // 180 * 180 - 180)
        for node in NODES:
            history.scraped(node, 20)
        history.recorded(rule_groups())
        yield Viewer(store, history.now)


@pytest.fixture(scope="module")
def fleet(viewer):
    return viewer.open("fleet")


def texts(rows, *columns):
    return {tuple(row[column]["text"] for column in columns) for row in rows}


def row_of(rows, **cells):
    (row,) = (r for r in rows if all(r[name]["text"] == text for name, text in cells.items()))
    return row


@pytest.mark.parametrize("name", ["workload", "compare", "node"])
def test_each_panel_has_data_or_says_what_it_needs(viewer, name):
    chosen = {"workload": "api", "workload_a": "api", "workload_b": "faulting"}
    shown = viewer.open(name, **chosen, cluster="east", instance="node-1")
    empty = {title: text for title, text in shown.items() if isinstance(text, str)}
    assert len(shown) - len(empty) >= 10
    assert {title: text for title, text in empty.items() if not text.startswith(EMPTY)} == {}


def test_fleets_figures_have_their_units(fleet):
    assert [title for title, shown in fleet.items() if str(shown).startswith(("No", "Needs"))] == []
    now = {"TLB regressions": "0", "Nodes": "4", "Nodes without a PMU": "1", "Nodes sampling": "0"}
    assert (now | {"Highest cost of counting": "0.125%"}).items() <= fleet.items()
    row = row_of(fleet["Busiest workloads"], workload="api", cluster="east")
    assert [cell["text"] for cell in row.values()] == [
        *("east", "shop", "api", "app", "GenuineIntel-6-8F"),
        *("2.25", "2.73%", "1.50", "0.200", "1", "–", "27K c/s", "9K c/s", "100%"),
    ]
    assert row_of(fleet["Each node"], instance="vm-1")["Exporter memory"]["text"] == "20 MiB"


def test_clusters_have_rows_of_their_own(fleet):
    rows = texts(fleet["Busiest workloads"], "cluster", "workload", "CPUs")
    assert {("east", "api", "2.25"), ("west", "api", "3.25")} <= rows
    assert {("east", "node-1"), ("west", "node-1")} <= texts(
        fleet["Each node"], "cluster", "instance"
    )


def test_with_no_pmu_tlb_regressions_are_not_measured(viewer):
    shown = viewer.open("fleet", "TLB regressions", "Other regressions", cluster="cloud")
    assert shown == {"TLB regressions": "not measured", "Other regressions": "0"}


@pytest.mark.parametrize(
    ("cluster", "workload", "node", "cpus"),
    [
        ("west", "api", "node-1", "3.25"),
        ("west", "cron.service", "node-1", "0.500"),
        ("", "bind.service", "host-1", "0.500"),
    ],
)
def test_a_click_opens_that_workload_and_then_its_node(
    viewer, fleet, cluster, workload, node, cpus
):
    row = row_of(fleet["Busiest workloads"], cluster=cluster, workload=workload)
    (pod,) = viewer.follow(row["workload"], "Pods")["Pods"]
    assert (pod["instance"]["text"], pod["CPUs"]["text"]) == (node, cpus)
    on_node = viewer.follow(pod["instance"], "Containers and services")["Containers and services"]
    assert (workload, cpus) in texts(on_node, "workload", "CPUs")


def test_names_that_look_like_numbers_stay_text(viewer, fleet):
    assert (DOCKER_ID,) in texts(fleet["Busiest workloads"], "workload")
    assert texts(viewer.open("workload", "Processes", workload="api")["Processes"], "pid") == {
        (PID,)
    }


def test_a_flame_graphs_link_has_the_rows_revision(viewer):
    shown = viewer.open("workload", "Functions", "Flame graphs", workload="api", cluster="east")
    assert texts(shown["Functions"], "function", "revision", "CPUs") == {("1e3", REVISION, "2.25")}
    direct, *_, proxied = shown["Flame graphs"][0]["instance"]["links"]
    assert direct.endswith(f"&namespace=shop&workload=api&revision={REVISION}")
    assert "/node-1/debug/flamegraph?" in proxied


def test_nodes_graphs_show_those_with_most_of_their_own_event(viewer):
    shown = viewer.open("node", "CPUs used", "Page faults", cluster="east", instance="node-1")
    assert "shop faulting" in shown["Page faults"] and "shop faulting" not in shown["CPUs used"]


@pytest.mark.parametrize("name", BOARDS)
def test_no_link_or_switch_is_tucked_into_a_menu(name):
    assert BOARDS[name]["links"] and "inControlsMenu" not in json.dumps(BOARDS[name])
