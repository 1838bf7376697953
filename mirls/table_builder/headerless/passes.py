"""Stands in for `dumper/passes.cpp`. It works in children, so the library's backends stay unstarted."""

import ctypes
import mmap
import os
from collections.abc import Callable, Sequence
from functools import partial
from tempfile import TemporaryFile

from mirls.table_builder.toolchain import Facts

from .isolation import Item, survivors
from .library import Library, allocate, call_method, function_at, read, read_all, text_at, word, write
from .machine import find_target

_COMMON_PASSES = """
    Core CodeGen ScalarOpts Vectorization TransformUtils ScavengerTestPass LowerIntrinsicsPass
    ExpandReductionsPass HardwareLoopsLegacyPass ReplaceWithVeclibLegacyPass
    PostInlineEntryExitInstrumenterPass
"""
_ROOM = 1 << 13
"""Bytes enough for any object here. Zeros make an empty pass manager, and empty callbacks."""
_UNOPTIMIZED, _AGGRESSIVE = 0, 3
_WORD = ctypes.c_uint64
_callbacks: list[object] = []  # They must outlive every call.


class PassReader:
    def __init__(self, library: Library) -> None:
        self._library = library

    def run(self, command: str, requests: Sequence[str]) -> Facts:
        return _afresh(self._passes if command == "passes" else self._pipelines, [requests])

    def _passes(self, triples: Sequence[str]) -> Facts:
        call = self._library.call
        self._library.start("AsmPrinter", "AsmParser")
        call("codegen::RegisterCodeGenFlags::RegisterCodeGenFlags()", allocate(8))
        arguments = allocate(8)
        write("Q", arguments, allocate("llc"))
        call("LLVMParseCommandLineOptions(", 1, arguments, allocate(""))
        output = call("outs()")
        facts: Facts = {
            "help": self._printed(lambda: call("cl::PrintHelpMessage(", 1, 0)),
            # It does not look at its builder.
            "listed": self._printed(
                lambda: call("PassBuilder::printPassNames(raw_ostream&)", output, output)
            ),
            "classes": self._classes(0),
        }
        for name in _COMMON_PASSES.split():
            call(f"initialize{name}(", call("PassRegistry::getPassRegistry()"))
        facts["common"] = self._registered()
        return facts | _afresh(partial(self._backend, triples), self._library.backends)

    def _backend(self, triples: Sequence[str], backend: str) -> Facts:
        self._library.call(f"LLVMInitialize{backend}Target(")
        own = [
            triple
            for triple in triples
            if self._library.call("LLVMTargetHasTargetMachine(", find_target(self._library, triple)) & 1
        ]
        facts = {f"started {backend}": self._registered()} | _afresh(partial(self._configured, backend), own)
        return facts | _afresh(self._compiled, own)

    def _configured(self, backend: str, triple: str) -> Facts:
        library, machine = self._library, self._machine(triple, _AGGRESSIVE)
        table, size = library.find("vtable for CodeGenTargetMachineImpl") or (0, 0)
        methods = [address for (address,) in read_all("Q", table, size // 8)][2:]
        slot = methods.index(library.address("CodeGenTargetMachineImpl::createPassConfig("))
        call_method(machine, slot, library.call("LLVMCreatePassManager("))
        return {
            f"backend {triple}": backend,
            f"configured {triple}": self._registered(),
            f"classes {triple}": self._classes(machine),
        }

    def _compiled(self, triple: str) -> Facts:
        call, results = self._library.call, allocate(16)
        for level in _AGGRESSIVE, _UNOPTIMIZED:
            module = call("LLVMModuleCreateWithNameInContext(", allocate("probe"), call("LLVMContextCreate("))
            machine = self._machine(triple, level)
            call("LLVMTargetMachineEmitToMemoryBuffer(", machine, module, 0, results, results + 8)
        return {f"compiled {triple}": self._registered()}

    def _pipelines(self, requests: Sequence[str]) -> Facts:
        self._library.start("Target")
        triple, *pipelines = requests
        builder = self._builder(self._machine(triple, _AGGRESSIVE) if triple else 0, 0)
        parse = function_at(self._library.address("PassBuilder::parsePassPipeline(PassManager<Module,"), 5)
        error = allocate(8)

        def is_accepted(text: str) -> bool:
            parse(error, builder, allocate(64), allocate(text), len(text.encode()))
            return word(error) & ~1 == 0

        verdicts = survivors(is_accepted, pipelines, len(pipelines))
        return {pipelines[place]: True for place, verdict in verdicts if verdict}

    def _machine(self, triple: str, level: int) -> int:
        target, nothing = find_target(self._library, triple), allocate("")
        return self._library.call(
            "LLVMCreateTargetMachine(", target, allocate(triple), nothing, nothing, level, 0, 0
        )

    def _builder(self, machine: int, callbacks: int) -> int:
        call = self._library.call
        builder, tuning, files = allocate(_ROOM), allocate(64), allocate(8)
        call("PipelineTuningOptions::PipelineTuningOptions()", tuning)
        call("vfs::getRealFileSystem()", files)
        # The tuning options are passed on the stack, which starts after six arguments.
        call(
            "PassBuilder::PassBuilder(",
            builder,
            machine,
            allocate(_ROOM),
            callbacks,
            files,
            0,
            *read("8Q", tuning),
        )
        return builder

    def _registered(self) -> list[list[str]]:
        found = []

        def note(_listener: int, info: int) -> None:
            title, name = read_all("QQ", info, 2)
            found.append([text_at(*name), text_at(*title)])

        listener = allocate(40)  # It is followed by its four virtual methods.
        write("5Q", listener, listener + 8, *[_address_of(note, 2)] * 4)
        registry = self._library.call("PassRegistry::getPassRegistry()")
        self._library.call("PassRegistry::enumerateWith(", registry, listener)
        return found

    def _classes(self, machine: int) -> list[list[str]]:
        """The layout of LLVM's hash map varies, so the function that fills it is made to jump here."""
        names: dict[str, str] = {}

        def note(_owner: int, *texts: int) -> None:
            names.setdefault(text_at(*texts[:2]), text_at(*texts[2:]))

        start = self._library.address("PassInstrumentationCallbacks::addClassToPassName(")
        page, everything = start - start % mmap.PAGESIZE, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        ctypes.CDLL(None).mprotect(_WORD(page), _WORD(2 * mmap.PAGESIZE), everything)
        write("HQH", start, 0xB848, _address_of(note, 5), 0xE0FF)  # mov rax, ADDRESS; jmp rax
        callbacks = allocate(_ROOM)
        self._builder(machine, callbacks)
        self._library.call(
            "PassInstrumentationCallbacks::getPassNameForClassName(", callbacks, allocate("A"), 1
        )
        return [list(pair) for pair in names.items()]

    def _printed(self, print_it: Callable[[], object]) -> str:
        with TemporaryFile() as file:
            os.dup2(file.fileno(), 1)
            print_it()
            self._library.call("raw_ostream::flush_nonempty()", self._library.call("outs()"))
            file.seek(0)
            return file.read().decode(errors="replace")


def _afresh(work: Callable[[Item], Facts], items: Sequence[Item]) -> Facts:
    """Nothing can be taken out of LLVM's registry, so each item gets a process of its own."""
    return {key: value for _, facts in survivors(work, items, 1) for key, value in facts.items()}


def _address_of(function: Callable[..., None], argument_count: int) -> int:
    """For LLVM to call."""
    _callbacks.append(callback := ctypes.CFUNCTYPE(None, *[_WORD] * argument_count)(function))
    return ctypes.cast(callback, ctypes.c_void_p).value or 0
