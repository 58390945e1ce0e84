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
from support.host.processes import BUILD, finished, stolen_seconds
from support.product.commands import (
    HOT_WORKLOAD,
    WORKLOAD,
    pmuscope,
    report,
    share,
    started,
    wait_until_stopped,
    watching,
)
from support.product.exporter import PMUSCOPE
from support.product.known_counts import (
    START_FAULTS,
    Between,
    count_in,
    counter_faults_of,
    estimate_of,
    faults_of,
    usage_of_children,
)
from support.product.sampling_error import share_bound
from support.product.tracefs import WITH_TRACEFS

FAULTS = "workload forks=5 faults=20000"
# The work fixes the number of switches only if no other task can take its CPU.
UNDISTURBED = "chrt --fifo 1 workload"
COPY = "dd if=/dev/zero of=/dev/null bs=1 count=20000 status=none"
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]

# The name of the waiting processes, which nothing else on the host has.
NAME = f"planted{os.getpid()}"

# Five forks take about as many faults as one program's start.
FORKED, IN_A, IN_B = faults_of(100000, 2), faults_of(100000, 2), faults_of(50000)
IN_BOTH, SOME = faults_of(150000, 3), Between(1)
BY_COUNTER = counter_faults_of(100000)
# $T is 50 ms, except in the accuracy tests. Two CPU clocks differ by microseconds at each switch.
SPUN, SLEPT = Between(45), Between(50)

# Each has what is known of some events' counts, as a list if the event has several rows. Of the
# other events only the fields are compared. `go` wakes the waiting processes $A and $B, which are
# in the cgroups $GA and $GB, and waits for them to take 100,000 and 50,000 faults.
LINES = {
    FAULTS: {"page-faults": FORKED},
    f"-d {FAULTS}": {"page-faults": FORKED},
    f"-d -d {FAULTS}": {"page-faults": FORKED},
    f"-ddd -- {FAULTS}": {"page-faults": FORKED},
    f"-e cache-references,cache-misses,cycles,faults,migrations {FAULTS}": {"faults": FORKED},
    f"-r 3 -e minor-faults -e major-faults {FAULTS}": {"minor-faults": BY_COUNTER},
    f"--repeat=2 --event=page-faults:u,page-faults:k {FAULTS}": {"page-faults:u": BY_COUNTER},
    f"-e '{{page-faults,minor-faults}}',faults {FAULTS}": {
        "page-faults": FORKED,
        "minor-faults": BY_COUNTER,
        "faults": FORKED,
    },
    f"-e faults:uD,faults:H,minor-faults:h,cycles:pp {FAULTS}": {
        "faults:uD": BY_COUNTER,
        "faults:H": BY_COUNTER,
    },
    f"-e page-faults/name=Faults.All/ {FAULTS}": {"Faults.All": FORKED},
    f"-e task-clock,cpu-clock,msr/tsc/ {UNDISTURBED} spin=$T": {
        "task-clock": SPUN,
        "cpu-clock": SPUN,
        "msr/tsc/": SOME,
    },
    f"-e task-clock:u,cs,cs:k,cs:u {UNDISTURBED} sleeps=2000 spin=$T": {
        "cs": SOME,
        "cs:k": SOME,
        "cs:u": 0,
    },
    "-e duration_time,cs sleep $T": {"duration_time": Between(50e6)},
    "-e user_time,system_time,faults workload kernel=0.05 faults=20000": {
        "faults": Between(20000, 21024 + START_FAULTS)
    },
    "-a sleep $T": {"cpu-clock": SLEPT},
    "-ae faults,cs go": {"faults": Between(150000)},
    "-C 1 -e cpu-clock,faults -- workload pin=1 forks=5 faults=20000": {"faults": Between(100000)},
    "--cpu 0,1 -e task-clock sleep $T": {"task-clock": Between(100)},
    "-p $A -e faults go": {"faults": IN_A},
    "-p $A,$B -e faults -- go": {"faults": IN_BOTH},
    "-r 2 -p $B -e faults go": {"faults": IN_B},
    "-t $B -e faults go": {"faults": IN_B},
    "-a -e faults -G $GA go": {"faults": IN_A},
    "-e faults -G $GB -a -e faults go": {"faults": [IN_B, Between(150000)]},
    "-a -e faults,faults -G $GA,$GB go": {"faults": [IN_A, IN_B]},
    "-a -e faults,minor-faults --for-each-cgroup $GB,$GA go": {
        "faults": [IN_B, IN_A],
        "minor-faults": [counter_faults_of(50000), BY_COUNTER],
    },
    f"-e syscalls:sys_enter_write,raw_syscalls:sys_enter {COPY}": {
        "syscalls:sys_enter_write": 20000,
        "raw_syscalls:sys_enter": Between(40000, 40200),
    },
    f"-e 'syscalls:sys_enter_read*' {COPY}": {"syscalls:sys_enter_read": Between(20000, 20020)},
    f"-e sched:sched_switch,sched:sched_process_fork {UNDISTURBED} forks=50 sleeps=40": {
        "sched:sched_switch": Between(50),
        "sched:sched_process_fork": 50,
    },
    "-p $A -e exceptions:page_fault_user go": {"exceptions:page_fault_user": IN_A},
}
# The rows and counts of these depend on when the work is done.
TIMED_LINES = {
    "-D 300 -e faults workload faults=9000 nap=0.8 faults=20000": ["faults"],
    "--timeout 1000 -e faults workload faults=20000 pause": ["faults"],
    "-I 500 -e faults,cs workload faults=20000 nap=0.7 faults=9000": ["faults"],
    "-D 500 -I 200 --interval-count 2 -e cpu-clock": [],
}


