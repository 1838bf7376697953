"""Which LLVM a file is for, why, and how far that LLVM may differ from the tables at hand."""

from functools import lru_cache

from mirls_backend.options import Options
from mirls_backend.tables import TableSet, shipped_tables
from mirls_backend.tables.versions import NEWEST_KNOWN
from mirls_grammar.named_tuple import NamedTuple

_NAMED_BY = {
    "flags": "a flag names it",
    "chosen": "it was chosen for this file",
    "settings": "the settings name it",
    "imported": "the checkout has it",
}


class Latitude(NamedTuple):
    """What is not held against a file, because its LLVM is not quite the one that mirls knows."""

    cause: str = ""
    """Empty if it is that one."""
    has_new_syntax: bool = False
    """Keys and keywords, which no tables record."""
    has_new_names: bool = False
    """Opcodes, their operands, registers and all else that tables record."""
    previous_version: int = 0
    """What is right in this one may still be right."""


class LlvmChoice(NamedTuple):
    version: int
    origin: str
    """One of `flags`, `chosen`, `settings`, `imported`, `checkout`, `file` and `default`."""
    reason: str
    """The origin in words, to follow "because"."""
    tables: TableSet
    latitude: Latitude = Latitude()
    upgrades_from: TableSet | None = None
    """What the user says that old files were written for."""

    @property
    def is_named(self) -> bool:
        return self.origin in _NAMED_BY

    @property
    def is_certain(self) -> bool:
        """Only then is it safe to upgrade a file that an older LLVM wrote."""
        return self.is_named or (self.origin == "checkout" and not self.latitude.cause)

    @property
    def explanation(self) -> str:
        """For the user who asks which LLVM holds, and why."""
        latitude, words = self.latitude, f"The version is {self.version}, because {self.reason}."
        if latitude.has_new_names:
            return f"{words} Unknown names are hints: {latitude.cause}."
        if latitude.has_new_syntax:
            return f"{words} Unknown keys and keywords are hints: {latitude.cause}."
        if latitude.previous_version:
            return f"{words} What LLVM {latitude.previous_version} accepts is a hint: {latitude.cause}."
        return words

    def in_a_fork(self, sign: str) -> "LlvmChoice":
        """Whoever names a version wants that LLVM's verdict, so this then changes nothing."""
        if self.is_named or self.latitude.has_new_names:
            return self
        return self._replace(latitude=Latitude(f"{sign} shows a fork of LLVM", True, True))


@lru_cache(maxsize=64)
def choose_llvm(options: Options) -> LlvmChoice:
    """Before the file is read. Only the default gives way to what the file shows."""
    tables, checkout = options.tables(), options.checkout
    if options.llvm_version:
        version, origin = options.llvm_version, str(options.llvm_origin)
        reason = (
            _NAMED_BY[origin].replace(" it", " its tables") if options.tables_folder else _NAMED_BY[origin]
        )
    elif checkout:
        version, origin, reason = checkout.version, "checkout", f"{checkout.version_file} says so"
    else:
        return LlvmChoice(
            tables.llvm_version, "default", "nothing names another, and that is the default", tables
        )

    latitude = Latitude()
    if version != tables.llvm_version:
        latitude = Latitude(
            f"this is LLVM {version}, checked with the tables of {tables.llvm_version}", True, True
        )
    elif version > NEWEST_KNOWN:
        latitude = Latitude(f"this is LLVM {version}, and mirls knows the syntax of {NEWEST_KNOWN}", True)
    elif checkout and checkout.is_snapshot and origin == "checkout":
        latitude = Latitude(
            f"this checkout is from before the release of LLVM {version}", previous_version=version - 1
        )
    earlier = options.upgrades_from.tables() if options.upgrades_from else None
    is_earlier = earlier and earlier is not tables and earlier.llvm_version <= tables.llvm_version
    return LlvmChoice(version, origin, reason, tables, latitude, earlier if is_earlier else None)


def with_tables(tables: TableSet) -> LlvmChoice:
    """To ask what another LLVM makes of a file."""
    return LlvmChoice(tables.llvm_version, "flags", "", tables)


class Sign(NamedTuple):
    """Something in a file that no LLVM before `version` writes."""

    version: int
    text: str


def shown_by(sign: Sign) -> LlvmChoice:
    """A sign is only a lower bound, so a file for the newest tables may be for a later LLVM still."""
    tables = shipped_tables(min(sign.version, NEWEST_KNOWN))
    reason = f"the file has `{sign.text}`"
    cause = f"`{sign.text}` shows LLVM {sign.version} or later"
    latitude = Latitude(cause, True, True) if sign.version >= NEWEST_KNOWN else Latitude()
    return LlvmChoice(sign.version, "file", reason, tables, latitude)
