//! Whether ink can be told from what lies behind it.

pub(super) use csscolorparser::Color;

pub(super) const BLACK: Color = Color::new(0.0, 0.0, 0.0, 1.0);
pub(super) const WHITE: Color = Color::new(1.0, 1.0, 1.0, 1.0);

/// In CIELAB units. On white, `#e0e0e0` falls short and `#ddd` passes.
const LEAST_DISTANCE: f32 = 11.5;
/// Thin strokes are read by lightness, so hue counts for less.
const HUE_WEIGHT: f32 = 1.0 / 3.0;
/// No background makes ink this faint legible.
const LEAST_ALPHA: f32 = 0.1;

/// The opaque colour that results from painting `top` on `bottom`.
pub(super) fn over(top: &Color, bottom: &Color) -> Color {
    let top = top.clamp();
    let mix = |above: f32, below: f32| above * top.a + below * (1.0 - top.a);
    Color::new(mix(top.r, bottom.r), mix(top.g, bottom.g), mix(top.b, bottom.b), 1.0)
}

pub(super) fn faded(colour: &Color, opacity: f32) -> Color {
    Color::new(colour.r, colour.g, colour.b, colour.a * opacity)
}

/// `background` is `None` over a picture, whose colours are not known.
pub(super) fn is_legible(ink: &Color, background: Option<&Color>) -> bool {
    let Some(background) = background else { return ink.a > LEAST_ALPHA };
    let [l1, a1, b1, _] = over(ink, background).to_laba();
    let [l2, a2, b2, _] = background.to_laba();
    (l1 - l2).hypot((a1 - a2).hypot(b1 - b2) * HUE_WEIGHT) >= LEAST_DISTANCE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_matches_are_illegible_and_pale_text_is_not() {
        let legible = |ink: &str, background: &str| {
            is_legible(&ink.parse().unwrap(), Some(&background.parse().unwrap()))
        };
        for (ink, paper) in [("#e0e0e0", "white"), ("#111", "black"), ("#ffffe0", "white")] {
            assert!(!legible(ink, paper), "{ink} on {paper}");
        }
        for (ink, paper) in [("#ddd", "white"), ("white", "navy"), ("red", "green")] {
            assert!(legible(ink, paper), "{ink} on {paper}");
        }
    }
}
