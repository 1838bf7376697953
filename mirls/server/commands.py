"""The commands that editors build on. Their names, arguments and results are public."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from mirls.errors import UserError
from mirls.running.llc import verdict_of_llc
from mirls.running.shell import Shell
from mirls.server.configuration import reconfigure
from mirls.server.core import Server, command
from mirls.server.diagnostics import publish_soon
from mirls.server.documents import Document
from mirls.server.llc import llc_of
from mirls.server.settings import read_choice
from mirls_backend.engine.checked_file import CheckedFile, PlacedFunction
from mirls_backend.ide.graph import edges_of, vertices_of
from mirls_backend.tables import SHIPPED_VERSIONS
from mirls_grammar.text import Span

Json = dict[str, Any]

_ORIGINS = {"flags": "chosen", "": "unknown"}


def place_in(server: Server, argument: Json) -> tuple[Document, int]:
    """With no position, the first function."""
    document = server.document(str(argument.get("uri")))
    offset = offset_in(document, argument)
    return document, next((at for at, _ in document.analysis.functions), 0) if offset is None else offset


def offset_in(document: Document, argument: Json) -> int | None:
    position = argument.get("position")
    if position is None:
        return None
    try:
        return document.text.offset(types.Position(position["line"], position["character"]))
    except (KeyError, TypeError, ValueError):
        raise JsonRpcInvalidParams("`position` needs a `line` and a `character`") from None


@command("mirls.target")
def target(server: Server, argument: Json) -> Json:
    document, offset = place_in(server, argument)
    return status_of(document, document.analysis, offset)


@command("mirls.chooseTarget")
def choose_target(server: Server, argument: Json) -> Json:
    take_choice(server, argument)
    return dict(target.run(server, argument))


def take_choice(server: Server, argument: Json) -> None:
    document = server.document(str(argument.get("uri")))
    choice = read_choice(argument)
    options, triple = document.settings.options.with_llvm(choice.llvm_version), choice.target.triple
    if triple and not options.may_have(choice.target):
        raise UserError(f"`{triple}` is not the triple of a target of LLVM {options.tables().llvm_version}")
    document.chosen = choice
    reconfigure(server, [document])


def status_of(document: Document, analysis: CheckedFile, offset: int) -> Json:
    part = analysis.part_at(offset)
    flags, origin, subtarget = part.choice
    if subtarget and (placed := analysis.function_at(offset)):
        subtarget = placed.function.target.tables
    tables, chosen = part.llvm.tables, document.chosen
    return {
        "target": subtarget and subtarget.name,
        "triple": subtarget.triple if subtarget else flags.triple,
        "cpu": subtarget.cpu if subtarget and (origin != "guess" or flags.cpu) else "",
        "features": flags.features,
        "llvmVersion": part.llvm.version,
        "llvmOrigin": part.llvm.origin,
        "llvmReason": part.llvm.explanation,
        "origin": _ORIGINS.get(origin, origin),
        "faults": [
            {"message": fault.message, "uri": fault.uri or None, "line": fault.line if fault.uri else None}
            for fault in document.faults
        ],
        "chosen": {
            "triple": chosen.target.triple,
            "cpu": chosen.target.cpu,
            "features": chosen.target.features,
            "llvmVersion": chosen.llvm_version or None,
        },
        "choices": {
            "targets": [{"name": name, "triple": triple} for name, triple in tables.default_triples.items()],
            "cpus": sorted(subtarget.cpu_names) if subtarget else [],
            "llvmVersions": list(SHIPPED_VERSIONS),
        },
    }


@command("mirls.controlFlowGraph")
def control_flow_graph(server: Server, argument: Json) -> Json | None:
    document, offset = place_in(server, argument)
    placed = document.analysis.function_at(offset)
    return placed and graph_of(document, placed, offset, lambda span: span)


def graph_of(document: Document, placed: PlacedFunction, offset: int, own: Callable[[Span], Span]) -> Json:
    """`own` takes a span from the text that was analysed to the document's."""
    base, source = placed
    function, text = source.function, document.text
    here = source.block_at(offset - base)
    blocks = [
        {
            "name": title,
            "range": text.range(own(span.shifted(base))),
            "instructions": [
                {"text": at.of(text.string), "range": text.range(at)}
                for at in (own(each.shifted(base)) for _, each in instructions)
            ],
        }
        for _, title, span, instructions in vertices_of(source)
    ]
    edges = [
        {
            "from": function.positions[origin],
            "to": function.positions[destination],
            "condition": condition,
            "probability": probability,
        }
        for block in function.blocks
        for origin, destination, condition, probability in edges_of(function, block)
    ]
    return {
        "function": function.name,
        "version": document.version,
        "current": here and function.positions[here],
        "blocks": blocks,
        "edges": edges,
    }


@command("mirls.checkWithLlc")
async def check_with_llc(server: Server, argument: Json) -> Json:
    server.require_trust()
    document, offset = place_in(server, argument)
    analysis = document.analysis
    runs = [analysis, *document.later_runs.after(analysis)]
    async with server.showing_progress("Checking with llc"), Shell() as shell:
        output, found = await verdict_of_llc(shell, llc_of(server.settings.llc_path), runs, offset)
    if document.analysis is not analysis:
        raise UserError("the file changed while llc was reading it")
    document.llc_complaints = found
    publish_soon(server, document.uri)
    if output is None:
        server.tell("llc accepts the file.", types.MessageType.Info)
    else:
        server.tell(f"llc refuses the file: {document.llc_complaints[0].message}")
    return {"accepted": output is None, "output": output or ""}
