"""Runs the shipped rules under a server's own tool for unit tests."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from support.host.processes import output_of
from support.monitoring.boards import rule_groups
from support.monitoring.servers import VICTORIAMETRICS, program

# vmalert-tool starts a store, which would listen on every address.
_OWN_NETWORK = (
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
)


@dataclass
class Ruler:
    server: str
    directory: Path

    def test(
        self, test: dict[str, object], evaluation_minutes: int = 1, only: Sequence[str] = ()
    ) -> None:
        """`test` has promtool's form. `only` picks groups, by what follows "pmuscope."."""
        groups = [g for g in rule_groups() if not only or g["name"].partition(".")[2] in only]
        for group in groups:
            group["interval"] = f"{evaluation_minutes}m"
            for rule in group["rules"] if "alert_rule_test" not in test else []:
                rule.pop("annotations", None)  # their queries take most of the time
        rules, tests = self.directory / "rules.yaml", self.directory / "test.yaml"
        rules.write_text(json.dumps({"groups": groups}))
        document = {
            "rule_files": [rules.name],
            "evaluation_interval": f"{evaluation_minutes}m",
            "group_eval_order": [group["name"] for group in groups],
            "tests": [test],
        }
        if self.server == VICTORIAMETRICS:
            tests.write_text(
                json.dumps(document).replace("promql_expr_test", "metricsql_expr_test")
            )
            tool = program(self.server, "vmalert-tool")
            output_of(*_OWN_NETWORK, tool, "unittest", f"--files={tests}", cwd=self.directory)
        else:
            tests.write_text(json.dumps(document))
            output_of(program(self.server, "promtool"), "test", "rules", tests)
