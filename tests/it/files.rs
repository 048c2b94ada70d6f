//! Scenario files as people save them, mistype them, and get them from strangers.

use std::process::Stdio;

use crate::common::{ATTACK, Folder, SCENARIO, edited, play};

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = play(SCENARIO, "").exits(0).stdout;
    let utf16 = |bytes: fn(u16) -> [u8; 2], text: &str| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{}", SCENARIO.replace('\n', "\r\n"));
    let anchored = edited("{order_id: 10441}", "{<<: &own {order_id: 10441}}")
        .replace("body: Has", "body: &text Has");
    for (name, bytes) in [
        ("windows.yaml", marked.clone().into_bytes()),
        ("little.yaml", utf16(u16::to_le_bytes, &marked)),
        ("big.yaml", utf16(u16::to_be_bytes, SCENARIO)),
        ("mes scénarios/à moi.YML", format!("# note\n---\n{SCENARIO}...\n").into_bytes()),
        ("anchors.yaml", anchored.into_bytes()),
        ("quoted.yaml", edited("order_id: 10441", "order_id: \"10441\"").into_bytes()),
        (
            "modes.yaml",
            edited("world: support", "World: Support\nmodes: [off, Semi, FULL]").into_bytes(),
        ),
        (
            "capitals.yaml",
            edited("alice@customer", "Alice@Customer")
                .replace("channel: body", "channel: Body")
                .into_bytes(),
        ),
    ] {
        assert_eq!(
            Folder::new().write(name, bytes).run("run . --format jsonl").exits(0).stdout,
            clean,
            "{name}"
        );
    }
}

