//! The holding preview: a figure with a prop in its hand.

use super::gridded::{self, Marked, Panels};
use super::prop::mark_hull_and_anchors;
use super::sheet::{self, Caption, Sheets, TooMany};
use crate::base::geometry::{Rect, Transform, Vec2, fit, vec2};
use crate::base::words::Keyword;
use crate::drawing::{Discharge, Drawing, EDGE, Grid, Stickman, Typeface, gizmos};
use crate::model::prop::{Anchor, Hand, Prop};
use crate::model::rig::{
    Bone, Facing, Figure, Framing, Holding, Pose, Reach, SWEEP_SECONDS, Sweep, Wielding, in_hand, second_grip,
};
use crate::model::theme::Theme;
use crate::raster::{Canvas, Image};

pub(crate) const NO_GRIP_HINT: &str = "Select a grip anchor to preview holding.";
/// Pixels left clear around the subject. A tiny picture keeps half of itself for the subject instead.
const MARGIN: f64 = 32.0;
/// Poses that stand for the whole sweep when it is framed.
const SWEEP_SAMPLES: u8 = 60;

#[derive(Clone, Copy)]
pub(crate) struct Preview<'a> {
    pub prop: &'a Prop,
    pub figure: &'a Figure,
    pub theme: &'a Theme,
    /// Without one, the figure stands alone.
    pub grip: Option<(&'a Anchor, Hand)>,
    pub facing: Facing,
    pub reach: Reach,
    pub framing: Framing,
    pub gizmos: bool,
    /// Whether the prop's coordinates are drawn. The figure then stands aside, if there is a grip to hold.
    pub grid: bool,
    /// Whether the other hand takes a second grip, if it can.
    pub two_hands: bool,
    pub easing: Option<Easing>,
    /// An emitter anchor whose effect is shown.
    pub firing: Option<&'a Anchor>,
}

/// A pose that the figure is still leaving.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Easing {
    pub from: Pose,
    /// From 0 to 1.
    pub progress: f64,
}

impl<'a> Preview<'a> {
    pub fn new(prop: &'a Prop, figure: &'a Figure, theme: &'a Theme) -> Self {
        Self {
            prop,
            figure,
            theme,
            grip: None,
            facing: Facing::Forward,
            reach: Reach::Carry,
            framing: Framing::Upper,
            gizmos: false,
            grid: false,
            two_hands: false,
            easing: None,
            firing: None,
        }
    }

    pub fn held(self, grip: &'a Anchor, Wielding { hand, facing, reach }: Wielding) -> Self {
        Self { grip: Some((grip, hand)), facing, reach, ..self }
    }

    fn grid(&self) -> Option<Grid> {
        if self.grid { Grid::over(self.prop) } else { None }
    }

    pub fn holding(&self) -> Option<Holding> {
        let (grip, hand) = self.grip?;
        let mut holding = Holding::new(self.figure, grip, hand, self.facing, self.reach);
        if let Some(Easing { from, progress }) = self.easing {
            holding.pose = from.blended(&holding.pose, progress);
            holding.prop = in_hand(&holding.pose, self.figure, self.facing, (grip, hand), Vec2::ONE, 0.0);
            holding.target = holding.pose.wrist(self.figure, hand);
        }
        if let Some(second) = self.second_grip(&holding) {
            holding.pose = holding.pose.reaching(
                self.figure,
                hand.other(),
                self.facing,
                holding.prop.apply(second.position),
            );
        }
        Some(holding)
    }

