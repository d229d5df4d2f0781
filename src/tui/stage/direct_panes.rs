//! The pane of Direct and Play: a figure's queue, the rules, or the rule that is being written.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::Borders;

use super::activity::{Activity, Drag};
use super::command::{Command, DirectCommand, DraftCommand, Panel};
use super::draft::RuleDraft;
use super::state::StageScreen;
use crate::base::words::Keyword;
use crate::editor::stage::Mode;
use crate::model::scene::edits::Op;
use crate::model::scene::time::timestamp;
use crate::sim::{Actor, Status};
use crate::tui::look::{Look, bold_if};
use crate::tui::panels::{self, Item, ListState};
use crate::tui::surface::{Focus, Surface, row, title_row};

impl StageScreen {
    pub(super) fn draw_panel(&self, area: Rect, sides: Borders, surface: &mut Surface<'_, Command>) {
        if let Some(draft) = self.activity.draft() {
            let inner = surface.bordered(area, sides, "Rule", Focus::Active);
            return draw_draft(draft, inner, surface);
        }
        let inner = surface.bordered(area, sides, "", Focus::Inactive);
        let mut title = title_row(area, inner);
        panels::tabs(surface, &mut title, Panel::ALL, self.panel, |panel| {
            Command::Direct(DirectCommand::Show(panel))
        });
        // In a compact pane, the hints are the buttons.
        let button_rows = u16::from(!self.layout.is_compact);
        let [body, buttons] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(button_rows)]).areas(inner);
        self.draw_buttons(buttons, surface);
        match self.panel {
            Panel::Queue => self.draw_queue(body, title, surface),
            Panel::Rules => self.draw_rules(body, surface),
        }
    }

    fn draw_buttons(&self, mut line: Rect, surface: &mut Surface<'_, Command>) {
        use DirectCommand::{Add, Clear, Delete, Edit};
        let style = if self.editor.mode() == Mode::Play { surface.look.muted } else { surface.look.accent };
        for (label, command) in [("Add", Add), ("Edit", Edit), ("Delete", Delete), ("Clear", Clear)] {
            if command != Clear || self.panel == Panel::Queue {
                surface.button(&mut line, &format!(" {label}"), style, Command::Direct(command));
            }
        }
    }

    fn draw_queue(&self, area: Rect, mut title: Rect, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let run = self.editor.run();
        let Some(actor) = self.directed_figure().and_then(|object| run.actor(object)) else {
            let text = if run.actors().is_empty() {
                "There is no stickman yet. Add one in Edit."
            } else {
                "Click a stickman, or press Tab, to see its queue."
            };
            surface.paragraph(area, text, look.muted);
            return;
        };
        let name = format!(" {} ", run.entities()[actor.object()].id);
        surface.button(&mut title, &name, look.text.bold(), Command::Cycle(1));

        let from_rules = actor.reactive().map(|action| format!("» rule: {action}"));
        let later = self.editor.timeline.player.upcoming().filter_map(|edit| match &edit.op {
            Op::Queue { actor: edited, op } if *edited == actor.object() => {
                Some(format!("◆ {} {op}", timestamp(edit.tick)))
            }
            _ => None,
        });
        let notes: Vec<_> = from_rules.chain(later).take(usize::from(area.height / 3)).collect();
        let [rows, below] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(notes.len() as u16)]).areas(area);
        for (index, note) in notes.iter().enumerate() {
            surface.text(row(below, index), note, look.warning);
        }
        let Some(last) = actor.queue.entries().len().checked_sub(1) else {
            surface.paragraph(rows, "Nothing to do yet. Press a to add an action.", look.muted);
            return;
        };
        let state = ListState {
            count: last + 1,
            selected: Some(self.row.min(last)),
            focus: Focus::active_if(self.is_in(Mode::Direct)),
        };
        panels::list(surface, rows, state, |index| {
            (self.queue_item(actor, index, &look), Command::Direct(DirectCommand::Press(index)))
        });
    }

    fn queue_item(&self, actor: &Actor, index: usize, look: &Look) -> Item {
        let entry = &actor.queue.entries()[index];
        let status = self.editor.run().status(entry);
        let trouble = entry.ending.filter(|ending| ending.reason().is_some());
        let bar = self.editor.timeline.forecast.bar_of(actor.object(), entry.id);
        let will_fail = !status.is_consumed() && bar.is_some_and(|bar| bar.trouble.is_some());
        let is_drop_target = match self.activity {
            Activity::Dragging(Drag::Row { from, to, .. }) => to == index && from != to,
            _ => false,
        };
        let (sign, sign_style) = match status {
            _ if is_drop_target => ("→", look.accent),
            Status::Completed if trouble.is_some() => ("!", look.error),
            Status::Completed => ("✓", look.muted),
            Status::Interrupted => ("✗", look.muted),
            Status::Active => ("►", look.accent),
            _ if will_fail => ("!", look.error),
            Status::Pending | Status::NotStarted => ("·", look.text),
        };
        let note = match trouble {
            Some(ending) => ending.outcome().name(),
            None if will_fail => "will fail",
            None if status == Status::NotStarted => "",
            None => status.name(),
        };
        let item = Item::new(sign, sign_style, format!("{index} {}", entry.step), note);
        Item { style: status.is_consumed().then_some(look.muted), ..item }
    }

    fn draw_rules(&self, area: Rect, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let rules = self.editor.run().rules();
        let Some(last) = rules.len().checked_sub(1) else {
            let text = "A rule makes stickmen act when something happens. Press a to add one.";
            surface.paragraph(area, text, look.muted);
            return;
        };
        let style = Some(bold_if(surface.env.theme.fonts.flags.rule_label_bold, look.text));
        let state = ListState {
            count: last + 1,
            selected: Some(self.row.min(last)),
            focus: Focus::active_if(self.is_in(Mode::Direct)),
        };
        panels::list(surface, area, state, |index| {
            let item = match &rules[index].rule {
                Some(rule) => Item::new("»", look.warning, &rules[index].id, rule.trigger.kind),
                None => Item::new("✗", look.error, &rules[index].id, "skipped"),
            };
            (Item { style, ..item }, Command::Direct(DirectCommand::Press(index)))
        });
    }
}

fn draw_draft(draft: &RuleDraft, area: Rect, surface: &mut Surface<'_, Command>) {
    let look = surface.look;
    let lines = draft.lines();
    let state = ListState {
        count: lines.len(),
        selected: Some(draft.row.min(lines.len() - 1)),
        focus: Focus::Active,
    };
    panels::list(surface, area, state, |index| {
        let (label, value) = &lines[index];
        let item = Item::new(format!("{label:5}"), look.muted, value, "");
        (item, Command::Draft(DraftCommand::Change(Some(index))))
    });
}
