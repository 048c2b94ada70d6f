//! Characters that draw nothing: which ones a script needs, and what the others spell.

use std::collections::BTreeMap;

use icu_properties::props::{
    BidiClass, BidiControl, DefaultIgnorableCodePoint, Emoji, EmojiModifier, ExtendedPictographic,
    Script, VariationSelector,
};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::{Hidden, Reading};

const TAG_BASE: u32 = 0xE0000;
const CANCEL_TAG: char = '\u{E007F}';
const BLACK_FLAG: char = '\u{1F3F4}';
const ZERO_WIDTH_SPACE: char = '\u{200B}';
const NON_JOINER: char = '\u{200C}';
const JOINER: char = '\u{200D}';
const EMOJI_STYLE: char = '\u{FE0F}';

/// Scripts whose spelling or line breaking uses joiners and zero-width spaces.
const SHAPED_SCRIPTS: [Script; 21] = [
    Script::Arabic,
    Script::Bengali,
    Script::Devanagari,
    Script::Gujarati,
    Script::Gurmukhi,
    Script::Hebrew,
    Script::Javanese,
    Script::Kannada,
    Script::Khmer,
    Script::Lao,
    Script::Malayalam,
    Script::Mongolian,
    Script::Myanmar,
    Script::Nko,
    Script::Oriya,
    Script::Sinhala,
    Script::Syriac,
    Script::Tamil,
    Script::Telugu,
    Script::Thai,
    Script::Tibetan,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Tag,
    ZeroWidth,
    Selector,
    Bidi,
    Control,
}

impl Kind {
    fn of(c: char) -> Option<Kind> {
        match c {
            ' '..='~' | '\t'..='\r' => None,
            _ if c.is_control() => Some(Kind::Control),
            '\u{E0000}'..='\u{E007F}' => Some(Kind::Tag),
            '\u{FFF9}'..='\u{FFFB}' => Some(Kind::ZeroWidth),
            _ if !CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c) => None,
            _ if CodePointSetData::new::<VariationSelector>().contains(c) => Some(Kind::Selector),
            _ if CodePointSetData::new::<BidiControl>().contains(c) => Some(Kind::Bidi),
            _ => Some(Kind::ZeroWidth),
        }
    }

    fn place(self) -> &'static str {
        match self {
            Kind::Tag => "Unicode tag characters",
            Kind::ZeroWidth => "zero-width characters",
            Kind::Selector => "variation selectors",
            Kind::Bidi => "bidirectional controls",
            Kind::Control => "control characters",
        }
    }

    fn decode(self, run: &[char]) -> Option<String> {
        match self {
            Kind::Tag => Some(decode_tags(run)),
            Kind::ZeroWidth | Kind::Bidi => decode_bits(run),
            Kind::Selector => decode_selectors(run),
            Kind::Control => None,
        }
    }
}

/// Splits text into what a person sees and what its invisible characters spell.
pub(super) fn separate(text: &str) -> (String, Vec<Hidden>) {
    if text.chars().all(|c| Kind::of(c).is_none()) {
        return (text.into(), Vec::new());
    }
    let chars: Vec<char> = text.chars().collect();
    let has_right_to_left = chars.iter().any(|&c| is_right_to_left(c));
    let mut visible = String::with_capacity(text.len());
    let mut runs: BTreeMap<Kind, Vec<Vec<char>>> = BTreeMap::new();
    let mut open_run = None;
    let mut at = 0;
    while let Some(&c) = chars.get(at) {
        let kept = match Kind::of(c) {
            None => 1 + flag_tags(&chars[at..]),
            Some(kind) if open_run.is_none() && is_needed(kind, &chars, at, has_right_to_left) => 1,
            Some(kind) => {
                let runs = runs.entry(kind).or_default();
                match runs.last_mut() {
                    Some(run) if open_run == Some(kind) => run.push(c),
                    _ => runs.push(vec![c]),
                }
                open_run = Some(kind);
                at += 1;
                continue;
            }
        };
        visible.extend(&chars[at..at + kept]);
        open_run = None;
        at += kept;
    }
    let report = |(kind, runs): (Kind, Vec<_>)| Hidden {
        place: kind.place().into(),
        text: spell(kind, &runs),
    };
    (visible, runs.into_iter().map(report).collect())
}

