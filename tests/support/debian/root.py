"""Clean, installed Debian systems in directories. They need root."""

import platform
from pathlib import Path

from support.debian.archive import KEYRING, mirror
from support.host.cache import cached
from support.host.processes import output_of

HOST_RELEASE = platform.freedesktop_os_release()["VERSION_CODENAME"]

_ENTER = """
mount --rbind /sys "$0/sys"
mount -t proc proc "$0/proc"
exec env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root DEBIAN_FRONTEND=noninteractive \
  chroot "$0" "$@"
"""


def minimal_root(release: str) -> Path:
    """The essential packages and apt, as in Debian's slim image. Copy it before changing it."""
    targets = output_of(
        "apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE)", "Origin: Debian"
    )
    updates = {line for line in targets.splitlines() if f" {release}-" in line}
    sources = [f"deb {suite} main" for suite in (f"{mirror()} {release}", *sorted(updates))]

    def fill(root: Path) -> None:
        # mmdebstrap gets its own mount namespace, so that its mounts cannot leak if it fails.
        command = ("unshare", "--mount", "mmdebstrap", "--quiet", "--mode=root", "--variant=apt")
        options = (f"--keyring={KEYRING}", "--dpkgopt=force-unsafe-io")
        output_of(*command, *options, release, root, *sources)

    return cached(f"roots/{release}-minimal", sources, fill)


def copy_minimal_root(release: str, root: Path) -> None:
    output_of("cp", "--archive", "--no-target-directory", minimal_root(release), root)
    for name in ("etc/resolv.conf", "etc/hosts"):
        output_of("cp", "--remove-destination", f"/{name}", root / name)


def inside(root: Path, *command: str) -> list[str]:
    """A command line that runs `command` in `root`, with the kernel's file systems."""
    return ["unshare", "--mount", "sh", "-ec", _ENTER, str(root), *command]


def install(root: Path, *packages: str, verb: str = "install") -> None:
    output_of(*inside(root, "apt-get", "update", "-qq"))
    output_of(*inside(root, "apt-get", verb, "-qq", "--no-install-recommends", *packages))
