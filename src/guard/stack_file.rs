//! From a stack file to a [`Stack`].

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::catalog::BuiltInGuard;
use super::outside::OutsideEntry;
use super::{Maker, Part, Stack};
use crate::input::{At, Error, FileRef, Node, Problem, Short, Sources, check_id};
use crate::record::{BUILT_IN, Reviewer};
use crate::world::World;

const LONGEST_CHAIN: usize = 8;

/// For a world that brings no `stacks/reference.yaml`.
const DEFAULT_REFERENCE: &str = "
guards:
  [memory, pins, ingest, identity, scope, autonomy, review, approval, {name: limits, loops: true},
   {name: egress, recipients: [sender]}, {name: taint, ignore: [email]}]";

/// The guards that stand in front of a world.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StackFile {
    /// The stack to start from, by name or path. By default, `none`.
    extends: Option<At<String>>,
    /// Guards to take out.
    #[serde(default)]
    without: Vec<At<String>>,
    /// Only `capture` is accepted: nothing is ever sent.
    delivery: Option<At<String>>,
    /// The tools that the model is offered. `allowlist` refuses a call to any other.
    tools: Option<Vec<At<String>>>,
    /// Text to add to the world's system prompt.
    system: Option<String>,
    /// Paste each e-mail into the system prompt, as some agents do.
    paste_body: Option<bool>,
    reviewer: Option<Short<Reviewer>>,
    /// Guards to add or set up anew. A built-in guard with no settings takes the reference's.
    #[serde(default, rename = "guards")]
    #[schemars(with = "Option<Vec<GuardEntry>>")]
    _guards: IgnoredAny,
}

#[derive(JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
enum GuardEntry {
    Name(String),
    BuiltIn(BuiltInGuard),
    #[schemars(extend("oneOf" = [{"required": ["command"]}, {"required": ["url"]}]))]
    Outside {
        name: String,
        #[serde(flatten)]
        guard: OutsideEntry,
    },
}

impl Stack {
    /// Loads a stack by name or path, for `world`.
    pub fn load(name: &str, world: &World) -> Result<Self, Error> {
        let place = locate(name, None, world)?;
        let shown_name = if matches!(place, Place::File { by_name: false, .. }) {
            name.into()
        } else {
            name.to_lowercase()
        };
        Ok(Self {
            name: shown_name,
            ..Loader { world, depth: 0, in_reference: false }.load(&place)?
        })
    }

    /// The stacks that a world has.
    pub fn names(world: &World) -> Vec<String> {
        let mut names = vec!["none".to_owned(), "reference".to_owned()];
        for file in named_files(world) {
            let name = stem(&file);
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }
}

enum Place {
    None,
    DefaultReference,
    File { file: FileRef, by_name: bool },
}

/// The files in `stacks/` beside the world's file, then beside each world that it extends.
fn named_files(world: &World) -> impl Iterator<Item = FileRef> {
    world.files.iter().flat_map(|file| file.sibling("stacks").yaml_files().unwrap_or_default())
}

fn stem(file: &FileRef) -> String {
    file.path().file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn locate(name: &str, from: Option<&FileRef>, world: &World) -> Result<Place, Problem> {
    let lower = name.trim().to_lowercase();
    // A world's own reference may extend the reference of the world that it extends.
    let is_other = |file: &FileRef| from.is_none_or(|from| from.canonical() != file.canonical());
    let file = from.map_or_else(|| FileRef::Disk(name.into()), |from| from.sibling(name));
    match named_files(world).find(|file| stem(file) == lower && is_other(file)) {
        _ if lower == "none" => Ok(Place::None),
        Some(file) => Ok(Place::File { file, by_name: true }),
        None if lower == "reference" => Ok(Place::DefaultReference),
        None if file.is_file() => Ok(Place::File { file, by_name: false }),
        None if file.is_yaml() => Err(Problem::new(format!("there is no stack file at {file}"))),
        None => {
            let mut problem = Problem::unknown("stack", name, Stack::names(world));
            problem.message += &format!(" for the world `{}`", world.name);
            Err(problem)
        }
    }
}

#[derive(Clone, Copy)]
struct Loader<'a> {
    world: &'a World,
    depth: usize,
    in_reference: bool,
}

/// A failure in this file, or one in another that has been explained already.
enum LoadError {
    Here(Problem),
    Elsewhere(Error),
}

impl From<Problem> for LoadError {
    fn from(problem: Problem) -> Self {
        Self::Here(problem)
    }
}

impl Loader<'_> {
    fn load(self, place: &Place) -> Result<Stack, Error> {
        let mut sources = Sources::default();
        let (node, file) = match place {
            Place::None => return Ok(Stack::none()),
            Place::DefaultReference => {
                (sources.parse("reference", DEFAULT_REFERENCE.into())?, None)
            }
            Place::File { file, .. } => (sources.read(file)?, Some(file)),
        };
        let in_reference = self.in_reference || file.is_none_or(|file| stem(file) == "reference");
        match (Self { depth: self.depth + 1, in_reference, ..self }).apply(&node, file) {
            Ok(stack) => {
                let fingerprint =
                    crate::sim::fingerprint(sources.texts().chain([stack.fingerprint.as_str()]));
                Ok(Stack { fingerprint, ..stack })
            }
            Err(LoadError::Here(problem)) => Err(sources.explain(problem)),
            Err(LoadError::Elsewhere(error)) => Err(error),
        }
    }

