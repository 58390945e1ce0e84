"""Running `hot`, and reading the stacks and listings that it writes."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from support.host.processes import BUILD, ROOT, output_of, wait_for
from support.product.commands import HOT_WORKLOAD, has_begun, started

BASKET = BUILD / "basket_workload"
BASKET_SOURCE = ROOT / "tests/workloads/basket_workload.cpp"
CHAIN = "main;handle_request;render_basket"
SIGNAL_CHAIN = "main;take_signal;.*;on_signal;handle_request;render_basket"
FAULTS = ("-e", "page-faults")
WHOLE = "^basket_workload;_start;__libc_start_main;[^;]*;"
# Under emulation, the dynamic loader takes a fifth of a second before the program's own start.
PAST_THE_LOADER = r"^(?!basket_workload;(\[cut short\];)?[^;]* in ld-linux)"

# A command under `profile` prints this line and reads one, to let hot catch up with it.
PAUSE_LINE = "pause\n"
PAUSE = "echo pause; read -r _"
# A function's first call can fault in its code, its linkage table, a library's data and the stack.
FIRST_CALL_FAULTS = 5
# The most that a shell, the loader and a small program take to start and to end.
START_FAULTS = 500
HANG_SECONDS = 300

# For a guest's script. `profile NAME FLAG... -- COMMAND` prints what `profiles_in` reads.
PROFILE_IN_GUEST = """
profile() {
  name=$1
  shift
  pmuscope hot --json -o report --folded=folded "$@"
  echo "<profile $name>"; cat report; echo '<stacks>'; cat folded; echo '<end>'
}
"""


class Stacks:
    """The lines of `--folded`."""

    def __init__(self, text: str) -> None:
        self.counts: Counter[str] = Counter()
        for line in text.strip().splitlines():
            stack, _, count = line.rpartition(" ")
            self.counts[stack] += int(count)

    def count(self, pattern: str) -> int:
        return sum(n for stack, n in self.counts.items() if re.search(pattern, stack))

    def share(self, pattern: str, among: str = "") -> float:
        """Of those that match `among`."""
        return self.count(f"^(?=.*(?:{among})).*(?:{pattern})") / self.count(among)

    def __repr__(self) -> str:
        return "\n".join(f"{n} {stack}" for stack, n in self.counts.most_common(8))


def _sleeps_so_far(pid: int) -> int:
    """How often hot has slept, or 0 unless it now sleeps between two rounds of reading."""

    def switches() -> int:
        status = Path(f"/proc/{pid}/status").read_text()
        return int(status.partition("\nvoluntary_ctxt_switches:")[2].split()[0])

    before = switches()
    return before if has_begun(pid) and switches() == before else 0


def wait_until_caught_up(pid: int) -> None:
    """Returns when hot has read every process, mapping and sample from before the call.

    The kernel fills two tables in turn, and a round empties one if 20 ms have passed since the last
    was emptied. So it takes two rounds that far apart.
    """

    def wait_for_round() -> None:
        time.sleep(0.02)
        before = wait_for(lambda: _sleeps_so_far(pid), "hot to sleep", HANG_SECONDS)
        output_of("true")  # Any new process wakes it.
        wait_for(lambda: _sleeps_so_far(pid) > before, "hot to read", HANG_SECONDS)

    wait_for_round()
    wait_for_round()


@contextlib.contextmanager
def _guarded(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    """As `started`, but a hang ends it, so that its pipes can be read without a deadline."""
    with started(*command) as process:
        guard = threading.Timer(HANG_SECONDS, os.killpg, (process.pid, signal.SIGKILL))
        guard.start()
        try:
            yield process
        finally:
            guard.cancel()


def resume(process: "subprocess.Popen[str]") -> None:
    assert process.stdin
    print(file=process.stdin, flush=True)


def _await_pause(process: "subprocess.Popen[str]") -> None:
    assert process.stdout and process.stderr
    assert process.stdout.readline() == PAUSE_LINE, process.stderr.read()


@contextlib.contextmanager
def paused(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    """A program that has come to its first pause."""
    with _guarded(*command) as process:
        _await_pause(process)
        yield process


def profile(
    *arguments: str | Path,
    at_pause: Callable[[int], object] = wait_until_caught_up,
    launcher: Sequence[str] = (),
) -> tuple[Any, Stacks]:
    """The JSON and the stacks of a run that must succeed. `at_pause` is given hot's pid."""
    with tempfile.TemporaryDirectory() as directory:
        folded, saved = Path(directory, "folded"), Path(directory, "report")
        flags = ("--json", f"--folded={folded}", f"--output={saved}")
        with _guarded(*launcher, BUILD / "pmuscope", "hot", *flags, *arguments) as hot:
            assert hot.stdout and hot.stderr
            for line in hot.stdout:
                if line == PAUSE_LINE:
                    at_pause(hot.pid)
                    resume(hot)
            errors = hot.stderr.read()
            assert hot.wait() == 0, errors
        return json.loads(saved.read_text()), Stacks(folded.read_text())