@contextlib.contextmanager
def waiting(cgroup, forks):
    """A process that takes 10,000 faults in each of its forks, whenever it is continued."""
    steps = [cgroup.join, f"name={NAME}", "forever", "stop", f"forks={forks}", "faults=10000"]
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
        "  while read -r _ _ s _ </proc/$p/stat; [ $s != T ]; do sleep 0.05; done\ndone\n"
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


def paired_rows(ours, theirs):
    """Checks that the fields are alike. Gives each name, and both rows from the count on."""
    assert len(ours) == len(theirs) > 0
    pairs = []
    for our, their in zip(ours, theirs, strict=True):
        print(our, their)
        assert len(our) == len(their)
        at = 1 if re.fullmatch(r" *\d+\.\d{9}", their[0]) else 0
        # Where perf has seen no time pass, we give a true 0.
        if their[at] != "<not counted>":
            assert list(map(shape, our[:-2])) == list(map(shape, their[:-2]))
        pairs.append((their[at + 2], our[at:], their[at:]))
    return pairs


def under_both_tools(line, environment):
    theirs = fields_of("perf stat", line, environment)
    if "*" in line:  # perf has the order of the directory
        theirs.sort(key=lambda row: row[2])
    return paired_rows(fields_of(f"{PMUSCOPE} stat {FOLLOW}", line, environment), theirs)


def assert_known(pairs, known):
    for event, expected in known.items():
        counts = [float(our[0]) for name, our, _ in pairs if name == event]
        assert counts == (expected if isinstance(expected, list) else [expected]), event


@pytest.mark.parametrize("line", LINES)
def test_a_line_of_perfs_gives_its_fields_and_the_known_counts(scene, line):
    assert_known(under_both_tools(line, scene | {"T": "0.05"}), LINES[line])


@pytest.mark.accuracy
@pytest.mark.parametrize("line", LINES | TIMED_LINES)
def test_a_line_of_perfs_gives_its_counts(scene, line):
    judged, before = set((LINES | TIMED_LINES)[line]), stolen_seconds()
    pairs = [pair for pair in under_both_tools(line, scene | {"T": "0.8"}) if pair[0] in judged]
    stolen = stolen_seconds() - before
    assert {name for name, _, _ in pairs} == judged
    for name, our, (count, unit, _, nanoseconds, *_) in pairs:
        # Every clock runs on while the hypervisor has the CPU.
        per_second = {"msec": 1e3, "ns": 1e9}.get(unit, 0)
        if name == "msr/tsc/":
            per_second = float(count) / float(nanoseconds) * 1e9
        # Nothing is sampled. The two runs differ in their starts, and in what an idle host does.
        assert abs(float(our[0]) - float(count)) <= 0.02 * float(count) + stolen * per_second
        assert float(count) >= 50 or name == "cs:u"


