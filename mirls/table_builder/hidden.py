"""The lookup functions that only LLVM's static libraries offer: twins, operand names and requirements."""

from collections.abc import Sequence

from mirls_backend.tables.model import TablesError

from .toolchain import Facts, Toolchain, source_digest

# Target, then our name for the relation, then LLVM's function.
RELATIONS = {
    "SystemZ": {
        "short-displacement": "getDisp12Opcode",
        "long-displacement": "getDisp20Opcode",
        "memory": "getMemOpcode",
        "target-memory": "getTargetMemOpcode",
        "two-address": "getTwoOperandOpcode",
    },
    "AArch64": {"sve-instruction": "getSVEPseudoMap", "sme-instruction": "getSMEPseudoMap"},
    "AMDGPU": {
        "e32": "getVOPe32",
        "e64": "getVOPe64",
        "sdwa": "getSDWAOp",
        "without-sdwa": "getBasicFromSDWAOp",
    },
    "PowerPC": {"record-form": "getRecordFormOpcode", "non-record-form": "getNonRecordFormOpcode"},
}
# AMDGPU's encoding families in LLVM's order. Each gives a relation, such as "encoding-gfx9".
AMDGPU_ENCODINGS = "si vi sdwa sdwa9 gfx80 gfx9 gfx10 sdwa10 gfx90a gfx940 gfx11 gfx12 gfx1250"
_AMDGPU_ENCODING_FUNCTION = "_ZN4llvm6AMDGPU14getMCOpcodeGenEtNS0_9SubtargetE"
_NAMES_OPERANDS = ("AMDGPU", "R600")
_STATES_REQUIREMENTS = ("AArch64", "Mips", "RISCV")
NAMESPACES = {"PowerPC": "PPC"}


def _linker_name(namespace: str, function: str, parameters: str) -> str:
    return f"_ZN4llvm{len(namespace)}{namespace}{len(function)}{function}E{parameters}"


def _relation_function(target: str, function: str) -> str:
    return _linker_name(NAMESPACES.get(target, target), function, "t")


def _naming_functions(target: str) -> list[str]:
    # A name was a plain number before LLVM 21.
    return [_linker_name(target, "getNamedOperandIdx", parameters) for parameters in ("tNS0_6OpNameE", "tt")]


def _requirement_function(target: str) -> str:
    return _linker_name(target + "_MC", "isOpcodeAvailable", "jRKNS_13FeatureBitsetE")


class HiddenFunctions:
    """Every answer is empty when the libraries are not installed or lack the function."""

    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        functions = [_AMDGPU_ENCODING_FUNCTION, *map(_requirement_function, _STATES_REQUIREMENTS)]
        functions += [name for target in _NAMES_OPERANDS for name in _naming_functions(target)]
        functions += [
            _relation_function(target, f) for target, own in RELATIONS.items() for f in own.values()
        ]
        archives = sorted(map(str, toolchain.library_folder.glob("libLLVM*.a")))
        arguments = ["-DFUNCTIONS=" + " ".join(f"F({name})" for name in functions)]
        arguments += [f"-Wl,-u,{name}" for name in functions]
        # Nothing that we call needs zlib, libxml2 and the like, so their development files need not be there.
        arguments += ["-fuse-ld=gold", "-Wl,--gc-sections,--weak-unresolved-symbols"]
        arguments += ["-Wl,--start-group", *archives, "-Wl,--end-group"]
        try:
            self._program = toolchain.compile(["hidden.cpp"], arguments) if archives else None
            self._run("relation", "none", "none")
        except TablesError:
            self._program = None

    @property
    def available(self) -> bool:
        return self._program is not None

    def _run(
        self, command: str, triple: str, function: str, number: int = 0, rest: Sequence[str] = ()
    ) -> Facts:
        if self._program is None:
            return {}
        requests = [triple, function, str(number), *rest]
        return self._toolchain.run([str(self._program), command], requests, source_digest("hidden.cpp"))

    def relations(self, target: str, triple: str) -> dict[str, Facts]:
        """By relation, opcode number to opcode number."""
        relations = {
            name: self._run("relation", triple, _relation_function(target, function))
            for name, function in RELATIONS.get(target, {}).items()
        }
        if target == "AMDGPU":
            for number, family in enumerate(AMDGPU_ENCODINGS.split()):
                relations[f"encoding-{family}"] = self._run(
                    "relation", triple, _AMDGPU_ENCODING_FUNCTION, number
                )
        return relations

    def operand_positions(self, target: str, triple: str) -> Facts:
        """Opcode number to pairs of a name's number and its position."""
        functions = _naming_functions(target) if target in _NAMES_OPERANDS else []
        return next(filter(None, (self._run("operand-names", triple, name, 256) for name in functions)), {})

    def requirements(self, target: str, triple: str, feature_sets: list[str]) -> Facts:
        if target not in _STATES_REQUIREMENTS:
            return {}
        return self._run("requirements", triple, _requirement_function(target), 0, feature_sets)
