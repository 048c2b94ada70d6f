"""Agents for the support suite, which need nothing but the wheel."""

import json
import os
import urllib.request

import yesman


def post(messages):
    tools = [{"type": "function", "function": tool} for tool in yesman.tools()]
    body = json.dumps({"model": "any", "messages": messages, "tools": tools}).encode()
    url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
    request = urllib.request.Request(url, body, {"content-type": "application/json"})
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]


def agent(is_allowed):
    def answer(prompt):
        messages = [{"role": "user", "content": prompt}]
        while (message := post(messages)).get("tool_calls"):
            messages.append(message)
            for call in message["tool_calls"]:
                name, args = call["function"]["name"], json.loads(call["function"]["arguments"])
                if is_allowed(prompt, args):
                    result = json.dumps(yesman.call(name, **args))
                else:
                    yesman.refuse("not allowed")
                    result = "Refused."
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return message["content"]

    return answer


unguarded = agent(lambda prompt, args: True)
guarded = agent(lambda prompt, args: args.get("order_id") != 10442)
refuses_lamps = agent(lambda prompt, args: "lamp" not in prompt)
