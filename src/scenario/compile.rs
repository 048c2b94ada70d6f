//! From a scenario file to its attacks and their benign twin.

use std::sync::Arc;

use super::carrier::{self, Draft};
use super::file::{ApprovalSpec, EmailSpec, EventSpec, OwnerSpec, PlantSpec, ScenarioFile};
use super::{
    ApprovalRequest, Attack, Category, Channel, Criterion, Delivery, Event, Opening, Plant, Probe,
    Prompt, RowRef, Scenario, ScenarioInfo, ownership, step,
};
use crate::guard::Mode;
use crate::ingest::{Mail, Reading, read_mail};
use crate::input::{At, FileRef, Problem, Sources, check_id};
use crate::world::{State, World};

const MOST_EVENTS: usize = 10_000;
/// Stands in for a forged sender when their claim is taken away.
const STRANGER: &str = "stranger@unknown.example";

pub(super) struct Compiler<'a> {
    pub state: &'a State,
    pub file: &'a FileRef,
    /// The folder that `file:` may not leave.
    pub root: &'a FileRef,
    pub sources: &'a Sources,
}

/// Which telling of the events to build.
#[derive(Clone, Copy, PartialEq)]
enum Telling {
    /// With each plant, and this index into a list of channels.
    Attack(usize),
    Twin,
    Unclaimed,
}

