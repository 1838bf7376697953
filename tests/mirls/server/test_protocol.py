"""What needs control of the bytes on the wire, or of the server's code."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from mirls.server.text import Text
from mirls.server.transport import _take_messages
from mirls_backend.tables import DEFAULT_VERSION
from tests.listings import FAULTY
from tests.mirls.server.wire import receive, send
from tests.support import source

BROKEN_HOVER = """
import sys, mirls.server, mirls.server.reading
mirls.server.reading.hover = lambda *_: 1 / 0
sys.exit(mirls.server.serve())
"""


def test_waiting_edits_merge_requests_cancel_and_a_bug_costs_one_request():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", BROKEN_HOVER], **pipes) as server:
        send(server, {"id": 0, "method": "initialize", "params": {"capabilities": {}}})
        assert "result" in next(receive(server, 1))
        document = {"uri": "untitled:1"}
        opened = document | {"languageId": "mir", "version": 1, "text": ""}
        changes = [
            {"textDocument": document | {"version": version}, "contentChanges": [{"text": source(text)}]}
            for version, text in ((2, "NOPE"), (3, "Return"))
        ]
        place = {"textDocument": document, "position": {"line": 0, "character": 0}}
        send(
            server,
            {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
            {"id": 1, "method": "textDocument/documentSymbol", "params": {"textDocument": document}},
            *({"method": "textDocument/didChange", "params": change} for change in changes),
            {"id": 2, "method": "textDocument/completion", "params": place},
            {"method": "$/cancelRequest", "params": {"id": 2}},
            {"id": 3, "method": "textDocument/hover", "params": place},
            {"id": 4, "method": "textDocument/documentSymbol", "params": {"textDocument": document}},
        )
        answers = {message.get("id"): message for message in receive(server, 5)}
        assert answers[1]["result"] == []
        assert answers[2]["error"]["code"] == types.LSPErrorCodes.RequestCancelled
        assert answers[3]["error"]["code"] == types.ErrorCodes.InternalError
        assert [symbol["name"] for symbol in answers[4]["result"]] == ["f", "bb.0"]
        assert answers[None]["params"] == document | {"version": 3, "diagnostics": []}
        send(server, {"id": 5, "method": "textDocument/rename", "params": place | {"newName": "x"}})
        assert next(receive(server, 1))["error"]["code"] == types.LSPErrorCodes.RequestFailed
        send(server, {"method": "exit"})
        assert server.wait(60) == 1, "an exit with no shutdown is a failure"
        log = server.stderr.read()
        assert b"ZeroDivisionError" in log and b"rename" not in log


texts = st.text("a\n\r\fé𝄞\u2028", max_size=8)


@patch("mirls.server.text._PAGE", 2)
@settings(derandomize=True, deadline=None)
@given(texts, texts, st.integers(0, 8), st.integers(0, 8), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_an_edit_gives_what_a_new_text_would(old, inserted, first, second, encoding):
    text = Text.of(old, encoding)
    place = types.Range(*(text.position(min(offset, len(old))) for offset in sorted((first, second))))
    start, end = text.span(place)
    changed = text.changed(types.TextDocumentContentChangePartial(place, inserted))
    fresh = Text.of(old[:start] + inserted + old[end:], encoding)
    assert changed.string == fresh.string
    offsets = range(len(fresh.string) + 1)
    assert [
        changed.offset(changed.position(o)) for o in offsets if fresh.string[o - 1 : o + 1] != "\r\n"
    ] == [o for o in offsets if fresh.string[o - 1 : o + 1] != "\r\n"]
    assert list(map(changed.position, offsets)) == list(map(fresh.position, offsets))


@patch("mirls.server.text._PAGE", 2)
@settings(derandomize=True, deadline=None)
@given(st.text("a\n\r\fé𝄞", max_size=20))
def test_positions_count_line_ends_and_code_units(string):
    text = Text.of(string, "utf-16")
    for offset in range(len(string) + 1):
        if string[offset - 1 : offset + 1] != "\r\n":
            *above, line = re.split(r"\r\n|\r|\n", string[:offset])
            assert text.line_and_character(offset) == (len(above), len(line.encode("utf-16-le")) // 2)


def test_a_message_may_come_in_pieces_and_have_other_headers():
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}})
    whole = f"Content-Type: a\r\ncontent-length: {len(body)}\r\nOther: b\r\n\r\n{body}".encode()
    unread, messages = bytearray(), []
    for byte in whole * 2:
        unread.append(byte)
        messages += _take_messages(unread)
    assert messages == [json.loads(body)] * 2 and not unread


@contextmanager
def started():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", "mirls", "server"], **pipes) as server:
        yield server


def test_every_request_gets_a_reply():
    codes = types.ErrorCodes
    hello = {"method": "initialize", "params": {"capabilities": {}, "initializationOptions": None}}
    symbols = {"method": "workspace/symbol", "params": {"query": "f"}}
    place = {"textDocument": {"uri": "untitled:1"}, "position": {"line": -1, "character": "x"}}
    with started() as server:
        for request, code in [
            (symbols, codes.ServerNotInitialized),
            ({"method": "initialize", "params": {}}, codes.InvalidParams),
            (hello, None),
            (hello, codes.InvalidRequest),
            ({"method": "textDocument/hover"}, codes.InvalidParams),
            ({"method": "textDocument/hover", "params": None}, codes.InvalidParams),
            ({"method": "textDocument/hover", "params": place}, codes.InvalidParams),
            ({"method": "nope"}, codes.MethodNotFound),
            ({"method": 1}, codes.InvalidRequest),
            ({}, codes.InvalidRequest),
            (symbols | {"jsonrpc": "1.0"}, codes.InvalidRequest),
            (symbols, None),
            ({"method": "shutdown"}, None),
            (symbols, codes.InvalidRequest),
        ]:
            send(server, {"method": "textDocument/didOpen", "params": 1}, {"id": 7} | request)
            reply = next(receive(server, 1))
            assert (reply["id"], reply.get("error", {}).get("code")) == (7, code), request
        for body, code in ((b"{]", codes.ParseError), (b"[]", codes.InvalidRequest)):
            server.stdin.write(b"Content-Length: 2\r\n\r\n" + body)
            server.stdin.flush()
            reply = next(receive(server, 1))
            assert (reply["id"], reply["error"]["code"]) == (None, code)
        send(server, {"method": "exit"})
        assert server.wait(60) == 0


def test_a_null_configuration_is_empty_and_a_plain_client_gets_plain_text():
    document = {"uri": "untitled:1"}
    opened = document | {
        "languageId": "mir",
        "version": 1,
        "text": "name: f\nbody: |\n bb.0:\n  $r2d = LGR $r3d",
    }
    target = {"command": "mirls.target", "arguments": [document]}

    def answer(method, params):
        send(server, {"id": 1, "method": method, "params": params})
        return next(each for each in receive(server, 9) if each.get("id") == 1)["result"]

    def configure(result, notification):
        send(server, {"method": "workspace/didChangeConfiguration", "params": notification})
        asked = next(each for each in receive(server, 9) if each.get("method") == "workspace/configuration")
        send(server, {"id": asked["id"], "result": result})
        answer("workspace/symbol", {"query": "f"})
        return answer("workspace/executeCommand", target)["llvmVersion"]

    with started() as server:
        answer("initialize", {"capabilities": {"workspace": {"configuration": True}}})
        send(server, {"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        for result, notification in ((None, None), ([None], {}), ([], {"settings": {"mirls": None}})):
            assert configure([{"llvmVersion": 20}], {"settings": None}) == 20
            assert configure(result, notification) == DEFAULT_VERSION
        place = {"textDocument": document, "position": {"line": 3, "character": 10}}
        hover = answer("textDocument/hover", place)["contents"]
        assert hover["kind"] == "plaintext" and "LGR" in hover["value"]
        assert not re.search(r"`|\*\*|:--", hover["value"])


def test_no_command_runs_a_tool_for_an_untrusted_workspace_whatever_its_settings_say():
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "mirls", "server"], **pipes) as server:
        start = {"capabilities": {}, "initializationOptions": {"untrusted": True}}
        opened = {"uri": "untitled:1", "languageId": "mir", "version": 1, "text": source("Return")}
        send(
            server,
            {"id": 0, "method": "initialize", "params": start},
            {"method": "workspace/didChangeConfiguration", "params": {"settings": {"untrusted": False}}},
            {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
        )
        list(receive(server, 2))
        for name in "runTest", "showOutput", "updateChecks", "checkWithLlc", "reduce":
            request = {"command": f"mirls.{name}", "arguments": [opened["uri"]]}
            send(server, {"id": name, "method": "workspace/executeCommand", "params": request})
            assert "trusted workspace" in next(receive(server, 1))["error"]["message"]
        log = {"uri": "untitled:2", "languageId": "mirlog", "version": 1, "text": FAULTY}
        request = {"command": "mirls.makeTest", "arguments": [{"uri": log["uri"], "pass": "2"}]}
        send(
            server,
            {"method": "textDocument/didOpen", "params": {"textDocument": log}},
            {"id": "made", "method": "workspace/executeCommand", "params": request},
        )
        made = next(each for each in receive(server, 9) if each.get("id") == "made")["result"]
        assert (made["verdict"], "trusted workspace" in made["summary"]) == ("not-run", True)
