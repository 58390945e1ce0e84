"""A workload that regresses beside a steady one, under the real exporter, Prometheus and rules."""

import contextlib
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from support.guests.guest import RISCV64, Guest
from support.host.processes import BUILD, ROOT, wait_for
from support.monitoring.prometheus import Prometheus, prometheus
from support.product.exporter import exporter

REGRESSING = "checkout.service"
STEADY = "search.service"
# The rules want two hours of history, of which the last half hour may already be bad.
BASELINE_SECONDS = 90

_EVENTS = "--events=default,tlb"
# Starts both in the cgroups under $1. Its first line of input turns one bad; the end stops both.
_WORKLOADS = f"""
start() {{
  mkdir "$1"
  [ ! -e "$1/cpu.weight" ] || echo 1 >"$1/cpu.weight"
  sh -c 'echo $$ >"$0/cgroup.procs"; exec "$@"' "$@" data --quiet &
}}
cgroups=$1; shift
start "$cgroups/{STEADY}" "$@"; steady=$!
start "$cgroups/{REGRESSING}" "$@"; regressing=$!
trap 'kill $steady $regressing; wait; rmdir "$cgroups/{STEADY}" "$cgroups/{REGRESSING}"' EXIT
while read -r _; do kill -USR1 $regressing; done
"""


@dataclass(frozen=True)
class Stage:
    """Where the exporter and the workloads run."""

    name: str
    address: str
    regress: Callable[[], None]


@contextlib.contextmanager
def in_guest(storm: bool = False) -> Iterator[Stage]:
    """In a storm the workloads keep yielding to each other, and the exporter has to sample."""
    guest = Guest(RISCV64, ["pmuscope", "tlb_workload"], files={"/workloads": _WORKLOADS}, cpus=1)
    # An emulated context switch is so slow that any budget would be exceeded.
    budget, how = ("1", "--yield-every=1000") if storm else ("off", "")
    serve = f"pmuscope {_EVENTS} --overhead.budget={budget}"
    script = f"{serve} & sh -e /workloads /sys/fs/cgroup tlb_workload {how}"
    with guest.start(script) as running:
        running.wait_for("listening on")
        yield Stage("riscv64-guest", running.address, lambda: running.send(""))


@contextlib.contextmanager
def on_host() -> Iterator[Stage]:
    """Needs root. The workloads get cgroups of their own, in a directory that is removed after."""
    find = ["findmnt", "--first-only", "--noheadings", "--output=TARGET", "--types=cgroup2"]
    mount = subprocess.run(find, capture_output=True, text=True, check=False).stdout.strip()
    if not mount:
        raise SystemExit("the demo needs cgroup v2 on the host; run `scripts/demo guest`")
    with contextlib.ExitStack() as stack:
        cgroups = Path(tempfile.mkdtemp(prefix="pmuscope-demo-", dir=mount))
        stack.callback(cgroups.rmdir)
        served = stack.enter_context(exporter(_EVENTS, f"--path.cgroupfs={mount}"))
        workload = [str(BUILD / "tlb_workload"), "--pages=65536"]
        command = ["sh", "-ec", _WORKLOADS, "sh", str(cgroups), *workload]
        # In a session of its own, Ctrl-C does not end the shell before it has cleaned up.
        shell = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True)
        )

        def regress() -> None:
            assert shell.stdin
            shell.stdin.write(b"\n")

        yield Stage("this-host", served.address, regress)


def shortened(rules: str) -> str:
    """The rule file with each minute turned into a second, and nothing else changed."""
    document = yaml.safe_load(rules)
    for group in document["groups"]:
        for item in [group, *group["rules"]]:
            for key in item.keys() & {"interval", "for", "expr"}:
                item[key] = re.sub(r"\b(\d+)([hm])\b", _shorter_duration, item[key])
                # A new series' value is divided by its window, in seconds. The least rate of
                # samples stays as it is, since a shorter window has fewer.
                item[key] = re.sub(r"(offset (\d+)s\) / )\d+", r"\g<1>\2", item[key])
    return str(yaml.safe_dump(document))


def _shorter_duration(duration: re.Match[str]) -> str:
    return duration[1] + {"h": "m", "m": "s"}[duration[2]]


@contextlib.contextmanager
def watching(stage: Stage, alertmanager: str = "") -> Iterator[Prometheus]:
    """A Prometheus that has begun to scrape the stage and to evaluate the shortened rules."""
    with tempfile.TemporaryDirectory() as directory:
        for path in (ROOT / "dashboards/rules").glob("*.yaml"):
            Path(directory, path.name).write_text(shortened(path.read_text()))
        target = {"targets": [stage.address], "labels": {"instance": stage.name}}
        config: dict[str, Any] = {
            "global": {"scrape_interval": "1500ms"},
            "rule_files": [f"{directory}/*.yaml"],
            "scrape_configs": [{"job_name": "demo", "static_configs": [target]}],
        }
        if alertmanager:
            receivers = [{"static_configs": [{"targets": [alertmanager]}]}]
            config["alerting"] = {"alertmanagers": receivers}
        with prometheus(config) as server:
            started = f'pmuscope_cgroup_info{{workload="{REGRESSING}"}}'
            wait_for(lambda: server.query(started), "the workloads to be scraped")
            yield server


def wait_for_baseline(server: Prometheus) -> None:
    samples = f'count_over_time(workload:pmuscope_cpu_seconds:rate{{workload="{REGRESSING}"}}[1h])'
    wait_for(lambda: server.query(f"{samples} >= {BASELINE_SECONDS}"), "a baseline", 600)
