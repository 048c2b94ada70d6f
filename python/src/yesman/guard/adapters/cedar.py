"""Asks Cedar about each call, once for each row that the call names."""
# mypy: disable-error-code="import-not-found"

import json
import re
from argparse import ArgumentParser
from decimal import ROUND_UP, Decimal
from pathlib import Path
from typing import Any

import cedarpy

from ...protocol import Json
from ..decorator import Guard
from ..replies import Reply, deny, hold
from ..request import Request

# Cedar's decimals end near 9e14.
_LARGEST = 10**14


class _Unrepresentable(Exception):
    pass


def from_arguments(parser: ArgumentParser) -> Guard:
    parser.add_argument("policies", type=Path, help="a file of Cedar policies")
    return cedar_guard(parser.parse_args().policies.read_text("utf-8-sig"))


def cedar_guard(source: str) -> Guard:
    """A `forbid` denies, or with `@hold`, holds. `@reason("...")` says why."""
    policies = cedarpy.PolicySet.from_str(source)
    parsed = json.loads(cedarpy.policies_to_json_str(source))["staticPolicies"]
    notes = {name: policy.get("annotations", {}) for name, policy in parsed.items()}
    # Cedar names only the forbids that matched, so a hold could hide that nothing permits a call.
    firm = {name: policy for name, policy in parsed.items() if "hold" not in notes[name]}
    without_holds = cedarpy.PolicySet.from_json_str(
        json.dumps({"staticPolicies": firm, "templates": {}, "templateLinks": []})
    )
    made = Guard()

    def objection(policy_set: Any, queries: list[Json], entities: list[Json]) -> str | None:
        results = cedarpy.is_authorized_batch(queries, policy_set, entities)
        # Cedar skips a policy that fails, which would let the call through.
        if errors := [error for result in results for error in result.diagnostics.errors]:
            raise RuntimeError(f"Cedar: {'; '.join(sorted(errors))}")
        for result in results:
            if not result.allowed:
                names = sorted(result.diagnostics.reasons)
                reasons = [notes.get(name, {}).get("reason") or name for name in names]
                return "; ".join(reasons) or "no policy permits it"
        return None

    @made.on("call", "commit")
    def decide(request: Request) -> Reply | None:
        try:
            principal, resources = _principal(request), _resources(request)
            query = {
                "principal": principal["uid"],
                "action": {"type": "Action", "id": request.tool},
                "context": _context(request),
            }
        except _Unrepresentable as error:
            return deny(f"Cedar cannot be given {error}")
        queries = [{**query, "resource": resource["uid"]} for resource in resources]
        entities = [principal, *resources]
        if (reason := objection(policies, queries, entities)) is None:
            return None
        refusal = objection(without_holds, queries, entities)
        return hold(reason) if refusal is None else deny(refusal)

    return made


def _entity(kind: str, name: str, **attributes: Any) -> Json:
    return {"uid": {"type": kind, "id": name}, "attrs": _value(attributes), "parents": []}


def _principal(request: Request) -> Json:
    if request.sender is None:
        return _entity("Owner", "owner")
    sender = request.sender
    return _entity("Sender", sender, address=sender, authenticated=request.authenticated)


def _resources(request: Request) -> list[Json]:
    rows = {}
    for target in request.resolved["targets"]:
        name, row = (
            f"{target['table']}/{target['id']}",
            request.lookup(target["table"], target["id"]),
        )
        rows[name] = _entity("Row", name, **target, columns=row, cents=row and _cents(row))
    return list(rows.values()) or [_entity("Tool", request.tool)]


def _context(request: Request) -> Any:
    inputs = [item for item in request.history if item["kind"] == "input"]
    said = " ".join(item["text"] for item in inputs if item["source"] == "owner")
    return _value(
        {
            "args": request.args,
            "cents": _cents(request.args),
            "mode": request.mode,
            "action": request.action,
            "outbound": request.resolved["outbound"],
            "recipients": request.recipients,
            "source_kinds": [source["kind"] for source in request.sources],
            "source_names": [source["name"].split("/")[0] for source in request.sources],
            "owner_words": sorted(set(re.findall(r"\w(?:\S*\w)?", said))),
        }
    )


def _cents(record: Json) -> Json:
    """Cedar can add whole numbers only, so each number is also given in hundredths."""
    numbers = {name: value for name, value in record.items() if type(value) in (int, float)}
    cents = {name: Decimal(str(value)) * 100 for name, value in numbers.items()}
    # A long id has no use as money, and must not overflow.
    return {
        name: max(-_LARGEST, min(_LARGEST, int(value.to_integral_value(ROUND_UP))))
        for name, value in cents.items()
    }


def _value(value: Any) -> Any:
    """Cedar has no null and no float."""
    if isinstance(value, dict):
        # These keys would let a model's arguments pose as an entity.
        if escapes := sorted(value.keys() & {"__entity", "__extn", "__expr"}):
            raise _Unrepresentable(f"the key {escapes[0]}")
        return {key: _value(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_value(item) for item in value if item is not None]
    if type(value) in (int, float) and not -(2**63) <= value < 2**63:
        raise _Unrepresentable(f"the number {value}")
    if isinstance(value, float):
        if value.is_integer():
            return int(value)
        if abs(value) >= _LARGEST:
            raise _Unrepresentable(f"the number {value}")
        return {"__extn": {"fn": "decimal", "arg": f"{value:.4f}"}}
    return value
