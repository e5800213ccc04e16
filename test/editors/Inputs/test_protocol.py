"""The life cycle, malformed messages, position encodings and document synchronization."""

import itertools
import random
import unittest

from lsp_client import Client, Json, ResponseError, encode_message
from server_test_case import ServerTestCase, apply_edits, get_position

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
SERVER_NOT_INITIALIZED = -32002


class LifeCycleTest(unittest.TestCase):
    def setUp(self) -> None:
        self.client = Client(["dtiger-lsp", "--stdio"])

    def assert_request_fails(self, method: str, expected_code: int) -> None:
        with self.assertRaises(ResponseError) as failure:
            self.client.send_request(method)
        self.assertEqual(failure.exception.code, expected_code)

    def test_order_of_requests(self) -> None:
        self.client.open_document("file:///ignored.tig", "error")
        self.assert_request_fails("shutdown", SERVER_NOT_INITIALIZED)
        self.client.initialize()
        self.assert_request_fails("initialize", INVALID_REQUEST)
        self.assert_request_fails("$/unknown", METHOD_NOT_FOUND)
        self.client.send_request("shutdown")
        self.assert_request_fails("textDocument/hover", INVALID_REQUEST)
        self.client.send_notification("exit")
        self.assertEqual(self.client.wait_for_exit(), 0)
        self.assertEqual(self.client.diagnostics_by_uri, {})

    def test_exit_without_shutdown(self) -> None:
        self.client.initialize()
        self.client.send_notification("exit")
        self.assertEqual(self.client.wait_for_exit(), 1)

    def test_truncated_message(self) -> None:
        self.client.send_bytes(b"Content-Length: 10\r\n\r\n{")
        self.assertEqual(self.client.wait_for_exit(), 1)

    def test_invalid_header(self) -> None:
        self.client.send_bytes(b"Content-Length: 99999999999999\r\n\r\n")
        self.assertEqual(self.client.read_response()["error"]["code"], PARSE_ERROR)
        self.assertEqual(self.client.wait_for_exit(), 1)

    def test_optional_capabilities(self) -> None:
        self.client.initialize(textDocument={
            "hover": {"contentFormat": ["markdown"]},
            "signatureHelp": {"signatureInformation": {
                "parameterInformation": {"labelOffsetSupport": True}}}})
        uri = "untitled:Untitled-1"
        self.client.open_document(uri, "/* <b>[a](b) */\nfunction f(a: int) = f(let var v := 1 in "
                                  "v end)")
        self.assertEqual(self.client.read_message()["params"]["uri"], uri)  # Without a request.
        hover = self.client.query_document("hover", uri, position={"line": 1, "character": 9})
        self.assertEqual(hover["contents"]["value"],
                         "```tiger\nfunction f(a: int)\n```\n\n\\<b\\>\\[a\\](b)")
        result = self.client.query_document("signatureHelp", uri,
                                            position={"line": 1, "character": 23})
        self.assertEqual(result["signatures"][0]["parameters"], [{"label": [2, 8]}])
        self.assertEqual([(item["name"], item["containerName"], item["location"]["uri"])
                          for item in self.client.query_document("documentSymbol", uri)],
                         [("f", "", uri), ("v", "f", uri)])
        self.client.shut_down()


