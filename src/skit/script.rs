//! What a skit says, once it is read: who and what is in it, and its beats.

use std::ops::{Index, IndexMut};

use crate::base::geometry::Color;
use crate::base::words::keywords;
use crate::json::Span;
use crate::model::rig::{Facing, Mood};
use crate::model::scene::presentation::{FadeTarget, FrameShape, TitleKind};
use crate::model::scene::{Pace, Stance};

/// Something with the place in the text that says it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written<T> {
    pub what: T,
    pub span: Span,
}

impl<T> Written<T> {
    pub fn at(span: Span, what: T) -> Self {
        Self { what, span }
    }
}

keywords! {
    #[derive(Default)]
    pub(crate) enum StockSet {
        /// Open country by day.
        #[default]
        Field = "field",
        /// A wall and a floor.
        Room = "room",
        /// Hills and pines under the moon.
        Night = "night",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SetChoice {
    Stock(StockSet),
    /// The path of a scene.
    Scene(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub title: Option<String>,
    pub frame: Option<FrameShape>,
    pub set: Option<Written<SetChoice>>,
}

/// A thing or a figure, by its place in [`Script::members`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Who(pub usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Thing,
    Figure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// It has a line under `things:` or `cast:`.
    Listed,
    /// A figure holds it, and it has no line of its own.
    Held,
    /// It is an object of the scene that the skit starts from.
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub fn of(offset: f64) -> Self {
        if offset < 0.0 { Self::Left } else { Self::Right }
    }

    pub fn sign(self) -> f64 {
        self.facing().sign()
    }

    pub fn facing(self) -> Facing {
        match self {
            Self::Left => Facing::Left,
            Self::Right => Facing::Right,
        }
    }
}

/// A member, or else a side of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Toward {
    Member(Who),
    Side(Side),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Beside { anchor: Who, side: Side, is_far: bool },
    At(Who),
    On(Who),
    Offstage,
}

impl Place {
    pub fn anchor(self) -> Option<Who> {
        match self {
            Self::Beside { anchor, .. } | Self::At(anchor) | Self::On(anchor) => Some(anchor),
            Self::Offstage => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// As it is first written, without an article in front.
    pub name: String,
    pub id: String,
    /// Of its name where it is listed or first held. For one that only the set has, that of the set.
    pub span: Span,
    pub role: Role,
    pub origin: Origin,
    /// The first of those that have its name. Two figures may each hold a sword that isn't listed.
    pub kin: Who,
    pub asset: Option<Written<String>>,
    pub color: Option<Written<Color>>,
    pub mood: Option<Mood>,
    pub wears: Vec<Written<String>>,
    pub place: Option<Written<Place>>,
    pub stance: Option<Stance>,
    pub holds: Option<Written<Who>>,
    pub faces: Option<Toward>,
    /// Whether a detail that can't be read is its own, or seems to name it.
    pub is_in_doubt: bool,
}

impl Member {
    /// As a sentence has it: `Boss`, `the mug`.
    pub fn called(&self) -> String {
        match self.role {
            Role::Figure => self.name.clone(),
            Role::Thing => format!("the {}", self.name),
        }
    }

    pub fn place(&self) -> Option<Place> {
        self.place.as_ref().map(|place| place.what)
    }
}

keywords! {
    pub(crate) enum Manner {
        /// A jagged bubble, and a loud voice.
        Yelling = "yelling",
        /// A dashed bubble, and a quiet voice.
        Whispering = "whispering",
        /// A thought, which nobody hears.
        Thinking = "thinking",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Speech {
    pub text: String,
    pub mood: Option<Mood>,
    pub manner: Option<Manner>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blow {
    /// With what is in the hand, or else with the fist.
    Hit,
    Punch,
    Kick,
}

/// What a figure does. `None` for a surface is the ground, and for a way it is the nearest door or edge.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Act {
    Say(Speech),
    Go {
        to: Who,
        pace: Pace,
    },
    Enter(Option<Toward>),
    Exit(Option<Toward>),
    Face(Toward),
    Jump,
    /// On a seat that it stands at, or else on the ground.
    SitDown,
    Sit(Option<Who>),
    Lie(Option<Who>),
    Crouch,
    Stand,
    Fall,
    GetUp,
    Take(Who),
    TakeFrom {
        thing: Who,
        giver: Who,
    },
    Drop(Who),
    Put {
        thing: Who,
        on: Option<Who>,
    },
    Give {
        thing: Who,
        to: Who,
    },
    ThrowAt {
        thing: Who,
        target: Who,
    },
    ThrowTo {
        thing: Who,
        catcher: Who,
    },
    Aim(Who),
    Shoot(Who),
    Use(Who),
    Strike {
        blow: Blow,
        target: Who,
        is_hard: bool,
    },
    Block,
    Dodge,
    Look(Mood),
    /// A built-in clip's name, or a path.
    Play {
        clip: Written<String>,
        toward: Option<Who>,
    },
}

impl Act {
    /// Whom or what it attacks.
    pub fn victim(&self) -> Option<Who> {
        match *self {
            Self::Strike { target, .. } | Self::ThrowAt { target, .. } | Self::Shoot(target) => Some(target),
            _ => None,
        }
    }

    /// Whom or what it is done to.
    pub fn partner(&self) -> Option<Who> {
        match *self {
            Self::Go { to: other, .. }
            | Self::Face(Toward::Member(other))
            | Self::TakeFrom { giver: other, .. }
            | Self::Give { to: other, .. }
            | Self::ThrowTo { catcher: other, .. }
            | Self::Aim(other) => Some(other),
            Self::Play { toward, .. } => toward,
            _ => self.victim(),
        }
    }

    /// The thing that is taken, or that has to be in a hand for it.
    pub fn thing(&self) -> Option<Who> {
        if matches!(self, Self::Say(_) | Self::Play { .. }) {
            None
        } else {
            self.clone().thing_mut().copied()
        }
    }

    pub fn thing_mut(&mut self) -> Option<&mut Who> {
        match self {
            Self::Take(thing)
            | Self::Drop(thing)
            | Self::Use(thing)
            | Self::TakeFrom { thing, .. }
            | Self::Put { thing, .. }
            | Self::Give { thing, .. }
            | Self::ThrowAt { thing, .. }
            | Self::ThrowTo { thing, .. } => Some(thing),
            _ => None,
        }
    }

    /// Whether it takes the whole body, so that a figure can do only one such at a time.
    pub fn is_bodily(&self) -> bool {
        !matches!(self, Self::Say(_) | Self::Look(_) | Self::Play { .. })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shot {
    Close(Who),
    Show(Vec<Who>),
    Wide,
    Automatic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim {
    /// `None` for nothing.
    Holds {
        figure: Who,
        thing: Option<Who>,
    },
    /// `None` for the ground.
    IsOn {
        member: Who,
        surface: Option<Who>,
    },
    IsDown(Who),
    IsUp(Who),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Deed {
    Act(Who, Act),
    Shot(Shot),
    Title(TitleKind, String),
    Fade(FadeTarget),
    /// Ticks.
    Pause(u32),
    /// A built-in sound's name, or a path.
    Sound(Written<String>),
    Expect(Claim),
    /// It has a mistake. These are the members that it seems to be about.
    Unread(Vec<Who>),
}

/// One line of the script.
#[derive(Clone, Debug)]
pub(crate) struct Beat {
    pub span: Span,
    /// Counted from 1.
    pub line: usize,
    /// What `while` joins.
    pub parts: Vec<Written<Deed>>,
}

impl Beat {
    pub fn acts(&self) -> impl Iterator<Item = (Who, &Act)> + Clone {
        self.parts.iter().filter_map(|part| match &part.what {
            Deed::Act(who, act) => Some((*who, act)),
            _ => None,
        })
    }

    /// Who strikes, throws at or shoots a figure in this beat, and how.
    pub fn attack_on(&self, victim: Who) -> Option<(Who, &Act)> {
        self.acts().find(|(_, act)| act.victim() == Some(victim))
    }

    pub fn brings_on(&self, figure: Who) -> bool {
        self.acts().any(|(who, act)| who == figure && matches!(act, Act::Enter(_)))
    }

    pub fn is_defended_by(&self, figure: Who) -> bool {
        self.acts().any(|(who, act)| who == figure && matches!(act, Act::Block | Act::Dodge))
    }
}

/// What a stretch of the text is, for colouring it and for following names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token {
    Comment,
    /// A word of the header or of a detail.
    Keyword,
    Verb,
    /// A mood, a manner, a colour, a sound or a set.
    Choice,
    Number,
    /// What is said or shown, or a path.
    Text,
    Name(Who),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub header: Header,
    /// Those of the set, then those that are listed, then those that are only held.
    pub members: Vec<Member>,
    pub beats: Vec<Beat>,
    /// In the order of the text.
    pub tokens: Vec<Written<Token>>,
}

impl Script {
    pub fn all(&self) -> impl Iterator<Item = Who> + Clone + use<> {
        (0..self.members.len()).map(Who)
    }

    pub fn cast(&self) -> impl Iterator<Item = Who> + Clone {
        self.all().filter(|who| self.is_figure(*who))
    }

    pub fn is_figure(&self, who: Who) -> bool {
        self[who].role == Role::Figure
    }

    /// Those of every beat, in order.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &Written<Deed>> {
        self.beats.iter().flat_map(|beat| &beat.parts)
    }

    pub fn acts(&self) -> impl Iterator<Item = (Who, &Act)> {
        self.beats.iter().flat_map(Beat::acts)
    }

    /// Each place that names a member, or another of its name.
    pub fn mentions(&self, who: Who) -> impl Iterator<Item = Span> {
        let is_it = move |token: &&Written<Token>| matches!(token.what, Token::Name(other) if self[other].kin == self[who].kin);
        self.tokens.iter().filter(is_it).map(|token| token.span.clone())
    }

    /// Who has a thing in hand at the start.
    pub fn first_holder(&self, thing: Who) -> Option<Who> {
        self.cast().find(|figure| self[*figure].holds.as_ref().is_some_and(|held| held.what == thing))
    }

    /// It says so, or it has no place and the first that it does is to enter.
    pub fn starts_offstage(&self, figure: Who) -> bool {
        let is_seen = |(who, act): &(Who, &Act)| *who == figure && !matches!(act, Act::Say(_));
        match self[figure].place() {
            Some(place) => place == Place::Offstage,
            None => matches!(self.acts().find(is_seen), Some((_, Act::Enter(_)))),
        }
    }
}

impl Index<Who> for Script {
    type Output = Member;

    fn index(&self, who: Who) -> &Member {
        &self.members[who.0]
    }
}

impl IndexMut<Who> for Script {
    fn index_mut(&mut self, who: Who) -> &mut Member {
        &mut self.members[who.0]
    }
}

/// `stem`, or else that with the first number which makes it free.
pub(super) fn free_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut id = stem.to_owned();
    let mut number = 1;
    while is_taken(&id) {
        number += 1;
        id = format!("{stem}_{number}");
    }
    id
}

/// Whether a set, a clip or a sound is given by its path, and not by a built-in name.
pub(super) fn is_path(text: &str) -> bool {
    text.contains(['/', '\\', '.'])
}
