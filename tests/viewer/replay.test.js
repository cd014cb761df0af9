// What the page shows of a recording. Whether the reasons are true is tested in Rust.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fixture, textsOf } from "./browser.js";
import { goTo, open, press, read, select, shows } from "./page.js";

test("a tick tells what was chosen and halted, and in which order", async () => {
  const page = await open("guard", "#tick=21");
  assert.deepEqual(await read(page, ".chosen .headline"), ["chase > Guard::chase Running"]);
  assert.deepEqual(await read(page, ".chosen .decider a"), ["chase > Guard::can_see_player at tick 21"]);
  assert.deepEqual(await read(page, ".stopped .headline"), ["patrol > Guard::patrol Halted"]);
  assert.deepEqual(await read(page, ".event"), [
    "1 Failure attack > Guard::in_attack_range",
    "2 Failure attack",
    "3 Success chase > Guard::can_see_player",
    "4 Running chase > Guard::chase",
    "5 Running chase",
    "6 Halted patrol > Guard::patrol",
    "7 Running selector",
  ]);
  const badges = ["Running", "Failure", "Failure", "", "Running", "Success", "Running", "Halted"];
  assert.deepEqual(await read(page, "#tree .badges"), badges);
  await page.check("#ticked-only");
  assert.equal(await page.locator("#tree .row").count(), 7);
  await press(page, "ArrowRight");
  assert.deepEqual(await read(page, ".stopped"), []);
});

test("a node that was not ticked is one click from the node and tick that decided", async () => {
  const page = await open("values", "#tick=4");
  await page.click("#tree .row:has-text('fly')");
  assert.deepEqual(await read(page, ".cause h3"), ["WHY IT DID NOT RUN"]);
  assert.ok((await read(page, ".cause .reason code")).includes("is_charged"));
  await page.click(".cause a");
  await shows(page, "#position", "Tick 1");
  assert.deepEqual(await read(page, ".asked .headline"), ["cond(is_charged) Failure"]);
  await page.goBack();
  await shows(page, "#position", "Tick 4");
  assert.deepEqual(await read(page, ".asked .headline"), ["fly: running"]);
});

test("a decision from before the recording says so", async () => {
  const page = await open("forgetful");
  await select(page, "fly");
  assert.deepEqual(await read(page, ".cause .decider"), ["Decided by is_charged at tick 1, which is no longer kept"]);
});

test("the clock, scores, timers, counts, variables and the user's values are those of the tick", async () => {
  const page = await open("values", "#tick=5");
  assert.deepEqual(await read(page, ".chosen .value"), [
    "score = 0.25 hide",
    "score = 0.75 retry",
    '_target = "</script>" with_some',
  ]);
  const values = await read(page, ".values code");
  for (const value of ["clock = 5µs", "fuel = 95", '_target = "</script>"', "count = 1", "elapsed = 1µs"]) {
    assert.ok(values.includes(value), `${value} is not among ${values}`);
  }
  assert.deepEqual(await read(page, ".row:has-text('hide') .readings"), ["score = 0.25"]);
  await press(page, "ArrowLeft");
  assert.ok((await read(page, ".values code")).includes("fuel = 96"));
});

test("a task that restarts is pointed out, with a link to it", async () => {
  const page = await open("values");
  await page.click("#hints a");
  await shows(page, "#position", "Tick 8");
  assert.deepEqual(await read(page, ".asked .headline"), ["linger: wait<1s> Halted Running"]);
  assert.equal(await (await open("guard")).isVisible("#hints"), false);
});

test("a halt between ticks is a step, and takes no tick's number", async () => {
  const page = await open("reasons");
  await goTo(page, 8);
  assert.equal(await press(page, "ArrowRight"), "Halt after tick 8");
  assert.deepEqual(await read(page, "#why .headline"), ["work > dig Halted"]);
  await page.waitForURL(/#tick=8&halt=1$/);
  await page.reload();
  assert.equal(await press(page, "ArrowRight"), "Tick 9");
});

test("the timeline draws each leaf where it ran", async () => {
  const page = await open("reasons");
  assert.deepEqual(await read(page, ".lane"), ["flee > running", "shoot > fire", "work > dig"]);
  const columns = await page
    .locator(".lane path")
    .evaluateAll((paths) =>
      paths.map((path) =>
        [...Array(10).keys()].filter((x) => [1, 9].some((y) => path.isPointInFill({ x: x + 0.5, y }))),
      ),
    );
  // For each lane: Running, Success, Failure, Halted.
  assert.deepEqual(columns, [[2], [], [], [3], [], [0], [], [], [1, 3, 4, 7, 9], [], [], [2, 5, 8]]);
});

for (const name of ["awkward", "generated"]) {
  test(`the ${name} tree's text stays text`, async () => {
    const page = await open(name, "", { viewport: { width: 1280, height: 1400 } });
    const { nodes, arms } = textsOf(name);
    assert.ok(nodes.some((text) => text.includes("</script>")));
    assert.deepEqual(
      await page.locator("#tree i").allTextContents(),
      arms.map((arm) => `${arm} => `),
    );
    await page.locator("#tree i").evaluateAll((all) => all.forEach((arm) => arm.remove()));
    assert.deepEqual(await page.locator("#tree .node code").allTextContents(), nodes);
    assert.equal(await page.title(), "Behavior tree replay");
    assert.equal(await page.locator("script").count(), 2);
  });
}

test("an empty or newer recording says so", async () => {
  const newer = readFileSync(fixture("guard.html"), "utf8").replace('"format":2', '"format":3');
  writeFileSync(fixture("newer.html"), newer);
  const notices = { empty: /No tick was recorded/, newer: /has format 3/ };
  for (const [name, notice] of Object.entries(notices)) {
    const page = await open(name);
    assert.ok(await page.isVisible("#recording-notice"));
    assert.match(await page.innerText("#recording-notice"), notice);
  }
});
