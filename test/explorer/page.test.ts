// Drives the page of --explore as a user would. usage: DTIGER=PATH node --test page.test.ts
import assert from "node:assert/strict";
import { test } from "node:test";
import { diffLines } from "../../src/dump/explorer/page/diff.ts";
import {
  findTokens,
  generatePage,
  getHighlightedSource,
  getText,
  getTexts,
  openPage,
  page,
  runCompiler,
  savePage,
  writeInput,
} from "./harness.ts";

const nestedHtml = runCompiler(["--explore", "nested.tig", "-o", "-"]);
const nestedUrl = savePage(nestedHtml);
const inner = "main.outer.middle.inner";

void test("pointing at an outer variable shows its declaration, links, loads and instructions", async () => {
  await openPage(nestedUrl);
  await findTokens(7, "total").nth(1).hover();
  await page.locator("#status code").waitFor();
  assert.match(await getText("#status"), /declared at 5:11.*frame of main\.outer \(2 links\)/);
  assert.equal(await getHighlightedSource("related"), "total");
  assert.equal(await findTokens(5, "total").getAttribute("data-highlight"), "related");
  assert.deepEqual(await getTexts("#frames tr[data-highlight=selected] td:last-child"), [
    "to the frame of main.outer.middle",
    "to the frame of main.outer",
  ]);
  assert.equal(await page.locator("#frames .link[data-highlight]").count(), 2);
  assert.match(await getText("#frames tr[data-highlight=related]"), /^\+\d+i32total: int/);
  const irLines = await getTexts("#ir [data-highlight=selected]");
  assert.deepEqual(
    irLines.flatMap((line) => /%([a-z.]+)\d* = load/.exec(line)?.[1] ?? []),
    ["frame.middle", "frame.outer", "total.value"],
  );
  const instructions = await getTexts("#assembly [data-highlight=selected]");
  assert.deepEqual(
    instructions.map((line) => line.split(" ")[1]),
    ["movq", "movq", "movl"],
  );
});

void test("each pane links back to the expression", async () => {
  await openPage(nestedUrl, `function=${inner}&panes=ast,frames,ir,cfg,assembly`);
  const expectations = [
    ["#ir .row:has-text('= mul')", "k * step"],
    ["#ast .row:has-text('+ : int')", "total + k * step"],
    ["#assembly .row:has-text('imul')", "k * step"],
    ["#frames tr:has-text('step: int')", "step"],
    ["#cfg .block text:has-text(':=')", "total := total + k * step"],
  ] as const;
  for (const [selector, expectedSource] of expectations) {
    await page.locator(selector).click();
    assert.equal(await getHighlightedSource("selected"), expectedSource, selector);
  }
  await findTokens(7, "*").click();
  assert.deepEqual(await getTexts("#ast [data-highlight=selected]"), ["7* : int"]);
  assert.equal(await page.locator("#ast [data-highlight=within]").count(), 2);
  assert.equal(await page.locator("#cfg .block[data-highlight=selected]").count(), 1);
});

void test("the assembly is that of -S, for each target and level", async () => {
  await page.setViewportSize({ width: 1280, height: 3000 });
  await openPage(nestedUrl, "panes=assembly");
  for (const target of ["x86_64", "aarch64", "riscv64", "mipsel"]) {
    await page.getByLabel("Target").selectOption(target);
    for (const level of ["-O0", "-O2"]) {
      await page.getByRole("button", { name: level }).click();
      const assembly = runCompiler([
        `--target=${target}`,
        level,
        "-S",
        "-fverbose-asm",
        "nested.tig",
        "-o",
        "-",
      ]);
      const body = /^tiger_main:(.*?)func_end/ms.exec(assembly)?.[1] ?? "";
      const expected = body.match(/(?<=^\t)[a-z][\w.]*/gm);
      assert.deepEqual(await getTexts("#assembly .keyword"), expected, `${target} ${level}`);
    }
  }
  await page.setViewportSize({ width: 1280, height: 720 });
});

