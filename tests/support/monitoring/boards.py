"""The committed rules and dashboards, and the dashboards' queries as Grafana would send them."""

import json
import re
from typing import Any

import yaml

from support.host.processes import ROOT
from support.monitoring.prometheus import Prometheus

BOARDS = {path.stem: json.loads(path.read_text()) for path in ROOT.glob("dashboards/*.json")}
RULES = [ROOT / "dashboards/rules/recording.yaml", ROOT / "dashboards/rules/alerts.yaml"]


def rule_groups() -> list[Any]:
    return [group for path in RULES for group in yaml.safe_load(path.read_text())["groups"]]


def _seconds(duration: str) -> int:
    return int(duration[:-1]) * {"s": 1, "m": 60}[duration[-1]]


def panel_titled(board: Any, start: str) -> Any:
    return next(p for p in board["panels"] if p["type"] != "row" and p["title"].startswith(start))


def interpolate(board: Any, query: str, choices: dict[str, str]) -> str:
    """A variable that is not chosen keeps its default. One that the board lacks is an error."""
    values = {name: value for name, value in choices.items() if name.startswith("__")}
    for name in values.keys() & {"__interval", "__rate_interval"}:
        values[f"{name}_ms"] = str(1000 * _seconds(values[name]))
    for variable in board["templating"]["list"]:
        default = variable.get("allValue") or variable.get("current", {}).get("value")
        values[variable["name"]] = choices.get(variable["name"], default)
    return re.sub(r"\$([a-z_]+)|\$\{([a-z_]+):raw\}", lambda m: values[m[1] or m[2]], query)


def answer(
    server: Prometheus, board: Any, target: Any, choices: dict[str, str], end: float, **more: str
) -> Any:
    """The server's data for one query of a panel, over the chosen range up to `end`."""
    more["query"] = interpolate(board, target["expr"], choices)
    if target["instant"]:
        return server.api("query", time=str(end), **more)
    start = end - _seconds(choices["__range"])
    return server.api(
        "query_range", start=str(start), end=str(end), step=choices["__interval"], **more
    )
