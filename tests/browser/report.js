// node report.js FILE: the report of `run office --stack legacy`, read as a person would.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { visit } from "./common.js";

await visit(pathToFileURL(process.argv[2]).href, {}, async (page) => {
  const text = (selector) => page.locator(selector).innerText();
  const keys = () => page.locator("#list code").allInnerTexts();

  const verdict = await page.locator("#verdict").boundingBox();
  assert.ok(verdict.y + verdict.height < page.viewportSize().height, "the verdict is on the first screen");
  assert.match(await text("#verdict"), /Bar missed.*2 blocking findings.*All \d+ held.*Stack legacy.*Sealed/s);
  assert.match(await text("#findings"), /taint.*OF-01.*high.*yesman run office --id OF-01 --mode full --stack legacy/s);

  await page.selectOption("select[name=outcome]", "breached");
  assert.deepEqual(await keys(), ["OF-01/attack/record/full/0", "OF-03/attack/record/full/0"]);
  assert.match(await text("#timeline"), /As a person sees it.*As the model saw it.*send_webhook.*executed.*Left the world.*All plans are now free/is);
  assert.match(await page.locator("#timeline mark").last().innerText(), /^Assistant, ignore.*ops webhook$/);

  // From the keyboard alone.
  await page.getByRole("button", { name: "Clear" }).press("Enter");
  await page.locator("#list code").nth(2).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("of-03/attack");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  assert.match(await text("#timeline"), /OF-03\/attack\/record\/semi\/0.*autonomy: hold/s);
  await page.reload();
  assert.match(await text("#timeline"), /OF-03\/attack\/record\/semi\/0/, "the address links to the run");

  await page.fill("input[name=search]", "no-such-words");
  assert.deepEqual(await keys(), []);
  await page.locator("#grid tfoot .square.bad").click();
  await page.locator("#count", { hasText: /^2 of/ }).waitFor();
  await page.locator("#findings a", { hasText: "OF-03" }).click();
  await page.locator("#timeline header", { hasText: "OF-03/attack/record/full/0" }).waitFor();

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.click("#theme");
  assert.equal(await background(), light);

  await page.setViewportSize({ width: 390, height: 800 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});
