"""Adds up all that the exporter costs over a minute of each kind of storm.

Throughput is too noisy to show 1%, so the sum is of the kernel's own statistics of the programs,
the cost of their calls and of the timers' interrupts, and the exporter's CPU time. It covers all
CPUs, includes the moments before the storm is noticed, and is held against the budget of one CPU.
"""

import contextlib
import ctypes
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from statistics import median

from measuring import (
    NO_TOOL,
    WITH_COUNTERS,
    Tool,
    cpu_seconds,
    empty_hook,
    interleave,
    print_goal,
    print_table,
)
from redis_cost import redis
from switch_cost import switch_ns

from support.host.cgroups import FOLLOW, Cgroup, own_cgroup
from support.host.processes import BUILD, process_files, running
from support.product.exporter import Exporter, exporter

SECONDS = 60
SCRAPES = 4
Load = Callable[[Cgroup, Cgroup], AbstractContextManager[object]]


@contextlib.contextmanager
def program_statistics() -> Iterator[None]:
    """The kernel times all BPF programs while this descriptor is open, which itself slows them."""
    descriptor = ctypes.CDLL("libbpf.so.1").bpf_enable_stats(0)
    if descriptor < 0:
        raise OSError(-descriptor, "enable the statistics of BPF programs")
    try:
        yield
    finally:
        os.close(descriptor)


def programs(serving: Exporter) -> dict[str, tuple[int, float]]:
    """Calls and seconds by name. A sweep runs in the exporter, and so is part of its CPU time."""
    infos = process_files(serving.process.pid, "fdinfo")
    ids = {int(info.split("prog_id:")[1].split()[0]) for info in infos if "prog_id:" in info}
    shown = json.loads(subprocess.check_output(["bpftool", "--json", "prog", "show"]))
    return {
        program["name"]: (program.get("run_cnt", 0), program.get("run_time_ns", 0) / 1e9)
        for program in shown
        if program["id"] in ids and not program["name"].startswith("sweep")
    }


@dataclass(frozen=True)
class Prices:
    """In seconds."""

    call: float
    interrupt: float


def measure_prices() -> Prices:
    with own_cgroup("bench") as top:
        tools: dict[str, Tool] = {NO_TOOL: contextlib.nullcontext, "hook": empty_hook()}
        load = {"": lambda: median(switch_ns(0.08, top) for _ in range(5))}
        ns = interleave(tools, load, rounds=9)[""]
    call = median(hook - bare for hook, bare in zip(ns["hook"], ns[NO_TOOL], strict=True)) / 1e9
    interrupt = median(float(subprocess.check_output(BUILD / "interrupt_cost")) for _ in range(9))
    print(f"A call costs {call * 1e9:.0f} ns and an interrupt {interrupt * 1e9:.0f} ns.\n")
    return Prices(call, interrupt)


@dataclass(frozen=True)
class Minute:
    used: dict[str, tuple[int, float]]
    exporter_seconds: float
    exact_seconds: float
    switches: float

    def percents(self, prices: Prices) -> list[float]:
        """Of one CPU: in the programs, for calls and interrupts, in the exporter, and in all."""
        calls = sum(count for count, _ in self.used.values())
        ticks = sum(self.used.get(timer, (0, 0))[0] for timer in ("on_tick", "on_queue_timer"))
        parts = [
            sum(seconds for _, seconds in self.used.values()),
            calls * prices.call + ticks * prices.interrupt,
            self.exporter_seconds,
        ]
        return [100 * seconds / SECONDS for seconds in [*parts, sum(parts)]]


def run_a_minute(load: Load, *flags: str) -> Minute:
    with own_cgroup("bench") as top, exporter(FOLLOW, *flags) as serving, program_statistics():
        first, cpu_before = serving.scrape(), cpu_seconds(serving)
        with load(top.child("a"), top.child("b")):
            for _ in range(SCRAPES):
                time.sleep(SECONDS / SCRAPES)
                last = serving.scrape()
            spent = cpu_seconds(serving) - cpu_before
            time.sleep(0.2)  # for the last connection to close
            used = programs(serving)
    names = "pmuscope_exact_seconds_total", "pmuscope_node_context_switches_total"
    return Minute(used, spent, *(last[name] - first[name] for name in names))


def pingpong(cpus: str) -> Load:
    command = [str(BUILD / "pingpong"), cpus, "1000", "8"]
    return lambda a, b: running([*command, a.directory, b.directory])


def workload(*steps: str) -> Load:
    return lambda a, _: running([BUILD / "workload", "pin=1", a.join, *steps])


@contextlib.contextmanager
def with_bursts(a: Cgroup, b: Cgroup) -> Iterator[None]:
    with pingpong("1")(a, b), workload("bursts=100000")(a.child("neighbour"), b):
        yield


@contextlib.contextmanager
def redis_under_load(a: Cgroup, _: Cgroup) -> Iterator[None]:
    with redis(a) as port:
        client = ["redis-benchmark", "-p", port, "-t", "get", "-q", "-n", "1000000000"]
        with running(["taskset", "-c", "0", *client]):
            yield


def moves(a: Cgroup, b: Cgroup) -> AbstractContextManager[object]:
    return workload(f"moves={a.directory}/cgroup.procs,{b.directory}/cgroup.procs")(a, b)


def print_minutes(minutes: dict[str, Minute], prices: Prices) -> None:
    header = ["% of one CPU", "programs", "calls", "exporter", "all", "switches/s", "% exact"]
    rows = [
        [
            name,
            *(f"{percent:.3f}" for percent in minute.percents(prices)),
            f"{minute.switches / SECONDS:.0f}",
            f"{100 * minute.exact_seconds / SECONDS:.0f}",
        ]
        for name, minute in minutes.items()
    ]
    print_table(header, rows)


def switch_ceiling() -> None:
    """All costs over a minute of each switch storm, with default flags and with two counters."""
    prices = measure_prices()
    loads = {
        "ping-pong on one CPU": pingpong("1"),
        "ping-pong across CPUs": pingpong("1,0"),
        "ping-pong and bursts": with_bursts,
        "Redis": redis_under_load,
        "1,000 runnable threads": workload("threads=1000", "spin=1000"),
    }
    minutes = {}
    for name, load in loads.items():
        minutes[name] = run_a_minute(load)
        minutes[f"{name}, with counters"] = run_a_minute(load, WITH_COUNTERS)
    print_minutes(minutes, prices)
    print_goal("most %", max(minute.percents(prices)[-1] for minute in minutes.values()), 1)


def life_ceiling() -> None:
    """All costs over a minute of renames, moves or forks, with two counters."""
    prices = measure_prices()
    loads = {
        "renames": workload("renames=1000"),
        "moves": moves,
        "forks": workload("names=100000000"),
        "execs": workload("forks=100000000", "exec=/bin/true"),
    }
    minutes = {name: run_a_minute(load, WITH_COUNTERS) for name, load in loads.items()}
    print_minutes(minutes, prices)
    rows = [
        [name, program, f"{calls / SECONDS:.0f}", f"{1e9 * (seconds / calls + prices.call):.0f}"]
        for name, minute in minutes.items()
        for program, (calls, seconds) in minute.used.items()
        if calls > 100 * SECONDS
    ]
    print_table(["storm", "program", "calls a second", "ns for each"], rows)
    for name in ("renames", "moves"):
        print_goal(f"% under {name}", minutes[name].percents(prices)[-1], 1)
