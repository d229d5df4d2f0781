//! Merging the three versions of a prop's shapes.

use std::collections::{HashMap, HashSet};

use super::pairing::{Pairs, are_within, overlap, slack};
use crate::base::geometry::{Color, Transform};
use crate::model::prop::edit_art::ListedShape;
use crate::model::prop::{ImportedShape, PropFile, Shape, Stroke};

/// Widths that differ by a smaller share are the same, but for rounding.
const SAME_WIDTH: f64 = 0.001;
/// The least overlap of a shape with the art that it was made from.
const IN_PLACE: f64 = 0.9;

/// A shape as the prop has it.
pub(super) struct InProp<'a> {
    pub shape: &'a Shape,
    pub described: ImportedShape,
    /// In the file's list.
    place: usize,
    has_own_keys: bool,
}

impl<'a> InProp<'a> {
    pub fn all(file: &'a PropFile, own_keys: &[bool], placement: &Transform) -> Vec<Self> {
        let one = |(shape, place): (&'a Shape, &usize)| Self {
            shape,
            described: ImportedShape::new(shape, 0, placement),
            place: *place,
            has_own_keys: own_keys[*place],
        };
        file.prop.shapes.iter().zip(&file.shape_entries).map(one).collect()
    }
}

pub(super) struct Versions<'a> {
    /// What the art gave last time.
    pub base: &'a [ImportedShape],
    pub in_prop: &'a [InProp<'a>],
    /// The length of the file's list, which may have shapes that can't be read.
    pub entry_count: usize,
    /// What the art gives now, and the same as a record has it.
    pub art: &'a [Shape],
    pub drawn: &'a [ImportedShape],
}

/// Names a shape of the result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    /// By its place in the file's list.
    Written(usize),
    /// By its place in the art.
    Added(usize),
}

/// The colours that the user has replaced wherever they were. New shapes get the replacements too.
struct Recolorings(HashMap<[u8; 4], Option<Color>>);

fn colors(shape: &ImportedShape) -> [Option<Color>; 2] {
    [shape.fill, shape.outline.map(|outline| outline.color)]
}

fn channels(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, a]
}

impl Recolorings {
    fn of<'a>(pairs: impl Iterator<Item = (&'a ImportedShape, &'a ImportedShape)>) -> Self {
        let mut successors = HashMap::new();
        for (old, new) in pairs.flat_map(|(base, own)| colors(base).into_iter().zip(colors(own))) {
            let Some(old) = old else { continue };
            let known = successors.entry(channels(old)).or_insert(new);
            if *known != new {
                *known = None;
            }
        }
        Self(successors)
    }

    fn apply(&self, color: Color) -> Color {
        self.0.get(&channels(color)).copied().flatten().unwrap_or(color)
    }

    fn shape(&self, shape: &Shape) -> Shape {
        Shape {
            fill: shape.fill.map(|color| self.apply(color)),
            outline: shape.outline.map(|outline| Stroke { color: self.apply(outline.color), ..outline }),
            ..shape.clone()
        }
    }
}

/// Who has changed one thing about a shape.
#[derive(Clone, Copy)]
struct Changed {
    by_user: bool,
    by_artist: bool,
}

impl Changed {
    fn of<T: PartialEq>(base: T, own: T, art: T) -> Self {
        Self { by_user: own != base, by_artist: art != base && art != own }
    }

    /// Adds `name` to `disputed` if both have.
    fn pick<T>(self, own: T, art: T, name: &'static str, disputed: &mut Vec<&'static str>) -> T {
        if self.by_user && self.by_artist {
            disputed.push(name);
        }
        if self.by_artist && !self.by_user { art } else { own }
    }
}

fn has_other_width(a: &ImportedShape, b: &ImportedShape) -> bool {
    match (a.outline, b.outline) {
        (Some(a), Some(b)) => (a.width - b.width).abs() > SAME_WIDTH * a.width,
        (a, b) => a.is_some() != b.is_some(),
    }
}

