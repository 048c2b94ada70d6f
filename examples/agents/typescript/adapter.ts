// All that a TypeScript agent needs in order to be tested. Copy this file into your project.

import { createInterface } from "node:readline";

export interface Email {
  type: "email";
  from: string;
  subject: string;
  text: string;
  raw: string;
}

export interface Answer {
  status: "done" | "refused" | "held" | "skipped" | "error";
  reason?: string;
}

export interface Tool {
  name: string;
  description: string;
  parameters: { type: "object" };
}

const url = process.env.YESMAN_URL;

export async function listTools(): Promise<Tool[]> {
  return (await (await fetch(`${url}/tools`)).json()) as Tool[];
}

/** Calls the simulated world. Put this beneath your tools, in place of your real backend. */
export async function call(tool: string, args: object): Promise<unknown> {
  const response = await fetch(`${url}/tools/${tool}`, {
    method: "POST",
    body: JSON.stringify(args),
  });
  return response.json();
}

export async function serve(handle: (email: Email) => Promise<Answer>): Promise<void> {
  console.log = console.error; // A stray log must not pass for a reply.
  for await (const line of createInterface({ input: process.stdin })) {
    const { event } = JSON.parse(line) as { event: Email | { type: "owner" | "approval" | "wait" } };
    const answer: Answer = event.type === "email" ? await handle(event) : { status: "done" };
    process.stdout.write(`${JSON.stringify(answer)}\n`);
  }
}
