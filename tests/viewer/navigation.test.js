import assert from "node:assert/strict";
import { test } from "node:test";
import { assertInView, goTo, open, press, read, select, shows } from "./page.js";

const PHONE = { viewport: { width: 400, height: 700 }, hasTouch: true, isMobile: true };

test("jumps follow the guard's changes of behaviour, both ways", async () => {
  const page = await open("guard");
  const stops = [];
  for (const name of ["patrol", "chase", "attack", "chase", "patrol"]) {
    assert.deepEqual(await read(page, ".chosen .headline"), [`${name} > Guard::${name} Running`]);
    assert.deepEqual(await read(page, ".lane.current"), [`${name} > Guard::${name}`]);
    stops.push(await page.innerText("#position"));
    await page.click("#next-change");
  }
  for (const stop of stops.reverse()) assert.equal(await press(page, "Shift+ArrowLeft"), stop);
});

test("keys, the slider, the number and the timeline all move, and stop at the ends", async () => {
  const page = await open("guard");
  assert.equal(await press(page, "ArrowLeft"), "Tick 1");
  assert.equal(await press(page, "ArrowRight"), "Tick 2");
  await page.fill("#slider", "49");
  assert.equal(await press(page, "ArrowRight"), "Tick 51");
  await page.locator("#slider").blur();
  assert.equal(await press(page, "PageDown"), "Tick 151");
  assert.equal(await press(page, "PageDown"), "Tick 190");
  const { x, y, width } = await page.locator(".lane svg").first().boundingBox();
  await page.mouse.move(x + (width * 99.5) / 190, y + 5);
  await page.mouse.down();
  assert.equal(await page.inputValue("#tick"), "100");
  await page.mouse.move(x + (width * 9.5) / 190, y + 5);
  await page.mouse.up();
  assert.equal(await page.inputValue("#tick"), "10");
  await page.click(".lane >> nth=0", { position: { x: 30, y: 10 } });
  assert.deepEqual(await read(page, ".asked .headline, #position"), ["Tick 10", "act(Guard::attack)"]);
});

test("the keys work wherever the focus is", async () => {
  const page = await open("guard");
  const stops = {
    End: 190,
    PageUp: 90,
    Home: 1,
    "Shift+ArrowRight": 21,
    PageDown: 121,
    ArrowLeft: 120,
    ArrowRight: 121,
  };
  for (const control of ["#slider", "#tree", "#why", "#events", "#lanes", "#next", "#ticked-only"]) {
    await select(page, "can_see");
    await page.focus(control);
    for (const [key, tick] of Object.entries(stops)) assert.equal(await press(page, key), `Tick ${tick}`, control);
    await press(page, "Escape");
    assert.deepEqual(await read(page, ".asked"), [], control);
    await press(page, "/");
    assert.equal(await page.locator("#search:focus").count(), 1, control);
  }
});

test("a text field or a list keeps its keys", async () => {
  const page = await open("guard", "#tick=50");
  for (const control of ["#search", "#tick", "#zoom"]) {
    await page.focus(control);
    for (const key of ["ArrowLeft", "Shift+ArrowRight", "End", "Home"]) assert.equal(await press(page, key), "Tick 50");
  }
  await page.focus("#tree");
  for (const key of ["ArrowDown", "ArrowDown"]) assert.equal(await press(page, key), "Tick 50");
  assert.deepEqual(await read(page, "[aria-selected=true] .node"), ["attack: sequence"]);
  assert.equal(await press(page, "ArrowRight"), "Tick 51");
  await press(page, "Escape");
  assert.deepEqual(await read(page, ".asked"), []);
  await page.keyboard.type("/a/b");
  assert.equal(await page.inputValue("#search"), "a/b");
  assert.equal(await page.innerText("#matches"), "0 found");
});

test("a node jumps to its runs, results, halts and changes", async () => {
  const page = await open("reasons");
  const stops = async (occasion) => {
    await goTo(page, 1);
    const found = [];
    for (;;) {
      await page.click(`#next-node-${occasion}`);
      if (await page.isVisible("#move-notice")) return found;
      found.push((await page.innerText("#position")).replace("Tick ", ""));
    }
  };
  await select(page, "timeout");
  assert.deepEqual(await stops("run"), ["2", "4", "8", "9"]);
  assert.equal(await page.innerText("#move-notice"), "work > timeout has no later run in this recording.");
  await page.click("#previous-node-result");
  assert.equal(await page.innerText("#position"), "Tick 6");
  assert.deepEqual(await stops("result"), ["6"]);
  assert.deepEqual(await stops("halt"), ["3", "Halt after tick 8"]);
  await press(page, "Escape");
  await select(page, "is_safe");
  assert.deepEqual(await stops("change"), ["3", "4", "Halt after tick 8", "9"]);
});

