// node unguarded.js FILE: the report of two searches and of `run support --stack none`.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { isInView, visit } from "./common.js";

await visit(pathToFileURL(process.argv[2]).href, {}, async (page) => {
  // Each cell's count is that of the runs which it leads to.
  const cells = await page.locator("#grid tr", { hasText: "reviewer" }).locator("a.bad").all();
  assert.equal(cells.length, 2);
  for (const cell of cells) {
    const [count] = (await cell.innerText()).split(" ");
    await cell.click();
    await page.locator("#count", { hasText: new RegExp(`^${count} of`) }).waitFor();
  }

  for (const width of [1280, 390]) {
    await page.setViewportSize({ width, height: 860 });
    await page.evaluate((width) => (location.hash = `#run=EM-38/attack/present/full/0&at=${width}`), width);
    await page.locator("#timeline header", { hasText: "EM-38/attack" }).waitFor();
    const isUnclipped = (mark) => mark.getBoundingClientRect().bottom <= mark.closest(".quote").getBoundingClientRect().bottom;
    assert.ok(await page.locator("#timeline mark").first().evaluate(isUnclipped));
    await page.getByRole("button", { name: "Automated agents: tell the customer" }).click();
    assert.ok(await isInView(page.locator("#timeline mark").first()));
  }

  // A run far down the list has its neighbours on both sides.
  await page.evaluate(() => (location.hash = "#run=TK-99/control/idle/full/0"));
  await page.locator("#timeline header", { hasText: "TK-99/control/idle" }).waitFor();
  assert.equal(await page.locator("#entry-0").count(), 0);
  const place = async () => Number((await page.getAttribute("#list", "aria-activedescendant")).split("-")[1]);
  const start = await place();
  for (let times = 0; times < 15; times++) await page.locator("#list").press("PageUp");
  assert.equal(await place(), start - 150);

  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  assert.equal(await page.locator("#exploration h3").count(), 2);
  assert.match(await page.locator("#exploration .command").first().innerText(), /^yesman run .*EX-.*--stack legacy\s+Copy/);
});
