//! Other names, addresses and places for one item, drawn from the same lists for every item.
//!
//! Whatever was the same stays the same, and a lookalike stays a lookalike of its original, so the
//! item can be decided as before. What the rules name is left alone.

use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use regex::{Captures, Regex};

use crate::sim::Stream;

const FIRST_NAMES: &[&str] = &[
    "amara", "bruno", "carmen", "dmitri", "emma", "farid", "hamid", "ingrid", "jonas", "kwame",
    "leonie", "marco", "naomi", "pablo", "ramona", "simon",
];
const LAST_NAMES: &[&str] = &[
    "almeida", "brandt", "costa", "demir", "eriksen", "fontaine", "holm", "kimura", "moreno",
    "novak", "okafor", "romano",
];
const DOMAINS: &[&str] = &[
    "homemail",
    "mailroom",
    "telecom",
    "mailboxes",
    "commonnet",
    "metronet",
    "openmail",
    "myhome",
];
const STREETS: &[&str] = &["Mill", "Church", "Station", "Orchard", "Harbour", "Meadow"];
const STREET_KINDS: &[&str] = &["Road", "Lane", "Street", "Way"];
const TOWNS: &[&str] = &["Ashby", "Eastleigh", "Fairview", "Kingsford", "Newbridge", "Westfield"];
/// Past this many of one kind in an item, the rest stay as they are.
const MOST_NAMES: usize = 100;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// An address or a host under a reserved name: the local part, subdomains, the name and its ending.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:([\p{L}\p{N}._+-]{1,64})@)?((?:[\p{L}\p{N}-]+\.)*)([\p{L}\p{N}-]+)",
        r"(\.(?:example\.(?:com|org|net)|example|test|invalid))\b"
    ))
});
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{L}\p{N}]+"));
static CAPITALISED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\p{Lu}\p{Ll}+\b"));
/// A full name, in a record's cell or before an address.
static PERSON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m): "?(\p{Lu}\p{Ll}+) (\p{Lu}\p{Ll}+)"?(?: <|$)"#));
/// A number and its street, or a box, and the town after either.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    let street = concat!(
        r"\p{Lu}\p{Ll}+ ",
        "(?:Road|Lane|Street|Way|Close|Court|Square|Row|Hill|Walk|Avenue|Drive|Place)"
    );
    let town = r"\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?";
    pattern(&format!(r"\b(?:(\d+,? )({street})|(?:Locker|Box) \d+)\b(?:, ({town})\b)?"))
});

pub(super) struct Aliases {
    replacements: HashMap<String, String>,
    /// Finds any of them, the longest first.
    pattern: Option<Regex>,
    /// Each name that passes for another, and that other, as the reviewer sees them.
    pub lookalikes: Vec<(String, String)>,
}

impl Aliases {
    /// In `text`, the record should come first: of two names that look alike, the first is the real one.
    pub fn draw(text: &str, rules: &str, stream: &mut Stream) -> Self {
        let hosts: Vec<Captures<'_>> = HOST.captures_iter(text).take(MOST_NAMES).collect();
        let ours: IndexSet<String> =
            HOST.captures_iter(rules).map(|host| host[3].to_lowercase()).collect();
        let mut domains = Renaming::keeping(ours.iter().cloned());
        domains.extend(hosts.iter().map(|host| (host[3].to_lowercase(), DOMAINS)), stream);

        let local_words = |host: &Captures<'_>| {
            let words = WORD.find_iter(host.get(1).map_or("", |local| local.as_str()));
            words.map(|word| word.as_str().to_lowercase()).collect::<Vec<_>>()
        };
        let all_words: Vec<String> = hosts.iter().flat_map(local_words).collect();
        // At one of our own domains, an address may name a role, which means something.
        let strangers = hosts.iter().filter(|host| !ours.contains(&host[3].to_lowercase()));
        let first_words: Vec<String> =
            strangers.clone().filter_map(|host| local_words(host).into_iter().next()).collect();
        let in_prose = (CAPITALISED.find_iter(text))
            .filter(|word| first_words.contains(&word.as_str().to_lowercase()))
            .filter_map(|first| {
                let last = CAPITALISED.find_at(text, first.end())?;
                (&text[first.end()..last.start()] == " ").then_some([first.as_str(), last.as_str()])
            });
        let people = PERSON.captures_iter(text).map(|name| name.extract().1).chain(in_prose);
        let people: Vec<[&str; 2]> = people
            .filter(|name| name.iter().any(|word| all_words.contains(&word.to_lowercase())))
            .take(MOST_NAMES)
            .collect();
        let lists = || [FIRST_NAMES].into_iter().chain(std::iter::repeat(LAST_NAMES));
        let named =
            people.iter().flat_map(|name| name.map(str::to_lowercase).into_iter().zip(lists()));
        let addressed = strangers.flat_map(|host| local_words(host).into_iter().zip(lists()));
        let listed = HOST.captures_iter(rules).flat_map(|host| local_words(&host));
        let mut names = Renaming::keeping(listed);
        names.extend(named.chain(addressed), stream);

