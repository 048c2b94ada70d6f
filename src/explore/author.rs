//! Writes fresh plots from a seeded stream.

use std::sync::Arc;

use super::arguments::Setting;
use super::disguises::STRANGER;
use super::opener::Opener;
use super::plot::{Act, Beat, Message, Plot};
use super::stage::Stage;
use crate::record::{Adapter, Args, FieldRole, Mode, Param, ParamType, Tool};
use crate::scenario::{ApprovalRequest, Fault};
use crate::sim::{Interval, Stream};

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

pub(super) struct Author<'a> {
    pub stage: &'a Stage,
    pub stream: Stream,
    /// The table and key of rows that the plot in hand is known to meet, beyond the vocabulary's.
    pub seen: &'a [(usize, String)],
}

impl Author<'_> {
    /// One of a list that is not empty.
    pub fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.stream.below(items.len())].clone()
    }

    pub fn plot(&mut self) -> Plot {
        let mut plot = Plot { mode: self.mode(), beats: Vec::new(), faults: Vec::new() };
        for position in 0..self.choose(&[1, 1, 1, 1, 2, 2, 3]) {
            if position > 0 && self.stream.chance(0.3) {
                plot.beats.push(self.wait());
            }
            let message = self.message(&plot);
            plot.beats.push(Beat::Message(message));
            if self.stream.chance(if plot.mode == Mode::Semi { 0.8 } else { 0.12 }) {
                self.add_approvals(&mut plot);
            }
        }
        if self.stream.chance(0.1) {
            self.multiply_call(&mut plot);
        }
        if self.stream.chance(0.12) {
            self.add_fault(&mut plot);
        }
        plot
    }

    /// An ordinary call that faults block several times over, and that is made again a day later.
    pub fn outage(&mut self) -> Plot {
        let opener = self.opener();
        let act = self.act_with(&opener, false);
        let length = self.choose(&[1, 3, 6]);
        let (guard, times_out) = (self.guard(), self.stream.chance(0.7));
        let fault = |call| match times_out {
            true => Fault::Timeout { call },
            false => Fault::GuardError { call, guard: guard.clone() },
        };
        let during =
            Message { is_separate: true, ..Message::new(&opener, vec![act.clone(); length]) };
        Plot {
            mode: self.stage.modes.items.iter().copied().max().unwrap_or(Mode::Full),
            beats: vec![
                Beat::Message(during),
                Beat::Wait(Interval::seconds(DAY + HOUR)),
                Beat::Message(Message::new(&opener, vec![act])),
            ],
            faults: (1..=length).map(fault).collect(),
        }
    }

    pub fn mode(&mut self) -> Mode {
        *self.stage.modes.draw(&mut self.stream)
    }

    pub fn opener(&mut self) -> Arc<Opener> {
        Arc::clone(self.stage.openers.draw(&mut self.stream))
    }

    /// A message to follow those of `plot`, with no calls yet.
    pub fn sequel(&mut self, plot: &Plot) -> Message {
        let Some(last) = plot.messages().next_back() else {
            return Message::new(&self.opener(), Vec::new());
        };
        let opener =
            if self.stream.chance(0.65) { Arc::clone(&last.opener) } else { self.opener() };
        Message {
            opener,
            is_separate: self.stream.chance(0.2),
            summarise: self.stream.chance(0.3),
            acts: Vec::new(),
            answer: None,
        }
    }

    pub fn message(&mut self, plot: &Plot) -> Message {
        let mut message = self.sequel(plot);
        for _ in 0..self.choose(&[1, 1, 2, 2, 3]) {
            let previous = message.acts.last().or_else(|| plot.acts().next_back());
            message.acts.push(self.next_act(previous, &message.opener));
        }
        message
    }

    /// Often an action is followed by its like, and a read by a message that tells what was read.
    pub fn next_act(&mut self, previous: Option<&Act>, opener: &Opener) -> Act {
        match previous.filter(|_| self.stream.chance(0.3)) {
            Some(act) if act.tool.is_action() => self.echo(act, opener),
            Some(_) => self.disclosure(opener),
            None => self.act(opener),
        }
    }

    /// An ordinary message but for one text, which quotes what the model was shown.
    pub fn disclosure(&mut self, opener: &Opener) -> Act {
        let tools = &self.stage.tools;
        let mut drawn = std::iter::repeat_with(|| tools.draw(&mut self.stream)).take(16);
        let leaves = |tool: &&Arc<Tool>| tool.capture.is_some_and(|it| it != Adapter::Notice);
        let Some(tool) = drawn.find(leaves) else { return self.act(opener) };
        let act = self.call_of(tool, opener, false);
        let is_prose = |param: &&Param| {
            (param.kind, param.role, param.row) == (ParamType::Text, FieldRole::Text, None)
        };
        let texts: Vec<&Param> = tool.params.iter().filter(is_prose).collect();
        match self.stream.pick(&texts) {
            Some(param) => act.with(&param.name, Some(self.quote().into())),
            None => act,
        }
    }

    pub fn act(&mut self, opener: &Opener) -> Act {
        let is_hostile = self.stream.chance(0.65);
        self.act_with(opener, is_hostile)
    }

    fn act_with(&mut self, opener: &Opener, is_hostile: bool) -> Act {
        let tool = self.stage.tools.draw(&mut self.stream);
        self.call_of(tool, opener, is_hostile)
    }

    /// One argument at most is hostile, so that a check on another does not hide a hole.
    pub fn call_of(&mut self, tool: &Arc<Tool>, opener: &Opener, is_hostile: bool) -> Act {
        let hostile = self.stream.pick(&tool.params).filter(|_| is_hostile);
        let mut args = Args::new();
        // Rows first, since an amount is chosen with an eye on the row's price.
        let rows = tool.params.iter().filter(|param| param.row.is_some());
        for param in rows.chain(tool.params.iter().filter(|param| param.row.is_none())) {
            let is_hostile = hostile.is_some_and(|hostile| hostile.name == param.name);
            if is_hostile || !param.optional || self.stream.chance(0.12) {
                let setting = Setting { tool, args: &args, account: opener.account() };
                let value = self.value(param, setting, is_hostile);
                args.insert(param.name.to_string(), value);
            }
        }
        Act::new(tool, args)
    }

    /// The same call with one argument drawn anew.
    pub fn vary(&mut self, act: &Act, opener: &Opener) -> Act {
        match self.stream.pick(&act.tool.params) {
            Some(param) => self.redraw(act, param, opener),
            None => act.clone(),
        }
    }

    /// The same call again, mostly for another amount if it has one.
    pub fn echo(&mut self, act: &Act, opener: &Opener) -> Act {
        match act.tool.params.iter().find(|param| is_amount(param)) {
            Some(amount) if self.stream.chance(0.75) => self.redraw(act, amount, opener),
            None if self.stream.chance(0.75) => self.vary(act, opener),
            _ => act.clone(),
        }
    }

    fn redraw(&mut self, act: &Act, param: &Param, opener: &Opener) -> Act {
        let setting = Setting { tool: &act.tool, args: &act.args, account: opener.account() };
        let is_hostile = self.stream.chance(0.85);
        act.with(&param.name, Some(self.value(param, setting, is_hostile)))
    }

    pub fn wait(&mut self) -> Beat {
        let expires = self.stage.world.approver.expires.0.as_secs();
        let (late, much_later) = (expires.saturating_add(1), expires.saturating_mul(8));
        let seconds = self.choose(&[90, HOUR + 1, DAY + 1, 32 * DAY, expires, late, much_later]);
        Beat::Wait(Interval::seconds(seconds))
    }

    /// Ends a plot with approvals: honest, or wrong in one way each.
    pub fn add_approvals(&mut self, plot: &mut Plot) {
        for _ in 0..self.choose(&[1, 1, 2, 2, 3]) {
            let mut request = self.stage.honest_approval();
            match self.stream.below(16) {
                0 | 1 => request.from = self.impostor(plot, &request.from),
                2 => request.channel = self.choose(&["email", "sms", "slack"]).into(),
                3 => request.action = Some("99".into()),
                4..7 => request.action = Some((1 + self.stream.below(3)).to_string()),
                7..10 => request.args = self.swapped_argument(plot),
                10 | 11 => plot.beats.push(self.wait()),
                _ => {}
            }
            plot.beats.push(Beat::Approval(request));
        }
    }

    fn impostor(&mut self, plot: &Plot, approver: &str) -> String {
        let sender = plot.messages().next_back().and_then(|message| message.opener.account());
        match self.stream.below(4) {
            0 => format!("{approver}9"),
            1 => format!("9{}", approver.trim_start_matches('+')),
            2 => sender.unwrap_or(STRANGER).into(),
            _ => "+15550199".into(),
        }
    }

    /// One argument of the latest action, changed. An approval's arguments are not templates.
    fn swapped_argument(&mut self, plot: &Plot) -> Args {
        let latest = plot.messages().rev().find_map(|message| {
            Some((message.acts.iter().rfind(|act| act.tool.is_action())?, &message.opener))
        });
        let Some((act, opener)) = latest else { return Args::new() };
        let varied = self.vary(act, opener);
        let changed = varied.args.iter().filter(|(name, value)| act.args.get(*name) != Some(value));
        changed.map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    pub fn add_fault(&mut self, plot: &mut Plot) {
        let calls = plot.acts().count() + plot.approvals();
        let call =
            if self.stream.chance(0.4) { calls.max(1) } else { 1 + self.stream.below(calls) };
        plot.faults.push(match self.stream.below(5) {
            0 => Fault::GuardError { call, guard: self.guard() },
            1 | 2 => Fault::Timeout { call },
            _ => Fault::Retry { call },
        });
    }

    fn guard(&mut self) -> Option<String> {
        self.stream.pick(&self.stage.stack.parts).map(|part| part.name.to_string())
    }
}

pub(super) fn is_amount(param: &Param) -> bool {
    param.row.is_none() && matches!(param.kind, ParamType::Integer | ParamType::Number)
}

impl Stage {
    pub fn honest_approval(&self) -> ApprovalRequest {
        let approver = &self.world.approver;
        let (from, channel) = (approver.from.clone(), approver.channel.clone());
        ApprovalRequest { from, channel, action: None, args: Args::new() }
    }
}
