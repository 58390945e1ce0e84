"""A large real program in each language, which runs until it is killed."""

from pathlib import Path

from support.host.processes import ROOT
from support.product.planted import PLANTED
from support.product.releases import TYPESCRIPT, from_conda

LOADS = ROOT / "tests/workloads/loads"


def runtime_loads(scratch: Path) -> dict[str, list[str | Path]]:
    rules = TYPESCRIPT.parents[1] / "settings.ts"
    return {
        "python": ["/usr/bin/python3", "-B", LOADS / "shop.py"],
        "java": ["java", LOADS / "Compile.java", "-d", scratch, PLANTED / "Planted.java"],
        "node": [from_conda("nodejs-22", "node"), LOADS / "transpile.js", TYPESCRIPT, rules],
        "php": ["php", LOADS / "parse.php"],
        "ruby": ["ruby", LOADS / "markdown.rb", ROOT / "README.md"],
    }
