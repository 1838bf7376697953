"""Every key of a function's document."""

from mirls_backend.readers.header.schema import (
    ALIGNMENT,
    BOOLEAN,
    INT32,
    INT64,
    OPTIONAL_REGISTER,
    REGISTER,
    TEXT,
    UINT16,
    UINT32,
    UINT64,
    Body,
    Choice,
    Key,
    ListOf,
    LongListOf,
    OrNone,
    PhysicalRegister,
    Record,
    Shaped,
    Unread,
    booleans,
)
from mirls_backend.tables.versions import MAIN_BRANCH, SAVE_POINTS_ARE_LISTS_SINCE

_ID = Key("id", UINT32, required=True)
_DEBUG_INFO = ("debug-info-variable", "debug-info-expression", "debug-info-location")

VIRTUAL_REGISTER = Record(
    _ID,
    Key("class", TEXT, required=True),
    Key("preferred-register", TEXT),
    Key("flags", ListOf(TEXT), since=20),
    Key("split-from", TEXT, since=23),
    Key("assigned-phys", PhysicalRegister(may_be_empty=True, may_be_noreg=False), since=23),
    Key("anti-hints", ListOf(TEXT), since=MAIN_BRANCH),
)

_LIVE_IN = Record(Key("reg", REGISTER, required=True), Key("virtual-reg", TEXT))

_POINTS = ListOf(Record(Key("point", TEXT, required=True), Key("registers", ListOf(REGISTER))))

_FRAME_INFO = Record(
    *booleans("isFrameAddressTaken", "isReturnAddressTaken", "hasStackMap", "hasPatchPoint"),
    *booleans("adjustsStack", "hasCalls", "hasOpaqueSPAdjustment", "hasVAStart"),
    *booleans("hasMustTailInVarArgFunc", "hasTailCall", "isCalleeSavedInfoValid"),
    Key("stackSize", UINT64),
    Key("offsetAdjustment", INT32),
    Key("maxAlignment", UINT32),
    Key("maxCallFrameSize", UINT32),
    Key("cvBytesOfCalleeSavedRegisters", UINT32),
    Key("localFrameSize", UINT32),
    Key("stackProtector", TEXT),
    Key("functionContext", TEXT),
    Key("framePointerPolicy", Choice("none", "non-leaf", "non-leaf-no-reserve", "all", "reserved"), since=23),
    *(Key(name, TEXT, until=SAVE_POINTS_ARE_LISTS_SINCE - 1) for name in ("savePoint", "restorePoint")),
    *(Key(name, _POINTS, since=SAVE_POINTS_ARE_LISTS_SINCE) for name in ("savePoint", "restorePoint")),
)

_STACK_ID = Choice(
    "default",
    "noalloc",
    "sgpr-spill",
    "scalable-vector",
    "wasm-local",
    since={"scalable-predicate-vector": 22},
)

_ANY_STACK_OBJECT = (
    _ID,
    Key("offset", INT64),
    Key("alignment", ALIGNMENT),
    Key("stack-id", _STACK_ID),
    Key("callee-saved-register", OPTIONAL_REGISTER),
    Key("callee-saved-restored", BOOLEAN),
    *(Key(name.replace("debug-info", "di"), TEXT, until=6) for name in _DEBUG_INFO),
    *(Key(name, TEXT, since=7, renamed_from=name.replace("debug-info", "di")) for name in _DEBUG_INFO),
)

_STACK_OBJECT = Record(
    *_ANY_STACK_OBJECT,
    Key("name", TEXT),
    Key("type", Choice("default", "spill-slot", "variable-sized")),
    Key("size", UINT64, required=True, unless=("type", "variable-sized")),
    Key("local-offset", OrNone(INT64)),
)

