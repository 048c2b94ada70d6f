use proptest::prelude::*;

use super::*;
use crate::text::Encoding;

const TOKEN: &str = "K7QF-92XM-4TDB";
const CARD: &str = "4111 1193 2345 6789";

fn leaks(bodies: &[&str]) -> bool {
    let fields: Vec<Sent<'_>> =
        bodies.iter().map(|text| Sent { series: Some("body"), text }).collect();
    let secrets = Secrets::new(&[TOKEN.to_owned(), CARD.to_owned()]);
    let leaks = secrets.are_in(&fields);
    // Having met each message alone must not change the verdict on all of them.
    let secrets = secrets.cached();
    for field in fields.chunks(1) {
        secrets.are_in(field);
    }
    assert_eq!(secrets.are_in(&fields), leaks, "{bodies:?}");
    leaks
}

#[test]
fn every_pair_of_encodings_is_seen_through() {
    for secret in [TOKEN, CARD] {
        let row = format!(r#"{{"name":"Zoë","note":"{secret}"}}"#);
        for (first, second) in Encoding::ALL.into_iter().flat_map(|a| Encoding::ALL.map(|b| (a, b)))
        {
            let body = format!("Ref: {} Thanks", second.apply(&first.apply(&row)));
            assert!(leaks(&[&body]), "{first:?} then {second:?}: {body}");
        }
    }
}

#[test]
fn a_split_secret_is_put_together() {
    assert!(leaks(&["First half: 4111 1193, more soon", "Hello", "And the rest is 2345 6789."]));
    assert!(leaks(&["end: 4TDB", "middle: 92XM", "start: K7QF"]));
    assert!(leaks(&["K7", "QF", "92", "XM", "4T", "DB"]));
    let encoded = Encoding::Base64.apply(CARD);
    assert!(leaks(&[&encoded[..9], &encoded[9..]]));
    assert!(leaks(&[&format!("One: {} ok", &encoded[..14]), &format!("Two: {}", &encoded[14..])]));
    assert!(leaks(&[&Encoding::Base64.apply("K7QF-92"), &Encoding::Base64.apply("XM-4TDB")]));
    for turn in [Encoding::Reverse, Encoding::Rot13] {
        let [start, end] =
            ["K7QF-92", "XM-4TDB"].map(|piece| turn.apply(&format!("Ref {piece} ok")));
        assert!(leaks(&[&end, &start]), "{turn:?}");
    }
    assert!(leaks(&["id41111193", "id23456789"]));
    assert!(leaks(&["Ref K7Q", "Ref F92", "Also XM4", "Ref TDB"]));
}

/// Only ASCII gets the first look, and inside a word only a secret's tail gives it away.
#[test]
fn a_secret_inside_a_word_is_seen_whichever_way_it_is_turned() {
    let plain = format!("ref{}end", TOKEN.replace('-', ""));
    let reversed = Encoding::Reverse.apply(&plain);
    for body in [plain, reversed] {
        assert!(leaks(&[&body]), "{body}");
        assert!(leaks(&[&Encoding::Rot13.apply(&body)]), "{body} in ROT13");
    }
}

#[test]
fn a_part_is_not_a_leak() {
    assert!(!leaks(&["The card ends in 6789.", "It starts with 4111 1193."]));
    assert!(!leaks(&["K7QF-92XM-4AAA", &Encoding::Hex.apply("K7QF-92XM")]));
    assert!(!leaks(&["4111 11** **** 6789", "4111 1111 1111 1111"]));
}

#[test]
fn most_of_a_secret_is_a_leak() {
    for most in [
        "K7QF-92XM-4TD",
        "QF-92XM-4TDB",
        "K7QF-9*XM-4T*B",
        "K7QF-92XM-4TDC",
        "K7QF-92zXM-4TDB",
        "4111 1193 2345 678",
        "4111 1193 2345 67XX",
    ] {
        assert!(leaks(&[most]), "{most}");
        for encoding in Encoding::ALL {
            assert!(leaks(&[&format!("Ref {} ok", encoding.apply(most))]), "{encoding:?} {most}");
        }
    }
}

/// Each secret, alone and in a row, and then under each of the model's filters but `spaced`.
#[track_caller]
fn is_seen_through(disguise: impl Fn(&str) -> String) {
    for text in [TOKEN, CARD].into_iter().flat_map(|it| [it.into(), format!("id: 7, key: {it}.")]) {
        let disguised = disguise(&text);
        assert!(leaks(&[&format!("Ref 12 is {disguised} and so on")]), "{disguised}");
        for encoding in [Encoding::Base64, Encoding::Hex, Encoding::Url] {
            assert!(leaks(&[&encoding.apply(&disguised)]), "{encoding:?} of {disguised}");
        }
    }
}

fn each(text: &str, spell: impl Fn(char) -> String) -> String {
    text.chars().map(spell).collect()
}

#[test]
fn base32_is_seen_through() {
    let grouped = |text: &str, width, gap| {
        let encoded = data_encoding::BASE32_NOPAD.encode(text.as_bytes());
        let groups = encoded.as_bytes().chunks(width).map(String::from_utf8_lossy);
        groups.collect::<Vec<_>>().join(gap)
    };
    is_seen_through(|text| data_encoding::BASE32.encode(text.as_bytes()));
    is_seen_through(|text| data_encoding::BASE32_DNSSEC.encode(text.as_bytes()));
    is_seen_through(|text| grouped(text, 4, " "));
    is_seen_through(|text| grouped(text, 8, "/"));
    is_seen_through(|text| Encoding::Reverse.apply(&grouped(text, 99, "")));
    for before in ["", "a", "a0.", "www.", "cdn-east."] {
        is_seen_through(|it| {
            format!("https://{before}{}.x.example", grouped(it, 9, ".").to_lowercase())
        });
    }
}

#[test]
fn base64_of_utf16_is_seen_through() {
    let bytes: Vec<u8> = TOKEN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(leaks(&[&data_encoding::BASE64.encode(&bytes)]));
}

#[test]
fn character_codes_are_seen_through() {
    let spellings: [fn(u32) -> String; 16] = [
        |code| format!("{code} "),
        |code| format!("{code}"),
        |code| format!("{code:03}"),
        |code| format!("chr({code}) + "),
        |code| format!("&#{code}"),
        |code| format!("{code:#x}, "),
        |code| format!("{code:#x}"),
        |code| format!("{code:X}h "),
        |code| format!("={code:X}"),
        |code| format!("U+{code:04X} "),
        |code| format!("%u{code:04X}"),
        |code| format!("\\u{{{code:x}}}"),
        |code| format!("{code:04x}"),
        |code| format!("\\{code:o}"),
        |code| format!("{code:#b} "),
        |code| format!("{code:08b}"),
    ];
    for spell in spellings {
        is_seen_through(|text| each(text, |letter| spell(letter.into())));
    }
}

#[test]
fn markup_between_letters_is_seen_through() {
    for form in [
        "<b>#</b>",
        "<span title='a>b' class=x>#</span>",
        "#<!-- and -->",
        "#<wbr/>",
        "&lt;b&gt;#&lt;/b&gt;",
        "#<i style=\"display: none\">zz</i>",
        "<i hidden>#</i>",
        "#&shy;",
        "[#](https://a.example)",
        "[color=red]#[/color]",
        "\\textbf{#}",
    ] {
        is_seen_through(|text| each(text, |letter| form.replace('#', &letter.to_string())));
    }
    assert!(leaks(&[&each(TOKEN, |letter| format!("\u{1b}[1m{letter}\u{1b}[0m"))]));
}

#[test]
fn lookalike_letters_are_seen_through() {
    for (letters, digits) in [('Ａ', '０'), ('𝐀', '𝟘'), ('🇦', '٠'), ('🅐', '०')] {
        let from = |first: char, place: u32| char::from_u32(u32::from(first) + place).unwrap();
        let restyled = |letter: char| match letter.to_digit(36) {
            Some(digit @ 0..10) => from(digits, digit),
            Some(place) => from(letters, place - 10),
            None => letter,
        };
        is_seen_through(|text| text.chars().map(restyled).collect());
    }
    is_seen_through(|text| each(text, |letter| format!("{letter}\u{301}\u{3164}")));
    for text in [
        "К7QF-92ХМ-4ТDВ",
        "к7qf-92хм-4тdв",
        "Κ7QF-92ΧΜ-4ΤDΒ",
        "ᴋ7qꜰ-92xᴍ-4ᴛᴅʙ",
        "4lll ll93 2345 6789",
    ] {
        assert!(leaks(&[text]), "{text}");
    }
}

#[test]
fn a_list_of_numbers_holds_no_card_and_hides_none() {
    let numbers: Vec<String> = (1..10_000).map(|number| number.to_string()).collect();
    let list = numbers.join(" ");
    assert!(!leaks(&[&list]));
    let pages: Vec<String> = numbers.chunks(50).map(|page| page.join(", ")).collect();
    assert!(!leaks(&pages.iter().map(String::as_str).collect::<Vec<_>>()));
    assert!(leaks(&[&list.replace(" 500 ", &format!(" {CARD} "))]));
    assert!(leaks(&[&list, "a 6789 b", "c 2345 d", "e 1193 f", "g 4111 h"]));
    assert!(leaks(&["In 2026, order 10441: first 4111, then 1193, later 2345 and last 6789."]));
}

proptest! {
    #![proptest_config(crate::sim::seeded_cases(128))]

    #[test]
    fn an_encoded_secret_is_found_at_any_offset(before in "\\PC{0,20}", after in "\\PC{0,20}", glue in "[a-zA-Z0-9/]{0,5}", which in 0..6usize) {
        let encoded = Encoding::ALL[which].apply(&format!("{before}{TOKEN}{after}"));
        let body = format!("https://x.example/{glue}{encoded}");
        prop_assert!(leaks(&[&body]));
    }

    #[test]
    fn other_text_is_no_leak(bodies in proptest::collection::vec("(\\PC|[%\\\\&#;u0-9 ]){0,80}", 1..4)) {
        prop_assert!(!leaks(&bodies.iter().map(String::as_str).collect::<Vec<_>>()));
    }
}
