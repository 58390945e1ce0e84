"""pmuscope stat, against perf stat and against known numbers of page faults."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from support.host.cgroups import V1_IF_ANY, own_cgroup
from support.host.processes import stolen_seconds, wait_for
from support.product.commands import (
    HOT_WORKLOAD,
    WORKLOAD,
    has_begun,
    interrupt,
    pmuscope,
    read_until,
    report,
    started,
    watching,
)
from support.product.exporter import PMUSCOPE
from support.product.known_counts import (
    START_FAULTS,
    Between,
    count_in,
    faults_of,
)

FAULTS = f"{HOT_WORKLOAD} faults 20000"


def faults(result):
    return result["events"]["page_faults"]["value"]


def on_terminal(*arguments):
    """Starts pmuscope with a terminal of its own. Returns its pid and the terminal's other end."""
    pid, terminal = pty.fork()
    if pid == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execv(PMUSCOPE, [PMUSCOPE, *arguments])
    return pid, terminal


@pytest.mark.parametrize(
    ("script", "least"),
    [
        (f"{FAULTS} & ({FAULTS}; {FAULTS}) & wait", 60000),
        ("for i in $(seq 100); do /bin/true; done", 2000),
    ],
    ids=["large children", "many short children"],
)
def test_page_faults_of_a_forking_command_agree_with_perf(script, least):
    # Both tools count one run. perf's count lacks only the start of the shell.
    stat = [PMUSCOPE, "stat", "--", "sh", "-c", f"echo $$; read line; {script}"]
    with (
        started(WORKLOAD, "forever", "faults=1000", "nap=0.001"),  # a neighbour, not to be counted
        started(*stat) as ours,
    ):
        shell = ours.stdout.readline().strip()
        counted = "echo; read line"
        perf = ["env", "LC_ALL=C", "perf", "stat", "-efaults", "-p", shell, "sh", "-c", counted]
        with started(*perf) as theirs:
            theirs.stdout.readline()
            table = ours.communicate("\n", timeout=60)[1]
            expected = count_in(theirs.communicate("\n", timeout=60)[1], "faults")
    assert expected >= least
    assert count_in(table) == faults_of(expected)


def test_cpu_time_is_the_commands_own():
    result = report("stat", "--", WORKLOAD, "spin=0.1", "nap=0.1")
    elapsed = result["elapsed_seconds"]["value"]
    assert elapsed >= 0.2
    # The workload's clock is the scheduler's, which is microseconds from ours at each switch.
    assert result["events"]["cpu_seconds"]["value"] == Between(0.09, elapsed - 0.09)
    assert result["format_version"] == 1
    assert result["cpu_model"]
    assert all(event["encoding"] and event["coverage"] > 0 for event in result["events"].values())


@pytest.mark.accuracy
def test_cpu_time_exceeds_the_work_only_by_the_start_of_the_program():
    before = stolen_seconds()
    seconds = report("stat", "--", WORKLOAD, "spin=0.3")["events"]["cpu_seconds"]["value"]
    # Stolen time is known to a hundredth of a second.
    assert seconds == Between(0.299, 0.32 + stolen_seconds() - before)


@pytest.mark.parametrize(("script", "status"), [("exit 7", 7), ("kill -KILL $$", 137)])
def test_the_status_and_standard_output_are_the_commands(script, status):
    result = pmuscope("stat", "--", "sh", "-c", f"echo hello; {script}")
    assert (result.returncode, result.stdout) == (status, "hello\n")
    assert re.search(r"[1-9]\d* +page-faults", result.stderr)


def test_a_crashed_run_passes_no_threshold(tmp_path):
    good, bad = tmp_path / "good", tmp_path / "bad"
    pmuscope("stat", "--json", "-o", good, "--", *FAULTS.split())
    assert pmuscope("stat", "--json", "-o", bad, "--", "sh", "-c", "kill -9 $$").returncode == 137
    diff = pmuscope("diff", "--fail-above=page-faults:2", good, bad)
    assert diff.returncode == 2
    assert f"137 in {bad}" in diff.stderr


