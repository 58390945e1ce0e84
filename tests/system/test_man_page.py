"""The man page has what the program takes."""

import re
import subprocess

import pytest

from support.host.processes import BUILD, output_of
from support.product.exporter import PMUSCOPE

pytestmark = pytest.mark.unprivileged


@pytest.fixture(scope="module")
def man_page():
    """The page's subsections by title, as plain text."""
    command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=500n", BUILD / "pmuscope.1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    parts = re.split(r"^ {0,3}(\S.*)\n", done.stdout, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def test_the_man_page_has_each_command_with_exactly_its_flags(man_page):
    def flags(text):
        terms = re.findall(r"^ +((?:--?[a-zA-Z][\w.-]*,? ?)+)", text, flags=re.MULTILINE)
        return set(re.findall(r"-[\w.-]+", " ".join(terms))) - {"-h", "--help", "--version"}

    def documented(title):
        text = man_page[title]
        shared = re.findall(r"the (\w+ FLAGS)", text)
        shared += [f"pmuscope {command}" for command in re.findall(r"the flags of (\w+)", text)]
        return flags(text).union(*map(documented, shared))

    listing = output_of(PMUSCOPE, "--help").partition("\nCommands")[2]
    commands = re.findall(r"^  ([a-z]+)  ", listing, flags=re.MULTILINE)
    assert {"serve", "check", "events", "stat", "diff", "top", "hot", "pages"} <= set(commands)
    for command in commands:
        accepted = flags(output_of(PMUSCOPE, command, "--help"))
        assert accepted and documented(f"pmuscope {command}") == accepted, command
