//! The one normalizer: reads `anchors` into the strict model, and records each repair as an edit.

use serde_json::{Value, json};

use super::{Anchor, Field, ORIGIN, ids, rules};
use crate::document::words::{Keyword, nearest};
use crate::document::{Edit, Finding, Findings, Member, Object, Repair, limits};

/// The top-level keys, in the order that new text has them.
pub(super) const PROP_KEYS: [&str; 7] =
    ["version", "prop_name", "material_preset", "collision", "shapes", "anchors", "metadata"];

const RUN_NORMALIZE: &str = "run `stickstage normalize`";

/// An anchor and the member that it was read from. A missing origin has none.
pub(super) struct Entry<'a> {
    pub anchor: Anchor,
    pub member: Option<Member<'a>>,
}

/// Reads the anchors of a prop, the origin first.
pub(super) fn anchors<'a>(
    root: Object<'a>,
    edit: &mut Edit<'a>,
    findings: &mut Findings,
) -> Result<Vec<Entry<'a>>, Finding> {
    let mut normalizer = Normalizer { edit, findings };
    match root.get("anchors").and_then(|node| node.as_object()) {
        Some(table) => normalizer.table(root, table),
        None => {
            normalizer.no_table(root);
            Ok(vec![Entry { anchor: Anchor::new(ORIGIN), member: None }])
        }
    }
}

/// Adds the fixed origin in front of the other anchors.
pub(super) fn add_origin<'a>(table: Object<'a>, edit: &mut Edit<'a>) {
    let order: Vec<_> = [ORIGIN].into_iter().chain(table.members().map(|member| member.key)).collect();
    edit.add(table, ORIGIN, Anchor::new(ORIGIN).to_json(), &order);
}

struct Normalizer<'a, 'b> {
    edit: &'b mut Edit<'a>,
    findings: &'b mut Findings,
}

