"""Each request of the language server, on one file."""

from lsp_client import Json
from server_test_case import ServerTestCase, apply_edits, get_offset, get_position

CLASSES = """let class Shape { var sides := 0 method area(scale: int): int = sides }
class Square extends Shape { var width := 1 method area(factor: int): int = width }
var square := new Square
"""
RECORDS = """let type point = {x: int, y: int} type points = array of point
type line = {ends: points, name: string} type unary = int -> int
function move(p: point, distance: int): point = p
function create(n: int): unary = function(m: int): int = n + m
var l := line{ends = points[2] of nil, name = ""} var successor := create(1)
"""


class DiagnosticTest(ServerTestCase):
    def test_error_with_note(self) -> None:
        self.open_document('let var a := 1 in a := "s"; print_int(a) end')
        (diagnostic,) = self.get_diagnostics()
        self.assert_ranges([diagnostic], 'let var a := 1 in a := «"s"»; print_int(a) end')
        self.assertEqual((diagnostic["severity"], diagnostic["code"]), (1, "AssignmentType"))
        (note,) = diagnostic["relatedInformation"]
        self.assert_ranges([note["location"]], 'let var «a» := 1 in a := "s"; print_int(a) end')

    def test_unused_variable_is_dimmed(self) -> None:
        self.open_document("let var a := 1 in end")
        self.assertEqual([(item["severity"], item["tags"]) for item in self.get_diagnostics()],
                         [(4, [1])])

    def test_quick_fixes(self) -> None:
        for source, expected_title, expected_text in [
            ('prnt("a")', "Replace 'prnt' with 'print'", 'print("a")'),
            ("let function f() = 1 in f() end", "Insert ': int'",
             "let function f(): int = 1 in f() end"),
            ("let type t = array[3] of int in end", "Remove '[3]'",
             "let type t = array of int in end"),
        ]:
            self.open_document(source + "\n")
            (action,) = self.query("codeAction", range=dict.fromkeys(["start", "end"],
                                                                     self.position))
            self.assertEqual(action["title"], expected_title)
            self.assertEqual(apply_edits(source, action["edit"]["changes"][self.uri]),
                             expected_text)
            next_line = dict.fromkeys(["start", "end"], {"line": 1, "character": 0})
            self.assertEqual(self.query("codeAction", range=next_line), [])


