// Tokenizes Tiger with the TextMate engine of VS Code.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(
  await readFile(new URL(import.meta.resolve("vscode-oniguruma/release/onig.wasm"))),
);
const grammarText = await readFile(new URL("../tiger.tmLanguage.json", import.meta.url), "utf8");
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: () => Promise.resolve(textmate.parseRawGrammar(grammarText, "grammar.json")),
}).loadGrammar("source.tiger");

/** Returns the innermost scope of the last occurrence of `word` in the last line of `source`. */
function getScope(source: string, word: string): string | undefined {
  assert(grammar);
  let state = textmate.INITIAL;
  let scope: string | undefined;
  for (const line of source.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    scope = tokens.findLast((token) => token.startIndex <= line.lastIndexOf(word))?.scopes.at(-1);
  }
  return scope;
}

for (const [source, word, expectedScope] of [
  ["#!/usr/bin/env dtiger", "env", "comment.line.shebang"],
  ["/* /* */\nlet */", "let", "comment.block"],
  ["/* /* */ */ let", "let", "keyword.control"],
  ['"/*" let', "let", "keyword.control"],
  ['"\\^\\" let', "let", "keyword.control"],
  ['"a\\\n  \\" let', "let", "keyword.control"],
  ['"\\" let"', "let", "string.quoted.double"],
  ['"\\x41"', "41", "constant.character.escape"],
  ['"\\q"', "q", "invalid.illegal.escape"],
  ["function f(a: list)", "list", "entity.name.type"],
  ["a := b", "b", "variable.other"],
  ["new Shape", "new", "keyword.operator.new"],
  ["if new then", "new", "variable.other"],
  ["type A = class extends B {", "extends", "storage.type.class"],
  ["var class := 1", "class", "variable.other"],
  ["method area(", "area", "entity.name.function"],
  ['import "a.tih"', "import", "keyword.control.import"],
] as const) {
  await test(`'${word}' in ${JSON.stringify(source)}`, () => {
    assert.equal(getScope(source, word), `${expectedScope}.tiger`);
  });
}
