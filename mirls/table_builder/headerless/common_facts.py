"""The answer to the dumper's command `common`."""

import re
from collections.abc import Sequence
from typing import Any

from mirls.table_builder.toolchain import Facts

from .library import Library, allocate, read, text_at, word, write
from .machine import find_target


def common_facts(library: Library, aliases: Sequence[str]) -> Facts:
    layout = library.layout

    def names(kind: str, last: int) -> list[str]:
        return [library.call_for_text(f"Triple::get{kind}TypeName(", each) for each in range(1, last + 1)]

    spellings = names("Arch", layout.last_arch) + _other_spellings(library, aliases)
    return {
        "release": ".".join(map(str, library.version)),
        "version": library.version[0],
        "architectures": [row for spelling in spellings if (row := _architecture(library, spelling))],
        "marches": _marches(library),
        "vendors": names("Vendor", layout.last_vendor),
        "systems": names("OS", layout.last_system),
        "environments": names("Environment", layout.last_environment),
        "formats": names("ObjectFormat", layout.last_format),
        "intrinsics": _intrinsics(library),
    }


def _other_spellings(library: Library, aliases: Sequence[str]) -> list[str]:
    layout = library.layout
    profiles = [library.call_for_text("ARM::getArchName(", n) for n in range(layout.last_arm_profile + 1)]
    versions = [name.replace("-", "")[3:] for name in profiles if name.startswith("armv")]
    spellings = []
    for alias in [*aliases, *versions]:
        if re.match(r"v\d", alias):
            endings = alias, "eb" + alias, alias + "eb"
            spellings += [family + ending for family in ("arm", "thumb") for ending in endings]
        else:
            spellings.append(alias)
    named = (
        library.call_for_text("Triple::getArchName(Triple::ArchType", arch, subarch)
        for arch in range(1, layout.last_arch + 1)
        for subarch in range(1, layout.last_subarch + 1)
    )
    return spellings + list(dict.fromkeys(named))


def _architecture(library: Library, spelling: str) -> list[Any] | None:
    text = spelling + "--"
    if not (target := find_target(library, text)):
        return None
    string, triple = allocate(32), allocate(128)
    write("QQQ", string, allocate(text), len(text), len(text))
    library.call("Triple::Triple(std::", triple, string)
    arch, subarch = read("II", triple + library.layout.triple_arch)
    backend = text_at(word(target + library.layout.backend_name))
    profile = library.call("ARM::parseArch(", allocate(spelling), len(spelling)) & 0xFFFFFFFF
    return [spelling, backend, library.call_for_text("Triple::getArchTypeName(", arch), subarch, profile]


def _marches(library: Library) -> dict[str, str]:
    marches = {}
    target = library.call("LLVMGetFirstTarget(")
    while target:
        name = text_at(library.call("LLVMGetTargetName(", target))
        if arch := library.call("Triple::getArchTypeForLLVMName(", allocate(name), len(name)) & 0xFFFFFFFF:
            marches[name] = library.call_for_text("Triple::getArchTypeName(", arch)
        target = library.call("LLVMGetNextTarget(", target)
    return dict(sorted(marches.items()))


def _intrinsics(library: Library) -> list[list[Any]]:
    context, attributes = library.call("LLVMContextCreate("), allocate(8)
    rows = []
    for each in range(1, library.layout.last_intrinsic + 1):
        write("Q", attributes, library.call("Intrinsic::getFnAttributes(", context, each))
        words = library.call_for_string("AttributeSet::getAsString(", attributes, 0).split()
        name = library.call_for_text("Intrinsic::getBaseName(", each)
        is_overloaded = library.call("Intrinsic::isOverloaded(", each) & 1
        rows.append([name, is_overloaded, "memory(none)" not in words, "convergent" in words])
    return rows
