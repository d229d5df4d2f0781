//! Direct mode: changing a figure's queue and the rules.

use super::activity::{Activity, Destination, Drag, Pick};
use super::command::{DirectCommand as Command, Panel};
use super::draft::RuleDraft;
use super::state::StageScreen;
use crate::base::geometry::Vec2;
use crate::base::words::counted;
use crate::editor::stage::Mode;
use crate::editor::{Outcome, refuse};
use crate::model::scene::edits::{Op, QueueOp, RuleName};
use crate::model::scene::{EntityId, RuleEntry, TriggerKind};
use crate::sim::QueueEntry;
use crate::tui::context::Context;
use crate::tui::dialog::Menu;

/// Whether a rule is set off by a figure's arriving at a place.
fn fires_on_arrival(entry: &RuleEntry, actor: EntityId, place: Vec2) -> bool {
    let Some(rule) = &entry.rule else { return false };
    let trigger = &rule.trigger;
    trigger.kind == TriggerKind::Arrived
        && trigger.source.is_none_or(|source| source == actor)
        && trigger.covers(place)
}

impl StageScreen {
    pub(super) fn row_count(&self) -> usize {
        match self.panel {
            Panel::Queue => self.editor.selected_actor().map_or(0, |actor| actor.queue.entries().len()),
            Panel::Rules => self.editor.run().rules().len(),
        }
    }

    fn actor(&self) -> Outcome<EntityId> {
        match self.editor.selected_actor() {
            Some(actor) => Ok(actor.object()),
            None if self.editor.run().actors().is_empty() => {
                refuse("there is no stickman yet; add one in Edit")
            }
            None => refuse("select a stickman first, with Tab or a click"),
        }
    }

    fn entry(&self) -> Outcome<(EntityId, QueueEntry)> {
        let actor = self.actor()?;
        let entry = self.editor.selected_actor().and_then(|actor| actor.queue.entries().get(self.row));
        match entry {
            Some(entry) => Ok((actor, entry.clone())),
            None => refuse("the queue is empty; a adds an action"),
        }
    }

