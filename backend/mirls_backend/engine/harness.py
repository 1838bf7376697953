"""Runs the checks of a test's `RUN:` and FileCheck lines. Most load only when a file needs them."""

from collections.abc import Iterator

from mirls_backend.checks.harness.dead_commands import dead_commands
from mirls_backend.checks.harness.lit_lines import lit_problems
from mirls_backend.checks.harness.shell_lines import shell_problems
from mirls_backend.checks.harness.subject import CheckedTest
from mirls_backend.engine.checked_file import CheckedFile
from mirls_backend.engine.documents import failure_of
from mirls_backend.engine.rules import INTERNAL_ERROR
from mirls_backend.engine.target_choice import choose_target
from mirls_backend.options import Options
from mirls_backend.source.diagnostics import Diagnostic
from mirls_backend.tables import SHIPPED_VERSIONS, Subtarget, TablesError
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.text import Span


def harness_diagnostics(file: CheckedFile, options: Options) -> list[Diagnostic]:
    try:
        return [file.place(diagnostic, 0) for diagnostic in dict.fromkeys(_diagnostics(file, options))]
    except TablesError:
        raise
    except Exception as bug:
        return [Diagnostic(INTERNAL_ERROR, Span(0, 0), failure_of(bug))]


def _diagnostics(file: CheckedFile, options: Options) -> Iterator[Diagnostic]:
    harness = file.harness
    dead = [*dead_commands(harness)]
    yield from dead
    yield from lit_problems(harness)
    broken = shell_problems(harness)
    yield from broken.values()
    test = _test_of(file, options)
    if any(_may_name_a_pass(each) for each in harness.run_lines):
        from mirls_backend.checks.harness.passes import unknown_passes

        yield from unknown_passes(test, broken_scripts=broken)
    if harness.file_checks:
        yield from _of_file_check(test, broken_scripts=set(broken))
        yield from _of_update_script(file)
    # A broken command may be the one that was to run FileCheck.
    if not (broken or (dead and not harness.scripts)) and (openings := harness.unread_openings()):
        from mirls_backend.checks.harness.dead_directives import dead_directives

        yield from dead_directives(harness, openings)


def _may_name_a_pass(run_line: RunLine) -> bool:
    flags = (each.lstrip("-") for each in run_line.arguments)
    return any(each.startswith(("run-", "p", "st")) and each != "run-pass=none" for each in flags)


def _of_file_check(test: CheckedTest, broken_scripts: set[Span]) -> Iterator[Diagnostic]:
    from mirls_backend.checks.harness.directives import directive_problems, nothing_to_follow
    from mirls_backend.checks.harness.file_check_commands import command_problem, unused_prefixes
    from mirls_backend.checks.harness.labels import unknown_labels
    from mirls_backend.checks.harness.output_names import unknown_names
    from mirls_backend.checks.harness.variables import variable_problems

    harness = test.harness
    sound = set()
    for check in harness.file_checks:
        if check.command.script.span in broken_scripts or check.command.expects_failure:
            continue
        problem = command_problem(test, check)
        problems = [problem] if problem else [*unused_prefixes(harness, check)]
        yield from problems
        if not problems:
            sound.add(check)
    for found in harness.directive_lists:
        yield from directive_problems(found)
        # What a wrong prefix leaves out would only give further findings.
        if checks := [check for check in found.checks if check in sound]:
            yield from nothing_to_follow(found.directives)
            yield from variable_problems(checks, found)
    yield from unknown_labels(test)
    yield from unknown_names(test)


def _of_update_script(file: CheckedFile) -> Iterator[Diagnostic]:
    from mirls_backend.checks.harness.update_script import skipped_functions
    from mirls_grammar.harness.update_note import layout_of, script_in_note

    if script_in_note(file.text) in ("update_mir_test_checks.py", "update_givaluetracking_test_checks.py"):
        placed = zip(file.documents, file.offsets, strict=True)
        yield from skipped_functions(
            [layout_of(each.text, offset, each.name_span if each.name else None) for each, offset in placed]
        )


def _test_of(file: CheckedFile, options: Options) -> CheckedTest:
    llvm = file.llvm

    def subtarget_of(run_line: RunLine) -> Subtarget | None:
        module = None if file.harness.parts else file.module
        return choose_target(llvm.tables, options, run_line, module, ()).subtarget

    newer = (
        [each for each in SHIPPED_VERSIONS if each > llvm.version]
        if llvm.origin in ("default", "file")
        else []
    )
    older = [llvm.latitude.previous_version] if llvm.latitude.previous_version in SHIPPED_VERSIONS else []
    placed = zip(file.documents, file.offsets, strict=True)
    return CheckedTest(
        file.harness,
        functions=[
            (each.name, each.name_span.shifted(offset)) for each, offset in placed if each.name is not None
        ],
        modules=[part.module for part in file.parts if part.module],
        tables=llvm.tables,
        has_new_names=any(part.llvm.latitude.has_new_names for part in file.parts),
        other_versions=(*older, *newer),
        is_version_certain=llvm.is_certain,
        subtarget_of=subtarget_of,
    )
