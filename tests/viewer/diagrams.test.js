import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { fixture, newPage, textsOf } from "./browser.js";

/** @param {{ _ldraw_?: { op: string, text?: string }[] }} item */
const drawnText = (item) =>
  item._ldraw_
    ?.filter(({ op }) => op === "T")
    .map(({ text }) => text)
    .join("\n");

for (const name of ["awkward", "generated"]) {
  const { nodes, arms } = textsOf(name);

  test(`Graphviz draws the ${name} tree's text as it is`, () => {
    const { objects, edges } = JSON.parse(
      execFileSync("dot", ["-Tjson", fixture(`${name}.dot`)], { encoding: "utf8" }),
    );
    assert.deepEqual(objects.map(drawnText), nodes);
    assert.deepEqual(edges.map(drawnText).filter(Boolean), arms);
    assert.equal(edges.length, nodes.length - 1);
  });

  test(`Mermaid draws the ${name} tree's text as it is`, async () => {
    const page = await newPage();
    await page.addScriptTag({ path: fileURLToPath(import.meta.resolve("mermaid/dist/mermaid.min.js")) });
    await page.evaluate(
      async (source) => {
        // A wrapped line would lose the space at its end.
        globalThis.mermaid.initialize({ flowchart: { wrappingWidth: 5000 } });
        document.body.innerHTML = (await globalThis.mermaid.render("tree", source)).svg;
      },
      readFileSync(fixture(`${name}.mmd`), "utf8"),
    );
    assert.deepEqual(await page.locator(".node").allTextContents(), nodes);
    // The labels of edges wrap whatever the setting.
    const unspaced = (/** @type {string[]} */ texts) => texts.filter(Boolean).map((text) => text.replaceAll(" ", ""));
    assert.deepEqual(unspaced(await page.locator("g.edgeLabel").allTextContents()), unspaced(arms));
    assert.equal(await page.locator(".flowchart-link").count(), nodes.length - 1);
  });
}
