//! The things that stand in a scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::entity::EntityId;
use super::named_action::Step;
use super::role::ObjectRole;
use super::seat::Seat;
use super::vocabulary::Stance;
use crate::base::geometry::{
    Color, Rect, Transform, Vec2, convex_hull, distance_to_polygon, reduced_hull, vec2,
};
use crate::base::words::keywords;
use crate::model::prop::{Collider, Fixing, Material, Physics, Physique, Prop, Role, Setting};
use crate::model::rig::{Facing, Figure};

/// The most corners that the hull of an overhang keeps.
const OVERHANG_CORNERS: u16 = 32;
/// Pixels. A shape that reaches no farther than this out of the collider has no overhang.
const OVERHANG_TOLERANCE: f64 = 1.0;
/// Pixels that a shape is drawn beyond its points at least.
const MIN_STROKE_RADIUS: f64 = 0.5;
/// Pixels: the box that stands in for a prop whose file can't be used.
const PLACEHOLDER_SIZE: Vec2 = vec2(96.0, 96.0);
/// What a figure lifts in both arms at most: the mass of two wooden crates, and pixels across its narrower side.
const HEAVIEST_LIFT: f64 = 25.0;
const THICKEST_LIFT: f64 = 200.0;

keywords! {
    pub(crate) enum Template {
        /// 240 × 60 px.
        Ground = "ground",
        /// 240 × 120 px, rising to the right.
        Ramp = "ramp",
        /// 120 × 30 px.
        Step = "step",
    }
}

impl Template {
    pub fn size(self) -> Vec2 {
        match self {
            Self::Ground => vec2(240.0, 60.0),
            Self::Ramp => vec2(240.0, 120.0),
            Self::Step => vec2(120.0, 30.0),
        }
    }

    /// Clockwise, about its centre. A ramp rises to the right.
    pub fn outline(self) -> Vec<Vec2> {
        let [top_left, top_right, bottom_right, bottom_left] =
            Rect::centered(Vec2::ZERO, self.size()).corners();
        match self {
            Self::Ground | Self::Step => vec![top_left, top_right, bottom_right, bottom_left],
            Self::Ramp => vec![top_right, bottom_right, bottom_left],
        }
    }
}

/// A prop that can be placed: one that has a hull.
#[derive(Clone, Debug)]
pub(crate) struct SolidProp {
    pub prop: Arc<Prop>,
    pub collider: Collider,
    /// Set for the built-in ball and wheel, which roll on a true circle.
    pub radius: Option<f64>,
    /// The convex hull of the lines and the shapes that aren't solid, where they reach out of the collider's.
    pub overhang: Option<Vec<Vec2>>,
    /// What its emitters fire, by the ID of the anchor, or else why that can't be used.
    pub projectiles: BTreeMap<String, Result<Arc<SolidProp>, String>>,
}

/// How a prop comes into a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entrance {
    /// Pixels a second, and degrees a second.
    pub velocity: Vec2,
    pub spin: f64,
    /// It is not drawn, and takes no part, until it is shown.
    pub is_hidden: bool,
    /// For a projectile, the prop that fired it.
    pub fired_from: Option<EntityId>,
}

impl SolidProp {
    pub fn new(prop: Prop, collider: Collider, radius: Option<f64>) -> Self {
        let loose = prop.shapes.iter().filter(|shape| !shape.is_solid || !shape.geometry.is_closed());
        let mut points = Vec::new();
        for shape in loose {
            let stroke_radius = shape.outline.map_or(0.0, |line| line.width / 2.0).max(MIN_STROKE_RADIUS);
            let corners = Rect::at(Vec2::ZERO).grown(stroke_radius).corners();
            let own = shape.geometry.points();
            let own = convex_hull(own.to_vec())
                .map_or_else(|| own.to_vec(), |hull| reduced_hull(hull, OVERHANG_CORNERS));
            if own.iter().any(|point| distance_to_polygon(*point, &collider.hull) > OVERHANG_TOLERANCE) {
                points.extend(own.iter().flat_map(|point| corners.map(|corner| *point + corner)));
            }
        }
        let overhang = convex_hull(points).map(|hull| reduced_hull(hull, OVERHANG_CORNERS));
        Self { prop: Arc::new(prop), collider, radius, overhang, projectiles: BTreeMap::new() }
    }

