"""The releases of language runtimes that scripts/suites/runtimes installs."""

from pathlib import Path

from support.debian.archive import Archive
from support.host.cache import CACHE
from support.host.processes import ROOT

TYPESCRIPT = ROOT / "dashboards/source/node_modules/typescript"
DEBIAN_13 = ("python3", "openjdk-21-jre-headless", "nodejs", "php-cli", "php8.4-opcache", "ruby")

# The root is only read, so the folders that a program needs are mounted in a namespace.
_ENTER = """
mkdir -p "$0/proc" "$0/dev" "$0/tmp" "$0$1"
mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; mount -t tmpfs tmpfs "$0/tmp"
mount --rbind "$1" "$0$1"
shift
exec env -i PATH=/usr/bin:/usr/sbin chroot "$0" "$@"
"""


def from_conda(release: str, program: str) -> Path:
    """`release` is as in "python-3.12"."""
    return CACHE / "conda" / release / "bin" / program


def in_debian_13(program: str) -> list[str | Path]:
    """The start of a command that runs in a container with Debian 13's files, and this tree's."""
    root = Archive("trixie", "amd64").unpack(DEBIAN_13)
    namespaces = ("unshare", "--mount", "--pid", "--fork")
    return [*namespaces, "sh", "-ec", _ENTER, root, ROOT, program]
