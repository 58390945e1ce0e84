"""Churns cgroups and processes through tables that are too small, under two scrapers."""

import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import BUILD, wait_for
from support.product.exporter import Exporter, exporter

FAULTS_PER_PROCESS = 20
SMALL_CAPS = ["--cgroup.max=50", "--process.max=100", "--kernel.rows=512", "--process.by=pid"]


@dataclass
class Soak:
    scrapes: int
    resident_kib: list[int]
    """After each quarter of the work."""
    descriptors: list[int]
    last_scrape: dict[str, float]


def check_promises(before: dict[str, float], after: dict[str, float]) -> None:
    increases: defaultdict[tuple[str, str], float] = defaultdict(float)
    for series, value in after.items():
        family, _, labels = series.partition("{")
        if not family.endswith("_total"):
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


def scrape_while(serving: Exporter, churn: "subprocess.Popen[bytes]") -> int:
    scrapes = 1
    last = serving.scrape()
    while churn.poll() is None:
        time.sleep(0.1)
        scrape = serving.scrape()
        check_promises(last, scrape)
        last, scrapes = scrape, scrapes + 1
    return scrapes


def soak(cgroups: int) -> Soak:
    """Each cgroup has five processes."""
    result = Soak(0, [], [], {})
    with (
        exporter(FOLLOW, "--series.retention=3s", *SMALL_CAPS) as serving,
        own_cgroup("soak") as top,
    ):
        # Long paths make it plain if some are never forgotten.
        parent = top.child("a" * 250).child("b" * 250).child("c" * 250)
        idle = serving.descriptors()
        for quarter in range(4):
            steps = [f"churn={parent.directory}/{quarter}-,{cgroups // 4}", "forks=4"]
            command = [str(BUILD / "workload"), *steps, f"faults={FAULTS_PER_PROCESS}"]
            with subprocess.Popen(command) as churn, ThreadPoolExecutor() as pool:
                result.scrapes += sum(pool.map(scrape_while, [serving] * 2, [churn] * 2))
            assert churn.returncode == 0
            wait_for(lambda: serving.descriptors() <= idle, "the descriptors to be as at the start")
            result.resident_kib.append(serving.status_kib("VmRSS"))
            result.descriptors.append(serving.descriptors())
        result.last_scrape = serving.scrape()
    return result