void test("inlined code is shown in its caller, and linked to the call", async () => {
  await openPage(nestedUrl, "function=main.mix&panes=optimized-ir");
  assert.equal(await getText("#optimized-ir .caption"), "-O2, inlined into main");
  await findTokens(17, "mix").click();
  assert.match(await getText("#optimized-ir [data-highlight]"), /^15 .*tiger_print_int\(i32 1\)/m);
  assert.equal(await getText("#optimized-ir .remark"), "");
  await openPage(nestedUrl, "function=main.mix&panes=optimized-ir");
  await page
    .locator("#source .row:has-text('function mix')")
    .getByText("a", { exact: true })
    .first()
    .click();
  assert.equal(await getText("#optimized-ir .remark"), "no line is linked to the selection");
});

void test("the control-flow graph has a block for each part of a loop", async () => {
  await openPage(nestedUrl, "function=main.outer.middle&panes=cfg");
  await page.locator("#cfg .block").nth(3).waitFor();
  const names = await getTexts("#cfg .block .label");
  assert.deepEqual(names.sort(), ["entry", "for.body", "for.end", "for.step"]);
  assert.equal(await page.locator("#cfg .flow").count(), 5);
  assert.match(
    await getText("#cfg .block:has(.label:text-is('for.body')) .condition"),
    /^%\S+ slt /,
  );
  const getWidth = async (): Promise<number> =>
    Number(await page.locator("#cfg svg").getAttribute("width"));
  const initialWidth = await getWidth();
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await getWidth()) > initialWidth);
});

void test("a large control-flow graph has elements only for its visible blocks", async () => {
  const conditions = Array.from({ length: 60 }, (_, index) => `if n = ${index} then flush()`);
  const path = writeInput("chain.tig", `let var n := 0 in\n${conditions.join(";\n")} end`);
  await openPage(generatePage([path]), "panes=cfg");
  const entryLabel = page.locator("#cfg .label:text-is('entry')");
  await entryLabel.waitFor();
  await page.locator("#source .list").press("End");
  await page.locator("#cfg .block[data-highlight]:has-text('n = 59')").waitFor();
  assert.equal(await entryLabel.count(), 0);
  await page.getByRole("button", { name: "Fit" }).click();
  await page.locator("#cfg .block").nth(120).waitFor();
  assert.equal(await page.locator("#cfg text").count(), 0);
});

void test("a view that is selected before its section is loaded appears afterwards", async () => {
  // Without animation frames, no section is loaded in the background.
  const script = "<script>requestAnimationFrame = () => 0</script>";
  await page.goto(savePage(nestedHtml.replace("<body>", `<body>${script}`)));
  await page.getByLabel("Target").selectOption("riscv64");
  await page.locator("main[data-loading] #assembly .row:has-text('sd')").first().waitFor();
});

void test("an imported file is shown and linked", async () => {
  await openPage(nestedUrl);
  await page.getByLabel("Function", { exact: true }).selectOption("main.twice");
  assert.equal(await page.getByLabel("File").inputValue(), "twice.tih");
  await page.locator("#ir .row:has-text('= add')").click();
  assert.equal(await getHighlightedSource("selected"), "value + value");
});

void test("the frames show environments, class layouts and vtables", async () => {
  await openPage(generatePage(["objects.tig"]));
  await findTokens(5, "step").click();
  assert.match(await getText("#status"), /step is in the environment of main\.makeCounter\./);
  assert.match(await getText("#frames tr[data-highlight=selected]"), /^\+0ptrenvironment/);
  assert.match(await getText("#frames tr[data-highlight=related]"), /is a copy of the variable/);
  assert.equal(await page.locator("#frames .link[data-highlight]").count(), 0);
  await findTokens(15, "side").first().click();
  assert.match(await getText("#frames tr[data-highlight=related]"), /side: intdeclared in Square$/);
  assert.match(await getText("#frames h4"), /^vtable of Square$/m);
});

void test("the pass stepper shows what each pass changed", async () => {
  await openPage(nestedUrl, `view=passes&function=${inner}`);
  assert.match(await getText("#pass-diff .row"), /%k\.addr = alloca/);
  await page
    .locator("#pass-list .row:has-text('sroa') .removed-count:has-text('−')")
    .first()
    .click();
  assert.match(await getText(".stepper:visible .description"), /^sroa: /);
  assert.match(await getText("#pass-diff .removed"), /%k\.addr = alloca/);
  await page.locator("#pass-diff .added:has-text('= mul')").click();
  assert.equal(await getHighlightedSource("selected"), "k * step");
  await page.getByRole("button", { name: "Last step" }).click();
  assert.match(await getText(".stepper:visible .description"), /^inline: /);
  assert.equal(await getText("#pass-diff .caption"), "the function is no longer needed");
});

