"""Flags and the config file, as users write them."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support.host.processes import ROOT
from support.product.exporter import PMUSCOPE, exporter

SAVED = Path(__file__).with_name("configs") / "every_key.yaml"


def run(*arguments):
    return subprocess.run([PMUSCOPE, *arguments], capture_output=True, text=True, timeout=60)


def usage_error(*arguments):
    result = run(*arguments)
    assert result.returncode == 2, result.stderr
    assert result.stderr.count("\n") == 1 and not result.stdout
    return result.stderr


def serve_flags():
    return set(re.findall(r"^  (?:-\w,)?--([a-z.-]+)", run("--help").stdout, re.M))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"---\n{text}".rstrip().encode("utf-16"),
    ],
    ids=["clean", "bom-crlf-blank-lines", "cr", "utf-16"],
)
def test_a_saved_file_sets_every_key(tmp_path, resave):
    file = tmp_path / "config.yaml"
    file.write_bytes(resave(SAVED.read_text()))
    with exporter(f"--config.file={file}") as serving:
        scrape = serving.scrape()
        assert all(json.loads(line)["msg"] for line in serving.log.read_text().splitlines())
    assert "pmuscope_node_cpu_migrations_total" in scrape
    assert any(f'comm="pmuscope",pid="{serving.process.pid}"' in series for series in scrape)


def test_a_flag_wins_over_the_file():
    with exporter("--process.by", "none", f"--config.file={SAVED}") as serving:
        scrape = serving.scrape()
    assert "pmuscope_node_cpu_migrations_total" in scrape
    assert not any("comm=" in series for series in scrape)


def test_repeated_lists_add_up():
    with exporter("-e", "minor-faults", "--events=major-faults", "--cpus.exclude=") as serving:
        assert {f"pmuscope_node_{x}_faults_total" for x in ("minor", "major")} <= set(
            serving.scrape()
        )


@pytest.mark.unprivileged
@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("log.level: info\nproces.by: pid\n", 2, "did you mean 'process.by'"),
        ("web:\n\n  listen-adress: :1\n", 3, "did you mean 'web.listen-address'"),
        ("cgroup.max: lots\n", 1, "whole number from 1"),
        ("events: [default, page-falts]\n", 1, "page-faults"),
        ("series.retention: 300\n", 1, "like 30s"),
        ("log.level: info\nlog:\n  level: debug\n", 3, "also set on line 1"),
        ("log.level: info\n---\nlog.level: debug\n", 3, "one mapping"),
        ('{"log.level": "debug"},', 1, "one mapping"),
        ("events: {cycles,instructions}\n", 1, "quote it"),
        ("- default\n", 1, "expected lines like"),
        ("log.level=debug\n", 1, "expected lines like"),
        ("log:\n\tlevel: debug\n", 2, "not tabs"),
        ("events: " + "[" * 100_000, 1, "not valid YAML"),
        ("log: &loop {level: *loop}\n", 1, "takes one value"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, line, words):
    file = tmp_path / "config.yaml"
    file.write_text(text)
    message = usage_error(f"--config.file={file}")
    assert f"{file}:{line}: " in message and words in message


@pytest.mark.unprivileged
@pytest.mark.parametrize("flag", ["--config.file", "--web.config.file"])
def test_a_mebibyte_of_commas_is_refused(tmp_path, flag):
    file = tmp_path / "config.yaml"
    file.write_text("[" + "," * ((1 << 20) - 2) + "]")
    assert f"{file}:1: over the limit of" in usage_error(f"{flag}={file}")


@pytest.mark.unprivileged
def test_a_file_over_the_limit_or_missing_is_refused(tmp_path):
    file = tmp_path / "config.yaml"
    assert str(file) in usage_error(f"--config.file={file}")
    file.write_text("#" * (1 << 20) + "\n")
    assert "1 MiB" in usage_error(f"--config.file={file}")


@pytest.mark.unprivileged
@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("--evnts=cycles", "did you mean --events"),
        ("serv", "did you mean 'serve'"),
        ("--events=cycels", "cycles"),
        ("--process.by=thread", "comm, pid, none"),
        ("--overhead.budget=0", "or off"),
        ("--overhead.budget=nan", "or off"),
        ("--cgroup.max=-1", "whole number"),
        ("--cgroup.include=(", "regular expression"),
        ("--cgroup.include=((a{1,255}){1,255}){1,255}", "over 1000"),
        ("--cgroup.exclude=((a{1,255}){1,255}){1,255}", "over 1000"),
        ("--cpus.exclude=3-1", "like 0-3,8"),
        ("--path.cgroupfs=/tmp", "mounted"),
        ("--web.listen-address=nowhere", "PORT"),
        ("--log.level=\x1b[2J\n", "?[2J?"),
    ],
)
def test_a_bad_flag_is_refused_with_its_remedy(argument, words):
    assert words in usage_error(argument)


@pytest.mark.unprivileged
def test_every_flag_is_documented():
    reference = (ROOT / "docs/configuration.md").read_text()
    assert len(serve_flags()) > 20
    assert [flag for flag in serve_flags() if f"`--{flag}`" not in reference] == []


@pytest.mark.unprivileged
def test_the_version():
    assert re.fullmatch(r"pmuscope \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.parametrize("command", ["serve", "check"])
def test_an_event_cannot_take_the_name_of_a_built_in_metric(command):
    message = usage_error(
        command, "--web.listen-address=127.0.0.1:0", "--events=faults/name=delayed_seconds/"
    )
    assert "pmuscope_cgroup_delayed_seconds_total" in message and "name=" in message


def test_check_finds_that_serve_can_start():
    result = run("check", "--web.listen-address=127.0.0.1:0")
    assert result.returncode == 0
    assert "page-faults" in result.stdout and "serve can start" in result.stdout
