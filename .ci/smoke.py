"""`smoke.py FOLDER COMMAND...` tries that mirls and its server on faulty MIR, and prints the findings."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any


def check(mirls: list[str], *arguments: str) -> list[dict[str, Any]]:
    command = [*mirls, "check", "--format", "json", *arguments]
    with TemporaryDirectory() as scratch:
        environment = os.environ | {"TMPDIR": scratch}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
        assert (done.returncode, done.stderr, os.listdir(scratch)) == (1, "", []), done
    findings: list[dict[str, Any]] = json.loads(done.stdout)
    assert "internal-error" not in {finding["rule"] for finding in findings}, findings
    return findings


def send(stream: IO[bytes], **message: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def receive(stream: IO[bytes], key: str, value: object) -> Any:
    while True:
        headers = dict(line.lower().split(b":", 1) for line in iter(lambda: stream.readline().strip(), b""))
        message = json.loads(stream.read(int(headers[b"content-length"])))
        if message.get(key) == value:
            return message


def rules_from_server(mirls: list[str], path: Path) -> list[str]:
    with subprocess.Popen([*mirls, "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, id=1, method="initialize", params={"capabilities": {}, "processId": None})
        receive(server.stdout, "id", 1)
        send(server.stdin, method="initialized", params={})
        text = path.read_text(encoding="utf-8")
        document = {"uri": path.resolve().as_uri(), "languageId": "mir", "version": 1, "text": text}
        send(server.stdin, method="textDocument/didOpen", params={"textDocument": document})
        published = receive(server.stdout, "method", "textDocument/publishDiagnostics")
        send(server.stdin, id=2, method="shutdown")
        receive(server.stdout, "id", 2)
        send(server.stdin, method="exit")
    assert server.returncode == 0
    return [diagnostic["code"] for diagnostic in published["params"]["diagnostics"]]


if __name__ == "__main__":
    folder, *mirls = sys.argv[1:]
    found = check(mirls, folder)
    assert check(mirls, folder, "--jobs", "2") == found
    first = found[0]["path"]
    assert rules_from_server(mirls, Path(first)) == [each["rule"] for each in found if each["path"] == first]
    print(json.dumps([found, check(mirls, folder, "--llvm-version", "21")], indent=1))
