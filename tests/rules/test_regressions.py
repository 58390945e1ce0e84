"""TLBMissRegression and IPCRegression on noisy series. Each case is a workload of its own name."""

import math
from dataclasses import replace

import pytest
from cases import Fires, NeverJudged, Quiet, canary, check, rollout
from fleet import Cgroup, Node, ramp, step
from ruler import Ruler

from support.monitoring.servers import PROMETHEUS_2, PROMETHEUS_3, VICTORIAMETRICS

HOUR = 60
DAY = 24 * HOUR
DATA = {"alertname": "TLBMissRegression", "tlb": "data", "severity": "warning"}
INSTRUCTION = DATA | {"tlb": "instruction"}
IPC = {"alertname": "IPCRegression", "severity": "info"}
# Seconds between scrapes, and minutes between evaluations.
INTERVALS = pytest.mark.parametrize(
    ("server", "intervals"),
    [(server, both) for server in (PROMETHEUS_2, PROMETHEUS_3) for both in [(60, 1), (15, 3)]]
    + [(VICTORIAMETRICS, (60, 1))],
    ids=str,
)
IN_GROUPS = [Node("node-6", group="production"), Node("node-7", group="canary", honors_labels=True)]
AMD = Node("node-2", "AuthenticAMD-25-11")


def cron_job(workload, minutes, period, length, **changes):
    starts = range(7, minutes, period)
    return [Cgroup(workload, start, start + length, revision="", **changes) for start in starts]


def test_sampled_counts_are_judged_only_where_there_are_enough(ruler):
    at, end = 2 * HOUR, 8 * HOUR
    # A neighbour with 30 walks per 1,000 instructions, at the least rate of ten samples a second.
    storm = Node("node-4", dtlb_period=1.35e7)
    cases = [
        Quiet([Cgroup(f"small-{n}", cpus=0.025, dtlb=0.1 * n, node=storm)], judged=False)
        for n in range(1, 9)
    ]
    cases.append(Quiet([Cgroup("large", node=storm)]))
    cases.append(
        Fires(DATA, [Cgroup("step", dtlb=step(at, 1, 3), node=storm)], at, at + 45, 6 * HOUR)
    )
    check(ruler, cases, end)


@INTERVALS
def test_regressions_after_two_hours_of_history(tmp_path, server, intervals):
    at = 2 * HOUR
    end = at + 4 * HOUR
    worse = step(at, 1, 3)

    def fires(alert, *cgroups, within=45):
        return Fires(alert, list(cgroups), at, at + within, end)

    restarting = Node("node-3", down=(at + 60, at + 62))
    cases = [
        fires(DATA, Cgroup("step", dtlb=worse)),
        fires(INSTRUCTION, Cgroup("instruction-step", itlb=step(at, 0.2, 0.6))),
        fires(DATA, Cgroup("plain-host.service", dtlb=worse, kubernetes=False)),
        fires(DATA, *rollout("rollout", at, dtlb=3)),
        fires(DATA, *canary("canary", at, dtlb=3), within=60),
        # A lock that made a storm of switches, from a public perf stat measurement.
        fires(
            INSTRUCTION,
            Cgroup(
                "lock",
                itlb=step(at, 0.0091, 0.154),
                dtlb=step(at, 0.170, 0.267),
                ipc=step(at, 0.55, 0.49),
            ),
        ),
        fires(DATA, Cgroup("multiplexed", dtlb=worse, coverage=0.2)),
        *(fires(DATA, Cgroup(f"in-{node.group}", dtlb=worse, node=node)) for node in IN_GROUPS),
        fires(DATA, Cgroup("restart-while-firing", dtlb=worse, node=restarting)),
        fires(DATA, Cgroup("one-model", dtlb=worse), Cgroup("one-model", cpus=20, node=AMD)),
        fires(DATA, Cgroup("twin", dtlb=worse, node=Node(cluster="east"))),
        Quiet([Cgroup("twin", cpus=20, node=Node(cluster="west"))]),
        fires(IPC, Cgroup("ipc-step", ipc=step(at, 1.5, 0.75))),
        fires(IPC, *canary("ipc-canary", at, ipc=0.75), within=60),
        Fires(
            DATA, [Cgroup("fixed", dtlb=step(at, 1, 3, at + 90))], at, at + 45, at + 90, at + 110
        ),
        Fires(DATA, [Cgroup("deleted", end=at + 90, dtlb=worse)], at, at + 45, at + 90, at + 110),
        Fires(DATA, canary("withdrawn", at, end=at + 90, dtlb=3), at, at + 60, at + 90, at + 110),
        Fires(DATA, canary("young-canary", 40, dtlb=3), 40, 100, end),
        Fires(DATA, canary("canary-from-the-start", 0, dtlb=3), 1, 60, end),
        fires(
            DATA,
            Cgroup("promoted", end=at + 90),
            Cgroup("promoted", at, cpus=step(at + 90, 0.05, 1), revision="r2", dtlb=3),
            within=60,
        ),
    ]
    check(Ruler(server, tmp_path), cases, end, *intervals)


