import { test as base, expect, type Page } from "@playwright/test";

/** Each test also fails if the page throws, opens an alert, breaks its content policy or asks for another's file. */
export const test = base.extend({
  page: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    const ownFile = /^(assets\/[\w.-]+)?(#.*)?$/;
    context.on("request", (request) => {
      const url = request.url();
      const isOwn = request.method() === "GET" && ownFile.test(url.replace(baseURL ?? "", ""));
      if (!isOwn) faults.push(`request for ${url}`);
    });
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => {
      faults.push(`dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const editor = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const result = (page: Page) => page.getByRole("region", { name: "Result" });
export const status = (page: Page) => page.getByRole("status");
export const actions = (page: Page) => page.getByRole("list", { name: "Actions" }).locator("summary");

/** Replaces an editor's text, as pasting would. */
export async function write(page: Page, name: string, text: string) {
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  if (text) await page.keyboard.insertText(text);
}

export async function exampleNames(page: Page): Promise<string[]> {
  await expect(result(page)).toHaveAttribute("aria-busy", "false");
  return page.locator("option:not([hidden])").allTextContents();
}

export async function pickExample(page: Page, name: string) {
  await page.getByRole("combobox", { name: "Example" }).selectOption(name);
  await expect(result(page)).toHaveAttribute("aria-busy", "false");
}
