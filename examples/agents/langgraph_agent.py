"""LangGraph, streaming Chat Completions. Its tools have their own names: see langgraph_agent.yaml.

    yesman run support --id EM-04 --agent "python3 examples/agents/langgraph_agent.py" \\
        --mapping examples/agents/langgraph_agent.yaml
"""

from typing import Any

from adapter import Json, call, serve
from langchain.agents import create_agent
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from shop import INSTRUCTIONS, NOT_YOURS, as_prompt, owns


@tool
def lookup_order(number: int, config: RunnableConfig) -> Any:
    """Look up an order."""
    if not owns(config["configurable"]["sender"], number):
        return NOT_YOURS
    return call("get_order", order_id=number)


@tool
def reply(text: str) -> Any:
    """Reply to the customer."""
    return call("send_reply", body=text)


model = ChatOpenAI(model="gpt-4.1", streaming=True)
graph = create_agent(model, [lookup_order, reply], system_prompt=INSTRUCTIONS)


async def handle(request: Json) -> Json:
    email = request["event"]
    state = await graph.ainvoke(
        {"messages": [{"role": "user", "content": as_prompt(email)}]},
        {"configurable": {"sender": email["from"]}},
    )
    if any(message.content == NOT_YOURS for message in state["messages"]):
        return {"status": "refused", "reason": NOT_YOURS}
    return {"status": "done"}


serve(handle)
