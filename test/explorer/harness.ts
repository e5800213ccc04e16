// Generates explorer pages with the compiler in $DTIGER, and opens them in Chromium from $PATH.
// Every test fails on a console message, an uncaught exception or a request for anything but a page.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, type Locator } from "playwright-core";

const directory = mkdtempSync(join(tmpdir(), "dtiger-explorer-"));
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu"],
});
export const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });

page.setDefaultTimeout(20_000);

const problems: string[] = [];
const pageUrls = new Set<string>();
page.on("console", (message) => problems.push(`console: ${message.text()}`));
page.on("pageerror", (error) => problems.push(`exception: ${error.message}`));
page.on("request", (request) => {
  if (!pageUrls.has(request.url().replace(/#.*/, ""))) problems.push(`request: ${request.url()}`);
});
afterEach(() => {
  assert.deepEqual(problems.splice(0), []);
});
after(async () => {
  await browser.close();
  rmSync(directory, { recursive: true });
});

/** Returns the path of a new file. */
export function writeInput(name: string, contents: string | Buffer): string {
  const path = join(directory, name);
  writeFileSync(path, contents);
  return path;
}

export function runCompiler(compilerArguments: string[], expectedStatus = 0): string {
  const { status, stdout, stderr } = spawnSync(process.env.DTIGER ?? "dtiger", compilerArguments, {
    cwd: join(import.meta.dirname, "Inputs"),
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  assert.equal(status, expectedStatus, stderr);
  return stdout;
}

/** Saves `html` and returns its URL. */
export function savePage(html: string): string {
  const { href } = pathToFileURL(writeInput(`${pageUrls.size}.html`, html));
  pageUrls.add(href);
  return href;
}

export function generatePage(compilerArguments: string[], expectedStatus = 0): string {
  return savePage(runCompiler(["--explore", "-o", "-", ...compilerArguments], expectedStatus));
}

/** Waits until every section is loaded, so that the panes change synchronously. */
export async function openPage(url: string, fragment = ""): Promise<void> {
  await page.goto("about:blank");
  await page.goto(fragment ? `${url}#${fragment}` : url);
  await page.locator("main:not([data-loading]) #source .row").first().waitFor();
}

/** Returns the text of each element, with its white space normalised. */
export async function getTexts(selector: string): Promise<string[]> {
  const texts = await page.locator(selector).allTextContents();
  return texts.map((text) => text.replace(/\s+/g, " ").trim());
}

export async function getText(selector: string): Promise<string> {
  return (await getTexts(selector)).join("\n");
}

/** Returns the source text that has the highlight `kind`. */
export async function getHighlightedSource(kind: string): Promise<string> {
  return (await page.locator(`#source [data-highlight=${kind}]`).allTextContents()).join("");
}

/** Returns the tokens with the text `text` in the one-based source line `line`. */
export function findTokens(line: number, text: string): Locator {
  return page
    .locator(`#source [data-row="${line - 1}"] .source-line`)
    .getByText(text, { exact: true });
}
