"""Debian kernels, and the emulated machines that boot them."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.debian.archive import Archive


@dataclass(frozen=True)
class Machine:
    name: str
    archive: Archive
    kernel_package: str
    emulator: tuple[str, ...]
    cpu: str
    console: str

    def __str__(self) -> str:
        return self.name

    def kernel_root(self) -> Path:
        return self.archive.unpack_kernel(self.kernel_package)

    def busybox(self) -> Path:
        return self.archive.unpack(["busybox-static"], dependencies=False) / "bin/busybox"

    def firmware_options(self) -> list[str]:
        if self.archive.architecture != "riscv64":
            return []
        # The emulator's own OpenSBI 1.1 lets a CPU start before it has stored the address to start
        # at. On a busy host, the second CPU then boots the kernel again under the first.
        root = self.archive.unpack(["opensbi"], dependencies=False)
        return ["-bios", f"{root}/usr/lib/riscv64-linux-gnu/opensbi/generic/fw_dynamic.bin"]


def _x86(version: str, release: str) -> Machine:
    # With a thread for each CPU, some boots of 6.12 panic.
    emulator = ("qemu-system-x86_64", "-M", "q35", "-accel", "tcg,thread=single")
    archive = Archive(release, "amd64")
    # The emulator is slow at string instructions and at a fifth level of page tables.
    cpu = "max,-erms,-fsrm,-la57"
    return Machine(f"x86-{version}", archive, "linux-image-cloud-amd64", emulator, cpu, "ttyS0")


X86_5_10 = _x86("5.10", "bullseye")
X86_6_1 = _x86("6.1", "bookworm")
X86_6_12 = _x86("6.12", "trixie")
ARM64 = Machine(
    "arm64-6.1",
    Archive("bookworm", "arm64"),
    "linux-image-cloud-arm64",
    ("qemu-system-aarch64", "-M", "virt", "-accel", "tcg"),
    "neoverse-n1,pmu=on",
    "ttyAMA0",
)
RISCV64 = Machine(
    "riscv64-6.12",
    Archive("trixie", "riscv64"),
    "linux-image-riscv64",
    ("qemu-system-riscv64", "-M", "virt", "-accel", "tcg"),
    "rv64,sscofpmf=true",
    "ttyS0",
)


class Console:
    """The serial console of a running guest."""

    def __init__(self, process: "subprocess.Popen[bytes]", log: Path) -> None:
        self._process = process
        self._log = log

    def output(self) -> str:
        """All that has been printed so far."""
        return self._log.read_bytes().decode(errors="replace").replace("\r\n", "\n")

    def send(self, line: str) -> None:
        assert self._process.stdin
        self._process.stdin.write(f"{line}\n".encode())
        self._process.stdin.flush()

    def wait_for(self, text: str, timeout: float = 300) -> None:
        """Waits until `text` has been printed. A guest that stops first is an error."""
        deadline = time.monotonic() + timeout
        while True:
            ended = self._has_ended()
            output = self.output()
            if text in output:
                return
            if ended:
                raise RuntimeError(f"the guest ended without printing {text!r}:\n{output}")
            if time.monotonic() > deadline:
                raise TimeoutError(f"the guest did not print {text!r} in {timeout} s:\n{output}")
            time.sleep(0.1)

    def _has_ended(self) -> bool:
        return self._process.poll() is not None


@contextmanager
def boot(
    machine: Machine,
    initramfs: Path,
    log: Path,
    options: Sequence[str],
    kernel_arguments: str = "",
    cpu_flags: str = "",
) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs the emulator, with its console written to `log`, until the block is left."""
    (kernel,) = (machine.kernel_root() / "boot").glob("vmlinu*")
    # Without the JIT, bpf_get_smp_processor_id() gives 0 on every CPU of riscv64.
    arguments = f"console={machine.console} quiet panic=-1 sysctl.net.core.bpf_jit_enable=1"
    # These protect nothing here, and take much of an emulated kernel's time.
    arguments += " mitigations=off init_on_alloc=0"
    if machine.archive.architecture == "amd64":
        # On a busy host the timer can fail the kernel's test, and a kernel without one panics.
        arguments += " no_timer_check"
    command = [
        *("setpriv", "--pdeathsig", "KILL", *machine.emulator, *machine.firmware_options()),
        *("-cpu", f"{machine.cpu},{cpu_flags}".rstrip(",")),
        *("-nodefaults", "-display", "none", "-serial", "stdio", "-no-reboot"),
        *("-kernel", str(kernel), "-initrd", str(initramfs)),
        *("-append", f"{arguments} {kernel_arguments}", *options),
    ]
    with (
        log.open("wb") as sink,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sink, stderr=sink) as process,
    ):
        try:
            yield process
        finally:
            process.kill()