void test("the colouring stepper simplifies, spills and selects", async () => {
  await openPage(nestedUrl, "view=registers&function=main.mix");
  await page.getByLabel("Number of registers").selectOption("4 registers");
  await page.locator("#interference .viewport").focus();
  const stepCount = Number((await getText(".stepper:visible .counter")).split("/")[1]);
  const descriptions: string[] = [];
  for (let step = 0; step <= stepCount; step++) {
    const description = await getText(".stepper:visible .description");
    if (!description.includes("build")) descriptions.push(description);
    const activeNode = page.locator("#interference g.active");
    if (description.startsWith("simplify"))
      assert.equal(await activeNode.getAttribute("data-status"), "removed");
    if (description.startsWith("spill")) assert.match(await getText("g.active"), /spilled$/);
    await page.keyboard.press("ArrowRight");
  }
  const text = runCompiler([
    "--dump-regalloc=text",
    "--registers=4",
    "--function=mix",
    "nested.tig",
  ]);
  assert.deepEqual(descriptions, text.match(/(?<=^ {4})(simplify|select|spill|potential).*/gm));
  assert.ok(descriptions.some((description) => description.startsWith("spill")));
  assert.match(await getText("#live-ranges .row"), /&spill/);
  assert.equal(await page.locator("#interference g:not([data-status=colored])").count(), 0);
  const getColor = (selector: string): Promise<string | null> =>
    page.locator(selector).first().getAttribute("data-color");
  assert.equal(
    await getColor(".live-ranges [title=e]"),
    await getColor("g:has(text:text-is('e'))"),
  );
  await page.locator("g:has(text:text-is('e'))").click();
  assert.equal(await getHighlightedSource("selected"), "e");
});

void test("the keyboard reaches expressions, instructions, functions and panes", async () => {
  await openPage(nestedUrl, "function=main.twice&panes=ir");
  await page.keyboard.press("]");
  assert.equal(await page.getByLabel("Function", { exact: true }).inputValue(), "main.outer");
  await page.keyboard.press("1");
  assert.ok(await page.locator("#ast").isVisible());
  await page.getByLabel("File").focus();
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await getHighlightedSource("selected"), "0");
  for (const key of ["Tab", "Tab", "End", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  assert.match(await getText("#ir [data-highlight=selected]"), /%total\.value = load/);
  assert.equal(await findTokens(12, "total").getAttribute("data-highlight"), "selected");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("main [data-highlight]:visible").count(), 0);
});

void test("the URL restores the view, and a stale fragment is ignored", async () => {
  await openPage(nestedUrl);
  await findTokens(7, "*").click();
  await page.getByLabel("Target").selectOption("riscv64");
  await page.getByRole("button", { name: "Frames" }).click();
  await page.getByLabel("Theme").selectOption("Dark");
  const expectedHighlights = await getTexts("main [data-highlight]:visible");
  await page.waitForURL(/theme=dark/);
  await openPage(nestedUrl, new URL(page.url()).hash.slice(1));
  assert.deepEqual(await getTexts("main [data-highlight]:visible"), expectedHighlights);
  assert.match(await getText("#assembly [data-highlight=selected]"), /mulw? a\d/);
  assert.equal(await page.getByLabel("Theme").inputValue(), "Dark");
  await openPage(nestedUrl, "view=passes&function=%&target=z80&at=99:1-x&pass=999&step=-1&panes=q");
  assert.equal(await page.getByLabel("Function", { exact: true }).inputValue(), "main");
});

void test("the theme follows the system unless one is selected", async () => {
  const getBackground = (): Promise<string> =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await openPage(nestedUrl);
  const lightBackground = await getBackground();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await getBackground(), lightBackground);
  await page.getByLabel("Theme").selectOption("Light");
  assert.equal(await getBackground(), lightBackground);
  await page.emulateMedia({ colorScheme: "light" });
});