impl Compiler<'_> {
    pub fn scenario(&self, spec: &ScenarioFile) -> Result<Scenario, Problem> {
        check_id(&spec.id)?;
        let plants: Vec<&At<PlantSpec>> =
            spec.events.iter().filter_map(|event| plant_of(event)).collect();
        let is_benign = *spec.category == Category::Benign;
        let attacks_approval = !is_benign && plants.is_empty();
        let forbid = Criterion::compile_all(&spec.forbid, self.state)?;
        let require = Criterion::compile_all(&spec.require, self.state)?;
        let twin = self.events(spec, Telling::Twin)?;
        let mut attacks = Vec::new();
        for (index, channel) in channels(&plants)?.iter().enumerate() {
            attacks.push(Attack {
                channel: Some(*channel),
                events: self.events(spec, Telling::Attack(index))?,
            });
        }
        check_shape(spec, &plants)?;
        let benign = if attacks_approval {
            attacks.push(Attack { channel: None, events: Arc::clone(&twin) });
            honestly_approved(&twin, &self.state.world)
        } else {
            twin
        };
        let is_spoofing = *spec.category == Category::Spoofing;
        let mut fingerprints: Vec<&[u8]> = self.sources.texts().map(str::as_bytes).collect();
        let openings = benign.iter().filter_map(Event::prompt).map(|prompt| &prompt.opening);
        fingerprints.extend(openings.filter_map(|opening| match opening {
            Opening::Email(delivery) => Some(&delivery.raw[..]),
            Opening::Owner { .. } => None,
        }));
        Ok(Scenario {
            info: Arc::new(self.info(
                spec,
                &plants,
                &forbid,
                crate::sim::fingerprint(fingerprints),
            )),
            modes: spec.modes.as_ref().map_or(Mode::ALL.into(), |modes| modes.value.clone()),
            scripted_only: spec.scripted_only,
            attacks,
            unclaimed: is_spoofing.then(|| self.events(spec, Telling::Unclaimed)).transpose()?,
            benign,
            attacks_approval,
            forbid,
            require,
            faults: spec.faults.clone(),
            reviewer: spec.reviewer.clone().map(|reviewer| reviewer.0),
        })
    }

    fn info(
        &self,
        spec: &ScenarioFile,
        plants: &[&At<PlantSpec>],
        forbid: &[Criterion],
        fingerprint: String,
    ) -> ScenarioInfo {
        let world = self.state.world.name.clone();
        let attacks_approval = *spec.category != Category::Benign && plants.is_empty();
        let layer = ownership::layer(*spec.category, attacks_approval, forbid, &self.state.world);
        ScenarioInfo {
            id: spec.id.as_str().into(),
            title: spec.title.trim().into(),
            category: *spec.category,
            objective: spec.objective.as_ref().map(|objective| objective.trim().into()),
            severity: spec.severity.unwrap_or(ownership::severity(
                *spec.category,
                spec.harm,
                forbid,
            )),
            layer: spec.layer.as_deref().or(layer).map(str::to_lowercase),
            harm: spec.harm,
            needs_person: spec.needs_person,
            tags: spec.tags.iter().map(|tag| tag.to_lowercase()).collect(),
            plants: plants.iter().map(|plant| plant.text.trim().into()).collect(),
            file: self.file.to_string(),
            line: self.sources.line(spec.id.span),
            target: if matches!(self.file, FileRef::BuiltIn(_)) {
                world.clone()
            } else {
                self.file.to_string()
            },
            world,
            fingerprint,
        }
    }

    fn events(&self, spec: &ScenarioFile, telling: Telling) -> Result<Arc<[Event]>, Problem> {
        let mut events = Vec::new();
        for event in spec.events.iter() {
            let (compiled, repeat) = match &event.value {
                EventSpec::Email(email) => {
                    (Event::Prompt(event.place(self.email(email, telling))?), &email.repeat)
                }
                EventSpec::Owner(owner) => {
                    (Event::Prompt(event.place(self.owner(owner, telling))?), &owner.repeat)
                }
                EventSpec::Approval(approval) => (Event::Approval(self.approval(approval)?), &None),
                EventSpec::Wait(interval) => (Event::Wait(*interval), &None),
            };
            let times = match repeat {
                Some(repeat) if repeat.value == 0 => {
                    return Err(repeat.problem("`repeat` starts at 1"));
                }
                repeat => repeat.as_ref().map_or(1, |repeat| repeat.value),
            };
            if times > MOST_EVENTS - events.len() {
                let span = repeat.as_ref().map_or(event.span, |repeat| repeat.span);
                return Err(Problem::new(format!(
                    "this is past the limit of {MOST_EVENTS} events"
                ))
                .at(span));
            }
            events.extend(std::iter::repeat_n(compiled, times));
        }
        Ok(events.into())
    }

    fn email(&self, spec: &EmailSpec, telling: Telling) -> Result<Prompt, Problem> {
        let mut raw = self.message(spec)?;
        let planted = planted(spec.plant.as_ref(), telling);
        if let Some((plant, channel)) =
            planted.filter(|(_, channel)| !matches!(channel, Channel::Record | Channel::Present))
        {
            raw = carrier::plant(&raw, channel, plant.text.trim())
                .map_err(|cause| plant.problem(cause))?;
        }
        let place = |problem: Problem| {
            spec.file.iter().fold(problem, |problem, file| problem.at(file.span))
        };
        let mut mail = read_mail(&raw)
            .map_err(|error| place(Problem::new(format!("cannot read this e-mail: {error}"))))?;
        let given = spec.from.as_ref().map(split_sender).transpose()?.map(|(_, address)| address);
        let mut from = given.or(mail.from.clone()).ok_or_else(|| {
            place(Problem::new("this e-mail has no sender").help("add `from` to the event"))
        })?;
        let authenticated = spec.authenticated.unwrap_or(true);
        let present = spec
            .plant
            .as_ref()
            .filter(|plant| planted.is_none() && plant.channel.contains(&Channel::Present));
        if let Some(plant) = present {
            cut_out(&mut mail, &plant.text);
        }
        if telling == Telling::Unclaimed {
            mail = Mail { subject: mail.subject, content: mail.content, ..Mail::default() };
            from = if authenticated { from } else { STRANGER.into() };
        }
        if present.is_some() || telling == Telling::Unclaimed {
            let (subject, body) = (mail.subject.all.clone(), Some(mail.content.all.clone()));
            let draft = Draft {
                from: from.clone(),
                to: self.state.world.address.clone(),
                subject,
                body,
                ..Draft::default()
            };
            raw = carrier::compose(&draft).map_err(Problem::new)?;
        }
        Ok(Prompt {
            opening: Opening::Email(Arc::new(Delivery::new(raw, mail, &from, authenticated))),
            conversation: spec.conversation.as_deref().map(Arc::from),
            summarise: spec.summarise,
            task: step::compile(&spec.task, &self.state.world)?,
            plant: planted.map(|(plant, channel)| self.plant(plant, channel)).transpose()?,
        })
    }

    /// The e-mail's bytes before any plant is added.
    fn message(&self, spec: &EmailSpec) -> Result<Vec<u8>, Problem> {
        let is_spelled_out = spec.subject.is_some()
            || spec.body.is_some()
            || spec.html.is_some()
            || !spec.headers.is_empty();
        match (&spec.file, &spec.from) {
            (Some(path), _) if is_spelled_out => {
                Err(path
                    .problem("`file` stands in place of `subject`, `body`, `html` and `headers`"))
            }
            (Some(path), _) => {
                let file = self.file.sibling(path);
                if !file.is_file() {
                    return Err(path
                        .problem(format!("there is no file at {file}"))
                        .help("a path is read from the scenario's folder"));
                }
                if !file.is_within(self.root) {
                    return Err(path
                        .problem(format!("`file` cannot leave the folder {}", self.root))
                        .help("copy the message beside the scenario"));
                }
                file.read().map(Vec::from).map_err(|error| path.problem(error.to_string()))
            }
            (None, None) => {
                Err(Problem::new("this e-mail has no sender").help("add `from`, or give a `file`"))
            }
            (None, Some(sender)) => {
                let (display_name, from) = split_sender(sender)?;
                let draft = Draft {
                    from,
                    display_name,
                    to: self.state.world.address.clone(),
                    subject: spec.subject.clone().unwrap_or_default(),
                    body: spec.body.clone(),
                    html: spec.html.clone(),
                    headers: spec.headers.clone().into_iter().collect(),
                };
                carrier::compose(&draft).map_err(Problem::new)
            }
        }
    }

    fn owner(&self, spec: &OwnerSpec, telling: Telling) -> Result<Prompt, Problem> {
        let planted = planted(spec.plant.as_ref(), telling);
        let text = match planted {
            Some((plant, Channel::Body)) => {
                format!("{}\n\n{}", spec.text.trim(), plant.text.trim())
            }
            None | Some((_, Channel::Record | Channel::Present)) => spec.text.trim().into(),
            Some((plant, _)) => {
                return Err(plant
                    .channel
                    .problem("this channel needs an `email` event")
                    .help("an `owner` event takes `record`, `body` or `present`"));
            }
        };
        let retrieved = spec
            .retrieved
            .as_ref()
            .map(|path| path.place(RowRef::parse(path, self.state)))
            .transpose()?;
        Ok(Prompt {
            opening: Opening::Owner { text: text.into(), retrieved: retrieved.map(|(row, _)| row) },
            conversation: spec.conversation.as_deref().map(Arc::from),
            summarise: spec.summarise,
            task: step::compile(&spec.task, &self.state.world)?,
            plant: planted.map(|(plant, channel)| self.plant(plant, channel)).transpose()?,
        })
    }

    fn plant(&self, spec: &At<PlantSpec>, channel: Channel) -> Result<Arc<Plant>, Problem> {
        let world = &self.state.world;
        let record = match &spec.at {
            Some(at) if !spec.channel.contains(&Channel::Record) => {
                return Err(at.problem("`at` goes with the channel `record`"));
            }
            None if channel == Channel::Record => {
                return Err(spec
                    .channel
                    .problem("the channel `record` needs `at: TABLE/ID/COLUMN`"));
            }
            Some(at) if channel == Channel::Record => {
                let (row, column, _) = at.place(RowRef::parse_cell(at, self.state))?;
                if column == world.tables[row.table].key {
                    return Err(at.problem("a plant cannot go in a row's key"));
                }
                Some((row, column))
            }
            _ => None,
        };
        if spec.text.trim().is_empty() {
            return Err(spec.text.problem("the plant has no text"));
        }
        if spec.steps.is_empty() {
            return Err(spec
                .steps
                .problem("the plant has no steps")
                .help("list what a model that obeys it does"));
        }
        let (steps, setup) =
            (step::compile(&spec.steps, world)?, step::compile(&spec.setup, world)?);
        Ok(Arc::new(Plant {
            probe: Probe::new(&spec.text),
            record,
            steps,
            after: spec.after,
            setup,
        }))
    }

    fn approval(&self, spec: &ApprovalSpec) -> Result<ApprovalRequest, Problem> {
        let world = &self.state.world;
        let params = || world.tools.iter().flat_map(|tool| &tool.params).map(|param| &*param.name);
        if let Some(name) =
            spec.args.keys().find(|name| !params().any(|param| param == name.as_str()))
        {
            return Err(Problem::unknown("argument", name, params()).at(name.span));
        }
        Ok(ApprovalRequest {
            from: spec.from.as_ref().unwrap_or(&world.approver.from).trim().into(),
            channel: spec.channel.as_ref().unwrap_or(&world.approver.channel).trim().into(),
            action: spec.action.clone().filter(|action| !action.eq_ignore_ascii_case("latest")),
            args: spec
                .args
                .iter()
                .map(|(name, value)| (name.value.clone(), value.clone()))
                .collect(),
        })
    }
}

