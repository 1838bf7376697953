"""Loads, stores and atomics of general and single vector registers."""

_UNSCALED = "the base plus an unscaled, signed byte offset"
_ACQUIRE, _RELEASE = "with acquire ordering", "with release ordering"
_WEAKER = "with acquire ordering of the weaker RCpc kind"
_STATUS = "; `status` is 0 if it succeeds, and 1 if it fails | status ="
_SWAP = (
    "atomically compares the %s at the base with `Rs`, stores `Rt` if they are equal, "
    "and gives the old value (compare and swap)%s | Rs:expected Rt:new"
)
_CHECKED = " if the checks for a translation table's entry pass (read-check-write), and sets the flags"
_BOTH = " | result:=Rt second_result:=Rt2 = Rt:operand Rt2:operand"
_COPY = (
    " | updated_destination:updated updated_source:updated updated_size:updated = destination source:origin "
    "size"
)
_SET = " | updated_destination:updated updated_size:updated = destination size value"
_MANNER = "(?:R?T|WT)?(?:[RW]?N)?"

TRANSFERS = {
    "LDR<loaded><mode>": "loads <loaded> from <mode><loaded.1><mode.1>",
    "STR<stored><mode>": "stores <stored> at <mode><mode.1>",
    "LDUR<loaded>i": f"loads <loaded> from {_UNSCALED}<loaded.1>",
    "STUR<stored>i": f"stores <stored> at {_UNSCALED}",
    "LD<unprivileged>P<pair><mode>": "loads a pair of <pair> from <mode><pair.1><unprivileged><mode.1>",
    "ST<unprivileged>P<pair><mode>": "stores a pair of <pair>, {t} and then {t2}, "
    "at <mode><unprivileged><mode.1>",
    "LD<unprivileged>NP<pair><mode>": "loads a pair of <pair> from <mode><unprivileged>, "
    "with a non-temporal hint",
    "ST<unprivileged>NP<pair><mode>": "stores a pair of <pair>, {t} and then {t2}, at <mode><unprivileged>, "
    "with a non-temporal hint",
    "LDTR<loaded>i": f"loads <loaded> from {_UNSCALED}<loaded.1>, as an unprivileged access",
    "STTR<stored>i": f"stores <stored> at {_UNSCALED}, as an unprivileged access",
    "PRFM<mode>": "prefetches memory at <mode>",
    "PRFUMi": f"prefetches memory at {_UNSCALED}",
    "RPRFM": "prefetches a range of memory that starts at the base, and that {m:range} describes",
    "LDRA<key>indexed": "authenticates the base with data key <key>, and loads 64 bits from it plus an "
    "offset",
    "LDRA<key>writeback": "authenticates the base with data key <key>, and loads 64 bits from it plus an "
    "offset; pre-index: that address is written back to the base",
    "LD64B": "loads 64 bytes from the base into eight registers, as one atomic access",
    "ST64B": "stores the eight registers {t} at the base, as one atomic access of 64 bytes",
    "ST64BV0?": "stores the eight registers {t} at the base, as one atomic access of 64 bytes, "
    "and gives the device's status",
}

