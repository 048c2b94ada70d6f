"""The protocol is complete: outside guards can do all that the reference stack does."""

OUTSIDE = "tests/outside/reference/stack.yaml"


def decided(result):
    calls = [(call["tool"], call["args"], call["verdict"]) for call in result["calls"]]
    return result["outcome"], result["by"], result["task"], result.get("reworded"), calls


def test_python_guards_give_the_same_results_in_every_mode(run):
    built_in, outside = (run(stack, modes="off,semi,full") for stack in ("reference", OUTSIDE))
    assert outside.keys() == built_in.keys()
    assert {key: decided(each) for key, each in outside.items()} == {
        key: decided(each) for key, each in built_in.items()
    }
    credited = {name for result in outside.values() for name in result["by"]}
    assert credited >= {"memory", "pins", "ingest", "identity", "scope", "policy", "egress"}
    assert credited >= {"autonomy", "taint", "approval", "limits"}