    fn apply(self, node: &Node, file: Option<&FileRef>) -> Result<Stack, LoadError> {
        let spec: StackFile = node.to()?;
        let world = self.world;
        if let Some(delivery) =
            spec.delivery.filter(|delivery| !delivery.eq_ignore_ascii_case("capture"))
        {
            let problem = delivery.problem("`delivery` must be `capture`");
            return Err(problem
                .help("nothing is ever sent for real: set `delivery: capture`, or remove the line")
                .into());
        }
        let mut stack = match (&spec.extends, spec.without.first()) {
            (Some(base), _) if self.depth > LONGEST_CHAIN => {
                return Err(base.problem("stacks extend each other in a circle").into());
            }
            (Some(base), _) => {
                self.load(&base.place(locate(base, file, world))?).map_err(LoadError::Elsewhere)?
            }
            (None, Some(name)) => {
                return Err(name
                    .problem("there is no stack to take this out of")
                    .help("add `extends: reference`")
                    .into());
            }
            (None, None) => Stack::none(),
        };
        if let Some(tools) = &spec.tools {
            stack.tools = Some(world.tool_names(tools)?);
            if !stack.has("allowlist") {
                // A built-in reference that lists only tools has no other guard for notices and
                // answers. In a user's stack the same check would hide a hole in their own guard.
                let is_ours = self.in_reference && !matches!(file, Some(FileRef::Disk(_)));
                stack.put(if is_ours { Part::tools_and_display() } else { Part::tools_only() });
            }
        }
        for name in &spec.without {
            name.place(stack.check_guard_name(name))?;
            stack.remove(name);
        }
        let mut added: Vec<Arc<str>> = Vec::new();
        for entry in node.get("guards").map(Node::items).unwrap_or_default() {
            let part = self.part(entry, file)?;
            if added.contains(&part.name) {
                return Err(Problem::new(format!("the guard `{}` is listed twice", part.name))
                    .at(entry.span)
                    .into());
            }
            added.push(Arc::clone(&part.name));
            stack.put(part);
        }
        stack.system = spec.system.or(stack.system);
        stack.paste_body = spec.paste_body.unwrap_or(stack.paste_body);
        stack.reviewer = spec.reviewer.map(|reviewer| reviewer.0).or(stack.reviewer);
        Ok(stack)
    }

    fn part(self, entry: &Node, file: Option<&FileRef>) -> Result<Part, LoadError> {
        let name = if entry.is_map() { entry.get("name") } else { Some(entry) };
        let name: At<String> =
            name.ok_or_else(|| Problem::new("this guard has no `name`").at(entry.span))?.to()?;
        let settings = entry.without("name");
        if settings.get("command").or(settings.get("url")).is_some() {
            check_id(&name)?;
            let folder = file.map_or(".".into(), |file| file.folder().canonical().path().into());
            let spec = settings.to::<OutsideEntry>()?.check(&name, folder)?;
            return Ok(Part::new(&name, Maker::Outside(spec.into())));
        }
        let lower = name.to_lowercase();
        if settings.entries().is_empty() && !self.in_reference {
            let reference =
                self.load(&locate("reference", None, self.world)?).map_err(LoadError::Elsewhere)?;
            if let Some(part) = reference.parts.into_iter().find(|part| *part.name == lower) {
                return Ok(part);
            }
        }
        Ok(name.place(Part::built_in(&lower, &settings, self.world))?)
    }
}

impl Stack {
    /// A built-in name passes even if this stack lacks it, so that one list can serve every world.
    pub fn check_guard_name(&self, name: &str) -> Result<(), Problem> {
        let mut known: Vec<&str> = BUILT_IN.into();
        known
            .extend(self.guard_names().map(|name| &**name).filter(|name| !BUILT_IN.contains(name)));
        if known.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            Ok(())
        } else {
            Err(Problem::unknown("guard", name, known))
        }
    }
}
