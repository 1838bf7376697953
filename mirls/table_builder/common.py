"""What does not belong to one target: the spellings of triples, and the intrinsics."""

from collections.abc import Collection
from typing import Any

from mirls_backend.tables.model import TablesError
from mirls_backend.tables.storage import TableWriter
from mirls_backend.tables.triples import TripleReader

from .toolchain import FactSource

# Candidates beyond LLVM's own names for architectures. LLVM says what each means, if anything.
# One that starts with "v" and a digit is tried after "arm" and "thumb".
_ARCHITECTURE_ALIASES = """
    i486 i586 i686 i786 i886 i986 amd64 x86_64h
    arm64 arm64eb arm64_32 arm64e arm64ec aarch64_lfi xscale xscaleeb
    v5 v5e v6j v6hl v6l v6sm v6z v6zk v7 v7hl v7l v8 v8l v9 v8.0a
    ppc ppc32 ppcle ppc32le ppc64 ppu ppc64le powerpcspe
    mipseb mipsallegrex mipsallegrexel mipsisa32r6 mipsr6 mipsisa32r6el mipsr6el
    mips64eb mipsn32 mipsn32el mipsisa64r6 mips64r6 mipsn32r6 mipsisa64r6el mips64r6el mipsn32r6el
    amdgcn systemz sparc64 bpf bpf_be bpf_le
    spirv1.5 spirv1.6 spirv32v1.0 spirv32v1.1 spirv32v1.2 spirv32v1.3 spirv32v1.4 spirv32v1.5 spirv32v1.6
    spirv64v1.0 spirv64v1.1 spirv64v1.2 spirv64v1.3 spirv64v1.4 spirv64v1.5 spirv64v1.6
"""
# Backends go by the names of their folders in LLVM, which two of them do not register under.
FOLDER_NAMES = {"PPC": "PowerPC", "XTENSA": "Xtensa"}
_SYSTEM_ALIASES = {"macos": "macosx", "win32": "windows", "visionos": "xros"}


class Common:
    def __init__(self, dumper: FactSource, wanted: Collection[str]) -> None:
        self._facts = dumper.run("common", _ARCHITECTURE_ALIASES.split())
        if not self._facts["architectures"]:
            raise TablesError(f"LLVM {self._facts['release']} has no target that a triple can name")
        self.release: str = self._facts["release"]
        architectures: dict[str, list[str]] = {}
        first_spellings: dict[tuple[Any, ...], str] = {}
        for spelling, target, arch, *variety in self._facts["architectures"]:
            # MIPS spellings that start with "mipsn32" also choose an ABI.
            subarch = first_spellings.setdefault((arch, *variety, "n32" in spelling), spelling)
            # R600 is registered under AMDGPU's name, but shares no table with it.
            architectures[spelling] = [
                "R600" if arch == "r600" else FOLDER_NAMES.get(target, target),
                arch,
                subarch,
            ]
        built = sorted({target for target, _, _ in architectures.values()})
        if unknown := [name for name in wanted if name not in built]:
            raise TablesError(f"this LLVM has no target {unknown[0]}; it has {', '.join(built)}")
        architectures = {key: row for key, row in architectures.items() if not wanted or row[0] in wanted}
        self._spellings = {
            "architectures": architectures,
            "marches": self._facts["marches"],
            "vendors": self._facts["vendors"],
            "systems": {name: name for name in self._facts["systems"]} | _SYSTEM_ALIASES,
            "environments": self._facts["environments"],
            "formats": self._facts["formats"],
        }
        self.triples = TripleReader(self._spellings)
        self.subarchs: dict[str, dict[str, str]] = {}  # Target to subarchitecture to architecture.
        for target, arch, subarch in architectures.values():
            self.subarchs.setdefault(target, {})[subarch] = arch
        self.default_triples = {name: self._default_triple(name) for name in sorted(self.subarchs)}

    def _default_triple(self, target: str) -> str:
        archs = list(self.subarchs[target].values())
        return (
            next((arch for arch in archs if "64" in arch and target != "Mips"), archs[0]) + "-unknown-unknown"
        )

    def pack(self) -> TableWriter:
        writer = TableWriter()
        summary = {
            "llvm_version": self._facts["version"],
            "llvm_release": self._facts["release"],
            "default_triples": self.default_triples,
        }
        writer.add("summary", summary)
        writer.add("spellings", self._spellings)
        intrinsics = self._facts["intrinsics"]
        writer.add("intrinsic_names", " ".join(name for name, *_ in intrinsics))
        flags = (
            overloaded | memory << 1 | convergent << 2 for _, overloaded, memory, convergent in intrinsics
        )
        writer.add("intrinsic_flags", "".join(map(str, flags)))
        return writer
