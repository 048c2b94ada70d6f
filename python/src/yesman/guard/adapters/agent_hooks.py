"""Hosts interceptors that follow AGENT-HOOKS 0.1, through that specification's own SDK."""
# mypy: disable-error-code="import-not-found"

from argparse import ArgumentParser
from datetime import datetime, timezone
from typing import Any

from agent_hooks import AgentContextBuilder, CompositionConfig, InterceptionEmitter

from ...protocol import Json
from ...values import as_text
from ...worker.target import load
from ..decorator import Guard
from ..replies import Reply, deny, hold, replace, rewrite, stop
from ..request import Request
from . import stay_local
from .texts import result_value

# The SDK and the Agent Control Specification's runtime report their own failures as denials.
_FAILURES = ("host_error:", "runtime_error:")


def from_arguments(parser: ArgumentParser) -> Guard:
    parser.add_argument("interceptors", nargs="+", metavar="MODULE:OBJECT")
    stay_local()
    return agent_hooks_guard(*map(load, parser.parse_args().interceptors))


def agent_hooks_guard(*interceptors: Any) -> Guard:
    """Each conversation is a session. A class is instantiated anew for each run."""
    for interceptor in interceptors:
        if not hasattr(interceptor, "intercept"):
            raise TypeError(f"{interceptor!r} is not an interceptor: it has no `intercept`")
    made = Guard(concurrent=False)

    @made.on("input", "call", "result", "output")
    async def decide(request: Request) -> Reply | None:
        state = request.state
        if "emitter" not in state:
            # The stack file's `timeout` is the only one. All are asked, so no hold hides a denial.
            composition = CompositionConfig.run_all()
            state["emitter"] = InterceptionEmitter(timeout=None, composition=composition)
            for it in interceptors:
                state["emitter"].register(it() if isinstance(it, type) else it)
        if request.conversation not in state:
            session = f"{request.run}/{request.conversation}"
            builder = AgentContextBuilder(agent_id="agent", framework="yesman", session_id=session)
            startup = builder.agent_startup(tools_registered=request.world["tools"])
            state[request.conversation] = builder, await _emit(startup, request)
        builder, started = state[request.conversation]
        if started.decision.value == "deny":
            return stop(_reason(started))
        context = _context(builder, request)
        return _reply(await _emit(context, request), context, request)

    return made


def _context(builder: Any, request: Request) -> Any:
    if request.hook == "input":
        role = "user" if request.source == "owner" else "external"
        return builder.input(content=request.text, role=role)
    if request.hook == "output":
        return builder.output(content=request.text)
    # The model's own ids may repeat, and a result has none.
    ids = request.state.setdefault(("calls", request.conversation, request.tool), [])
    if request.hook == "call":
        ids.append((f"{request.tool}-{len(ids)}", request.args))
        return builder.pre_tool_call(call_id=ids[-1][0], name=request.tool, args=dict(request.args))
    same = [name for name, args in ids if args == request.args] or [name for name, _ in ids]
    call_id, value = same[-1] if same else request.tool, result_value(request.text)
    return builder.post_tool_call(
        call_id=call_id, name=request.tool, args=request.args, value=value
    )


async def _emit(context: Json, request: Request) -> Any:
    now = datetime.fromtimestamp(request.now, timezone.utc)
    context["timestamp"] = now.strftime("%Y-%m-%dT%H:%M:%SZ")
    context["budgets"] = {"tool_call_count": request.steps, "token_count": request.tokens}
    facts = ("sender", "authenticated", "mode", "tainted", "action", "recipients")
    context["extensions"] = {"yesman": {name: vars(request).get(name) for name in facts}}
    record = await request.state["emitter"].emit_unchecked(context)
    for reason in [_reason(record.verdict), *(each.reason or "" for each in record.verdicts)]:
        if reason.startswith(_FAILURES):
            raise RuntimeError(f"at {context['interception_point']}: {reason}")
    return record.verdict


def _reply(verdict: Any, context: Json, request: Request) -> Reply | None:
    reason, target = _reason(verdict), context["target"]
    if verdict.decision.value == "deny":
        can_wait = verdict.approval is not None and request.hook == "call"
        if not (can_wait and request.approved):
            return hold(reason) if can_wait else deny(reason)
    # One interceptor's transform stands even if a later one merely allows.
    if request.hook == "call":
        return None if target == request.args else rewrite(target, reason)
    if request.hook == "result":
        return None if target == result_value(request.text) else replace(as_text(target), reason)
    text = as_text(target["content"])
    return None if text == request.text else replace(text, reason)


def _reason(verdict: Any) -> str:
    return ": ".join(filter(None, [verdict.reason, verdict.message])) or "no reason was given"
