"""Records a release's names and files, which the compatibility suite holds later builds to.

The names, the chart and the package replace those of the release before. The files that users save
are added to those of all earlier releases. Run it as root, with tests and helm on their paths.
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
from support.product.documented import code_under
from support.product.exporter import exporter
from support.product.pages import planted
from support.shipping.artifacts import debian_package

# Every host counts these, so a record does not depend on the PMU of the host that made it.
SOFTWARE_EVENTS = "task-clock,context-switches,page-faults,cpu-migrations"
FAULTS = ["dd", "if=/dev/zero", "of=/dev/null", "bs=1M", "count=1", "status=none"]
# The options bring out the optional keys. Without a PMU, instructions fills "not_counted".
REPORTS = {
    "stat": [f"--events={SOFTWARE_EVENTS},instructions", "--repeat=2", "--ops=10", "--", *FAULTS],
    "hot": ["--event=page-faults", "--period=10", "--", *FAULTS],
}
# With --profile, so that its routes and metrics are there too.
SERVE = [f"--events={SOFTWARE_EVENTS}", "--profile"]
UNLINKED_ROUTES = ["debug/pprof/profile?seconds=1"]


def pages_report(binary: Path) -> str:
    with planted(binary.with_name("pages_workload"), "plain") as workload:
        return output_of(binary, "pages", "--json", workload.flag)


def flags(binary: Path, command: str) -> dict[str, str]:
    """The name of each flag's value, empty for a switch, by its spellings: "-e,--events"."""
    return {",".join(flag.spellings): flag.value for flag in surface.flags(binary, command)}


def read_names(binary: Path, checkout: Path) -> dict[str, Any]:
    command_list = output_of(binary, "--help").partition("\nCommands")[2]
    commands = re.findall(r"^  (\w+)", command_list, re.MULTILINE)
    flags_by_command = {command: flags(binary, command) for command in commands}
    keys = [spellings.partition("--")[2] for spellings in flags_by_command["serve"]]
    with exporter(f"--config.file={surface.EVERY_KEY}", *SERVE, binary=binary) as serving:
        links = re.findall(r'href="([^":]+)"', get(serving.url).text)
        answers = {
            f"/{link}": get(f"{serving.url}/{link}") for link in ["", *links, *UNLINKED_ROUTES]
        }
    return {
        "flags": flags_by_command,
        "config_keys": sorted(key for key in keys if surface.knows_config_key(binary, key)),
        "routes": {route: answer.media_type for route, answer in answers.items()},
        "metrics": surface.metric_families(answers["/metrics"].text, checkout),
        "alerts": surface.rule_names(checkout, "alert"),
        "recording_rules": surface.rule_names(checkout, "record"),
        "dashboard_uids": surface.dashboard_uids(checkout),
        "chart_values": surface.chart_values(checkout),
        "serve_arguments": SERVE,
    }


def record_saved_files(binary: Path, checkout: Path, directory: Path) -> None:
    for command, arguments in REPORTS.items():
        output_of(binary, command, "--json", f"--output={directory / command}.json", *arguments)
    (directory / "pages.json").write_text(pages_report(binary))
    (directory / "rules.yaml").write_text(code_under("alerts.md", "Tuning the alerts", checkout))
    # The package's file, with every example in it switched on.
    config = (checkout / "packaging/pmuscope.yaml").read_text()
    (directory / "config.yaml").write_text(re.sub(r"^#(?=\w)", "", config, flags=re.MULTILINE))


def record_names(binary: Path, checkout: Path, directory: Path) -> None:
    names = read_names(binary, checkout)
    if empty := [kind for kind, found in names.items() if not found]:
        raise SystemExit(f"found no {', '.join(empty)} in this release")
    (directory / "names.json").write_text(json.dumps(names, indent=2, sort_keys=True) + "\n")


def record_chart(checkout: Path, directory: Path) -> None:
    chart = checkout / surface.CHART
    shutil.copytree(chart / "ci", directory / "ci")
    shutil.copyfile(chart / "values.yaml", directory / "values.yaml")
    output_of("helm", "package", chart, f"--destination={directory}")


def record_package(build: Path, directory: Path) -> None:
    """Keeps what an upgrade acts on: the scripts, the unit and the config file."""
    with tempfile.TemporaryDirectory() as scratch:
        output_of("dpkg-deb", "--raw-extract", debian_package(Path(scratch), build), directory)
    for folder in ("usr/bin", "usr/share"):
        shutil.rmtree(directory / folder)
    (directory / "DEBIAN/md5sums").unlink()
    # Without its program it needs no library, and so installs on any release of Debian.
    control = directory / "DEBIAN/control"
    control.write_text(re.sub(r"^Depends:.*\n", "", control.read_text(), flags=re.MULTILINE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the release's commit")
    parser.add_argument("build", type=Path, help="the release's build, with its tests")
    parser.add_argument("checkout", type=Path, help="the release's source tree")
    arguments = parser.parse_args()
    build, checkout = arguments.build.resolve(), arguments.checkout
    if (surface.SAVED / arguments.name).exists():
        parser.error(f"{arguments.name} is already recorded, and a record does not change")
    if not (build / "pmuscope").is_file():
        parser.error(f"{build} has no pmuscope")
    if not (checkout / surface.GOLDEN).is_file():
        parser.error(f"{checkout} is not a checkout of pmuscope")
    # A failure must not leave half a record.
    with tempfile.TemporaryDirectory() as saved, tempfile.TemporaryDirectory() as release:
        record_saved_files(build / "pmuscope", checkout, Path(saved))
        record_names(build / "pmuscope", checkout, Path(release))
        record_chart(checkout, Path(release, "chart"))
        record_package(build, Path(release, "package"))
        shutil.rmtree(surface.LAST_RELEASE, ignore_errors=True)
        for source, record in (
            (saved, surface.SAVED / arguments.name),
            (release, surface.LAST_RELEASE),
        ):
            shutil.copytree(source, record)
            record.chmod(0o755)


if __name__ == "__main__":
    main()
