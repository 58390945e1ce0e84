"""The manual's generated tables are up to date, and every link to or within it leads somewhere."""

import re

import pytest

from support.host.processes import ROOT, finished, output_of

pytestmark = pytest.mark.unprivileged

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# Those are the files of past releases, which link to the manual of their time.
RECORDED = ["tests/compatibility/last_release", "tests/compatibility/saved"]


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """The anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, directory):
    path, _, anchor = link.partition("#")
    target = directory / path
    return target.exists() and (not anchor or anchor in anchors(target))


def test_the_generated_tables_are_up_to_date():
    result = finished(ROOT / "scripts/generate_docs.py", "--check")
    assert result.returncode == 0, result.stderr


def test_every_link_in_the_manual_leads_somewhere():
    links = [
        (page, page.name + link if link.startswith("#") else link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    ]
    assert len(links) > 100
    assert [(p.name, link) for p, link in links if not leads_somewhere(link, p.parent)] == []


def test_every_mention_of_a_page_in_the_tree_leads_somewhere():
    """This covers the alerts' runbook_url, the chart, the scripts and the program's messages."""
    # A page's path may follow a quote or a space, but not another directory, as in a URL.
    mention = r"(?<![\w/])docs/[\w-]+\.md(#[\w-]+)?"
    excluded = [f":!{path}" for path in RECORDED]
    git = ["git", "-c", "safe.directory=*"]
    found = output_of(*git, "grep", "--untracked", "-IoP", mention, "--", *excluded, cwd=ROOT)
    links = {tuple(line.split(":")) for line in found.splitlines()}
    assert ("dashboards/rules/alerts.yaml", "docs/runbook.md#cpucontention") in links
    assert sorted(link for link in links if not leads_somewhere(link[1], ROOT)) == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    pages = [str(page.relative_to(ROOT)) for page in PAGES if page.name != "README.md"]
    assert [page for page in pages if f"({page})" not in readme] == []
