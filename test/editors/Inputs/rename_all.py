"""Renames every name in the Tiger files of a directory through the language server, in place.

Each name is first renamed to a random other name of its file, which the server must refuse if it
would change the program; then to a new one. Prints the numbers of both outcomes."""

import itertools
import random
import sys
from pathlib import Path

from lsp_client import Client, Json, ResponseError
from server_test_case import apply_edits, get_offset


def find_names(client: Client, uri: str, text: str) -> list[tuple[Json, str, bool]]:
    """Returns the position and the text of each name, and whether it is a declaration."""
    data = client.query_document("semanticTokens/full", uri)["data"]
    names, line, character = [], 0, 0
    for index in range(0, len(data), 5):
        line_delta, character_delta, length, _, modifiers = data[index:index + 5]
        line, character = line + line_delta, character_delta + (0 if line_delta else character)
        position = {"line": line, "character": character}
        offset = get_offset(text, position)
        names.append((position, text[offset:offset + length], bool(modifiers & 1)))
    return names


def main() -> None:
    directory = Path(sys.argv[1]).resolve()
    paths = {path.as_uri(): path for path in sorted(directory.rglob("*.ti[gh]"))}
    texts = {uri: path.read_text() for uri, path in paths.items()}
    generator = random.Random(1)
    client = Client(["dtiger-lsp"])
    client.initialize(directory)
    for uri, text in texts.items():
        client.open_document(uri, text)

    def rename_entity(uri: str, position: Json, new_name: str) -> None:
        result = client.query_document("rename", uri, position=position, newName=new_name)
        for changed_uri, edits in result["changes"].items():
            texts[changed_uri] = apply_edits(texts[changed_uri], edits)
            client.change_document(changed_uri, {"text": texts[changed_uri]})

    reused_count = refused_count = 0
    for uri in paths:
        for index in itertools.count():
            names = find_names(client, uri, texts[uri])
            declarations = [position for position, _, is_declaration in names if is_declaration]
            if index == len(declarations):
                break
            try:
                rename_entity(uri, declarations[index], generator.choice(names)[1])
                reused_count += 1
            except ResponseError as error:
                if "C function" not in str(error) and "entry point" not in str(error):
                    rename_entity(uri, declarations[index], f"renamed{refused_count}")
                    refused_count += 1
    client.shut_down()
    for uri, path in paths.items():
        path.write_text(texts[uri])
    print(f"{reused_count} names reused, {refused_count} conflicts")


if __name__ == "__main__":
    main()
