//! The rule editor. It works on the rule's own JSON, so keys that it doesn't show are kept.

use serde_json::{Value, json};

use super::StageScreen;
use super::actions::Destination;
use super::direct::{Panel, Pick};
use crate::document::words::Keyword;
use crate::editor::stage::StageEditor;
use crate::editor::{Outcome, Refused, refuse};
use crate::geometry::Vec2;
use crate::render::waypoints;
use crate::scene::edits::{Op, RuleName};
use crate::scene::{ActionKind, ObjectRole, TriggerKind};
use crate::tui::dialog::{Form, Menu};
use crate::tui::layer::Context;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Move(isize),
    /// The selected row, or this one.
    Change(Option<usize>),
    Clear,
    AddAction,
    Commit,
}

/// What an object is being picked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    Source,
    Target,
    Actor,
}

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Name,
    Trigger,
    Source,
    /// Whatever narrows this kind of trigger, by its key.
    Filter(&'static str),
    Once,
    Action(usize),
    AddAction,
    Done,
}

pub(super) struct RuleDraft {
    /// The rule that this will replace.
    replaces: Option<RuleName>,
    rule: Value,
    pub row: usize,
}

fn trigger_label(kind: TriggerKind) -> (char, &'static str) {
    match kind {
        TriggerKind::Arrived => ('a', "arrives"),
        TriggerKind::ActionFinished => ('f', "finishes an action"),
        TriggerKind::SpeechFinished => ('s', "finishes speaking"),
        TriggerKind::EnteredArea => ('e', "enters an area"),
        TriggerKind::Collided => ('c', "collides"),
        TriggerKind::EmitterHit => ('b', "hits with a beam"),
        TriggerKind::Impact => ('i', "hits with a blow"),
    }
}

/// Sets a member of an object, or removes it for `None`.
fn set(object: &mut Value, key: &str, value: Option<Value>) {
    if let Some(members) = object.as_object_mut() {
        match value {
            Some(value) => members.insert(key.into(), value),
            None => members.shift_remove(key),
        };
    }
}

impl RuleDraft {
    /// A rule for when the selected figure arrives, anywhere or at one waypoint.
    pub fn new(editor: &StageEditor, waypoint: Option<Vec2>) -> Self {
        let id = editor.free_rule_id();
        let mut trigger = json!({"type": TriggerKind::Arrived});
        set(
            &mut trigger,
            "source_id",
            editor.selected_actor().and(editor.selected_object()).map(|object| json!(*object.id)),
        );
        set(&mut trigger, "position", waypoint.map(Vec2::to_json));
        Self { replaces: None, rule: json!({"id": id, "trigger": trigger, "actions": []}), row: 1 }
    }

    /// A rule that is too broken to show gets empty parts to start from.
    pub fn of(name: RuleName, rule: Value) -> Self {
        let mut rule = if rule.is_object() { rule } else { json!({}) };
        if !rule["trigger"].is_object() {
            rule["trigger"] = json!({});
        }
        if !rule["actions"].is_array() {
            rule["actions"] = json!([]);
        }
        Self { replaces: Some(name), rule, row: 1 }
    }

    /// The edit that puts it in the scene.
    pub fn op(&self, editor: &StageEditor) -> Outcome<Op> {
        let rule = editor.run().scene().rule_from(&self.rule).map_err(Refused)?;
        Ok(match &self.replaces {
            Some(name) => Op::ReplaceRule(name.clone(), rule),
            None => Op::AddRule(rule),
        })
    }

    fn kind(&self) -> Option<TriggerKind> {
        self.rule["trigger"]["type"].as_str().and_then(TriggerKind::parse)
    }

    fn actions(&self) -> &[Value] {
        self.rule["actions"].as_array().map_or(&[], Vec::as_slice)
    }

    fn rows(&self) -> Vec<Row> {
        let filter = self.kind().into_iter().flat_map(TriggerKind::filter_key).map(|key| Row::Filter(key));
        let head = [Row::Name, Row::Trigger, Row::Source].into_iter().chain(filter).chain([Row::Once]);
        head.chain((0..self.actions().len()).map(Row::Action)).chain([Row::AddAction, Row::Done]).collect()
    }

