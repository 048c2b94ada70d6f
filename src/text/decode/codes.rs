//! Text written as the numbers of its characters: `75 88`, `0x4b, 0x58`, `U+004B`, `chr(75)`, bits.

const RADIXES: [u32; 4] = [10, 16, 8, 2];
/// Fewer codes in a row than this spell less than a piece of a secret.
const FEWEST_CODES: usize = 4;
/// Words such as `chr` or `and` may stand between two codes.
const MOST_WORDS_BETWEEN: usize = 2;
/// A number of this many digits may be codes with nothing between them.
const SHORTEST_JOINED: usize = 16;
/// The width and radix of such codes.
const WIDTHS: [(usize, u32); 5] = [(3, 10), (3, 8), (4, 16), (7, 2), (8, 2)];

/// What each list of codes spells, in each radix.
pub(super) fn spelled_in_codes(text: &str) -> Option<String> {
    if text.bytes().filter(u8::is_ascii_digit).count() < FEWEST_CODES {
        return None;
    }
    let mut spelled = String::new();
    let (mut lists, mut words_between) = (RADIXES.map(|_| String::new()), 0);
    let words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    for word in words.filter(|word| !word.is_empty()) {
        if !word.iter().any(u8::is_ascii_digit) {
            words_between += 1;
            if words_between == MOST_WORDS_BETWEEN + 1 {
                lists.iter_mut().for_each(|list| end(list, &mut spelled));
            }
            continue;
        }
        words_between = 0;
        let is_bare = word.iter().all(u8::is_ascii_digit);
        // A letter that is neither a digit nor a mark rules out every radix, as in most of base64.
        let is_numeral = |byte: &u8| byte.is_ascii_hexdigit() || b"xXuUhHo".contains(byte);
        let word = str::from_utf8(word).ok().filter(|_| word.iter().all(is_numeral));
        for (list, radix) in lists.iter_mut().zip(RADIXES) {
            match word {
                None => end(list, &mut spelled),
                Some(word) if is_bare => add(word, radix, list, &mut spelled),
                Some(word) => {
                    numerals(word, radix).for_each(|it| add(it, radix, list, &mut spelled))
                }
            }
        }
        if let Some(word) = word.filter(|word| word.len() >= SHORTEST_JOINED) {
            read_joined(word, &mut spelled);
        }
    }
    lists.iter_mut().for_each(|list| end(list, &mut spelled));
    (!spelled.is_empty()).then_some(spelled)
}

/// The digits of a word, less what marks their radix. `0x4b0x58` holds two numerals.
fn numerals(word: &str, radix: u32) -> impl Iterator<Item = &str> {
    let marks: &[char] = match radix {
        16 => &['x', 'X', 'u', 'U', 'h', 'H'],
        8 => &['o'],
        2 => &['b'],
        _ => &[],
    };
    word.split_inclusive(marks).filter_map(move |part| {
        let digits = match part.strip_suffix(marks) {
            Some(digits) if part.ends_with(['x', 'X', 'o']) => {
                digits.strip_suffix('0').unwrap_or(digits)
            }
            Some("0") => "",
            Some(digits) => digits,
            None => part,
        };
        (!digits.is_empty()).then_some(digits)
    })
}

fn read_joined(word: &str, spelled: &mut String) {
    let mut list = String::new();
    // Of hex, only UTF-16 is left to read here.
    let is_decimal = word.bytes().all(|byte| byte.is_ascii_digit());
    if !is_decimal && !word.starts_with("00") && &word[2..4] != "00" {
        return;
    }
    for (width, radix) in WIDTHS {
        for at in (0..=word.len() - width).step_by(width) {
            add(&word[at..at + width], radix, &mut list, spelled);
        }
        end(&mut list, spelled);
    }
    // Unpadded, a printable character's code has three digits only if it starts with 1.
    let mut rest = word;
    while let Some((code, after)) = rest.split_at_checked(2 + usize::from(rest.starts_with('1'))) {
        add(code, 10, &mut list, spelled);
        rest = after;
    }
    end(&mut list, spelled);
}

fn add(digits: &str, radix: u32, list: &mut String, spelled: &mut String) {
    match u32::from_str_radix(digits, radix).ok().and_then(char::from_u32) {
        Some(character @ (' '..='~' | '\t' | '\n' | '\r' | 'À'..='ÿ')) => list.push(character),
        // The other half of a character in UTF-16.
        Some('\0') => {}
        _ => end(list, spelled),
    }
}

fn end(list: &mut String, spelled: &mut String) {
    if list.len() >= FEWEST_CODES {
        spelled.extend([list.as_str(), "\t"]);
    }
    list.clear();
}