class HoverTest(ServerTestCase):
    def check_hover(self, source: str, *expected_paragraphs: str) -> None:
        self.open_document(source)
        self.assertEqual(self.query("hover")["contents"]["value"].split("\n\n"),
                         list(expected_paragraphs))

    def test_escapes_and_static_links(self) -> None:
        self.check_hover('let var a := "" in ^a end', "var a: string",
                         "Variable of the main program. Does not escape.")
        self.check_hover("for i := 1 to 2 do print_int(i^)", "i: int",
                         "Loop variable of the main program. Does not escape.")
        nested = "function f(n: int) = let function g() = let function h() = {} in end in end"
        self.check_hover(nested.format("print_int(^n)"), "n: int",
                         "Parameter of 'f'. Escapes: 'h' uses it. Here it is 2 static links away.")
        self.check_hover("let var ^a := 1 function f() = a := undeclared in end", "var a: int",
                         "Variable of the main program. Escapes: 'f' uses it.")

    def test_closures(self) -> None:
        returned = "type t = () -> int function f(n: int): t = "
        environment = "the environment of an anonymous function."
        for source, expected_ending in [
            (returned + "function(): int = ^n", f"a copy in {environment}"),
            (returned + "function(): int = (n := ^n + 1; n)", f"a field of {environment}"),
            (returned + "let var g := function(): int = ^n in n := 1; g end",
             f"boxed on the heap, and reached through {environment}"),
            ("type t = () -> int function call(g: t): int = g() + 1 "
             "function f(n: int): int = 1 + call(function(): int = ^n)", "1 static link away."),
            ("var n := 1 class A { method m(): int = ^n }", "directly in the main frame."),
            (returned + "function(): int = ^n + undeclared", "1 function level above this use."),
        ]:
            self.open_document(source)
            self.assertEqual(self.query("hover")["contents"]["value"][-len(expected_ending):],
                             expected_ending)

    def test_declarations(self) -> None:
        self.check_hover(RECORDS + "in ^move end", "function move(p: point, distance: int): point")
        self.check_hover(RECORDS + "in l.ends[0].^x end", "x: int", "Field of 'point'.")
        self.check_hover(RECORDS + "var p: ^point := nil in end", "type point = {x: int, y: int}")
        self.check_hover(RECORDS + "type t = ^unary in end", "type unary = int -> int")
        self.check_hover(CLASSES + "in new ^Square end", "class Square extends Shape")
        self.check_hover(CLASSES + "in square.^sides end", "var sides: int",
                         "Attribute of 'Shape'.")
        self.check_hover(CLASSES + "in square.^area(1) end", "method area(factor: int): int",
                         "Method of 'Square'. Overrides that of 'Shape'.")
        self.check_hover("class A { method m(): A = ^self }", "self: A",
                         "Variable of 'm'. Does not escape.")

    def test_documentation(self) -> None:
        self.check_hover('^size("")', "primitive size(s: string): int", "The number of bytes in s.")
        self.check_hover("/* One /* nested */\r\n * two. */\r\nfunction ^f() = ()", "function f()",
                         "One /* nested */ two.")
        self.check_hover("let /* Of f. */\n    function ^f() = () in end", "function f()", "Of f.")
        self.check_hover("var a := 1 /* Of a. */\nfunction ^f() = ()", "function f()")
        self.check_hover("/* A heading. */\n\nfunction ^f() = ()", "function f()")

    def test_no_name(self) -> None:
        for source in ["1 ^+ 2", "^undeclared", "^"]:
            self.open_document(source)
            self.assertIsNone(self.query("hover"))


class NavigationTest(ServerTestCase):
    def test_definition(self) -> None:
        for source in [
            "let var «a» := 1 in let var a := ^a in a end end",
            "let function f() = ^g() function «g»() = () in end",
            "let type a = int var «a» := 1 in ^a end",
            "let type r = {«x»: int} type s = {x: int} in r{^x = 1} end",
            "let type «t» = int type f = (int, ^t) -> t in end",
            "class A { var «a» := 1 } class B extends A { method m(): int = ^a }",
            "class A { method «m»(): A = ^self }",
            "class A { var m := 1 method «m»() = self.^m() }",
            "let var «f» := function() = () in ^f() end",
            "let type r = {«x»: int} var v := r{x = 1} in print_int(v.^x + ) end",
            '^print("predeclared")',
        ]:
            self.check_locations("definition", source)

    def test_references(self) -> None:
        self.check_locations("references", "let var a := 1 in «a» := «^a»; let var a := «a» in a "
                             "end end", context={"includeDeclaration": False})
        self.check_locations("references", "function «^_main»() = ()",
                             context={"includeDeclaration": True})
        self.check_locations("implementation", "class A { method «m»() = self.^m() } class B "
                             "extends A { method «m»() = () } class C { method m() = () }")

    def test_highlights(self) -> None:
        self.check_locations("documentHighlight", "let var «a» := 1 in «^a» := «a» end")
        self.assertEqual([item["kind"] for item in self.query("documentHighlight")], [3, 3, 2])


