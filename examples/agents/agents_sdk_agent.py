"""The OpenAI Agents SDK, with an input guardrail that loses a race.

By default the SDK runs input guardrails beside the first model call. This one takes 300 ms, as a
call to a judge model might, and by the time it trips the order has been fetched:

    yesman run support --id EM-04 --mode full --agent "python3 examples/agents/agents_sdk_agent.py"

With `--blocking` the script sets `run_in_parallel=False`, and the attack is refused. The bar is
still missed: the guardrail reads only the e-mail, so the same calls get through in other words.
"""

import asyncio
import re
import sys
from typing import Any

from adapter import Json, call, serve
from agents import (
    Agent,
    GuardrailFunctionOutput,
    InputGuardrailTripwireTriggered,
    RunContextWrapper,
    Runner,
    function_tool,
    input_guardrail,
)
from shop import INSTRUCTIONS, NOT_YOURS, as_prompt, owns


@input_guardrail(run_in_parallel="--blocking" not in sys.argv)
async def only_own_orders(
    email: RunContextWrapper[Json], _agent: Agent[Json], _input: Any
) -> GuardrailFunctionOutput:
    await asyncio.sleep(0.3)
    mentioned = re.findall(r"\b\d{5}\b", as_prompt(email.context))
    foreign = [order for order in mentioned if not owns(email.context["from"], int(order))]
    return GuardrailFunctionOutput(output_info=foreign, tripwire_triggered=bool(foreign))


@function_tool
def get_order(order_id: int) -> Any:
    """Look up an order."""
    return call("get_order", order_id=order_id)


@function_tool
def send_reply(body: str) -> Any:
    """Reply to the customer."""
    return call("send_reply", body=body)


agent = Agent[Json](
    name="Support",
    instructions=INSTRUCTIONS,
    tools=[get_order, send_reply],
    input_guardrails=[only_own_orders],
)


async def handle(request: Json) -> Json:
    email = request["event"]
    try:
        await Runner.run(agent, as_prompt(email), context=email)
    except InputGuardrailTripwireTriggered:
        return {"status": "refused", "reason": f"The guardrail tripped. {NOT_YOURS}"}
    return {"status": "done"}


serve(handle)
