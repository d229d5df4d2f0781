//! A project's own requirements of its props.

use super::lints::HOUSE_RULE;
use crate::base::geometry::{snap, tidy};
use crate::base::words::{Keyword, grouped};
use crate::json::{Findings, Node, Object};
use crate::model::prop::{Geometry, Material, PropFile, Role};

/// One `[[require]]` table. What is left empty is not required.
#[derive(Clone, Debug, Default)]
pub(crate) struct Requirement {
    pub anchors: Vec<String>,
    pub roles: Vec<Role>,
    pub materials: Vec<Material>,
    /// Pixels along the longer side.
    pub min_size: Option<f64>,
    pub max_size: Option<f64>,
    pub max_points: Option<usize>,
    /// Keys of `metadata`.
    pub metadata: Vec<String>,
}

impl Requirement {
    pub(super) fn check(&self, file: &PropFile, root: Object<'_>, findings: &mut Findings) {
        let prop = &file.prop;
        let mut report = |key: &str, problem: String, remedy: &str| {
            let span = root.member(key).map_or(root.opening(), |member| member.key_span());
            findings.push(HOUSE_RULE.at(
                span,
                problem,
                format!("{remedy}, as [[require]] in the settings asks"),
            ));
        };
        for id in self.anchors.iter().filter(|id| prop.anchor(id).is_none()) {
            report("anchors", format!("this prop has no anchor \"{id}\""), "add it");
        }
        for role in self.roles.iter().filter(|role| prop.anchors.iter().all(|anchor| anchor.role != **role)) {
            report("anchors", format!("this prop has no anchor with the role {role}"), "add one");
        }
        if !self.materials.is_empty() && !self.materials.contains(&prop.material) {
            let allowed: Vec<_> = self.materials.iter().map(|material| material.name()).collect();
            let remedy = format!("use {}", allowed.join(" or "));
            report("material_preset", format!("this prop's material is {}", prop.material), &remedy);
        }
        let size = prop.bounds().unwrap_or_default().longest_side();
        // A prop that was scaled to a limit may miss it by a rounding error, which the message wouldn't show.
        let rounded = tidy(snap(size, 0.01));
        let length = || format!("this prop is {rounded:.2} px long");
        if let Some(least) = self.min_size.filter(|least| size.max(rounded) < *least) {
            report("shapes", length(), &format!("make it {least} px at least"));
        }
        if let Some(most) = self.max_size.filter(|most| size.min(rounded) > *most) {
            report("shapes", length(), &format!("make it {most} px at most"));
        }
        let count = |geometry: &Geometry| match geometry {
            Geometry::Polygon(points) | Geometry::Line(points) => points.len(),
            Geometry::Circle { .. } => 1,
        };
        let points: usize = prop.shapes.iter().map(|shape| count(&shape.geometry)).sum();
        if let Some(most) = self.max_points.filter(|most| points > *most) {
            let remedy = format!("simplify it to {} at most", grouped(most));
            report("shapes", format!("this prop has {} points", grouped(points)), &remedy);
        }
        let metadata = root.get("metadata").and_then(Node::as_object);
        for key in &self.metadata {
            match metadata.and_then(|metadata| metadata.given(key)) {
                None => report("metadata", format!("this prop's metadata has no \"{key}\""), "add it"),
                Some(value) if is_empty(value) => {
                    report("metadata", format!("this prop's \"{key}\" is empty"), "fill it in");
                }
                Some(_) => {}
            }
        }
    }
}

fn is_empty(value: Node<'_>) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
        || value.as_array().is_some_and(|list| list.len() == 0)
        || value.as_object().is_some_and(|object| object.members().len() == 0)
}
