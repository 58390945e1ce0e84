"""What a fleet's series, rules and dashboards cost Prometheus."""

import gzip
import re
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from measuring import print_goal, print_table

from support.host.http import get
from support.host.processes import ROOT
from support.monitoring.boards import BOARDS, RULES, answer, rule_groups
from support.monitoring.made_up_fleet import SCRAPE_SECONDS, Container, History, Node, empty_store
from support.monitoring.prometheus import Prometheus
from support.monitoring.servers import PROMETHEUS_3
from support.product.exporter import parse_exposition

CONTAINERS, REPLICAS = 50, 20
SIZES = (100, 1000)
MAX_SAMPLES = 50_000_000
LIVE_SECONDS = 200
CPU_MODELS = ["GenuineIntel-6-8F", "AuthenticAMD-25-11"]
# Grafana's steps for three hours on a wide screen, with that scrape interval.
CHOICES = {"__range": "10800s", "__interval": f"{SCRAPE_SECONDS}s", "__rate_interval": "2m"}
CHOICES |= dict.fromkeys(("workload", "workload_a", "workload_b"), "service-0")


def fleet(size: int) -> Iterator[Node]:
    """Each workload has its replicas on both CPU models, and every tenth runs two revisions."""
    for index in range(size):
        first = index // REPLICAS * CONTAINERS
        containers = [
            Container(
                f"service-{number}",
                f"team-{number % 100}",
                "5d8f7c9b6" if number % 10 == 0 and index % REPLICAS < 2 else "7d9f6b5c4",
            )
            for number in range(first, first + CONTAINERS)
        ]
        yield Node(f"node-{index}", containers, cpu_model=CPU_MODELS[index % 2])


def print_node() -> None:
    values = yaml.safe_load((ROOT / "helm/pmuscope/ci/lean-values.yaml").read_text())
    drops = values["prometheus"]["podMonitor"]["metricRelabelings"]
    series = [{"__name__": name} | labels for name, labels, _ in next(fleet(1)).series()]
    published = [labels for labels in series if "comm" not in labels]
    kept = [
        labels
        for labels in published
        if not any(re.fullmatch(d["regex"], labels.get(d["sourceLabels"][0], "")) for d in drops)
    ]
    rows = []
    for name, sent, stored in [("default", series, series), ("lean", published, kept)]:
        text = "".join(
            labels["__name__"]
            + "{"
            + ",".join(f'{k}="{v}"' for k, v in labels.items() if v and k != "__name__")
            + f"}} {7919**3 * index % 10**10}\n"
            for index, labels in enumerate(sorted(sent, key=lambda labels: labels["__name__"]))
        ).encode()
        rows.append([name, str(len(stored)), str(len(text)), str(len(gzip.compress(text, 1)))])
    print_table(["one node", "series stored", "bytes of a scrape", "with gzip"], rows)


def own_metrics(store: Prometheus) -> dict[str, float]:
    return parse_exposition(get(f"{store.url}/metrics").text)


def live_seconds(store: Prometheus, folder: Path) -> dict[str, float]:
    """Each group's longest round, while Prometheus itself evaluates and stores them all."""

    def load(paths: list[Path]) -> None:
        for path in RULES:
            (folder / path.name).write_text(path.read_text() if path in paths else "groups: []")
        urllib.request.urlopen(f"{store.url}/-/reload", b"", timeout=300).close()

    load(RULES)
    longest: dict[str, float] = {}
    end = time.monotonic() + LIVE_SECONDS
    while time.monotonic() < end or 0 in longest.values():
        time.sleep(5)
        for group in store.api("rules")["groups"]:
            failures = [rule["lastError"] for rule in group["rules"] if rule["health"] == "err"]
            if failures:
                raise RuntimeError(f"{group['name']}: {failures}")
            longest[group["name"]] = max(longest.get(group["name"], 0), group["evaluationTime"])
    print(f"{len(store.api('alerts')['alerts'])} alerts are active")
    load([])
    return longest


def print_rules(store: Prometheus, now: int, folder: Path) -> None:
    seconds = live_seconds(store, folder)
    rows, peaks, shares = [], [], []
    for group in rule_groups():
        replies = [
            store.api("query", query=rule["expr"], time=str(now), stats="all")
            for rule in group["rules"]
        ]
        samples = [reply["stats"]["samples"] for reply in replies]
        peaks.append(max(each["peakSamples"] for each in samples))
        shares.append(seconds[group["name"]] / (60 * int(group["interval"][:-1])))
        read = sum(each["totalQueryableSamples"] for each in samples)
        made = sum(len(reply["result"]) for reply in replies)
        figures = [f"{seconds[group['name']]:.2f}", f"{read:,}", f"{peaks[-1]:,}", f"{made:,}"]
        rows.append([group["name"], group["interval"], *figures])
    print_table(["group", "interval", "seconds", "samples read", "most at once", "series"], rows)
    print_goal("a rule's samples at once", max(peaks), MAX_SAMPLES)
    print_goal("a group's share of its interval", max(shares), 0.5)


def print_dashboards(store: Prometheus, now: int) -> None:
    rows = []
    for name, board in BOARDS.items():
        choices = CHOICES | ({"instance": "node-0"} if name == "node" else {})
        timings: list[tuple[float, str, Any]] = []
        for panel in board["panels"]:
            for target in panel.get("targets", []):
                start = time.monotonic()
                stats = answer(store, board, target, choices, now, stats="all")["stats"]
                timings.append((time.monotonic() - start, panel["title"], stats["samples"]))
        slowest, title, samples = max(timings, key=lambda timing: timing[0])
        whole = sum(timing[0] for timing in timings)
        read = samples["totalQueryableSamples"]
        rows.append([name, title, f"{slowest:.2f}", f"{read:,}", f"{whole:.1f}"])
    print_table(["dashboard", "slowest panel", "seconds", "samples read", "all queries"], rows)


def fleet_cost() -> None:
    """Generated fleets of 100 and 1,000 nodes with 50 busy containers each, on Prometheus 3."""
    print_node()
    for size in SIZES:
        with (
            tempfile.TemporaryDirectory() as folder,
            empty_store(PROMETHEUS_3, {"rule_files": [f"{folder}/*.yaml"]}) as store,
        ):
            # The history ends at about the time when it will all have been written.
            history = History(store, PROMETHEUS_3, int(time.time() + 0.25 * size))
            for node in fleet(size):
                longer = (
                    {"container": "app"} if node.instance == "node-0" else {"workload": "service-0"}
                )
                history.scraped(node, 10, longer)
            scraped = own_metrics(store)
            workloads = size // REPLICAS * CONTAINERS
            history.recorded(rule_groups(), {f"service-{n}" for n in range(0, workloads, 50)})
            version = store.api("status/buildinfo")["version"]
            print(f"{size} nodes, Prometheus {version}:", end=" ")
            series = scraped["prometheus_tsdb_head_series"]
            resident = scraped["process_resident_memory_bytes"]
            print(f"{series:,.0f} scraped series, in {resident / 1e6:.0f} MB resident\n")
            print_dashboards(store, history.now)
            # The scrapes go on while the rules run.
            until = int(time.time()) + 9 * 60
            for node in fleet(size):
                history.scraped_on(node, until)
            time.sleep(max(0, history.now - time.time()))
            print_rules(store, history.now, Path(folder))
            resident = own_metrics(store)["process_resident_memory_bytes"]
            print(f"resident at the end: {resident / 1e6:.0f} MB\n")
