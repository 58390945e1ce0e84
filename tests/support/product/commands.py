"""Running stat, diff, top and hot, and things to point them at."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from support.host.processes import BUILD, finished, running, wait_for
from support.product.exporter import PMUSCOPE

WORKLOAD = BUILD / "workload"
HOT_WORKLOAD = BUILD / "hot_workload"


def pmuscope(*arguments: str | Path) -> "subprocess.CompletedProcess[str]":
    return finished(PMUSCOPE, *arguments)


def report(command: str, *arguments: str | Path) -> Any:
    """The JSON of a command that must succeed."""
    result = pmuscope(command, "--json", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def share(rows: list[dict[str, Any]], containing: str) -> float:
    return float(sum(row["share"] for row in rows if containing in row["name"]))


def has_begun(pid: int) -> bool:
    """Whether stat or hot is past its set-up: its main thread then sleeps in poll."""
    return "poll" in Path(f"/proc/{pid}/wchan").read_text()


def wait_until_stopped(pid: int) -> None:
    wait_for(lambda: ") T " in Path(f"/proc/{pid}/stat").read_text(), "the workload to stop")


@contextlib.contextmanager
def started(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    """A program with pipes, in a process group of its own that ends with the block."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def watching(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    """A command line that runs stat or hot, once that has begun to count."""
    with started(*command) as process:
        wait_for(lambda: process.poll() is not None or has_begun(process.pid), "it to begin")
        yield process


def interrupt(process: "subprocess.Popen[str]") -> Any:
    """Ends a `watching` with --json, and returns its report."""
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
    return json.loads(output)


def top_frame_with(patterns: Sequence[str], *flags: str) -> str:
    """The first of top's plain frames that matches every pattern."""
    with tempfile.TemporaryDirectory() as directory:
        log = Path(directory, "log")

        def matching() -> str | None:
            *frames, _ = log.read_bytes().decode(errors="replace").split("\n\n")
            return next((f for f in frames if all(re.search(p, f, re.M) for p in patterns)), None)

        with running([PMUSCOPE, "top", *flags], log):
            return wait_for(matching, f"a frame with {patterns}")


def read_until(descriptor: int, wanted: bytes) -> bytes:
    """Reads from a terminal's other end."""
    seen = b""
    while wanted not in seen:
        assert select.select([descriptor], [], [], 60)[0], seen
        seen += os.read(descriptor, 65536)
    return seen
