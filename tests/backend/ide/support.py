"""`‸` marks the cursor in a snippet."""

from mirls_backend.engine import Engine
from tests.support import SYSTEMZ, source

WITH_IR = """
--- |
  @g = global i64 0
  define void @f(ptr %p) {
  entry:
    %x = alloca i64
    store ptr @g, ptr %p ; %p stays
    br label %next
  next:
    store ptr blockaddress(@f, %next), ptr %x
    ret void
  }
  define void @other(ptr %p) {
    call void @f(ptr %p)
    ret void
  }
...
---
name: f
tracksRegLiveness: true
registers:
  - { id: 3, class: addr64bit, preferred-register: '' }
liveins:
  - { reg: '$r2d', virtual-reg: '%3' }
stack:
  - { id: 2, name: x, size: 8 }
constants:
  - { id: 0, value: 'i64 7' }
jumpTable:
  kind: block-address
  entries:
    - { id: 0, blocks: [ '%bb.4' ] }
body: |
  bb.1.entry:
    successors: %bb.4.next
    liveins: $r2d
    %3 = COPY $r2d
    %1:addr64bit = LARL @g
    STG %1, %3, 0, $noreg :: (store (s64) into %ir.p)
  bb.4.next:
    %7:addr64bit = LARL %const.0
    %8:addr64bit = LARL %jump-table.0
    STG %7, %stack.2.x, 0, $noreg :: (store (s64) into %stack.2.x)
    Return
...
"""


def at(snippet, flags=SYSTEMZ):
    """The analysis, and the cursor's offset."""
    text = source(snippet, flags)
    return Engine().analyze(text.replace("‸", "")), text.index("‸")


def in_example(marked):
    assert marked.replace("‸", "") in WITH_IR
    return at(WITH_IR.replace(marked.replace("‸", ""), marked, 1))
