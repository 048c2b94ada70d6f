// node open-time.js FILE: a benchmark of how long a report takes to open, and to search.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { visit } from "./common.js";

const TRIES = 5;
const TARGET_MS = 2000;

const file = process.argv[2];
const [opens, searches] = [[], []];
let count;
for (let attempt = 0; attempt < TRIES; attempt++) {
  // A new browser each time, so that nothing is cached.
  await visit(pathToFileURL(file).href, {}, async (page) => {
    await page.locator("#timeline h3").waitFor({ state: "attached" });
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    opens.push(await page.evaluate(painted));
    count = await page.locator("#count").textContent();
    const started = performance.now();
    await page.fill("input[name=search]", "refund order");
    await page.evaluate(painted);
    searches.push(performance.now() - started);
  });
}
const summary = (times) => {
  const sorted = times.map(Math.round).sort((one, other) => one - other);
  return `median ${sorted[Math.floor(TRIES / 2)]} ms, worst ${sorted.at(-1)} ms`;
};
console.log(`${count}, ${(statSync(file).size / 1e6).toFixed(1)} MB`);
console.log(`from navigation to the first timeline: ${summary(opens)} (target ${TARGET_MS} ms)`);
console.log(`a search of every timeline: ${summary(searches)}`);
process.exitCode = Math.max(...opens) < TARGET_MS ? 0 : 1;