    pub fn second_grip(&self, holding: &Holding) -> Option<&'a Anchor> {
        if !self.two_hands {
            return None;
        }
        second_grip(self.prop, self.grip?, &holding.prop, &holding.pose, self.figure)
    }

    fn discharge(&self) -> Option<Discharge> {
        Some(Discharge::of(self.prop, self.firing?, &self.holding()?.prop))
    }

    pub fn pose(&self) -> Pose {
        self.pose_in(self.holding().as_ref())
    }

    /// A holding is slow to work out, so whoever has it passes it on.
    fn pose_in(&self, holding: Option<&Holding>) -> Pose {
        holding.map_or_else(|| Pose::standing(self.figure, self.facing), |holding| holding.pose)
    }

    fn unmirrored(&self) -> Self {
        Self { facing: self.facing.unmirrored(), ..*self }
    }

    /// What must be in the picture. For a sweep that is every pose of it, so the camera holds still.
    pub fn subject(&self) -> Rect {
        let of_pose = |preview: Self| {
            let holding = preview.holding();
            let pose = preview.pose_in(holding.as_ref());
            let mut body = self.figure.dressed_bounds(&pose).grown(EDGE);
            if self.framing == Framing::Upper {
                body.max.y = pose.bounds(self.figure, |bone| !bone.is_leg()).max.y + EDGE;
            }
            let art = holding.and_then(|holding| self.prop.painted_bounds(&holding.prop));
            art.into_iter().chain(preview.discharge().map(|it| it.bounds())).fold(body, Rect::union)
        };
        let Reach::Sweep { path, from, .. } = self.reach else { return of_pose(*self) };
        let seconds =
            (0..=SWEEP_SAMPLES).map(|step| SWEEP_SECONDS / 2.0 * f64::from(step) / f64::from(SWEEP_SAMPLES));
        seconds
            .map(|seconds| of_pose(Self { reach: Reach::Sweep { path, seconds, from }, ..*self }))
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    /// Draws the figure and the prop, in the order that the grip's z offset asks for.
    pub fn draw(&self, drawing: &mut Drawing, view: &Transform, legs_end: Option<f64>) {
        let holding = self.holding();
        let placed = holding.as_ref().map(|holding| view.after(&holding.prop));
        if let Some(discharge) = self.discharge() {
            discharge.draw(drawing, view, self.theme);
        }
        let in_front = self.grip.is_some_and(|(grip, _)| grip.is_in_front());
        if let Some(placed) = &placed
            && !in_front
        {
            drawing.art_on(self.theme.stage.style.bg_color, &self.prop.shapes, placed);
        }
        Stickman::posed(self.figure, &self.pose_in(holding.as_ref()), self.facing)
            .draw(drawing, view, self.theme, legs_end);
        if let Some(placed) = &placed
            && in_front
        {
            drawing.art_on(self.theme.stage.style.bg_color, &self.prop.shapes, placed);
        }
    }

    pub fn image(&self, size: u32) -> Image {
        self.canvas(size, self.unmirrored().subject(), MARGIN).into_image()
    }

    /// `subject` is before mirroring.
    fn canvas(&self, size: u32, subject: Rect, margin: f64) -> Canvas {
        let bounds = Drawing::new([size, size]).bounds();
        let frame = bounds.grown(-margin.min(bounds.longest_side() / 4.0));
        let Some(grid) = self.grid() else { return self.figure_in(frame, size, subject) };
        let mut drawing = Drawing::new([size, size]);
        let frame = bounds.grown(-bounds.longest_side() / 64.0);
        let mut grid_panel = frame;
        let mut canvas = Canvas::of(&drawing, self.theme.backdrop());
        if self.grip.is_some() {
            let panels = Panels::of(frame, &grid);
            grid_panel = panels.grid;
            canvas = Self { gizmos: false, ..*self }.figure_in(panels.figure, size, subject);
        }
        let marked =
            if self.gizmos { Marked::Everything } else { Marked::Grip(self.grip.map(|(grip, _)| grip)) };
        gridded::draw(&mut drawing, self.prop, &grid, grid_panel, marked, self.theme);
        canvas.paint(&drawing);
        canvas
    }

    fn figure_in(&self, frame: Rect, size: u32, subject: Rect) -> Canvas {
        let mut drawing = Drawing::new([size, size]);
        // Anti-aliasing is not symmetric, so the left-facing picture is the right-facing one, flipped.
        let flip = Transform { origin: vec2(drawing.bounds().max.x, 0.0), ..Transform::MIRROR };
        let is_flipped = self.facing == Facing::Left;
        let unflipped = if is_flipped {
            Rect::at(flip.apply(frame.min)).union(Rect::at(flip.apply(frame.max)))
        } else {
            frame
        };
        let mut view = fit(subject, unflipped);
        let unmirrored = self.unmirrored();
        // A wide subject leaves room for the whole figure, whose feet then need not fade.
        let has_room = view.origin.y + self.figure.line_width * view.zoom()
            < frame.max.y.midpoint(drawing.bounds().max.y);
        let legs_end = (self.framing == Framing::Upper && !has_room).then_some(frame.max.y);
        unmirrored.draw(&mut drawing, &view, legs_end);
        let marked_prop = if self.gizmos { unmirrored.holding().map(|holding| holding.prop) } else { None };
        if let Some(prop) = marked_prop {
            mark_hull_and_anchors(&mut drawing, self.prop, &view.after(&prop), self.theme);
        }
        let mut canvas = Canvas::of(&drawing, self.theme.backdrop());
        if is_flipped {
            canvas.flip();
            view = flip.after(&view);
        }

        // Text is drawn after the flip, so that it is not mirrored. No label covers the figure's face.
        let mut text = Drawing::new([size, size]);
        match marked_prop {
            Some(prop) => {
                let head = view.apply(unmirrored.pose().end(self.figure, Bone::Head));
                let face = Rect::centered(head, Vec2::ONE * (2.0 * self.figure.head_radius * view.zoom()));
                gizmos::labels(
                    &mut text,
                    &self.prop.anchors,
                    &view.after(&prop),
                    self.theme,
                    &mut vec![face],
                );
            }
            None if self.grip.is_some() => {}
            None => self.draw_no_grip_hint(&mut text, frame),
        }
        canvas.paint(&text);
        canvas
    }

    /// In the margin under `frame`, and small enough to fit.
    fn draw_no_grip_hint(&self, drawing: &mut Drawing, frame: Rect) {
        const TRIAL_SIZE: f64 = 100.0;
        let style = &self.theme.stage.style;
        let bounds = drawing.bounds();
        let face = |size| Typeface::new(self.theme.font(style, None), size);
        let room = (bounds.max.x - 8.0).max(1.0);
        let fitting_size = room / face(TRIAL_SIZE).width(NO_GRIP_HINT) * TRIAL_SIZE;
        let size = self.theme.fonts.sizes.asset_label.min(fitting_size);
        let center = vec2(bounds.center().x, frame.max.y.midpoint(bounds.max.y));
        face(size).draw(drawing, NO_GRIP_HINT, center, style.muted_text_color);
    }

    /// Every grip in every hand that it allows and every facing, all at one scale.
    pub fn sheet(&self, cell: u32, sheets: &Sheets) -> Result<Image, TooMany> {
        let grips =
            self.prop.anchors.iter().flat_map(|grip| [Hand::Right, Hand::Left].map(|hand| (grip, hand)));
        let mut grips: Vec<_> = grips.filter(|(grip, hand)| grip.is_grip_for(*hand)).map(Some).collect();
        if grips.is_empty() {
            grips.push(None);
        }
        let cells: Vec<_> = grips
            .into_iter()
            .flat_map(|grip| Facing::ALL.iter().map(move |&facing| Self { grip, facing, ..*self }))
            .collect();
        let caption = |cell: &Self| match cell.grip {
            Some((grip, hand)) => Caption::new(&grip.id, format!("{hand} hand, facing {}", cell.facing)),
            None => Caption::new("no grip", format!("facing {}", cell.facing)),
        };
        let squares = squares(&cells);
        let mut first_profile: Option<Canvas> = None;
        let picture = |index: usize, size| {
            let cell = &cells[index];
            let square = squares[index];
            if cell.facing == Facing::Forward || cell.grip.is_none() || cell.gizmos || cell.grid {
                return cell.canvas(size, square, MARGIN);
            }
            // Without text in it, the second profile of a grip and hand is the first, flipped.
            if let Some(mut canvas) = first_profile.take() {
                canvas.flip();
                return canvas;
            }
            let canvas = cell.canvas(size, square, MARGIN);
            first_profile = Some(canvas.clone());
            canvas
        };
        sheets.draw(cells.iter().map(caption).collect(), Facing::ALL.len(), cell, self.theme, picture)
    }

    /// The frames of one sweep of the arm.
    pub fn sweep(&self, path: Sweep, size: u32, frames: u32) -> impl Iterator<Item = Image> {
        let from = match self.reach {
            Reach::To(target) => Some(target),
            _ => None,
        };
        let at = move |frame| Self {
            reach: Reach::Sweep { path, seconds: SWEEP_SECONDS * f64::from(frame) / f64::from(frames), from },
            ..*self
        };
        let subject = at(0).unmirrored().subject();
        (0..frames).map(move |frame| at(frame).canvas(size, subject, MARGIN).into_image())
    }
}

/// What to frame of each, so that all have one scale. Standing each on the bottom of its square keeps the
/// figures level with each other.
fn squares(previews: &[Preview<'_>]) -> Vec<Rect> {
    let subjects: Vec<_> = previews.iter().map(|preview| preview.unmirrored().subject()).collect();
    let side = subjects.iter().map(|subject| subject.longest_side()).fold(0.0, f64::max);
    let square = |subject: &Rect| {
        Rect::centered(vec2(subject.center().x, subject.max.y - side / 2.0), vec2(side, side))
    };
    subjects.iter().map(square).collect()
}

/// Many props in hand at one scale, each over its caption.
pub(crate) fn holding_sheet(
    cells: &[(Preview<'_>, Caption)],
    cell: u32,
    theme: &Theme,
) -> Result<Image, TooMany> {
    let (previews, captions): (Vec<_>, Vec<_>) = cells.iter().cloned().unzip();
    let squares = squares(&previews);
    sheet::draw(&captions, 1, cell, theme, |index, size| {
        previews[index].canvas(size, squares[index], f64::from(size) / 24.0)
    })
}
