//! One frame of a run.

use std::collections::{BTreeMap, BTreeSet};

use super::bubble::Bubble;
use super::canvas::Canvas;
use super::figure::Stickman;
use super::text::Typeface;
use super::{Image, overlay, scenery};
use crate::geometry::{Color, Rect, Transform, Vec2, convex_hull, edges, vec2};
use crate::prop::{Geometry, Stroke};
use crate::rig::Bone;
use crate::scene::scenery::Depth;
use crate::scene::{Kind, Object};
use crate::sim::{Actor, Run};
use crate::theme::Theme;

/// Scene pixels of turf on terrain that faces up.
const TURF: f64 = 7.0;
/// Bubbles shrink with the scene, but not below this share of their size, so that they stay readable.
pub(super) const MIN_BUBBLE_ZOOM: f64 = 0.4;
/// Canvas pixels between the edge and the timestamp.
const BADGE_MARGIN: f64 = 12.0;

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub run: &'a Run,
    pub theme: &'a Theme,
    /// From the scene to the canvas.
    pub view: Transform,
    pub areas: bool,
    /// Whether to show paths, waypoints and drop lines.
    pub paths: bool,
}

/// The point just above a figure's head.
pub(crate) fn crown(actor: &Actor) -> Vec2 {
    actor.body.pose().end(&actor.body.figure, Bone::Head) - vec2(0.0, actor.body.figure.head_radius)
}

