"""Fences, control registers, and what an operating system uses."""

_CSR = "old_csr csr written: reads the control and status register {csr}, and atomically"
_MAYBE = "is a may-be-operation: unless an extension gives it a meaning, it"

FAMILIES = {
    "FENCE": "predecessors successors: is a memory barrier: it orders the earlier accesses of the kinds in"
    " {predecessors} before the later ones in {successors}",
    "FENCE_TSO": ": is a memory barrier that orders all loads and stores, except an earlier store with a"
    " later load",
    "FENCE_I": ": makes this hart's instruction fetches see its earlier stores",
    "CSRRWI?": f"{_CSR} writes {{written}} to it",
    "CSRRSI?": f"{_CSR} sets the bits that are 1 in {{written}}",
    "CSRRCI?": f"{_CSR} clears the bits that are 1 in {{written}}",
    "ECALL": ": makes a system call: it traps to the execution environment",
    "EBREAK": ": traps to the debugger, as a breakpoint",
    "UNIMP": ": traps, as an illegal instruction",
    "MRET": "*: returns from a trap in machine mode, to the address in `mepc`",
    "SRET": "*: returns from a trap in supervisor mode, to the address in `sepc`",
    "MNRET": ": returns from a non-maskable interrupt, to the address in `mnepc`",
    "DRET": "*: returns from debug mode, to the address in `dpc`",
    "WFI": "*: waits for an interrupt",
    "WRS_NTO": ": waits, with no timeout, for a store to the address that `lr` has reserved",
    "WRS_STO": ": waits, with a short timeout, for a store to the address that `lr` has reserved",
    "SCTRCLR": ": clears the records of control transfers",
    "SFENCE_VMA": "address space: makes address translation see earlier writes to page tables, by flushing"
    " the TLB",
    "HFENCE_VVMA": "address space: makes a guest's own address translation see earlier writes to its page"
    " tables",
    "HFENCE_GVMA": "address space: makes the translation of guests' physical addresses see earlier writes to"
    " page tables",
    "SINVAL_VMA|HINVAL_[GV]VMA": "address space: invalidates cached address translations, and orders nothing",
    "SFENCE_W_INVAL": "*: orders earlier stores before later invalidations of address translations",
    "SFENCE_INVAL_IR": "*: orders earlier invalidations of address translations before later reads of page"
    " tables",
    "HLV_<size>": "loaded base: loads a {size} from {base} as the guest of a hypervisor would",
    "HLV_<size>U": "loaded base: loads a {size} from {base} as the guest of a hypervisor would, and"
    " zero-extends it",
    "HLVX_<size>U": "loaded base: loads a {size} from a guest's executable memory at {base}, and"
    " zero-extends it",
    "HSV_<size>": "value base: stores a {size} at {base} as the guest of a hypervisor would",
    "CBO_CLEAN": "base: writes back the cache block at {base}",
    "CBO_FLUSH": "base: writes back and invalidates the cache block at {base}",
    "CBO_INVAL": "base: invalidates the cache block at {base}",
    "CBO_ZERO": "base: stores zeros to the whole cache block at {base}",
    "PREFETCH_I": "base displacement: prefetches the cache block at `base` + `displacement`, for"
    " instructions",
    "PREFETCH_R": "base displacement: prefetches the cache block at `base` + `displacement`, for reading",
    "PREFETCH_W": "base displacement: prefetches the cache block at `base` + `displacement`, for writing",
    "SSPUSH": "source: pushes the return address in {source} on the shadow stack",
    "SSPOPCHK": "source: pops the shadow stack, and traps unless that gives the return address in {source}",
    "SSRDP": "rd: reads the shadow stack pointer",
    r"MOP_?R_?\d+": f"rd source: {_MAYBE} gives zero",
    r"MOP_?RR_?\d": f"rd rs1 rs2: {_MAYBE} gives zero",
    r"C_MOP_?\d+": f": {_MAYBE} does nothing",
}
