"""The language server on programs of several files, saved and unsaved."""

from server_test_case import ServerTestCase, apply_edits, bracket_ranges

GENERIC_LIST = "type list = {head: t, tail: list}\n"


class ImportTest(ServerTestCase):
    def rename_in_files(self, new_name: str) -> dict[str, str]:
        """Returns the new text of each saved file that the rename changes, by file name."""
        changes = self.query("rename", newName=new_name)["changes"]
        texts = {path.name: apply_edits(path.read_text(), changes.pop(path.as_uri()))
                 for path in self.directory.rglob("*.ti?") if path.as_uri() in changes}
        self.assertEqual(changes, {})
        return texts

    def test_definition_in_saved_file(self) -> None:
        (self.directory / "a é#%.tih").write_bytes(
            b"\xef\xbb\xbf/* \xa9\xe9 */ var v := 1\n/* \xff */\nvar w := 1")
        self.open_document('let import "a é#%.tih" in ^v end')
        (location,) = self.query("definition")
        self.assertEqual(location["uri"], self.get_uri("a é#%.tih"))
        self.assertEqual(location["range"]["start"], {"line": 0, "character": 13})
        self.open_document('let import "a é#%.tih" in ^w end')
        self.assertIn("\ufffd", self.query("hover")["contents"]["value"])
        self.open_document('let import "a ^é#%.tih" in end')
        self.assertEqual([item["uri"] for item in self.query("definition")], [location["uri"]])

    def test_unsaved_buffer_hides_file(self) -> None:
        self.write_file("lib/a.tih", "var old := 1")
        (self.directory / "link").symlink_to("lib")
        self.open_document('let import "link/../link/a.tih" in print_int(new_name) end')
        self.assertEqual(len(self.get_errors()), 1)
        self.open_document("var new_name := 1", "lib/a.tih")
        self.assertEqual(self.get_errors("main.tig"), [])
        self.client.send_notification("textDocument/didClose", textDocument={"uri": self.uri})
        self.uri = self.get_uri("main.tig")
        self.assertEqual(len(self.get_errors()), 1)

    def test_import_that_was_never_saved(self) -> None:
        self.open_document('let import "a.tih" in print_int(v) end')
        self.assertEqual(len(self.get_errors()), 1)
        self.open_document("var v := 1", "a.tih")
        self.assertEqual(self.get_errors("main.tig"), [])

    def test_file_changes_on_disk(self) -> None:
        self.open_document('let import "a.tih" in print_int(v) end')
        self.assertEqual([item["code"] for item in self.get_diagnostics()], ["ImportNotFound"])
        for text, expected_error_count in [("var v := 1", 0), ('var v := ""', 1)]:
            self.write_file("a.tih", text)
            self.client.send_notification("workspace/didChangeWatchedFiles", changes=[])
            self.assertEqual(len(self.get_errors()), expected_error_count)

    def test_error_in_import(self) -> None:
        self.write_file("a.tih", 'import "b.tih"')
        self.write_file("b.tih", "var v := undeclared")
        self.open_document('let import "a.tih" in end')
        (diagnostic,) = self.get_diagnostics()
        self.assert_ranges([diagnostic], 'let import «"a.tih"» in end')
        (related,) = diagnostic["relatedInformation"]
        self.assertEqual(related["location"]["uri"], self.get_uri("b.tih"))
        self.assertEqual(bracket_ranges("var v := undeclared", [related["location"]["range"]]),
                         "var v := «undeclared»")

    def test_import_cycle(self) -> None:
        self.write_file("b.tih", 'import "a.tih"')
        self.open_document('import "b.tih"', "a.tih")
        self.assertEqual([item["code"] for item in self.get_diagnostics()], ["ImportCycle"])

    def test_import_directory(self) -> None:
        self.write_file("lib/a.tih", "var v := 1")
        self.start_server("-I", str(self.directory / "lib"))
        self.open_document('let import "a.tih" in print_int(^v) end')
        self.assertEqual([item["uri"] for item in self.query("definition")],
                         [self.get_uri("lib/a.tih")])

    def test_file_without_importer(self) -> None:
        self.open_document("function main() = ()\nvar unused := 1", "a.tih")
        self.assertEqual(self.get_diagnostics(), [])
        self.open_document(GENERIC_LIST, "a.tih")
        self.assertEqual(len(self.get_errors()), 1)

    def test_file_uses_names_of_importer(self) -> None:
        self.write_file("src/main.tig", 'let type t = int var before := 1 import "../list.tih" '
                        "var after := 1 in undeclared end")
        self.open_document(GENERIC_LIST + "function f(p: list): t = p.head + ^1", "list.tih")
        self.assertEqual(self.get_diagnostics(), [])
        self.assertEqual([item["label"] for item in self.query("completion")[:5]],
                         ["p", "f", "list", "before", "print"])
        self.write_file("src/main.tig", "1")
        self.client.send_notification("workspace/didChangeWatchedFiles", changes=[])
        self.assertEqual(len(self.get_errors()), 2)

    def test_rename_in_every_importer(self) -> None:
        self.write_file("lib/a.tih", "var v := 1")
        self.write_file("lib/b.tih", 'import "a.tih" var w := v')
        self.write_file("main.tig", 'let import "lib/a.tih" in v end')
        self.write_file("other/other.tig", 'let import "../lib/b.tih" var x := v in v end')
        self.write_file("unrelated.tig", "let var v := 1 in v end /* import */")
        self.open_document('let import "lib/a.tih" in ^v end')
        self.assertEqual(self.rename_in_files("u"), {
            "a.tih": "var u := 1", "b.tih": 'import "a.tih" var w := u',
            "main.tig": 'let import "lib/a.tih" in u end',
            "other.tig": 'let import "../lib/b.tih" var x := u in u end'})
        self.assert_rename_fails("x", "'v' at other.tig:1 would refer to another declaration")

    def test_rename_with_several_instances(self) -> None:
        source = 'type t = int import "list.tih" type t = string import "list.tih"'
        self.write_file("list.tih", GENERIC_LIST)
        self.write_file("main.tig", source)
        self.write_file("other.tig", 'type t = {} import "list.tih"')
        self.open_document(source.replace("t = int", "^t = int"))
        self.assertEqual(self.rename_in_files("u"), {
            "list.tih": "type list = {head: u, tail: list}\n",
            "main.tig": 'type u = int import "list.tih" type u = string import "list.tih"',
            "other.tig": 'type u = {} import "list.tih"'})
        self.open_document(GENERIC_LIST.replace("t,", "^t,"), "list.tih")
        self.assertEqual([item["range"]["start"]["character"] for item in self.query("definition")],
                         [5, 36])
        self.assertEqual(len(self.query("documentSymbol")), 1)
