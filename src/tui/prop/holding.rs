//! The holding preview beside the canvas. Nothing here touches the document.

use std::time::{Duration, Instant};

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Rect};

use super::keys;
use crate::document::words::Keyword;
use crate::editor::prop::PropEditor;
use crate::editor::{Editor, Outcome, cycled, refuse};
use crate::geometry::{Rect as Bounds, Vec2};
use crate::prop::{Hand, Role};
use crate::render::{NO_GRIP_HINT, Preview};
use crate::rig::{Facing, Figure, Framing, Reach, Sweep};
use crate::theme::Theme;
use crate::tui::panels;
use crate::tui::picture::{Easel, Mark, Slot, ViewCommand, Viewport};
use crate::tui::surface::{Surface, row};

const FRAME: Duration = Duration::from_millis(33);
/// Pixels that one key press moves the hand target.
const TARGET_STEP: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tui) enum Command {
    Toggle,
    Focus,
    Hand,
    Facing,
    Framing,
    TwoHands,
    Animate,
    Reset,
    Nudge(Vec2),
    Resize(i16),
    View(ViewCommand),
}

#[derive(Clone, Copy, PartialEq)]
enum Held {
    Target,
    Divider,
}

pub(super) struct Holding {
    pub shown: bool,
    pub focused: bool,
    /// The percentage of the work area that it takes.
    pub share: u16,
    /// The last choice. A grip that forbids it uses the other.
    hand: Hand,
    facing: Facing,
    framing: Framing,
    reach: Reach,
    two_hands: bool,
    sweep_began: Option<Instant>,
    figure: Figure,
    viewport: Viewport,
    /// What the view was last framed for. Moving the arm is not part of it, so the camera holds still.
    framed_for: String,
    held: Option<Held>,
    /// Its frame, and the area that it shares with the canvas.
    areas: [Rect; 2],
}

impl Default for Holding {
    fn default() -> Self {
        let mut viewport = Viewport::new(Bounds::default());
        viewport.zoom_range = 0.3..=3.0;
        Self {
            shown: true,
            focused: false,
            share: 45,
            hand: Hand::Right,
            facing: Facing::Forward,
            framing: Framing::Upper,
            reach: Reach::Carry,
            two_hands: false,
            sweep_began: None,
            figure: Figure::default(),
            viewport,
            framed_for: String::new(),
            held: None,
            areas: Default::default(),
        }
    }
}

