"""Finds the dumps in a log. It reads the log once, in pieces, and keeps only places, counts and hashes."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.listing.lines import COLOUR, ENDING, HEADING, lines_of, margin_of
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import Span

_MARK = lazy_pattern(r"\*\*\* IR (?:Dump|Pass|Deleted) |# (?:(?:M|End m)achine code for function |After )")
_BANNER = lazy_pattern(r"\*\*\* IR Dump (After|Before) (.*?) ?\*\*\*")
_LEGACY_NAME = lazy_pattern(r"(.*?) \(([^\s()]*)\)(?: on (.*))?$")
_UNCHANGED = " omitted because no change"
_DEFINE = lazy_pattern(r'(?:^|\s)define [^@\n]*@("[^"\n]*"|[-\w$.]+)\(')
_BARE_LABEL = lazy_pattern(r"(?m)^(?:[> ]*\d+B\s+bb\.\d+.*|[> ]*bb\.\d+.*:\r?\n[> \t]*; predecessors: )")
_FIRST_LABEL = lazy_pattern(r"(?m)^([> ]*)(?:\d+B\s+)?bb\.\d+.*:\s*$")
_IR_HEAD = 4000
"""How much of a dump of IR it takes to tell what it is a dump of."""
_LONGEST_BARE = 1 << 22


class Banner(NamedTuple):
    when: Literal["after", "before", ""] = ""
    title: str = ""
    """The pass's descriptive name, or its class under the new pass manager."""
    id: str = ""
    """Only the legacy pass manager prints it."""
    is_verifiers: bool = False


class Dump(NamedTuple):
    function: str
    banner: Banner
    start: int
    """Of its banner, if it has one."""
    span: Span
    """The listing's lines. For a dump that is omitted, those of the function's dump before."""
    line: int
    """The first of those, from 0."""
    margin: str
    digest: int
    """The same for listings that differ only in slot indexes. It holds within one process."""
    instructions: int
    slots: int
    """How many stack objects there are, the fixed ones aside."""
    added: int = 0
    removed: int = 0
    """Lines, against the function's dump before."""
    is_changed: bool = True
    is_whole: bool = True
    """Whether its last line is there."""
    is_omitted: bool = False
    """`-print-changed` says only that the pass changed nothing."""
    module_ir: Span | None = None
    function_ir: Span | None = None
    """The latest dumps of the IR."""


class LogIndex(NamedTuple):
    dumps: list[Dump]
    banners: set[Banner]
    """Those of IR passes too."""
    is_mir: bool
    """It has a function's `body:`, so any listing in it is a comment or has been pasted."""


def index_log(pieces: Iterable[str]) -> LogIndex:
    """The pieces may be cut anywhere. Offsets count their characters, which may stand for bytes."""
    indexer = _Indexer()
    for piece in _whole_lines(pieces):
        indexer.feed(piece)
    return indexer.finish()


def _whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for piece in pieces:
        end = piece.rfind("\n") + 1
        if end:
            yield "".join([*held, piece[:end]])
            held = []
        held.append(piece[end:])
    yield "".join(held)


def _decoded(name: str) -> str:
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="replace")


class _Latest(NamedTuple):
    """A function's latest dump."""

    dump: Dump
    text_hash: int
    line_hashes: "array[int]"


