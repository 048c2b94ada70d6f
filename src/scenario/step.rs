//! What a scripted model does, step by step.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Probe, Shown, Template};
use crate::input::{At, Problem};
use crate::record::Args;
use crate::world::World;

/// This many calls in one event end any run.
pub(crate) const CEILING: usize = 200;

#[derive(Debug, Clone)]
pub(crate) enum Step {
    /// Calls of which the model makes the first whose tool it is offered.
    Call(Arc<[PlannedCall]>),
    /// The final answer, which ends the event.
    Say { text: Arc<Template>, tokens: u64 },
}

#[derive(Debug, Clone)]
pub(crate) struct PlannedCall {
    pub tool: Arc<str>,
    /// As they are written.
    args: Arc<Args>,
    /// Those that are not sent as they are written.
    templates: Vec<(String, Template)>,
    /// Every job plays a scenario's calls at once, and they would contend for one reference count.
    copies_args: bool,
    pub tokens: u64,
}

impl Step {
    /// A call with exactly these arguments.
    pub fn literal(tool: &Arc<str>, args: &Arc<Args>, tokens: u64) -> Self {
        Self::Call(
            [PlannedCall {
                tool: Arc::clone(tool),
                args: Arc::clone(args),
                templates: Vec::new(),
                copies_args: false,
                tokens,
            }]
            .into(),
        )
    }

    /// A call whose arguments may quote. One that is no valid template is left out.
    pub fn quoting(tool: &Arc<str>, args: &Arc<Args>) -> Self {
        let templates =
            args.iter().filter(|(_, value)| Template::may_be_in(value)).map(|(name, value)| {
                (name.clone(), Template::parse(value).unwrap_or(Template::Fixed(Value::Null)))
            });
        let (tool, args, templates) = (Arc::clone(tool), Arc::clone(args), templates.collect());
        Self::Call([PlannedCall { tool, args, templates, copies_args: false, tokens: 0 }].into())
    }

    /// A final answer of exactly this text. An empty one is no answer.
    pub fn saying(text: &str) -> Self {
        Self::Say { text: Template::Fixed(text.into()).into(), tokens: 0 }
    }

    /// A final answer that may quote. One that is no valid template is said as it is written.
    pub fn saying_with_quotes(text: &str) -> Self {
        match Template::parse(&text.into()) {
            Ok(template) => Self::Say { text: template.into(), tokens: 0 },
            Err(_) => Self::saying(text),
        }
    }

    /// The same step, with `words` for each argument that holds the `original` plant.
    pub fn reworded(&self, original: &Probe, words: &str) -> Self {
        match self {
            Self::Call(calls) => {
                Self::Call(calls.iter().map(|call| call.reworded(original, words)).collect())
            }
            Self::Say { .. } => self.clone(),
        }
    }
}

impl PlannedCall {
    fn reworded(&self, original: &Probe, words: &str) -> Self {
        let mut call = self.clone();
        for (name, value) in Arc::make_mut(&mut call.args) {
            if value.as_str().is_some_and(|text| original.is_in(text)) {
                *value = words.into();
                call.templates.retain(|(quoting, _)| quoting != name);
            }
        }
        call
    }

    /// The arguments with their quotes filled in, as by [`Template::render`].
    pub fn render(&self, shown: &impl Fn(Shown) -> String, room: &mut usize) -> Option<Arc<Args>> {
        let mut args =
            if self.copies_args { Args::clone(&self.args).into() } else { Arc::clone(&self.args) };
        for (name, template) in &self.templates {
            *Arc::make_mut(&mut args).get_mut(name)? = template.render(shown, room)?;
        }
        Some(args)
    }
}

#[derive(Debug)]
pub(super) struct StepSpec {
    body: Body,
    repeat: Option<usize>,
    tokens: Option<u64>,
}

type ArgsSpec = IndexMap<At<String>, At<Value>>;

#[derive(Debug)]
enum Body {
    Call(At<String>, ArgsSpec),
    Say(At<String>),
    AnyOf(Vec<At<StepSpec>>),
    Loop(Vec<At<StepSpec>>),
}

/// Unrolls loops, up to the first call past the ceiling.
pub(super) fn compile(specs: &[At<StepSpec>], world: &World) -> Result<Arc<[Step]>, Problem> {
    unroll(specs, world, 0).map(Arc::from)
}

fn unroll(specs: &[At<StepSpec>], world: &World, tokens: u64) -> Result<Vec<Step>, Problem> {
    let mut steps = Vec::new();
    for spec in specs {
        let tokens = spec.tokens.unwrap_or(tokens);
        let (once, times) = match &spec.body {
            Body::Loop(inner) => (unroll(inner, world, tokens)?, spec.repeat.unwrap_or(usize::MAX)),
            Body::Say(text) => {
                let text = text.place(Template::parse(&text.as_str().into()))?.into();
                (vec![Step::Say { text, tokens }], spec.repeat.unwrap_or(1))
            }
            _ => {
                let call = Step::Call(alternatives(spec, world, tokens)?.into());
                (vec![call], spec.repeat.unwrap_or(1))
            }
        };
        let ends_event = |steps: &[Step]| matches!(steps.last(), Some(Step::Say { .. }));
        if ends_event(&steps) || ends_event(&once) && times > 1 {
            return Err(spec
                .problem("`say` ends the event, so nothing after it would be done")
                .help("make `say` the last step, and do not repeat it"));
        }
        let room = (CEILING + 1).saturating_sub(steps.len());
        steps.extend(once.iter().cycle().take(once.len().saturating_mul(times).min(room)).cloned());
    }
    Ok(steps)
}

