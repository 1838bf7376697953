"""Reads a function from its YAML document. Given an earlier reading, it redoes only what an edit touched."""

from collections.abc import Mapping, Set

from mirls_backend.model import (
    NO_DAMAGE,
    Block,
    Body,
    Function,
    Graph,
    Header,
    Properties,
    Reference,
    Surroundings,
    VirtualRegister,
)
from mirls_backend.model.damage import Damage, broken_end, joined
from mirls_backend.model.findings import Finding, Report
from mirls_backend.model.place import Detail
from mirls_backend.readers.body.blocks import ReadBlocks, read_blocks
from mirls_backend.readers.body.graph import link_blocks
from mirls_backend.readers.body.references import References, Scope
from mirls_backend.readers.body.rules import INVALID_OPERAND
from mirls_backend.readers.body.virtuals import VirtualsReader, virtuals_in
from mirls_backend.readers.header.reader import ReadHeader, check_header_against_body
from mirls_backend.readers.places import NOWHERE, Declarations, Places, shifted
from mirls_grammar import yaml
from mirls_grammar.named_tuple import NamedTuple

_NO_BODY = yaml.BlockScalar(0, NOWHERE, 0)


class ReadFunction(NamedTuple):
    function: Function
    places: Places
    findings: list[Finding]
    changes: "Changes | None"
    """None if anything may have changed since the earlier reading."""
    header: ReadHeader
    blocks: ReadBlocks
    defined: Set[Reference]
    unresolved: Set[Block]
    """Those with a reference that is not among the `defined`."""
    against_ssa: Set[str]


class Changes(NamedTuple):
    """All else is as it was: the header, the labels, the properties, and these very objects."""

    blocks: Set[Block]
    virtuals: Mapping[str, VirtualRegister]


def read_function(
    text: str,
    node: yaml.Mapping,
    header: ReadHeader,
    surroundings: Surroundings,
    earlier: ReadFunction | None = None,
) -> ReadFunction:
    report = Report()
    if earlier and earlier.function.target is not surroundings.target:
        earlier = None
    body = node.get("body")
    body = body if isinstance(body, yaml.BlockScalar) else _NO_BODY
    read = read_blocks(text, body, surroundings.target, earlier and earlier.blocks)
    graph = _linked(read, header.header, report)
    if surroundings.omissions.blocks and graph.blocks:
        report.distrust(_cut_short(graph))
        earlier = None
    if earlier and (earlier.header is not header or _labels(earlier.blocks) != _labels(read)):
        earlier = None
    new = graph.positions.keys() - earlier.function.positions.keys() if earlier else graph.positions.keys()

    damage = joined([header.damage, *report.damages]) if report.damages else header.damage
    scope = Scope(surroundings, header.header, graph.blocks_by_number, damage)
    references = References(scope, report, earlier.defined if earlier else frozenset())
    doubtful = new | earlier.unresolved if earlier else new
    unresolved = {
        each.block
        for each in read.blocks
        if each.block in doubtful and not references.check_block(each.block, each.references)
    }
    if report.damages:
        damage = joined([damage, *report.damages])
        damage = joined([damage, *map(broken_end, damage.blocks)])
        report.damages.clear()

    reader = VirtualsReader(surroundings.target, header.header.virtuals, graph.positions, damage, report)
    if earlier:
        names = _touched_virtuals(earlier.function, graph, new)
        gathered = reader.reread(graph, earlier.function.virtuals, names, new)
        against_ssa = set(earlier.against_ssa - names)
    else:
        gathered, against_ssa = reader.read(graph), set()
    for virtual in gathered.fresh.values():
        if virtual.definitions and virtual.definition_against_ssa:
            against_ssa.add(virtual.name)

    inferred = Properties(not against_ssa, not any(map(_has_phi, graph.blocks)), not gathered.virtuals)
    properties = _as_claimed(inferred, header.header)
    damage = joined([damage, *report.damages]) if report.damages else damage
    function = Function(surroundings, header.header, Body(graph, gathered.virtuals, properties), damage)
    check_header_against_body(header, function, inferred, references, report)

    changes = (
        Changes(new, gathered.fresh) if earlier and earlier.function.body.properties == properties else None
    )
    lines = [each.lines for each in read.blocks]
    declarations = Declarations(header.declarations, header.distance)
    places = Places(node, header.name, body.content, declarations, read.starts, lines)
    findings = [*header.findings, *report]
    return ReadFunction(
        function, places, findings, changes, header, read, references.found, unresolved, against_ssa
    )


def _linked(read: ReadBlocks, header: Header, report: Report) -> Graph:
    report += read.findings
    blocks: list[Block] = []
    for each in read.blocks:
        if each.findings:
            start = read.starts[len(blocks)]
            report.extend(shifted(finding, start) for finding in each.findings)
        if each.damage is not NO_DAMAGE:
            report.distrust(each.damage)
        blocks.append(block := each.block)
        if each.lists_noreg and header.switches.get("tracksRegLiveness"):
            place = Detail("live-in", block, name="$noreg")
            report.add(INVALID_OPERAND, place, "`$noreg` is no register, so it cannot be live")
    return link_blocks(blocks, report)


def _cut_short(graph: Graph) -> Damage:
    """The last block may go on, and any register may be defined in what is lost."""
    last = graph.blocks[-1]
    operands = (o for b in graph.blocks for each in b.instructions for _, o in each.operation.virtuals)
    defined = {operand.virtual for operand in operands if operand.is_def}
    undefined = {name for block in graph.blocks for name in virtuals_in(block)} - defined
    return Damage(set(last.instructions[-1:]), {last}, {last}, {last}, {last}, undefined)


def _labels(read: ReadBlocks) -> list[object]:
    return [each.block if each.damage.labels else each.block.label for each in read.blocks]


def _touched_virtuals(earlier: Function, graph: Graph, new: Set[Block]) -> set[str]:
    """Those that were broken count too, so that their findings are made again."""
    gone = earlier.positions.keys() - graph.positions.keys()
    return set(earlier.broken.virtuals).union(*map(virtuals_in, (*gone, *new)))


def _has_phi(block: Block) -> bool:
    if block.opcode_names.isdisjoint(("PHI", "G_PHI")):
        return False
    return any(each.opcode.is_phi and not each.is_inside_bundle for each in block.instructions)


def _as_claimed(inferred: Properties, header: Header) -> Properties:
    says = header.switches.get
    if says("isSSA", True) and says("noPhis", True) and says("noVRegs", True):
        return inferred
    return Properties(
        inferred.is_ssa and says("isSSA", True),
        inferred.has_no_phis and says("noPhis", True),
        inferred.has_no_virtuals and says("noVRegs", True),
    )
