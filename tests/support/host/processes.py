"""Starting programs, and waiting on conditions with deadlines."""

import contextlib
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("PMUSCOPE_BUILD", ROOT / "build")).resolve()

T = TypeVar("T")


def finished(
    *command: str | Path, cwd: Path | None = None, timeout: float = 120
) -> "subprocess.CompletedProcess[str]":
    """Runs a command to its end, whatever its status."""
    return subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout
    )


def output_of(*command: str | Path, cwd: Path | None = None, timeout: float = 1800) -> str:
    """Runs a command that must succeed. A failure carries all that it printed."""
    done = finished(*command, cwd=cwd, timeout=timeout)
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise RuntimeError(f"{words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 60) -> T:
    """Returns the condition's first true value. A refused connection counts as not yet."""
    deadline, pause = time.monotonic() + seconds, 0.01
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if value := condition():
                return value
        time.sleep(pause)
        pause = min(1.5 * pause, 0.1)
    raise TimeoutError(f"waited {seconds} s for {what}")


def free_port() -> int:
    """A port for a server that sets SO_REUSEADDR, as servers do.

    It is left in TIME_WAIT, so for a minute the kernel gives it to nobody who asks for any port.
    """
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()
        return int(listener.getsockname()[1])


@contextlib.contextmanager
def running(
    command: Sequence[str | Path], log: Path | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs a program for the length of the block, with its output in the log file."""
    with open(log or os.devnull, "wb") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def process_files(
    pid: int, directory: str, name: str = "", read: Callable[[Path], str] = Path.read_text
) -> list[str]:
    """A text for each thread or descriptor, except those that disappear meanwhile."""
    texts = []
    for entry in Path(f"/proc/{pid}/{directory}").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            texts.append(read(entry / name))
    assert texts, f"process {pid} has ended"
    return texts


def stolen_seconds() -> float:
    """What a hypervisor has taken from all CPUs. CPU time includes it, and `cpu.stat` does not."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")
