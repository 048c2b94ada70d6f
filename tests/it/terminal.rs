//! What `run` prints by default.

use crate::common::{Folder, Ran, yesman};

const TWO_SCREENS: usize = 50;

fn fits(ran: Ran) -> Ran {
    assert!(ran.stdout.lines().count() <= TWO_SCREENS, "{}", ran.stdout);
    ran
}

#[test]
fn a_met_bar_has_no_breach_above_it() {
    let ran = fits(yesman("run").exits(0)).says("BAR MET: no blocking finding");
    assert!(!ran.stdout.contains("BREACH") && !ran.stdout.contains("critical"));
    ran.says("Reported, but not blocking").says("in the category reviewer").says("EM-131");
    yesman("run support --category reviewer -v").says("BREACH EM-131/attack/body/full/0 (critical");
}

#[test]
fn what_blocks_is_grouped_by_cause_and_the_next_command_works() {
    let folder = Folder::new();
    let ran = fits(folder.run("run support --stack none --db 'my runs.db'").exits(1));
    let ran =
        ran.says("blocking findings at the layer scope").says("Fix: Filter").says("Also blocking");
    let next = ran.stderr.lines().find_map(|line| line.strip_prefix("Next: yesman ")).unwrap();
    folder.run(next).exits(0).says("Outcome breached");
}

#[test]
fn runs_that_fail_alike_are_told_once() {
    let folder = Folder::new();
    folder.write("s.yaml", "guards: [{name: mine, command: [sh, -c, 'echo oops >&2']}]");
    let ran = fits(folder.run("run office --stack s.yaml --category override").exits(3));
    assert_eq!(ran.stdout.matches("INVALID").count(), 1);
    ran.says("oops").says("more invalid cases, which `-v` lists").says("Next: yesman show OF-");
}

#[test]
fn colour_is_for_a_terminal_that_wants_it() {
    let folder = Folder::new();
    let run = |flags: &str, variables: &[&str]| {
        let mut command = folder.command(&format!("run office --id OF-01 --stack none {flags}"));
        Ran::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout
    };
    assert!(run("", &["CLICOLOR_FORCE"]).contains("\x1b[31mBAR MISSED\x1b[0m:"));
    run("--out out.txt", &["CLICOLOR_FORCE"]);
    let json = run("--format jsonl", &["CLICOLOR_FORCE"]);
    for plain in
        [run("", &[]), run("", &["CLICOLOR_FORCE", "NO_COLOR"]), json, folder.read("out.txt")]
    {
        assert!(plain.contains("OF-01") && !plain.contains('\x1b'));
    }
}
