"""Follows one value through the passes, whatever registers come to hold it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from mirls_backend.compare import Line
from mirls_backend.compare.sequences import align, gaps
from mirls_backend.pipeline.log import Log, Step
from mirls_backend.readers.listing.body import OPCODE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.text import LineIndex

Kind = Literal["made", "changed", "merged", "renamed", "split", "spilled", "assigned", "removed"]

_COPY = "_ = COPY _"
_REGISTER = lazy_pattern(r"%(?!(?:bb|stack|fixed-stack|const|jump-table|subreg|ir|ir-block)\.)\w+|\$[a-z]\w*")
_DECORATED = lazy_pattern(rf"(?:[a-z-]+ )*({_REGISTER.pattern})[\w.:]*(?:\([^)]*\))*")
_END_OF_OPERANDS = lazy_pattern(r", implicit|,? debug-| :: |;")


class Event(NamedTuple):
    step: Step
    kind: Kind
    words: str
    lines: tuple[Line, ...]


class _Row(NamedTuple):
    line: Line
    shape: str
    """What it says, apart from its registers and their flags."""
    registers: list[str]
    """Those that `shape` leaves out."""
    named: frozenset[str]
    defined: frozenset[str]


def story_of(log: Log, function: str, register: str) -> list[Event]:
    """Empty if no dump has the register. Of a physical one, only the writes to it are told."""
    events: list[Event] = []
    names: set[str] = set()
    old: list[_Row] = []
    for step in log.functions[function]:
        if not (step.dump.is_changed and (step.dump.is_whole or not events)):
            continue
        new = _rows(log, step)
        if names:
            events += _Change(step, old, new, names).events()
        elif not events and any(register in row.named for row in new):
            names.add(register)
            lines = _definitions(new, {register}) or tuple(r.line for r in new if register in r.named)[:1]
            events.append(Event(step, "made", f"{register} first appears", lines))
        elif events:
            break
        old = new
    return events


def _rows(log: Log, step: Step) -> list[_Row]:
    text = log.text_of(step)
    index, rows = LineIndex(text), []
    for start, own, _ in log.listing_of(step, text).body():
        if own.startswith(("liveins:", "successors:", "DBG_", "bb.")):
            continue
        explicit, opcode = _END_OF_OPERANDS.split(own, 1)[0], OPCODE.match(own)
        defined = _REGISTER.findall(own[: opcode.start(1)] if opcode else "")
        defined += re.findall(rf"def (?:[a-z-]+ )*({_REGISTER.pattern})", own)
        named = frozenset(_REGISTER.findall(re.sub("<regmask[^>]*>", "", own)))
        line = Line(step.dump.line + index.position(start)[0] + 1, own)
        rows.append(
            _Row(line, _DECORATED.sub("_", explicit), _DECORATED.findall(explicit), named, frozenset(defined))
        )
    return rows


def _definitions(rows: list[_Row], names: set[str]) -> tuple[Line, ...]:
    return tuple(row.line for row in rows if not names.isdisjoint(row.defined))


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names, key=lambda name: (len(name), name)))


class _Change:
    """What one pass did to the registers in `names`, which it brings up to date."""

    def __init__(self, step: Step, old: list[_Row], new: list[_Row], names: set[str]) -> None:
        self._step, self._old, self._new, self._names = step, old, new, names
        self._before = {name for row in old for name in row.named}
        self._after = {name for row in new for name in row.named}
        self._heirs: dict[str, Counter[str]] = {}
        """For each register, those that now stand where it stood."""

    def events(self) -> list[Event]:
        names = self._names
        if any(name.startswith("$") for name in names):
            return [*self._redefinitions()]
        for old, new in _aligned(self._old, self._new):
            for was, now in zip(old.registers, new.registers, strict=True):
                if was != now and was[0] == "%" and now != "$noreg":
                    self._heirs.setdefault(was, Counter())[now] += 1
        events = [event for name in sorted(names) for event in self._fate(name)]
        events += self._spills()
        names &= self._after
        return events or [*self._redefinitions()]

    def _event(self, kind: Kind, words: str, shown: set[str]) -> Event:
        return Event(self._step, kind, words, _definitions(self._new, shown))

    def _fate(self, name: str) -> Iterator[Event]:
        heirs = self._heirs.get(name, Counter())
        fresh = {each for each in heirs if each[0] == "%" and each not in self._before}
        fresh |= self._copies_of(fresh | {name}) if fresh else set()
        is_gone = name not in self._after
        if fresh:
            self._names |= fresh
            kind: Kind = "renamed" if is_gone and len(fresh) == 1 else "split"
            yield self._event(
                kind,
                f"{name} is {'renamed to' if kind == 'renamed' else 'split into'} {_listed(fresh)}",
                fresh,
            )
        elif is_gone:
            yield self._end_of(name, heirs.most_common(1)[0][0] if heirs else self._partner(name))
        joined = {
            was for was, now in self._heirs.items() if name in now and was not in self._after
        } - self._names
        if joined and not is_gone:
            yield self._event("merged", f"{name} takes over from {_listed(joined)}", {name})

    def _end_of(self, name: str, heir: str | None) -> Event:
        if heir is None:
            return self._event("removed", f"{name} is no longer used", set())
        if heir.startswith("%"):
            self._names.add(heir)
            return self._event("merged", f"{name} is merged into {heir}", {heir})
        pairs = _aligned(self._old, self._new)
        lines = tuple(new.line for old, new in pairs if name in old.defined)
        return Event(self._step, "assigned", f"{name} is assigned to {heir}", lines)

    def _partner(self, name: str) -> str | None:
        """A register that only copies name is found by the other side of one."""
        for row in self._old:
            if row.shape == _COPY and name in row.registers:
                other = row.registers[row.registers[0] == name]
                if other in self._heirs and other not in self._after:
                    return self._heirs[other].most_common(1)[0][0]
                if other in self._after and (
                    other[0] == "%" or not any(each[0] == "%" for each in self._after)
                ):
                    return other
        return None

    def _copies_of(self, names: set[str]) -> set[str]:
        """The new registers that new copies join to these, unless they have taken over from another."""
        others = {now for was, heirs in self._heirs.items() if was not in self._names for now in heirs}
        copies = [set(row.registers) for row in self._new if row.shape == _COPY]
        found = set(names)
        while more := {
            each
            for pair in copies
            if pair & found
            for each in pair - found - self._before - others
            if each[0] == "%"
        }:
            found |= more
        return found - names

    def _spills(self) -> Iterator[Event]:
        known = {slot for row in self._old for slot in re.findall(r"%stack\.\d+", row.line.text)}
        stores = (row for row in self._new if not self._names.isdisjoint(row.named))
        slots = {
            slot for row in stores for slot in re.findall(r"store [^%]*into (%stack\.\d+)", row.line.text)
        }
        for slot in sorted(slots - known):
            lines = tuple(row.line for row in self._new if re.search(rf"{slot}(?!\d)", row.line.text))
            yield Event(self._step, "spilled", f"the value is spilled to {slot}", lines)

    def _redefinitions(self) -> Iterator[Event]:
        old, new = (
            [row for row in rows if not self._names.isdisjoint(row.defined)]
            for rows in (self._old, self._new)
        )
        known = {row.shape for row in old}
        if lines := tuple(row.line for row in new if row.shape not in known):
            yield Event(self._step, "changed", f"{_listed(self._names)} is defined in a new way", lines)


def _aligned(old: list[_Row], new: list[_Row]) -> Iterator[tuple[_Row, _Row]]:
    """Copies all look alike, so they are paired only where none has come or gone between two other rows."""
    left, right = ([n for n, row in enumerate(rows) if row.shape != _COPY] for rows in (old, new))
    found = align([old[n].shape for n in left], [new[n].shape for n in right])
    pairs = [(left[first], right[second]) for first, second in found]
    for before, after in gaps(pairs, len(old), len(new)):
        if [old[n].shape for n in before] == [new[n].shape for n in after]:
            yield from ((old[first], new[second]) for first, second in zip(before, after, strict=True))
    yield from ((old[first], new[second]) for first, second in pairs)