    /// With another colour in place of its main one. It is another prop then, and its name says so.
    pub fn painted(&self, color: Color) -> Self {
        let mut prop = Prop::clone(&self.prop);
        let main = prop.main_color();
        for shape in &mut prop.shapes {
            let paints = shape.fill.iter_mut().chain(shape.outline.iter_mut().map(|line| &mut line.color));
            paints.filter(|paint| Some(**paint) == main).for_each(|paint| *paint = color);
        }
        prop.name = format!("{} {}", prop.name, color.to_string().trim_start_matches('#'));
        Self { prop: Arc::new(prop), ..self.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ObjectKind {
    Terrain(Template),
    Prop {
        body: Arc<SolidProp>,
        material: Material,
        fixing: Fixing,
        /// For this object, at its own size.
        physique: Physique,
        entrance: Entrance,
    },
    /// A custom prop whose file can't be used. It is drawn, and takes no part in anything.
    Placeholder {
        reference: String,
    },
    Area {
        size: Vec2,
    },
    /// The figure is already scaled and the facing mirrored.
    Stickman {
        figure: Arc<Figure>,
        facing: Facing,
        queue: Vec<Step>,
        stance: Stance,
        /// What it starts sitting or lying on, unless that is the ground.
        seat: Option<(EntityId, Seat)>,
        /// Whether it starts out of sight.
        is_hidden: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub id: Arc<str>,
    /// Its place in the file's `objects`.
    pub entry: usize,
    /// A stickman's feet, a prop's origin, or the centre of anything else.
    pub position: Vec2,
    pub rotation_deg: f64,
    /// Never zero. Negative mirrors.
    pub scale: Vec2,
    pub kind: ObjectKind,
}

impl Object {
    pub fn transform(&self) -> Transform {
        Transform::new(self.position, self.rotation_deg, self.scale)
    }

    /// At its own size, about (0, 0). A `handedness` of -1 mirrors it.
    pub fn turned(&self, rotation_deg: f64, handedness: f64) -> Transform {
        Transform::new(Vec2::ZERO, rotation_deg, vec2(self.scale.x.abs() * handedness, self.scale.y.abs()))
    }

    pub fn role(&self) -> ObjectRole {
        match self.kind {
            ObjectKind::Terrain(_) => ObjectRole::Terrain,
            ObjectKind::Prop { .. } | ObjectKind::Placeholder { .. } => ObjectRole::Prop,
            ObjectKind::Area { .. } => ObjectRole::Area,
            ObjectKind::Stickman { .. } => ObjectRole::Stickman,
        }
    }

    /// Its art and anchors, if it is a prop that could be loaded.
    pub fn prop(&self) -> Option<&Prop> {
        if let ObjectKind::Prop { body, .. } = &self.kind { Some(&body.prop) } else { None }
    }

    /// Only a prop has any.
    pub fn fixing(&self) -> Fixing {
        if let ObjectKind::Prop { fixing, .. } = self.kind { fixing } else { Fixing::default() }
    }

    /// Only a prop has any.
    pub fn entrance(&self) -> Entrance {
        if let ObjectKind::Prop { entrance, .. } = self.kind { entrance } else { Entrance::default() }
    }

    pub fn is_hidden(&self) -> bool {
        self.entrance().is_hidden || matches!(self.kind, ObjectKind::Stickman { is_hidden: true, .. })
    }

    /// `None` for anything but a prop.
    pub fn physics(&self) -> Option<Physics> {
        let ObjectKind::Prop { material, body, physique, .. } = &self.kind else { return None };
        Some(physique.physics(*material, body.collider.area() * (self.scale.x * self.scale.y).abs()))
    }

    /// Zero for anything but a prop.
    pub fn mass(&self) -> f64 {
        self.physics().map_or(0.0, |physics| physics.mass)
    }

    /// The convex parts of its collider.
    pub fn part_count(&self) -> usize {
        if let ObjectKind::Prop { body, .. } = &self.kind { body.collider.parts().len() } else { 1 }
    }

    /// The direction in which its farthest impact anchor lies from its origin, if it has one.
    pub fn point_deg(&self) -> Option<f64> {
        let points = self.prop()?.anchors.iter().filter(|it| it.role == Role::Impact).map(|it| it.position);
        Some(points.max_by(|a, b| a.length().total_cmp(&b.length()))?.direction()?.degrees())
    }

    /// A projectile from one of its anchors, at (0, 0). `own` is its own ID in the run.
    pub fn projectile(&self, anchor_id: &str, own: EntityId, serial: u32) -> Option<Self> {
        let ObjectKind::Prop { body: gun, .. } = &self.kind else { return None };
        let body = gun.projectiles.get(anchor_id)?.clone().ok()?;
        let scale = gun.prop.emitter(anchor_id)?.get(Setting::Scale) * self.transform().zoom();
        let kind = ObjectKind::Prop {
            material: body.prop.material,
            fixing: Fixing::default(),
            physique: body.prop.physique.enlarged(scale * scale),
            entrance: Entrance { fired_from: Some(own), ..Entrance::default() },
            body,
        };
        let id = format!("{}#{serial}", self.id).into();
        Some(Self {
            id,
            entry: self.entry,
            position: Vec2::ZERO,
            rotation_deg: 0.0,
            scale: Vec2::ONE * scale,
            kind,
        })
    }

    /// How far its outline extends from its origin.
    pub fn radius(&self) -> f64 {
        self.placed(&self.turned(0.0, 1.0)).into_iter().map(Vec2::length).fold(0.0, f64::max)
    }

    /// Whether a figure can lift it without a grip.
    pub fn can_be_cradled(&self) -> bool {
        let size = self.bounds_at(&self.turned(0.0, 1.0)).size();
        self.mass() <= HEAVIEST_LIFT && size.x.min(size.y) <= THICKEST_LIFT
    }

    /// Its convex outline before it is placed. A stickman has none.
    pub fn outline(&self) -> Vec<Vec2> {
        let rectangle = |size| Rect::centered(Vec2::ZERO, size).corners().into();
        match &self.kind {
            ObjectKind::Terrain(template) => template.outline(),
            ObjectKind::Prop { body, .. } => body.collider.hull.clone(),
            ObjectKind::Placeholder { .. } => rectangle(PLACEHOLDER_SIZE),
            ObjectKind::Area { size } => rectangle(*size),
            ObjectKind::Stickman { .. } => Vec::new(),
        }
    }

    /// The convex outline of all that is drawn of it, where `transform` puts it.
    pub fn silhouette(&self, transform: &Transform) -> Vec<Vec2> {
        let mut points = self.placed(transform);
        let Some(overhang) = self.overhang(transform) else { return points };
        points.extend(overhang);
        convex_hull(points).unwrap_or_default()
    }

    /// A prop's [`SolidProp::overhang`], where `transform` puts it.
    pub fn overhang(&self, transform: &Transform) -> Option<Vec<Vec2>> {
        let ObjectKind::Prop { body, .. } = &self.kind else { return None };
        Some(body.overhang.as_ref()?.iter().map(|point| transform.apply(*point)).collect())
    }

    /// The convex parts of its collider, where `transform` puts them.
    pub fn placed_parts(&self, transform: &Transform) -> Vec<Vec<Vec2>> {
        let ObjectKind::Prop { body, .. } = &self.kind else { return vec![self.placed(transform)] };
        body.collider
            .parts()
            .iter()
            .map(|part| part.iter().map(|point| transform.apply(*point)).collect())
            .collect()
    }

    /// The box round its outline, where `transform` puts it.
    pub fn bounds_at(&self, transform: &Transform) -> Rect {
        Rect::around(self.placed(transform)).unwrap_or(Rect::at(transform.origin))
    }

    /// The box round its outline, where the scene puts it.
    pub fn bounds(&self) -> Rect {
        self.bounds_at(&self.transform())
    }

    /// Its outline where `transform` puts it.
    pub fn placed(&self, transform: &Transform) -> Vec<Vec2> {
        self.outline().into_iter().map(|point| transform.apply(point)).collect()
    }
}