class MalformedMessageTest(ServerTestCase):
    def test_invalid_messages(self) -> None:
        for content, expected_id, expected_code in [
            (b"{", None, PARSE_ERROR),
            (b'"\xff"', None, PARSE_ERROR),
            (b"[" * 5_000_000, None, PARSE_ERROR),
            (b"[]", None, INVALID_REQUEST),
            (b"{}", None, INVALID_REQUEST),
            (b'{"id": 1, "method": "shutdown"}', 1, INVALID_REQUEST),
            (b'{"jsonrpc": "2.0", "id": "a", "method": 1}', "a", INVALID_REQUEST),
            (b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}', None, INVALID_REQUEST),
            (b'{"jsonrpc": "2.0", "id": 2, "method": "textDocument/hover"}', 2, INVALID_PARAMS),
        ]:
            self.client.send_bytes(encode_message(content))
            response = self.client.read_response()
            self.assertEqual((response["id"], response["error"]["code"]),
                             (expected_id, expected_code), content[:80])

    def test_invalid_parameters(self) -> None:
        self.open_document("let var ^a := 1 in end")
        valid_params = {"textDocument": {"uri": self.uri}, "position": self.position,
                        "newName": "b"}
        invalid_fields: list[Json] = [
            {"textDocument": {"uri": "-"}}, {"textDocument": {"uri": "file:///closed.tig"}},
            {"textDocument": None}, {"position": {"line": 0}}, {"newName": 1},
            {"position": {"line": -1, "character": 0}}, {"position": {"line": 0, "character": -1}}]
        for fields in invalid_fields:
            with self.assertRaises(ResponseError) as failure:
                self.client.send_request("textDocument/rename", **(valid_params | fields))
            self.assertEqual(failure.exception.code, INVALID_PARAMS, fields)

    def test_invalid_notifications_change_nothing(self) -> None:
        self.open_document("1")
        reversed_range = {"start": get_position("1", 1), "end": get_position("1", 0)}
        self.client.change_document(self.uri, {"text": "("}, {"range": reversed_range, "text": ""})
        self.client.change_document(self.uri, {})
        self.client.change_document(self.get_uri("closed.tig"), {"text": ""})
        self.client.send_notification("textDocument/didOpen", textDocument={"uri": self.uri})
        self.client.send_message(method="textDocument/didClose")
        self.client.send_notification("$/cancelRequest", id=1)
        self.client.send_message(id=7, result=None)
        self.assertEqual(self.get_diagnostics(), [])
        self.assertEqual(len(self.client.log_messages), 5)

    def test_deep_nesting(self) -> None:
        for depth, expected_error_count in [(90_000, 0), (200_000, 1)]:
            self.open_document("let var a := 1 in " + "-" * depth + "^a end")
            self.assertEqual(len(self.get_errors()), expected_error_count)
            self.assertEqual("a" in [item["label"] for item in self.query("completion")],
                             expected_error_count == 0)


class PositionTest(ServerTestCase):
    def test_encodings_and_line_terminators(self) -> None:
        for encoding in ["utf-8", "utf-16"]:
            self.start_server(encoding=encoding)
            self.assertEqual(self.capabilities["positionEncoding"], encoding)
            for mark, terminator in itertools.product(["", "\ufeff"], ["\n", "\r\n", "\r"]):
                source = mark + 'let /* é€😀 */ var «a» := "😀"\n\tin\nconcat("😀é", «^a»); «a» end'
                self.check_locations("documentHighlight", source.replace("\n", terminator))

    def test_positions_past_the_end(self) -> None:
        self.open_document("let var a := 1 in a\r\nend")
        self.position = {"line": 0, "character": 2**31 - 1}
        self.assertEqual(self.query("hover")["range"]["start"], {"line": 0, "character": 18})
        self.position = {"line": 2**31 - 1, "character": 0}
        self.assertIsNone(self.query("hover"))

    def test_random_edits(self) -> None:
        """Reads the server's text back through the formatter, which keeps a string literal."""
        generator = random.Random(1)
        for encoding, prefix in itertools.product(["utf-8", "utf-16"], ['  "', '\ufeff  "']):
            self.start_server(encoding=encoding)
            self.open_document(prefix + '"')
            for _ in range(40):
                offsets = [offset for offset in range(len(prefix), len(self.text))
                           if self.text[offset - 1:offset + 1] != "\r\n"]
                begin, end = sorted(generator.choices(offsets, k=2))
                end = end if generator.random() < 0.3 else begin
                text = "".join(generator.choices(["a", "é", "€", "😀", "\n", "\r", "\r\n"], k=4))
                self.client.change_document(self.uri, {"text": text, "range": {
                    "start": get_position(self.text, begin, encoding),
                    "end": get_position(self.text, end, encoding)}})
                self.text = self.text[:begin] + text + self.text[end:]
                formatted = apply_edits(self.text, self.query("formatting"), encoding)
                self.assertEqual(formatted.rstrip(), self.text.replace("  ", ""))
