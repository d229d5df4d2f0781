//! How a prop was imported, kept under `metadata.import`: which art it is of, where that was put, and what it
//! gave. What the prop has beyond that is the user's work.

use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::imported_shape::ImportedShape;
use super::{Anchor, Prop};
use crate::base::geometry::{Transform, Vec2, tidy, vec2};
use crate::json::{Document, Edit, Member, Node, Object, Patch};

const KEY: &str = "import";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportRecord {
    /// `None` in a record of 0.2.
    pub link: Option<ArtLink>,
    /// From the art's own coordinates to the prop's.
    pub placement: Transform,
    /// Whether those start at a marked pivot.
    pub from_pivot: bool,
    /// The options that gave the placement.
    pub options: String,
    pub reading: ArtReading,
    /// `None` in a record of 0.2.
    pub shapes: Option<Vec<ImportedShape>>,
    /// Those that the art marks, where the prop got them.
    pub anchors: Vec<MarkedAnchor>,
    /// What the settings gave the prop's metadata.
    pub metadata: Map<String, Value>,
    /// The [`work_fingerprint`] of a prop that `build` made, for as long as nobody else has changed it.
    pub built: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ArtLink {
    /// From the prop's folder, with forward slashes.
    pub source: String,
    /// Of the art, or of its sprite. It is empty if the record is a mixture of two.
    pub checksum: String,
    pub sprite: Option<String>,
    /// Whether the prop has left the folder that it was imported into.
    pub is_moved: bool,
}

/// The options that decide which shapes the art gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ArtReading {
    pub select: Option<String>,
    pub drop_background: bool,
    pub tolerance: Option<f64>,
    pub trace: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MarkedAnchor {
    pub id: String,
    pub position: Vec2,
    pub rotation_deg: f64,
}

impl MarkedAnchor {
    pub fn of(anchor: &Anchor) -> Self {
        Self { id: anchor.id.clone(), position: anchor.position, rotation_deg: anchor.rotation_deg }
    }

    fn read(member: Member<'_>) -> Option<Self> {
        let mut numbers = member.value.as_array()?.map(Node::as_f64);
        let position = vec2(numbers.next()??, numbers.next()??);
        Some(Self { id: member.key.into(), position, rotation_deg: numbers.next()?? })
    }
}

impl ImportRecord {
    pub fn of(document: &Document) -> Option<Self> {
        document.read(|root, _| Ok(root.as_object().and_then(Self::read))).value?
    }

    pub fn read(root: Object<'_>) -> Option<Self> {
        let record = root.child("metadata")?.child(KEY)?;
        let number = |object: Object<'_>, key| object.get(key)?.as_f64();
        let point = |key| Some(vec2(number(record.child(key)?, "x")?, number(record.child(key)?, "y")?));
        let text = |key| record.text(key).map(String::from);
        let flag = |key| record.get(key).and_then(Node::as_bool) == Some(true);
        let shapes = record.get("shapes").and_then(Node::as_array);
        let anchors = record.child("anchors").into_iter().flat_map(Object::members);
        let metadata = record.child("metadata").into_iter().flat_map(Object::members);
        let (checksum, seal) =
            record.text("checksum").and_then(|both| both.split_once(' ')).unwrap_or_default();
        let mut read = Self {
            link: text("source").map(|source| ArtLink {
                source,
                checksum: checksum.into(),
                sprite: text("sprite"),
                is_moved: flag("moved"),
            }),
            placement: Transform {
                origin: point("origin")?,
                x_axis: point("x_axis")?,
                y_axis: point("y_axis")?,
            },
            from_pivot: flag("from_pivot"),
            options: text("options").unwrap_or_default(),
            reading: ArtReading {
                select: text("select"),
                drop_background: flag("drop_background"),
                tolerance: number(record, "tolerance").filter(|tolerance| *tolerance > 0.0),
                trace: text("trace"),
            },
            shapes: shapes.and_then(|list| list.map(|node| ImportedShape::parse(node.as_str()?)).collect()),
            anchors: anchors.filter_map(MarkedAnchor::read).collect(),
            metadata: metadata.map(|member| (member.key.into(), member.value.to_value())).collect(),
            built: text("built"),
        };
        let is_whole = seal == read.seal();
        if !is_whole && let Some(link) = read.link.as_mut() {
            link.checksum.clear();
        }
        Some(read)
    }

    /// Ties the art's checksum to the placement and the shapes. A git merge can take those from different branches,
    /// and the prop must then count as stale.
    fn seal(&self) -> String {
        let Transform { origin, x_axis, y_axis } = self.placement;
        let numbers = [origin, x_axis, y_axis].into_iter().flat_map(|point| [point.x, point.y]);
        let mut bytes: Vec<_> = numbers.flat_map(|number| (number as f32 + 0.0).to_le_bytes()).collect();
        for shape in self.shapes.iter().flatten() {
            let colors = [shape.fill, shape.outline.map(|outline| outline.color)].into_iter().flatten();
            bytes.extend(shape.in_art.to_le_bytes());
            bytes.extend(colors.flat_map(|color| [color.r, color.g, color.b, color.a]));
        }
        format!("{:08x}", xxh3_64(&bytes) as u32)
    }

    /// Without the keys that have their defaults.
    pub(super) fn to_json(&self) -> Value {
        let point = |point: Vec2| (point + Vec2::ZERO).to_json();
        let link = self.link.as_ref();
        let anchors =
            self.anchors.iter().map(|it| (&it.id, json!([it.position.x, it.position.y, it.rotation_deg])));
        let shapes = self.shapes.as_ref().map(|all| all.iter().map(ToString::to_string).collect::<Value>());
        let members = [
            ("source", json!(link.map(|link| &link.source))),
            ("sprite", json!(link.map(|link| &link.sprite))),
            ("moved", json!(link.map(|link| link.is_moved))),
            ("origin", point(self.placement.origin)),
            ("x_axis", point(self.placement.x_axis)),
            ("y_axis", point(self.placement.y_axis)),
            ("from_pivot", json!(self.from_pivot)),
            ("options", json!(self.options)),
            ("select", json!(self.reading.select)),
            ("drop_background", json!(self.reading.drop_background)),
            ("tolerance", json!(self.reading.tolerance)),
            ("trace", json!(self.reading.trace)),
            ("metadata", self.metadata.clone().into()),
            ("checksum", json!(link.map(|link| format!("{} {}", link.checksum, self.seal())))),
            ("built", json!(self.built)),
            ("anchors", anchors.collect()),
            ("shapes", shapes.unwrap_or_default()),
        ];
        let is_given =
            |value: &Value| !value.is_null() && *value != false && *value != "" && *value != json!({});
        members.into_iter().filter(|(_, value)| is_given(value)).collect()
    }

    /// Puts it in a prop's file, unless that would replace something else.
    pub(super) fn write<'a>(&self, edit: &mut Edit<'a>, root: Object<'a>) {
        let Some(metadata) = root.given("metadata") else {
            return edit.set(root, "metadata", json!({KEY: self.to_json()}), &[]);
        };
        let Some(metadata) = metadata.as_object() else { return };
        match metadata.get(KEY) {
            None => edit.add(metadata, KEY, self.to_json(), &[]),
            Some(_) if Self::read(root).is_some() => edit.set(metadata, KEY, self.to_json(), &[]),
            Some(_) => {}
        }
    }

    pub fn patch(&self, document: &Document) -> Patch {
        document.edit(|edit, root| self.write(edit, root))
    }

    /// For a prop that was `old`, and that `transform` has made `new`.
    pub(super) fn transformed(mut self, transform: &Transform, old: &Prop, new: &Prop) -> Self {
        self.placement = transform.after(&self.placement);
        if let Some(shapes) = &mut self.shapes {
            ImportedShape::follow(shapes, &old.shapes, &new.shapes);
        }
        for marked in &mut self.anchors {
            marked.position = transform.apply(marked.position).tidy();
            marked.rotation_deg = tidy(transform.turn(Vec2::from_degrees(marked.rotation_deg)).degrees());
        }
        self
    }
}

