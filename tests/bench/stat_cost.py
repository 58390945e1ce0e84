"""What `stat` and a tracepoint cost the command that is counted, beside `perf stat`."""

import random
import statistics
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from measuring import NO_TOOL, print_goal, print_table, spread

from support.host.cgroups import own_cgroup
from support.host.processes import BUILD, output_of
from support.product.exporter import PMUSCOPE
from support.product.tracefs import WITH_TRACEFS

Command = Sequence[str | Path]

ROUNDS = 21
STAT, PERF_STAT = "pmuscope stat", "perf stat"

# The command is timed from inside, so that neither tool's start and end are in its time.
TIMED = """
import subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], check=True)
print(time.monotonic() - start)
"""


def timed(*command: str | Path) -> Command:
    return [sys.executable, "-c", TIMED, *command]


def seconds_by_tool(
    tools: Mapping[str, Command], load: Command, rounds: int = ROUNDS
) -> dict[str, list[float]]:
    """A load prints its seconds, or its switches and seconds, which give the time of one."""
    results: dict[str, list[float]] = {tool: [] for tool in tools}
    order = random.Random(1)
    for _ in range(rounds):
        for tool in order.sample(list(tools), len(tools)):
            printed = [float(word) for word in output_of(*tools[tool], *load).split()]
            results[tool].append(printed[0] if len(printed) == 1 else printed[1] / printed[0])
    return results


def ratios(above: Sequence[float], below: Sequence[float]) -> list[float]:
    return [one / other for one, other in zip(above, below, strict=True)]


def stat_loads(cgroup: Path) -> dict[str, Command]:
    return {
        "computes": timed("awk", "BEGIN { for (i = 0; i < 2e7; i++) n += i }"),
        "forks": timed(BUILD / "workload", "pin=1", "forks=4000", "faults=1"),
        "switches between processes": [BUILD / "pingpong", "1", "0.7", "0", cgroup, cgroup],
        "switches between threads": [BUILD / "pingpong", "1", "0.7", "0", cgroup],
    }


def stat_cost() -> None:
    """A command's own time under each tool with its default events, over that with no tool."""
    tools: dict[str, Command] = {
        NO_TOOL: [],
        STAT: [PMUSCOPE, "stat", "--"],
        PERF_STAT: ["/usr/bin/perf", "stat", "--"],
    }
    rows = []
    with own_cgroup("stat") as cgroup:
        for name, load in stat_loads(cgroup.directory).items():
            seconds = seconds_by_tool(tools, load)
            against_perf = ratios(seconds[STAT], seconds[PERF_STAT])
            slowed = [ratios(seconds[tool], seconds[NO_TOOL]) for tool in (STAT, PERF_STAT)]
            rows.append([name, *(spread(each, 3) for each in (*slowed, against_perf))])
            print_goal(f"It {name}: stat over perf stat", statistics.median(against_perf), 1)
    print_table(["A command that", STAT, PERF_STAT, "ours over perf's"], rows)


def tracepoint_cost() -> None:
    """What a tracepoint that is open on every CPU adds to each system call of dd."""
    calls = 2_000_000
    counting: Command = [*WITH_TRACEFS, PMUSCOPE, "stat", "-a", "-e"]
    tools: dict[str, Command] = {
        NO_TOOL: [],
        "one that each call hits": [*counting, "raw_syscalls:sys_enter", "--"],
        "one of another call": [*counting, "syscalls:sys_enter_fdatasync", "--"],
    }
    copy = ["dd", "if=/dev/zero", "of=/dev/null", "bs=1", f"count={calls // 2}", "status=none"]
    seconds = seconds_by_tool(tools, timed(*copy))
    bare = seconds.pop(NO_TOOL)
    print_table(
        ["Tracepoint", "ns added to a call"],
        [
            [tool, spread([(a - b) * 1e9 / calls for a, b in zip(each, bare, strict=True)])]
            for tool, each in seconds.items()
        ],
    )
