"""Asks the server everything at seeded positions in whole and truncated files, and counts the errors.

python -m tests.campaigns.editor_requests FOLDER [--positions 2000] [--seed 0]
"""

import argparse
import asyncio
import random
import re
import sys
import time
from collections import Counter, deque
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

POSITIONS_A_FILE = 10
LARGEST_FILE = 100_000
REFUSED = types.LSPErrorCodes.RequestFailed.value


def requests_at(document, position):
    place = {"textDocument": document, "position": position}
    for name in ("hover", "definition", "documentHighlight", "prepareRename", "completion", "signatureHelp"):
        yield f"textDocument/{name}", place
    yield "textDocument/references", place | {"context": {"includeDeclaration": True}}
    yield "textDocument/rename", place | {"newName": random.choice(("9999", "renamed"))}
    yield "textDocument/selectionRange", {"textDocument": document, "positions": [position]}
    lines = {"start": position, "end": {"line": position["line"] + 3, "character": 0}}
    yield "textDocument/inlayHint", {"textDocument": document, "range": lines}
    yield "textDocument/semanticTokens/range", {"textDocument": document, "range": lines}
    cursor = {"start": position, "end": position}
    yield (
        "textDocument/codeAction",
        {"textDocument": document, "range": cursor, "context": {"diagnostics": []}},
    )
    for command in ("mirls.target", "mirls.controlFlowGraph", "mirls.liveRanges", "mirls.frame"):
        yield (
            "workspace/executeCommand",
            {"command": command, "arguments": [document | {"position": position}]},
        )


def requests_about(document):
    for name in ("diagnostic", "documentSymbol", "foldingRange", "semanticTokens/full"):
        yield f"textDocument/{name}", {"textDocument": document}
    yield "textDocument/semanticTokens/full/delta", {"textDocument": document, "previousResultId": ""}
    yield (
        "textDocument/formatting",
        {"textDocument": document, "options": {"tabSize": 2, "insertSpaces": True}},
    )
    yield "workspace/symbol", {"query": "f"}


def seeded_positions(text, is_truncated):
    """Most are on lines that are not comments, many are on names, and one is where a truncated file ends."""
    lines = text.split("\n")
    code = [n for n, line in enumerate(lines) if line.strip() and not line.lstrip().startswith(("#", ";"))]
    numbers = [random.choice(code or [0]) for _ in range(POSITIONS_A_FILE - 2)] + [
        random.randrange(len(lines))
    ]
    positions = [{"line": number, "character": random.randint(0, len(lines[number]))} for number in numbers]
    body = [n for n in code if re.search(r"= [A-Z].*[%$]|bb\.\d", lines[n])]
    for position in positions[::2]:
        position["line"] = random.choice(body) if body else position["line"]
        sigils = [place for place, mark in enumerate(lines[position["line"]]) if mark in "%$@"]
        position["character"] = random.choice(sigils) + 1 if sigils else 0
    last = len(lines) - 1 if is_truncated else random.choice(code or [0])
    return [*positions, {"line": last, "character": len(lines[last])}]


async def run(paths, count):
    client = LanguageClient("editor-requests", "1")
    client.feature(types.WINDOW_SHOW_MESSAGE)(lambda _: None)
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda _: None)
    await client.start_io(sys.executable, "-m", "mirls", "server")
    log = asyncio.create_task(client._server.stderr.read())
    capabilities = {
        "textDocument": {
            "diagnostic": {},
            "publishDiagnostics": {"tagSupport": {"valueSet": [1]}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
            "completion": {"completionItem": {"snippetSupport": True}},
            "codeAction": {
                "disabledSupport": True,
                "dataSupport": True,
                "resolveSupport": {"properties": ["edit"]},
            },
        }
    }

    def typed(method, params):
        kind = types.METHOD_TO_TYPES[method][2]
        return params if isinstance(params, kind) else client.protocol._converter.structure(params, kind)

    await client.initialize_async(typed("initialize", {"capabilities": capabilities}))
    tally, slowest = Counter(), (0, "")
    for number in range(count // POSITIONS_A_FILE):
        path, is_truncated = random.choice(paths), number % 2 == 1
        text = path.read_text(encoding="utf-8", errors="replace")
        text = text[: random.randint(len(text) // 3, len(text))] if is_truncated else text
        document = {"uri": f"untitled:{number}"}
        client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(document["uri"], "mir", 1, text))
        )
        positions = seeded_positions(text, is_truncated)
        tally["positions"] += len(positions)
        pending = deque(
            [*requests_about(document), *(r for at in positions for r in requests_at(document, at))]
        )
        while pending:
            method, params = pending.popleft()
            tally["requests"] += 1
            started = time.perf_counter()
            try:
                result = await client.protocol.send_request_async(method, typed(method, params))
                if method == "textDocument/codeAction":
                    unresolved = [each for each in result if isinstance(each, types.CodeAction) and each.data]
                    pending += (("codeAction/resolve", action) for action in unresolved)
                if method == "textDocument/diagnostic" and any(
                    d.code == "internal-error" for d in result.items
                ):
                    raise JsonRpcException("internal-error", 0)
            except JsonRpcException as problem:
                is_refusal = problem.code == REFUSED and method.lower().endswith(("rename", "resolve"))
                tally["refusals" if is_refusal else "errors"] += 1
                if not is_refusal:
                    print(f"{path} (first {len(text)} characters): {method} {params}: {problem}")
            slowest = max(slowest, (time.perf_counter() - started, f"{method} in {path.name}"))
        client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(document["uri"]))
        )
    await client.shutdown_async(None)
    client.exit(None)
    sys.stderr.buffer.write(await log)
    await client.stop()
    print(
        *(f"{tally[name]} {name};" for name in ("positions", "requests", "refusals", "errors")),
        end=" ",
    )
    print(f"slowest {slowest[0]:.2f} s, {slowest[1]}")
    return tally["errors"] > 0


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.campaigns.editor_requests", description=__doc__.split("\n")[0]
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    paths = [path for path in sorted(arguments.folder.rglob("*.mir")) if path.stat().st_size <= LARGEST_FILE]
    if not paths:
        parser.error(f"{arguments.folder} has no .mir file of at most {LARGEST_FILE} bytes")
    return asyncio.run(run(paths, arguments.positions))


if __name__ == "__main__":
    sys.exit(main())
