//! Judges each glyph of a page against what is painted under and over it.

use kurbo::{Point, Rect, Vec2};

use super::canvas::{Canvas, EM, Glyph, Shape, spell};
use crate::ingest::ReadError;
use crate::ingest::colour::{self, Color, WHITE};
use crate::ingest::limits::Budget;
use crate::ingest::transcript::{Gap, Transcript};

const LEAST_FONT_PT: f64 = 3.0;
/// Shapes are filed in horizontal bands, so that a glyph is compared only with those near it.
const BANDS: usize = 64;

pub(super) fn transcribe(
    canvas: Canvas,
    page: &str,
    transcript: &mut Transcript,
) -> Result<(), ReadError> {
    let Canvas { area, glyphs, shapes, replacements, budget, .. } = canvas;
    let mut painting = Painting::new(area, &shapes, budget)?;
    let mut previous = None;
    for glyph in &glyphs {
        transcript.gap(previous.replace(glyph).map_or(Gap::None, |last| gap_between(last, glyph)));
        let text = glyph.text.as_ref().map_or(char::REPLACEMENT_CHARACTER.into(), spell);
        if text.trim().is_empty() {
            transcript.gap(Gap::Space);
            continue;
        }
        painting.budget.unpack(text.len())?;
        let place = painting.hiding(glyph)?.map(|reason| format!("{page}, {reason}"));
        transcript.push(&text, place.as_deref());
    }
    for text in replacements {
        transcript.aside(&text, &format!("{page}, replacement text"));
    }
    Ok(())
}

impl Glyph {
    /// A point in the glyph's box, as fractions of its advance and of the em.
    fn at(&self, across: f64, up: f64) -> Point {
        self.transform * Point::new(self.advance * across, EM * up)
    }

    /// The em along the baseline and upwards, on the page.
    fn axes(&self) -> (Vec2, Vec2) {
        let [a, b, c, d, ..] = self.transform.as_coeffs();
        (Vec2::new(a, b) * EM, Vec2::new(c, d) * EM)
    }
}

/// A PDF holds positions, not spaces and lines.
fn gap_between(last: &Glyph, next: &Glyph) -> Gap {
    let (along, up) = last.axes();
    let step = next.at(0.0, 0.0) - last.at(1.0, 0.0);
    let ahead = step.dot(along) / along.hypot2();
    let aside = step.cross(along).abs() / along.hypot() / up.hypot().max(next.axes().1.hypot());
    if aside > 0.6 {
        Gap::Line
    } else if !(-2.0..=0.17).contains(&ahead) && ahead.is_finite() {
        Gap::Space
    } else {
        Gap::None
    }
}

struct Painting<'a> {
    area: Rect,
    shapes: &'a [Shape],
    bands: Vec<Vec<usize>>,
    budget: &'a mut Budget,
}

impl<'a> Painting<'a> {
    fn new(area: Rect, shapes: &'a [Shape], budget: &'a mut Budget) -> Result<Self, ReadError> {
        let mut painting = Painting { area, shapes, bands: vec![Vec::new(); BANDS], budget };
        for (index, shape) in shapes.iter().enumerate() {
            for band in painting.band(shape.bounds.y0)..=painting.band(shape.bounds.y1) {
                painting.budget.work(1)?;
                painting.bands[band].push(index);
            }
        }
        Ok(painting)
    }

    fn band(&self, y: f64) -> usize {
        ((y / self.area.height() * BANDS as f64) as usize).min(BANDS - 1)
    }

    /// Why the glyph is not seen, if it is not.
    fn hiding(&mut self, glyph: &Glyph) -> Result<Option<&'static str>, ReadError> {
        let centre = glyph.at(0.5, 0.3);
        let (along, up) = glyph.axes();
        let height = along.cross(up).abs() / along.hypot();
        if glyph.hidden_by.is_some() {
            return Ok(glyph.hidden_by);
        }
        if !height.is_finite() || height < LEAST_FONT_PT || along.hypot() < LEAST_FONT_PT / 2.0 {
            return Ok(Some("tiny text"));
        }
        if !self.area.contains(centre) {
            return Ok(Some("text off the page"));
        }
        if !glyph.clip.contains(centre) {
            return Ok(Some("text clipped away"));
        }
        let band = &self.bands[self.band(centre.y)];
        self.budget.work(1 + band.len() / 8)?;
        let mut behind = Some(WHITE);
        for &index in band {
            let shape = &self.shapes[index];
            // A rule or a strike-through is neither a background nor a cover.
            if !shape.bounds.contains(centre) || shape.bounds.size().min_side() < height * 0.3 {
                continue;
            }
            self.budget.work(shape.segments())?;
            if index < glyph.shapes_before {
                if shape.contains(centre) {
                    behind = paint_over(shape, behind);
                }
            } else if shape.is_opaque
                && [glyph.at(0.2, 0.1), glyph.at(0.8, 0.5)].iter().all(|&p| shape.contains(p))
            {
                return Ok(Some("text that is painted over"));
            }
        }
        let shows = |ink: Color| colour::is_legible(&ink, behind.as_ref());
        Ok(match glyph.ink {
            Some(ink) if shows(ink) || glyph.outline_ink.is_some_and(shows) => None,
            Some(ink) if ink.a < 0.5 => Some("transparent text"),
            Some(_) => Some("text in the colour of its background"),
            None => None,
        })
    }
}

/// The colour after the shape is painted, where `None` is unknown.
fn paint_over(shape: &Shape, behind: Option<Color>) -> Option<Color> {
    let behind = behind.or(shape.is_opaque.then_some(WHITE))?;
    Some(colour::over(&shape.colour?, &behind))
}
