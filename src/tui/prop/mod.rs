//! The prop editor: a canvas, the holding preview, and a list with an inspector.

mod canvas;
mod holding;
mod keys;
mod mouse;
mod sidebar;

use std::path::Path;
use std::time::Instant;

use crossterm::event::{Event, MouseEvent, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Rect};

pub(super) use canvas::anchor_mark;
use holding::Holding;
use keys::Command;
use mouse::Drag;
pub(super) use sidebar::anchor_item;

use super::Env;
use super::dialog::{Form, Menu};
use super::files::{self, Editing};
use super::keymap::Section;
use super::layer::{Context, Screen};
use super::look::Look;
use super::panels::{self, Inspecting, finding_sign};
use super::picture::{ViewCommand, Viewport};
use super::recovery::{self, Autosaver};
use super::surface::Surface;
use crate::document::Error;
use crate::document::words::{Keyword, counted};
use crate::editor::prop::{Mode, PropEditor};
use crate::editor::{Editor, Entry, Outcome, Property, next_multiple, nudged, refuse};
use crate::geometry::{Rect as Bounds, Transform, Vec2, vec2};
use crate::handle::{self, NO_ART};
use crate::prop::edit::{Change, Refusal, Values};
use crate::prop::{Geometry, ORIGIN, Preset};
use crate::tui::turning::SNAP_ANGLE;

pub(super) struct PropScreen {
    editor: PropEditor,
    canvas: Viewport,
    holding: Holding,
    /// The inspector's row.
    field: usize,
    /// How far one key press moves or steps.
    step: f64,
    show_inactive: bool,
    show_collider: bool,
    drag: Option<Drag>,
    /// Where the mouse was last over the canvas.
    pointer: Option<Vec2>,
    autosaver: Autosaver,
}

/// The four layouts, to choose from.
pub(super) fn preset_menu<S: 'static>(apply: fn(&mut S, &mut Context<'_, S>, Preset) -> Outcome) -> Menu<S> {
    let labels = [
        ('1', "One-Handed"),
        ('2', "Two-Handed"),
        ('t', "Tool / Nozzle"),
        ('m', "Melee Edge"),
        ('a', "Auto: find the handle"),
    ];
    Preset::ALL.iter().zip(labels).fold(Menu::new("Preset", ""), |menu, (&preset, (key, label))| {
        menu.item(key, label, move |screen, cx| apply(screen, cx, preset))
    })
}

impl PropScreen {
    pub fn open(path: &Path, finding: Option<usize>, env: &Env) -> Result<Self, Error> {
        let mut editor = PropEditor::open(path, &env.workspace)?;
        if let Some(finding) = finding.and_then(|index| editor.findings.get(index).cloned()) {
            editor.go_to(&finding);
        }
        let (canvas, holding) = (Viewport::new(Self::subject(&editor)), Holding::default());
        Ok(Self {
            editor,
            canvas,
            holding,
            field: 1,
            step: 1.0,
            show_inactive: true,
            show_collider: false,
            drag: None,
            pointer: None,
            autosaver: Autosaver::default(),
        })
    }

    /// The art and its anchors, or some room to draw in.
    fn subject(editor: &PropEditor) -> Bounds {
        let art =
            editor.prop.painted_bounds(&Transform::IDENTITY).unwrap_or(Bounds::at(Vec2::ZERO).grown(80.0));
        let near = editor.prop.anchors.iter().filter(|anchor| anchor.position.length() < 1e6);
        near.map(|anchor| Bounds::at(anchor.position)).fold(art, Bounds::union)
    }

    fn shows_preview(&self) -> bool {
        self.editor.mode == Mode::Attach && self.holding.shown
    }

