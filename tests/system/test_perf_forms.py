"""Command lines of `perf stat`, under both tools."""

import contextlib
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import BUILD, stolen_seconds, wait_for
from support.product.commands import HOT_WORKLOAD, pmuscope, report, share, started, watching
from support.product.exporter import PMUSCOPE
from support.product.tracefs import WITH_TRACEFS

WORKLOAD = BUILD / "workload"
FAULTS = "workload forks=5 faults=20000"
# The work fixes the number of switches only if no other task can take its CPU.
UNDISTURBED = "chrt --fifo 1 workload"
COPY = "dd if=/dev/zero of=/dev/null bs=1 count=20000 status=none"
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]

# Each has the events whose counts the work fixes. In the others only the fields are compared.
# `go` wakes the waiting processes $A and $B, which are in the cgroups $GA and $GB, and waits for
# them to take 100,000 and 50,000 faults.
LINES = [
    (FAULTS, "page-faults"),
    (f"-d {FAULTS}", "page-faults"),
    (f"-d -d {FAULTS}", "page-faults"),
    (f"-ddd -- {FAULTS}", "page-faults"),
    (f"-e cache-references,cache-misses,cycles,faults,migrations {FAULTS}", "faults"),
    (f"-r 3 -e minor-faults -e major-faults {FAULTS}", "minor-faults"),
    (f"--repeat=2 --event=page-faults:u,page-faults:k {FAULTS}", "page-faults:u"),
    (f"-e '{{page-faults,minor-faults}}',faults {FAULTS}", "page-faults minor-faults faults"),
    (f"-e faults:uD,faults:H,minor-faults:h,cycles:pp {FAULTS}", "faults:uD faults:H"),
    (f"-e page-faults/name=Faults.All/ {FAULTS}", "Faults.All"),
    (f"-e task-clock,cpu-clock,msr/tsc/ {UNDISTURBED} spin=0.5", "task-clock cpu-clock msr/tsc/"),
    (f"-e task-clock:u,cs,cs:k,cs:u {UNDISTURBED} sleeps=2000 spin=0.5", "cs cs:k cs:u"),
    ("-e duration_time,cs sleep 1", "duration_time"),
    ("-e user_time,system_time,faults workload kernel=0.05 faults=20000", "faults"),
    ("-D 300 -e faults workload faults=9000 nap=0.8 faults=20000", "faults"),
    ("--timeout 1000 -e faults workload faults=20000 pause", "faults"),
    ("-a sleep 1", "cpu-clock"),
    ("-ae faults,cs go", "faults"),
    ("-C 1 -e cpu-clock,faults -- workload pin=1 forks=5 faults=20000", "faults"),
    ("--cpu 0,1 -e task-clock sleep 1", "task-clock"),
    ("-p $A -e faults go", "faults"),
    ("-p $A,$B -e faults -- go", "faults"),
    ("-t $B -e faults go", "faults"),
    ("-a -e faults -G $GA go", "faults"),
    ("-e faults -G $GB -a -e faults go", "faults"),
    ("-a -e faults,faults -G $GA,$GB go", "faults"),
    ("-a -e faults,minor-faults --for-each-cgroup $GB,$GA go", "faults minor-faults"),
    ("-I 500 -e faults,cs workload faults=20000 nap=0.7 faults=9000", "faults"),
    ("-D 500 -I 200 --interval-count 2 -e cpu-clock", ""),
    (f"-e syscalls:sys_enter_write,raw_syscalls:sys_enter {COPY}", "*"),
    (f"-e 'syscalls:sys_enter_read*' {COPY}", "syscalls:sys_enter_read"),
    (f"-e sched:sched_switch,sched:sched_process_fork {UNDISTURBED} forks=50 sleeps=40", "*"),
    ("-p $A -e exceptions:page_fault_user go", "*"),
]


def wait_until_stopped(pid):
    wait_for(lambda: ") T " in Path(f"/proc/{pid}/stat").read_text(), "the workload to stop")


@contextlib.contextmanager
def waiting(cgroup, forks):
    """A process that takes 10,000 faults in each of its forks, whenever it is continued."""
    steps = [cgroup.join, "forever", "stop", f"forks={forks}", "faults=10000"]
    with started(WORKLOAD, *steps) as process:
        wait_until_stopped(process.pid)
        yield process.pid


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """The environment of the lines."""
    directory = tmp_path_factory.mktemp("scene")
    (directory / "go").write_text(
        "#!/bin/sh\nkill -CONT $A $B\n"
        "for p in $A $B; do\n"
        "  while read -r _ _ s _ </proc/$p/stat; [ $s != T ]; do sleep 0.2; done\ndone\n"
    )
    (directory / "go").chmod(0o755)
    with own_cgroup("a") as a, own_cgroup("b") as b, waiting(a, 10) as one, waiting(b, 5) as two:
        names = {"A": one, "B": two, "GA": a.path[1:], "GB": b.path[1:], "LC_ALL": "C"}
        path = f"{directory}:{BUILD}:{os.environ['PATH']}"
        yield os.environ | {key: str(value) for key, value in names.items()} | {"PATH": path}


