"""Counting without the warm-up: --warmup, --marked, and perf's -D and --control."""

import os
import subprocess

import pytest

from support.product.commands import HOT_WORKLOAD, report
from support.product.documented import code_under
from support.product.exporter import PMUSCOPE

FAULTS = f"{HOT_WORKLOAD} faults"
TELL = 'tell() { echo "$1" >$PMUSCOPE_CONTROL; read answer <$PMUSCOPE_ACK; }'


def test_the_manuals_benchmark_gets_its_faults_without_the_warm_up():
    script = code_under("commands.md", "Counting a part")
    result = report("stat", "--marked", "-r2", "--", "/usr/bin/python3", "-c", script)
    assert result["ops"] == 1000
    assert result["events"]["page_faults"]["per_op"] == pytest.approx(10, rel=0.01)


def test_parts_add_up_and_more_operations_are_no_spread(tmp_path):
    # 40,000 and then 80,000 pages count.
    script = f"""{TELL}
        echo >>{tmp_path}/runs; pages=$(($(wc -l <{tmp_path}/runs) * 20000))
        for part in 1 2; do
          {FAULTS} 30000; sleep 1
          tell enable; {FAULTS} $pages; tell disable; tell "ops $pages"
        done
    """
    result = report("stat", "--marked", "-r2", "--", "sh", "-c", script)
    event = result["events"]["page_faults"]
    assert result["ops"] == 60000
    assert event["per_op"] == pytest.approx(1, rel=0.01)
    assert event["stddev"] < 600
    assert result["events"]["cpu_seconds"]["value"] > 0
    assert result["elapsed_seconds"]["value"] < 2  # what it sleeps outside its parts


def test_warm_up_runs_are_left_out(tmp_path):
    script = f"echo >>{tmp_path}/runs; {FAULTS} $(wc -l <{tmp_path}/runs)0000"
    result = report("stat", "--warmup=2", "-r2", "--", "sh", "-c", script)
    assert result["runs"] == 2
    assert result["events"]["page_faults"]["value"] == pytest.approx(35000, rel=0.02)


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
        ("-D 1000", "{faults} 5000; sleep 2; {faults} 20000"),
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
        counts += [
            int(row.split()[0].replace(",", ""))
            for row in run.stderr.splitlines()
            if " page-faults " in row
        ]
    assert counts == pytest.approx([20000, 20000], rel=0.02)
    assert counts[1] == pytest.approx(counts[0], rel=0.02)