    /// Each row's label and value.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let text = |value: &Value, none: &str| match value {
            Value::Null => none.to_owned(),
            Value::String(text) => text.clone(),
            Value::Object(_) => {
                format!("({}, {})", value["x"].as_f64().unwrap_or(0.0), value["y"].as_f64().unwrap_or(0.0))
            }
            other => other.to_string(),
        };
        let trigger = &self.rule["trigger"];
        let line = |row| match row {
            Row::Name => ("Name", text(&self.rule["id"], "")),
            Row::Trigger => ("When", self.kind().map_or("(choose)", |kind| trigger_label(kind).1).into()),
            Row::Source => ("Who", text(&trigger["source_id"], "anyone")),
            Row::Filter(key) => {
                (if key == "position" { "Where" } else { "Which" }, text(&trigger[key], "any"))
            }
            Row::Once => ("Fires", if self.rule["once"] == true { "once" } else { "every time" }.into()),
            Row::Action(index) => {
                let action = &self.actions()[index];
                let detail = ["text", "target", "prop_id", "duration"]
                    .map(|key| &action["params"][key])
                    .into_iter()
                    .find(|value| !value.is_null());
                (
                    "Then",
                    format!(
                        "{} {} {}",
                        text(&action["target_id"], "?"),
                        text(&action["type"], "?"),
                        detail.map_or(String::new(), |value| text(value, ""))
                    ),
                )
            }
            Row::AddAction => ("", "+ Add an action".into()),
            Row::Done => ("", "✓ Done".into()),
        };
        self.rows().into_iter().map(line).collect()
    }

    /// Takes an action in a queue's form, with its parameters beside its type.
    pub fn put_action(&mut self, replacing: Option<usize>, actor: &str, action: &Value) {
        let mut params = action.as_object().cloned().unwrap_or_default();
        let mut entry = json!({"type": params.shift_remove("type"), "target_id": actor});
        set(
            &mut entry,
            "metadata",
            replacing.and_then(|index| self.actions().get(index)?.get("metadata").cloned()),
        );
        set(&mut entry, "params", (!params.is_empty()).then(|| params.into()));
        let Some(actions) = self.rule["actions"].as_array_mut() else { return };
        match replacing.and_then(|index| actions.get_mut(index)) {
            Some(old) => *old = entry,
            None => {
                actions.push(entry);
                self.row = self.rows().len() - 1;
            }
        }
    }

    /// One of its actions in a queue's form.
    fn flat_action(&self, index: usize) -> Value {
        let entry = &self.actions()[index];
        let members = [entry, &entry["params"]].into_iter().filter_map(Value::as_object).flatten();
        members
            .filter(|(key, _)| !["target_id", "params", "metadata"].contains(&key.as_str()))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }
}

impl StageScreen {
    fn set_trigger(&mut self, key: &str, value: Option<Value>) -> Outcome {
        self.draft.iter_mut().for_each(|draft| set(&mut draft.rule["trigger"], key, value.clone()));
        Ok(())
    }

    pub(super) fn picked_for_draft(
        &mut self,
        slot: Slot,
        object: usize,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let id = Some(json!(*self.editor.scene().objects()[object].id));
        match slot {
            Slot::Source => self.set_trigger("source_id", id),
            Slot::Target => self.set_trigger("target_id", id),
            Slot::Actor => self.choose_action(Destination::Rule { actor: object, replacing: None }, cx),
        }
    }

    fn pick_object(&mut self, roles: &'static [ObjectRole], slot: Slot) -> Outcome {
        self.require_object(roles)?;
        self.begin_pick(Pick::Object { roles, slot });
        Ok(())
    }

    fn set_kind(&mut self, kind: TriggerKind) -> Outcome {
        let Some(draft) = self.draft.as_mut().filter(|draft| draft.kind() != Some(kind)) else {
            return Ok(());
        };
        let scene = self.editor.scene();
        let source = draft.rule["trigger"]["source_id"].as_str().and_then(|id| scene.find(id));
        let unfit = source.is_some_and(|index| !kind.roles()[0].contains(&scene.objects()[index].role()));
        for key in ["position", "action_type", "target_id"].into_iter().chain(unfit.then_some("source_id")) {
            set(&mut draft.rule["trigger"], key, None);
        }
        self.set_trigger("type", Some(json!(kind)))
    }

