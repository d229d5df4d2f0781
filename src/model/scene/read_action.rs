//! Reading an action by the table of its parameters.

use std::sync::Arc;

use super::action::{Action, ActionKind, Equip, Speech};
use super::assets::is_path;
use super::effect::EffectKind;
use super::named_action::{NamedAction, Step};
use super::parameter::{Argument, ClipRef, ObjectRef, Parameter, ParameterKind, Visual};
use super::reader::Reader;
use super::shots::AUTO;
use super::{lints, time};
use crate::base::escape::excerpt;
use crate::base::geometry::Color;
use crate::base::words::{Keyword, spells};
use crate::json::{Element, Member, Node, Object};
use crate::model::clip::BundledClip;
use crate::model::rig::choose_grip;

/// Seconds that a bubble needs: a moment to be noticed, and then as long as a subtitle would have. A character of
/// Chinese, Japanese or Korean says about as much as three letters.
pub(crate) fn reading_time(text: &str) -> f64 {
    const NOTICING: f64 = 0.8;
    const LETTERS_A_SECOND: f64 = 15.0;
    const LONGEST: f64 = 30.0;
    let letters = |it: char| if ('\u{2e80}'..='\u{d7af}').contains(&it) { 3.0 } else { 1.0 };
    (NOTICING + text.chars().map(letters).sum::<f64>() / LETTERS_A_SECOND).min(LONGEST)
}

/// A recorded line lasts as long as its file, unless it is given a number of seconds.
fn fit_to_audio(speech: &mut Speech, params: Object<'_>) {
    let is_timed = params.get("duration").is_some_and(|duration| duration.as_f64().is_some());
    if let Some(audio) = speech.audio.as_ref().filter(|audio| audio.ticks > 0 && !is_timed) {
        speech.ticks = audio.ticks;
    }
}

