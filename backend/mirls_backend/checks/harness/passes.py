"""Passes that an llc command names, and that its LLVM lacks."""

from collections.abc import Container, Iterator

from mirls_backend.checks.harness.subject import CheckedTest, word_fixes
from mirls_backend.model.rule import Rule
from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.source.diagnostics import Diagnostic, QuickFix, upgrade_by_edits
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import SHIPPED_VERSIONS, shipped_tables
from mirls_backend.tables.llc import LlcTables
from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.pass_names import NESTINGS, PIPELINE_FLAGS, PRINT_FLAGS, PassName, pass_names
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.harness.shell import ShellCommand
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_FUNCTION = "---\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = G_IMPLICIT_DEF\n..."

UNKNOWN_PASS = Rule(
    "unknown-pass",
    "warning",
    "An llc command names a pass that its LLVM does not have.",
    """
    llc refuses an unknown name in `-run-pass`, `-passes`, `-start-before` and their like. In `-print-after`
    and `-print-before` it prints nothing.

    The two pass managers have their own names. `-passes` and `-enable-new-pm` choose the new one, where a
    target's pass needs that target, and machine passes stand apart from others, in
    `function(machine-function(...))`. A pass that LLVM has renamed is upgraded by `--fix` once the version is
    chosen. A command under `not` is passed over if the test may expect this very failure.
    """,
    f"# RUN: llc -mtriple=s390x-linux-gnu -run-pass=machine-snik -o - %s\n{_FUNCTION}",
    flags="",
)

NEWER_PASS = Rule(
    "newer-pass",
    "hint",
    "An llc command names a pass that the tables lack, and that its LLVM may have.",
    """
    The test is for a fork or for a newer LLVM, or its command loads a plugin. The name may be right there, or
    misspelt. With the tables that `mirls target import` reads from that LLVM, it is an `unknown-pass` again.
    """,
    f"# RUN: llc -mtriple=s390x-linux-gnu -load=own.so -run-pass=own-pass -o - %s\n{_FUNCTION}",
    flags="",
)

_FILLED_IN = lazy_pattern(r"[%$`]")
_REFUSAL = lazy_pattern(
    r"not registered|unknown .*(?:pass|pipeline)|find st\w+ pass|invalid use of|invalid pipeline"
)
_FAMILIES = ("print", "verify", "require", "invalidate")
"""What follows these in `<>` is a part of the name."""
_MOST_REPORTED = 20
_SHORTEST_STEM = 4


def unknown_passes(test: CheckedTest, broken_scripts: Container[Span]) -> Iterator[Diagnostic]:
    count = 0
    for command, run_line in test.harness.llc_commands.items():
        names = [each for each in pass_names(command) if (each.flag, each.word.text) != ("run-pass", "none")]
        llc = test.tables.llc if names else None
        if llc is None or run_line.span in broken_scripts:
            continue
        triple = run_line.triple or next((module.triple for module in test.modules), "")
        target = test.tables.target_name(triple, run_line.march)
        for name in names:
            if _is_accepted(llc, name, target) or _is_excused(test, command, name):
                continue
            is_foreign = bool(triple or run_line.march) and target not in llc.target_names
            if is_foreign and target in test.tables.sources:
                continue
            yield _Unknown(test, llc, name, target).diagnostic(_doubt(test, run_line, is_foreign))
            if (count := count + 1) == _MOST_REPORTED:
                return


def _is_accepted(llc: LlcTables, name: PassName, target: str | None) -> bool:
    text = name.word.text
    if not name.is_new:
        legacy = llc.legacy_pass(text)
        # A pass that is made registers those that it needs.
        return bool(legacy and (name.flag in PRINT_FLAGS or name.first or legacy.is_ready(target)))
    if name.flag not in PIPELINE_FLAGS:
        return bool(llc.new_pass(text, target) or llc.new_pass(f"require<{text}>", target))
    if name.is_nesting and name.stem.text in NESTINGS:
        return True
    new = llc.written_pass(text, target)
    if new is None or not new.fits(None):
        return new is not None
    return new.fits(name.is_among_machine_passes(llc.is_machine_pass(name.first, target)))


