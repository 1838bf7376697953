"""One server process for each position encoding, shared by all the tests here."""

import asyncio
import itertools
import re
import sys

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities, make_test_lsp_client

from tests.support import source

CURSOR = "‸"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}
_numbers = itertools.count()


class Editor:
    """A pytest-lsp client that speaks in dictionaries. With UTF-16 it is a full client that pulls diagnostics;
    with UTF-8 it cannot be told to pull again, so is pushed them, and cannot show disabled actions or resolve any.
    """

    def __init__(self, client, encoding, root):
        self.client, self.encoding, self.root = client, encoding, root
        self.pulls = encoding == "utf-16"

    def typed(self, method, params):
        kind = types.METHOD_TO_TYPES[method][2]
        return self.client.protocol._converter.structure(params, kind)

    def notify(self, method, **params):
        self.client.protocol.notify(method, self.typed(method, params))

    async def request(self, method, **params):
        answer = self.client.protocol.send_request_async(method, self.typed(method, params))
        return await asyncio.wait_for(answer, 60)

    def open(self, snippet, uri=None, is_whole=False, language="mir"):
        """`‸` marks the cursor."""
        text = snippet if is_whole else source(snippet)
        uri = uri or (self.root / f"{next(_numbers)}.mir").as_uri()
        buffer = Buffer(self, uri, text.replace(CURSOR, ""), max(text.find(CURSOR), 0))
        item = {"uri": uri, "languageId": language, "version": 1, "text": buffer.text}
        self.notify("textDocument/didOpen", textDocument=item)
        return buffer

    async def configure(self, **settings):
        self.client.set_configuration(settings, section="mirls")
        self.notify("workspace/didChangeConfiguration", settings=None)
        await self.settle()

    async def settle(self):
        """Two round trips: the server may have a question of its own in between."""
        for _ in range(2):
            await self.request("workspace/symbol", query="nothing has this name")


class Buffer:
    def __init__(self, editor, uri, text, cursor):
        self.editor, self.uri, self.text, self.cursor, self.version = editor, uri, text, cursor, 1
        self.codec, self.unit = _CODECS[editor.encoding]

    def position(self, offset):
        lines = re.split(r"\r\n|\r|\n", self.text[:offset])
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(self.codec)) // self.unit}

    def offset(self, position):
        lines = re.split(r"(?<=\n)", self.text)
        column = lines[position.line].encode(self.codec)[: position.character * self.unit].decode(self.codec)
        return sum(map(len, lines[: position.line])) + len(column)

    def range(self, start=0, end=None):
        return {"start": self.position(start), "end": self.position(len(self.text) if end is None else end)}

    def under(self, place):
        return self.text[self.offset(place.start) : self.offset(place.end)]

    def with_edits(self, edits):
        if isinstance(edits, types.WorkspaceEdit):
            edits = edits.document_changes[0].edits if edits.document_changes else edits.changes[self.uri]
        text = self.text
        for edit in sorted(edits, key=lambda edit: self.offset(edit.range.start))[::-1]:
            text = text[: self.offset(edit.range.start)] + edit.new_text + text[self.offset(edit.range.end) :]
        return text

    def replace(self, old, new):
        start = self.text.index(old)
        change = {"range": self.range(start, start + len(old)), "text": new}
        self.text, self.version = self.text.replace(old, new, 1), self.version + 1
        identifier = {"uri": self.uri, "version": self.version}
        self.editor.notify("textDocument/didChange", textDocument=identifier, contentChanges=[change])

    def close(self):
        self.editor.notify("textDocument/didClose", textDocument={"uri": self.uri})

    async def ask(self, name, **params):
        return await self.editor.request(f"textDocument/{name}", textDocument={"uri": self.uri}, **params)

    async def ask_here(self, name, **params):
        return await self.ask(name, position=self.position(self.cursor), **params)

    async def command(self, name, /, **more):
        return await self.editor.request(
            "workspace/executeCommand", command=name, arguments=[{"uri": self.uri, **more}]
        )

    async def actions(self, **context):
        here = self.range(self.cursor, self.cursor)
        return {
            a.kind: a
            for a in await self.ask("codeAction", range=here, context={"diagnostics": [], **context})
        }

    async def resolved(self, action):
        """As an editor does before it applies one that has no edit."""
        if action.edit:
            return action
        return await self.editor.client.code_action_resolve_async(action)

    async def after(self, action):
        return self.with_edits((await self.resolved(action)).edit)

    async def diagnostics(self):
        pulled = await self.ask("diagnostic")
        await self.ask("foldingRange")
        pushed = list(self.editor.client.diagnostics.get(self.uri, ()))
        return [*pulled.items, *pushed] if self.editor.pulls else pushed


async def _started(encoding, root):
    def make_client():
        client = make_test_lsp_client()
        # lsprotocol would take an action that has a command for the command itself.
        converter = client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda data, _: converter.structure(data, types.CodeAction)
        )
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)
        if types.WORKSPACE_DIAGNOSTIC_REFRESH not in client.protocol.fm.features:
            client.feature(types.WORKSPACE_DIAGNOSTIC_REFRESH)(lambda _: None)
        return client

    client = await ClientServerConfig([sys.executable, "-m", "mirls", "server"], make_client).start()
    editor = Editor(client, encoding, root)
    capabilities = client_capabilities("visual-studio-code")
    capabilities.general.position_encodings = [encoding]
    capabilities.workspace.semantic_tokens = capabilities.workspace.inlay_hint = None
    capabilities.text_document.diagnostic = types.DiagnosticClientCapabilities()
    capabilities.workspace.diagnostics = types.DiagnosticWorkspaceClientCapabilities(editor.pulls)
    if not editor.pulls:
        capabilities.text_document.code_action.disabled_support = False
        capabilities.text_document.code_action.resolve_support = None
        capabilities.workspace.workspace_edit.document_changes = False
    hello = await client.initialize_session(types.InitializeParams(capabilities, root_uri=root.as_uri()))
    assert hello.capabilities.position_encoding == encoding
    assert (hello.capabilities.diagnostic_provider is not None) == editor.pulls
    editor.capabilities = hello.capabilities
    await editor.settle()
    return editor


@pytest_asyncio.fixture(scope="session", loop_scope="session", params=list(_CODECS))
async def editor(request, tmp_path_factory):
    editor = await _started(request.param, tmp_path_factory.mktemp("workspace"))
    yield editor
    await editor.client.shutdown_session()
    assert editor.client._server.returncode == 0
    await editor.client.stop()


@pytest.fixture
def messages(editor):
    editor.client.messages.clear()
    return editor.client.messages
