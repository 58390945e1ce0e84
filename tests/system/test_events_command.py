"""`pmuscope events`, and the metric names that events give."""

import json
import subprocess

import pytest

from support.host.processes import finished
from support.product.exporter import PMUSCOPE, exporter


def events(*arguments, launcher=()):
    return finished(*launcher, PMUSCOPE, "events", *arguments)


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


def test_an_event_that_the_cpu_lacks_is_shown_with_its_reason():
    (cycles,) = json.loads(events("--json", "--cpu=0x410fd0c0", "itlb-walk-cycles").stdout)
    assert (cycles["supported"], cycles["encodings"]) == (False, [])
    assert (cycles["reason"], cycles["tried"]) == ("not_supported", False)


def test_output_that_cannot_be_written_is_an_error():
    result = events("cycles", launcher=["sh", "-c", 'exec "$@" >/dev/full', "sh"])
    assert result.returncode == 1
    assert "No space left" in result.stderr


def test_the_list_needs_no_privilege():
    result = events("--json", launcher=["setpriv", "--bounding-set=-all", "--inh-caps=-all"])
    supported = {event["metric"] for event in json.loads(result.stdout) if event["supported"]}
    assert {"cpu_seconds", "page_faults", "cpu_migrations"} <= supported


@pytest.mark.parametrize(
    ("argument", "advice"),
    [("page-fault", "did you mean 'page-faults'"), ("--cpu=zen4", "AuthenticAMD-25-11")],
)
def test_wrong_usage_is_explained(argument, advice):
    result = events(argument)
    assert (result.returncode, result.stdout) == (2, "")
    assert advice in result.stderr


def test_modifiers_and_names_reach_the_metrics():
    with exporter("--events=faults,faults:u,faults/name=again/") as running:
        running.scrape()
        subprocess.run(["true"], check=True)
        samples = running.scrape()
    faults = samples["pmuscope_node_page_faults_total"]
    assert samples["pmuscope_node_again_total"] == faults
    assert 0 < samples["pmuscope_node_page_faults_u_total"] < faults