ATOMICS = {
    "LDAR<loaded>": f"loads <loaded> from the base, {_ACQUIRE}<loaded.1>",
    "LDAPR<loaded>": f"loads <loaded> from the base, {_WEAKER}<loaded.1>",
    "LDAPR<loaded>post": f"loads <loaded> from the base, {_WEAKER}; post-index: the base then moves past it",
    "LDAPUR<loaded>i": f"loads <loaded> from {_UNSCALED}, {_WEAKER}<loaded.1>",
    "LDLAR<loaded>": f"loads <loaded> from the base, {_ACQUIRE} within a limited ordering region<loaded.1>",
    "STLR<stored>": f"stores <stored> at the base, {_RELEASE}",
    "STLR<stored>pre": f"stores <stored> just below the base, {_RELEASE}; pre-index: that address is written "
    "back",
    "STLUR<stored>i": f"stores <stored> at {_UNSCALED}, {_RELEASE}",
    "STLLR<stored>": f"stores <stored> at the base, {_RELEASE} within a limited ordering region",
    "LDIAPP<pair>": f"loads an ordered pair of <pair> from the base, {_WEAKER}",
    "LDIAPP<pair>post": f"loads an ordered pair of <pair> from the base, {_WEAKER}; "
    "post-index: the base then moves past them",
    "STILP<pair>": f"stores an ordered pair of <pair>, {{t}} and {{t2}}, at the base, {_RELEASE}",
    "STILP<pair>pre": f"stores an ordered pair of <pair>, {{t}} and {{t2}}, just below the base, {_RELEASE}; "
    "pre-index: that address is written back",
    "LDAPi": f"loads a pair of 64-bit registers from the base, {_ACQUIRE}",
    "LDAPPi": f"loads a pair of 64-bit registers from the base, {_WEAKER}",
    "STLPi": f"stores a pair of 64-bit registers, {{t}} and {{t2}}, at the base, {_RELEASE}",
    "LDAP1": f"loads the 64-bit lane `lane` of {{d}} from the base, {_WEAKER}, and keeps the other lane",
    "STL1": f"stores the 64-bit lane `lane` of {{t}} at the base, {_RELEASE}",
    "LD<acquire><unprivileged>XR<loaded>r?": "loads <loaded> from the base<acquire><unprivileged><loaded.1>; "
    "it marks the address for exclusive access (load-linked)",
    "LD<acquire>XP<pair>": "loads a pair of <pair> from the base<acquire>; "
    "it marks the address for exclusive access (load-linked)",
    "ST<release><unprivileged>XR<stored>r?": "stores <stored> at the base<release><unprivileged>, "
    f"if it still has exclusive access (store-conditional){_STATUS}",
    "ST<release>XP<pair>": "stores a pair of <pair>, {t} and {t2}, at the base<release>, "
    f"if it still has exclusive access (store-conditional){_STATUS}",
    "CLREX": "clears this core's exclusive monitor, so that a pending store-exclusive fails",
    "LD<unprivileged><update><order><size>": "atomically <update> the <size> at the base, "
    "and gives its old value<order><unprivileged>",
    "SWP<unprivileged><order><size>": "atomically swaps {s:new} with the <size> at the base, "
    "and gives its old value<order><unprivileged>",
    "CAS<order><unprivileged><size>": _SWAP % ("<size>", "<order><unprivileged>"),
    "CASP<order><unprivileged><r>": _SWAP % ("pair of <r>-bit values", "<order><unprivileged>"),
    "LDCLRP<order>": "atomically clears the bits of `Rt` and `Rt2` in the 128 bits at the base, "
    f"and gives the old value<order>{_BOTH}",
    "LDSETP<order>": "atomically sets the bits of `Rt` and `Rt2` in the 128 bits at the base, "
    f"and gives the old value<order>{_BOTH}",
    "SWPP<order>": f"atomically swaps `Rt` and `Rt2` with the 128 bits at the base<order>{_BOTH}",
    "LDF<float_update><order><f>": "atomically replaces the <f> float at the base with <float_update> of it "
    "and {s:operand}, and gives the old value<order>",
    "LDBF<float_update><order>": "atomically replaces the bfloat16 at the base with <float_update> of it and "
    "{s:operand}, and gives the old value<order>",
    "STF<float_update><order><f>": "atomically replaces the <f> float at the base with <float_update> of it "
    "and {s:operand}<order>",
    "STBF<float_update><order>": "atomically replaces the bfloat16 at the base with <float_update> of it and "
    "{s:operand}<order>",
    "RCWS?CAS<order>": _SWAP % ("64 bits", f"<order>,{_CHECKED}"),
    "RCWS?CASP<order>": _SWAP % ("128 bits", f"<order>,{_CHECKED}"),
    "RCW<update>S?<order>": f"atomically <update> the 64 bits at the base<order>,{_CHECKED}",
    "RCWSWPS?<order>": f"atomically swaps {{s:new}} with the 64 bits at the base<order>,{_CHECKED}",
    "RCWCLRS?P<order>": "atomically clears the bits of `Rt` and `Rt2` in the 128 bits at the "
    f"base<order>,{_CHECKED}{_BOTH}",
    "RCWSETS?P<order>": "atomically sets the bits of `Rt` and `Rt2` in the 128 bits at the "
    f"base<order>,{_CHECKED}{_BOTH}",
    "RCWSWPS?P<order>": "atomically swaps `Rt` and `Rt2` with the 128 bits at the "
    f"base<order>,{_CHECKED}{_BOTH}",
    r"CMP_SWAP_128\w*": "atomically compares the 128 bits at `address` with the expected pair, "
    "stores the new pair if they are equal, and gives the old value | low:=RdLo high:=RdHi scratch = "
    "address:pointer expected_low:expected expected_high:expected new_low:new new_high:new",
    "CMP_SWAP_<entry>": "atomically compares the <entry> bits at `address` with `expected`, "
    "stores `new` if they are equal, and gives the old value | result:=Rd scratch = address:pointer expected "
    "new",
}

