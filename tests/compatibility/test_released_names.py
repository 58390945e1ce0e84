"""Every name of the last release still works. New names pass."""

import pytest

from support.host.http import get
from support.host.processes import ROOT
from support.product import surface
from support.product.commands import pmuscope
from support.product.exporter import PMUSCOPE, exporter


def lost(old, new):
    """The keys of `old` that `new` lacks, and the members that it lacks under the others."""
    return [key for key in old if key not in new] + [
        f"{key}: {member}"
        for key in old
        if key in new
        for member in old[key]
        if member not in new[key]
    ]


def takes_flag(command, flag, value_name):
    """The first unknown flag is the one refused, before any value is read or anything starts."""
    if flag in ("-h", "--help", "--version"):
        result = pmuscope(command, flag, "--no-such-flag")
        return result.returncode == 0 and "pmuscope" in result.stdout
    value = ["1"] if value_name else []
    # A switch that has come to take a value would swallow the first of the two.
    result = pmuscope(command, flag, *value, "--no-such-flag", "--nor-this")
    return "unknown flag --no-such-flag" in result.stderr


@pytest.mark.unprivileged
def test_each_command_takes_its_flags(recorded):
    refused = [
        f"{command} {flag}"
        for command, flags in recorded["flags"].items()
        for spellings, value_name in flags.items()
        for flag in spellings.split(",")
        if not takes_flag(command, flag, value_name)
    ]
    assert refused == []


@pytest.mark.unprivileged
def test_a_short_flag_means_the_same_long_one(recorded):
    for command, flags in recorded["flags"].items():
        for spellings, value_name in flags.items():
            if "," in spellings and value_name:
                # The complaint about a missing value names the option, however it was spelled.
                complaints = {pmuscope(command, flag).stderr for flag in spellings.split(",")}
                assert len(complaints) == 1, f"{command} {spellings}"


@pytest.mark.unprivileged
def test_config_keys_are_known(recorded):
    keys = recorded["config_keys"]
    assert [key for key in keys if not surface.knows_config_key(PMUSCOPE, key)] == []


@pytest.fixture(scope="module")
def serving(recorded):
    with exporter(f"--config.file={surface.EVERY_KEY}", *recorded["serve_arguments"]) as started:
        yield started


def test_routes_answer(recorded, serving):
    routes = recorded["routes"]
    assert {route: get(serving.url + route).media_type for route in routes} == routes


def test_metrics_keep_their_names_types_and_labels(recorded, serving):
    scrape = get(f"{serving.url}/metrics").text
    assert lost(recorded["metrics"], surface.metric_families(scrape, ROOT)) == []


@pytest.mark.parametrize(("key", "kind"), [("alerts", "alert"), ("recording_rules", "record")])
@pytest.mark.unprivileged
def test_rules_keep_their_names(recorded, key, kind):
    assert set(recorded[key]) <= set(surface.rule_names(ROOT, kind))


@pytest.mark.unprivileged
def test_dashboards_keep_their_uids(recorded):
    assert set(recorded["dashboard_uids"]) <= set(surface.dashboard_uids(ROOT))


@pytest.mark.unprivileged
def test_the_chart_schema_knows_each_value(recorded):
    assert lost(recorded["chart_values"], surface.chart_values(ROOT)) == []
