//! Beside the stage: the palette and inspector in Edit, and otherwise the queue, the rules or a rule.

use ratatui::layout::{Constraint, Layout, Rect};

use super::StageScreen;
use super::build::{self, CARDS};
use super::direct::{self, Panel};
use super::keys::Command;
use super::rule_draft::{self, RuleDraft};
use crate::document::words::Keyword;
use crate::editor::stage::Mode;
use crate::scene::edits::Op;
use crate::scene::time::timestamp;
use crate::scene::{Action, RuleEntry, Scene};
use crate::sim::{Ending, Status};
use crate::tui::panels::{self, Item};
use crate::tui::surface::{Surface, row};

pub(super) fn draw(screen: &StageScreen, area: Rect, surface: &mut Surface<'_, Command>) {
    match (screen.editor.mode(), &screen.draft) {
        (Mode::Edit, _) => {
            let [palette, inspector] =
                Layout::vertical([Constraint::Length(CARDS.len() as u16 + 2), Constraint::Fill(1)])
                    .areas(area);
            draw_palette(screen, palette, surface);
            let inner = surface.frame(
                inspector,
                screen.editor.selected_object().map_or("Inspector", |object| &object.id),
                false,
            );
            match screen.editor.selected {
                Some(_) => panels::inspector(
                    surface,
                    inner,
                    &screen.editor.properties(),
                    screen.field,
                    Command::Inspector,
                ),
                None => {
                    _ = surface.paragraph(
                        inner,
                        "Click an object, or press Tab, to select it.",
                        surface.look.muted,
                    )
                }
            }
        }
        (_, Some(draft)) => draw_draft(draft, area, surface),
        (_, None) => {
            let inner = surface.frame(area, "", false);
            let mut title = Rect { x: inner.x, width: inner.width, ..row(area, 0) };
            panels::tabs(surface, &mut title, Panel::ALL, screen.panel, |panel| {
                Command::Direct(direct::Command::Show(panel))
            });
            let [body, mut buttons] =
                Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(inner);
            let all = [
                ("Add", direct::Command::Add),
                ("Edit", direct::Command::Edit),
                ("Delete", direct::Command::Delete),
                ("Clear", direct::Command::Clear),
            ];
            let style =
                if screen.editor.mode() == Mode::Play { surface.look.muted } else { surface.look.accent };
            for (label, command) in all.into_iter().take(if screen.panel == Panel::Queue { 4 } else { 3 }) {
                surface.button(&mut buttons, &format!(" {label}"), style, Command::Direct(command));
            }
            if screen.panel == Panel::Queue {
                draw_queue(screen, body, surface)
            } else {
                draw_rules(screen, body, surface)
            }
        }
    }
}

fn draw_palette(screen: &StageScreen, area: Rect, surface: &mut Surface<'_, Command>) {
    let (look, palette) = (surface.look, &screen.palette);
    let inner = surface.frame(area, "Palette", palette.armed.is_some());
    let armed = (0..CARDS.len()).find(|card| palette.armed == Some(palette.stamp(*card)));
    panels::list(surface, inner, (armed, CARDS.len()), true, |card| {
        let (_, entry) = palette.stamp(card).entry(Default::default());
        let asset = entry["asset_id"]
            .as_str()
            .and_then(|path| path.rsplit('/').next()?.split('.').next())
            .unwrap_or_default();
        (
            Item::new(card + 1, look.accent, format!("{} {}", CARDS[card].0, CARDS[card].1), asset),
            Command::Build(build::Command::Press(card)),
        )
    });
}

