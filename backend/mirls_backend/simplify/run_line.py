"""Puts the target into the test's llc `RUN:` line."""

import re

from mirls_backend.engine import CheckedFile, TargetFlags
from mirls_backend.model import Function
from mirls_backend.simplify.choice import NotSimplifiedError
from mirls_backend.simplify.stubs import CPU_ATTRIBUTES

_LLC = re.compile(r"RUN:.*?\bllc(?:-\d+)?(?= )")
_LLC_FLAGS = ("-mtriple", "-march", "-mcpu", "-mattr", "-target-abi")


def flags_without_ir(checked: CheckedFile, functions: list[Function]) -> tuple[TargetFlags, bool]:
    """The flags for the RUN line, and whether the CPU has to stay in the IR all the same."""
    flags, run_line = checked.choice.flags, checked.parts[0].run_line
    wishes = {tuple(f.ir.attributes.get(key) if f.ir else None for key in CPU_ATTRIBUTES) for f in functions}
    cpu, features = next(iter(wishes))
    if len(wishes) > 1 or (cpu and run_line and run_line.cpu not in ("", cpu)):
        return flags, True
    flags = flags._replace(cpu=cpu or flags.cpu)
    own = features.split(",") if features else []

    def with_features(names: list[str]) -> TargetFlags:
        return flags._replace(features=",".join(filter(None, [*names, flags.features])))

    def enabled(names: list[str]) -> object:
        triple, march, *rest = with_features(names)
        subtarget = checked.llvm.tables.subtarget(triple or None, march or None, *rest)
        return subtarget and subtarget.features

    # clang lists every feature, most of which the CPU or another feature implies.
    wanted = enabled(own)
    for name in list(own):
        if enabled(rest := [other for other in own if other != name]) == wanted:
            own = rest
    return with_features(own), False


def with_run_line(text: str, flags: TargetFlags, checked: CheckedFile) -> str:
    run_line = checked.parts[0].run_line
    added = []
    for flag, field, value in zip(_LLC_FLAGS, TargetFlags._fields, flags, strict=True):
        given = getattr(run_line, field, "")
        if field == "features":
            value = value.removesuffix(given).rstrip(",")
        elif given and value != given:
            text = text.replace(f"{flag}={given}", f"{flag}={value}")
        if value and (field == "features" or not given):
            added.append(f" {flag}={value}")
    if not re.fullmatch(r"[ \w.,+=-]*", "".join(added), re.ASCII):
        raise NotSimplifiedError(
            "the target's triple, CPU or features have characters that a RUN line cannot take"
        )
    if run_line and _LLC.search(text):
        return _LLC.sub(lambda command: command[0] + "".join(added), text, count=1)
    whole = "".join(f" {flag}={value}" for flag, value in zip(_LLC_FLAGS, flags, strict=True) if value)
    return f"# RUN: llc{whole} -run-pass=none -verify-machineinstrs -o - %s\n{text}"
