"""Counting without the warm-up: --warmup, --marked, and perf's -D and --control."""

import os
import subprocess
import sys
import time

import pytest

from support.product.commands import HOT_WORKLOAD, WORKLOAD, report, started
from support.product.documented import code_under
from support.product.exporter import PMUSCOPE
from support.product.known_counts import (
    START_FAULTS,
    Between,
    count_in,
    faults_of,
)

FAULTS = f"{HOT_WORKLOAD} faults"
# In its first run 40,000 pages count, and in its second 80,000. For each part, it logs the time
# between its marks without them and with them.
TWO_PARTS = """
import os, subprocess, sys, time
workload, log = sys.argv[1:]
control, ack = open(os.environ["PMUSCOPE_CONTROL"], "w"), open(os.environ["PMUSCOPE_ACK"])

def tell(command):
    before = time.monotonic()
    print(command, file=control, flush=True)
    ack.readline()
    return before, time.monotonic()

pages = 40000 if os.path.exists(log) else 20000
for _ in range(2):
    subprocess.run([workload, "faults=30000"])
    enabled = tell("enable")
    subprocess.run([workload, f"faults={pages}"])
    disabled = tell("disable")
    tell(f"ops {pages}")
    with open(log, "a") as file:
        print(disabled[0] - enabled[1], disabled[1] - enabled[0], file=file)
"""


def test_the_manuals_benchmark_gets_its_faults_without_the_warm_up():
    script = code_under("commands.md", "Counting a part")
    result = report("stat", "--marked", "-r2", "--", "/usr/bin/python3", "-c", script)
    assert result["ops"] == 1000
    assert result["events"]["page_faults"]["per_op"] == Between(10, 10.1)


def test_parts_add_up_and_more_operations_are_no_spread(tmp_path):
    log = tmp_path / "log"
    result = report("stat", "--marked", "-r2", sys.executable, "-c", TWO_PARTS, WORKLOAD, log)
    event = result["events"]["page_faults"]
    assert result["ops"] == 60000
    assert event["value"] == faults_of(60000, programs=2)
    assert event["per_op"] == pytest.approx(event["value"] / 60000)
    assert event["stddev"] < 2 * START_FAULTS
    assert result["events"]["cpu_seconds"]["value"] > 0
    times = [float(word) for word in log.read_text().split()]
    assert 2 * result["elapsed_seconds"]["value"] == Between(sum(times[::2]), sum(times[1::2]))


def test_warm_up_runs_are_left_out(tmp_path):
    script = f"echo >>{tmp_path}/runs; {FAULTS} $(wc -l <{tmp_path}/runs)0000"
    result = report("stat", "--warmup=2", "-r2", "--", "sh", "-c", script)
    assert result["runs"] == 2
    assert result["events"]["page_faults"]["value"] == faults_of(35000, programs=3)


def test_a_run_that_marks_nothing_has_no_counts():
    result = report("stat", "--marked", "--", *FAULTS.split(), "1000")
    assert result["events"] == {}
    assert result["not_counted"]["page_faults"]["reason"] == "never_enabled"


PAUSED = "{faults} 5000; tell enable; {faults} 20000; tell disable; {faults} 9000"


@pytest.mark.parametrize(
    ("flags", "work"),
    [
        ("-D -1 --control fifo:control,ack", PAUSED),
        ("--delay=-1 --control=fd:8,9", PAUSED),
        # The first faults must be over within the delay.
        pytest.param(
            "-D 1000", "{faults} 5000; sleep 2; {faults} 20000", marks=pytest.mark.accuracy
        ),
    ],
    ids=["fifo", "fd", "delay"],
)
def test_perfs_flags_count_what_perf_counts(tmp_path, flags, work):
    for name in ("control", "ack"):
        os.mkfifo(tmp_path / name)
    # It must not fork while it waits: perf's `disable` can miss a child that is being made.
    script = "tell() { echo $1 >&8; read -r answer <&9; }; " + work.format(faults=FAULTS)
    counts = []
    for tool in ("perf", PMUSCOPE):
        line = f'exec 8<>control 9<>ack; LC_ALL=C "$0" stat -e page-faults {flags} -- sh -c "$1"'
        run = subprocess.run(
            ["sh", "-c", line, tool, script],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=60,
        )
        counts.append(count_in(run.stderr))
    assert counts == [faults_of(20000)] * 2


def test_a_run_that_ends_within_its_delay_has_no_counts():
    result = report("stat", "-D", "3600000", *FAULTS.split(), "1000")
    assert result["not_counted"]["page_faults"]["reason"] == "never_enabled"


def test_counting_begins_after_the_delay_and_intervals_add_up():
    script = f"read line; exec {WORKLOAD} faults=20000"
    began = time.monotonic()
    with started(PMUSCOPE, "stat", "-D500", "-I10", "-x,", "-efaults", "sh", "-c", script) as stat:
        rows = (line.split(",") for line in stat.stderr if ",faults," in line)
        counts = (int(row[1]) for row in rows if row[1].isdigit())
        first = next(counts)
        assert time.monotonic() - began >= 0.5
        print(file=stat.stdin, flush=True)
        assert first + sum(counts) == faults_of(20000, programs=2)
