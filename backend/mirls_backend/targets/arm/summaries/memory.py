"""Loads and stores of the general registers."""

_LIST = " | updated_base = base registers"
_STATUS = (
    "if it still has exclusive access (store-conditional); `status` is 0 if it succeeds, and 1 if it fails"
)
_UNPRIVILEGED = ", as an unprivileged access; post-index: an offset is then applied to the base"
_LINKED = "it marks the address for exclusive access (load-linked)"
_COPROCESSOR = " | coprocessor CRd:coprocessor_register offset"

FAMILIES = {
    "LDR<loaded>T[ir]": f"loads <loaded> from the base<loaded.1>{_UNPRIVILEGED}",
    "STR<stored>T[ir]": f"stores <stored> at the base{_UNPRIVILEGED}",
    "LDR<loaded><unprivileged><mode>": "loads <loaded> from <mode><loaded.1><unprivileged><mode.1>",
    "STR<stored><unprivileged><mode>": "stores <stored> at <mode><unprivileged><mode.1>",
    "STRD<mode>": "stores a doubleword, the pair {t} and {t2}, at <mode><mode.1>",
    "LOADDUAL": "loads a doubleword, into a pair of registers, from the base plus an offset",
    "STOREDUAL": "stores a doubleword, the pair {t}, at the base plus an offset",
    "LDRpci_pic": "loads the literal `symbol`, and adds the PC at `label` to it | symbol label",
    "LDR_postidx": "loads a word from the base; post-index: 4 is then added to the base, "
    "which is written back | result:=Rt updated_base = base",
    "STR<stored>[ir]?_preidx": "stores <stored> at the base plus an offset; pre-index: "
    "that address is written back to the base",
    "PICLDR<loaded>": "loads <loaded> from the base plus the PC at `label`<loaded.1> | label",
    "PICSTR<stored>": "stores <stored> at the base plus the PC at `label`",
    "PL<hinted><mode>": "prefetches <hinted> at <mode>",
    "LDM<run><updating>": "loads multiple registers, the list `registers`, from consecutive words "
    f"<run><updating>{_LIST}",
    "STM<run><updating>": "stores multiple registers, the list `registers`, "
    f"at consecutive words <run><updating>{_LIST}",
    "LDMIA_RET": "pops the list `registers` from the base, which is written back, and returns by loading "
    f"the PC{_LIST}",
    "sysLDM<run><updating>": "loads the list `registers` of user mode, or returns from an exception if it "
    "has the PC, "
    f"from words <run><updating>{_LIST}",
    "sysSTM<run><updating>": f"stores the list `registers` of user mode at words <run><updating>{_LIST}",
    "PUSH": "pushes the list `registers` on the stack, and lowers `$sp` | registers",
    "POP": "pops the list `registers` off the stack, and raises `$sp` | registers",
    "POP_RET": "pops the list `registers` off the stack, and returns by loading the PC | registers",
    "LDREX<loaded>": f"loads <loaded> from memory<loaded.1>; {_LINKED}",
    "LDAEX<loaded>": f"loads <loaded> from the base, with acquire ordering<loaded.1>; {_LINKED}",
    "LDA<loaded>": "loads <loaded> from the base, with acquire ordering<loaded.1>",
    "STL<stored>": "stores <stored> at the base, with release ordering",
    "STREX<stored>": f"stores <stored> in memory, {_STATUS} | status =",
    "STLEX<stored>": f"stores <stored> at the base, with release ordering, {_STATUS} | status =",
    "STREXD": f"stores a doubleword, a pair of registers, at the base, {_STATUS} | status = Rt Rt2",
    "STLEXD": f"stores a doubleword, a pair of registers, at the base, with release ordering, {_STATUS} "
    "| status = Rt Rt2",
    "CLREX": "clears this core's exclusive monitor, so that a pending store-exclusive fails",
    "SWP": "atomically swaps {t2:new} with the word at the base, and gives its old value",
    "SWPB": "atomically swaps the low byte of {t2:new} with the byte at the base, and gives its old value",
    "CMP_SWAP_<bits>": "atomically compares the <bits> bits at `address` with `expected`, "
    "stores `new` if they are equal, and gives the old value | result:=Rd scratch = address:pointer expected "
    "new",
    "MEMCPY": "copies `words` words from `source` to `destination`, and advances both "
    "| updated_destination:updated updated_source:updated = destination:pointer source:pointer words:value",
    "COPY_STRUCT_BYVAL_I32": "copies `size` bytes of an argument that is passed by value from `source` to "
    "`destination` | destination:pointer source:pointer size alignment",
    r"LDC2?L?_\w+": f"loads a register of a coprocessor from memory{_COPROCESSOR}",
    r"STC2?L?_\w+": f"stores a register of a coprocessor to memory{_COPROCESSOR}",
}
