"""A test that lacks a tool is skipped. With `MIRLS_NO_SKIPS=1`, as in CI, it fails instead."""

import os

import pytest

from tests.skips import forget_missing_tools, skip_if_a_tool_was_missing


@pytest.fixture(scope="session", autouse=True)
def without_the_users_cache(tmp_path_factory):
    """A test of the cache turns it on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MIRLS_NO_CACHE", "1")
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def _fail_if_skipped(report):
    """With `MIRLS_NO_SKIPS=1`, as in CI, a test that would be skipped for want of a tool fails instead."""
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("MIRLS_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"MIRLS_NO_SKIPS is set, and this would be skipped: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    result = yield
    skip_if_a_tool_was_missing()
    return result


def pytest_runtest_logfinish():
    forget_missing_tools()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
