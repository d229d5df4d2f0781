//! Reading `wears`, `skin` and `face`, which a `.stk` file and a stickman in a scene both have.

use std::sync::Arc;

use super::assets::{Assets, is_path};
use super::lints;
use super::reader::Reader;
use crate::base::geometry::{Transform, Vec2};
use crate::base::words::Keyword;
use crate::json::{Document, Finding, Findings, Member, Node, Object, Reading, limits};
use crate::model::builtin::Builtin;
use crate::model::prop::Prop;
use crate::model::rig::{BoneName, Costume, Figure, Worn};

const ART_KEYS: &[&str] = &["asset_id", "color", "offset", "rotation_deg", "scale"];
const WORN_KEYS: &[&str] = &["on", "behind", "cloth"];
pub(crate) const WORN_SCALES: [f64; 2] = [0.001, 100.0];

/// Where the props that one file names are found.
pub(super) struct Wardrobe<'a> {
    pub assets: &'a mut Assets,
    /// How `assets` name that file. It is empty if they are the file's own.
    pub owner: &'a str,
}

impl Wardrobe<'_> {
    /// How the assets name a file that the owner names.
    fn reference(&self, written: &str) -> String {
        let is_rooted = written.contains(':') || written.starts_with(['/', '\\']);
        let folder = self.owner.rfind(['/', '\\']).map_or("", |slash| &self.owner[..=slash]);
        if is_rooted { written.into() } else { format!("{folder}{written}") }
    }
}

impl Figure {
    /// A `.stk` file with its costume. `assets` are those beside it, and come to hold the files that it uses.
    pub(crate) fn read_dressed(document: &Document, assets: &mut Assets) -> Reading<Self> {
        document.read(|root, findings| read_figure(root, Wardrobe { assets, owner: "" }, findings))
    }
}

fn read_figure(
    root: Node<'_>,
    mut wardrobe: Wardrobe<'_>,
    findings: &mut Findings,
) -> Result<Figure, Finding> {
    let mut figure = Figure::read(root, findings)?;
    let mut reader = Reader::new(findings);
    reader.costume(root.top_object("figure")?, &mut figure.costume, &mut wardrobe);
    reader.finish(figure)
}

impl Assets {
    /// The figure of a file that a scene names.
    pub(super) fn dressed_figure(&mut self, reference: &str) -> Result<Arc<Figure>, String> {
        self.figure(reference, |root, findings, assets| {
            read_figure(root, Wardrobe { assets, owner: reference }, findings)
        })
    }
}

impl Worn {
    /// With what the kit knows of its own props: how each looks from the front, and which are cloth.
    pub(crate) fn with_kit_traits(self, builtin: Builtin) -> Self {
        Self { front: builtin.seen_from_front(), is_cloth: builtin == Builtin::Cape, ..self }
    }
}

/// One entry of `wears` or of `skin`: the name of a prop, or an object that has that and more.
struct WrittenArt<'a> {
    reference: &'a str,
    art: Arc<Prop>,
    keys: Option<Object<'a>>,
}

