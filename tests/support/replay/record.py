"""Makes the recordings in tests/unit/profiling/replay/recordings. Their README has the command."""

import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.guests.guest import ARM64, RISCV64, Guest, Machine
from support.host.processes import ROOT, output_of

WORKLOAD = ROOT / "tests/workloads/replay"
RECORDINGS = ROOT / "tests/unit/profiling/replay/recordings"
FILES = ("program", "library.so")


@dataclass(frozen=True)
class Target:
    triple: str
    machine: Machine | None = None
    """None for this host."""
    loader: str = ""


TARGETS = {
    "x86_64": Target("x86_64-linux-gnu"),
    "arm64": Target("aarch64-linux-gnu", ARM64, "lib/ld-linux-aarch64.so.1"),
    "riscv64": Target("riscv64-linux-gnu", RISCV64, "lib/ld-linux-riscv64-lp64d.so.1"),
}

# GCC, because clang 16 has no unwind rules for epilogues on riscv64. Calls stay where the source
# has them, and the files have no padding.
_COMMON = (
    *("-O2", "-g1", "-fPIC", "-fno-semantic-interposition", "-fno-optimize-sibling-calls"),
    *("-fno-stack-protector", "-fno-ident", f"-ffile-prefix-map={WORKLOAD}=.", "-nostdlib"),
    "-Wl,-z,now,-z,norelro,-z,noseparate-code,-z,max-page-size=4096",
)
_WITH_TABLES = ("-fomit-frame-pointer", "-fasynchronous-unwind-tables")
_WITH_POINTERS = (
    *("-fno-omit-frame-pointer", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables"),
)


def build(target: Target, folder: Path) -> None:
    def gcc(output: str, *arguments: str | Path) -> Path:
        command = (f"{target.triple}-gcc", *_COMMON, *arguments, "-o", folder / output)
        output_of(*command, cwd=WORKLOAD)
        return folder / output

    bare = gcc("no_tables.o", "-c", "no_tables.c", *_WITH_POINTERS)
    output_of(f"{target.triple}-objcopy", "--remove-section=.debug_frame", bare)
    assembly = gcc("assembly.o", "-c", "assembly.S", "-g0")
    shared = ("-shared", "-Wl,-soname,library.so")
    library = gcc("library.so", "library.c", bare, *shared, *_WITH_POINTERS)
    gcc("program", "program.c", assembly, library, "-pie", "-Wl,-rpath,$ORIGIN", *_WITH_TABLES)
    source = Path(__file__).with_name("step_recorder.c")
    output_of(f"{target.triple}-gcc", "-O2", "-static", source, "-o", folder / "step_recorder")


def samples_of(target: Target, folder: Path) -> str:
    if not target.machine:
        return output_of(folder / "step_recorder", folder / "program")
    files = {f"/replay/{name}": folder / name for name in (*FILES, "step_recorder")}
    files[target.loader] = Path("/usr", target.triple, target.loader)
    guest = Guest(target.machine, files=files, cpus=1, memory_mib=256)
    return guest.check("/replay/step_recorder /replay/program")


def record(name: str) -> None:
    with tempfile.TemporaryDirectory(prefix="pmuscope-replay-") as directory:
        folder, kept = Path(directory).resolve(), RECORDINGS / f"frames-{name}"
        build(TARGETS[name], folder)
        samples = samples_of(TARGETS[name], folder)
        kept.mkdir(parents=True, exist_ok=True)
        (kept / "samples.txt").write_text(samples)
        for file in FILES:
            shutil.copyfile(folder / file, kept / file)


if __name__ == "__main__":
    for each in sys.argv[1:] or TARGETS:
        record(each)
