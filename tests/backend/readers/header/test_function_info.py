import subprocess

import pytest

from tests.support import analyze, check, require

TRIPLES = ["aarch64", "amdgcn", "arm", "hexagon", "riscv64", "s390x", "wasm32", "x86_64"]


def test_a_target_without_keys():
    check("""
        machineFunctionInfo: { hasRedZone: false }
        #                      ^^^^^^^^^^ unknown-key
        body: |
          bb.0:
    """)


def test_amdgpu():
    check(
        """
        registers: [ { id: 0, class: vgpr_32, flags: [ WWM_REG ] } ]
        stack: [ { id: 5, size: 4, stack-id: sgpr-spill } ]
        machineFunctionInfo:
          frameOffsetReg: '$fp_reg'
          stackPtrOffsetReg: '$vgpr0'
          #                   ^^^^^^ invalid-value: sgpr_32
          scavengeFI: '%stack.5'
          #           ^^^^^^^^^^ invalid-value
          argumentInfo:
            workItemIDX: { reg: '$vgpr0', mask: 1023 }
            workItemIDY: { offset: 4 }
            dispatchPtr: { mask: 1 }
            #            ^^^^^^^^^^^ missing-key
        body: |
          bb.0:
        """,
        "-mtriple=amdgcn -mcpu=gfx900",
    )


@pytest.mark.parametrize("llvm", [21, 22])
@pytest.mark.parametrize("triple", TRIPLES)
def test_every_key_that_llc_prints_is_known(triple, llvm):

    command = [require(f"llc-{llvm}"), f"-mtriple={triple}", "-stop-after=finalize-isel", "-o", "-"]
    function = "define void @f() { ret void }"
    printed = subprocess.run(command, input=function, capture_output=True, text=True, check=True).stdout
    assert analyze(printed, f"-mtriple={triple}", llvm).diagnostics == []
