"""Runs tests/hardware in a guest."""

import dataclasses
import re

from support.guests.googletest import Selection
from support.guests.guest import RISCV64, Guest

# The kernel would find the emulated interrupts slow, and allow too few samples to judge by.
UNTHROTTLED = Guest(RISCV64, kernel_arguments="sysctl.kernel.perf_cpu_time_max_percent=0")

# `serve FLAG...` starts an exporter, and `check FLAG...` runs beside it and prints its status.
SHELL = """
serve() {
  pmuscope --overhead.budget=off --web.listen-address=127.0.0.1:19468 "$@" 2>log &
  until grep -qs listening log; do kill -0 $! || { cat log; exit 1; }; sleep 0.1; done
}
scrape() { wget -qO- http://127.0.0.1:19468/metrics || { cat log; dmesg | tail; false; } >&2; }
check() {
  status=0
  pmuscope check --web.listen-address=127.0.0.1:0 "$@" || status=$?
  echo "status $status"
}
rotate_every() {
  for pmu in /sys/bus/event_source/devices/*; do echo $1 >$pmu/perf_event_mux_interval_ms; done
}
"""


def run_hardware_tests(guest: Guest, *patterns: str) -> str:
    """Returns the output of the tests that match. Each pattern must match, and none may skip."""
    return Selection("hardware_tests", patterns).run(guest)


def run_steps(guest: Guest, *steps: str) -> list[str]:
    """Runs the steps in one boot, with the functions of SHELL, and returns what each printed."""
    script = SHELL + "\necho '<next step>'\n".join(steps)
    output = dataclasses.replace(guest, targets=["pmuscope"]).check(script, timeout=600)
    print(output)
    return output.split("<next step>\n")


def verified_events(output: str) -> set[str]:
    """The events that `pmuscope check --verify` compared and found right."""
    return set(re.findall(r"^  (\S+) .*%  ok", output, re.MULTILINE))
