"""A real Prometheus against the real exporter."""

import gzip
import subprocess

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import BUILD, running, wait_for
from support.monitoring.prometheus import prometheus
from support.product.exporter import exporter


def test_the_rate_of_a_known_workload_is_right():
    with exporter(FOLLOW, "--overhead.budget=off") as serving, own_cgroup("rate") as cgroup:
        job = {"job_name": "pmuscope", "static_configs": [{"targets": [serving.address]}]}
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
        steady = [BUILD / "workload", cgroup.join, "fault-rate=4000"]
        with running(steady), prometheus(config) as server:
            for level in ("cgroup", "process"):
                series = f'pmuscope_{level}_page_faults_total{{cgroup="{cgroup.path}"}}'
                full = f"count_over_time({series}[1m]) > 9"
                wait_for(lambda full=full: server.query(full), "ten scrapes")
                assert server.value(f"rate({series}[8s])") == pytest.approx(4000, rel=0.02)


def test_a_live_scrape_with_strange_names_passes_promtool():
    with exporter("--events=default,tlb,detailed") as serving:
        subprocess.run([BUILD / "workload", b'name="\\\n\xff\xe6\x97', "faults=10"], check=True)
        text = gzip.decompress(serving.fetch())
    assert 'comm="\\"\\\\\\n\ufffd\ufffd"' in text.decode()
    subprocess.run(["promtool", "check", "metrics"], input=text, check=True)
