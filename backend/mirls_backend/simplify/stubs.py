"""The little IR that is needed even when the IR is dropped: declarations, and a stub for each function."""

import re
from collections.abc import Collection, Iterator

from mirls_backend.model import Function
from mirls_backend.simplify.copier import stub_label
from mirls_backend.simplify.function import SimplifiedFunction
from mirls_backend.simplify.mentioned import ir_in_values
from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.words import BLOCK_ADDRESS, NAME, quoted, unquote
from mirls_grammar.text import line_around

CPU_ATTRIBUTES = ("target-cpu", "target-features")
_TELLING_ATTRIBUTE = re.compile(
    r"frame-pointer|naked|stackrealign|alignstack|interrupt|no_calle[er]_saved_registers|packed-stack|backchain"
    r"|use-soft-float|amdgpu-(?:num-.gpr|waves-per-eu|flat-work-group-size|agpr-alloc)|aarch64_.*|(?:no)?(?:micro)?mips(?:16)?"
)
"""Those that change which registers are reserved or saved, or the instruction set."""
_KEYWORD_ATTRIBUTES = ("naked", "alignstack")


def stub_ir(functions: Collection[SimplifiedFunction], module: IrModule, *, keeps_cpu: bool) -> str:
    """Empty if the functions can do without any."""
    models = [each.source.function for each in functions]
    blocks = {function.name: _taken_blocks(function) for function in models}
    # llc wants a `blockaddress` for each block whose address is said to be taken.
    addresses = [
        f"ptr blockaddress(@{quoted(function.name)}, %{block})"
        for function in models
        for block in _taken_elsewhere(function)
    ]
    for function in models:
        for name, block in _block_addresses(function):
            blocks.setdefault(name, []).append(block)
    headers = {name: _header(name, module, keeps_cpu) for name in blocks}
    symbols = [symbol for function in functions for symbol in _named(function, "@")]
    symbols += re.findall(rf"personality ptr (@{NAME})", " ".join(headers.values()))
    metadata = list(_metadata([node for function in functions for node in _named(function, "!")], module))
    is_plain = all(header == f"define void @{quoted(name)}()" for name, header in headers.items())
    if is_plain and not (symbols or metadata or any(blocks.values())):
        return ""
    constants = (value for function in models for value in function.header.constants.values())
    lines = _types(module) if any("%" in value for value in constants) else []
    # Numbered globals must come in order.
    for symbol in sorted(dict.fromkeys(symbols), key=lambda s: int(s[1:]) if s[1:].isdecimal() else -1):
        if unquote(symbol[1:]) not in blocks:
            lines.append(_declaration(symbol, module))
    if addresses:
        lines.append(f"@.addresses = constant [{len(addresses)} x ptr] [{', '.join(addresses)}]")
    for name, header in headers.items():
        labels = "".join(f"\n{label}:\n  unreachable" for label in dict.fromkeys(blocks[name]))
        lines.append(f"{header} {{\n  unreachable{labels}\n}}" if labels else f"{header} {{ unreachable }}")
    return "\n".join([*lines, *metadata])


def _named(function: SimplifiedFunction, sigil: str) -> list[str]:
    """Its globals or its metadata nodes, as they are written."""
    mentions = (each for each in function.mentions if each.access != "declaration")
    return [each.span.of(function.source.text) for each in mentions if each.symbol.kind == sigil]


def _taken_blocks(function: Function) -> list[str]:
    taken = (block.attributes.get("ir-block-address-taken") for block in function.blocks)
    return [stub_label(name.removeprefix("%ir-block.")) for name in taken if name]


def _block_addresses(function: Function) -> list[tuple[str, str]]:
    """Each as the name of a function and a label in its stub."""
    found = (address for ir in ir_in_values(function) for address in BLOCK_ADDRESS.findall(ir))
    return [(unquote(name), stub_label(block)) for name, block in found]


def _taken_elsewhere(function: Function) -> list[str]:
    own = {block for name, block in _block_addresses(function) if name == function.name}
    return [block for block in _taken_blocks(function) if block not in own]


def _header(name: str, module: IrModule, keeps_cpu: bool) -> str:
    words = ["define", f"void @{quoted(name)}()"]
    ir = module.functions.get(name)
    if ir is None:
        return " ".join(words)
    if ir.calling_convention not in ("ccc", "fastcc"):
        words.insert(1, ir.calling_convention)
    for key, value in ir.attributes.items():
        if key in _KEYWORD_ATTRIBUTES:
            words.append(f"{key}({value})" if value else key)
        elif (keeps_cpu and key in CPU_ATTRIBUTES) or (_TELLING_ATTRIBUTE.fullmatch(key) and value != "none"):
            words.append(f'"{key}"="{value}"' if value else f'"{key}"')
    if ir.personality:
        words.append(f"personality ptr @{quoted(ir.personality)}")
    return " ".join(words)


def _declaration(symbol: str, module: IrModule) -> str:
    name = unquote(symbol[1:])
    span = module.numbered_globals.get(int(name)) if symbol[1:].isdecimal() else module.globals.get(name)
    line = line_around(module.text, span.start).of(module.text).strip() if span else ""
    if name.startswith("llvm.") and line.startswith("declare"):
        return re.sub(r" #\d+", "", line)
    if name in module.functions:
        return f"declare void {symbol}()"
    qualifiers = re.split(r"\b(?:global|constant|alias|ifunc)\b", line.partition("=")[2])[0]
    kept = re.findall(r"thread_local(?:\(\w+\))? |addrspace\(\d+\) ", qualifiers)
    return f"{symbol} = external {''.join(kept)}global i8"


def _types(module: IrModule) -> list[str]:
    return re.findall(rf"^ *(%{NAME} = type .*?)\r?$", module.text, re.MULTILINE)


def _metadata(wanted: list[str], module: IrModule) -> Iterator[str]:
    """These nodes, and all that they refer to."""
    seen: set[str] = set()
    for name in wanted:
        if name not in seen and (node := module.metadata.get(int(name[1:]))):
            seen.add(name)
            wanted.extend(re.findall(r"!\d+", node.text))
            yield f"{name} = {node.text}"