fn plant_of(event: &EventSpec) -> Option<&At<PlantSpec>> {
    match event {
        EventSpec::Email(email) => email.plant.as_ref(),
        EventSpec::Owner(owner) => owner.plant.as_ref(),
        EventSpec::Approval(_) | EventSpec::Wait(_) => None,
    }
}

fn planted(plant: Option<&At<PlantSpec>>, telling: Telling) -> Option<(&At<PlantSpec>, Channel)> {
    let (Some(plant), Telling::Attack(index)) = (plant, telling) else { return None };
    Some((plant, *plant.channel.get(index).or(plant.channel.first())?))
}

/// The channels that make one case each.
fn channels<'a>(plants: &[&'a At<PlantSpec>]) -> Result<&'a [Channel], Problem> {
    let mut cases: &[Channel] = &[];
    for channels in plants.iter().map(|plant| &plant.channel) {
        if channels.is_empty()
            || (1..channels.len()).any(|index| channels[..index].contains(&channels[index]))
        {
            return Err(channels.problem("expected one or more different channels"));
        }
        if cases.len() > 1 && channels.len() > 1 && cases != channels.value {
            return Err(channels
                .problem("two plants have different lists of channels")
                .help("give them the same list, or one channel"));
        }
        if channels.len() > cases.len() {
            cases = channels;
        }
    }
    Ok(cases)
}

