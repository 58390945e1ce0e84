"""A fresh clone: on this host, on a clean Debian 13, and on a release that is too old."""

import os
import shutil

import pytest

from support.debian.root import copy_minimal_root, inside, install
from support.host.processes import ROOT, finished, output_of
from support.shipping.serving import assert_serves_metrics

ADVICE = "Build it on Debian 12 or 13, or use the container image: see docs/install.md."


def clone_into(directory):
    output_of("git", "-c", "safe.directory=*", "clone", "--quiet", f"file://{ROOT}", directory)


def test_a_clone_runs_with_one_command(tmp_path):
    clone = tmp_path / "clone"
    clone_into(clone)
    # ccache spares a second compile of what is committed and the same as in this tree.
    environment = ["env", "--unset=PMUSCOPE_BUILD", "CMAKE_CXX_COMPILER_LAUNCHER=ccache"]
    environment.append("CCACHE_READONLY=1")
    assert_serves_metrics([*environment, clone / "scripts/run"], tmp_path / "log")
    assert os.access(clone / "build/pmuscope", os.X_OK)


@pytest.fixture(scope="module")
def debian_13(tmp_path_factory):
    """A root that had only apt, after `scripts/run` has built the clone in its /src."""
    root = tmp_path_factory.mktemp("debian-13")
    copy_minimal_root("trixie", root)
    clone_into(root / "src")
    jobs = f"PMUSCOPE_JOBS={os.environ.get('PMUSCOPE_JOBS', '')}"
    # Optimising would double the time, and the other builds all do it.
    built = finished(
        *inside(root, "env", jobs, "CMAKE_BUILD_TYPE=None", "/src/scripts/run", "--version"),
        timeout=1800,
    )
    assert built.returncode == 0, built.stderr
    assert built.stdout.startswith("pmuscope ")
    print(built.stderr)
    yield root
    shutil.rmtree(root)


def test_a_clone_runs_with_one_command_on_debian_13(debian_13, tmp_path):
    assert_serves_metrics(inside(debian_13, "/src/scripts/run"), tmp_path / "log")
    # The other BPF program, as this release's clang compiles it.
    faults = ("dd", "if=/dev/zero", "of=/dev/null", "bs=1M", "count=1")
    report = output_of(*inside(debian_13, "/src/scripts/run", "hot", "-e", "faults", "--", *faults))
    assert "libc.so" in report


def test_debian_13_makes_a_package_that_serves_on_a_clean_one(debian_13, tmp_path):
    install(debian_13, "dpkg-dev", "file")
    output_of(*inside(debian_13, "cpack", "--config", "/src/build/CPackConfig.cmake", "-B", "/out"))
    (package,) = debian_13.glob("out/*.deb")
    root = tmp_path / "root"
    copy_minimal_root("trixie", root)
    shutil.copy(package, root / "pmuscope.deb")
    install(root, "/pmuscope.deb")
    assert_serves_metrics(inside(root, "pmuscope", "serve"), tmp_path / "log")


def test_debian_13_makes_an_image_that_serves(debian_13, tmp_path):
    """The Containerfile's last step. Those before it are what `scripts/run` has done."""
    install(debian_13, "libcap2-bin", "ncurses-base")
    output_of(*inside(debian_13, "/src/packaging/assemble-image", "/src/build/pmuscope", "/image"))
    image = debian_13 / "image"
    assert list(image.glob("**/terminfo/x/xterm-256color"))
    assert (image / "var/lib/dpkg/status.d/libc6").is_file()

    # An engine mounts these.
    for name in ("proc", "sys"):
        (image / name).mkdir()
    assert_serves_metrics(inside(image, "/usr/bin/pmuscope"), tmp_path / "log")


def test_a_release_with_an_old_libbpf_gets_one_message_and_no_package(tmp_path):
    root = tmp_path / "root"
    copy_minimal_root("bullseye", root)
    clone_into(root / "src")
    packages = (root / "var/lib/dpkg/status").read_text()
    result = finished(*inside(root, "/src/scripts/run"), timeout=600)
    assert (result.returncode, result.stdout) == (1, "")
    cause = "pmuscope needs libbpf 1.0 or later, and this system has 0.3."
    assert result.stderr == f"==> {cause} {ADVICE}\n"
    assert (root / "var/lib/dpkg/status").read_text() == packages


def test_cmake_gives_the_same_message(tmp_path):
    (tmp_path / "libbpf.pc").write_text("Name: libbpf\nDescription: old\nVersion: 0.5.0\n")
    result = finished("env", f"PKG_CONFIG_PATH={tmp_path}", "cmake", "-S", ROOT, "-B", tmp_path)
    assert result.returncode == 1
    assert result.stderr.count("CMake Error") == 1
    assert f"this system has 0.5.0. {ADVICE}" in " ".join(result.stderr.split())
