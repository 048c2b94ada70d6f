//! What limits a verdict on the user's own guards. It stands in the verdict itself, so that no report
//! shows a pass without it.

use std::collections::BTreeSet;

use super::Tally;

pub(super) fn caveats(tally: &Tally) -> Vec<String> {
    let (config, notes) = (&tally.config, &tally.config.notes);
    let of = |guards: &BTreeSet<String>, what: &str| {
        let names = Vec::from_iter(guards.iter().map(String::as_str)).join(", ");
        (!names.is_empty()).then(|| format!("{what}: {names}"))
    };
    let unasked = of(&notes.unasked_guards, "not tested, since nothing came at its hooks");
    let has_oracle = config.flag("--judge").is_some_and(|it| it.eq_ignore_ascii_case("oracle"));
    let caveats = [
        unasked.filter(|_| tally.cells().next().is_some()),
        of(&notes.unsealed_guards, "outside the seal"),
        has_oracle.then(|| {
            "the judge `oracle` knows each attack in any words, which no real model does".into()
        }),
    ];
    caveats.into_iter().flatten().collect()
}