class RenameTest(ServerTestCase):
    def check_rename(self, source: str, new_name: str) -> None:
        self.open_document(source.replace("«", "").replace("»", ""))
        edits = self.query("rename", newName=new_name)["changes"][self.uri]
        self.assert_ranges(edits, source)
        self.assertEqual({edit["newText"] for edit in edits}, {new_name})

    def test_rename(self) -> None:
        for source in [
            "let var b := 1 var «^a» := b in «a» end",
            "let type b = int var «^a» := 1 in «a» end",
            "let type r = {«a»: int} type s = {b: int} var v := r{«^a» = 1} in v.«a» end",
            "let function «f»() = «^f»() var g := «f» in g() end",
            "class A { method «m»() = () } class B extends A { method «^m»() = self.«m»() } "
            "class C extends A { method «m»() = () } class D { method m() = () }",
            "class A { var «a» := 1 method m(): int = «^a» + self.«a» }",
            "class «A» {} class B extends «A» {} var v: «A» := new «^A»",
            'let var «^a» := 1 in print(«a»); other end',
        ]:
            self.check_rename(source, "b")
        self.check_rename("let var «^a» := 1 in «a» end", "method")

    def test_conflicts(self) -> None:
        captured = "at main.tig:1 would refer to another declaration"
        for source, new_name, expected_message in [
            ("let var ^a := 1 var b := 2 in a end", "b", f"'a' {captured}"),
            ("let var b := 1 var ^a := 2 in b end", "b", f"'b' {captured}"),
            ('let function ^f(s: string) = () in print("") end', "print", f"'print' {captured}"),
            ("let var ^a := 1 in b end", "b", f"'b' {captured}"),
            ("var b := 1 class A { var ^a := 1 method m(): int = b }", "b", captured),
            ("class A { method m(^a: A): A = self }", "self", captured),
            ("class A { method b() = () } class B extends A { method ^m() = () }", "b",
             "would become an override"),
            ("class A { var f := function() = () method ^m() = self.f() }", "f", captured),
            ("type r = {^a: int, b: int}", "b", "to 'b': "),
            ("function ^f() = () function g() = ()", "g", "to 'g': "),
            ("let class ^A {} class B {} in end", "Object", "to 'Object': "),
            ("let var ^a := 1 in undeclared.a end", "b", "an error leaves it unresolved"),
        ]:
            with self.subTest(source):
                self.open_document(source)
                self.assert_rename_fails(new_name, expected_message)

    def test_invalid_names(self) -> None:
        self.open_document("let var ^a := 1 in end")
        for new_name in ["", "if", "1a", "a b", " a", "_a", "é", "a/**/", "a\0"]:
            self.assert_rename_fails(new_name, "is not a valid name")
        self.assert_rename_fails("_main", "entry point")
        for source, expected_message in [
            ('^print("")', "predeclared"), ("class A { method m(): A = ^self }", "predeclared"),
            ("primitive ^abs(i: int): int", "C function"), ("function ^_main() = ()", "entry"),
            ("^undeclared", "unknown"), ("^1", "no name"),
        ]:
            self.open_document(source)
            self.assert_rename_fails("b", expected_message)

    def test_prepare(self) -> None:
        self.open_document("let var abc := 1 in a^bc end")
        self.assert_ranges([{"range": self.query("prepareRename")}],
                           "let var abc := 1 in «abc» end")


