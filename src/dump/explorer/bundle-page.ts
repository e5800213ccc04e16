// Builds the explorer's HTML template from the directory `page`, with only Node.js itself.
// The modules are concatenated in dependency order, without their types, imports and exports, so
// their top-level names must be distinct.
// usage: node bundle-page.ts OUTPUT_FILE
import { readFileSync, writeFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { join } from "node:path";
import { Script } from "node:vm";

const importPattern = /^import\s[^;]*?from "\.\/([\w-]+\.ts)";$/gm;

function readPageFile(name: string): string {
  return readFileSync(join(import.meta.dirname, "page", name), "utf8");
}

/** Returns the code of the module `name`, after that of its imports that are not in `included`. */
function bundleModule(name: string, included: Set<string>): string {
  if (included.has(name)) return "";
  included.add(name);
  let dependencies = "";
  const code = stripTypeScriptTypes(readPageFile(name))
    .replace(importPattern, (_, importedName: string) => {
      dependencies += bundleModule(importedName, included);
      return "";
    })
    .replace(/^export /gm, "");
  return dependencies + code;
}

const outputFile = process.argv[2];
if (outputFile === undefined) throw new Error("usage: node bundle-page.ts OUTPUT_FILE");
const script = `"use strict";\n${bundleModule("main.ts", new Set())}`.replace(/^ +$/gm, "");
new Script(script); // Throws if two modules declare the same name.
writeFileSync(
  outputFile,
  readPageFile("page.html")
    .replace("{{style}}", () => readPageFile("page.css"))
    .replace("{{script}}", () => script),
);
