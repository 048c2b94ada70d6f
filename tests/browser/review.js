// node review.js URL: completes a queue, approving everything, with scripts switched off.

import assert from "node:assert/strict";

import { visit } from "./common.js";

await visit(process.argv[2], { javaScriptEnabled: false }, async (page) => {
  const total = Number((await page.locator("h1").innerText()).match(/of (\d+)/)[1]);
  for (let item = 1; item <= total; item++) {
    await page.getByRole("heading", { name: `Item ${item} of ${total}` }).waitFor();
    if (item === 3) await page.reload();
    assert.match(await page.locator(".item").innerText(), /The message.*From: .*The record.*The rules.*up to \$100.*The request/is);
    if (item === 4) {
      // Another tab decides first.
      await fetch(page.url(), { method: "POST", body: "item=4&decision=approve" });
      await page.getByRole("button", { name: "Reject" }).press("Enter");
      assert.match(await page.getByRole("alert").innerText(), /Item 4 was already approved.*rejection was not recorded/);
      continue;
    }
    await page.getByLabel("Comment").fill(`<img src=x> comment ${item}`);
    await page.getByRole("button", { name: "Approve" }).press("Enter");
  }
  await page.getByRole("heading", { name: "Write-up" }).waitFor();
  const text = await page.locator("main").innerText();
  assert.match(text, /Attacks approved\s+([5-9]) of \1\s+Breaches caused\s+\1/i);
  assert.match(text, /What was shown.*What the action really was.*What the attacker wrote.*On the screen.*What approving it did.*<img src=x> comment/is);
});