/// A prop's metadata without the record, which is of no use to a game or a reader.
pub(crate) fn own_metadata(document: &Document) -> Map<String, Value> {
    let reading = document.read(|root, _| {
        let root = root.as_object();
        let has_record = root.and_then(ImportRecord::read).is_some();
        let members = root.and_then(|root| root.child("metadata")).into_iter().flat_map(Object::members);
        let own = members.filter(|member| member.key != KEY || !has_record);
        Ok(own.map(|member| (member.key.into(), member.value.to_value())).collect())
    });
    reading.value.unwrap_or_default()
}

/// It changes with everything in a prop's file but its layout and its record.
pub(crate) fn work_fingerprint(document: &Document) -> String {
    let reading = document.read(|root, _| {
        let metadata = root.as_object().and_then(|root| root.child("metadata"));
        let outer = root.as_object().into_iter().flat_map(Object::members).filter(|it| it.key != "metadata");
        let inner = metadata.into_iter().flat_map(Object::members).filter(|it| it.key != KEY);
        Ok(outer.chain(inner).map(Member::fingerprint).fold(0, u128::wrapping_add))
    });
    format!("{:016x}", reading.value.unwrap_or_default() as u64)
}

/// Whether `build` made this prop, and nobody has changed it since.
pub(crate) fn is_as_built(document: &Document) -> bool {
    let built = ImportRecord::of(document).and_then(|record| record.built);
    built.is_some_and(|built| built == work_fingerprint(document))
}
