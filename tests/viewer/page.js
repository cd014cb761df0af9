import assert from "node:assert/strict";
import { afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { fixture, newPage } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {string[]} Errors, and a recording's requests for anything but itself. */
export const faults = [];
afterEach(() => assert.deepEqual(faults.splice(0), []));

/**
 * @param {string} name
 * @param {string} hash
 * @param {import("playwright-core").BrowserContextOptions} options
 * @returns {Promise<Page>}
 */
export async function open(name, hash = "", options = {}) {
  const [page, url] = [await newPage(options), pathToFileURL(fixture(`${name}.html`)).href];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  await page.goto(url + hash);
  return page;
}

/**
 * @param {Page} page
 * @param {string} selector
 * @returns {Promise<string[]>}
 */
export async function read(page, selector) {
  return (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

/**
 * Waits until an element has just that text.
 * @param {Page} page
 * @param {string} selector
 * @param {string} text
 */
export function shows(page, selector, text) {
  return page.locator(selector).getByText(text, { exact: true }).waitFor();
}

/**
 * @param {Page} page
 * @param {string} key
 * @returns {Promise<string>} Where that leads.
 */
export async function press(page, key) {
  await page.keyboard.press(key);
  return page.innerText("#position");
}

/**
 * @param {Page} page
 * @param {number} tick
 */
export async function goTo(page, tick) {
  await page.fill("#tick", String(tick));
  await page.locator("#tick").blur();
}

/**
 * Selects the first node that a search finds.
 * @param {Page} page
 * @param {string} words
 */
export async function select(page, words) {
  await page.fill("#search", words);
  await page.keyboard.press("Enter");
  await page.fill("#search", "");
  await page.locator("#search").blur();
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function assertInView(page, selector) {
  const inView = await page.locator(selector).evaluate((row) => {
    const [inner, outer] = [row, row.closest(".scrolls")].map((box) => box.getBoundingClientRect());
    return inner.top > outer.top - 1 && inner.bottom < outer.bottom + 1;
  });
  assert.ok(inView, `${selector} is out of view`);
}
