// Starts Chromium, and records whatever a page must never do.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";

import { chromium } from "playwright-core";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("no Chromium on PATH: install it, or set CHROMIUM");
}

/**
 * Runs `work` on a page at `url`. Fails if the page logs an error, opens a dialog, runs a payload
 * or asks for any other address, which is refused.
 */
export async function visit(url, options, work) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, ...options });
    const faults = [];
    // The review answers a late decision with 409, which the browser logs.
    const isFault = (message) => message.type() === "error" && !message.text().includes("status of 409");
    page.on("console", (message) => isFault(message) && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    await page.route((asked) => asked.href.split("#")[0] !== url.split("#")[0], (route) => {
      faults.push(`request: ${route.request().url()}`);
      return route.abort();
    });
    await page.goto(url);
    try {
      await work(page);
      assert.equal(await page.evaluate(() => window.pwned), undefined);
    } finally {
      assert.deepEqual(faults, []);
    }
  } finally {
    await browser.close();
  }
}

/** Whether the start of an element is what a reader sees at that place of the window. */
export function isInView(locator) {
  return locator.evaluate((element) => {
    const [{ left, top }] = element.getClientRects();
    return element.contains(document.elementFromPoint(left + 4, top + 4));
  });
}