def faults_of(*command: str | Path, flags: Sequence[str] = ()) -> tuple[Any, Stacks]:
    """Every page fault of a command."""
    result, stacks = profile(*FAULTS, *flags, "--", *command)
    assert result["lost_samples"] == 0
    assert stacks.count("") == result["samples"]
    return result, stacks


def faults_to_next_pause(
    target: "subprocess.Popen[str]", *flags: str, launcher: Sequence[str] = ()
) -> tuple[Any, Stacks]:
    """Every page fault of a `paused` program up to its next pause. It outlives the run.

    A run's first hundred samples all have their stacks copied, so with no more than that the
    counts of callers are exact too.
    """

    def step(_: int) -> None:
        resume(target)
        _await_pause(target)

    has_target = any(flag.startswith("--cgroup") for flag in flags)
    chosen = () if has_target else (f"--pid={target.pid}",)
    command = ("--", "sh", "-c", PAUSE)
    return profile(*FAULTS, *chosen, *flags, *command, at_pause=step, launcher=launcher)


def assert_planted(count: float, planted: int, most_extra: int = FIRST_CALL_FAULTS) -> None:
    assert planted <= count <= planted + most_extra, f"{count} faults, where {planted} are planted"


def profiles_in(output: str) -> dict[str, tuple[Any, Stacks]]:
    found = re.findall(r"<profile (\w+)>(.*?)<stacks>(.*?)<end>", output, re.DOTALL)
    return {name: (json.loads(report), Stacks(folded)) for name, report, folded in found}


def assert_leads_to_the_planted_line(result: Any, stacks: Stacks, chain: str = CHAIN) -> None:
    with_chain = stacks.share(WHOLE + chain, among=PAST_THE_LOADER)
    print(f"{with_chain:.3f} of {stacks.count(PAST_THE_LOADER)} samples have the chain")
    assert stacks.share(PAST_THE_LOADER) > 0.8, stacks
    assert with_chain > 0.95, (stacks, result["notes"])
    assert result["callers"][0]["name"] == "render_basket"
    assert result["lines"][0]["name"].endswith("/" + marked_line("planted"))


def samples(rows: list[dict[str, Any]], containing: str) -> int:
    return sum(row["samples"] for row in rows if containing in row["name"])


def notes_with(result: Any, text: str) -> list[str]:
    return [note for note in result["notes"] if text in note]


def marked_line(mark: str) -> str:
    """FILE:NUMBER of the workload's line that ends with this comment."""
    lines = BASKET_SOURCE.read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))
    return f"{BASKET_SOURCE.name}:{number}"


def basket_with_footer(name: str, program: Path) -> Path:
    """A copy of the workload in which render_footer has this name."""
    output_of("objcopy", "--redefine-sym", f"render_footer={name}", BASKET, program)
    return program


def in_container(script: str, program: Path = HOT_WORKLOAD) -> list[str]:
    """Runs a script with pids, mounts and a /tmp of its own, and the program open as 3."""
    script = f"exec 3<{program}; mount -t tmpfs tmpfs /tmp; {script}"
    return ["unshare", "--mount", "--pid", "--fork", "--mount-proc", "sh", "-ec", script]


def assert_listed_as_objdump_does(region: Any, file: Path, objdump: str = "objdump") -> None:
    """The same addresses, and the same mnemonics but for a size suffix."""
    ours = {int(row["address"], 16): row["text"] for row in region["instructions"]}
    limits = (f"--start-address={min(ours)}", f"--stop-address={max(ours) + 16}")
    listing = output_of(objdump, "-d", "--no-show-raw-insn", *limits, file)
    rows = re.findall(r"^ *([0-9a-f]+):\s+(\S.*)$", listing, re.MULTILINE)
    theirs = {int(address, 16): text for address, text in rows if int(address, 16) <= max(ours)}
    assert list(ours) == list(theirs)
    for address, text in ours.items():
        one, other = sorted((_mnemonic(text), _mnemonic(theirs[address])), key=len)
        assert other.startswith(one), f"{address:#x}: {text} is {theirs[address]}"


def _mnemonic(text: str) -> str:
    if text.split() == ["xchg", "%ax,%ax"]:
        return "nop"
    prefixes = {"cs", "ds", "data16", "notrack", "bnd", "rep", "repz", "lock", "addr32"}
    name = next(word for word in text.split() if word not in prefixes)
    # objdump puts a vector comparison's condition in its name, and has its own letter for 32 bits.
    return re.sub(r"(?<=cmp)(eq|n?lt|n?le|neq)|(?<=^movs)[dl]$", "", name)
