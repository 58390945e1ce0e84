"""An event that has a scale in sysfs: the kernel's page faults, under a made-up PMU's name."""

import json
import subprocess

import pytest

from support.product.exporter import PMUSCOPE, exporter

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
    with exporter(sysfs, EVENTS) as running:
        subprocess.run(["true"], check=True)
        samples = running.scrape()
    assert samples["pmuscope_node_scaled_total"] == samples["pmuscope_node_plain_total"] / 4 > 0


def test_stat_applies_the_scale(sysfs):
    output = subprocess.check_output([PMUSCOPE, "stat", "--json", sysfs, EVENTS, "--", "true"])
    events = json.loads(output)["events"]
    assert events["scaled"]["value"] == events["plain"]["value"] / 4 > 0
