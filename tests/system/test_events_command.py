"""`pmuscope events`, and the metric names that events give."""

import json

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import finished, output_of
from support.product.commands import WORKLOAD
from support.product.exporter import PMUSCOPE, exporter, total
from support.product.known_counts import (
    counter_faults_of,
    faults_of,
)


def events(*arguments, launcher=()):
    return finished(*launcher, PMUSCOPE, "events", *arguments)


@pytest.mark.unprivileged
def test_a_sum_on_a_hybrid_cpu_has_an_encoding_for_each_part_and_core_type():
    (walks,) = json.loads(events("--json", "--cpu=GenuineIntel-6-97", "DTLB-walks").stdout)
    assert (walks["name"], walks["metric"], walks["supported"]) == (
        "dtlb-walks",
        "dtlb_walks",
        True,
    )
    assert [(e["pmu"], e["config"], e["config1"]) for e in walks["encodings"]] == [
        ("cpu_core", "0xe12", "0x0"),
        ("cpu_core", "0xe13", "0x0"),
        ("cpu_atom", "0xe08", "0x0"),
        ("cpu_atom", "0xe49", "0x0"),
    ]


@pytest.mark.unprivileged
def test_an_event_that_the_cpu_lacks_is_shown_with_its_reason():
    (cycles,) = json.loads(events("--json", "--cpu=0x410fd0c0", "itlb-walk-cycles").stdout)
    assert (cycles["supported"], cycles["encodings"]) == (False, [])
    assert (cycles["reason"], cycles["tried"]) == ("not_supported", False)


@pytest.mark.unprivileged
def test_output_that_cannot_be_written_is_an_error():
    result = events("cycles", launcher=["sh", "-c", 'exec "$@" >/dev/full', "sh"])
    assert result.returncode == 1
    assert "No space left" in result.stderr


def test_the_list_needs_no_privilege():
    result = events("--json", launcher=["setpriv", "--bounding-set=-all", "--inh-caps=-all"])
    supported = {event["metric"] for event in json.loads(result.stdout) if event["supported"]}
    assert {"cpu_seconds", "page_faults", "cpu_migrations"} <= supported


@pytest.mark.unprivileged
@pytest.mark.parametrize(
    ("argument", "advice"),
    [("page-fault", "did you mean 'page-faults'"), ("--cpu=zen4", "AuthenticAMD-25-11")],
)
def test_wrong_usage_is_explained(argument, advice):
    result = events(argument)
    assert (result.returncode, result.stdout) == (2, "")
    assert advice in result.stderr


def test_modifiers_and_names_reach_the_metrics():
    flags = [FOLLOW, "--overhead.budget=off", "--events=faults,faults:u,faults/name=again/"]
    with exporter(*flags) as running, own_cgroup("modifiers") as cgroup:
        output_of(WORKLOAD, cgroup.join, "faults=50000", "populate=30000")
        samples = running.scrape()
    faults, again, in_user_mode = (
        total(samples, f"pmuscope_cgroup_{stem}_total", cgroup.path)
        for stem in ("page_faults", "again", "page_faults_u")
    )
    assert again == faults == faults_of(80000)
    assert in_user_mode == counter_faults_of(50000)