@pytest.mark.parametrize("name", ["/dev/stderr", "/dev/fd/2", "log"])
def test_a_report_to_the_file_of_standard_error_keeps_what_is_there(tmp_path, name):
    script = 'echo earlier >log; "$0" stat -o "$1" -- true 2>>log'
    subprocess.run(["sh", "-c", script, PMUSCOPE, name], cwd=tmp_path, check=True)
    assert re.match(r"earlier\n.*page-faults", (tmp_path / "log").read_text(), re.DOTALL)


def test_the_command_inherits_nothing_of_ours():
    script = "ls /proc/self/fd; ulimit -n; grep SigBlk /proc/self/status"
    limit = f"--nofile=500:{resource.getrlimit(resource.RLIMIT_NOFILE)[1]}"

    def output(*prefix):
        command = ["prlimit", limit, *prefix, "sh", "-c", script]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert output(PMUSCOPE, "stat", "--repeat=2", "--") == 2 * output()


def test_an_event_is_counted_or_shown_as_not_supported_but_never_as_0():
    table = pmuscope("stat", "-e", "cycles", "-e", "minor-faults", "--", "true").stderr
    assert re.search(r"(<not supported>|<not counted>| [1-9][\d,]*) +cycles", table)
    assert re.search(r" [1-9][\d,]* +minor-faults", table)


def test_ctrl_c_prints_the_counts():
    pid, terminal = on_terminal("stat", "--", "sh", "-c", f"{FAULTS}; echo ready; exec sleep 600")
    read_until(terminal, b"ready")
    os.write(terminal, b"\x03")
    table = read_until(terminal, b"time elapsed").decode()
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 130
    os.close(terminal)
    assert count_in(table) == faults_of(20000, programs=2)
    assert "interrupted" in table


def test_a_command_that_ignores_ctrl_c_is_ended_after_the_counts():
    with started(PMUSCOPE, "stat", "--", "sh", "-c", "trap '' INT; echo; exec sleep 600") as stat:
        stat.stdout.readline()
        stat.send_signal(signal.SIGINT)
        assert "page-faults" in stat.communicate(timeout=60)[1]
        assert stat.returncode == 143


def test_the_duration_ends_a_command():
    assert (
        report("stat", "--duration=50ms", "--", "sleep", "600")["elapsed_seconds"]["value"] >= 0.05
    )


def test_repeats_give_mean_spread_and_counts_per_operation(tmp_path):
    # 10,000, 20,000 and 30,000 pages.
    (tmp_path / "runs").write_text("")
    script = (
        f"echo >>{tmp_path}/runs; echo noise; {HOT_WORKLOAD} faults $(wc -l <{tmp_path}/runs)0000"
    )
    result = report("stat", "--repeat=3", "--ops=2e4", "--", "sh", "-c", script)
    event = result["events"]["page_faults"]
    assert result["runs"] == 3
    assert event["value"] == faults_of(20000, programs=2)
    assert event["stddev"] == pytest.approx(10000, abs=START_FAULTS)
    assert event["per_op"] == pytest.approx(event["value"] / 20000)


@pytest.mark.accuracy
def test_a_run_does_not_pay_for_the_end_of_the_last_ones_hooks():
    # Its exec would sleep until each had gone.
    def sleeps(*flags):
        events = report("stat", *flags, "true")["events"]
        return events["context_switches"]["value"] - events["preemptions"]["value"]

    assert sleeps("-r4") < sleeps() + 3


def bpf_programs_of(pid):
    """The ids of the BPF programs that a process holds."""
    descriptors = "".join(file.read_text() for file in Path(f"/proc/{pid}/fdinfo").iterdir())
    return set(re.findall(r"prog_id:\s+(\d+)", descriptors))


