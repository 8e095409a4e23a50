// Prints how long an edit takes to re-plan each example: from the input event until the new plan is in the page.
// The CPU time is that of all the tab's threads, painting included. A busy machine changes it far less.

import { editor, exampleNames, pickExample, result, test } from "./page";

const EDITS = 30;

test("time to re-plan", async ({ page }) => {
  await page.goto("./");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuSeconds = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN;
  };
  const rows: Record<string, object> = {};
  for (const name of await exampleNames(page)) {
    await pickExample(page, name);
    await editor(page, "After").press("ControlOrMeta+Home");
    const cpuBefore = await cpuSeconds();
    const times = (await result(page).evaluate(timeEdits, EDITS)).sort((a, b) => a - b);
    const cpu = Math.round((((await cpuSeconds()) - cpuBefore) * 1000) / EDITS);
    rows[name] = { "median ms": times[EDITS / 2], "slowest ms": times.at(-1), "CPU ms": cpu };
  }
  console.table(rows);
});

async function timeEdits(result: Element, edits: number): Promise<number[]> {
  const times = [];
  while (times.length < edits) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const planned = new Promise<void>((resolve) => {
      const observer = new MutationObserver(() => {
        if (result.ariaBusy === "true") return;
        observer.disconnect();
        resolve();
      });
      observer.observe(result, { attributeFilter: ["aria-busy"] });
    });
    const start = performance.now();
    // A new first line moves every position, so the explanations change too.
    document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    await planned;
    times.push(Math.round(performance.now() - start));
  }
  return times;
}
