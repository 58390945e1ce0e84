"""What `serve --profile` costs, in time and in memory."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from hot_cost import python
from measuring import (
    NO_TOOL,
    Tool,
    cpu_seconds,
    interleave,
    pmuscope,
    print_goal,
    print_table,
    spread,
)

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.http import get
from support.host.processes import BUILD, output_of, running
from support.product.always_on import helpers_of
from support.product.exporter import Exporter, exporter, total
from support.product.profiles import BASKET

SCRAPE_SECONDS = 15
CPUS = 2

JAVA = """
import java.util.*;
import java.util.stream.*;
class Work {
  public static void main(String[] unused) {
    for (var random = new Random(1);;) {
      random.ints(5000).mapToObj(n -> String.format("%x", n)).sorted()
          .collect(Collectors.groupingBy(s -> s.substring(0, 1), Collectors.counting()));
    }
  }
}
"""
NODE = """
for (;;) {
  const rows = Array.from({ length: 3000 }, (_, n) => ({ key: String(n).repeat(9) }));
  JSON.parse(JSON.stringify(rows)).map((row) => row.key.replace(/1+/g, "x")).sort();
}
"""


@contextlib.contextmanager
def mixed_load() -> Iterator[None]:
    """Four programs in a cgroup each, which keep two CPUs busy."""
    with contextlib.ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        top = stack.enter_context(own_cgroup("mix"))
        (directory / "Work.java").write_text(JAVA)
        commands = {
            "python": python(3600),
            "java": ["java", f"{directory}/Work.java"],
            "node": ["node", "-e", NODE],
            "native": ["xz", "-T1", "-6", "-fc", "/dev/urandom"],
        }
        for name, command in commands.items():
            pinned = top.child(name).around("taskset", "-c", f"0-{CPUS - 1}", *command)
            stack.enter_context(running(pinned))
        time.sleep(20)
        yield


def scrape_for(served: Exporter, seconds: int) -> None:
    """Waits, and scrapes as Prometheus would. The caller makes the last scrape."""
    for _ in range(seconds // SCRAPE_SECONDS - 1):
        time.sleep(SCRAPE_SECONDS)
        served.scrape()
    time.sleep(SCRAPE_SECONDS)


def spent(served: Exporter) -> list[float]:
    """The CPU seconds of the BPF programs, the server and the symbolizer, and then the samples."""
    samples = served.scrape()
    return [
        samples["pmuscope_overhead_seconds_total"],
        cpu_seconds(served),
        samples["pmuscope_profile_reader_cpu_seconds_total"],
        total(samples, "pmuscope_profile_samples_total", '"read"'),
    ]


def megabytes(served: Exporter, field: str) -> float:
    """Of the exporter and its helper processes. What they share counts for each."""
    pids = [served.process.pid, *helpers_of(served.process.pid).values()]
    texts = [Path(f"/proc/{pid}/status").read_text() for pid in pids]
    return sum(int(text.partition(f"{field}:")[2].split()[0]) for text in texts) * 1024 / 1e6


def profile_cost() -> None:
    """Python, Java, Node and xz on two CPUs; with the retention full, 10,000 short processes."""
    with mixed_load(), exporter("--profile", "--profile.retention=1m", FOLLOW) as served:

        def measure(seconds: int) -> list[float]:
            before, began = spent(served), time.monotonic()
            scrape_for(served, seconds)
            after = spent(served)
            elapsed = time.monotonic() - began
            *costs, samples = ((b - a) / elapsed for a, b in zip(before, after, strict=True))
            percents = [100 * cost / CPUS for cost in costs]
            return [*percents, sum(percents), samples, megabytes(served, "VmRSS")]

        rows = {"the first 30 s": measure(30), "the next 90 s": measure(90)}
        page = get(f"{served.url}/debug/flamegraph").body
        with own_cgroup("short") as short:
            each = f"{BASKET} faults 300; {BASKET} time 1"
            with running(
                short.around("sh", "-c", f"for i in $(seq 5000); do {each}; done")
            ) as jobs:
                rows["beside short processes"] = measure(45)
                jobs.wait()
        rows["the 75 s after them"] = measure(75)
        peak = megabytes(served, "VmHWM")
    print_table(
        ["% of each CPU", "in the kernel", "server", "symbolizer", "in all", "samples/s", "MB"],
        [[name, *(f"{value:.3g}" for value in row)] for name, row in rows.items()],
    )
    print(f"The node's flame graph has {len(page):,} bytes.")
    print_goal("Percent of each CPU", rows["the next 90 s"][3], 1)
    print_goal("Peak MB of all our processes", peak, 100)
    print_goal(
        "Memory at the end over that before the short processes",
        rows["the 75 s after them"][5] / rows["the next 90 s"][5],
        1.1,
    )


def fault_ns() -> float:
    began = time.monotonic()
    output_of("taskset", "-c", "1", BUILD / "workload", "forks=20", "faults=25000")
    return (time.monotonic() - began) / 500_000 * 1e9


def profile_faults() -> None:
    """The hard case: a program that does nothing but fault."""
    tools: dict[str, Tool] = {
        NO_TOOL: contextlib.nullcontext,
        "serve": pmuscope(),
        "serve --profile": pmuscope("--profile"),
    }
    # The first pass takes in the symbolizer's start.
    results = interleave(tools, {"first": fault_ns, "second": fault_ns}, 9)["second"]
    rows = [
        [
            name,
            spread(values),
            spread([a / b for a, b in zip(values, results[NO_TOOL], strict=True)], 3),
        ]
        for name, values in results.items()
    ]
    print_table(["", "ns for a fault", "over no tool"], rows)
