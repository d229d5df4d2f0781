//! Direct mode: the queue and rule panels, waypoint menus, and picking on the stage.

use serde_json::{Value, json};

use super::StageScreen;
use super::actions::Destination;
use super::rule_draft::{RuleDraft, Slot};
use crate::document::words::{Keyword, counted, keywords};
use crate::editor::stage::Mode;
use crate::editor::{Outcome, refuse};
use crate::geometry::vec2;
use crate::prop::Role;
use crate::scene::action::WalkTo;
use crate::scene::edits::{Op, QueueOp, RuleName};
use crate::scene::{Action, Object, ObjectRole, Parameter, ParameterKind, TriggerKind};
use crate::sim::Entry;
use crate::tui::dialog::Menu;
use crate::tui::layer::Context;

keywords! {
    pub(in crate::tui) enum Panel {
        Queue = "Queue",
        Rules = "Rules",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Show(Panel),
    Move(isize),
    /// A second click on a row opens its menu.
    Row(usize),
    Add,
    Insert {
        after: bool,
    },
    Edit,
    Replace,
    StartTime,
    Delete,
    Reorder(isize),
    Clear,
    Pick,
    Hop(isize),
}

/// What the stage is being asked for.
#[derive(Clone)]
pub(super) enum Pick {
    /// A place or an object for an action. `index` is that of the parameter.
    Argument { action: Value, parameter: &'static Parameter, index: usize, destination: Destination },
    /// An object of one of these kinds, for the rule that is being drafted.
    Object { roles: &'static [ObjectRole], slot: Slot },
}

impl Pick {
    pub fn prompt(&self) -> &'static str {
        match self {
            Self::Argument { .. } if !self.is_for_place() => "Pick the prop to take.",
            Self::Argument { action, .. } if action["type"] == "walk_to" => "Pick where to walk to.",
            Self::Argument { .. } => "Pick the target.",
            Self::Object { slot: Slot::Source, .. } => "Pick who sets the rule off.",
            Self::Object { slot: Slot::Target, .. } => "Pick what they meet.",
            Self::Object { slot: Slot::Actor, .. } => "Pick the stickman who acts.",
        }
    }

    fn roles(&self) -> &'static [ObjectRole] {
        match self {
            Self::Argument { parameter: Parameter { kind: ParameterKind::Object(roles), .. }, .. }
            | Self::Object { roles, .. } => roles,
            Self::Argument { .. } => ObjectRole::ALL,
        }
    }

    pub fn is_for_place(&self) -> bool {
        matches!(self, Self::Argument { parameter, .. } if parameter.kind == ParameterKind::Place)
    }
}

impl StageScreen {
    /// The object whose queue is shown. A pick moves the selection, and the queue stays.
    pub(super) fn directed(&self) -> Option<usize> {
        match &self.pick {
            Some(Pick::Argument { destination, .. }) => Some(destination.actor()),
            _ => self.editor.selected,
        }
    }

    pub(super) fn row_count(&self) -> usize {
        match self.panel {
            Panel::Queue => self.editor.selected_actor().map_or(0, |actor| actor.queue.entries().len()),
            Panel::Rules => self.editor.run().rules().len(),
        }
    }

    fn actor(&self) -> Outcome<usize> {
        match self.editor.selected_actor() {
            Some(actor) => Ok(actor.object()),
            None if self.editor.run().actors().is_empty() => {
                refuse("there is no stickman yet; add one in Edit")
            }
            None => refuse("select a stickman first, with Tab or a click"),
        }
    }

    fn entry(&self) -> Outcome<(usize, Entry)> {
        let actor = self.actor()?;
        let entry = self.editor.selected_actor().and_then(|actor| actor.queue.entries().get(self.row));
        entry.map_or_else(
            || refuse("the queue is empty; a adds an action"),
            |entry| Ok((actor, entry.clone())),
        )
    }

    pub(super) fn require_object(&self, roles: &[ObjectRole]) -> Outcome {
        match (self.editor.next_object(None, 1, roles), roles.first()) {
            (Some(_), _) => Ok(()),
            (None, Some(role)) => refuse(format!("the scene has no {role} yet; add one in Edit")),
            (None, None) => refuse("the scene has no such object yet; add one in Edit"),
        }
    }

    /// Starts a pick, with the cursor where the answer is most likely to be.
    pub(super) fn begin_pick(&mut self, pick: Pick) {
        let run = self.editor.run();
        match &pick {
            Pick::Argument { action, parameter, destination, .. } if pick.is_for_place() => {
                let place = &action[parameter.key];
                let written = place["x"].as_f64().zip(place["y"].as_f64()).map(|(x, y)| vec2(x, y));
                let ground = run
                    .actor(destination.actor())
                    .map(|actor| run.ground_below(&actor.body).unwrap_or(actor.body.feet()).snapped(1.0));
                self.cursor = written.filter(|at| at.length() < 2e6).or(ground).unwrap_or(self.cursor);
                self.viewport.reveal(self.cursor);
            }
            Pick::Argument { action, parameter, .. } => {
                let scene = self.editor.scene();
                let has_grip = |object: &Object| {
                    object
                        .prop()
                        .is_some_and(|prop| prop.anchors.iter().any(|anchor| anchor.role == Role::Grip))
                };
                let written = action[parameter.key].as_str().and_then(|id| scene.find(id));
                self.point_at(
                    written.or(scene.objects().iter().position(has_grip)).or(self.editor.next_object(
                        None,
                        1,
                        pick.roles(),
                    )),
                );
            }
            Pick::Object { roles, .. } => {
                let selected = self
                    .editor
                    .selected
                    .filter(|index| roles.contains(&self.editor.scene().objects()[*index].role()));
                self.point_at(selected.or(self.editor.next_object(None, 1, roles)));
            }
        }
        self.pick = Some(pick);
    }

    fn point_at(&mut self, object: Option<usize>) {
        self.editor.selected = object.or(self.editor.selected);
        if let Some(index) = object {
            let run = self.editor.run();
            self.cursor = if self.pick.as_ref().is_some_and(Pick::is_for_place) {
                run.transform(index).origin
            } else {
                run.actor(index).map_or(run.transform(index).origin, |actor| actor.body.pose().hip)
            }
            .snapped(1.0);
            self.viewport.reveal(self.cursor);
        }
    }

    /// The object that a pick would take: the selected one while the cursor is on it, else the frontmost.
    pub(super) fn pointed_object(&self) -> Option<usize> {
        let (roles, run) = (self.pick.as_ref()?.roles(), self.editor.run());
        let stays = |index: &usize| {
            roles.contains(&self.editor.scene().objects()[*index].role())
                && run.transform(*index).origin.snapped(1.0) == self.cursor
        };
        self.editor
            .selected
            .filter(stays)
            .or_else(|| self.editor.object_at(self.cursor, self.viewport.cell().y, roles))
    }

    pub(super) fn finish_pick(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let object = self.pointed_object();
        match (self.pick.take(), object) {
            (Some(Pick::Argument { mut action, parameter, index, destination }), _)
                if parameter.kind == ParameterKind::Place =>
            {
                action[parameter.key] = self.cursor.to_json();
                self.fill_in_from(index + 1, action, destination, cx)
            }
            (Some(Pick::Argument { mut action, parameter, index, destination }), Some(object)) => {
                action[parameter.key] = json!(*self.editor.scene().objects()[object].id);
                self.editor.selected = Some(destination.actor());
                self.fill_in_from(index + 1, action, destination, cx)
            }
            (Some(Pick::Object { slot, .. }), Some(object)) => self.picked_for_draft(slot, object, cx),
            (pick, _) => {
                let kinds: Vec<_> = pick.iter().flat_map(Pick::roles).map(|role| role.name()).collect();
                self.pick = pick;
                refuse(format!("there is no {} here; Tab goes to the next", kinds.join(" or ")))
            }
        }
    }

    /// The menu of the selected action, from its row or its waypoint. Each choice is checked when it is made.
    pub(super) fn action_menu(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let (actor, entry) = self.entry()?;
        let on_it = move |command| {
            move |screen: &mut Self, cx: &mut Context<'_, Self>| {
                (screen.editor.selected, screen.panel, screen.row) =
                    (Some(actor), Panel::Queue, screen.editor.place_of(actor, entry.id)?);
                screen.direct(command, cx)
            }
        };
        let mut menu = Menu::new(format!("{} ({})", entry.step, self.editor.run().status(&entry)), "");
        if !entry.status.is_consumed() {
            let choices = [
                ('e', "Edit", Command::Edit),
                ('c', "Change to another kind", Command::Replace),
                ('i', "Insert before", Command::Insert { after: false }),
            ];
            let more = [
                ('I', "Insert after", Command::Insert { after: true }),
                ('t', "Start no earlier than…", Command::StartTime),
                ('K', "Move up", Command::Reorder(-1)),
                ('J', "Move down", Command::Reorder(1)),
            ];
            menu = choices
                .into_iter()
                .chain(more)
                .fold(menu, |menu, (key, label, command)| menu.item(key, label, on_it(command)));
        }
        menu = menu.item('x', "Delete", on_it(Command::Delete));
        let Action::WalkTo(WalkTo { target }) = *entry.step.action else { return cx.ask(menu) };
        for (row, entry) in self.editor.run().rules().iter().enumerate() {
            let trigger = entry
                .rule
                .as_ref()
                .map(|rule| &rule.trigger)
                .filter(|trigger| trigger.kind == TriggerKind::Arrived);
            if trigger.is_some_and(|trigger| {
                trigger.source.is_none_or(|source| source == actor) && trigger.covers(target)
            }) {
                menu = menu.row("→".into(), format!("Rule {}", entry.id), move |screen: &mut Self, cx| {
                    (screen.panel, screen.row) = (Panel::Rules, row);
                    screen.direct(Command::Edit, cx)
                });
            }
        }
        cx.ask(menu.item('r', "New rule for arriving here", move |screen: &mut Self, _| {
            screen.draft = Some(RuleDraft::new(&screen.editor, Some(target)));
            Ok(())
        }))
    }

    pub(super) fn direct(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let last = self.row_count().saturating_sub(1);
        self.row = self.row.min(last);
        match command {
            Command::Show(panel) => (self.panel, self.row) = (panel, 0),
            Command::Move(by) => self.row = self.row.saturating_add_signed(by).min(last),
            Command::Row(row) if row != self.row => self.row = row.min(last),
            Command::Pick => self.finish_pick(cx)?,
            Command::Hop(by) => self.point_at(self.editor.next_object(
                self.editor.selected,
                by,
                self.pick.as_ref().map_or(&[], Pick::roles),
            )),
            _ if self.editor.mode() == Mode::Play => refuse("pause first, with Space")?,
            _ if self.panel == Panel::Rules => self.direct_rules(command, cx)?,
            _ => self.direct_queue(command, cx)?,
        }
        Ok(())
    }

    fn direct_rules(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let run = self.editor.run();
        let name = || RuleName::of(run.rules(), self.row);
        match (command, run.rules().get(self.row)) {
            (Command::Add, _) => self.draft = Some(RuleDraft::new(&self.editor, None)),
            (_, None) => refuse("there are no rules yet; a adds one")?,
            (Command::Delete, Some(_)) => self.edit_run(Op::RemoveRule(name()), cx, |_, _| Ok(()))?,
            (_, Some(rule)) => {
                self.draft = Some(RuleDraft::of(name(), run.scene().written(None, &rule.source)))
            }
        }
        Ok(())
    }

    fn direct_queue(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        if command == Command::Add {
            return self.choose_action(Destination::Append { actor: self.actor()? }, cx);
        }
        if let (Command::Clear, Some(actor)) = (command, self.editor.selected_actor()) {
            let (object, text) = (
                actor.object(),
                format!(
                    "This deletes {}, and stops what the figure is doing.",
                    counted(self.row_count(), "action")
                ),
            );
            return cx.ask(
                Menu::new("Clear All?", text)
                    .item('x', "Clear All", move |screen: &mut Self, cx| {
                        screen.edit_run(Op::Queue { actor: object, op: QueueOp::Clear }, cx, |_, _| Ok(()))
                    })
                    .cancel(),
            );
        }
        let ((actor, entry), index) = (self.entry()?, self.row);
        let replace = Destination::Replace { actor, id: entry.id };
        let scene = self.editor.run().scene().clone();
        let written = || scene.written(Some(&scene.objects()[actor]), &entry.step.source);
        match command {
            Command::Insert { after } => {
                self.choose_action(Destination::Insert { actor, beside: entry.id, after }, cx)
            }
            Command::Replace => self.choose_action(replace, cx),
            // An action without parameters can only become another.
            Command::Edit if entry.step.action.kind().is_none_or(|kind| kind.keys().is_empty()) => {
                self.choose_action(replace, cx)
            }
            Command::Edit => self.fill_in(written(), replace, cx),
            Command::StartTime => self.ask_start_time(written(), entry.step.at, replace, cx),
            Command::Delete => {
                self.edit_run(Op::Queue { actor, op: QueueOp::Remove(index) }, cx, |_, _| Ok(()))
            }
            Command::Reorder(by) => match index.checked_add_signed(by).filter(|to| *to < self.row_count()) {
                Some(to) => {
                    let op = QueueOp::Move { from: index, to };
                    self.edit_run(Op::Queue { actor, op }, cx, move |screen, _| {
                        screen.row = to;
                        Ok(())
                    })
                }
                None => refuse("it is already at that end of the queue"),
            },
            _ => self.action_menu(cx),
        }
    }
}
