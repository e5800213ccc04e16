"""Types programs into the language server character by character, with requests in between.

The top-level chunks of a program are typed in a random order, so that the cursor is usually in the
middle of the text. Every range in a response must be inside the document, and at the end the
diagnostics must equal those of the file opened whole."""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from lsp_client import Client, Json, ResponseError
from server_test_case import get_offset, get_position

METHODS = [
    "codeAction", "completion", "definition", "documentHighlight", "documentSymbol", "formatting",
    "hover", "implementation", "inlayHint", "prepareRename", "references", "rename",
    "semanticTokens/full", "signatureHelp"]
REQUEST_FAILED = -32803


def check_ranges(value: Json, uri: str, text: str) -> None:
    if isinstance(value, dict) and value.get("uri", uri) == uri:
        if value.keys() == {"start", "end"}:
            assert get_offset(text, value["start"]) <= get_offset(text, value["end"]), value
        value = [item for key, item in value.items() if not key.startswith("file:") or key == uri]
    for item in value if isinstance(value, list) else []:
        check_ranges(item, uri, text)


def generate_keystrokes(source: str, generator: random.Random) -> Iterator[tuple[int, str]]:
    """Yields the offset and the character of each insertion."""
    chunks = re.split(r"(?<=\n)(?= {0,2}\S)", source)
    typed_lengths = [0] * len(chunks)
    for index in generator.sample(range(len(chunks)), len(chunks)):
        for character in chunks[index]:
            yield sum(typed_lengths[:index + 1]), character
            typed_lengths[index] += 1


def type_program(client: Client, path: Path, generator: random.Random) -> None:
    uri, source, text = path.resolve().as_uri(), path.read_text(), ""
    client.open_document(uri, text)
    for offset, character in generate_keystrokes(source, generator):
        start = get_position(text, offset)
        client.change_document(uri, {"range": {"start": start, "end": start}, "text": character})
        text = text[:offset] + character + text[offset:]
        cursor = offset + 1 if generator.random() < 0.7 else generator.randrange(len(text))
        position, method = get_position(text, cursor), generator.choice(METHODS)
        try:
            result = client.query_document(
                method, uri, position=position, range={"start": position, "end": position},
                newName=generator.choice(re.findall(r"\w+", source)))
            check_ranges([result, client.diagnostics_by_uri[uri]], uri, text)
        except ResponseError as error:
            assert error.code == REQUEST_FAILED and "ename" in method, error
        except (AssertionError, ConnectionError, IndexError):
            print(f"'{method}' failed at {position} of:\n{text}")
            raise
    assert text == source
    typed_diagnostics = client.diagnostics_by_uri.pop(uri)
    client.open_document(uri, source)
    client.query_document("documentSymbol", uri)
    assert client.diagnostics_by_uri[uri] == typed_diagnostics
    assert all(item["severity"] != 1 for item in typed_diagnostics), typed_diagnostics
    client.send_notification("textDocument/didClose", textDocument={"uri": uri})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("paths", type=Path, nargs="+")
    options = parser.parse_args()
    client = Client(["dtiger-lsp"])
    client.initialize(textDocument={"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}})
    for path in options.paths:
        type_program(client, path, random.Random(options.seed))
    client.shut_down()


if __name__ == "__main__":
    main()
