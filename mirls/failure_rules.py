"""What `mirls test` reports. These are no part of `mirls check`, and no setting turns them off."""

from mirls_backend.model.rule import Rule

CHECK_FAILED = Rule(
    "test-check-failed",
    "error",
    "`mirls test`: the output does not satisfy a FileCheck directive.",
    """
    The message gives the nearest line of the output. If the output is right and the checks are generated,
    `mirls update-checks` writes them anew.
    """,
)
INPUT_REFUSED = Rule(
    "test-input-refused",
    "error",
    "`mirls test`: llc's parser or verifier refuses the test's code.",
    """
    The message is llc's own. No pass has run, so the fault is in the test. `mirls check` may say more about
    it, and may have a fix.
    """,
)
COMMAND_FAILED = Rule(
    "test-command-failed",
    "error",
    "`mirls test`: a command of a `RUN:` line crashed or failed.",
    """
    This includes a pass that leaves code which the verifier refuses, and a command under `not` that succeeds.
    `mirls test --verbose` shows all that the commands wrote.
    """,
)
TIMED_OUT = Rule(
    "test-timeout",
    "error",
    "`mirls test`: a `RUN:` line did not finish in time.",
    """
    Its processes have been ended. If it is only slow, as it may be in a debug build, raise `--timeout`.
    """,
)
UNEXPECTED_PASS = Rule(
    "test-unexpected-pass",
    "error",
    "`mirls test`: a test passes though `XFAIL:` says that it fails.",
    """
    lit counts this as a failure. If the bug is fixed, remove the `XFAIL:` line.
    """,
)
UNRESOLVED = Rule(
    "test-unresolved",
    "error",
    "`mirls test`: lit cannot tell how to run the test.",
    """
    It has no `RUN:` line, a directive or command is malformed, or a `lit.local.cfg` above it has failed.
    """,
)

TEST_RULES = (CHECK_FAILED, INPUT_REFUSED, COMMAND_FAILED, TIMED_OUT, UNEXPECTED_PASS, UNRESOLVED)
