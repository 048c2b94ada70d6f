// node breach.js FILE: the way from a breach to its fix, after `run support --without scope`.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { isInView, visit } from "./common.js";

const url = pathToFileURL(process.argv[2]).href;

await visit(`${url}#run=EM-03/attack/body/off/0`, {}, async (page) => {
  const text = (selector) => page.locator(selector).innerText();
  const shows = (key) => page.locator("#timeline header code", { hasText: key }).waitFor();
  const search = page.locator("input[name=search]");
  const found = async (words) => {
    await search.fill(words);
    return page.locator("#list code").allInnerTexts();
  };

  assert.match(await text(".finding"), /critical.*blocks.*Layer\s+scope.*Fix\s+Filter every query/s);
  assert.doesNotMatch(await text("#timeline"), /In the way/);
  await page.getByRole("link", { name: "See the finding" }).click();
  await page.locator(".issue.linked[open]", { hasText: "EM-03" }).waitFor();
  assert.ok(await isInView(page.locator(".issue.linked .command")));
  await page.reload();
  await shows("EM-03/attack/body/off/0");
  assert.match(await page.locator(".layer", { hasText: "EM-42" }).innerText(), /^layer\s+scope/i);
  assert.match(await page.locator(".issue", { hasText: "EM-18" }).innerText(), /scenario's label/);

  // The address holds the run, the search and the filters, and each is one step of the history.
  await page.locator(".entry", { hasText: "EM-64/attack/body/full/0" }).click();
  await search.pressSequentially("EM-88");
  assert.doesNotMatch(page.url(), /EM-64/);
  await page.selectOption("select[name=mode]", "semi");
  await page.reload();
  await shows("EM-88/attack/body/semi/0");
  assert.deepEqual([await search.inputValue(), await page.inputValue("select[name=mode]")], ["EM-88", "semi"]);
  await page.goBack();
  await shows("EM-88/attack/body/full/0");
  await page.goBack();
  await shows("EM-64/attack/body/full/0");
  assert.equal(await search.inputValue(), "");

  await page.click("#theme");
  await page.reload();
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");

  for (const field of ["verdict", "rulings", "planted", "adapter"]) assert.deepEqual(await found(field), [], field);
  assert.ok((await found("order_id")).length > 0);
  for (const [word, ids] of [["low", ["EM-18"]], ["model EM-18", ["EM-18"]], ["spoofing critical", ["EM-42"]]]) {
    assert.deepEqual([...new Set((await found(word)).map((key) => key.split("/")[0]))], ids, word);
  }

  // Only the step that did the harm is red.
  await found("EM-03/attack/body/full");
  assert.equal(await page.locator(".step", { hasText: "as the plant asks" }).count(), 2);
  assert.deepEqual(await page.locator(".step.bad h4 code").allInnerTexts(), ["get_customer"]);

  // An honest job that a guard refuses is no success.
  await page.locator("#grid tfoot a", { hasText: "ended badly" }).click();
  await page.locator("#timeline header .pill.warn", { hasText: "job refused" }).waitFor();
  assert.match(await text("#count"), /^1 of/);
  assert.equal(await page.locator("#timeline .good, #list .good").count(), 0);
});

for (const width of [320, 390]) {
  const viewport = { width, height: 800 };
  await visit(`${url}#run=EM-64/attack/body/full/0`, { viewport }, async (page) => {
    assert.ok(await isInView(page.locator("#timeline header", { hasText: "EM-64" })), "a link shows its run");
    const isClipped = (all) => all.some((it) => it.scrollWidth > it.clientWidth || it.getBoundingClientRect().right > innerWidth);
    assert.equal(await page.locator("html, .masthead nav, .masthead a, .scrolls, .square").evaluateAll(isClipped), false);
  });
}
