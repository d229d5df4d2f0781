//! The text of a whole new prop.

use serde_json::{Value, json};

use super::color::color_json;
use super::{
    Anchor, Collision, Fixing, Geometry, ImportRecord, Material, ORIGIN, Physique, Prop, Shape, ids,
};
use crate::base::words::Keyword;
use crate::json::Document;

impl Shape {
    pub(super) fn to_json(&self) -> Value {
        // `json!` would copy every point again.
        let path = |kind: &str| {
            Value::from_iter([
                ("shape_type", kind.into()),
                ("points", self.geometry.points().iter().map(|point| point.to_json()).collect::<Value>()),
            ])
        };
        let mut shape = match self.geometry {
            Geometry::Polygon(_) => path("polygon"),
            Geometry::Line(_) => path("line"),
            Geometry::Circle { center, radius } => {
                json!({"shape_type": "circle", "center": center.to_json(), "radius": radius})
            }
        };
        if let Some(fill) = self.fill {
            shape["fill_color"] = color_json(fill);
        }
        if let Some(outline) = self.outline {
            shape["outline_color"] = color_json(outline.color);
        }
        shape["outline_width"] = json!(self.outline.map_or(0.0, |outline| outline.width));
        if !self.is_solid {
            shape["solid"] = json!(false);
        }
        shape
    }
}

impl Prop {
    /// Adds the origin, and makes the other anchors' IDs valid and unique.
    pub(crate) fn new(name: String, material: Material, shapes: Vec<Shape>, anchors: Vec<Anchor>) -> Self {
        let keys: Vec<_> = anchors.iter().map(|anchor| anchor.id.as_str()).chain([ORIGIN]).collect();
        let named = ids::assign(&keys).into_iter().zip(anchors).map(|(id, anchor)| Anchor { id, ..anchor });
        let anchors = [Anchor::new(ORIGIN)].into_iter().chain(named).collect();
        Self {
            name,
            material,
            collision: Collision::Hull,
            fixing: Fixing::default(),
            physique: Physique::default(),
            emitters: Vec::new(),
            shapes,
            hidden: Vec::new(),
            anchors,
        }
    }

    pub(crate) fn to_document(&self) -> Document {
        self.to_document_with(json!({}))
    }

    pub(crate) fn to_imported_document(&self, record: &ImportRecord) -> Document {
        let mut metadata = record.metadata.clone();
        metadata.insert("import".into(), record.to_json());
        self.to_document_with(metadata.into())
    }

    fn to_document_with(&self, metadata: Value) -> Document {
        let mut members = vec![
            ("version", json!("1.0")),
            ("prop_name", json!(self.name)),
            ("material_preset", json!(self.material)),
        ];
        if self.collision != Collision::Hull {
            members.push(("collision", json!(self.collision)));
        }
        for (key, is_set) in self.fixing.flags() {
            if is_set {
                members.push((key, json!(true)));
            }
        }
        members.extend(self.physique.given().map(|(quality, value)| (quality.name(), json!(value))));
        members.push(("shapes", self.shapes.iter().map(Shape::to_json).collect()));
        members.push(("anchors", self.anchors.iter().map(|anchor| (&anchor.id, anchor.to_json())).collect()));
        if !self.emitters.is_empty() {
            let emitters = self.emitters.iter().map(|emitter| (&emitter.anchor_id, emitter.to_json()));
            members.push(("emitters", emitters.collect()));
        }
        members.push(("metadata", metadata));
        Document::of(&members.into_iter().collect())
    }
}
