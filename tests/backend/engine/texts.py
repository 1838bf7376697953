"""Files with many kinds of finding, and random edits to them, for the properties of the engine."""

from pathlib import Path

from mirls_backend.engine.catalogue import all_rules
from tests.support import source

LOOP = """# RUN: llc -mtriple=s390x-linux-gnu -mcpu=z15 -run-pass=none -o - %s
--- |
  @total = global i64 0
  declare void @tell(i64)
  define void @other() {
  entry:
    br label %later
  later:
    ret void
  }
  define i64 @sum(ptr %p, i64 %n) #0 {
  entry:
    %first = getelementptr i64, ptr %p, i64 1
    br label %loop
  loop:
    br label %done
  done:
    ret i64 0
  }
  attributes #0 = { "target-cpu"="z14" }
...
---
name: other
body: |
  bb.0.entry:
  bb.1.later:
    Return
...
---
name: sum
tracksRegLiveness: true
registers:
  - { id: 0, class: addr64bit }
  - { id: 1, class: gr64bit }
  - { id: 2, class: gr64bit }
frameInfo: { adjustsStack: true, hasCalls: true }
stack:
  - { id: 0, type: spill-slot, size: 8, alignment: 8 }
body: |
  bb.0.entry:
    successors: %bb.1, %bb.3
    liveins: $r2d, $r3d
    %0 = COPY $r2d
    %1 = COPY $r3d
    %2 = LGHI 0
    %9:addr64bit = LARL blockaddress(@other, %ir-block.later)
    STG %1, %stack.0, 0, $noreg :: (store (s64) into %stack.0)
    CGHI %1, 0, implicit-def $cc
    BRC 14, 8, %bb.3, implicit $cc

  bb.1.loop:
    %3:gr64bit = PHI %2, %bb.0, %4, %bb.2
    %4:gr64bit = AG %3, %0, 0, $noreg, implicit-def dead $cc :: (load (s64) from %ir.first)
    ; CHECK: AG

  bb.2:
    successors: %bb.1, %bb.3
    ADJCALLSTACKDOWN 0, 0
    $r2d = COPY %4
    CallBRASL @tell, $r2d, csr_systemz_elf, implicit-def dead $r14d, implicit-def dead $cc, implicit $fpc
    ADJCALLSTACKUP 0, 0
    %5:gr64bit = LG %stack.0, 0, $noreg :: (load (s64) from %stack.0)
    CGR %4, killed %5, implicit-def $cc
    BRC 14, 4, %bb.1, implicit $cc
    J %bb.3

  bb.3.done:
    %6:gr64bit = PHI %2, %bb.0, %4, %bb.2
    STGRL %6, @total :: (store (s64) into @total)

  bb.4:
    $r2d = COPY %6
    Return implicit $r2d
...
"""


def samples():
    examples = sorted((Path(__file__).parents[3] / "examples").glob("*.mir"))
    of_rules = [source(rule.example, rule.flags) for rule in all_rules() if rule.example]
    return [LOOP, *(path.read_text(encoding="utf-8") for path in examples), *of_rules]


def edited(text, random):
    """As by one stroke of a typist: a character, a word or a line comes, goes or changes."""
    lines = text.split("\n")
    place, other = random.randrange(1, len(lines)), random.choice(lines)
    line, words = lines[place], lines[place].split(" ")
    column, word = random.randint(0, len(line)), random.randrange(len(words))
    lines[place : place + 1] = random.choice([
        [],
        [line, other],
        [other],
        [line[:column] + random.choice("0123x %$,:{};") + line[column:]],
        [line[:column] + line[column + 1 :]],
        [line[:column] + random.choice(["/*", "*/", "killed ", "dead ", "undef "]) + line[column:]],
        [" ".join([*words[:word], random.choice(text.split()), *words[word + 1 :]])],
        [line.replace(random.choice("0123"), random.choice("0123456"), 1)],
    ])  # fmt: skip
    return "\n".join(lines)
