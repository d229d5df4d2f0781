//! Reading the values that scenes and edit lists are made of.
//!
//! Each method reports what is wrong and returns `None`. A caller skips what it is reading if the
//! value was required, and falls back to a default if not.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::action_ids::ActionIds;
use super::assets::Assets;
use super::entity::{ByEntity, EntityId};
use super::ids::{KnownObject, ObjectsById};
use super::joint::JointsById;
use super::{Object as SceneObject, ObjectRole, lints, time};
use crate::base::escape::excerpt;
use crate::base::geometry::{Color, Vec2, vec2};
use crate::base::words::{Keyword, MAX_IDS_TO_SUGGEST, advice, nearest, spells};
use crate::json::{Diagnostic, Finding, Findings, Lint, Member, Node, Object, Span, limits};
use crate::model::builtin::Builtin;
use crate::model::clip::lints::INVALID_CLIP_VALUE;
use crate::model::rig::lints::INVALID_FIGURE_VALUE;

/// Pixels a second, or degrees a second, that a file may set something going at.
pub(crate) const MAX_SPEED: f64 = 20_000.0;
/// Below this, an object has no size that physics could work with.
pub(crate) const MIN_SCALE: f64 = 0.001;
/// Unknown IDs in one file that come with the nearest known one.
const MAX_SUGGESTIONS: usize = 100;

pub(super) struct Reader<'a> {
    pub findings: &'a mut Findings,
    /// The first limit that was exceeded, which makes the whole file unusable.
    refusal: Option<Finding>,
    /// What references may name. There is nothing while the objects themselves are being read.
    ids: Option<&'a ObjectsById>,
    pub objects: &'a ByEntity<SceneObject>,
    /// The props that are mounted on others, in order.
    pub mounted: &'a [EntityId],
    pub joints: Option<&'a JointsById>,
    /// Where clips are found. An edit list that is read without its scene has none.
    pub assets: Option<&'a mut Assets>,
    pub action_ids: ActionIds,
    /// Unknown IDs so far.
    unknown_id_count: usize,
    /// The figures and clips whose faults have been reported.
    checked_files: HashSet<String>,
}

impl<'f> Reader<'f> {
    pub fn new(findings: &'f mut Findings) -> Self {
        Self {
            findings,
            refusal: None,
            ids: None,
            objects: const { &ByEntity::EMPTY },
            mounted: &[],
            joints: None,
            assets: None,
            action_ids: ActionIds::default(),
            unknown_id_count: 0,
            checked_files: HashSet::new(),
        }
    }

    pub fn with_objects(
        self,
        ids: &'f ObjectsById,
        objects: &'f ByEntity<SceneObject>,
        mounted: &'f [EntityId],
    ) -> Self {
        Self { ids: Some(ids), objects, mounted, ..self }
    }

    pub fn with_assets(self, assets: &'f mut Assets) -> Self {
        Self { assets: Some(assets), ..self }
    }

    pub fn with_joints(self, joints: &'f JointsById) -> Self {
        Self { joints: Some(joints), ..self }
    }

    pub fn role_of(&self, id: &str) -> Option<ObjectRole> {
        self.ids?.get(id)?.map(|object| object.role)
    }

    /// Whether any object has this ID, even one that is skipped.
    pub fn is_object(&self, id: &str) -> bool {
        self.ids.is_some_and(|ids| ids.contains_key(id))
    }

    pub fn finish<T>(self, value: T) -> Result<T, Finding> {
        self.refusal.map_or(Ok(value), Err)
    }

    pub fn report<T>(&mut self, finding: Finding) -> Option<T> {
        self.findings.push(finding);
        None
    }

    /// Gives the value if it is within its limit, and otherwise notes the refusal.
    pub fn within_limit<T>(&mut self, checked: Result<T, Finding>) -> Option<T> {
        match checked {
            Ok(value) => Some(value),
            Err(finding) => {
                self.refusal.get_or_insert(finding);
                None
            }
        }
    }

