"""Finished work is not lost, whatever happens to the file, the terminal or a later run."""

import json
import signal
import subprocess
import sys

import pytest

from support.host.processes import finished
from support.product.commands import HOT_WORKLOAD, pmuscope, started
from support.product.exporter import PMUSCOPE
from support.product.known_counts import (
    faults_of,
)

FAULTS = f"{HOT_WORKLOAD} faults 20000"


def shell(script, directory, *prefix):
    """In the script, $0 is pmuscope."""
    command = [*prefix, "sh", "-c", script, PMUSCOPE]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=120)


def faults(text):
    return json.loads(text)["events"]["page_faults"]["value"]


@pytest.mark.parametrize("linked", ["", "ln old other"], ids=["one name", "two names"])
def test_on_a_full_disk_the_old_file_stays_and_the_result_is_shown(tmp_path, linked):
    script = f"""
        mount -t tmpfs -o size=64k none . && cd "$PWD" || exit
        echo kept >old; {linked}
        cat /dev/zero >filler 2>/dev/null
        "$0" stat --json -o old -- env X={"x" * 5000} {FAULTS}
        echo "status $?, $(cat old), $(ls -A | grep -c pmuscope) left over" >&2
    """
    run = shell(script, tmp_path, "unshare", "--mount")
    assert "No space left on device; the result went to standard output" in run.stderr
    assert "status 1, kept, 0 left over" in run.stderr
    assert faults(run.stdout) == faults_of(20000, programs=2)


def test_a_file_keeps_its_links_its_owner_and_its_mode(tmp_path):
    script = f"""
        seq 9000 | tee file >first; chown 12:34 file; chmod 640 file
        ln -s file link; ln first second
        for name in link first; do "$0" stat --json -o $name -- {FAULTS}; done
        stat -c '%u:%g %a' file; ls -A
    """
    assert shell(script, tmp_path).stdout == "12:34 640\nfile\nfirst\nlink\nsecond\n"
    for name in ("file", "second"):
        assert faults((tmp_path / name).read_text()) == faults_of(20000)


@pytest.mark.parametrize("streams", ["2>&-", "<&- >&- 2>&-", "2>/dev/full"])
def test_with_no_standard_error_the_file_is_whole(tmp_path, streams):
    # Leaving out a CPU has it write a message.
    script = f'"$0" stat --json --cpus.exclude=1 -o out -- taskset -c 0 {FAULTS} {streams}'
    assert shell(script, tmp_path).returncode == 0
    assert faults((tmp_path / "out").read_text()) == faults_of(20000, programs=2)


def test_a_hang_up_ends_the_run_with_its_report():
    script = f"{FAULTS}; echo; exec sleep 600"
    with started(
        "env", "--default-signal=HUP", PMUSCOPE, "stat", "--json", "sh", "-c", script
    ) as stat:
        stat.stderr.readline()
        stat.send_signal(signal.SIGHUP)
        output = stat.communicate(timeout=60)[0]
    assert json.loads(output)["interrupted"]
    assert faults(output) == faults_of(20000, programs=2)


def test_a_signal_between_two_runs_ends_them():
    # The signal comes while stat waits for the first run's command to end.
    # That command inherits a blocked SIGTERM, so it may take any time to start.
    script = "import os, signal as s; s.sigwait([s.SIGTERM]); os.kill(os.getppid(), s.SIGINT)"
    stat = [PMUSCOPE, "stat", "--json", "-r3", "--duration=50ms", sys.executable, "-c", script]
    run = finished("env", "--block-signal=TERM", *stat)
    result = json.loads(run.stdout)
    assert (result["runs"], result["interrupted"]) == (1, True)


def test_the_runs_before_one_that_cannot_start_are_reported(tmp_path):
    program = tmp_path / "twice"
    program.write_text(f'#!/bin/sh\n{FAULTS}\n[ -e "$0.ran" ] && rm "$0"\n: >"$0.ran"\n')
    program.chmod(0o755)
    run = pmuscope("stat", "--json", "-r5", program)
    assert run.returncode == 1
    assert "run 3 failed: cannot run" in run.stderr
    assert json.loads(run.stdout)["runs"] == 2
    assert faults(run.stdout) == faults_of(20000, programs=2)


def test_diff_reads_the_result_of_a_command_of_60000_words(tmp_path):
    saved = tmp_path / "long.json"
    pmuscope("stat", "--json", "-o", saved, "true", *["\N{SNOWMAN}" * 6] * 60000).check_returncode()
    run = pmuscope("diff", saved, saved)
    assert run.returncode == 0, run.stderr
    assert len(run.stdout) < 4000


def test_a_service_that_is_counted_for_longer_stays_under_the_threshold(tmp_path):
    # Each second of any run has the same duration_time.
    files, milliseconds = [tmp_path / "short", tmp_path / "long"], 50
    with started("sleep", "600") as service:
        for file in files:
            flags = [f"-p{service.pid}", "-eduration_time", f"--duration={milliseconds}ms"]
            pmuscope("stat", "--json", "-o", file, *flags)
            milliseconds = int(3000 * json.loads(file.read_text())["elapsed_seconds"]["value"])
    run = pmuscope("diff", "--fail-above=duration_time:1.001", *files)
    assert run.returncode == 0, run.stderr
    assert "Per second" in run.stdout
