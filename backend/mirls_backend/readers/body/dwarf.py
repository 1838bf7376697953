"""The names that a `!DIExpression` may hold."""

_STANDARD = """
    abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor eq ge gt le lt ne
    dup drop over pick rot swap nop bra skip call2 call4 call_ref
    addr addrx consts constu constx const_type fbreg regx bregx regval_type call_frame_cfa
    deref deref_size deref_type xderef xderef_size xderef_type form_tls_address push_object_address
    piece bit_piece stack_value implicit_value implicit_pointer entry_value convert reinterpret
"""
_BY_VENDOR = {
    "LLVM": "arg convert entry_value extract_bits_sext extract_bits_zext fragment implicit_pointer "
    "tag_offset user",
    "GNU": "addr_index const_index entry_value implicit_pointer push_tls_address",
    "HP": "fltconst4 fltconst8 is_value mod_range unmod_range tls",
    "WASM": "location location_int",
    "APPLE": "uninit",
    "INTEL": "bit_piece",
    "PGI": "omp_thread_num",
}
_OPERATIONS = (
    *_STANDARD.split(),
    *(f"{family}{number}" for family in ("lit", "reg", "breg") for number in range(32)),
    *(f"const{size}{sign}" for size in (1, 2, 4, 8) for sign in "su"),
    *(f"{vendor}_{name}" for vendor, names in _BY_VENDOR.items() for name in names.split()),
)
_ENCODINGS = """
    signed unsigned signed_char unsigned_char signed_fixed unsigned_fixed address boolean
    float complex_float imaginary_float decimal_float packed_decimal numeric_string edited ASCII UCS UTF
    HP_complex_float HP_complex_float128 HP_float128 HP_floathpintel
    HP_imaginary_float90 HP_imaginary_float128
"""

DWARF_NAMES = frozenset((
    *(f"DW_OP_{name}" for name in _OPERATIONS), *(f"DW_ATE_{name}" for name in _ENCODINGS.split())
))  # fmt: skip
