//! Every form of a beat and of a detail. The tables drive the reader, its advice and the language server.
//!
//! A word in capitals is a slot. Any other stands for itself, or for one of those that `|` parts.

use crate::model::rig::Mood;
use crate::model::scene::presentation::FadeTarget;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{Pace, Stance};
use crate::skit::script::{Act, Blow, Claim, Deed, Place, Role, Shot, Side, Toward, Who, Written};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    /// One of the cast.
    Figure,
    Thing,
    /// A figure or a thing.
    Member,
    /// Those, joined by commas or `and`.
    Members,
    /// A thing, `floor` or `ground`.
    Surface,
    /// A member, `left` or `right`.
    Toward,
    /// A thing, `left` or `right`.
    Way,
    Mood,
    /// A built-in clip. Other words don't fit this slot at all.
    Clip,
    ClipFile,
    Sound,
    Time,
    /// The name or the path of a prop or a figure.
    Asset,
}

impl Slot {
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "NAME" => Self::Figure,
            "THING" => Self::Thing,
            "X" => Self::Member,
            "X…" => Self::Members,
            "SURFACE" => Self::Surface,
            "TARGET" => Self::Toward,
            "DOOR" => Self::Way,
            "MOOD" => Self::Mood,
            "CLIP" => Self::Clip,
            "FILE" => Self::ClipFile,
            "SOUND" => Self::Sound,
            "TIME" => Self::Time,
            "ASSET" => Self::Asset,
            _ => return None,
        })
    }

    /// What a member has to be to fill it. `None` if any will do.
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Figure => Some(Role::Figure),
            Self::Thing | Self::Surface | Self::Way | Self::Asset => Some(Role::Thing),
            _ => None,
        }
    }
}

/// What the slots of a form hold, each kind in the order of the text.
#[derive(Default)]
pub(crate) struct Filling {
    pub members: Vec<Who>,
    pub side: Option<Side>,
    pub mood: Option<Mood>,
    pub ticks: u32,
    pub text: Option<Written<String>>,
}

impl Filling {
    fn who(&self, index: usize) -> Who {
        self.members[index]
    }

    /// `None` for the ground.
    fn surface(&self, index: usize) -> Option<Who> {
        self.members.get(index).copied()
    }

    fn toward(&self, index: usize) -> Toward {
        self.side.map_or_else(|| Toward::Member(self.who(index)), Toward::Side)
    }

    fn text(&self) -> Written<String> {
        self.text.clone().expect("the form has a slot for it")
    }

    fn act(&self, act: Act) -> Deed {
        Deed::Act(self.who(0), act)
    }

    fn strike(&self, blow: Blow, is_hard: bool) -> Deed {
        self.act(Act::Strike { blow, target: self.who(1), is_hard })
    }

    fn beside(&self, side: Side, is_far: bool) -> Detail {
        Detail::Place(Place::Beside { anchor: self.who(0), side, is_far })
    }
}

pub(crate) struct Form<T> {
    pub pattern: &'static str,
    pub build: fn(&Filling) -> T,
}

impl<T> Form<T> {
    pub fn terms(&self) -> impl Iterator<Item = &'static str> + Clone + use<T> {
        self.pattern.split(' ')
    }

    /// Its first word that is no slot. A form that starts with a clip has none.
    pub fn verb(&self) -> Option<&'static str> {
        self.terms().take_while(|term| *term != "CLIP").find(|term| Slot::named(term).is_none())
    }

    pub fn has_subject(&self) -> bool {
        self.pattern.starts_with("NAME ")
    }
}

const fn form<T>(pattern: &'static str, build: fn(&Filling) -> T) -> Form<T> {
    Form { pattern, build }
}