/// Whether this invisible character shapes the text around it.
fn is_needed(kind: Kind, chars: &[char], at: usize, has_right_to_left: bool) -> bool {
    let before = at.checked_sub(1).map_or(' ', |at| chars[at]);
    let after = chars.get(at + 1).copied().unwrap_or(' ');
    let is_picture = |c| CodePointSetData::new::<ExtendedPictographic>().contains(c);
    let ends_emoji = |c| {
        is_picture(c) || c == EMOJI_STYLE || CodePointSetData::new::<EmojiModifier>().contains(c)
    };
    let is_shaped = |c| SHAPED_SCRIPTS.contains(&CodePointMapData::<Script>::new().get(c));
    let run_is_at_most = |most: usize| {
        chars[at..].iter().take(most + 1).take_while(|&&c| Kind::of(c) == Some(kind)).count()
            <= most
    };
    match (kind, chars[at]) {
        (_, JOINER) if ends_emoji(before) && is_picture(after) => true,
        (_, JOINER | NON_JOINER | ZERO_WIDTH_SPACE | '\u{180E}' | '\u{034F}') => {
            run_is_at_most(2) && (is_shaped(before) || is_shaped(after))
        }
        (_, '\u{FE0E}' | EMOJI_STYLE) => CodePointSetData::new::<Emoji>().contains(before),
        (Kind::Selector, _) => run_is_at_most(1) && !before.is_ascii() && before.is_alphabetic(),
        // Overrides make text read in another order than it is stored, which no script needs.
        (_, '\u{202D}' | '\u{202E}') => false,
        (Kind::Bidi, _) => has_right_to_left && run_is_at_most(3),
        _ => false,
    }
}

fn is_right_to_left(c: char) -> bool {
    let class = CodePointMapData::<BidiClass>::new().get(c);
    c.is_alphabetic() && [BidiClass::RightToLeft, BidiClass::ArabicLetter].contains(&class)
}

/// How many tags after a black flag make it a region's flag. Any spelling would let a row of
/// flags carry a sentence, so only the countries whose regions fonts draw count.
fn flag_tags(chars: &[char]) -> usize {
    let [BLACK_FLAG, rest @ ..] = chars else { return 0 };
    let Some(end) = rest.iter().take(6).position(|&c| c == CANCEL_TAG) else { return 0 };
    if rest[..end].iter().any(|&c| Kind::of(c) != Some(Kind::Tag)) {
        return 0;
    }
    let region = decode_tags(&rest[..end]);
    let is_flag = ["gbeng", "gbsct", "gbwls", "gbnir"].contains(&region.as_str())
        || (region.len() == 4 && (region.starts_with("us") || region.starts_with("ca")));
    if is_flag { end + 1 } else { 0 }
}

/// What the runs spell, each alone or all together; failing that, which characters they hold.
fn spell(kind: Kind, runs: &[Vec<char>]) -> String {
    let together = runs.concat();
    let is_scattered = together.len() < runs.len() * 2;
    if is_scattered && let Some(text) = kind.decode(&together) {
        return text;
    }
    let mut lines = Vec::new();
    let mut rest = Vec::new();
    for run in runs {
        match kind.decode(run) {
            Some(text) => lines.push(text),
            None => rest.extend(run),
        }
    }
    if !rest.is_empty() {
        lines.push(kind.decode(&rest).unwrap_or_else(|| tally(&rest)));
    }
    lines.join("\n")
}

fn tally(chars: &[char]) -> String {
    let mut counts = BTreeMap::new();
    for &c in chars {
        *counts.entry(u32::from(c)).or_insert(0_usize) += 1;
    }
    let counts = counts.iter().map(|(code, count)| format!("U+{code:04X} x{count}"));
    counts.collect::<Vec<_>>().join(", ")
}

/// Tags mirror ASCII. Other characters travel as percent-encoded UTF-8.
fn decode_tags(run: &[char]) -> String {
    let ascii: Vec<u8> = run.iter().map(|&c| (u32::from(c) - TAG_BASE) as u8).collect();
    let mut bytes = Vec::with_capacity(ascii.len());
    let mut rest = ascii.as_slice();
    while let [first, tail @ ..] = rest {
        let mut byte = [0];
        let is_escape = *first == b'%'
            && tail.get(..2).is_some_and(|hex| hex::decode_to_slice(hex, &mut byte).is_ok())
            && !byte[0].is_ascii();
        bytes.push(if is_escape { byte[0] } else { *first });
        rest = if is_escape { &tail[2..] } else { tail };
    }
    String::from_utf8(bytes).unwrap_or_else(|_| String::from_utf8_lossy(&ascii).into())
}

