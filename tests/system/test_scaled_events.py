"""An event that has a scale in sysfs: the kernel's page faults, under a made-up PMU's name."""

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import output_of
from support.product.commands import WORKLOAD, report
from support.product.exporter import exporter, total
from support.product.known_counts import (
    counter_faults_of,
)

EVENTS = "--events=made_up/quarters,name=scaled/,made_up/config=2,name=plain/"


@pytest.fixture
def sysfs(tmp_path):
    (tmp_path / "devices").symlink_to("/sys/devices")
    pmu = tmp_path / "bus/event_source/devices/made_up"
    (pmu / "events").mkdir(parents=True)
    (pmu / "type").write_text("1\n")
    (pmu / "events/quarters").write_text("config=2\n")
    (pmu / "events/quarters.scale").write_text("2.5e-1\n")
    return f"--path.sysfs={tmp_path}"


def test_serve_applies_the_scale(sysfs):
    with (
        exporter(sysfs, EVENTS, FOLLOW, "--overhead.budget=off") as running,
        own_cgroup("scaled") as cgroup,
    ):
        output_of(WORKLOAD, cgroup.join, "faults=50000")
        samples = running.scrape()
    scaled, plain = (
        total(samples, f"pmuscope_cgroup_{stem}_total", cgroup.path) for stem in ("scaled", "plain")
    )
    assert 4 * scaled == plain == counter_faults_of(50000)


def test_stat_applies_the_scale(sysfs):
    events = report("stat", sysfs, EVENTS, WORKLOAD, "faults=50000")["events"]
    assert 4 * events["scaled"]["value"] == events["plain"]["value"] == counter_faults_of(50000)
