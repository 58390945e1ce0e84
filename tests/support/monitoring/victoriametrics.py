"""A real VictoriaMetrics and vmalert on loopback ports. They speak Prometheus's API."""

import contextlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from support.host.http import get
from support.host.processes import free_port, running, wait_for
from support.monitoring.prometheus import Prometheus
from support.monitoring.servers import VICTORIAMETRICS, program


@contextlib.contextmanager
def _serving(launcher: Sequence[str], name: str, *flags: str) -> Iterator[Prometheus]:
    address = f"127.0.0.1:{free_port()}"
    command = [*launcher, str(program(VICTORIAMETRICS, name)), f"-httpListenAddr={address}", *flags]
    with tempfile.NamedTemporaryFile() as log, running(command, Path(log.name)) as process:

        def ready() -> str:
            if process.poll() is not None:
                raise RuntimeError(f"{name} ended: {Path(log.name).read_text()}")
            return get(f"http://{address}/health").text

        wait_for(ready, f"{name} to be ready")
        yield Prometheus(f"http://{address}")


@contextlib.contextmanager
def victoriametrics(config: dict[str, Any], launcher: Sequence[str] = ()) -> Iterator[Prometheus]:
    """The store, which scrapes as Prometheus's configuration says, and shows samples at once."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "scrape.yml").write_text(json.dumps(config))
        flags = [f"-storageDataPath={home}/data", f"-promscrape.config={home}/scrape.yml"]
        flags += ["-search.latencyOffset=1ms", "-search.disableCache"]
        with _serving(launcher, "victoria-metrics", *flags) as store:
            yield store


@contextlib.contextmanager
def vmalert(store: Prometheus, rules: str, launcher: Sequence[str] = ()) -> Iterator[Prometheus]:
    """Evaluates rules whose minutes have become seconds, so its own delays are short too."""
    flags = [f"-rule={rules}", f"-datasource.url={store.url}", f"-remoteWrite.url={store.url}"]
    flags += ["-notifier.blackhole", "-rule.evalDelay=3s", "-remoteWrite.flushInterval=200ms"]
    with _serving(launcher, "vmalert", *flags, "-datasource.queryStep=10s") as ruler:
        yield ruler
