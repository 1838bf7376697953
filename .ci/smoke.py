"""Tries an installed mirls on a folder of MIR files that has mistakes: both LLVMs, and the server."""

import json
import subprocess
import sys
from pathlib import Path
from typing import IO, Any


def check(folder: Path, llvm: int) -> list[dict[str, Any]]:
    command = ["mirls", "check", "--format", "json", "--llvm-version", str(llvm), str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1, done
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


def rules_from_server(path: Path) -> list[str]:
    with subprocess.Popen(["mirls", "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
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
    check(Path(sys.argv[1]), 21)
    found = check(Path(sys.argv[1]), 22)
    first = found[0]["path"]
    assert rules_from_server(Path(first)) == [each["rule"] for each in found if each["path"] == first]
    print(f"{len(found)} findings; the server agrees on {first}")
