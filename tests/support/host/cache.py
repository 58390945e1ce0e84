"""Directories that are slow to make, kept from one test run to the next."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

CACHE = Path(os.environ.get("PMUSCOPE_CACHE", Path.home() / ".cache/pmuscope"))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other test runs away from `path`, which need not exist yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, recipe: object, fill: Callable[[Path], object]) -> Path:
    """A directory in the cache, which `fill` makes once for each value of `recipe`."""
    directory = CACHE / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:8]}"
    with locked(directory):
        if not directory.exists():
            partial = Path(f"{directory}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(directory)
    return directory
