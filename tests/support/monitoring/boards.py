"""The committed dashboards, and their queries as Grafana would send them."""

import json
import re
from typing import Any

from support.host.processes import ROOT

BOARDS = {path.stem: json.loads(path.read_text()) for path in ROOT.glob("dashboards/*.json")}


def panel_titled(board: Any, start: str) -> Any:
    return next(p for p in board["panels"] if p["type"] != "row" and p["title"].startswith(start))


def interpolate(board: Any, query: str, choices: dict[str, str]) -> str:
    """A variable that is not chosen keeps its default. One that the board lacks is an error."""
    values = {name: value for name, value in choices.items() if name.startswith("__")}
    for name in values.keys() & {"__interval", "__rate_interval"}:
        unit_ms = {"s": 1000, "m": 60_000}[values[name][-1]]
        values[f"{name}_ms"] = str(int(values[name][:-1]) * unit_ms)
    for variable in board["templating"]["list"]:
        default = variable.get("allValue") or variable.get("current", {}).get("value")
        values[variable["name"]] = choices.get(variable["name"], default)
    return re.sub(r"\$([a-z_]+)|\$\{([a-z_]+):raw\}", lambda m: values[m[1] or m[2]], query)
