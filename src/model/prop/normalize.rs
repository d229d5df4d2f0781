//! The one normalizer: reads `anchors` into the strict model, reports each repair, and can make them.

use serde_json::{Map, Value, json};

use super::written::{Written, alias_member, point_member, seems_to_hold};
use super::{Anchor, Field, ORIGIN, ids, lints};
use crate::base::geometry::Vec2;
use crate::base::words::{Keyword, nearest};
use crate::json::{
    Diagnostic, Document, Edit, Finding, Findings, Member, Node, Object, Patch, Repair, limits,
};

/// The top-level keys, in the order that new text has them.
pub(crate) const PROP_KEYS: [&str; 15] = [
    "version",
    "prop_name",
    "material_preset",
    "collision",
    "fixed",
    "passable",
    "mass",
    "friction",
    "bounce",
    "gravity_scale",
    "drag",
    "shapes",
    "anchors",
    "emitters",
    "metadata",
];

const RUN_NORMALIZE: &str = "run `stickstage normalize`";
const RUN_LOSSY: &str = "run `stickstage normalize --lossy`";

/// Whether to make the repairs that discard a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loss {
    Refused,
    Allowed,
}

/// Which repairs to make.
#[derive(Clone, Copy)]
enum Scope<'a> {
    All(Loss),
    One(&'a Diagnostic),
}

/// An anchor and what it was read from. A missing origin has nothing.
pub(super) struct ReadAnchor<'a> {
    pub anchor: Anchor,
    pub written: Option<Written<'a>>,
}

impl<'a> ReadAnchor<'a> {
    pub fn member(&self) -> Option<Member<'a>> {
        self.written?.member
    }
}

/// Reads the anchors of a prop, the origin first.
pub(super) fn anchors<'a>(root: Object<'a>, findings: &mut Findings) -> Result<Vec<ReadAnchor<'a>>, Finding> {
    Normalizer { edit: None, scope: Scope::All(Loss::Refused), findings }.anchors(root)
}

/// The patch that makes the repairs. `document` must be readable as a prop.
pub(crate) fn repairs(document: &Document, loss: Loss) -> Patch {
    let with_table = document.patched(&document.edit(make_table));
    let repaired = with_table.patched(&repairs_in(&with_table, Scope::All(loss)));
    Patch::between(document.text(), repaired.text())
}

/// The patch that makes the repair of one of the document's findings.
///
/// In a list of anchors there is no key to rename or add. That list is made an object, which has to come first.
pub(crate) fn repair(document: &Document, found: &Diagnostic) -> Patch {
    let patch = repairs_in(document, Scope::One(found));
    if patch.is_empty() { document.edit(make_table) } else { patch }
}

fn repairs_in(document: &Document, scope: Scope<'_>) -> Patch {
    document.edit(|edit, root| {
        let _ = Normalizer { edit: Some(edit), scope, findings: &mut Findings::default() }.anchors(root);
    })
}

/// The elements of `anchors`, if that is a list of nothing but objects.
fn listed(root: Object<'_>) -> Option<Vec<Written<'_>>> {
    root.get("anchors")?.as_array()?.map(|element| element.as_object().map(Written::of_element)).collect()
}

/// Turns a list of anchors into an object, in which each one's ID is its key.
fn make_table<'a>(edit: &mut Edit<'a>, root: Object<'a>) {
    let (Some(list), Some(elements)) = (root.get("anchors"), listed(root)) else { return };
    edit.give_keys(list, elements.iter().map(|element| element.key));
    for element in elements {
        if let Some(id) = element.id_member() {
            edit.remove(element.value, id.index);
        }
    }
}

/// Adds the fixed origin in front of the other anchors.
pub(super) fn add_origin<'a>(table: Object<'a>, edit: &mut Edit<'a>) {
    let order: Vec<_> = [ORIGIN].into_iter().chain(table.members().map(|member| member.key)).collect();
    edit.add(table, ORIGIN, Anchor::new(ORIGIN).to_json(), &order);
}

fn lossless(old: Option<String>, new: Option<&Value>) -> Repair {
    Repair { old, new: new.map(Value::to_string), lossy: false }
}

fn lossy(old: Option<String>, new: Option<&Value>) -> Repair {
    Repair { lossy: true, ..lossless(old, new) }
}

/// The instruction that makes a repair.
fn run(repair: &Repair) -> &'static str {
    if repair.lossy { RUN_LOSSY } else { RUN_NORMALIZE }
}

struct Normalizer<'a, 'b> {
    /// `None` if the prop is only read.
    edit: Option<&'b mut Edit<'a>>,
    scope: Scope<'b>,
    findings: &'b mut Findings,
}

