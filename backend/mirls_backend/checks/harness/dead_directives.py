"""Comments that were meant for FileCheck, and that it never reads. Prose must not be taken for one."""

from collections.abc import Collection, Iterator
from string import digits

from mirls_backend.checks.harness.rules import DEAD_DIRECTIVE
from mirls_backend.checks.harness.subject import spelling_fixes
from mirls_backend.model.spelling import is_one_slip, similar_names
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.harness.file_check.directives import SUFFIXES, prefix_of, read_head
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.remarks import Remark, goes_on_as_prose, is_code, is_prose, remarks_in
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

_HEAD = lazy_pattern(
    rf"(?P<word>[\w-]++(?:[ \t]++-?[ \t]*+(?:{'|'.join(SUFFIXES)})(?:-[0-9]+)?(?=[ \t]*+:))?)"
    r"(?P<modifier>[ \t]*+\{[\w ,]*+\}?(?=[ \t]*+:)|\{LITERAL\})?(?P<colon>[ \t]*+:|;)?"
)
_WORD = lazy_pattern(r"[\w-]+")
_COUNT = lazy_pattern(r"(.*?)[-_]?([0-9]+)")
_SWITCHED_OFF = lazy_pattern(
    r"(?i)FIX_?ME|TODO|XXX|DISABLE|XFAIL|BROKEN|SKIP|IGNORE|UNUSED|(?<![a-z])(?:NOTE|COM|OFF)(?![a-z])"
)
_CAPTION = lazy_pattern(
    r"(?:NB|PS|EG|IE|WARNING|CAUTION|IMPORTANT|INFO|HINT|EXAMPLE|BEFORE|AFTER|INPUT|OUTPUT|EXPECT(?:ED)?|ACTUAL"
    r"|GOOD|BAD|WRONG|BUG|CASE|TEST|FROM|TO|IN|OUT|PR|BB|MBB|LBB|SU|MIR?|IR|DEBUG_\w+|[A-Z])[0-9_]*"
)
_COMMAND = lazy_pattern(r"(?i)check-prefix|FileCheck[^\n]*?%[st]|\| *FileCheck")


class _Stray(NamedTuple):
    remark: Remark
    head: str
    """As it is written, up to its pattern."""
    word: str
    """The head without its modifier, colon and spaces."""
    has_colon: bool

    @property
    def pattern(self) -> str:
        return self.remark.text[len(self.head) :].strip()


def dead_directives(harness: Harness, openings: Collection[str]) -> Iterator[Diagnostic]:
    """Among the comments that start with one of the `openings`."""
    enabled = {prefix for check in harness.file_checks for prefix in check.prefixes}
    by_prefix: dict[str, list[_Stray]] = {}
    for remark in remarks_in(harness.text, openings):
        head = _HEAD.match(remark.text)
        assert head
        if harness.directive_at(remark.start) or read_head(remark.text, tuple(enabled)):
            continue
        stray = _Stray(remark, head[0], "-".join(head["word"].replace("-", " ").split()), ":" in head[0])
        if problem := _slip_in(stray, enabled):
            yield problem
        elif stray.has_colon:
            by_prefix.setdefault(prefix_of(stray.word), []).append(stray)
    dead = {
        prefix: strays
        for prefix, strays in by_prefix.items()
        if not _is_switched_off(prefix, enabled)
        and any(_is_directive(each, harness, enabled) for each in strays)
    }
    named = _named_elsewhere(harness) if dead and harness.scripts else set()
    found = [_not_enabled(prefix, strays, enabled) for prefix, strays in dead.items() if prefix not in named]
    if not any("%" in prefix for prefix in enabled):
        yield from found if harness.file_checks else found[:1]


def _slip_in(stray: _Stray, enabled: Collection[str]) -> Diagnostic | None:
    """In a line whose prefix is right."""
    word, modifier = stray.word, "{LITERAL}" * ("{" in stray.head)
    written = stray.head.rstrip(":; \t").partition("{")[0].rstrip()
    word = written if prefix_of(written) in enabled else word
    if prefix_of(word) in enabled:
        if not stray.has_colon and not _lacks_colon(stray):
            return None
        meant = word
        message = "it has no colon" if not stray.has_colon else f"it must be written `{word}{modifier}:`"
    elif stray.has_colon and (meant := _with_known_suffix(word, enabled)):
        message = f"it knows no `{written}`; did you mean `{meant}`?"
    else:
        return None
    span = stray.remark.span_of(len(stray.head))
    fixes = spelling_fixes(span, [f"{meant}{modifier}:"])
    return Diagnostic(DEAD_DIRECTIVE, span, f"FileCheck skips this line: {message}", fixes=fixes)


