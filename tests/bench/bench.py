"""Prints pmuscope's performance figures beside its peers'. Run it through scripts/bench."""

import argparse
import os
import platform
import resource

from ceiling import life_ceiling, switch_ceiling
from fleet_cost import fleet_cost
from hot_cost import hot_report, hot_slowdown
from link_order_gain import link_order_gain
from pages_gain import pages_gain
from profile_cost import profile_cost, profile_faults
from profile_goals import profile_crowd, profile_large, profile_replay, profile_store
from redis_cost import redis_cost
from runtimes_cost import beside_py_spy, profile_runtimes
from scale import kernel_memory, many_threads, scrape_cost, switch_cost_by_cgroups
from stat_cost import stat_cost, tracepoint_cost
from switch_cost import exact_cost, reported_cost, storm_accuracy, storm_cost

from support.product.soak import soak


def full_soak() -> None:
    """100,000 processes in 20,000 cgroups; a counter that falls or a wrong sum stops it."""
    result = soak(20_000)
    print(f"{result.scrapes} scrapes kept the promises. After each quarter:")
    print(f"resident KiB {result.resident_kib}, descriptors {result.descriptors}")
    print({series: n for series, n in result.last_scrape.items() if "overflow" in series})


SECTIONS = {
    "switch": exact_cost,
    "reported": reported_cost,
    "ceiling": switch_ceiling,
    "life": life_ceiling,
    "storm": storm_cost,
    "accuracy": storm_accuracy,
    "redis": redis_cost,
    "scrape": scrape_cost,
    "cgroups": switch_cost_by_cgroups,
    "threads": many_threads,
    "memory": kernel_memory,
    "soak": full_soak,
    "profile": profile_cost,
    "profile-faults": profile_faults,
    "profile-large": profile_large,
    "profile-crowd": profile_crowd,
    "profile-runtimes": profile_runtimes,
    "py-spy": beside_py_spy,
    "profile-replay": profile_replay,
    "profile-store": profile_store,
    "pages": pages_gain,
    "stat": stat_cost,
    "tracepoint": tracepoint_cost,
    "hot-slowdown": hot_slowdown,
    "hot-report": hot_report,
    "link-order": link_order_gain,
    "fleet": fleet_cost,
}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", choices=[*SECTIONS, "all"], default="all")
    chosen = parser.parse_args().sections
    # perf opens a descriptor for each cgroup, event and CPU.
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    print(f"Linux {platform.release()}, {os.cpu_count()} CPUs. Brackets hold quartiles.")
    for name in SECTIONS if "all" in chosen else chosen:
        print(f"\n## {name}: {SECTIONS[name].__doc__}\n")
        SECTIONS[name]()


if __name__ == "__main__":
    main()
