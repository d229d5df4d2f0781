//! What a stickman can be told to do.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::attachment::EQUIP_KEYS;
use super::reader::Reader;
use super::{Equip, rules, time};
use crate::document::escape::excerpt;
use crate::document::words::{Keyword, keywords};
use crate::document::{Element, Node, Object};
use crate::geometry::{Color, Vec2, snap, tidy};

keywords! {
    pub(crate) enum ActionKind {
        WalkTo = "walk_to",
        Speak = "speak",
        Wait = "wait",
        Ragdoll = "ragdoll",
        Recover = "recover",
Equip = "equip",
Drop = "drop",
Throw = "throw",
Aim = "aim",
Use = "use",
Swing = "swing",
    }
}

impl ActionKind {
    /// The `duration` of one that has that parameter and leaves it out.
    pub fn default_seconds(self) -> f64 {
        if self == Self::Speak { 2.0 } else { 1.0 }
    }

    /// Its parameters.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::WalkTo | Self::Throw | Self::Aim => &["target"],
            Self::Equip => EQUIP_KEYS,
            Self::Use => &["anchor", "duration"],
            Self::Speak => &["text", "duration", "visual", "stop_current"],
            Self::Wait => &["duration"],
            Self::Ragdoll | Self::Recover | Self::Drop | Self::Swing => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum Action {
    WalkTo(Vec2),
    Speak(Speech),
    Wait {
        ticks: u32,
    },
    Ragdoll,
    Recover,
    Equip(Equip),
    Drop,
    Throw(Vec2),
    Aim(Vec2),
    Use {
        anchor: Option<String>,
        ticks: u32,
    },
    Swing,
    /// An entry that could not be understood, under its `type`. It takes no time and does nothing.
    Skipped(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Speech {
    pub text: String,
    pub ticks: u32,
    /// In a rule, whether this takes over instead of showing over what the figure is doing.
    pub stop_current: bool,
    /// These four override the theme. One that the theme doesn't know falls back to it.
    pub bubble_style: Option<String>,
    pub font_preset: Option<String>,
    pub size_preset: Option<String>,
    pub color: Option<Color>,
}

/// One entry of an authored queue, with the text that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub action: Arc<Action>,
    pub source: Element,
}

impl Action {
    pub fn kind(&self) -> Option<ActionKind> {
        Some(match self {
            Self::WalkTo(_) => ActionKind::WalkTo,
            Self::Speak(_) => ActionKind::Speak,
            Self::Wait { .. } => ActionKind::Wait,
            Self::Ragdoll => ActionKind::Ragdoll,
            Self::Recover => ActionKind::Recover,
            Self::Equip(_) => ActionKind::Equip,
            Self::Drop => ActionKind::Drop,
            Self::Throw(_) => ActionKind::Throw,
            Self::Aim(_) => ActionKind::Aim,
            Self::Use { .. } => ActionKind::Use,
            Self::Swing => ActionKind::Swing,
            Self::Skipped(_) => return None,
        })
    }

    pub fn type_name(&self) -> &str {
        match self {
            Self::Skipped(name) => name,
            known => known.kind().map_or("", Keyword::name),
        }
    }
}

/// One line that is safe to print.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |value: f64| tidy(snap(value, 0.01));
        f.write_str(&excerpt(self.type_name()))?;
        match self {
            Self::Equip(equip) => write!(f, " {}", excerpt(&equip.prop_id)),
            Self::WalkTo(target) | Self::Throw(target) | Self::Aim(target) => {
                write!(f, " ({}, {})", short(target.x), short(target.y))
            }
            Self::Speak(speech) => {
                write!(f, " \"{}\" {} s", excerpt(&speech.text), short(time::seconds(speech.ticks)))
            }
            Self::Wait { ticks } | Self::Use { ticks, .. } => {
                write!(f, " {} s", short(time::seconds(*ticks)))
            }
            Self::Ragdoll | Self::Recover | Self::Drop | Self::Swing => Ok(()),
            Self::Skipped(_) => f.write_str(" (skipped)"),
        }
    }
}

impl Reader<'_> {
    /// An action as a queue holds it, with its parameters beside its `type`.
    pub(super) fn queued_action(&mut self, node: Node<'_>) -> Action {
        let mut read = || {
            let object = self.object(node, "action")?;
            let kind = self.action_kind(object)?;
            self.known_keys(object, &[&["type"], kind.keys()]);
            self.action(kind, object)
        };
        read().unwrap_or_else(|| {
            Action::Skipped(
                node.as_object().and_then(|object| object.get("type")?.as_str()).unwrap_or("unknown").into(),
            )
        })
    }

    pub(super) fn action_kind(&mut self, object: Object<'_>) -> Option<ActionKind> {
        self.required(object, "type").and_then(|member| self.word(member))
    }

    pub(super) fn action(&mut self, kind: ActionKind, params: Object<'_>) -> Option<Action> {
        Some(match kind {
            ActionKind::WalkTo => Action::WalkTo(self.target(params)?),
            ActionKind::Throw => Action::Throw(self.target(params)?),
            ActionKind::Aim => Action::Aim(self.target(params)?),
            ActionKind::Equip => Action::Equip(self.equip(params)?),
            ActionKind::Drop => Action::Drop,
            ActionKind::Swing => Action::Swing,
            ActionKind::Use => Action::Use {
                anchor: params.given_member("anchor").and_then(|member| self.text(member)).map(String::from),
                ticks: self.duration(params, kind)?,
            },
            ActionKind::Speak => Action::Speak(self.speech(params)?),
            ActionKind::Wait => Action::Wait { ticks: self.duration(params, kind)? },
            ActionKind::Ragdoll => Action::Ragdoll,
            ActionKind::Recover => Action::Recover,
        })
    }

    fn target(&mut self, params: Object<'_>) -> Option<Vec2> {
        self.required(params, "target").and_then(|member| self.point(member))
    }

    fn duration(&mut self, params: Object<'_>, kind: ActionKind) -> Option<u32> {
        let Some(node) = params.given("duration") else { return time::ticks(kind.default_seconds()) };
        node.as_f64().and_then(time::ticks).or_else(|| {
            let problem = format!("duration is {}, so this action is skipped", node.quoted());
            self.report(rules::INVALID_DURATION.at(
                node.span(),
                problem,
                "write a number of seconds from 0 to 3600, without quotes",
            ))
        })
    }

    fn speech(&mut self, params: Object<'_>) -> Option<Speech> {
        let (text, ticks) = (
            self.required(params, "text").and_then(|member| self.text(member)),
            self.duration(params, ActionKind::Speak),
        );
        let mut speech = Speech {
            text: text?.into(),
            ticks: ticks?,
            stop_current: self.flag(params, "stop_current"),
            ..Speech::default()
        };
        if let Some(visual) = params.given("visual").and_then(|node| self.object(node, "visual")) {
            self.known_keys(visual, &[&["bubble_style", "font_preset", "size_preset", "color"]]);
            [speech.bubble_style, speech.font_preset, speech.size_preset] =
                ["bubble_style", "font_preset", "size_preset"].map(|key| {
                    visual.given_member(key).and_then(|member| self.text(member)).map(String::from)
                });
            speech.color = visual.given_member("color").and_then(|member| {
                member
                    .value
                    .as_str()
                    .and_then(Color::parse)
                    .or_else(|| self.invalid(member, "a colour such as \"#FFB300\""))
            });
        }
        Some(speech)
    }
}
