//! One frame of a run.

use std::collections::{BTreeMap, BTreeSet};

use super::bubble::Bubble;
use super::canvas::Canvas;
use super::figure::Stickman;
use super::text::Typeface;
use super::{Image, overlay, scenery};
use crate::base::geometry::{Color, Rect, Transform, Vec2, convex_hull, edges, vec2};
use crate::model::prop::{Geometry, Stroke};
use crate::model::rig::Bone;
use crate::model::scene::scenery::Depth;
use crate::model::scene::{Object, ObjectKind};
use crate::model::theme::Theme;
use crate::sim::{Actor, Run};

/// Scene pixels of turf on terrain that faces up.
const TURF: f64 = 7.0;
/// Bubbles shrink with the scene, but not below this share of their size, so that they stay readable.
pub(super) const MIN_BUBBLE_ZOOM: f64 = 0.4;
/// Canvas pixels between the edge and the timestamp.
const BADGE_MARGIN: f64 = 12.0;
/// A side faces up or down if it runs more than this many pixels across for each that it rises.
const LEVELNESS: f64 = 0.6;

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub run: &'a Run,
    pub theme: &'a Theme,
    /// From the scene to the canvas.
    pub view: Transform,
    pub areas: bool,
    /// Whether to show paths, waypoints and drop lines.
    pub paths: bool,
    /// Whether [`Frame::image`] shows the time.
    pub timestamp: bool,
}

/// The point just above a figure's head.
pub(crate) fn crown(actor: &Actor) -> Vec2 {
    actor.body.pose().end(&actor.body.figure, Bone::Head) - vec2(0.0, actor.body.figure.head_radius)
}

/// Which props are mounted on which. A mounted prop is drawn just after its host, wherever in the order that is.
struct Mounts {
    /// For each mounted prop, the host at the end of its chain.
    roots: BTreeMap<usize, usize>,
    /// For each such host, all that is mounted on it.
    riders: BTreeMap<usize, Vec<usize>>,
}

impl Mounts {
    fn of(run: &Run) -> Self {
        let (mut roots, mut riders) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for mount in &run.scene().contents().mounts {
            let root = *roots.get(&mount.host).unwrap_or(&mount.host);
            roots.insert(mount.prop, root);
            riders.entry(root).or_default().push(mount.prop);
        }
        Self { roots, riders }
    }

    fn is_mounted(&self, prop: usize) -> bool {
        self.roots.contains_key(&prop)
    }

    fn with_riders(&self, root: usize) -> impl Iterator<Item = usize> {
        [root].into_iter().chain(self.riders.get(&root).into_iter().flatten().copied())
    }
}

