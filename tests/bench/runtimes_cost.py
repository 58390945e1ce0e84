"""What naming the functions of Python, Java, Node, PHP and Ruby costs."""

import contextlib
import mmap
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from measuring import print_goal, print_table, spread
from profile_goals import profile_beside
from profile_loads import own_processes, pinned

from support.host.cgroups import own_cgroup
from support.host.processes import output_of, running, wait_for
from support.product.exporter import PMUSCOPE
from support.product.runtime_loads import runtime_loads

HERTZ = 100
SPY_SECONDS = 3  # py-spy cannot keep the rate, and takes four times as long for these samples
SPY_ROUNDS = 2

# All but one of its threads wait, 20 calls deep, as a server's do. That one counts its work.
THREADS = """
import mmap, os, sys, threading
counter = memoryview(mmap.mmap(os.open(sys.argv[1], os.O_RDWR), 8)).cast("Q")
def nested(depth, function): return nested(depth - 1, function) if depth else function()
def work():
    while True:
        sorted(str(n) for n in range(300))
        counter[0] += 1
for _ in range(99): threading.Thread(target=nested, args=(20, threading.Event().wait)).start()
nested(20, work)
"""


def profile_runtimes() -> None:
    """Flask, javac, TypeScript, PHP-Parser and RDoc keep two CPUs busy."""
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        top = stack.enter_context(own_processes("runtimes"))
        cgroups = {}
        for name, command in runtime_loads(scratch).items():
            cgroups[name] = top.child(name)
            stack.enter_context(running(pinned(cgroups[name], *command)))
        profile_beside(cgroups, least_rate=40)


def beside_py_spy() -> None:
    """`hot` and py-spy sample a Python program with 100 threads, 100 times a second."""
    with (
        tempfile.NamedTemporaryFile() as file,
        mmap.mmap(file.fileno(), file.truncate(8)) as counter,
        running(["taskset", "-c", "0", "/usr/bin/python3", "-c", THREADS, file.name]) as target,
    ):

        def done() -> int:
            return int.from_bytes(counter[:8], "little")

        def run(command: Sequence[str | Path]) -> tuple[float, float]:
            """The tool's CPU seconds, and the target's work in a second."""
            with own_cgroup("tool") as cgroup:
                before, began = done(), time.monotonic()
                output_of(*cgroup.around("taskset", "-c", "1", *command))
                return cgroup.cpu_seconds(), (done() - before) / (time.monotonic() - began)

        wait_for(done, "the program to work")
        pid, seconds = str(target.pid), str(SPY_SECONDS)
        spy = ["py-spy", "record", "-p", pid, "-d", seconds, f"-r{HERTZ}", "-fraw", "-o/dev/null"]
        tools: dict[str, Sequence[str | Path]] = {
            "no tool": ["sleep", seconds],
            "hot": [PMUSCOPE, "hot", "-p", pid, f"--duration={seconds}s", "-F", str(HERTZ)],
            "py-spy": spy,
            "py-spy --nonblocking": [*spy, "--nonblocking"],
        }
        rounds = [
            {name: run(command) for name, command in tools.items()} for _ in range(SPY_ROUNDS)
        ]

    costs = {name: [each[name][0] for each in rounds] for name in tools}
    losses = {
        name: [100 - 100 * each[name][1] / each["no tool"][1] for each in rounds] for name in tools
    }
    print_table(
        ["", "CPU seconds of the tool", "% of the target's work lost"],
        [[name, spread(costs[name], 2), spread(losses[name], 1)] for name in list(tools)[1:]],
    )
    best = min(statistics.median(costs[name]) for name in tools if "spy" in name)
    print_goal("CPU time over py-spy's", statistics.median(costs["hot"]) / best, 0.5)
    ours, theirs = (statistics.median(losses[name]) for name in ("hot", "py-spy"))
    print_goal("Percent of the target's work lost", ours, round(theirs, 1))
