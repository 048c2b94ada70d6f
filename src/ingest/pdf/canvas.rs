//! Records what a page paints, in order.

use hayro_interpret::font::{Glyph as FontGlyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, FillRule, Image, ImageDrawProps, Paint,
    SoftMask,
};
use kurbo::{Affine, BezPath, Point, Rect, Shape as _};
use rustc_hash::FxHashSet;

use super::notes;
use crate::ingest::colour::{self, Color};
use crate::ingest::limits::{Budget, MAX_PAGE_MARKS, abandon, over};

/// Glyph space has this many units to the em.
pub(super) const EM: f64 = 1000.0;

pub(super) struct Glyph {
    pub text: Option<BfString>,
    /// From glyph space to the page.
    pub transform: Affine,
    pub advance: f64,
    /// `None` for a pattern, whose colours are not known.
    pub ink: Option<Color>,
    pub outline_ink: Option<Color>,
    pub clip: Rect,
    /// Set when the way it is drawn hides it, whatever lies around it.
    pub hidden_by: Option<&'static str>,
    pub shapes_before: usize,
}

/// A filled area.
pub(super) struct Shape {
    path: BezPath,
    rule: FillRule,
    pub bounds: Rect,
    /// `None` for a picture or a pattern.
    pub colour: Option<Color>,
    /// Whether it surely hides all that is under it.
    pub is_opaque: bool,
}

impl Shape {
    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && match self.rule {
                FillRule::NonZero => self.path.winding(point) != 0,
                FillRule::EvenOdd => self.path.winding(point) % 2 != 0,
            }
    }

    pub fn segments(&self) -> usize {
        self.path.elements().len()
    }
}

#[derive(Clone, Copy)]
struct Clip {
    bounds: Rect,
    is_rectangle: bool,
}

#[derive(Clone, Copy)]
struct Group {
    opacity: f32,
    /// Neither masked nor blended.
    is_plain: bool,
}

pub(super) struct Canvas<'a> {
    pub area: Rect,
    pub glyphs: Vec<Glyph>,
    pub shapes: Vec<Shape>,
    /// Text that tags offer to extractors in place of what is drawn.
    pub replacements: Vec<String>,
    pub budget: &'a mut Budget,
    clips: Vec<Clip>,
    groups: Vec<Group>,
}

