"""Messages that arrive while the server is at work. A gate holds the work, so nothing depends on timing."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from lsprotocol import types

from tests.mirls.server.wire import receive, send
from tests.support import source

# An analysis of a text with the word tells that it has begun, and waits until another message has been read.
GATED_SERVER = """
import sys, threading, mirls.server
from mirls.server.factory import create_server
from mirls.server.interruption import Arrivals
from mirls_backend.engine import Engine

server, arrived, note, analyze = create_server(), threading.Event(), Arrivals.note, Engine.analyze

def noting(self, message):
    note(self, message)
    arrived.set()

def gated(self, text, *more, **named):
    if sys.argv[1] in text:
        arrived.clear()
        server.protocol.notify("gate")
        arrived.wait(60)
    return analyze(self, text, *more, **named)

Arrivals.note, Engine.analyze, mirls.server.create_server = noting, gated, lambda: server
sys.exit(mirls.server.serve())
"""
DOCUMENT = {"uri": "untitled:1"}
START = {"line": 0, "character": 0}
PULLS = {"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}}
RESOLVES = {"textDocument": {"codeAction": {"dataSupport": True, "resolveSupport": {"properties": ["edit"]}}}}
CODES = types.LSPErrorCodes


class Session:
    def __init__(self, process):
        self.process, self.version = process, 1

    def next(self):
        return next(receive(self.process, 1))

    def send(self, method, identifier=None, **params):
        send(self.process, {"method": method, "params": params} | ({"id": identifier} if identifier else {}))

    def ask(self, name, **params):
        self.send(f"textDocument/{name}", 1, textDocument=DOCUMENT, **params)

    def edit(self, snippet, document=DOCUMENT):
        self.version += 1
        versioned, changes = document | {"version": self.version}, [{"text": source(snippet)}]
        self.send("textDocument/didChange", textDocument=versioned, contentChanges=changes)

    def open(self, snippet, document=DOCUMENT):
        item = document | {"languageId": "mir", "version": 1, "text": source(snippet)}
        self.send("textDocument/didOpen", textDocument=item)

    def cancel(self):
        self.send("$/cancelRequest", id=1)

    def reach_gate(self):
        assert self.next().get("method") == "gate"


@contextmanager
def session(capabilities, gated_word="HELD"):
    command = [sys.executable, "-c", GATED_SERVER, gated_word]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = Session(process)
        try:
            client.send("initialize", 1, capabilities=capabilities)
            client.next()
            yield client
        finally:
            process.kill()


def test_a_newer_edit_stops_the_diagnostics():
    with session({}) as client:
        client.open("HELD")
        client.reach_gate()
        client.edit("Return")
        assert client.next()["params"] == DOCUMENT | {"version": 2, "diagnostics": []}


def test_an_edit_to_another_document_stops_nothing():
    with session({}) as client:
        other = {"uri": "untitled:2"}
        client.open("Return", other)
        client.next()
        client.open("HELD")
        client.reach_gate()
        client.edit("Return", other)
        assert [client.next()["params"]["uri"] for _ in range(2)] == [DOCUMENT["uri"], other["uri"]]


def test_one_who_never_stops_typing_gets_every_third_version():
    with session({}) as client:
        client.open("HELD")
        published = []
        while client.version < 11:
            message = client.next()
            if message["method"] == "gate":
                client.edit(f"HELD {client.version}")
            else:
                assert "HELD" in message["params"]["diagnostics"][0]["message"]
                published.append(message["params"]["version"])
        assert published == [3, 6, 9]


@pytest.mark.parametrize("cancels", [False, True])
def test_a_pull_is_given_up_twice_and_then_answered(cancels):
    with session(PULLS) as client:
        client.open("HELD")
        replies = []
        for _ in range(3):
            client.ask("diagnostic")
            client.reach_gate()
            client.cancel() if cancels else client.edit("HELD")
            replies.append(client.next())
        code = CODES.RequestCancelled if cancels else CODES.ServerCancelled
        assert [reply.get("error", {}).get("code") for reply in replies] == [code, code, None]
        assert cancels or replies[0]["error"]["data"] == {"retriggerRequest": True}
        assert len(replies[2]["result"]["items"]) == 1


def test_of_queued_pulls_only_the_last_is_worked_on_and_it_goes_before_the_hints():
    with session(PULLS) as client:
        client.open("Return")
        queued, about = [], {"textDocument": DOCUMENT}
        hints = about | {"range": {"start": START, "end": START}}
        for version in range(2, 8):
            change = {"textDocument": DOCUMENT | {"version": version}, "contentChanges": []}
            queued += [
                {"method": "textDocument/didChange", "params": change},
                {"id": f"hints {version}", "method": "textDocument/inlayHint", "params": hints},
                {"id": f"pull {version}", "method": "textDocument/diagnostic", "params": about},
            ]
        send(client.process, *queued)
        answered = [reply["id"] for reply in receive(client.process, 12) if "result" in reply]
        assert answered == ["pull 7", "hints 7"]


def test_a_hover_stops_for_a_cancellation_but_not_for_an_edit():
    with session(PULLS) as client:
        client.open("HELD")
        client.ask("hover", position=START)
        client.reach_gate()
        client.cancel()
        assert client.next()["error"]["code"] == CODES.RequestCancelled
        client.ask("hover", position=START)
        client.reach_gate()
        client.edit("Return")
        assert "result" in client.next()


def test_semantic_tokens_stop_for_an_edit():
    with session(PULLS) as client:
        client.open("HELD")
        client.ask("semanticTokens/full")
        client.reach_gate()
        client.edit("Return")
        assert client.next()["error"]["code"] == CODES.ContentModified


@pytest.mark.parametrize("resolves", [False, True])
@pytest.mark.parametrize("cancels", [False, True])
def test_fix_all_stops(cancels, resolves):
    with session(RESOLVES if resolves else {}, gated_word="LGHI") as client:
        client.open("$r2d = lghi 1")
        client.next()
        context = {"diagnostics": [], "only": ["source.fixAll"]}
        client.ask("codeAction", range={"start": START, "end": START}, context=context)
        if resolves:
            client.send("codeAction/resolve", 1, **client.next()["result"][0])
        client.reach_gate()
        client.cancel() if cancels else client.edit("Return")
        reply = next(message for message in iter(client.next, None) if "id" in message)
        assert reply["error"]["code"] == (CODES.RequestCancelled if cancels else CODES.ContentModified)
