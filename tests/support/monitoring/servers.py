"""Where the programs of each kind of server are. Prometheus 2 is the one on PATH."""

from pathlib import Path

from support.debian.archive import Archive

PROMETHEUS_2, PROMETHEUS_3, VICTORIAMETRICS = "prometheus-2", "prometheus-3", "victoriametrics"
SERVERS = [PROMETHEUS_2, PROMETHEUS_3, VICTORIAMETRICS]

_ARCHIVES = {
    # No stable Debian release has a Prometheus 3.
    PROMETHEUS_3: (Archive("testing", "amd64"), ["prometheus", "promtool"]),
    VICTORIAMETRICS: (Archive("trixie", "amd64"), ["victoria-metrics"]),
}


def program(server: str, name: str) -> Path:
    if server == PROMETHEUS_2:
        return Path(name)
    archive, packages = _ARCHIVES[server]
    return archive.unpack(packages, dependencies=False) / "usr/bin" / name
