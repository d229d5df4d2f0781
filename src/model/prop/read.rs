//! Lowers a `.prop` document to a [`Prop`].

use super::{Anchor, Collision, Fixing, Material, Physique, Prop, emitter, lints, normalize, read_shapes};
use crate::base::words::Keyword;
use crate::json::{Diagnostic, Finding, Findings, Node, Object, Span};

/// A prop, with what ties it to its text.
pub(crate) struct PropFile {
    pub prop: Prop,
    /// Where to report on the art as a whole.
    pub shapes_span: Span,
    /// Where to report on each of `prop.shapes`.
    pub shape_spans: Vec<Span>,
    /// The place of each of `prop.shapes` in the file's list.
    pub shape_entries: Vec<usize>,
    /// Where to report on each of `prop.anchors`. An origin that is not written has no place.
    anchor_spans: Vec<Option<Span>>,
}

impl PropFile {
    /// The place in `prop.anchors` of the anchor that a diagnostic is about.
    pub fn anchor_of(&self, found: &Diagnostic) -> Option<usize> {
        let starts = self
            .anchor_spans
            .iter()
            .enumerate()
            .filter_map(|(index, span)| Some((span.as_ref()?.start, index)));
        starts
            .filter(|(start, _)| *start <= found.span.start && found.pointer.starts_with("/anchors/"))
            .max()
            .map(|(_, index)| index)
    }

    /// The anchors that stand in the text, each with the place to report on it.
    pub fn written_anchors(&self) -> impl Iterator<Item = (&Anchor, Span)> {
        self.prop
            .anchors
            .iter()
            .zip(&self.anchor_spans)
            .filter_map(|(anchor, span)| Some((anchor, span.clone()?)))
    }
}

pub(crate) fn read(root: Node<'_>, findings: &mut Findings) -> Result<PropFile, Finding> {
    let root = root.envelope("prop", findings)?;
    root.report_near_misses(&normalize::PROP_KEYS, findings);
    let art = read_shapes::art(root, findings)?;
    let (anchors, anchor_spans): (Vec<_>, _) = normalize::anchors(root, findings)?
        .into_iter()
        .map(|entry| (entry.anchor, entry.written.map(|written| written.span())))
        .unzip();
    let material = Material::read(root, findings).unwrap_or_default();
    Ok(PropFile {
        prop: Prop {
            name: name(root, findings),
            material,
            collision: collision(root, findings),
            fixing: Fixing::default().overridden_by(root, findings),
            physique: Physique::read(root, findings),
            emitters: emitter::read(root, &anchors, findings),
            shapes: art.shapes,
            hidden: art.hidden,
            anchors,
        },
        shapes_span: root.member("shapes").map_or(root.opening(), |member| member.key_span()),
        shape_spans: art.spans,
        shape_entries: art.entries,
        anchor_spans,
    })
}

fn name(root: Object<'_>, findings: &mut Findings) -> String {
    let Some(node) = root.given("prop_name") else { return String::new() };
    if node.as_str().is_none() {
        let problem =
            format!("prop_name is {}, which is not text, so the file's name is used", node.quoted());
        findings.push(lints::INVALID_NAME.at(node.span(), problem, "put the name in quotes"));
    }
    node.as_str().unwrap_or_default().into()
}

/// A value that is not a word may be somebody's own data, and is left alone.
fn collision(root: Object<'_>, findings: &mut Findings) -> Collision {
    let Some((node, word)) = root.get("collision").and_then(|node| Some((node, node.as_str()?))) else {
        return Collision::Hull;
    };
    Collision::parse(word).unwrap_or_else(|| {
        let problem = format!("collision {} is not known, and acts as \"hull\"", node.quoted());
        findings.push(lints::INVALID_COLLISION.at(node.span(), problem, Collision::advice(word)));
        Collision::Hull
    })
}

impl Material {
    /// The `material_preset` of an object, if it has one.
    pub(crate) fn read(object: Object<'_>, findings: &mut Findings) -> Option<Self> {
        let node = object.given("material_preset")?;
        Some(node.as_keyword().unwrap_or_else(|| {
            let problem = format!("material {} is not known, and acts as \"none\"", node.quoted());
            findings.push(lints::UNKNOWN_MATERIAL.at(
                node.span(),
                problem,
                Self::advice(node.as_str().unwrap_or_default()),
            ));
            Self::None
        }))
    }
}
