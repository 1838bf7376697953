"""Describes and offers the passes in an llc command."""

from collections.abc import Iterator

from mirls_backend.ide.completion.items import Item
from mirls_backend.ide.markdown import code, codes, escaped, facts, paragraphs
from mirls_backend.tables.llc import LegacyPass, LlcTables, NewPass
from mirls_grammar.harness.pass_names import MACHINE_NESTING, PIPELINE_FLAGS, PRINT_FLAGS, PassName

_NONE = "Runs no pass: llc reads the MIR, verifies it and writes it again."
_NESTINGS = {
    MACHINE_NESTING: "Runs the passes in its brackets on each machine function.",
    "function": "Runs the passes in its brackets on each function of the IR.",
    "module": "Runs the passes in its brackets on the whole module.",
}


def describe_pass(llc: LlcTables, name: PassName, target: str | None) -> str:
    text = name.word.text
    if name.is_nesting:
        meaning = _NESTINGS.get(name.stem.text)
        return paragraphs(code(f"{text}(...)"), meaning) if meaning else ""
    if not name.is_new:
        legacy = llc.legacy_pass(text)
        return _legacy(llc, legacy, target) if legacy else paragraphs(code(text), _NONE) * (text == "none")
    new = llc.written_pass(text, target)
    return _new(llc, new) if new else ""


def _legacy(llc: LlcTables, found: LegacyPass, target: str | None) -> str:
    twin = llc.new_twin(found.name, target)
    rows = [("Target", ", ".join(found.targets)), ("In `-passes`", code(twin.name) if twin else "")]
    return paragraphs(f"Pass {code(found.name)}", escaped(found.title), facts(rows))


def _new(llc: LlcTables, found: NewPass) -> str:
    twin = llc.legacy_twin(found.name.removeprefix("require<").removesuffix(">"))
    places = ["machine functions"] * found.fits_machine + ["IR"] * found.fits_ir
    parameters = codes(found.parameters.split(";")) if found.parameters else "some, in `<>`"
    rows = [
        ("Class", code(found.class_name) if found.class_name else ""),
        ("Runs on", " and ".join(places)),
        ("Parameters", "" if found.parameters is None else parameters),
        ("Target", ", ".join(found.targets)),
        ("In `-run-pass`", code(twin.name) if twin else ""),
    ]
    noun = "Analysis" if found.name.startswith("require<") else "Pass"
    return paragraphs(f"{noun} {code(found.name)}", escaped(twin.title) if twin else "", facts(rows))


def pass_items(llc: LlcTables, name: PassName, target: str | None) -> Iterator[Item]:
    """The target's own passes come first, and machine passes before those for IR."""
    if not name.is_new:
        usable = [
            each for each in llc.legacy_passes(target) if name.flag in PRINT_FLAGS or each.is_ready(target)
        ]
        if name.flag == "run-pass":
            yield Item("none", "value", markdown=_NONE)
        for legacy in sorted(usable, key=lambda each: not (target and each.targets)):
            yield Item(legacy.name, "value", legacy.title)
        return
    is_pipeline = name.flag in PIPELINE_FLAGS
    in_machine = name.is_among_machine_passes(llc.is_machine_pass(name.first, target))
    passes = sorted(
        llc.new_passes(target), key=lambda each: (not each.fits_machine, not (target and each.targets))
    )
    for new in passes:
        fits = new.fits(in_machine) if is_pipeline else not new.name.startswith("require<")
        if fits:
            yield Item(new.name, "value", new.class_name)
    if is_pipeline:
        yield from (
            Item(word, "keyword", "", text, (f"{word}(", "", ")")) for word, text in _NESTINGS.items()
        )


def parameter_items(llc: LlcTables, stem: str, target: str | None) -> Iterator[Item]:
    found = llc.new_pass(stem, target)
    for parameter in found.parameters.split(";") if found and found.parameters else ():
        yield Item(parameter.partition("=")[0] + "=" * ("=" in parameter), "value")