/// Speech, cards and captions are read apart from these, since their text is free.
pub(crate) static BEATS: &[Form<Deed>] = &[
    form("close on X", |it| Deed::Shot(Shot::Close(it.who(0)))),
    form("show X…", |it| Deed::Shot(Shot::Show(it.members.clone()))),
    form("wide", |_| Deed::Shot(Shot::Wide)),
    form("follow X", |it| Deed::Shot(Shot::Show(it.members.clone()))),
    form("follow action", |_| Deed::Shot(Shot::Automatic)),
    form("fade out", |_| Deed::Fade(FadeTarget::Black)),
    form("fade in", |_| Deed::Fade(FadeTarget::Clear)),
    form("pause", |_| Deed::Pause(TICKS_PER_SECOND)),
    form("pause TIME", |it| Deed::Pause(it.ticks)),
    form("sound SOUND", |it| Deed::Sound(it.text())),
    form("expect NAME holds THING", |it| {
        Deed::Expect(Claim::Holds { figure: it.who(0), thing: Some(it.who(1)) })
    }),
    form("expect NAME holds nothing", |it| Deed::Expect(Claim::Holds { figure: it.who(0), thing: None })),
    form("expect X is on SURFACE", |it| {
        Deed::Expect(Claim::IsOn { member: it.who(0), surface: it.surface(1) })
    }),
    form("expect NAME is down", |it| Deed::Expect(Claim::IsDown(it.who(0)))),
    form("expect NAME is up", |it| Deed::Expect(Claim::IsUp(it.who(0)))),
    form("NAME goes to X", |it| it.act(Act::Go { to: it.who(1), pace: Pace::Walk })),
    form("NAME walks to X", |it| it.act(Act::Go { to: it.who(1), pace: Pace::Walk })),
    form("NAME runs to X", |it| it.act(Act::Go { to: it.who(1), pace: Pace::Run })),
    form("NAME enters", |it| it.act(Act::Enter(None))),
    form("NAME enters by DOOR", |it| it.act(Act::Enter(Some(it.toward(1))))),
    form("NAME exits", |it| it.act(Act::Exit(None))),
    form("NAME exits by DOOR", |it| it.act(Act::Exit(Some(it.toward(1))))),
    form("NAME faces TARGET", |it| it.act(Act::Face(it.toward(1)))),
    form("NAME jumps", |it| it.act(Act::Jump)),
    form("NAME sits", |it| it.act(Act::SitDown)),
    form("NAME sits down", |it| it.act(Act::SitDown)),
    form("NAME sits on SURFACE", |it| it.act(Act::Sit(it.surface(1)))),
    form("NAME lies", |it| it.act(Act::Lie(None))),
    form("NAME lies down", |it| it.act(Act::Lie(None))),
    form("NAME lies on SURFACE", |it| it.act(Act::Lie(it.surface(1)))),
    form("NAME crouches", |it| it.act(Act::Crouch)),
    form("NAME stands", |it| it.act(Act::Stand)),
    form("NAME stands up", |it| it.act(Act::Stand)),
    form("NAME falls", |it| it.act(Act::Fall)),
    form("NAME gets up", |it| it.act(Act::GetUp)),
    form("NAME takes THING", |it| it.act(Act::Take(it.who(1)))),
    form("NAME takes THING from X", |it| it.act(Act::TakeFrom { thing: it.who(1), giver: it.who(2) })),
    form("NAME drops THING", |it| it.act(Act::Drop(it.who(1)))),
    form("NAME puts THING on SURFACE", |it| it.act(Act::Put { thing: it.who(1), on: it.surface(2) })),
    form("NAME puts THING down", |it| it.act(Act::Put { thing: it.who(1), on: None })),
    form("NAME gives THING to NAME", |it| it.act(Act::Give { thing: it.who(1), to: it.who(2) })),
    form("NAME throws THING at X", |it| it.act(Act::ThrowAt { thing: it.who(1), target: it.who(2) })),
    form("NAME throws THING to NAME", |it| it.act(Act::ThrowTo { thing: it.who(1), catcher: it.who(2) })),
    form("NAME aims at X", |it| it.act(Act::Aim(it.who(1)))),
    form("NAME shoots X", |it| it.act(Act::Shoot(it.who(1)))),
    form("NAME shoots at X", |it| it.act(Act::Shoot(it.who(1)))),
    form("NAME uses THING", |it| it.act(Act::Use(it.who(1)))),
    form("NAME hits X", |it| it.strike(Blow::Hit, false)),
    form("NAME hits X hard", |it| it.strike(Blow::Hit, true)),
    form("NAME punches X", |it| it.strike(Blow::Punch, false)),
    form("NAME punches X hard", |it| it.strike(Blow::Punch, true)),
    form("NAME kicks X", |it| it.strike(Blow::Kick, false)),
    form("NAME kicks X hard", |it| it.strike(Blow::Kick, true)),
    form("NAME blocks", |it| it.act(Act::Block)),
    form("NAME dodges", |it| it.act(Act::Dodge)),
    form("NAME looks MOOD", |it| it.act(Act::Look(it.mood.unwrap_or_default()))),
    form("NAME looks at X", |it| it.act(Act::Face(it.toward(1)))),
    form("NAME plays FILE", |it| it.act(Act::Play { clip: it.text(), toward: None })),
    form("NAME CLIP", |it| it.act(Act::Play { clip: it.text(), toward: None })),
    form("NAME CLIP at|to X", |it| it.act(Act::Play { clip: it.text(), toward: Some(it.who(1)) })),
];

