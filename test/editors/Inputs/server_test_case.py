"""The base class of the language server's tests, which run it on files in a temporary directory.

In a source text, `^` marks a position and is not part of the text."""

import functools
import re
import tempfile
import unittest
from pathlib import Path

from lsp_client import Client, Json, ResponseError

LINE_TERMINATOR = re.compile("\r\n|\r|\n")


def get_position(text: str, offset: int, encoding: str = "utf-16") -> Json:
    lines = LINE_TERMINATOR.split(text[:offset])
    unit_count = (len(lines[-1].encode()) if encoding == "utf-8"
                  else len(lines[-1].encode("utf-16-le")) // 2)
    return {"line": len(lines) - 1, "character": unit_count}


@functools.lru_cache(maxsize=1)
def get_line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in LINE_TERMINATOR.finditer(text))]


def get_offset(text: str, position: Json, encoding: str = "utf-16") -> int:
    line_start = get_line_starts(text)[position["line"]]
    codec, unit_size = ("utf-8", 1) if encoding == "utf-8" else ("utf-16-le", 2)
    unit_count = position["character"]
    units = text[line_start:line_start + unit_count].encode(codec)
    assert len(units) >= unit_count * unit_size, f"{position} is past the end of the text"
    prefix = units[:unit_count * unit_size].decode(codec)
    assert not LINE_TERMINATOR.search(prefix), f"{position} is past the end of its line"
    return line_start + len(prefix)


def apply_edits(text: str, edits: Json, encoding: str = "utf-16") -> str:
    replacements = [(get_offset(text, edit["range"]["start"], encoding),
                     get_offset(text, edit["range"]["end"], encoding), edit["newText"])
                    for edit in edits]
    for begin, end, new_text in sorted(replacements, reverse=True):
        text = text[:begin] + new_text + text[end:]
    return text


def bracket_ranges(text: str, ranges: list[Json], encoding: str = "utf-16") -> str:
    """Returns `text` with each of `ranges` between « and »."""
    def get_edit(span: Json) -> Json:
        begin, end = (get_offset(text, span[key], encoding) for key in ("start", "end"))
        return {"range": span, "newText": f"«{text[begin:end]}»"}
    return apply_edits(text, map(get_edit, ranges), encoding)


class ServerTestCase(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.start_server()

    def start_server(self, *arguments: str, encoding: str = "utf-16") -> None:
        self.client = Client(["dtiger-lsp", *arguments])
        self.addCleanup(self.client.shut_down)
        self.encoding = encoding
        self.capabilities = self.client.initialize(
            self.directory, general={"positionEncodings": [encoding]},
            textDocument={"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}})

    def write_file(self, name: str, text: str) -> None:
        (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).write_bytes(text.encode())

    def get_uri(self, name: str) -> str:
        return (self.directory / name).as_uri()

    def open_document(self, source: str, name: str = "main.tig") -> None:
        """Opens `source` without saving it, and makes it the subject of the next queries."""
        self.uri, self.text = self.get_uri(name), source.replace("^", "")
        self.position = get_position(self.text, max(source.find("^"), 0), self.encoding)
        self.client.open_document(self.uri, self.text)

    def query(self, method: str, **params: Json) -> Json:
        return self.client.query_document(method, self.uri, position=self.position, **params)

    def get_diagnostics(self, name: str | None = None) -> Json:
        self.query("hover")  # The diagnostics precede the response.
        return self.client.diagnostics_by_uri[self.get_uri(name) if name else self.uri]

    def get_errors(self, name: str | None = None) -> list[str]:
        return [item["message"] for item in self.get_diagnostics(name) if item["severity"] == 1]

    def assert_ranges(self, items: Json, expected_text: str) -> None:
        self.assertEqual(
            bracket_ranges(self.text, [item["range"] for item in items], self.encoding),
            expected_text.replace("^", ""))

    def check_locations(self, method: str, source: str, **params: Json) -> None:
        """Checks that the result of `method` is the ranges between « and » in `source`."""
        self.open_document(re.sub("[«»]", "", source))
        self.assert_ranges(self.query(method, **params), source)

    def assert_rename_fails(self, new_name: str, expected_message: str) -> None:
        with self.assertRaisesRegex(ResponseError, expected_message) as failure:
            self.query("rename", newName=new_name)
        self.assertEqual(failure.exception.code, -32803)
