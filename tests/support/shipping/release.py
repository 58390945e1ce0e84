"""The chart, installed on a cluster."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.host.processes import wait_for
from support.shipping.chart import CHART
from support.shipping.cluster import Cluster

NAMESPACE = "monitoring"
CAPABILITIES = {"SYS_ADMIN": 21, "PERFMON": 38, "BPF": 39}


def tracing_programs(cluster: Cluster) -> list[str]:
    """The node's BPF programs, but for the filters that systemd and runc load."""
    programs = json.loads(cluster.node.run("bpftool --json prog show"))
    return [p["name"] for p in programs if not p["type"].startswith(("cgroup_", "lsm"))]


def exporter_credentials(cluster: Cluster) -> tuple[int, set[str]]:
    """The user of the node's one exporter, and the capabilities that any of its threads has."""
    # Its keeper and its reader are the same program under other names. A thread that answers a
    # probe can end between the listing and the read.
    status = cluster.node.run("""
        for pid in $(pidof pmuscope); do
          if grep -qx pmuscope /proc/$pid/comm; then grep -hs '' /proc/$pid/task/*/status || :; fi
        done
    """)
    (user,) = set(re.findall(r"^Uid:\t(\d+)", status, re.MULTILINE))
    masks = re.findall(r"^Cap(?:Prm|Eff|Amb):\t(\w+)", status, re.MULTILINE)
    names = {bit: name for name, bit in CAPABILITIES.items()}
    bits = {bit for mask in masks for bit in range(64) if int(mask, 16) >> bit & 1}
    return int(user), {names.get(bit, str(bit)) for bit in bits}


@dataclass
class Release:
    cluster: Cluster

    def kubectl(self, *arguments: str) -> str:
        return self.cluster.kubectl(f"--namespace={NAMESPACE}", *arguments)

    def container_status(self) -> dict[str, Any]:
        pods = self.cluster.get(f"--namespace={NAMESPACE}", "pods")["items"]
        statuses = [s for pod in pods for s in pod["status"].get("containerStatuses", [])]
        return dict(statuses[0]) if statuses else {}

    def wait_until_ready(self) -> str:
        """Returns the pod's address."""

        def ready() -> bool:
            status = self.container_status()
            assert not status.get("restartCount"), status
            return bool(status.get("ready"))

        wait_for(ready, "the exporter's pod to be ready", 300)
        return self.kubectl("get", "pods", "--output=jsonpath={.items[0].status.podIP}")

    def exec(self, *arguments: str) -> str:
        return self.kubectl("exec", "daemonset/pmuscope", "--", "pmuscope", *arguments)


@contextmanager
def installed(
    cluster: Cluster, paranoid: int, *options: str, chart: Path = CHART
) -> Iterator[Release]:
    """Installs the chart at that perf_event_paranoid. Uninstalling must leave no BPF program."""
    cluster.node.run(f"echo {paranoid} >/proc/sys/kernel/perf_event_paranoid")
    # An emulated switch is slow enough to use up the default budget.
    options = ("--set-string=config.overhead.budget=off", *options)
    cluster.helm("install", f"--namespace={NAMESPACE}", "pmuscope", str(chart), *options)
    release = Release(cluster)
    try:
        yield release
    finally:
        cluster.helm("uninstall", f"--namespace={NAMESPACE}", "pmuscope")
        wait_for(lambda: not release.container_status(), "the exporter's pod to go", 300)
    wait_for(lambda: not tracing_programs(cluster), "the BPF programs to be unloaded")
