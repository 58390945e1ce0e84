"""The real binary, Prometheus, rules and Alertmanager, from TLB misses to a notification."""

import re

import pytest
from scene import REGRESSING, STEADY

pytestmark = pytest.mark.xdist_group("played")


def test_nothing_fires_before_the_regression(played):
    assert played.before == []


def test_the_regressing_workload_is_reported(played):
    labels = {"alertname": "TLBMissRegression", "severity": "warning", "tlb": "data"}
    labels["workload"] = REGRESSING
    alert = next(alert for alert in played.received if alert["labels"] == labels)
    text = alert["annotations"]["description"]
    before, after = re.search(r"rose from (\S+) to (\S+)\. Instructions per cycle", text).groups()
    assert float(after) > 10 * float(before) > 0, text
    assert "The function that rose most is load_from_pages, from " in text


def test_the_steady_workload_is_judged_and_not_reported(played):
    scope = f'{{workload="{STEADY}",event="dtlb_walks"}}'
    change = played.prometheus.value(
        f"workload:pmuscope_events:recent_per_kilo_instruction{scope}"
        f" / workload:pmuscope_events:baseline_per_kilo_instruction{scope}"
    )
    assert change is not None and change > 0
    assert played.prometheus.query(f'count_over_time(ALERTS{{workload="{STEADY}"}}[1h])') == []
    assert {alert["labels"].get("workload") for alert in played.received} == {REGRESSING}


def test_series_cost_is_as_documented(played):
    recorded = f'last_over_time({{__name__=~".+:.+",workload="{STEADY}"}}[30s])'
    assert played.prometheus.value(f"count({recorded})") == 3 + 1 + 23


def test_every_rule_evaluates(played):
    groups = played.prometheus.api("rules")["groups"]
    assert {rule["health"] for group in groups for rule in group["rules"]} == {"ok"}
