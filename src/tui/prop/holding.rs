//! The holding preview beside the canvas. Nothing here touches the document.

use std::time::{Duration, Instant};

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Rect};

use super::command::{self, HoldingCommand as Command};
use crate::base::geometry::{Rect as Bounds, Transform, Vec2};
use crate::base::words::Keyword;
use crate::editor::prop::PropEditor;
use crate::editor::{Editor, Outcome, cycled, refuse};
use crate::model::prop::{Anchor, Hand, Prop, Role};
use crate::model::rig::{Facing, Figure, Framing, Reach, Sweep};
use crate::model::theme::Theme;
use crate::picture::{Easing, NO_GRIP_HINT, Preview};
use crate::tui::panels;
use crate::tui::picture::{ViewCommand, Viewport};
use crate::tui::raster::{DrawContext, Mark, Slot};
use crate::tui::surface::{Focus, Surface, row};

/// Between two frames of the sweep, for 30 a second.
const FRAME: Duration = Duration::from_millis(33);
/// The percentage of the work area that the preview may take.
const MIN_SHARE: u16 = 25;
const MAX_SHARE: u16 = 75;
/// Pixels that one key press moves the hand target.
const TARGET_STEP: f64 = 8.0;
/// Seconds in which the arm goes from where it was into the sweep.
const EASING_SECONDS: f64 = 0.4;

/// A sweep that is running.
#[derive(Clone, Copy)]
struct Animation {
    began: Option<Instant>,
    /// How far the sweep had come when it was last stopped.
    first_second: f64,
}

/// What the camera was framed for. The arm's pose is left out, so that the camera holds still as the arm moves.
#[derive(Clone, Copy, PartialEq)]
struct Framed {
    art: Option<Bounds>,
    framing: Framing,
    area: Rect,
}

/// What is held and how. A change only moves the camera if the figure would leave the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
struct GripChoice {
    anchor: usize,
    hand: Option<Hand>,
    facing: Facing,
    two_hands: bool,
}

/// What the left button holds.
#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Target,
    Divider,
}

#[derive(Clone)]
pub(super) struct HoldingPreview {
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
    animation: Option<Animation>,
    easing: Option<Easing>,
    figure: Figure,
    viewport: Viewport,
    /// As they were last drawn.
    framed: Option<Framed>,
    choice: Option<GripChoice>,
    drag: Option<Drag>,
    /// Where its frame was last drawn.
    frame: Rect,
    /// The area that it shares with the canvas.
    work_area: Rect,
}

/// The grip that is held and the emitter that is fired, while an anchor is selected.
fn shown_anchors(prop: &Prop, selected: usize) -> (Option<&Anchor>, Option<&Anchor>) {
    let anchor = &prop.anchors[selected];
    match anchor.role {
        Role::Grip => (Some(anchor), None),
        Role::Emitter => (prop.anchors.iter().find(|it| it.role == Role::Grip), Some(anchor)),
        _ => (None, None),
    }
}

