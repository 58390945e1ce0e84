"""All that a fleet's exporters publish with default flags, and the rules' history, in a server."""

import contextlib
import functools
import hashlib
import random
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from support.host.http import get
from support.monitoring import remote_write
from support.monitoring.prometheus import Prometheus, prometheus
from support.monitoring.servers import VICTORIAMETRICS, program
from support.monitoring.victoriametrics import victoriametrics

SCRAPE_SECONDS = 30
NEIGHBOURS = 3

# Per CPU-second.
_SOFTWARE = {"cpu_seconds": 1, "runqueue_wait_seconds": 0.1, "context_switches": 4000}
_SOFTWARE |= {"page_faults": 12_000, "major_faults": 1}
_HARDWARE = {"cycles": 3e9, "instructions": 4.5e9, "itlb_walks": 9e5, "dtlb_walks": 4.5e6}
_NOT_BY_PROCESS = {"preemptions": 300, "system_seconds": 0.2}
_CAUSES = {"quota": 0.01, "self": 0.03, "yielding": 0.01, "other": 0.02}
_MEMORY = ("anon", "anon_huge", "file_huge", "shared_huge", "page_table")

Labels = dict[str, str]
Series = tuple[str, Labels, float]
"""A name, its labels, and a counter's rate or a gauge's value."""


@dataclass(frozen=True)
class Container:
    workload: str
    namespace: str = ""
    """Empty for a service that is in no pod."""
    revision: str = ""
    cpus: float = 0.5
    faults: float = 1
    """A factor on the usual page faults."""
    pid: str = ""
    function: str = ""
    """Where its CPU time goes, if it is profiled."""

    def labels(self, node: str) -> Labels:
        if not self.namespace:
            return {"cgroup": f"/system.slice/{self.workload}", "workload": self.workload}
        own = hashlib.sha256(f"{node} {self.workload} {self.revision}".encode()).hexdigest()
        pod = f"kubepods-burstable.slice/kubepods-burstable-pod{own[:36]}.slice"
        return {
            "cgroup": f"/kubepods.slice/{pod}/cri-containerd-{own}.scope",
            "namespace": self.namespace,
            "workload": self.workload,
            "pod": f"{self.workload}-{self.revision}-{own[:5]}",
            "container": "app",
        }


@dataclass(frozen=True)
class Node:
    instance: str
    containers: Sequence[Container]
    cluster: str = ""
    cpu_model: str = "GenuineIntel-6-8F"
    has_pmu: bool = True

    def series(self) -> Iterator[Series]:
        """Without the target's labels."""
        names = [container.labels(self.instance) for container in self.containers]
        for index, container in enumerate(self.containers):
            others = (names[index + 1 :] + names[:index])[:NEIGHBOURS]
            yield from self._of_container(container, names[index], others)
        yield from self._of_node()

    def target(self) -> Labels:
        return {"cluster": self.cluster, "job": "pmuscope", "instance": self.instance}

    def _events(self) -> dict[str, float]:
        return _SOFTWARE | (_HARDWARE if self.has_pmu else {})

    def _of_container(self, of: Container, own: Labels, others: list[Labels]) -> Iterator[Series]:
        for stem, rate in (self._events() | _NOT_BY_PROCESS).items():
            rate *= of.cpus * (of.faults if stem == "page_faults" else 1)
            yield f"pmuscope_cgroup_{stem}_total", own, rate
            if stem not in _NOT_BY_PROCESS:
                yield f"pmuscope_process_{stem}_total", own | {"comm": "app", "pid": of.pid}, rate
        if self.has_pmu:
            yield "pmuscope_cgroup_counted_seconds_total", own | {"group": "0"}, of.cpus
        if of.function:
            yield "pmuscope_function_cpu_seconds_total", own | {"function": of.function}, of.cpus
        delayed = "pmuscope_cgroup_delayed_seconds_total"
        for cause, rate in _CAUSES.items():
            yield delayed, own | {"cause": cause}, rate * of.cpus
        for other in others:
            by = {f"by_{key}": other.get(key, "") for key in ("cgroup", "namespace", "workload")}
            yield delayed, own | by | {"cause": "contention"}, 0.01 * of.cpus
        for kind in _MEMORY:
            yield f"pmuscope_cgroup_memory_{kind}_bytes", own, 2e8 if kind == "anon" else 1e7
        for kind in ("faults", "collapses"):
            yield f"pmuscope_cgroup_huge_page_{kind}_total", own, 0.1
        yield "pmuscope_cgroup_start_time_seconds", own, 1.7e9
        yield "pmuscope_cgroup_info", own | {"revision": of.revision}, 1

    def _of_node(self) -> Iterator[Series]:
        cpus = sum(container.cpus for container in self.containers)
        for stem, rate in (_SOFTWARE | _HARDWARE | _NOT_BY_PROCESS).items():
            if self.has_pmu or stem not in _HARDWARE:
                yield f"pmuscope_node_{stem}_total", {}, rate * cpus
                group = "0" if stem in _HARDWARE else ""
                yield "pmuscope_event_info", {"event": stem, "group": group}, 1
                yield "pmuscope_event_available", {"event": stem}, 1
            else:
                yield "pmuscope_event_available", {"event": stem, "reason": "no_pmu"}, 0
        if self.has_pmu:
            yield "pmuscope_node_counted_seconds_total", {"group": "0"}, cpus
            for stem in _HARDWARE:
                yield "pmuscope_sampling_period", {"event": stem}, 0
        for table in ("kernel", "thread", "cgroup", "process"):
            yield "pmuscope_overflow_total", {"table": table}, 0
        yield "pmuscope_node_info", {"cpu_model": self.cpu_model}, 1
        yield "pmuscope_node_huge_page_info", {"enabled": "always"}, 1
        yield "pmuscope_node_huge_page_fallbacks_total", {}, 0.1
        gauges = {"up": 1, "pmuscope_build_info": 1, "pmuscope_cpus": 32}
        gauges["process_resident_memory_bytes"] = 20 << 20
        rates = {"pmuscope_exact_seconds_total": 1, "pmuscope_overhead_seconds_total": 0.04}
        for name, value in (gauges | rates | {"process_cpu_seconds_total": 0.002}).items():
            yield name, {}, value


