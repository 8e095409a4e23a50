// Prints how long an edit takes to re-plan each example: from the input event until the new plan is in the page.
// It also prints the CPU time of the engine's thread, and of the page's with its painting, which a busy machine changes less.

import { editor, exampleNames, pickExample, result, test } from "./page";

const EDITS = 30;

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds of CPU. */
  tdur?: number;
  args: { name?: string };
}

test("time to re-plan", async ({ page, browser }) => {
  await page.goto("./");
  const rows: Record<string, object> = {};
  for (const name of await exampleNames(page)) {
    await pickExample(page, name);
    await editor(page, "After").press("ControlOrMeta+Home");
    await browser.startTracing(page, { categories: ["toplevel"] });
    const times = (await result(page).evaluate(timeEdits, EDITS)).sort((a, b) => a - b);
    const { traceEvents } = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] };
    rows[name] = {
      "median ms": times[EDITS / 2],
      "slowest ms": times.at(-1),
      "engine CPU ms": meanCpu(traceEvents, "DedicatedWorker thread"),
      "page CPU ms": meanCpu(traceEvents, "CrRendererMain"),
    };
  }
  console.table(rows);
});

function meanCpu(events: TraceEvent[], threadName: string): number {
  const thread = ({ pid, tid }: TraceEvent) => `${pid} ${tid}`;
  const threads = events.filter(({ name, args }) => name === "thread_name" && args.name === threadName).map(thread);
  const tasks = events.filter(
    (event) => event.name === "ThreadControllerImpl::RunTask" && threads.includes(thread(event)),
  );
  return Math.round(tasks.reduce((sum, { tdur = 0 }) => sum + tdur, 0) / 1000 / EDITS);
}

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
