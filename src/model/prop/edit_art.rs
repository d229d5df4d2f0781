//! Deliberate changes to a prop's shapes, name and material, as patches that touch nothing else.

use serde_json::{Value, json};

use super::color::color_json;
use super::emitter::is_key_for;
use super::normalize::PROP_KEYS;
use super::write_shape::ShapeWriter;
use super::{Collision, Geometry, Material, Quality, Shape, ShapeKey, Stroke};
use crate::base::geometry::{Color, Vec2};
use crate::base::words::Keyword;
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
    /// `None` leaves it to the material.
    Quality(Quality, Option<f64>),
    /// One key of an anchor's entry in `emitters`.
    Emitter {
        anchor_id: &'a str,
        key: &'a str,
        value: Value,
    },
}

fn new_shape(geometry: &Geometry) -> Value {
    let [wood, edge] = [0xd19a58ff, 0x2b2533ff].map(Color::hex);
    let (fill, color, width) = if geometry.is_closed() { (Some(wood), edge, 2.0) } else { (None, wood, 4.0) };
    Shape::new(geometry.clone(), fill, Some(Stroke { color, width })).to_json()
}

/// At most one of the changes may be to the list of shapes itself.
pub(crate) fn change(document: &Document, changes: &[ArtChange<'_>]) -> Patch {
    document.edit(|edit, root| {
        let shapes: Vec<_> = root.elements("shapes").collect();
        for change in changes {
            make(change, edit, root, &shapes);
        }
    })
}

fn make<'a>(change: &ArtChange<'_>, edit: &mut Edit<'a>, root: Object<'a>, shapes: &[Node<'a>]) {
    let mut with_shape = |index: usize, write: &dyn Fn(&mut ShapeWriter<'a, '_>)| {
        if let Some(mut shape) = shapes.get(index).and_then(|entry| ShapeWriter::new(edit, *entry)) {
            write(&mut shape);
        }
    };
    match *change {
        ArtChange::Fill(index, fill) => with_shape(index, &|it| it.set(ShapeKey::Fill, color_json(fill))),
        ArtChange::Outline(index, line) => {
            with_shape(index, &|it| it.set(ShapeKey::Outline, color_json(line)))
        }
        ArtChange::Width(index, width) => with_shape(index, &|it| it.set_width(width)),
        ArtChange::Solid(index, is_solid) => {
            with_shape(index, &|it| it.set(ShapeKey::Solid, json!(is_solid)))
        }
        ArtChange::Geometry(index, ref geometry) => with_shape(index, &|it| it.set_geometry(geometry)),
        ArtChange::InsertPoint { shape, index, at } => with_shape(shape, &|it| it.insert_point(index, at)),
        ArtChange::RemovePoint { shape, index } => with_shape(shape, &|it| it.remove_point(index)),
        ArtChange::Collision(collision) => edit.set(root, "collision", json!(collision), &PROP_KEYS),
        ArtChange::Quality(quality, value) => _ = set_quality(edit, root, quality, value),
        ArtChange::Emitter { anchor_id, key, ref value } => {
            set_emitter_key(edit, root, anchor_id, key, value.clone())
        }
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
    }
}

/// Returns whether that changes anything.
pub(super) fn set_quality<'a>(
    edit: &mut Edit<'a>,
    root: Object<'a>,
    quality: Quality,
    value: Option<f64>,
) -> bool {
    let key = quality.name();
    match value {
        Some(number) if root.get(key).and_then(Node::as_f64) == Some(number) => return false,
        Some(number) => edit.set(root, key, json!(number), &PROP_KEYS),
        None if root.get(key).is_none() => return false,
        None => edit.remove_key(root, key),
    }
    true
}

fn set_emitter_key<'a>(edit: &mut Edit<'a>, root: Object<'a>, anchor_id: &str, key: &str, value: Value) {
    let Some(table) = root.child("emitters") else {
        return edit.set(root, "emitters", json!({anchor_id: {key: value}}), &PROP_KEYS);
    };
    let entry = table.members().rfind(|entry| is_key_for(entry.key, anchor_id));
    match entry.and_then(|entry| entry.value.as_object()) {
        Some(entry) => edit.set(entry, key, value, &[]),
        None => edit.set(table, anchor_id, json!({key: value}), &[]),
    }
}

/// One place in a new list of shapes.
pub(crate) enum ListedShape {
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

pub(crate) fn with_shapes(document: &Document, entries: &[ListedShape]) -> Document {
    let changed = document.patched(&document.edit(|edit, root| {
        let shapes: Vec<_> = root.elements("shapes").collect();
        for entry in entries {
            if let ListedShape::Changed { place, old, new } = entry
                && let Some(mut written) = ShapeWriter::new(edit, shapes[*place])
            {
                written.change(old, new);
            }
        }
    }));
    let element = |entry: &ListedShape| match entry {
        ListedShape::Kept(place) | ListedShape::Changed { place, .. } => Element::Kept(*place),
        ListedShape::New(shape) => Element::new(shape.to_json()),
    };
    let elements: Vec<_> = entries.iter().map(element).collect();
    changed.patched(&changed.edit(|edit, root| edit.set_list(root, "shapes", &elements)))
}

/// For each entry in the file's list of shapes, whether it has a key that stickstage doesn't read.
pub(crate) fn own_keys(document: &Document) -> Vec<bool> {
    let is_known = |key: &str| ShapeKey::of(key).is_some();
    let has_own = |node: Node<'_>| node.as_object().is_none_or(|it| it.members().any(|it| !is_known(it.key)));
    let reading = document.read(|root, _| {
        let list = root.as_object().and_then(|root| root.get("shapes")?.as_array());
        Ok(list.into_iter().flatten().map(has_own).collect())
    });
    reading.value.unwrap_or_default()
}
