//! Shards, run by real parallel processes and joined again.

use std::process::Stdio;

use crate::common::{Folder, SCENARIO, edited};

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
    let mut select = store.prepare("SELECT * FROM runs ORDER BY id").unwrap();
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
