"""The recorded figures and the alerts' text, on series without noise."""

import re

from fleet import Cgroup, Fleet, alert, expect, step

from support.host.processes import ROOT, output_of
from support.monitoring.boards import RULES, rule_groups
from support.monitoring.servers import program

GROUPS = rule_groups()
AT = 120
POD = {"namespace": "shop", "container": "app"}
AWKWARD = 'a"b\\x2d`%s{{.service'


def test_alerts_say_what_changed(ruler):
    cgroups = [
        Cgroup("api", dtlb=step(AT, 1, 3), ipc=step(AT, 1.5, 1), cycles_per_walk=40),
        Cgroup("web"),
        Cgroup("web", start=AT, cpus=0.05, revision="r2", itlb=0.8),
        Cgroup(AWKWARD, dtlb=step(AT, 1, 5), kubernetes=False),
    ]
    past = "On GenuineIntel-6-8F, against the workload's own past,"
    tlb = [
        alert(
            "TLBMissRegression",
            POD | {"workload": "api", "tlb": "data", "severity": "warning"},
            "shop/api (app) misses the data TLB 3.0 times as often as before.",
            f"{past} data TLB walks per 1,000 instructions rose from 1 to 3."
            " Instructions per cycle went from 1.5 to 1."
            " These walks take 12% of the workload's cycles.",
        ),
        alert(
            "TLBMissRegression",
            POD | {"workload": "web", "tlb": "instruction", "severity": "warning"},
            "shop/web (app) misses the instruction TLB 4.0 times as often as before.",
            "On GenuineIntel-6-8F, in revision r2 against the oldest running revision,"
            " instruction TLB walks per 1,000 instructions rose from 0.2 to 0.8."
            " Instructions per cycle went from 1.5 to 1.5.",
        ),
        alert(
            "TLBMissRegression",
            {"workload": AWKWARD, "tlb": "data", "severity": "warning"},
            f"{AWKWARD} misses the data TLB 5.0 times as often as before.",
            f"{past} data TLB walks per 1,000 instructions rose from 1 to 5."
            " Instructions per cycle went from 1.5 to 1.5.",
        ),
    ]
    ipc = alert(
        "IPCRegression",
        POD | {"workload": "api", "severity": "info"},
        "shop/api (app) runs at 66.67% of its earlier instructions per cycle.",
        f"{past} instructions per cycle fell from 1.5 to 1.",
    )
    end = f"{AT + 45}m"
    test = {
        "interval": "1m",
        "input_series": list(Fleet(cgroups, AT + 45, noise=0).series()),
        "alert_rule_test": [
            {"eval_time": end, "alertname": "TLBMissRegression", "exp_alerts": tlb},
            {"eval_time": end, "alertname": "IPCRegression", "exp_alerts": [ipc]},
        ],
    }
    ruler.test(test)


def test_recorded_figures(ruler):
    cgroups = [
        Cgroup("api", cpus=1, ipc=2, dtlb=1, coverage=0.5, cycles_per_walk=30),
        Cgroup("api", cpus=3, ipc=1, dtlb=6, revision="r2", cycles_per_walk=30),
        # When a pod's name arrives late, two series share one cgroup.
        Cgroup("unnamed", end=8, kubernetes=False, labels={"cgroup": "/kubepods/0"}),
    ]
    figures = {
        "workload:pmuscope_cpu_seconds:rate{%s}": 4,
        "workload:pmuscope_coverage:ratio{%s}": 3.5 / 4,
        "workload:pmuscope_instructions:per_cycle{%s}": 5 / 4,
        'workload:pmuscope_events:per_kilo_instruction{event="dtlb_walks",%s}': 20 / 5,
        'revision:pmuscope_events:per_kilo_instruction{event="dtlb_walks",revision="r2",%s}': 6,
        'workload:pmuscope_walk_cycles:ratio{tlb="data",%s}': 0.020 * 30 / 4,
    }
    scope = 'workload="api",cpu_model="GenuineIntel-6-8F"'
    checks = [expect(f"count(abs({f % scope} - {v}) < 1e-6)", 10, {}) for f, v in figures.items()]
    checks.append(expect('workload:pmuscope_walk_cycles:ratio{tlb="instruction"}', 10))
    series = list(Fleet(cgroups, 10, noise=0).series())
    ruler.test({"interval": "1m", "input_series": series, "promql_expr_test": checks})


def test_files_pass_promtool_check(ruler):
    said = output_of(program(ruler.server, "promtool"), "check", "rules", "--lint-fatal", *RULES)
    assert said.count("SUCCESS") == len(RULES)


def test_groups_fit_mimirs_default_limit():
    assert max(len(group["rules"]) for group in GROUPS) <= 20


def test_every_rule_is_documented():
    rules = [rule for group in GROUPS for rule in group["rules"]]
    sections = re.findall(r"^## (\w+)$", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)
    assert {rule["alert"] for rule in rules if "alert" in rule} == set(sections)
    reference = (ROOT / "docs/alerts.md").read_text()
    names = {rule.get("record") or rule["alert"] for rule in rules}
    assert {name for name in names if f"`{name}`" not in reference} == set()