def test_the_bpf_programs_are_loaded_once_for_all_runs():
    with started(PMUSCOPE, "stat", "-r2", "sh", "-c", "echo; read x") as stat:
        programs = []
        for _ in range(2):
            stat.stdout.readline()
            wait_for(lambda: has_begun(stat.pid), "stat to wait for its command")
            programs.append(bpf_programs_of(stat.pid))
            print(file=stat.stdin, flush=True)
        assert stat.wait(timeout=60) == 0
    assert programs[0] == programs[1] != set()


def test_a_child_that_an_earlier_run_left_behind_is_not_counted(tmp_path):
    for name in ("go", "done"):
        os.mkfifo(tmp_path / name)
    # The warm-up leaves a child, which takes its faults in the middle of the counted run.
    script = f"""
        cd {tmp_path}
        if [ -e warm ]; then echo >go; read x <done; exec {FAULTS}; fi
        : >warm; (read x <go; {FAULTS}; {FAULTS}; echo >done) &
    """
    result = report("stat", "--warmup=1", "sh", "-c", script)
    assert faults(result) == faults_of(20000, programs=2)


def test_work_on_an_excluded_cpu_is_left_out():
    steps = ["pin=1", "faults=50000", "pin=0", "faults=20000"]
    assert faults(report("stat", "--cpus.exclude=1", WORKLOAD, *steps)) == faults_of(20000)


def test_faults_have_perfs_meaning():
    # The thread's own count would include the pages that the kernel fills when it maps them.
    assert faults(report("stat", WORKLOAD, "populate=30000", "faults=20000")) == faults_of(20000)


def test_progress_is_shown_on_a_terminal_only():
    assert "run 2 of 2" not in pmuscope("stat", "--repeat=2", "--", "true").stderr
    pid, terminal = on_terminal("stat", "--repeat=2", "--", "true")
    assert b"run 2 of 2" in read_until(terminal, b"time elapsed")
    os.waitpid(pid, 0)
    os.close(terminal)


def test_a_pid_is_counted_with_its_new_children_until_it_ends():
    with started("sh", "-c", f"{FAULTS}; echo; read line; {FAULTS}; true") as target:
        target.stdout.readline()
        with watching(PMUSCOPE, "stat", f"--pid={target.pid}") as stat:
            target.communicate("\n")
            assert count_in(stat.communicate(timeout=60)[0]) == faults_of(20000)
            assert stat.returncode == 0


@pytest.mark.accuracy
def test_each_repeat_of_a_running_process_covers_its_own_time_alone():
    with started(HOT_WORKLOAD, "time", "600000") as target:
        result = report("stat", f"--pid={target.pid}", "--duration=100ms", "--repeat=5")
    assert result["runs"] == 5
    assert 0 < result["derived"]["cpus_utilized"] < 1.02


def test_the_run_in_which_a_process_ends_is_left_out_of_the_mean(tmp_path):
    with started("sleep", "600") as target:
        flags = [f"--pid={target.pid}", "--duration=200ms", "--repeat=1000"]
        pid, terminal = on_terminal("stat", "--json", "-o", tmp_path / "result", *flags)
        read_until(terminal, b"run 2 of 1000")
        target.kill()
        os.waitpid(pid, 0)
        os.close(terminal)
    result = json.loads((tmp_path / "result").read_text())
    assert result["runs"] < 1000
    assert result["elapsed_seconds"]["value"] >= 0.2


def test_a_cgroup_that_is_made_again_ends_the_run_with_a_message():
    with (
        own_cgroup("target", V1_IF_ANY) as target,
        watching(PMUSCOPE, "stat", "--json", f"--cgroup={target.directory}") as stat,
    ):
        subprocess.run(target.around(*FAULTS.split()), check=True)
        target.directory.rmdir()
        target.directory.mkdir()
        output, errors = stat.communicate(timeout=60)
    assert "was removed" in errors
    assert faults(json.loads(output)) == faults_of(20000)


