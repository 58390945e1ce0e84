"""What counting costs a real server."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from math import sqrt
from statistics import mean, stdev

from measuring import NO_TOOL, interleave, peers, pmuscope, print_goal, print_table, spread

from support.host.cgroups import Cgroup, own_cgroup
from support.host.processes import free_port, running, wait_for


@contextlib.contextmanager
def redis(cgroup: Cgroup) -> Iterator[str]:
    """A server on CPU 1. Gives its port."""
    port = str(free_port())
    server = ["taskset", "-c", "1", "redis-server", "--bind", "127.0.0.1", "--port", port]
    with running([*server, "--save", ""]) as process:
        (cgroup.directory / "cgroup.procs").write_text(str(process.pid))
        ping = ["redis-cli", "-p", port, "ping"]
        wait_for(lambda: subprocess.run(ping, capture_output=True).returncode == 0, "Redis")
        yield port


def redis_cost() -> None:
    """Throughput that Redis, in its own cgroup, loses under redis-benchmark with default flags."""
    rounds = int(os.environ["PMUSCOPE_REDIS_ROUNDS"])

    def requests_per_second(cpu: str, requests: int) -> float:
        command = ["taskset", "-c", cpu, "redis-benchmark", "-p", port, "-t", "get", "--csv"]
        output = subprocess.check_output([*command, "-n", str(requests)], text=True)
        return float(output.splitlines()[-1].split(",")[1].strip('"'))

    def load(client_cpu: str) -> float:
        requests_per_second(client_cpu, 80_000)
        return requests_per_second(client_cpu, 50_000)

    loads = {
        "client on another CPU": lambda: load("0"),
        "client on the same CPU": lambda: load("1"),
    }

    with own_cgroup("bench") as top:
        cgroups = [top.child(f"c{i:03}") for i in range(100)]
        with redis(cgroups[0]) as port:
            tools = {**peers(cgroups), "no tool again": peers([])[NO_TOOL], "pmuscope": pmuscope()}
            results = interleave(tools, loads, rounds)
    for name, by_tool in results.items():
        print_losses(name, by_tool)


def print_losses(load: str, results: dict[str, list[float]]) -> None:
    """Rounds differ by more than any tool costs, so this gives means, which more rounds sharpen."""
    bare = results[NO_TOOL]
    usual = mean(bare)

    def lost(tool: str) -> tuple[float, float]:
        losses = [100 * (a - b) / usual for a, b in zip(bare, results[tool], strict=True)]
        return mean(losses), 2 * stdev(losses) / sqrt(len(losses))

    print(f"{load}; requests a second with no tool: {spread(bare)}\n")
    print_table(
        ["", "mean % lost ± two standard errors"],
        [[tool, "{:.1f} ± {:.1f}".format(*lost(tool))] for tool in results if tool != NO_TOOL],
    )
    loss, noise = lost("pmuscope")
    print_goal("% lost with pmuscope", loss, max(1.5, round(noise, 1)))
    print()