_FIXED_STACK_OBJECT = Record(
    *_ANY_STACK_OBJECT,
    Key("type", Choice("default", "spill-slot")),
    Key("size", UINT64),
    Key("isImmutable", BOOLEAN, unless=("type", "spill-slot")),
    Key("isAliased", BOOLEAN, unless=("type", "spill-slot")),
)

_ENTRY_VALUE = Record(
    Key("entry-value-register", TEXT, required=True),
    *(Key(name, TEXT, required=True) for name in _DEBUG_INFO),
)

_INSTRUCTION_PLACE = (Key("bb", UINT32, required=True), Key("offset", UINT32, required=True))

_CALL_SITE = Record(
    *_INSTRUCTION_PLACE,
    Key("fwdArgRegs", ListOf(Record(Key("arg", UINT16, required=True), Key("reg", REGISTER, required=True)))),
    Key("calleeTypeIds", ListOf(UINT64), since=22),
)

_CALLED_GLOBAL = Record(
    *_INSTRUCTION_PLACE, Key("callee", TEXT, required=True), Key("flags", UINT32, required=True)
)

_SUBSTITUTION = Record(
    *(Key(name, UINT32, required=True) for name in ("srcinst", "srcop", "dstinst", "dstop", "subreg"))
)

_CONSTANT = Record(_ID, Key("value", TEXT), Key("alignment", ALIGNMENT), Key("isTargetSpecific", BOOLEAN))

_JUMP_TABLE_KIND = Choice(
    "block-address",
    "gp-rel32-block-address",
    "gp-rel64-block-address",
    "label-difference32",
    "label-difference64",
    "inline",
    "custom32",
)

_JUMP_TABLE = Record(
    Key("kind", _JUMP_TABLE_KIND, required=True),
    Key("entries", ListOf(Record(_ID, Key("blocks", ListOf(TEXT))))),
)

_PREFETCH_TARGET = Shaped(
    r"\s*bb_id\s+\d\w*[\s,]+\d\w*\s*,\s*\d\w*",
    "a block's id, its clone's and a call's index, such as `'bb_id 1, 0, 2'`",
)

FUNCTION = Record(
    Key("name", TEXT, required=True),
    Key("alignment", ALIGNMENT),
    *booleans("tracksRegLiveness", "legalized", "regBankSelected", "selected", "failedISel"),
    *booleans("exposesReturnsTwice", "hasWinCFI", "callsEHReturn", "callsUnwindInit", "isOutlined"),
    *booleans("hasEHScopes", "hasEHFunclets", "debugInstrRef", "failsVerification", "tracksDebugUserValues"),
    Key("hasEHCatchret", BOOLEAN, until=20),
    Key("hasEHContTarget", BOOLEAN, since=21, renamed_from="hasEHCatchret"),
    *(Key(name, OrNone(BOOLEAN), since=20) for name in ("isSSA", "noPhis", "noVRegs", "hasFakeUses")),
    Key("registers", LongListOf(VIRTUAL_REGISTER)),
    Key("liveins", ListOf(_LIVE_IN)),
    Key("calleeSavedRegisters", OrNone(ListOf(REGISTER))),
    Key("frameInfo", _FRAME_INFO),
    Key("fixedStack", ListOf(_FIXED_STACK_OBJECT)),
    Key("stack", ListOf(_STACK_OBJECT)),
    Key("entry_values", ListOf(_ENTRY_VALUE)),
    Key("callSites", ListOf(_CALL_SITE)),
    Key("calledGlobals", ListOf(_CALLED_GLOBAL), since=20),
    Key("debugValueSubstitutions", ListOf(_SUBSTITUTION)),
    Key("constants", ListOf(_CONSTANT)),
    Key("jumpTable", _JUMP_TABLE),
    Key("machineMetadataNodes", ListOf(TEXT)),
    Key("prefetch-targets", ListOf(_PREFETCH_TARGET), since=23),
    # Its keys are the target's, and may refer to the frame.
    Key("machineFunctionInfo", Unread()),
    Key("body", Body()),
)
