//! Changing what sets off the rule that is being written: the kind of trigger, and what narrows it.

use serde_json::{Value, json};

use super::draft::{RuleDraft, set};
use super::fields::{Input, field, form};
use super::labels::{MenuLine, action_line, trigger_line};
use super::state::StageScreen;
use crate::base::words::Keyword;
use crate::editor::Outcome;
use crate::film::{Waypoint, waypoints};
use crate::model::scene::{ActionKind, TriggerKind, time};
use crate::tui::context::Context;
use crate::tui::dialog::Menu;

impl StageScreen {
    pub(super) fn set_trigger(&mut self, key: &str, value: Option<Value>) -> Outcome {
        if let Some(draft) = self.activity.draft_mut() {
            set(&mut draft.rule["trigger"], key, value);
        }
        Ok(())
    }

    fn set_kind(&mut self, kind: TriggerKind) -> Outcome {
        let at = (kind == TriggerKind::Time).then(|| self.next_moment());
        let Some(draft) = self.activity.draft_mut().filter(|draft| draft.kind() != Some(kind)) else {
            return Ok(());
        };
        let scene = self.editor.scene();
        let source = draft.rule["trigger"]["source_id"].as_str().and_then(|id| scene.find(id));
        let keeps_source = kind != TriggerKind::JointBroken
            && source.is_some_and(|index| kind.roles().sources.contains(&scene.objects()[index].role()));
        for key in ["position", "action_type", "action_id", "target_id"] {
            set(&mut draft.rule["trigger"], key, None);
        }
        if !keeps_source {
            set(&mut draft.rule["trigger"], "source_id", None);
        }
        set(&mut draft.rule["trigger"], "at", at);
        self.set_trigger("type", Some(json!(kind)))
    }

    /// The places that a rule's source walks to, or that anyone does, each with a label.
    fn walk_targets(&self, draft: &RuleDraft) -> Vec<(String, Value)> {
        let run = self.editor.run();
        let source = draft.rule["trigger"]["source_id"].as_str().and_then(|id| run.scene().find(id));
        let walkers =
            run.actors().iter().filter(|actor| source.is_none_or(|source| source == actor.object()));
        let walks = walkers.flat_map(|actor| waypoints(run, actor)).filter(|waypoint| waypoint.is_walk);
        let choice =
            |Waypoint { index, at, .. }| (format!("Waypoint {index} at ({}, {})", at.x, at.y), at.to_json());
        walks.map(choice).collect()
    }

    pub(super) fn ask_for_filter(&self, key: &'static str, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(draft) = self.activity.draft() else { return Ok(()) };
        let choices = if key == "position" {
            self.walk_targets(draft)
        } else if key == "action_id" {
            self.editor.action_ids().into_iter().map(|id| (id.to_owned(), json!(id))).collect()
        } else {
            ActionKind::ALL.iter().map(|kind| (action_line(*kind).label.to_owned(), json!(kind))).collect()
        };
        let mut menu = Menu::new("Only for", "")
            .item('a', "Any", move |screen: &mut Self, _| screen.set_trigger(key, None));
        for (label, value) in choices {
            menu = menu.row(String::new(), label, move |screen: &mut Self, _| {
                screen.set_trigger(key, Some(value.clone()))
            });
        }
        cx.ask(menu)
    }

    pub(super) fn trigger_menu() -> Menu<Self> {
        let mut menu = Menu::new("When someone…", "");
        for &kind in TriggerKind::ALL {
            let MenuLine { shortcut, label } = trigger_line(kind);
            menu = menu.item(shortcut, label, move |screen: &mut Self, _| screen.set_kind(kind));
        }
        menu
    }

    pub(super) fn ask_for_joint(&self, cx: &mut Context<'_, Self>) -> Outcome {
        let mut menu = Menu::new("Only for", "")
            .item('a', "Any", |screen: &mut Self, _| screen.set_trigger("source_id", None));
        for joint in self.editor.scene().joints() {
            let id = json!(*joint.id);
            menu = menu.row(joint.kind.to_string(), joint.id.to_string(), move |screen, _| {
                screen.set_trigger("source_id", Some(id.clone()))
            });
        }
        cx.ask(menu)
    }

    pub(super) fn ask_for_trigger_time(&self, cx: &mut Context<'_, Self>) -> Outcome {
        let trigger = self.activity.draft().map(|draft| draft.rule["trigger"].clone()).unwrap_or_default();
        cx.ask(form("When", vec![field("Time", "at", Input::Time)], trigger, |screen, changes| {
            changes.into_iter().try_for_each(|(key, value)| screen.set_trigger(key, value))
        }))
    }

    /// The first time that a new rule can go off at.
    fn next_moment(&self) -> Value {
        json!(time::short_seconds(self.editor.run().tick() + 1))
    }
}