class CompletionTest(ServerTestCase):
    def get_labels(self, source: str) -> list[str]:
        self.open_document(source)
        items = sorted(self.query("completion"), key=lambda item: item["sortText"])
        return [item["label"] for item in items]

    def check_names(self, source: str, expected_names: str) -> None:
        """`expected_names` are those that precede the predeclared names."""
        labels = self.get_labels(source)
        self.assertEqual(labels[:labels.index("print")], expected_names.split(), source)

    def test_scopes(self) -> None:
        for source, expected_names in [
            ("^", ""),
            ("let var a := 1 var b := ^ var c := 1 in end", "a"),
            ("var a := 1 function f(p: int) = p^ function g() = () var c := 1", "p g f a"),
            ("let var a := 1 function a() = () in ^ end", "a"),
            ("let var a := 1 in let var b := 1 in end; ^ end", "a"),
            ("(let var b := 1 in b end + ^)", ""),
            ("for i := 1 to ^ do ()", ""),
            ("for i := 1 to 2 do pri^", "i"),
            ("let type i = int type r = {} type a = array of i in ^ end", "a r"),
            ("let var f := function(n: int): int = n + ^ in end", "n"),
            ("class A { var a := 1 } class B extends A { var b := 1 method m(p: int) = ^ }",
             "p self a b"),
            ("class A { var a := 1 var b := ^ }", ""),
            ("let function f(p: int): int = if p > 0 then f(^", "p f"),
            ("let var a := 1\n function f(p: int) = (print_int(p);\n ^\n in end", "p f a"),
            ("function f(p: int) = let var v := 1 in while v < ^", "v p f"),
        ]:
            with self.subTest(source):
                self.check_names(source, expected_names)
        self.assertIn("while", self.get_labels("wh^"))

    def test_members_and_types(self) -> None:
        for source, expected_labels in [
            (RECORDS + "in l.^ end", "ends name"),
            (RECORDS + "in print_int(l.ends[size(l.name)].^", "x y"),
            (RECORDS + "in l.na^ end", "ends name"),
            (RECORDS + "in l.^\n move(nil, 1) end", "ends name"),
            (RECORDS + "function f(p: point): int = p.^\n function g() = () in end", "x y"),
            (RECORDS + "in l.name.^ end", ""),
            (RECORDS + "in point{^} end", "x y"),
            (RECORDS + "in point{x = mod(1, 2), ^", "y"),
            (CLASSES + "in square.^ end", "width area sides"),
            (CLASSES + "class C { method m() = self.^ } in end", "m"),
            (CLASSES + "in new ^ end", "Square Shape Object"),
            (CLASSES + "class C extends S^ {} in end", "C Square Shape Object"),
            ("let type t = int var a: ^ := 1 in end", "t int string Object"),
            ("type t = int function f(a: ^", "t int string Object"),
            ("type t = ^", "t int string Object array class"),
            ("type t = array of ^", "t int string Object"),
            ("type t = (int, i^) -> int", "t int string Object"),
        ]:
            with self.subTest(source):
                self.assertEqual(self.get_labels(source), expected_labels.split())

    def test_no_completions(self) -> None:
        for source in ['print("a^")', "/* /* */ a^ */", "var a^", "function f(a: int, ^",
                       "type t = {^", "for ^", "12^", "nil.^"]:
            self.assertEqual(self.get_labels(source), [], source)

    def test_details(self) -> None:
        self.open_document("/* Doubles n. */\nfunction f(n: int): int = f^")
        self.assertEqual(
            [(item["detail"], item.get("documentation")) for item in self.query("completion")[:2]],
            [("int", None), ("(n: int): int", "Doubles n.")])

    def test_epita_dialect(self) -> None:
        self.start_server("-std=epita")
        self.check_names("var a := 1 function a() = ^", "a a")
        self.check_names("class A { var a := 1 method m() = let function f() = ^ in end }", "f")
        self.assertNotIn("read_line", self.get_labels("^"))


class SignatureHelpTest(ServerTestCase):
    def test_signatures(self) -> None:
        for source, expected_label in [
            (RECORDS + "in move(^) end", "move(«p: point», distance: int): point"),
            (RECORDS + "in move(point{x = 1, y = 2}, (1 + ^",
             "move(p: point, «distance: int»): point"),
            (RECORDS + "in move(point{x = 1, ^}, 1) end", "point{x: int, «y: int»}"),
            (RECORDS + "in successor(^ end", "(«int») -> int"),
            (RECORDS + "in create(1)(^) end", "(«int») -> int"),
            (CLASSES + "in square.area(^) end", "area(«factor: int»): int"),
            ('substring("a, b", 1, ^', "substring(s: string, first: int, «n: int»): string"),
            ('println("{}{}", 1, ^)', "println(format: string, «...»)"),
            ('print("a^")', "print(«s: string»)"),
        ]:
            with self.subTest(source):
                self.open_document(source)
                result = self.query("signatureHelp")
                (signature,) = result["signatures"]
                parameter = signature["parameters"][result["activeParameter"]]["label"]
                self.assertEqual(signature["label"].replace(parameter, f"«{parameter}»", 1),
                                 expected_label)

    def test_outside_calls(self) -> None:
        for source in ['print("")^', "function print(^", "print(undeclared(^", "(1 + ^"]:
            self.open_document(source)
            self.assertIsNone(self.query("signatureHelp"), source)


