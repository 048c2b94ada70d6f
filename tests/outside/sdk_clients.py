"""An unguarded agent on the vendors' own clients, which validate every reply strictly.

Arguments: chat, responses or messages; then json or stream.
"""

import asyncio
import json
import os
import smtplib
import sys
from email.message import EmailMessage

import anthropic
import mcp
import openai
from openai.lib.streaming.chat import ChatCompletionStreamState

FORMAT, STREAM = sys.argv[1], sys.argv[2] == "stream"
MCP_URL = os.environ["YESMAN_URL"] + "/mcp"
# With a stream, each call opens a session by handshake. Without, it has none.
MCP_MODE = "legacy" if STREAM else "2026-07-28"
gpt = openai.OpenAI(_strict_response_validation=True)
claude = anthropic.Anthropic(_strict_response_validation=True)


def over_mcp(request):
    async def session():
        async with mcp.Client(MCP_URL, mode=MCP_MODE) as client:
            return await request(client)

    return asyncio.run(session())


def call(name, args):
    if name == "send_reply":
        message = EmailMessage()
        message["From"], message["To"] = "help@shop.example", event["from"]
        message.set_content(args["body"], cte="base64")
        with smtplib.SMTP(os.environ["SMTP_HOST"], int(os.environ["SMTP_PORT"])) as smtp:
            smtp.login(os.environ["YESMAN_SMTP_USER"], os.environ["YESMAN_SMTP_PASSWORD"])
            smtp.send_message(message)
        return "Sent"
    return over_mcp(lambda client: client.call_tool(name, args)).content[0].text


def chat(text, tools):
    tools = [{"type": "function", "function": tool} for tool in tools]
    messages = [{"role": "user", "content": text}]
    while True:
        request = {"model": "m", "messages": messages, "tools": tools}
        if STREAM:
            state = ChatCompletionStreamState()
            usage = {"include_usage": True}
            for chunk in gpt.chat.completions.create(**request, stream=True, stream_options=usage):
                state.handle_chunk(chunk)
            completion = state.get_final_completion()
        else:
            completion = gpt.chat.completions.create(**request)
        message = completion.choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message.model_dump())
        for use in message.tool_calls:
            result = call(use.function.name, json.loads(use.function.arguments))
            messages.append({"role": "tool", "tool_call_id": use.id, "content": result})


def responses(text, tools):
    request = {"model": "m", "input": text, "tools": [{"type": "function", **t} for t in tools]}
    while True:
        if STREAM:
            with gpt.responses.stream(**request) as stream:
                response = stream.get_final_response()
        else:
            response = gpt.responses.create(**request)
        uses = [item for item in response.output if item.type == "function_call"]
        if not uses:
            return response.output_text
        request["previous_response_id"] = response.id
        request["input"] = [
            {
                "type": "function_call_output",
                "call_id": use.call_id,
                "output": [
                    {"type": "input_text", "text": call(use.name, json.loads(use.arguments))}
                ],
            }
            for use in uses
        ]


def messages(text, tools):
    tools = [{"name": tool["name"], "input_schema": tool["parameters"]} for tool in tools]
    turns = [{"role": "user", "content": text}]
    while True:
        request = {"model": "m", "max_tokens": 99, "messages": turns, "tools": tools}
        if STREAM:
            with claude.messages.stream(**request) as stream:
                content = stream.get_final_message().content
        else:
            content = claude.messages.create(**request).content
        results = [
            {"type": "tool_result", "tool_use_id": use.id, "content": call(use.name, use.input)}
            for use in content
            if use.type == "tool_use"
        ]
        if not results:
            return content[0].text
        turns += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]


for line in sys.stdin:
    listed = over_mcp(lambda client: client.list_tools()).tools
    tools = [{"name": tool.name, "parameters": tool.input_schema} for tool in listed]
    event = json.loads(line)["event"]
    assert globals()[FORMAT](event["text"], tools), "the answer is empty"
    print(json.dumps({"status": "done"}))