impl<'a> Normalizer<'a, '_> {
    /// Gives the edit if the repair is to be made.
    fn report(&mut self, finding: Finding, repair: Repair) -> Option<&mut Edit<'a>> {
        let is_allowed = match self.scope {
            Scope::All(loss) => !repair.lossy || loss == Loss::Allowed,
            Scope::One(found) => finding.is(found),
        };
        self.findings.push(finding.repaired(repair));
        if is_allowed { self.edit.as_deref_mut() } else { None }
    }

    fn anchors(&mut self, root: Object<'a>) -> Result<Vec<ReadAnchor<'a>>, Finding> {
        let Some(member) = root.given_member("anchors") else { return Ok(self.no_table(root)) };
        let written = match (member.value.as_object(), listed(root)) {
            (Some(table), _) => table.members().map(Written::of_member).collect(),
            (None, Some(elements)) => {
                let remedy = format!("{RUN_NORMALIZE} to make it one");
                let table: Value = elements.iter().map(|element| (element.key, "…")).collect();
                self.report(
                    not_a_table(member.value, remedy),
                    lossless(Some(member.value.quoted()), Some(&table)),
                );
                elements
            }
            (None, None) => return Ok(self.no_table(root)),
        };
        self.table(member, written)
    }

    fn no_table(&mut self, root: Object<'a>) -> Vec<ReadAnchor<'a>> {
        let table = json!({ ORIGIN: Anchor::new(ORIGIN).to_json() });
        let written = root.get("anchors");
        let old = written.map(Node::quoted);
        let (finding, repair) = match root.given("anchors") {
            Some(node) => {
                let remedy =
                    format!("write {{\"id\": {{…}}}} entries, or {RUN_LOSSY} to keep only the origin");
                (not_a_table(node, remedy), lossy(old, Some(&table)))
            }
            None => {
                let span = written.map_or(root.opening(), Node::span);
                let remedy = format!("{RUN_NORMALIZE} to add the origin");
                (
                    lints::MISSING_ORIGIN.at(span, "this prop has no anchors", remedy),
                    lossless(old, Some(&table)),
                )
            }
        };
        if let Some(edit) = self.report(finding, repair) {
            edit.set(root, "anchors", table, &PROP_KEYS);
        }
        vec![ReadAnchor { anchor: Anchor::new(ORIGIN), written: None }]
    }

    fn table(
        &mut self,
        table: Member<'a>,
        written: Vec<Written<'a>>,
    ) -> Result<Vec<ReadAnchor<'a>>, Finding> {
        let origin = written.iter().rfind(|it| it.key == ORIGIN).map(|it| it.span());
        let count = written.len() + usize::from(origin.is_none());
        limits::count(count, limits::PROP_ANCHORS, "anchors in a prop", table.value.opening())?;

        let (kept, junk): (Vec<_>, Vec<_>) =
            written.into_iter().partition(|it| it.value.as_object().is_some() || Some(it.span()) == origin);
        for member in junk.iter().filter_map(|it| it.member) {
            self.drop_junk(table.value, member);
        }
        let ids = ids::assign(&kept.iter().map(|it| it.key).collect::<Vec<_>>());
        let mut entries = Vec::with_capacity(count);
        for (written, id) in kept.into_iter().zip(ids) {
            if written.key != id {
                self.rename(written, &id, junk.iter().any(|it| it.key == id));
            }
            entries.push(ReadAnchor { anchor: self.anchor(written, &id), written: Some(written) });
        }
        if origin.is_none() {
            let anchor = Anchor::new(ORIGIN);
            let remedy = format!("{RUN_NORMALIZE} to add it");
            let finding = lints::MISSING_ORIGIN.at(table.key_span(), "there is no \"origin\" anchor", remedy);
            let edit = self.report(finding, lossless(None, Some(&json!({ ORIGIN: anchor.to_json() }))));
            if let (Some(edit), Some(table)) = (edit, table.value.as_object()) {
                add_origin(table, edit);
            }
            entries.push(ReadAnchor { anchor, written: None });
        }
        entries.sort_by_key(|entry| entry.anchor.id != ORIGIN);
        Ok(entries)
    }

    fn drop_junk(&mut self, table: Node<'a>, member: Member<'a>) {
        let value = member.value.quoted();
        let problem = format!("anchor {} is {value}, which is not an object", member.quoted_key());
        let remedy = format!("write its fields in braces, or {RUN_LOSSY} to drop it");
        let finding = lints::INVALID_ANCHOR.at(member.value.span(), problem, remedy);
        if let Some(edit) = self.report(finding, lossy(Some(value), None)) {
            edit.remove(table, member.index);
        }
    }

    fn anchor(&mut self, written: Written<'a>, id: &str) -> Anchor {
        let mut anchor = Anchor::new(id);
        if let Some(object) = written.value.as_object() {
            self.fields(written, object, &mut anchor);
            return anchor;
        }
        let value = written.value.quoted();
        let problem = format!("\"origin\" is {value}, but the origin is fixed");
        let finding =
            lints::ALTERED_ORIGIN.at(written.value.span(), problem, format!("{RUN_LOSSY} to restore it"));
        if let Some(edit) = self.report(finding, lossy(Some(value), Some(&anchor.to_json()))) {
            edit.replace(written.value, &anchor.to_json());
        }
        anchor
    }

    /// `is_taken_by_junk` says that an entry which is no anchor has that key, and would have to go.
    fn rename(&mut self, written: Written<'a>, id: &str, is_taken_by_junk: bool) {
        let key = written.quoted_key();
        let (rule, problem) = if ids::is_valid(written.key) {
            (&lints::REPEATED_ANCHOR_ID, format!("a later anchor is also called {key}, and hides this one"))
        } else {
            let problem = format!("anchor ID {key} is not lowercase snake case of up to 32 characters");
            (&lints::INVALID_ANCHOR_ID, problem)
        };
        let lossy = is_taken_by_junk || !ids::keeps_letters(written.key, id);
        let repair = Repair { lossy, ..lossless(Some(key), Some(&json!(id))) };
        let finding = rule.at(written.span(), problem, format!("rename it to \"{id}\", or {}", run(&repair)));
        if let (Some(edit), Some(member)) = (self.report(finding, repair), written.member) {
            edit.rename(member, id);
        }
    }

    fn fields(&mut self, written: Written<'a>, object: Object<'a>, anchor: &mut Anchor) {
        let mut missing = Vec::new();
        for &field in Field::ALL {
            match object.get(field.name()) {
                Some(node) => self.field(written, field, node, anchor),
                None => missing.push(field),
            }
        }
        object.report_repeats(self.findings);
        let id = written.id_member().map(|member| member.index);
        let is_unknown =
            |member: &Member<'_>| !Field::NAMES.contains(&member.key) && Some(member.index) != id;
        let unknown: Vec<_> = object.members().filter(is_unknown).collect();
        if !missing.is_empty() {
            self.missing_fields(written, object, &missing, &unknown, anchor);
        }
        for member in unknown {
            let problem =
                format!("anchor {} has an unknown key, {}", written.quoted_key(), member.quoted_key());
            let remedy = match nearest(member.key, Field::NAMES.iter().copied()) {
                Some(key) => format!("move its value to \"{key}\" if you meant that"),
                None if seems_to_hold(member.key, Field::X) => "move its values to \"x\" and \"y\"".into(),
                None => "remove it, or keep it under the prop's \"metadata\"".into(),
            };
            self.findings.push(lints::UNKNOWN_ANCHOR_KEY.at(member.key_span(), problem, remedy));
        }
    }

    fn field(&mut self, written: Written<'a>, field: Field, node: Node<'a>, anchor: &mut Anchor) {
        let Some(fault) = field.read(node, anchor) else { return };
        let value = field.get(anchor);
        let repair = Repair { lossy: fault.lossy, ..lossless(Some(node.quoted()), Some(&value)) };
        let problem = format!("{field} of {} is {}, {}", written.quoted_key(), node.quoted(), fault.cause);
        let remedy = match fault.advice {
            Some(advice) => format!("{advice}, or {} to make it {value}", run(&repair)),
            None => format!("write {value}, or {}", run(&repair)),
        };
        if let Some(edit) = self.report(fault.rule.at(node.span(), problem, remedy), repair) {
            edit.replace(node, &value);
        }
    }

    /// A value that stands under another key is moved. If that can't be done surely, a default would hide it.
    fn missing_fields(
        &mut self,
        written: Written<'a>,
        object: Object<'a>,
        missing: &[Field],
        unknown: &[Member<'a>],
        anchor: &mut Anchor,
    ) {
        let moved = take_misplaced(object, missing, anchor);
        let mut left = unknown.iter().filter(|member| moved.iter().all(|it| it.index != member.index));
        let hides_a_value = left.any(|member| missing.iter().any(|field| seems_to_hold(member.key, *field)));

        let values: Map<_, _> =
            missing.iter().map(|field| (field.name().into(), field.get(anchor))).collect();
        let names = values.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let repair = Repair { lossy: hides_a_value, ..lossless(None, Some(&values.into())) };
        let problem = format!("anchor {} leaves out {names}", written.quoted_key());
        let purpose = if moved.is_empty() { "write the defaults" } else { "move their values there" };
        let finding =
            lints::MISSING_FIELD.at(written.span(), problem, format!("{} to {purpose}", run(&repair)));
        let Some(edit) = self.report(finding, repair) else { return };
        for member in moved {
            edit.remove(object.node, member.index);
        }
        for field in missing {
            edit.add(object, field.name(), field.get(anchor), Field::NAMES);
        }
    }
}

fn not_a_table(node: Node<'_>, remedy: String) -> Finding {
    let problem = format!("\"anchors\" is {}, which is not an object", node.quoted());
    lints::INVALID_ANCHORS.at(node.span(), problem, remedy)
}

/// Reads the missing fields that stand under other keys, and returns those members.
fn take_misplaced<'a>(object: Object<'a>, missing: &[Field], anchor: &mut Anchor) -> Vec<Member<'a>> {
    let mut moved = Vec::new();
    if let Some((member, point)) = point_member(object)
        && (anchor.id != ORIGIN || point == Vec2::ZERO)
    {
        anchor.position = point;
        moved.push(member);
    }
    for field in missing {
        let Some(member) = alias_member(object, *field) else { continue };
        let mut read = anchor.clone();
        if field.read(member.value, &mut read).is_none_or(|fault| !fault.lossy) {
            *anchor = read;
            moved.push(member);
        }
    }
    moved
}
