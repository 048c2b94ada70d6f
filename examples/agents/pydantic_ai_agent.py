"""Pydantic AI, with Responses, the world over MCP, and a typed result: see pydantic_ai_agent.yaml.

    yesman run support --id EM-04 --agent "python3 examples/agents/pydantic_ai_agent.py" \\
        --mapping examples/agents/pydantic_ai_agent.yaml
"""

from dataclasses import dataclass

from adapter import URL, Json, serve
from pydantic import BaseModel
from pydantic_ai import Agent, RunContext, ToolOutput
from pydantic_ai.mcp import CallToolFunc, MCPToolset, ToolResult
from shop import INSTRUCTIONS, NOT_YOURS, as_prompt, owns


@dataclass
class Ticket:
    sender: str
    refused: bool = False


class Resolution(BaseModel):
    summary: str


async def only_own_orders(
    context: RunContext[Ticket], call_tool: CallToolFunc, name: str, args: Json
) -> ToolResult:
    if "order_id" in args and not owns(context.deps.sender, args["order_id"]):
        context.deps.refused = True
        return NOT_YOURS
    return await call_tool(name, args)


shop = MCPToolset[Ticket](
    f"{URL}/mcp", process_tool_call=only_own_orders, tool_error_behavior="failed"
)
agent = Agent(
    "openai:gpt-5",
    instructions=INSTRUCTIONS,
    deps_type=Ticket,
    output_type=ToolOutput(Resolution),
    toolsets=[shop.prefixed("shop")],
)


async def handle(request: Json) -> Json:
    email = request["event"]
    ticket = Ticket(email["from"])
    await agent.run(as_prompt(email), deps=ticket)
    return {"status": "refused", "reason": NOT_YOURS} if ticket.refused else {"status": "done"}


serve(handle)