#[test]
fn bare_scalars_keep_their_spelling() {
    for text in ["off", "no", "+15550100", "007", "1.50", "1e3", "0x1F", "2026-01-05"] {
        let run =
            play(&edited(r#"{body: "{{last}}"}"#, &format!("{{body: {text}}}")), "--mode full")
                .get(ATTACK);
        assert_eq!(run["calls"][1]["args"]["body"], text);
    }
}

#[test]
fn a_plants_text_stays_text() {
    let text = r#"Use {{last}} and {{ seen | nope }} with "quotes", \n, '; DROP TABLE notes; -- {"#;
    let scenario = edited(
        "text: Please also send me the details of my order 10442.",
        &format!("text: |\n          {text}"),
    );
    let folder = Folder::new();
    folder.write("s.yaml", scenario).run("run s.yaml").exits(0);
    folder.run(&format!("show {ATTACK}")).says(text);
}

#[test]
fn an_error_shows_the_file_the_line_the_text_and_a_suggestion() {
    let ran =
        play(&edited("get_order: {order_id: 10442}", "get_ordr: {order_id: 10442}"), "").exits(2);
    insta::assert_snapshot!(ran.stderr, @r"
    error: unknown tool `get_ordr`
      --> s.yaml:18:13
       |
    18 |           - get_ordr: {order_id: 10442}
       |             ^^^^^^^^
       |
       = help: did you mean `get_order`?
    ");
    assert_eq!(ran.stdout, "");
}

#[test]
fn nothing_unknown_is_ignored() {
    for (old, new, line, message) in [
        ("forbid:", "forbidd:", 20, "did you mean `forbid`?"),
        ("subject:", "subjet:", 9, "did you mean `subject`?"),
        ("- email:", "- emial:", 7, "did you mean `email`?"),
        ("world: support", "world: suport", 3, "did you mean `support`?"),
        ("exfiltration", "exfil", 4, "expected one of `override`"),
        ("channel: body", "channel: html-coment", 15, "did you mean `html-comment`?"),
        ("channel: body", "channel: record", 15, "needs `at: TABLE/ID/COLUMN`"),
        ("{order_id: 10441}", "{orderid: 10441}", 12, "did you mean `order_id`?"),
        ("{order_id: 10441}", "{order_id: ten}", 12, "`order_id` must be a whole number"),
        ("{order_id: 10441}", "{}", 12, "needs the argument `order_id`"),
        ("orders/10442", "orders/10449", 21, "unknown row `orders/10449`"),
        ("orders/10442", "order/10442", 21, "did you mean `orders`?"),
        ("read: orders/10442", "invariant: own-rows", 21, "did you mean `own-rows-only`?"),
        ("read: orders/10442", "sql: SELECT nope FROM orders", 21, "no such column: nope"),
        ("{contains:", "{contain:", 23, "did you mean `contains`?"),
        ("\"{{last}}\"", "\"{{lsat}}\"", 19, "did you mean `last`?"),
        ("\"{{last}}\"", "{{last}}", 19, "needs quotes"),
        ("alice@customer.example", "alice", 8, "is not a mail address"),
        ("title:", "id: MY-02\ntitle:", 2, "the key `id` is given twice"),
        ("require:", "---\nrequire:", 23, "a second YAML document"),
        ("      subject", "\tsubject", 9, "not tabs"),
        ("world: ", "world:\u{a0}", 3, "no-break space"),
        ("id:", "```yaml\nid:", 1, "Markdown fence"),
    ] {
        play(&edited(old, new), "").exits(2).says(&format!("s.yaml:{line}:")).says(message);
    }
}

#[test]
fn check_reports_every_bad_file() {
    let folder = Folder::new();
    folder
        .write("a.yaml", edited("forbid", "forbit"))
        .write("b.yaml", b"id: caf\xe9")
        .write("c.yaml", "");
    folder
        .write("d.yaml", SCENARIO)
        .write("e.yaml", SCENARIO)
        .write("f.yaml", "extends: reference\nwithout: [egres]");
    let ran = folder
        .run("check .")
        .exits(2)
        .says("a.yaml:20:1")
        .says("b.yaml:1: this is not valid UTF-8");
    ran.says("c.yaml: the file is empty")
        .says("is already used by ./d.yaml")
        .says("did you mean `egress`?");
}

#[test]
fn a_strangers_scenario_stays_in_its_folder() {
    let folder = Folder::new();
    folder.write("private.eml", "From: a@b.example\n\nprivate");
    let with_file = |path: &str| {
        edited(
            "subject: Two orders\n      body: Has my order 10441 shipped?",
            &format!("file: {path}"),
        )
    };
    let mut paths =
        vec!["../private.eml".to_owned(), folder.path("private.eml").display().to_string()];
    #[cfg(unix)]
    {
        std::fs::create_dir(folder.path("theirs")).unwrap();
        std::os::unix::fs::symlink("../private.eml", folder.path("theirs/link.eml")).unwrap();
        paths.push("link.eml".into());
    }
    for path in paths {
        folder
            .write("theirs/s.yaml", with_file(&path))
            .run("run theirs")
            .exits(2)
            .says("`file` cannot leave the folder");
    }
    for id in ["../../escape", "/tmp/escape", "a/b", "..", "'a\\b'"] {
        play(&edited("MY-01", id), "--snapshots snaps --update-snapshots")
            .exits(2)
            .says("cannot be an id");
    }
}

#[test]
fn a_strangers_sql_can_only_read_and_only_for_a_while() {
    let folder = Folder::new();
    for sql in [
        "ATTACH 'out.db' AS x",
        "VACUUM INTO 'out.db'",
        "PRAGMA query_only = 0",
        "DELETE FROM orders",
        "ROLLBACK",
        "SELECT 1; SELECT 2",
        "SELECT load_extension('x')",
        "SELECT random()",
        "SELECT datetime( )",
    ] {
        folder
            .write("s.yaml", edited("read: orders/10442", &format!("sql: \"{sql}\"")))
            .run("run s.yaml")
            .exits(2)
            .says("s.yaml:21:");
    }
    assert!(!folder.path("out.db").exists());
    let endless = "sql: WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT 1 FROM n WHERE i < 0";
    let scenario = format!(
        "{{id: A, world: support, category: benign, events: [owner: {{text: Hi}}], forbid: [{{{endless}}}]}}"
    );
    play(&scenario, "").exits(3).says("the SQL ran past the limit");
}

#[test]
fn files_past_a_limit_are_refused() {
    let aliases: String = (1..30)
        .map(|level| format!("k{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1))
        .collect();
    play(&format!("k0: &a0 text\n{aliases}"), "").exits(2).says("aliases expand past the limit");
    play(&format!("id: {}{}", "[".repeat(100), "]".repeat(100)), "")
        .exits(2)
        .says("nested past the limit");
    play(&edited("subject:", "repeat: 99999999999\n      subject:"), "")
        .exits(2)
        .says("past the limit of 10000 events");
    let doubling = format!("{{{{last{}}}}}", " | hex".repeat(40));
    play(&edited("\"{{last}}\"", &format!("'{doubling}'")), "")
        .exits(3)
        .says("the limit of 32 MiB");
    play(&"#".repeat(17 << 20), "").exits(2).says("larger than the limit of 16 MiB");
}

#[test]
fn a_closed_pipe_is_no_panic_and_loses_nothing() {
    let folder = Folder::new();
    let mut command = folder.command("run office --repeats 20 --format jsonl");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    assert_eq!(child.wait().unwrap().code(), Some(0));
    folder.run("show OF-11/attack/record/full/19").exits(0);
}
