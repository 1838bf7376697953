"""The commands that editors build on. Their names, arguments and results are public."""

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
from mirls_backend.ide.graph import edges_of, vertices_of
from mirls_backend.tables import SHIPPED_VERSIONS

Json = dict[str, Any]

_ORIGINS = {"flags": "chosen", "": "unknown"}


def place_in(server: Server, argument: Json) -> tuple[Document, int]:
    """With no position, the first function."""
    document, position = server.document(str(argument.get("uri"))), argument.get("position")
    if position is None:
        return document, next((offset for offset, _ in document.analysis.functions), 0)
    try:
        return document, document.text.offset(types.Position(position["line"], position["character"]))
    except (KeyError, TypeError, ValueError):
        raise JsonRpcInvalidParams("`position` needs a `line` and a `character`") from None


@command("mirls.target")
def target(server: Server, argument: Json) -> Json:
    return _status(*place_in(server, argument))


@command("mirls.chooseTarget")
def choose_target(server: Server, argument: Json) -> Json:
    document = server.document(str(argument.get("uri")))
    choice = read_choice(argument)
    options, triple = document.settings.options.with_llvm(choice.llvm_version), choice.target.triple
    if triple and not options.may_have(choice.target):
        raise UserError(f"`{triple}` is not the triple of a target of LLVM {options.tables().llvm_version}")
    document.chosen = choice
    reconfigure(server, [document])
    return _status(*place_in(server, argument))


def _status(document: Document, offset: int) -> Json:
    part = document.analysis.part_at(offset)
    flags, origin, subtarget = part.choice
    if subtarget and (placed := document.analysis.function_at(offset)):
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
    if placed is None:
        return None
    base, source = placed
    function = source.function
    here, range_of = source.block_at(offset - base), document.text.range
    blocks = [
        {
            "name": title,
            "range": range_of(span.shifted(base)),
            "instructions": [
                {"text": text, "range": range_of(at.shifted(base))} for text, at in instructions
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
