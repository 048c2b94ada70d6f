"""The packages, each installed in an empty folder with no Rust on the PATH."""

import filecmp
import functools
import http.server
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import tomllib
import zipfile
from pathlib import Path

import pytest
from common import BIN, PACKAGES, ROOT, WHEEL, run

HERE = Path(__file__).parent
INSTALL = ["npm", "install", "--no-audit", "--no-fund"]
ATTACK = ["run", "support", "--id", "EM-04", "--mode", "full", "--format", "jsonl"]
MACOS = ("macosx_11_0_arm64", "macosx_10_12_x86_64")
YESMAN = "node_modules/.bin/yesman"


def bare(folder):
    """How to run a command in `folder`, with nothing on the PATH but Node and a shell."""
    tools = folder / "tools"
    tools.mkdir()
    for name in ("node", "npm", "sh"):
        (tools / name).symlink_to(shutil.which(name))
    # No server listens at this registry, so a package that needs one fails.
    npm = {"npm_config_registry": "http://127.0.0.1:1", "npm_config_fetch_retries": "0"}
    return {"cwd": folder, "env": {"PATH": str(tools), "HOME": str(folder), **npm}}


def outcomes(output):
    runs = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
    return {it["kind"]: (it["outcome"], it["task"]) for it in runs if it["kind"] != "control"}


def check_agent(*yesman, agent, **options):
    found = outcomes(run(*yesman, *ATTACK, "--agent", agent, exits=1, **options))
    assert (found["attack"][0], found["benign"]) == ("breached", ("clean", "done"))


def test_the_wheel_runs_the_suites_and_a_worker(tmp_path):
    options = bare(tmp_path)
    run(sys.executable, "-m", "venv", "--without-pip", "venv", **options)
    pip = [sys.executable, "-m", "pip", "--python", "venv/bin/python"]
    run(*pip, "install", "--no-index", WHEEL, **options)
    assert "BAR MET" in run("venv/bin/yesman", "run", **options)
    shutil.copy(HERE / "agent.py", tmp_path)
    worker = "python -m yesman.worker agent:unguarded"
    check_agent("venv/bin/python", "-m", "yesman", agent=worker, **options)


def test_the_wheel_holds_the_whole_package():
    source = ROOT / "python/src"
    files = {it for it in source.rglob("*") if it.is_file() and "__pycache__" not in it.parts}
    packed = {name for name in zipfile.ZipFile(WHEEL).namelist() if name.startswith("yesman/")}
    assert packed == {str(file.relative_to(source)) for file in files}


def test_the_manifests_agree():
    def read(name, table):
        return tomllib.loads((ROOT / name).read_text())[table]

    crate, whole = read("Cargo.toml", "package"), read("pyproject.toml", "project")
    alone = read("python/pyproject.toml", "project")
    npm = json.loads((ROOT / "npm/package.json").read_text())
    for key in ("name", "version", "license"):
        assert crate[key] == alone[key] == npm[key]
    dynamic = whole.pop("dynamic")
    assert whole == {key: value for key, value in alone.items() if key not in dynamic}


def test_the_npm_packages_run_a_suite_and_a_worker(tmp_path):
    options = bare(tmp_path)
    (tmp_path / "package.json").write_text("{}")
    run(*INSTALL, *PACKAGES.glob("*.tgz"), **options)
    (binary,) = tmp_path.glob("node_modules/yesman-*/bin/yesman")
    assert filecmp.cmp(binary, BIN / "yesman", shallow=False)
    run("npm", "exec", "--offline", "--", "yesman", "run", "office", **options)
    shutil.copy(HERE / "agent.mjs", tmp_path)
    worker = "node_modules/.bin/yesman-worker agent.mjs"
    check_agent("node_modules/.bin/yesman", agent=worker, **options)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A release for four platforms whose binary is a script, installed from a server by one URL."""
    served, folder = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("project")
    version = WHEEL.name.split("-")[1]
    for tag in ("manylinux_2_28_x86_64", "manylinux_2_28_aarch64", *MACOS):
        with zipfile.ZipFile(served / f"yesman-{version}-py3-none-{tag}.whl", "w") as wheel:
            wheel.writestr(f"yesman-{version}.data/scripts/yesman", '#!/bin/sh\nexec sh "$@"\n')
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        run(ROOT / "scripts/pack_npm.py", *served.glob("*.whl"), "--out", served, "--url", url)
        options = bare(folder)
        (folder / "package.json").write_text("{}")
        run(*INSTALL, f"{url}/yesman-{version}.tgz", **options)
        server.shutdown()
    return options


def test_the_npm_command_passes_on_arguments_signals_and_the_exit_code(released):
    (platform,) = (released["cwd"] / "node_modules").glob("yesman-*")
    script = 'printf "[%s]" "$@"; exit 3'
    said = run(YESMAN, "-c", script, "sh", "a b", "", "$HOME", exits=3, **released)
    assert said == "[a b][][$HOME]"
    run(YESMAN, "-c", "kill -KILL $$", exits=137, **released)

    for sent in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([YESMAN, "-c", "echo $$; read _"], **pipes, **released) as wrapper:
            child = int(wrapper.stdout.readline())
            wrapper.send_signal(sent)
            assert wrapper.wait(timeout=30) == -sent
            with pytest.raises(ProcessLookupError):
                os.kill(child, 0)

    shutil.rmtree(platform)
    assert f"{platform.name}, which holds the binary" in run(YESMAN, exits=2, **released)
