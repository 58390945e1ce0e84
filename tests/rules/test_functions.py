"""The function that a regression's text names."""

import pytest
from cases import canary, rollout
from fleet import Cgroup, Fleet, alert, step
from ruler import Ruler

from support.monitoring.servers import SERVERS, VICTORIAMETRICS

AT = 120
HOSTILE = 'operator"" _x<{{ . }}>(%s)'
PAST = "On GenuineIntel-6-8F, against the workload's own past,"


def expected(name, workload, summary, description, **labels):
    labels |= {"namespace": "shop", "container": "app", "workload": workload}
    summary = f"shop/{workload} (app) {summary}"
    return alert(name, {"severity": "warning"} | labels, summary, description)


def test_alerts_name_the_function_that_rose_most_and_go_on_naming_it(ruler):
    usual = {"faults": 4000, "functions": {"page_faults": {"parse": 1}}}
    worse = {"faults": 40_000, "functions": {"page_faults": {"parse": 0.1, HOSTILE: 0.9}}}
    spread = {"page_faults": {"parse": step(AT, 1, 0.2)}}
    walks = {"dtlb_walks": {"big": step(AT, 0.9, 0.25), "lookup": step(AT, 0.1, 0.75)}}
    time = {"cpu_seconds": {"spin": step(AT, 0.1, 0.6)}}
    cgroups = [
        *rollout("rollout", AT, usual, head_start=0, **worse),
        Cgroup("spread", faults=step(AT, 4000, 40_000), functions=spread),
        Cgroup("tlb", dtlb=step(AT, 1, 4), functions=walks),
        Cgroup("ipc", ipc=step(AT, 1.5, 1), functions=time),
    ]
    faults = "takes 40000 page faults per CPU-second, far more than before."
    rose = f"{PAST} page faults per CPU-second rose from 4000 to 40000."
    most = "The function that rose most is"
    alerts = {
        "PageFaultRegression": [
            ("rollout", faults, f"{rose} {most} {HOSTILE}, from 0 to 36000 per CPU-second.", {}),
            (
                "spread",
                faults,
                f"{rose} The largest rise is in (other), outside the workload's busiest functions.",
                {},
            ),
        ],
        "TLBMissRegression": [
            (
                "tlb",
                "misses the data TLB 4.0 times as often as before.",
                f"{PAST} data TLB walks per 1,000 instructions rose from 1 to 4."
                " Instructions per cycle went from 1.5 to 1.5."
                f" {most} lookup, from 0.1 to 3 walks per 1,000 instructions.",
                {"tlb": "data"},
            )
        ],
        "IPCRegression": [
            (
                "ipc",
                "runs at 66.67% of its earlier instructions per cycle.",
                f"{PAST} instructions per cycle fell from 1.5 to 1."
                f" {most} spin, from 10% to 60% of the CPU time.",
                {"severity": "info"},
            )
        ],
    }
    checks = [
        {
            "eval_time": f"{AT + later}m",
            "alertname": name,
            "exp_alerts": [expected(name, *text, **labels) for *text, labels in rows],
        }
        for name, rows in alerts.items()
        for later in (45, 150)
    ]
    series = list(Fleet(cgroups, AT + 150, noise=0).series())
    ruler.test({"interval": "1m", "input_series": series, "alert_rule_test": checks})


@pytest.mark.parametrize("server", SERVERS)
def test_a_canarys_function_has_the_canarys_own_figure(tmp_path, server):
    usual = {"faults": 4000, "functions": {"page_faults": {"parse": 1}}}
    worse = {"faults": 40_000, "functions": {"page_faults": {"parse": 0.1, "render": 0.9}}}
    description = (
        "On GenuineIntel-6-8F, in revision r2 against the oldest running revision,"
        " page faults per CPU-second rose from 4000 to 40000."
        " The function that rose most is render, from 0 to 36000 per CPU-second."
    )
    summary = "takes 40000 page faults per CPU-second, far more than before."
    check = {"eval_time": f"{AT + 60}m", "alertname": "PageFaultRegression"}
    check["exp_alerts"] = [expected("PageFaultRegression", "web", summary, description)]
    series = list(Fleet(canary("web", AT, before=usual, **worse), AT + 60, noise=0).series())
    if server == VICTORIAMETRICS:
        check["groupname"] = "pmuscope.regressions"
    test = {"interval": "1m", "input_series": series, "alert_rule_test": [check]}
    Ruler(server, tmp_path).test(test)
