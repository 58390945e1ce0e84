"""The Helm chart's manifests."""

from pathlib import Path
from typing import Any

import yaml

from support.host.processes import ROOT, output_of

CHART = ROOT / "helm/pmuscope"
CI_VALUES = sorted((CHART / "ci").glob("*.yaml"))


def render(*options: str, chart: Path = CHART) -> list[dict[str, Any]]:
    manifests = yaml.safe_load_all(output_of("helm", "template", "pmuscope", chart, *options))
    return [manifest for manifest in manifests if manifest]


def only(kind: str, manifests: list[dict[str, Any]]) -> dict[str, Any]:
    (found,) = (manifest for manifest in manifests if manifest["kind"] == kind)
    return found
