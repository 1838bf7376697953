"""Chooses the subtargets that LLVM is asked about."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from mirls_backend.tables.model import TablesError, set_bits
from mirls_backend.tables.triples import Triple

from .common import Common
from .toolchain import Facts, FactSource

_PLAIN = "unknown-unknown"
_COMMON_PLATFORMS = """
    unknown-linux-gnu unknown-none-eabi apple-ios apple-darwin apple-watchos apple-unknown-macho
    pc-windows-msvc
"""
_RARER_PLATFORMS = """
    apple-macosx apple-tvos apple-xros apple-driverkit apple-none-macho unknown-unknown-macho
    pc-windows-gnu pc-windows-cygnus pc-windows-itanium pc-windows-elf pc-windows-macho unknown-uefi
    unknown-linux unknown-linux-android unknown-linux-androideabi unknown-linux-ohos unknown-linux-musl
    unknown-linux-gnueabi unknown-linux-gnueabihf unknown-linux-musleabi unknown-linux-musleabihf
    unknown-linux-gnux32 unknown-linux-muslx32 unknown-linux-gnu_ilp32 unknown-linux-gnuabin32
    unknown-linux-gnuabi64 unknown-none-eabihf unknown-unknown-eabi unknown-unknown-eabihf unknown-unknown-elf
    unknown-freebsd unknown-netbsd unknown-openbsd unknown-fuchsia unknown-solaris unknown-nacl pc-elfiamcu
    ibm-aix ibm-zos scei-ps4 amd-amdhsa amd-amdpal mesa-mesa3d nvidia-cuda unknown-emscripten unknown-wasi
"""
_ABIS = {
    "ARM": "apcs-gnu aapcs aapcs-linux aapcs16",
    "LoongArch": "ilp32s ilp32f ilp32d lp64s lp64f lp64d",
    "Mips": "o32 n32 n64",
    "NVPTX": "shortptr",
    "PowerPC": "elfv1 elfv2",
    "RISCV": "ilp32 ilp32e ilp32f ilp32d lp64 lp64e lp64f lp64d",
}


class Request(NamedTuple):
    subarch: str
    platform: str = _PLAIN
    cpu: str = ""
    features: str = ""
    abi: str = ""

    @property
    def line(self) -> str:
        return f"{self.subarch}-{self.platform}\t{self.cpu}\t{self.features}\t{self.abi}"


class Sample(NamedTuple):
    request: Request
    triple: Triple
    cpu: str
    feature_bits: int
    features: frozenset[str]
    settings: dict[str, Any]
    facets: dict[str, str]  # This and `reserved` hold keys of `Samples.values`.
    reserved: dict[str, str]

    def traits(self) -> frozenset[str]:
        return self.features | self.triple.traits() | {f"abi={self.request.abi}", f"cpu={self.cpu}"}

    def shape(self) -> tuple[str, ...]:
        return tuple(self.facets.values())

    def outcome(self) -> tuple[Any, ...]:
        return *self.facets.values(), *self.settings.values(), *self.reserved.values()


class Samples:
    def __init__(self, dumper: FactSource, common: Common, first: Request, feature_names: list[str]) -> None:
        self._dumper = dumper
        self._common = common
        self.first = first
        self._feature_names = feature_names
        self.by_request: dict[Request, Sample] = {}
        self.values: Facts = {}

    def take(self, wanted: Iterable[Request]) -> list[Sample]:
        """Leaves out the requests that LLVM refuses."""
        wanted = list(dict.fromkeys(wanted))
        requests = [self.first, *(request for request in wanted if request not in self.by_request)]
        answers = self._dumper.run("subtargets", [request.line for request in requests])
        for number, request in enumerate(requests):
            triple = self._common.triples.read(f"{request.subarch}-{request.platform}", None)
            answer = answers.pop(number, None)
            if answer is not None and triple is not None:
                bits = int(answer["features"], 16)
                features = frozenset(self._feature_names[place] for place in set_bits(bits))
                facts = answer["settings"], answer["facets"], answer["reserved"]
                self.by_request[request] = Sample(request, triple, answer["cpu"], bits, features, *facts)
        self.values |= answers
        return [self.by_request[request] for request in wanted if request in self.by_request]


def sample_subtargets(dumper: FactSource, common: Common, target: str, facts: Facts) -> Samples:
    """Varies one thing at a time, then tries the features that mattered on each kind of subtarget found."""
    feature_names = [name for name, _ in facts["features"]]
    subarchs = common.subarchs[target]
    archs = list(dict.fromkeys(subarchs.values()))
    first = Request(common.default_triples[target].partition("-")[0])
    samples = Samples(dumper, common, first, feature_names)

    platforms = [_PLAIN, *_COMMON_PLATFORMS.split()]
    samples.take(Request(subarch, platform) for subarch in subarchs for platform in platforms)
    if first not in samples.by_request:
        raise TablesError(f"LLVM crashed while setting up its {target} target")
    plain = samples.take(Request(arch) for arch in archs)
    with_cpus = samples.take(Request(arch, cpu=cpu) for arch in archs for cpu, *_ in facts["cpus"])
    by_size = sorted(with_cpus, key=lambda sample: len(sample.features))

    # A system's default CPU and its other effects are told apart by also naming a CPU.
    named = (sample for sample in reversed(by_size) if not sample.request.cpu.startswith("generic"))
    simplest = {sample.request.subarch: sample for sample in named}
    platforms += _RARER_PLATFORMS.split()
    samples.take(
        base.request._replace(platform=p) for base in [*plain, *simplest.values()] for p in platforms
    )

    own_cpus = [sample for sample in by_size if sample.request.subarch == first.subarch]
    bases = [*_one_of_each(Sample.shape, plain), *own_cpus[len(own_cpus) // 2 :][:1], *own_cpus[-1:]]
    flipped = samples.take(_flip(base, name) for base in bases for name in feature_names)
    causes = _causes(samples, flipped)
    kinds = _one_of_each(Sample.outcome, [*plain, *with_cpus])
    samples.take(_flip(kind, name) for kind in kinds for name in causes)
    abis = _ABIS.get(target, "").split()
    samples.take(kind.request._replace(abi=abi) for kind in [*plain, *kinds] for abi in abis)
    return samples


def _flip(sample: Sample, feature: str) -> Request:
    return sample.request._replace(features=("-" if feature in sample.features else "+") + feature)


def _one_of_each(key: Callable[[Sample], Hashable], samples: list[Sample]) -> list[Sample]:
    return list({key(sample): sample for sample in reversed(samples)}.values())[::-1]


def _causes(samples: Samples, flipped: list[Sample]) -> list[str]:
    """The features that changed something, less those that did so only through one that they imply."""
    influential = [
        sample
        for sample in flipped
        if sample.outcome() != samples.by_request[sample.request._replace(features="")].outcome()
    ]
    added = [sample for sample in influential if sample.request.features.startswith("+")]
    indirect = {
        sample.request
        for sample in added
        for other in added
        if other.features < sample.features and other.outcome() == sample.outcome()
    }
    return sorted({sample.request.features[1:] for sample in influential if sample.request not in indirect})