fn draw_queue(screen: &StageScreen, area: Rect, surface: &mut Surface<'_, Command>) {
    let (look, run) = (surface.look, screen.editor.run());
    let Some(actor) = screen.directed().and_then(|object| run.actor(object)) else {
        let text = if run.actors().is_empty() {
            "There is no stickman yet. Add one in Edit."
        } else {
            "Click a stickman, or press Tab, to see its queue."
        };
        surface.paragraph(area, text, look.muted);
        return;
    };
    let (entries, reactive) = (actor.queue.entries(), actor.reactive().take(3).collect::<Vec<_>>());
    let later: Vec<_> = (screen.editor.timeline.player.upcoming())
        .filter_map(|edit| match &edit.op {
            Op::Queue { actor: edited, op } if *edited == actor.object() => {
                Some(format!("◆ {} {op}", timestamp(edit.tick)))
            }
            _ => None,
        })
        .take(3)
        .collect();
    let heights = [
        Constraint::Length(1),
        Constraint::Length(reactive.len() as u16),
        Constraint::Fill(1),
        Constraint::Length(later.len() as u16),
        Constraint::Length(3),
    ];
    let [mut header, from_rules, rows, to_come, detail] = Layout::vertical(heights).areas(area);
    surface.button(
        &mut header,
        &run.scene().objects()[actor.object()].id,
        look.text.bold(),
        Command::Cycle(1),
    );
    surface.put(&mut header, &format!(" {}", actor.body.posture()), look.muted);
    for (index, action) in reactive.iter().enumerate() {
        surface.text(row(from_rules, index), &format!("» rule: {action}"), look.warning);
    }
    for (index, edit) in later.iter().enumerate() {
        surface.text(row(to_come, index), edit, look.warning);
    }
    if entries.is_empty() {
        surface.paragraph(rows, "Nothing to do yet. Press a to add an action.", look.muted);
        return;
    }
    let selected = screen.row.min(entries.len() - 1);
    panels::list(
        surface,
        rows,
        (Some(selected), entries.len()),
        screen.editor.mode() == Mode::Direct && screen.pick.is_none(),
        |index| {
            let status = run.status(&entries[index]);
            let trouble = entries[index].ending.filter(|ending| ending.reason().is_some());
            let (sign, style) = match status {
                Status::Completed if trouble.is_some() => ("!", look.error),
                Status::Completed => ("✓", look.muted),
                Status::Interrupted => ("✗", look.muted),
                Status::Active => ("►", look.accent),
                Status::Pending | Status::NotStarted => ("·", look.text),
            };
            let item = Item::new(
                sign,
                style,
                format!("{index} {}", entries[index].step),
                match trouble {
                    Some(ending) => ending.outcome().name(),
                    None if status == Status::NotStarted => "",
                    None => status.name(),
                },
            );
            (Item { muted: status.is_consumed(), ..item }, Command::Direct(direct::Command::Row(index)))
        },
    );
    let (entry, status) = (&entries[selected], run.status(&entries[selected]));
    let allowed = if status.is_consumed() { ", so it can only be deleted" } else { "" };
    let what = if let Action::Speak(speech) = &*entry.step.action {
        format!("\"{}\"", speech.text.chars().take(200).collect::<String>())
    } else {
        entry.step.action.to_string()
    };
    let from = entry.step.at.map(|tick| format!(", from {}", timestamp(tick))).unwrap_or_default();
    match entry.ending.and_then(Ending::trouble) {
        Some(trouble) => surface.paragraph(detail, &format!("{trouble}\n{what}"), look.error),
        None => {
            let status = status.name().replace('_', " ");
            surface.paragraph(detail, &format!("{status}{from}{allowed}: {what}"), look.muted)
        }
    };
}

fn describe(entry: &RuleEntry, scene: &Scene) -> String {
    let Some(rule) = &entry.rule else { return "This rule has a fault, and is skipped.".into() };
    let name = |index: Option<usize>, none| index.map_or(none, |index| &*scene.objects()[index].id);
    let trigger = &rule.trigger;
    let place = trigger
        .position
        .map(|at| format!("({}, {})", at.x, at.y))
        .or(trigger.action.map(|kind| kind.to_string()));
    let when = format!(
        "{} {} {} {}",
        if rule.once { "Once, when" } else { "When" },
        name(trigger.source, "anyone"),
        trigger.kind,
        place.as_deref().unwrap_or(name(trigger.target, ""))
    );
    rule.actions
        .iter()
        .take(12)
        .fold(when, |text, (actor, action)| format!("{text}\n→ {} {action}", name(Some(*actor), "")))
}

fn draw_rules(screen: &StageScreen, area: Rect, surface: &mut Surface<'_, Command>) {
    let (look, run) = (surface.look, screen.editor.run());
    let Some(last) = run.rules().len().checked_sub(1) else {
        surface.paragraph(
            area,
            "A rule makes stickmen act when something happens. Press a to add one.",
            look.muted,
        );
        return;
    };
    let [rows, _, detail] = Layout::vertical([
        Constraint::Length((last + 1).min(usize::from(area.height / 2)) as u16),
        Constraint::Length(1),
        Constraint::Fill(1),
    ])
    .areas(area);
    panels::list(
        surface,
        rows,
        (Some(screen.row.min(last)), last + 1),
        screen.editor.mode() == Mode::Direct,
        |index| {
            let entry = &run.rules()[index];
            let item =
                entry.rule.as_ref().map_or(Item::new("✗", look.error, &entry.id, "skipped"), |rule| {
                    Item::new("»", look.warning, &entry.id, rule.trigger.kind)
                });
            (item, Command::Direct(direct::Command::Row(index)))
        },
    );
    surface.paragraph(detail, &describe(&run.rules()[screen.row.min(last)], run.scene()), look.muted);
}

fn draw_draft(draft: &RuleDraft, area: Rect, surface: &mut Surface<'_, Command>) {
    let (look, lines) = (surface.look, draft.lines());
    let inner = surface.frame(area, "Rule", true);
    panels::list(surface, inner, (Some(draft.row.min(lines.len() - 1)), lines.len()), true, |index| {
        (
            Item::new(format!("{:5}", lines[index].0), look.muted, &lines[index].1, ""),
            Command::Draft(rule_draft::Command::Change(Some(index))),
        )
    });
}