    /// The menu of the selected action, from its row or its waypoint. Each choice is checked when it is made.
    fn action_menu(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let (actor, entry) = self.entry()?;
        let on_it = move |command| {
            move |screen: &mut Self, cx: &mut Context<'_, Self>| {
                screen.select_action(actor, screen.editor.place_of(actor, entry.id)?);
                screen.direct_command(command, cx)
            }
        };
        let mut menu = Menu::new(format!("{} ({})", entry.step, self.editor.run().status(&entry)), "");
        if entry.status.is_consumed() {
            menu = menu.item('w', "Rewind here and edit", on_it(Command::Rewind));
        } else {
            let choices = [
                ('e', "Edit", Command::Edit),
                ('c', "Change to another kind", Command::Replace),
                ('i', "Insert before", Command::Insert { after: false }),
                ('I', "Insert after", Command::Insert { after: true }),
                ('t', "Start no earlier than…", Command::StartTime),
                ('K', "Move up", Command::Reorder(-1)),
                ('J', "Move down", Command::Reorder(1)),
            ];
            for (key, label, command) in choices {
                menu = menu.item(key, label, on_it(command));
            }
        }
        menu = menu.item('x', "Delete", on_it(Command::Delete));
        let Some(target) = entry.step.action.waypoint() else { return cx.ask(menu) };
        for (row, entry) in self.editor.run().rules().iter().enumerate() {
            if fires_on_arrival(entry, actor, target) {
                menu = menu.row("→".into(), format!("Rule {}", entry.id), move |screen: &mut Self, cx| {
                    screen.panel = Panel::Rules;
                    screen.row = row;
                    screen.direct_command(Command::Edit, cx)
                });
            }
        }
        cx.ask(menu.item('r', "New rule for arriving here", move |screen: &mut Self, _| {
            screen.activity = Activity::Drafting(RuleDraft::new(&screen.editor, Some(target)));
            Ok(())
        }))
    }

    pub(super) fn direct_command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let last = self.row_count().saturating_sub(1);
        self.row = self.row.min(last);
        match command {
            Command::Show(panel) => {
                self.panel = panel;
                self.row = 0;
            }
            Command::Move(by) => self.row = self.row.saturating_add_signed(by).min(last),
            Command::Press(row) => {
                self.begin_drag(Drag::Row { from: row, to: row, was_selected: row == self.row });
                self.row = row.min(last);
            }
            Command::Pick => self.finish_pick(cx)?,
            Command::CycleTarget(by) => {
                let roles = self.activity.pick().map_or(&[][..], Pick::roles);
                self.point_at(self.editor.next_target(self.editor.selected, by, roles));
            }
            _ if self.editor.mode() == Mode::Play => refuse("pause first, with Space")?,
            _ if self.panel == Panel::Rules => self.direct_rules(command, cx)?,
            _ => self.direct_queue(command, cx)?,
        }
        Ok(())
    }

    /// Goes back to where an action was about to begin, which makes it one that can be changed.
    fn rewind_and_edit(
        &mut self,
        actor: EntityId,
        entry: &QueueEntry,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        if entry.status.is_consumed() {
            let Some(bar) = self.editor.timeline.forecast.bar_of(actor, entry.id) else {
                return refuse("its start is not known yet; go back with ← or Home");
            };
            self.editor.seek(bar.ticks.start);
            self.row = self.editor.place_of(actor, entry.id)?;
        }
        self.direct_queue(Command::Edit, cx)
    }

    fn direct_rules(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let run = self.editor.run();
        let name = || RuleName::of(run.rules(), self.row);
        match (command, run.rules().get(self.row)) {
            (Command::Add, _) => self.activity = Activity::Drafting(RuleDraft::new(&self.editor, None)),
            (_, None) => refuse("there are no rules yet; a adds one")?,
            (Command::Delete, Some(rule)) => {
                let message = format!("Deleted the rule {}", rule.id);
                self.edit_run(Op::RemoveRule(name()), cx, move |_, cx| cx.say(&message))?;
            }
            (_, Some(rule)) => {
                self.activity = Activity::Drafting(RuleDraft::of(
                    &self.editor,
                    name(),
                    run.scene().written(None, &rule.source),
                ))
            }
        }
        Ok(())
    }

    fn ask_to_clear(&self, actor: EntityId, cx: &mut Context<'_, Self>) -> Outcome {
        let count = counted(self.row_count(), "action");
        let question = format!("This deletes {count}, and stops what the figure is doing.");
        let clear = move |screen: &mut Self, cx: &mut Context<'_, Self>| {
            screen.edit_run(Op::Queue { actor, op: QueueOp::Clear }, cx, |_, _| Ok(()))
        };
        cx.ask(Menu::new("Clear All?", question).item('x', "Clear All", clear).cancel())
    }

    fn direct_queue(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        if command == Command::Add {
            return self.choose_action(Destination::Append { actor: self.actor()? }, cx);
        }
        if let (Command::Clear, Some(actor)) = (command, self.editor.selected_actor()) {
            return self.ask_to_clear(actor.object(), cx);
        }
        let (actor, entry) = self.entry()?;
        let index = self.row;
        let replace = Destination::Replace { actor, id: entry.id };
        let scene = self.editor.run().scene().clone();
        let written = || scene.written(Some(&scene.objects()[actor]), &entry.step.source);
        let status = entry.status;
        match command {
            Command::Rewind => self.rewind_and_edit(actor, &entry, cx),
            Command::Insert { .. } | Command::Edit | Command::Replace | Command::StartTime
                if status.is_consumed() =>
            {
                refuse(format!("action {index} is already {status}; w rewinds to it and edits it"))
            }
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
                let message = format!("Deleted {} from {}", entry.step, scene.objects()[actor].id);
                self.edit_run(Op::Queue { actor, op: QueueOp::Remove(index) }, cx, move |_, cx| {
                    cx.say(&message)
                })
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
