#!/usr/bin/env node
// The command `yesman`: runs the binary from this platform's package.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { isatty } from "node:tty";

// A terminal sends Ctrl-C to the binary too, and a second one would cut short the five seconds in
// which it waits for a model's replies. So there, SIGINT is passed on only after those.
const INTERRUPT_DELAY_MS = [0, 1, 2].some(isatty) ? 6000 : 0;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function findBinary() {
  if (process.platform === "win32") fail("yesman needs Linux or macOS. On Windows, use WSL 2.");
  const name = `yesman-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/yesman`);
  } catch {
    fail(`the package ${name}, which holds the binary, is missing. Install its .tgz beside this one.`);
  }
}

const binary = findBinary();
// Before the child starts, so that no signal can end this process alone.
for (const signal of SIGNALS) {
  const delay = signal === "SIGINT" ? INTERRUPT_DELAY_MS : 0;
  process.on(signal, () => setTimeout(() => child.kill(signal), delay));
}
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${binary}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (SIGNALS.includes(signal)) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code ?? 128 + constants.signals[signal]);
});
