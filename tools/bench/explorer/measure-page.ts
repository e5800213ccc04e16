// Measures how long a page of --explore takes to open and to answer each kind of input, in Chromium
// from $PATH at 1920 by 1080, and prints a Markdown table. A time ends after the next paint.
// usage: node tools/bench/explorer/measure-page.ts PAGE.html
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const openCount = 3;

/** Runs in the page before its script. Sets the mark "opened" after the source is first painted. */
function markOpening(): void {
  new MutationObserver((_, observer) => {
    if (!document.querySelector("#source .row")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark("opened")));
  }).observe(document, { childList: true, subtree: true });
}

/** Runs in the page. Returns the times in milliseconds, by kind of input. */
async function measureInputs(): Promise<Record<string, number[]>> {
  const samples: Record<string, number[]> = {};
  const measureInput = async (title: string, sendInput: () => void): Promise<number> => {
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    const startTime = performance.now();
    sendInput();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const duration = performance.now() - startTime;
    (samples[title] ??= []).push(duration);
    return duration;
  };
  const clickButton = async (title: string, label: string): Promise<void> => {
    const button = [...document.querySelectorAll("button")].find(
      (other) => other.checkVisibility() && (other.ariaLabel ?? other.textContent) === label,
    );
    if (!button) throw new Error(`no button has the label '${label}'`);
    await measureInput(title, button.click.bind(button));
  };
  /** Selects every function, and then once more the one that took longest. */
  const selectFunctions = async (title: string): Promise<void> => {
    const select = document.querySelector<HTMLSelectElement>("select[aria-label=Function]");
    if (!select) throw new Error("the page has no functions");
    const selectFunction = (index: number): Promise<number> =>
      measureInput(title, () => {
        select.selectedIndex = index;
        select.dispatchEvent(new Event("change"));
      });
    const times: number[] = [];
    for (let index = select.length - 1; index >= 0; index--)
      times[index] = await selectFunction(index);
    await selectFunction(times.indexOf(Math.max(...times)));
  };
  const clickTokens = async (title: string): Promise<void> => {
    for (let index = 0; index < 200; index += 25) {
      const token = document.querySelectorAll<HTMLElement>("#source .plain")[index];
      if (token) await measureInput(title, token.click.bind(token));
    }
  };

  await clickTokens("select an expression");
  await selectFunctions("select a function in Stages");
  for (const label of ["-O2", "Control flow"]) await clickButton("change the view", label);
  await selectFunctions("the same, with the -O2 control flow");
  for (const label of ["Fit", "Zoom in"]) await clickButton("zoom", label);
  await clickTokens("select an expression");
  for (const view of ["Passes", "Registers"]) {
    await clickButton("change the view", view);
    await selectFunctions(`select a function in ${view}`);
    for (const label of ["Next step", "Next step", "Last step", "Previous step"])
      await clickButton("change the step", label);
  }
  return samples;
}

const pagePath = process.argv[2];
if (pagePath === undefined) throw new Error("usage: node measure-page.ts PAGE.html");
await using browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu"],
});
const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
await page.addInitScript(markOpening);
const openTimes: number[] = [];
while (openTimes.length < openCount) {
  // A screenshot waits for the browser's own start-up.
  await page.goto("data:text/html,<pre>blank</pre>");
  await page.screenshot();
  await page.goto(pathToFileURL(pagePath).href);
  const openTime = await page.waitForFunction(
    () => performance.getEntriesByName("opened")[0]?.startTime ?? 0,
  );
  openTimes.push(await openTime.jsonValue());
}
await page.locator("main:not([data-loading])").waitFor();

console.log("| action | samples | median, ms | maximum, ms |\n| --- | ---: | ---: | ---: |");
const samples = { "open the page": openTimes, ...(await page.evaluate(measureInputs)) };
for (const [title, times] of Object.entries(samples)) {
  times.sort((first, second) => first - second);
  const statistics = [times[times.length >> 1], times.at(-1)].map((time) => time?.toFixed());
  console.log(`| ${title} | ${times.length} | ${statistics.join(" | ")} |`);
}
