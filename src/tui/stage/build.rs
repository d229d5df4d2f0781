//! Edit mode: placing objects, and changing the selected one.

use super::activity::{Activity, Placing};
use super::command::{BuildCommand as Command, Tool};
use super::selector;
use super::state::StageScreen;
use crate::base::geometry::{Vec2, tidy, wrap_degrees};
use crate::base::words::counted;
use crate::editor::stage::SCALE_STEP;
use crate::editor::stage::placement::{self, Fit, Stamp};
use crate::editor::{Outcome, next_multiple, refuse};
use crate::tui::context::{Context, Navigation};
use crate::tui::dialog::{Form, Gallery, Menu, Search};
use crate::tui::files;
use crate::tui::turning::SNAP_ANGLE;

/// A scale that is one step further from zero, or nearer to it for a negative `direction`.
fn stepped_scale(scale: f64, direction: f64) -> f64 {
    tidy(scale + scale.signum() * direction * SCALE_STEP)
}

impl StageScreen {
    /// Starts placing what a card stands for. For a prop or a figure, a gallery asks which one first.
    pub(super) fn choose_tool(&mut self, tool: Tool, cx: &mut Context<'_, Self>) -> Outcome {
        self.viewport.reveal(self.cursor);
        let choose = move |screen: &mut Self, asset: &str| {
            let chosen =
                if tool == Tool::Prop { &mut screen.palette.prop } else { &mut screen.palette.figure };
            *chosen = asset.into();
            screen.activity = Activity::placing_with(screen.palette.stamp(tool));
            screen.editor.refresh_assets()
        };
        match self.palette.stamp(tool) {
            Stamp::Prop(now) => cx.ask(Gallery::new(selector::PROPS, self, &now, choose)),
            Stamp::Stickman(now) => cx.ask(Gallery::new(selector::FIGURES, self, &now, choose)),
            stamp => {
                self.activity = Activity::placing_with(stamp);
                Ok(())
            }
        }
    }

    /// Where a stamp would go with the cursor where it is.
    pub(super) fn places(&self, stamp: &Stamp, line_start: Option<Vec2>) -> Vec<Vec2> {
        self.places_along(stamp, line_start, self.palette.lock_axis)
    }

    fn places_along(&self, stamp: &Stamp, line_start: Option<Vec2>, lock_axis: bool) -> Vec<Vec2> {
        match (stamp, line_start) {
            (Stamp::Terrain(template), Some(start)) => {
                placement::stroke(*template, start, self.cursor, lock_axis)
            }
            _ if self.palette.in_mid_air => vec![self.cursor],
            _ => vec![self.editor.landing(stamp, self.cursor)],
        }
    }

    /// Places the chosen stamp at the cursor, or along the line that ends there.
    pub(super) fn place(&mut self, lock_axis: bool, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(Placing { stamp, line_start, .. }) = self.activity.placing() else { return Ok(()) };
        let places = self.places_along(stamp, *line_start, lock_axis);
        let stamp = stamp.clone();
        self.activity = Activity::placing_with(stamp.clone());
        let placed = self.editor.place(&stamp, &places)?;
        match places.len() - placed {
            0 => Ok(()),
            skipped => cx.say(format!(
                "Placed {}, and skipped {skipped} where something already is",
                counted(placed, "piece")
            )),
        }
    }

    /// Enter on a piece that is already there lays the next one along.
    fn step_past_same_pieces(&mut self) {
        let Some(Placing { stamp: stamp @ Stamp::Terrain(template), line_start: None, .. }) =
            self.activity.placing()
        else {
            return;
        };
        while self.editor.fit(stamp, self.cursor) == Fit::Same {
            self.cursor.x += template.size().x;
        }
        self.viewport.reveal(self.cursor);
    }

    fn find_object(&self, cx: &mut Context<'_, Self>) -> Outcome {
        if self.editor.scene().objects().is_empty() {
            return refuse("the scene is empty");
        }
        let mut menu = Menu::new("Objects", "").searchable(Search::Always);
        for (index, object) in self.editor.scene().objects().with_ids() {
            menu =
                menu.row(object.role().to_string(), object.id.to_string(), move |screen: &mut Self, cx| {
                    screen.build_command(Command::Select(index), cx)
                });
        }
        cx.ask(menu)
    }

    fn ask_for_name(&self, cx: &mut Context<'_, Self>) -> Outcome {
        let Some(object) = self.editor.selected_object() else { return refuse("nothing is selected") };
        let form = Form::new("Rename", |screen: &mut Self, _, answers| {
            screen.editor.rename_object(answers.of("Name"))
        });
        cx.ask(form.text("Name", &object.id))
    }

    pub(super) fn build_command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        match command {
            Command::Choose(tool) => self.choose_tool(tool, cx)?,
            Command::Press(tool) => self.activity.begin_card_drag(tool),
            Command::Place => {
                self.step_past_same_pieces();
                self.place(self.palette.lock_axis, cx)?;
            }
            Command::Line => {
                if let Activity::Placing(placing) = &mut self.activity {
                    placing.line_start = Some(self.cursor);
                }
            }
            Command::MidAir => {
                self.palette.in_mid_air = !self.palette.in_mid_air;
                cx.say(if self.palette.in_mid_air {
                    "It stays at the cursor"
                } else {
                    "It drops onto what is under it"
                })?;
            }
            Command::Select(index) => {
                self.activity = Activity::Idle;
                self.select(self.editor.scene().objects().get(index).map(|_| index));
            }
            Command::Join => self.show_joint_menu(cx)?,
            Command::Find => self.find_object(cx)?,
            Command::Rename => self.ask_for_name(cx)?,
            Command::Duplicate => {
                self.editor.duplicate_object()?;
                self.select(self.editor.selected);
            }
            Command::PutDown => self.editor.rest_object()?,
            Command::LockAxis => {
                self.palette.lock_axis = !self.palette.lock_axis;
                cx.say(if self.palette.lock_axis { "Lines keep to one axis" } else { "Lines go any way" })?;
            }
            Command::Rotate(by) => self.editor.transform(|object| {
                object.rotation_deg = wrap_degrees(next_multiple(object.rotation_deg, SNAP_ANGLE, by))
            })?,
            Command::Scale(by) => self.editor.transform(|object| {
                object.scale = Vec2::new(stepped_scale(object.scale.x, by), stepped_scale(object.scale.y, by))
            })?,
            Command::Mirror => self.editor.transform(|object| object.scale.x = -object.scale.x)?,
            Command::Delete => {
                files::report_change("After delete", self, cx, |screen| screen.editor.delete_object())?
            }
            Command::Refresh => {
                self.editor.refresh_assets()?;
                cx.say("Loaded the props and figures again")?;
            }
            Command::OpenProp => cx.go(Navigation::Open(self.editor.selected_prop_file()?))?,
        }
        Ok(())
    }
}
