"""What AMDGPU adds to a function's header."""

from mirls_backend.readers.header.function_info import FunctionInfo
from mirls_backend.readers.header.schema import (
    BOOLEAN,
    NONZERO_ALIGNMENT,
    OPTIONAL_REGISTER,
    REGISTER,
    UINT32,
    UINT64,
    Fields,
    FrameIndex,
    Key,
    Kind,
    ListOf,
    OrNone,
    PhysicalRegister,
    Reading,
    Record,
    booleans,
)
from mirls_backend.targets.amdgpu.key_meanings import MEANINGS
from mirls_grammar.yaml import Mapping, Node

_MASK = Key("mask", OrNone(UINT32))
_ON_STACK = Record(Key("offset", UINT32, required=True), _MASK)


def _in_register(register_class: str) -> Record:
    return Record(Key("reg", PhysicalRegister(register_class), required=True), _MASK)


class _Argument(Kind):
    """An input that the hardware or the caller leaves in a register, or else on the stack."""

    def __init__(self, register_class: str) -> None:
        self._in_register = _in_register(register_class)

    def read(self, node: Node, reading: Reading) -> Fields | None:
        is_on_stack = isinstance(node, Mapping) and node.get("offset") and not node.get("reg")
        return (_ON_STACK if is_on_stack else self._in_register).read(node, reading)


def _arguments(register_class: str, *names: str) -> list[Key]:
    kind = OrNone(_Argument(register_class))
    return [Key(name, kind) for name in names]


_ARGUMENT_INFO = Record(
    *_arguments("sgpr_128", "privateSegmentBuffer"),
    *_arguments("sreg_64", "dispatchPtr", "queuePtr", "kernargSegmentPtr", "dispatchID", "flatScratchInit"),
    *_arguments("sreg_64", "implicitArgPtr", "implicitBufferPtr"),
    *_arguments("sgpr_32", "workGroupIDX", "workGroupIDY", "workGroupIDZ", "workGroupInfo", "LDSKernelId"),
    *_arguments("sgpr_32", "privateSegmentSize", "privateSegmentWaveByteOffset"),
    *_arguments("vgpr_32", "workItemIDX", "workItemIDY", "workItemIDZ"),
    Key("firstKernArgPreloadReg", OrNone(_in_register("sgpr_32")), since=22),
)

_MODE = Record(
    *booleans("ieee", "dx10-clamp", "fp32-input-denormals", "fp32-output-denormals"),
    *booleans("fp64-fp16-input-denormals", "fp64-fp16-output-denormals"),
)

_COUNTS = (
    *("ldsSize", "gdsSize", "bytesInStackArgArea", "psInputAddr", "psInputEnable"),
    *("highBitsOf32BitAddress", "occupancy"),
)

_DEFAULTS = {
    **dict.fromkeys(("returnsVoid", *(key.name for key in _MODE.keys)), "true"),
    "scratchRSrcReg": "$private_rsrc_reg",
    "frameOffsetReg": "$fp_reg",
    "stackPtrOffsetReg": "$sp_reg",
    "maxMemoryClusterDWords": "8",
    "minNumAGPRs": str(2**32 - 1),
}


class AmdgpuFunctionInfo(FunctionInfo):
    keys = Record(
        *booleans("isEntryFunction", "isChainFunction", "memoryBound", "waveLimiter"),
        *booleans("hasSpilledSGPRs", "hasSpilledVGPRs", "returnsVoid"),
        Key("noSignedZerosFPMath", BOOLEAN, until=22),
        Key("minNumAGPRs", UINT32, since=23),
        Key("hasInitWholeWave", BOOLEAN, since=20),
        Key("maxMemoryClusterDWords", UINT32, since=20),
        Key("dynamicVGPRBlockSize", UINT32, since=21),
        Key("scratchReservedForDynamicVGPRs", UINT32, since=21),
        Key("isWholeWaveFunction", BOOLEAN, since=22),
        *(Key(name, UINT32) for name in _COUNTS),
        Key("numWaveDispatchSGPRs", UINT32, since=22),
        Key("numWaveDispatchVGPRs", UINT32, since=22),
        Key("numKernargPreloadSGPRs", UINT32, since=22),
        Key("explicitKernArgSize", UINT64),
        Key("maxKernArgAlign", NONZERO_ALIGNMENT),
        Key("dynLDSAlign", NONZERO_ALIGNMENT),
        Key("scratchRSrcReg", PhysicalRegister("sgpr_128", placeholder="$private_rsrc_reg")),
        Key("frameOffsetReg", PhysicalRegister("sgpr_32", placeholder="$fp_reg")),
        Key("stackPtrOffsetReg", PhysicalRegister("sgpr_32", placeholder="$sp_reg")),
        Key("vgprForAGPRCopy", OPTIONAL_REGISTER),
        Key("sgprForEXECCopy", OPTIONAL_REGISTER),
        Key("longBranchReservedReg", OPTIONAL_REGISTER),
        Key("spillPhysVGPRs", ListOf(REGISTER), since=20),
        Key("wwmReservedRegs", ListOf(REGISTER)),
        Key("scavengeFI", OrNone(FrameIndex())),
        Key("argumentInfo", OrNone(_ARGUMENT_INFO)),
        Key("mode", _MODE),
    )
    meanings = MEANINGS
    defaults = _DEFAULTS
    stack_ids = ("default", "noalloc", "sgpr-spill")
    register_flags = ("WWM_REG",)
