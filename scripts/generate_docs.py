#!/usr/bin/python3 -B
"""Rewrites the manual's tables of flags, metrics and rule settings from the code.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`. Flags and metrics come from
the programs in $PMUSCOPE_BUILD, so build first. Settings come from the chart's settings.json, which
`npm run generate` writes in dashboards/source.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support.host.processes import BUILD, ROOT, finished, output_of
from support.product import surface

GENERATED = re.compile(r"(<!-- generated: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
# A flag's help ends in "(default 5m)" or "(default: found)".
DEFAULT = re.compile(r" \(default:? (.+)\)$")
# Only the table for `serve` lists these flags, which other commands share with it.
SHARED_FLAGS = ("--path.", "--log.", "--cpus.exclude")
# The table of metrics writes these labels, which most families have, as one word.
CGROUP_LABELS = {"cgroup", "workload", "namespace", "pod", "container"}


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))


def code(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words if word)


def stated_range(refusal: str) -> str:
    """The range that the error message for a bad value gives, if it gives one."""
    bounds = re.search(r"from (\S+) to ([^\s,]+)", refusal)
    return f"{bounds[1]}–{bounds[2]}" if bounds else ""


def flag_range(command: str, flag: surface.Flag) -> str:
    if flag.value not in ("N", "HZ", "MIB", "PERCENT", "DURATION"):
        return ""
    # A flag that takes 0ms has no range. The bad log level then keeps the command from running.
    arguments = [command, f"{flag.spellings[-1]}=0ms", "--log.level=none"]
    return stated_range(finished(BUILD / "pmuscope", *arguments).stderr)


def flags_table(command: str) -> str:
    left_out = ("--help", "--version", *(SHARED_FLAGS if command != "serve" else ()))
    rows = []
    for flag in surface.flags(BUILD / "pmuscope", command):
        if flag.spellings[-1].startswith(left_out):
            continue
        default = DEFAULT.search(flag.help)
        name = f"{code(flag.spellings)} {flag.value}".strip()
        meaning = DEFAULT.sub("", flag.help)
        rows.append([name, default[1] if default else "", flag_range(command, flag), meaning])
    return table(["Flag", "Default", "Range", "Meaning"], rows)


def label_list(labels: Sequence[str]) -> str:
    if not CGROUP_LABELS.issubset(labels):
        return code(labels)
    others = code(label for label in labels if label not in CGROUP_LABELS)
    return f"*Cgroup*, {others}" if others else "*Cgroup*"


def metrics_table() -> str:
    rows = []
    for line in output_of(BUILD / "metrics_reference").splitlines():
        name, kind, labels, meaning = line.split("\t")
        rows.append(
            [
                f"`{name}`",
                kind,
                label_list(labels.split(",")),
                meaning.replace("<event>", "`<event>`"),
            ]
        )
    return table(["Metric", "Type", "Labels", "Meaning"], rows)


def settings_table() -> str:
    def row(path: str, form: dict[str, Any]) -> list[str]:
        return [f"`{path}`", code([form["usual"]]), stated_range(form["expected"]), form["about"]]

    forms = json.loads((ROOT / surface.CHART / "files/settings.json").read_text())["forms"]
    rows = []
    for key, entry in forms.items():
        if "kind" in entry:
            rows.append(row(key, entry))
        else:
            rows += [row(f"{key}.{name}", form) for name, form in entry.items()]
    return table(["Setting", "Default", "Range", "Meaning"], rows)


def generate(name: str) -> str:
    match name.split():
        case ["flags", command]:
            return flags_table(command)
        case ["metrics"]:
            return metrics_table()
        case ["settings"]:
            return settings_table()
    sys.exit(f"there is no table called '{name}'; use 'flags COMMAND', 'metrics' or 'settings'")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a page is out of date")
    only_check = parser.parse_args().check

    stale = []
    for page in sorted((ROOT / "docs").glob("*.md")):
        text = page.read_text()
        fresh = GENERATED.sub(lambda found: found[1] + generate(found[2]) + found[3], text)
        if fresh != text:
            stale.append(f"docs/{page.name}")
            if not only_check:
                page.write_text(fresh)
    if stale and only_check:
        sys.exit(f"out of date: {', '.join(stale)}; run scripts/generate_docs.py")


if __name__ == "__main__":
    main()
