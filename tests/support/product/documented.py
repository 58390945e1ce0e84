"""The commands in the docs, for tests to run as they stand."""

import re
from pathlib import Path

from support.host.processes import ROOT


def code_under(page: str, heading: str, checkout: Path = ROOT) -> str:
    """The first code block after a heading of docs/PAGE."""
    text = (checkout / "docs" / page).read_text()
    block = re.search(rf"^#+ {re.escape(heading)}$.*?^```\w*\n(.*?)^```", text, re.M | re.S)
    if not block:
        raise LookupError(f"{page} has no code under {heading}")
    return block[1]
