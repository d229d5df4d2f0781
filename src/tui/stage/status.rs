//! What the stage's status line says, which is mostly what to do next.

use super::activity::{Activity, Drag, Placing};
use super::state::StageScreen;
use crate::base::words::{Keyword, counted};
use crate::editor::stage::Mode;
use crate::editor::stage::placement::Stamp;
use crate::model::scene::ObjectRole;
use crate::model::scene::time::timestamp;
use crate::sim::overcrowding;
use crate::tui::screen::Status;

impl StageScreen {
    pub(super) fn badge(&self) -> String {
        let mode = self.editor.mode();
        let is_paused = mode == Mode::Direct && self.editor.run().tick() > 0;
        format!("{}{}", mode.name().to_uppercase(), if is_paused { " · PAUSED" } else { "" })
    }

    pub(super) fn status_line(&self) -> Status {
        let text = match &self.activity {
            Activity::Picking { pick, .. } => match self.pointed_object() {
                Some(object) => format!("{} On {}.", pick.prompt(), self.editor.scene().objects()[object].id),
                None => pick.prompt().into(),
            },
            Activity::Placing(Placing { line_start: Some(_), .. }) => {
                "Move to the end of the line, and paint it.".into()
            }
            Activity::Placing(Placing { stamp: Stamp::Terrain(_), .. }) => {
                "Each Enter lays one more piece. Or drag on the stage.".into()
            }
            Activity::Placing(_) => "Click the stage, or move the cursor and press Enter.".into(),
            Activity::DraggingCard { .. } => "Let go over the stage to place it.".into(),
            Activity::Drafting(_) => "Fill in the rule, then press o to keep it.".into(),
            Activity::Dragging(Drag::Row { from, to, .. }) if from != to => {
                format!("Let go to move it to row {to}.")
            }
            _ if self.editor.mode() == Mode::Edit => self.about_scene(),
            _ if self.editor.run().is_overcrowded() => format!("Here {}.", overcrowding()),
            _ if self.shows_picture_alone() => self.editor.run().timestamp(),
            _ => self.about_run(),
        };
        let has_frame = !self.layout.is_compact && !self.shows_picture_alone();
        Status {
            badge: if has_frame { String::new() } else { self.badge() },
            text,
            detail: format!("x {:.0}  y {:.0}", self.cursor.x, self.cursor.y),
        }
    }

    fn about_scene(&self) -> String {
        let editor = &self.editor;
        let objects = self.editor.scene().objects();
        let buried = editor.selected.filter(|index| editor.is_buried(*index));
        let count = counted(objects.len(), "object");
        if let Some(index) = buried {
            format!("{} is buried in terrain; f lifts it out.", objects[index].id)
        } else if !editor.findings.is_empty() {
            format!("{}; press ! to see them.", counted(editor.findings.len(), "finding"))
        } else if objects.is_empty() {
            "Press 1 to lay some ground, then 5 for a stickman.".into()
        } else if objects.iter().all(|object| object.role() == ObjectRole::Terrain) {
            format!("{count}. Press 5 for a stickman.")
        } else {
            format!("{count}. Press d to direct.")
        }
    }

    fn about_run(&self) -> String {
        let run = self.editor.run();
        let events = &self.editor.timeline.played.events;
        if let Some(event) = events[..events.partition_point(|event| event.tick() <= run.tick())].last() {
            return format!("{}  {event}", timestamp(event.tick()));
        }
        match self.editor.mode() {
            Mode::Play => String::new(),
            _ if run.actors().iter().any(|actor| !actor.queue.entries().is_empty()) => {
                "Press Space to play.".into()
            }
            _ => "Press a to give a figure something to do, then Space.".into(),
        }
    }
}
