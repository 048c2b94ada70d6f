//! A YAML document as a tree that remembers where everything was written.
//!
//! Scalars stay as written until a type asks for them, so `off` and `+15550100` are never mangled.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_saphyr::granit_parser::{self as yaml, Event, ScalarStyle};

use super::{Problem, Span};

const DEEPEST: usize = 64;
/// What aliases may add to a document once expanded, in bytes and nodes.
const LARGEST_EXPANSION: usize = 16 << 20;
const WEIGHT_OF_A_NODE: usize = 32;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub span: Span,
    pub(super) content: Arc<Content>,
    weight: usize,
    depth: usize,
}

#[derive(Debug)]
pub(super) enum Content {
    Scalar { text: String, quoted: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// Parses one document. Spans are counted from `base`.
    pub(super) fn parse(text: &str, base: u32) -> Result<Self, Problem> {
        let mut builder = Builder { text, base, anchors: HashMap::new(), expansion: 0 };
        let mut events = yaml::Parser::new_from_str(text);
        let mut documents = Vec::new();
        while let Some(node) = builder.next_node(&mut events, 0)? {
            documents.extend((!node.is_null()).then_some(node));
        }
        match &documents[..] {
            [document] => Ok(document.clone()),
            [] => Err(Problem::new("the file is empty")),
            [_, second, ..] => Err(Problem::new("a second YAML document starts here")
                .help("put each document in a file of its own")
                .at(second.span)),
        }
    }

    fn new(span: Span, content: Content) -> Self {
        let (weight, depth) = match &content {
            Content::Scalar { text, .. } => (text.len(), 0),
            Content::List(items) => measure(items.iter()),
            Content::Map(entries) => measure(entries.iter().flat_map(|(key, value)| [key, value])),
        };
        Self {
            span,
            content: Arc::new(content),
            weight: weight + WEIGHT_OF_A_NODE,
            depth: depth + 1,
        }
    }

    pub fn to<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        T::deserialize(self).map_err(|problem| problem.at(self.span))
    }

    pub fn text(&self) -> Option<&str> {
        match &*self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(&*self.content, Content::Scalar { text, quoted: false }
            if matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn is_map(&self) -> bool {
        matches!(&*self.content, Content::Map(_))
    }

    pub fn entries(&self) -> &[(Self, Self)] {
        match &*self.content {
            Content::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The items of a list. Anything else stands for a list of one.
    pub fn items(&self) -> &[Self] {
        match &*self.content {
            Content::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// This map less one key. Anything else gives an empty map.
    #[must_use]
    pub fn without(&self, key: &str) -> Self {
        let is_kept = |(name, _): &&(Self, Self)| {
            !name.text().is_some_and(|name| name.eq_ignore_ascii_case(key))
        };
        Self::new(self.span, Content::Map(self.entries().iter().filter(is_kept).cloned().collect()))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let is_key = |node: &Self| node.text().is_some_and(|text| text.eq_ignore_ascii_case(key));
        self.entries().iter().find(|(name, _)| is_key(name)).map(|(_, value)| value)
    }

    /// Lays `self` over `base`: maps merge key by key, the lists under the key `appended` are
    /// joined, and anything else is replaced.
    #[must_use]
    pub fn over(&self, base: &Self, appended: &str) -> Self {
        if !self.is_map() || !base.is_map() {
            return self.clone();
        }
        let mut entries = base.entries().to_vec();
        for (key, value) in self.entries() {
            let Some((_, old)) = entries.iter_mut().find(|(name, _)| name.text() == key.text())
            else {
                entries.push((key.clone(), value.clone()));
                continue;
            };
            *old = match (&*old.content, &*value.content) {
                (Content::List(first), Content::List(second)) if key.text() == Some(appended) => {
                    Self::new(value.span, Content::List([&first[..], second].concat()))
                }
                _ => value.over(old, appended),
            };
        }
        Self::new(self.span, Content::Map(entries))
    }
}

fn measure<'a>(nodes: impl Iterator<Item = &'a Node>) -> (usize, usize) {
    nodes.fold((0, 0), |(weight, depth), node| (weight + node.weight, depth.max(node.depth)))
}

struct Builder<'t> {
    text: &'t str,
    base: u32,
    anchors: HashMap<usize, Node>,
    expansion: usize,
}

type Events<'a> = yaml::Parser<'a, yaml::StrInput<'a>>;

impl Builder<'_> {
    /// The next node, or none at the end of the enclosing list, map or stream.
    fn next_node(
        &mut self,
        events: &mut Events<'_>,
        depth: usize,
    ) -> Result<Option<Node>, Problem> {
        while let Some(event) = events.next() {
            let (event, span) = event.map_err(|error| self.syntax_error(&error))?;
            let span = self.span(&span.start, &span.end);
            if depth > DEEPEST {
                return Err(too_deep(span));
            }
            let (anchor, node) = match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    let quoted = !matches!(style, ScalarStyle::Plain { .. }) || tag.is_some();
                    (anchor_id, Node::new(span, Content::Scalar { text: value.into(), quoted }))
                }
                Event::SequenceStart { anchor_id, .. } => {
                    let items = self.children(events, depth)?;
                    (anchor_id, Node::new(reaching(span, items.last()), Content::List(items)))
                }
                Event::MappingStart { anchor_id, .. } => {
                    let children = self.children(events, depth)?;
                    (anchor_id, Node::new(reaching(span, children.last()), map_of(&children)?))
                }
                Event::Alias { anchor_id, .. } => (0, self.expand(anchor_id, span, depth)?),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. } => {
                    break;
                }
                _ => continue,
            };
            if anchor != 0 {
                self.anchors.insert(anchor, node.clone());
            }
            return Ok(Some(node));
        }
        Ok(None)
    }

