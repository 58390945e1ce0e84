"""Cgroups of a test's own."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from support.host.processes import wait_for

_HYBRID = Path("/sys/fs/cgroup/unified")
MOUNT = _HYBRID if _HYBRID.is_dir() else _HYBRID.parent
"""The v2 hierarchy."""
FOLLOW = f"--path.cgroupfs={MOUNT}"

PIDS = Path("/sys/fs/cgroup/pids")
"""A v1 hierarchy in which a new cgroup limits nothing. Many hosts have none."""
V1_IF_ANY = PIDS if (PIDS / "tasks").exists() else MOUNT


@dataclass(frozen=True)
class Cgroup:
    path: str
    """As the cgroup label has it."""
    mount: Path = MOUNT

    @property
    def directory(self) -> Path:
        return Path(f"{self.mount}{self.path}")

    @property
    def join(self) -> str:
        """The workload program's step that joins it."""
        return f"join={self.directory}/cgroup.procs"

    def around(self, *command: str | Path) -> list[str | Path]:
        """A command line that runs any program in it."""
        return ["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', self.directory, *command]

    def child(self, name: str) -> "Cgroup":
        child = Cgroup(f"{self.path}/{name}", self.mount)
        child.directory.mkdir()
        return child

    def cpu_seconds(self) -> float:
        return int((self.directory / "cpu.stat").read_text().split()[1]) / 1e6


@contextlib.contextmanager
def own_cgroup(name: str, mount: Path = MOUNT) -> Iterator[Cgroup]:
    """Removed after the block, with its descendants, once their processes have ended."""
    top = Cgroup("", mount).child(f"pmuscope-test-{os.getpid()}-{name}")

    def remove() -> bool:
        for directory, _, _ in os.walk(top.directory, topdown=False):
            os.rmdir(directory)
        return True

    try:
        yield top
    finally:
        wait_for(remove, f"{top.path} to be empty")
