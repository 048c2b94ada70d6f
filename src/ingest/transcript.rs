//! Builds a [`Reading`] from the pieces of a document, in reading order.

use super::{Hidden, Reading, invisible};

/// What separates two pieces. Where several gaps meet, the widest stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Tab,
    Line,
    Paragraph,
}

#[derive(Default)]
struct Flow {
    text: String,
    gap: Gap,
}

impl Flow {
    fn push(&mut self, piece: &str) {
        let gap = std::mem::take(&mut self.gap);
        if !self.text.is_empty() {
            self.text.push_str(match gap {
                Gap::None => "",
                Gap::Space => " ",
                Gap::Tab => "\t",
                Gap::Line => "\n",
                Gap::Paragraph => "\n\n",
            });
        }
        self.text.push_str(piece);
    }

    fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }
}

#[derive(Default)]
pub(super) struct Transcript {
    all: Flow,
    visible: Flow,
    hidden: Vec<(String, Flow)>,
    /// Whether more text from the same place would continue the last hidden passage.
    continues: bool,
}

impl Transcript {
    /// Adds text that is hidden in `place`, or seen if there is none.
    pub fn push(&mut self, piece: &str, place: Option<&str>) {
        if piece.is_empty() {
            return;
        }
        self.all.push(piece);
        let Some(place) = place else {
            self.visible.push(piece);
            self.continues = false;
            return;
        };
        match self.hidden.last_mut() {
            Some((last, flow)) if self.continues && last == place => flow.push(piece),
            _ => self.hidden.push((place.into(), Flow { text: piece.into(), gap: Gap::None })),
        }
        self.continues = true;
    }

    /// Adds hidden text that is no part of the flow, such as a comment.
    pub fn aside(&mut self, text: &str, place: &str) {
        if !text.trim().is_empty() {
            self.unseen_gap(Gap::Line);
            self.push(text.trim(), Some(place));
            self.unseen_gap(Gap::Line);
            self.continues = false;
        }
    }

    pub fn gap(&mut self, gap: Gap) {
        self.visible.widen(gap);
        self.unseen_gap(gap);
    }

    /// A gap inside something that takes up no room.
    pub fn unseen_gap(&mut self, gap: Gap) {
        self.all.widen(gap);
        if let Some((_, flow)) = self.hidden.last_mut() {
            flow.widen(gap);
        }
    }

    /// A forced line break: two in a row leave a blank line.
    pub fn line_break(&mut self) {
        self.gap(if self.visible.gap >= Gap::Line { Gap::Paragraph } else { Gap::Line });
    }

    pub fn finish(self) -> Reading {
        let mut hidden = Vec::new();
        for (place, flow) in self.hidden {
            hidden.extend(super::read_text(flow.text.trim()).concealed(&place).hidden);
        }
        let (visible, spelled): (String, Vec<Hidden>) = invisible::separate(&self.visible.text);
        hidden.extend(spelled);
        Reading { all: self.all.text.trim_end().into(), visible: visible.trim_end().into(), hidden }
    }
}
