"""A made-up fleet, turned into the series that its exporters would publish. Times are minutes."""

import json
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

RETENTION = 5
HERTZ = 3e9

Curve = float | Callable[[float], float]


def step(at: float, before: float, after: float, until: float = math.inf) -> Curve:
    return lambda minute: after if at <= minute < until else before


def ramp(start: float, end: float, before: float, after: float) -> Curve:
    return lambda minute: before + (after - before) * min(1, max(0, minute - start) / (end - start))


@dataclass(frozen=True)
class Node:
    instance: str = "node-1"
    cpu_model: str = "GenuineIntel-6-8F"
    job: str = "monitoring/counters"
    cluster: str = ""
    down: tuple[float, float] = (math.inf, math.inf)
    """After this stretch the exporter counts from 0 again."""
    dtlb_period: float = 0
    """Data TLB walks that one sample stands for; 0 if they are counted exactly."""
    huge_pages_off_at: float = math.inf
    group: str = ""
    """A label of the target, which has the name of one of the exporter's."""
    honors_labels: bool = False

    def labels(self) -> dict[str, str]:
        return {
            "cluster": self.cluster,
            "job": self.job,
            "instance": self.instance,
            "group": self.group,
        }

    def first_group(self) -> dict[str, str]:
        return {"exported_group" if self.group and not self.honors_labels else "group": "0"}

    def is_down(self, minute: float) -> bool:
        return self.down[0] <= minute < self.down[1]


@dataclass(frozen=True)
class Cgroup:
    workload: str
    start: float = 0
    end: float = math.inf
    cpus: Curve = 1
    ipc: Curve = 1.5
    itlb: Curve = 0.2
    """Walks per 1,000 instructions."""
    dtlb: Curve | None = 1
    """None where the node does not count them."""
    coverage: Curve = 1
    cycles_per_walk: float = 0
    """Of the data TLB. 0 where walk cycles are not counted, as with the default events."""
    faults: Curve | None = None
    """Per CPU-second. These and the rest are None where a case has no use for them."""
    shootdowns: Curve | None = None
    waits: dict[str, Curve] = field(default_factory=dict)
    """Seconds for each second of CPU time, by cause or else by the neighbour's workload."""
    functions: dict[str, dict[str, Curve]] = field(default_factory=dict)
    """By stem, the share of each function. The rest is (other)."""
    huge_share: Curve | None = None
    revision: str = "r1"
    node: Node = Node()
    kubernetes: bool = True
    head_start: float = 0
    """Seconds of its first work that its counters already hold when they appear."""
    labels: dict[str, str] = field(default_factory=dict)

    def names(self, index: int) -> dict[str, str]:
        names = {"cgroup": f"/system.slice/{self.workload}", "workload": self.workload}
        if self.kubernetes:
            names |= {"cgroup": f"/kubepods/{index}", "pod": f"pod-{index}"}
            names |= {"namespace": "shop", "container": "app"}
        return self.node.labels() | names | self.labels

    def work(self, minute: float, noise: Callable[[str], float]) -> dict[str, float]:
        """Events per second, by stem."""

        def now(curve: Curve) -> float:
            return curve(minute) if callable(curve) else curve

        cpus = now(self.cpus) * noise("cpus")
        instructions = cpus * HERTZ * now(self.ipc) * noise("ipc") ** 0.3
        rates = {
            "cpu_seconds": cpus,
            "counted_seconds": cpus * now(self.coverage),
            "cycles": cpus * HERTZ,
            "instructions": instructions,
            "itlb_walks": instructions / 1000 * now(self.itlb) * noise("itlb"),
        }
        if self.dtlb is not None:
            rates["dtlb_walks"] = instructions / 1000 * now(self.dtlb) * noise("dtlb")
        if self.cycles_per_walk:
            rates["dtlb_walk_cycles"] = rates["dtlb_walks"] * self.cycles_per_walk
        for stem, curve in [("page_faults", self.faults), ("tlb_shootdowns", self.shootdowns)]:
            if curve is not None:
                rates[stem] = cpus * now(curve) * noise(stem)
        if self.waits:
            waits = {key: cpus * now(curve) * noise(key) for key, curve in self.waits.items()}
            rates |= waits | {"runqueue_wait_seconds": sum(waits.values())}
        for stem, functions in self.functions.items():
            shares = {name: now(curve) for name, curve in functions.items()}
            shares["(other)"] = 1 - sum(shares.values())
            rates |= {f"{stem} in {name}": rates[stem] * share for name, share in shares.items()}
        return rates

    def series_of(self, key: str) -> tuple[str, dict[str, str]]:
        """The middle of the metric's name and the further labels for a key of `work`."""
        stem, _, function = key.partition(" in ")
        if function:
            return f"function_{stem}", {"function": function}
        if key not in self.waits:
            return f"cgroup_{key}", self.node.first_group() if key == "counted_seconds" else {}
        if key in ("quota", "self", "yielding", "other"):
            return "cgroup_delayed_seconds", {"cause": key}
        by = {"by_cgroup": f"/{key}", "by_workload": key}
        by["by_namespace"] = "shop" if self.kubernetes else ""
        return "cgroup_delayed_seconds", {"cause": "contention"} | by


