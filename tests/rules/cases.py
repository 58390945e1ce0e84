"""Workloads that must fire an alert or stay quiet, and how they are checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fleet import Cgroup, Fleet, expect, step
from ruler import Ruler

Checks = Iterator[dict[str, object]]


@dataclass
class Fires:
    """This alert alone fires: not before `after`, and without a break from `by` to `until`."""

    alert: dict[str, str]
    cgroups: list[Cgroup]
    after: int
    by: int
    until: int
    resolved_by: int | None = None

    def checks(self, minutes: int, evaluation_minutes: int) -> Checks:
        cgroup = self.cgroups[0]
        names = cgroup.names(0)
        labels = {key: names.get(key, "") for key in ("cluster", "namespace", "container")}
        labels |= self.alert | {"workload": cgroup.workload, "alertstate": "firing"}
        alerts = firing(cgroup)
        length = self.until - self.by
        yield expect(f"count_over_time({alerts}[{self.after}m])", self.after)
        yield expect(alerts, self.by, labels)
        unbroken = f"count_over_time({alerts}[{length}m]) >= {length // evaluation_minutes}"
        yield expect(unbroken, self.until, labels)
        yield expect(f"count_over_time({alerts}[{minutes}m])", minutes, labels)
        if self.resolved_by:
            yield expect(f"count_over_time({alerts}[{minutes - self.resolved_by}m])", minutes)


@dataclass
class Quiet:
    """Nothing fires. If `judged`, that is not for want of a comparison."""

    cgroups: list[Cgroup]
    judged: bool = True
    since: int = 0
    per: str = "kilo_instruction"

    def checks(self, minutes: int, _evaluation_minutes: int) -> Checks:
        cgroup = self.cgroups[0]
        yield expect(f"count_over_time({firing(cgroup)}[{minutes - self.since}m])", minutes)
        if self.judged:
            both = " and ".join(
                f"workload:pmuscope_events:{kind}_per_{self.per}{scope(cgroup)}"
                for kind in ("recent", "baseline")
            )
            yield expect(f"count({both})", minutes, {})


@dataclass
class NeverJudged:
    """It has no baseline at any time."""

    cgroups: list[Cgroup]

    def checks(self, minutes: int, _evaluation_minutes: int) -> Checks:
        ours = scope(self.cgroups[0])
        yield expect(
            f"count(count_over_time(revision:pmuscope_cpu_seconds:rate{ours}[{minutes}m]))",
            minutes,
            {},
        )
        baseline = f"workload:pmuscope_events:baseline_per_kilo_instruction{ours}"
        yield expect(f"count_over_time({baseline}[{minutes}m])", minutes)


def scope(cgroup: Cgroup, more: str = "") -> str:
    return f'{{workload="{cgroup.workload}",cluster="{cgroup.node.cluster}"{more}}}'


def firing(cgroup: Cgroup) -> str:
    return "ALERTS" + scope(cgroup, ',alertstate="firing"')


def check(
    ruler: Ruler,
    cases: Sequence[Fires | Quiet | NeverJudged],
    minutes: int,
    scrape_seconds: int = 60,
    evaluation_minutes: int = 1,
    figures: Sequence[str] = ("software", "workloads"),
) -> None:
    fleet = Fleet([c for case in cases for c in case.cgroups], minutes, scrape_seconds)
    test: dict[str, object] = {
        "interval": f"{scrape_seconds}s",
        "input_series": list(fleet.series()),
        "promql_expr_test": [c for case in cases for c in case.checks(minutes, evaluation_minutes)],
    }
    ruler.test(test, evaluation_minutes, [*figures, "baselines", "regressions"])


def rollout(
    workload: str, at: int, before: dict[str, Any] | None = None, **changes: Any
) -> list[Cgroup]:
    """Every pod is replaced. The new ones have counted for a while when they are first seen."""
    old = [Cgroup(workload, end=at + delay, **before or {}) for delay in (1, 3)]
    new: dict[str, Any] = {"revision": "r2", "head_start": 40} | changes
    return old + [Cgroup(workload, start=at + delay, **new) for delay in (0, 2)]


def canary(
    workload: str,
    at: int,
    share: float = 0.05,
    before: dict[str, Any] | None = None,
    **changes: Any,
) -> list[Cgroup]:
    return [
        Cgroup(workload, cpus=step(at, 1, 1 - share), **before or {}),
        Cgroup(workload, start=at, cpus=share, revision="r2", **changes),
    ]