    fn children(&mut self, events: &mut Events<'_>, depth: usize) -> Result<Vec<Node>, Problem> {
        std::iter::from_fn(|| self.next_node(events, depth + 1).transpose()).collect()
    }

    fn expand(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node, Problem> {
        let node = self.anchors.get(&anchor);
        let node = node.ok_or_else(|| Problem::new("this alias refers to itself").at(span))?;
        self.expansion += node.weight;
        if self.expansion > LARGEST_EXPANSION {
            let limit = LARGEST_EXPANSION >> 20;
            return Err(
                Problem::new(format!("YAML aliases expand past the limit of {limit} MiB")).at(span)
            );
        }
        if depth + node.depth > DEEPEST {
            return Err(too_deep(span));
        }
        Ok(node.clone())
    }

    fn span(&self, start: &yaml::Marker, end: &yaml::Marker) -> Span {
        let offset = |marker: &yaml::Marker| {
            self.base + marker.byte_offset().unwrap_or(marker.index()) as u32
        };
        Span { start: offset(start), end: offset(end) }
    }

    fn syntax_error(&self, error: &yaml::ScanError) -> Problem {
        let problem = Problem::new(format!("invalid YAML: {}", error.info()));
        let span = self.span(error.marker(), error.marker());
        let blamed = self.text.floor_char_boundary((span.start - self.base) as usize);
        // These come from pasting, and the parser notices them only some lines away.
        let culprits = [
            (
                self.text[blamed..]
                    .find('\t')
                    .map(|at| blamed + at)
                    .filter(|_| error.info().contains("tab")),
                "indent with spaces, not tabs",
            ),
            (
                self.text.trim_start().starts_with("```").then_some(0),
                "remove the Markdown fence around the file",
            ),
            (
                self.text.find(":\u{a0}"),
                "a no-break space follows this colon; type an ordinary space",
            ),
            (
                self.text.find("\n\u{a0}").map(|at| at + 1),
                "this line is indented with no-break spaces; type ordinary ones",
            ),
        ];
        match culprits.into_iter().find_map(|(at, help)| Some((self.base + at? as u32, help))) {
            Some((start, help)) => problem.help(help).at(Span { start, end: start }),
            None => problem
                .help(
                    "check the indentation, and quote text that holds `: ` or starts with a symbol",
                )
                .at(span),
        }
    }
}

fn too_deep(span: Span) -> Problem {
    Problem::new(format!("YAML is nested past the limit of {DEEPEST} levels")).at(span)
}

fn reaching(span: Span, last: Option<&Node>) -> Span {
    Span { start: span.start, end: last.map_or(span.end, |last| last.span.end.max(span.end)) }
}

/// Pairs keys with values, applies `<<` merges and refuses a key that stands twice.
fn map_of(children: &[Node]) -> Result<Content, Problem> {
    let mut entries = Vec::with_capacity(children.len() / 2);
    let mut merged = Vec::new();
    let mut seen = HashSet::new();
    for [key, value] in children.as_chunks().0 {
        let Some(name) = key.text() else {
            return Err(Problem::new("a key must be plain text")
                .help("text that starts with `{{` needs quotes around it")
                .at(key.span));
        };
        match &*value.content {
            Content::List(maps) if name == "<<" => merged.extend(maps),
            _ if name == "<<" => merged.push(value),
            _ if seen.insert(name) => entries.push((key.clone(), value.clone())),
            _ => return Err(Problem::new(format!("the key `{name}` is given twice")).at(key.span)),
        }
    }
    for map in merged {
        if !map.is_map() {
            return Err(Problem::new("only a map can be merged with `<<`").at(map.span));
        }
        let new = map
            .entries()
            .iter()
            .filter(|(key, _)| key.text().is_some_and(|name| seen.insert(name)));
        entries.extend(new.cloned());
    }
    Ok(Content::Map(entries))
}
