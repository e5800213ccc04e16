// Splits Tiger, IR and assembly into tokens for colouring. No token changes the text.
import { createSpan } from "./dom.ts";

export interface Token {
  begin: number;
  end: number;
  kind: "keyword" | "string" | "number" | "comment" | "space" | "plain";
}

const keywords = new Set(
  `array break class do else end extends for function if import in let method new nil of primitive
   then to type var while`.split(/\s+/),
);

/** Returns the offset after the comment that starts at `begin`. Comments nest. */
function findCommentEnd(text: string, begin: number): number {
  const delimiters = /\/\*|\*\//g;
  delimiters.lastIndex = begin;
  for (let depth = 0, match; (match = delimiters.exec(text));) {
    depth += match[0] === "/*" ? 1 : -1;
    if (depth === 0) return delimiters.lastIndex;
  }
  return text.length;
}

/** Returns tokens that cover all of `text`. */
export function tokenizeTiger(text: string): Token[] {
  const pattern = /(\s+)|(\/\*)|("(?:[^"\\\n]|\\\s+\\|\\.)*"?)|(\d+)|\w+|:=|<[>=]|>=|->|[^]/uy;
  const tokens: Token[] = [];
  for (let match; (match = pattern.exec(text));) {
    const [word, space, comment, literal, digits] = match;
    let kind: Token["kind"] = keywords.has(word) ? "keyword" : "plain";
    if (space) kind = "space";
    else if (literal) kind = "string";
    else if (digits) kind = "number";
    else if (comment) [kind, pattern.lastIndex] = ["comment", findCommentEnd(text, match.index)];
    tokens.push({ begin: match.index, end: pattern.lastIndex, kind });
  }
  return tokens;
}

/** Colours a line of IR or assembly: a label, or an operation with its operands and comment. */
export function colorizeCode(line: string): (Node | string)[] {
  if (!line.startsWith(" ")) return [createSpan("label", line)];
  const [, result = "", operation = "", operands = "", comment = ""] =
    /^(\s+(?:\S+ = )?)(\w*tail call|\S*)(.*?)( {2}(?:#|\/\/) .*)?$/.exec(line) ?? [];
  const parts = operands.split(
    /((?<![\w.%@])(?:i\d+|ptr|void|label|inbounds|n[su]w|nneg)\b(?![.]))/,
  );
  return [
    result,
    createSpan("keyword", operation),
    ...parts.map((part, index) => (index % 2 === 1 ? createSpan("type", part) : part)),
    comment && createSpan("comment", comment),
  ].filter(Boolean);
}