impl Reader<'_> {
    /// Adds to `costume` what a figure's keys say.
    pub(super) fn costume(&mut self, figure: Object<'_>, costume: &mut Costume, wardrobe: &mut Wardrobe<'_>) {
        costume.has_face = self.flag_or(figure, "face", costume.has_face);
        if let Some(member) = figure.given_member("wears") {
            let nodes = self.list(figure, "wears");
            self.within_limit(limits::count(
                nodes.len(),
                limits::WORN_PROPS,
                "worn props",
                member.key_span(),
            ));
            let entries = nodes.into_iter().take(limits::WORN_PROPS).map(|value| member.with_value(value));
            let added: Vec<_> = entries.filter_map(|entry| self.worn(entry, wardrobe)).flatten().collect();
            // Naming a prop again changes how it is worn.
            let is_same = |a: &Worn, b: &Worn| a.bone == b.bone && a.art == b.art;
            costume.wears.retain(|old| !added.iter().any(|new| is_same(old, new)));
            costume.wears.extend(added);
        }
        let skin = figure.given_member("skin").and_then(|member| self.object(member.value, "skin"));
        let mut named: Vec<_> = skin.iter().flat_map(|skin| skin.distinct_members()).collect();
        named.retain(|member| !member.value.is_null());
        // One side's own skin goes over that of both.
        named.sort_by_key(|member| std::cmp::Reverse(BoneName::parse(member.key)));
        for member in named {
            for skin in self.skin(member, wardrobe).unwrap_or_default() {
                costume.set_skin(skin);
            }
        }
    }

    fn worn(&mut self, member: Member<'_>, wardrobe: &mut Wardrobe<'_>) -> Option<Vec<Worn>> {
        let entry = self.entry(member, WORN_KEYS, wardrobe)?;
        let name = match entry.keys.and_then(|keys| keys.given_member("on")) {
            Some(on) => self.word(on)?,
            None => entry.art.worn_on().or_else(|| {
                self.report(lints::INVALID_VALUE.at(
                    member.value.span(),
                    "nothing says which bone this prop is worn on, so it is left off",
                    "give it an \"on\", such as \"head\", or give the prop a mount anchor with a bone's name",
                ))
            })?,
        };
        let mut all = self.adjusted(&entry, name, |worn| worn);
        if let (Some(keys), Some(first)) = (entry.keys, all.first()) {
            let is_behind = self.flag_or(keys, "behind", first.is_behind);
            let is_cloth = self.flag_or(keys, "cloth", first.is_cloth);
            all = all.into_iter().map(|worn| Worn { is_behind, is_cloth, ..worn }).collect();
        }
        Some(all)
    }

    fn skin(&mut self, member: Member<'_>, wardrobe: &mut Wardrobe<'_>) -> Option<Vec<Worn>> {
        let Some(name) = BoneName::parse(member.key) else {
            let problem = format!("{} is not a bone, so this skin is left off", member.quoted_key());
            return self.report(lints::UNKNOWN_TYPE.at(
                member.key_span(),
                problem,
                BoneName::advice(member.key),
            ));
        };
        let entry = self.entry(member, &[], wardrobe)?;
        Some(self.adjusted(&entry, name, Worn::fitted))
    }

    fn entry<'a>(
        &mut self,
        member: Member<'a>,
        more_keys: &[&str],
        wardrobe: &mut Wardrobe<'_>,
    ) -> Option<WrittenArt<'a>> {
        let keys = member.value.as_object();
        let mut named = member;
        if let Some(keys) = keys {
            keys.report_repeats(self.findings);
            self.known_keys(keys, &[ART_KEYS, more_keys]);
            named = self.required(keys, "asset_id")?;
        }
        let reference = self.text(named)?;
        let art = match Builtin::parse(reference) {
            Some(builtin) => wardrobe.assets.builtin(builtin, None).prop.clone(),
            None if is_path(reference) => match wardrobe.assets.art(&wardrobe.reference(reference)) {
                Ok(art) => art,
                Err(cause) => {
                    self.report_unusable_file(
                        &lints::MISSING_PROP,
                        named,
                        format!("this is left off: {cause}"),
                    );
                    return None;
                }
            },
            None => return self.unknown_prop(named, reference),
        };
        Some(WrittenArt { reference, art, keys })
    }

    /// One for each bone that is named, placed by `place` and then as the entry's keys say.
    fn adjusted(&mut self, entry: &WrittenArt<'_>, name: BoneName, place: fn(Worn) -> Worn) -> Vec<Worn> {
        let given = |key| entry.keys.and_then(|keys| keys.given_member(key));
        let offset = given("offset").and_then(|member| self.point(member)).unwrap_or_default();
        let degrees = given("rotation_deg").and_then(|member| self.number(member)).unwrap_or(0.0);
        let [least, most] = WORN_SCALES;
        let scale = given("scale").and_then(|member| self.number_in(member, least..=most)).unwrap_or(1.0);
        let color = entry.keys.and_then(|keys| self.solid_color(keys, "color"));
        let adjustment = Transform::new(offset, degrees, Vec2::ONE * scale);
        let on_bone = |bone: &_| {
            let mut worn = place(Worn::new(entry.reference, entry.art.clone(), *bone));
            if let Some(builtin) = Builtin::parse(entry.reference) {
                worn = worn.with_kit_traits(builtin);
            }
            Worn { placement: adjustment.after(&worn.placement), color, ..worn }
        };
        name.bones().iter().map(on_bone).collect()
    }
}