void test("the page works in a sandboxed frame, which has no history or storage", async () => {
  const escapedHtml = nestedHtml.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  await page.goto(
    savePage(
      `<iframe sandbox="allow-scripts" width=1200 height=700 srcdoc="${escapedHtml}"></iframe>`,
    ),
  );
  const frame = page.frameLocator("iframe");
  await frame.locator("#source").getByText("*").first().click();
  assert.equal(await frame.locator("#status code").textContent(), "k * step");
});

void test("markup and invalid bytes in a program and its file name stay text", async () => {
  const markup = `</script><img src=x onerror='document.title=1'>{{document}}$&`;
  const source = Buffer.concat([
    Buffer.from(`\uFEFF/* <!-- ${markup} \0 😀é `),
    Buffer.from([0xff]),
    Buffer.from(` */ let var s := "${markup}\\"\\000`),
    Buffer.from([0xe9]),
    Buffer.from(`"\r\nin\tprint_int(size(s) * 7) end`),
  ]);
  await openPage(generatePage([writeInput(`<b a="&amp;'>.tig`, source)]), "panes=ast,ir,cfg");
  assert.match(await page.title(), /<b a="&amp;'>\.tig/);
  assert.deepEqual(await page.locator(".source-line").allTextContents(), [
    `/* <!-- ${markup} <U+0000> 😀é <FF> */ let var s := "${markup}\\"\\000<E9>"`,
    "in\tprint_int(size(s) * 7) end",
  ]);
  assert.equal(await page.locator("img, b").count(), 0);
  assert.match(await getText("#ast"), /"<\/script><img/);
  await page.locator("#ir .row:has-text('= mul')").click();
  assert.equal(await getHighlightedSource("selected"), "size(s) * 7");
});

void test("a program with errors has its diagnostics in place", async () => {
  writeInput("wrong.tih", "function f(): int = missing\n");
  const path = writeInput(
    "errors.tig",
    'let import "wrong.tih"\n  var n: int := "<i>"\nin n end\n',
  );
  await openPage(generatePage([path], 4));
  assert.equal(await getText("#source .marked-error"), '"<i>"');
  assert.match(await getText("#source .row:has(.marked-error) + .row"), /error: .*'string'/);
  await page.getByRole("button", { name: /wrong\.tih:1:21: error: .*missing/ }).click();
  assert.equal(await getText("#source .marked-error"), "missing");
});

void test("a large program omits the views of its code, and --function restores them", async () => {
  const literals = Array.from({ length: 4000 }, (_, index) => index).join(";\n");
  const path = writeInput(
    "large.tig",
    `let function f(n: int): int = n * n\nin ${literals}; f(3) end`,
  );
  await openPage(generatePage([path]), "function=main.f");
  assert.match(await getText("#ir .message"), /more than 4,000\. Add --function main\.f/);
  assert.match(await getText("#frames"), /static link/);
  await openPage(generatePage([path, "--function", "f"]));
  assert.match(await getText("#assembly .row"), /imul/);
  await page.getByLabel("Function", { exact: true }).selectOption("main");
  assert.match(await getText("#ir .message"), /--function selected another function/);
});

void test("a difference lists both sequences, and keeps a longest common subsequence", () => {
  let seed = 1;
  const getRandom = (limit: number): number => (seed = (seed * 48271) % 2147483647) % limit;
  const createLines = (): string[] =>
    Array.from({ length: getRandom(12) }, () => String(getRandom(4)));
  for (let run = 0; run < 500; run++) {
    const [oldLines, newLines] = [createLines(), createLines()];
    const difference = diffLines(oldLines, newLines);
    const listLines = (omittedChange: string): (string | undefined)[] =>
      difference
        .filter(({ change }) => change !== omittedChange)
        .map(({ change, index }) => (change === "removed" ? oldLines : newLines)[index]);
    assert.deepEqual([listLines("added"), listLines("removed")], [oldLines, newLines]);
    // By prefix of `newLines`: the length of the longest common subsequence so far.
    let lengths = newLines.map(() => 0);
    for (const oldLine of oldLines) {
      let length = 0;
      lengths = lengths.map((above, index, previous) => {
        const diagonal = oldLine === newLines[index] ? (previous[index - 1] ?? 0) + 1 : 0;
        return (length = Math.max(length, above, diagonal));
      });
    }
    assert.equal(difference.filter(({ change }) => change === "kept").length, lengths.at(-1) ?? 0);
  }
});
