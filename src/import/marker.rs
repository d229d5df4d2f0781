//! Anchors in SVG, as element IDs: `grip:handle`, or in full `grip:handle:left_only:z1`.
//!
//! Everything but the place and the direction is in the ID, because that is all that every vector
//! editor keeps.

use crate::base::escape::excerpt;
use crate::base::words::{Keyword, nearest};
use crate::model::prop::{AllowedHands, Anchor, Role, Z_RANGE};

/// The root's attribute for the material, which SVG has no place for.
pub(crate) const MATERIAL: &str = "data-material";
/// The root's attribute for the collider.
pub(crate) const COLLISION: &str = "data-collision";
/// The comment in every exported SVG and Godot file. In such an SVG, no [`COLLISION`] means the hull.
pub(crate) const EXPORTED: &str = "Exported by stickstage";
/// An element whose ID starts with this is left out of the collider.
pub(crate) const NOT_SOLID: &str = "not-solid";

pub(crate) fn id_of(anchor: &Anchor) -> String {
    let mut id = format!("{}:{}", anchor.role, anchor.id);
    if anchor.allowed_hands != AllowedHands::Both {
        id += &format!(":{}", anchor.allowed_hands);
    }
    if anchor.z_index_offset != 0 {
        id += &format!(":z{}", anchor.z_index_offset);
    }
    id
}

/// The anchor that an ID stands for, still at the origin and with its ID as written. What looks like a
/// slip is added to `notes`.
pub(crate) fn parse(id: &str, notes: &mut Vec<String>) -> Option<Anchor> {
    let mut parts = id.split(':');
    let role = parts.next()?;
    let name = parts.next()?;
    let Some(role) = Role::parse(role) else {
        let meant = nearest(role, Role::ALL.iter().map(|role| role.name()))?;
        notes.push(format!(
            "\"{}\" is drawn as art; write \"{meant}\" if it is meant as an anchor",
            excerpt(id)
        ));
        return None;
    };
    let mut anchor = Anchor { role, ..Anchor::new(name) };
    for part in parts {
        let z = part.strip_prefix(['z', 'Z']).and_then(|z| z.parse().ok()).filter(|z| Z_RANGE.contains(z));
        match (AllowedHands::parse(part), z) {
            (Some(hands), _) => anchor.allowed_hands = hands,
            (_, Some(z)) => anchor.z_index_offset = z,
            _ => notes.push(format!(
                "\"{}\" in \"{}\" is ignored; write left_only, right_only, or z-5 to z5",
                excerpt(part),
                excerpt(id)
            )),
        }
    }
    Some(anchor)
}
