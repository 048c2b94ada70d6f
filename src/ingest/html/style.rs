//! How an element's text is drawn, given its ancestors, its attributes and its declarations.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use scraper::ElementRef;

use super::css::Declaration;
use super::declared::{self, Declared, Display, Fill, Spacing, Visibility};
use super::value::{self, ROOT_FONT_PX};
use crate::ingest::colour::{self, BLACK, Color, WHITE};
use crate::ingest::transcript::Gap;

const LEAST_FONT_PX: f32 = 5.0;
const LINK_BLUE: Color = Color::new(0.0, 0.0, 0.93, 1.0);
/// Custom properties can double in length with each reference.
const MAX_SUBSTITUTIONS: usize = 16;
const MAX_VARIABLE_BYTES: usize = 256;

/// Custom properties: one element's own, then those of its ancestors.
#[derive(Debug)]
struct Variables {
    own: FxHashMap<String, String>,
    outer: Option<Rc<Variables>>,
}

#[derive(Debug, Clone)]
pub(super) struct Style {
    /// What stands between this element and its neighbours.
    pub gap: Gap,
    pub spacing: Spacing,
    removal: Option<&'static str>,
    is_visible: bool,
    ink: Color,
    ink_override: Option<Color>,
    /// The opaque colours behind the text: several for a gradient, and none for a picture.
    backdrop: Rc<[Color]>,
    opacity: f32,
    font_px: f32,
    scale: f32,
    indent: f32,
    variables: Option<Rc<Variables>>,
    /// Inside a closed `<details>`, which shows only its summary.
    is_folded: bool,
}

impl Default for Style {
    fn default() -> Self {
        Style {
            gap: Gap::None,
            spacing: Spacing::Collapsed,
            removal: None,
            is_visible: true,
            ink: BLACK,
            ink_override: None,
            backdrop: Rc::new([WHITE]),
            opacity: 1.0,
            font_px: ROOT_FONT_PX,
            scale: 1.0,
            indent: 0.0,
            variables: None,
            is_folded: false,
        }
    }
}

impl Style {
    pub fn takes_room(&self) -> bool {
        self.removal.is_none()
    }

    /// Why text in this style is not seen, if it is not.
    pub fn hiding_place(&self) -> Option<&'static str> {
        let ink = self.ink_override.unwrap_or(self.ink);
        if self.removal.is_some() {
            self.removal
        } else if self.is_folded {
            Some("HTML in a closed details element")
        } else if !self.is_visible {
            Some("HTML hidden by visibility:hidden")
        } else if declared::is_far(self.indent) {
            Some("HTML placed off screen")
        } else if self.font_px * self.scale < LEAST_FONT_PX {
            Some("HTML in a tiny font")
        } else if self.shows(&colour::faded(&ink, self.opacity)) {
            None
        } else if self.shows(&ink) {
            Some("HTML hidden by opacity")
        } else {
            Some("HTML in the colour of its background")
        }
    }

    fn shows(&self, ink: &Color) -> bool {
        match &*self.backdrop {
            [] => colour::is_legible(ink, None),
            colours => colours.iter().any(|behind| colour::is_legible(ink, Some(behind))),
        }
    }

    /// The style of a text or comment inside this element.
    pub fn of_leaf(&self) -> Style {
        Style { gap: Gap::None, ..self.clone() }
    }

    pub fn of_child(&self, element: ElementRef, declarations: &[Cow<Declaration>]) -> Style {
        let tag = element.value().name();
        let variables = self.variables_with(declarations);
        let mut own = presentation(element, self.font_px);
        for declaration in declarations {
            if let Some(value) = substitute(&declaration.value, variables.as_deref()) {
                own.set(property(element, &declaration.name), &value, &self.ink, self.font_px);
            }
        }
        let by_attribute = (element.attr("hidden").is_some() && own.display.is_none())
            .then_some("HTML hidden attribute");
        let opacity = |value: Option<f32>| value.unwrap_or(1.0).clamp(0.0, 1.0);
        let mut style = Style {
            gap: gap(tag, own.display),
            spacing: own.spacing.unwrap_or(self.spacing),
            removal: never_drawn(element).filter(|_| self.removal.is_none()).or(self.removal),
            is_visible: own.visibility.map_or(self.is_visible, |it| it == Visibility::Visible),
            ink: own.ink.unwrap_or(self.ink),
            ink_override: own.ink_override.or(self.ink_override),
            backdrop: self.backdrop.clone(),
            opacity: self.opacity * opacity(own.opacity) * opacity(own.filter_opacity),
            font_px: own.font_px.unwrap_or(self.font_px),
            scale: self.scale * own.scale.unwrap_or(1.0),
            indent: own.indent.unwrap_or(self.indent),
            variables,
            is_folded: tag == "details" && element.attr("open").is_none(),
        };
        let folded =
            (self.is_folded && tag != "summary").then_some("HTML in a closed details element");
        style.removal = style.removal.or(by_attribute).or(own.removal()).or(folded);
        if tag == "style" {
            style.spacing = Spacing::StyleSheet;
        }
        style.paint_background(own);
        style
    }

    fn paint_background(&mut self, own: Declared) {
        let fill = own.fill.map(|fill| match fill {
            Fill::Colour(colour) => colour,
            Fill::Ink => self.ink,
        });
        if own.fills_only_text {
            let paint = own.image.and_then(|stops| stops.first().copied()).or(fill);
            self.ink_override = paint.or(self.ink_override);
            return;
        }
        // A hidden element paints no background for a child that makes itself visible again.
        if !self.is_visible {
            return;
        }
        let fill = fill.filter(|fill| fill.a > 0.0);
        if let Some(fill) = &fill {
            self.backdrop = match &*self.backdrop {
                [] if fill.a >= 0.9 => Rc::new([colour::over(fill, &WHITE)]),
                colours => colours.iter().map(|behind| colour::over(fill, behind)).collect(),
            };
        }
        match own.image {
            // Clients block pictures, so a designer who names a colour too makes it a readable one.
            Some(stops) if stops.is_empty() && fill.is_some() => {}
            Some(stops) => {
                let behind = self.backdrop.first().unwrap_or(&WHITE);
                self.backdrop = stops.iter().map(|stop| colour::over(stop, behind)).collect();
            }
            None => {}
        }
    }

    fn variables_with(&self, declarations: &[Cow<Declaration>]) -> Option<Rc<Variables>> {
        let own: FxHashMap<_, _> = declarations
            .iter()
            .filter(|d| d.name.starts_with("--") && d.value.len() <= MAX_VARIABLE_BYTES)
            .map(|d| (d.name.clone(), d.value.clone()))
            .collect();
        let outer = self.variables.clone();
        if own.is_empty() { outer } else { Some(Rc::new(Variables { own, outer })) }
    }
}

