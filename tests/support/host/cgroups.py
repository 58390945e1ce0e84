"""Cgroups of a test's own, in the v2 hierarchy."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from support.host.processes import wait_for

_HYBRID = Path("/sys/fs/cgroup/unified")
MOUNT = _HYBRID if _HYBRID.is_dir() else _HYBRID.parent
FOLLOW = f"--path.cgroupfs={MOUNT}"


@dataclass(frozen=True)
class Cgroup:
    path: str
    """As the cgroup label has it."""

    @property
    def directory(self) -> Path:
        return Path(f"{MOUNT}{self.path}")

    @property
    def join(self) -> str:
        """The workload program's step that joins it."""
        return f"join={self.directory}/cgroup.procs"

    def child(self, name: str) -> "Cgroup":
        child = Cgroup(f"{self.path}/{name}")
        child.directory.mkdir()
        return child

    def cpu_seconds(self) -> float:
        return int((self.directory / "cpu.stat").read_text().split()[1]) / 1e6


@contextlib.contextmanager
def own_cgroup(name: str) -> Iterator[Cgroup]:
    """Removed after the block, with its descendants, once their processes have ended."""
    top = Cgroup("").child(f"pmuscope-test-{os.getpid()}-{name}")

    def remove() -> bool:
        for directory, _, _ in os.walk(top.directory, topdown=False):
            os.rmdir(directory)
        return True

    try:
        yield top
    finally:
        wait_for(remove, f"{top.path} to be empty")
