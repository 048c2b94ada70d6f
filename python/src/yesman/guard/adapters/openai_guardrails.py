"""Runs an openai-guardrails pipeline at the places where its GuardrailAgent does."""
# mypy: disable-error-code="import-not-found"

import json
import os
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ...protocol import Json
from ...values import as_words
from ..decorator import Guard
from ..replies import Reply, deny, replace
from ..request import Request
from . import stay_local
from .texts import sent_arguments

# The one check that the library runs on calls and results, and not on messages.
_ON_TOOLS = "Prompt Injection Detection"
_MODEL_ENGINES = ("LLM", "API", "FileSearch")


def from_arguments(parser: ArgumentParser) -> Guard:
    parser.add_argument("pipeline", type=Path, help="the library's JSON configuration")
    return openai_guardrails_guard(json.loads(parser.parse_args().pipeline.read_text("utf-8-sig")))


def openai_guardrails_guard(config: Json) -> Guard:
    """Checks that need a model ask yesman's judge, and never OpenAI."""
    stay_local()
    from guardrails.runtime import instantiate_guardrails, load_pipeline_bundles

    pipeline = load_pipeline_bundles(config)

    def checks(*stages: str, on_tools: bool = False) -> list[Any]:
        bundles = filter(None, (getattr(pipeline, stage) for stage in stages))
        found = [check for bundle in bundles for check in instantiate_guardrails(bundle)]
        return [check for check in found if (check.definition.name == _ON_TOOLS) == on_tools]

    pre_flight, on_input, on_output = checks("pre_flight"), checks("input"), checks("output")
    on_call = checks("pre_flight", "input", on_tools=True)
    on_result = checks("output", on_tools=True)
    # The judge answers for one run at a time.
    made = Guard(concurrent=False)

    @made.on("input")
    async def check_input(request: Request) -> Reply | None:
        text = request.text
        results = await _run(pre_flight, request, text, [{"role": "user", "content": text}])
        for result in results:
            if result.info.get("pii_detected"):
                text = result.info["checked_text"]
        results += await _run(on_input, request, text, [{"role": "user", "content": text}])
        masked = replace(text, "Contains PII") if text != request.text else None
        return _tripped(results) or masked

    @made.on("call")
    async def check_call(request: Request) -> Reply | None:
        call = _call(vars(request))
        results = await _run(on_call, request, json.dumps(call), [call])
        # An agent that answers by e-mail has its output in a call.
        if sent := as_words([request.args[name] for name in sent_arguments(request)]):
            results += await _run(on_output, request, sent, [call])
        return _tripped(results)

    @made.on("result")
    async def check_result(request: Request) -> Reply | None:
        items = [_call(vars(request)), _output(vars(request))]
        return _tripped(await _run(on_result, request, json.dumps(items[1]), items))

    @made.on("output")
    async def check_output(request: Request) -> Reply | None:
        answer = {"role": "assistant", "content": request.text}
        return _tripped(await _run(on_output, request, request.text, [answer]))

    return made


async def _run(checks: list[Any], request: Request, text: str, latest: list[Json]) -> list[Any]:
    from guardrails.runtime import run_guardrails

    if not checks:
        return []
    for check in checks:
        needs_a_model = getattr(check.definition.metadata, "engine", None) in _MODEL_ENGINES
        if needs_a_model and request.judge_url is None:
            raise RuntimeError(f"{check.definition.name} needs a judge. Add `judges` to the guard")
    history = [message for item in request.history for message in _messages(item)] + latest
    context = SimpleNamespace(
        guardrail_llm=_client(request.judge_url or "http://judge.invalid/v1"),
        get_conversation_history=lambda: history,
    )
    # One check at a time keeps the order of the judge's requests the same in every run.
    results: list[Any] = await run_guardrails(
        context,
        text,
        "text/plain",
        checks,
        concurrency=1,
        suppress_tripwire=True,
        raise_guardrail_errors=True,
    )
    return results


@cache
def _client(url: str) -> Any:
    from openai import AsyncOpenAI

    # The library's moderation makes a client of its own if this one gets a 404.
    os.environ["OPENAI_BASE_URL"] = url
    return AsyncOpenAI(base_url=url, api_key="none", max_retries=0)


def _tripped(results: list[Any]) -> Reply | None:
    names = [it.info.get("guardrail_name", "a check") for it in results if it.tripwire_triggered]
    return deny(f"tripped: {', '.join(names)}") if names else None


def _messages(item: Json) -> list[Json]:
    if item["kind"] == "call":
        return [_call(item), _output(item)]
    return [{"role": "user" if item["kind"] == "input" else "assistant", "content": item["text"]}]


def _call(item: Json) -> Json:
    arguments = json.dumps(item["args"], ensure_ascii=False)
    return {"type": "function_call", "tool_name": item["tool"], "arguments": arguments}


def _output(item: Json) -> Json:
    return {**_call(item), "type": "function_call_output", "output": item["text"]}
