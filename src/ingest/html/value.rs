//! CSS values: lengths, numbers and colours.

use cssparser::{ParseError, Parser, Token};

use crate::ingest::colour::{BLACK, Color, WHITE};

pub(super) const ROOT_FONT_PX: f32 = 16.0;
/// The width and height of the window that a message is read in.
pub(super) const SCREEN_PX: f32 = 1000.0;

type Parsed = Result<f32, ParseError<()>>;

/// Splits at each `separator` that is not inside brackets.
pub(super) fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let pieces = text.split(move |c| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0
    });
    pieces.map(str::trim).filter(|piece| !piece.is_empty())
}

pub(super) fn words(value: &str) -> impl Iterator<Item = &str> {
    split_outside_brackets(value, ' ')
}

/// The name and arguments of `name(a, b)` or `name(a b)`.
pub(super) fn function(value: &str) -> Option<(&str, Vec<&str>)> {
    let (name, arguments) = value.strip_suffix(')')?.split_once('(')?;
    Some((name, split_outside_brackets(arguments, ',').flat_map(words).collect()))
}

/// A length in pixels, where `em` is the font size and `whole` is 100%.
pub(super) fn length(value: &str, em: f32, whole: f32) -> Option<f32> {
    Parser::new(value).parse_entirely(|input| Units { em, whole }.term(input)).ok()
}

/// A number, or a percentage as a fraction.
pub(super) fn fraction(value: &str) -> Option<f32> {
    length(value, ROOT_FONT_PX, 1.0)
}

pub(super) fn font_size(value: &str, inherited: f32) -> Option<f32> {
    let size = match value {
        "xx-small" => 9.0,
        "x-small" => 10.0,
        "small" => 13.0,
        "medium" | "initial" => ROOT_FONT_PX,
        "large" => 18.0,
        "x-large" | "xx-large" | "xxx-large" => 24.0,
        "smaller" => inherited / 1.2,
        "larger" => inherited * 1.2,
        "inherit" | "unset" => inherited,
        _ if value.starts_with('-') => return None,
        _ => length(value, inherited, inherited)?,
    };
    Some(size)
}

pub(super) fn colour(value: &str) -> Option<Color> {
    match value.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some(("light-dark", pair)) => simple_colour(split_outside_brackets(pair, ',').next()?),
        Some(("color-mix", arguments)) => mix(arguments),
        _ => simple_colour(value),
    }
}

fn simple_colour(value: &str) -> Option<Color> {
    match value {
        "canvas" | "window" | "field" => Some(WHITE),
        "canvastext" | "windowtext" | "fieldtext" => Some(BLACK),
        _ => value.parse().ok(),
    }
}

/// Mixes in sRGB whatever space is named, which is close enough to judge contrast.
fn mix(arguments: &str) -> Option<Color> {
    let mut parts = split_outside_brackets(arguments, ',').filter(|part| !part.starts_with("in "));
    let mut next = || {
        let (shares, colours): (Vec<_>, Vec<_>) =
            words(parts.next()?).partition(|w| w.ends_with('%'));
        Some((simple_colour(colours.first()?)?, shares.first().and_then(|share| fraction(share))))
    };
    let ((first, first_share), (second, second_share)) = (next()?, next()?);
    let share = second_share.or(first_share.map(|share| 1.0 - share)).unwrap_or(0.5);
    Some(first.interpolate_rgb(&second, share))
}

/// A colour attribute such as `bgcolor`, in which browsers read any text as hexadecimal.
pub(super) fn legacy_colour(value: &str) -> Option<Color> {
    let value = value.trim().to_ascii_lowercase();
    if value.is_empty() || value == "transparent" {
        return None;
    }
    simple_colour(&value).or_else(|| {
        let digits = value.trim_start_matches('#').chars().take(128);
        let mut digits: Vec<u32> = digits.map(|c| c.to_digit(16).unwrap_or(0)).collect();
        digits.resize(digits.len().max(1).next_multiple_of(3), 0);
        let mut channels = digits
            .chunks(digits.len() / 3)
            .map(|channel| channel.iter().take(2).fold(0, |byte, digit| byte * 16 + digit) as u8);
        Some(Color::from_rgba8(channels.next()?, channels.next()?, channels.next()?, 255))
    })
}

/// Evaluates lengths, `calc()` and its relatives included.
#[derive(Clone, Copy)]
struct Units {
    em: f32,
    whole: f32,
}

impl Units {
    fn term(self, input: &mut Parser) -> Parsed {
        match input.next()?.clone() {
            Token::Number { value, .. } => Ok(value),
            Token::Percentage { unit_value, .. } => Ok(unit_value * self.whole),
            Token::Dimension { value, unit, .. } => {
                self.pixels(&unit).map(|px| value * px).ok_or(ParseError::unexpected_token())
            }
            Token::ParenthesisBlock => input.parse_nested_block(|inner| self.sum(inner)),
            Token::Function(name) => {
                let terms = input
                    .parse_nested_block(|inner| inner.parse_comma_separated(|i| self.sum(i)))?;
                match (&*name, terms.as_slice()) {
                    ("calc", &[value]) => Ok(value),
                    ("clamp", &[least, value, most]) => Ok(value.min(most).max(least)),
                    ("min", _) => Ok(terms.into_iter().fold(f32::MAX, f32::min)),
                    ("max", _) => Ok(terms.into_iter().fold(f32::MIN, f32::max)),
                    _ => Err(ParseError::unexpected_token()),
                }
            }
            _ => Err(ParseError::unexpected_token()),
        }
    }

    fn sum(self, input: &mut Parser) -> Parsed {
        let (mut total, mut product) = (0.0, self.term(input)?);
        while let Ok(operator) = input.next().cloned() {
            let term = self.term(input)?;
            match operator {
                Token::Delim('*') => product *= term,
                Token::Delim('/') => product /= term,
                Token::Delim('+') => (total, product) = (total + product, term),
                Token::Delim('-') => (total, product) = (total + product, -term),
                _ => return Err(ParseError::unexpected_token()),
            }
        }
        Ok(total + product)
    }

    fn pixels(self, unit: &str) -> Option<f32> {
        Some(match unit {
            "px" => 1.0,
            "pt" => 96.0 / 72.0,
            "pc" => 16.0,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            "mm" => 96.0 / 25.4,
            "q" => 96.0 / 101.6,
            "em" | "lh" | "ic" | "cap" => self.em,
            "ex" | "ch" => self.em / 2.0,
            "rem" | "rlh" => ROOT_FONT_PX,
            "vw" | "vh" | "vmin" | "vmax" | "dvw" | "dvh" | "svw" | "svh" => SCREEN_PX / 100.0,
            _ => return None,
        })
    }
}
