//! A prop's `emitters`: what `use` does with each of its emitter anchors.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::anchor::{Anchor, Role};
use super::color::{color_json, color_of};
use super::{ids, lints};
use crate::base::geometry::Color;
use crate::base::words::{Keyword, advice, keywords};
use crate::json::{Findings, Member, Node, Object, Span};

/// What a projectile is, if its emitter doesn't say.
const USUAL_PROJECTILE: &str = "ball";

keywords! {
    #[derive(Default)]
    pub(crate) enum EmitterKind {
        /// A straight ray, which stops at the first thing that it meets.
        #[default]
        Beam = "beam",
        /// A prop that is shot, and takes part like any other.
        Projectile = "projectile",
        /// Drops that push light things.
        Spray = "spray",
        /// A cone, which terrain cuts off.
        Light = "light",
    }
}

keywords! {
    /// The numbers that an emitter has.
    pub(crate) enum Setting {
        /// Pixels a second that a projectile or a drop leaves at.
        Speed = "speed",
        /// Projectiles or drops a second. By default each `use` fires one projectile.
        Rate = "rate",
        /// Degrees from one side to the other of a spray, of a light, or of the scatter of shots.
        Spread = "spread",
        /// Seconds that a projectile or a drop lasts.
        Lifetime = "lifetime",
        /// Pixels that a beam or a light reaches.
        Range = "range",
        /// How much larger than its prop a projectile is.
        Scale = "scale",
        /// How hard gravity pulls on a drop.
        GravityScale = "gravity_scale",
    }
}

impl Setting {
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Speed => 1.0..=6000.0,
            Self::Rate => 0.0..=240.0,
            Self::Spread => 0.0..=360.0,
            Self::Lifetime => 0.05..=600.0,
            Self::Range => 1.0..=20_000.0,
            Self::Scale => 0.02..=20.0,
            Self::GravityScale => -10.0..=10.0,
        }
    }
}

impl EmitterKind {
    /// The settings that have an effect, each with its default.
    pub fn settings(self) -> &'static [(Setting, f64)] {
        use Setting::{GravityScale, Lifetime, Range, Rate, Scale, Speed, Spread};
        match self {
            Self::Beam => &[(Range, 3000.0)],
            Self::Light => &[(Range, 900.0), (Spread, 32.0)],
            Self::Projectile => &[(Speed, 1500.0), (Rate, 0.0), (Spread, 0.0), (Lifetime, 5.0), (Scale, 1.0)],
            Self::Spray => {
                &[(Speed, 700.0), (Rate, 90.0), (Spread, 16.0), (Lifetime, 0.8), (GravityScale, 1.0)]
            }
        }
    }
}

/// Without an entry, an anchor has the default: a beam.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Emitter {
    pub anchor_id: String,
    pub kind: EmitterKind,
    asset_id: Option<String>,
    /// Without one, the theme or the kind decides.
    pub color: Option<Color>,
    settings: [Option<f64>; Setting::ALL.len()],
}

impl Emitter {
    /// Zero for one that its kind doesn't have.
    pub fn get(&self, setting: Setting) -> f64 {
        let default = self.kind.settings().iter().find(|(known, _)| *known == setting);
        default.map_or(0.0, |(_, default)| self.settings[setting as usize].unwrap_or(*default))
    }

    /// The prop that it fires. A path starts at the folder of the emitter's own file.
    pub fn projectile(&self) -> Option<&str> {
        (self.kind == EmitterKind::Projectile).then(|| self.asset_id.as_deref().unwrap_or(USUAL_PROJECTILE))
    }

    /// With every value that has an effect.
    pub fn to_json(&self) -> Value {
        let mut entry = json!({"kind": self.kind});
        if let Some(asset) = self.projectile() {
            entry["asset_id"] = json!(asset);
        }
        for (setting, _) in self.kind.settings() {
            entry[setting.name()] = json!(self.get(*setting));
        }
        if let Some(tint) = self.color {
            entry["color"] = color_json(tint);
        }
        entry
    }
}