BLOCKS = {
    f"CPYF<stage>{_MANNER}": "does <stage> of a forward-only memory copy (`memcpy`), "
    f"and updates its registers{_COPY}",
    f"CPY<stage>{_MANNER}": "does <stage> of a memory copy whose ends may overlap (`memmove`), "
    f"and updates its registers{_COPY}",
    "SET<stage>T?N?": "does <stage> of filling memory with a byte (`memset`), "
    f"and updates its registers{_SET}",
    "(MOPS)?SETG<stage>T?N?": "does <stage> of filling memory with a byte and setting its allocation tags, "
    f"and updates its registers{_SET}",
    "SETGO<stage>T?N?": "does <stage> of setting only the allocation tags of memory, "
    f"and updates its registers{_SET}",
    "MOPSMemoryCopyPseudo": f"copies `size` bytes from `source` to `destination` (`memcpy`){_COPY}",
    "MOPSMemoryMovePseudo": "copies `size` bytes from `source` to `destination`, "
    f"which may overlap (`memmove`){_COPY}",
    "MOPSMemorySetPseudo": f"fills `size` bytes at `destination` with the byte `value` (`memset`){_SET}",
    "MOPSMemorySetTaggingPseudo": "fills `size` bytes at `destination` with the byte `value`, "
    f"and sets their allocation tags{_SET}",
}

TAGS = {
    "IRG(stack)?": "inserts a random memory tag into the pointer {n:pointer}, "
    "other than those in {m:excluded}",
    "GMI": "adds the memory tag of the pointer {n:pointer} to the mask of excluded tags {m:excluded}",
    "ADDG": "adds `imm` granules of 16 bytes to the pointer {n:pointer}, and `tag offset` to its memory tag",
    "SUBG": "subtracts `imm` granules of 16 bytes from the pointer {n:pointer}, and adds `tag offset` to its "
    "memory tag",
    "SUBP<flags>": "subtracts the pointer {m:subtrahend} from {n:minuend}, ignoring their tags<flags>",
    "TAGPstack": "computes the address of the stack slot `slot`, with the memory tag of `Rm` plus `tag "
    "offset` | slot:pointer imm Rm:tag",
    "LDG": "loads the allocation tag of the granule at the base plus an offset, and inserts it into the "
    "pointer {d}",
    "LDGM": "loads the allocation tags of a block of memory at the base",
    "STGM": "stores the allocation tags in {t} for a block of memory at the base",
    "STZGM": "stores the allocation tag in {t} for a block of memory at the base, and zeroes its data",
    "STGP<mode>": "stores the pair {t} and {t2}, and the base's memory tag, at <mode><mode.1>",
    "ST<zeroing><granules>G<mode>": "stores the memory tag of {t:tag} for <granules> at "
    "<mode><zeroing><mode.1>",
    "ST<zeroing>Gloop(_wback)?": "stores the base's memory tag for `size` bytes from the base on<zeroing> "
    "| scratch end:updated = size",
}
