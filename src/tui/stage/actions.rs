//! Making an action: choosing its kind, filling it in, and delivering it to a queue or a rule.

use std::path::Path;

use serde_json::{Value, json};

use super::action_form::{ActionForm, is_picked};
use super::activity::{Destination, Pick};
use super::draft::set;
use super::labels::action_line;
use super::state::StageScreen;
use crate::base::kind::FileKind;
use crate::base::words::{Keyword, counted};
use crate::editor::stage::Plan;
use crate::editor::{Outcome, Refused, refuse};
use crate::json::Document;
use crate::model::clip::BundledClip;
use crate::model::scene::edits::{Op, QueueOp};
use crate::model::scene::{ActionKind, Pace, ParameterKind, time};
use crate::project::{self, Configs};
use crate::tui::context::Context;
use crate::tui::dialog::{Form, Menu};

/// Later edits that a question about dropping them lists.
const MAX_LISTED_CONFLICTS: usize = 5;

/// One of the ways that an action can be given, by the key that it then has.
struct ActionVariant {
    shortcut: char,
    label: &'static str,
    key: Option<&'static str>,
}

fn variants_of(kind: ActionKind) -> &'static [ActionVariant] {
    const PLACE: ActionVariant = ActionVariant { shortcut: 'p', label: "A place", key: Some("target") };
    const OBJECT: ActionVariant = ActionVariant { shortcut: 'o', label: "An object", key: Some("object_id") };
    const DIRECTION: ActionVariant =
        ActionVariant { shortcut: 'd', label: "A direction", key: Some("facing") };
    const ON_THE_SPOT: ActionVariant = ActionVariant { shortcut: 's', label: "On the spot", key: None };
    match kind {
        ActionKind::GoTo => &[PLACE, OBJECT],
        ActionKind::Jump => &[PLACE, ON_THE_SPOT],
        ActionKind::Face => &[DIRECTION, OBJECT],
        _ => &[],
    }
}

/// A throw or an aim is for a place, unless its own line of the menu is chosen.
fn blank(kind: ActionKind) -> Value {
    match kind {
        ActionKind::Throw | ActionKind::Aim => json!({"type": kind, "target": ""}),
        _ => json!({"type": kind}),
    }
}

fn kind_of(action: &Value) -> Option<ActionKind> {
    action["type"].as_str().and_then(ActionKind::parse)
}

/// The action with the key of one variant, and without those of the others.
fn as_variant(mut action: Value, chosen: &ActionVariant, all: &[ActionVariant]) -> Value {
    for key in all.iter().filter_map(|variant| variant.key) {
        if Some(key) != chosen.key {
            set(&mut action, key, None);
        }
    }
    if let Some(key) = chosen.key
        && action[key].is_null()
    {
        action[key] = json!("");
    }
    action
}

impl StageScreen {
    /// Why an action can't go there, if it can't. Asking first spares filling in a form for nothing.
    pub(super) fn check_destination(&self, destination: Destination) -> Outcome {
        let queue = |actor| self.editor.run().actor(actor).map(|actor| &actor.queue);
        match destination {
            Destination::Insert { actor, beside, after } => {
                let place = self.editor.place_of(actor, beside)? + usize::from(after);
                queue(actor).map(|queue| queue.may_insert(place)).transpose()?;
            }
            Destination::Replace { actor, id } => {
                let place = self.editor.place_of(actor, id)?;
                queue(actor).map(|queue| queue.may_replace(place)).transpose()?;
            }
            Destination::Append { .. } | Destination::Rule { .. } => {}
        }
        Ok(())
    }

    pub(super) fn choose_action(&mut self, destination: Destination, cx: &mut Context<'_, Self>) -> Outcome {
        self.check_destination(destination)?;
        let mut choices: Vec<_> = ActionKind::ALL
            .iter()
            .map(|kind| (action_line(*kind).shortcut, action_line(*kind).label, blank(*kind)))
            .collect();
        choices.push(('W', "Run to", json!({"type": ActionKind::WalkTo, "pace": Pace::Run})));
        choices.push(('G', "Swing it at something", json!({"type": ActionKind::Swing, "object_id": ""})));
        choices.push(('H', "Throw it at something", json!({"type": ActionKind::Throw, "object_id": ""})));
        choices.push(('A', "Aim it at something", json!({"type": ActionKind::Aim, "object_id": ""})));
        let mut menu = Menu::new("Action", "");
        for (shortcut, label, action) in choices {
            menu = menu.item(shortcut, label, move |screen: &mut Self, cx| {
                screen.fill_in(action.clone(), destination, cx)
            });
        }
        cx.ask(menu)
    }

    /// Asks for an action's parameters, starting from the ones that it has. Keys that are not asked
    /// about are kept.
    pub(super) fn fill_in(
        &mut self,
        action: Value,
        destination: Destination,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        self.check_destination(destination)?;
        let Some(kind) = kind_of(&action).filter(|kind| !variants_of(*kind).is_empty()) else {
            return self.fill_in_from(0, action, destination, cx);
        };
        let variants = variants_of(kind);
        let mut menu = Menu::new(action_line(kind).label, "");
        for variant in variants {
            let action = as_variant(action.clone(), variant, variants);
            menu = menu.item(variant.shortcut, variant.label, move |screen: &mut Self, cx| {
                screen.fill_in_from(0, action.clone(), destination, cx)
            });
        }
        cx.ask(menu)
    }

