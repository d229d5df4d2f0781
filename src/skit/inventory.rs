//! A scene that only lists what a script uses. Reading it loads and measures each asset, and finds what is wrong with
//! any, whether or not the script can be staged.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::script::{Act, Deed, Manner, Origin, Role, Script, Speech, Who, Written};
use super::set::Set;
use super::sheet::{List, Sheet};
use super::supplies::Supplies;
use crate::base::geometry::Rect;
use crate::json::Reading;
use crate::model::prop::{EmitterKind, Role as AnchorRole};
use crate::model::rig::{Figure, choose_grip};
use crate::model::scene::source::Source;
use crate::model::scene::{Assets, Object, ObjectKind, Scene, Stance};
use crate::model::sound::SoundRef;

/// Pixels between the objects of the list, and from the set.
const APART: f64 = 2_000.0;

pub(crate) struct Inventory {
    pub scene: Scene,
    /// How long each sound lasts, by what the script calls it.
    sounds: BTreeMap<String, u32>,
}

/// The `speak` action for a line.
pub(super) fn speak(speech: &Speech) -> Value {
    let mut action = json!({"type": "speak", "text": speech.text, "duration": "auto"});
    if let Some(mood) = speech.mood {
        action["mood"] = json!(mood);
    }
    if let Some(manner) = speech.manner {
        let style = match manner {
            Manner::Yelling => "yell",
            Manner::Whispering => "whisper",
            Manner::Thinking => "thought",
        };
        action["visual"] = json!({"bubble_style": style});
    }
    action
}

/// Adds a member to a sheet, with what it is made from. The set's own are there already.
pub(super) fn enter(sheet: &mut Sheet, script: &Script, supplies: &Supplies, who: Who) {
    let member = &script[who];
    if member.origin != Origin::Set {
        let kind = if member.role == Role::Figure { "stickman" } else { "prop" };
        sheet.push(List::Objects, Written::at(member.span.clone(), json!({"id": member.id, "type": kind})));
    }
    if let Some(asset) = &supplies.of_member(who).asset {
        sheet.set(&member.id, "asset_id", Written::at(asset.span.clone(), json!(asset.what)));
    }
}

impl Inventory {
    pub(super) fn take(
        script: &Script,
        supplies: &Supplies,
        set: &Set,
        assets: Assets,
        source: Source,
    ) -> Reading<Self> {
        let mut sheet = Sheet::new(set.json());
        for who in script.all() {
            let member = &script[who];
            let is_found = member.role == Role::Figure || supplies.of_member(who).asset.is_some();
            if is_found || member.origin == Origin::Set {
                enter(&mut sheet, script, supplies, who);
            }
            if is_found && member.origin != Origin::Set {
                sheet.object(&member.id)["position"] =
                    json!({"x": APART * (who.0 % 200) as f64, "y": -100.0 * APART});
            }
            for worn in &supplies.of_member(who).wears {
                sheet.append(
                    &member.id,
                    "wears",
                    Written::at(worn.span.clone(), json!({"asset_id": worn.what, "on": "head"})),
                );
            }
        }
        for Written { what, span } in script.parts() {
            match what {
                Deed::Act(who, Act::Say(speech)) if !speech.text.is_ascii() => {
                    sheet.append(&script[*who].id, "action_queue", Written::at(span.clone(), speak(speech)));
                }
                Deed::Act(who, Act::Play { clip, .. }) => {
                    let play = json!({"type": "play", "clip": clip.what});
                    sheet.append(&script[*who].id, "action_queue", Written::at(clip.span.clone(), play));
                }
                Deed::Title(kind, text) => {
                    _ = sheet
                        .push(List::Titles, Written::at(span.clone(), json!({"text": text, "kind": kind})))
                }
                Deed::Sound(name) => {
                    _ = sheet.push(List::Sounds, Written::at(name.span.clone(), json!({"sound": name.what})))
                }
                _ => {}
            }
        }
        let Reading { value, diagnostics } = sheet.read(assets, source);
        Reading { value: value.map(Self::of), diagnostics }
    }

    fn of(scene: Scene) -> Self {
        let named = |sound: &SoundRef| match sound {
            SoundRef::Named(name) => (name.to_string(), sound.ticks()),
            SoundRef::File(file) => (file.reference.to_string(), sound.ticks()),
        };
        Self { sounds: scene.contents().sound.cues.iter().map(|cue| named(&cue.sound)).collect(), scene }
    }

    /// The entry of `wears` for a prop. One that doesn't say where it is worn goes on the head.
    pub(super) fn worn(&self, reference: &str) -> Value {
        let figures = self.scene.objects().iter().filter_map(|object| Item(object).figure());
        let mut worn =
            figures.flat_map(|figure| &figure.costume.wears).filter(|worn| *worn.reference == *reference);
        if worn.any(|worn| worn.art.worn_on().is_some()) {
            json!(reference)
        } else {
            json!({"asset_id": reference, "on": "head"})
        }
    }

    pub(super) fn ticks_of_sound(&self, name: &str) -> u32 {
        self.sounds.get(name).copied().unwrap_or(0)
    }

    /// `None` for a thing that was not found.
    pub(super) fn item(&self, script: &Script, who: Who) -> Option<Item<'_>> {
        let object = &self.scene.objects()[self.scene.find(&script[who].id)?];
        (!matches!(object.kind, ObjectKind::Placeholder { .. })).then_some(Item(object))
    }
}

/// What is known of a member before anything is played.
#[derive(Clone, Copy)]
pub(super) struct Item<'a>(pub &'a Object);

impl<'a> Item<'a> {
    /// About its origin, and with what is only drawn.
    pub fn bounds(self, rotation_deg: f64) -> Rect {
        Rect::around(self.0.silhouette(&self.0.turned(rotation_deg, 1.0))).unwrap_or_default()
    }

    pub fn figure(self) -> Option<&'a Figure> {
        if let ObjectKind::Stickman { figure, .. } = &self.0.kind { Some(figure) } else { None }
    }

    /// Why nobody can hold it.
    pub fn hindrance(self) -> Option<&'static str> {
        let loose = if self.0.fixing().is_fixed { None } else { self.0.prop() };
        let Some(prop) = loose else {
            return Some("is fixed in its place");
        };
        let has_grip = matches!(choose_grip(prop, None, None), Ok(Some(_)));
        (!has_grip && !self.0.can_be_cradled())
            .then_some("has no grip, and is too heavy or too large to lift")
    }

    /// That of its first emitter.
    pub fn emitter(self) -> Option<EmitterKind> {
        let prop = self.0.prop()?;
        let anchor = prop.anchors.iter().find(|anchor| anchor.role == AnchorRole::Emitter)?;
        Some(
            prop.emitters.iter().find(|it| it.anchor_id == anchor.id).map_or(EmitterKind::Beam, |it| it.kind),
        )
    }

    /// How many of its anchors are seats.
    pub fn marked_seats(self) -> usize {
        let anchors = self.0.prop().into_iter().flat_map(|prop| &prop.anchors);
        anchors.filter(|anchor| anchor.role == AnchorRole::Mount && anchor.id.starts_with("seat")).count()
    }

    /// How many can sit on it.
    pub fn room_for_sitters(self) -> usize {
        match self.0.prop() {
            Some(_) => self.0.seats(&self.0.turned(0.0, 1.0), &Figure::default(), Stance::Sitting, 0.0).len(),
            None => usize::MAX,
        }
    }
}