@INTERVALS
def test_ordinary_life_is_quiet(tmp_path, server, intervals):
    at = 150
    other = {"cgroup": "(other)", "workload": "(other)"}
    idle = {"cpus": step(at, 1, 0.005), "dtlb": step(at, 1, 10), "ipc": step(at, 1.5, 0.3)}
    uncovered = {"coverage": step(at, 1, 0.02), "dtlb": step(at, 1, 9)}
    cases = [
        Quiet([Cgroup("steady")]),
        Quiet([Cgroup("more-traffic", cpus=step(at, 1, 10))]),
        Quiet([Cgroup("scale-out"), Cgroup("scale-out", start=at, head_start=3600)]),
        Quiet([Cgroup("restart", node=Node("node-3", down=(at, at + 2)))]),
        Quiet([Cgroup("outage", node=Node("node-4", down=(at, at + 20)))]),
        Quiet([Cgroup("spike", dtlb=step(at, 1, 50, at + 8), ipc=step(at, 1.5, 0.2, at + 8))]),
        Quiet([Cgroup("nearly-idle", cpus=0.005, dtlb=step(at, 1, 10))], judged=False),
        Quiet([Cgroup("many-go-idle", **idle) for _ in range(8)], judged=False),
        Quiet(rollout("other-cpu", at, node=AMD, dtlb=4, ipc=0.7), judged=False),
        Quiet(
            [Cgroup("mixed-cpus"), Cgroup("mixed-cpus", cpus=step(at, 0.1, 9), node=AMD, dtlb=5)]
        ),
        *(
            Quiet([Cgroup(f"uncovered-{node.group}", node=node, **uncovered)], judged=False)
            for node in (Node(), *IN_GROUPS)
        ),
        Quiet([Cgroup("negligible", itlb=step(at, 0.001, 0.02), dtlb=step(at, 0.005, 0.05))]),
        Quiet([Cgroup("new", start=at, dtlb=20, ipc=0.3, head_start=40)], judged=False),
        Quiet([Cgroup("new-warming-up", start=60, dtlb=step(75, 0.2, 3))]),
        Quiet([Cgroup("improvement", dtlb=step(at, 3, 1), ipc=step(at, 1, 2))]),
        Quiet(rollout("same-rollout", at)),
        Quiet(rollout("warm-up", at, dtlb=step(at + 15, 5, 1))),
        Quiet(canary("better-canary", at, dtlb=0.3, ipc=3)),
        Quiet(canary("old-revision-lingers", at, share=0.95, dtlb=0.3, ipc=3)),
        Quiet(canary("canary-on-other-cpu", at, dtlb=4, node=AMD)),
        Quiet(
            [
                Cgroup("event-added"),
                Cgroup("event-added", end=at, cpus=9, dtlb=None, node=Node("node-5")),
                Cgroup("event-added", start=at, cpus=9, node=Node("node-5")),
            ]
        ),
        Quiet([Cgroup("(other)", dtlb=step(at, 1, 9), kubernetes=False, labels=other)], False),
        Quiet([Cgroup("session-7.scope", dtlb=step(at, 1, 9), kubernetes=False)], judged=False),
    ]
    check(Ruler(server, tmp_path), cases, at + 90, *intervals)


def test_cron_jobs(ruler):
    at, end = 4 * HOUR, 8 * HOUR
    worse = step(at, 1, 3)
    cases = [
        # Each run is over before its first scrape, so its counters never rise.
        Fires(DATA, cron_job("brief", end, 15, 0.4, dtlb=worse), at, at + 150, end),
        Fires(DATA, cron_job("hourly", end, 60, 3, dtlb=worse), at, at + 150, end),
        Quiet(cron_job("steady", end, 30, 4)),
        Quiet(cron_job("one-odd-run", end, 60, 3, dtlb=step(at, 1, 9, at + 30))),
    ]
    check(ruler, cases, end)


def test_changes_over_a_day(ruler):
    """A daily peak is news on the first day, and quiet from the second."""
    end = DAY + 14 * HOUR

    def nightly(minute):
        return 4 if 10 * HOUR <= (minute + 20 * (minute > DAY)) % DAY < 12 * HOUR else 1

    def daily_wave(minute):
        return 2.5 - 1.5 * math.cos(2 * math.pi * minute / DAY)

    first_day = [Cgroup("nightly-batch", dtlb=nightly), Cgroup("daily-wave", dtlb=daily_wave)]
    creep = Cgroup("creep", dtlb=ramp(DAY, DAY + 12 * HOUR, 1, 5))
    young_creep = replace(creep, workload="young-creep", start=DAY - 2 * HOUR)
    compound = Cgroup("compound-creep", dtlb=lambda m: 5 ** min(1, max(0, m - DAY) / (12 * HOUR)))
    cases = [
        *(Fires(DATA, [c], DAY, DAY + 9 * HOUR, end) for c in (creep, young_creep, compound)),
        Fires(DATA, [Cgroup("step", dtlb=step(DAY, 1, 3))], DAY, DAY + 45, end),
        Quiet([Cgroup("steady")]),
        NeverJudged([Cgroup("three-minutes", start=7, end=10)]),
        *(Quiet([cgroup], since=DAY + HOUR) for cgroup in first_day),
    ]
    check(ruler, cases, end, evaluation_minutes=4)
