"""Plays the scene and says where to look. scripts/demo runs it."""

import contextlib
import signal
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import scene
from host import on_host

from support.host.processes import output_of, wait_for
from support.monitoring.prometheus import Prometheus
from support.product.exporter import PMUSCOPE


def measured(roll_back: Callable[[], str], cgroup: str) -> str:
    """Finds the line, rolls back, and compares. Returns the workload."""
    with tempfile.TemporaryDirectory() as directory:

        def run(*arguments: str) -> None:
            print(f"\n$ pmuscope {' '.join(arguments)}")
            print(output_of(PMUSCOPE, *arguments, cwd=Path(directory)), end="")

        watch = (f"--cgroup={cgroup}", "--duration=3s")
        run("hot", *watch, "-e", "page-faults")
        run("stat", *watch, "--json", "-o", "bad.json")
        workload = roll_back()
        print(f"\n{workload} is rolled back, and its bad program is deleted.")
        run("stat", *watch, "--json", "-o", "fixed.json")
        run("diff", "bad.json", "fixed.json")
    return workload


def play(stage: scene.Stage, server: Prometheus) -> None:
    print(f"Metrics  http://{stage.address}/metrics")
    print(f"Alerts   {server.url}/alerts")
    print(f"Grafana  add {server.url} as a data source and import dashboards/*.json\n")
    if "TLBMissRegression" not in stage.alerts:
        print("This machine counts no TLB walks. `scripts/demo guest` emulates one that does.")
    print("The rules run 60 times as fast as in production: a minute takes a second.")
    print(f"For {scene.BASELINE_SECONDS} s, all services run well.")
    scene.wait_for_baseline(server)
    deployed = int(time.time())
    stage.regress()
    print("Now comes a bad deploy. The alerts take 20 to 40 s.")
    for name, workload in stage.alerts.items():
        text = wait_for(partial(scene.firing_text, server, name, workload), name, 300)
        print(f"\n{name} is firing:\n{textwrap.indent(text, '  ')}")
    workload, event = scene.REGRESSING, "dtlb_walks"
    if stage.roll_back:
        workload, event = measured(stage.roll_back, stage.cgroup), "page_faults"
    print(f"\nWhat changed in {workload}, from the exporter's memory:")
    print(f"  {scene.page_of_change(stage, workload, event, deployed, int(time.time()))}")
    print()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    place = on_host() if sys.argv[1] == "host" else scene.in_guest()
    with contextlib.suppress(KeyboardInterrupt), place as stage, scene.watching(stage) as server:
        play(stage, server)
        print("Ctrl-C stops everything.")
        signal.pause()


if __name__ == "__main__":
    main()
