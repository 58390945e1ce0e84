#!/usr/bin/env python3
"""Writes exporter/events/names/perf_events.inc from a Linux tree: names and encodings only."""

import argparse
import csv
import json
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Event = dict[str, str]

OUTPUT = Path(__file__).resolve().parent.parent / "exporter/events/names/perf_events.inc"
LEFT_OUT = re.compile(
    "bonnell|nehalem|westmere|sandybridge|jaketown|ivy|emag|cavium|fujitsu|hisilicon|nvidia"
    "|cortex-(?!a65-e1)"
)
LETTERS = string.ascii_letters + string.digits
UNCORE = "-"

# Intel lists these under their fixed counters, with codes that only some kernels take.
ARCHITECTURAL = {
    "inst_retired.any": 0x00C0,
    "inst_retired.any_p": 0x00C0,
    "cpu_clk_unhalted.ref": 0x0300,
    "cpu_clk_unhalted.thread": 0x003C,
    "cpu_clk_unhalted.core": 0x003C,
    "cpu_clk_unhalted.thread_any": 0x20003C,
}


def events_in(directory: Path) -> Iterator[Event]:
    for file in sorted(directory.glob("*.json")):
        entries = json.loads(file.read_text())
        if isinstance(entries, list):
            yield from entries


def number(event: Event, field: str) -> int:
    """Of several codes, any one serves: the kernel moves the event to a free register."""
    text = event.get(field, "0").split(",")[0].strip()
    return int(text, 16 if text.lower().startswith("0x") else 10)


def x86_config(event: Event) -> int:
    code, mask = number(event, "EventCode"), number(event, "UMask")
    return (
        code & 0xFF
        | (mask & 0xFF) << 8
        | number(event, "EdgeDetect") << 18
        | number(event, "AnyThread") << 21
        | number(event, "Invert") << 23
        | number(event, "CounterMask") << 24
        | (code >> 8) << 32
        | (mask >> 8) << 40
    )


def encoding(name: str, event: Event, architecture: str) -> str:
    if architecture == "arm64":
        return f"{number(event, 'EventCode'):x}"
    config = ARCHITECTURAL.get(name, x86_config(event))
    extra = number(event, "MSRValue") if "MSRIndex" in event else 0
    return f"{config:x} {extra:x}" if extra else f"{config:x}"


def cpus_of(root: Path) -> dict[str, list[str]]:
    """From each folder to the patterns of its CPUs' ids, in the order in which perf tries them."""
    folders: dict[str, list[str]] = defaultdict(list)
    for row in csv.reader((root / "mapfile.csv").read_text().splitlines()):
        if len(row) == 4 and row[3] == "core" and not LEFT_OUT.search(row[2]):
            folders[row[2]].append(row[0].replace("0x00000000", "0x"))
    return folders


def derive(linux: Path) -> tuple[list[str], list[str]]:
    """The lists, and the events that they hold."""
    lists: list[str] = []
    holders: dict[tuple[str, str], str] = defaultdict(str)
    for architecture in ("x86", "arm64"):
        root = linux / "tools/perf/pmu-events/arch" / architecture
        standard = {
            each["EventName"].lower(): each for each in events_in(root) if "EventName" in each
        }
        for folder, patterns in cpus_of(root).items():
            by_pmu: dict[str, dict[str, str]] = defaultdict(dict)
            for entry in events_in(root / folder):
                event = standard.get(entry.get("ArchStdEvent", "").lower(), {}) | entry
                name, pmu = event.get("EventName", "").lower(), event.get("Unit", "")
                if name and (pmu == "" or pmu.startswith("cpu_")):
                    by_pmu[pmu].setdefault(name, encoding(name, event, architecture))
                elif name and not name.startswith("unc_"):
                    holders[name, "0"] = UNCORE
            ids, steppings = re.split(r"(?<=-55)-|$", "|".join(patterns), maxsplit=1)
            for pmu in sorted(by_pmu, key=lambda each: (each != "cpu_core", each)):
                letter = LETTERS[len(lists)]
                lists.append(f"""{{'{letter}', "{folder}", "{ids}", "{steppings}", "{pmu}"}},""")
                for key in by_pmu[pmu].items():
                    holders[key] += letter
    return lists, [f"{name} {held} {codes}" for (name, codes), held in sorted(holders.items())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linux", type=Path, help="the tree, with its Makefile and tools/perf")
    linux = parser.parse_args().linux
    makefile = (linux / "Makefile").read_text()
    version = ".".join(re.findall(r"^(?:VERSION|PATCHLEVEL|SUBLEVEL) = (\d+)", makefile, re.M))
    lists, events = derive(linux)
    lines = [
        "// Written by scripts/derive_events.py; do not edit.",
        f"// The source is tools/perf/pmu-events of Linux {version}, which is under GPL-2.0.",
        "// Only the vendors' names and numbers are taken from it, and no description.",
        f"constexpr std::array<PerfList, {len(lists)}> kPerfLists = {{{{",
        *lists,
        "}};",
        "// Sorted lines of NAME LISTS CONFIG [CONFIG1], in hex. The list - means an uncore event.",
        'constexpr std::string_view kPerfEvents = R"(',
        *events,
        ')"sv;',
    ]
    OUTPUT.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
