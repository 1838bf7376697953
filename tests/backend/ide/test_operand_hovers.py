import pytest

from mirls_backend.engine.plugins import target_for
from mirls_backend.facets.register_words import RegisterWords
from mirls_backend.ide.glossary.keys import key_meaning
from mirls_backend.ide.header_keys import keys_under
from mirls_backend.ide.hover import hover
from mirls_backend.ide.operand_words import operand_words
from mirls_backend.tables import SHIPPED_VERSIONS, shipped_tables
from tests.backend.ide.support import at


def hover_text(triple, snippet):
    return hover(*at(snippet, f"-mtriple={triple}")).markdown


@pytest.mark.parametrize(
    ("triple", "snippet", "said"),
    [
        ("x86_64", "$eax = MOV32rm $rdi, 4, ‸$rsi, 16, $noreg", "operand 3 (index) of `MOV32rm`"),
        ("x86_64", "$eax = MOV32rm $rdi, 4, $rsi, 16, ‸$noreg", "operand 5 (segment)"),
        ("aarch64", "%0:_(p0) = G_IMPLICIT_DEF\nG_STORE %0, ‸%0 :: (store (p0))", "operand 1 (address)"),
        ("aarch64", "%0:_(s64) = G_IMPLICIT_DEF\n%1:_(s32), ‸%2:_(s32) = G_UNMERGE_VALUES %0", "1 (part)"),
        ("aarch64", "%0:_(s64) = G_IMPLICIT_DEF\n%1:_(s32), %2:_(s32) = G_UNMERGE_VALUES ‸%0", "2 (whole)"),
        ("aarch64", "bb.0:\n%0:gpr64 = IMPLICIT_DEF\nbb.1:\n%1:gpr64 = PHI %0, ‸%bb.0", "operand 2 (from)"),
        ("aarch64", "%0:_(p0) = G_GLOBAL_VALUE ‸&g", "operand 1 (symbol)"),
        ("aarch64", "$x0 = COPY ‸$x9", "`gpr64`, 64 bits\n- **Usual role:** a temporary"),
        ("aarch64", "$w0 = COPY ‸$w3", "argument 4"),
        ("aarch64", "$d0 = COPY ‸$d8", "low 64 bits are preserved"),
        ("aarch64", "$x0 = COPY ‸$fp", "`x29`\n- **Usual role:** the frame pointer"),
        ("riscv64", "$x5 = COPY ‸$x10", "`a0`\n- **Usual role:** argument 1, and the result"),
        ("x86_64", "$eax = COPY ‸$ecx", "`gr32`, 32 bits\n- **Usual role:** argument 4"),
        ("x86_64-windows-msvc", "$eax = COPY ‸$ecx", "argument 1"),
        ("i686", "$eax = COPY ‸$esi", "preserved across calls"),
        ("amdgcn", "$vgpr0 = COPY ‸$sgpr4", "`sgpr_32`"),
        ("amdgcn", "$vgpr0 = COPY ‸$exec_lo", "execution mask"),
        ("amdgcn", "SI_RETURN ‸csr_amdgpu", "`$vgpr40` to `$vgpr47`, `$vgpr56`"),
        ("x86_64", "CFI_INSTRUCTION ‸offset $rbx, -16", "`$rbx` is saved in memory, at offset `-16`"),
        ("x86_64", "CFI_INSTRUCTION def_cfa $rsp, ‸8", "the CFA is `$rsp` plus `8`"),
        ("x86_64", "‸CFI_INSTRUCTION remember_state", "Saves all the present rules"),
        ("i686", "CFI_INSTRUCTION ‸escape 0x2e, 0x10", "16 bytes of arguments"),
        ("amdgcn", "machineFunctionInfo:\n  mode:\n    ‸ieee: false\nbody: |\n  bb.0:", "signalling NaNs"),
    ],
)
def test_a_hover(triple, snippet, said):
    assert said in hover_text(triple, snippet)


@pytest.mark.parametrize(
    ("triple", "mask", "plain", "grouped"),
    [
        ("aarch64", "csr_aarch64_aapcs", "`$x19`, `$x20`", "x20_x21"),
        ("armv7", "csr_aapcs", "`$d8`, `$d9`", "$q4"),
        ("riscv64", "csr_ilp32d_lp64d_v", "`$v24`", "m2"),
    ],
)
def test_a_mask_lists_no_tuples(triple, mask, plain, grouped):
    text = hover_text(triple, f"KILL ‸{mask}")
    assert plain in text and grouped not in text


@pytest.mark.parametrize("name", shipped_tables().target_names)
def test_no_register_is_known_by_a_derived_class(name):
    tables = shipped_tables().default_subtarget(name)
    words = RegisterWords.of(target_for(tables))
    registers = map(tables.register, tables.register_names[:: len(tables.register_names) // 200 + 1])
    classes = {each.name for each in map(words.ordinary_class, registers) if each}
    assert classes and not [each for each in classes if "_with_" in each or "_and_" in each]
    assert [each for each in words.abi_roles() if not tables.register(each)] == []


@pytest.mark.parametrize("version", SHIPPED_VERSIONS)
def test_every_operand_of_a_shared_opcode_has_a_name(version):
    tables = shipped_tables(version).default_subtarget("BPF")
    shared = (each for each in map(tables.opcode, tables.opcode_names) if each.is_target_independent)
    assert [each for each in shared if not all(map(all, operand_words(target_for(tables), each)))] == []


@pytest.mark.parametrize("version", [19, 23])
@pytest.mark.parametrize("name", ["AArch64", "AMDGPU", "ARM", "Hexagon", "RISCV", "WebAssembly", "X86"])
def test_every_header_key_has_a_meaning(version, name):
    target = target_for(shipped_tables(version).default_subtarget(name))

    def paths(path):
        for key in keys_under(target, path):
            yield (*path, key.name)
            yield from paths((*path, key.name))

    assert [path for path in paths(()) if not key_meaning(target, path)] == []
