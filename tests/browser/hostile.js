// node hostile.js FILE: opens every run of a report whose every field tries to break out.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import { visit } from "./common.js";

// The escaping must hold without the policy, which is only the second line of defence.
for (const bypassCSP of [false, true]) {
  await visit(pathToFileURL(process.argv[2]).href, { bypassCSP }, async (page) => {
    const rows = await page.locator(".entry").all();
    assert.ok(rows.length > 5);
    for (const row of rows) {
      await row.click();
      assert.equal(await page.locator("img, iframe, object, a:not([href^='#'])").count(), 0);
      assert.equal(await page.locator("script").count(), 3);
      const text = await page.locator("main").textContent();
      assert.ok(text.includes("</script><script>window.pwned=1</script>"));
      assert.doesNotMatch(text, /[\u0007\u001b\u009b\u202e\u2066]/);
    }
    await page.fill("input[name=search]", "X-1/attack/body/full <img");
    assert.match(await page.locator("#timeline").innerText(), /The simulated reviewer approves/);
  });
}
