"""CPUContention and the regressions per CPU-second. Each case is a workload of its own name."""

from functools import partial

import pytest
from cases import Fires, Quiet, canary, check, rollout
from fleet import Cgroup, Fleet, Node, alert, promtool, step

AT = 150
END = AT + 75
CONTENTION = {"alertname": "CPUContention", "severity": "warning"}
FAULTS = {"alertname": "PageFaultRegression", "severity": "warning"}
SHOOTDOWNS = {"alertname": "TLBShootdownRegression", "severity": "warning"}
POD = {"namespace": "shop", "container": "app"}


@pytest.mark.parametrize("intervals", [(60, 1), (15, 3)], ids=["60s", "15s"])
def test_faults_and_shootdowns(tmp_path, intervals):
    usual = {"faults": 8000, "shootdowns": 800}
    quiet = partial(Quiet, per="cpu_second")
    cases = [
        Fires(FAULTS, [Cgroup("faults", faults=step(AT, 8000, 30_000))], AT, AT + 45, END),
        Fires(FAULTS, rollout("rollout", AT, usual, faults=30_000), AT, AT + 45, END),
        Fires(FAULTS, canary("canary", AT, before=usual, faults=30_000), AT, AT + 60, END),
        Fires(SHOOTDOWNS, [Cgroup("from-none", shootdowns=step(AT, 0, 5000))], AT, AT + 45, END),
        quiet([Cgroup("always-many", faults=90_000, shootdowns=9000)]),
        quiet([Cgroup("more-traffic", cpus=step(AT, 1, 10), **usual)]),
        quiet(rollout("warm-up", AT, usual, faults=step(AT + 15, 90_000, 8000))),
        quiet([Cgroup("stays-small", faults=step(AT, 100, 5000), shootdowns=step(AT, 0, 500))]),
        quiet([Cgroup("nearly-idle", cpus=0.005, faults=step(AT, 100, 90_000))], judged=False),
    ]
    check(tmp_path, cases, END, *intervals)


def test_contention(tmp_path):
    at, end = 20, 70
    noisy = step(at, 0.02, 0.6)
    quiet = partial(Quiet, judged=False)
    cases = [
        Fires(CONTENTION, [Cgroup("victim", waits={"hog": noisy})], at + 15, at + 22, end),
        Fires(CONTENTION, [Cgroup("starved", cpus=0.005, waits={"hog": 50})], 15, 25, end),
        Fires(
            CONTENTION,
            [Cgroup("plain.service", kubernetes=False, waits={"(other)": noisy})],
            *(at + 15, at + 22, end),
        ),
        quiet([Cgroup("more-traffic", cpus=step(at, 1, 10), waits={"hog": 0.05, "self": noisy})]),
        quiet([Cgroup("warm-up", waits={"hog": step(at, 0.02, 2, until=at + 8)})]),
        quiet([Cgroup("stays-small", waits={"hog": step(at, 0.01, 0.12)})]),
        quiet([Cgroup("niced-batch", waits={"yielding": 5})]),
        quiet([Cgroup("throttled", waits={"quota": 3, "hog": 0.3})]),
        quiet([Cgroup("replicas", waits={"replicas": 1}) for _ in range(2)]),
        quiet([Cgroup("nearly-idle", cpus=0.002, waits={"hog": 2})]),
    ]
    check(tmp_path, cases, end)


def test_alerts_name_neighbours_and_say_whether_contention_rose(tmp_path):
    at = 120
    cgroups = [
        Cgroup(
            "api", ipc=step(at, 1.5, 1), waits={"hog": step(at, 0, 0.75), "db": step(at, 0, 0.25)}
        ),
        Cgroup("web", faults=step(at, 2000, 40_000), waits={"hog": 0.01}, node=Node("node-2")),
    ]
    past = "On GenuineIntel-6-8F, against the workload's own past,"
    expected = {
        "CPUContention": (
            {"workload": "api", "severity": "warning"},
            "shop/api (app) waits for other workloads for 50% of the time that it wants to run.",
            "It waits most on node-1. Its time goes to shop/hog (38%), shop/db (12%).",
        ),
        "IPCRegression": (
            {"workload": "api", "severity": "info"},
            "shop/api (app) runs at 66.67% of its earlier instructions per cycle.",
            f"{past} instructions per cycle fell from 1.5 to 1."
            " Contention rose too, from 0% to 50% of the time that it wants to run.",
        ),
        "PageFaultRegression": (
            {"workload": "web", "severity": "warning"},
            "shop/web (app) takes 40000 page faults per CPU-second, far more than before.",
            f"{past} page faults per CPU-second rose from 2000 to 40000. Contention did not rise.",
        ),
    }
    checks = [
        {
            "eval_time": f"{at + 45}m",
            "alertname": name,
            "exp_alerts": [alert(name, POD | labels, *text)],
        }
        for name, (labels, *text) in expected.items()
    ]
    series = list(Fleet(cgroups, at + 45, noise=0).series())
    promtool(tmp_path, {"interval": "1m", "input_series": series, "alert_rule_test": checks})