impl HoldingPreview {
    pub fn new(figure: Figure) -> Self {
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
            animation: None,
            easing: None,
            figure,
            viewport,
            framed: None,
            choice: None,
            drag: None,
            frame: Rect::default(),
            work_area: Rect::default(),
        }
    }

    pub fn for_another_prop(&self) -> Self {
        Self { framed: None, choice: None, drag: None, ..self.clone() }
    }

    fn preview<'a>(&'a self, editor: &'a PropEditor, theme: &'a Theme) -> Preview<'a> {
        let (grip, firing) = shown_anchors(&editor.prop, editor.anchor);
        let grip =
            grip.map(|grip| (grip, if grip.is_grip_for(self.hand) { self.hand } else { self.hand.other() }));
        Preview {
            grip,
            facing: self.facing,
            reach: self.reach,
            framing: self.framing,
            two_hands: self.two_hands,
            easing: self.easing,
            firing,
            ..Preview::new(&editor.prop, &self.figure, theme)
        }
    }

    fn set_reach(&mut self, reach: Reach) {
        self.reach = reach;
        self.animation = None;
        self.easing = None;
    }

    /// Sends the hand to a point of the picture, which also stops the sweep.
    fn aim_at(&mut self, point: Vec2, editor: &PropEditor, theme: &Theme) {
        let offset = point - self.preview(editor, theme).pose().shoulder(&self.figure);
        self.set_reach(Reach::To(self.facing.flip(offset)));
    }

    pub fn command(&mut self, command: Command, editor: &PropEditor, theme: &Theme) -> Outcome {
        let preview = self.preview(editor, theme);
        let holding = preview.holding();
        let subject = preview.subject();
        let pose = preview.pose();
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
            Command::Animate if self.animation.is_some() => self.animation = None,
            Command::Animate => {
                let first_second = if let Reach::Sweep { seconds, .. } = self.reach { seconds } else { 0.0 };
                self.reach = Reach::Sweep { path: Sweep::Outward, seconds: first_second, from: None };
                self.animation = Some(Animation { began: None, first_second });
                self.easing = Some(Easing { from: pose, progress: 0.0 });
            }
            Command::Reset => self.set_reach(Reach::Carry),
            Command::Nudge(direction) => {
                if let Some(holding) = holding {
                    self.aim_at(holding.target + direction * TARGET_STEP, editor, theme);
                }
            }
            Command::Toggle => {
                self.shown = !self.shown;
                self.focused = false;
            }
            Command::TwoHands => self.two_hands = !self.two_hands,
            Command::Focus => self.focused = !self.focused,
            Command::Facing => {
                self.facing = Facing::ALL[cycled(Some(self.facing as usize), 1, Facing::ALL.len())];
                self.easing = None;
            }
            Command::Framing => {
                self.framing = if self.framing == Framing::Upper { Framing::Full } else { Framing::Upper }
            }
            Command::Resize(by) => {
                self.share = self.share.saturating_add_signed(by).clamp(MIN_SHARE, MAX_SHARE)
            }
            Command::View(command) => self.viewport.command(command, None, subject),
        }
        Ok(())
    }

    pub fn tick(&mut self, now: Instant) -> Option<Instant> {
        let (Reach::Sweep { seconds, .. }, Some(animation)) = (&mut self.reach, &mut self.animation) else {
            return None;
        };
        // Whole frames, so that being woken between two doesn't ask for a picture of its own.
        let began = *animation.began.get_or_insert(now);
        let frames = now.duration_since(began).div_duration_f64(FRAME) as u32;
        let elapsed = (FRAME * frames).as_secs_f64();
        *seconds = animation.first_second + elapsed;
        let progress = elapsed / EASING_SECONDS;
        self.easing =
            if progress < 1.0 { self.easing.map(|easing| Easing { progress, ..easing }) } else { None };
        Some(began + FRAME * (frames + 1))
    }

    /// Returns whether the event was for the preview.
    pub fn mouse(&mut self, mouse: MouseEvent, editor: &PropEditor, theme: &Theme) -> bool {
        let frame = self.frame;
        let work_area = self.work_area;
        match (mouse.kind, self.drag) {
            (MouseEventKind::Down(MouseButton::Left), _) => {
                let on_target = self
                    .preview(editor, theme)
                    .holding()
                    .is_some_and(|holding| self.viewport.is_near(mouse, holding.target));
                let on_divider = (frame.x.saturating_sub(1)..=frame.x).contains(&mouse.column)
                    && (frame.top()..frame.bottom()).contains(&mouse.row);
                self.drag = if on_divider { Some(Drag::Divider) } else { on_target.then_some(Drag::Target) };
                self.focused |= self.viewport.contains(mouse);
                self.drag.is_some() || self.viewport.contains(mouse)
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(Drag::Target)) => {
                self.aim_at(self.viewport.point(mouse), editor, theme);
                true
            }
            (MouseEventKind::Drag(MouseButton::Left), Some(Drag::Divider)) => {
                let columns = work_area.right().saturating_sub(mouse.column);
                let percent = u32::from(columns) * 100 / u32::from(work_area.width.max(1));
                self.share = percent.clamp(MIN_SHARE.into(), MAX_SHARE.into()) as u16;
                true
            }
            _ => {
                self.drag = None;
                self.viewport.mouse(mouse)
            }
        }
    }

    /// Resets the arm and reframes the camera, as far as a change of grip, art or size needs it.
    fn track_changes(&mut self, area: Rect, editor: &PropEditor, theme: &Theme) -> GripChoice {
        let hand = self.preview(editor, theme).grip.map(|(_, hand)| hand);
        let choice =
            GripChoice { anchor: editor.anchor, hand, facing: self.facing, two_hands: self.two_hands };
        let framed =
            Framed { art: editor.prop.painted_bounds(&Transform::IDENTITY), framing: self.framing, area };
        let hand_before = self.choice.and_then(|before| before.hand);
        if hand.is_some() && hand_before.is_some_and(|before| Some(before) != hand) {
            self.set_reach(Reach::Carry);
        }
        if (self.framed, self.choice) != (Some(framed), Some(choice)) {
            let subject = self.preview(editor, theme).subject();
            if self.framed != Some(framed)
                || !(self.viewport.is_user_adjusted || self.viewport.shows(subject))
            {
                self.viewport.reframe(subject);
            }
        }
        self.framed = Some(framed);
        // The last hand is remembered while the selected anchor is not a grip.
        self.choice = Some(GripChoice { hand: hand.or(hand_before), ..choice });
        choice
    }

    pub fn draw(
        &mut self,
        area: Rect,
        work_area: Rect,
        editor: &PropEditor,
        surface: &mut Surface<'_, command::Command>,
    ) {
        let theme = surface.env.theme.clone();
        let inner = surface.frame(area, "Holding Preview", Focus::active_if(self.focused));
        let hint_rows = match self.preview(editor, &theme).grip {
            Some(_) => 0,
            _ if inner.width < 40 => 2,
            _ => 1,
        };
        let [picture, hint, controls] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(hint_rows), Constraint::Length(2)])
                .areas(inner);
        self.frame = area;
        self.work_area = work_area;
        self.viewport.place(picture, surface.env.display);
        let choice = self.track_changes(picture, editor, &theme);

        let target = self.preview(editor, &theme).holding().map(|holding| holding.target);
        let marks = Vec::from_iter(target.map(|at| Mark::new(at, "+", theme.gizmos.grip)));
        let reach = self.reach;
        let easing = self.easing;
        let state = (editor.file().revision(), choice, reach, easing);
        surface.picture(Slot::Preview, &self.viewport, editor.file().path(), state, &marks, || {
            let prop = editor.prop.clone();
            let figure = self.figure.clone();
            move |DrawContext { drawing, view, theme, .. }: &mut DrawContext<'_>| {
                let GripChoice { anchor, hand, facing, two_hands } = choice;
                let (grip, firing) = shown_anchors(&prop, anchor);
                Preview {
                    grip: grip.zip(hand),
                    firing,
                    facing,
                    reach,
                    two_hands,
                    easing,
                    ..Preview::new(&prop, &figure, theme)
                }
                .draw(drawing, view, None);
            }
        });
        surface.paragraph(hint, NO_GRIP_HINT, surface.look.muted);
        self.draw_controls(controls, choice.hand.unwrap_or(self.hand), surface);
    }

    fn draw_controls(&self, area: Rect, hand: Hand, surface: &mut Surface<'_, command::Command>) {
        let mut first = row(area, 0);
        let mut second = row(area, 1);
        let wrap = command::Command::Holding;
        let look = surface.look;
        let roomy = area.width >= 38;
        let hand = match hand {
            _ if roomy => hand.name(),
            Hand::Left => "L hand",
            Hand::Right => "R hand",
        };
        let choices = [
            ("hand ", hand, Command::Hand),
            ("facing ", self.facing.name(), Command::Facing),
            ("frame ", self.framing.name(), Command::Framing),
        ];
        for (label, value, command) in choices {
            let label = if roomy { label } else { "" };
            surface.button(&mut first, &format!(" {label}"), look.muted, wrap(command));
            surface.button(&mut first, value, look.text.underlined(), wrap(command));
        }
        let animate = if roomy { "Animate Arm" } else { "Animate" };
        panels::switch(surface, &mut second, animate, self.animation.is_some(), wrap(Command::Animate));
        surface.button(&mut second, "  Reset Arm", look.muted, wrap(Command::Reset));
        if roomy {
            surface.button(&mut second, "  Reset View", look.muted, wrap(Command::View(ViewCommand::Fit)));
        }
    }
}
