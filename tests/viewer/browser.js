import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(() => browser.close());

/**
 * @param {string} name
 * @returns {string} Where `.ci/viewer` put that file.
 */
export function fixture(name) {
  if (!process.env.FIXTURES) throw new Error("Run these checks through .ci/viewer.");
  return join(process.env.FIXTURES, name);
}

/**
 * @param {string} name
 * @returns {{ nodes: string[], arms: string[] }} The text in that tree, as Rust displays it.
 */
export function textsOf(name) {
  return JSON.parse(readFileSync(fixture(`${name}.json`), "utf8"));
}

/**
 * @param {import("playwright-core").BrowserContextOptions} options
 * @returns {Promise<import("playwright-core").Page>}
 */
export function newPage(options = {}) {
  return browser.newPage({ offline: true, viewport: { width: 1280, height: 720 }, ...options });
}