@pytest.mark.parametrize(
    ("line", "most_rows"),
    [("--timeout 50 -e cs sleep 600", 1), ("-I 20 --interval-count 2 -e cs sleep 600", 2)],
)
def test_perfs_limits_end_a_run(line, most_rows):
    rows = fields_of(f"{PMUSCOPE} stat", line, os.environ)
    assert len(rows) == Between(1, most_rows)
    assert all("cs" in row for row in rows)


@pytest.mark.unprivileged
def test_without_privilege_a_command_is_counted_as_perf_counts_it():
    if int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) != 2:
        pytest.skip("this host lacks the kernel's default perf_event_paranoid of 2")
    # The build may be in a directory that nobody else can enter.
    prefix = ["sh", "-c", 'exec "$@" 8<"$0/pmuscope" 9<"$0/workload"', BUILD]
    prefix += NOBODY if os.geteuid() == 0 else []
    line, environment = "/dev/fd/9 forks=5 faults=20000", os.environ | {"LC_ALL": "C"}
    ours, theirs = (
        fields_of(f"{tool} stat", line, environment, prefix) for tool in ("/dev/fd/8", "perf")
    )
    assert_known(paired_rows(ours, theirs), {"page-faults:u": FORKED})
    for flags in (["-a"], ["-e", "faults:k"]):
        refused = finished(*prefix, "/dev/fd/8", "stat", *flags, "echo", "ran")
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "CAP_PERFMON" in refused.stderr


def times_of(*command):
    """Its user time and its system time, in seconds."""
    result = report("stat", "-euser_time,system_time,duration_time", *command)
    counts = {stem: event["value"] for stem, event in result["events"].items()}
    assert counts["duration_time"] == pytest.approx(result["elapsed_seconds"]["value"] * 1e9)
    return counts["user_time"] / 1e9, counts["system_seconds"]


def test_user_and_system_time_are_the_commands(tmp_path):
    # The shell's own reading of its child is the least, and ours of all that ran is the most.
    script = f"{WORKLOAD} spin=0.2 kernel=0.05; cat /proc/$$/stat >{tmp_path}/stat"
    with usage_of_children() as most:
        user, system = times_of("sh", "-c", script)
    ticks = (tmp_path / "stat").read_text().split()[15:17]
    least_user, least_system = (int(each) / os.sysconf("SC_CLK_TCK") for each in ticks)
    assert user == Between(least_user - 1e-6, most.user_seconds + 1e-5)
    assert system == Between(least_system - 1e-6, most.system_seconds + 1e-5)
    assert user + system >= 0.25


@pytest.mark.accuracy
def test_user_and_system_time_split_as_the_work_does():
    user, system = times_of(WORKLOAD, "spin=2", "kernel=1")
    assert user + system == Between(3, 3.05)
    # The kernel splits the time by its ticks, of which a second has at least 100.
    assert 1000 * system == estimate_of(Between(1000, 1000), period=10)


def test_diff_reads_our_fields_as_it_reads_perfs(tmp_path):
    files = [tmp_path / "fields", tmp_path / "json"]
    pmuscope("stat", "-x,", "-r2", "-o", files[0], WORKLOAD, "faults=20000")
    pmuscope("stat", "--json", "-o", files[1], WORKLOAD, "faults=40000")
    assert re.search(
        r"page-faults +20,\d+ .* 40,\d+ +(1\.99|2\.00)x", pmuscope("diff", *files).stdout
    )


def test_each_interval_is_written_as_it_ends():
    steps = ["faults=20000", "pause"]
    with started(PMUSCOPE, "stat", "-BI100", "-efaults", WORKLOAD, *steps) as stat:
        assert stat.stderr.readline().split() == ["#", "time", "counts", "unit", "events"]
        counted = 0
        for _, row in zip(range(600), stat.stderr, strict=False):
            if count := count_in(row, "faults"):
                assert re.match(r" +\d+\.\d{9} +[\d,]+ +faults +# +\d+\.\d{3} [KM]?/sec\n", row)
            if (counted := counted + count) >= 20000:
                break
    assert counted == faults_of(20000)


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
        assert count_in(stat.communicate(timeout=60)[0]) == faults_of(40000, programs=2)


