"""A real Prometheus on a loopback port."""

import contextlib
import json
import tempfile
import urllib.parse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.host.http import get
from support.host.processes import free_port, running, wait_for


@dataclass(frozen=True)
class Prometheus:
    url: str

    def api(self, route: str, **parameters: str) -> Any:
        url = f"{self.url}/api/v1/{route}?{urllib.parse.urlencode(parameters)}"
        return json.loads(get(url).text)["data"]

    def query(self, expression: str) -> list[tuple[dict[str, str], float]]:
        result = self.api("query", query=expression)["result"]
        return [(row["metric"], float(row["value"][1])) for row in result]

    def value(self, expression: str) -> float | None:
        """The value of a query's first series."""
        rows = self.query(expression)
        return rows[0][1] if rows else None


@contextlib.contextmanager
def prometheus(
    config: dict[str, Any], port: int = 0, command: Sequence[str | Path] = ("prometheus",)
) -> Iterator[Prometheus]:
    """Runs a server with this configuration until the block ends."""
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory)
        (home / "prometheus.yml").write_text(json.dumps(config))
        address = f"127.0.0.1:{port or free_port()}"
        flags = [
            f"--config.file={home}/prometheus.yml",
            f"--storage.tsdb.path={home}/data",
            f"--web.listen-address={address}",
        ]
        with running([*command, *flags], home / "log") as process:
            server = Prometheus(f"http://{address}")

            def ready() -> Any:
                if process.poll() is not None:
                    raise RuntimeError(f"Prometheus ended: {(home / 'log').read_text()}")
                return server.query("vector(1)")

            wait_for(ready, "Prometheus to be ready")
            yield server
