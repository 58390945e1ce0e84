"""The Debian package and `cmake --install`."""

import re
import shutil

from support.debian.root import HOST_RELEASE, copy_minimal_root, inside, install
from support.host.processes import BUILD, ROOT, output_of
from support.product.exporter import PMUSCOPE
from support.product.surface import EVERY_KEY, LAST_RELEASE
from support.shipping.artifacts import debian_package
from support.shipping.serving import assert_serves_metrics


def test_the_package_serves_metrics_in_a_clean_debian_and_leaves_nothing(tmp_path):
    root = tmp_path / "root"
    copy_minimal_root(HOST_RELEASE, root)
    debian_package(tmp_path).rename(root / "pmuscope.deb")
    install(root, "/pmuscope.deb")

    for pattern, place in (("rules/*.yaml", "rules"), ("*.json", "dashboards")):
        expected = {file.name: file.read_bytes() for file in (ROOT / "dashboards").glob(pattern)}
        shipped = (root / "usr/share/pmuscope" / place).iterdir()
        assert expected and {file.name: file.read_bytes() for file in shipped} == expected
    assert (root / "usr/share/man/man1/pmuscope.1").is_file()
    enabled = root / "etc/systemd/system/multi-user.target.wants/pmuscope.service"
    assert enabled.is_symlink()

    # With every example in it switched on, which a new installation must not undo.
    config = root / "etc/pmuscope/pmuscope.yaml"
    edited = re.sub(r"^#(?=\w)", "", config.read_text(), flags=re.MULTILINE)
    config.write_text(edited)
    output_of(*inside(root, "dpkg", "--install", "/pmuscope.deb"))
    assert config.read_text() == edited
    command = inside(root, "pmuscope", "serve", "--config.file=/etc/pmuscope/pmuscope.yaml")
    assert_serves_metrics(command, tmp_path / "log")

    output_of(*inside(root, "dpkg", "--purge", "pmuscope"))
    assert [path.name for path in root.rglob("*pmuscope*")] == ["pmuscope.deb"]


def test_an_upgrade_asks_nothing_and_keeps_the_settings(tmp_path):
    root, old = tmp_path / "root", tmp_path / "old"
    copy_minimal_root(HOST_RELEASE, root)
    # The last release's package, but for its program and its documents.
    shutil.copytree(LAST_RELEASE / "package", old)
    output_of("dpkg-deb", "--build", "--root-owner-group", old, root / "old.deb")
    install(root, "init-system-helpers", "/old.deb")
    config = root / "etc/pmuscope/pmuscope.yaml"
    shutil.copy(EVERY_KEY, config)
    (root / "etc/systemd/system/multi-user.target.wants/pmuscope.service").unlink()

    debian_package(tmp_path).rename(root / "pmuscope.deb")
    install(root, "/pmuscope.deb")
    version = output_of(*inside(root, "dpkg-query", "--show", "-f${Version}", "pmuscope"))
    assert output_of(PMUSCOPE, "--version").split() == ["pmuscope", version]
    assert (root / "usr/bin/pmuscope").is_file()
    assert config.read_bytes() == EVERY_KEY.read_bytes()
    assert not list(root.glob("etc/systemd/system/*.wants/pmuscope.service")), "it was disabled"
    command = inside(root, "pmuscope", "serve", "--config.file=/etc/pmuscope/pmuscope.yaml")
    assert_serves_metrics(command, tmp_path / "log")


def test_cmake_installs_under_its_prefix_and_keeps_an_existing_configuration(tmp_path):
    command = ("env", f"DESTDIR={tmp_path}", "cmake", "--install", BUILD, "--prefix", "/opt")
    output_of(*command)
    assert [path.name for path in tmp_path.iterdir()] == ["opt"]
    assert output_of(tmp_path / "opt/bin/pmuscope", "--version") == output_of(PMUSCOPE, "--version")

    output_of(*command, "--component", "service")
    assert (tmp_path / "opt/lib/systemd/system/pmuscope.service").is_file()
    config = tmp_path / "etc/pmuscope/pmuscope.yaml"
    config.write_text("events: tlb\n")
    output_of(*command, "--component", "service")
    assert config.read_text() == "events: tlb\n"