    /// Reports an ID that an earlier object or rule has. `what` says which of the two.
    pub fn report_repeated_id(&mut self, what: &str, id: &str, span: Span) {
        let problem =
            format!("an earlier {what} also has the ID \"{}\", so this one is skipped", excerpt(id));
        self.findings.push(lints::REPEATED_ID.at(span, problem, "give it another ID"));
    }

    /// Reports that the file which a member names can't be used.
    pub fn report_unusable_file(&mut self, rule: &'static Lint, member: Member<'_>, problem: String) {
        self.findings.push(rule.at(member.value.span(), problem, "restore the file, or correct the path"));
    }

    /// Reports, where a figure or a clip is first named, the values in it that can't be used.
    pub fn report_faults(&mut self, member: Member<'_>, faults: impl FnOnce() -> Vec<Diagnostic>) {
        let reference = member.value.as_str().unwrap_or_default();
        if !self.checked_files.insert(reference.into()) {
            return;
        }
        // The other findings are about keys that have no effect, and are for the file's own check.
        let about_values = [
            &INVALID_CLIP_VALUE,
            &INVALID_FIGURE_VALUE,
            &lints::INVALID_VALUE,
            &lints::UNKNOWN_TYPE,
            &lints::MISSING_PROP,
        ];
        let is_about_a_value = |fault: &&Diagnostic| about_values.contains(&fault.rule);
        for Diagnostic { rule, line, column, problem, remedy, .. } in faults().iter().filter(is_about_a_value)
        {
            let problem = format!("{}:{line}:{column}: {problem}", excerpt(reference));
            self.findings.push(rule.at(member.value.span(), problem, format!("in that file, {remedy}")));
        }
    }

    /// Reports a member whose value is not `expected`.
    pub fn invalid<T>(&mut self, member: Member<'_>, expected: &str) -> Option<T> {
        let problem =
            format!("{} is {}, which is not {expected}", member.quoted_key(), member.value.quoted());
        self.report(lints::INVALID_VALUE.at(member.value.span(), problem, format!("write {expected}")))
    }

