"""With `MIRLS_NO_SKIPS=1`, as in CI, a test that would be skipped for want of a tool fails instead."""

import os

import pytest


def _fail_if_skipped(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("MIRLS_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"MIRLS_NO_SKIPS is set, and this would be skipped: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