    fn preset(&mut self, cx: &mut Context<'_, Self>, preset: Preset) -> Outcome {
        let Some((anchors, _)) = handle::layout(&self.editor.prop, preset, false) else {
            return refuse(NO_ART);
        };
        if self.editor.change(&Change::Preset { preset, anchors: &anchors, force: false }).is_ok() {
            return Ok(());
        }
        let apply = move |screen: &mut Self, _: &mut Context<'_, Self>| {
            screen.editor.change(&Change::Preset { preset, anchors: &anchors, force: true })
        };
        let others = if preset == Preset::Auto { 1 } else { self.editor.prop.anchors.len() - 1 };
        cx.ask(
            Menu::new(
                "Replace the anchors?",
                format!("This replaces {}. The origin stays.", counted(others, "anchor")),
            )
            .item('r', "Replace them", apply)
            .cancel(),
        )
    }

    fn add(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        match self.editor.mode {
            Mode::Attach => self
                .editor
                .change(&Change::Add { id: "anchor", values: Values::default() })
                .map(|()| self.field = 0),
            Mode::Reshape => self.editor.insert_vertex(),
            Mode::Arrange => {
                let center = self.canvas.center().snapped(cx.env.settings.grid().unwrap_or(1.0));
                let radius = (self.canvas.visible().size().y / 6.0).round().clamp(1.0, 500.0);
                let shapes = [
                    ('p', "Polygon", Geometry::Polygon(Bounds::at(center).grown(radius).corners().into())),
                    ('c', "Circle", Geometry::Circle { center, radius }),
                    (
                        'l',
                        "Line",
                        Geometry::Line(vec![center - vec2(radius, 0.0), center + vec2(radius, 0.0)]),
                    ),
                ];
                cx.ask(shapes.into_iter().fold(Menu::new("Add a shape", ""), |menu, (key, label, shape)| {
                    menu.item(key, label, move |screen: &mut Self, _| screen.editor.add_shape(shape.clone()))
                }))
            }
        }
    }

    fn rename(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let id = self.editor.selected_anchor().id.clone();
        if id == ORIGIN {
            return Err(Refusal::Origin.into());
        }
        let old = id.clone();
        cx.ask(
            Form::new("Rename", move |screen: &mut Self, _, answers| {
                screen.editor.change(&Change::Rename { id: &old, to: answers.text(0) })
            })
            .text("ID", &id),
        )
    }

    fn findings(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        if self.editor.findings.is_empty() {
            return cx.say("No findings");
        }
        let look = Look::new(
            &cx.env.theme.global,
            cx.env.theme.mode_colors.edit,
            &cx.env.theme,
            cx.env.display.depth,
        );
        let menu = self.editor.findings.iter().take(500).cloned().fold(
            Menu::new("Findings", ""),
            |menu, finding| {
                menu.row(
                    finding_sign(&finding, &look).0.into(),
                    finding.problem.clone(),
                    move |screen: &mut Self, cx| {
                        screen.editor.go_to(&finding);
                        cx.say(finding.message())
                    },
                )
            },
        );
        cx.ask(menu)
    }

    fn edit(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let editor = &mut self.editor;
        match command {
            Command::Mode(mode) => (editor.mode, self.holding.focused) = (mode, false),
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
            Command::TickAll => editor.toggle_whole(),
            Command::Untick => editor.ticked.clear(),
            Command::Mirror(signs) => editor.mirror_selection(signs)?,
            Command::Collider => self.show_collider ^= true,
            Command::Nudge(direction) => editor.move_to(nudged(
                editor.position().unwrap_or_default(),
                direction,
                self.step,
                cx.env.settings.grid(),
            ))?,
            Command::StepSize => self.step = if self.step >= 10.0 { 0.1 } else { self.step * 10.0 },
            Command::Rotate { by, snapped } if editor.mode == Mode::Attach => {
                let now = editor.selected_anchor().rotation_deg;
                editor.turn_anchor_to(if snapped {
                    next_multiple(now, SNAP_ANGLE, by)
                } else {
                    now + by * self.step
                })?;
            }
            Command::Rotate { by, snapped } => {
                editor.transform_selection(by * if snapped { SNAP_ANGLE } else { self.step }, 1.0)?
            }
            Command::Scale(factor) => editor.transform_selection(0.0, factor)?,
            Command::Reorder(by) => editor.reorder_shape(by)?,
            Command::Duplicate => editor.duplicate_selection()?,
            Command::Delete => editor.delete()?,
            Command::Normalize => {
                editor.normalize().and_then(|()| cx.say("Repaired. Undo takes it back."))?
            }
            Command::Add => self.add(cx)?,
            Command::Rename => self.rename(cx)?,
            Command::Presets => cx.ask(preset_menu(Self::preset))?,
            Command::Findings => self.findings(cx)?,
            Command::Inactive => self.show_inactive ^= true,
            Command::Inspector(command) => panels::inspect(command, self, cx)?,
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

impl Editing for PropScreen {
    const EXTENSION: &'static str = "prop";

    fn editor(&mut self) -> &mut dyn Editor {
        &mut self.editor
    }
}

impl Inspecting for PropScreen {
    fn properties(&self) -> Vec<Property> {
        self.editor.properties()
    }

    fn focus(&mut self) -> (&mut usize, f64) {
        (&mut self.field, self.step)
    }

    fn enter(&mut self, row: usize, entry: Entry<'_>, cx: &mut Context<'_, Self>) -> Outcome {
        self.editor.enter(row, entry, &cx.env.theme.widgets.swatches)
    }
}

impl Screen for PropScreen {
    type Command = Command;
    const KEYMAP: &'static [Section<Self, Command>] = keys::KEYMAP;

    fn command(&mut self, command: Command, cx: &mut Context<'_, Self>) -> Outcome {
        let before = self.editor.position();
        self.pointer = None;
        self.edit(command, cx)?;
        // What a key has moved or selected must not be out of sight.
        if let Some(now) = self
            .editor
            .position()
            .filter(|now| Some(*now) != before && !matches!(command, Command::View(ViewCommand::Pan(_))))
        {
            self.canvas.reveal(now);
        }
        Ok(())
    }

    fn before_input(&mut self, event: &Event) {
        if !matches!(event, Event::Mouse(MouseEvent { kind: MouseEventKind::Drag(_), .. })) {
            self.drag = None;
            self.editor.end_gesture();
        }
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context<'_, Self>) -> Outcome {
        if self.shows_preview()
            && self.drag.is_none()
            && self.holding.mouse(event, &self.editor, &cx.env.theme)
        {
            return Ok(());
        }
        self.pointer = self.canvas.contains(event).then(|| self.canvas.point(event));
        if self.canvas.mouse(event) { Ok(()) } else { self.canvas_mouse(event, cx.env.settings.grid()) }
    }

    fn draw(&mut self, area: Rect, surface: &mut Surface<'_, Command>) {
        let [mut top, body] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        let look = surface.look;
        surface.look = Look::new(
            &surface.env.theme.chrome.top_bar,
            self.accent(surface.env),
            &surface.env.theme,
            surface.env.display.depth,
        );
        surface.fill(top, surface.look.text);
        panels::tabs(surface, &mut top, Mode::ALL, self.editor.mode, Command::Mode);
        panels::grid_switches(surface, &mut top, Command::Grid);
        if self.editor.mode == Mode::Attach {
            panels::switch(
                surface,
                &mut top,
                "preview ",
                self.holding.shown,
                Command::Holding(holding::Command::Toggle),
            );
        }
        files::title(self.editor.file(), top, surface);
        surface.look = look;

        let [work, side] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length((area.width / 4).clamp(25, 36))])
                .areas(body);
        let share = if self.shows_preview() { self.holding.share } else { 0 };
        let [canvas, preview] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Percentage(share)]).areas(work);
        self.draw_canvas(canvas, surface);
        if self.shows_preview() {
            self.holding.draw(preview, work, &self.editor, surface);
        }
        sidebar::draw(self, side, surface);
    }

    fn status(&self, _: &Env) -> (String, String) {
        let (editor, anchor) = (&self.editor, self.editor.selected_anchor());
        let about = match editor.mode {
            Mode::Attach if self.holding.focused => "Drag the cyan hand target to test the grip.".into(),
            Mode::Attach if anchor.id == ORIGIN => "Origin is the fixed prop pivot.".into(),
            Mode::Attach => format!("{} \"{}\"", anchor.role, anchor.id),
            _ if editor.shape.is_none() => "Add a shape in Arrange, or select one.".into(),
            Mode::Arrange if editor.is_whole() => "The whole prop, with its anchors".into(),
            Mode::Arrange if !editor.ticked.is_empty() => {
                format!("{} of {} ticked", editor.ticked.len(), counted(editor.prop.shapes.len(), "shape"))
            }
            Mode::Arrange => {
                format!("Shape {} of {}", editor.shape.unwrap_or(0) + 1, editor.prop.shapes.len())
            }
            Mode::Reshape => format!("Vertex {} of {}", editor.vertex + 1, editor.vertices().len()),
        };
        let at = self
            .pointer
            .or(editor.position())
            .filter(|at| at.length() < 1e9)
            .unwrap_or_default()
            .snapped(0.1);
        (about, format!("step {}   x {}  y {}", self.step, at.x, at.y))
    }

    fn shown(&mut self, first: bool, cx: &mut Context<'_, Self>) -> Outcome {
        if first { recovery::offer(self, cx) } else { Ok(()) }
    }

    fn tick(&mut self, now: Instant, env: &mut Env) -> Option<Instant> {
        let animation = self.shows_preview().then(|| self.holding.tick(now)).flatten();
        self.autosaver.tick(&mut self.editor, now, env).into_iter().chain(animation).min()
    }

    fn close(&mut self) {
        self.editor.file_mut().discard_autosave();
    }

    fn rescue(&mut self) -> Option<String> {
        recovery::rescue(&mut self.editor)
    }
}
