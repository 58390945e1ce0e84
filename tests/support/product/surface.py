"""Reads the names that users depend on, in the same way from a release and from this build."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from support.host.processes import ROOT, finished, output_of

LAST_RELEASE = ROOT / "tests/compatibility/last_release"
SAVED = ROOT / "tests/compatibility/saved"
EVERY_KEY = SAVED / "c3f54d6/config.yaml"
CHART = "helm/pmuscope"
GOLDEN = "tests/unit/server/metrics/golden.prom"


class Flag(NamedTuple):
    spellings: list[str]  # such as ["-e", "--events"]
    value: str  # the name of the flag's value, or "" for a switch
    help: str


def flags(binary: Path, command: str) -> list[Flag]:
    """The flags that `pmuscope COMMAND --help` lists. Two spaces or more precede a flag's help."""
    text = output_of(binary, command, "--help")
    lines = re.findall(r"^  (-\S+)(?: (\S+))?(?: \.\.\.)?\s\s+(.*)", text, re.MULTILINE)
    return [Flag(spellings.split(","), value, about) for spellings, value, about in lines]


def knows_config_key(binary: Path, key: str) -> bool:
    """The first unknown key of a file is the one refused, so nothing has to start."""
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        file.write(f"{key}:\nno-such-key:\n")
        file.flush()
        refusal = finished(
            binary, "serve", "--web.listen-address=127.0.0.1:0", "--config.file", file.name
        )
    return "unknown key 'no-such-key'" in refusal.stderr


def metric_families(scrape: str, checkout: Path) -> dict[str, list[str]]:
    """Label names by "FAMILY TYPE".

    The golden exposition adds what needs a PMU or Kubernetes. A unit test holds the exporter to it.
    """
    families: dict[str, set[str]] = {}
    for exposition in (scrape, (checkout / GOLDEN).read_text()):
        for section in exposition.split("# TYPE ")[1:]:
            family, *lines = section.split("\n")
            samples = "\n".join(line for line in lines if not line.startswith("#"))
            labels = re.findall(r'(\w+)="(?:[^"\\]|\\.)*"', samples)
            families.setdefault(family, set()).update(labels)
    return {family: sorted(labels) for family, labels in families.items()}


def rule_names(checkout: Path, kind: str) -> list[str]:
    """The kind is "alert" or "record"."""
    files = (checkout / "dashboards/rules").glob("*.yaml")
    groups = [group for file in files for group in yaml.safe_load(file.read_text())["groups"]]
    return sorted({rule[kind] for group in groups for rule in group["rules"] if kind in rule})


def dashboard_uids(checkout: Path) -> list[str]:
    files = (checkout / "dashboards").glob("*.json")
    return sorted(json.loads(file.read_text())["uid"] for file in files)


def chart_values(checkout: Path) -> dict[str, list[str]]:
    """The types or the choices that the chart's schema allows, by dotted path."""
    schema = json.loads((checkout / CHART / "values.schema.json").read_text())

    def walk(parent: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[str]]]:
        for name, node in parent.get("properties", {}).items():
            if "$ref" in node:
                node = schema["definitions"][node["$ref"].removeprefix("#/definitions/")]
            allowed = node.get("enum") or node["type"]
            yield prefix + name, allowed if isinstance(allowed, list) else [allowed]
            yield from walk(node, f"{prefix}{name}.")

    return dict(walk(schema, ""))
