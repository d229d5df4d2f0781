//! Reading an action by the table of its parameters.

use std::sync::Arc;

use super::action::{Action, ActionKind, Equip, Step};
use super::parameter::{Argument, ObjectRef, Parameter, ParameterKind, Visual};
use super::reader::Reader;
use super::{rules, time};
use crate::document::escape::excerpt;
use crate::document::words::{advice, spells};
use crate::document::{Element, Member, Node, Object};
use crate::geometry::Color;
use crate::rig::choose_grip;

impl Reader<'_> {
    /// An action as a queue holds it, with its parameters beside its `type`.
    pub(super) fn step(&mut self, node: Node<'_>, source: Element) -> Step {
        let mut at = None;
        let action = self.object(node, "action").and_then(|object| {
            let kind = self.action_kind(object)?;
            self.known_keys(object, &[&["type", "at"], &kind.keys()]);
            at = object.given_member("at").and_then(|member| self.time(member));
            self.action(kind, object)
        });
        let written_type = || node.as_object()?.get("type")?.as_str();
        let action = action.unwrap_or_else(|| Action::Skipped(written_type().unwrap_or("unknown").into()));
        Step { action: Arc::new(action), at, source }
    }

    pub(super) fn action_kind(&mut self, object: Object<'_>) -> Option<ActionKind> {
        self.required(object, "type").and_then(|member| self.word(member))
    }

    pub(super) fn action(&mut self, kind: ActionKind, params: Object<'_>) -> Option<Action> {
        let arguments = kind.parameters().iter().map(|parameter| self.argument(parameter, params));
        let action = Action::new(kind, arguments.collect())?;
        if let Action::Equip(equip) = &action {
            self.check_holdable(equip, params.get("prop_id")?);
        }
        Some(action)
    }

    /// An unusable value is reported, and counts as absent.
    fn argument(&mut self, parameter: &Parameter, params: Object<'_>) -> Argument {
        let Parameter { key, kind, is_required, .. } = *parameter;
        let member = if is_required { self.required(params, key) } else { params.given_member(key) };
        let argument = match (kind, member) {
            (ParameterKind::Flag, _) => Some(Argument::Flag(self.flag(params, key))),
            (ParameterKind::Visual, _) => {
                Some(Argument::Visual(member.and_then(|member| self.visual(member)).unwrap_or_default()))
            }
            (ParameterKind::Seconds { default }, None) => time::ticks(default).map(Argument::Ticks),
            (_, None) => None,
            (ParameterKind::Seconds { .. }, Some(member)) => self.duration(member).map(Argument::Ticks),
            (ParameterKind::Place, Some(member)) => self.point(member).map(Argument::Place),
            (ParameterKind::Text | ParameterKind::Anchor(_), Some(member)) => {
                self.text(member).map(|text| Argument::Text(text.into()))
            }
            (ParameterKind::Word(words), Some(member)) => self.one_of(words, member).map(Argument::Word),
            (ParameterKind::Object(roles), Some(member)) => self
                .reference(member, roles)
                .map(|index| Argument::Object(ObjectRef { index, id: self.objects[index].id.clone() })),
        };
        argument.unwrap_or(Argument::Absent)
    }

    fn one_of(&mut self, words: &[&'static str], member: Member<'_>) -> Option<&'static str> {
        let text = self.text(member)?;
        let found = words.iter().copied().find(|word| spells(text, word));
        found.or_else(|| self.unknown(member, advice(text, words.iter().copied())))
    }

    fn duration(&mut self, member: Member<'_>) -> Option<u32> {
        member.value.as_f64().and_then(time::ticks).or_else(|| {
            let problem = format!("{} is {}, so this action is skipped", member.key, member.value.quoted());
            self.report(rules::INVALID_DURATION.at(
                member.value.span(),
                problem,
                "write a number of seconds from 0 to 3600, without quotes",
            ))
        })
    }

    fn visual(&mut self, member: Member<'_>) -> Option<Visual> {
        let visual = self.object(member.value, "visual")?;
        self.known_keys(visual, &[&["bubble_style", "font_preset", "size_preset", "color"]]);
        let [bubble_style, font_preset, size_preset] = ["bubble_style", "font_preset", "size_preset"]
            .map(|key| visual.given_member(key).and_then(|member| self.text(member)).map(String::from));
        let color = visual.given_member("color").and_then(|member| {
            let color = member.value.as_str().and_then(Color::parse);
            color.or_else(|| self.invalid(member, "a colour such as \"#FFB300\""))
        });
        Some(Visual { bubble_style, font_preset, size_preset, color })
    }

    fn check_holdable(&mut self, equip: &Equip, id: Node<'_>) {
        let prop = self.objects[equip.prop.index].prop();
        let cause = match prop.map(|prop| choose_grip(prop, equip.grip.as_deref(), equip.hand)) {
            Some(Ok(None)) => "it has no grip".into(),
            Some(Err(refusal)) => refusal.to_string(),
            _ if self.mounted.binary_search(&equip.prop.index).is_ok() => {
                "it is mounted on another prop".into()
            }
            _ => return,
        };
        self.findings.push(rules::UNHOLDABLE_PROP.at(
            id.span(),
            format!("\"{}\" can't be held: {cause}", excerpt(&equip.prop.id)),
            "choose another prop, hand or grip, or give the prop a grip",
        ));
    }
}
