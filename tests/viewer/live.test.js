import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fixture, newPage } from "./browser.js";
import { faults, open, press, read, select, shows } from "./page.js";

/**
 * Starts a program with two agents that keep 100 ticks, and opens its page.
 * @param {import("node:test").TestContext} context
 */
async function start(context) {
  const command = ["run", "--locked", "--quiet", "--package", "viewer-fixtures", "--", "--live"];
  const program = spawn("cargo", command, { stdio: ["pipe", "pipe", "inherit"] });
  const stop = () => program.stdin.end();
  context.after(stop);
  const [url] = await once(createInterface(program.stdout), "line");
  const page = await newPage({ offline: false });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  /** Has the program tick, and waits until the page shows `newest`. */
  const tick = async (times, newest) => {
    program.stdin.write(`${times}\n`);
    if (newest) await shows(page, "#position", `Tick ${newest}`);
  };
  return { page, tick, stop };
}

test("it follows the newest tick, keeps what it has while paused, and saves that", async (context) => {
  const { page, tick } = await start(context);
  await shows(page, "#connection-notice", '"cat" has not ticked yet.');
  await tick(4, 4);
  await select(page, "hunt");
  await tick(3, 7);
  assert.deepEqual(await read(page, ".asked .headline"), ["hunt: running Running"]);
  await page.click("#previous-node-run");
  assert.deepEqual(await read(page, "#follow, #position"), ["Follow", "Tick 6"]);

  await tick(500);
  for (let polls = 0; polls < 2; polls++) await page.waitForResponse(/agents$/);
  assert.equal(await press(page, "Home"), "Tick 1");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(fixture("saved.html"));

  await page.click("#follow");
  await shows(page, "#position", "Tick 507");
  assert.equal(await page.innerText("#summary"), "Nodes: 5 · Ticks: 100 · Earlier ticks not kept: 407");
  await page.click("#follow");
  await page.waitForURL(/#agent=cat&tick=507&node=3$/);
  await tick(1);
  await page.reload();
  await shows(page, "#position", "Tick 507");
  assert.equal(await page.innerText("#follow"), "Follow");

  const saved = await open("saved", "#tick=6");
  assert.equal(await saved.innerText("#summary"), "Nodes: 5 · Ticks: 7");
  assert.deepEqual(await read(saved, "#why .headline, .value"), ["hunt Running", "nap Halted", "mice = </script>6"]);
  assert.equal(await saved.isVisible("#live"), false);
});

test("it lists the agents, and outlives the program", async (context) => {
  const { page, tick, stop } = await start(context);
  await tick(3, 3);
  await select(page, "nap");
  assert.deepEqual(await page.locator("#agents option").allTextContents(), ["cat", "<b>dog</b> & co"]);
  await page.selectOption("#agents", { index: 1 });
  await shows(page, ".chosen .headline", "bark");
  await tick(1, 4);
  await page.reload();
  await shows(page, ".chosen .headline", "bark");

  stop();
  await page.getByText("The program does not answer").waitFor();
  assert.equal(await press(page, "ArrowLeft"), "Tick 3");
});

test("it lets go of the ticks that the program has dropped", async (context) => {
  const { page, tick } = await start(context);
  await page.evaluate(() => {
    const later = globalThis.setTimeout;
    globalThis.setTimeout = (action) => later(action, 0);
  });
  for (let newest = 10; newest <= 520; newest += 10) await tick(10, newest);
  const [, held] = (await page.innerText("#summary")).match(/Ticks: (\d+)/);
  assert.ok(held >= 100 && held < 500, `it holds ${held} ticks`);
});