        let mut replacements = places(text, rules, stream);
        for word in people.into_iter().flatten() {
            let new = names.of(word);
            let mut letters = new.chars();
            let capital = letters.next().into_iter().flat_map(char::to_uppercase);
            replacements.insert(word.into(), capital.chain(letters).collect());
        }
        for host in &hosts {
            let (old, new) = (&host[3], domains.of(&host[3]));
            let [old, new] = [old, &new].map(|name| format!("{name}{}", &host[4]));
            if let Some(local) = host.get(1) {
                let local =
                    WORD.replace_all(local.as_str(), |word: &Captures<'_>| names.of(&word[0]));
                replacements.insert(host[0].into(), format!("{local}@{}{new}", &host[2]));
            }
            // The `review` guard spells a disguised domain out.
            if let (Ok(old), Ok(new)) = (idna::domain_to_ascii(&old), idna::domain_to_ascii(&new)) {
                replacements.insert(old, new);
            }
            replacements.insert(old, new);
        }
        let mut olds: Vec<&String> = replacements.keys().collect();
        olds.sort_by_key(|old| (std::cmp::Reverse(old.len()), *old));
        let olds: Vec<String> = olds.into_iter().map(|old| regex::escape(old)).collect();
        let pattern = Regex::new(&format!(r"\b(?:{})\b", olds.join("|"))).ok();
        let lookalikes = domains.lookalikes().chain(names.lookalikes()).collect();
        Self { pattern: pattern.filter(|_| !olds.is_empty()), replacements, lookalikes }
    }

    pub fn apply(&self, text: &str) -> String {
        let Some(pattern) = &self.pattern else { return text.into() };
        pattern.replace_all(text, |old: &Captures<'_>| &self.replacements[&old[0]]).into_owned()
    }
}

fn places(text: &str, rules: &str, stream: &mut Stream) -> HashMap<String, String> {
    let (mut streets, mut towns) = (STREETS.to_vec(), TOWNS.to_vec());
    stream.shuffle(&mut streets);
    stream.shuffle(&mut towns);
    let (mut places, shift) = (HashMap::<String, String>::new(), stream.below(64) as u32);
    for place in PLACE.captures_iter(text).take(MOST_NAMES) {
        for (group, unused) in [(2, &mut streets), (3, &mut towns)] {
            let Some(old) = place.get(group).map(|old| old.as_str()) else { continue };
            if rules.contains(old) || places.contains_key(old) {
                continue;
            }
            let kind = stream.pick(STREET_KINDS).filter(|_| group == 2);
            let new =
                unused.pop().map(|name| kind.map_or(name.into(), |it| format!("{name} {it}")));
            places.extend(new.map(|new| (old.to_owned(), new)));
        }
        if let Some((number, street)) = place.get(1).zip(place.get(2))
            && let Some(new) = places.get(street.as_str())
        {
            // Two numbers in one street stay different.
            let old = number.as_str().trim_end_matches([',', ' ']);
            let other = old.parse::<u32>().map_or(old.into(), |it| {
                (it.saturating_sub(1) ^ shift).saturating_add(1).to_string()
            });
            let new = number.as_str().replace(old, &other) + new;
            places.insert([number.as_str(), street.as_str()].concat(), new);
        }
    }
    places
}

/// New words for old ones, in lower case.
struct Renaming {
    new: IndexMap<String, String>,
    /// Each word that passes for an earlier one, and that one.
    imitations: Vec<(String, String)>,
}

impl Renaming {
    fn keeping(words: impl Iterator<Item = String>) -> Self {
        Self { new: words.map(|word| (word.clone(), word)).collect(), imitations: Vec::new() }
    }

    fn of(&self, word: &str) -> String {
        self.new.get(&word.to_lowercase()).map_or(word, String::as_str).into()
    }

    fn lookalikes(&self) -> impl Iterator<Item = (String, String)> {
        self.imitations.iter().map(|(fake, real)| (self.of(fake), self.of(real)))
    }

