import pytest

from support.debian.archive import Archive
from support.host.processes import output_of
from support.shipping import artifacts
from support.shipping.cluster import cluster as run_cluster
from support.shipping.cluster_node import node_disk
from support.shipping.release import NAMESPACE


@pytest.fixture(scope="session")
def image():
    return artifacts.image()


@pytest.fixture(scope="session")
def prometheus_directory():
    """Holds Debian 13's Prometheus. Debian 12's cannot discover pods."""
    return Archive("trixie", "amd64").unpack(["prometheus"], dependencies=False) / "usr/bin"


@pytest.fixture(scope="session")
def cluster(image, prometheus_directory, tmp_path_factory):
    """One cluster for all tests. It asks for all that they download, as it ends the network."""
    package = artifacts.debian_package(tmp_path_factory.mktemp("package"))
    disk = node_disk(output_of("dpkg-deb", "--field", package, "Depends").strip())
    files = {"root/pmuscope.tar": image, "root/pmuscope.deb": package}
    with run_cluster(tmp_path_factory.mktemp("cluster"), disk, files) as running:
        running.kubectl("create", "namespace", NAMESPACE)
        yield running
        (running.directory / "journal.log").write_text(running.node.run("journalctl"))
