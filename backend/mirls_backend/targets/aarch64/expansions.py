"""What AArch64's pseudos become."""

from mirls_backend.facets.layouts import by_name
from mirls_backend.tables import Opcode, Subtarget
from mirls_backend.targets.aarch64.elements import real_opcode

_CHECKED = "with the discriminator in a scratch register"
_ROWS = (
    (r"MOVi(32|64)imm", "the shortest sequence of `MOVZ`, `MOVN`, `ORR` and `MOVK` that makes the constant"),
    (r"MOVaddr(BA|CP|EXT|JT|TLS)?", "`ADRP` and `ADDXri`"),
    (r"LOADgot", "`ADRP` and a load, or one literal load in the tiny code model"),
    (r"RET_ReallyLR", "`RET $lr`"),
    (r"TCRETURNdi", "`B`, after the epilogue"),
    (r"TCRETURNri\w*", "`BR`, after the epilogue"),
    (r"ADJCALLSTACK\w+", "nothing if the frame reserves room for calls, or else a change of `$sp`"),
    (r"FMOV[HSD]0", "a `MOVI` of zero, or an `FMOV` from the zero register"),
    (r"F128CSEL", "a branch and a `PHI`"),
    (r"MOVbaseTLS", "`MRS` of the thread pointer"),
    (r"MOVMCSym", "`MOVZ` and `MOVK`"),
    (r"ADDlowTLS", "`ADDXri`"),
    (r"TLSDESC_CALLSEQ", "`ADRP`, a load, an add and `BLR`"),
    (r"TLSDESC_AUTH_CALLSEQ", "`ADRP`, a load, an add and `BLRAA`"),
    (r"TLSDESCCALL", "the directive `.tlsdesccall`"),
    (r"BLRNoIP|BLR_X16", "`BLR`"),
    (r"BLR_BTI", "a call and `bti j`, in a bundle"),
    (r"BLRA?_RVMARKER", "the call, the marker `mov x29, x29` if it is asked for, and a call of the runtime"),
    (r"JumpTableDest\d+", "`ADR`, a load of the entry, and an add"),
    (r"BR_JumpTable", "a check of the index in `$x16`, a load of the entry, an add and `BR`"),
    (r"CMP_SWAP_\w+", "a loop around a load-exclusive and a store-exclusive"),
    (r"CATCHRET", "`RET`, with the address to continue at in `$x0`"),
    (r"CLEANUPRET", "`RET`"),
    (r"BSPv\w+", "`BSL`, `BIT` or `BIF`, by which source shares the result's register"),
    (r"AESMCrrTied", "`AESMCrr`"),
    (r"AESIMCrrTied", "`AESIMCrr`"),
    (r"CB[WX]Pr[ri]|CB[BH]AssertExt", "the compare-and-branch of that condition, with its operands adjusted"),
    (r"MRS_FP[CS]R", "`MRS`"),
    (r"MSR_FP[CSM]R", "`MSR`"),
    (r"MSRpstatePseudo", "`smstart` or `smstop`, with a branch around it if it is conditional"),
    (r"MOPSMemoryCopyPseudo", "`CPYFP`, `CPYFM` and `CPYFE`"),
    (r"MOPSMemoryMovePseudo", "`CPYP`, `CPYM` and `CPYE`"),
    (r"MOPSMemorySetPseudo", "`SETP`, `SETM` and `SETE`"),
    (r"MOPSMemorySetTaggingPseudo", "`SETGP`, `SETGM` and `MOPSSETGE`"),
    (r"STGloop\w*", "a loop around `ST2GPostIndex`"),
    (r"STZGloop\w*", "a loop around `STZ2GPostIndex`"),
    (r"IRGstack", "`IRG`"),
    (r"TAGPstack", "`ADDG` or `SUBG`"),
    (r"BLRA", f"`BLRAA` or one of its kin, {_CHECKED}"),
    (r"BRA|AUTH_TCRETURN\w*", f"`BRAA` or one of its kin, {_CHECKED}"),
    (r"AUT(x16x17|xMxN)?", "`AUTIA` or one of its kin, and a check of the result where that is needed"),
    (r"AUTPAC", "an authentication, a check of its result where that is needed, and a signing"),
    (r"PAC", f"`PACIA` or one of its kin, {_CHECKED}"),
    (r"PAUTH_PROLOGUE", "`PACIASP` or one of its kin, with its unwind directive"),
    (r"PAUTH_EPILOGUE", "`AUTIASP` or one of its kin, or a part of `RETAA`"),
    (r"PAUTH_BLEND", "a move and `MOVK`"),
    (r"EMITBKEY", "the directive `.cfi_b_key_frame`"),
    (r"EMITMTETAGGED", "the directive `.cfi_mte_tagged_frame`"),
    (r"SEH_\w+", "a `.seh_` directive, and no code"),
    (r"HOM_(Pro|Epi)log", "a call of a shared helper, or plain pairs of stores or loads"),
    (r"PROBED_STACKALLOC\w*", "changes of `$sp` with an access to each page, in a loop if need be"),
    (r"HWASAN_CHECK\w+", "a call of an outlined check"),
    (r"KCFI_CHECK", "a load of the hash, a comparison, and a branch around `BRK`"),
    (r"SpeculationBarrierISBDSBEndBB", "`dsb sy` and `isb`"),
    (r"SpeculationBarrierSBEndBB", "`SB`"),
    (r"StoreSwiftAsyncContext", "`STRXui`, after signing on arm64e"),
    (r"COALESCER_BARRIER\w+|(InOutZAUse|Requires\w+Save|SMEStateAlloc)Pseudo", "nothing"),
    (r"PTEST_PP_\w+", "`PTEST_PP`, unless an earlier instruction has set the same flags"),
    (r"LDR_(ZZ+|PP)XI\w*", "one load for each register"),
    (r"STR_(ZZ+|PP)XI\w*", "one store for each register"),
    (r"FORM_TRANSPOSED\w+", "copies, where the registers are not in place already"),
    (r"EXT_ZZI_CONSTRUCTIVE", "`EXT_ZZI`, after a `MOVPRFX` if the result is in another register"),
    (r"(EON|NAND|NOR)_ZZZ", "`BSL2N_ZZZZ` or `NBSL_ZZZZ`, after a `MOVPRFX` if need be"),
    (r"Allocate\w+Buffer", "a subtraction from `$sp`, or nothing if the buffer is not used"),
    (r"InitTPIDR2Obj", "stores to the block, or nothing if it is not used"),
    (r"GetSMESaveSize", "a call of `__arm_sme_state_size`, or zero if the buffer is not used"),
    (r"EntryPStateSM", "a call of `__arm_sme_state`, or nothing if the result is not used"),
    (r"LOADauthptrstatic", "`ADRP` and a load"),
    (r"LOADgotAUTH", "the address of the entry, a load and an authentication"),
    (r"LOADgotPAC", "`ADRP`, a load and a signing"),
    (r"MOVaddrPAC", "`ADRP`, an add and a signing"),
    (r"SpeculationSafeValue.", "an `AND` with the mask that tracks speculation, and `csdb` before its use"),
    (r"VG(Save|Restore)Pseudo", "a CFI directive"),
    (r"SPACE", "no instruction; it only counts toward the size of its block"),
    (r"(Restore|Commit)ZA\w*Pseudo", "a branch around a call"),
)


def _of_vector(opcode: Opcode, real: Opcode) -> str:
    name = opcode.name
    if name.endswith(("_UNDEF", "_ZERO")):
        swap = " or a twin with its sources in another order" * ("_ZPZZ" in name and "FLOGB" not in name)
        prefix = "that zeroes the inactive elements" if name.endswith("_ZERO") else "if it needs one"
        return f"`{real.name}`{swap}, after a `MOVPRFX` {prefix}"
    if "_ZI" in name:
        return f"`{real.name}`, after a `MOVPRFX` if the result is in another register"
    is_load = name.startswith("LD") and name.endswith(("Z_PSEUDO", "Z_IMM_PSEUDO"))
    return f"`{real.name}`{' or its strided twin, by its registers' if is_load else ''}"


def expansion(tables: Subtarget, opcode: Opcode) -> str:
    if not opcode.is_pseudo or opcode.is_pre_isel:
        return ""
    if opcode.name.endswith("rr") and tables.has_opcode(shifted := f"{opcode.name[:-1]}s"):
        return f"`{shifted}` with a shift of 0"
    real = real_opcode(tables, opcode)
    return _of_vector(opcode, real) if real else by_name(opcode, _ROWS) or ""
