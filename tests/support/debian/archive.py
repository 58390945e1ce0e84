"""Packages of any Debian release and architecture, fetched apart from the host's apt state."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.host.cache import CACHE, cached, locked
from support.host.processes import output_of

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def mirror() -> str:
    """The Debian mirror that this host is configured with."""
    query = ("--format", "$(REPO_URI)", "Label: Debian", "Identifier: Packages")
    mirrors = output_of("apt-get", "indextargets", *query).split()
    if not mirrors:
        raise RuntimeError("apt knows no Debian mirror: run 'apt-get update' on a Debian host")
    return mirrors[0]


@dataclass(frozen=True)
class Archive:
    """One release for one architecture, such as Archive("trixie", "riscv64")."""

    release: str
    architecture: str

    def unpack(self, packages: Sequence[str], dependencies: bool = True) -> Path:
        """A cached root directory with the packages' files. No maintainer script runs."""

        def fill(root: Path) -> None:
            with self._updated():
                self._unpack_into(root, packages, dependencies)

        return cached(f"roots/{self._name}", (sorted(packages), dependencies), fill)

    def unpack_kernel(self, metapackage: str) -> Path:
        """Like `unpack`, for the kernel that a package such as linux-image-amd64 stands for."""

        def fill(root: Path) -> None:
            with self._updated():
                words = self._apt("apt-cache", "depends", "--important", metapackage).split()
                self._unpack_into(root, [words[words.index("Depends:") + 1]], dependencies=False)

        return cached(f"kernels/{self._name}", metapackage, fill)

    @property
    def _name(self) -> str:
        return f"{self.release}-{self.architecture}"

    @property
    def _state(self) -> Path:
        return CACHE / "apt" / self._name

    def _apt(self, *command: str, cwd: Path | None = None) -> str:
        return output_of("env", f"APT_CONFIG={self._state}/apt.conf", *command, cwd=cwd)

    @contextmanager
    def _updated(self) -> Iterator[None]:
        state = self._state
        with locked(state):
            for directory in ("lists/partial", "archives/partial", "none"):
                (state / directory).mkdir(parents=True, exist_ok=True)
            (state / "status").touch()
            (state / "sources.list").write_text(
                f"deb [signed-by={KEYRING}] {mirror()} {self.release} main\n"
            )
            settings = {
                "APT::Architecture": self.architecture,
                "APT::Architectures": self.architecture,
                "APT::Install-Recommends": "false",
                "APT::Sandbox::User": "root",
                "Acquire::Languages": "none",
                "Acquire::Retries": "3",
                "Dir::Cache": state,
                "Dir::State": state,
                "Dir::State::status": state / "status",
                "Dir::Etc::SourceList": state / "sources.list",
                "Dir::Etc::SourceParts": state / "none",
                "Dir::Etc::PreferencesParts": state / "none",
            }
            (state / "apt.conf").write_text("".join(f'{k} "{v}";\n' for k, v in settings.items()))
            self._apt("apt-get", "update", "-qq", "--error-on=any")
            yield

    def _unpack_into(self, root: Path, packages: Sequence[str], dependencies: bool) -> None:
        archives = self._state / "archives"
        for stale in archives.glob("*.deb"):
            stale.unlink()
        if dependencies:
            self._apt("apt-get", "install", "-qq", "--download-only", *packages)
        else:
            self._apt("apt-get", "download", "-qq", *packages, cwd=archives)
        for name in ("bin", "sbin", "lib", "lib64"):
            (root / "usr" / name).mkdir(parents=True)
            (root / name).symlink_to(f"usr/{name}")
        extract = 'dpkg-deb --fsys-tarfile "$0" | tar -x --keep-directory-symlink -C "$1"'
        for package in archives.glob("*.deb"):
            output_of("bash", "-o", "pipefail", "-c", extract, package, root)
            package.unlink()
        _confine_links(root)


def _confine_links(root: Path) -> None:
    """Makes absolute links relative, so that they do not lead to the host's files."""
    for directory, directories, files in os.walk(root):
        for link in (Path(directory, name) for name in directories + files):
            if link.is_symlink() and link.readlink().is_absolute():
                target = root / link.readlink().relative_to("/")
                link.unlink()
                link.symlink_to(os.path.relpath(target, directory))
