"""Control-flow graphs in the languages of Graphviz and Mermaid, with one box around each function."""

import re
from collections.abc import Sequence

from mirls.terminal import printable
from mirls_backend.ide.graph import edges_of, vertices_of
from mirls_backend.model import Block, Function
from mirls_backend.source.map import SourceMap


def as_dot(sources: Sequence[SourceMap]) -> str:
    lines = ["digraph {", '  node [shape=box, fontname="monospace"];']
    for number, source in enumerate(sources):
        function, nodes = source.function, _node_names(number, source.function)
        lines += [f"  subgraph cluster_{number} {{", f'    label="{_in_dot(function.name)}";']
        for block, title, _, instructions in vertices_of(source):
            rows = [f"{title}:", *(f"  {text}" for text, _ in instructions)]
            label = "".join(f"{_in_dot(row)}\\l" for row in rows)
            lines.append(f'    {nodes[block]} [label="{label}"];')
        for edge in (edge for block in function.blocks for edge in edges_of(function, block)):
            label = f' [label="{_in_dot(edge.label)}"]' if edge.label else ""
            lines.append(f"    {nodes[edge.source]} -> {nodes[edge.target]}{label};")
        lines.append("  }")
    return "\n".join([*lines, "}", ""])


def _node_names(number: int, function: Function) -> dict[Block, str]:
    return {block: f"f{number}b{position}" for position, block in enumerate(function.blocks)}


def _in_dot(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def as_mermaid(sources: Sequence[SourceMap]) -> str:
    lines = ["flowchart TD", "  classDef default text-align:left,font-family:monospace"]
    for number, source in enumerate(sources):
        function, nodes = source.function, _node_names(number, source.function)
        lines.append(f'  subgraph f{number}["{_in_mermaid(function.name) or " "}"]')
        for block, title, _, instructions in vertices_of(source):
            label = "<br>".join(map(_in_mermaid, [f"{title}:", *(text for text, _ in instructions)]))
            lines.append(f'    {nodes[block]}["{label}"]')
        for edge in (edge for block in function.blocks for edge in edges_of(function, block)):
            label = f'|"{_in_mermaid(edge.label)}"|' if edge.label else ""
            lines.append(f"    {nodes[edge.source]} -->{label} {nodes[edge.target]}")
        lines.append("  end")
    return "\n".join([*lines, ""])


def _in_mermaid(text: str) -> str:
    """A label may hold HTML, Markdown, maths, icons and directives, so most marks are written by number."""
    return re.sub(r"[^\w .,=()-]|(?<![^\W_])_|_(?![^\W_])", lambda mark: f"#{ord(mark[0])};", printable(text))
