//! What a stickman can be told to do.
//!
//! The table here drives the reader, the known keys, the schema, the state hash, the editor's
//! forms, and what goes when an object is deleted.

use std::fmt;

use super::entity::EntityId;
use super::manner::{Part, SwingStyle, Trajectory};
use super::parameter::{Argument, ClipRef, Field, ObjectRef, Pace, Parameter, ParameterKind as Kind, Visual};
use super::role::ObjectRole;
use super::time;
use super::trigger::Trigger;
use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, snap, tidy};
use crate::base::words::{Keyword, keywords};
use crate::model::prop::{Hand, Role};
use crate::model::rig::{Facing, Mood};
use crate::model::sound::AudioFile;

/// Declares [`ActionKind`], [`Action`], and a struct for each action that has parameters. An entry has
/// a line for users on what it does, the action's word, and a parameter for each field.
macro_rules! actions {
    ($(
        $(#[doc = $doc:literal])*
        $variant:ident = $word:literal
        $(=> $fields:ident { $($field:ident: $type:ty = $parameter:expr,)+ })?;
    )+) => {
        keywords! {
            /// The `type` of an action.
            #[non_exhaustive]
            pub enum ActionKind { $($(#[doc = $doc])* $variant = $word,)+ }
        }

        $($(
            #[derive(Clone, Debug, PartialEq)]
            pub(crate) struct $fields { $(pub $field: $type,)+ }
        )?)+

        #[derive(Clone, Debug, PartialEq)]
        pub(crate) enum Action {
            $($variant $(($fields))?,)+
            /// An entry that could not be understood, under its `type`. It takes no time and does nothing.
            Skipped(String),
        }

        impl ActionKind {
            pub(crate) fn parameters(self) -> &'static [Parameter] {
                match self { $(Self::$variant => const { &[$($($parameter),+)?] },)+ }
            }
        }

        impl Action {
            /// Takes an argument for each parameter. `None` if a required one is absent.
            pub(super) fn new(kind: ActionKind, arguments: Vec<Argument>) -> Option<Self> {
                let mut arguments = arguments.into_iter();
                Some(match kind {$(
                    ActionKind::$variant => Self::$variant $(($fields {
                        $($field: Field::from_argument(arguments.next()?)?,)+
                    }))?,
                )+})
            }

            /// `None` if it is skipped.
            pub fn kind(&self) -> Option<ActionKind> {
                match self {
                    $(Self::$variant { .. } => Some(ActionKind::$variant),)+
                    Self::Skipped(_) => None,
                }
            }

            /// One for each of its kind's parameters.
            pub fn arguments(&self) -> Vec<Argument> {
                match self {
                    $(Self::$variant $(($fields { $($field),+ }))? => vec![$($($field.to_argument()),+)?],)+
                    Self::Skipped(_) => Vec::new(),
                }
            }
        }
    };
}

const TARGET: Parameter = Parameter::required("target", Kind::Place, "A place in the scene");
const TEXT: Parameter = Parameter::required("text", Kind::Text, "What the bubble says");
const VISUAL: Parameter = Parameter::optional("visual", Kind::Visual, "How the bubble looks");
const AUDIO: Parameter = Parameter::optional(
    "audio",
    Kind::Audio,
    "A WAV, Ogg Vorbis or MP3 file of the line, which by default sets its duration",
);
const STOP_CURRENT: Parameter =
    Parameter::optional("stop_current", Kind::Flag, "In a rule, take over instead of speaking over");
const PROP: Parameter = Parameter::required("prop_id", Kind::Object(&[ObjectRole::Prop]), "A prop's ID");
const HAND: Parameter =
    Parameter::optional("hand", Kind::Word(Hand::NAMES), "By default the right, if the grip allows it");
const GRIP: Parameter =
    Parameter::optional("grip", Kind::Anchor(Role::Grip), "The ID of the anchor to hold it by");
const EMITTER: Parameter =
    Parameter::optional("anchor", Kind::Anchor(Role::Emitter), "The ID of the emitter to use");

const PACE: Parameter = Parameter::optional("pace", Kind::Word(Pace::NAMES), "By default it walks");
const FACING: Parameter = Parameter::optional("facing", Kind::Word(Facing::NAMES), "Which way to look");
const OBJECT: Parameter = Parameter::optional("object_id", Kind::Object(ObjectRole::ALL), "An object's ID");
const SWING_TARGET: Parameter = Parameter::optional(
    "object_id",
    Kind::Object(&[ObjectRole::Stickman, ObjectRole::Prop, ObjectRole::Terrain]),
    "What to step up to and hit",
);
const STRENGTH: Parameter =
    Parameter::optional("strength", Kind::Share, "By default 0.5. At 1 it knocks a figure down");
const CLIP: Parameter =
    Parameter::required("clip", Kind::Clip, "A built-in clip, or the path of a .clip file");
const CLIP_DURATION: Parameter =
    Parameter::optional("duration", Kind::Seconds { default: None }, "By default the clip's own");
const RECEIVER: Parameter =
    Parameter::required("to_id", Kind::Object(&[ObjectRole::Stickman]), "A stickman's ID");
const EVENT: Parameter = Parameter::required("event", Kind::Trigger, "As a rule's trigger");
const TIMEOUT: Parameter =
    Parameter::optional("timeout", Kind::Seconds { default: None }, "Seconds after which it fails");

const SUPPORT: Parameter = Parameter::optional(
    "object_id",
    Kind::Object(&[ObjectRole::Prop, ObjectRole::Terrain]),
    "What to get onto. By default the ground",
);
const BACKGROUND: Parameter =
    Parameter::optional("background", Kind::Flag, "Go on with the next action at once");

const QUARRY: Parameter = Parameter::optional(
    "object_id",
    Kind::Object(ObjectRole::ALL),
    "What to aim for. If it moves, the figure allows for that",
)
.as_alternative();
const PART: Parameter = Parameter::optional("part", Kind::Word(Part::NAMES), "By default the chest");
const ARC: Parameter = Parameter::optional(
    "arc",
    Kind::Word(Trajectory::NAMES),
    "By default flat at an object, and a lob at a place or to one who waits to catch",
);
const STYLE: Parameter = Parameter::optional("style", Kind::Word(SwingStyle::NAMES), "By default overhead");
const SURFACE: Parameter = Parameter::optional(
    "object_id",
    Kind::Object(&[ObjectRole::Prop, ObjectRole::Terrain]),
    "What to set it on. By default the ground",
);
const ATTACKER: Parameter =
    Parameter::required("object_id", Kind::Object(&[ObjectRole::Stickman]), "The stickman who attacks");

const MOOD: Parameter =
    Parameter::required("mood", Kind::Word(Mood::NAMES), "It lasts until the figure's next emote");
const LINE_MOOD: Parameter =
    Parameter::optional("mood", Kind::Word(Mood::NAMES), "For as long as the line lasts");
const EMOTE_DURATION: Parameter = Parameter::optional(
    "duration",
    Kind::Seconds { default: None },
    "Seconds that it stands still for. By default the queue goes on at once",
);

const fn duration(default: f64) -> Parameter {
    Parameter::optional("duration", Kind::Seconds { default: Some(default) }, "How long it lasts, in seconds")
}

actions! {
    /// Goes straight to a place, even off an edge.
    WalkTo = "walk_to" => WalkTo {
        target: Vec2 = TARGET,
        pace: Option<Pace> = PACE,
    };
    /// Shows a speech bubble.
    Speak = "speak" => Speech {
        text: String = TEXT,
        ticks: u32 = duration(2.0).or_auto(),
        visual: Visual = VISUAL,
        stop_current: bool = STOP_CURRENT,
        is_background: bool = BACKGROUND,
        mood: Option<Mood> = LINE_MOOD,
        audio: Option<AudioFile> = AUDIO,
    };
    /// Stands still for a time.
    Wait = "wait" => Wait {
        ticks: u32 = duration(1.0),
    };
    /// Goes limp, and stays down.
    Ragdoll = "ragdoll";
    /// Gets up.
    Recover = "recover";
    /// Walks to a prop and picks it up.
    Equip = "equip" => Equip {
        prop: ObjectRef = PROP,
        hand: Option<Hand> = HAND,
        grip: Option<String> = GRIP,
    };
    /// Lets go of the held prop.
    Drop = "drop";
    /// Throws the held prop at a place or an object.
    Throw = "throw" => Throw {
        target: Option<Vec2> = TARGET.as_alternative(),
        object: Option<ObjectRef> = QUARRY,
        part: Option<Part> = PART,
        arc: Option<Trajectory> = ARC,
    };
    /// Points the held prop at a place or an object.
    Aim = "aim" => Aim {
        target: Option<Vec2> = TARGET.as_alternative(),
        object: Option<ObjectRef> = QUARRY,
        part: Option<Part> = PART,
    };
    /// Sets off the held prop's emitter.
    Use = "use" => Use {
        ticks: u32 = duration(1.0),
        anchor: Option<String> = EMITTER,
    };
    /// Strikes with the held prop.
    Swing = "swing" => Swing {
        object: Option<ObjectRef> = SWING_TARGET,
        strength: Option<f64> = STRENGTH,
        style: Option<SwingStyle> = STYLE,
    };
    /// Hands the held prop to another stickman.
    Give = "give" => Give {
        receiver: ObjectRef = RECEIVER,
    };
    /// Finds a route to a place or an object, and follows it.
    GoTo = "go_to" => GoTo {
        target: Option<Vec2> = TARGET.as_alternative(),
        object: Option<ObjectRef> = OBJECT.as_alternative(),
        pace: Option<Pace> = PACE,
    };
    /// Jumps once.
    Jump = "jump" => Jump {
        target: Option<Vec2> = TARGET.as_optional(),
    };
    /// Turns.
    Face = "face" => Face {
        facing: Option<Facing> = FACING.as_alternative(),
        object: Option<ObjectRef> = OBJECT.as_alternative(),
    };
    /// Plays a clip.
    Play = "play" => Play {
        clip: ClipRef = CLIP,
        ticks: Option<u32> = CLIP_DURATION,
        object: Option<ObjectRef> = OBJECT,
        strength: Option<f64> = STRENGTH,
        is_background: bool = BACKGROUND,
    };
    /// Waits for an event.
    WaitFor = "wait_for" => WaitFor {
        event: Trigger = EVENT,
        timeout: Option<u32> = TIMEOUT,
    };
    /// Takes a prop out of the air.
    Catch = "catch" => Catch {
        prop: ObjectRef = PROP,
        timeout: Option<u32> = TIMEOUT,
    };
    /// Sits down on an object, or on the ground.
    Sit = "sit" => Sit {
        object: Option<ObjectRef> = SUPPORT,
    };
    /// Lies down on an object, or on the ground.
    Lie = "lie" => Lie {
        object: Option<ObjectRef> = SUPPORT,
    };
    /// Goes down on its heels.
    Crouch = "crouch";
    /// Stands up from sitting, crouching or lying.
    Stand = "stand";
    /// Sets the held prop down on an object, or on the ground.
    Put = "put" => Put {
        object: Option<ObjectRef> = SURFACE,
    };
    /// Waits for a stickman's next strike or throw, and stops it.
    Block = "block" => Block {
        attacker: ObjectRef = ATTACKER,
        timeout: Option<u32> = TIMEOUT,
    };
    /// Waits for a stickman's next strike or throw, and gets out of its way.
    Dodge = "dodge" => Dodge {
        attacker: ObjectRef = ATTACKER,
        timeout: Option<u32> = TIMEOUT,
    };
    /// Changes its mood.
    Emote = "emote" => Emote {
        mood: Mood = MOOD,
        ticks: Option<u32> = EMOTE_DURATION,
    };
}

impl ActionKind {
    pub(crate) fn keys(self) -> Vec<&'static str> {
        self.parameters().iter().map(|parameter| parameter.key).collect()
    }

    /// Two keys, of which it takes exactly one.
    pub(crate) fn alternatives(self) -> Option<[&'static str; 2]> {
        let mut keys = self.parameters().iter().filter(|it| it.is_alternative).map(|it| it.key);
        Some([keys.next()?, keys.next()?])
    }

    /// The keys whose values are the IDs of objects.
    pub(crate) fn object_keys(self) -> impl Iterator<Item = &'static str> {
        let references = self.parameters().iter().filter(|it| matches!(it.kind, Kind::Object(_)));
        references.map(|parameter| parameter.key)
    }
}

impl Action {
    /// The place that it ends with `arrived` at, if it names one.
    pub fn waypoint(&self) -> Option<Vec2> {
        match self {
            Self::WalkTo(walk) => Some(walk.target),
            Self::GoTo(go) => go.target,
            _ => None,
        }
    }

    /// Whether the queue goes on while it runs.
    pub fn is_background(&self) -> bool {
        matches!(
            self,
            Self::Speak(Speech { is_background: true, .. })
                | Self::Play(Play { is_background: true, .. })
                | Self::Emote(Emote { ticks: None, .. })
        )
    }

    /// The prop that it puts in the figure's hand.
    pub fn taken_prop(&self) -> Option<EntityId> {
        match self {
            Self::Equip(Equip { prop, .. }) | Self::Catch(Catch { prop, .. }) => Some(prop.index),
            _ => None,
        }
    }

    /// Whom or what it is done to.
    pub fn object(&self) -> Option<EntityId> {
        self.arguments().into_iter().find_map(|argument| match argument {
            Argument::Object(object) => Some(object.index),
            _ => None,
        })
    }

    pub fn type_name(&self) -> &str {
        match self {
            Self::Skipped(name) => name,
            known => known.kind().map_or("", Keyword::name),
        }
    }
}

fn rounded(value: f64) -> f64 {
    tidy(snap(value, 0.01))
}

/// One line that is safe to print.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&excerpt(self.type_name()))?;
        let Some(kind) = self.kind() else { return f.write_str(" (skipped)") };
        for (parameter, argument) in kind.parameters().iter().zip(self.arguments()) {
            match argument {
                Argument::Place(place) => write!(f, " ({}, {})", rounded(place.x), rounded(place.y))?,
                Argument::Ticks(ticks) => write!(f, " {} s", rounded(time::seconds(ticks)))?,
                Argument::Text(text) if parameter.kind == Kind::Text => write!(f, " \"{}\"", excerpt(&text))?,
                Argument::Object(object) => write!(f, " {}", excerpt(&object.id))?,
                Argument::Clip(clip) => write!(f, " {}", excerpt(&clip.name))?,
                Argument::Trigger(trigger) => write!(f, " {}", trigger.kind)?,
                Argument::Flag(true) if parameter.key == BACKGROUND.key => {
                    f.write_str(", in the background")?
                }
                Argument::Word(word) if parameter.is_alternative || parameter.is_required => {
                    write!(f, " {word}")?
                }
                Argument::Word(word) if word == Pace::Run.name() => f.write_str(", running")?,
                Argument::Word(word) if [PART.key, ARC.key, STYLE.key, MOOD.key].contains(&parameter.key) => {
                    write!(f, ", {word}")?
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Equip {
    /// With the usual grip and hand.
    pub fn of(prop: &ObjectRef) -> Self {
        Self { prop: prop.clone(), hand: None, grip: None }
    }
}
