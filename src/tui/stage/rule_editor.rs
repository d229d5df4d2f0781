//! Changing the rule that is being written.

use serde_json::json;

use super::activity::{Activity, Destination, Pick, RulePart};
use super::command::{DraftCommand as Command, Panel};
use super::draft::{Row, set};
use super::state::StageScreen;
use crate::base::words::Keyword;
use crate::editor::{Outcome, refuse};
use crate::model::scene::{EffectKind, EntityId, EventRoles, ObjectRole, TriggerKind};
use crate::tui::context::Context;
use crate::tui::dialog::Form;

impl StageScreen {
    pub(super) fn picked_for_draft(
        &mut self,
        part: RulePart,
        object: EntityId,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let id = Some(json!(*self.editor.scene().objects()[object].id));
        match part {
            RulePart::Source => self.set_trigger("source_id", id),
            RulePart::Target => self.set_trigger("target_id", id),
            RulePart::Actor => self.choose_action(Destination::Rule { actor: object, replacing: None }, cx),
        }
    }

    fn pick_object(&mut self, roles: &'static [ObjectRole], part: RulePart) -> Outcome {
        self.require_object(roles)?;
        self.begin_pick(Pick::Object { roles, part });
        Ok(())
    }

    fn rule_name_form(now: &str) -> Form<Self> {
        let form = Form::new("Rule name", |screen: &mut Self, _, answers| {
            match (answers.of("Name").trim(), screen.activity.draft_mut()) {
                ("", _) | (_, None) => refuse("type a name"),
                (name, Some(draft)) => {
                    draft.rule["id"] = json!(name);
                    Ok(())
                }
            }
        });
        form.text("Name", now)
    }

    /// Puts the rule that is being written, if there is one, in the scene, and then calls `then`.
    pub(super) fn commit_draft(
        &mut self,
        cx: &mut Context<'_, Self>,
        then: impl Fn(&mut Self, &mut Context<'_, Self>) -> Outcome + 'static,
    ) -> Outcome {
        let Some(draft) = self.activity.draft() else { return then(self, cx) };
        let id = draft.rule["id"].clone();
        self.edit_run(draft.op(&self.editor)?, cx, move |screen, cx| {
            screen.row = screen.editor.run().rules().iter().position(|rule| id == *rule.id).unwrap_or(0);
            screen.activity = Activity::Idle;
            screen.panel = Panel::Rules;
            then(screen, cx)
        })
    }

    pub(super) fn draft_command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        self.activity.end_pick();
        let Some(draft) = self.activity.draft_mut() else { return Ok(()) };
        let rows = draft.rows();
        let row = match command {
            Command::Move(by) => draft.row.saturating_add_signed(by),
            Command::Change(Some(row)) => row,
            _ => draft.row,
        };
        draft.row = row.min(rows.len() - 1);
        let EventRoles { sources, targets } = draft.kind().map(TriggerKind::roles).unwrap_or_default();
        match (command, rows[draft.row]) {
            (Command::Move(_), _) => Ok(()),
            (Command::AddEffect, _) | (Command::Change(_), Row::AddEffect) => cx.ask(Self::effect_menu()),
            (Command::AddAction, _) | (Command::Change(_), Row::AddAction) => {
                match self.editor.run().actors() {
                    [] => cx.ask(Self::effect_menu()),
                    [only] => self.picked_for_draft(RulePart::Actor, only.object(), cx),
                    _ => self.pick_object(&[ObjectRole::Stickman], RulePart::Actor),
                }
            }
            (Command::Commit, _) | (Command::Change(_), Row::Done) => self.commit_draft(cx, |_, _| Ok(())),
            (Command::Clear, Row::Source) => self.set_trigger("source_id", None),
            (Command::Clear, Row::Filter(key)) => self.set_trigger(key, None),
            (Command::Clear, Row::Action(index)) => {
                if let Some(actions) = draft.rule["actions"].as_array_mut() {
                    actions.remove(index);
                }
                Ok(())
            }
            (Command::Clear, _) => refuse("this row can't be cleared"),
            (_, Row::Once) => {
                let once = draft.rule["once"] != true;
                set(&mut draft.rule, "once", once.then_some(json!(true)));
                Ok(())
            }
            (_, Row::Name) => cx.ask(Self::rule_name_form(draft.rule["id"].as_str().unwrap_or_default())),
            (_, Row::Trigger) => cx.ask(Self::trigger_menu()),
            (_, Row::Source) if draft.kind() == Some(TriggerKind::JointBroken) => self.ask_for_joint(cx),
            (_, Row::Filter("at")) => self.ask_for_trigger_time(cx),
            (_, Row::Source) => self.pick_object(sources, RulePart::Source),
            (_, Row::Filter("target_id")) => self.pick_object(targets, RulePart::Target),
            (_, Row::Filter(key)) => self.ask_for_filter(key, cx),
            (_, Row::Action(index)) => {
                let action = draft.flat_action(index);
                let actor =
                    draft.actions()[index]["target_id"].as_str().and_then(|id| self.editor.scene().find(id));
                let is_figure = actor.is_some_and(|actor| self.editor.run().actor(actor).is_some());
                if !is_figure && let Some(kind) = action["type"].as_str().and_then(EffectKind::parse) {
                    return self.ask_for_thing(kind, Some(index), cx);
                }
                let Some(actor) = actor else {
                    return refuse("this action's figure is not in the scene; remove it with x");
                };
                self.fill_in(action, Destination::Rule { actor, replacing: Some(index) }, cx)
            }
        }
    }
}