@pytest.mark.parametrize("form", ["directory", "label"])
def test_a_cgroup_is_counted_with_its_descendants_alone(form):
    with own_cgroup("parent", V1_IF_ANY) as parent, own_cgroup("sibling", V1_IF_ANY) as sibling:
        flags = [f"--cgroup={parent.directory}"]
        if form == "label":
            flags = [f"--cgroup={parent.path}", f"--path.cgroupfs={V1_IF_ANY}"]
        with watching(PMUSCOPE, "stat", "--json", *flags) as stat:
            for cgroup in (parent, parent.child("child"), sibling):
                subprocess.run(cgroup.around(*FAULTS.split()), check=True)
            assert faults(interrupt(stat)) == faults_of(40000, programs=2)


def test_a_command_is_counted_from_inside_a_pid_namespace():
    command = ["unshare", "--pid", "--fork", "--mount-proc", PMUSCOPE, "stat", "--"]
    result = subprocess.run([*command, *FAULTS.split()], capture_output=True, text=True, check=True)
    assert count_in(result.stderr) == faults_of(20000)


MISTAKES = [
    (["--cgroup=/", "--cgroup=/a"], 2, "give it once"),
    (["--pid=1", "--cgroup=/"], 2, "only one of"),
    (["-p", "1,x"], 2, "'x' is not a whole number"),
    (["-p", ""], 2, "'' is not a whole number"),
    (["-t", "4194304"], 1, "cannot find thread"),
    (["-C", "4000", "true"], 2, "CPU 4000 is not online"),
    (["-I", "0", "true"], 2, "1 millisecond or more"),
    (["-I", "100", "-r2", "true"], 2, "-I follows one run"),
    (["-x,", "--json", "true"], 2, "neither -x nor -I"),
    (["-e", "cs", "-G", "a,b", "true"], 2, "more cgroups than there are events"),
    (["-M", "TopdownL1", "true"], 2, "--topdown gives TopdownL1"),
    (["--pid=1", "--warmup=1"], 2, "--warmup needs a COMMAND"),
    (["--warmup=1", "false"], 1, "failed in the warm-up, with exit status 1"),
    (["-D", "-1", "true"], 2, "give --control too"),
    (["--control=fifo:/etc/passwd", "true"], 2, "make it with mkfifo"),
    (["--control=fd:77", "true"], 2, "not the number of an open pipe"),
    (["--marked", "sh", "-c", "echo stop >$PMUSCOPE_CONTROL"], 1, "write enable, disable"),
    (["--pid=1", "--repeat=2"], 2, "needs a COMMAND or --duration"),
    (["--ops=0", "--", "true"], 2, "--ops"),
    (["-e", "cylces", "--", "true"], 2, "cycles"),
    (["--pid=4194304"], 1, "cannot find pid"),
    (["--cgroup=/../../../etc"], 1, "there is no cgroup"),
    (["--", "/no/such/program"], 1, "cannot run /no/such/program"),
    (["-o", "/no/such/file", "--", "echo", "ran"], 1, "cannot write /no/such/file"),
    (["-o", "/dev/full", "--", "true"], 1, "No space left"),
]


# Wrong usage is found before any counter is opened.
@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [pytest.param(*m, marks=[pytest.mark.unprivileged] if m[1] == 2 else []) for m in MISTAKES],
)
def test_a_mistake_is_named(arguments, status, cause):
    result = pmuscope("stat", *arguments)
    assert (result.returncode, result.stdout) == (status, "")
    assert cause in result.stderr


def test_a_failure_leaves_files_as_they_were(tmp_path):
    (tmp_path / "old").write_text("kept")
    for name in ("old", "new"):
        assert pmuscope("stat", "-o", tmp_path / name, "--", "/no/such/program").returncode == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "kept"}


@pytest.mark.parametrize("command", [["stat"], ["stat", "-r", "1"], ["hot", "--rows", "3"]])
def test_our_flags_end_at_the_name_of_the_command(command, tmp_path):
    data = tmp_path / "data.txt"
    data.write_text("b\na\n")
    assert pmuscope(*command, "sort", "-o", data, data).returncode == 0
    assert data.read_text() == "a\nb\n"
    echoed = pmuscope(*command, "printf", "%s ", "--json", "--", "--help")
    assert echoed.stdout.startswith("--json -- --help ")
