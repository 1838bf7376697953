"""Where a probe's answer holds for the assembler but not for the MIR that the code generator writes."""

# Mips sets these from the ABI and from function attributes.
_NOT_IN_THE_FEATURE_STRING = {"Mips": {"ptr64", "mips16", "micromips"}}
# The probe runs in 64-bit mode, where these are spelt as they never are in the code that has them.
MISPRINTED = {("X86", "CALLpcrel32")}


def correct_requirements(target: str, needs: str) -> str:
    unstated = _NOT_IN_THE_FEATURE_STRING.get(target, set())
    # ARM's alternatives come from MVE and NEON instructions that read the same.
    kept = (
        need
        for need in needs.split()
        if unstated.isdisjoint(need.split("|")) and not (target == "ARM" and "|" in need)
    )
    return " ".join(kept)


def correct_encoder_range(target: str, limits: list[int], is_displacement: bool) -> list[int] | None:
    if target == "PowerPC" and not is_displacement and limits in ([-32768, 32767, 1], [0, 65535, 1]):
        return [-32768, 65535, 1]  # Both spellings of a 16-bit constant are in use.
    if target == "Sparc" and limits[0] == 0 and limits[1] < 16:
        return None  # A condition in MIR also says which kind of flags it tests.
    return limits