    fn filter_menu(&self, key: &'static str, draft: &RuleDraft) -> Menu<Self> {
        let run = self.editor.run();
        let source = draft.rule["trigger"]["source_id"].as_str().and_then(|id| run.scene().find(id));
        let walkers =
            run.actors().iter().filter(|actor| source.is_none_or(|source| source == actor.object()));
        let places = walkers.flat_map(|actor| waypoints(run, actor)).filter(|waypoint| waypoint.is_walk).map(
            |waypoint| {
                (
                    format!("Waypoint {} at ({}, {})", waypoint.index, waypoint.at.x, waypoint.at.y),
                    waypoint.at.to_json(),
                )
            },
        );
        let choices: Vec<_> = if key == "position" {
            places.collect()
        } else {
            ActionKind::ALL.iter().map(|kind| (kind.label().to_owned(), json!(kind))).collect()
        };
        let menu = Menu::new("Only for", "")
            .item('a', "Any", move |screen: &mut Self, _| screen.set_trigger(key, None));
        choices.into_iter().fold(menu, |menu, (label, value)| {
            menu.row(String::new(), label, move |screen: &mut Self, _| {
                screen.set_trigger(key, Some(value.clone()))
            })
        })
    }

    /// Puts the rule that is being written, if there is one, in the scene, and then calls `then`.
    pub(super) fn commit_draft(
        &mut self,
        cx: &mut Context<'_, Self>,
        then: impl Fn(&mut Self, &mut Context<'_, Self>) -> Outcome + 'static,
    ) -> Outcome {
        let Some(draft) = &self.draft else { return then(self, cx) };
        let id = draft.rule["id"].clone();
        self.edit_run(draft.op(&self.editor)?, cx, move |screen, cx| {
            screen.row = screen.editor.run().rules().iter().position(|rule| id == *rule.id).unwrap_or(0);
            (screen.draft, screen.pick, screen.panel) = (None, None, Panel::Rules);
            then(screen, cx)
        })
    }

    pub(super) fn edit_draft(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(draft) = &mut self.draft else { return Ok(()) };
        let rows = draft.rows();
        draft.row = match command {
            Command::Move(by) => draft.row.saturating_add_signed(by),
            Command::Change(row) => row.unwrap_or(draft.row),
            _ => draft.row,
        }
        .min(rows.len() - 1);
        let [sources, targets] = draft.kind().map_or([&[][..]; 2], TriggerKind::roles);
        self.pick = None;
        match (command, rows[draft.row]) {
            (Command::Move(_), _) => Ok(()),
            (Command::AddAction, _) | (Command::Change(_), Row::AddAction) => {
                match self.editor.run().actors() {
                    [only] => self.picked_for_draft(Slot::Actor, only.object(), cx),
                    _ => self.pick_object(&[ObjectRole::Stickman], Slot::Actor),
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
            (_, Row::Name) => {
                let rename = Form::new("Rule name", |screen: &mut Self, _, answers| {
                    match (answers.text(0).trim(), &mut screen.draft) {
                        ("", _) | (_, None) => refuse("type a name"),
                        (name, Some(draft)) => {
                            draft.rule["id"] = json!(name);
                            Ok(())
                        }
                    }
                });
                cx.ask(rename.text("Name", draft.rule["id"].as_str().unwrap_or_default()))
            }
            (_, Row::Trigger) => {
                cx.ask(TriggerKind::ALL.iter().fold(Menu::new("When someone…", ""), |menu, &kind| {
                    menu.item(trigger_label(kind).0, trigger_label(kind).1, move |screen: &mut Self, _| {
                        screen.set_kind(kind)
                    })
                }))
            }
            (_, Row::Source) => self.pick_object(sources, Slot::Source),
            (_, Row::Filter("target_id")) => self.pick_object(targets, Slot::Target),
            (_, Row::Filter(key)) => {
                self.draft.as_ref().map_or(Ok(()), |draft| cx.ask(self.filter_menu(key, draft)))
            }
            (_, Row::Action(index)) => {
                let (action, actor) = (
                    draft.flat_action(index),
                    draft.actions()[index]["target_id"].as_str().and_then(|id| self.editor.scene().find(id)),
                );
                let Some(actor) = actor else {
                    return refuse("this action's figure is not in the scene; remove it with x");
                };
                self.fill_in(action, Destination::Rule { actor, replacing: Some(index) }, cx)
            }
        }
    }
}
