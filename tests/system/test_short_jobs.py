"""A job that ends before its first scrape, in the dashboards and with start timestamps."""

import re
import time
from dataclasses import dataclass

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import output_of, wait_for
from support.monitoring import remote_write
from support.monitoring.boards import BOARDS, interpolate, panel_titled
from support.monitoring.prometheus import Prometheus, prometheus
from support.monitoring.servers import PROMETHEUS_3, program
from support.product.commands import WORKLOAD
from support.product.documented import code_under
from support.product.exporter import exporter, total
from support.product.known_counts import (
    Between,
)

JOB = "report.service"
CPU = f'pmuscope_cgroup_cpu_seconds_total{{workload="{JOB}"}}'
CPU_FAMILY = CPU.partition("{")[0]
INTERVAL = 15
WINDOW = 4 * INTERVAL
SPIN = 0.1


@dataclass
class Seen:
    server: Prometheus
    now: int
    """The time of the second scrape after the job."""
    made: Between
    """When its cgroup was made."""
    cpu_seconds: float


def run_job(top):
    output_of(WORKLOAD, top.child(JOB).join, f"spin={SPIN}")


def stored(series, samples):
    labels = dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', series))
    labels |= {"__name__": series.partition("{")[0], "job": "pmuscope", "instance": "here"}
    return remote_write.encoded_labels(labels) + remote_write.encoded_samples(samples)


@pytest.fixture(scope="module")
def seen():
    """Real scrapes from before and after the job, stored at times that the test chooses."""
    with exporter(FOLLOW) as serving, own_cgroup("short") as top:
        before, began = serving.scrape(), time.time()
        run_job(top)
        after, ended = serving.scrape(), time.time()
    now = int(ended) + 2 * INTERVAL
    scrapes = [before] * 6 + [after] * 2
    times = range(now - 7 * INTERVAL, now + 1, INTERVAL)
    with prometheus({}, command=["prometheus", "--web.enable-remote-write-receiver"]) as server:
        history = (
            stored(
                series, [(t, s[series]) for t, s in zip(times, scrapes, strict=True) if series in s]
            )
            for series in after
        )
        remote_write.write(server.url, history)
        cpu_seconds = total(after, CPU_FAMILY, f'workload="{JOB}"')
        assert cpu_seconds >= SPIN
        # The start time is written to the millisecond.
        yield Seen(server, now, Between(began - 0.001, ended), cpu_seconds)


def answer(server, query, at):
    rows = server.api("query", query=query, time=at)["result"]
    return [(row["metric"], float(row["value"][1])) for row in rows]


def shown(seen, board, title, **choices):
    """A panel's first query."""
    choices |= {"__rate_interval": f"{WINDOW}s", "__interval": "1s", "__range": f"{WINDOW}s"}
    query = panel_titled(BOARDS[board], title)["targets"][0]["expr"]
    return answer(seen.server, interpolate(BOARDS[board], query, choices), seen.now)


def test_a_plain_rate_misses_it(seen):
    assert [rate for _, rate in answer(seen.server, f"rate({CPU}[1m])", seen.now)] == [0]


def test_the_dashboards_show_its_cpu_time(seen):
    truth = pytest.approx(seen.cpu_seconds / WINDOW)
    assert [cpus for _, cpus in shown(seen, "workload", "CPU", workload=JOB)] == [truth]
    node = shown(seen, "node", "CPU", instance="here")
    assert [cpus for labels, cpus in node if labels["workload"] == JOB] == [truth]
    compared = shown(seen, "compare", "Derived", workload_a=JOB, workload_b=JOB)
    assert [cpus for labels, cpus in compared if labels["figure"] == "CPUs used"] == [truth]


def test_the_workload_dashboard_shows_when_it_started(seen):
    ((_, age),) = shown(seen, "workload", "Time since the last start", workload=JOB)
    assert seen.now - age == seen.made


@pytest.fixture(scope="module")
def by_format():
    """Two servers that have scraped the job, as text and as protobuf with start timestamps."""
    flag = code_under("metrics.md", "Short jobs").split()[1]
    with exporter(FOLLOW) as serving, own_cgroup("formats") as top:
        job = {"job_name": "pmuscope", "static_configs": [{"targets": [serving.address]}]}
        config = {"global": {"scrape_interval": "2s"}, "scrape_configs": [job]}
        with (
            prometheus(config) as old,
            prometheus(config, command=[program(PROMETHEUS_3, "prometheus"), flag]) as new,
        ):
            assert not new.api("status/buildinfo")["version"].startswith("2.")
            wait_for(lambda: new.query("up == 1"), "a first scrape")
            run_job(top)
            scraped = f"timestamp({CPU}) > {time.time()}"
            for server in (old, new):
                wait_for(lambda s=server: s.query(scraped), "a scrape after the job")
            yield old, new


@pytest.mark.other_servers
def test_a_plain_increase_finds_it_with_start_timestamps(by_format):
    _, server = by_format
    last_scrape = wait_for(lambda: server.value(f"timestamp({CPU})"), "the last scrape")
    ((_, whole),) = answer(server, CPU, last_scrape)
    ((_, increase),) = answer(server, f"increase({CPU}[1h])", last_scrape)
    assert whole >= SPIN
    assert increase == pytest.approx(whole)


@pytest.mark.other_servers
def test_both_formats_have_the_same_series(by_format):
    selector = {"match[]": f'{{workload="{JOB}",__name__!~".*delayed.*"}}'}
    by_text, by_protobuf = (
        {frozenset(labels.items()) for labels in server.api("series", **selector)}
        for server in by_format
    )
    assert len(by_text) > 10
    assert by_protobuf == by_text
