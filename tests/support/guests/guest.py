"""Runs this tree's programs in emulated machines, which have other kernels and real PMU drivers.

    from support.guests.guest import ARM64, RISCV64, X86_5_10, Guest

    guest = Guest(RISCV64, targets=["pmuscope", "workload"], cpu_flags="pmu-num=2")
    result = guest.run("pmuscope stat --json -o /tmp/counts -- true; cat /tmp/counts")
    assert result.status == 0, result.output

    Guest(X86_5_10, ["pmuscope", "workload", "kernel_tests"], cgroups="v1").check("kernel_tests")

    script = "pmuscope & read -r line; echo starting; workload; wait"
    with Guest(ARM64, ["pmuscope", "workload"]).start(script) as running:
        running.wait_for("listening on")
        ...  # http://{running.address}/metrics is the guest's port 19468.
        running.send("go")
        running.wait_for("starting")

Scripts run as root under busybox's `sh -e`. Kernels and libraries are downloaded on first use;
`install_guest_packages` in scripts/lib/guests.sh installs what the host needs.
"""

import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from support.debian import cross
from support.guests.initramfs import Initramfs
from support.guests.qemu import ARM64, RISCV64, X86_5_10, X86_6_1, X86_6_12, Console, Machine, boot
from support.host.processes import BUILD, free_port

__all__ = ["ARM64", "RISCV64", "X86_5_10", "X86_6_1", "X86_6_12", "Guest", "Machine", "Result"]

PROGRAMS = "/usr/local/bin"
_FIRST_LINE = "[guest: script starts]\n"
_LAST_LINE = "[guest: script ended]"

_MOUNT_V1 = """
mount -t tmpfs cgroup /sys/fs/cgroup
for controller in cpu,cpuacct cpuset freezer memory perf_event pids; do
  mkdir /sys/fs/cgroup/$controller
  mount -t cgroup -o $controller cgroup /sys/fs/cgroup/$controller
done
mkdir /sys/fs/cgroup/systemd
mount -t cgroup -o none,name=systemd cgroup /sys/fs/cgroup/systemd
"""
_MOUNT_CGROUPS = {
    "v1": _MOUNT_V1,
    "hybrid": f"""{_MOUNT_V1}
mkdir /sys/fs/cgroup/unified
mount -t cgroup2 cgroup2 /sys/fs/cgroup/unified
""",
    "v2": """
mount -t cgroup2 cgroup2 /sys/fs/cgroup
echo +cpu +cpuset +memory +pids >/sys/fs/cgroup/cgroup.subtree_control
""",
}

_INIT = """#!/bin/busybox sh
set -e
/bin/busybox mkdir -p /proc /sys /dev /tmp /etc
/bin/busybox --install -s /bin
export PATH={programs}:/bin HOME=/tmp
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t tracefs tracefs /sys/kernel/tracing
mount -t devtmpfs devtmpfs /dev
mkdir -p /dev/pts /dev/shm
mount -t devpts devpts /dev/pts
mount -t tmpfs tmpfs /tmp
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin; ln -s fd/1 /dev/stdout; ln -s fd/2 /dev/stderr
printf 'root:x:0:0::/tmp:/bin/sh\\nnobody:x:65534:65534::/tmp:/bin/sh\\n' >/etc/passwd
echo '127.0.0.1 localhost' >/etc/hosts
ip link set lo up
# If two CPUs take a connection's last ACK and its first data at once, Linux 5.10 may never wake the
# listener. The emulator makes that likely.
echo 1 >/sys/class/net/lo/queues/rx-0/rps_cpus
{setup}
stty -echo
cd /tmp
set +e
printf '{first_line}'
# The pipe keeps programs from taking the console for a terminal.
{{ sh -e /script; printf '[status %d]{last_line}\\n' $?; }} 2>&1 | cat
exec sleep 1d
"""


@dataclass(frozen=True)
class Result:
    status: int
    output: str
    """The script's standard output and error, with any of the kernel's error messages."""


