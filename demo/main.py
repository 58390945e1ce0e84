"""Plays the scene and says where to look. scripts/demo runs it."""

import contextlib
import signal
import sys
import urllib.parse

import scene

from support.host.processes import wait_for
from support.monitoring.prometheus import Prometheus

WALKS = 'workload:pmuscope_events:per_kilo_instruction{event="dtlb_walks"}'


def description(server: Prometheus) -> str | None:
    for alert in server.api("alerts")["alerts"]:
        labels, text = alert["labels"], alert["annotations"]
        wanted = {"alertname": "TLBMissRegression", "workload": scene.REGRESSING, "tlb": "data"}
        if alert["state"] == "firing" and wanted.items() <= labels.items():
            return f"  {text['summary']}\n  {text['description']}"
    return None


def play(stage: scene.Stage, server: Prometheus) -> None:
    graph = urllib.parse.urlencode({"g0.expr": WALKS, "g0.tab": 0, "g0.range_input": "5m"})
    print(f"Metrics  http://{stage.address}/metrics")
    print(f"Graph    {server.url}/graph?{graph}")
    print(f"Alerts   {server.url}/alerts")
    print(f"Grafana  add {server.url} as a data source and import dashboards/*.json\n")
    if not server.value('pmuscope_event_available{event="dtlb_walks"}'):
        print("This machine counts no TLB walks. `scripts/demo guest` emulates one that does.")
        return
    print("The rules run 60 times as fast as in production: a minute takes a second.")
    print(f"For {scene.BASELINE_SECONDS} s, {scene.REGRESSING} and {scene.STEADY} both run well.")
    scene.wait_for_baseline(server)
    stage.regress()
    print(f"{scene.REGRESSING} now misses the data TLB. The alert takes about 40 s.")
    alert = wait_for(lambda: description(server), "TLBMissRegression", 300)
    print(f"\nTLBMissRegression is firing:\n{alert}\n")
    print("In about four minutes the new rate becomes the baseline, and the alert ends.")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    place = scene.on_host() if sys.argv[1] == "host" else scene.in_guest()
    with contextlib.suppress(KeyboardInterrupt), place as stage, scene.watching(stage) as server:
        play(stage, server)
        print("Ctrl-C stops everything.")
        signal.pause()


if __name__ == "__main__":
    main()
