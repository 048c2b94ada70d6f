// node matrix.js FILE: the report of two stacks, one with a long name, at a phone's width.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { visit } from "./common.js";

await visit(pathToFileURL(process.argv[2]).href, { viewport: { width: 390, height: 800 } }, async (page) => {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  const table = page.locator("#stacks table");
  assert.equal(await table.evaluate((it) => it.scrollHeight - it.clientHeight), 0, "every row is shown");
  assert.match(await table.innerText(), /bar met\s+bar missed/);
});
