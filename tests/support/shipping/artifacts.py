"""Builds what users install: the Debian package and the container image."""

import functools
import hashlib
import os
import tempfile
from pathlib import Path

from support.debian.root import copy_minimal_root, install
from support.host.cache import cached
from support.host.processes import BUILD, ROOT, output_of

IMAGE = "localhost/pmuscope:0.2.0"
_BASE_IMAGE = "debian:bookworm-slim"


def debian_package(directory: Path, build: Path = BUILD) -> Path:
    output_of("cpack", "--config", build / "CPackConfig.cmake", "-B", directory)
    (package,) = directory.glob("*.deb")
    return package


def image(architecture: str = "amd64") -> Path:
    """The Containerfile's image as an archive. It is built again when its sources change."""
    wanted = [line[1:] for line in (ROOT / ".dockerignore").read_text().split() if line[0] == "!"]
    paths = [ROOT / name for name in ("Containerfile", *wanted)]
    files = sorted(file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    digests = [hashlib.sha256(file.read_bytes()).digest() for file in files]
    fill = functools.partial(_build_image, architecture)
    return cached(f"images/pmuscope-{architecture}", digests, fill) / "image.tar"


def image_of(root: Path, name: str, archive: Path, *settings: str) -> None:
    """Writes an image whose one layer is `root`. `settings` are options of `buildah config`."""
    with tempfile.TemporaryDirectory() as storage:
        _commit(storage, root, f"docker-archive:{archive}:{name}", *settings)


def _build_image(architecture: str, directory: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        storage, base = f"{scratch}/storage", Path(scratch, "base")
        # No registry is asked: a minimal Debian stands in for the base image. It also has ccache,
        # which gives back the host's objects where compiler, headers and sources are the same.
        copy_minimal_root("bookworm", base)
        install(base, "ccache")
        environment = (
            "PATH=/usr/sbin:/usr/bin",
            "CMAKE_CXX_COMPILER_LAUNCHER=ccache",
            "CCACHE_DIR=/ccache",
            "CCACHE_BASEDIR=/src",
            "CCACHE_IGNOREOPTIONS=-Werror",
            "CCACHE_READONLY=1",
            # The locale is part of ccache's key.
            *(f"{k}={v}" for k, v in os.environ.items() if k == "LANG" or k.startswith("LC_")),
        )
        _commit(storage, base, _BASE_IMAGE, *(f"--env={setting}" for setting in environment))
        objects = output_of("ccache", "--get-config", "cache_dir").strip()
        Path(objects).mkdir(parents=True, exist_ok=True)
        options = ["--isolation=chroot", "--pull-never", f"--volume={objects}:/ccache"]
        if architecture != "amd64":
            options += [f"--platform=linux/{architecture}", "--build-arg=BUILDPLATFORM=linux/amd64"]
        _buildah(storage, "build", *options, f"--tag={IMAGE}", ROOT)
        _buildah(storage, "push", IMAGE, f"docker-archive:{directory}/image.tar:{IMAGE}")


def _commit(storage: str, root: Path, destination: str, *settings: str) -> None:
    container = _buildah(storage, "from", "scratch").strip()
    _buildah(storage, "copy", container, root, "/")
    _buildah(storage, "config", *settings, container)
    _buildah(storage, "commit", "--rm", "--disable-compression", container, destination)


def _buildah(storage: str, *arguments: str | Path) -> str:
    places = (f"--root={storage}/root", f"--runroot={storage}/run")
    return output_of("buildah", "--storage-driver=vfs", *places, *arguments)