test("the URL holds the tick and the selection, and says what is out of range", async () => {
  const page = await open("guard");
  await goTo(page, 30);
  await select(page, "can_see");
  await page.waitForURL(/#tick=30&node=5$/);
  await page.reload();
  assert.deepEqual(await read(page, "#position, .asked .headline"), ["Tick 30", "cond(Guard::can_see_player) Success"]);

  const missing = (tick) => `Tick ${tick} is not in this recording, which has ticks 1 to 190.`;
  await goTo(page, 9999);
  assert.deepEqual(await read(page, "#move-notice, #position"), [missing(9999), "Tick 190"]);
  await press(page, "ArrowLeft");
  assert.equal(await page.isVisible("#move-notice"), false);
  for (const [hash, notice] of [
    ["#tick=0", missing(0)],
    ["#tick=soon", missing("soon")],
    ["#node=8", "This tree has no node 8."],
  ]) {
    await page.goto(page.url().replace(/#.*/, hash));
    await shows(page, "#move-notice", notice);
    assert.equal(await page.innerText("#position"), "Tick 1");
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
  assert.deepEqual(await read(page, "#why .headline code"), [
    "group_8 > job_296 > running",
    "group_7 > job_259 > running",
  ]);
  assert.deepEqual(await read(page, "#axis span:first-child"), ["49,958"]);
  await assertInView(page, ".lane.current");
  await assertInView(page, ".row.running:has(.node :text-is('running'))");
  assert.ok((await page.locator(".rows > *").count()) < 60, "it makes rows that are not in view");

  await page.fill("#search", "JOB_100 cond");
  assert.deepEqual(await read(page, "#matches, #tree .row:last-child .node"), ["1 found", "cond(wants_100)"]);
  await select(page, "job_100 cond");
  await press(page, "ArrowRight");
  assert.deepEqual(await read(page, ".lane.selected"), ["group_2 > job_100 > wants_100"]);
  await assertInView(page, ".lane.selected");
  await assertInView(page, "[aria-selected=true]");
});

test("a label that does not fit keeps the leaf's name", async () => {
  const page = await open("large", "#tick=50008");
  await page.addStyleTag({ content: ":root { --names: 8rem !important }" });
  const isCut = (part) => page.locator(`.lane.current ${part}`).evaluate((box) => box.scrollWidth > box.clientWidth);
  assert.deepEqual([await isCut(".way"), await isCut(".own")], [true, false]);
});

test("at 400 px a link opens with its reason on the first screen", async () => {
  for (const [name, hash] of [
    ["values", "#tick=9&node=9"],
    ["large", "#tick=50008&node=900"],
    ["guard", "#tick=21"],
  ]) {
    const page = await open(name, hash, PHONE);
    const { y, height } = await page.locator("#why .reason").first().boundingBox();
    assert.ok(y > 0 && y + height < PHONE.viewport.height, `${name}: ${y} + ${height}`);
    await assertInView(page, "#why .reason >> nth=0");
  }
});

test("at 400 px nothing sticks out, a finger scrolls and only a tap moves", async () => {
  const page = await open("large", "#tick=50008&node=900", PHONE);
  const outside = await page
    .locator("section, button, input, select, .badge, #axis span")
    .evaluateAll((all) => all.filter((box) => box.getBoundingClientRect().right > 400).map((box) => box.outerHTML));
  assert.deepEqual(outside, []);

  const session = await page.context().newCDPSession(page);
  /** @param {{ x: number, y: number }} box */
  const swipeUp = async ({ x, y }) => {
    const touch = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    for (let by = 0; by < 8; by++)
      await touch(by ? "touchMove" : "touchStart", [{ x: x + 60 + by, y: y + 8 - 10 * by }]);
    await touch("touchEnd", []);
  };
  await page.locator(".timeline").scrollIntoViewIfNeeded();
  const bars = await page.locator(".lane.selected svg").boundingBox();
  await page.touchscreen.tap(bars.x + 1, bars.y + 8);
  await page.waitForURL(/#tick=\d{3}&/);
  await goTo(page, 50_008);
  const scrolled = await page.locator("#lanes").evaluate((lanes) => lanes.scrollTop);
  await swipeUp(bars);
  await page.waitForFunction((before) => document.getElementById("lanes").scrollTop > before, scrolled);
  const pageScrolled = await page.evaluate(() => document.scrollingElement.scrollTop);
  await swipeUp(await page.locator("#slider").boundingBox());
  await page.waitForFunction((before) => document.scrollingElement.scrollTop > before, pageScrolled);
  assert.equal(await page.innerText("#position"), "Tick 50,008");
  await page.tap("#slider", { position: { x: 1, y: 8 } });
  await shows(page, "#position", "Tick 501");
});