impl<'a> Normalizer<'a, '_> {
    fn report(&mut self, finding: Finding, old: Option<String>, new: Option<&Value>, lossy: bool) {
        self.findings.push(finding.repaired(Repair { old, new: new.map(Value::to_string), lossy }));
    }

    fn no_table(&mut self, root: Object<'a>) {
        let table = json!({ ORIGIN: Anchor::new(ORIGIN).to_json() });
        let written = root.get("anchors");
        let span = written.map_or(root.opening(), |node| node.span());
        let discarded = root.given("anchors");
        let finding = match discarded {
            Some(node) => rules::INVALID_ANCHORS.at(
                span,
                format!("\"anchors\" is {}, which is not an object", node.quoted()),
                format!("write {{\"id\": {{…}}}} entries, or {RUN_NORMALIZE} to keep only the origin"),
            ),
            None => rules::MISSING_ORIGIN.at(
                span,
                "this prop has no anchors",
                format!("{RUN_NORMALIZE} to add the origin"),
            ),
        };
        self.report(finding, written.map(|node| node.quoted()), Some(&table), discarded.is_some());
        self.edit.set(root, "anchors", table, &PROP_KEYS);
    }

    fn table(&mut self, root: Object<'a>, table: Object<'a>) -> Result<Vec<Entry<'a>>, Finding> {
        let origin = table.member(ORIGIN);
        let count = table.members().len() + usize::from(origin.is_none());
        limits::count(count, limits::PROP_ANCHORS, "anchors in a prop", table.opening())?;

        let is_origin = |member: &Member<'_>| origin.is_some_and(|origin| origin.index == member.index);
        let (kept, dropped): (Vec<_>, Vec<_>) =
            table.members().partition(|member| member.value.as_object().is_some() || is_origin(member));
        for member in dropped {
            let problem = format!(
                "anchor {} is {}, which is not an object",
                member.quoted_key(),
                member.value.quoted()
            );
            let remedy = format!("write its fields in braces, or {RUN_NORMALIZE} to drop it");
            let finding = rules::INVALID_ANCHOR.at(member.value.span(), problem, remedy);
            self.report(finding, Some(member.value.quoted()), None, true);
            self.edit.remove(table.node, member.index);
        }

        let ids = ids::assign(&kept.iter().map(|member| member.key).collect::<Vec<_>>());
        let mut entries: Vec<_> = kept
            .into_iter()
            .zip(ids)
            .map(|(member, id)| Entry { anchor: self.entry(member, &id), member: Some(member) })
            .collect();
        if origin.is_none() {
            let anchor = Anchor::new(ORIGIN);
            let span = root.member("anchors").map_or(table.opening(), Member::key_span);
            let finding = rules::MISSING_ORIGIN.at(
                span,
                "there is no \"origin\" anchor",
                format!("{RUN_NORMALIZE} to add it"),
            );
            self.report(finding, None, Some(&json!({ ORIGIN: anchor.to_json() })), false);
            add_origin(table, self.edit);
            entries.push(Entry { anchor, member: None });
        }
        entries.sort_by_key(|entry| entry.anchor.id != ORIGIN);
        Ok(entries)
    }

    fn entry(&mut self, member: Member<'a>, id: &str) -> Anchor {
        if member.key != id {
            self.rename(member, id);
        }
        let mut anchor = Anchor::new(id);
        match member.value.as_object() {
            Some(object) => {
                self.fields(member, object, &mut anchor);
                self.unknown_keys(member, object);
            }
            None => {
                let problem = format!("\"origin\" is {}, but the origin is fixed", member.value.quoted());
                let finding = rules::ALTERED_ORIGIN.at(
                    member.value.span(),
                    problem,
                    format!("{RUN_NORMALIZE} to restore it"),
                );
                self.report(finding, Some(member.value.quoted()), Some(&anchor.to_json()), true);
                self.edit.replace(member.value, &anchor.to_json());
            }
        }
        anchor
    }

    fn rename(&mut self, member: Member<'a>, id: &str) {
        let key = member.quoted_key();
        let (rule, problem) = match ids::is_valid(member.key) {
            true => (
                &rules::REPEATED_ANCHOR_ID,
                format!("a later anchor is also called {key}, and hides this one"),
            ),
            false => (
                &rules::INVALID_ANCHOR_ID,
                format!("anchor ID {key} is not lowercase snake case of up to 32 characters"),
            ),
        };
        let finding =
            rule.at(member.key_span(), problem, format!("rename it to \"{id}\", or {RUN_NORMALIZE}"));
        self.report(finding, Some(key), Some(&json!(id)), false);
        self.edit.rename(member, id);
    }

    fn fields(&mut self, member: Member<'a>, object: Object<'a>, anchor: &mut Anchor) {
        let mut missing = serde_json::Map::new();
        for &field in Field::ALL {
            let Some(node) = object.get(field.name()) else {
                missing.insert(field.name().into(), field.get(anchor));
                self.edit.add(object, field.name(), field.get(anchor), &Field::KEYS);
                continue;
            };
            let Some(fault) = field.read(node, anchor) else { continue };
            let value = field.get(anchor);
            let problem = format!("{field} of {} is {}, {}", member.quoted_key(), node.quoted(), fault.cause);
            let remedy = match fault.advice {
                Some(advice) => format!("{advice}, or {RUN_NORMALIZE} to make it {value}"),
                None => format!("write {value}, or {RUN_NORMALIZE}"),
            };
            self.report(
                fault.rule.at(node.span(), problem, remedy),
                Some(node.quoted()),
                Some(&value),
                fault.lossy,
            );
            self.edit.replace(node, &value);
        }
        if !missing.is_empty() {
            let names = missing.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let problem = format!("anchor {} leaves out {names}", member.quoted_key());
            let finding = rules::MISSING_FIELD.at(
                member.key_span(),
                problem,
                format!("{RUN_NORMALIZE} to write the defaults"),
            );
            self.report(finding, None, Some(&missing.into()), false);
        }
    }

    fn unknown_keys(&mut self, anchor: Member<'a>, object: Object<'a>) {
        object.report_repeats(self.findings);
        for member in object.members().filter(|member| !Field::KEYS.contains(&member.key)) {
            let problem =
                format!("anchor {} has an unknown key, {}", anchor.quoted_key(), member.quoted_key());
            let remedy = match nearest(member.key, Field::KEYS) {
                Some(key) => format!("move its value to \"{key}\" if you meant that"),
                None => "remove it, or keep it under the prop's \"metadata\"".into(),
            };
            self.findings.push(rules::UNKNOWN_ANCHOR_KEY.at(member.key_span(), problem, remedy));
        }
    }
}
