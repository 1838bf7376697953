"""Integer arithmetic on vectors, operations on masks, and cryptography."""

_ALL_ONES = "and gives all ones where %s, and otherwise zero"
_MASK_BIT = "and sets a bit of a mask where %s"
_STRINGS = "compares the strings {a} and {b} in the way that {c:strings} selects, and sets the flags"
_EXPLICIT, _IMPLICIT = "their lengths are in `$eax` and `$edx`", "each ends at a null"
_INDEX, _MASK = "it puts an index in `$ecx`", "it puts a mask in `$xmm0`"
_ACCUMULATES = "to a 32-bit element of the {bits}-bit {a:accumulator}<saturating>"
_BY_SIGN = "left by a positive count in {b:counts}, and right by a negative one"

FAMILIES = {
    "padd<e>": "adds {a} and {b}, {as}, wrapping around",
    "psub<e>": "subtracts {b:subtrahend} from {a:minuend}, {as}, wrapping around",
    "padds<e>": "adds {a} and {b}, {as:signed}, with saturation",
    "paddus<e>": "adds {a} and {b}, {as:unsigned}, with saturation",
    "psubs<e>": "subtracts {b:subtrahend} from {a:minuend}, {as:signed}, with saturation",
    "psubus<e>": "subtracts {b:subtrahend} from {a:minuend}, {as:unsigned}, with saturation",
    "phadd<saturating><e>": "adds adjacent pairs of elements horizontally{lanes}, first those of {a} and then"
    " those of {b}, {as:signed}<saturating>",
    "phsub<saturating><e>": "subtracts each odd element from the even one before it (horizontally){lanes},"
    " first in {a} and then in {b}, {as:signed}<saturating>",
    "phadd<unsigned><e><e2>": "adds adjacent <unsigned> <e>-bit elements of {a} horizontally, into {n} sums"
    " of <e2> bits",
    "phsub<e><e2>": "subtracts each odd signed <e>-bit element of {a} from the even one before it, into {n}"
    " differences of <e2> bits",
    "pabs<e>": "takes the absolute value of {a}, {as:signed}",
    "psign<e>": "negates, zeroes or keeps each element of {a}, as that of {b} is negative, zero or positive,"
    " {as}",
    "pavg(us)?<e>": "averages {a} and {b}, rounding up, {as:unsigned}",
    "p<extreme><sign><e>": "takes the <extreme> of {a} and {b}, {as:<sign>}",
    "phminposuw": "finds the minimum of the 8 unsigned 16-bit elements of {a}, and gives it with its index",
    # Products.
    "pmull<e>": "multiplies {a:factor} by {b:factor}, {as}, and keeps the low half of each product",
    "pmulh<unsigned><e>": "multiplies {a:factor} by {b:factor}, {as:<unsigned>}, and keeps the high half of"
    " each product",
    "pmulhrs<e>": "multiplies {a:factor} by {b:factor}, {as:signed}, and shifts each product right by 15,"
    " rounding",
    "pmulhr<e>": "multiplies {a:factor} by {b:factor}, {as:signed}, and keeps the rounded high half of each"
    " product",
    "pmul<unsigned>d<e>": "multiplies the even <unsigned> 32-bit elements of {a:factor} and {b:factor}, into"
    " full 64-bit products that fill {bits} bits",
    "pmaddw<e>": "multiplies the signed 16-bit elements of {a:factor} and {b:factor}, and adds adjacent"
    " products into {n} sums of 32 bits",
    "pmaddubs<e>": "multiplies the unsigned bytes of {a:factor} by the signed bytes of {b:factor}, and adds"
    " adjacent products into {n} signed 16-bit sums, with saturation",
    "pmadd52<half>u<e>": "multiplies the unsigned low 52 bits of the {n} elements of {b:factor} and"
    " {c:factor}, and adds the <half> 52 bits of each product to a 64-bit element of {a:accumulator}",
    "pdpb<sign><sign2>d<saturating>": "multiplies the <sign> bytes of {b:factor} by the <sign2> bytes of"
    " {c:factor}, and adds each dot product of four " + _ACCUMULATES,
    "pdpw<sign><sign2>d<saturating>": "multiplies the <sign> 16-bit elements of {b:factor} by the <sign2>"
    " ones of {c:factor}, and adds each dot product of two " + _ACCUMULATES,
    "p4dpwssd<saturating>": "multiplies the signed 16-bit pairs of four registers, from {b:block}, by pairs"
    " in memory, and adds each dot product " + _ACCUMULATES,
    "pmacs<saturating>(ww|dd)": "multiplies the signed elements of {a:factor} and {b:factor}, and adds those"
    " of {c:addend}<saturating>",
    "pmacs<saturating>wd": "multiplies the odd signed 16-bit elements of {a:factor} and {b:factor}, and adds"
    " the 32-bit elements of {c:addend}<saturating>",
    "pmacs<saturating>dq<half>": "multiplies the signed <half> halves of the 64-bit elements of {a:factor}"
    " and {b:factor}, and adds those elements of {c:addend}<saturating>",
    "pmadcs<saturating>wd": "multiplies the signed 16-bit elements of {a:factor} and {b:factor}, and adds"
    " adjacent products and the 32-bit elements of {c:addend}<saturating>",
    "psadbw": "sums the absolute differences of the unsigned bytes of {a} and {b}, for each 64 of their"
    " {bits} bits",
    "mpsadbw": "sums the absolute differences between 4 unsigned bytes of {b} and 8 sliding windows of {a},"
    " which {c:windows} selects, in each 128 of their {bits} bits",
    "dbpsadbw": "sums the absolute differences between groups of 4 unsigned bytes of {a}, and of {b} with its"
    " 32-bit elements shuffled by {c:order-of-second}, into {bits} bits of 16-bit sums",
    # Bits.
    "p<bitwise>": "computes the {bits}-bit bitwise <bitwise>",
    "p<bitwise><e>": "computes the bitwise <bitwise>, {as}",
    "pternlog<e>": "computes any bitwise (ternary logic) function of {a}, {b} and {c}, whose truth table is"
    " {e:truth-table}, {as}",
    "pcmov": "selects each of {bits} bits from {a} where {c:selector} has a 1, and otherwise from {b}",
    "popcnt<e>": "counts the set bits (the population count) in each element of {a}, {as}",
    "plzcnt<e>": "counts the leading zero bits in each element of {a}, {as}",
    "bitrev<e>": "reverses the bits in each element of {a}, {as}",
    "bmacx?or16x16x16": "multiplies {b:factor} and {c:factor} as 16 by 16 matrices of bits, and accumulates"
    " that into {a:accumulator}",
    "pconflict<e>": "gives each element of {a} a bit for every earlier element that equals it (a conflict),"
    " {as}",
    "p2intersect<e>": "finds the elements that {a} and {b} have in common, {as}, and marks them in a pair of"
    " masks",
    "pmultishiftqb": "fills each byte of a {bits}-bit vector with 8 bits from a 64-bit element of {b}, at the"
    " bit offset in that byte of {a:offsets}",
    "pshufbitqmb": "gathers a mask of bits from the 64-bit elements of the {bits}-bit {a}, at the offsets in"
    " the bytes of {b:offsets}",
    # Shifts.
    "ps<slide>dq": "shifts {a:shifted} <byteslide@slide> by {b:byte-count} bytes{lanes}, filling with zeros",
    "ps<slide><e>:v=.i": "shifts each element of {a:shifted} <slide> by {b:count}, {as}",
    "ps<slide><e>": "shifts each element of {a:shifted} <slide> by one count, the low 64 bits of {b:count},"
    " {as}",
    "ps<slide>v<e>": "shifts each element of {a:shifted} <slide> by its own count in {b:counts}, {as}",
    "pro<side><e>": "rotates each element of {a:shifted} <side> by {b:count}, {as}",
    "pro<side>v<e>": "rotates each element of {a:shifted} <side> by its own count in {b:counts}, {as}",
    "pshld<e>": "shifts each element of {a:shifted} left by {c:count}, filling with the high bits of {b:fill}"
    " (a funnel shift), {as}",
    "pshrd<e>": "shifts each element of {a:shifted} right by {c:count}, filling with the low bits of {b:fill}"
    " (a funnel shift), {as}",
    "pshldv<e>": "shifts each element of {a:shifted} left by its own count in {c:counts}, filling with the"
    " high bits of {b:fill} (a funnel shift), {as}",
    "pshrdv<e>": "shifts each element of {a:shifted} right by its own count in {c:counts}, filling with the"
    " low bits of {b:fill} (a funnel shift), {as}",
    "prot<e>:v=.i": "rotates each element of {a:shifted} left by {b:count}, {as}",
    "prot<e>": "rotates each element of {a:shifted} " + _BY_SIGN + ", {as}",
    "psha<e>": "shifts each element of {a:shifted} arithmetically, " + _BY_SIGN + ", {as}",
    "pshl<e>": "shifts each element of {a:shifted} logically, " + _BY_SIGN + ", {as}",
    # Comparisons.
    "pcmpeq<e>:k=.*": "compares {a} with {b}, {as}, " + _MASK_BIT % "they are equal",
    "pcmpgt<e>:k=.*": "compares {a} with {b}, {as:signed}, " + _MASK_BIT % "the first is greater",
    "pcmpeq<e>": "compares {a} with {b}, {as}, " + _ALL_ONES % "they are equal",
    "pcmpgt<e>": "compares {a} with {b}, {as:signed}, " + _ALL_ONES % "the first is greater",
    "pcmp<unsigned><e>": "compares {a} with {b}, {as:<unsigned>}, "
    + _MASK_BIT % "{c:integer-predicate} holds",
    "pcom<unsigned><e>": "compares {a} with {b}, {as:<unsigned>}, " + _ALL_ONES % "{c:xop-predicate} holds",
    "ptestm<e>": "tests the bitwise AND of {a} and {b}, {as}, " + _MASK_BIT % "that is not zero",
    "ptestnm<e>": "tests the bitwise AND of {a} and {b}, {as}, " + _MASK_BIT % "that is zero",
    "ptest": "tests {bits} bits: it sets the flag ZF if the bitwise AND of {a} and {b} is all zero, and CF if"
    " that holds with the first complemented",
    "pcmpestriq?": f"{_STRINGS}; {_EXPLICIT}; {_INDEX}",
    "pcmpestrmq?": f"{_STRINGS}; {_EXPLICIT}; {_MASK}",
    "pcmpistri": f"{_STRINGS}; {_IMPLICIT}; {_INDEX}",
    "pcmpistrm": f"{_STRINGS}; {_IMPLICIT}; {_MASK}",
    # Masks.
    "k<bitwise><e>": "computes the bitwise <bitwise>, as <e>-bit masks",
    "knot<e>": "inverts every bit of the <e>-bit mask {a} (a bitwise NOT)",
    "kadd<e>": "adds the <e>-bit masks {a} and {b} as integers",
    "kshift<side><e>": "shifts the <e>-bit mask {a:shifted} <side> by {b:count}, filling with zeros",
    "kunpck<e><e2>": "concatenates two <e>-bit masks, with {a} as the high half and {b} as the low half",
    "kortest<e>": "tests the bitwise OR of the <e>-bit masks {a} and {b}: it sets the flag ZF if that is all"
    " zeros, and CF if it is all ones",
    "ktest<e>": "tests the <e>-bit masks {a} and {b}: it sets the flag ZF if their bitwise AND is zero, and"
    " CF if that holds with the first complemented",
    "kmov<e>:k=k": "copies the <e>-bit mask {a}",
    "kmov<e>:k=g": "moves the low <e> bits of the general register {a} to a mask register",
    "kmov<e>:g=k": "moves the <e>-bit mask {a} to a general register, and zeroes any bits above it",
    "kmov<e>:k=m": "loads a <e>-bit mask from memory",
    "kmov<e>:=mk": "stores the <e>-bit mask {b:stored} to memory",
    # Cryptography.
    "aes<crypt>": "does one AES round that <crypt> each 128-bit block of {a:state}, with the round key"
    " {b:key}",
    "aes<crypt>last": "does the last AES round that <crypt> each 128-bit block of {a:state}, with the round"
    " key {b:key}",
    "aes<crypt><key>kl": "<crypt> the block {a:state} by AES-<key>, with a Key Locker handle in memory, and"
    " sets ZF if that is not valid",
    "aesimc": "applies AES's InvMixColumns to the round key {a}",
    "aeskeygenassist": "helps to expand the AES key {a}, with the round constant {b:constant}",
    "loadiwkey": "loads Key Locker's wrapping key from {a}, {b} and `$xmm0`",
    "pclmulqdq": "multiplies a 64-bit half of {a:factor} by one of {b:factor} without carries"
    " (carry-less){lanes}, into a 128-bit product; {c:halves} selects them",
    "gf2p8mulb": "multiplies the bytes of {a:factor} and {b:factor}, {bits} bits of them, in the field"
    " GF(2^8)",
    "gf2p8affineqb": "applies an affine transform to each byte of the {bits}-bit {a}: it multiplies by an 8"
    " by 8 bit matrix from {b:matrix}, and XORs {c:constant}",
    "gf2p8affineinvqb": "applies an affine transform to the inverse in GF(2^8) of each byte of the {bits}-bit"
    " {a}: it multiplies by an 8 by 8 bit matrix from {b:matrix}, and XORs {c:constant}",
    "sha1rnds4": "does four rounds of SHA-1 on {a:state}, with the message words {b} and the function that"
    " {c:sha-stage} selects",
    "sha1nexte": "computes SHA-1's variable E after four rounds from {a}, and adds it to the message words"
    " {b}",
    "sha256rnds2": "does two rounds of SHA-256 on the state in {a} and {b}, with the message words in"
    " `$xmm0`",
    "sha512rnds2": "does two rounds of SHA-512 on the state in {a} and {b}, with the message words {c}",
    "sha<hash>msg<step>": "does the <step> step of computing the next message words of SHA-<hash>, from {a}"
    " and {b}",
    "sm3msg<step>": "does the <step> step of computing the next message words of SM3, from {a}, {b} and {c}",
    "sm3rnds2": "does two rounds of SM3, from number {e:constant}, on the state in {a} and {b}, with the"
    " message words {c}",
    "sm4key4": "does four rounds of SM4's key expansion on {a}, with the constants {b}",
    "sm4rnds4": "does four rounds of SM4 on each 128-bit block of {a:state}, with the round keys {b:key}",
}
