//! The text under the lanes: the selected action or rule in words, and a failure elsewhere.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::command::{Command, Panel, TimeCommand};
use super::labels::caption;
use super::state::StageScreen;
use crate::base::words::Keyword;
use crate::editor::stage::Bar;
use crate::model::scene::time::timestamp;
use crate::model::scene::{Action, EntityId, RuleEntry, Scene};
use crate::sim::Ending;
use crate::tui::look::Look;
use crate::tui::surface::Surface;

/// Actions of a rule, beyond which there is never room to show more.
const MAX_LISTED_ACTIONS: usize = 12;

fn about_rule(entry: &RuleEntry, scene: &Scene) -> String {
    let Some(rule) = &entry.rule else { return "This rule has a fault, and is skipped.".into() };
    let name = |index: Option<EntityId>, none| index.map_or(none, |index| &*scene.objects()[index].id);
    let trigger = &rule.trigger;
    let place = trigger
        .position
        .map(|at| format!("({}, {})", at.x, at.y))
        .or(trigger.action.map(|kind| kind.to_string()))
        .or(trigger.at.map(|tick| format!("is {}", timestamp(tick))));
    let anyone = if trigger.at.is_some() { "the" } else { "anyone" };
    let mut text = format!(
        "{} {} {} {}",
        if rule.once { "Once, when" } else { "When" },
        trigger.joint.map_or(name(trigger.source, anyone), |joint| &scene.joint(joint).id),
        trigger.kind,
        place.as_deref().unwrap_or(name(trigger.target, ""))
    );
    for (actor, action) in rule.actions.iter().take(MAX_LISTED_ACTIONS) {
        text += &format!("\n→ {} {action}", name(Some(*actor), ""));
    }
    for effect in rule.effects.iter().take(MAX_LISTED_ACTIONS) {
        text += &format!("\n→ {}: {effect}", scene.id_of(effect.thing()));
    }
    text
}

impl StageScreen {
    pub(super) fn draw_detail(&self, area: Rect, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let run = self.editor.run();
        let detail = match self.panel {
            _ if self.activity.draft().is_some() => None,
            Panel::Queue => self.about_action(&look),
            Panel::Rules => {
                let rule = run.rules().get(self.row).or(run.rules().last());
                rule.map(|rule| (about_rule(rule, run.scene()), look.muted))
            }
        };
        let failure =
            if area.height > 2 && self.panel == Panel::Queue { self.failure_elsewhere() } else { None };
        let [above, below] =
            Layout::vertical([Constraint::Length(failure.is_some().into()), Constraint::Fill(1)]).areas(area);
        if let Some((index, text)) = failure {
            surface.text(above, &text, look.error);
            surface.buttons.push((above, Command::Time(TimeCommand::Bar(index))));
        }
        if let Some((text, style)) = detail {
            surface.paragraph(below, &text, style);
        }
    }

    /// The first bar that fails and is not the selected one, with its reason, which may not fit in its lane.
    fn failure_elsewhere(&self) -> Option<(usize, String)> {
        let bars = self.editor.timeline.forecast.bars.iter().enumerate();
        bars.filter(|(_, bar)| !self.is_selected(bar)).find_map(|(index, bar)| {
            let trouble = bar.trouble.as_ref()?;
            let figure = self.editor.scene().objects().get(bar.actor)?;
            Some((index, format!("✗ {} {} {trouble}", figure.id, bar.action.type_name())))
        })
    }

    pub(super) fn is_selected(&self, bar: &Bar) -> bool {
        let actor = self.editor.selected_actor().filter(|actor| actor.object() == bar.actor);
        let entry = actor.and_then(|actor| actor.queue.entries().get(self.row));
        self.panel == Panel::Queue && entry.is_some_and(|entry| Some(entry.id) == bar.entry)
    }

    fn about_action(&self, look: &Look) -> Option<(String, Style)> {
        let actor = self.editor.run().actor(self.directed_figure()?)?;
        let entry = actor.queue.entries().get(self.row).or(actor.queue.entries().last())?;
        let status = self.editor.run().status(entry);
        let bar = self.editor.timeline.forecast.bar_of(actor.object(), entry.id);
        let what = match &*entry.step.action {
            Action::Speak(_) => caption(&entry.step.action),
            action => action.to_string(),
        };
        let when = bar.map(|bar| format!(", {} to {}", timestamp(bar.ticks.start), timestamp(bar.ticks.end)));
        let pin =
            entry.step.at.map(|tick| format!(", no earlier than {}", timestamp(tick))).unwrap_or_default();
        let offer = if status.is_consumed() { "\nw rewinds to its start, and edits it." } else { "" };
        let foreseen = if !status.is_consumed() { bar.and_then(|bar| bar.trouble.clone()) } else { None };
        Some(match entry.ending.and_then(Ending::trouble).or(foreseen) {
            Some(trouble) => (format!("{trouble}: {what}{offer}"), look.error),
            None => {
                let status = status.name().replace('_', " ");
                (format!("{status}{}{pin}: {what}{offer}", when.unwrap_or_default()), look.muted)
            }
        })
    }
}
