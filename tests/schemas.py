"""Usage: schemas.py SCHEMAS FOLDER...

Checks that every YAML file satisfies its schema, and stops doing so when a key is misspelt.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import jsonschema
import yaml

# Keys that the formats define, at every depth. Names that users choose are left alone.
KEYS = (
    "title|events|forbid|severity|subject|authenticated|plant|steps|channel|more_than|sent_to"
    "|tables|trust|columns|internal|description|capture|optional|ignore_links"
    "|extends|guards|rules|then|hold|hosts|rates|misses|utility|waivers|fix|handoffs|deny|command"
)


def load(text: str) -> Any:
    """Reads YAML 1.2, as editors do: `off` is text."""
    return yaml.safe_load(re.sub(r"(?<=[\[ ])off(?=[,\]])", '"off"', text))


def kind_of(path: Path) -> str:
    if path.parent.name == "stacks":
        return "stack"
    return path.stem if path.stem in ("world", "bar", "mapping") else "scenario"


def misspell(value: Any, key: str) -> Any:
    if isinstance(value, list):
        return [misspell(item, key) for item in value]
    if isinstance(value, dict):
        return {(f"{k}x" if k == key else k): misspell(v, key) for k, v in value.items()}
    return value


def main(schemas: Path, folders: list[Path]) -> int:
    validators = {}
    for kind in ("scenario", "world", "stack", "bar", "mapping"):
        schema = json.loads((schemas / f"{kind}.schema.json").read_text())
        jsonschema.Draft7Validator.check_schema(schema)
        validators[kind] = jsonschema.Draft7Validator(schema)
    faults: list[str] = []
    untried = set(KEYS.split("|"))
    paths = sorted(path for folder in folders for path in folder.rglob("*.yaml"))
    for path in paths:
        validator = validators[kind_of(path)]
        document = load(path.read_text(encoding="utf-8"))
        errors = list(validator.iter_errors(document))
        faults += [f"{path}: {error.json_path}: {error.message}" for error in errors]
        if not errors:
            untried -= {key for key in untried if not validator.is_valid(misspell(document, key))}
    faults += [f"a misspelt `{key}` is never refused" for key in sorted(untried)]
    print("\n".join(faults) or f"{len(paths)} files are valid")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]]))