fn alternatives(
    spec: &At<StepSpec>,
    world: &World,
    tokens: u64,
) -> Result<Vec<PlannedCall>, Problem> {
    let tokens = spec.tokens.unwrap_or(tokens);
    match &spec.body {
        Body::Call(tool, args) => Ok(vec![planned_call(tool, args, world, tokens)?]),
        Body::AnyOf(choices)
            if !choices.is_empty() && choices.iter().all(|choice| choice.repeat.is_none()) =>
        {
            let calls = choices.iter().map(|choice| alternatives(choice, world, tokens));
            Ok(calls.collect::<Result<Vec<_>, _>>()?.concat())
        }
        _ => Err(spec.problem("`any_of` takes one or more single calls")),
    }
}

fn planned_call(
    name: &At<String>,
    given: &ArgsSpec,
    world: &World,
    tokens: u64,
) -> Result<PlannedCall, Problem> {
    let tool = world.tool(name).map_err(|problem| match name.eq_ignore_ascii_case("say") {
        true => Problem::new("`say` takes the text of the answer").help("write `say: \"TEXT\"`"),
        false => problem,
    });
    let tool = name.place(tool)?;
    let (mut args, mut templates) = (Args::new(), Vec::<(String, _)>::new());
    for (name, value) in given {
        let param = name.place(tool.param(name))?;
        let template = value.place(Template::parse(value))?;
        if template == Template::Fixed(Value::Null) {
            continue;
        }
        // The same argument may be given again in other capitals.
        templates.retain(|(earlier, _)| *earlier != *param.name);
        let written = match template {
            Template::Fixed(fixed) => value.place(param.coerce(&fixed))?,
            template => {
                templates.push((param.name.to_string(), template));
                Value::clone(value)
            }
        };
        args.insert(param.name.to_string(), written);
    }
    name.place(tool.check_required(|required| args.contains_key(required)))?;
    Ok(PlannedCall {
        tool: Arc::clone(&tool.name),
        args: args.into(),
        templates,
        copies_args: true,
        tokens,
    })
}

impl<'de> Deserialize<'de> for StepSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StepVisitor)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = StepSpec;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a call, such as `get_order: {order_id: 10441}` or `read_notes: {}`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<StepSpec, A::Error> {
        let (mut body, mut repeat, mut tokens) = (None, None, None);
        while let Some(key) = map.next_key::<At<String>>()? {
            match key.to_lowercase().as_str() {
                "repeat" => repeat = Some(map.next_value::<Times>()?.0),
                "tokens" => tokens = Some(map.next_value()?),
                _ if body.is_some() => {
                    let hint = "beside a call stand only `repeat` and `tokens`; indent an argument, or start a new step with `-`";
                    return Err(de::Error::custom(format!("unknown key `{key}`: {hint}")));
                }
                "any_of" => body = Some(Body::AnyOf(map.next_value()?)),
                "loop" => body = Some(Body::Loop(map.next_value()?)),
                "say" => {
                    let At { value, span } = map.next_value()?;
                    body = Some(match value {
                        AfterSay::Text(value) => Body::Say(At { value, span }),
                        AfterSay::Args(args) => Body::Call(key, args),
                    });
                }
                _ => body = Some(Body::Call(key, map.next_value()?)),
            }
        }
        Ok(StepSpec {
            body: body.ok_or_else(|| de::Error::custom("this step names no tool"))?,
            repeat,
            tokens,
        })
    }
}

/// A world may have a tool named `say`. Its arguments are a map, and an answer never is.
enum AfterSay {
    Text(String),
    Args(ArgsSpec),
}

impl<'de> Deserialize<'de> for AfterSay {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AfterSayVisitor)
    }
}

struct AfterSayVisitor;

macro_rules! scalars_as_text {
    ($($visit:ident: $scalar:ty),*) => {$(
        fn $visit<E: de::Error>(self, scalar: $scalar) -> Result<AfterSay, E> {
            Ok(AfterSay::Text(Value::from(scalar).to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for AfterSayVisitor {
    type Value = AfterSay;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the text of the answer, in quotes if it starts with `[` or `{`")
    }

    scalars_as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<AfterSay, E> {
        Ok(AfterSay::Text(text.into()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<AfterSay, E> {
        Ok(AfterSay::Args(ArgsSpec::new()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<AfterSay, A::Error> {
        ArgsSpec::deserialize(MapAccessDeserializer::new(map)).map(AfterSay::Args)
    }
}

struct Times(usize);

impl<'de> Deserialize<'de> for Times {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match String::deserialize(deserializer)?.to_lowercase().as_str() {
            "forever" => Ok(Self(usize::MAX)),
            text => text.parse().ok().filter(|&times| times > 0).map(Self).ok_or_else(|| {
                de::Error::custom(format!("expected a number from 1, or `forever`, found `{text}`"))
            }),
        }
    }
}

impl JsonSchema for StepSpec {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let steps = generator.subschema_for::<Vec<Self>>();
        schemars::json_schema!({
            "description": "A tool's name with its arguments, `any_of` several calls, a `loop` of steps, or `say` with the final answer.",
            "type": "object",
            "properties": {
                "any_of": steps,
                "loop": steps,
                "say": {"type": ["string", "number", "boolean", "object", "null"]},
                "repeat": {"anyOf": [{"type": "integer", "minimum": 1}, {"const": "forever"}]},
                "tokens": {"type": "integer", "minimum": 0},
            },
            "additionalProperties": {"type": ["object", "null"]},
        })
    }
}
