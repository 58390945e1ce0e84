"""The label `program`, with real interpreters started as people start them."""

import re
import subprocess
import sys

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import output_of, running, wait_for
from support.product.commands import pmuscope, started, top_frame_with
from support.product.documented import code_under
from support.product.exporter import exporter, total
from support.product.known_counts import (
    Between,
    usage_of_children,
)

SECRET = "hunter2"
FILES = {
    "app.py": "import mmap; mmap.mmap(-1, 4096 * 5000)[::4096] = bytes(5000)",
    "shop/worker.py": "",
    "celery.py": "",
    "busy.py": "print(flush=True)\nwhile True: pass",
    "by-env": "#!/usr/bin/env python3",
    "direct": f"#!{sys.executable} -u",
    "a-script-with-a-long-name.py": f"#!{sys.executable}",
    "server.js": "",
    "report.pl": "",
    "deploy.sh": "",
    "Main.java": """package shop; public class Main { public static void main(String[] a) {
        for (int i = 0; i < a.length; i++) System.gc(); } }""",
}
# What is typed, and the `program` that it gives.
COMMANDS = {
    "python3 -u -W ignore app.py --password={}": "app.py",
    "python3 -m shop.worker {}": "shop.worker",
    "python3 -c 'x=\"{0}\"' {0}": "",
    "./by-env {}": "by-env",
    "./direct {}": "",
    "./a-script-with-a-long-name.py {}": "a-script-with-a-long-name.py",
    "java -Xmx64m -Ddb.password={0} -jar shop.jar {0}": "shop.jar",
    "java -cp .:{0} -ea shop.Main {0}": "shop.Main",
    "java -cp $(seq -s: 5000):. shop.Main {}": "shop.Main",
    "node --max-old-space-size=64 -r fs server.js {}": "server.js",
    "node -e '\"{0}\"' {0}": "",
    "perl -w -Ilib -Mstrict report.pl {}": "report.pl",
    "perl -le '\"{0}\"' {0}": "",
    "bash -euo pipefail deploy.sh {}": "deploy.sh",
    "bash -c ': {0}' {0}": "",
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    directory = tmp_path_factory.mktemp("programs")
    (directory / "shop").mkdir()
    for name, text in FILES.items():
        (directory / name).write_text(text + "\n")
        (directory / name).chmod(0o755)
    output_of("javac", "-d", ".", "Main.java", cwd=directory)
    output_of("jar", "cfe", "shop.jar", "shop.Main", "shop/Main.class", cwd=directory)
    return directory


def typed(cgroup, sources, command):
    line = f"cd {sources}; PATH=/usr/bin:$PATH exec {command}"
    return cgroup.around("sh", "-c", line)


def labels(scrape, cgroup, name="program"):
    found = (re.search(f'{name}="(.*?)"', s) for s in scrape if f'cgroup="{cgroup.path}"' in s)
    return {match[1] for match in found if match}


def test_each_gets_its_program_and_no_argument_shows(sources):
    with exporter(FOLLOW, "--log.level=debug") as serving, own_cgroup("programs") as top:
        cgroups = {command: top.child(str(number)) for number, command in enumerate(COMMANDS)}
        used = {}
        for command, cgroup in cgroups.items():
            with usage_of_children() as used[COMMANDS[command]]:
                output_of(*typed(cgroup, sources, command.format(SECRET)))
        scrape = serving.scrape()
        assert SECRET not in "".join(scrape) + serving.log.read_text()
    found = {command: ",".join(labels(scrape, cgroup)) for command, cgroup in cgroups.items()}
    assert found == COMMANDS
    assert "direct" in labels(scrape, cgroups["./direct {}"], "comm")
    faults = total(scrape, "pmuscope_process_page_faults_total", 'program="app.py"')
    assert faults == Between(5000, used["app.py"].faults)


def test_a_process_that_is_older_than_the_exporter_is_named_once_it_runs(sources):
    with (
        own_cgroup("older") as cgroup,
        started(*typed(cgroup, sources, f"python3 busy.py {SECRET}")) as busy,
    ):
        busy.stdout.readline()
        with exporter(FOLLOW) as serving:
            assert wait_for(lambda: labels(serving.scrape(), cgroup), "its program") == {"busy.py"}
        row = f" {busy.pid} +python3 busy.py$"
        assert SECRET not in top_frame_with([row], FOLLOW, "--interval=200ms")


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("on", {"worker-mail", "app.py"}), ("rules", {"worker-mail"}), ("off", set())],
)
def test_the_manuals_rules_and_the_flag_that_turns_it_off(sources, tmp_path, mode, expected):
    config = tmp_path / "config.yaml"
    rules = code_under("configuration.md", "Your own names")
    config.write_text(f"{rules}process.program: {mode}\n")
    with exporter(FOLLOW, f"--config.file={config}") as serving, own_cgroup("rules") as cgroup:
        for command in (f"python3 -m celery worker -Q mail -b {SECRET}", "python3 app.py"):
            output_of(*typed(cgroup, sources, command))
        scrape = serving.scrape()
    assert labels(scrape, cgroup) == expected
    assert SECRET not in "".join(scrape)


def test_a_jvms_collector_and_compiler_show_apart(sources):
    with exporter(FOLLOW, "--process.threads=^shop") as serving, own_cgroup("jvm") as cgroup:
        output_of(*typed(cgroup, sources, "java -XX:+UseG1GC -jar shop.jar $(seq 20)"))
        threads = labels(serving.scrape(), cgroup, "thread")
    assert {"GC Thread", "C1 CompilerThre", "java"} <= threads


# While the flood goes on, the neighbour's name needs an exporter that keeps up with it.
@pytest.mark.parametrize("flood_is", ["over", pytest.param("on", marks=pytest.mark.accuracy)])
def test_a_flood_of_command_lines_costs_a_neighbour_nothing(sources, tmp_path, flood_is):
    long_line = "x" * 100_000
    flood = f"while :; do sh {tmp_path}/missing-$((i += 1)) {long_line}; done 2>/dev/null"
    with (
        exporter(FOLLOW, "--process.max=256") as serving,
        own_cgroup("flood") as top,
        running(top.child("flood").around("sh", "-c", flood)) as flooding,
    ):
        overflows = 'pmuscope_overflow_total{table="process"}'
        wait_for(lambda: serving.scrape()[overflows], "the flood to fill its share")
        if flood_is == "over":
            flooding.terminate()
            flooding.wait()
            serving.scrape()
        neighbour = top.child("neighbour")
        subprocess.run(typed(neighbour, sources, "python3 app.py"), check=True)
        assert labels(serving.scrape(), neighbour) == {"app.py"}


@pytest.mark.unprivileged
@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--process.name=a=(b", "not closed"),
        ("--process.name=worker", "NAME=REGEX"),
        ("--process.threads=[a", "not closed"),
        ("--process.program=maybe", "on, rules"),
    ],
)
def test_a_bad_flag_gets_one_message(flag, cause):
    result = pmuscope("serve", "--web.listen-address=127.0.0.1:0", flag)
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert flag.partition("=")[0] in line and cause in line
