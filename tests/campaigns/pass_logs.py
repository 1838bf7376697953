"""Reads llc's logs of generated C, or of the IR in a folder of dumps, and plants faults in them."""

import argparse
import asyncio
import re
import shlex
import subprocess
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from mirls.running.replaying import best_replay
from mirls.running.shell import Shell
from mirls_backend.pipeline import Log, Views, as_test, faults_in
from mirls_backend.pipeline.replays import replays_of
from tests.campaigns.c_programs import FEATURES, program

TARGETS = {
    "s390x-linux-gnu": ["-march=z15"],
    "x86_64-linux-gnu": [],
    "aarch64-linux-gnu": [],
    "riscv64-linux-gnu": [],
    "amdgcn-amd-amdhsa": ["-mcpu=gfx900", "-nogpulib"],
}
SHOWN = ("finalize-isel", "virtregrewriter", "prologepilog")
_DUMP = re.compile(r"(?ms)^# \*\*\* IR Dump [^\n]*\n# Machine code for .*?^# End machine code [^\n]*\n")
_NEWER_IR = re.compile(
    r"captures\([^)]*\)|initializes\(\(.*?\)\)|nocreateundeforpoison|samesign|, (?:target|errno)_?mem\d*: \w+"
    r"|-no-reserve"
)
# Each is a pattern and its replacement, for one line of a dump.
FAULTS = {
    "opcode": (r"( = (?:[a-z-]+ )*[A-Z]\w+) ", r"\1_zz "),
    "register": (r"(, (?:killed |renamable )*)\$[a-z]+\d+\b", r"\1$zz9"),
    "undefined": (r"( = (?!COPY|PHI)[A-Z].*?)%\d+(:\w+)", r"\1%99999\2"),
    "block": (r"(  (?!successors)[A-Z].*)%bb\.\d+", r"\1%bb.9999"),
    "operands": (r"( = COPY) .*", r"\1"),
    "kind": (r"( = COPY) .*", r"\1 7"),
    "slot": (r"(  [^:]*(?::\w[^:]*)*)%stack\.\d+", r"\1%stack.999"),
    "edge": (r"(successors: )%bb\.\d+\(\w+\), (%bb\.\d+\(\w+\));.*", r"\1\2"),
}


def run(words, given=""):
    return subprocess.run(words, input=given, capture_output=True, text=True, errors="replace", timeout=300)


def generated(arguments) -> Iterator[tuple[str, str, list[str]]]:
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        triple = list(TARGETS)[seed % len(TARGETS)]
        source = program(
            seed, 1, FEATURES - {"alloca"} if "amdgcn" in triple else FEATURES, arguments.statements
        )
        flags = [
            f"--target={triple}",
            *TARGETS[triple],
            "-O2",
            *["-g"] * (seed % 7 == 0 and not arguments.old_ir),
        ]
        made = run([arguments.clang, *flags, "-S", "-emit-llvm", "-xc", "-", "-o", "-"], source)
        ir = made.stdout
        if arguments.old_ir:
            ir = re.sub(r"(llvm\.lifetime\.\w+\.p\d\()ptr", r"\1i64 -1, ptr", _NEWER_IR.sub("", ir))
            ir = re.sub(r"(declare .*)i64 -1,", r"\1i64,", re.sub(r"(?m)^target datalayout.*", "", ir))
        yield f"{seed}-{triple}", ir, []


def in_folder(arguments) -> Iterator[tuple[str, str, list[str]]]:
    paths = sorted(arguments.folder.rglob("*.mir"))
    for path in Random(arguments.seed).sample(paths, min(arguments.count, len(paths))):
        text = path.read_text(errors="replace")
        if ir := re.search(r"(?ms)^--- \|\n(.*?)^\.\.\.", text):
            flags = [
                each
                for each in shlex.split(text.partition("\n")[0])[3:]
                if re.match("-(m|target-abi|O|glo)", each)
            ]
            is_generic = " = G_" in text and not any("global-isel" in each for each in flags)
            yield (
                f"{path.parent.name}-{path.stem}",
                textwrap.dedent(ir[1]),
                flags + ["-global-isel"] * is_generic,
            )


def compiled(arguments, ir, flags):
    """With `--by-clang`, for an LLVM whose llc is not at hand."""
    if not arguments.by_clang:
        return run([arguments.llc, *flags, "-o", "-"], ir)
    triple = re.search(r'target triple = "(.*)"', ir)[1]
    words = ["-cc1", "-triple", triple, "-S", "-O2", "-disable-llvm-passes", "-x", "ir", "-", "-o", "-"]
    words += ["-target-cpu", "gfx900"] * ("amdg" in triple)
    return run([arguments.clang, *words, *(word for flag in flags for word in ("-mllvm", flag))], ir)


def instructions(mir):
    """By function, without comments and the numbers of metadata, which no listing keeps."""
    bodies = {}
    for name, body in re.findall(r"(?ms)^name: +(\S+).*?^body: +\|\n(.*?)^\.\.\.", mir):
        body = re.sub(r" /\*.*?\*/|, !(?:range|noalias\.addrspace) !\d+", "", body)
        # llc prints a CFI directive's label, and cannot read it back.
        body = re.sub(r"(CFI_INSTRUCTION \w+ )<mcsymbol [^>]*>", r"\1", body)
        body = re.sub(r"!DILocation\(.*?\)|!\d+|<0x\w+>", "!", body)
        lines = (line.strip() for line in body.split("\n"))
        bodies[name.strip("'")] = [
            each for each in lines if each and not each.startswith(("bb.", "successors:", ";"))
        ]
    return bodies


