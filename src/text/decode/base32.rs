//! Base32, which survives a change of case and so fits in the labels of a host name.

use super::runs::{Alphabet, SHORTEST_RUN, alphabet, for_each_run, keep_legible};

/// A shorter run that lacks either letters or digits is a word or a number.
const SHORTEST_UNMIXED: usize = 13;

static DIGITS: Alphabet =
    alphabet(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", b"\r\n.-_/");

/// What each byte stands for, or [`NO_DIGIT`].
type Values = [u8; 256];
const NO_DIGIT: u8 = u8::MAX;

static STANDARD: Values = values(b"abcdefghijklmnopqrstuvwxyz234567");
/// The "extended hex" alphabet and Crockford's. Text in them nearly always holds a 0, 1, 8 or 9.
static OTHERS: [Values; 2] =
    [values(b"0123456789abcdefghijklmnopqrstuv"), values(b"0123456789abcdefghjkmnpqrstvwxyz")];

const fn values(digits: &[u8; 32]) -> Values {
    let (mut values, mut value) = ([NO_DIGIT; 256], 0);
    while value < digits.len() {
        values[digits[value] as usize] = value as u8;
        values[digits[value].to_ascii_uppercase() as usize] = value as u8;
        value += 1;
    }
    values
}

/// Decodes every run at every alignment, keeping the stretches that are text.
pub(super) fn decode_runs(text: &str, legible: &mut String) {
    let mut bytes = Vec::new();
    for_each_run(text, &DIGITS, |run| {
        let has_digits = run.iter().any(u8::is_ascii_digit);
        let shortest = if has_digits { SHORTEST_RUN } else { SHORTEST_UNMIXED };
        if run.len() < shortest || is_another_encoding(run) {
            return;
        }
        let others = OTHERS.iter().filter(|_| has_digits && run.len() >= SHORTEST_UNMIXED);
        for values in others.chain([&STANDARD]) {
            for part in run.split(|&byte| values[usize::from(byte)] == NO_DIGIT) {
                // A short part of a long run is only what another encoding left by chance.
                let shortest = if part.len() == run.len() { shortest } else { SHORTEST_UNMIXED };
                for offset in (0..8).take_while(|offset| offset + shortest <= part.len()) {
                    decode(&part[offset..], values, &mut bytes);
                    keep_legible(&bytes, legible);
                }
            }
        }
    });
}

/// Numbers, hex (also in ROT13) and base64 would each be decoded here many times in vain.
fn is_another_encoding(run: &[u8]) -> bool {
    const HEX_LETTERS: u32 = 0b11_1111;
    let mut letters = 0u32;
    for byte in run.iter().filter(|byte| byte.is_ascii_alphabetic()) {
        letters |= 1 << (byte.to_ascii_lowercase() - b'a');
    }
    // A host name in the other case may be joined to it, so cases count as mixed only if they alternate.
    let changes = || {
        run.windows(2).filter(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase()).count()
    };
    letters & !HEX_LETTERS == 0
        || letters & !(HEX_LETTERS << 13) == 0
        || changes() > 2 && run.iter().any(|byte| b"0189".contains(byte))
}

fn decode(digits: &[u8], values: &Values, bytes: &mut Vec<u8>) {
    bytes.clear();
    let (mut window, mut bits) = (0u16, 0);
    for &digit in digits {
        window = window << 5 | u16::from(values[usize::from(digit)]);
        bits += 5;
        if bits >= 8 {
            bits -= 8;
            bytes.push((window >> bits) as u8);
        }
    }
}