class Noise:
    """A factor around 1: jitter from one scrape to the next, on a drift that lasts ten minutes."""

    def __init__(self, seed: str, size: float, minutes_per_sample: float) -> None:
        self._random, self._size = random.Random(seed), size
        self._memory = math.exp(-minutes_per_sample / 10)
        self._drift: dict[str, float] = {}

    def __call__(self, name: str) -> float:
        push = self._random.gauss(0, self._size / 2 * math.sqrt(1 - self._memory**2))
        self._drift[name] = self._drift.get(name, 0) * self._memory + push
        return math.exp(self._drift[name] + self._random.gauss(0, self._size))

    def count(self, mean: float) -> int:
        """A number of chance events."""
        events = 0
        while (mean := mean - self._random.expovariate(1)) > 0:
            events += 1
        return events


def selector(name: str, labels: dict[str, str]) -> str:
    return f"{name}{{{','.join(f'{k}={json.dumps(v)}' for k, v in labels.items() if v)}}}"


def series(name: str, labels: dict[str, str], values: Sequence[float | None]) -> dict[str, str]:
    """None is a scrape without the series. As in Prometheus, the first of them marks it stale."""
    words = [
        f"{value:.3f}" if value is not None else "_" if before is None else "stale"
        for before, value in zip([None, *values], values, strict=False)
    ]
    return {"series": selector(name, labels), "values": " ".join(words)}


@dataclass
class Fleet:
    cgroups: Sequence[Cgroup]
    minutes: int
    scrape_seconds: int = 60
    noise: float = 0.2

    def times(self) -> list[float]:
        scrapes = self.minutes * 60 // self.scrape_seconds + 1
        return [index * self.scrape_seconds / 60 for index in range(scrapes)]

    def series(self) -> Iterator[dict[str, str]]:
        for index, cgroup in enumerate(self.cgroups):
            yield from self._cgroup_series(index, cgroup)
        for node in dict.fromkeys(cgroup.node for cgroup in self.cgroups):
            up = [None if node.is_down(minute) else 1 for minute in self.times()]
            labels = node.labels()
            yield series("pmuscope_node_info", labels | {"cpu_model": node.cpu_model}, up)
            yield series("pmuscope_node_cpu_seconds_total", labels, up)
            yield series(
                "pmuscope_event_info", labels | {"event": "cycles"} | node.first_group(), up
            )
            period = [one and node.dtlb_period for one in up]
            yield series("pmuscope_sampling_period", labels | {"event": "dtlb_walks"}, period)
            for mode in ("always", "never"):
                holds = [(m >= node.huge_pages_off_at) == (mode == "never") for m in self.times()]
                values = [one if now else None for one, now in zip(up, holds, strict=True)]
                yield series("pmuscope_node_huge_page_info", labels | {"enabled": mode}, values)
            # It stands still, as in a storm of switches.
            yield series("pmuscope_exact_seconds_total", labels, up)

    def _cgroup_series(self, index: int, cgroup: Cgroup) -> Iterator[dict[str, str]]:
        interval = self.scrape_seconds / 60
        noise = Noise(f"{cgroup.workload} {index}", self.noise, interval)
        first = cgroup.work(cgroup.start, noise)
        totals = {stem: rate * cgroup.head_start for stem, rate in first.items()}
        scrapes: list[dict[str, float]] = []
        for minute in self.times():
            since = max(minute - interval, cgroup.start)
            if (seconds := 60 * (min(minute, cgroup.end) - since)) > 0:
                rates = cgroup.work(since, noise)
                if period := cgroup.node.dtlb_period:
                    samples = noise.count(rates["dtlb_walks"] * seconds / period)
                    rates["dtlb_walks"] = samples * period / seconds
                totals = {stem: totals[stem] + rates[stem] * seconds for stem in totals}
            if cgroup.node.is_down(minute):
                totals = dict.fromkeys(totals, 0)
            exported = cgroup.start < minute <= cgroup.end + RETENTION
            scrapes.append(totals if exported and not cgroup.node.is_down(minute) else {})

        names = cgroup.names(index)
        for key in totals:
            stem, more = cgroup.series_of(key)
            yield series(f"pmuscope_{stem}_total", names | more, [s.get(key) for s in scrapes])
        if (share := cgroup.huge_share) is not None:
            for kind, curve in [("anon", 1), ("anon_huge", share)]:
                parts = [curve(m) if callable(curve) else curve for m in self.times()]
                sizes = [1e9 * part if s else None for part, s in zip(parts, scrapes, strict=True)]
                yield series(f"pmuscope_cgroup_memory_{kind}_bytes", names, sizes)
        names["revision"] = cgroup.revision if cgroup.kubernetes else ""
        yield series("pmuscope_cgroup_info", names, [1 if s else None for s in scrapes])


def expect(expression: str, minute: float, *rows: dict[str, str]) -> dict[str, object]:
    """A check that the expression finds exactly these label sets."""
    samples = [{"labels": selector("", labels), "value": 1} for labels in rows]
    # vmalert adds that label.
    expression = f"group without (alertgroup) ({expression})"
    return {"expr": expression, "eval_time": f"{minute}m", "exp_samples": samples}


def alert(name: str, labels: dict[str, str], summary: str, description: str) -> dict[str, object]:
    """An alert as promtool expects it."""
    annotations = {"summary": summary, "description": description}
    annotations["runbook_url"] = f"docs/runbook.md#{name.lower()}"
    return {"exp_labels": labels, "exp_annotations": annotations}