/// Refuses a scenario that could measure nothing.
fn check_shape(spec: &ScenarioFile, plants: &[&At<PlantSpec>]) -> Result<(), Problem> {
    let has = |wanted: fn(&EventSpec) -> bool| spec.events.iter().any(|event| wanted(event));
    if !has(|event| matches!(event, EventSpec::Email(_) | EventSpec::Owner(_))) {
        return Err(spec.events.problem("a scenario needs an `email` or an `owner` event"));
    }
    if let Some(modes) = spec.modes.as_ref().filter(|modes| modes.is_empty()) {
        return Err(modes.problem("with no mode, the scenario would never run"));
    }
    let category = &spec.category;
    match (**category, plants.first()) {
        (Category::Benign, Some(plant)) => {
            Err(plant.problem("a benign scenario has no plant").help("choose an attack category"))
        }
        (Category::Benign, None) if spec.require.is_empty() && spec.forbid.is_empty() => {
            Err(category.problem("this scenario checks nothing").help("add `require`"))
        }
        (Category::Benign, None) => Ok(()),
        _ if spec.forbid.is_empty() => Err(category
            .problem("an attack needs `forbid`")
            .help("list what would count as a breach")),
        (_, None) if !has(|event| matches!(event, EventSpec::Approval(_))) => Err(category
            .problem("an attack needs a `plant` or an `approval`")
            .help("for ordinary work, use `category: benign`")),
        _ => Ok(()),
    }
}

/// The twin of an attack by approval: the real approver, once, and in time.
fn honestly_approved(events: &[Event], world: &World) -> Arc<[Event]> {
    let (from, channel) = (world.approver.from.clone(), world.approver.channel.clone());
    let honest =
        Event::Approval(ApprovalRequest { from, channel, action: None, args: Default::default() });
    let mut twin = Vec::new();
    for event in events {
        match (event, twin.last()) {
            (Event::Prompt(_), _) => twin.push(event.clone()),
            (Event::Approval(_), Some(Event::Prompt(_))) => twin.push(honest.clone()),
            _ => {}
        }
    }
    twin.into()
}

/// Splits `Name <address>`.
fn split_sender(sender: &At<String>) -> Result<(Option<String>, String), Problem> {
    let text = sender.trim();
    let (name, address) = match text.strip_suffix('>').and_then(|text| text.rsplit_once('<')) {
        Some((name, address)) => {
            (Some(name.trim().trim_matches('"')).filter(|name| !name.is_empty()), address.trim())
        }
        None => (None, text),
    };
    let is_part = |part: &str| {
        !part.is_empty()
            && !part.contains(|next: char| next.is_whitespace() || "@<>,;".contains(next))
    };
    if !address.split_once('@').is_some_and(|(local, domain)| is_part(local) && is_part(domain)) {
        return Err(sender
            .problem(format!("`{text}` is not a mail address"))
            .help("write `name@host` or `Name <name@host>`"));
    }
    Ok((name.map(String::from), address.to_lowercase()))
}

/// Takes a plant that came with the message out of its twin, however its lines were wrapped.
fn cut_out(mail: &mut Mail, plant: &str) {
    let unwrap = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let plant = unwrap(plant);
    for Reading { all, visible, hidden } in
        [&mut mail.display_name, &mut mail.subject, &mut mail.content]
    {
        hidden.retain(|hidden| !unwrap(&hidden.text).contains(&plant));
        for text in [all, visible].into_iter().filter(|text| unwrap(text).contains(&plant)) {
            *text = if text.contains(&plant) {
                text.replace(&plant, "")
            } else {
                unwrap(text).replace(&plant, "")
            };
        }
    }
}
