"""A job that ends before its first scrape, in the dashboards and with start timestamps."""

import time
from dataclasses import dataclass

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import BUILD, output_of, wait_for
from support.monitoring.boards import BOARDS, interpolate, panel_titled
from support.monitoring.prometheus import Prometheus, prometheus
from support.monitoring.servers import PROMETHEUS_3, program
from support.product.documented import code_under
from support.product.exporter import exporter

JOB = "report.service"
CPU = f'pmuscope_cgroup_cpu_seconds_total{{workload="{JOB}"}}'
INTERVAL = 5
WINDOW = 2 * INTERVAL


@dataclass
class Seen:
    by_text: Prometheus
    by_protobuf: Prometheus
    started: float
    cpu_seconds: float


@pytest.fixture(scope="module")
def seen():
    flag = code_under("metrics.md", "Short jobs").split()[1]
    with exporter(FOLLOW) as serving, own_cgroup("short") as top:
        target = {"targets": [serving.address], "labels": {"instance": "here"}}
        config = {
            "global": {"scrape_interval": f"{INTERVAL}s"},
            "scrape_configs": [{"job_name": "pmuscope", "static_configs": [target]}],
        }
        with (
            prometheus(config) as old,
            prometheus(config, command=[program(PROMETHEUS_3, "prometheus"), flag]) as new,
        ):
            assert not new.api("status/buildinfo")["version"].startswith("2.")
            wait_for(lambda: old.query("count_over_time(up[1h]) >= 3"), "a third scrape")
            started, cgroup = time.time(), top.child(JOB)
            output_of(BUILD / "workload", cgroup.join, "spin=2")
            for server in (old, new):
                scraped = f"count_over_time(({CPU} > 1.9)[1h:1s]) > {INTERVAL}"
                wait_for(lambda s=server, query=scraped: s.query(query), "two scrapes of the job")
            yield Seen(old, new, started, cgroup.cpu_seconds())


def shown(seen, board, title, seconds, **choices):
    """A panel's first query, one window after the job began."""
    choices |= {"__rate_interval": f"{WINDOW}s", "__interval": "1s", "__range": f"{seconds}s"}
    query = panel_titled(BOARDS[board], title)["targets"][0]["expr"]
    query = interpolate(BOARDS[board], query, choices)
    rows = seen.by_text.api("query", query=query, time=seen.started + WINDOW - 1)["result"]
    return [(row["metric"], float(row["value"][1])) for row in rows]


def test_a_plain_rate_misses_it(seen):
    assert seen.by_text.value(f"rate({CPU}[1m])") == 0


def test_the_dashboards_show_its_cpu_time(seen):
    truth = pytest.approx(seen.cpu_seconds / WINDOW, rel=0.02)
    assert [cpus for _, cpus in shown(seen, "workload", "CPU", WINDOW, workload=JOB)] == [truth]
    node = shown(seen, "node", "CPU", WINDOW, instance="here")
    assert [cpus for labels, cpus in node if labels["workload"] == JOB] == [truth]
    compared = shown(seen, "compare", "Derived", WINDOW, workload_a=JOB, workload_b=JOB)
    assert [cpus for labels, cpus in compared if labels["figure"] == "CPUs used"] == [truth]


def test_the_workload_dashboard_shows_when_it_started(seen):
    ((_, age),) = shown(seen, "workload", "Time since the last start", WINDOW, workload=JOB)
    assert age == pytest.approx(WINDOW - 1, abs=0.2)


def test_a_plain_increase_finds_it_with_start_timestamps(seen):
    last_scrape = seen.by_protobuf.value(f"timestamp({CPU})")
    (row,) = seen.by_protobuf.api("query", query=f"increase({CPU}[1m])", time=last_scrape)["result"]
    assert float(row["value"][1]) == pytest.approx(seen.cpu_seconds, rel=0.02)


def test_both_formats_have_the_same_series(seen):
    def series(server):
        rows = server.query(f'{{workload="{JOB}",__name__!~".*delayed.*"}}')
        return {frozenset(labels.items()) for labels, _ in rows}

    assert len(series(seen.by_text)) > 10
    assert series(seen.by_protobuf) == series(seen.by_text)
