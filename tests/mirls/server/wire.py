"""Messages as bytes, to and from a server's process."""

import json


def send(server, *messages):
    """In one write, so that they arrive together."""
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    server.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
    server.stdin.flush()


def receive(server, count):
    for _ in range(count):
        headers = dict(line.split(b": ") for line in iter(lambda: server.stdout.readline().strip(), b""))
        yield json.loads(server.stdout.read(int(headers[b"Content-Length"])))