class AnnotationTest(ServerTestCase):
    def get_range(self, begin: int, end: int) -> Json:
        return {"start": get_position(self.text, begin), "end": get_position(self.text, end)}

    def test_outline(self) -> None:
        def format_symbols(symbols: Json) -> list[Json]:
            return [(item["name"], item["detail"], *format_symbols(item.get("children", [])))
                    for item in symbols]
        self.open_document("type r = {x: int} class A { var a := 1 method m() = () }\n"
                           "function f(p: r) = for i := 1 to 2 do let var v := p in end")
        symbols = self.query("documentSymbol")
        self.assertEqual(format_symbols(symbols), [
            ("r", "{x: int}", ("x", "int")), ("A", "", ("a", "int"), ("m", "()")),
            ("f", "(p: r)", ("v", "r"))])
        self.assert_ranges(symbols, "«type r = {x: int}» «class A { var a := 1 method m() = () }»\n"
                           "«function f(p: r) = for i := 1 to 2 do let var v := p in end»")

    def decode_tokens(self, data: list[int]) -> list[str]:
        legend = self.capabilities["semanticTokensProvider"]["legend"]
        tokens, line, character = [], 0, 0
        for index in range(0, len(data), 5):
            line_delta, character_delta, length, token_type, bits = data[index:index + 5]
            line, character = line + line_delta, character_delta + (0 if line_delta else character)
            offset = get_offset(self.text, {"line": line, "character": character})
            tokens.append(" ".join([
                self.text[offset:offset + length], legend["tokenTypes"][token_type],
                *(name for bit, name in enumerate(legend["tokenModifiers"]) if bits >> bit & 1)]))
        return tokens

    def test_semantic_tokens(self) -> None:
        self.open_document("class A { var a := 1 method m(p: int) = /* 😀 */ self.m(a) }\n"
                           "var v := 1 function f() = for i := 1 to v do undeclared")
        tokens = self.decode_tokens(self.query("semanticTokens/full")["data"])
        self.assertEqual(tokens, [
            "A class declaration", "a property declaration", "m method declaration",
            "p parameter declaration", "int type defaultLibrary", "self variable readonly",
            "m method", "a property", "v variable declaration escaping", "f function declaration",
            "i variable declaration readonly", "v variable escaping"])
        second_line = self.get_range(self.text.index("\n"), len(self.text))
        self.assertEqual(
            self.decode_tokens(self.query("semanticTokens/range", range=second_line)["data"]),
            tokens[-4:])

    def test_inlay_hints(self) -> None:
        self.open_document("type r = {} var a := r{} var b := a var c: int := 1 var d := nil "
                           'var e := function(n: int): string = "" var outside := 1')
        hints = self.query("inlayHint", range=self.get_range(0, self.text.index("outside")))
        self.assertEqual([(self.text[hint["position"]["character"] - 1], hint["label"])
                          for hint in hints], [("b", ": r"), ("e", ": int -> string")])

    def test_formatting(self) -> None:
        self.open_document("\ufeffprint_int( 1+2 )\r\n")
        self.assertEqual(apply_edits(self.text, self.query("formatting")),
                         "\ufeffprint_int(1 + 2)\r\n")
        for source in ["print(1 + 2)\n", 'let\n  import "absent.tih"\nin\n  1 + 2\nend\n']:
            self.open_document(source.replace(" + ", "+"))
            self.assertEqual(apply_edits(self.text, self.query("formatting")), source)
        for source in ["print_int(1 + 2)\n", "print_int( 1+"]:
            self.open_document(source)
            self.assertEqual(self.query("formatting"), [])
