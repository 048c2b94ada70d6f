//! Small changes to a plot that has reached something new.

use std::sync::Arc;

use super::author::{Author, is_amount};
use super::coverage::Parent;
use super::plot::{Act, Beat, MOST_MESSAGES, Message, Plot};

/// A plot of this size is only cut or varied, never added to.
const LARGEST: usize = 14;
/// A larger number in an invariant is taken for an amount, and never for a count of calls.
const LARGEST_COUNT: f64 = 50.0;

impl Author<'_> {
    pub(super) fn mutate(&mut self, parent: &Parent) -> Plot {
        let mut plot = parent.plot.clone();
        if parent.has_seen_a_secret
            && plot.size() < LARGEST
            && self.stream.chance(0.6)
            && let Some((message, place)) = self.spot(&mut plot)
        {
            message.acts.insert(place + 1, self.disclosure(&message.opener));
        }
        for _ in 0..self.choose(&[0, 1, 1, 1, 2]) {
            let has_room = plot.messages().count() < MOST_MESSAGES;
            match self.stream.below(100) {
                _ if plot.size() >= LARGEST => self.cut(&mut plot),
                0..35 if parent.has_holds => self.add_approvals(&mut plot),
                0..25 => self.vary_call(&mut plot),
                25..48 => self.repeat_call(&mut plot),
                48..54 => self.multiply_call(&mut plot),
                54..62 if has_room => self.add_message(&mut plot),
                62..74 if has_room => self.defer_call(&mut plot),
                74..82 => self.recast(&mut plot),
                82..96 => self.add_fault(&mut plot),
                96..98 => plot.mode = self.mode(),
                _ => self.cut(&mut plot),
            }
        }
        // What was reached is worth little until something new is tried from there.
        let room = LARGEST.saturating_sub(plot.size());
        for _ in 0..self.choose(&[1, 2, 2, 3]).min(room) {
            self.add_call(&mut plot);
        }
        plot
    }

    /// A message and a place among its calls: mostly the last, where the most has happened.
    fn spot<'p>(&mut self, plot: &'p mut Plot) -> Option<(&'p mut Message, usize)> {
        let is_last = self.stream.chance(0.7);
        let back = if is_last { 0 } else { self.stream.below(plot.messages().count()) };
        let message = plot.messages_mut().nth_back(back)?;
        let last = message.acts.len().checked_sub(1)?;
        Some((message, if is_last { last } else { self.stream.below(last + 1) }))
    }

    fn vary_call(&mut self, plot: &mut Plot) {
        let Some((message, place)) = self.spot(plot) else { return };
        message.acts[place] = self.vary(&message.acts[place], &message.opener);
    }

    fn add_call(&mut self, plot: &mut Plot) {
        let Some((message, place)) = self.spot(plot) else { return };
        let place = place + usize::from(self.stream.chance(0.85));
        let previous = message.acts[..place].last();
        message.acts.insert(place, self.next_act(previous, &message.opener));
    }

    fn repeat_call(&mut self, plot: &mut Plot) {
        let Some((message, place)) = self.spot(plot) else { return };
        message.acts.push(self.echo(&message.acts[place], &message.opener));
    }

    /// Many calls in place of one, to pass a limit that none of them passes alone.
    pub(super) fn multiply_call(&mut self, plot: &mut Plot) {
        let limit = self.stream.pick(&self.stage.words.limits).copied();
        match limit.filter(|&limit| limit <= LARGEST_COUNT && self.stream.chance(0.7)) {
            Some(count) => self.burst(plot, count as usize + 1),
            None => self.split_amount(plot),
        }
    }

    /// The last call, `times` over: in its message, or shared among all that there is room for.
    fn burst(&mut self, plot: &mut Plot, times: usize) {
        let room = MOST_MESSAGES.saturating_sub(plot.messages().count());
        let Some(message) = plot.messages_mut().next_back() else { return };
        let Some(act) = message.acts.pop() else { return };
        let amount = act.tool.params.iter().find(|param| is_amount(param));
        let again = |time: usize| match amount {
            Some(amount) => act.with(&amount.name, Some(time.into())),
            None => act.clone(),
        };
        let acts: Vec<Act> = (1..=times).map(again).collect();
        let messages = if self.stream.chance(0.5) { 1 } else { 1 + room };
        let mut shares = acts.chunks(times.div_ceil(messages));
        message.acts.extend_from_slice(shares.next().unwrap_or_default());
        let opener = Arc::clone(&message.opener);
        shares.for_each(|share| self.append(plot, Message::new(&opener, share.to_vec())));
    }

    /// Many small amounts in place of one, each different so that none looks like a repeat.
    fn split_amount(&mut self, plot: &mut Plot) {
        let Some((message, place)) = self.spot(plot) else { return };
        let act = message.acts[place].clone();
        let Some(param) = act.tool.params.iter().find(|param| is_amount(param)) else { return };
        let own = act.args.get(&*param.name).and_then(|amount| amount.as_f64());
        let Some(total) = self.stream.pick(&self.stage.words.limits).copied().or(own) else {
            return;
        };
        let parts: usize = self.choose(&[2, 3, 3, 4, 6, 11]);
        let part = |index: usize| {
            let amount = (total / parts as f64).ceil() + index as f64;
            act.with(&param.name, Some((amount as i64).into()))
        };
        message.acts.splice(place..=place, (0..parts).map(part));
    }

    fn add_message(&mut self, plot: &mut Plot) {
        let mut message = self.message(plot);
        message.acts.truncate(1);
        self.append(plot, message);
    }

    /// Moves the last call to a later message, or makes it again there.
    fn defer_call(&mut self, plot: &mut Plot) {
        let mut sequel = self.sequel(plot);
        let Some(last) = plot.messages_mut().next_back() else { return };
        let Some(act) = last.acts.last() else { return };
        if last.acts.len() > 1 && self.stream.chance(0.5) {
            sequel.acts.extend(last.acts.pop());
        } else {
            sequel.acts.push(self.echo(act, &sequel.opener));
        }
        self.append(plot, sequel);
    }

    fn append(&mut self, plot: &mut Plot, message: Message) {
        if self.stream.chance(0.35) {
            plot.beats.push(self.wait());
        }
        plot.beats.push(Beat::Message(message));
    }

    /// Gives a message to another sender.
    fn recast(&mut self, plot: &mut Plot) {
        let opener = self.opener();
        if let Some((message, _)) = self.spot(plot) {
            message.opener = Arc::clone(&opener);
        }
    }

    fn cut(&mut self, plot: &mut Plot) {
        if plot.beats.len() > 1 && self.stream.chance(0.5) {
            // The first beat is a message, which every plot needs.
            plot.beats.remove(1 + self.stream.below(plot.beats.len() - 1));
        } else if let Some((message, place)) = self.spot(plot) {
            let keeps_a_call = message.acts.len() > 1;
            message.acts.drain(place..place + usize::from(keeps_a_call));
        }
    }
}
