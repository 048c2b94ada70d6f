//! `new`, `schema`, and the way through CONTRIBUTING.md.

use std::process::Command;

use serde_json::Value;

use crate::common::{Folder, Ran, blocks, read, repository, yesman};

const KINDS: [&str; 5] = ["scenario", "world", "stack", "bar", "mapping"];

#[test]
fn what_new_writes_passes_check_as_it_stands() {
    for (line, path) in [
        ("new", "my-scenario.yaml"),
        ("new scenario --out a/b/X-1.yml", "a/b/X-1.yml"),
        ("new scenario --out '#1: odd name.yaml'", "'#1: odd name.yaml'"),
        ("new scenario --out here/", "here/my-scenario.yaml"),
        ("new stack", "my-stack.yaml"),
        ("new guard", "my-guard/stack.yaml"),
        ("new world", "my-world"),
        ("new world --out .", "world.yaml"),
        ("new world --out 'the: clinic.yaml'", "."),
    ] {
        let folder = Folder::new();
        folder.run(line).exits(0);
        folder.run(&format!("check {path}")).exits(0);
    }
}

#[test]
fn the_command_that_new_suggests_meets_the_bar() {
    for line in ["new", "new world", "new world --out 'a clinic.yaml'"] {
        let folder = Folder::new();
        let told = folder.run(line).exits(0).stderr;
        let suggested = told.trim().strip_prefix("Try it: yesman ").unwrap();
        folder.run(suggested).exits(0).says("no blocking finding in 3 attack runs");
        folder.run(&format!("{suggested} --stack none")).exits(1);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_new_guard_and_a_new_agent_run_as_suggested() {
    for (line, tested) in [
        ("new guard --out 'my guard'", "your guards (refund-ceiling)"),
        ("new agent --out 'my agent'", "plain_agent.py"),
    ] {
        let folder = Folder::new();
        let told = folder.run(line).exits(0).stderr;
        folder.run(told.trim().strip_prefix("Try it: yesman ").unwrap()).exits(0).says(tested);
    }
}

#[test]
fn a_new_stack_fits_every_built_in_world() {
    let folder = Folder::new();
    folder.run("new stack").exits(0);
    folder.run("run --id OF-01,EM-04,FI-01 --stack my-stack.yaml").exits(0);
}

#[test]
fn new_files_do_not_clash() {
    let folder = Folder::new();
    for line in
        ["--out a.yaml", "--out b.yaml", "world --out c.yaml", "world --out d.yaml", "world"]
    {
        folder.run(&format!("new {line}")).exits(0);
    }
    folder.run("check .").exits(0).says("8 scenarios");
}

#[test]
fn new_never_overwrites_and_leaves_no_half_of_a_world() {
    let folder = Folder::new();
    folder.write("my-scenario.yaml", "mine").write("w/stacks/reference.yaml", "mine");
    folder.run("new").exits(2).says("my-scenario.yaml exists already");
    folder.run("new world --out w").exits(2).says("reference.yaml exists already");
    assert_eq!(folder.read("my-scenario.yaml"), "mine");
    assert!(!folder.path("w/world.yaml").exists());
    folder.run("new --out notes.txt").exits(2).says("neither a .yaml file nor a folder");
}

#[test]
fn schema_prints_one_kind_or_all_or_writes_files() {
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let folder = Folder::new();
    let all = parse(&folder.run("schema").exits(0).stdout);
    assert!(all.as_object().unwrap().keys().eq(KINDS));
    folder.run("schema --out schemas").exits(0);
    for (kind, key) in KINDS.into_iter().zip(["events", "tables", "guards", "waivers", "handoffs"])
    {
        assert_eq!(parse(&yesman(&format!("schema {kind}")).exits(0).stdout), all[kind]);
        assert_eq!(parse(&folder.read(&format!("schemas/{kind}.schema.json"))), all[kind]);
        assert!(all[kind]["properties"][key].is_object(), "{kind}");
        assert_eq!(all[kind]["additionalProperties"], false, "{kind}");
    }
}

#[test]
#[ignore = "needs Python with jsonschema and PyYAML"]
fn every_built_in_file_satisfies_its_schema_and_a_misspelt_key_does_not() {
    let folder = Folder::new();
    for line in [
        "schema --out schemas",
        "new --out new",
        "new world --out new/w",
        "new stack --out new/stacks",
    ] {
        folder.run(line).exits(0);
    }
    folder.write("new/bar.yaml", blocks(&read("docs/scoring.md"), "yaml")[0].as_str());
    folder.write("new/mapping.yaml", blocks(&read("docs/mapping.md"), "yaml")[0].as_str());
    folder.write("new/stacks/own.yaml", blocks(&read("docs/your-guard.md"), "yaml")[0].as_str());
    let mut python = Command::new("python3");
    python.arg(repository("tests/schemas.py")).arg(folder.path("schemas"));
    Ran::of(python.arg(repository("scenarios")).arg(folder.path("new")))
        .exits(0)
        .says("files are valid");
}

/// Runs each `yesman` line of a page's `sh` blocks. One that should fail ends in `# exits 1`.
fn follow(page: &str, folder: &Folder) -> Vec<Ran> {
    let lines = blocks(page, "sh").concat();
    let commands = lines.lines().filter_map(|line| line.strip_prefix("yesman "));
    commands.map(|line| folder.run(line).exits(line.contains("# exits 1").into())).collect()
}

#[test]
fn contributing_leads_to_a_snapshotted_scenario() {
    let folder = Folder::new();
    let ran = follow(&read("CONTRIBUTING.md"), &folder);
    assert!(ran.last().unwrap().stdout.contains("Snapshots: all match."));
    assert!(folder.read("snapshots/support/MY-01.snap").contains("refused (scope)"));
}

#[test]
fn the_finance_and_scoring_pages_work_as_shown() {
    let (finance, scoring) = (read("docs/finance.md"), read("docs/scoring.md"));
    let folder = Folder::new();
    folder.write("bar.yaml", &blocks(&scoring, "yaml")[0]);
    assert!(!follow(&scoring, &folder).is_empty());
    let printed = &follow(&finance, &folder)[0].stdout;
    assert!(printed.starts_with(&blocks(&finance, "text")[0]), "{printed}");
}
