"""What `hot` costs its target and its user, beside perf with DWARF call graphs."""

import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from measuring import NO_TOOL, print_goal, print_table, spread

from support.product.exporter import PMUSCOPE
from support.product.profiles import BASKET

HOT, PERF = "pmuscope hot", "perf record and report"
HERTZ = "997"
ROUNDS = 3
SPIN_ROUNDS = 7

# It prints its rounds of work, and when it ended.
SCRIPT = """
import json, re, sys, time
rounds, end = 0, time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    sorted(re.findall("[0-9]+", json.dumps([{"key": str(n) * 9} for n in range(2000)])))
    rounds += 1
print(rounds, time.monotonic())
"""


@dataclass(frozen=True)
class Run:
    printed: list[float]
    ready_at: float
    peak_mb: float
    disk_mb: float


def run(
    tool: str, target: Sequence[str | Path], with_report: bool = True, binary: Path = PMUSCOPE
) -> Run:
    # The distribution's perf has an unwinder. It is spared the slow look-up of inlined calls.
    perf = shutil.which("perf")
    script = {
        NO_TOOL: '"$@"',
        HOT: f'{binary} hot -e cpu-clock -F {HERTZ} -o report --folded=folded -- "$@"',
        PERF: f'{perf} record -q -N -o data -e cpu-clock -F {HERTZ} --call-graph dwarf -- "$@"'
        + (f"; {perf} report -i data --stdio --no-inline >report" if with_report else ""),
    }[tool]
    with tempfile.TemporaryDirectory() as directory:
        # A child of this process would report our own peak, if that is higher.
        command = ["time", "--format=%M", "--output=peak", "sh", "-ec", script, "sh", *target]
        printed = subprocess.check_output(command, cwd=directory)
        ready_at = time.monotonic()
        peak_bytes = 1024 * int(Path(directory, "peak").read_text())
        disk_bytes = sum(file.stat().st_size for file in Path(directory).iterdir())
    return Run(list(map(float, printed.split())), ready_at, peak_bytes / 1e6, disk_bytes / 1e6)


def interleaved_runs(
    target: Sequence[str | Path], rounds: int, with_report: bool
) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {NO_TOOL: [], HOT: [], PERF: []}
    order = random.Random(1)
    for _ in range(rounds):
        for tool in order.sample(list(runs), len(runs)):
            runs[tool].append(run(tool, target, with_report))
    return runs


def python(seconds: int) -> list[str]:
    return ["/usr/bin/python3", "-c", SCRIPT, str(seconds)]


def hot_slowdown() -> None:
    """The time that sampling takes from a loop that reads the clock, under two depths of stack."""
    rows = []
    for name, mode in (("a short stack", "gaps"), ("a stack of 100 KiB", "deep-gaps")):
        runs = interleaved_runs([BASKET, mode, "1500"], SPIN_ROUNDS, with_report=False)
        lost = {tool: [each.printed[0] for each in found] for tool, found in runs.items()}
        rows.append([name, *(spread(values, 2) for values in lost.values())])
        none, ours, theirs = (statistics.median(each) for each in lost.values())
        print_goal(f"With {name}, what hot takes over perf's", (ours - none) / (theirs - none), 1)
    print_table(["% of the time lost", NO_TOOL, HOT, PERF], rows)


def hot_report() -> None:
    """Ten seconds of Debian's python3, and then a hundred."""
    runs = interleaved_runs(python(10), ROUNDS, with_report=True)
    columns = {
        tool: [
            [each.printed[0] for each in found],
            [each.ready_at - each.printed[1] for each in found],
            [each.peak_mb for each in found],
            [each.disk_mb for each in found],
        ]
        for tool, found in runs.items()
    }
    print_table(
        ["", "rounds of work", "seconds to the report", "peak MB", "MB written"],
        [[tool, *(spread(values, 2) for values in found)] for tool, found in columns.items()],
    )
    _, wait, peak, _ = (statistics.median(each) for each in columns[HOT])
    print_goal("The wait over perf's", wait / statistics.median(columns[PERF][1]), 0.2)
    print_goal("Peak MB", peak, 150)
    print_goal("Peak memory of 100 s over that of 10 s", run(HOT, python(100)).peak_mb / peak, 2)
