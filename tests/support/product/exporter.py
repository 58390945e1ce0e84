"""The real exporter on a loopback port."""

import contextlib
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from support.host.http import get
from support.host.processes import BUILD, running, wait_for

PMUSCOPE = BUILD / "pmuscope"


def parse_exposition(text: str) -> dict[str, float]:
    """Values by series, each as it is written: name{labels}."""
    rows = (line.rpartition(" ") for line in text.split("\n") if line and line[0] != "#")
    return {series: float(value) for series, _, value in rows}


def scrape(url: str) -> dict[str, float]:
    """The samples of the exporter at http://HOST:PORT."""
    return parse_exposition(get(f"{url}/metrics", "gzip").text)


def total(samples: dict[str, float], family: str, containing: str = "") -> float:
    """The sum of a family's series whose labels contain the text."""
    return sum(
        value
        for series, value in samples.items()
        if series.partition("{")[0] == family and containing in series
    )


@dataclass
class Exporter:
    process: "subprocess.Popen[bytes]"
    url: str
    log: Path

    @property
    def address(self) -> str:
        return self.url.partition("://")[2]

    def fetch(self, route: str = "/metrics") -> bytes:
        """The body as it is sent to a client that accepts gzip."""
        return get(self.url + route, "gzip").body

    def scrape(self) -> dict[str, float]:
        return scrape(self.url)

    def status_kib(self, field: str) -> int:
        """A memory figure of /proc/PID/status, such as VmHWM."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0])

    def descriptors(self) -> int:
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))


@contextlib.contextmanager
def exporter(
    *flags: str, launcher: Sequence[str] = (), binary: Path = PMUSCOPE
) -> Iterator[Exporter]:
    """Serves with the flags until the block ends. The launcher is a prefix such as taskset."""
    with tempfile.TemporaryDirectory() as directory:
        log = Path(directory, "log")
        command = [*launcher, str(binary), "--web.listen-address=127.0.0.1:0", *flags]
        with running(command, log) as process:

            def url() -> str | None:
                if process.poll() is not None:
                    raise RuntimeError(f"the exporter ended: {log.read_text()}")
                found = re.search(r'listening on (http[^\s"]+)', log.read_text())
                return found[1] if found else None

            yield Exporter(process, wait_for(url, "the exporter to listen"), log)
