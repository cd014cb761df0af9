import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fixture, newPage } from "./browser.js";
import { faults, goTo, open, press, read, select, shows } from "./page.js";

/**
 * Starts a program with two agents that keep 100 ticks.
 * @param {import("node:test").TestContext} context
 * @param {string} port
 */
async function launch(context, port) {
  const command = ["run", "--locked", "--quiet", "--package", "viewer-fixtures", "--", "--live", port];
  const program = spawn("cargo", command, { stdio: ["pipe", "pipe", "inherit"] });
  const exit = once(program, "exit");
  /** @param {string} lastLines It ends as soon as it has obeyed them. */
  const stop = (lastLines = "") => {
    if (!program.stdin.writableEnded) program.stdin.end(lastLines);
    return exit;
  };
  context.after(() => stop());
  const [url] = await once(createInterface(program.stdout), "line");
  return { url, stop, say: (line) => program.stdin.write(`${line}\n`) };
}

/**
 * Starts the program and opens its page.
 * @param {import("node:test").TestContext} context
 */
async function start(context) {
  let program = await launch(context, "0");
  const { url } = program;
  const page = await newPage({ offline: false });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(url);
  /** Has the program tick, and waits until the page shows `newest`. */
  const tick = async (times, newest) => {
    program.say(times);
    if (newest) await shows(page, "#position", `Tick ${newest}`);
  };
  const restart = async () => {
    await program.stop();
    program = await launch(context, new URL(url).port);
  };
  return { page, tick, restart, say: (line) => program.say(line), stop: (lines) => program.stop(lines) };
}

/**
 * Waits until an element has text that matches.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 * @param {RegExp} hasText
 */
function says(page, selector, hasText) {
  return page.locator(selector, { hasText }).waitFor();
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(fixture(`${name}.html`));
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
  await says(page, "#age", /^Newest tick: 507, /);
  assert.equal(await press(page, "Home"), "Tick 1");
  await goTo(page, 6);
  await save(page, "saved");

  await page.click("#follow");
  await shows(page, "#position", "Tick 507");
  assert.equal(await page.innerText("#summary"), "Nodes: 5 · Ticks: 100 · Earlier ticks not kept: 407");
  await page.click("#follow");
  await page.waitForURL(/#agent=cat&id=\w+-0&tick=507&node=3$/);
  await tick(1);
  await page.reload();
  await shows(page, "#position", "Tick 507");
  assert.equal(await page.innerText("#follow"), "Follow");

  const saved = await open("saved");
  assert.equal(await saved.title(), "cat · Behavior tree replay");
  assert.deepEqual(await read(saved, "#name, #position, .asked .headline"), ["cat", "Tick 6", "hunt: running Running"]);
  await press(saved, "Escape");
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
  await page.waitForURL(/dog/);
  await page.reload();
  await shows(page, ".chosen .headline", "bark");

  await stop("2\n");
  await says(page, "#connection-notice", /^The program does not answer/);
  await shows(page, "#position", "Tick 6");
  await page.selectOption("#agents", { index: 0 });
  await says(page, "#connection-notice", /has no ticks of "cat"/);
  await page.selectOption("#agents", { index: 1 });
  await page.locator("#agents").blur();
  assert.equal(await press(page, "ArrowLeft"), "Tick 5");
  await says(page, "#age", /^Newest tick: 6, [1-9]\d* s ago$/);
});

test("it lets go of the ticks that the program has dropped", async (context) => {
  const { page, tick } = await start(context);
  for (let newest = 40; newest <= 400; newest += 40) await tick(40, newest);
  const [, held] = (await page.innerText("#summary")).match(/Ticks: (\d+)/);
  assert.ok(held >= 100 && held <= 200, `it holds ${held} ticks`);
});

test("through a reload, each tick has its own tree and the selection stays on its node", async (context) => {
  const { page, tick, say } = await start(context);
  await tick(7, 7);
  await select(page, "hunt");
  say("reload selector<sequence<cond(is_hungry), hunt: running>, doze: running>");
  await tick(1, 8);
  assert.equal((await read(page, "#tree .node")).at(-1), "doze: running");
  say("reload selector<purr: failure, sequence<cond(is_hungry), hunt: running>>");
  await tick(2, 10);
  assert.deepEqual(await read(page, "#version, .asked .headline"), ["Reloaded after tick 8", "hunt: running Running"]);
  assert.equal(await page.locator(".reload").count(), 2);
  await page.click("#previous-node-run");
  assert.deepEqual(await read(page, "#version, #position"), ["Before the reload after tick 7", "Tick 6"]);
  await save(page, "reloaded");

  for (const shown of [page, await open("reloaded")]) {
    assert.deepEqual(await read(shown, "#tree .row.halted .node"), ["nap: running"]);
    await select(shown, "nap");
    await goTo(shown, 9);
    assert.match(await shown.innerText(".absent"), /^nap is not in the tree at this tick/);
    assert.deepEqual(await read(shown, ".lane, [aria-selected=true]"), ["purr", "hunt"]);
    assert.equal(await press(shown, "Home"), "Tick 1");
    assert.deepEqual(await read(shown, ".asked .headline"), ["nap: running Running"]);
  }
});

test("it follows a restart, says so, and keeps the run before", async (context) => {
  const { page, tick, say, restart } = await start(context);
  await tick(7, 7);
  await select(page, "hunt");
  await restart();
  await says(page, "#restart-notice", /^The program restarted at .+ is still in the list\.$/);
  await shows(page, "#connection-notice", '"cat" has not ticked yet.');
  assert.equal(await page.isVisible("#player"), false);
  say("reload selector<purr: failure, sequence<cond(is_hungry), hunt: running>, nap: running>");
  await tick(2, 2);
  assert.deepEqual(await read(page, ".asked .headline"), ["hunt: running"]);

  await page.selectOption("#agents", { label: "cat (earlier run)" });
  await shows(page, "#position", "Tick 7");
  await says(page, "#connection-notice", /^The program has restarted/);
});

test("while paused it says that the program has restarted, and an old link does not pass for new", async (context) => {
  const { page, tick, restart } = await start(context);
  await tick(3, 3);
  await select(page, "nap");
  await page.click("#follow");
  await page.waitForURL(/tick=3&node=4$/);
  const link = page.url();
  await restart();
  await tick(9);
  await says(page, "#connection-notice", /^The program has restarted\. .+ Follow goes/);
  assert.equal(await page.innerText("#position"), "Tick 3");
  await page.click("#follow");
  await shows(page, "#position", "Tick 9");

  await page.goto("about:blank");
  await page.goto(link);
  await says(page, "#restart-notice", /^The link was to an earlier "cat"/);
  await shows(page, "#position", "Tick 9");
  assert.deepEqual(await read(page, ".asked"), []);
});

test("it says when another agent has taken the name, and drops a selection that that one lacks", async (context) => {
  const { page, tick, say } = await start(context);
  say("reload selector<purr: failure, nap: running>");
  await tick(3, 3);
  await select(page, "purr");
  say("replace");
  await tick(1, 1);
  await says(page, "#restart-notice", /^Another agent took the name "cat"/);
  assert.deepEqual(await read(page, "#move-notice, .asked"), [
    "purr is no longer selected, since the tree has changed.",
  ]);
  assert.deepEqual(await page.locator("#agents option").allTextContents(), ["<b>dog</b> & co", "cat", "cat (gone)"]);
});
