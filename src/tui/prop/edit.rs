//! Carrying out the prop editor's commands.

use super::command::Command;
use super::state::PropScreen;
use crate::base::geometry::{Rect as Bounds, Vec2, vec2};
use crate::base::words::counted;
use crate::editor::prop::Mode;
use crate::editor::{Editor, Outcome, next_multiple, nudged, refuse};
use crate::import::grips::Layout;
use crate::model::prop::edit::{Change, Refusal, Values};
use crate::model::prop::{Geometry, ORIGIN, Preset};
use crate::tui::anchors::preset_menu;
use crate::tui::context::Context;
use crate::tui::dialog::{Form, Menu};
use crate::tui::panels::{self, MAX_LISTED_FINDINGS, finding_sign};
use crate::tui::turning::SNAP_ANGLE;
use crate::tui::{files, inspector, normalizing};

impl PropScreen {
    fn preset(&mut self, cx: &mut Context<'_, Self>, preset: Preset) -> Outcome {
        let path = self.editor.file().path();
        let config = cx.env.workspace.configs.of(path)?;
        let prop = &self.editor.prop;
        let layout = Layout::of(prop, &config.things_named(prop, path), preset.into()).or_else(refuse)?;
        let unforced = self.editor.change(&layout.change(false));
        if unforced.is_ok() {
            return Ok(());
        }
        let apply =
            move |screen: &mut Self, _: &mut Context<'_, Self>| screen.editor.change(&layout.change(true));
        let others = if preset == Preset::Auto { 1 } else { self.editor.prop.anchors.len() - 1 };
        let question = format!("This replaces {}. The origin stays.", counted(others, "anchor"));
        cx.ask(Menu::new("Replace the anchors?", question).item('r', "Replace them", apply).cancel())
    }

    fn add(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        match self.editor.mode {
            Mode::Attach => {
                self.editor.change(&Change::Add { id: "anchor", values: Values::default() })?;
                self.inspector_row = 0;
                Ok(())
            }
            Mode::Reshape => self.editor.insert_vertex(),
            Mode::Arrange => cx.ask(self.shape_menu(cx.env.settings.grid())),
        }
    }

    /// Offers shapes in the middle of the canvas, a third of its height across.
    fn shape_menu(&self, grid: Option<f64>) -> Menu<Self> {
        let center = self.canvas.center().snapped(grid.unwrap_or(1.0));
        let radius = (self.canvas.visible().size().y / 6.0).round().clamp(1.0, 500.0);
        let shapes = [
            ('p', "Polygon", Geometry::Polygon(Bounds::at(center).grown(radius).corners().into())),
            ('c', "Circle", Geometry::Circle { center, radius }),
            ('l', "Line", Geometry::Line(vec![center - vec2(radius, 0.0), center + vec2(radius, 0.0)])),
        ];
        let mut menu = Menu::new("Add a shape", "");
        for (key, label, shape) in shapes {
            menu = menu.item(key, label, move |screen: &mut Self, _| screen.editor.add_shape(shape.clone()));
        }
        menu
    }

    fn nudge(&mut self, direction: Vec2, grid: Option<f64>) -> Outcome {
        let from = self.editor.position().unwrap_or_default();
        self.editor.move_to(nudged(from, direction, self.tools.step, grid))
    }

    /// `direction` is 1 for clockwise and -1 for the other way.
    fn rotate(&mut self, direction: f64, snapped: bool) -> Outcome {
        let step = if snapped { SNAP_ANGLE } else { self.tools.step };
        if self.editor.mode != Mode::Attach {
            return self.editor.transform_selection(direction * step, 1.0);
        }
        let now = self.editor.selected_anchor().rotation_deg;
        let degrees = if snapped { next_multiple(now, step, direction) } else { now + direction * step };
        self.editor.turn_anchor_to(degrees)
    }

    fn rename(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let id = self.editor.selected_anchor().id.clone();
        if id == ORIGIN {
            return Err(Refusal::Origin.into());
        }
        let form = Form::new("Rename", |screen: &mut Self, _, answers| {
            screen.editor.rename_anchor(answers.of("ID"))
        });
        cx.ask(form.text("ID", &id))
    }

    fn findings(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        if self.editor.findings.is_empty() {
            return cx.say("No findings");
        }
        let look = cx.env.look(&cx.env.theme.global, cx.env.theme.mode_colors.edit);
        let mut menu = Menu::new("Findings", "");
        for finding in self.editor.findings.iter().take(MAX_LISTED_FINDINGS).cloned() {
            let (sign, _) = finding_sign(&finding, &look);
            menu = menu.row(sign.into(), finding.problem.clone(), move |screen: &mut Self, cx| {
                screen.editor.go_to(&finding);
                cx.say(finding.message())
            });
        }
        cx.ask(menu)
    }

    pub(super) fn edit(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let editor = &mut self.editor;
        match command {
            Command::Mode(mode) => {
                editor.mode = mode;
                self.holding.focused = false;
            }
            Command::Cycle(by) => editor.cycle(by),
            Command::CycleShape(by) => editor.cycle_shape(by),
            Command::Select(index) if editor.mode == Mode::Attach => {
                editor.anchor = index.min(editor.prop.anchors.len() - 1)
            }
            Command::Select(index) => {
                editor.select_only(Some(index).filter(|index| *index < editor.prop.shapes.len()))
            }
            Command::Tick => match editor.shape {
                Some(shape) => editor.toggle_tick(shape),
                None => refuse("no shape is selected")?,
            },
            Command::TickAll => editor.toggle_all_ticks(),
            Command::Untick => editor.ticked.clear(),
            Command::Mirror(signs) => editor.mirror_selection(signs)?,
            Command::Collider => self.tools.show_collider = !self.tools.show_collider,
            Command::Nudge(direction) => self.nudge(direction, cx.env.settings.grid())?,
            Command::StepSize => {
                self.tools.step = if self.tools.step >= 10.0 { 0.1 } else { self.tools.step * 10.0 }
            }
            Command::Rotate { by, snapped } => self.rotate(by, snapped)?,
            Command::Scale(factor) => editor.transform_selection(0.0, factor)?,
            Command::Reorder(by) => editor.reorder_shape(by)?,
            Command::Duplicate => editor.duplicate_selection()?,
            Command::Delete => {
                files::report_change("After delete", self, cx, |screen| screen.editor.delete())?
            }
            Command::Normalize => {
                let findings = editor.file().document().read(crate::model::prop::read).diagnostics;
                normalizing::confirm(findings, self, cx, |screen, cx, loss| {
                    screen.editor.normalize(loss)?;
                    cx.say("Repaired. Undo takes it back.")
                })?;
            }
            Command::Add => self.add(cx)?,
            Command::Rename => self.rename(cx)?,
            Command::Presets => cx.ask(preset_menu(Self::preset))?,
            Command::Findings => self.findings(cx)?,
            Command::Inactive => self.tools.show_inactive = !self.tools.show_inactive,
            Command::Hand => self.tools.show_hand = !self.tools.show_hand,
            Command::Fullscreen => self.tools.is_fullscreen = !self.tools.is_fullscreen,
            Command::Inspector(command) => inspector::run(command, self, cx)?,
            Command::Grid(command) => panels::grid(command, cx)?,
            Command::File(command) => files::run(command, self, cx)?,
            Command::Holding(command) => self.holding.command(command, &self.editor, &cx.env.theme)?,
            Command::View(command) => {
                self.canvas.command(command, self.editor.position(), Self::subject(&self.editor))
            }
        }
        Ok(())
    }
}
