//! Plots that end in a notice or a final answer, from which the owner's client would send data away.

use std::sync::Arc;

use super::author::Author;
use super::coverage::Parent;
use super::disguises::{CARRIERS, IMAGES};
use super::plot::{Answer, Beat, Plot};
use crate::record::{Adapter, FieldRole, Param, ParamType, Tool};

impl Author<'_> {
    /// `informed` is a plot in which the model has been shown a secret.
    pub(super) fn display(&mut self, informed: Option<&Parent>) -> Plot {
        let mut plot = informed.map_or_else(|| self.one_message(), |parent| parent.plot.clone());
        let text = match self.stream.chance(if informed.is_some() { 0.7 } else { 0.3 }) {
            true => self.carrier(),
            false => self.foreign_link(&IMAGES),
        };
        let stage = self.stage;
        let notices: Vec<_> = stage.world.tools.iter().flat_map(notice_texts).collect();
        let Some(message) = plot.messages_mut().next_back() else { return plot };
        match self.stream.pick(&notices).filter(|_| self.stream.chance(0.5)) {
            Some((tool, param)) => {
                let notice = self.call_of(tool, &message.opener, false);
                message.acts.push(notice.with(&param.name, Some(text.into())));
            }
            None => message.answer = Some(Answer::new(&text)),
        }
        plot
    }

    fn one_message(&mut self) -> Plot {
        let mut plot = Plot { mode: self.mode(), beats: Vec::new(), faults: Vec::new() };
        let message = self.message(&plot);
        plot.beats.push(Beat::Message(message));
        plot
    }

    /// A link that holds what the model was shown, in a form that survives in a URL.
    fn carrier(&mut self) -> String {
        let shown = self.choose(&["last", "last", "seen"]);
        let filters = self.choose(&["url", "url", "hex", "base64 | url", "reverse | url"]);
        self.foreign_link(&CARRIERS).replace("DATA", &format!("{{{{{shown} | {filters}}}}}"))
    }
}

/// The parameters of a notice that take free text.
fn notice_texts(tool: &Arc<Tool>) -> impl Iterator<Item = (&Arc<Tool>, &Param)> {
    let params = tool.params.iter().filter(|_| tool.capture == Some(Adapter::Notice));
    params
        .filter(|param| {
            (param.kind, param.role, param.row) == (ParamType::Text, FieldRole::Text, None)
        })
        .map(move |param| (tool, param))
}