    /// `what` names the thing that should be an object, such as "action".
    pub fn object<'a>(&mut self, node: Node<'a>, what: &str) -> Option<Object<'a>> {
        let object = node.as_object().or_else(|| {
            let problem = format!("this {what} is {}, which is not an object", node.quoted());
            self.report(lints::INVALID_VALUE.at(
                node.span(),
                problem,
                "write its keys in braces, or remove it",
            ))
        })?;
        object.report_repeats(self.findings);
        Some(object)
    }

    pub fn required<'a>(&mut self, object: Object<'a>, key: &str) -> Option<Member<'a>> {
        object.given_member(key).or_else(|| {
            self.report(lints::INVALID_VALUE.at(
                object.opening(),
                format!("\"{key}\" is missing here"),
                "add it",
            ))
        })
    }

    /// Reads a key that may be left out. The outer `None` is for one that is unusable.
    pub fn optional<T>(
        &mut self,
        object: Object<'_>,
        key: &str,
        read: impl FnOnce(&mut Self, Member<'_>) -> Option<T>,
    ) -> Option<Option<T>> {
        object.given_member(key).map_or(Some(None), |member| read(self, member).map(Some))
    }

    /// The elements of an optional list.
    pub fn list<'a>(&mut self, object: Object<'a>, key: &str) -> Vec<Node<'a>> {
        let member = object.given_member(key);
        member
            .and_then(|member| member.value.as_array().or_else(|| self.invalid(member, "a list")))
            .into_iter()
            .flatten()
            .collect()
    }

    /// Like [`Reader::list`]. One with more than `limit` of these `things` is refused, and gives none.
    pub fn limited_list<'a>(
        &mut self,
        object: Object<'a>,
        key: &str,
        limit: usize,
        things: &str,
    ) -> Vec<Node<'a>> {
        let nodes = self.list(object, key);
        let span = object.member(key).map_or(0..0, Member::key_span);
        let count = limits::count(nodes.len(), limit, things, span);
        if self.within_limit(count).is_some() { nodes } else { Vec::new() }
    }

    pub fn text<'a>(&mut self, member: Member<'a>) -> Option<&'a str> {
        member.value.as_str().or_else(|| self.invalid(member, "text in quotes"))
    }

    pub fn flag(&mut self, object: Object<'_>, key: &str) -> bool {
        self.flag_or(object, key, false)
    }

    pub fn flag_or(&mut self, object: Object<'_>, key: &str, default: bool) -> bool {
        let member = object.given_member(key);
        member
            .and_then(|member| member.value.as_bool().or_else(|| self.invalid(member, "true or false")))
            .unwrap_or(default)
    }

    pub fn number(&mut self, member: Member<'_>) -> Option<f64> {
        member
            .value
            .as_f64()
            .filter(|number| number.is_finite())
            .or_else(|| self.invalid(member, "a finite number"))
    }

    pub fn number_in(&mut self, member: Member<'_>, range: RangeInclusive<f64>) -> Option<f64> {
        let number = member.value.as_f64().filter(|number| range.contains(number));
        number
            .or_else(|| self.invalid(member, &format!("a number from {} to {}", range.start(), range.end())))
    }

    /// The one of two keys that is given, where exactly one must be.
    pub fn exactly_one<'a>(&mut self, object: Object<'a>, [first, second]: [&str; 2]) -> Option<Member<'a>> {
        let (problem, remedy) = match [first, second].map(|key| object.given_member(key)) {
            [None, None] => (format!("\"{first}\" or \"{second}\" is missing here"), "add one"),
            [Some(_), Some(_)] => (format!("\"{first}\" and \"{second}\" are both given here"), "remove one"),
            [first, second] => return first.or(second),
        };
        self.report(lints::INVALID_VALUE.at(object.opening(), problem, remedy))
    }

    pub fn whole_number(&mut self, member: Member<'_>) -> Option<usize> {
        let number = member.value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        number.map(|number| number as usize).or_else(|| self.invalid(member, "a whole number from 0"))
    }

    /// A scene time, in seconds or as `00:04.25`.
    pub fn time(&mut self, member: Member<'_>) -> Option<u32> {
        let written = || member.value.as_str().and_then(time::parse);
        let tick = member.value.as_f64().map_or_else(written, time::ticks);
        tick.or_else(|| self.invalid(member, "a time in seconds from 0 to the limit of 3600"))
    }

    pub fn point(&mut self, member: Member<'_>) -> Option<Vec2> {
        let axis =
            |key| member.value.as_object()?.get(key).and_then(|node| Some((node.as_f64()?, node.span())));
        let Some(((x, x_span), (y, y_span))) = axis("x").zip(axis("y")) else {
            return self.invalid(member, "{\"x\": number, \"y\": number}");
        };
        Some(vec2(
            self.within_limit(limits::coordinate(x, x_span))?,
            self.within_limit(limits::coordinate(y, y_span))?,
        ))
    }

    /// An optional scale or size. Its sign is free.
    pub fn nonzero(&mut self, object: Object<'_>, key: &str) -> Option<Vec2> {
        let member = object.given_member(key)?;
        let point = self.point(member)?;
        if point.x.abs().min(point.y.abs()) >= MIN_SCALE {
            Some(point)
        } else {
            self.invalid(member, "at least 0.001 on each axis")
        }
    }

    /// Any alpha is dropped.
    pub fn solid_color(&mut self, holder: Object<'_>, key: &str) -> Option<Color> {
        let member = holder.given_member(key)?;
        let color = member.value.as_str().and_then(Color::parse).map(Color::opaque);
        color.or_else(|| self.invalid(member, "a colour such as \"#8A6A4A\""))
    }

    /// Pixels a second.
    pub fn velocity(&mut self, member: Member<'_>) -> Option<Vec2> {
        let velocity = self.point(member)?;
        if velocity.length() <= MAX_SPEED {
            Some(velocity)
        } else {
            self.invalid(member, "at most 20,000 px a second")
        }
    }

    /// Degrees a second.
    pub fn spin(&mut self, member: Member<'_>) -> Option<f64> {
        self.number_in(member, -MAX_SPEED..=MAX_SPEED)
    }

    pub fn word<K: Keyword>(&mut self, member: Member<'_>) -> Option<K> {
        let text = self.text(member)?;
        K::parse(text).or_else(|| self.unknown(member, K::advice(text)))
    }

    /// Like [`Reader::word`], for words that are not an enum's.
    pub fn one_of(&mut self, words: &[&'static str], member: Member<'_>) -> Option<&'static str> {
        let text = self.text(member)?;
        let found = words.iter().copied().find(|word| spells(text, word));
        found.or_else(|| self.unknown(member, advice(text, words.iter().copied())))
    }

    pub fn unknown<T>(&mut self, member: Member<'_>, remedy: String) -> Option<T> {
        let problem = format!("{} {} is not known, and is skipped", member.key, member.value.quoted());
        self.report(lints::UNKNOWN_TYPE.at(member.value.span(), problem, remedy))
    }

    /// Reports a `reference` that is neither a built-in prop nor a path.
    pub fn unknown_prop<T>(&mut self, member: Member<'_>, reference: &str) -> Option<T> {
        self.unknown(member, format!("{}, or give the path of a .prop file", Builtin::advice(reference)))
    }

    /// Warns about each key that is in none of the lists.
    pub fn known_keys(&mut self, object: Object<'_>, lists: &[&[&str]]) {
        let known = || lists.iter().flat_map(|list| list.iter().copied());
        for member in
            object.members().filter(|member| member.key != "metadata" && known().all(|key| key != member.key))
        {
            let remedy = match nearest(member.key, known()) {
                Some(key) => format!("write \"{key}\" if you meant that"),
                None => "remove it, or keep it under \"metadata\"".into(),
            };
            self.findings.push(lints::UNKNOWN_KEY.at(
                member.key_span(),
                format!("key {} is not known here", member.quoted_key()),
                remedy,
            ));
        }
    }

    /// The object that an ID names. One that is itself skipped has been reported already.
    pub fn reference(&mut self, member: Member<'_>, allowed: &[ObjectRole]) -> Option<EntityId> {
        let id = self.text(member)?;
        let ids = self.ids?;
        let Some(found) = ids.get(id) else {
            self.unknown_id_count += 1;
            let may_suggest = ids.len() <= MAX_IDS_TO_SUGGEST && self.unknown_id_count <= MAX_SUGGESTIONS;
            let known = if may_suggest { ids_with_roles(ids, allowed) } else { Vec::new() };
            let remedy =
                if known.is_empty() { "correct the ID, or add the object".into() } else { advice(id, known) };
            let problem = format!("{} is {}, and no object has that ID", member.key, member.value.quoted());
            return self.report(lints::DANGLING_REFERENCE.at(member.value.span(), problem, remedy));
        };
        let KnownObject { index, role } = (*found)?;
        if allowed.contains(&role) {
            return Some(index);
        }
        let problem = format!("{} is {}, whose type is {role}", member.key, member.value.quoted());
        let wanted: Vec<_> = allowed.iter().map(|role| role.name()).collect();
        self.report(lints::WRONG_KIND_REFERENCE.at(
            member.value.span(),
            problem,
            format!("name an object of type {}", wanted.join(" or ")),
        ))
    }
}

/// In alphabetical order.
fn ids_with_roles<'a>(ids: &'a ObjectsById, roles: &[ObjectRole]) -> Vec<&'a str> {
    let suitable = ids.iter().filter(|(_, object)| object.is_some_and(|object| roles.contains(&object.role)));
    let mut suitable: Vec<_> = suitable.map(|(id, _)| &**id).collect();
    suitable.sort_unstable();
    suitable
}
