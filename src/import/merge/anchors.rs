//! Moving a prop's anchors with the markers in its art.

use std::path::Path;

use crate::base::escape::excerpt;
use crate::base::geometry::wrap_degrees;
use crate::import::Imported;
use crate::json::{Document, Error};
use crate::model::prop::Prop;
use crate::model::prop::edit::{self, Change, Values};
use crate::model::prop::import_record::MarkedAnchor;

/// A marker that has moved by less than this share of the prop's size has only been rounded another way.
const SAME_PLACE: f64 = 0.001;
const SAME_DEGREES: f64 = 0.01;

/// An anchor whose marker is gone stays, because scenes may name it.
pub(super) fn follow_markers(
    document: &mut Document,
    path: &Path,
    earlier: &[MarkedAnchor],
    art: &Imported,
    conflicts: &mut Vec<String>,
) -> Result<(), Error> {
    let tolerance = SAME_PLACE * art.prop.bounds().unwrap_or_default().longest_side();
    let is_moved = |a: &MarkedAnchor, b: &MarkedAnchor| a.position.distance(b.position) > tolerance;
    let is_turned = |a: &MarkedAnchor, b: &MarkedAnchor| {
        wrap_degrees(a.rotation_deg - b.rotation_deg).abs() > SAME_DEGREES
    };
    let is_same = |a: &MarkedAnchor, b: &MarkedAnchor| !is_moved(a, b) && !is_turned(a, b);
    for marked in &art.record.anchors {
        let base = earlier.iter().find(|it| it.id == marked.id);
        let Some(anchor) = art.prop.anchor(&marked.id) else { continue };
        if base.is_some_and(|base| is_same(base, marked)) {
            continue;
        }
        let (prop, _) = Prop::from_document(document, path)?;
        let id = marked.id.as_str();
        let pose = Values {
            x: Some(anchor.position.x),
            y: Some(anchor.position.y),
            rotation_deg: Some(anchor.rotation_deg),
            ..Values::default()
        };
        let change = match (base, prop.anchor(id).map(MarkedAnchor::of)) {
            (_, Some(own)) if is_same(&own, marked) => continue,
            (Some(base), Some(own)) if is_same(base, &own) => Change::Set { id, values: pose },
            // Mirroring a prop turns its grips, and its art may still move them.
            (Some(base), Some(own)) if !is_moved(base, &own) && !is_turned(base, marked) => {
                Change::Set { id, values: Values { rotation_deg: None, ..pose } }
            }
            (None, None) => Change::Add {
                id,
                values: Values {
                    role: Some(anchor.role),
                    z_index_offset: Some(anchor.z_index_offset),
                    allowed_hands: Some(anchor.allowed_hands),
                    ..pose
                },
            },
            _ => {
                conflicts.push(format!("anchor \"{}\" was changed here and in the art", excerpt(id)));
                continue;
            }
        };
        match edit::change(document, &prop, &change) {
            Ok(changed) => *document = document.patched(&changed.patch),
            Err(refusal) => conflicts.push(refusal.to_string()),
        }
    }
    Ok(())
}
