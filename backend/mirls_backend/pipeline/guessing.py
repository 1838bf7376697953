"""Which LLVM wrote a log, and for which target."""

import re

from mirls_backend.engine.target_choice import choose_target
from mirls_backend.options import Options, TargetFlags
from mirls_backend.pipeline.log import Log
from mirls_backend.readers.listing.body import OPCODE
from mirls_backend.readers.listing.logged_ir import LoggedModule
from mirls_backend.readers.listing.masks import mask_of
from mirls_backend.tables import DEFAULT_VERSION, SHIPPED_VERSIONS, TableSet, shipped_tables
from mirls_backend.tables.versions import SAVE_POINTS_ARE_LISTS_SINCE, TYPES_HAVE_KINDS_SINCE
from mirls_grammar.listing.parts import Listing
from mirls_grammar.named_tuple import NamedTuple

_SAMPLED_DUMPS = 8


class Guess(NamedTuple):
    options: Options
    """The user's, with the target and any version that is guessed."""
    is_target_guessed: bool
    other_versions: frozenset[int] = frozenset()
    """Those that the log fits as well."""

    @property
    def has_target(self) -> bool:
        return bool(self.options.target.triple or self.options.target.march)


def guess_for(log: Log, options: Options, module: LoggedModule | None) -> Guess:
    changed = [step for step in log.steps if step.dump.is_changed]
    sampled = changed[:: -(len(changed) // _SAMPLED_DUMPS + 1)]
    texts = [log.text_of(step) for step in sampled]
    listings = [log.listing_of(step, text) for step, text in zip(sampled, texts, strict=True)]
    flags, is_guessed = _target(options, module.triple if module else "", listings)
    options = options._replace(target=flags)
    if options.llvm_version or options.checkout:
        return Guess(options, is_guessed)
    text = "\n".join(texts)
    opcodes = {
        found[1]
        for each in listings
        for b in each.blocks
        for line in b.lines
        if (found := OPCODE.match(line.text))
    }
    misfits = {
        version: _misfit(shipped_tables(version), flags, log, text, opcodes) for version in SHIPPED_VERSIONS
    }
    fitting = [version for version, misfit in misfits.items() if misfit == min(misfits.values())]
    hinted = module.front_end_version if module else 0
    best = min(fitting, key=lambda version: (version != hinted, version > DEFAULT_VERSION, -version))
    # The engine itself takes a later version than the default when it meets a sign of one.
    others = frozenset(version for version in fitting if version != best and version <= DEFAULT_VERSION)
    return Guess(options if best == DEFAULT_VERSION else options.with_llvm(best), is_guessed, others)


def _target(options: Options, triple: str, listings: list[Listing]) -> tuple[TargetFlags, bool]:
    given = options.target
    if given.triple or given.march:
        return given, False
    if triple and options.may_have(TargetFlags(triple)):
        return given._replace(triple=triple), False
    lines = dict.fromkeys(line.text for each in listings for block in each.blocks for line in block.lines)
    body = "\nbody:\n" + "".join(f"  {line}\n" for line in lines)
    shown = choose_target(options.tables(), Options(target=given), None, None, [body])
    settled = choose_target(options.tables(), options, None, None, [body])
    # A project's usual target need not be that of a log from a bug report.
    if settled.subtarget and (not shown.subtarget or shown.subtarget.name == settled.subtarget.name):
        return settled.flags, settled.origin == "guess"
    return shown.flags, True


def _misfit(tables: TableSet, flags: TargetFlags, log: Log, text: str, opcodes: set[str]) -> tuple[int, ...]:
    """How much speaks against a version, the weightiest first."""
    version, llc = tables.llvm_version, tables.llc
    has_points = "save/restore points:" in text
    syntax = (has_points or "Frame Objects:" in text) and has_points != (
        version >= SAVE_POINTS_ARE_LISTS_SINCE
    )
    syntax |= version < TYPES_HAVE_KINDS_SINCE and bool(re.search(r"(?::\w+|load |store )\([if]\d+\)", text))
    passes = sum(not llc.legacy_pass(each.id) for each in log.index.banners if each.id) if llc else 0
    subtarget = (
        tables.subtarget(flags.triple or None, flags.march or None) if flags.triple or flags.march else None
    )
    if subtarget is None:
        return bool(flags.triple or flags.march), syntax, passes, 0
    masks = {mask_of(each, subtarget).likely for each in set(re.findall("<regmask[^>]*>", text)[:20])}
    names = sum(not subtarget.has_opcode(name) for name in opcodes) + sum("(" in mask for mask in masks)
    return False, syntax, passes, names
