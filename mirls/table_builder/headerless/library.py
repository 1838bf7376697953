"""Loads a libLLVM, calls its functions by name and reads its memory. Every pointer is a plain number."""

import ctypes
import re
import struct
import subprocess
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from mirls_backend.tables.model import TablesError

from .layouts import LAYOUTS

_WORD = ctypes.c_uint64
_kept: list[Any] = []  # LLVM holds on to what it is given.


class _TwoWords(ctypes.Structure):
    _fields_ = (("first", _WORD), ("second", _WORD))


@cache
def function_at(address: int, argument_count: int) -> Callable[..., int]:
    """A narrow result comes with rubbish in its upper bits."""
    return ctypes.PYFUNCTYPE(_WORD, *[_WORD] * argument_count)(address)


def call_for_pair(address: int, *arguments: int) -> tuple[int, int]:
    """For a result of two words, such as a `StringRef` or an `ArrayRef`."""
    pair = ctypes.PYFUNCTYPE(_TwoWords, *[_WORD] * len(arguments))(address)(*arguments)
    return pair.first, pair.second


def method(owner: int, slot: int) -> int:
    return word(word(owner) + 8 * slot)


def call_method(owner: int, slot: int, *arguments: int) -> int:
    return function_at(method(owner, slot), 1 + len(arguments))(owner, *arguments)


def read(record: str, address: int) -> tuple[Any, ...]:
    return struct.unpack("<" + record, ctypes.string_at(address, size_of(record)))


def read_all(record: str, address: int, count: int) -> list[tuple[Any, ...]]:
    return list(struct.iter_unpack("<" + record, ctypes.string_at(address, size_of(record) * count)))


def size_of(record: str) -> int:
    return struct.calcsize("<" + record)


def number(kind: str, address: int) -> int:
    return int(read(kind, address)[0])


def word(address: int) -> int:
    return _WORD.from_address(address).value


def numbers_until(end: int, kind: str, address: int) -> list[int]:
    found: list[int] = []
    while (each := number(kind, address + size_of(kind) * len(found))) != end:
        found.append(each)
    return found


def bits_at(address: int, count: int) -> int:
    return int.from_bytes(ctypes.string_at(address, (count + 7) // 8), "little") & (1 << count) - 1


def text_at(address: int, length: int = -1) -> str:
    return ctypes.string_at(address, length).decode()


def write(record: str, address: int, *values: int) -> None:
    ctypes.memmove(address, struct.pack("<" + record, *values), size_of(record))


def allocate(content: int | str) -> int:
    """So many zero bytes, or this text and a zero. They are never freed."""
    _kept.append(ctypes.create_string_buffer(content.encode() if isinstance(content, str) else content))
    return ctypes.addressof(_kept[-1])


class Library:
    def __init__(self, path: Path) -> None:
        try:
            self._loaded = ctypes.CDLL(str(path.resolve()))
            start = ctypes.cast(self._loaded.LLVMGetVersion, ctypes.c_void_p).value or 0
            self._symbols = _symbols_of(path, "--dynamic") | _symbols_of(path)
        except (OSError, AttributeError) as error:
            raise TablesError(f"cannot load {path} as a libLLVM: {error}") from None
        self._names = sorted(self._symbols)
        self._base = start - self._symbols["LLVMGetVersion("][0]
        parts = allocate(12)
        self.call("LLVMGetVersion(", parts, parts + 4, parts + 8)
        self.version: tuple[int, ...] = read("III", parts)
        if self.version[:2] not in LAYOUTS:
            raise TablesError(f"the layouts of LLVM {self.version[0]}.{self.version[1]} are not declared")
        self.layout = LAYOUTS[self.version[0], self.version[1]]
        starts = (re.fullmatch(r"LLVMInitialize(\w+)TargetInfo\(", name) for name in self._names)
        self.backends = [match[1] for match in starts if match]
        self.start("TargetInfo", "TargetMC")

    def start(self, *parts: str) -> None:
        """Starts those parts of every backend. No machine can be made before the part `Target`."""
        for name in (f"LLVMInitialize{backend}{part}(" for part in parts for backend in self.backends):
            if self.find(name):
                self.call(name)

    def find(self, start: str) -> tuple[int, int] | None:
        """The address and size of the first symbol whose name, less "llvm::", starts so."""
        place = bisect_left(self._names, start)
        for name in self._names[place : place + 1]:
            if name.startswith(start):
                offset, size = self._symbols[name]
                return self._base + offset, size
        return None

    def address(self, start: str) -> int:
        if found := self.find(start):
            return found[0]
        raise TablesError(f"this libLLVM has no {start}")

    def call(self, name: str, *arguments: int) -> int:
        return function_at(self.address(name), len(arguments))(*arguments)

    def call_for_text(self, name: str, *arguments: int) -> str:
        """For a result that is a `StringRef`."""
        return text_at(*call_for_pair(self.address(name), *arguments))

    def call_for_string(self, name: str, *arguments: int) -> str:
        """For a result that is a `std::string`."""
        string = allocate(32)
        self.call(name, string, *arguments)
        return text_at(*read("QQ", string))


def _symbols_of(path: Path, *options: str) -> dict[str, tuple[int, int]]:
    """A C function's name gets a bracket too, so that it is not the start of another."""
    command = ["nm", "--defined-only", "--demangle", "--print-size", *options, str(path)]
    symbols = {}
    for line in subprocess.run(command, capture_output=True, text=True).stdout.splitlines():
        if line[33:34] == " " and line[17:33].isalnum():
            name = line[36:].partition("@")[0].replace("llvm::", "").replace("[abi:cxx11]", "")
            symbols[name + "(" * name.startswith("LLVM")] = int(line[:16], 16), int(line[17:33], 16)
    return symbols
