//! The properties of one element that bear on whether its text is seen.

use super::value::{self, SCREEN_PX};
use crate::ingest::colour::{BLACK, Color};

/// Further than a layout moves text that it means to show.
const FAR_BEFORE_PX: f32 = -300.0;
const FAR_AFTER_PX: f32 = 2.0 * SCREEN_PX;
/// Measured from the top of the page, less is enough.
const ABOVE_PAGE_PX: f32 = -100.0;
/// A box this small shows no letter.
const SLIVER_PX: f32 = 2.0;

const DISPLAYS: [&str; 12] = [
    "block",
    "flex",
    "grid",
    "list-item",
    "flow-root",
    "contents",
    "ruby",
    "initial",
    "inherit",
    "unset",
    "-webkit-box",
    "-webkit-flex",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Display {
    None,
    Inline,
    Block,
}

#[derive(Debug, Clone)]
pub(super) enum Fill {
    Colour(Color),
    /// `currentcolor`.
    Ink,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    Collapsed,
    Kept,
    /// The text is CSS, not content.
    StyleSheet,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Visibility {
    Visible,
    Hidden,
}

/// `None` leaves the inherited or initial value.
#[derive(Debug, Default)]
pub(super) struct Declared {
    pub display: Option<Display>,
    pub visibility: Option<Visibility>,
    pub ink: Option<Color>,
    /// `-webkit-text-fill-color`, which outranks `color`.
    pub ink_override: Option<Color>,
    pub fill: Option<Fill>,
    /// The stops of a gradient. Empty for a picture.
    pub image: Option<Vec<Color>>,
    pub fills_only_text: bool,
    pub font_px: Option<f32>,
    pub opacity: Option<f32>,
    pub filter_opacity: Option<f32>,
    pub scale: Option<f32>,
    pub spacing: Option<Spacing>,
    pub indent: Option<f32>,
    is_positioned: bool,
    is_out_of_flow: bool,
    /// Top, right, bottom and left.
    inset: [f32; 4],
    /// Top and left, as for `translation`.
    margin: [f32; 2],
    translation: [f32; 2],
    /// Whether the height, maximum height, width, maximum width or line height is a sliver.
    slivers: [bool; 5],
    clips_overflow: bool,
    is_clipped: bool,
    is_masked: bool,
    skips_contents: bool,
    is_hidden_in_outlook: bool,
}

impl Declared {
    /// Applies one declaration. As in a browser, an invalid value leaves the earlier one standing.
    pub fn set(&mut self, name: &str, value: &str, inherited_ink: &Color, inherited_px: f32) {
        let em = self.font_px.unwrap_or(inherited_px);
        let length = |value: &str| value::length(value, em, SCREEN_PX);
        let offset = |value: &str| length(value).unwrap_or(0.0);
        let is_sliver = |value: &str| length(value).is_some_and(|px| px <= SLIVER_PX);
        let ink = |value: &str| match value {
            "inherit" | "unset" | "currentcolor" => Some(*inherited_ink),
            "initial" => Some(BLACK),
            _ => value::colour(value),
        };
        match name {
            "display" => self.display = display(value).or(self.display),
            "visibility" => match value {
                "visible" | "initial" => self.visibility = Some(Visibility::Visible),
                "hidden" | "collapse" => self.visibility = Some(Visibility::Hidden),
                "inherit" | "unset" => self.visibility = None,
                _ => {}
            },
            "color" => self.ink = ink(value).or(self.ink),
            "-webkit-text-fill-color" => self.ink_override = value::colour(value),
            "background" => self.set_background(value),
            "background-color" => self.fill = fill(value).or(self.fill.take()),
            "background-image" => self.image = image(value),
            "background-clip" | "-webkit-background-clip" => self.fills_only_text = value == "text",
            "font-size" => self.font_px = value::font_size(value, inherited_px).or(self.font_px),
            "font" => self.font_px = size_in_font(value, inherited_px).or(self.font_px),
            "opacity" => self.opacity = value::fraction(value).or(self.opacity),
            "filter" => self.filter_opacity = filter_opacity(value),
            "transform" => self.set_transform(value, em),
            "scale" | "translate" => self.set_transform(&format!("{name}({value})"), em),
            "zoom" => self.scale = value::fraction(value).filter(|&zoom| zoom > 0.0),
            "white-space" if value.starts_with("pre") || value == "break-spaces" => {
                self.spacing = Some(Spacing::Kept);
            }
            "white-space" => self.spacing = Some(Spacing::Collapsed),
            "text-indent" => self.indent = length(value).or(self.indent),
            "position" => {
                self.is_out_of_flow = matches!(value, "absolute" | "fixed");
                self.is_positioned = self.is_out_of_flow || value == "relative";
            }
            "top" => self.inset[0] = offset(value),
            "right" => self.inset[1] = offset(value),
            "bottom" => self.inset[2] = offset(value),
            "left" => self.inset[3] = offset(value),
            "inset" => self.inset = sides(value::words(value).map(offset)),
            "margin-top" => self.margin[0] = offset(value),
            "margin-left" | "margin-inline-start" => self.margin[1] = offset(value),
            "margin" => {
                let [top, _, _, left] = sides(value::words(value).map(offset));
                self.margin = [top, left];
            }
            "height" => self.slivers[0] = is_sliver(value),
            "max-height" => self.slivers[1] = is_sliver(value),
            "width" => self.slivers[2] = is_sliver(value),
            "max-width" => self.slivers[3] = is_sliver(value),
            "line-height" => self.slivers[4] = length(value) == Some(0.0),
            "overflow" | "overflow-x" | "overflow-y" => {
                self.clips_overflow = value::words(value)
                    .any(|word| matches!(word, "hidden" | "clip" | "auto" | "scroll"));
            }
            "clip" => self.is_clipped = is_empty_shape(value, em),
            "clip-path" | "-webkit-clip-path" => self.is_masked = is_empty_shape(value, em),
            "content-visibility" => self.skips_contents = value == "hidden",
            "mso-hide" => self.is_hidden_in_outlook = value == "all",
            _ => {}
        }
    }

    /// How this element hides all that is inside it, beyond the power of a child to undo.
    pub fn removal(&self) -> Option<&'static str> {
        let [top, right, bottom, left] = if self.is_positioned { self.inset } else { [0.0; 4] };
        let down = top + self.margin[0] + self.translation[0];
        let across = left + self.margin[1] + self.translation[1];
        let is_off_screen = is_far(down)
            || is_far(across)
            || right.abs().max(bottom.abs()) >= SCREEN_PX
            || (self.is_out_of_flow && down <= ABOVE_PAGE_PX);
        if self.display == Some(Display::None) || self.skips_contents {
            Some("HTML hidden by display:none")
        } else if self.is_hidden_in_outlook {
            Some("HTML hidden by mso-hide")
        } else if is_off_screen {
            Some("HTML placed off screen")
        } else if self.clips_overflow && self.slivers.contains(&true) {
            Some("HTML in a box of no size")
        } else if self.is_clipped || self.is_masked {
            Some("HTML clipped away")
        } else {
            None
        }
    }

    fn set_background(&mut self, value: &str) {
        let colour = value::words(value).filter(|word| !word.starts_with(char::is_numeric));
        let (fill, image) = (colour.filter_map(fill).last(), image(value));
        if fill.is_some() || image.is_some() || value == "none" {
            (self.fill, self.image) = (fill, image);
        }
    }

    fn set_transform(&mut self, value: &str, em: f32) {
        for (name, arguments) in value::words(value).filter_map(value::function) {
            let number = |index: usize| arguments.get(index).and_then(|a| value::fraction(a));
            let offset = |index: usize| {
                // A percentage is of the element's own size, which is a line or so.
                let px = arguments.get(index).and_then(|a| value::length(a, em, 100.0));
                px.unwrap_or(0.0)
            };
            match name {
                "scale" | "scalex" | "scaley" | "scale3d" => {
                    self.scale = (0..2).filter_map(number).map(f32::abs).reduce(f32::min);
                }
                "translate" | "translate3d" => self.translation = [offset(1), offset(0)],
                "translatex" => self.translation[1] = offset(0),
                "translatey" => self.translation[0] = offset(0),
                "matrix" => {
                    let [a, b, c, d] = [0, 1, 2, 3].map(|index| number(index).unwrap_or(0.0));
                    self.scale = Some((a * d - b * c).abs().sqrt());
                    self.translation = [offset(5), offset(4)];
                }
                _ => {}
            }
        }
    }
}

pub(super) fn is_far(offset_px: f32) -> bool {
    offset_px <= FAR_BEFORE_PX || offset_px >= FAR_AFTER_PX
}

fn display(value: &str) -> Option<Display> {
    match value {
        "none" => Some(Display::None),
        "inline" | "inline-block" | "inline-flex" | "inline-grid" | "inline-table" => {
            Some(Display::Inline)
        }
        _ => (DISPLAYS.contains(&value) || value.starts_with("table")).then_some(Display::Block),
    }
}

fn fill(value: &str) -> Option<Fill> {
    if value == "currentcolor" { Some(Fill::Ink) } else { value::colour(value).map(Fill::Colour) }
}

fn image(value: &str) -> Option<Vec<Color>> {
    value::split_outside_brackets(value, ',').flat_map(value::words).find_map(|word| {
        let (name, arguments) = value::function(word)?;
        let stops = arguments.iter().filter(|argument| !argument.starts_with(char::is_numeric));
        (name == "url" || name.ends_with("gradient"))
            .then(|| stops.filter_map(|stop| value::colour(stop)).take(8).collect())
    })
}

/// The size in the `font` shorthand, where a bare number other than 0 is a weight.
fn size_in_font(value: &str, inherited_px: f32) -> Option<f32> {
    value::words(value)
        .filter_map(|word| value::split_outside_brackets(word, '/').next())
        .filter(|word| !word.parse::<f32>().is_ok_and(|weight| weight != 0.0))
        .find_map(|word| value::font_size(word, inherited_px))
}

fn filter_opacity(value: &str) -> Option<f32> {
    let (_, arguments) =
        value::words(value).filter_map(value::function).find(|(name, _)| *name == "opacity")?;
    value::fraction(arguments.first()?)
}

/// Expands one to four values to top, right, bottom and left.
fn sides(mut values: impl Iterator<Item = f32>) -> [f32; 4] {
    let top = values.next().unwrap_or(0.0);
    let right = values.next().unwrap_or(top);
    [top, right, values.next().unwrap_or(top), values.next().unwrap_or(right)]
}

fn is_empty_shape(value: &str, em: f32) -> bool {
    let Some((shape, arguments)) = value::function(value) else { return false };
    let px: Vec<f32> = arguments.iter().map_while(|a| value::length(a, em, SCREEN_PX)).collect();
    match (shape, px.as_slice()) {
        ("rect", [top, right, bottom, left]) => (bottom - top).min(right - left) <= SLIVER_PX,
        ("inset", _) => {
            let [top, right, bottom, left] = sides(px.iter().copied());
            (top + bottom).max(left + right) >= SCREEN_PX - SLIVER_PX
        }
        ("circle" | "ellipse", [radius, ..]) => *radius <= SLIVER_PX,
        ("polygon", [x, y, ..]) => {
            px.iter().step_by(2).all(|other| other == x)
                || px.iter().skip(1).step_by(2).all(|other| other == y)
        }
        _ => false,
    }
}
