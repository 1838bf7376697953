"""The names that llc's flags take for the passes in a log's banners."""

import re
from collections.abc import Iterator

from mirls_backend.tables import SHIPPED_VERSIONS, shipped_tables
from mirls_backend.tables.llc import LlcTables, NewPass
from mirls_grammar.listing.index import Banner


def id_of(banner: Banner, others: set[Banner]) -> str:
    """The new pass manager prints a class, and the verifier a title. One that is not known stays as it is."""
    if banner.id or not banner.title:
        return banner.id
    return next(filter(None, (_named(llc, banner.title, others) for llc in _known())), banner.title)


def _known() -> Iterator[LlcTables]:
    return filter(None, (shipped_tables(version).llc for version in reversed(SHIPPED_VERSIONS)))


def _named(llc: LlcTables, title: str, others: set[Banner]) -> str:
    analysis = re.match(r"RequireAnalysisPass<(?:llvm::)?(\w+)", title)
    found = llc.passes_of_class(analysis[1] if analysis else title)
    found = [each for each in found if each.name.startswith("require<") == bool(analysis)]
    if len(found) > 1:
        found = _of_the_target(llc, found, others)
    if found:
        return found[0].name
    titled = (each.name for each in llc.legacy_passes(None) if each.title.lower() == title.lower())
    return next(titled, "") if " " in title else ""


def _of_the_target(llc: LlcTables, passes: list[NewPass], others: set[Banner]) -> list[NewPass]:
    """Every target's instruction selector has one class. The log's other passes tell whose it is."""
    meanings = (llc.passes_of_class(each.title) for each in others)
    targets = {target for found in meanings if len(found) == 1 for target in found[0].targets}
    return [each for each in passes if not each.targets or not targets.isdisjoint(each.targets)]
