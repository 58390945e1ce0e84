"""The files that users saved with any release are still read, and their keys still written."""

import json
import re

import pytest
import yaml
from record import REPORTS, pages_report

from support.product.commands import pmuscope, report
from support.product.exporter import PMUSCOPE, exporter
from support.product.surface import SAVED


def shape(value, path=""):
    """Each key's path with its JSON type. The rows of a list count as one."""
    if isinstance(value, dict):
        return {f"{path}: object"}.union(*(shape(v, f"{path}.{key}") for key, v in value.items()))
    if isinstance(value, list):
        return {f"{path}: array"}.union(*(shape(row, f"{path}[]") for row in value))
    kinds = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
    return {f"{path}: {kinds[type(value)]}"}


def each_saved(name):
    """Runs a test with each release's file of this name."""
    files = sorted(SAVED.glob(f"*/{name}"))
    assert files, name
    return pytest.mark.parametrize("file", files, ids=lambda file: file.parent.name)


def read(file):
    return json.loads(file.read_text())


@pytest.fixture(scope="module")
def new_stat():
    return report("stat", *REPORTS["stat"])


@each_saved("config.yaml")
def test_a_config_file_starts_an_exporter_that_counts(file):
    with exporter(f"--config.file={file}") as serving:
        assert serving.scrape()["pmuscope_node_cpu_seconds_total"] > 0


@pytest.mark.unprivileged
@each_saved("rules.yaml")
def test_the_rules_values_still_take_effect(file, tmp_path):
    result = pmuscope("rules", f"--values={file}", f"--output={tmp_path}")
    assert (result.returncode, result.stderr) == (0, "")
    values = yaml.safe_load(file.read_text())["rules"]
    groups = yaml.safe_load((tmp_path / "rules/alerts.yaml").read_text())["groups"]
    alerts = {rule["alert"]: rule for group in groups for rule in group["rules"]}
    assert not alerts.keys() & values["disabled"]
    for name, alert in alerts.items():
        labels = values["labels"] | values["alertLabels"].get(name, {})
        assert labels.items() <= alert["labels"].items()
        assert alert["annotations"]["runbook_url"].startswith(values["runbookUrl"])
    tlb = alerts["TLBMissRegression"]
    assert (
        float(re.search(r"baseline\S+ > (\S+)", tlb["expr"])[1])
        == values["thresholds"]["walkFactor"]
    )
    assert tlb["for"] == values["windows"]["regressionFor"]


@each_saved("stat.json")
def test_stat_writes_every_saved_key(file, new_stat):
    old = read(file)
    assert "instructions" in new_stat["events"] | new_stat["not_counted"]
    if ("instructions" in old["events"]) != ("instructions" in new_stat["events"]):
        # Only one of the two hosts has a PMU.
        for section in ("events", "not_counted", "derived"):
            old[section] = {key: v for key, v in old[section].items() if "instruction" not in key}
    assert shape(old) - shape(new_stat) == set()


@each_saved("hot.json")
def test_hot_writes_every_saved_key(file):
    old = read(file)
    old["notes"] = []  # whether there are any depends on the host
    assert shape(old) - shape(report("hot", *REPORTS["hot"])) == set()


@each_saved("pages.json")
def test_pages_writes_every_saved_key(file):
    old = read(file)
    old["notes"] = []
    assert shape(old) - shape(json.loads(pages_report(PMUSCOPE))) == set()


@pytest.mark.unprivileged
@each_saved("stat.json")
def test_diff_shows_all_of_the_saved_result(file):
    old = read(file)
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
        unit, scale = (" (ns)", 1e9) if stem.endswith("_seconds") else ("", 1)
        expected[event["name"] + unit] = event["per_op"] * scale
    assert {name: number(counts[name]) for name in expected} == pytest.approx(expected, abs=0.001)
    for event in old["not_counted"].values():
        assert counts[event["name"]].startswith("not ")
    for key, value in old["derived"].items():
        # The table rounds to three digits, and to three decimals at most.
        assert pytest.approx(value, rel=0.01, abs=0.0005) in map(number, derived.values()), key


@each_saved("stat.json")
def test_diff_gates_a_new_result_on_the_saved_one(file, new_stat, tmp_path):
    new = tmp_path / "new.json"
    new.write_text(json.dumps(new_stat))
    old_faults, new_faults = (
        result["events"]["page_faults"]["value"] for result in (read(file), new_stat)
    )
    for margin, status in ((2, 0), (0.5, 1)):
        gate = f"--fail-above=page_faults:{margin * new_faults / old_faults:.3f}"
        result = pmuscope("diff", gate, file, new)
        assert result.returncode == status, result.stderr
