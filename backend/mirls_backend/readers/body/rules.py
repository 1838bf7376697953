"""What llc's parser refuses in a body."""

from mirls_backend.model.rule import Rule

SYNTAX = Rule(
    "syntax",
    "error",
    "A line of the body cannot be read.",
    """
    An instruction is `results = flags OPCODE operands :: memory operands`, all on one line, and a
    comment starts with `;`. The rest of the function is still checked.
    """,
    "$r2d LGHI 1",
)
NEWER_SYNTAX = Rule(
    "newer-syntax",
    "error",
    "The chosen LLVM version does not read this keyword, type or notation yet.",
    "Write it as that version does, or choose the version that the file is for with `--llvm-version`.",
)
UNREADABLE_OUTPUT = Rule(
    "unreadable-output",
    "hint",
    "LLVM prints this, but cannot read it back.",
    """
    The code is right, but must be changed before llc can load it. From LLVM 23 on, these are hints:

    - An infinity or NaN by name in a body, as `float +inf`. Write its bits: `float f0x7F800000`.
    - A flag word of inline assembly with several operands, `func` or `foldable`. Write it as a number.
    - `target-flags(<unknown>)`, from a target that has no names for its flags.
    - The label in `def_cfa_offset <mcsymbol >16`, which some of AArch64's prologues have.
    - A constant in the pool that is a target's own, an address, or of a named type.
    - An entry of `callSites` that gives its block's number, where llc counts the blocks in order.
    - A `scavengeFI` that still counts the slots that have been removed.
    - An ARM addition or subtraction with carry that leaves out `implicit-def $cpsr`.
    - AMDGPU's `implicit $vcc_lo`, in a wave of 32 lanes, where the opcode has `$vcc`.
    - PowerPC's conditional return with `implicit $lr8`, where the opcode has `$lr`.
    - A `G_LOAD` of half a pointer argument from the stack, whose memory operand has the whole pointer's type.
    - An x87 compare that leaves out `implicit $st0`.
    - A read of PowerPC's `$x2`, or of ARM's frame pointer at `-O0`: MIR does not say that they are reserved.
    """,
)
BLOCK_STRUCTURE = Rule(
    "block-structure",
    "error",
    "Labels, lists or bundle braces are out of place.",
    """
    A body starts with a label. `successors:` and `liveins:` come before a block's first instruction.
    A bundle opens with `{` after an instruction, closes in the same block, and holds no other bundle.
    """,
    """
    $r2d = LGHI 1
    liveins: $r3d
    """,
)
UNKNOWN_OPCODE = Rule(
    "unknown-opcode",
    "error",
    "The target has no opcode of this name.",
    "Opcodes are the names of TableGen records, not assembly mnemonics, and their case matters.",
    "$r2d = lghi 1",
)
UNKNOWN_REGISTER = Rule(
    "unknown-register",
    "error",
    "The target has no physical register of this name.",
    "A physical register is `$` and its TableGen name in lower case, which may differ from assembly.",
    "$r2 = LGHI 1",
)
UNKNOWN_REGISTER_CLASS = Rule(
    "unknown-register-class",
    "error",
    "The target has no register class or bank of this name.",
    "Classes and banks are written in lower case. A generic register with no bank has `_`.",
    "%0:gr64 = LGHI 1",
)
UNKNOWN_SUBREGISTER_INDEX = Rule(
    "unknown-subregister-index",
    "error",
    "The target has no subregister index of this name.",
    "An index is spelt as in TableGen, after `.` on a virtual register or after `%subreg.`.",
    """
    %0:gr64bit = LGHI 1
    $r2l = COPY %0.subreg_32
    """,
)
UNKNOWN_REGISTER_MASK = Rule(
    "unknown-register-mask",
    "error",
    "A bare word among the operands is not one of the target's register masks.",
    """
    A mask such as `csr_systemz_elf` is the only operand without a sigil. If something else was meant,
    it lacks its `$`, `%`, `@` or `&`.
    """,
    "CallBRASL &g, csr_systemz, implicit-def $r14d, implicit-def $cc, implicit $fpc",
)
UNKNOWN_NAME = Rule(
    "unknown-name",
    "error",
    "A target flag, target index, intrinsic or predicate does not exist.",
    "These names are fixed by the target and the LLVM version.",
    "$r2d = LARL target-flags(systemz-gott) &g",
)
UNDEFINED_BLOCK = Rule(
    "undefined-block",
    "error",
    "No block has this number, or the block has another name.",
    "`%bb.1` refers to the label `bb.1:`. A name after the number is optional, but must be the label's.",
    "J %bb.1",
)
UNDEFINED_SLOT = Rule(
    "undefined-slot",
    "error",
    "The header declares no such stack slot, constant or jump table.",
    """
    `%stack.N`, `%fixed-stack.N`, `%const.N` and `%jump-table.N` need an entry with `id: N` under
    `stack:`, `fixedStack:`, `constants:` and `jumpTable:`. A name after a slot's number must be its own.
    """,
    "$r2d = LG %stack.0, 0, $noreg",
)
UNDEFINED_GLOBAL = Rule(
    "undefined-global",
    "error",
    "The embedded IR has no global of this name.",
    "Declare it in the IR at the top of the file, or write `&name` for a symbol that needs no IR.",
    "$r2d = LARL @g",
)
UNDEFINED_IR_NAME = Rule(
    "undefined-ir-name",
    "error",
    "The embedded IR has no such value, block or metadata node.",
    """
    `%ir.name`, `%ir-block.name`, the name in `bb.0.name` and `!N` all refer to the IR. When the IR is
    removed from a test, they must go too.
    """,
    """
    liveins: $r2d
    $r2d = LG $r2d, 0, $noreg :: (load (s64) from %ir.p)
    """,
)
REDEFINITION = Rule(
    "redefinition",
    "error",
    "Two things have the same name or number.",
    "Functions, blocks, and the entries of each list in the header must differ in name or `id`.",
    """
    bb.0:
    bb.0:
    """,
)
INVALID_LITERAL = Rule(
    "invalid-literal",
    "error",
    "A number, type or constant is outside what MIR can hold.",
    """
    Immediates have 64 bits, alignments are powers of two, a type has at most 65,535 bits and as many
    lanes. A floating-point constant must be exact in its format; LLVM 23 rounds a decimal one, if it is
    neither too large nor too small.
    """,
    "$r2d = LGHI 18446744073709551616",
)
INVALID_OPERAND = Rule(
    "invalid-operand",
    "error",
    "The parts of an operand do not go together.",
    """
    Only virtual registers take a class or a subregister index. `killed` is for uses and `dead` for
    definitions. A load is `from` its address, a store `into` it, and an access that does both is `on` it.
    """,
    "killed $r2d = LGHI 1",
)
MISSING_IMPLICIT_OPERAND = Rule(
    "missing-implicit-operand",
    "error",
    "An instruction does not list a register that its opcode always reads or writes.",
    "MIR spells out every implicit operand. Only calls and variadic instructions are exempt.",
    """
    liveins: $r2d
    $r2d = AGHI $r2d, 1
    """,
)
MISSING_REGISTER_CLASS = Rule(
    "missing-register-class",
    "error",
    "A virtual register has no class or bank, or a generic one is defined without its type.",
    """
    Give the class where the register is defined, as in `%0:gr64bit`, or under `registers:`. It must be
    a class that the allocator can use. A generic register has a bank or `_`, and a type: `%0:_(s64)`.
    """,
    "%0 = LGHI 1",
)
CONFLICTING_REGISTER_CLASS = Rule(
    "conflicting-register-class",
    "error",
    "A virtual register is given two different classes, banks or types.",
    "A register keeps one of each for the whole function. To change it, `COPY` to a new register.",
    """
    %0:gr64bit = LGHI 1
    $r2d = COPY %0:addr64bit
    """,
)
OPERAND_TIE = Rule(
    "operand-tie",
    "error",
    "Two operands that must be the same register are not, or a `tied-def` is wrong.",
    """
    A two-address instruction writes its result over one of its inputs, so after register allocation
    both are the same register. `(tied-def N)` on a use names the definition, counting from 0.
    """,
    """
    liveins: $r2d, $r3d
    $r2d = AGHI $r3d, 1, implicit-def $cc
    """,
)
