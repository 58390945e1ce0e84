"""pmuscope hot, on programs whose hot code is known."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.host.cgroups import V1_IF_ANY, own_cgroup
from support.host.processes import wait_for
from support.monitoring.prometheus import prometheus
from support.product.commands import (
    HOT_WORKLOAD,
    interrupt,
    pmuscope,
    report,
    share,
    started,
    watching,
)
from support.product.documented import code_under
from support.product.exporter import PMUSCOPE, exporter
from support.product.profiles import FAULTS, in_container, samples

# Page faults are all sampled, so the split is exact even in a short run.
FAULT_ARGUMENTS = ["faults", "20000"]

PRIVATE_COPY = "cat <&3 >/tmp/private; chmod +x /tmp/private"

JAVASCRIPT = """
function spinInJavaScript(n) {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = (sum * 31 + i) | 0;
  return sum;
}
while (process.cpuUsage().user < 800000) spinInJavaScript(1000000);
"""


def assert_faults_named(result, runs=1):
    functions = result["functions"]
    assert samples(functions, "split::touch_most(char*)") == pytest.approx(15000 * runs, rel=0.01)
    assert samples(functions, "split::touch_rest(char*)") == pytest.approx(5000 * runs, rel=0.01)


def test_a_three_to_one_split_is_found_and_pprof_reads_its_stacks(tmp_path):
    profile = tmp_path / "profile.pb.gz"
    result = report("hot", f"--pprof={profile}", "--", HOT_WORKLOAD, "time", "2000")
    large, small = result["functions"][:2]
    print(f"{large['share']:.3f} and {small['share']:.3f} of {result['samples']} samples")
    assert (large["name"], small["name"]) == (
        "split::three_quarters(long)",
        "split::one_quarter(long)",
    )
    assert large["share"] == pytest.approx(0.75, abs=0.05)
    assert small["share"] == pytest.approx(0.25, abs=0.05)
    assert result["sources"][0]["name"] == "hot_workload"
    assert sum(row["share"] for row in result["sources"]) == pytest.approx(1)
    assert result["lost_samples"] == 0

    symbols = subprocess.check_output(["nm", "-SC", HOT_WORKLOAD], text=True)
    start, size = (int(n, 16) for n in re.search(r"(\w+) (\w+) T split::three", symbols).groups())
    region = result["regions"][0]
    assert (
        start <= int(region["first_address"], 16) <= int(region["last_address"], 16) < start + size
    )

    top = subprocess.check_output(
        code_under("investigating.md", "Who calls it"), shell=True, cwd=tmp_path, text=True
    )
    assert top.startswith("File: hot_workload\n")
    rows = {row[5]: row for row in map(str.split, top.splitlines()) if len(row) == 6}
    assert float(rows[large["name"]][1][:-1]) == pytest.approx(100 * large["share"], abs=0.1)
    assert float(rows["split::spend_time(long)"][4][:-1]) > 90
    assert float(rows["main"][4][:-1]) > 90


def test_the_three_tables_and_the_commands_status():
    run = pmuscope("hot", *FAULTS, "--", "sh", "-c", f"{HOT_WORKLOAD} faults 20000; exit 9")
    assert run.returncode == 9
    assert re.search(
        r"of page-faults .* 0 lost\n"
        r"\nHottest regions\n[^\n]*\n +7\d\.\d\d% +[\d,]+ +0x\w+-0x\w+ +1 +hot_workload +split::.*"
        r"\nHottest functions\n[^\n]*\n +7\d\.\d\d% +[\d,]+ +hot_workload +split::touch_most.*"
        r"\nShares by source\n[^\n]*\n +9\d\.\d\d% +[\d,]+ +hot_workload .*libc\.so",
        run.stdout,
        re.DOTALL,
    )


def test_kernel_functions_are_named():
    result = report(
        "hot", "--duration=500ms", "--", "dd", "if=/dev/urandom", "of=/dev/null", "bs=1M"
    )
    assert result["sources"][0]["name"] == "kernel"
    assert f" {result['functions'][0]['name']}" in Path("/proc/kallsyms").read_text()


def test_jit_code_is_named_from_the_map_in_its_own_container():
    script = f"cd /tmp; node --perf-basic-prof -e '{JAVASCRIPT}'"
    result = report("hot", "--", *in_container(script))
    print(result["functions"][0])
    assert "spinInJavaScript" in result["functions"][0]["name"]
    assert result["sources"][0]["name"] == "JIT code"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        ("mkfifo $map", "not a regular file"),
        ("ln -s /dev/zero $map", "not a regular file"),
        ("echo 0 7fffffffffff forged >$map; chown 4321 $map", "of the process's user"),
        ("truncate -s 1T $map", "above the limit of 128 MiB"),
    ],
    ids=["fifo", "link", "another user's", "huge"],
)
def test_a_bad_jit_map_is_refused(make, cause):
    program = JAVASCRIPT.replace("800000", "300000")
    result = report(
        "hot", "--", *in_container(f"map=/tmp/perf-$$.map; {make}; exec node -e '{program}'")
    )
    assert {row["name"] for row in result["functions"] if row["source"] == "JIT code"} == {
        "[unknown]"
    }
    assert any(cause in note for note in result["notes"]), result["notes"]


def test_a_deleted_program_of_a_container_that_is_gone_is_named():
    script = f"{PRIVATE_COPY}; /tmp/private time 300; rm /tmp/private"
    result = report("hot", "--", *in_container(script))
    assert result["sources"][0]["path"] == "/tmp/private"
    assert result["functions"][0]["name"] == "split::three_quarters(long)"


def test_short_lived_children_are_named():
    script = f"for i in $(seq 100); do {HOT_WORKLOAD} faults 200; done"
    result = report("hot", *FAULTS, "--", "sh", "-c", script)
    assert_faults_named(result)
    assert share(result["sources"], "[unknown]") < 0.01
    assert len([row for row in result["processes"] if row["name"] == "hot_workload"]) == 100


def test_what_is_lost_while_the_tool_is_stopped_is_reported():
    work = f"for i in $(seq 800); do {HOT_WORKLOAD} faults 1; done"
    # The kernel tells of dropped records with the next one that it has room for.
    script = f"kill -STOP $PPID; {work}; kill -CONT $PPID; for i in 1 2 3 4 5; do sleep 0.1; done"
    result = report("hot", *FAULTS, "--", "sh", "-c", script)
    assert result["samples"] >= 32768
    assert result["lost_samples"] > 1000
    assert "samples were lost" in result["notes"][0]
    assert any("mappings were missed" in note for note in result["notes"])


def test_a_running_process_is_named_after_its_file_was_replaced(tmp_path):
    program = shutil.copy(HOT_WORKLOAD, tmp_path / "server")
    with started(program, "time", "600000") as target:
        os.replace(shutil.copy("/bin/sh", tmp_path / "new"), program)
        result = report("hot", f"--pid={target.pid}", "--duration=1s")
    assert result["functions"][0]["name"] == "split::three_quarters(long)"
    assert [row["pid"] for row in result["processes"]] == [target.pid]


def test_the_documented_query_gives_a_cgroup_that_hot_takes():
    hierarchy = f"--path.cgroupfs={V1_IF_ANY}"
    with own_cgroup("hot", V1_IF_ANY) as cgroup, exporter(hierarchy) as served:
        query = code_under("investigating.md", "2. Find the node and the cgroup")
        query = query.replace("dtlb_walks", "page_faults").replace("cart", cgroup.path)
        job = {"job_name": "pmuscope", "static_configs": [{"targets": [served.address]}]}
        config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}
        load = f"while :; do {HOT_WORKLOAD} faults 2000; sleep 0.1; done"
        with started(*cgroup.around("sh", "-c", load)), prometheus(config) as server:
            labels, _ = wait_for(lambda: server.query(query), "the query to find the load")[0]
            result = report(
                "hot", hierarchy, f"--cgroup={labels['cgroup']}", *FAULTS, "--duration=1s"
            )
    assert result["functions"][0]["name"] == "split::touch_most(char*)"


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
    script = (
        f"mount -t overlay -o lowerdir={tmp_path}:/usr/lib overlay /usr/lib; {program} time 300"
    )
    result = report("hot", "--", "unshare", "--mount", "sh", "-ec", script)
    assert result["functions"][0]["name"] == "split::three_quarters(long)"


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
    container = in_container(f"{PRIVATE_COPY}; exec /tmp/private time 600000")
    with own_cgroup("hot", V1_IF_ANY) as cgroup, started(*cgroup.around(*container)):

        def names():
            pids = (cgroup.directory / "cgroup.procs").read_text().split()
            return [Path(f"/proc/{pid}/comm").read_text() for pid in pids]

        wait_for(lambda: "private\n" in names(), "the workload to start")
        command = [
            *launcher,
            PMUSCOPE,
            "hot",
            "--json",
            "--duration=500ms",
            f"--cgroup={cgroup.directory}",
        ]
        result = json.loads(subprocess.check_output(command))
    assert result["processes"][0]["name"] == "private"
    assert result["functions"][0]["name"] == "[unknown]"
    assert any(remedy in note for note in result["notes"]), result["notes"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-e", "cycles,instructions"], "one event"),
        (["--frequency=99", "--period=5"], "not both"),
        (["--duration=0"], "above 0"),
        (["--own=("], "not a POSIX extended regular expression"),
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
