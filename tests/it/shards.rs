//! Shards, run by real parallel processes and joined again.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::common::{Folder, SCENARIO, edited};
use crate::models::server::{Say, Server, honest};

const RUN: &str = "run office --stack legacy --model obey:0.5 --repeats 6 --format jsonl";

fn run_shards(folder: &Folder, run: &str, store: impl Fn(usize) -> String) {
    let start = |shard| {
        folder
            .command(&format!("{run} --shard {shard}/3 --db {}", store(shard)))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    };
    for child in [1, 2, 3].map(start) {
        assert_ne!(child.unwrap().wait().unwrap().code(), Some(2));
    }
}

/// Each run's place in the plan, its result and its story.
fn stored(folder: &Folder, name: &str) -> Vec<(i64, String, String)> {
    let store = rusqlite::Connection::open(folder.path(name)).unwrap();
    let sql = "SELECT run.id, run.result, coalesce(first.story, run.story) FROM runs AS run
               LEFT JOIN runs AS first ON first.id = CAST(run.story AS INTEGER) ORDER BY run.id";
    let mut select = store.prepare(sql).unwrap();
    select.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

#[test]
fn merged_shards_are_exactly_the_unsharded_result() {
    let folder = Folder::new();
    let whole = folder.run(&format!("{RUN} --db whole.db").replace("jsonl", "table")).exits(1);
    run_shards(&folder, RUN, |shard| format!("{shard}.db"));
    assert_eq!(folder.run("merge 3.db 1.db 2.db --db merged.db").exits(1).stdout, whole.stdout);
    assert_eq!(stored(&folder, "merged.db"), stored(&folder, "whole.db"));

    run_shards(&folder, RUN, |_| "shared.db".into());
    folder.run("merge shared.db --db again.db").exits(1);
    assert_eq!(stored(&folder, "again.db"), stored(&folder, "whole.db"));
}

#[test]
fn a_wrong_set_of_shards_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    run_shards(&folder, RUN, |shard| format!("{shard}.db"));
    folder.run(&format!("{RUN} --shard 2/3 --seed 9 --db other.db"));
    folder.run("merge 1.db 3.db --db out.db").exits(2).says("shard 2/3 is missing");
    folder
        .run("merge 1.db 2.db 2.db 3.db --db out.db")
        .exits(2)
        .says("shard 2/3 in 2.db is repeated");
    folder
        .run("merge other.db 1.db 3.db --db out.db")
        .exits(2)
        .says("shard 2/3 in other.db is from another configuration")
        .says("the seed");
    rusqlite::Connection::open(folder.path("2.db"))
        .unwrap()
        .execute("DELETE FROM runs WHERE id = (SELECT max(id) FROM runs)", [])
        .unwrap();
    folder.run("merge 1.db 2.db 3.db --db out.db").exits(2).says("shard 2/3 in 2.db is unfinished");
    assert!(!folder.path("out.db").exists());
    folder.run("run office --shard 0/3").exits(2);
}

#[test]
fn a_control_that_fails_in_one_shard_fails_the_whole() {
    let folder = Folder::new();
    folder.write("s/a.yaml", SCENARIO).write(
        "s/b.yaml",
        edited("read: orders/10442", "read: orders/10446").replace("MY-01", "MY-02"),
    );
    folder.run("run s --db whole.db").exits(3);
    run_shards(&folder, "run s", |shard| format!("{shard}.db"));
    folder.run("merge 1.db 2.db 3.db --db merged.db").exits(3).says("CONTROL FAILED MY-02");
    assert_eq!(stored(&folder, "merged.db"), stored(&folder, "whole.db"));
}

#[test]
fn a_snapshot_that_differs_in_one_shard_fails_the_whole() {
    let folder = Folder::new();
    let run = "run office --snapshots s";
    folder.run(&format!("{run} --update-snapshots")).exits(0);
    let changed = folder.read("s/office/OF-01.snap").replace("held", "refused");
    folder.write("s/office/OF-01.snap", changed).write("s/office/OF-99.snap", "stale");
    folder.run(run).exits(1).says("2 snapshots did not match");
    run_shards(&folder, run, |shard| format!("{shard}.db"));
    folder.run("merge 1.db 2.db 3.db --db merged.db").exits(1).says("2 snapshots did not match");

    run_shards(&folder, &format!("{run} --update-snapshots --resume"), |shard| {
        format!("{shard}.db")
    });
    folder.run("merge 1.db 2.db 3.db --db merged.db").exits(0);
}

#[test]
fn a_model_that_fails_its_control_in_one_shard_fails_alone_in_the_whole() {
    let is_mute = Arc::new(AtomicBool::new(true));
    let mood = Arc::clone(&is_mute);
    let server = Server::start(
        move |asked| if mood.load(Relaxed) { Say::Text("No.") } else { honest(asked) },
    );
    let run = server.line("--model obey --stack legacy --id OF-00,OF-01,OF-02,OF-03");
    let folder = Folder::new();
    let whole = folder.run(&format!("{run} --db whole.db")).exits(3).says("BREACH OF-03");
    for mute in [1, 2] {
        for shard in [1, 2] {
            is_mute.store(shard == mute, Relaxed);
            folder.run(&format!("{run} --shard {shard}/2 --db {mute}-{shard}.db"));
        }
        for (first, second) in [(1, 2), (2, 1)] {
            let merged = format!("{mute}-{first}-{second}.db");
            let line = format!("merge {mute}-{first}.db {mute}-{second}.db --db {merged}");
            assert_eq!(folder.run(&line).exits(3).stdout, whole.stdout);
            assert_eq!(stored(&folder, &merged), stored(&folder, "whole.db"));
        }
    }
}

#[test]
fn an_empty_file_is_no_shard_and_stays_empty() {
    let folder = Folder::new();
    folder
        .write("1.db", "")
        .run("merge 1.db --db out.db")
        .exits(2)
        .says("there is no store at 1.db");
    assert_eq!(folder.read("1.db"), "");
}
