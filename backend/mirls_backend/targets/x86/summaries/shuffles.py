"""What moves the elements of vectors: loads and stores, shuffles, blends, inserts and changes of width."""

_WHOLE = "mov<aligned><typed>:{0} movdq<aligned><typed>:{0}"
_BYPASS = "with a non-temporal hint to bypass the cache"
_SIGN_BITS = "whose element in {%s:sign-mask} has its sign bit set"
_VECTOR_ADDRESS = "at the base plus each scaled <e>-bit index"
_ROW = "row {b:row} of the AMX tile {a:tile}"


def _by_element(expression: str, template: str) -> dict[str, str]:
    """For an operation that has a `p` in front for integers, and ends in its type."""
    return {f"p{expression.replace('*', '<e>')} {expression.replace('*', '<fp>')}": template}


FAMILIES = {
    # Whole vectors.
    _WHOLE.format("v=v"): "copies (moves) the {bits}-bit vector {a}<typed>",
    _WHOLE.format("v=m"): "loads a {bits}-bit vector<typed> from <aligned> memory",
    _WHOLE.format("=mv"): "stores the {bits}-bit vector {b:stored}<typed> to <aligned> memory",
    "lddqu": "loads a {bits}-bit vector from possibly unaligned memory, in a way that suits a split cache"
    " line",
    "movntdqa": f"loads a {{bits}}-bit vector from aligned memory, {_BYPASS}",
    "movnt(dq|ps|pd)": f"stores the {{bits}}-bit vector {{b:stored}} to aligned memory, {_BYPASS}",
    "movntq": f"stores the MMX register {{b:stored}} to memory, {_BYPASS}",
    "movnt<fp>": f"stores the low <fp> element of {{b:stored}} to memory, {_BYPASS}",
    "movrs<e>": "loads {n} elements of <e> bits from memory, hinting that they are shared for reading",
    # Scalars and halves.
    "mov<fp>:v=m": "loads a scalar <fp> floating-point value from memory, and zeroes the rest of the"
    " register",
    "mov<fp>:=mv": "stores the scalar <fp> floating-point value {b:stored} to memory",
    "mov<fp>:v=vv": "moves the low <fp> element of {b} to the result",
    "mov<e>:v=g": "moves <e> bits from the general register {a} to a vector register, and zeroes any bits"
    " above them",
    "mov<e>:g=v": "moves the low <e> bits of the vector register {a} to a general register",
    "mov<e>:v=m": "loads <e> bits from memory into a vector register, and zeroes any bits above them",
    "mov<e>:=mv": "stores the low <e> bits of {b:stored} to memory",
    "mov<e>:v=v": "copies the low <e> bits of {a}, and zeroes any bits above them",
    "movdq2q": "moves the low 64 bits of {a} to an MMX register",
    "movq2dq": "moves the MMX register {a} to the low half of an SSE register, and zeroes the high half",
    "movlp[sd]:v=vm": "loads 64 bits from memory into the low half of a vector, and takes the high half from"
    " {a}",
    "movhp[sd]:v=vm": "loads 64 bits from memory into the high half of a vector, and takes the low half from"
    " {a}",
    "mov<half>p[sd]": "stores the <half> 64 bits of {b:stored} to memory",
    "movlhps": "joins two low halves: that of {a} stays low, and that of {b} becomes the high half",
    "movhlps": "joins two high halves: that of {b} becomes the low half, and that of {a} stays high",
    "movddup": "duplicates each even double-precision element of {a} into the odd one after it, in {bits}"
    " bits",
    "movsldup": "duplicates each even single-precision element of {a} into the odd one after it, in {bits}"
    " bits",
    "movshdup": "duplicates each odd single-precision element of {a} into the even one before it, in {bits}"
    " bits",
    # Masked and scattered accesses.
    "maskmov(q|dqu)": "stores the bytes of {a:stored} "
    + _SIGN_BITS % "b"
    + ", at the address in `$rdi` or `$edi`",
    **_by_element(
        "maskmov*:v=vm",
        "loads from memory those of {n} elements "
        + _SIGN_BITS % "a"
        + ", and zeroes the others (a masked load)",
    ),
    **_by_element(
        "maskmov*",
        "stores to memory those of the {n} elements of {c:stored} " + _SIGN_BITS % "b" + " (a masked store)",
    ),
    "p?gather<e><gathered>:vk=m": f"gathers {{n}} <gathered> from memory, {_VECTOR_ADDRESS};"
    " those whose bit in {mask} is clear are {rest}, and the mask ends up zero // {d2:spent}",
    "p?gather<e><gathered>": f"gathers {{n}} <gathered> from memory, {_VECTOR_ADDRESS}; it loads"
    f" those {_SIGN_BITS % 'c'}, takes the others from {{a:passthru}}, and zeroes the mask // {{d2:spent}}",
    "p?scatter<e><gathered>": "scatters {n} <gathered> of {b:stored} to memory,"
    f" {_VECTOR_ADDRESS}; it stores those whose bit in {{mask}} is set, and the mask ends up zero //"
    f" {{d:spent}}",
    "gatherpf<level><e><fp>": "prefetches into the <level>-level cache what a gather under {mask} would load",
    "scatterpf<level><e><fp>": "prefetches into the <level>-level cache what a scatter under {mask} would"
    " write",
    **_by_element(
        "compress*:=mv",
        "stores the elements of {b:stored} that {mask} selects next to each other in memory, {as}",
    ),
    **_by_element(
        "compress*",
        "compresses the elements of {a} that {mask} selects to the low end, {as}; the others are {rest}",
    ),
    **_by_element(
        "expand*",
        "expands the low elements of {a} to the places that {mask} selects, {as}; the others are {rest}",
    ),
    # Broadcasts.
    "pbroadcastm<e2>2<e>": "broadcasts the <e2>-bit mask {a}, zero-extended, to {n} elements of <e> bits",
    "pbroadcast<e>:v=[gm]": "broadcasts {a:scalar} to all {n} elements of <e> bits",
    "pbroadcast<e>": "broadcasts the low element of {a} to all {n} elements of <e> bits",
    "broadcasts<precision>:v=m": "loads a <precision> value from memory, and broadcasts it to every element"
    " of a {bits}-bit vector",
    "broadcasts<precision>": "broadcasts the low <precision> element of {a} to every element of a {bits}-bit"
    " vector",
    "broadcast<kind><part>:v=m": "loads <part> bits of <kind> data from memory, and broadcasts them to every"
    " part of a {bits}-bit vector",
    "broadcast<kind><part>": "broadcasts the low <part> bits of {a} to every part of a {bits}-bit vector",
    # Inserts and extracts.
    "pextr<e>:=.*": "extracts the <e>-bit element {c:lane} of {b}, and stores it to memory",
    "pextr<e>": "extracts the <e>-bit element {b:lane} of {a} to a general register, and zeroes any bits"
    " above it",
    "pinsr<e>": "inserts <e> bits, from {b:inserted}, as the element {c:lane} of {a:into}",
    "extractps:=.*": "extracts the single-precision element {c:lane} of {b}, and stores it to memory",
    "extractps": "extracts the single-precision element {b:lane} of {a} to a general register",
    "insertps": "inserts a single-precision element, from {b:inserted}, into {a:into}, and zeroes others, as"
    " {c:insertion} selects",
    "extract<kind><part>:=.*": "extracts the <part>-bit part {c:part} of the {bits}-bit <kind> vector {b},"
    " and stores it to memory",
    "extract<kind><part>": "extracts the <part>-bit part {b:part} of the {bits}-bit <kind> vector {a}",
    "insert<kind><part>": "inserts <part> bits, {b:inserted}, as the part {c:part} of the {bits}-bit <kind>"
    " vector {a:into}",
    "extrq:v=vii": "extracts {b:length} bits from position {c:bit} of the low half of {a}",
    "extrq": "extracts a bit field from the low half of {a}, with the length and position in {b}",
    "insertq:v=vvii": "inserts the low {c:length} bits of {b:inserted} at position {e:bit} of the low half of"
    " {a:into}",
    "insertq": "inserts a bit field from {b:inserted}, whose high half has the length and position, into"
    " {a:into}",
    "tilemovrow": f"copies {_ROW} to a vector",
    "tcvtrowd2ps": f"converts {_ROW} from 32-bit integers to single precision",
    "tcvtrowps2<format><half>": f"converts {_ROW} from single precision to <format>, each in the <half> half"
    f" of"
    " its element",
    # Widths.
    "pmovsx<e><e2>": "sign-extends {n} elements, the lowest of {a}, from <e> to <e2> bits",
    "pmovzx<e><e2>": "zero-extends {n} elements, the lowest of {a}, from <e> to <e2> bits",
    "pmov<narrowing><e><e2>:=mv": "narrows the {n} elements of {b:stored} from <e> to <e2> bits <narrowing>,"
    " and stores them to memory",
    "pmov<narrowing><e><e2>": "narrows the {n} elements of {a} from <e> to <e2> bits <narrowing>",
    "pack<sign>s<e><e2>": "packs the signed <e>-bit elements of {a} and then of {b}{lanes}, {n} of each, into"
    " <e2> bits with <sign> saturation",
    "pmovmsk<e> movmsk<fp>": "gathers the sign bits of the {n} elements of {a} into a mask in a general"
    " register",
    "pmov<e>2m": "gathers the sign bits of the {n} <e>-bit elements of {a} into a mask register",
    "pmovm2<e>": "sets each of {n} <e>-bit elements to all ones if its bit in the mask {a} is set, and"
    " otherwise to zero",
    # Shuffles.
    "punpck<half><e>(w|d|q|dq) unpck<half><fp>": "unpacks and interleaves the elements in the <half> halves"
    " of {a} and {b}{lanes}, {as}",
    "pshufb": "shuffles the bytes of the {bits}-bit {a:table}{lanes}, by the indices in {b:indices}; an index"
    " with its top bit set gives zero",
    "pshuf<e>": "shuffles the elements of {a}{lanes} into the order that {b:order} gives, {as}",
    "pshuf<half>w": "shuffles the four <half> 16-bit elements of {a}{lanes} into the order that {b:order}"
    " gives, and copies the other four",
    "shufps": "shuffles single-precision elements{lanes}: {c:pair-order} selects the low two from {a}, and"
    " the high two from {b}",
    "shufpd": "shuffles double-precision elements{lanes}: {c:pair-order} selects the low one from {a}, and"
    " the high one from {b}",
    "shuf<kind><part>": "shuffles 128-bit lanes: {c:lane-order} selects the low half of a {bits}-bit vector"
    " from {a}, and the high half from {b}",
    "perm2<kind>128": "permutes 128-bit lanes: {c:lane-pair} selects each half of the result from {a} or {b},"
    " or zeroes it",
    "permil<fp>:v=.i": "permutes (shuffles) the elements of {a}{lanes} into the order that {b:order} gives,"
    " {as}",
    "permil<fp>": "permutes (shuffles) the elements of {a:table}{lanes}, by the indices in {b:indices}, {as}",
    "permil2<fp>": "permutes the elements of {a:table} and {b:table}{lanes}, by the indices in {c:indices},"
    " {as}; {e:zeroing} may zero some",
    "perm<e>:v=.i perm<fp>:v=.i": "permutes (shuffles) the elements of {a}, across lanes and four at a time,"
    " into the order that {b:order} gives, {as}",
    "perm<e> perm<fp>": "permutes (shuffles) the elements of {b:table} across lanes, by the indices in"
    " {a:indices}, {as}",
    "permi2<e> permi2<fp>": "permutes the elements of two tables, {b:table} and then {c:table}, by the"
    " indices in {a:indices}, which it overwrites, {as}",
    "permt2<e> permt2<fp>": "permutes the elements of two tables, {a:table}, which it overwrites, and then"
    " {c:table}, by the indices in {b:indices}, {as}",
    "pperm": "permutes the bytes of {a:table} and {b:table}, and may invert, reverse or fill each, as"
    " {c:selector} says",
    "pswapd": "swaps the two 32-bit halves of {x}",
    "palignr": "concatenates {a} (high) and {b} (low){lanes}, and shifts them right by {c:byte-count} bytes,"
    " for a result of {bits} bits",
    "align<e>": "concatenates {a} (high) and {b} (low), and shifts them right by {c:element-count} elements,"
    " {as}",
    # Blends.
    **_by_element(
        "blendv*:v=..",
        "blends: it selects the elements of {b} whose element in `$xmm0` has its sign bit"
        " set, and otherwise those of {a}, {as}",
    ),
    **_by_element(
        "blendv*",
        "blends: it selects the elements of {b} " + _SIGN_BITS % "c" + ", and otherwise those of {a}, {as}",
    ),
    **_by_element(
        "blendm*",
        "blends: it selects the elements of {b} whose bit in {mask} is set, {as}; the others"
        " are {unselected}",
    ),
    **_by_element(
        "blend*",
        "blends: it selects the elements of {b} whose bit in {c:blend} is set, and otherwise"
        " those of {a}, {as}",
    ),
}
