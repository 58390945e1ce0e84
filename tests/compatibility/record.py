"""Records a release's names and files, which the compatibility suite holds later builds to.

Run it as root, with tests on PYTHONPATH.
"""

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from support.host.http import get
from support.host.processes import output_of
from support.product import surface
from support.product.exporter import exporter

# Every host counts these, so a record does not depend on the PMU of the host that made it.
SOFTWARE_EVENTS = "task-clock,context-switches,page-faults,cpu-migrations"
FAULTS = ["dd", "if=/dev/zero", "of=/dev/null", "bs=1M", "count=1", "status=none"]
# The options bring out the optional keys. Without a PMU, instructions fills "not_counted".
REPORTS = {
    "stat": [f"--events={SOFTWARE_EVENTS},instructions", "--repeat=2", "--ops=10", "--", *FAULTS],
    "hot": ["--event=page-faults", "--period=10", "--", *FAULTS],
}


def flags(binary: Path, command: str) -> dict[str, str]:
    """The name of each flag's value, empty for a switch, by its spellings: "-e,--events"."""
    text = output_of(binary, command, "--help")
    return dict(re.findall(r"^  (-\S+)(?: (\S+))?", text, re.MULTILINE))


def read_names(binary: Path, checkout: Path, config: Path) -> dict[str, Any]:
    command_list = output_of(binary, "--help").partition("\nCommands")[2]
    commands = re.findall(r"^  (\w+)", command_list, re.MULTILINE)
    flags_by_command = {command: flags(binary, command) for command in commands}
    keys = [spellings.partition("--")[2] for spellings in flags_by_command["serve"]]
    options = [f"--config.file={config}", f"--events={SOFTWARE_EVENTS}"]
    with exporter(*options, binary=binary) as serving:
        links = re.findall(r'href="([^":]+)"', get(serving.url).text)
        answers = {f"/{link}": get(f"{serving.url}/{link}") for link in ["", *links]}
    return {
        "flags": flags_by_command,
        "config_keys": sorted(key for key in keys if surface.knows_config_key(binary, key)),
        "routes": {route: answer.media_type for route, answer in answers.items()},
        "metrics": surface.metric_families(answers["/metrics"].text, checkout),
        "alerts": surface.rule_names(checkout, "alert"),
        "recording_rules": surface.rule_names(checkout, "record"),
        "dashboard_uids": surface.dashboard_uids(checkout),
        "chart_values": surface.chart_values(checkout),
        "report_arguments": REPORTS,
    }


def record(binary: Path, checkout: Path, directory: Path) -> None:
    config = directory / "config.yaml"
    shutil.copyfile(checkout / "tests/system/configs/every_key.yaml", config)
    names = read_names(binary, checkout, config)
    if empty := [kind for kind, found in names.items() if not found]:
        raise SystemExit(f"found no {', '.join(empty)} in this release")
    (directory / "names.json").write_text(json.dumps(names, indent=2, sort_keys=True) + "\n")

    for command, arguments in REPORTS.items():
        output_of(binary, command, "--json", f"--output={directory / command}.json", *arguments)

    chart = checkout / surface.CHART
    (directory / "chart/ci").mkdir(parents=True)
    for file in [chart / "values.yaml", *chart.glob("ci/*.yaml")]:
        shutil.copyfile(file, directory / "chart" / file.relative_to(chart))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the release's version or commit")
    parser.add_argument("binary", type=Path, help="the release's pmuscope")
    parser.add_argument("checkout", type=Path, help="the release's source tree")
    arguments = parser.parse_args()
    destination = surface.RELEASES / arguments.name
    if destination.exists():
        parser.error(f"{arguments.name} is already recorded, and a record does not change")
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")
    if not (arguments.checkout / surface.GOLDEN).is_file():
        parser.error(f"{arguments.checkout} is not a checkout of pmuscope")
    # A failure must not leave half a record.
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch, "release")
        directory.mkdir()
        record(arguments.binary.resolve(), arguments.checkout, directory)
        shutil.copytree(directory, destination)


if __name__ == "__main__":
    main()
