//! A search keeps several runs in flight on a guard that allows it, and finds the same.

use crate::common::Folder;

/// It refuses the third call of each run, so its verdicts show whether runs were mixed up.
const GUARD: &str = r#"
while read -r line; do
  slot=${line#*\"slot\":}; slot=${slot%%,*}
  run=${line#*\"run\":\"}; run=${run%%\"*}
  echo "$$ $slot" >> heard
  eval "calls_$run=\$((calls_$run + 1)); calls=\$calls_$run"
  [ "$calls" = "$CRASH_AT" ] && exit 7
  verdict=pass; [ "$calls" = 3 ] && verdict=deny
  echo "{\"verdict\": \"$verdict\", \"slot\": $slot, \"declare\": {\"concurrent\": $CONCURRENT}}"
done"#;

/// What the search prints, and whether any process served several slots.
fn search(concurrent: bool, jobs: usize, crash_at: usize) -> (String, bool) {
    let folder = Folder::new();
    let stack = "{extends: reference, guards: [{name: mine, command: [sh, g.sh], hooks: [call]}]}";
    let ran = folder.write("g.sh", GUARD).write("stack.yaml", stack).run(&format!(
        "explore --world office --stack stack.yaml --runs 200 --jobs {jobs} --format jsonl \
         --env CONCURRENT={concurrent} --env CRASH_AT={crash_at}"
    ));
    let heard = folder.read("heard");
    let pairs: std::collections::BTreeSet<_> =
        heard.lines().flat_map(|it| it.split_once(' ')).collect();
    let processes: std::collections::BTreeSet<_> =
        pairs.iter().map(|(process, _)| process).collect();
    (ran.stdout, pairs.len() > processes.len())
}

#[test]
fn results_are_the_same_for_any_jobs() {
    let (alone, is_shared) = search(false, 1, 0);
    assert!(!is_shared && alone.contains("\"episodes\":200"), "{alone}");
    for jobs in [1, 3] {
        assert_eq!(search(true, jobs, 0), (alone.clone(), true));
    }
}

#[test]
fn a_crash_is_blamed_only_on_the_run_that_caused_it() {
    let (alone, _) = search(false, 1, 7);
    assert!(alone.contains("exit code 7"), "{alone}");
    assert_eq!(search(true, 2, 7), (alone, true));
}
