"""Services on this machine that go wrong in ways which need no PMU to see."""

import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scene import FLAGS, REGRESSING, STEADY, Stage

from support.host.cgroups import FOLLOW, MOUNT, own_cgroup
from support.host.processes import BUILD, running
from support.product.exporter import exporter

VICTIM = "cart.service"
NEIGHBOUR = "indexer.service"
FAULTING = "images.service"
UNMAPPING = "cache.service"

_SERVING = "pin=0 forever spin=0.002"
# The steps of tests/workloads/workload.cpp that each does before the deploy, and after it.
# With equal naps, those on one CPU would fall in step and wait for each other.
_SERVICES = {
    STEADY: (f"{_SERVING} nap=0.071", ""),
    VICTIM: ("pin=1 forever spin=0.02 nap=0.02", ""),
    NEIGHBOUR: ("pause", "pin=1 threads=2 forever spin=1"),
    UNMAPPING: (f"{_SERVING} nap=0.061", f"{_SERVING} unmaps=30 nap=0.061"),
}


@contextlib.contextmanager
def on_host() -> Iterator[Stage]:
    """Needs root. The services get cgroups of their own, which are removed after."""
    if not (MOUNT / "cgroup.controllers").exists() or not {0, 1} <= os.sched_getaffinity(0):
        raise SystemExit("the demo needs cgroup v2 and two CPUs; run `scripts/demo guest`")
    with contextlib.ExitStack() as stack:
        top = stack.enter_context(own_cgroup("demo"))
        served = stack.enter_context(exporter(*FLAGS, FOLLOW))
        cgroups = {name: top.child(name) for name in (*_SERVICES, FAULTING, REGRESSING)}
        processes = {name: stack.enter_context(contextlib.ExitStack()) for name in cgroups}

        def deploy(name: str, *command: str | Path) -> None:
            processes[name].close()
            processes[name].enter_context(running(cgroups[name].around(*command)))

        counted = served.scrape()
        alerts = {"CPUContention": VICTIM, "PageFaultRegression": FAULTING}
        if "pmuscope_node_tlb_shootdowns_total" in counted:
            alerts["TLBShootdownRegression"] = UNMAPPING
        for name, (before, _) in _SERVICES.items():
            deploy(name, BUILD / "workload", *before.split())
        # Its bad version takes 200 more faults for each request, in a function that took none.
        bad_version = Path(stack.enter_context(tempfile.TemporaryDirectory()), "images")
        good_version = ("taskset", "-c", "0", str(BUILD / "basket_workload"), "requests", "0")
        deploy(FAULTING, *good_version)
        missing_tlb = None
        if "pmuscope_node_dtlb_walks_total" in counted:
            alerts["TLBMissRegression"] = REGRESSING
            command = ["nice", str(BUILD / "tlb_workload"), "--pages=65536", "data", "--quiet"]
            missing_tlb = stack.enter_context(running(cgroups[REGRESSING].around(*command)))

        def regress() -> None:
            for name, (_, after) in _SERVICES.items():
                if after:
                    deploy(name, BUILD / "workload", *after.split())
            shutil.copy(BUILD / "basket_workload", bad_version)
            deploy(FAULTING, "taskset", "-c", "0", bad_version, "requests", "200")
            if missing_tlb:
                missing_tlb.send_signal(signal.SIGUSR1)

        def roll_back() -> str:
            deploy(FAULTING, *good_version)
            bad_version.unlink()
            return FAULTING

        yield Stage("this-host", served.address, regress, alerts, roll_back, cgroups[FAULTING].path)