@contextlib.contextmanager
def empty_store(server: str, config: dict[str, Any] | None = None) -> Iterator[Prometheus]:
    """A server that takes history in any order of series."""
    if server == VICTORIAMETRICS:
        with victoriametrics({}) as store:
            yield store
        return
    flags = ["--web.enable-remote-write-receiver", "--web.enable-lifecycle"]
    # One head block holds it all.
    flags += [f"--storage.tsdb.{end}-block-duration=4d" for end in ("min", "max")]
    with prometheus(config or {}, command=[program(server, "prometheus"), *flags]) as store:
        yield store


@dataclass(frozen=True)
class History:
    """Writes series that end at `now`."""

    store: Prometheus
    server: str
    now: int

    def scraped(self, node: Node, minutes: int, longer: Labels | None = None) -> None:
        """The node's own series, and those with the `longer` labels, go back three hours."""

        def start(labels: Labels) -> int:
            is_long = "cgroup" not in labels or (longer and longer.items() <= labels.items())
            return self.now - 60 * (190 if is_long else minutes)

        self._write(node, start, self.now)

    def scraped_on(self, node: Node, until: int) -> None:
        """Prometheus takes samples from up to ten minutes ahead of its clock."""
        self._write(node, lambda _: self.now + SCRAPE_SECONDS, until)

    def _write(self, node: Node, start: Callable[[Labels], int], end: int) -> None:
        series = (
            remote_write.encoded_labels({"__name__": name} | node.target() | labels)
            + _scrapes(name.endswith("_total"), value, start(labels), end, self.now - 86_400)
            for name, labels, value in node.series()
        )
        remote_write.write(self.store.url, series)

    def recorded(self, groups: Sequence[Any], regressed: Collection[str] = ()) -> None:
        """Evaluates each rule once, and writes its result as the past of a steady fleet.

        The `regressed` workloads had a third of their events until an hour ago.
        """
        texts = " ".join(rule["expr"] for group in groups for rule in group["rules"])
        read_for_a_day = set(re.findall(r"([\w:]+)(?:\{[^}]*\})?\[(?:1440m\]|2h\] offset)", texts))
        for group in groups:
            step = 60 * int(group["interval"][:-1])
            for rule in (rule for rule in group["rules"] if "record" in rule):
                self.flush()
                name = rule["record"]
                minutes = 1500 if name in read_for_a_day else 10 if "cgroup:" in name else 190
                rows = self.store.api("query", query=rule["expr"], time=str(self.now))["result"]
                own = rule.get("labels", {}) | {"__name__": name}
                series = []
                for row in rows:
                    value = float(row["value"][1])
                    # Rounded, most series share their samples.
                    value = value if value > 1e9 else float(f"{value:.3g}")
                    rose = name in read_for_a_day and row["metric"]["workload"] in regressed
                    samples = _rounds(value, minutes, step, self.now, rose)
                    series.append(remote_write.encoded_labels(row["metric"] | own) + samples)
                remote_write.write(self.store.url, series)
        self.flush()

    def flush(self) -> None:
        if self.server == VICTORIAMETRICS:
            get(f"{self.store.url}/internal/force_flush")


@functools.cache
def _scrapes(is_counter: bool, value: float, start: int, end: int, zero: int) -> bytes:
    times = range(start, end + 1, SCRAPE_SECONDS)
    return remote_write.encoded_samples(
        (time, value * (time - zero) if is_counter else value) for time in times
    )


@functools.cache
def _rounds(value: float, minutes: int, step: int, end: int, rose: bool) -> bytes:
    """Adds noise so that quantiles must sort, except to times, the value 1 and the last round."""
    noise = random.Random(1)
    spread = 0 if value == 1 or value > 1e9 else 0.01
    times = range(end - 60 * minutes // step * step, end + 1, step)
    return remote_write.encoded_samples(
        (
            time,
            value
            * noise.gauss(1, spread * (time < end))
            / (3 if rose and time < end - 3600 else 1),
        )
        for time in times
    )
