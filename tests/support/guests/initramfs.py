"""Assembles a guest's first file system: programs, their shared libraries and kernel modules."""

import functools
import lzma
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from support.host.processes import output_of


class Initramfs:
    """A tree under `directory`, in which large files are links until it is packed."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def add_file(self, path: str, content: Path | str | bytes) -> None:
        """`content` is a file or directory of the host, or the bytes of an executable file."""
        target = self._directory / path.lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        if isinstance(content, Path):
            target.symlink_to(content.resolve(strict=True))
        else:
            target.write_bytes(content.encode() if isinstance(content, str) else content)
            target.chmod(0o755)

    def add_program(self, path: str, program: Path, sysroot: Path) -> None:
        """Adds `program` with the loader and the libraries that it needs from `sysroot`."""
        self.add_file(path, program)
        headers = _elf_headers(program)
        for loader in re.findall(r"program interpreter: /(.+)\]", headers):
            self.add_file(loader, sysroot / loader)
        for name in re.findall(r"Shared library: \[(.+)\]", headers):
            if not (self._directory / "lib" / name).exists():
                self.add_program(f"lib/{name}", _find_library(name, sysroot), sysroot)

    def add_modules(self, names: Iterable[str], kernel_root: Path) -> list[str]:
        """Adds modules with those that they depend on. Returns their paths in loading order."""
        (modules,) = (kernel_root / "usr/lib/modules").iterdir()
        built_in = {_module_name(line) for line in (modules / "modules.builtin").open()}
        files = {_module_name(file.name): file for file in modules.rglob("*.ko*")}
        order: list[str] = []

        def add(name: str) -> None:
            path = f"/modules/{name}.ko"
            if name in built_in or path in order:
                return
            module = files[name].read_bytes()
            if files[name].suffix == ".xz":
                module = lzma.decompress(module)
            for dependencies in re.findall(rb"\0depends=([\w,-]+)\0", module):
                for dependency in dependencies.decode().split(","):
                    add(_module_name(dependency))
            self.add_file(path, module)
            order.append(path)

        for name in names:
            add(name)
        return order

    def pack(self, archive: Path) -> None:
        """Writes the tree to `archive`, uncompressed because guests are slow, and removes it."""
        command = 'find -L . | cpio --quiet --create --dereference -H newc -R 0:0 -O "$0"'
        output_of("bash", "-o", "pipefail", "-c", command, archive, cwd=self._directory)
        shutil.rmtree(self._directory)


@functools.cache
def _elf_headers(file: Path) -> str:
    return output_of("env", "LC_ALL=C", "readelf", "--wide", "--segments", "--dynamic", file)


def _find_library(name: str, sysroot: Path) -> Path:
    for pattern in (f"usr/lib/*-linux-gnu/{name}", f"lib/*-linux-gnu/{name}", f"usr/lib/{name}"):
        for library in sysroot.glob(pattern):
            return library
    raise FileNotFoundError(f"the library {name} is not under {sysroot}")


def _module_name(path: str) -> str:
    return Path(path).name.partition(".")[0].replace("-", "_")
