//! The objects, rules, anchors and files that a text defines or names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::view::View;
use crate::base::kind::{FileKind, scene_of_edits};
use crate::json::{Node, Object, Span};
use crate::model::builtin::Builtin;
use crate::model::references;
use crate::model::scene::mentions::{self, AnchorMention, Cast};

/// Paths have every link resolved, except that of a scene, which an edit list finds by its own name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::lsp) enum Name {
    Object { scene: PathBuf, id: String },
    Rule { scene: PathBuf, id: String },
    Anchor { prop: PathBuf, id: String },
    File(PathBuf),
}

pub(in crate::lsp) struct Occurrence {
    pub name: Name,
    /// With its quotes.
    pub span: Span,
    pub is_definition: bool,
}

/// What is named at an offset. An anchor that could be on any of several props occurs once for each.
pub(in crate::lsp) fn at(view: View<'_>, offset: usize) -> Vec<Occurrence> {
    touching(view, offset..offset)
}

/// Each place that has any of some names, in file order.
pub(in crate::lsp) fn places_of(view: View<'_>, names: &BTreeSet<Name>) -> Vec<Occurrence> {
    let mut found = touching(view, view.root.span());
    found.retain(|occurrence| names.contains(&occurrence.name));
    found.sort_by_key(|occurrence| occurrence.span.start);
    found.dedup_by_key(|occurrence| occurrence.span.start);
    found
}

fn touching(view: View<'_>, region: Span) -> Vec<Occurrence> {
    let mut gatherer = Gatherer { view, region, found: Vec::new() };
    match view.file.kind {
        FileKind::Prop => gatherer.anchors_of_prop(),
        FileKind::Scene => gatherer.scene(),
        FileKind::Edits => gatherer.edits(),
        _ => {}
    }
    gatherer.files_and_anchors();
    gatherer.found
}

/// The strings that are paths. An imported prop has that of its art.
pub(in crate::lsp) fn paths(view: View<'_>) -> Vec<Node<'_>> {
    let art = || view.root.as_object()?.child("metadata")?.child("import")?.get("source");
    match view.file.kind {
        FileKind::Prop => art().into_iter().filter(|source| source.as_str().is_some()).collect(),
        kind => references::written_in(view.root, kind),
    }
}

/// Where a scene or an edit list names an anchor or could, with the props that it would be on.
pub(super) fn anchor_mentions(view: View<'_>) -> Vec<AnchorMention<'_>> {
    let Some(cast) = view.in_scene(Cast::of) else { return Vec::new() };
    match view.root.as_object() {
        Some(scene) => cast.anchors_in_scene(scene),
        None => cast.anchors_in_edits(view.root),
    }
}

/// The entries of an edit list.
pub(super) fn edits(root: Node<'_>) -> impl Iterator<Item = Object<'_>> {
    root.as_array().into_iter().flatten().filter_map(Node::as_object)
}

struct Gatherer<'a> {
    view: View<'a>,
    region: Span,
    found: Vec<Occurrence>,
}

impl<'a> Gatherer<'a> {
    /// A name is worked out only if it touches the region, since that may take a look at the disk.
    fn add_at(&mut self, span: Span, is_definition: bool, name: impl FnOnce() -> Name) {
        if span.start <= self.region.end && self.region.start <= span.end {
            self.found.push(Occurrence { name: name(), span, is_definition });
        }
    }

    fn add(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'a>>,
        is_definition: bool,
        mut name: impl FnMut(String) -> Name,
    ) {
        for node in nodes {
            if let Some(id) = node.as_str() {
                self.add_at(node.span(), is_definition, || name(id.into()));
            }
        }
    }

    fn anchors_of_prop(&mut self) {
        let prop = &self.view.file.target;
        let anchors = self.view.root.as_object().and_then(|prop| prop.child("anchors"));
        for member in anchors.into_iter().flat_map(Object::members) {
            self.add_at(member.key_span(), true, || Name::Anchor {
                prop: prop.clone(),
                id: member.key.into(),
            });
        }
    }

    fn scene(&mut self) {
        let Some(root) = self.view.root.as_object() else { return };
        let scene = &self.view.file.place;
        let object = |id| Name::Object { scene: scene.clone(), id };
        let rule = |id| Name::Rule { scene: scene.clone(), id };
        let ids = |list| root.children(list).filter_map(|entry| entry.get("id"));
        let events =
            root.children("expect").filter_map(|entry| entry.child("event").or(entry.child("never")));
        self.add(ids("objects"), true, object);
        self.add(mentions::objects(root), false, object);
        self.add(ids("rules"), true, rule);
        self.add(events.filter_map(|event| event.get("rule_id")), false, rule);
    }

    fn edits(&mut self) {
        let root = self.view.root;
        let scene = scene_of_edits(&self.view.file.place);
        let rule = |id| Name::Rule { scene: scene.clone(), id };
        self.add(mentions::objects_in_edits(root), false, |id| Name::Object { scene: scene.clone(), id });
        self.add(edits(root).filter_map(|edit| edit.child("rule")?.get("id")), true, rule);
        self.add(edits(root).filter_map(|edit| edit.get("rule_id")), false, rule);
    }

    fn files_and_anchors(&mut self) {
        let View { workspace, file, .. } = self.view;
        let locator = workspace.locator(file);
        // A scene often names one file many times.
        let mut targets = BTreeMap::new();
        let mut target = |written: &str| {
            let find = || locator.sources.target(&locator.locate(written));
            targets.entry(written.to_owned()).or_insert_with(find).clone()
        };
        for node in paths(self.view) {
            self.add([node], false, |written| Name::File(target(&written)));
        }
        for mention in anchor_mentions(self.view) {
            let Some(node) = mention.holder.get(mention.key) else { continue };
            for asset in mention.assets.iter().filter(|asset| Builtin::parse(asset).is_none()) {
                self.add([node], false, |id| Name::Anchor { prop: target(asset), id });
            }
        }
    }
}
