"""A real Prometheus against the real exporter."""

import gzip
import subprocess

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import output_of, running, wait_for
from support.monitoring.prometheus import prometheus
from support.product.commands import WORKLOAD
from support.product.exporter import exporter
from support.product.known_counts import (
    faults_of,
)


@pytest.fixture
def scraped():
    """A Prometheus that scrapes the exporter each second, a cgroup, and its faults' selectors."""
    # A scrape may take only its interval, so the host's other cgroups are left out.
    flags = [FOLLOW, "--overhead.budget=off", "--cgroup.include=-scraped$"]
    with exporter(*flags) as serving, own_cgroup("scraped") as cgroup:
        job = {"job_name": "pmuscope", "static_configs": [{"targets": [serving.address]}]}
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
        selectors = [
            f'pmuscope_{level}_page_faults_total{{cgroup="{cgroup.path}"}}'
            for level in ("cgroup", "process")
        ]
        with prometheus(config) as server:
            yield server, cgroup, selectors


def test_the_count_of_a_known_workload_is_stored(scraped):
    server, cgroup, selectors = scraped
    output_of(WORKLOAD, cgroup.join, "faults=5000")
    for series in selectors:
        stored = f"max_over_time({series}[1h]) >= 5000"
        assert wait_for(lambda query=stored: server.value(query), series) == faults_of(5000)


@pytest.mark.accuracy
def test_the_rate_of_a_known_workload_is_right(scraped):
    server, cgroup, selectors = scraped
    with running([WORKLOAD, cgroup.join, "fault-rate=4000"]):
        for series in selectors:
            full = f"count_over_time({series}[1m]) > 9"
            wait_for(lambda full=full: server.query(full), "ten scrapes")
            # The samples span 7 s, so this lets the count at either end be 70 ms early or late.
            assert server.value(f"rate({series}[8s])") == pytest.approx(4000, rel=0.02)


def test_a_live_scrape_with_strange_names_passes_promtool():
    with exporter("--events=default,tlb,detailed") as serving:
        subprocess.run([WORKLOAD, b'name="\\\n\xff\xe6\x97', "faults=10"], check=True)
        text = gzip.decompress(serving.fetch())
    assert 'comm="\\"\\\\\\n\ufffd\ufffd"' in text.decode()
    subprocess.run(["promtool", "check", "metrics"], input=text, check=True)