impl Frame<'_> {
    pub fn image(&self, [width, height]: [u32; 2]) -> Image {
        let mut canvas = Canvas::filled(width, height, self.theme.stage.style.bg_color.opaque());
        self.scenery(&mut canvas);
        self.labels(&mut canvas);
        if self.paths {
            overlay::badges(&mut canvas, self.run, &self.view, self.theme);
        }
        self.bubbles(&mut canvas);
        if self.timestamp {
            self.time_badge(&mut canvas);
        }
        canvas.into_image()
    }

    /// Everything but text: the backdrop, areas, terrain, props, figures and the foreground, each in file order.
    pub fn scenery(&self, canvas: &mut Canvas) {
        scenery::sky(canvas, self.run);
        scenery::decorations(canvas, self.run, &self.view, Depth::Behind);
        if self.areas {
            self.area_boxes(canvas);
        }
        self.terrain(canvas);
        scenery::shadows(canvas, self.run, &self.view);
        self.beams(canvas);
        let mounts = Mounts::of(self.run);
        self.loose_props(canvas, &mounts);
        if self.paths {
            overlay::paths(canvas, self.run, &self.view, self.theme);
        }
        for actor in self.run.actors() {
            self.figure(canvas, actor, &mounts);
        }
        scenery::impact_marks(canvas, self.run, &self.view);
        scenery::decorations(canvas, self.run, &self.view, Depth::Front);
    }

    fn area_boxes(&self, canvas: &mut Canvas) {
        for area in
            self.run.scene().objects().iter().filter(|object| matches!(object.kind, ObjectKind::Area { .. }))
        {
            self.dashed_box(canvas, area, self.theme.stage.area_color);
        }
    }

    /// Each is a bright core in a glow.
    fn beams(&self, canvas: &mut Canvas) {
        for beam in self.run.actors().iter().filter_map(|actor| actor.beam) {
            let line = Geometry::Line(vec![beam.from, beam.to]);
            for (width, opacity) in [(22.0, 0.14), (11.0, 0.3), (4.0, 1.0)] {
                let color = self.theme.stage.beam_color.faded(opacity);
                canvas.stroke(&line, &self.view, Stroke { color, width });
            }
        }
    }

    /// The props that nobody holds, and a placeholder for each that is missing.
    fn loose_props(&self, canvas: &mut Canvas, mounts: &Mounts) {
        let held: BTreeSet<_> =
            self.run.actors().iter().filter_map(|actor| Some(actor.body.held()?.prop)).collect();
        for (index, object) in self.run.scene().objects().iter().enumerate() {
            match &object.kind {
                ObjectKind::Prop { .. } if !held.contains(&index) && !mounts.is_mounted(index) => {
                    self.prop(canvas, index, &self.view, mounts);
                }
                ObjectKind::Placeholder { .. } => self.placeholder(canvas, object),
                _ => {}
            }
        }
    }

    /// A prop, and all that is mounted on it.
    fn prop(&self, canvas: &mut Canvas, root: usize, view: &Transform, mounts: &Mounts) {
        for index in mounts.with_riders(root) {
            let shapes = self.run.scene().objects()[index].prop().map_or(&[][..], |prop| &prop.shapes);
            canvas.shapes(shapes, &view.after(&self.run.transform(index)));
        }
    }

    /// A box with a cross in it.
    fn placeholder(&self, canvas: &mut Canvas, object: &Object) {
        let (color, view) = (self.theme.stage.missing_color, self.view.after(&object.transform()));
        self.dashed_box(canvas, object, color);
        for corner in [vec2(22.0, 22.0), vec2(22.0, -22.0)] {
            canvas.stroke(&Geometry::Line(vec![corner, -corner]), &view, Stroke { color, width: 7.0 });
        }
    }

    /// A figure and what it holds. As in the preview, that is behind it unless its grip says otherwise.
    fn figure(&self, canvas: &mut Canvas, actor: &Actor, mounts: &Mounts) {
        let (objects, body) = (self.run.scene().objects(), &actor.body);
        let figure = &*body.figure;
        let pose = &actor.drawn_pose(&objects[actor.object()].id, self.run.tick());
        let stickman = Stickman { figure, pose, facing: body.facing, look: body.look() };
        let Some((held, art)) = body.held().and_then(|held| Some((held, objects[held.prop].prop()?))) else {
            return stickman.draw(canvas, &self.view, self.theme, None);
        };
        // The drawn pose may differ a little from the simulated one, and the prop stays in its hand.
        let sway = pose.wrist(figure, held.hand) - body.pose().wrist(figure, held.hand);
        let prop_view = Transform { origin: self.view.apply(sway), ..self.view };
        if art.anchors[held.grip].is_in_front() {
            stickman.draw(canvas, &self.view, self.theme, None);
            self.prop(canvas, held.prop, &prop_view, mounts);
        } else {
            self.prop(canvas, held.prop, &prop_view, mounts);
            stickman.draw(canvas, &self.view, self.theme, None);
        }
    }

    fn dashed_box(&self, canvas: &mut Canvas, object: &Object, color: Color) {
        let (outline, view) = (Geometry::Polygon(object.outline()), self.view.after(&object.transform()));
        let line = &self.theme.overlays.style_defaults;
        canvas.fill(&outline, &view, color.faded(0.14));
        canvas.dashed(
            &outline,
            &view,
            Stroke { color, width: line.line_width },
            [line.dash_length, line.dash_gap],
        );
    }

    /// Earth, with turf on the sides that face up.
    fn terrain(&self, canvas: &mut Canvas) {
        let stage = &self.theme.stage;
        // A hairline around each fill closes the seams that anti-aliasing leaves between tiles. On a
        // coarse canvas it is the thinnest line there is, which also keeps the turf in sight.
        let width = if canvas.thinnest > 0.0 { 0.0 } else { 1.4 / self.view.zoom() };
        let mut solid = |points, color| {
            canvas.draw(&Geometry::Polygon(points), &self.view, Some(color), Some(Stroke { color, width }))
        };
        let pieces =
            self.run.scene().objects().iter().filter(|object| matches!(object.kind, ObjectKind::Terrain(_)));
        let mut outlines: Vec<_> =
            pieces.filter_map(|object| convex_hull(object.placed(&object.transform()))).collect();
        // Lower pieces go first, so that one which rests on another covers the turf under it.
        let top = |outline: &[Vec2]| outline.iter().map(|point| point.y).fold(f64::MAX, f64::min);
        outlines.sort_by(|a, b| top(b).total_cmp(&top(a)));
        let strip = |(a, b): (Vec2, Vec2)| vec![a, b, b + vec2(0.0, TURF), a + vec2(0.0, TURF)];
        // The outlines run clockwise, so sides that face up run to the right.
        let faces_up = |(a, b): &(Vec2, Vec2)| b.x - a.x > (b.y - a.y).abs() * LEVELNESS;
        let faces_down = |(a, b): &(Vec2, Vec2)| faces_up(&(*b, *a));
        let rests = |(a, b): &(Vec2, Vec2)| {
            let below_ends = [0.02, 0.98].map(|along| a.lerp(*b, along) + vec2(0.0, TURF / 2.0));
            below_ends.into_iter().all(|point| self.run.is_terrain(point))
        };
        for outline in outlines {
            solid(outline.clone(), stage.terrain_color);
            // A side that rests on other terrain hides the turf there.
            for side in edges(&outline).filter(|side| faces_down(side) && rests(side)) {
                solid(strip(side), stage.terrain_color);
            }
            for side in edges(&outline).filter(faces_up) {
                solid(strip(side), stage.terrain_top_color);
            }
        }
    }

    /// The names of missing props, and with the overlay the IDs of areas.
    fn labels(&self, canvas: &mut Canvas) {
        let stage = &self.theme.stage;
        let face = Typeface::new(self.theme.font(&stage.style, None), self.theme.fonts.sizes.asset_badge);
        for (index, object) in self.run.scene().objects().iter().enumerate() {
            let (text, color) = match &object.kind {
                ObjectKind::Placeholder { reference } => {
                    (reference.rsplit(['/', '\\']).next().unwrap_or_default(), stage.missing_color)
                }
                ObjectKind::Area { .. } if self.areas => (&*object.id, stage.area_color),
                _ => continue,
            };
            let bounds = self.run.bounds(index);
            let above =
                self.view.apply(vec2(bounds.center().x, bounds.min.y)) - vec2(0.0, face.line_height() * 0.7);
            if canvas.bounds().grown(200.0).overlaps(Rect::at(above)) {
                face.draw(canvas, &face.shortened(text, 240.0), above, color);
            }
        }
    }

    pub fn bubbles(&self, canvas: &mut Canvas) {
        let (frame, zoom) = (canvas.bounds().grown(-4.0), self.view.zoom());
        let face = |actor: &Actor| {
            let center = self.view.apply(actor.body.pose().end(&actor.body.figure, Bone::Head));
            Rect::at(center).grown(actor.body.figure.head_radius * zoom)
        };
        let faces: Vec<_> = self.run.actors().iter().map(face).filter(|face| face.overlaps(frame)).collect();
        let mut bubbles = Vec::<Bubble<'_>>::new();
        for (actor, speech) in self.run.actors().iter().filter_map(|actor| Some((actor, actor.speech()?))) {
            let head = self.view.apply(crown(actor));
            if canvas.bounds().grown(actor.body.figure.height() * zoom / 2.0).overlaps(Rect::at(head)) {
                let mut bubble = Bubble::fitting(speech, head, zoom.max(MIN_BUBBLE_ZOOM), frame, self.theme);
                bubble.place(&bubbles.iter().map(Bubble::bounds).collect::<Vec<_>>(), &faces, frame);
                bubbles.push(bubble);
            }
        }
        // A tail that has to pass another bubble goes behind it.
        let (displaced, in_place): (Vec<_>, Vec<_>) = bubbles.into_iter().partition(Bubble::is_displaced);
        for bubble in displaced.iter().rev().chain(&in_place) {
            bubble.draw(canvas);
        }
    }

    fn time_badge(&self, canvas: &mut Canvas) {
        let style = &self.theme.chrome.timestamp_badge;
        let face = Typeface::new(self.theme.font(style, None), self.theme.fonts.sizes.timestamp_badge);
        let (text, icon) = (self.run.timestamp(), face.line_height().round());
        let size = vec2(face.width(&text).round() + icon + style.padding * 2.0, icon + style.padding);
        let badge = Rect::sized(vec2(canvas.bounds().max.x - BADGE_MARGIN - size.x, BADGE_MARGIN), size);
        canvas.panel(
            badge,
            style.corner_radius,
            style.bg_color,
            Some(Stroke { color: style.border_color, width: style.border_width }),
        );
        face.draw(canvas, &text, badge.center() + vec2(icon / 2.0, 0.0), style.text_color);

        // A stopwatch, drawn rather than set, because few fonts have one.
        let view = Transform::new(
            vec2(badge.min.x + style.padding + icon * 0.35, badge.center().y + 1.0),
            0.0,
            Vec2::ONE * (icon * 0.27),
        );
        let hand = Geometry::Line(vec![Vec2::ZERO, vec2(0.35, -0.45)]);
        let button = Geometry::Line(vec![vec2(-0.3, -1.4), vec2(0.3, -1.4)]);
        for part in [Geometry::Circle { center: Vec2::ZERO, radius: 1.0 }, hand, button] {
            canvas.stroke(&part, &view, Stroke { color: style.text_color, width: 0.26 });
        }
    }
}