/// What a line under `things:` or `cast:` says after the name.
#[derive(Clone, Debug)]
pub(crate) enum Detail {
    Is(Written<String>),
    Wears(Written<String>),
    Holds(Written<String>),
    Place(Place),
    /// `None` is the ground.
    Stance(Stance, Option<Who>),
    Faces(Toward),
    Looks(Mood),
}

/// A colour or a mood is also a detail, by itself.
pub(crate) static DETAILS: &[Form<Detail>] = &[
    form("is ASSET", |it| Detail::Is(it.text())),
    form("wears ASSET", |it| Detail::Wears(it.text())),
    form("holds ASSET", |it| Detail::Holds(it.text())),
    form("left of X", |it| it.beside(Side::Left, false)),
    form("right of X", |it| it.beside(Side::Right, false)),
    form("far left of X", |it| it.beside(Side::Left, true)),
    form("far right of X", |it| it.beside(Side::Right, true)),
    form("at X", |it| Detail::Place(Place::At(it.who(0)))),
    form("on THING", |it| Detail::Place(Place::On(it.who(0)))),
    form("offstage", |_| Detail::Place(Place::Offstage)),
    form("sits", |_| Detail::Stance(Stance::Sitting, None)),
    form("sits on SURFACE", |it| Detail::Stance(Stance::Sitting, it.surface(0))),
    form("lies", |_| Detail::Stance(Stance::Lying, None)),
    form("lies on SURFACE", |it| Detail::Stance(Stance::Lying, it.surface(0))),
    form("crouches", |_| Detail::Stance(Stance::Crouching, None)),
    form("faces TARGET", |it| Detail::Faces(it.toward(0))),
    form("looks MOOD", |it| Detail::Looks(it.mood.unwrap_or_default())),
];

/// English that people try, with the verb that does it here.
pub(super) static SYNONYMS: &[(&str, &str)] = &[
    ("picks", "takes"),
    ("grabs", "takes"),
    ("lifts", "takes"),
    ("steals", "takes"),
    ("holds", "takes"),
    ("catches", "throws"),
    ("tosses", "throws"),
    ("hands", "gives"),
    ("passes", "gives"),
    ("places", "puts"),
    ("sets", "puts"),
    ("leaves", "exits"),
    ("arrives", "enters"),
    ("comes", "enters"),
    ("moves", "goes"),
    ("approaches", "goes"),
    ("turns", "faces"),
    ("attacks", "hits"),
    ("strikes", "hits"),
    ("slaps", "punches"),
    ("fires", "shoots"),
    ("ducks", "crouches"),
    ("faints", "falls"),
    ("dies", "falls"),
    ("sleeps", "lies"),
    ("smiles", "looks"),
    ("frowns", "looks"),
    ("cries", "looks"),
    ("feels", "looks"),
    ("is", "looks"),
    ("wait", "pause"),
    ("waits", "pause"),
    ("pauses", "pause"),
    ("zoom", "close"),
];
