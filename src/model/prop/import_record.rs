//! How a prop was imported, kept under `metadata.import` so that new art can be put in the same place.

use serde_json::{Value, json};

use crate::base::geometry::{Transform, Vec2, vec2};
use crate::json::{Document, Edit, Node, Object};

#[derive(Clone, Debug)]
pub(crate) struct ImportRecord {
    /// From the art's own coordinates to the prop's.
    pub placement: Transform,
    /// Whether those start at a marked pivot.
    pub from_pivot: bool,
    /// The options that gave the placement.
    pub options: String,
    pub select: Option<String>,
    pub drop_background: bool,
}

impl ImportRecord {
    pub fn of(document: &Document) -> Option<Self> {
        document.read(|root, _| Ok(root.as_object().and_then(Self::read))).value?
    }

    pub(super) fn read(root: Object<'_>) -> Option<Self> {
        let record = root.get("metadata")?.as_object()?.get("import")?.to_value();
        let point = |key: &str| Some(vec2(record[key]["x"].as_f64()?, record[key]["y"].as_f64()?));
        Some(Self {
            placement: Transform {
                origin: point("origin")?,
                x_axis: point("x_axis")?,
                y_axis: point("y_axis")?,
            },
            from_pivot: record["from_pivot"] == true,
            options: record["options"].as_str().unwrap_or_default().into(),
            select: record["select"].as_str().map(String::from),
            drop_background: record["drop_background"] == true,
        })
    }

    fn placement_members(&self) -> [(&'static str, Value); 3] {
        let Transform { origin, x_axis, y_axis } = self.placement;
        [("origin", origin), ("x_axis", x_axis), ("y_axis", y_axis)]
            .map(|(key, point)| (key, (point + Vec2::ZERO).to_json()))
    }

    /// Without the keys that have their defaults.
    pub(super) fn to_json(&self) -> Value {
        let others = [
            ("from_pivot", json!(self.from_pivot)),
            ("options", json!(self.options)),
            ("select", json!(self.select)),
            ("drop_background", json!(self.drop_background)),
        ];
        let given =
            others.into_iter().filter(|(_, value)| !value.is_null() && *value != false && *value != "");
        self.placement_members().into_iter().chain(given).collect()
    }

    /// Puts it in a prop's file, unless that would replace something else.
    pub(super) fn write<'a>(&self, edit: &mut Edit<'a>, root: Object<'a>) {
        let Some(metadata) = root.given("metadata") else {
            return edit.set(root, "metadata", json!({"import": self.to_json()}), &[]);
        };
        let Some(metadata) = metadata.as_object() else { return };
        match metadata.get("import").map(Node::as_object) {
            None => edit.add(metadata, "import", self.to_json(), &[]),
            Some(Some(_)) if Self::read(root).is_some() => edit.set(metadata, "import", self.to_json(), &[]),
            Some(_) => {}
        }
    }
}
