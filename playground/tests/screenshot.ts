// Takes the README's picture.

import { join } from "node:path";
import { pickExample, test } from "./page";

test("screenshot", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 860 });
  await page.goto("./");
  await pickExample(page, "One change replaces everything");
  await page.screenshot({ path: join(import.meta.dirname, "../../docs/playground.png") });
});
