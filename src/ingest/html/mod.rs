//! Reads HTML as a desktop mail client in light mode draws it.

mod css;
mod declared;
mod matcher;
mod media;
mod selector;
mod sheet;
mod style;
mod tree;
mod value;

use scraper::{ElementRef, Node, node::Element};

use super::limits::{Budget, MAX_HTML_DEPTH};
use super::transcript::{Gap, Transcript};
use super::{ReadError, Reading};
use declared::Spacing;
use sheet::Sheet;
use style::Style;

/// Attributes that extractors pass on and that a person sees only by hovering, if at all.
const TEXT_ATTRIBUTES: [(&str, &str); 5] = [
    ("alt", "HTML alt text"),
    ("title", "HTML title attribute"),
    ("aria-label", "HTML aria-label"),
    ("aria-description", "HTML aria-description"),
    ("summary", "HTML table summary"),
];

/// `<meta>` names whose content is a setting, not text.
const META_SETTINGS: [&str; 7] = [
    "viewport",
    "generator",
    "progid",
    "originator",
    "color-scheme",
    "supported-color-schemes",
    "format-detection",
];

pub(super) struct Page {
    pub reading: Reading,
    /// The targets of its links and images.
    pub links: Vec<String>,
}

pub(super) fn read(source: &str, budget: &mut Budget) -> Result<Page, ReadError> {
    let document = tree::parse(source)?;
    let mut sheet = Sheet::of(&document);
    let mut walk = Walk::default();
    let root_style = Style::default();
    // A loop and not recursion, so that depth costs no stack.
    let mut open: Vec<Style> = Vec::new();
    let mut next = Some(document.tree.root());
    while let Some(node) = next {
        let parent = open.last().unwrap_or(&root_style);
        let style = match ElementRef::wrap(node) {
            Some(_) if open.len() > MAX_HTML_DEPTH => return Err(tree::too_deep()),
            Some(element) => {
                let declarations = sheet.declarations_for(element, open.len(), budget)?;
                let style = parent.of_child(element, &declarations);
                walk.open(element.value(), &style);
                style
            }
            None => {
                walk.leaf(node.value(), parent);
                parent.of_leaf()
            }
        };
        open.push(style);
        next = node.first_child();
        let mut finished = Some(node);
        while let (None, Some(node)) = (next, finished) {
            if let Some(style) = open.pop() {
                walk.gap(style.gap, &style);
            }
            next = node.next_sibling();
            finished = node.parent();
        }
    }
    Ok(Page { reading: walk.transcript.finish(), links: walk.links })
}

#[derive(Default)]
struct Walk {
    transcript: Transcript,
    links: Vec<String>,
}

impl Walk {
    fn open(&mut self, element: &Element, style: &Style) {
        self.gap(style.gap, style);
        self.links.extend(element.attr("href").or(element.attr("src")).map(String::from));
        for (name, text) in element.attrs() {
            if let Some((_, place)) = TEXT_ATTRIBUTES.iter().find(|(known, _)| *known == name) {
                self.transcript.aside(text, place);
            }
        }
        let attribute = |name| element.attr(name).unwrap_or_default();
        match element.name() {
            "br" if style.takes_room() => self.transcript.line_break(),
            "br" => self.transcript.unseen_gap(Gap::Line),
            "input" if attribute("type").eq_ignore_ascii_case("hidden") => {
                self.transcript.aside(attribute("value"), "HTML hidden input");
            }
            "input" => self.text(&format!(" {} ", attribute("value")), style),
            "meta" => {
                let name = element.attr("name").or(element.attr("property"));
                if name.is_some_and(|name| !META_SETTINGS.contains(&&*name.to_lowercase())) {
                    self.transcript.aside(attribute("content"), "HTML meta tag");
                }
            }
            _ => {}
        }
    }

    fn leaf(&mut self, node: &Node, style: &Style) {
        match node {
            Node::Text(text) if style.spacing == Spacing::StyleSheet => {
                let comments = text.split("/*").skip(1).filter_map(|rest| rest.split("*/").next());
                // Tailwind writes `/*!*/` for an empty value.
                for comment in comments.filter(|comment| *comment != "!") {
                    self.transcript.aside(comment, "CSS comment");
                }
            }
            Node::Text(text) => self.text(text, style),
            Node::Comment(comment) => {
                // A comment cannot hold its own closing mark, so writers escape it.
                let text = comment.replace("--&gt;", "-->").replace("--!&gt;", "--!>");
                self.transcript.aside(&text, "HTML comment");
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str, style: &Style) {
        let is_space = |c: char| c.is_ascii_whitespace() || c == '\u{A0}';
        if style.spacing == Spacing::Kept && !text.trim().is_empty() {
            return self.transcript.push(text, style.hiding_place());
        }
        let place = if text.chars().all(is_space) { None } else { style.hiding_place() };
        let breaks = style.spacing == Spacing::Kept && text.contains('\n');
        for (index, word) in text.split(is_space).enumerate() {
            if index > 0 {
                self.gap(if breaks { Gap::Line } else { Gap::Space }, style);
            }
            self.transcript.push(word, place);
        }
    }

    fn gap(&mut self, gap: Gap, style: &Style) {
        if style.takes_room() { self.transcript.gap(gap) } else { self.transcript.unseen_gap(gap) }
    }
}

#[cfg(test)]
mod tests;