    /// Goes on to the first pick from the parameter at `first`, or else to the form.
    pub(super) fn fill_in_from(
        &mut self,
        first: usize,
        action: Value,
        destination: Destination,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let Some(kind) = kind_of(&action) else {
            return self.choose_action(destination, cx);
        };
        for (index, parameter) in kind.parameters().iter().enumerate().skip(first) {
            if !is_picked(parameter) || (!parameter.is_required && action[parameter.key].is_null()) {
                continue;
            }
            if let ParameterKind::Object(roles) = parameter.kind {
                self.require_object(roles)?;
            }
            self.begin_pick(Pick::Argument { action, parameter, index, destination });
            return Ok(());
        }
        let is_for_rule = matches!(destination, Destination::Rule { .. });
        let clip_files = if kind == ActionKind::Play { self.clip_files() } else { Vec::new() };
        let fields = ActionForm { kind, action, is_for_rule, actor: destination.actor(), clip_files };
        if fields.is_empty() {
            return self.deliver(fields.action, destination, cx);
        }
        let scene = self.editor.scene();
        let asked = fields.clone();
        let form = Form::new(&fields.title(scene), move |screen: &mut Self, cx, answers| {
            screen.deliver(asked.answered(answers)?, destination, cx)
        });
        let form = fields.lay_out(form, scene, &cx.env.theme)?;
        cx.ask(form)
    }

    /// References to the clip files near the scene, other than plain copies of the built-in clips.
    fn clip_files(&self) -> Vec<String> {
        let locator = self.editor.locator();
        let folders = [".", "res://clips"].map(|folder| Path::new(".").join(locator.locate(folder)));
        let found = project::discover(&folders, &[FileKind::Clip], &Configs::default()).assets;
        let is_copy = |path: &Path| {
            let bundled = path.file_stem().and_then(|stem| BundledClip::parse(stem.to_str()?));
            bundled.is_some_and(|it| Document::open(path).is_ok_and(|file| file.text() == it.text()))
        };
        found.iter().filter(|it| !is_copy(&it.path)).map(|it| locator.reference(&it.path)).collect()
    }

    /// Asks for the time before which a queued action doesn't start.
    pub(super) fn ask_start_time(
        &mut self,
        action: Value,
        at: Option<u32>,
        destination: Destination,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        self.check_destination(destination)?;
        let form = Form::new("Start no earlier than", move |screen: &mut Self, cx, answers| {
            let mut action = action.clone();
            match (answers.of("Time").trim(), action.as_object_mut()) {
                ("", Some(members)) => _ = members.shift_remove("at"),
                (text, members) => {
                    let (Some(tick), Some(members)) = (time::parse(text), members) else {
                        return refuse("type seconds or a time like 00:04.25, or nothing for no wait");
                    };
                    members.insert("at".into(), time::short_seconds(tick).into());
                }
            }
            screen.deliver(action, destination, cx)
        });
        cx.ask(form.text("Time", &at.map(time::timestamp).unwrap_or_default()))
    }

    fn deliver(&mut self, action: Value, destination: Destination, cx: &mut Context<'_, Self>) -> Outcome {
        let editor = &self.editor;
        let actor = destination.actor();
        let Some(queue) = editor.run().actor(actor).map(|actor| &actor.queue) else {
            return refuse("that figure is gone");
        };
        let step = || editor.run().scene().step_from(&action).map_err(Refused);
        let (place, op) = match destination {
            Destination::Append { .. } => (queue.entries().len(), QueueOp::Append(step()?)),
            Destination::Insert { beside, after, .. } => {
                let place = editor.place_of(actor, beside)? + usize::from(after);
                (place, QueueOp::Insert(place, step()?))
            }
            Destination::Replace { id, .. } => {
                let place = editor.place_of(actor, id)?;
                (place, QueueOp::Replace(place, step()?))
            }
            Destination::Rule { replacing, .. } => {
                if let Some(draft) = self.activity.draft_mut() {
                    draft.put_action(replacing, &editor.scene().objects()[actor].id, &action);
                }
                return Ok(());
            }
        };
        // Counted from the end, because a `recover` may be put in before it.
        let followers = queue.entries().len() - place - usize::from(matches!(op, QueueOp::Replace(..)));
        self.edit_run(Op::Queue { actor, op }, cx, move |screen, _| {
            screen.editor.selected = Some(actor);
            let count = screen.editor.selected_actor().map_or(0, |actor| actor.queue.entries().len());
            screen.row = count.saturating_sub(followers + 1);
            Ok(())
        })
    }

    /// Edits a queue or a rule, and then calls `then`. If that would drop later edits, it asks first.
    pub(super) fn edit_run(
        &mut self,
        op: Op,
        cx: &mut Context<'_, Self>,
        then: impl Fn(&mut Self, &mut Context<'_, Self>) -> Outcome + 'static,
    ) -> Outcome {
        let plan = self.editor.plan(op)?;
        let question = conflict_question(&plan);
        let make = move |screen: &mut Self, cx: &mut Context<'_, Self>| {
            screen.editor.carry_out(&plan)?;
            then(screen, cx)
        };
        match question {
            None => make(self, cx),
            Some(question) => cx.ask(
                Menu::new("Drop later edits?", question)
                    .item('d', "Drop them, and make this change", make)
                    .cancel(),
            ),
        }
    }
}

fn conflict_question(plan: &Plan) -> Option<String> {
    let count = plan.conflicts.len();
    if count == 0 {
        return None;
    }
    let mut lines = vec![format!("With this change, {} can no longer apply:", counted(count, "later edit"))];
    lines.extend(plan.conflicts.iter().take(MAX_LISTED_CONFLICTS).map(ToString::to_string));
    if count > MAX_LISTED_CONFLICTS {
        lines.push(format!("and {} more", count - MAX_LISTED_CONFLICTS));
    }
    Some(lines.join("\n"))
}
