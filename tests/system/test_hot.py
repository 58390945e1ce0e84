"""pmuscope hot, on programs whose hot code is known."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.host.cgroups import V1_IF_ANY, own_cgroup
from support.host.processes import output_of, wait_for
from support.monitoring.prometheus import prometheus
from support.product.commands import HOT_WORKLOAD, interrupt, pmuscope, report, started, watching
from support.product.documented import code_under
from support.product.exporter import PMUSCOPE, exporter
from support.product.profiles import (
    BASKET,
    FAULTS,
    PAUSE,
    START_FAULTS,
    assert_listed_as_objdump_does,
    assert_planted,
    faults_of,
    faults_to_next_pause,
    in_container,
    paused,
    profile,
    samples,
)

# Page faults are all sampled, so the split is exact even in a short run.
FAULT_ARGUMENTS = ["faults", "20000"]

PRIVATE_COPY = "cat <&3 >/tmp/private; chmod +x /tmp/private"


def assert_faults_named(result, runs=1):
    functions = result["functions"]
    assert samples(functions, "split::touch_most(char*)") == 15000 * runs
    assert samples(functions, "split::touch_rest(char*)") == 5000 * runs


def assert_lies_in(region, function):
    symbols = output_of("nm", "-SC", HOT_WORKLOAD)
    start, size = (int(n, 16) for n in re.search(rf"(\w+) (\w+) T {function}", symbols).groups())
    first, last = (int(region[key], 16) for key in ("first_address", "last_address"))
    assert start <= first <= last < start + size


def test_a_three_to_one_split_is_found_and_pprof_reads_its_stacks(tmp_path):
    flag = f"--pprof={tmp_path}/profile.pb.gz"
    result, _ = faults_of(HOT_WORKLOAD, *FAULT_ARGUMENTS, flags=[flag])
    assert_faults_named(result)
    large, small = result["functions"][:2]
    assert (large["name"], small["name"]) == (
        "split::touch_most(char*)",
        "split::touch_rest(char*)",
    )
    assert large["share"] == pytest.approx(15000 / result["samples"])
    assert result["sources"][0]["name"] == "hot_workload"
    assert sum(row["share"] for row in result["sources"]) == pytest.approx(1)
    assert_lies_in(result["regions"][0], "split::touch_most")

    top = output_of("sh", "-c", code_under("runbook.md", "Who calls it"), cwd=tmp_path)
    assert top.startswith("File: hot_workload\n")
    rows = {row[5]: row for row in map(str.split, top.splitlines()) if len(row) == 6}
    assert (rows[large["name"]][0], rows[small["name"]][0]) == ("15000", "5000")
    for caller in ("split::cause_faults(long)", "main"):
        assert_planted(int(rows[caller][3]), 20000, START_FAULTS)


def test_cpu_time_is_sampled_only_in_code_that_ran_and_listed_as_objdump_does():
    # The timer fires hundreds of times in this much CPU time, however long that takes to get.
    result, stacks = profile("-e", "cpu-clock", "--annotate", "--", HOT_WORKLOAD, "time", "300")
    assert (
        stacks.count("") == sum(row["samples"] for row in result["functions"]) == result["samples"]
    )
    assert stacks.count("touch_|cause_faults") == 0
    leaf = r"split::three_quarters\(long\)$"
    whole = stacks.count(rf"^hot_workload;_start;.*;main;split::spend_time\(long\);{leaf}")
    assert 0 < whole == stacks.count(leaf) - stacks.count(rf"\[cut short\];.*{leaf}"), stacks

    region = next(row for row in result["regions"] if "three_quarters" in row["name"])
    assert_lies_in(region, "split::three_quarters")
    assert_listed_as_objdump_does(region, HOT_WORKLOAD)
    assert sum(row["samples"] for row in region["instructions"]) == region["samples"]


def test_the_three_tables_and_the_commands_status():
    run = pmuscope("hot", *FAULTS, "--", "sh", "-c", f"{HOT_WORKLOAD} faults 20000; exit 9")
    assert run.returncode == 9
    assert re.search(
        r"of page-faults .* 0 lost\n"
        r"\nHottest regions\n[^\n]*\n +7\d\.\d\d% +15,000 +0x\w+-0x\w+ +1 +hot_workload +split::.*"
        r"\nHottest functions\n[^\n]*\n +7\d\.\d\d% +15,000 +hot_workload +split::touch_most.*"
        r"\nShares by source\n[^\n]*\n +9\d\.\d\d% +[\d,]+ +hot_workload .*libc\.so",
        run.stdout,
        re.DOTALL,
    )


def test_kernel_functions_are_named():
    result, _ = faults_of(BASKET, "syscall-faults", "5000")
    hottest = result["functions"][0]
    assert hottest["source"] == result["sources"][0]["name"] == "kernel"
    assert f" {hottest['name']}\n" in Path("/proc/kallsyms").read_text()
    assert_planted(hottest["samples"], 5000)


def test_a_deleted_program_of_a_container_that_is_gone_is_named():
    script = f"{PRIVATE_COPY}; /tmp/private faults 20000; {PAUSE}; rm /tmp/private"
    result, _ = faults_of(*in_container(script))
    assert result["sources"][0]["path"] == "/tmp/private"
    assert_faults_named(result)


def test_short_lived_children_are_named():
    script = f"for i in $(seq 100); do {HOT_WORKLOAD} faults 200; done"
    result = report("hot", *FAULTS, "--", "sh", "-c", script)
    assert_faults_named(result)
    # The kernel takes a few faults within an exec, when the old program's mappings are gone.
    assert samples(result["sources"], "[unknown]") <= 2 * 100
    assert len([row for row in result["processes"] if row["name"] == "hot_workload"]) == 100


def test_what_is_lost_while_the_tool_is_stopped_is_reported():
    work = f"for i in $(seq 800); do {HOT_WORKLOAD} faults 1; done"
    # The kernel tells of dropped records with the next one that it has room for.
    script = f"kill -STOP $PPID; {work}; kill -CONT $PPID; {PAUSE}; /bin/true"
    # Each CPU has its own buffer of those.
    one_cpu = ("taskset", "-c", str(min(os.sched_getaffinity(0))))
    result, _ = profile(*FAULTS, "--", *one_cpu, "sh", "-c", script)
    assert result["samples"] >= 32768
    assert result["lost_samples"] > 1000
    assert "samples were lost" in result["notes"][0]
    assert any("mappings were missed" in note for note in result["notes"])


def test_a_running_process_is_named_after_its_file_was_replaced(tmp_path):
    program = shutil.copy(BASKET, tmp_path / "server")
    with paused(program, "paused-store-faults", "5000") as target:
        os.replace(shutil.copy("/bin/sh", tmp_path / "new"), program)
        result, _ = faults_to_next_pause(target)
    assert_planted(samples(result["functions"], "fault_in_store"), 5000)
    assert [row["pid"] for row in result["processes"]] == [target.pid]


def test_the_documented_query_gives_a_cgroup_that_hot_takes():
    hierarchy = f"--path.cgroupfs={V1_IF_ANY}"
    with own_cgroup("hot", V1_IF_ANY) as cgroup, exporter(hierarchy) as served:
        query = code_under("runbook.md", "Find the cgroup")
        query = query.replace("dtlb_walks", "page_faults").replace("cart", cgroup.path)
        job = {"job_name": "pmuscope", "static_configs": [{"targets": [served.address]}]}
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
        load = f"while :; do {HOT_WORKLOAD} faults 2000; sleep 0.1; done"
        with started(*cgroup.around("sh", "-c", load)), prometheus(config) as server:
            labels, _ = wait_for(lambda: server.query(query), "the query to find the load")[0]
        with paused(*cgroup.around(BASKET, "paused-store-faults", "5000")) as target:
            result, _ = faults_to_next_pause(target, hierarchy, f"--cgroup={labels['cgroup']}")
    assert_planted(samples(result["functions"], "fault_in_store"), 5000)


def test_a_stripped_program_says_so_and_is_named_once_its_debug_file_is_installed(tmp_path):
    program = tmp_path / "stripped"
    subprocess.run(["strip", "-o", program, HOT_WORKLOAD], check=True)
    result = report("hot", *FAULTS, "--", program, *FAULT_ARGUMENTS)
    assert result["functions"][0]["name"] == "[unknown]"
    assert f"{program} is stripped" in result["notes"][0]

    build_id = re.search(r"Build ID: (\w+)", subprocess.getoutput(f"readelf -n {program}"))[1]
    debug = tmp_path / f"debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    debug.parent.mkdir(parents=True)
    subprocess.run(["objcopy", "--only-keep-debug", HOT_WORKLOAD, debug], check=True)
    mount = f"mount -t overlay -o lowerdir={tmp_path}:/usr/lib overlay /usr/lib"
    script = f"{mount}; {PAUSE}; {program} faults 20000"
    assert_faults_named(faults_of("unshare", "--mount", "sh", "-ec", script)[0])


def test_a_cgroup_is_sampled_with_its_descendants_alone():
    with (
        own_cgroup("parent", V1_IF_ANY) as parent,
        own_cgroup("sibling", V1_IF_ANY) as sibling,
        watching(
            PMUSCOPE, "hot", "--json", "--duration=1h", *FAULTS, f"--cgroup={parent.directory}"
        ) as hot,
    ):
        for cgroup in (parent, parent.child("child"), sibling):
            subprocess.run(cgroup.around(HOT_WORKLOAD, *FAULT_ARGUMENTS), check=True)
        assert_faults_named(interrupt(hot), runs=2)


@pytest.mark.parametrize(
    ("launcher", "remedy"),
    [
        (["unshare", "--pid", "--fork", "--mount-proc"], "hostPID"),
        (["setpriv", "--bounding-set=-sys_ptrace"], "CAP_SYS_PTRACE"),
    ],
    ids=["no hostPID", "no ptrace"],
)
def test_what_cannot_be_named_from_a_container_is_said(launcher, remedy):
    script = f"{PRIVATE_COPY}; exec /tmp/private paused-store-faults 5000"
    with (
        own_cgroup("hot", V1_IF_ANY) as cgroup,
        paused(*cgroup.around(*in_container(script, BASKET))) as target,
    ):
        result, _ = faults_to_next_pause(target, f"--cgroup={cgroup.directory}", launcher=launcher)
    assert_planted(result["samples"], 5000)
    assert result["processes"][0]["name"] == "private"
    assert result["functions"][0]["name"] == "[unknown]"
    assert any(remedy in note for note in result["notes"]), result["notes"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-e", "cycles,instructions"], "one event"),
        (["--frequency=99", "--period=5"], "not both"),
        (["--duration=0"], "above 0"),
        (["--own=("], "has a ( that is not closed"),
        (["--folded=-", "--flamegraph=-"], "--folded and --flamegraph would go to the same file"),
        (["-e", "tlb-shootdowns", "-F", "99"], "give --period"),
    ],
)
def test_a_mistake_is_named_before_the_command_runs(flags, cause):
    run = pmuscope("hot", *flags, "--", "echo", "ran")
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_the_profile_and_the_report_cannot_share_a_file(tmp_path):
    (tmp_path / "file").write_text("kept")
    (tmp_path / "link").symlink_to("file")
    result = pmuscope("hot", "--pprof", tmp_path / "file", "-o", tmp_path / "link", "--", "true")
    assert result.returncode == 2
    assert "the same file" in result.stderr
    assert (tmp_path / "file").read_text() == "kept"
