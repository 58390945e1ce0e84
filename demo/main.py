"""Plays the scene and says where to look. scripts/demo runs it."""

import contextlib
import signal
import sys
import textwrap
import time
from functools import partial

import scene
from host import on_host

from support.host.processes import wait_for
from support.monitoring.prometheus import Prometheus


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
        workload, event = stage.roll_back(), "page_faults"
        print(f"\n{workload} is rolled back, and its bad program is deleted.")
    print(f"\nWhat changed in {workload}, from the exporter's memory:")
    print(f"  {scene.page_of_change(stage, workload, event, deployed, int(time.time()))}")
    print("\nIn about four minutes a regression's new rate becomes its baseline, and it ends.")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    place = on_host() if sys.argv[1] == "host" else scene.in_guest()
    with contextlib.suppress(KeyboardInterrupt), place as stage, scene.watching(stage) as server:
        play(stage, server)
        print("Ctrl-C stops everything.")
        signal.pause()


if __name__ == "__main__":
    main()
