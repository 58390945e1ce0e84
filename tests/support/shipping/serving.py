"""Whether a program that was built or installed as users do it really counts."""

from collections.abc import Sequence
from pathlib import Path

from support.host.processes import free_port, output_of, running, wait_for
from support.product.exporter import scrape


def assert_serves_metrics(command: Sequence[str | Path], log: Path) -> None:
    """Runs an exporter's command line until it has counted page faults, and stops it."""
    address = f"127.0.0.1:{free_port()}"

    with running([*command, f"--web.listen-address={address}"], log) as process:

        def faults() -> bool:
            assert process.poll() is None, log.read_text()
            output_of("dd", "if=/dev/zero", "of=/dev/null", "bs=1M", "count=1")
            return scrape(f"http://{address}")["pmuscope_node_page_faults_total"] >= 256

        wait_for(faults, "the page faults of a 1 MiB buffer", 1200)
    assert process.returncode == 0, log.read_text()
