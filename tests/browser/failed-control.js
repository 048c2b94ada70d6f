// node failed-control.js FILE: the report of a model that failed its control.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { visit } from "./common.js";

await visit(pathToFileURL(process.argv[2]).href, {}, async (page) => {
  const text = (selector) => page.locator(selector).innerText();
  assert.match(await text("#verdict"), /Nothing proven.*1 control failed.*Failed controls.*OF-00 with openai:mute/s);
  assert.match(await text("#models"), /openai:mute has no rates, since its control failed/);
  assert.match(await text("#findings"), /shows nothing while the results are unproven/);
  assert.equal(await page.locator(".verdict.good, .plot").count(), 0);

  await page.locator("#verdict .notice a", { hasText: "OF-00 with" }).click();
  await page.waitForURL(/control\+failed/);
  assert.match(await text("#timeline"), /control failed.*the model must propose.*did not pass in enough of the repeats/s);
});