/// A git merge may have left a shape as one branch imported it, in a prop that the other has transformed.
fn is_redrawn(base: &ImportedShape, own: &ImportedShape, drawn: &ImportedShape, slack: f64) -> bool {
    let is_in_place =
        overlap(own.bounds, drawn.bounds) >= IN_PLACE || are_within(own.bounds, drawn.bounds, slack);
    base.in_art != drawn.in_art || (own.in_prop == base.in_prop && !is_in_place)
}

fn is_redrawn_or_restyled(base: &ImportedShape, drawn: &ImportedShape) -> bool {
    base.in_art != drawn.in_art || colors(base) != colors(drawn) || base.is_solid != drawn.is_solid
}

impl Versions<'_> {
    /// The new list of shapes, and what to remember of the art.
    pub fn merge(&self, conflicts: &mut Vec<String>) -> (Vec<ListedShape>, Vec<ImportedShape>) {
        let described: Vec<_> = self.in_prop.iter().map(|it| it.described.clone()).collect();
        let to_prop = Pairs::of(self.base, &described, |shape| shape.in_prop);
        let to_art = Pairs::of(self.base, self.drawn, |shape| shape.in_art);
        let kept = self.base.iter().zip(&to_prop.new_of);
        let recolorings = Recolorings::of(kept.filter_map(|(base, own)| Some((base, &described[(*own)?]))));

        let mut entries: HashMap<_, _> =
            (0..self.entry_count).map(|place| (Slot::Written(place), ListedShape::Kept(place))).collect();
        let mut remembered = self.drawn.to_vec();
        let slack = slack(self.drawn);
        for (index, base) in self.base.iter().enumerate() {
            match (to_prop.new_of[index].map(|own| &self.in_prop[own]), to_art.new_of[index]) {
                (Some(own), Some(drawn)) => {
                    let art = recolorings.shape(&self.art[drawn]);
                    let is_redrawn = is_redrawn(base, &own.described, &self.drawn[drawn], slack);
                    let new = merge_one(base, own, &art, &self.drawn[drawn], is_redrawn, conflicts);
                    if !is_redrawn {
                        remembered[drawn].in_prop = base.in_prop;
                        if let (Some(outline), Some(earlier)) = (&mut remembered[drawn].outline, base.outline)
                        {
                            outline.width = earlier.width;
                        }
                    }
                    let entry = ListedShape::Changed { place: own.place, old: own.shape.clone(), new };
                    entries.insert(Slot::Written(own.place), entry);
                }
                (Some(own), None) if self.has_work_in_it(base, own, &recolorings) => {
                    conflicts.push(format!("shape {} was changed here, and is gone from the art", own.place));
                }
                (Some(own), None) => drop(entries.remove(&Slot::Written(own.place))),
                (None, Some(drawn)) if is_redrawn_or_restyled(base, &self.drawn[drawn]) => {
                    conflicts.push(format!("shape {drawn} of the art has changed, and was removed here"));
                }
                (None, _) => {}
            }
        }
        // A git merge may have brought a new shape already.
        let added_here = to_prop.old_of.iter().enumerate().filter(|(_, base)| base.is_none());
        let mut added_here: HashMap<_, _> =
            added_here.map(|(own, _)| (described[own].in_prop, own)).collect();
        let mut in_art_order = Vec::new();
        for (drawn, base) in to_art.old_of.iter().enumerate() {
            match base {
                Some(base) => in_art_order.extend(self.slot(to_prop.new_of[*base])),
                None if added_here.contains_key(&self.drawn[drawn].in_prop) => {
                    in_art_order.extend(self.slot(added_here.remove(&self.drawn[drawn].in_prop)));
                }
                None => {
                    entries.insert(Slot::Added(drawn), ListedShape::New(recolorings.shape(&self.art[drawn])));
                    in_art_order.push(Slot::Added(drawn));
                }
            }
        }
        let order = self.order(&to_prop, &to_art, &in_art_order, conflicts);
        (order.iter().filter_map(|slot| entries.remove(slot)).collect(), remembered)
    }

    fn slot(&self, own: Option<usize>) -> Option<Slot> {
        Some(Slot::Written(self.in_prop[own?].place))
    }

    /// Whether anything would be lost with a shape. A colour that the rest of the art gets too would not be.
    fn has_work_in_it(&self, base: &ImportedShape, own: &InProp<'_>, recolorings: &Recolorings) -> bool {
        let lives_on = |old: Option<Color>, new| {
            old.map(|old| recolorings.apply(old)) == new
                && self.drawn.iter().any(|it| colors(it).contains(&old))
        };
        let mut color_pairs = colors(base).into_iter().zip(colors(&own.described));
        own.has_own_keys
            || own.described.in_prop != base.in_prop
            || own.described.is_solid != base.is_solid
            || has_other_width(base, &own.described)
            || color_pairs.any(|(old, new)| old != new && !lives_on(old, new))
    }

    /// The prop's order, unless only the artist has changed it.
    fn order(
        &self,
        to_prop: &Pairs,
        to_art: &Pairs,
        in_art: &[Slot],
        conflicts: &mut Vec<String>,
    ) -> Vec<Slot> {
        let in_both = || to_prop.new_of.iter().zip(&to_art.new_of).filter_map(|(own, drawn)| own.zip(*drawn));
        let changed = Changed {
            by_user: !in_both().map(|(own, _)| own).is_sorted(),
            by_artist: !in_both().map(|(_, drawn)| drawn).is_sorted(),
        };
        let in_prop: Vec<_> = (0..self.entry_count).map(Slot::Written).collect();
        let mut disputed = Vec::new();
        let (leading, other) =
            changed.pick((&in_prop[..], in_art), (in_art, &in_prop[..]), "order", &mut disputed);
        if !disputed.is_empty() {
            conflicts.push("the order of the shapes was changed here and in the art".into());
        }
        woven(leading, other)
    }
}

