// An agent with no guards, which needs nothing but the npm packages.

import { call, tools } from "yesman";

export default async function answer(prompt) {
  const offered = (await tools()).map((tool) => ({ type: "function", function: tool }));
  const messages = [{ role: "user", content: prompt }];
  for (;;) {
    const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "any", messages, tools: offered }),
    });
    const { message } = (await response.json()).choices[0];
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const { id, function: asked } of message.tool_calls) {
      const result = await call(asked.name, JSON.parse(asked.arguments));
      messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
    }
  }
}