/// Whether a key of `emitters` is for an anchor. It may be spelt as that anchor was before it was normalized.
pub(super) fn is_key_for(key: &str, anchor_id: &str) -> bool {
    key == anchor_id || ids::stem(key) == anchor_id
}

/// The `asset_id` of each emitter that has one.
pub(crate) fn asset_ids(root: Object<'_>) -> impl Iterator<Item = Node<'_>> {
    let entries = root.child("emitters").into_iter().flat_map(Object::distinct_members);
    entries
        .filter_map(|entry| entry.value.as_object()?.get("asset_id"))
        .filter(|node| node.as_str().is_some())
}

pub(super) fn read(root: Object<'_>, anchors: &[Anchor], findings: &mut Findings) -> Vec<Emitter> {
    let Some(member) = root.given_member("emitters") else { return Vec::new() };
    let Some(table) = member.value.as_object() else {
        reject(member, "an object with an entry for each emitter anchor", findings);
        return Vec::new();
    };
    let emitter_ids = || anchors.iter().filter(|it| it.role == Role::Emitter).map(|it| it.id.as_str());
    let mut emitters = Vec::new();
    for entry in table.distinct_members() {
        let exact = emitter_ids().find(|id| *id == entry.key);
        let Some(id) = exact.or_else(|| emitter_ids().find(|id| is_key_for(entry.key, id))) else {
            let problem = format!("no anchor with the role emitter is called {}", entry.quoted_key());
            let remedy = match emitter_ids().next() {
                Some(_) => advice(entry.key, emitter_ids()),
                None => "add that anchor, or remove this entry".into(),
            };
            report(entry.key_span(), problem, remedy, findings);
            continue;
        };
        match entry.value.as_object() {
            Some(object) => emitters.push(read_entry(id, object, findings)),
            None => reject(entry, "an object, such as {\"kind\": \"light\"}", findings),
        }
    }
    emitters
}

fn read_entry(anchor_id: &str, entry: Object<'_>, findings: &mut Findings) -> Emitter {
    let mut emitter = Emitter { anchor_id: anchor_id.into(), ..Emitter::default() };
    for member in entry.distinct_members().filter(|member| !member.value.is_null()) {
        let value = member.value;
        match (member.key, Setting::ALL.iter().find(|setting| setting.name() == member.key)) {
            ("kind", _) => match value.as_keyword() {
                Some(kind) => emitter.kind = kind,
                None => reject(member, "beam, projectile, spray or light", findings),
            },
            ("asset_id", _) => match value.as_str() {
                Some(asset) => emitter.asset_id = Some(asset.into()),
                None => reject(member, "a built-in prop or a path, in quotes", findings),
            },
            ("color", _) => match color_of(value) {
                Some(tint) => emitter.color = Some(tint),
                None => reject(member, "a colour such as \"#ffe9a8\"", findings),
            },
            ("metadata", _) => {}
            (_, Some(&setting)) => match value.as_f64().filter(|number| setting.range().contains(number)) {
                Some(number) => emitter.settings[setting as usize] = Some(number),
                None => {
                    let range = setting.range();
                    reject(member, &format!("a number from {} to {}", range.start(), range.end()), findings);
                }
            },
            (key, None) => {
                let known = ["kind", "asset_id", "color"].into_iter().chain(Setting::NAMES.iter().copied());
                let problem = format!("an emitter has no key {}", member.quoted_key());
                report(member.key_span(), problem, advice(key, known), findings);
            }
        }
    }
    emitter
}

fn reject(member: Member<'_>, expected: &str, findings: &mut Findings) {
    let problem = format!("{} is {}, and is not used", member.quoted_key(), member.value.quoted());
    report(member.value.span(), problem, format!("write {expected}"), findings);
}

fn report(span: Span, problem: String, remedy: String, findings: &mut Findings) {
    findings.push(lints::INVALID_EMITTER.at(span, problem, remedy));
}