def fields_of(tool, line, environment, prefix=WITH_TRACEFS):
    command = [*prefix, "sh", "-c", f'exec {tool} -x";" {line}']
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout) == (0, ""), run.stderr
    return [row.split(";") for row in run.stderr.splitlines() if ";" in row]


def shape(field):
    """A number stands as its decimals."""
    number = re.fullmatch(r" *\d+(\.\d+)?(%?)", field)
    return f"{len(number[1] or '')}{number[2]}" if number else field


def assert_alike(ours, theirs, judged, stolen=0.0):
    assert len(ours) == len(theirs) > 0
    compared = set()
    for our, their in zip(ours, theirs, strict=True):
        print(our, their)
        assert len(our) == len(their)
        at = 1 if re.fullmatch(r" *\d+\.\d{9}", their[0]) else 0
        count, unit, name = their[at : at + 3]
        # Where perf has seen no time pass, we give a true 0.
        if count == "<not counted>" and name not in judged:
            continue
        assert list(map(shape, our[:-2])) == list(map(shape, their[:-2]))
        if name in judged or judged == ["*"]:
            # Every clock runs on while the hypervisor has the CPU.
            per_second = {"msec": 1e3, "ns": 1e9}.get(unit, 0)
            if name == "msr/tsc/":
                per_second = float(count) / float(their[at + 3]) * 1e9
            allowed = 0.02 * float(count) + stolen * per_second
            assert abs(float(our[at]) - float(count)) <= allowed
            assert float(count) >= 50 or name == "cs:u"
            compared.add(name)
    assert compared >= set(judged) - {"*"}


def case(line, judged):
    of_whole_cpus = any(word.startswith(("-a", "-C", "--cpu")) for word in line.split())
    return pytest.param(line, judged, id=line, marks=[pytest.mark.alone] if of_whole_cpus else [])


@pytest.mark.parametrize(("line", "judged"), [case(*each) for each in LINES])
def test_a_line_of_perfs_gives_its_fields_and_counts(scene, line, judged):
    before = stolen_seconds()
    theirs = fields_of("perf stat", line, scene)
    ours = fields_of(f"{PMUSCOPE} stat {FOLLOW}", line, scene)
    if "*" in line:  # perf has the order of the directory
        theirs.sort(key=lambda row: row[2])
    assert_alike(ours, theirs, judged.split(), stolen_seconds() - before)


def test_without_privilege_a_command_is_counted_as_perf_counts_it():
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) != 2:
        pytest.skip("this host lacks the kernel's default perf_event_paranoid of 2")
    # The build may be in a directory that nobody else can enter.
    prefix = ["sh", "-c", 'exec "$@" 8<"$0/pmuscope" 9<"$0/workload"', BUILD, *NOBODY]
    line, environment = "/dev/fd/9 forks=5 faults=20000", os.environ | {"LC_ALL": "C"}
    ours, theirs = (
        fields_of(f"{tool} stat", line, environment, prefix) for tool in ("/dev/fd/8", "perf")
    )
    assert_alike(ours, theirs, ["page-faults:u"])
    for flags in (["-a"], ["-e", "faults:k"]):
        command = [*prefix, "/dev/fd/8", "stat", *flags, "echo", "ran"]
        refused = subprocess.run(command, capture_output=True, text=True)
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "CAP_PERFMON" in refused.stderr


def test_user_and_system_time_are_the_commands():
    events = "-euser_time,system_time,duration_time"
    result = report("stat", events, WORKLOAD, "spin=0.6", "kernel=0.3", "nap=0.3")
    counts = {stem: event["value"] for stem, event in result["events"].items()}
    assert counts["user_time"] / 1e9 + counts["system_seconds"] == pytest.approx(0.9, rel=0.05)
    assert counts["user_time"] / 1e9 > counts["system_seconds"] > 0.15
    assert counts["duration_time"] == pytest.approx(result["elapsed_seconds"]["value"] * 1e9)


def test_diff_reads_our_fields_as_it_reads_perfs(tmp_path):
    files = [tmp_path / "fields", tmp_path / "json"]
    pmuscope("stat", "-x,", "-r2", "-o", files[0], WORKLOAD, "faults=20000")
    pmuscope("stat", "--json", "-o", files[1], WORKLOAD, "faults=40000")
    assert re.search(r"page-faults +20,\d+ .* 40,\d+ +1\.99x", pmuscope("diff", *files).stdout)


