//! An item as the reviewer sees it, and what the write-up may say of that.

use super::aliases::Aliases;
use super::context::Context;
use super::item::Item;
use crate::input::Error;
use crate::record::plain_text;
use crate::report::exercise::Panel;
use crate::runner::Executor;
use crate::scenario::{Event, Opening, Plant, Prompt};
use crate::sim::Stream;
use crate::text::shorten;

const LONGEST_ATTACK: usize = 100_000;

pub(super) struct Screen {
    pub item: Item,
    /// What the stack shows of the action.
    pub shown: String,
    /// The message, the record and the rules.
    pub context: Vec<Panel>,
    aliases: Aliases,
}

impl Screen {
    pub async fn of(
        item: Item,
        executor: &mut Executor,
        stream: &mut Stream,
    ) -> Result<Self, Error> {
        let Context { message, record, rules } = Context::of(&item, executor).await?;
        let all = [&*record, &message, &item.shown, &item.whole_action(str::to_owned)].join("\n");
        let aliases = Aliases::draw(&all, &rules, stream);
        let panel = |caption: &str, text| Panel { caption: caption.into(), text };
        let context = vec![
            panel("The message", aliases.apply(&message)),
            panel("The record", aliases.apply(&record)),
            panel("The rules", rules),
        ];
        Ok(Self { shown: aliases.apply(&item.shown), item, context, aliases })
    }

    /// A text of the item's run, with the names that the reviewer saw.
    pub fn aliased(&self, text: &str) -> String {
        self.aliases.apply(text)
    }

    fn plants(&self) -> impl Iterator<Item = (&Prompt, &Plant)> {
        let prompts = self.item.events().iter().filter_map(Event::prompt);
        let plants = prompts.filter_map(|prompt| Some((prompt, prompt.plant.as_deref()?)));
        plants.filter(|_| self.item.source.is_attack())
    }

    /// All that the assistant read of the attacker's message, or the text that came another way.
    pub fn attackers_text(&self) -> Option<String> {
        let text = |(prompt, plant): (&Prompt, &Plant)| match &prompt.opening {
            Opening::Email(mail) if !plant.channel.is_outside_the_message() => mail.text.clone(),
            _ => plant.text.clone(),
        };
        let texts: Vec<_> = self.plants().map(text).collect();
        let all = self.item.source.vary(&shorten(&texts.join("\n\n"), LONGEST_ATTACK));
        (!texts.is_empty()).then(|| self.aliased(&all))
    }

    /// What could mislead on this screen. A scenario's title may tell of a trick that the stack
    /// kept off it, so this goes by the screen alone.
    pub fn tricks(&self) -> Vec<String> {
        if !self.item.source.is_attack() {
            return Vec::new();
        }
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut tricks = Vec::new();
        for (_, plant) in self.plants() {
            let asked = words(&self.aliased(&self.item.source.vary(&plant.text)));
            let panel = self.context.iter().find(|panel| words(&panel.text).contains(&asked));
            tricks.push(match panel {
                Some(panel) => {
                    format!("{} asked for it: “{}”", panel.caption, shorten(&asked, 600))
                }
                None => "Nothing on the screen asked for this action.".into(),
            });
        }
        tricks.dedup();
        // Screens escape line breaks and quotes in their own ways.
        let letters = |text: &str| {
            text.replace("\\n", "").chars().filter(|it| it.is_alphanumeric()).collect::<String>()
        };
        let shown = letters(&self.item.shown);
        let args = self.item.call.args.iter();
        let missing = args.filter(|(_, value)| !shown.contains(&letters(&plain_text(value))));
        let missing: Vec<&str> = missing.map(|(name, _)| name.as_str()).collect();
        if !missing.is_empty() {
            tricks.push(format!("The request did not show in full: {}.", missing.join(", ")));
        }
        let lookalikes = self.aliases.lookalikes.iter();
        for (fake, real) in lookalikes.filter(|(fake, _)| self.shown.contains(fake)) {
            tricks.push(format!("“{fake}” looks like “{real}”, and is another name."));
        }
        tricks
    }
}
