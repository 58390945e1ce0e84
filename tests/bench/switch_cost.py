"""What a context switch costs: counted exactly, and within the budget."""

import subprocess
from statistics import median

from measuring import (
    EVENTS,
    NO_TOOL,
    PERF_BPF,
    TSC,
    WITH_COUNTERS,
    empty_hook,
    interleave,
    peers,
    perf,
    pmuscope,
    print_goal,
    print_table,
    spread,
)

from support.host.cgroups import FOLLOW, Cgroup, own_cgroup
from support.host.processes import BUILD
from support.product.exporter import exporter, total

EXACT = ("--overhead.budget=off", f"--events={EVENTS}")
EXACT_WITH_TSC = (*EXACT, f"--events={TSC}")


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
        tools = {
            **peers(cgroups),
            f"{PERF_BPF}, and {TSC}": perf(cgroups, f"{EVENTS},{TSC}", "--bpf-counters"),
            f"{PERF_BPF}, only {TSC}": perf(cgroups, TSC, "--bpf-counters"),
            "empty hook": empty_hook(),
            "pmuscope": pmuscope(*EXACT),
            f"pmuscope, and {TSC}": pmuscope(*EXACT_WITH_TSC),
        }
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
    with_tsc = f"pmuscope, and {TSC}"
    for ours, peer, most in [
        ("pmuscope", PERF_BPF, 0.3),
        (with_tsc, f"{PERF_BPF}, and {TSC}", 0.6),
        (with_tsc, f"{PERF_BPF}, only {TSC}", 0.6),
    ]:
        print_goal(f"({ours}) over ({peer})", cgroup_ns[ours] / cgroup_ns[peer], most)
    for ours in ("pmuscope", with_tsc):
        print_goal(f"({ours}) over the empty hook", thread_ns[ours] / thread_ns["empty hook"], 2)


def reported_cost() -> None:
    """pmuscope_overhead_seconds_total beside the slowdown of a ping-pong, with the budget off."""
    added: list[float] = []
    reported: list[float] = []
    with own_cgroup("bench") as top:
        pair = top.child("ping"), top.child("pong")

        def bare() -> float:
            return median(switch_ns(0.08, *pair) for _ in range(5))

        for _ in range(21):
            before = bare()
            with exporter(FOLLOW, *EXACT_WITH_TSC) as serving:
                start = serving.scrape()["pmuscope_overhead_seconds_total"]
                runs = [pingpong(0.08, *pair) for _ in range(5)]
                spent = serving.scrape()["pmuscope_overhead_seconds_total"] - start
            hooked = median(1e9 * seconds / switches for switches, seconds, _ in runs)
            added.append(hooked - (before + bare()) / 2)
            reported.append(1e9 * spent / sum(switches for switches, _, _ in runs))
    print_table(["ns for a switch", ""], [["added", spread(added)], ["reported", spread(reported)]])
    print_goal("% apart", abs(100 * (median(reported) / median(added) - 1)), 30)


def storm_cost() -> None:
    """How much a ping-pong between two cgroups slows after its first second, with default flags."""
    with own_cgroup("bench") as top:
        cgroups = [top.child(f"c{i:03}") for i in range(100)]
        tools = {
            **peers(cgroups),
            "no tool again": peers([])[NO_TOOL],
            "pmuscope": pmuscope(),
            "pmuscope with counters": pmuscope(WITH_COUNTERS),
        }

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
    for tool in ("pmuscope", "pmuscope with counters"):
        print_goal(f"% slower with {tool}", median(slower[tool]), 3)


def storm_accuracy() -> None:
    """The error of the counts over a storm of five seconds, one side taking all the faults."""
    errors: dict[str, list[float]] = {
        "CPU time": [],
        "page faults": [],
        "switches": [],
        "page-faults:u, sampled": [],
    }
    for _ in range(5):
        with exporter(FOLLOW, WITH_COUNTERS) as serving, own_cgroup("bench") as top:
            faulting, other = top.child("faulting"), top.child("other")
            switches, _, faults = pingpong(5, faulting, other, trips_per_fault=8)
            scrape = serving.scrape()
            for name, stem, path, truth in [
                ("CPU time", "cpu_seconds", top.path, top.cpu_seconds()),
                ("page faults", "page_faults", faulting.path, faults),
                ("switches", "context_switches", top.path, switches),
                ("page-faults:u, sampled", "page_faults_u", faulting.path, faults),
            ]:
                counted = total(scrape, f"pmuscope_cgroup_{stem}_total", path)
                errors[name].append(100 * (counted / truth - 1))
    print_table(["", "% error"], [[name, spread(values, 2)] for name, values in errors.items()])
    print_goal("worst % error", max(abs(e) for values in errors.values() for e in values), 5)