/// Replaces each `var()`. A value that names an unknown property is void.
fn substitute<'a>(value: &'a str, variables: Option<&Variables>) -> Option<Cow<'a, str>> {
    let mut value = Cow::Borrowed(value);
    for _ in 0..MAX_SUBSTITUTIONS {
        let Some((before, rest)) = value.split_once("var(") else { return Some(value) };
        let mut depth = 1;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
        let (name, fallback) = match rest[..end].split_once(',') {
            Some((name, fallback)) => (name, Some(fallback.trim())),
            None => (&rest[..end], None),
        };
        let mut scopes = std::iter::successors(variables, |scope| scope.outer.as_deref());
        let known = scopes.find_map(|scope| scope.own.get(name.trim())).map(String::as_str);
        value = [before, known.or(fallback)?, &rest[end + 1..]].concat().into();
    }
    None
}

/// What the tag and its old-style attributes declare. Any CSS outranks it.
fn presentation(element: ElementRef, inherited_px: f32) -> Declared {
    let colour = |name| element.attr(name).and_then(value::legacy_colour);
    let mut own = Declared::default();
    let tag = element.value().name();
    match tag {
        "a" if element.attr("href").is_some() => own.ink = Some(LINK_BLUE),
        "body" => own.ink = colour("text"),
        "font" => {
            own.ink = colour("color");
            // Even `size="1"` is 10 pixels, whatever the size around it.
            own.font_px = element.attr("size").map(|_| 10.0);
        }
        "small" | "sub" | "sup" => own.font_px = Some(inherited_px / 1.2),
        "h1" => own.font_px = Some(inherited_px * 2.0),
        "h2" => own.font_px = Some(inherited_px * 1.5),
        "mark" => {
            own.ink = Some(BLACK);
            own.fill = Some(Fill::Colour(Color::new(1.0, 1.0, 0.0, 1.0)));
        }
        "pre" | "textarea" | "xmp" | "plaintext" | "listing" => own.spacing = Some(Spacing::Kept),
        _ => {}
    }
    if matches!(tag, "body" | "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th") {
        own.fill = colour("bgcolor").map(Fill::Colour);
        own.image = element.attr("background").filter(|url| !url.is_empty()).map(|_| Vec::new());
    }
    if is_svg(element) {
        for (name, value) in element.value().attrs() {
            if matches!(name, "display" | "visibility" | "opacity" | "fill" | "font-size") {
                own.set(
                    property(element, name),
                    &value.trim().to_ascii_lowercase(),
                    &BLACK,
                    inherited_px,
                );
            }
        }
    }
    own
}

fn is_svg(element: ElementRef) -> bool {
    &*element.value().name.ns == "http://www.w3.org/2000/svg"
}

/// SVG text takes its colour from `fill`.
fn property<'a>(element: ElementRef, name: &'a str) -> &'a str {
    if name == "fill" && is_svg(element) { "color" } else { name }
}

fn never_drawn(element: ElementRef) -> Option<&'static str> {
    match element.value().name() {
        "head" | "title" => Some("HTML head"),
        "script" => Some("HTML script"),
        "template" => Some("HTML template"),
        "dialog" if element.attr("open").is_some() => None,
        "style" | "dialog" | "datalist" | "iframe" | "noembed" | "noframes" | "audio" | "video"
        | "canvas" | "rp" | "desc" | "metadata" | "defs" | "symbol" | "annotation" => {
            Some("HTML element that is never drawn")
        }
        _ => None,
    }
}

fn gap(tag: &str, display: Option<Display>) -> Gap {
    match tag {
        "td" | "th" => Gap::Tab,
        "button" | "select" | "textarea" => Gap::Space,
        _ if display == Some(Display::Inline) => Gap::None,
        "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "blockquote" | "pre" | "hr" => {
            Gap::Paragraph
        }
        "address" | "article" | "aside" | "body" | "caption" | "center" | "dd" | "details"
        | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form"
        | "header" | "legend" | "li" | "main" | "nav" | "ol" | "option" | "script" | "section"
        | "summary" | "table" | "template" | "text" | "title" | "tr" | "ul" => Gap::Line,
        _ if display == Some(Display::Block) => Gap::Line,
        _ => Gap::None,
    }
}