def test_a_thread_is_counted_without_its_siblings():
    steps = ["beside=3", "stop", "faults=20000", "nap=0.05", "forever", "faults=1000"]
    with started(WORKLOAD, *steps) as process:
        wait_until_stopped(process.pid)
        (thread,) = set(os.listdir(f"/proc/{process.pid}/task")) - {str(process.pid)}
        with watching(PMUSCOPE, "stat", "--json", "-t", thread) as stat:
            process.send_signal(signal.SIGCONT)
            result = json.loads(stat.communicate(timeout=60)[0])
    assert result["events"]["page_faults"]["value"] == faults_of(20000)


def test_a_pid_that_is_reused_at_once_is_still_followed():
    result = report("stat", WORKLOAD, "reuses=10", "nap=0.1", "faults=5000")
    assert result["events"]["page_faults"]["value"] == faults_of(50000, programs=3)


@pytest.mark.parametrize("command", ["stat", "hot"])
def test_work_too_deep_under_a_cgroup_gets_a_warning(command):
    with own_cgroup("deep") as top:
        deepest = top
        for _ in range(70):
            deepest = deepest.child("d")
        flags = [f"--cgroup={top.directory}", "-efaults"]
        run = pmuscope(command, *flags, WORKLOAD, deepest.join, "faults=1000")
    assert "over 64 levels deep was left out" in run.stderr


PERIODS = pytest.mark.parametrize("period", [1, pytest.param(10, marks=pytest.mark.accuracy)])


def planted_samples(result):
    return sum(row["samples"] for row in result["processes"] if NAME in row["name"])


@PERIODS
@pytest.mark.parametrize(
    ("target", "faults"),
    [("-p $A,$B", IN_BOTH), ("-t $B", IN_B), ("-G $GA", IN_A), ("-a", IN_BOTH)],
    ids=["pids", "thread", "cgroup", "all"],
)
def test_hot_takes_the_same_targets(scene, target, faults, period):
    line = f"{PMUSCOPE} hot --json {FOLLOW} -e faults:P --period={period} {target} go"
    run = subprocess.run(["sh", "-c", line], env=scene, capture_output=True, check=True)
    assert period * planted_samples(json.loads(run.stdout)) == estimate_of(faults, period)


def test_hot_samples_the_clock_in_one_mode():
    result = report("hot", "-ecpu-clock:u", WORKLOAD, "kernel=0.1", "spin=0.1")
    assert result["samples"] > 0
    assert "kernel" not in [row["name"] for row in result["sources"]]


@pytest.mark.accuracy
def test_time_in_the_other_mode_takes_no_share():
    steps = ["kernel=0.5", f"exec={HOT_WORKLOAD}", "time", "800"]
    result = report("hot", "-ecpu-clock:u", WORKLOAD, *steps)
    # The rest of the programs' user time is under 2%. This allows 4.5 standard errors of that.
    error = share_bound(0.02, result["samples"])
    assert share(result["functions"], "split::") > 0.98 - error


@PERIODS
def test_hot_leaves_out_other_cpus(period):
    steps = ["pin=0", f"name={NAME}", "faults=50000", "pin=1", "faults=20000"]
    result = report("hot", "-C1", "-efaults", f"--period={period}", WORKLOAD, *steps)
    assert period * planted_samples(result) == estimate_of(faults_of(20000), period)


@pytest.mark.unprivileged
def test_every_flag_of_perfs_is_taken_or_named():
    usage = subprocess.run(["perf", "stat", "-h"], capture_output=True, text=True).stderr
    flags = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", usage, flags=re.MULTILINE)
    assert len(flags) > 50
    ours = set(re.findall(r"-[\w-]+", pmuscope("stat", "--help").stdout))
    for flag in {name for names in flags for name in names if name} - ours:
        run = pmuscope("stat", flag, "--", "true")
        assert run.returncode == 2
        assert f"{flag} is a flag of perf's that pmuscope stat lacks; " in run.stderr
