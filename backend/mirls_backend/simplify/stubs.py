"""The little IR that is needed even when the IR is dropped: declarations, and a stub for each function."""

import re
from collections.abc import Iterator

from mirls_backend.model import Function
from mirls_grammar.ir import IrModule
from mirls_grammar.ir.words import NAME, quoted, unquote
from mirls_grammar.text import line_around

CPU_ATTRIBUTES = ("target-cpu", "target-features")
_TELLING_ATTRIBUTE = re.compile(
    r"frame-pointer|naked|stackrealign|alignstack|interrupt|no_calle[er]_saved_registers|packed-stack|backchain"
    r"|use-soft-float|amdgpu-(?:num-.gpr|waves-per-eu|flat-work-group-size|agpr-alloc)|aarch64_.*|(?:no)?(?:micro)?mips(?:16)?"
)
"""Those that change which registers are reserved or saved, or the instruction set."""
_KEYWORD_ATTRIBUTES = ("naked", "alignstack")
_NAMES = re.compile(
    rf"""(@{NAME})(?:,\s*%(?:ir-block\.)?({NAME})\s*\))?|(!\d+)|&"[^"]*"|;.*|^ *#.*""", re.MULTILINE
)
_TAKEN_BLOCK = re.compile(rf"ir-block-address-taken %ir-block\.({NAME})")


def stub_ir(texts: dict[Function, str], module: IrModule, *, keeps_cpu: bool) -> str:
    """`texts` are the simplified functions. Empty if they can do without any."""
    names = [name for text in texts.values() for name in _NAMES.findall(text)]
    blocks = {function.name: _TAKEN_BLOCK.findall(text) for function, text in texts.items()}
    addressed = {(unquote(symbol[1:]), block): None for symbol, block, _ in names if block}
    # llc wants a `blockaddress` for each block whose address is said to be taken.
    addresses = [
        f"ptr blockaddress(@{quoted(function.name)}, %{block})"
        for function, text in texts.items()
        for block in _taken_elsewhere(function.name, text)
    ]
    for name, block in addressed:
        blocks.setdefault(name, []).append(block)
    headers = {name: _header(name, module, keeps_cpu) for name in blocks}
    symbols = [symbol for symbol, _, _ in names if symbol]
    symbols += re.findall(rf"personality ptr (@{NAME})", " ".join(headers.values()))
    metadata = list(_metadata([node for _, _, node in names if node], module))
    is_plain = all(header == f"define void @{quoted(name)}()" for name, header in headers.items())
    if is_plain and not (symbols or metadata or any(blocks.values())):
        return ""
    lines = _types(module) if any(re.search(r"value: '[^']*%", text) for text in texts.values()) else []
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


def _taken_elsewhere(name: str, text: str) -> list[str]:
    own = {block for symbol, block, _ in _NAMES.findall(text) if unquote(symbol[1:]) == name}
    return [block for block in _TAKEN_BLOCK.findall(text) if block not in own]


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