impl Holding {
    fn preview<'a>(&'a self, editor: &'a PropEditor, theme: &'a Theme) -> Preview<'a> {
        let grip = Some(editor.selected_anchor()).filter(|anchor| anchor.role == Role::Grip);
        let grip =
            grip.map(|grip| (grip, if grip.is_grip_for(self.hand) { self.hand } else { self.hand.other() }));
        Preview {
            grip,
            facing: self.facing,
            reach: self.reach,
            framing: self.framing,
            two_hands: self.two_hands,
            ..Preview::new(&editor.prop, &self.figure, theme)
        }
    }

    fn set_reach(&mut self, reach: Reach) {
        (self.reach, self.sweep_began) = (reach, None);
    }

    /// Sends the hand to a point of the picture, which also stops the sweep.
    fn aim_at(&mut self, point: Vec2, editor: &PropEditor, theme: &Theme) {
        let offset = point - self.preview(editor, theme).pose().shoulder(&self.figure);
        self.set_reach(Reach::To(self.facing.flip(offset)));
    }

    pub fn command(&mut self, command: Command, editor: &PropEditor, theme: &Theme) -> Outcome {
        let preview = self.preview(editor, theme);
        let (holding, subject) = (preview.holding(), preview.subject());
        match command {
            Command::Hand => match preview.grip {
                Some((grip, hand)) if !grip.is_grip_for(hand.other()) => {
                    return refuse(format!("\"{}\" is {}", grip.id, grip.allowed_hands));
                }
                grip => {
                    self.hand = grip.map_or(self.hand, |(_, hand)| hand).other();
                    self.set_reach(Reach::Carry);
                }
            },
            Command::Animate | Command::Nudge(_) if holding.is_none() => return refuse(NO_GRIP_HINT),
            Command::Animate if matches!(self.reach, Reach::Sweep { .. }) => self.set_reach(Reach::Carry),
            Command::Animate => self.set_reach(Reach::Sweep { path: Sweep::Up, seconds: 0.0, from: None }),
            Command::Reset => self.set_reach(Reach::Carry),
            Command::Nudge(direction) => holding
                .into_iter()
                .for_each(|holding| self.aim_at(holding.target + direction * TARGET_STEP, editor, theme)),
            Command::Toggle => (self.shown, self.focused) = (!self.shown, false),
            Command::TwoHands => self.two_hands ^= true,
            Command::Focus => self.focused ^= true,
            Command::Facing => {
                self.facing = Facing::ALL[cycled(Some(self.facing as usize), 1, Facing::ALL.len())]
            }
            Command::Framing => {
                self.framing = if self.framing == Framing::Upper { Framing::Full } else { Framing::Upper }
            }
            Command::Resize(by) => self.share = self.share.saturating_add_signed(by).clamp(25, 75),
            Command::View(command) => self.viewport.command(command, None, subject),
        }
        Ok(())
    }

    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        let Reach::Sweep { seconds, .. } = &mut self.reach else { return None };
        // Whole frames, so that being woken between two doesn't ask for a picture of its own.
        let began = *self.sweep_began.get_or_insert(now);
        let frames = now.duration_since(began).div_duration_f64(FRAME) as u32;
        *seconds = (FRAME * frames).as_secs_f64();
        Some(began + FRAME * (frames + 1))
    }

    /// Returns whether the event was for the preview.
    pub fn mouse(&mut self, mouse: MouseEvent, editor: &PropEditor, theme: &Theme) -> bool {
        let [frame, shared] = self.areas;
        match (mouse.kind, self.held) {
            (MouseEventKind::Down(MouseButton::Left), _) => {
                let on_target = self
                    .preview(editor, theme)
                    .holding()
                    .is_some_and(|holding| self.viewport.is_near(mouse, holding.target));
                let on_divider = (frame.x.saturating_sub(1)..=frame.x).contains(&mouse.column)
                    && (frame.top()..frame.bottom()).contains(&mouse.row);
                self.held = if on_divider { Some(Held::Divider) } else { on_target.then_some(Held::Target) };
                self.focused |= self.viewport.contains(mouse);
                self.held.is_some() || self.viewport.contains(mouse)
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(Held::Target)) => {
                self.aim_at(self.viewport.point(mouse), editor, theme);
                true
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(Held::Divider)) => {
                self.share = (u32::from(shared.right().saturating_sub(mouse.column)) * 100
                    / u32::from(shared.width.max(1)))
                .clamp(25, 75) as u16;
                true
            }
            _ => {
                self.held = None;
                self.viewport.mouse(mouse)
            }
        }
    }

    pub fn draw(
        &mut self,
        area: Rect,
        shared: Rect,
        editor: &PropEditor,
        surface: &mut Surface<'_, keys::Command>,
    ) {
        let (look, theme) = (surface.look, surface.env.theme.clone());
        let inner = surface.frame(area, "Holding Preview", self.focused);
        let preview = self.preview(editor, &theme);
        let hint_rows = if preview.grip.is_some() {
            0
        } else if inner.width < 40 {
            2
        } else {
            1
        };
        let [picture, hint, controls] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(hint_rows), Constraint::Length(2)])
                .areas(inner);
        let (hand, is_sweeping) =
            (preview.grip.map(|(_, hand)| hand), matches!(self.reach, Reach::Sweep { .. }));
        let framed_for = format!(
            "{:?}",
            (
                editor.file().revision(),
                editor.anchor,
                hand,
                self.facing,
                self.framing,
                is_sweeping,
                self.two_hands,
                picture
            )
        );
        let marks = Vec::from_iter(
            preview.holding().map(|holding| Mark::new(holding.target, "+", theme.gizmos.grip)),
        );
        if framed_for != self.framed_for {
            let subject = preview.subject();
            self.viewport.reframe(subject);
            self.framed_for = framed_for;
        }
        self.areas = [area, shared];
        self.viewport.place(picture, surface.env.display);

        let (facing, reach, two_hands, anchor) = (self.facing, self.reach, self.two_hands, editor.anchor);
        surface.picture(
            Slot::Preview,
            &self.viewport,
            (editor.file().path(), (&self.framed_for, reach)),
            &marks,
            || {
                let (prop, figure) = (editor.prop.clone(), self.figure.clone());
                move |Easel { canvas, view, theme, .. }: &mut Easel<'_>| {
                    let grip = hand.map(|hand| (&prop.anchors[anchor], hand));
                    Preview { grip, facing, reach, two_hands, ..Preview::new(&prop, &figure, theme) }
                        .draw(canvas, view, None);
                }
            },
        );
        surface.paragraph(hint, NO_GRIP_HINT, look.muted);

        let (mut first, mut second, wrap) = (row(controls, 0), row(controls, 1), keys::Command::Holding);
        let roomy = controls.width >= 38;
        let hand = hand.unwrap_or(self.hand);
        let hand = if roomy { hand.name() } else { ["L hand", "R hand"][hand as usize] };
        let choices = [
            ("hand ", hand, Command::Hand),
            ("facing ", facing.name(), Command::Facing),
            ("frame ", self.framing.name(), Command::Framing),
        ];
        for (label, value, command) in choices {
            surface.button(
                &mut first,
                &format!(" {}", if roomy { label } else { "" }),
                look.muted,
                wrap(command),
            );
            surface.button(&mut first, value, look.text.underlined(), wrap(command));
        }
        panels::switch(
            surface,
            &mut second,
            if roomy { "Animate Arm" } else { "Animate" },
            is_sweeping,
            wrap(Command::Animate),
        );
        surface.button(&mut second, "  Reset Arm", look.muted, wrap(Command::Reset));
        if roomy {
            surface.button(&mut second, "  Reset View", look.muted, wrap(Command::View(ViewCommand::Fit)));
        }
    }
}
