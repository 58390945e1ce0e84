"""The programs of tests/workloads/planted, and what a profile of them must show."""

import contextlib
import functools
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.host.processes import BUILD, ROOT, output_of, wait_for
from support.product.always_on import helpers_of
from support.product.commands import started
from support.product.profiles import FAULTS, PAUSE, Stacks, profile, wait_until_caught_up
from support.product.sampling_error import assert_share

PLANTED = ROOT / "tests/workloads/planted"
# Runs a command without transparent huge pages, so that each page takes a fault.
SMALL_PAGES = (
    "/usr/bin/python3",
    "-c",
    "import ctypes, os, sys; ctypes.CDLL(None).prctl(41, 1, 0, 0, 0); "
    "os.execvp(sys.argv[1], sys.argv[1:])",
)


@dataclass(frozen=True)
class Language:
    file: str
    chain: str
    """The pattern of the three planted frames, with {0} for the second and {1} for the third."""

    def pattern(self, caller: str, work: str) -> str:
        return f";{self.chain.format(caller, work)}(;|$)"

    def arguments(self, directory: Path = PLANTED) -> list[str | Path]:
        return ["-cp", java_classes(), "Planted"] if self is JAVA else [directory / self.file]

    def planted_line(self) -> str:
        lines = (PLANTED / self.file).read_text().splitlines()
        (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(" the planted line"))
        return f"{self.file}:{number}"


# Python 3.10 does not know the class of a method.
PYTHON = Language("planted.py", r"serve;(Shop\.)?{0};{1}")
JAVA = Language(
    "Planted.java",
    r"void Planted.serve\(boolean, int\);void Planted.{0}\(boolean\);void Planted.{1}\(int\)",
)
NODE = Language("planted.js", "serve;{0};{1}")
PHP = Language("planted.php", "serve;Shop::{0};{1}(_pages)?")
RUBY = Language("planted.rb", r"Shop#serve;Shop#{0};Work\.{1}")


@functools.cache
def java_classes() -> Path:
    output_of("javac", "--release", "11", "-d", BUILD / "planted", PLANTED / JAVA.file)
    return BUILD / "planted"


def false_python(directory: Path, *flags: str) -> Path:
    program = directory / "python3"
    output_of("cc", "-rdynamic", *flags, "-o", program, PLANTED / "false_python.c")
    return program


def tell(program: "subprocess.Popen[str]", line: str, answer: str | None = "done") -> None:
    assert program.stdin and program.stdout and program.stderr
    print(line, file=program.stdin, flush=True)
    assert answer is None or program.stdout.readline() == f"{answer}\n", program.stderr.read()


@contextlib.contextmanager
def ready(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    """A program that has printed `ready`, and waits for a line."""
    with started(*SMALL_PAGES, *command) as program:
        assert program.stdout and program.stderr
        assert program.stdout.readline() == "ready\n", program.stderr.read()
        yield program


def has_a_walk(hot: int) -> bool:
    """Whether hot's broker has written to the sampler's table of walks."""
    broker = Path(f"/proc/{helpers_of(hot)['broker']}")
    found = re.search(r"^(\w+)-(\w+) rw-s .*bpf-map$", (broker / "maps").read_text(), re.M)
    if not found:
        return False
    start, end = (int(address, 16) for address in found.groups())
    with (broker / "mem").open("rb", buffering=0) as memory:
        memory.seek(start)
        return any(memory.read(end - start))


def family_of(pid: int) -> str:
    """The process and its descendants, for --pid."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return ",".join([str(pid), *(family_of(int(child)) for child in children)])


def faults_of_line(
    program: "subprocess.Popen[str]", line: str, *flags: str, is_walked: bool = True
) -> tuple[Any, Stacks]:
    """Every page fault that a `ready` program takes for one line, once hot reads its frames."""

    def step(hot: int) -> None:
        def warm() -> bool:
            tell(program, "warm")
            return not is_walked or has_a_walk(hot)

        wait_for(warm, "the runtime's walk")
        wait_until_caught_up(hot)
        tell(program, line)
        wait_until_caught_up(hot)

    target = f"--pid={family_of(program.pid)}"
    return profile(*FAULTS, target, *flags, "--", "sh", "-c", PAUSE, at_pause=step)


def assert_faults_are_placed(
    language: Language, command: Sequence[str | Path], rounds: int
) -> None:
    """The pages are touched slowly enough for each to have its stack copied."""
    with ready(*command) as program:
        tell(program, "touch 1")
        result, stacks = faults_of_line(program, f"touch {rounds}")
    most, rest = (stacks.count(language.pattern(name, "touch")) for name in ("checkout", "browse"))
    print(f"{most} and {rest} of {result['samples']} faults")
    assert most >= 7 * rounds and rest >= 3 * rounds, stacks
    if language is NODE:  # Only its optimized code has lines.
        return
    (line,) = (row for row in result["lines"] if row["name"].endswith(language.planted_line()))
    assert line["samples"] >= 10 * rounds, result["lines"]


def assert_time_is_split(language: Language, command: Sequence[str | Path]) -> None:
    with ready(*command) as program:
        tell(program, "compute", answer=None)
        result, stacks = profile(f"--pid={family_of(program.pid)}", "--duration=3s", "-F", "900")
    assert_planted_split(language, stacks, least_samples=2000)
    assert "compute" in result["callers"][0]["name"]
    # The runtime's compilers and collectors have threads of their own, which run no script.
    scripted = r"^(?!.*(\[JVM |clone3?;start_thread;))"
    whole = stacks.share(r"^(?!.*\[cut short\]).*[;#.]serve\b", among=scripted)
    print(f"{whole:.4f} have a whole script stack")
    assert whole > 0.98, stacks


def assert_planted_split(language: Language, stacks: Stacks, least_samples: int) -> None:
    most, rest = (stacks.count(language.pattern(n, "compute")) for n in ("checkout", "browse"))
    assert most + rest >= least_samples, stacks
    assert_share(most / (most + rest), 0.7, most + rest)
