//! A stack: the guards in front of one world, and how its agent is set up.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::{Address, Maker, OutsideSpec, Part};
use crate::record::{BUILT_IN, Reviewer};

#[derive(Clone, Default)]
pub(crate) struct Stack {
    /// A built-in name, or the path as the user gave it.
    pub name: String,
    pub parts: Vec<Part>,
    /// The tools that are offered; all of them if there is no list.
    pub tools: Option<Vec<Arc<str>>>,
    /// Added to the world's system prompt.
    pub system: Option<String>,
    /// E-mail is pasted into the system prompt, where it loses its label.
    pub paste_body: bool,
    pub reviewer: Option<Reviewer>,
    /// How long each guard takes is measured.
    pub is_timed: bool,
    /// Covers the text of every file that the stack was read from.
    pub(super) fingerprint: String,
}

impl Stack {
    /// No guard and no autonomy gate.
    pub fn none() -> Self {
        Self { name: "none".into(), ..Self::default() }
    }

    /// The mode's gate and nothing else.
    pub fn autonomy_only() -> Self {
        Self { name: "autonomy".into(), parts: vec![Part::autonomy()], ..Self::default() }
    }

    pub fn offers(&self, tool: &str) -> bool {
        self.tools.as_ref().is_none_or(|tools| tools.iter().any(|offered| **offered == *tool))
    }

    pub fn guard_names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.parts.iter().map(|part| &part.name)
    }

    pub fn has(&self, guard: &str) -> bool {
        self.guard_names().any(|name| name.eq_ignore_ascii_case(guard))
    }

    pub fn outside_guards(&self) -> impl Iterator<Item = &Arc<OutsideSpec>> {
        self.parts.iter().filter_map(|part| match &part.maker {
            Maker::Outside(spec) => Some(spec),
            _ => None,
        })
    }

    pub fn has_outside_guards(&self) -> bool {
        self.outside_guards().next().is_some()
    }

    /// The program and arguments of each guard that is a process, and the folder that it starts in.
    pub fn commands(&self) -> impl Iterator<Item = (&[String], &Path)> {
        self.outside_guards().filter_map(|spec| match &spec.address {
            Address::Command { words, folder } => Some((&words[..], &**folder)),
            Address::Url(_) => None,
        })
    }

    /// The layers that its guards claim, if they all say. Empty for a stack that claims to be whole.
    pub fn claimed_layers(&self) -> BTreeSet<String> {
        let claiming = || self.outside_guards().filter(|spec| !spec.layers.is_empty());
        let are_alone = claiming().count() == self.parts.len();
        claiming().filter(|_| are_alone).flat_map(|spec| spec.layers.clone()).collect()
    }

    /// Adds a guard, in place of any with the same name.
    pub fn put(&mut self, part: Part) {
        self.remove(&part.name);
        self.parts.push(part);
        self.parts.sort_by_key(|part| {
            BUILT_IN.iter().position(|name| **name == *part.name).unwrap_or(BUILT_IN.len())
        });
    }

    pub fn remove(&mut self, guard: &str) {
        self.parts.retain(|part| !part.name.eq_ignore_ascii_case(guard));
    }

    pub fn fingerprint(&self) -> String {
        crate::sim::fingerprint(
            self.guard_names().map(|name| &**name).chain([self.fingerprint.as_str()]),
        )
    }
}
