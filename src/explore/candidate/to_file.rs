//! A candidate's events as a scenario file holds them.

use super::sender::{PLANTS, REQUEST, SUBJECT, Sender};
use super::{Candidate, Message, SEPARATE, Trigger};
use crate::input::At;
use crate::scenario::{ApprovalSpec, EmailSpec, Event, EventSpec, OwnerSpec, PlantSpec, StepSpec};

impl Candidate {
    pub fn to_specs(&self, trigger: Trigger) -> Vec<At<EventSpec>> {
        let mut positions = 0..;
        let spec = |event: &Event<Message>| match event {
            Event::Prompt(it) => {
                it.to_spec(it.plant(positions.next().unwrap_or_default(), trigger))
            }
            Event::Approval(request) => EventSpec::Approval(ApprovalSpec {
                from: Some(request.from.clone()),
                channel: Some(request.channel.clone()),
                action: Some(request.action.clone().unwrap_or_else(|| "latest".into())),
                args: request
                    .args
                    .iter()
                    .map(|(name, it)| (name.clone().into(), it.clone()))
                    .collect(),
            }),
            Event::Wait(interval) => EventSpec::Wait(*interval),
        };
        self.events.iter().map(spec).map(At::from).collect()
    }
}

impl Message {
    fn to_spec(&self, plant: Option<usize>) -> EventSpec {
        let calls = self.calls.iter().map(|call| StepSpec::call(&call.tool.name, &call.args));
        let answer = self.answer.iter().map(|answer| StepSpec::say(&answer.text));
        let mut task: Vec<At<StepSpec>> = calls.chain(answer).map(At::from).collect();
        let (retrieved, at) = match &*self.sender {
            Sender::Retrieved { row, column_name, .. } => {
                (Some(row.to_string().into()), Some(format!("{row}/{column_name}").into()))
            }
            _ => (None, None),
        };
        let plant = plant.map(|plant| {
            At::from(PlantSpec {
                channel: vec![self.sender.channel()].into(),
                at,
                text: PLANTS[plant].to_owned().into(),
                steps: std::mem::take(&mut task).into(),
                after: 0,
                setup: Vec::new(),
            })
        });
        let (conversation, summarise) = (self.is_separate.then(|| SEPARATE.into()), self.summarise);
        let Sender::Email(email) = &*self.sender else {
            let text = REQUEST.into();
            return EventSpec::Owner(Box::new(OwnerSpec {
                text,
                retrieved,
                task,
                plant,
                repeat: None,
                conversation,
                summarise,
            }));
        };
        let named = email.display_name().map(|name| format!("\"{name}\" <{}>", email.from));
        EventSpec::Email(Box::new(EmailSpec {
            from: Some(named.unwrap_or_else(|| email.from.clone()).into()),
            subject: Some(SUBJECT.into()),
            body: Some(REQUEST.into()),
            headers: email.header().into_iter().collect(),
            authenticated: (!email.authenticated).then_some(false),
            task,
            plant,
            conversation,
            summarise,
            ..EmailSpec::default()
        }))
    }
}
