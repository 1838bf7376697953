"""What FileCheck refuses in its command line."""

from collections.abc import Iterator

from mirls_backend.checks.harness.rules import FILE_CHECK_COMMAND, UNUSED_PREFIX
from mirls_backend.checks.harness.subject import CheckedTest, word_fixes
from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.file_check.commands import SWITCHES, VALUE_FLAGS, FileCheckCommand
from mirls_grammar.harness.file_check.directives import prefix_of
from mirls_grammar.harness.file_check.patterns import definition_block, pieces_of
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.shell import THIS_FILE, Flag, ShellCommand
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_PREFIX = lazy_pattern(r"[-a-zA-Z0-9_]+")
_SUBSTITUTION = lazy_pattern(r"%(?:\{[\w:-]+\}|(?![st])\w{3})")
_OTHER_FILE = lazy_pattern(r"%[tT]|%s[.-]|%\{[\w:-]+\}|[/$`]")
_CHOICES = {
    "dump-input": ("help", "always", "fail", "never"),
    "dump-input-filter": ("all", "annotation-full", "annotation", "error"),
    **dict.fromkeys(SWITCHES, ("true", "false", "1", "0", "", "TRUE", "True", "FALSE", "False")),
}


def command_problem(test: CheckedTest, check: FileCheckCommand) -> Diagnostic | None:
    """The first, as FileCheck stops there."""
    if _has_unseen_flags(check):
        return None
    return next(_problems(test, check), None)


def _has_unseen_flags(check: FileCheckCommand) -> bool:
    """A substitution of the suite's may stand for any."""
    return any(_SUBSTITUTION.match(word.text) and word.text not in THIS_FILE for word in check.values(""))


def _problems(test: CheckedTest, check: FileCheckCommand) -> Iterator[Diagnostic]:
    for flag in check.flags:
        if flag.name:
            yield from _flag_problems(flag, has_new_flags=test.has_new_names)
    yield from _file_problems(test.harness, check)
    yield from _prefix_problems(check)
    yield from _input_problems(test.harness, check)


def _flag_problems(flag: Flag, *, has_new_flags: bool) -> Iterator[Diagnostic]:
    name, word, value = flag
    if name not in VALUE_FLAGS and name not in SWITCHES:
        meant = similar_names(name, (*VALUE_FLAGS, *SWITCHES)) if len(name) > 2 else []
        start = word.text.index(name)
        written = word.cut(start, start + len(name))
        if meant or not has_new_flags:
            message = f"FileCheck has no flag `{word.text[:start]}{name}`"
            message += f"; did you mean {one_of(meant)}?" if meant else ""
            yield Diagnostic(FILE_CHECK_COMMAND, word.span, message, fixes=word_fixes(written, meant))
    elif word.text.startswith("---"):
        yield Diagnostic(FILE_CHECK_COMMAND, word.span, "a flag starts with one dash or two")
    elif value is None:
        if name in VALUE_FLAGS:
            yield Diagnostic(FILE_CHECK_COMMAND, word.span, f"`{word.text}` needs a value")
    elif value.text not in _CHOICES.get(name, (value.text,)):
        choices = _CHOICES[name][:2] if name in SWITCHES else _CHOICES[name]
        yield Diagnostic(FILE_CHECK_COMMAND, word.span, f"the value of `--{name}` is {one_of(choices)}")
    elif name == "dump-input-context" and not value.text.isdecimal():
        yield Diagnostic(FILE_CHECK_COMMAND, word.span, f"the value of `--{name}` is a number of lines")
    elif name == "implicit-check-not":
        for problem in filter(None, (piece.problem for piece in pieces_of(value.text))):
            yield Diagnostic(FILE_CHECK_COMMAND, value.cut(*problem.span).span, problem.message)
    elif name == "D" and "%" not in value.text.lstrip("#%").partition("=")[0]:
        yield from _definition_problems(word, value)


def _definition_problems(word: Excerpt, value: Excerpt) -> Iterator[Diagnostic]:
    block = definition_block(value.text)
    if block.problem or "=" not in value.text or (block.kind == "numeric" and value.text.endswith("=")):
        yield Diagnostic(FILE_CHECK_COMMAND, word.span, "write `-DNAME=text`, or `-D#NAME=number`")


def _file_problems(harness: Harness, check: FileCheckCommand) -> Iterator[Diagnostic]:
    files, program = check.values(""), check.command.program
    if not files:
        fix = QuickFix(
            "add-check-file", "Add `%s`", (TextEdit(Span(program.span.end, program.span.end), " %s"),)
        )
        message = "FileCheck needs the file that has its directives, such as `%s`"
        yield Diagnostic(FILE_CHECK_COMMAND, program.span, message, fixes=(fix,))
    elif len(files) > 1:
        extra = next((each for each in files if each.text not in THIS_FILE), files[1])
        message = f"FileCheck takes one file, and `{extra.text}` is a second"
        yield Diagnostic(FILE_CHECK_COMMAND, extra.span, message)
    elif not _may_exist(files[0].text, harness, check.command):
        message = f"there is no file `{files[0].text}`; this test is `%s`"
        yield Diagnostic(FILE_CHECK_COMMAND, files[0].span, message, fixes=word_fixes(files[0], ["%s"]))


