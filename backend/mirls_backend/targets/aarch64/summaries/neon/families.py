"""The NEON instructions that do more than one operation in each lane.

`<lanes>` reads "four 32-bit lanes", and `<wide>` is twice that width.
"""

from mirls_backend.facets.arm_prose import Families
from mirls_backend.targets.aarch64.summaries.words import WORDS

_DOT = "adds to each lane of {d:da} the dot product of"
_COMPLEX = "treats each pair of its <lanes> as a floating-point complex number, and"

_WORDS = {
    **WORDS,
    "any": {r"v\d+(?:b?f|i)\d+|v\d+[bhsd]": ""},
    "by": {"lane": "the group `lane` of {m}", "": "the same group of {m}"},
    "element": {"lane": "lane `lane` of {m:by}", "Idx": "lane `lane` of {m:by}", "": "those of {m:by}"},
    "upper": {"2": "upper", "": "lower"},
    "quarter": {"BB": "first", "BT": "second", "TB": "third", "TT": "fourth"},
    "format": {"F": "half precision", "BF": "bfloat16"},
    "hash": {"C": "choose", "P": "parity", "M": "majority"},
}
FAMILIES = Families(
    _WORDS,
    {
        "LD1<count><any><post>": "loads <count> vector register(s) of <lanes> from the "
        "base<post> | increment",
        "ST1<count><any><post>": "stores `Vt`, <count> vector register(s) of <lanes>, "
        "at the base<post> | Vt increment",
        r"LD\d<count><any><post>": "loads structures of <count> elements from the base, "
        "and deinterleaves them into <count> vector registers of <lanes><post> | increment",
        r"ST\d<count><any><post>": "interleaves `Vt`, <count> vector registers of <lanes>, "
        "and stores them as structures at the base<post> | Vt increment",
        "LD1R<any><post>": "loads one element from the base, and replicates (splats) it into <lanes><post> "
        "| increment",
        "LD<number>R<any><post>": "loads <number> consecutive elements from the base, "
        "and replicates (splats) each into the <lanes> of one register<post> | increment",
        "LD<number>i<entry><post>": "loads the <entry>-bit lane `lane` of <number> vector register(s) from "
        "the base, and keeps the other lanes of `Vd`<post> | Vd increment",
        "ST<number>i<entry><post>": "stores the <entry>-bit lane `lane` of `Vt`, "
        "<number> vector register(s), at the base<post> | Vt increment",
        "MOVID": "moves a 64-bit immediate, each of whose bytes is all ones or zero, into a vector register",
        "MOVIv2d_ns": "moves an immediate, each of whose bytes is all ones or zero, into both 64-bit lanes "
        "of a vector",
        "MOVI<any>_ns": "moves the immediate byte `imm` into each of <lanes> of a vector",
        "MOVI<any>(_msl)?": "moves the immediate byte `imm`, shifted by `shift`, into each of <lanes> of a "
        "vector",
        "MVNI<any>(_msl)?": "moves the inverse (bitwise NOT) of the byte `imm`, shifted by `shift`, "
        "into each of <lanes>",
        "FMOV<any>_ns": "moves an immediate floating-point constant into each of <lanes> of a vector",
        r"ORRv\di(16|32)": "sets the bits of the shifted immediate `imm` (bitwise OR) in each of <lanes> of "
        "{n}",
        r"BICv\di(16|32)": "clears the bits of the shifted immediate `imm` (AND NOT) in each of <lanes> of "
        "{n}",
        "DUP<any>gpr": "duplicates (splats) the general register {n} into each of <lanes>",
        "DUP<any>lane": "duplicates (splats) lane `lane` of {n} into each of <lanes>",
        "DUPi<entry>": "copies the <entry>-bit lane `lane` of {n} to a scalar vector register",
        "INSvi<entry>gpr": "inserts the general register {n} as the <entry>-bit lane `lane` of {d}, "
        "and keeps the other lanes",
        "INSvi<entry>lane": "inserts `source lane` of {n} as the <entry>-bit lane `lane` of {d}, "
        "and keeps the other lanes",
        "UMOVvi<entry>(_idx0)?": "moves (extracts) the <entry>-bit lane `lane` of {n} to a general register, "
        "zero-extended",
        "SMOVvi<entry>to<entry2>(_idx0)?": "moves (extracts) the <entry>-bit lane `lane` of {n} to a general "
        "register, and sign-extends it to <entry2> bits",
        "EXT<any>": "extracts <lanes> from the concatenation of {n} and then {m}, starting at byte `start`",
        "ZIP<half><any>": "interleaves the <half> halves of {n} and {m}, giving <lanes>",
        "UZP<half><any>": "takes the <half.1> lanes of {n} and then those of {m} (it deinterleaves), "
        "giving <lanes>",
        "TRN<half><any>": "takes the <half.1> lanes of {n} and of {m} in turn (it transposes), "
        "giving <lanes>",
        "REV<entry><any>": "reverses the order of the lanes within each <entry> bits of {n}, "
        "which has <lanes>",
        "TBL<any><count>": "looks up each of <lanes> of {m:indices} in the byte table {n:table} of <count> "
        "register(s); an index out of range gives zero",
        "TBX<any><count>": "looks up each of <lanes> of {m:indices} in the byte table {n:table} of <count> "
        "register(s); an index out of range keeps the byte of {d}",
        r"LUT<entry>\w+": "looks up the packed <entry>-bit indices in part `part` of {m:indices} in the "
        "table {n:table}",
        "<fold>P<any>": "takes <fold> of each pair of adjacent lanes (pairwise), of {n} and then of {m}, "
        "giving <lanes>",
        "<fold>P<any>p": "takes <fold> of the <lanes> of {n} (pairwise), as a scalar",
        "<fold>V<any>v": "reduces across the vector: takes <fold> of all <lanes> of {n}, as a scalar",
        "<signed>ADDLV<any>v": "reduces across the vector: <signed.1> all <lanes> of {n}, and adds them into "
        "one <wide>-bit sum",
        r"<signed>ADDLP<any>_\w+": "adds each pair of adjacent <signed> lanes (pairwise) among the <lanes> "
        "of {n}, widening to <wide> bits",
        r"<signed>ADALP<any>_\w+": "adds each pair of adjacent <signed> lanes (pairwise) among the <lanes> "
        "of {n}, widening to <wide> bits, and accumulates the sums into {d:da}",
        "<signs>DOT<by><any>": f"{_DOT} a group of four bytes of {{n}} and <by>, <signs>, in 32 bits",
        "BF(16)?DOT<by><any>": f"{_DOT} a group of two bfloat16 values of {{n}} and <by>, "
        "in single precision",
        r"FDOT<by>v\df16_\w+": f"{_DOT} a group of two half-precision floats of {{n}} and <by>, "
        "in single precision",
        r"FDOT<by>v\df16": f"{_DOT} a group of two 8-bit floats of {{n}} and <by>, in half precision",
        r"FDOT<by>v\d+f(32|8)": f"{_DOT} a group of four 8-bit floats of {{n}} and <by>, in single precision",
        "<signs>MMLA": "multiplies the 2x8 byte matrix {n} by the 8x2 matrix {m}, <signs>, "
        "and adds the 32-bit products to the accumulator {d:da}",
        "BFMMLA": "multiplies the 2x4 bfloat16 matrix {n} by the 4x2 matrix {m}, "
        "and adds the single-precision products to the accumulator {d:da}",
        r"FMMLAv8f16_\w+": "multiplies the half-precision matrices {n} and {m}, and adds the products to the "
        "accumulator {d:da}",
        "FMMLA<any>": "multiplies the matrices of 8-bit floats {n} and {m}, and adds the products to the "
        "<lanes> of {d:da}",
        r"FML<accumulate>L<upper><element>v\df16": "multiplies the <upper> half of the half-precision lanes "
        "of {n:factor} by <element>, and <accumulate> the products <accumulate.1> the single-precision "
        "{d:da}; it is fused, so it rounds once",
        "BFMLAL<side><element>": "multiplies the <side> bfloat16 lanes of {n:factor} by <element>, "
        "and adds the products to the single-precision {d:da}; it is fused, so it rounds once",
        r"FMLAL<side><element>v\w+": "multiplies the <side> 8-bit floats of {n:factor} by <element>, "
        "and adds the products to the half-precision {d:da}",
        r"FMLALL<quarter><element>v\w+": "multiplies the <quarter> of every four 8-bit floats of {n:factor} "
        "by <element>, and adds the products to the single-precision {d:da}",
        "FCADD<any>": f"{_COMPLEX} adds {{m}}, turned by `rotation`, to {{n}}",
        "FCMLA<any>": f"{_COMPLEX} multiplies {{m:by}}, turned by `rotation`, by one part of {{n:factor}}, "
        "and adds that to {d:da}",
        "FCMLA<any>_indexed": f"{_COMPLEX} multiplies the pair `lane` of {{m:by}}, turned by `rotation`, "
        "by one part of {n:factor}, and adds that to {d:da}",
        "FCVTLv(4i16|2i32)": "converts the <lanes> of {n} to floats of twice the precision (widening)",
        "FCVTLv(8i16|4i32)": "converts the upper half of the <lanes> of {n} to floats of twice the precision "
        "(widening)",
        "FCVTNv(4i16|2i32)": "converts the <wide>-bit floats of {n} to <lanes> of half the precision "
        "(narrowing)",
        "FCVTNv(8i16|4i32)": "converts the <wide>-bit floats of {n} to half the precision (narrowing), "
        "into the upper half of {d}, whose lower half is kept",
        "FCVTXNv(1i64|2f32)": "converts {n} from double to single precision (narrowing), rounding to odd",
        "FCVTXNv4f32": "converts {n} from double to single precision (narrowing), rounding to odd, "
        "into the upper half of {d}, whose lower half is kept",
        "BFCVTN": "converts the single-precision lanes of {n} to bfloat16 (narrowing)",
        "BFCVTN2": "converts the single-precision lanes of {n} to bfloat16 (narrowing), "
        "into the upper half of {d}",
        r"FCVTN_F16\w+": "converts the half-precision lanes of {n} and then of {m} to 8-bit floats",
        r"FCVTN_F32\w*v8f8": "converts the single-precision lanes of {n} and then of {m} to 8-bit floats",
        r"FCVTN_F32\w*v16f8": "converts the single-precision lanes of {n} and then of {m} to 8-bit floats, "
        "into the upper half of {d}",
        "<format>[12]CVTL<upper>(v8f16)?": "converts the <upper> eight 8-bit floats of {n} to <format>, "
        "scaled as FPMR says",
        "AESErr": "does a round of AES encryption on {d:state} with the key {n:round key}: AddRoundKey, "
        "ShiftRows and SubBytes",
        "AESDrr": "does a round of AES decryption on {d:state} with the key {n:round key}: AddRoundKey, "
        "and the inverse ShiftRows and SubBytes",
        "AESMCrr(Tied)?": "does AES's MixColumns on {n}",
        "AESIMCrr(Tied)?": "does AES's inverse MixColumns on {n}",
        "SHA1<hash>rrr": "updates the SHA-1 hash {d:state} and {n} with the schedule {m}, "
        "for four rounds that use <hash>",
        "SHA1Hrr": "rotates {n} left by 30, as SHA-1 does",
        "SHA<sha>H2?(rrr)?": "does part of a SHA-<sha> hash update of {d:state}, from {n} and the schedule "
        "{m}",
        "SHA(1SU0rrr|256SU1rrr|512SU1)": "does part of the update of SHA's message schedule {d:state}, "
        "from {n} and {m}",
        "SHA(1SU1rr|256SU0rr|512SU0)": "does part of the update of SHA's message schedule {d:state}, "
        "from {n}",
        "SM3SS1": "computes SM3's value SS1 from the top lanes of {n}, {m} and {a:third}",
        "SM3TT[12][AB]": "does part of a round of the SM3 hash {d:state}, from {n} and lane `lane` of {m}",
        "SM3PARTW[12]": "does part of SM3's message expansion of {d:state}, from {n} and {m}",
        "SM4E": "does four rounds of SM4 encryption on {d:state}, with the keys {n:round key}",
        "SM4ENCKEY": "computes four SM4 round keys from {n} and the constants {m}",
        "EOR3": "takes the bitwise exclusive OR (XOR) of the three vectors {n}, {m} and {a:third}",
        "BCAX": "clears the bits of the vector {m} that are set in {a:third}, and takes the exclusive OR "
        "(XOR) with {n}",
        "RAX1": "in each 64-bit lane, rotates {m} left by 1, and takes the exclusive OR (XOR) with {n}",
        "XAR": "in each 64-bit lane, takes the exclusive OR (XOR) of {n} and {m}, and rotates it right by "
        "`amount`",
    },
)
