import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { fixture, newPage, textsOf } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {string[]} Errors, and requests for anything but the page itself. */
const faults = [];
afterEach(() => assert.deepEqual(faults.splice(0), []));

/**
 * @param {string} name
 * @returns {Promise<Page>}
 */
async function open(name) {
  const [page, url] = [await newPage(), pathToFileURL(fixture(`${name}.html`)).href];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  await page.goto(url);
  return page;
}

/**
 * @param {Page} page
 * @param {string} selector
 * @returns {Promise<string[]>}
 */
async function read(page, selector) {
  return (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

/**
 * @param {Page} page
 * @param {string} key
 * @returns {Promise<string>} Where that leads.
 */
async function press(page, key) {
  await page.keyboard.press(key);
  return page.innerText("#position");
}

/**
 * @param {Page} page
 * @param {number} tick
 */
async function goTo(page, tick) {
  await page.fill("#tick", String(tick));
  await page.locator("#tick").blur();
}

test("jumps follow the guard's changes of behaviour, both ways", async () => {
  const page = await open("guard");
  const stops = [];
  for (const name of ["patrol", "chase", "attack", "chase", "patrol"]) {
    assert.deepEqual(await read(page, ".chosen li"), [`Running ${name} > Guard::${name}`]);
    assert.deepEqual(await read(page, ".lane.current"), [`${name} > Guard::${name}`]);
    stops.push(await page.innerText("#position"));
    await page.click("#next-change");
  }
  for (const stop of stops.reverse()) assert.equal(await press(page, "Shift+ArrowLeft"), stop);
});

test("a tick tells what failed, what held and what was halted, in words", async () => {
  const page = await open("guard");
  await press(page, "Shift+ArrowRight");
  assert.deepEqual(await read(page, ".failed li"), ["Failure cond(Guard::in_attack_range) so attack failed"]);
  assert.deepEqual(await read(page, ".held li"), ["Success cond(Guard::can_see_player)"]);
  assert.deepEqual(await read(page, ".stopped li"), ["Halted patrol > Guard::patrol"]);
  const badges = ["Running", "Failure", "Failure", "", "Running", "Success", "Running", "Halted"];
  assert.deepEqual(await read(page, "#tree .badges"), badges);
  await page.check("#ticked-only");
  assert.equal(await page.locator("#tree .row:visible").count(), 7);
  await press(page, "ArrowRight");
  assert.deepEqual(await read(page, ".stopped li"), []);
});

test("keys, the slider, the number and the timeline all move, and stop at the ends", async () => {
  const page = await open("guard");
  assert.equal(await press(page, "ArrowLeft"), "Tick 1");
  assert.equal(await press(page, "ArrowRight"), "Tick 2");
  await page.fill("#slider", "49");
  assert.equal(await press(page, "ArrowRight"), "Tick 51");
  assert.equal(await press(page, "PageDown"), "Tick 151");
  await goTo(page, 9999);
  assert.equal(await press(page, "ArrowRight"), "Tick 190");
  const { width } = await page.locator(".track").boundingBox();
  await page.click(".track", { position: { x: (width * 99.5) / 190, y: 5 } });
  assert.equal(await page.inputValue("#tick"), "100");
  assert.equal(await press(page, "Home"), "Tick 1");
});

test("decorators that answer by themselves are given as reasons", async () => {
  const page = await open("reasons");
  assert.deepEqual(await read(page, ".chosen li"), ["Success shoot > fire"]);
  assert.deepEqual(await read(page, ".failed li"), ["Success cond(is_safe) so flee failed"]);
  await goTo(page, 3);
  assert.deepEqual(await read(page, ".failed li"), []);
  assert.deepEqual(await read(page, ".held li"), ["Failure cond(is_safe) so invert succeeded"]);
  await goTo(page, 6);
  assert.deepEqual((await read(page, ".failed li")).slice(1), [
    "Failure shoot: cooldown<1s> still cooling down",
    "Failure timeout<2us> out of time",
  ]);
  assert.deepEqual(await read(page, ".stopped li"), ["Halted work > dig"]);
});

test("an empty variable and a limit are reasons, and a random order ends on the child that decided", async () => {
  const page = await open("choices");
  await goTo(page, 2);
  assert.deepEqual(await read(page, ".chosen li"), ["Success hit"]);
  assert.deepEqual(await read(page, ".failed li"), [
    "Failure with_some<_target: u8> no value",
    "Failure limit<1> no runs left",
    "Failure act(miss)",
  ]);
});

test("a halt between ticks is a step, and takes no tick's number", async () => {
  const page = await open("reasons");
  await goTo(page, 8);
  assert.equal(await press(page, "ArrowRight"), "Halt after tick 8");
  assert.deepEqual(await read(page, "#why li"), ["Halted work > dig"]);
  assert.equal(await press(page, "ArrowRight"), "Tick 9");
});

test("the timeline draws each leaf where it ran", async () => {
  const page = await open("reasons");
  assert.deepEqual(await read(page, ".lane"), ["flee > running", "shoot > fire", "work > dig"]);
  const columns = await page
    .locator(".lane path")
    .evaluateAll((paths) =>
      paths.map((path) => [...Array(10).keys()].filter((x) => path.isPointInFill({ x: x + 0.5, y: 8 }))),
    );
  // For each lane: Running, Success, Failure.
  assert.deepEqual(columns, [[2], [], [], [], [0], [], [1, 3, 4, 7, 9], [], []]);
});

for (const name of ["awkward", "generated"]) {
  test(`the ${name} tree's text stays text`, async () => {
    const page = await open(name);
    const { nodes, arms } = textsOf(name);
    assert.ok(nodes.some((text) => text.includes("</script>")));
    assert.deepEqual(
      await page.locator("#tree i").allTextContents(),
      arms.map((arm) => `${arm} => `),
    );
    await page.locator("#tree i").evaluateAll((all) => all.forEach((arm) => arm.remove()));
    assert.deepEqual(await page.locator("#tree code").allTextContents(), nodes);
    assert.equal(await page.title(), "Behavior tree replay");
    assert.equal(await page.locator("script").count(), 2);
  });
}

test("an empty, mixed or newer recording says so", async () => {
  const newer = readFileSync(fixture("guard.html"), "utf8").replace('"format":1', '"format":2');
  writeFileSync(fixture("newer.html"), newer);
  const notices = { empty: /No tick was recorded/, mixed: /another shape/, newer: /has format 2/ };
  for (const [name, notice] of Object.entries(notices)) {
    const page = await open(name);
    assert.ok(await page.isVisible("#notice"));
    assert.match(await page.innerText("#notice"), notice);
  }
});

test("1,000 nodes and 100,000 ticks", async () => {
  const page = await open("large");
  assert.equal(await page.innerText("#summary"), "Nodes: 1,000 · Ticks: 100,000 · Earlier ticks not kept: 500");
  assert.equal(await page.innerText("#position"), "Tick 501");
  assert.equal(await press(page, "Shift+ArrowRight"), "Tick 50,001");
  assert.equal(await press(page, "End"), "Tick 100,500");
  await page.selectOption("#zoom", "100");
  await goTo(page, 50_008);
  assert.deepEqual(await read(page, ".chosen li"), ["Running group_8 > job_296 > running"]);
  assert.deepEqual(await read(page, ".stopped li"), ["Halted group_7 > job_259 > running"]);
  assert.equal(await page.locator(".failed li").count(), 8 + 8);
  assert.deepEqual(await read(page, "#axis span:first-child"), ["49,958"]);
  for (const selector of [".lane.current", "#tree .row.running:only-child"]) {
    const inView = await page.locator(selector).evaluate((row) => {
      const [inner, outer] = [row, row.closest(".scrolls")].map((box) => box.getBoundingClientRect());
      return inner.top >= outer.top && inner.bottom <= outer.bottom;
    });
    assert.ok(inView, `${selector} is out of view`);
  }
});
