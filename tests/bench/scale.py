"""How the costs grow with the number of cgroups and CPUs."""

import contextlib
import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measuring import Tool, cpu_seconds, interleave, print_goal, print_table, spread, until_ready
from switch_cost import EXACT_WITH_TSC, switch_ns

from support.host.cgroups import FOLLOW, Cgroup, own_cgroup
from support.host.processes import BUILD, process_files, wait_for
from support.product.exporter import Exporter, exporter
from support.product.kernel_memory import map_bytes


@contextlib.contextmanager
def active_cgroups(count: int) -> Iterator[Cgroup]:
    """Each has a path as long as a container's, and a process that wakes every second."""
    with own_cgroup(f"scale{count}") as top:
        pods = top.child("kubepods-burstable-pod11111111_2222_4333_8444_555555555555.slice")
        for i in range(count):
            pods.child(f"cri-containerd-{i:064x}.scope")
        steps = ["pin=0", f"sleepers={pods.directory}", "say=ready", "pause"]
        with until_ready([BUILD / "workload", *steps], "ready"):
            yield top


def wait_for_cgroups(serving: Exporter, count: int) -> None:
    def seen() -> bool:
        return sum("cgroup_info" in s and "containerd" in s for s in serving.scrape()) >= count

    wait_for(seen, f"{count} cgroups to be exported")


def scrape_cost() -> None:
    """Scrapes with default flags, through gzip."""
    figures = {}
    for count in (400, 4000):
        with active_cgroups(count), exporter(FOLLOW) as serving:
            wait_for_cgroups(serving, count)
            scrape_ms = []
            for _ in range(9):
                time.sleep(1)
                start = time.monotonic()
                serving.fetch()
                scrape_ms.append((time.monotonic() - start) * 1e3)
            before = cpu_seconds(serving)
            for _ in range(3):
                time.sleep(15)
                serving.fetch()
            core = (cpu_seconds(serving) - before) / 45 * 100
            time.sleep(0.2)  # for the last connection to close
            peak_mb = serving.status_kib("VmHWM") * 1024 / 1e6
            figures[count] = (scrape_ms, peak_mb, core, serving.descriptors())
    print_table(
        ["cgroups", "scrape, ms", "peak RSS, MB", "% of a core at 15 s", "descriptors"],
        [
            [str(count), spread(ms, 1), f"{peak:.1f}", f"{core:.3f}", str(fds)]
            for count, (ms, peak, core, fds) in figures.items()
        ],
    )
    print_goal("scrape time, 4000 over 400", median(figures[4000][0]) / median(figures[400][0]), 13)
    print_goal("peak MB with 4000", figures[4000][1], 64)
    print_goal("peak MB with 400", figures[400][1], 25)
    print_goal("% of a core with 400", figures[400][2], 0.2)


def switch_cost_by_cgroups() -> None:
    """Nanoseconds added to a switch by exact counting, while other cgroups are active."""
    rows = []
    for count in (10, 4000):
        with active_cgroups(count) as top:
            pair = top.child("ping"), top.child("pong")

            @contextlib.contextmanager
            def counting() -> Iterator[None]:
                with exporter(FOLLOW, *EXACT_WITH_TSC):
                    time.sleep(1.1)  # until every cgroup has a row
                    yield

            def load(pair: tuple[Cgroup, Cgroup] = pair) -> float:
                return median(switch_ns(0.08, *pair) for _ in range(5))

            tools: dict[str, Tool] = {"bare": contextlib.nullcontext, "ours": counting}
            ns = interleave(tools, {"switch": load}, rounds=9)["switch"]
        added = [ours - bare for ours, bare in zip(ns["ours"], ns["bare"], strict=True)]
        rows.append([str(count), spread(added)])
    print_table(["cgroups", "ns added"], rows)


def map_memory(serving: Exporter) -> int:
    infos = process_files(serving.process.pid, "fdinfo")
    ids = {int(info.split("map_id:")[1].split()[0]) for info in infos if "map_id:" in info}
    maps = json.loads(subprocess.check_output(["bpftool", "--json", "map", "show"]))
    return int(sum(entry["bytes_memlock"] for entry in maps if entry["id"] in ids))


def many_threads() -> None:
    """Scrapes with default flags, beside 25,000 threads."""
    with own_cgroup("threads") as top, exporter(FOLLOW) as serving:
        steps = [top.join, "idlers=25000", "say=ready", "pause"]
        with until_ready([BUILD / "workload", *steps], "ready"):
            scrapes = [serving.scrape() for _ in range(10)]
            megabytes = serving.status_kib("VmHWM") * 1024 / 1e6, map_memory(serving) / 1e6
    first, *later = (1e3 * scrape["pmuscope_collect_duration_seconds"] for scrape in scrapes)
    print(
        f"collecting takes {first:.1f} ms when all have run, and {spread(later, 1)} when none has"
    )
    print("peak RSS {:.1f} MB, kernel maps {:.1f} MB".format(*megabytes))
    print_goal("threads without a place", scrapes[-1]['pmuscope_overflow_total{table="thread"}'], 0)
    print_goal("MB in all", sum(megabytes), (256 << 20) / 1e6)


def kernel_memory() -> None:
    """Memory of the BPF maps by bpftool, beside the formula."""
    with exporter("--events=page-faults:u") as serving:
        measured = map_memory(serving)
    cpus = int(Path("/sys/devices/system/cpu/possible").read_text().rpartition("-")[2]) + 1
    print(f"{cpus} CPUs, one software counter: bpftool {measured / 1e6:.2f} MB,", end=" ")
    print(f"formula {map_bytes(cpus, counters=1, groups=0) / 1e6:.2f} MB")
    print_goal("MB on 256 CPUs with the default events", map_bytes(256, 6, 1) / 1e6, 128)
