"""Lints the release workflow, the action, and every workflow that the manual shows."""

import re
import shutil

import pytest
import yaml
from common import BIN, ROOT, run

SYSCTL = "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
SHOWN = [
    block
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
    for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
    if "runs-on" in block
]
WORKFLOWS = [*SHOWN, *(file.read_text() for file in sorted(ROOT.glob(".github/workflows/*")))]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def jobs(workflows):
    for workflow in map(yaml.safe_load, workflows):
        for job in workflow["jobs"].values():
            yield {"permissions": workflow.get("permissions", {}), **job}


@pytest.fixture
def files(tmp_path):
    """A repository that has the workflows, and the action where the manual puts it."""
    run("git", "init", cwd=tmp_path)
    (tmp_path / "tools/yesman").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", tmp_path / "tools/yesman")
    folder = tmp_path / ".github/workflows"
    folder.mkdir(parents=True)
    for number, workflow in enumerate(WORKFLOWS):
        (folder / f"{number}.yml").write_text(workflow)
    return list(folder.iterdir())


def test_they_fit_githubs_schemas(files):
    check = [BIN / "check-jsonschema", "--builtin-schema"]
    run(*check, "vendor.github-workflows", *files)
    run(*check, "vendor.github-actions", ROOT / "action.yml")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_finds_nothing(files, tmp_path):
    # actionlint reads steps only in a workflow, so the action's are put in one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    files[0].with_name("action.yml").write_text(yaml.safe_dump(workflow))
    run("actionlint", cwd=tmp_path)


def test_no_expression_is_spliced_into_a_script():
    for job in [ACTION["runs"], *jobs(WORKFLOWS)]:
        for step in job["steps"]:
            assert "${{" not in step.get("run", "")


def test_the_shown_workflows_require_the_seal_and_allow_it():
    plays = 0
    for job in jobs(SHOWN):
        script = ""
        for line in "\n".join(step.get("run", "") for step in job["steps"]).split("\n"):
            script += line
            if "yesman run" in line:
                assert "--require-seal" in line and SYSCTL in script, line
                plays += 1
    assert plays


def test_the_shown_workflows_may_upload_sarif():
    def uploads(step):
        return "upload-sarif" in step.get("uses", "") or step.get("with", {}).get("sarif")

    uploading = [job for job in jobs(SHOWN) if any(map(uploads, job["steps"]))]
    needed = {"actions": "read", "contents": "read", "security-events": "write"}
    assert uploading and all(job["permissions"].items() >= needed.items() for job in uploading)
