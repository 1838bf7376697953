"""CPUs, features, ABIs and architectures that the tables lack: slips, leftovers, or signs of a fork."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.spelling import Spelling
from mirls_backend.model.spelling import similar_names
from mirls_backend.options import TargetFlags
from mirls_backend.tables import SHIPPED_VERSIONS, Subtarget, TableSet, shipped_tables
from mirls_grammar.named_tuple import NamedTuple

_LLCS_OWN_WORDS = ("", "generic", "native", "help", "cpuhelp")
_EXPERIMENTAL_ARCHITECTURES = ("arc", "csky", "dxil", "m68k", "xtensa")
"""They are LLVM's own, though a package may be built without them."""
_MOST_STRANGERS = 8


class Stranger(NamedTuple):
    noun: str
    name: str
    meant: tuple[str, ...] = ()
    """The known names that it is one slip away from."""
    known_in: tuple[int, ...] = ()
    """The shipped versions that have it."""
    is_leftover: bool = False
    """An older LLVM had it, and llc now ignores it."""

    @property
    def shows_a_fork(self) -> bool:
        return not (self.meant or self.is_leftover)


@lru_cache(maxsize=512)
def strangers_in(subtarget: Subtarget, flags: TargetFlags) -> tuple[Stranger, ...]:
    unknown = [*dict.fromkeys(_unknown_names(subtarget, flags))][:_MOST_STRANGERS]
    found = [_looked_up(noun, name, subtarget) for noun, name in unknown]
    if flags.abi and not re.fullmatch(Spelling.of(target_for(subtarget)).abis, flags.abi):
        found.append(Stranger("ABI", flags.abi))
    return tuple(found)


def _unknown_names(subtarget: Subtarget, flags: TargetFlags) -> Iterator[tuple[str, str]]:
    if flags.cpu not in _LLCS_OWN_WORDS and flags.cpu not in subtarget.cpu_names:
        yield "CPU", flags.cpu
    for change in flags.features.split(","):
        name = change.strip().lstrip("+-")
        if name not in _LLCS_OWN_WORDS and not {name, name.lower()}.intersection(subtarget.feature_names):
            yield "feature", name


def _looked_up(noun: str, name: str, subtarget: Subtarget) -> Stranger:
    def names_of(release: Subtarget | None) -> tuple[str, ...]:
        return () if release is None else release.cpu_names if noun == "CPU" else release.feature_names

    known_in = tuple(
        version
        for version in SHIPPED_VERSIONS
        if name in names_of(shipped_tables(version).subtarget(subtarget.triple))
    )
    if known_in:
        return Stranger(noun, name, (), known_in, known_in[0] < subtarget.llvm_version)
    return Stranger(noun, name, _near_misses(name, names_of(subtarget)))


def strange_architecture(flags: TargetFlags, tables: TableSet) -> Stranger:
    """For a triple or `-march` that names no target of the tables."""
    name = flags.march or flags.triple.partition("-")[0]
    is_llvms_own = name in _EXPERIMENTAL_ARCHITECTURES or any(
        shipped_tables(version).subtarget(flags.triple, flags.march) for version in SHIPPED_VERSIONS
    )
    known = tables.march_names if flags.march else tables.architecture_names
    return Stranger("architecture", name, () if is_llvms_own else _near_misses(name, known))


def _near_misses(name: str, known: Iterable[str]) -> tuple[str, ...]:
    """Stricter than other suggestions, because a name that is no slip shows a fork."""
    from rapidfuzz.distance import OSA

    known, most_slips = list(known), 1 if len(name) < 12 else 2
    similar = [each for each in similar_names(name, known) if OSA.distance(each, name.lower()) <= most_slips]
    return () if _is_next_model(name, similar, known) else tuple(similar)


def _is_next_model(name: str, similar: list[str], known: list[str]) -> bool:
    """As `z18` is after `z17`, and `z51` is not."""
    family = [other for other in known if re.sub(r"\d", "0", other) == re.sub(r"\d", "0", name)]
    return bool(family) and name > max(family) and not any(sorted(other) == sorted(name) for other in similar)