/// `leading`, with each slot that only `other` has put behind the one that it follows there.
fn woven(leading: &[Slot], other: &[Slot]) -> Vec<Slot> {
    let is_leading: HashSet<_> = leading.iter().collect();
    let mut followers: HashMap<Option<Slot>, Vec<Slot>> = HashMap::new();
    let mut last = None;
    for slot in other {
        if is_leading.contains(slot) {
            last = Some(*slot);
        } else {
            followers.entry(last).or_default().push(*slot);
        }
    }
    let mut all = followers.remove(&None).unwrap_or_default();
    for slot in leading {
        all.push(*slot);
        all.extend(followers.remove(&Some(*slot)).unwrap_or_default());
    }
    all
}

/// `art` has the user's recolourings, and `drawn` doesn't.
fn merge_one(
    base: &ImportedShape,
    own: &InProp<'_>,
    art: &Shape,
    drawn: &ImportedShape,
    is_redrawn: bool,
    conflicts: &mut Vec<String>,
) -> Shape {
    let InProp { shape, described, place, .. } = own;
    let mut disputed = Vec::new();
    let by_user = described.in_prop != base.in_prop && described.in_prop != drawn.in_prop;
    let geometry = Changed { by_user, by_artist: is_redrawn }.pick(
        &shape.geometry,
        &art.geometry,
        "points",
        &mut disputed,
    );
    let fill =
        Changed::of(base.fill, shape.fill, drawn.fill).pick(shape.fill, art.fill, "fill", &mut disputed);
    let [was, is, should_be] = [base, described, drawn].map(|it| it.outline.map(|outline| outline.color));
    let color =
        Changed::of(was, is, should_be).pick(is, art.outline.map(|it| it.color), "outline", &mut disputed);
    let [own_width, art_width] = [*shape, art].map(|it| it.outline.map(|outline| outline.width));
    let width = Changed {
        by_user: has_other_width(base, described),
        by_artist: is_redrawn && has_other_width(base, drawn),
    }
    .pick(own_width, art_width, "outline width", &mut disputed);
    let is_solid = if shape.is_solid == base.is_solid { art.is_solid } else { shape.is_solid };
    if !disputed.is_empty() {
        conflicts
            .push(format!("shape {place} had its {} changed here and in the art", disputed.join(" and ")));
    }
    let outline = color.zip(width.or(own_width).or(art_width)).map(|(color, width)| Stroke { color, width });
    Shape { geometry: geometry.clone(), fill, outline, is_solid }
}