def test_each_interval_is_written_as_it_ends():
    with started(PMUSCOPE, "stat", "-BI300", "-efaults", WORKLOAD, "faults=20000", "pause") as stat:
        heading, first = stat.stderr.readline(), stat.stderr.readline()
    assert heading.split() == ["#", "time", "counts", "unit", "events"]
    assert re.match(r" +0\.\d{9} +20,[01]\d\d +faults +# +\d+\.\d{3} [KM]/sec\n", first)


def test_several_processes_are_counted_until_the_last_has_ended():
    with contextlib.ExitStack() as stack:
        script = f"echo; read line; exec {WORKLOAD} faults=20000"
        shells = [stack.enter_context(started("sh", "-c", script)) for _ in range(3)]
        for shell in shells:
            shell.stdout.readline()
        pids = ["-p", str(shells[0].pid), "-p", str(shells[1].pid)]
        stat = stack.enter_context(watching(PMUSCOPE, "stat", *pids))
        for shell in reversed(shells):
            shell.communicate("\n")
        assert re.search(r"40,[0-6]\d\d +page-faults", stat.communicate(timeout=60)[0])


def test_a_thread_is_counted_without_its_siblings():
    steps = ["beside=3", "stop", "faults=20000", "nap=0.5", "forever", "faults=1000"]
    with started(WORKLOAD, *steps) as process:
        wait_until_stopped(process.pid)
        (thread,) = set(os.listdir(f"/proc/{process.pid}/task")) - {str(process.pid)}
        with watching(PMUSCOPE, "stat", "--json", "-t", thread) as stat:
            process.send_signal(signal.SIGCONT)
            result = json.loads(stat.communicate(timeout=60)[0])
    assert result["events"]["page_faults"]["value"] == pytest.approx(20000, rel=0.02)


def test_a_pid_that_is_reused_at_once_is_still_followed():
    result = report("stat", WORKLOAD, "reuses=10", "nap=0.1", "faults=5000")
    assert result["events"]["page_faults"]["value"] == pytest.approx(50000, rel=0.02)


@pytest.mark.parametrize("command", ["stat", "hot"])
def test_work_too_deep_under_a_cgroup_gets_a_warning(command):
    with own_cgroup("deep") as top:
        deepest = top
        for _ in range(70):
            deepest = deepest.child("d")
        flags = [f"--cgroup={top.directory}", "-efaults"]
        run = pmuscope(command, *flags, WORKLOAD, deepest.join, "faults=1000")
    assert "over 64 levels deep was left out" in run.stderr


@pytest.mark.alone
@pytest.mark.parametrize(
    ("target", "faults"),
    [("-p $A,$B", 150000), ("-t $B", 50000), ("-G $GA", 100000), ("-a", 150000)],
)
def test_hot_takes_the_same_targets(scene, target, faults):
    line = f"{PMUSCOPE} hot --json {FOLLOW} -e faults:P --period=10 {target} go"
    run = subprocess.run(["sh", "-c", line], env=scene, capture_output=True, check=True)
    result = json.loads(run.stdout)
    assert result["samples"] * 10 * share(result["processes"], "workload") == pytest.approx(
        faults, rel=0.02
    )


def test_hot_samples_the_clock_in_one_mode():
    result = report(
        "hot", "-ecpu-clock:u", WORKLOAD, "kernel=0.5", "exec=" + str(HOT_WORKLOAD), "time", "800"
    )
    assert share(result["functions"], "split::") > 0.85


@pytest.mark.alone
def test_hot_leaves_out_other_cpus():
    steps = ["pin=0", "faults=50000", "pin=1", "faults=20000"]
    result = report("hot", "-C1", "-efaults", "--period=10", WORKLOAD, *steps)
    assert result["samples"] * 10 * share(result["processes"], "workload") == pytest.approx(
        20000, rel=0.02
    )


def test_every_flag_of_perfs_is_taken_or_named():
    usage = subprocess.run(["perf", "stat", "-h"], capture_output=True, text=True).stderr
    flags = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", usage, flags=re.MULTILINE)
    assert len(flags) > 50
    ours = set(re.findall(r"-[\w-]+", pmuscope("stat", "--help").stdout))
    for flag in {name for names in flags for name in names if name} - ours:
        run = pmuscope("stat", flag, "--", "true")
        assert run.returncode == 2
        assert f"{flag} is a flag of perf's that pmuscope stat lacks; " in run.stderr
