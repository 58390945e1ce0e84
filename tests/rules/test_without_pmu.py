"""CPUContention and the regressions per CPU-second. Each case is a workload of its own name."""

from functools import partial

import pytest
from cases import Fires, Quiet, canary, check, rollout
from fleet import Cgroup, Fleet, Node, alert, expect, step

AT = 150
END = AT + 75
CONTENTION = {"alertname": "CPUContention", "severity": "warning"}
FAULTS = {"alertname": "PageFaultRegression", "severity": "warning"}
SHOOTDOWNS = {"alertname": "TLBShootdownRegression", "severity": "warning"}
POD = {"namespace": "shop", "container": "app"}


@pytest.mark.parametrize("intervals", [(60, 1), (15, 3)], ids=["60s", "15s"])
def test_faults_and_shootdowns(ruler, intervals):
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
    check(ruler, cases, END, *intervals, figures=["software"])


def test_changes_over_a_week(ruler):
    hour, day = 60, 24 * 60
    at, monday = 6 * hour, 6 * hour + 64 * hour
    week, end = at + 7 * day, at + 7 * day + 3 * hour
    worse = step(at, 8000, 30_000)
    weekend = step(at, 1, 0.001, until=monday)
    sunday = monday - 18 * hour

    def with_chores(minute):
        return 1 if sunday <= minute < sunday + 20 else weekend(minute)

    def with_a_dip(minute):
        return 8000 if 2 * day <= minute < 2 * day + 20 else worse(minute)

    quiet = partial(Quiet, per="cpu_second")
    cases = [
        Fires(FAULTS, [Cgroup("never-mended", faults=worse)], at, at + 48, week, week + 2 * hour),
        Fires(
            FAULTS,
            [Cgroup("mended-late", faults=step(at, 8000, 30_000, until=3 * day))],
            *(at, at + 48, 3 * day, 3 * day + 24),
        ),
        Fires(
            FAULTS, [Cgroup("borderline", faults=step(at, 8000, 16_500))], at, at + 4 * hour, week
        ),
        Fires(
            FAULTS,
            [Cgroup("bad-monday", cpus=weekend, faults=step(monday, 8000, 30_000))],
            *(monday, monday + 48, end),
        ),
        Fires(
            FAULTS,
            [Cgroup("bad-friday", cpus=weekend, faults=step(at - 2 * hour, 8000, 30_000))],
            *(at - 2 * hour, monday + 48, monday + 3 * day),
        ),
        Fires(FAULTS, [Cgroup("dips", faults=with_a_dip)], at, 2 * day + 2 * hour, week),
        quiet(
            [Cgroup("sunday-chores", cpus=with_chores, faults=step(sunday, 20_000, 2000, monday))]
        ),
        quiet([Cgroup("usual-monday", cpus=weekend, faults=20_000)]),
        quiet(canary("old-revision-lingers", at, 0.95, {"faults": 36_000}, faults=12_000)),
    ]
    check(ruler, cases, end, evaluation_minutes=4, figures=["software"])


def test_a_revision_is_old_also_if_it_was_too_idle_to_judge(ruler):
    cgroups = [
        Cgroup("api", cpus=step(40, 0.015, 1)),
        Cgroup("api", start=10, cpus=0.05, revision="r2"),
    ]
    oldest = expect(
        "revision:pmuscope_oldest:info", 60, POD | {"workload": "api", "revision": "r1"}
    )
    series = list(Fleet(cgroups, 60).series())
    ruler.test({"interval": "1m", "input_series": series, "promql_expr_test": [oldest]})


def test_contention(ruler):
    at, end = 20, 70
    noisy = step(at, 0.02, 0.6)
    quiet = partial(Quiet, judged=False)

    def wavering(minute):
        return 0.15 if minute > 25 and minute % 20 >= 14 else 0.4

    cases = [
        Fires(CONTENTION, [Cgroup("victim", waits={"hog": noisy})], at + 15, at + 22, end),
        Fires(CONTENTION, [Cgroup("starved", cpus=0.005, waits={"hog": 50})], 15, 25, end),
        Fires(
            CONTENTION,
            [Cgroup("plain.service", kubernetes=False, waits={"(other)": noisy})],
            *(at + 15, at + 22, end),
        ),
        # It dips under the threshold for six minutes of every twenty.
        Fires(CONTENTION, [Cgroup("wavers", waits={"hog": wavering})], 15, 25, end),
        Fires(CONTENTION, [Cgroup("mended", waits={"hog": step(25, 0.6, 0)})], 15, 22, 25, 46),
        quiet([Cgroup("more-traffic", cpus=step(at, 1, 10), waits={"hog": 0.05, "self": noisy})]),
        quiet([Cgroup("warm-up", waits={"hog": step(at, 0.02, 2, until=at + 8)})]),
        quiet([Cgroup("stays-small", waits={"hog": step(at, 0.01, 0.12)})]),
        quiet([Cgroup("niced-batch", waits={"yielding": 5})]),
        quiet([Cgroup("throttled", waits={"quota": 3, "hog": 0.3})]),
        quiet([Cgroup("replicas", waits={"replicas": 1}) for _ in range(2)]),
        quiet([Cgroup("nearly-idle", cpus=0.002, waits={"hog": 2})]),
    ]
    check(ruler, cases, end, figures=["contention"])


def test_alerts_name_neighbours_and_say_whether_contention_rose(ruler):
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
            "It waits most on node-1. It waits for shop/hog (38%), shop/db (12%).",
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
    ruler.test({"interval": "1m", "input_series": series, "alert_rule_test": checks})
