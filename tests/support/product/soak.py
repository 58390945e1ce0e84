"""Churns cgroups and processes through tables that are too small, under scrapers."""

import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.http import get
from support.host.processes import wait_for
from support.product.commands import WORKLOAD
from support.product.exporter import Exporter, exporter

FAULTS_PER_PROCESS = 20
SMALL_CAPS = ["--cgroup.max=50", "--process.max=100", "--kernel.rows=512", "--process.by=pid"]
PROFILE = ["--profile", "--profile.memory=1", "--function.max=16"]


@dataclass
class Soak:
    scrapes: int
    resident_kib: list[int]
    """After each quarter of the work."""
    descriptors: list[int]
    last_scrape: dict[str, float]
    scrape_after_work: dict[str, float]
    """Taken before idle series have had the time to end."""
    flame_graph: str = ""
    """With --profile, the page of the faults."""


def check_promises(before: dict[str, float], after: dict[str, float], scrapers: int) -> None:
    increases: defaultdict[tuple[str, str], float] = defaultdict(float)
    for series, value in after.items():
        family, _, labels = series.partition("{")
        # A quiet neighbour's series may end in another scraper's scrape, and then begin again.
        if not family.endswith("_total") or (scrapers > 1 and 'by_cgroup="/' in labels):
            continue
        increase = value - before.get(series, 0)
        assert increase >= 0, f"{series} fell"
        if family.endswith(("page_faults_total", "context_switches_total")):
            increases[family, labels.partition(",")[0]] += increase
    for stem in ("page_faults", "context_switches"):
        node, cgroup, process = (
            f"pmuscope_{x}_{stem}_total" for x in ("node", "cgroup", "process")
        )
        of_cgroups = {path: value for (name, path), value in increases.items() if name == cgroup}
        assert sum(of_cgroups.values()) == increases[node, ""], f"cgroups' {stem}"
        for path, value in of_cgroups.items():
            assert increases.get((process, path), 0) == value, f"processes' {stem} in {path}"


def scrape_while(serving: Exporter, churn: "subprocess.Popen[bytes]", scrapers: int) -> int:
    scrapes = 1
    last = serving.scrape()
    while churn.poll() is None:
        time.sleep(0.1)
        scrape = serving.scrape()
        check_promises(last, scrape, scrapers)
        last, scrapes = scrape, scrapes + 1
    return scrapes


def soak(cgroups: int, flags: Sequence[str] = (), scrapers: int = 2, retention: str = "3s") -> Soak:
    """Each cgroup has five processes.

    Of several scrapers, one that stalls for longer than the retention misses some final counts.
    """
    result = Soak(0, [], [], {}, {})
    with (
        exporter(FOLLOW, f"--series.retention={retention}", *SMALL_CAPS, *flags) as serving,
        own_cgroup("soak") as top,
    ):
        if "--profile" in flags:
            wait_for(lambda: serving.scrape()["pmuscope_profile_reader_up"], "the symbolizer")
        # Long paths make a leak of paths visible in the memory use.
        parent = top.child("a" * 250).child("b" * 250).child("c" * 250)
        idle = serving.descriptors()

        def descriptors_if_idle() -> int | None:
            count = serving.descriptors()
            return count if count <= idle else None

        for quarter in range(4):
            steps = [f"churn={parent.directory}/{quarter}-,{cgroups // 4}", "forks=4"]
            command = [str(WORKLOAD), *steps, f"faults={FAULTS_PER_PROCESS}"]
            with subprocess.Popen(command) as churn, ThreadPoolExecutor() as pool:
                each = [
                    pool.submit(scrape_while, serving, churn, scrapers) for _ in range(scrapers)
                ]
                result.scrapes += sum(scraper.result() for scraper in each)
            assert churn.returncode == 0
            result.descriptors.append(
                wait_for(descriptors_if_idle, "no more descriptors than at first")
            )
            result.resident_kib.append(serving.status_kib("VmRSS"))
        result.scrape_after_work = serving.scrape()
        if "--profile" in flags:
            # The store drops its excess once a second.
            kept = "pmuscope_profile_memory_bytes"
            wait_for(lambda: serving.scrape()[kept] <= 1 << 20, "the stacks to fit their limit")
            result.flame_graph = get(f"{serving.url}/debug/flamegraph?event=page_faults").text
        result.last_scrape = serving.scrape()
    return result