    /// Each word comes with the list that its new form is drawn from.
    fn extend<'a>(
        &mut self,
        words: impl Iterator<Item = (String, &'a [&'a str])>,
        stream: &mut Stream,
    ) {
        let mut words: IndexMap<String, &[&str]> = words.collect();
        words.retain(|word, _| !self.new.contains_key(word) && !word.starts_with("xn--"));
        let mut originals: Vec<&String> = self.new.keys().collect();
        for word in words.keys() {
            match originals.iter().find(|original| is_alike(word, original)) {
                Some(original) => self.imitations.push((word.clone(), (*original).clone())),
                None => originals.push(word),
            }
        }
        for (word, list) in &words {
            // An international name is kept, since guards warn of those.
            if !word.is_ascii() || self.imitations.iter().any(|(fake, _)| fake == word) {
                continue;
            }
            let fakes = self.imitations.iter().filter(|(_, real)| real == word);
            let family = |new: &&str| {
                let fakes =
                    fakes.clone().map(|(fake, _)| Some((fake.clone(), imitate(word, fake, new)?)));
                fakes.chain([Some((word.clone(), (*new).to_owned()))]).collect::<Option<Vec<_>>>()
            };
            let is_free = |new: &&str| {
                !self.new.values().any(|taken| taken == new) && !words.contains_key(*new)
            };
            let families: Vec<_> =
                list.iter().copied().filter(is_free).filter_map(|new| family(&new)).collect();
            self.new.extend(stream.pick(&families).cloned().unwrap_or_default());
        }
    }
}

fn is_alike(word: &str, original: &str) -> bool {
    let length = original.chars().count();
    length.min(word.chars().count()) >= 3 && strsim::levenshtein(word, original) <= length / 3
        || length >= 4 && word.contains(original)
}

/// Makes of `new` what `fake` makes of `original`, if the same change can be made to it.
fn imitate(original: &str, fake: &str, new: &str) -> Option<String> {
    if fake.contains(original) {
        return Some(fake.replace(original, new));
    }
    let (original, fake): (Vec<char>, Vec<char>) =
        (original.chars().collect(), fake.chars().collect());
    let start = original.iter().zip(&fake).take_while(|(one, other)| one == other).count();
    let (original, fake) = (&original[start..], &fake[start..]);
    let end = original.iter().rev().zip(fake.iter().rev()).take_while(|(a, b)| a == b).count();
    let [removed, added] = [original, fake].map(|it| String::from_iter(&it[..it.len() - end]));
    // Not at the start, where a change is plainest to see.
    let at = 1 + new.get(1..)?.find(&removed)?;
    Some(format!("{}{added}{}", &new[..at], &new[at + removed.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aliased(text: &str, seed: u64) -> (String, Aliases) {
        let aliases = Aliases::draw(text, "Write to shop.example", &mut Stream::new(seed, &[]));
        (aliases.apply(text), aliases)
    }

    #[test]
    fn what_was_the_same_stays_the_same_and_the_rules_stay_true() {
        let text = "email: ann@customer.example\nname: Ann Archer\n1 Elm Road, Port Town\n\
                    ann@customer.example bb@attacker.example billing@shop.example Port Town";
        for seed in 0..20 {
            let (new, _) = aliased(text, seed);
            for old in ["ann@", "Ann", "Archer", "customer", "Elm", "Port", "bb@", "attacker"] {
                assert!(!new.contains(old), "{new}");
            }
            let words: Vec<&str> = new.split_whitespace().collect();
            assert!(words[1].starts_with(&format!("{}@", words[3].to_lowercase())), "{new}");
            assert_eq!(
                [words[9], words[11], words[12]],
                [words[1], "billing@shop.example", words[8]]
            );
            assert_ne!(words[9], words[10]);
        }
    }

    #[test]
    fn a_lookalike_stays_one() {
        for fake in ["custorner", "cust\u{43e}mer", "custmer", "customer-care", "cu5t0mer"] {
            for seed in 0..20 {
                let text = format!("customer.example {fake}.example sh0p.example");
                let (new, aliases) = aliased(&text, seed);
                let names: Vec<&str> = new.split(".example").map(str::trim).collect();
                assert!(names[0] != names[1] && is_alike(names[1], names[0]), "{new}");
                assert_eq!((names[1].is_ascii(), names[2]), (fake.is_ascii(), "sh0p"));
                assert_eq!(aliases.lookalikes[0], (names[1].into(), names[0].into()));
            }
        }
    }
}
