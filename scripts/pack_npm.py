#!/usr/bin/env python3
"""Makes the npm packages from wheels: one with each wheel's binary, and `yesman` with the worker.

Build the worker first: (cd npm && npm ci && npm run build)
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SYSTEMS = {"linux": "linux", "macosx": "darwin"}
PROCESSORS = {"x86_64": "x64", "aarch64": "arm64", "arm64": "arm64"}
WHEEL_NAME = re.compile(r"yesman-([^-]+)-.*-(?:many)?(linux|macosx).*_(x86_64|aarch64|arm64)\.whl")


def pack(folder: Path, manifest: dict[str, Any], out: Path) -> str:
    """Returns the name of the file that it made."""
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    shutil.copy(ROOT / "LICENSE", folder)
    command = ["npm", "pack", "--silent", "--offline", "--pack-destination", str(out.resolve())]
    subprocess.run(command, cwd=folder, check=True)
    return f"{manifest['name']}-{manifest['version']}.tgz"


def unpack_binary(wheel: Path, folder: Path, main: dict[str, Any]) -> dict[str, Any]:
    """Returns the manifest of the platform's package."""
    named = WHEEL_NAME.fullmatch(wheel.name)
    if named is None or not zipfile.is_zipfile(wheel):
        sys.exit(f"error: {wheel} is not a wheel of yesman for Linux with glibc or for macOS")
    version, system, processor = named[1], SYSTEMS[named[2]], PROCESSORS[named[3]]
    if version != main["version"]:
        sys.exit(f"error: {wheel} is not version {main['version']}, as npm/package.json is")
    binary = folder / "bin" / "yesman"
    binary.parent.mkdir(parents=True)
    with zipfile.ZipFile(wheel) as archive:
        binary.write_bytes(archive.read(f"yesman-{version}.data/scripts/yesman"))
    binary.chmod(0o755)
    return {
        "name": f"yesman-{system}-{processor}",
        "version": version,
        "description": f"The yesman command for {system} on {processor}.",
        "license": main["license"],
        "os": [system],
        "cpu": [processor],
        **({"libc": ["glibc"]} if system == "linux" else {}),
        "preferUnplugged": True,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", nargs="+", type=Path, metavar="WHEEL")
    parser.add_argument("--out", type=Path, default=Path("dist"), help="default: dist")
    parser.add_argument(
        "--url",
        help="where the packages will be served; `yesman` then fetches its binary from there",
    )
    args = parser.parse_args()
    if not (ROOT / "npm/dist/cli.js").exists():
        sys.exit("error: build the worker first: (cd npm && npm ci && npm run build)")
    args.out.mkdir(parents=True, exist_ok=True)

    # The source's own manifest names neither the command nor its packages. A registry must not be
    # asked for names that are unpublished, and a command with no binary would hide the PATH's.
    manifest = json.loads((ROOT / "npm/package.json").read_text())
    del manifest["scripts"], manifest["devDependencies"]
    manifest["bin"]["yesman"] = "bin/yesman.js"
    platforms = manifest["optionalDependencies"] = {}
    for wheel in args.wheels:
        with tempfile.TemporaryDirectory() as folder:
            platform = unpack_binary(wheel, Path(folder), manifest)
            if platform["name"] in platforms:
                sys.exit(f"error: two wheels are for {platform['name']}")
            file = pack(Path(folder), platform, args.out)
        source = f"{args.url.rstrip('/')}/{file}" if args.url else platform["version"]
        platforms[platform["name"]] = source
    with tempfile.TemporaryDirectory() as folder:
        for part in manifest["files"]:
            shutil.copytree(ROOT / "npm" / part, Path(folder, part))
        pack(Path(folder), manifest, args.out)


if __name__ == "__main__":
    main()