def _lacks_colon(stray: _Stray) -> bool:
    pattern, following = stray.pattern, stray.remark.text[len(stray.head) :][:1]
    if following not in " \t$%[{":
        return False
    if prefix_of(stray.word) != stray.word:
        return not goes_on_as_prose(pattern)
    # A prefix such as `GFX9` is a word of prose too.
    is_no_word = stray.word.startswith(("CHECK", "ERR"))
    return is_code(pattern) or (is_no_word and bool(pattern) and not goes_on_as_prose(pattern))


def _with_known_suffix(word: str, enabled: Collection[str]) -> str:
    for prefix in sorted((each for each in enabled if word.startswith(each)), key=len, reverse=True):
        suffix = word.removeprefix(prefix).strip("-_")
        counted = _COUNT.fullmatch(suffix)
        if counted and (counted[1].upper() == "COUNT" or is_one_slip(counted[1], "COUNT")):
            return f"{prefix}-COUNT-{counted[2]}"
        # `CHECK-NO-HOIST-NEXT` and `CHECK-LATE-DAG` have another prefix, and no slip.
        if prefix_of(word) != word and prefix_of(prefix_of(word)) != prefix:
            continue
        for known in SUFFIXES:
            if known in (suffix.upper(), suffix.rpartition("-")[2]) or is_one_slip(suffix.upper(), known):
                return f"{prefix}-{known}" + "-2" * (known == "COUNT")
    return ""


def _is_switched_off(prefix: str, enabled: Collection[str]) -> bool:
    is_crossed_out = any(
        each in enabled or each == "CHECK" for each in (prefix.lstrip("xX_"), prefix.rstrip("xX_-"))
    )
    return (is_crossed_out and prefix != "CHECK") or bool(_SWITCHED_OFF.search(prefix))


def _is_directive(stray: _Stray, harness: Harness, enabled: Collection[str]) -> bool:
    word, pattern = stray.word, stray.pattern
    if prefix_of(word) != word:
        return True
    if not pattern or _CAPTION.fullmatch(word):
        return False
    near = [prefix for prefix in enabled if word.upper() == prefix.upper() or is_one_slip(word, prefix)]
    is_slip = any(len(prefix) > 3 and prefix.rstrip(digits) != word.rstrip(digits) for prefix in near)
    # What is checked may be a message, and so be prose itself.
    if word.isupper() and (is_slip or word.startswith(("CHECK", *(f"{prefix}-" for prefix in enabled)))):
        return True
    if is_prose(pattern):
        return False
    remark = stray.remark
    around = remark.line_start - 2, harness.text.find("\n", remark.start) + 1
    is_among_directives = any(map(harness.directive_at, around))
    return (is_code(pattern) and (bool(near) or word.isupper())) or (bool(near) and is_among_directives)


def _named_elsewhere(harness: Harness) -> set[str]:
    """By a FileCheck command that is commented out, broken, or run by another tool."""
    texts = [" ".join(word.text for word in (each.program, *each.arguments)) for each in harness.commands]
    texts += (line for line in harness.text.split("\n") if "RUN:" not in line)
    named: set[str] = set()
    for text in texts:
        # What a suite's own substitution runs cannot be seen.
        if _COMMAND.search(text) or (text.startswith("%") and "llc" not in text.partition(" ")[0]):
            named.update(_WORD.findall(text), () if "check-prefix" in text else ["CHECK"])
    return named


def _not_enabled(prefix: str, strays: list[_Stray], enabled: Collection[str]) -> Diagnostic:
    span = strays[0].remark.span_of(len(strays[0].head))
    lines = "this line" if len(strays) == 1 else f"these {len(strays)} lines"
    if not enabled:
        return Diagnostic(DEAD_DIRECTIVE, span, "no `RUN:` line runs FileCheck, so no directive is checked")
    meant = similar_names(prefix, enabled)
    places = [each.remark.span_of(len(prefix)) for each in strays if each.head.startswith(prefix)]
    fixes = tuple(
        QuickFix("spelling", f"Change to `{name}`", tuple(TextEdit(place, name) for place in places))
        for name in meant
    )
    message = (
        f"no FileCheck command enables the prefix `{prefix}`, so {lines} never run{'s' * (len(strays) == 1)}"
    )
    advice = f"the commands enable {', '.join(f'`{each}`' for each in sorted(enabled))}"
    return Diagnostic(DEAD_DIRECTIVE, span, message, advice, fixes=fixes)
