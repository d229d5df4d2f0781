//! Deliberate changes to a prop's shapes, name and material, as patches that touch nothing else.

use serde_json::{Value, json};

use super::normalize::PROP_KEYS;
use super::read_shapes::{FILL, OUTLINE, ShapeKey, TYPE, WIDTH};
use super::write::color;
use super::{Collision, Geometry, Material, Shape, Stroke};
use crate::base::geometry::{Color, Vec2};
use crate::json::{Document, Edit, Element, Node, Object, Patch};

/// Shapes are named by their place in the file's list, where there may be some that can't be drawn.
/// Several are named in ascending order.
pub(crate) enum ArtChange<'a> {
    Name(&'a str),
    Material(Material),
    Collision(Collision),
    Add(Geometry),
    /// The copies go together, in front of the last of them.
    Duplicate(&'a [usize]),
    Remove(&'a [usize]),
    Swap(usize, usize),
    /// A circle that is given points keeps its type, and is marked `reshaped`.
    Geometry(usize, Geometry),
    InsertPoint {
        shape: usize,
        index: usize,
        at: Vec2,
    },
    RemovePoint {
        shape: usize,
        index: usize,
    },
    Fill(usize, Color),
    Outline(usize, Color),
    Width(usize, f64),
    Solid(usize, bool),
}

fn new_shape(geometry: &Geometry) -> Value {
    let [wood, edge] = [0xd19a58ff, 0x2b2533ff].map(Color::hex);
    let (fill, color, width) = if geometry.is_closed() { (Some(wood), edge, 2.0) } else { (None, wood, 4.0) };
    Shape::new(geometry.clone(), fill, Some(Stroke { color, width })).to_json()
}

/// At most one of the changes may be to the list of shapes itself.
pub(crate) fn change(document: &Document, changes: &[ArtChange<'_>]) -> Patch {
    document.edit(|edit, root| {
        let shapes: Vec<_> = root.get("shapes").and_then(Node::as_array).into_iter().flatten().collect();
        for change in changes {
            make(change, edit, root, &shapes);
        }
    })
}

fn make<'a>(change: &ArtChange<'_>, edit: &mut Edit<'a>, root: Object<'a>, shapes: &[Node<'a>]) {
    let shape = |index: usize| shapes.get(index)?.as_object();
    let mut style = |index, key: ShapeKey, value| {
        if let Some(shape) = shape(index) {
            edit.set(shape, key.spelled_in(shape), value, &[]);
        }
    };
    match *change {
        ArtChange::Fill(index, fill) => style(index, FILL, color(fill)),
        ArtChange::Outline(index, outline) => style(index, OUTLINE, color(outline)),
        ArtChange::Width(index, width) => style(index, WIDTH, json!(width)),
        ArtChange::Solid(index, is_solid) => {
            if let Some(shape) = shape(index) {
                edit.set(shape, "solid", json!(is_solid), &[]);
            }
        }
        ArtChange::Collision(collision) => edit.set(root, "collision", json!(collision), &PROP_KEYS),
        ArtChange::Name(name) => edit.set(root, "prop_name", json!(name), &PROP_KEYS),
        ArtChange::Material(material) => edit.set(root, "material_preset", json!(material), &PROP_KEYS),
        ArtChange::Add(ref geometry) => {
            edit.change_list(root, "shapes", |list| list.push(Element::new(new_shape(geometry))))
        }
        ArtChange::Duplicate(places) => edit.change_list(root, "shapes", |list| {
            let after = places.last().map_or(0, |last| last + 1);
            list.splice(after..after, places.iter().map(|place| Element::Kept(*place)));
        }),
        ArtChange::Remove(places) => edit.change_list(root, "shapes", |list| {
            for place in places.iter().rev() {
                list.remove(*place);
            }
        }),
        ArtChange::Swap(a, b) => edit.change_list(root, "shapes", |list| list.swap(a, b)),
        ArtChange::Geometry(index, ref geometry) => {
            if let Some(shape) = shape(index) {
                set_geometry(edit, shape, geometry);
            }
        }
        ArtChange::InsertPoint { shape: entry, index, at } => {
            if let Some(shape) = shape(entry) {
                edit.change_list(shape, "points", |list| list.insert(index, Element::new(at.to_json())));
            }
        }
        ArtChange::RemovePoint { shape: entry, index } => {
            if let Some(shape) = shape(entry) {
                edit.change_list(shape, "points", |list| drop(list.remove(index)));
            }
        }
    }
}

/// One place in a new list of shapes.
pub(crate) enum Entry {
    /// The one at this place in the file's list, as it is.
    Kept(usize),
    /// The one at this place, which keeps whatever keys of its own it has.
    Changed {
        place: usize,
        old: Shape,
        new: Shape,
    },
    New(Shape),
}

pub(crate) fn with_shapes(document: &Document, entries: &[Entry]) -> Document {
    let changed = document.patched(&document.edit(|edit, root| {
        let shapes: Vec<_> = root.get("shapes").and_then(Node::as_array).into_iter().flatten().collect();
        for entry in entries {
            if let Entry::Changed { place, old, new } = entry
                && let Some(written) = shapes[*place].as_object()
            {
                change_shape(edit, written, old, new);
            }
        }
    }));
    let element = |entry: &Entry| match entry {
        Entry::Kept(place) | Entry::Changed { place, .. } => Element::Kept(*place),
        Entry::New(shape) => Element::new(shape.to_json()),
    };
    let elements: Vec<_> = entries.iter().map(element).collect();
    changed.patched(&changed.edit(|edit, root| edit.set_list(root, "shapes", &elements)))
}

fn change_shape<'a>(edit: &mut Edit<'a>, written: Object<'a>, old: &Shape, new: &Shape) {
    let plain = |name| ShapeKey { name, alias: name };
    let mut keys = Vec::new();
    if old.geometry != new.geometry {
        keys.push(TYPE);
        keys.extend(["points", "center", "radius", "reshaped"].map(plain));
    }
    if (old.fill, old.outline) != (new.fill, new.outline) {
        keys.extend([FILL, OUTLINE, WIDTH]);
    }
    if old.is_solid != new.is_solid {
        keys.push(plain("solid"));
    }
    let wanted = new.to_json();
    for key in keys {
        match wanted.get(key.name) {
            Some(value) => edit.set(written, key.spelled_in(written), value.clone(), &[]),
            None => {
                for member in written.members().filter(|member| key.matches(member.key)) {
                    edit.remove(written.node, member.index);
                }
            }
        }
    }
}

/// For each entry in the file's list of shapes, whether it has a key that stickstage doesn't write.
pub(crate) fn own_keys(document: &Document) -> Vec<bool> {
    let is_known = |key: &str| {
        [TYPE, FILL, OUTLINE, WIDTH].iter().any(|known| known.matches(key))
            || ["points", "center", "radius", "reshaped", "solid"].contains(&key)
    };
    let has_own = |node: Node<'_>| node.as_object().is_none_or(|it| it.members().any(|it| !is_known(it.key)));
    let reading = document.read(|root, _| {
        let list = root.as_object().and_then(|root| root.get("shapes")?.as_array());
        Ok(list.into_iter().flatten().map(has_own).collect())
    });
    reading.value.unwrap_or_default()
}

pub(super) fn set_geometry<'a>(edit: &mut Edit<'a>, shape: Object<'a>, geometry: &Geometry) {
    let points = match geometry {
        Geometry::Circle { center, radius } => {
            edit.set_point(shape, "center", *center, Vec2::ZERO);
            return edit.set(shape, "radius", json!(radius), &[]);
        }
        Geometry::Polygon(points) | Geometry::Line(points) => points,
    };
    match shape.get("points").and_then(Node::as_array).filter(|written| written.len() == points.len()) {
        Some(written) => {
            for (node, point) in written.zip(points) {
                edit.replace_point(node, *point);
            }
        }
        None => {
            edit.set(shape, "points", points.iter().map(|point| point.to_json()).collect(), &[]);
            edit.set(shape, "reshaped", json!(true), &[]);
        }
    }
}