class Running(Console):
    """A guest whose script has started. `send` writes a line to the script's standard input."""

    def __init__(self, process: "subprocess.Popen[bytes]", log: Path, address: str) -> None:
        super().__init__(process, log)
        self.address = address

    def wait(self, timeout: float = 300) -> Result:
        """Waits for the script to end. A panic, which the emulator takes for success, raises."""
        self.wait_for(_LAST_LINE, timeout)
        printed = self.output().partition(_FIRST_LINE)[2].partition(_LAST_LINE)[0]
        ending = re.fullmatch(r"(.*)\[status (\d+)\]", printed, re.DOTALL)
        assert ending, self.output()
        return Result(int(ending[2]), ending[1])

    def _has_ended(self) -> bool:
        return super()._has_ended() or _LAST_LINE in self.output()


@dataclass(frozen=True)
class Guest:
    machine: Machine
    targets: Sequence[str] = ()
    """CMake targets to put on PATH. x86 takes them, already built, from $PMUSCOPE_BUILD."""
    programs: Sequence[Path] = ()
    """Other programs to put there. If busybox has one of that name, write /usr/local/bin/NAME."""
    files: Mapping[str, Path | str] = field(default_factory=dict)
    """By path in the guest: a file or directory of the host, or a file's text."""
    cgroups: Literal["v1", "v2", "hybrid"] = "v2"
    cpus: int = 2
    memory_mib: int = 1024
    cpu_flags: str = ""
    """Added to QEMU's -cpu, such as "pmu-num=2"."""
    icount: bool = False
    """Exact instruction counts. Guest time is then not wall time, and riscv64 needs cpus=1."""
    kernel_arguments: str = ""
    modules: Sequence[str] = ()

    def run(self, script: str, timeout: float = 300) -> Result:
        """Boots, runs `script` and stops. `timeout` bounds the script, in the host's seconds."""
        with self._boot(script, port=None) as running:
            return running.wait(timeout)

    def check(self, script: str, timeout: float = 300) -> str:
        """Returns the output of a script that must succeed."""
        result = self.run(script, timeout)
        assert result.status == 0, f"status {result.status} on {self.machine}:\n{result.output}"
        return result.output

    @contextmanager
    def start(self, script: str) -> Iterator[Running]:
        """Keeps the guest running in the block, with its port 19468 at `address` on loopback."""
        with self._boot(script, port=free_port()) as running:
            yield running

    @contextmanager
    def _boot(self, script: str, port: int | None) -> Iterator[Running]:
        options = ["-smp", str(self.cpus), "-m", str(self.memory_mib)]
        if self.icount:
            options += ["-icount", "shift=0"]
        if port:
            options += ["-netdev", f"user,id=n,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:19468"]
            options += ["-device", "virtio-net-pci,netdev=n,romfile="]
        with tempfile.TemporaryDirectory(prefix="pmuscope-guest-") as directory:
            archive, log = Path(directory, "initramfs"), Path(directory, "console")
            self._assemble(Path(directory, "root"), script, network=bool(port)).pack(archive)
            arguments = (options, self.kernel_arguments, self.cpu_flags)
            with boot(self.machine, archive, log, *arguments) as process:
                running = Running(process, log, f"127.0.0.1:{port}")
                running.wait_for(_FIRST_LINE, timeout=900)
                yield running

    def _assemble(self, directory: Path, script: str, network: bool) -> Initramfs:
        image = Initramfs(directory)
        archive = self.machine.archive
        if archive.architecture == "amd64":
            sysroot, built = Path("/"), BUILD
        else:
            sysroot, built = cross.sysroot(archive), cross.build(archive, *self.targets)
        for program in [*(built / target for target in self.targets), *self.programs]:
            image.add_program(f"{PROGRAMS}/{program.name}", program, sysroot)
        image.add_file("/bin/busybox", self.machine.busybox())

        modules = [*self.modules, *(("virtio_pci", "virtio_net") if network else ())]
        setup = [f"insmod {m}" for m in image.add_modules(modules, self.machine.kernel_root())]
        if network:
            setup += ["ip address add 10.0.2.15/24 dev eth0", "ip link set eth0 up"]
        setup.append(_MOUNT_CGROUPS[self.cgroups])
        init = _INIT.format(
            programs=PROGRAMS, setup="\n".join(setup), first_line=_FIRST_LINE, last_line=_LAST_LINE
        )
        for path, content in [("/init", init), ("/script", script), *self.files.items()]:
            image.add_file(path, content)
        return image
