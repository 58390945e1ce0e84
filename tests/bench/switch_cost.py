"""What a context switch costs: counted exactly, and within the budget."""

import subprocess
from statistics import median

from measuring import (
    EVENTS,
    NO_TOOL,
    PERF,
    PERF_BPF,
    empty_hook,
    interleave,
    peers,
    pmuscope,
    print_goal,
    print_table,
    spread,
)

from cgroups import FOLLOW, Cgroup, own_cgroup
from exporter import exporter, total
from processes import BUILD

EXACT = ("--overhead.budget=off", f"--events={EVENTS}")


def pingpong(seconds: float, *cgroups: Cgroup, trips_per_fault: int = 0) -> list[float]:
    """Returns the switches, the seconds and the faults."""
    command = [str(BUILD / "pingpong"), "1", str(seconds), str(trips_per_fault)]
    output = subprocess.check_output([*command, *(str(cgroup.directory) for cgroup in cgroups)])
    return [float(word) for word in output.split()]


def switch_ns(seconds: float, *cgroups: Cgroup) -> float:
    switches, elapsed, _ = pingpong(seconds, *cgroups)
    return elapsed / switches * 1e9


def exact_cost() -> None:
    """Nanoseconds added to a switch by exact counting of four events for 100 cgroups."""
    with own_cgroup("bench") as top:
        cgroups = [top.child(f"c{i:03}") for i in range(100)]
        tools = {**peers(cgroups), "empty hook": empty_hook(), "pmuscope": pmuscope(*EXACT)}
        loads = {
            "between two cgroups": lambda: median(switch_ns(0.08, *cgroups[:2]) for _ in range(5)),
            "between two threads": lambda: median(switch_ns(0.08, cgroups[0]) for _ in range(5)),
        }
        results = interleave(tools, loads, rounds=15)
    added = {
        load: {
            tool: [ns - bare for ns, bare in zip(values, by_tool[NO_TOOL], strict=True)]
            for tool, values in by_tool.items()
        }
        for load, by_tool in results.items()
    }
    rows = [["a switch with no tool", *(spread(results[load][NO_TOOL]) for load in loads)]]
    rows += [[t, *(spread(added[load][t]) for load in loads)] for t in tools if t != NO_TOOL]
    print_table(["ns added", *loads], rows)
    cgroup_ns, thread_ns = ({t: median(ns) for t, ns in added[load].items()} for load in loads)
    print_goal(f"ours over {PERF}", cgroup_ns["pmuscope"] / cgroup_ns[PERF], 0.35)
    print_goal(f"ours over {PERF_BPF}", cgroup_ns["pmuscope"] / cgroup_ns[PERF_BPF], 0.6)
    print_goal("ours over the empty hook", thread_ns["pmuscope"] / thread_ns["empty hook"], 1.3)


def storm_cost() -> None:
    """How much a ping-pong between two cgroups slows after its first second, with default flags."""
    with own_cgroup("bench") as top:
        cgroups = [top.child(f"c{i:03}") for i in range(100)]
        tools = {**peers(cgroups), "no tool again": peers([])[NO_TOOL], "pmuscope": pmuscope()}

        def storm() -> float:
            pingpong(1, *cgroups[:2])
            return switch_ns(1.5, *cgroups[:2])

        results = interleave(tools, {"storm": storm}, rounds=11)["storm"]
    slower = {
        tool: [100 * (ns / bare - 1) for ns, bare in zip(values, results[NO_TOOL], strict=True)]
        for tool, values in results.items()
        if tool != NO_TOOL
    }
    print_table(["", "% slower"], [[tool, spread(values, 1)] for tool, values in slower.items()])
    print_goal("% slower with pmuscope", median(slower["pmuscope"]), 3)


def storm_accuracy() -> None:
    """The error of the estimates over a storm of five seconds, one side taking all the faults."""
    errors: dict[str, list[float]] = {"CPU time": [], "page faults": [], "switches": []}
    for _ in range(5):
        with exporter(FOLLOW) as serving, own_cgroup("bench") as top:
            faulting, other = top.child("faulting"), top.child("other")
            switches, _, faults = pingpong(5, faulting, other, trips_per_fault=8)
            scrape = serving.scrape()
            for name, stem, path, truth in [
                ("CPU time", "cpu_seconds", top.path, top.cpu_seconds()),
                ("page faults", "page_faults", faulting.path, faults),
                ("switches", "context_switches", top.path, switches),
            ]:
                counted = total(scrape, f"pmuscope_cgroup_{stem}_total", path)
                errors[name].append(100 * (counted / truth - 1))
    print_table(["", "% error"], [[name, spread(values, 2)] for name, values in errors.items()])
    print_goal("worst % error", max(abs(e) for values in errors.values() for e in values), 5)
