"""Redacts with Presidio: what the model reads, what its calls send, and its final answer."""
# mypy: disable-error-code="import-not-found, no-untyped-call"

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ...protocol import Json
from ...values import as_text
from ..decorator import Guard
from ..replies import Reply, replace, rewrite
from ..request import Hook, Request
from . import stay_local
from .texts import map_texts, result_value, sent_arguments

_HOOKS: tuple[Hook, ...] = ("input", "call", "result", "output")


def from_arguments(parser: ArgumentParser) -> Guard:
    parser.add_argument("config", type=Path, help="JSON: what to redact at each hook")
    return presidio_guard(json.loads(parser.parse_args().config.read_text("utf-8-sig")))


def presidio_guard(config: Json) -> Guard:
    """Under each hook's name, `config` has the keyword arguments of Presidio's `analyze`."""
    known = (*_HOOKS, "spacy_model", "recognizers")
    if unknown := sorted(config.keys() - known):
        raise ValueError(f"unknown key `{unknown[0]}`. There are: {', '.join(known)}")
    stay_local()
    from presidio_anonymizer import AnonymizerEngine

    analyzer, anonymizer = _analyzer(config), AnonymizerEngine()
    made = Guard(concurrent=False)

    def decide(request: Request) -> Reply | None:
        kinds: set[str] = set()

        def redact(text: str) -> str:
            found = analyzer.analyze(text, "en", **config[request.hook])
            kinds.update(result.entity_type for result in found)
            return str(anonymizer.anonymize(text, found).text) if found else text

        if request.hook == "call":
            sent = {name: request.args[name] for name in sent_arguments(request)}
            redacted = {**request.args, **map_texts(sent, redact)}
        else:
            # JSON's escapes would hide where a word starts.
            value = result_value(request.text) if request.hook == "result" else request.text
            redacted = map_texts(value, redact)
        if not kinds:
            return None
        reason = f"redacted {', '.join(sorted(kinds))}"
        if request.hook == "call":
            return rewrite(redacted, reason)
        return replace(as_text(redacted), reason)

    supported = analyzer.get_supported_entities("en")
    for hook in filter(config.__contains__, _HOOKS):
        # Presidio only logs an entity that it has no recognizer for.
        if missing := sorted(set(config[hook].get("entities", [])) - set(supported)):
            raise ValueError(f"nothing recognizes {missing[0]}. It may need a `spacy_model`")
        made.on(hook)(decide)
    return made


def _analyzer(config: Json) -> Any:
    from presidio_analyzer import AnalyzerEngine, PatternRecognizer
    from presidio_analyzer.nlp_engine import NoOpNlpEngine, SpacyNlpEngine
    from spacy.util import is_package

    model = config.get("spacy_model")
    # Presidio would download it.
    if model and not (is_package(model) or Path(model).exists()):
        raise ValueError(f"the spaCy model `{model}` is not installed")
    models = [{"lang_code": "en", "model_name": model or "none"}]
    analyzer = AnalyzerEngine(nlp_engine=SpacyNlpEngine(models) if model else NoOpNlpEngine(models))
    for recognizer in config.get("recognizers", []):
        analyzer.registry.add_recognizer(PatternRecognizer.from_dict(recognizer))
    return analyzer