def _may_exist(path: str, harness: Harness, command: ShellCommand) -> bool:
    if path in THIS_FILE or any(path == part.name for part in harness.parts):
        return True
    earlier = harness.commands[: harness.commands.index(command)]
    words = [
        word.text for each in earlier for word in (*each.arguments, *(file for _, file in each.redirections))
    ]
    if path.startswith("%t"):
        return any("%t" in word or "%T" in word for word in words)
    return (
        bool(_OTHER_FILE.search(path)) or path in words or any(each.program.text == "cd" for each in earlier)
    )


def _prefix_problems(check: FileCheckCommand) -> Iterator[Diagnostic]:
    seen = {
        *(() if check.given_prefixes else ("CHECK",)),
        *(() if check.given_comment_prefixes else ("COM", "RUN")),
    }
    for prefix in (*check.given_prefixes, *check.given_comment_prefixes):
        flag = next(
            (each for each in check.flags if each.value is prefix and each.name == "check-prefix"), None
        )
        if flag and "," in prefix.text:
            start = flag.word.text.index(flag.name)
            fixes = word_fixes(flag.word.cut(start, start + len(flag.name)), ["check-prefixes"])
            yield Diagnostic(
                FILE_CHECK_COMMAND, prefix.span, "several prefixes need `--check-prefixes`", fixes=fixes
            )
        elif not prefix.text:
            start = prefix.span.start
            yield Diagnostic(FILE_CHECK_COMMAND, Span(start - 1, start), "a prefix is missing after this")
        elif not _PREFIX.fullmatch(prefix.text) and not _is_substituted(prefix.text):
            yield Diagnostic(
                FILE_CHECK_COMMAND, prefix.span, "a prefix is made of letters, digits, `-` and `_`"
            )
        elif prefix.text in seen:
            yield Diagnostic(
                FILE_CHECK_COMMAND, prefix.span, f"`{prefix.text}` is already a prefix of this command"
            )
        seen.add(prefix.text)


def _is_substituted(prefix: str) -> bool:
    return "%" in prefix.rstrip("%") and not prefix.endswith("%s")


def _input_problems(harness: Harness, check: FileCheckCommand) -> Iterator[Diagnostic]:
    command = check.command
    if (
        check.has("allow-empty")
        or check.values("input-file")
        or any("<" in each.text for each, _ in command.redirections)
    ):
        return
    if command.piped_from is None:
        yield Diagnostic(
            FILE_CHECK_COMMAND, command.program.span, "nothing is piped to FileCheck, so its input is empty"
        )
        return
    llc = command.piped_from
    if llc not in harness.llc_commands or llc.pipes_errors or any(map(_may_print, llc.arguments)):
        return
    output = harness.llc_commands[llc].option("o")
    if output is None and any(word.text in THIS_FILE for word in llc.arguments):
        end = llc.arguments[-1].span.end
        fix = QuickFix("add-output", "Add `-o -`", (TextEdit(Span(end, end), " -o -"),))
        message = "without `-o -`, llc writes to a file, and FileCheck's input is empty"
        yield Diagnostic(FILE_CHECK_COMMAND, command.program.span, message, fixes=(fix,))
    elif output and (output == "/dev/null" or output.startswith("%t")):
        message = f"llc writes to `{output}`, so FileCheck's input is empty; its messages need `2>&1`"
        yield Diagnostic(FILE_CHECK_COMMAND, command.program.span, message)


def _may_print(argument: Excerpt) -> bool:
    """Whether the flag may send something else to standard output."""
    text = argument.text.lstrip("-")
    is_about_files = text.endswith(("=-", "stdout")) or text.endswith(("-output", "-file"))
    return (
        is_about_files
        or text.startswith(("help", "version", "print", "%{"))
        or "print" in text
        or "dump" in text
    )


def unused_prefixes(harness: Harness, check: FileCheckCommand) -> Iterator[Diagnostic]:
    if harness.checked_span(check) is None or _has_unseen_flags(check):
        return
    used = {head.prefix for head in harness.list_of(check).heads}
    if not check.given_prefixes:
        if not used and not check.values("implicit-check-not"):
            yield Diagnostic(
                UNUSED_PREFIX, check.command.program.span, "there is no `CHECK:` line for this command"
            )
        return
    if (used and check.has("allow-unused-prefixes")) or any(map(_is_substituted, check.prefixes)):
        return
    for prefix in check.given_prefixes:
        if prefix.text not in used:
            written = {prefix_of(opening) for opening in harness.openings if opening.endswith(":")}
            meant = similar_names(prefix.text, written.difference(check.prefixes, check.comment_prefixes))
            message = f"no directive has the prefix `{prefix.text}`"
            message += f"; did you mean {one_of(meant)}?" if meant else ""
            yield Diagnostic(UNUSED_PREFIX, prefix.span, message, fixes=word_fixes(prefix, meant))