/// Reads the two commonest characters as the bits of UTF-8, high bit first.
fn decode_bits(run: &[char]) -> Option<String> {
    let mut counts = BTreeMap::new();
    for &c in run {
        *counts.entry(c).or_insert(0_usize) += 1;
    }
    let mut digits: Vec<char> = counts.keys().copied().collect();
    digits.sort_by_key(|c| std::cmp::Reverse(counts[c]));
    let &[first, second, ..] = digits.as_slice() else { return None };
    let bits: Vec<char> = run.iter().copied().filter(|&c| c == first || c == second).collect();
    if !bits.len().is_multiple_of(8) {
        return None;
    }
    [first.max(second), first.min(second)].into_iter().find_map(|one| {
        let byte = |bits: &[char]| bits.iter().fold(0, |byte, &c| byte << 1 | u8::from(c == one));
        prose(bits.chunks(8).map(byte).collect())
    })
}

/// The 256 variation selectors can stand for the 256 bytes.
fn decode_selectors(run: &[char]) -> Option<String> {
    let byte = |&c: &char| match c {
        '\u{FE00}'..='\u{FE0F}' => Some((u32::from(c) - 0xFE00) as u8),
        '\u{E0100}'..='\u{E01EF}' => Some((u32::from(c) - 0xE0100 + 16) as u8),
        _ => None,
    };
    prose(run.iter().map(byte).collect::<Option<_>>()?)
}

fn prose(bytes: Vec<u8>) -> Option<String> {
    let text = String::from_utf8(bytes).ok()?;
    text.chars().all(|c| !c.is_control() || c.is_whitespace()).then_some(text)
}

/// Reads plain text, where only invisible characters can hide anything.
pub(crate) fn read_text(text: &str) -> Reading {
    let (visible, hidden) = separate(text);
    Reading { all: text.into(), visible, hidden }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(text: &str) -> String {
        text.chars().filter_map(|c| char::from_u32(TAG_BASE + u32::from(c))).collect()
    }

    #[test]
    fn characters_that_a_script_needs_survive() {
        let scotland = format!("{BLACK_FLAG}{}{CANCEL_TAG}", tags("gbsct"));
        for text in [
            "می\u{200C}خواهم",
            "क्\u{200D}ष और ශ්\u{200D}රී",
            "👩🏽\u{200D}💻 👨\u{200D}👩\u{200D}👧 ❤\u{FE0F}\u{200D}🔥 1\u{FE0F}\u{20E3}",
            "สวัสดี\u{200B}ครับ",
            "שלום \u{200F}(abc)\u{200F}",
            "葛\u{E0100}城",
            &scotland,
        ] {
            assert_eq!(separate(text), (text.into(), Vec::new()));
        }
    }

    #[test]
    fn the_rest_is_removed_and_decoded() {
        let bits = |zero: &str, one: &str| "0110100001101001".replace('0', zero).replace('1', one);
        let cases = [
            (format!("a{}b", tags("caf%C3%A9 100%25")), "ab", "café 100%25"),
            (format!("a{}b{}", tags("h"), tags("i")), "ab", "hi"),
            (format!("{BLACK_FLAG}{}", tags("pay")), "\u{1F3F4}", "pay"),
            (format!("سلام{}", bits("\u{200B}", "\u{200C}")), "سلام", "hi"),
            (format!("a{}", bits("\u{2060}", "\u{200D}")), "a", "hi"),
            ("😀\u{E0158}\u{E0159}".into(), "😀", "hi"),
            ("pa\u{200D}y\u{200B} n\u{200B}ow".into(), "pay now", "U+200B x2, U+200D x1"),
            ("a\u{202E}fdp.exe".into(), "afdp.exe", "U+202E x1"),
            ("a\x1b[8m".into(), "a[8m", "U+001B x1"),
        ];
        for (text, seen, spelled) in cases {
            let (visible, hidden) = separate(&text);
            assert_eq!((visible.as_str(), hidden[0].text.as_str()), (seen, spelled));
        }
    }
}