def shown_wrongly(arguments, views, ir, flags, name):
    """Empty if `--show` gives what `-stop-after` does, and None if there is nothing to compare."""
    steps = [step for function in views.log.functions if (step := views.log.made_by(name, function))]
    own = steps and compiled(arguments, ir, [*flags, f"-stop-after={steps[0].id}"])
    if not own or own.returncode:
        return None
    text = as_test(views, steps).text
    if not arguments.by_clang:
        loaded = run([arguments.llc, "-x=mir", *shlex.split(text.partition("\n")[0])[3:-1]], text)
        if loaded.returncode:
            return "refused: " + next(
                (x for x in loaded.stderr.split("\n") if re.search("error|Bad mach", x)), "crash"
            )
    expected = instructions(own.stdout)
    for function, lines in instructions(text).items():
        for got, wanted in zip([*lines, ""], [*expected.get(function, lines), ""], strict=False):
            if got != wanted:
                return f"differs:\n    {got[:300]}\n    {wanted[:300]}"
    return ""


def planted(text, log, random):
    """A log of one function with a fault in every dump from some pass on, and the number of that dump."""
    steps = random.choice(list(log.functions.values()))
    first, kind = random.randrange(1, len(steps)), random.choice(list(FAULTS))
    pattern, replacement = FAULTS[kind]
    dumps = [text[step.dump.start : step.dump.span.end] for step in steps[: first + 3]]
    if kind == "undefined" and "IsSSA" not in dumps[first]:
        return None
    lines = [line for line in dumps[first].split("\n") if re.search(pattern, line) and "DBG_" not in line]
    if not lines:
        return None
    line = random.choice(lines)
    wrong = re.sub(pattern, replacement, line, count=1)
    dumps[first:] = [dump.replace(f"\n{line}\n", f"\n{wrong}\n", 1) for dump in dumps[first:]]
    return "".join(dumps), first, f"{kind}: {wrong.strip()[:150]}"


async def replayed(arguments, views, random):
    """The verdicts on tests of some passes that changed something. MIR need not resume, so none is wrong."""
    changed = [step for step in views.log.steps if step.dump.is_changed and step.previous is not None]
    async with Shell() as shell:
        return [
            (await best_replay(shell, arguments.llc, views, step, replays)).verdict
            for step in random.sample(changed, min(arguments.replays, len(changed)))
            if (replays := replays_of(views.log, step))
        ]


def measure(arguments, name, ir, flags, counts):
    def count(what, problem):
        counts[what, not problem] += 1
        if problem:
            print(f"{name}: {what}: {problem}", flush=True)
            if arguments.keep:
                (arguments.keep / f"{name}.log").write_text(text)

    made = compiled(arguments, ir, [*flags, "-print-after-all"])
    text = made.stderr
    if made.returncode or not 0 < len(text) <= arguments.largest or "# Machine code" not in text:
        counts["left out: refused by llc, or too large", True] += 1
        return
    if arguments.without_ir:
        text = "".join(_DUMP.findall(text))
    log = Log.of_text(text)
    ids = re.findall(r"\(([^\s()]*)\) \*\*\*:\n# Machine code for", text)
    count("listed", "" if [step.id for step in log.steps] == ids else "the passes differ")
    views = Views(log)
    counts[f"taken for LLVM {views.guess.options.tables().llvm_version}", True] += 1
    fault = next(faults_in(views), None)
    count("clean", fault and f"{log.label(fault.step)}: {fault.diagnostic.rule}: {fault.diagnostic.message}")
    ids_of = {id.replace("-", ""): id for id in ids} | {id: id for id in ids}
    for each in SHOWN:
        if (problem := shown_wrongly(arguments, views, ir, flags, each)) is not None:
            count(f"shown after {each}", problem)
            if problem.startswith("differs"):
                # AMDGPU compiles calls otherwise when it is stopped early.
                stopped = Log.of_text(
                    compiled(
                        arguments, ir, [*flags, "-print-after-all", f"-stop-after={ids_of[each]}"]
                    ).stderr
                )
                count(
                    "of those that differ, right for the log of the stopped run",
                    shown_wrongly(arguments, Views(stopped), ir, flags, each),
                )
    for verdict in asyncio.run(replayed(arguments, views, Random(name))):
        counts["tests of a pass", True] += 1
        counts[f"tests of a pass that are `{verdict}`", True] += 1
    random = Random(name)
    plantings = filter(None, (planted(text, log, random) for _ in range(100)))
    for _, (faulty, first, what) in zip(range(0 if fault else arguments.faults), plantings, strict=False):
        blamed = next((each.step.number for each in faults_in(Views(Log.of_text(faulty)))), None)
        count("blamed", "" if blamed == first else f"dump {blamed} and not {first}, for {what}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of .mir files with IR (default: generate C)")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--by-clang", action="store_true", help="have clang write the logs, and load nothing")
    parser.add_argument("--old-ir", action="store_true", help="take out of the IR what LLVM 19 cannot read")
    parser.add_argument("--without-ir", action="store_true", help="keep only the machine dumps of each log")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--statements", type=int, default=4, help="of each generated function")
    parser.add_argument("--faults", type=int, default=2, help="to plant in each log")
    parser.add_argument("--replays", type=int, default=0, help="tests of a pass to make and run for each log")
    parser.add_argument("--largest", type=int, default=50_000_000, help="log to read, in characters")
    parser.add_argument("--keep", type=Path, help="a folder for the logs that go wrong")
    arguments, counts = parser.parse_args(), Counter()
    for name, ir, flags in in_folder(arguments) if arguments.folder else generated(arguments):
        measure(arguments, name, ir, flags, counts)
    for what in dict.fromkeys(what for what, _ in counts):
        print(f"{what}: {counts[what, True]} of {counts[what, True] + counts[what, False]}")
    return int(any(not is_right for _, is_right in counts))


if __name__ == "__main__":
    sys.exit(main())
