"""A minimal client of the Language Server Protocol, for the benchmark and tests of dtiger-lsp."""

import json
import subprocess
from pathlib import Path
from typing import Any

Json = Any


class ResponseError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


def encode_message(content: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(content), content)


class Client:
    """Starts `command`. Every byte of its standard output must belong to a valid message."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.last_id = 0
        self.last_version = 0
        self.diagnostics_by_uri: dict[str, Json] = {}
        self.log_messages: list[str] = []

    def send_bytes(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def send_message(self, **fields: Json) -> None:
        self.send_bytes(encode_message(json.dumps({"jsonrpc": "2.0", **fields}).encode()))

    def read_content(self) -> bytes:
        header = self.output.readline()
        if not header.startswith(b"Content-Length: ") or self.output.readline() != b"\r\n":
            raise ConnectionError(f"expected a header from the server, but read {header!r}")
        return self.output.read(int(header.split()[1]))

    def read_message(self) -> Json:
        message = json.loads(self.read_content().decode())
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics_by_uri[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif message.get("method") == "window/logMessage":
            self.log_messages.append(message["params"]["message"])
        return message

    def read_response(self) -> Json:
        while "id" not in (message := self.read_message()):
            pass
        return message

    def send_request(self, method: str, **params: Json) -> Json:
        """Returns the result, or raises ResponseError."""
        self.last_id += 1
        self.send_message(id=self.last_id, method=method, params=params)
        response = self.read_response()
        assert response["id"] == self.last_id, response
        if "error" in response:
            raise ResponseError(response["error"])
        return response["result"]

    def send_notification(self, method: str, **params: Json) -> None:
        self.send_message(method=method, params=params)

    def initialize(self, root_directory: Path | None = None, **capabilities: Json) -> Json:
        result = self.send_request("initialize", capabilities=capabilities,
                                   rootUri=root_directory and root_directory.as_uri())
        self.send_notification("initialized")
        return result["capabilities"]

    def open_document(self, uri: str, text: str) -> None:
        self.send_notification("textDocument/didOpen", textDocument={
            "uri": uri, "languageId": "tiger", "version": 0, "text": text})

    def change_document(self, uri: str, *changes: Json) -> None:
        self.last_version += 1
        self.send_notification("textDocument/didChange", contentChanges=changes,
                               textDocument={"uri": uri, "version": self.last_version})

    def query_document(self, method: str, uri: str, **params: Json) -> Json:
        return self.send_request(f"textDocument/{method}", textDocument={"uri": uri}, **params)

    def wait_for_exit(self) -> int:
        """Closes the server's input, and returns its exit status."""
        remaining_output, _ = self.process.communicate()
        assert not remaining_output, remaining_output
        return self.process.returncode

    def shut_down(self) -> None:
        self.send_request("shutdown")
        self.send_notification("exit")
        exit_status = self.wait_for_exit()
        assert exit_status == 0, f"the server exited with status {exit_status}"
