"""The little IR that selected functions still need: data, declarations, and definitions with no code."""

import re

from mirls_backend.builder.values import quoted
from mirls_backend.engine import TargetFlags
from mirls_grammar.ir_function import unquote
from mirls_grammar.llvm_ir.module import NAME, Entity, Module
from mirls_grammar.llvm_ir.syntax import IrError

_MENTION = re.compile(rf'([@%])({NAME})|"[^"]*"')
_STRING_ATTRIBUTE = re.compile(r'"([^"]*)"(?:\s*=\s*"([^"]*)")?')
_LINKING = re.compile(
    r"private|internal|weak(_odr)?|linkonce(_odr)?|available_externally|dso_local|hidden|protected|dllexport"
)
_CPU_KEYS = ("target-cpu", "target-features", "tune-cpu")


def code_attributes(
    module: Module, function: Entity, flags: TargetFlags, *, keeps_cpu: bool
) -> dict[str, str]:
    """A function's string attributes, which steer code generation, with the flags over them."""
    words = function.header().after
    own = [word for before, word in zip(("", *words), words, strict=False) if before not in ("section", "gc")]
    text = " ".join(module.attribute_groups.get(word, word) for word in own)
    attributes = {
        key: value for key, value in _STRING_ATTRIBUTE.findall(text) if keeps_cpu or key not in _CPU_KEYS
    }
    features = ",".join(filter(None, (attributes.get("target-features"), flags.features)))
    chosen = {"target-cpu": attributes.get("target-cpu", flags.cpu), "target-features": features}
    return attributes | {key: value for key, value in chosen.items() if value}


def stub_module(module: Module, flags: TargetFlags, *, keeps_cpu: bool) -> str:
    groups: dict[str, int] = {}
    texts: dict[Entity, str] = {}
    for entity in module.entities:
        if entity.kind == "define":
            attributes = code_attributes(module, entity, flags, keeps_cpu=keeps_cpu).items()
            group = " ".join(f'"{key}"' + f'="{value}"' * bool(value) for key, value in attributes)
            texts[entity] = _stub(entity, f"#{groups.setdefault(group, len(groups))}" if group else "")
        elif not (entity.kind == "declare" and entity.name.startswith("llvm.")):
            texts[entity] = re.sub(r'("[^"]*")|\s*#\d+', lambda found: found[1] or "", entity.statement.text)
            if re.search(r"\bblockaddress\s*\(", _MENTION.sub("", texts[entity])):
                raise IrError("`blockaddress` is not supported", entity.statement.line)
    used = _used_types(module, texts)
    kept = [text for entity, text in texts.items() if entity.kind != "type" or entity in used]
    attribute_lines = [f"attributes #{number} = {{ {group} }}" for group, number in groups.items()]
    return "\n".join([f'target triple = "{flags.triple}"', *kept, *attribute_lines])


def _stub(function: Entity, group: str) -> str:
    header = function.header()
    parameters = ", ".join(str(each.type) for each in header.parameters)
    placing = [
        word
        for before, word in zip(("", *header.after), header.after, strict=False)
        if word.startswith(("section", "comdat", "align ")) or before == "section"
    ]
    words = [
        *filter(_LINKING.fullmatch, header.before),
        f"{header.result} @{quoted(function.name)}({parameters})",
    ]
    return " ".join(filter(None, ["define", *words, group, *placing, "{ unreachable }"]))


def _used_types(module: Module, texts: dict[Entity, str]) -> set[Entity]:
    types = {entity.name: entity for entity in module.entities if entity.kind == "type"}
    used: set[Entity] = set()
    pending = [text for entity, text in texts.items() if entity.kind != "type"]
    while pending:
        for sigil, name in _MENTION.findall(pending.pop()):
            if sigil == "%" and (entity := types.get(unquote(name))) and entity not in used:
                used.add(entity)
                pending.append(texts[entity])
    return used
