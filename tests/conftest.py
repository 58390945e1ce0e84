"""What holds for every suite: which tests need other servers, and which may skip."""

import os
from fnmatch import fnmatchcase

import pytest

from support.monitoring.servers import PROMETHEUS_3, VICTORIAMETRICS


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if any(value in (PROMETHEUS_3, VICTORIAMETRICS) for value in parameters):
            item.add_marker("other_servers")


def fail_an_unexpected_skip(report):
    """In CI a test may skip only if its suite says so, as tests/support/main.cpp has it for C++."""
    patterns = os.environ.get("PMUSCOPE_MAY_SKIP", "").split(":")
    is_expected = any(fnmatchcase(report.nodeid.replace("::", "."), each) for each in patterns)
    if report.skipped and os.environ.get("CI") and not is_expected:
        report.outcome = "failed"
        report.longrepr = f"its suite does not expect it to skip: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    fail_an_unexpected_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_an_unexpected_skip((yield).get_result())