impl Reader<'_> {
    /// An action as a queue holds it, with its parameters beside its `type`.
    pub(super) fn step(&mut self, node: Node<'_>, source: Element) -> Step {
        let mut at = None;
        let action = self.object(node, "action").and_then(|object| {
            let kind = self.action_kind(object)?;
            self.known_keys(object, &[&["type", "id", "at"], &kind.keys()]);
            at = object.given_member("at").and_then(|member| self.time(member));
            self.action(kind, object)
        });
        let written_type = || node.as_object()?.get("type")?.as_str();
        let action = action.unwrap_or_else(|| Action::Skipped(written_type().unwrap_or("unknown").into()));
        let id = node.as_object().and_then(|object| self.action_id(object));
        Step { action: NamedAction::new(action, id), at, source }
    }

    pub(super) fn action_id(&mut self, action: Object<'_>) -> Option<Arc<str>> {
        let id: Arc<str> = self.text(action.given_member("id")?)?.into();
        self.action_ids.given.insert(id.clone());
        Some(id)
    }

    pub(super) fn action_kind(&mut self, object: Object<'_>) -> Option<ActionKind> {
        let member = self.required(object, "type")?;
        match member.value.as_keyword::<BundledClip>() {
            Some(clip) if ActionKind::parse(clip.name()).is_none() => {
                self.unknown(member, format!("write \"type\": \"play\", \"clip\": \"{clip}\""))
            }
            _ if member.value.as_keyword::<EffectKind>().is_some_and(|kind| kind != EffectKind::Use) => {
                self.unknown(member, "only a rule can do that, to a prop or a joint".into())
            }
            _ => self.word(member),
        }
    }

    pub(super) fn action(&mut self, kind: ActionKind, params: Object<'_>) -> Option<Action> {
        let arguments: Vec<_> = kind.parameters().iter().map(|it| self.argument(it, params)).collect();
        let is_unambiguous = kind.alternatives().is_none_or(|keys| self.exactly_one(params, keys).is_some());
        if !is_unambiguous {
            return None;
        }
        let mut action = Action::new(kind, arguments.into_iter().collect::<Option<_>>()?)?;
        match &mut action {
            Action::Speak(speech) => fit_to_audio(speech, params),
            Action::Equip(equip) => self.check_holdable(equip, params.get("prop_id")?),
            Action::Catch(catch) => self.check_holdable(&Equip::of(&catch.prop), params.get("prop_id")?),
            _ => {}
        }
        Some(action)
    }

    /// An unusable value is reported. If it is a place, a duration, an object, an event or one of two
    /// alternatives, this gives `None` and the action is skipped. Any other counts as absent.
    fn argument(&mut self, parameter: &Parameter, params: Object<'_>) -> Option<Argument> {
        let Parameter { key, kind, is_required, .. } = *parameter;
        let member = if is_required { self.required(params, key) } else { params.given_member(key) };
        let argument = match (kind, member) {
            (ParameterKind::Flag, _) => Some(Argument::Flag(self.flag(params, key))),
            (ParameterKind::Visual, _) => {
                Some(Argument::Visual(member.and_then(|member| self.visual(member)).unwrap_or_default()))
            }
            (ParameterKind::Seconds { default }, None) => default.and_then(time::ticks).map(Argument::Ticks),
            (_, None) => None,
            (ParameterKind::Seconds { .. }, Some(member))
                if parameter.may_be_auto && member.value.as_str().is_some_and(|text| spells(text, AUTO)) =>
            {
                time::ticks(reading_time(params.text("text").unwrap_or_default())).map(Argument::Ticks)
            }
            (ParameterKind::Seconds { .. }, Some(member)) => Some(Argument::Ticks(self.duration(member)?)),
            (ParameterKind::Place, Some(member)) => Some(Argument::Place(self.point(member)?)),
            (ParameterKind::Share, Some(member)) => self.number_in(member, 0.0..=1.0).map(Argument::Number),
            (ParameterKind::Text | ParameterKind::Anchor(_), Some(member)) => {
                self.text(member).map(|text| Argument::Text(text.into()))
            }
            (ParameterKind::Word(words), Some(member)) if parameter.is_alternative => {
                Some(Argument::Word(self.one_of(words, member)?))
            }
            (ParameterKind::Word(words), Some(member)) => self.one_of(words, member).map(Argument::Word),
            (ParameterKind::Object(roles), Some(member)) => {
                let index = self.reference(member, roles)?;
                Some(Argument::Object(ObjectRef { index, id: self.objects[index].id.clone() }))
            }
            (ParameterKind::Clip, Some(member)) => self.clip(member).map(Argument::Clip),
            (ParameterKind::Audio, Some(member)) => self.audio_file(member).map(Argument::Audio),
            (ParameterKind::Trigger, Some(member)) => {
                let event = self.object(member.value, "event")?;
                self.trigger(event).map(Argument::Trigger)
            }
        };
        Some(argument.unwrap_or(Argument::Absent))
    }

    /// A built-in clip's name, or the path of a file.
    fn clip(&mut self, member: Member<'_>) -> Option<ClipRef> {
        let name = self.text(member)?;
        if let Some(bundled) = BundledClip::parse(name) {
            return Some(ClipRef::new(name, Some(bundled.clip()), None));
        }
        if !is_path(name) {
            let remedy = format!("{}, or give the path of a .clip file", BundledClip::advice(name));
            return self.unknown(member, remedy);
        }
        match self.assets.as_mut()?.clip(name) {
            Ok(found) => {
                let assets = self.assets.take()?;
                self.report_faults(member, || assets.faults(name));
                self.assets = Some(assets);
                Some(found)
            }
            Err(cause) => {
                let problem = format!("this clip can't be played: {cause}");
                self.report_unusable_file(&lints::MISSING_CLIP, member, problem);
                Some(ClipRef::new(name, None, None))
            }
        }
    }

    fn duration(&mut self, member: Member<'_>) -> Option<u32> {
        member.value.as_f64().and_then(time::ticks).or_else(|| {
            let problem = format!("{} is {}, so this action is skipped", member.key, member.value.quoted());
            self.report(lints::INVALID_DURATION.at(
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
            Some(Ok(None)) if !self.objects[equip.prop.index].can_be_cradled() => {
                "it has no grip, and is too heavy or too large to lift in both arms".into()
            }
            Some(Err(refusal)) => refusal.to_string(),
            _ if self.objects[equip.prop.index].fixing().is_fixed => "it is fixed".into(),
            _ if self.mounted.binary_search(&equip.prop.index).is_ok() => {
                "it is mounted on another prop".into()
            }
            _ => return,
        };
        self.findings.push(lints::UNHOLDABLE_PROP.at(
            id.span(),
            format!("\"{}\" can't be held: {cause}", excerpt(&equip.prop.id)),
            "choose another prop, hand or grip, or give the prop a grip",
        ));
    }
}
