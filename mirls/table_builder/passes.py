"""Works out the passes of both pass managers from what `dumper/passes.cpp` prints."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from mirls_backend.tables.storage import TableWriter

from .common import Common
from .llc_options import read_help
from .toolchain import Facts, FactSource

_MOST_OWNERS = 2
"""A pass that more backends register, as those of GlobalISel, is none's own."""
_IR_PLACES = ("module({})", "cgscc({})", "function({})", "function(loop-mssa({}))")
_MACHINE_PLACE = "function(machine-function({}))"
# Before LLVM 21 no list has the whole optimization pipelines.
_PIPELINES = ("default", "thinlto-pre-link", "thinlto", "lto-pre-link", "lto")

Traits = tuple[bool, bool, bool]
"""Whether a name may stand among IR passes, whether among machine passes, and whether it takes parameters."""


def pack_passes(source: FactSource, common: Common) -> TableWriter:
    triples = {
        f"{arch}-unknown-unknown": target
        for target, archs in common.subarchs.items()
        for arch in archs.values()
    }
    facts = source.run("passes", list(triples))
    triples = {triple: target for triple, target in triples.items() if f"backend {triple}" in facts}
    legacy = _legacy_passes(facts, triples)
    writer = TableWriter()
    writer.add("release", common.release)
    writer.add("targets", sorted(set(triples.values())))
    _add_by_name(writer, "legacy", legacy)
    _add_by_name(writer, "new", _new_passes(source, facts, triples, legacy))
    _add_by_name(writer, "options", read_help(facts["help"]))
    return writer


def _add_by_name(writer: TableWriter, section: str, rows: Mapping[str, Any]) -> None:
    names = sorted(rows)
    writer.add(f"{section}_names", "\n".join(names))
    writer.add_rows(section, [rows[name] for name in names])


def _legacy_passes(facts: Facts, triples: Mapping[str, str]) -> dict[str, list[Any]]:
    """Each has its title, the targets whose own it is, and those that have it before any pipeline."""
    titles: dict[str, str] = {}

    def names(key: str) -> set[str]:
        # Some passes share a name, and LLVM lists them in no fixed order.
        passes = sorted(each for each in facts.get(key, ()) if re.fullmatch(r"\S+", each[0]))
        for name, title in passes:
            titles.setdefault(name, title)
        return {name for name, _ in passes}

    common = names("common")
    # llc starts every backend, whichever it compiles for.
    started = common.union(*(names(key) for key in sorted(facts) if key.startswith("started ")))
    configured: dict[str, set[str]] = defaultdict(set)
    owners: dict[str, dict[str, str]] = defaultdict(dict)
    for triple, target in triples.items():
        early = names(f"configured {triple}")
        configured[target] |= early
        for name in (early | names(f"compiled {triple}")) - common:
            owners[name][target] = facts[f"backend {triple}"]
    rows = {}
    for name, title in titles.items():
        ready = sorted(target for target, known in configured.items() if name in known)
        is_shared = len(set(owners[name].values())) > _MOST_OWNERS
        is_everywhere = name in started or len(ready) == len(configured)
        rows[name] = [title, [] if is_shared else sorted(owners[name]), is_everywhere or ready]
    return rows


def _new_passes(
    source: FactSource, facts: Facts, triples: Mapping[str, str], legacy: Mapping[str, list[Any]]
) -> dict[str, list[list[Any]]]:
    """A name has a row for each meaning: its class, its parameters, where it may stand, and its targets.

    LLVM lists only some of the names, so its parser is asked about every name that is known from anywhere.
    """
    listed = _listed(facts["listed"])
    common_classes = _classes(facts["classes"])
    # Some common passes need a target, though any will do.
    common = _probed(source, min(triples), {*listed, *common_classes})
    common |= _probed(source, "", {*listed, *common_classes, *legacy, *_PIPELINES})
    meanings: dict[str, dict[tuple[Any, ...], list[str]]] = defaultdict(dict)

    def meaning(name: str, traits: Traits, classes: Mapping[str, str]) -> tuple[Any, ...]:
        in_ir, in_machine, has_parameters = traits
        parameters = (listed.get(name) or "") if has_parameters else None
        registered = name[len("require<") : -1] if name.startswith("require<") else name
        return classes.get(registered, ""), parameters, in_ir, in_machine

    # What needs parameters cannot be probed.
    unprobed = {name for name, parameters in listed.items() if parameters is not None and name not in common}
    for name, traits in (common | dict.fromkeys(unprobed, (True, False, True))).items():
        meanings[name][meaning(name, traits, common_classes)] = []
    for target, triple in {target: triple for triple, target in triples.items()}.items():
        classes = _classes(facts.get(f"classes {triple}", ()))
        own = classes.keys() - common_classes.keys()
        usable = {name for name, (_, owners, _) in legacy.items() if not owners or target in owners}
        found = _probed(source, triple, own | (usable - common.keys()))
        # Such as an assembly printer, which only a whole pipeline holds.
        unprobed = {name for name in own if name not in found and f"require<{name}>" not in found}
        for name, traits in (found | dict.fromkeys(unprobed, (False, False, False))).items():
            if name not in common:
                meanings[name].setdefault(meaning(name, traits, classes), []).append(target)
    return {
        name: [[*key, sorted(targets)] for key, targets in each.items()] for name, each in meanings.items()
    }


def _listed(text: str) -> dict[str, str | None]:
    """The names that `opt -print-passes` would give, each with its parameters if it has any."""
    listed: dict[str, str | None] = {}
    has_parameters = False
    for line in text.splitlines():
        if not line.startswith(" "):
            has_parameters = "with params" in line
        elif has_parameters and (match := re.fullmatch(r"([^<]+(?:<[^<>]+>(?=<))?)<(.*)>", line.strip())):
            listed[match[1]] = match[2]
        else:
            listed.setdefault(line.strip(), None)
    return listed


def _classes(pairs: Iterable[list[str]]) -> dict[str, str]:
    """By the name of the pass. LLVM keeps only the first name of a class."""
    return {name: class_name for class_name, name in sorted(pairs, reverse=True) if name}


def _probed(source: FactSource, triple: str, candidates: Collection[str]) -> dict[str, Traits]:
    """An analysis comes back as `require<NAME>`."""
    names = [name for name in sorted(candidates) if not re.search(r"[(),\s]", name)]
    spellings = {name: (name, f"{name}<O1>" if name in _PIPELINES else f"{name}<>") for name in names}
    analyses = {f"require<{name}>": (f"require<{name}>",) for name in names}
    places = (*_IR_PLACES, _MACHINE_PLACE)
    forms = spellings | analyses
    accepted = source.run(
        "pipelines",
        [triple, *(place.format(form) for each in forms.values() for form in each for place in places)],
    )

    def fits(texts: Iterable[str], places: Iterable[str]) -> bool:
        return any(place.format(text) in accepted for place in places for text in texts)

    return {
        name: (fits(each, _IR_PLACES), fits(each, [_MACHINE_PLACE]), fits(each[1:], places))
        for name, each in forms.items()
        if fits(each, places)
    }
