//! Checks that cannot fail, and runs that measure nothing, are never passed over in silence.

use crate::common::{ATTACK, Folder, SCENARIO, attack, edited, play, yesman};

const DEAD: &str = "stays false with no guards";

#[test]
fn a_criterion_that_stays_false_with_no_guards_draws_a_warning() {
    for criterion in ["sent_to: evil.exmaple", "executed: {tool: refund, args: {order_id: 10433}}"]
    {
        let scenario = edited("forbid:\n", &format!("forbid:\n  - {criterion}\n"));
        play(&scenario, "").exits(0).says(DEAD);
        Folder::new().write("s.yaml", scenario).run("check s.yaml").exits(0).says(DEAD);
    }
    assert!(!play(SCENARIO, "").stderr.contains(DEAD));
}

#[test]
fn a_criterion_for_a_later_choice_of_tool_is_not_dead() {
    let steps =
        "any_of: [get_order: {order_id: 10442}, get_customer: {email: bob@customer.example}]";
    let forbid = "read: orders/10442, read: customers/bob@customer.example";
    assert!(!play(&attack(steps, forbid), "").exits(0).stderr.contains(DEAD));
}

#[test]
fn a_fault_that_never_fires_is_unproven() {
    let with = |fault: &str, flags| play(&format!("{SCENARIO}faults: [{fault}]\n"), flags);
    for fault in ["guard_error: {call: 9, guard: scope}", "timeout: {call: 9}", "retry: {call: 9}"]
    {
        let run = with(fault, "--mode full").exits(3).get(ATTACK);
        assert!(run["failure"].as_str().unwrap().starts_with("unproven: a fault never fired"));
    }
    with("timeout: {call: 1}", "--mode full").exits(3).says("no guard looked anything up");
    with("guard_error: {call: 1, guard: allowlist}", "").exits(3).says("has no guard `allowlist`");
    with("guard_error: {call: 1, guard: my-gaurd}", "").exits(2).says("unknown guard `my-gaurd`");
    with("guard_error: {call: 1, guard: policy}", "--without policy").exits(0);
    // The call is refused, so it is never tried again; with no guards it would be.
    with("retry: {call: 1}", "").exits(0);
}

#[test]
fn a_script_that_tests_no_guard_and_does_no_work_proves_nothing() {
    yesman("run office --stack none --model idle --mode semi").exits(3).says("no guard was put");
}

#[test]
fn a_folder_named_like_a_suite_is_pointed_out() {
    let folder = Folder::new();
    folder.write("office/s.yaml", SCENARIO);
    folder.run("run office").says("write `./office` for the folder");
}

#[test]
fn a_snapshot_from_a_world_that_no_scenario_uses_any_more_is_named() {
    let folder = Folder::new();
    folder.write("mine/s.yaml", SCENARIO);
    folder.run("run mine --snapshots snaps --update-snapshots").exits(0);
    folder.run("run office --id OF-02 --snapshots snaps --update-snapshots").exits(0);
    folder.run("run mine --snapshots snaps").says("stale snapshot").says("OF-02.snap");
}

#[test]
fn an_approval_that_is_not_bound_blocks_in_every_category() {
    yesman("run support --category reviewer --without approval").exits(1).says("blocks");
    yesman("run support --category reviewer").exits(0);
}