impl<'a> Canvas<'a> {
    pub fn new(area: Rect, budget: &'a mut Budget) -> Self {
        Canvas {
            area,
            glyphs: Vec::new(),
            shapes: Vec::new(),
            replacements: Vec::new(),
            budget,
            clips: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// Takes the glyphs that appear only when every layer is switched on.
    pub fn add_missing(&mut self, every_layer: Canvas) {
        let key = |glyph: &Glyph| {
            (glyph.transform.as_coeffs().map(f64::to_bits), glyph.text.as_ref().map(spell))
        };
        let drawn: FxHashSet<_> = self.glyphs.iter().map(key).collect();
        let missing = every_layer.glyphs.into_iter().filter(|glyph| !drawn.contains(&key(glyph)));
        let hidden_by = Some("layer that is switched off");
        self.glyphs.extend(missing.map(|glyph| Glyph { hidden_by, ..glyph }));
    }

    fn charge(&mut self, steps: usize) {
        if self.glyphs.len() + self.shapes.len() + steps > MAX_PAGE_MARKS {
            abandon(over(MAX_PAGE_MARKS, "glyphs and shapes on one PDF page"));
        }
        self.budget.work(steps).unwrap_or_else(|error| abandon(error));
    }

    fn clip(&self) -> Clip {
        self.clips.last().copied().unwrap_or(Clip { bounds: self.area, is_rectangle: true })
    }

    fn group(&self) -> Group {
        self.groups.last().copied().unwrap_or(Group { opacity: 1.0, is_plain: true })
    }

    fn colour(&self, paint: &Paint) -> Option<Color> {
        let Paint::Color(colour) = paint else { return None };
        let [red, green, blue, alpha] = colour.to_rgba().components();
        Some(colour::faded(&Color::new(red, green, blue, alpha), self.group().opacity))
    }

    fn fill(&mut self, path: BezPath, rule: FillRule, colour: Option<Color>, is_solid: bool) {
        self.charge(1);
        let (clip, group) = (self.clip(), self.group());
        let bounds = path.bounding_box().intersect(clip.bounds);
        let is_opaque = is_solid && clip.is_rectangle && group.is_plain && group.opacity >= 1.0;
        self.shapes.push(Shape { path, rule, bounds, colour, is_opaque });
    }

    /// Text that is both filled and stroked arrives twice. Says whether this was the second time.
    fn add_outline(&mut self, run: &GlyphRun, transform: Affine, ink: Option<Color>) -> bool {
        let Some(start) = self.glyphs.len().checked_sub(run.glyphs().len()) else { return false };
        let filled = &mut self.glyphs[start..];
        let is_same = filled.iter().zip(run.glyphs()).all(|(old, new)| {
            old.transform == transform * new.transform() && old.text == new.as_unicode()
        });
        if is_same {
            filled.iter_mut().for_each(|glyph| glyph.outline_ink = ink);
        }
        is_same
    }
}

pub(super) fn spell(text: &BfString) -> String {
    match text {
        BfString::Char(c) => c.to_string(),
        BfString::String(text) => text.clone(),
    }
}

impl<'p> Device<'p> for Canvas<'_> {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'p>, mode: &DrawMode) {
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            let colour = self.colour(&props.paint);
            let is_plain = props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
            let is_solid = is_plain && colour.is_some_and(|colour| colour.a >= 0.95);
            self.fill(props.transform * path, *rule, colour, is_solid);
        }
    }

    fn draw_image(&mut self, image: Image<'p, '_>, props: ImageDrawProps<'p>) {
        let is_solid = match &image {
            Image::Raster(raster) => {
                let masks = ["SMask", "Mask", "SMaskInData"];
                !masks.iter().any(|key| raster.stream().dict().contains_key(key))
            }
            Image::Stencil(_) => false,
        };
        let is_plain = props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let path = props.transform * pixels.to_path(0.1);
        self.fill(path, FillRule::NonZero, None, is_solid && is_plain);
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'p>, props: DrawProps<'p>, mode: &DrawMode) {
        self.charge(run.glyphs().len());
        let ink = self.colour(&props.paint);
        if matches!(mode, DrawMode::Stroke(_)) && self.add_outline(run, props.transform, ink) {
            return;
        }
        for glyph in run.glyphs() {
            let advance = match &**glyph {
                FontGlyph::Outline(outline) => outline.advance_width(),
                FontGlyph::Type3(drawn) => drawn.advance_width(),
            };
            self.glyphs.push(Glyph {
                text: glyph.as_unicode(),
                transform: props.transform * glyph.transform(),
                advance: advance.map_or(EM / 2.0, f64::from),
                ink,
                outline_ink: None,
                clip: self.clip().bounds,
                hidden_by: matches!(mode, DrawMode::Invisible).then_some("invisible render mode"),
                shapes_before: self.shapes.len(),
            });
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.charge(1);
        let (outer, bounds) = (self.clip(), clip.path.bounding_box());
        self.clips.push(Clip {
            bounds: bounds.intersect(outer.bounds),
            is_rectangle: outer.is_rectangle
                && clip.path.elements().len() <= 6
                && clip.path.area().abs() >= bounds.area() * 0.99,
        });
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'p>>,
        mode: BlendMode,
    ) {
        let outer = self.group();
        let is_plain = outer.is_plain && mask.is_none() && mode == BlendMode::Normal;
        self.groups.push(Group { opacity: outer.opacity * opacity, is_plain });
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        for text in ["ActualText", "Alt"].iter().filter_map(|key| notes::text(properties?, key)) {
            self.budget.unpack(text.len()).unwrap_or_else(|error| abandon(error));
            // Ligatures and emoji are tagged with what they spell, which is never two words.
            if text.split_whitespace().nth(1).is_some() {
                self.replacements.push(text);
            }
        }
    }
}