def _is_excused(test: CheckedTest, command: ShellCommand, name: PassName) -> bool:
    """lit or the shell may fill it in, or the test may be about llc's refusal."""
    if _FILLED_IN.search(name.word.text + name.first):
        return True
    if not command.expects_failure:
        return test.harness.is_expected_to_fail
    checks = [check for check in test.harness.file_checks if check.source is command]
    patterns = (each.pattern for check in checks for each in test.harness.directives_of(check))
    return not checks or any(name.word.text in each or _REFUSAL.search(each) for each in patterns)


def _doubt(test: CheckedTest, run_line: RunLine, is_foreign: bool) -> str:
    """Why the command may have passes that the tables lack."""
    options = run_line.options()
    if (
        "load" in options
        or "load-pass-plugin" in options
        or any(_is_flags(each) for each in run_line.arguments)
    ):
        return "a plugin may bring this pass"
    if test.tables.sources:
        return "`.td` files do not list passes, so this may be one of your own"
    subtarget = test.subtarget_of(run_line)
    if test.has_new_names or is_foreign or (subtarget and subtarget.description):
        return "if it is from a fork or a newer LLVM, `mirls target import` reads that LLVM's passes"
    return ""


def _is_flags(word: str) -> bool:
    """A substitution that is no path, such as `%loadbye`."""
    return word.startswith("%") and not word.lstrip("%/{").startswith(("s", "t", "S", "T", "p"))


