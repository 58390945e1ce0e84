"""The order of the modules, and the includes that run against it."""

import os
import re
from pathlib import Path

_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def module_order(checkout: Path) -> list[str]:
    """PMUSCOPE_MODULES of the top CMakeLists.txt, which is the only list of them."""
    text = re.sub(r"#.*", "", (checkout / "CMakeLists.txt").read_text())
    (names,) = re.findall(r"set\(PMUSCOPE_MODULES\s([^)]*)\)", text)
    return list(names.split())


def sources(directory: Path) -> list[Path]:
    return sorted(file for file in directory.rglob("*") if file.suffix in (".c", ".cpp", ".h"))


def includes(file: Path) -> list[tuple[int, str]]:
    """Line numbers and names, in order."""
    matches = enumerate(map(_INCLUDE.match, file.read_text().splitlines()), 1)
    return [(number, match[1]) for number, match in matches if match]


def order_faults(checkout: Path) -> list[str]:
    """A module may include itself, those before it and bpf/, which includes only itself."""
    order = ["bpf", *(f"exporter/{module}" for module in module_order(checkout))]

    def home_of(file: Path) -> str:
        """The module in or below whose folder the file is, or else the file's own folder."""
        path = Path(os.path.relpath(file, checkout))
        return next((home for home in order if path.is_relative_to(home)), str(path.parent))

    faults = []
    for file in sources(checkout / "bpf") + sources(checkout / "exporter"):
        home, place = home_of(file), file.relative_to(checkout)
        if home not in order:
            faults.append(f"{place} is in no module; list its folder in PMUSCOPE_MODULES")
            continue
        for number, name in includes(file):
            # Where the compiler looks. What is not there is a library's header, or generated.
            paths = (base / name for base in (file.parent, checkout / "exporter", checkout))
            included = next(filter(Path.is_file, paths), None)
            if included and home_of(included) not in order[: order.index(home) + 1]:
                faults.append(
                    f"{place}:{number} includes {name}, but {home_of(included)} is not before "
                    f"{home} in PMUSCOPE_MODULES; move what both need to an earlier module"
                )
    return faults