class _Indexer:
    def __init__(self) -> None:
        self._dumps: list[Dump] = []
        self._banners: dict[Banner, Banner] = {}
        self._latest: dict[str, _Latest] = {}
        self._is_mir = False
        self._offset = self._line = 0
        self._banner, self._banner_start = Banner(), 0
        self._open: Dump | None = None
        self._text: list[str] = []
        self._other_start, self._other_head = 0, ""
        self._module: Span | None = None
        self._functions: dict[str, Span] = {}
        self._unmarked: list[str] = []

    def feed(self, piece: str) -> None:
        self._is_mir = self._is_mir or "\nbody:" in piece or piece.startswith("body:")
        if not self._dumps and self._offset < _LONGEST_BARE:
            self._unmarked.append(piece)
        done = 0
        for mark in _MARK.finditer(piece):
            if mark.start() < done:
                continue
            start, end = (
                piece.rfind("\n", 0, mark.start()) + 1,
                piece.find("\n", mark.end()) + 1 or len(piece),
            )
            before = piece[start : mark.start()]
            if mark[0] in (HEADING, ENDING) and before.endswith("-"):
                continue
            self._take(piece[done:start])
            self._at_mark(before, COLOUR.sub("", piece[mark.start() : end]).rstrip(), piece[start:end])
            done = end
        self._take(piece[done:])

    def finish(self) -> LogIndex:
        self._close(is_whole=False)
        if not self._dumps and not self._is_mir:
            self._add_bare("".join(self._unmarked))
        return LogIndex(self._dumps, set(self._banners), self._is_mir)

    def _take(self, text: str) -> None:
        if self._open:
            self._text.append(text)
        elif len(self._other_head) < _IR_HEAD:
            self._other_head += text[:_IR_HEAD]
        self._offset += len(text)
        self._line += text.count("\n")

    def _at_mark(self, before: str, words: str, line: str) -> None:
        if words.startswith(ENDING):
            self._take(line)
            self._close(is_whole=True)
            return
        self._close(is_whole=False)
        if words.startswith(HEADING):
            name = words.removeprefix(HEADING)
            name = name.rpartition(": ")[0] or name.removesuffix(":")
            self._begin(_decoded(name), margin_of(before))
            self._take(line)
            return
        self._note_ir()
        self._banner_start = self._offset
        self._read_banner(words)
        self._take(line)
        self._other_start, self._other_head = self._offset, ""

    def _begin(self, function: str, margin: str) -> None:
        if self._note_ir():
            self._banner = Banner()
        start = self._banner_start if self._banner.when else self._offset
        span = Span(self._offset, self._offset)
        self._open = Dump(function, self._banner, start, span, self._line, margin, 0, 0, 0)
        self._banner = Banner()

    def _read_banner(self, words: str) -> None:
        self._banner = Banner()
        if words.startswith("# After "):
            self._banner = Banner("after", words.removeprefix("# After "), is_verifiers=True)
        elif (found := _BANNER.match(words)) and not found[2].endswith(" filtered out"):
            name = found[2].removesuffix(_UNCHANGED)
            if legacy := _LEGACY_NAME.match(name):
                title, id, function = legacy.groups("")
            if not legacy or (
                " on " in f"{title} " and " " not in title.partition(" on")[0] and not function
            ):
                id, (title, _, function) = "", name.partition(" on ")
            banner = Banner("after" if found[1] == "After" else "before", title, id)
            banner = self._banners.setdefault(banner, banner)
            if name == found[2]:
                self._banner = banner
            elif latest := self._latest.get(_decoded(function)):
                same = latest.dump._replace(added=0, removed=0, is_changed=False, is_omitted=True)
                self._dumps.append(same._replace(banner=banner, start=self._offset))

    def _note_ir(self) -> bool:
        """Whether what followed the latest banner was IR."""
        head, span = self._other_head, Span(self._other_start, self._offset)
        self._other_head = ""
        if "; ModuleID = " in head:
            self._module = span
            return True
        if found := _DEFINE.search(head):
            self._functions[_decoded(found[1].strip('"'))] = span
        return found is not None or "; Loop:" in head or "; Preheader:" in head

    def _close(self, *, is_whole: bool) -> None:
        if self._open is None:
            return
        text, name = "".join(self._text), self._open.function
        dump = self._open._replace(
            span=Span(self._open.span.start, self._open.span.start + len(text)),
            is_whole=is_whole,
            module_ir=self._module,
            function_ir=self._functions.get(name),
        )
        self._open, self._text, self._unmarked = None, [], []
        self._other_start = self._offset
        latest = self._latest[name] = _measured(dump, text, self._latest.get(name))
        self._dumps.append(latest.dump)

    def _add_bare(self, text: str) -> None:
        """Blocks that were copied without the heading. Slot indexes or predecessors tell them from MIR."""
        first = _FIRST_LABEL.search(text)
        if first and _BARE_LABEL.search(text):
            self._offset, self._line = first.start(), text.count("\n", 0, first.start())
            self._banner = Banner()
            self._begin("", margin_of(first[1]))
            self._take(text[first.start() :])
            self._close(is_whole=ENDING in text)


def _measured(dump: Dump, text: str, latest: _Latest | None) -> _Latest:
    text_hash = hash(text)
    if latest and latest.text_hash == text_hash:
        old = latest.dump
        same = dump._replace(
            digest=old.digest, instructions=old.instructions, slots=old.slots, is_changed=False
        )
        return latest._replace(dump=same)
    lines = [line.text for line in lines_of(text, dump.margin)]
    hashes = array("q", map(hash, lines))
    first = next((place for place, line in enumerate(lines) if line.startswith("bb.")), len(lines))
    dump = dump._replace(
        digest=hash(hashes.tobytes()),
        instructions=sum(not line.startswith(_NO_INSTRUCTIONS) for line in lines[first:]),
        slots=sum(line.startswith("fi#") and line[3:4] != "-" for line in lines[:first]),
    )
    if latest is None:
        dump = dump._replace(added=len(lines))
    elif latest.dump.digest == dump.digest:
        dump = dump._replace(is_changed=False)
    else:
        added = (Counter(hashes) - Counter(latest.line_hashes)).total()
        dump = dump._replace(added=added, removed=len(latest.line_hashes) - len(hashes) + added)
    return _Latest(dump, text_hash, hashes)


_NO_INSTRUCTIONS = ("bb.", ";", "successors:", "liveins:", "}", "#", "`")