impl Frame<'_> {
    pub fn image(&self, [width, height]: [u32; 2], has_timestamp: bool) -> Image {
        let mut canvas = Canvas::filled(width, height, self.theme.stage.style.bg_color.opaque());
        self.scenery(&mut canvas);
        self.labels(&mut canvas);
        if self.paths {
            overlay::badges(&mut canvas, self.run, &self.view, self.theme);
        }
        self.bubbles(&mut canvas);
        if has_timestamp {
            self.timestamp(&mut canvas);
        }
        canvas.into_image()
    }

    /// Everything but text: the backdrop, areas, terrain, props, figures and the foreground, each in file order.
    pub fn scenery(&self, canvas: &mut Canvas) {
        let objects = || self.run.scene().objects().iter().enumerate();
        let stage = &self.theme.stage;
        scenery::sky(canvas, self.run);
        scenery::decorations(canvas, self.run, &self.view, Depth::Behind);
        for (_, area) in
            objects().filter(|(_, object)| self.areas && matches!(object.kind, Kind::Area { .. }))
        {
            self.dashed_box(canvas, area, stage.area_color);
        }
        self.terrain(canvas);
        scenery::shadows(canvas, self.run, &self.view);
        let held: BTreeSet<_> =
            self.run.actors().iter().filter_map(|actor| Some(actor.body.held()?.prop)).collect();
        // A mounted prop is drawn just after its host, wherever in the order that is.
        let (mut hosts, mut riders) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for mount in &self.run.scene().contents().mounts {
            let root = *hosts.get(&mount.host).unwrap_or(&mount.host);
            hosts.insert(mount.prop, root);
            riders.entry(root).or_default().push(mount.prop);
        }
        let prop = |canvas: &mut Canvas, root: usize, view: &Transform| {
            for &index in [root].iter().chain(riders.get(&root).into_iter().flatten()) {
                let shapes = self.run.scene().objects()[index].prop().map_or(&[][..], |prop| &prop.shapes);
                canvas.shapes(shapes, &view.after(&self.run.transform(index)));
            }
        };
        for beam in self.run.actors().iter().filter_map(|actor| actor.beam) {
            for (width, opacity) in [(22.0, 0.14), (11.0, 0.3), (4.0, 1.0)] {
                canvas.stroke(
                    &Geometry::Line(vec![beam.from, beam.to]),
                    &self.view,
                    Stroke { color: stage.beam_color.faded(opacity), width },
                );
            }
        }
        for (index, object) in objects() {
            match &object.kind {
                Kind::Prop { .. } if !held.contains(&index) && !hosts.contains_key(&index) => {
                    prop(canvas, index, &self.view)
                }
                Kind::Placeholder { .. } => {
                    self.dashed_box(canvas, object, stage.missing_color);
                    for corner in [vec2(22.0, 22.0), vec2(22.0, -22.0)] {
                        let cross = Geometry::Line(vec![corner, -corner]);
                        canvas.stroke(
                            &cross,
                            &self.view.after(&object.transform()),
                            Stroke { color: stage.missing_color, width: 7.0 },
                        );
                    }
                }
                _ => {}
            }
        }
        if self.paths {
            overlay::paths(canvas, self.run, &self.view, self.theme);
        }
        for actor in self.run.actors() {
            let (body, id) = (&actor.body, &self.run.scene().objects()[actor.object()].id);
            let (figure, pose) = (&*body.figure, &actor.drawn_pose(id, self.run.tick()));
            // As in the preview, a held prop is behind its figure unless its grip says otherwise.
            let in_hand = |canvas: &mut Canvas, in_front: bool| {
                let Some(held) = body.held() else { return };
                let art = self.run.scene().objects()[held.prop].prop();
                if art.is_some_and(|art| art.anchors[held.grip].is_in_front() == in_front) {
                    let swayed = pose.wrist(figure, held.hand) - body.pose().wrist(figure, held.hand);
                    prop(canvas, held.prop, &Transform { origin: self.view.apply(swayed), ..self.view });
                }
            };
            in_hand(canvas, false);
            Stickman { figure, pose, facing: body.facing, look: body.look() }
                .draw(canvas, &self.view, self.theme, None);
            in_hand(canvas, true);
        }
        scenery::impact_marks(canvas, self.run, &self.view);
        scenery::decorations(canvas, self.run, &self.view, Depth::Front);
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
            self.run.scene().objects().iter().filter(|object| matches!(object.kind, Kind::Terrain(_)));
        let mut outlines: Vec<_> =
            pieces.filter_map(|object| convex_hull(object.placed(&object.transform()))).collect();
        // Lower pieces go first, so that one which rests on another covers the turf under it.
        let top = |outline: &[Vec2]| outline.iter().map(|point| point.y).fold(f64::MAX, f64::min);
        outlines.sort_by(|a, b| top(b).total_cmp(&top(a)));
        let strip = |(a, b): (Vec2, Vec2)| vec![a, b, b + vec2(0.0, TURF), a + vec2(0.0, TURF)];
        for outline in outlines {
            solid(outline.clone(), stage.terrain_color);
            // The outline runs clockwise, so sides that face down run to the left.
            let sides = |sign: f64| {
                edges(&outline).filter(move |(a, b)| (b.x - a.x) * sign > (b.y - a.y).abs() * 0.6)
            };
            let rests = |(a, b): &(Vec2, Vec2)| {
                [0.02, 0.98]
                    .iter()
                    .all(|along| self.run.is_terrain(a.lerp(*b, *along) + vec2(0.0, TURF / 2.0)))
            };
            sides(-1.0).filter(rests).for_each(|side| solid(strip(side), stage.terrain_color));
            sides(1.0).for_each(|side| solid(strip(side), stage.terrain_top_color));
        }
    }

    /// The names of missing props, and with the overlay the IDs of areas.
    fn labels(&self, canvas: &mut Canvas) {
        let stage = &self.theme.stage;
        let face = Typeface::new(self.theme.font(&stage.style, None), self.theme.fonts.sizes.asset_badge);
        for (index, object) in self.run.scene().objects().iter().enumerate() {
            let (text, color) = match &object.kind {
                Kind::Placeholder { reference } => {
                    (reference.rsplit(['/', '\\']).next().unwrap_or_default(), stage.missing_color)
                }
                Kind::Area { .. } if self.areas => (&*object.id, stage.area_color),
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
        let is_raised = |bubble: &&Bubble<'_>| bubble.is_displaced();
        for bubble in bubbles.iter().filter(is_raised).rev().chain(bubbles.iter().filter(|it| !is_raised(it)))
        {
            bubble.draw(canvas);
        }
    }

    fn timestamp(&self, canvas: &mut Canvas) {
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