class _Unknown:
    def __init__(self, test: CheckedTest, llc: LlcTables, name: PassName, target: str | None) -> None:
        self._test = test
        self._llc = llc
        self._name = name
        self._target = target
        self._text = name.word.text
        self._version = test.tables.llvm_version
        others = (each for each in SHIPPED_VERSIONS if each != self._version)
        tables = {version: shipped_tables(version).llc for version in others}
        self._having = {
            version: each
            for version, each in tables.items()
            if each and (target is None or target in each.target_names) and _is_accepted(each, name, target)
        }

    def diagnostic(self, doubt: str) -> Diagnostic:
        word, versions = self._name.word, [*self._having]
        message, help, is_misspelt = self._cause()
        fixes: tuple[QuickFix, ...] = ()
        if is_misspelt and (new := self._renamed()):
            is_older = versions[-1] < self._version
            message += f"; it is {'now' if is_older else 'still'} called `{new}`"
            fixes = word_fixes(word, [new])
            if is_older and fixes:
                is_certain = self._test.is_version_certain and not doubt
                fixes = (upgrade_by_edits(fixes[0].title, TextEdit(word.span, new), is_certain=is_certain),)
        elif is_misspelt:
            word, meant = self._meant()
            message += f"; did you mean {one_of(meant)}?" if meant else ""
            fixes = word_fixes(word, meant)
        advice = [help]
        if versions:
            nearest = min(versions, key=lambda each: abs(each - self._version))
            listed = ", ".join(map(str, versions[:-1])) + " and " * (len(versions) > 1) + str(versions[-1])
            advice.append(f"this is right in LLVM {listed}: choose it with `--llvm-version {nearest}`")
        is_hint = doubt or any(each in self._test.other_versions for each in versions)
        help = "; ".join(filter(None, (*advice, doubt)))
        return Diagnostic(NEWER_PASS if is_hint else UNKNOWN_PASS, word.span, message, help, fixes=fixes)

    def _cause(self) -> tuple[str, str, bool]:
        """The message, the help, and whether another name would put it right."""
        llc, name, text, target = self._llc, self._name, self._text, self._target
        new, legacy = llc.written_pass(text, target), llc.legacy_pass(text)
        if not name.is_new and legacy:
            return (
                f"llc knows `{text}` only once its pipeline is built, too late for `-{name.flag}`",
                "",
                False,
            )
        if not name.is_new and new:
            help = "`-passes` runs the new one's passes, and `-enable-new-pm` its pipeline"
            return (
                f"`{text}` is a name of the new pass manager, and this command has the legacy one",
                help,
                True,
            )
        if name.is_new and new and name.flag in PIPELINE_FLAGS and new.fits_machine:
            nested = f"machine-function({text})"
            help = f"write it as `{nested if name.nesting == 'function' else f'function({nested})'}`"
            return f"`{text}` is a machine pass, but stands among passes for IR", help, False
        if name.is_new and new and name.flag in PIPELINE_FLAGS:
            help = "put it before them, and them in `function(machine-function(...))`"
            return f"`{text}` is a pass for IR, but stands among machine passes", help, False
        if name.is_new and not new and (foreign := llc.written_pass(text, None)):
            return f"`{text}` is a pass of {foreign.targets[0]}, but this command is for {target}", "", False
        if name.is_new and (legacy or text == "none"):
            help = "`-run-pass` runs the legacy one's passes"
            return (
                f"`{text}` is a name of the legacy pass manager, and this command has the new one",
                help,
                True,
            )
        if name.is_new and self._has_spare_parameters():
            return f"`{name.stem.text}` takes no parameters", "", True
        noun = "kind of pipeline" if name.is_nesting else "pass"
        effect = ", so nothing is printed" if name.flag in PRINT_FLAGS else ""
        return f"LLVM {self._version} has no {noun} `{text}`{effect}", "", True

    def _has_spare_parameters(self) -> bool:
        stem = self._name.stem.text
        return stem not in _FAMILIES and self._text.endswith(">") and self._would_do(stem)

    def _renamed(self) -> str:
        """The one pass here that has the title or the class of that name in the nearest version with it."""
        if not self._having:
            return ""
        other = self._having[min(self._having, key=lambda each: abs(each - self._version))]
        own, theirs = (self._identities(each) for each in (self._llc, other))
        names = [
            name
            for name, identity in own.items()
            if identity == theirs.get(self._text) and name not in theirs
        ]
        return names[0] if len(names) == 1 and own[names[0]] else ""

    def _identities(self, llc: LlcTables) -> dict[str, str]:
        if self._name.is_new:
            return {each.name: each.class_name for each in llc.new_passes(self._target)}
        return {each.name: each.title for each in llc.legacy_passes(self._target)}

    def _meant(self) -> tuple[Excerpt, list[str]]:
        """The part of the word that is wrong, and what may take its place."""
        llc, name, word = self._llc, self._name, self._name.word
        if name.is_nesting:
            return name.stem, similar_names(name.stem.text, NESTINGS)
        if name.is_new and self._has_spare_parameters():
            return word, [name.stem.text]
        if name.is_new and name.stem.text not in (word.text, *_FAMILIES):
            having = [each.name for each in llc.new_passes(self._target) if each.parameters is not None]
            if meant := similar_names(name.stem.text, having):
                return name.stem, meant
        known = [*self._identities(llc), *["none"] * (name.flag == "run-pass")]
        twin = llc.new_twin(word.text, self._target) if name.is_new else llc.legacy_twin(word.text)
        meant = [twin.name] if twin and twin.name != word.text else similar_names(word.text, known)
        meant = meant or _sharing_words(word.text, known)
        return word, [each for each in meant if each == "none" or self._would_do(each)]

    def _would_do(self, text: str) -> bool:
        return _is_accepted(self._llc, self._name._replace(word=Excerpt.at(0, text)), self._target)


def _sharing_words(written: str, known: list[str]) -> list[str]:
    """Names that it shortens, as `dead-mi-elim` does `dead-mi-elimination`, or that lack a word of it."""
    if len(written) < _SHORTEST_STEM:
        return []
    found = [name for name in known if name.startswith(written) or name.endswith(f"-{written}")]
    found = found or [
        name for name in known if name in (written.partition("-")[2], written.rpartition("-")[0])
    ]
    return sorted(found, key=len)[:3]
