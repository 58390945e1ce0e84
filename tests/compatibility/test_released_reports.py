"""What `stat --json` and `hot --json` of a recorded release wrote is still read and written."""

import json
import re

import pytest

from support.product.commands import pmuscope, report


def shape(value, path=""):
    """Each key's path with its JSON type. The rows of a list count as one."""
    if isinstance(value, dict):
        return {f"{path}: object"}.union(*(shape(v, f"{path}.{key}") for key, v in value.items()))
    if isinstance(value, list):
        return {f"{path}: array"}.union(*(shape(row, f"{path}[]") for row in value))
    kinds = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
    return {f"{path}: {kinds[type(value)]}"}


def saved(release, command):
    return json.loads((release / f"{command}.json").read_text())


@pytest.fixture(scope="module")
def new_stat(recorded):
    return report("stat", *recorded["report_arguments"]["stat"])


def test_stat_writes_every_saved_key(release, new_stat):
    old = saved(release, "stat")
    assert "instructions" in new_stat["events"] | new_stat["not_counted"]
    if ("instructions" in old["events"]) != ("instructions" in new_stat["events"]):
        # Only one of the two hosts has a PMU.
        for section in ("events", "not_counted", "derived"):
            old[section] = {key: v for key, v in old[section].items() if "instruction" not in key}
    assert shape(old) - shape(new_stat) == set()


def test_hot_writes_every_saved_key(release, recorded):
    old = saved(release, "hot")
    old["notes"] = []  # whether there are any depends on the host
    assert shape(old) - shape(report("hot", *recorded["report_arguments"]["hot"])) == set()


def test_diff_shows_all_of_the_saved_result(release):
    old, file = saved(release, "stat"), release / "stat.json"
    result = pmuscope("diff", file, file)
    assert (result.returncode, result.stderr) == (0, "")
    for text in (old["target"], old["cpu_model"], f"{old['runs']} runs"):
        assert text in result.stdout

    def first_cells(table):
        rows = (re.split(r" {2,}", line.strip()) for line in table.splitlines()[1:])
        return {row[0]: row[1] for row in rows}

    def number(cell):
        return float(cell.replace(",", ""))

    counts, derived = map(first_cells, result.stdout.split("\n\n")[1:3])
    expected = {"time elapsed (ns)": old["elapsed_seconds"]["per_op"] * 1e9}
    for stem, event in old["events"].items():
        unit, scale = (" (ns)", 1e9) if stem == "cpu_seconds" else ("", 1)
        expected[event["name"] + unit] = event["per_op"] * scale
    assert {name: number(counts[name]) for name in expected} == pytest.approx(expected, abs=0.001)
    for event in old["not_counted"].values():
        assert counts[event["name"]].startswith("not ")
    for key, value in old["derived"].items():
        assert pytest.approx(value, rel=0.01) in map(number, derived.values()), key


def test_diff_gates_a_new_result_on_the_saved_one(release, new_stat, tmp_path):
    new = tmp_path / "new.json"
    new.write_text(json.dumps(new_stat))
    old_faults, new_faults = (
        result["events"]["page_faults"]["value"] for result in (saved(release, "stat"), new_stat)
    )
    for margin, status in ((2, 0), (0.5, 1)):
        gate = f"--fail-above=page_faults:{margin * new_faults / old_faults:.3f}"
        result = pmuscope("diff", gate, release / "stat.json", new)
        assert result.returncode == status, result.stderr
