//! Joints: what holds two props together, or a prop to a place.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::entity::{ByEntity, EntityId, JointId};
use super::lints;
use super::object::Object;
use crate::base::escape::excerpt;
use crate::base::geometry::{Transform, Vec2, vec2};
use crate::base::words::keywords;
use crate::json::{Findings, Span};

/// Pixels by which a joint may be open at the start, and not count as torn.
const TOLERANCE: f64 = 2.0;
/// Pixels a second, each second.
pub(crate) const GRAVITY: f64 = 980.0;
/// The share of its length that a spring stretches by under its load, if it has no `stiffness`.
const USUAL_SAG: f64 = 0.25;
/// Pixels. A shorter spring stretches as far as one of this length.
const SHORTEST_SAGGING: f64 = 40.0;
/// The share of critical damping that a spring has, so that it comes to rest in some seconds.
const SPRING_DAMPING: f64 = 0.03;
/// A motor with no `strength` can lift this many times what it joins. A hinge's can do so at this many pixels.
const USUAL_MIGHT: f64 = 20.0;
const USUAL_LEVER: f64 = 60.0;

keywords! {
    pub(crate) enum JointKind {
        /// Keeps two points together, and lets them turn.
        Hinge = "hinge",
        /// Keeps two things as they are to each other.
        Weld = "weld",
        /// Lets one thing move along a line, without turning.
        Slider = "slider",
        /// Keeps two points within a length of each other.
        Rope = "rope",
        /// Pulls or pushes two points to a length from each other.
        Spring = "spring",
    }
}

impl JointKind {
    /// Besides its ID, its type, its ends and `break_force`.
    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Hinge => &["limits", "motor"],
            Self::Weld => &[],
            Self::Slider => &["limits", "motor", "axis_deg"],
            Self::Rope => &["length"],
            Self::Spring => &["length", "stiffness"],
        }
    }

    pub fn can_be_driven(self) -> bool {
        self.keys().contains(&"motor")
    }

    /// Whether its ends are apart, with something drawn between them.
    pub fn is_flexible(self) -> bool {
        matches!(self, Self::Rope | Self::Spring)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct End {
    /// `None` for a fixed place.
    pub prop: Option<EntityId>,
    /// In the prop's own pixels, or else in the scene's.
    pub point: Vec2,
}

impl End {
    /// `placed` says where a prop is.
    pub fn place(&self, placed: impl FnOnce(EntityId) -> Transform) -> Vec2 {
        self.prop.map_or(self.point, |prop| placed(prop).apply(self.point))
    }
}

/// Angles and distances are those of `a` from `b`, and are zero at the start.
#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub id: Arc<str>,
    /// Its place in the file's `joints`.
    pub entry: usize,
    pub kind: JointKind,
    /// At least one is on a prop.
    pub ends: [End; 2],
    /// The least and the most: degrees for a hinge, and pixels for a slider.
    pub limits: Option<[f64; 2]>,
    /// Degrees or pixels a second.
    pub motor_speed: Option<f64>,
    /// The most torque or force that its motor has, now or once a rule starts it.
    pub motor_strength: f64,
    /// The way that a slider goes at the start.
    pub axis: Vec2,
    /// Pixels, for a rope or a spring.
    pub length: f64,
    /// A spring's force for each pixel that it is stretched.
    pub stiffness: f64,
    /// The mass that it moves: that of one end, or less if both are loose.
    pub load: f64,
    pub break_force: Option<f64>,
}

impl Joint {
    pub fn props(&self) -> impl Iterator<Item = EntityId> + use<> {
        self.ends.into_iter().filter_map(|end| end.prop)
    }

    /// Whether none of its props is hidden.
    pub fn is_shown(&self, entities: &ByEntity<Object>) -> bool {
        self.props().all(|prop| !entities[prop].is_hidden())
    }

    /// A spring's force for each pixel a second that it changes its length at.
    pub fn damping(&self) -> f64 {
        2.0 * SPRING_DAMPING * (self.stiffness * self.load).sqrt()
    }

    /// The pixels by which it is open. `placed` says where a prop is now, and `objects` where it started.
    pub fn gap(&self, objects: &ByEntity<Object>, placed: impl Fn(EntityId) -> Transform) -> f64 {
        let [a, b] = self.ends.map(|end| end.place(&placed));
        match self.kind {
            JointKind::Hinge | JointKind::Weld => a.distance(b),
            JointKind::Rope => (a.distance(b) - self.length).max(0.0),
            JointKind::Slider => {
                let turn = |prop| placed(prop).rotation_deg() - objects[prop].transform().rotation_deg();
                Vec2::from_degrees(self.axis.degrees() + self.ends[1].prop.map_or(0.0, turn))
                    .cross(a - b)
                    .abs()
            }
            JointKind::Spring => 0.0,
        }
    }

    /// The prop that its events are about.
    pub fn subject(&self) -> EntityId {
        self.props().next().expect("one end is on a prop")
    }
}

/// A joint as it is read. Its defaults depend on where its props start, which `on` may yet change.
pub(super) struct WrittenJoint {
    pub id: Arc<str>,
    pub entry: usize,
    pub span: Span,
    pub kind: JointKind,
    pub ends: [End; 2],
    pub limits: Option<[f64; 2]>,
    pub motor_speed: Option<f64>,
    pub motor_strength: Option<f64>,
    pub axis_deg: Option<f64>,
    pub length: Option<f64>,
    pub stiffness: Option<f64>,
    pub break_force: Option<f64>,
}

impl WrittenJoint {
    /// One that starts torn is reported, and is given the slack that it needs, so that nothing jumps.
    pub fn fitted(self, objects: &ByEntity<Object>, findings: &mut Findings) -> Joint {
        let mut ends = self.ends;
        let [a, b] = ends.map(|end| end.place(|prop| objects[prop].transform()));
        let gap = a.distance(b);
        if let Some((cause, remedy)) = self.tear(gap) {
            let problem = format!("the {} \"{}\" starts torn: {cause}", self.kind, excerpt(&self.id));
            findings.push(lints::TORN_JOINT.at(self.span.clone(), problem, remedy));
        }
        if !self.kind.is_flexible() {
            // A slider's line goes through `a`. Anything else is joined at `b`.
            let (moved, to) = if self.kind == JointKind::Slider { (1, a) } else { (0, b) };
            let end = &mut ends[moved];
            end.point = end.prop.map_or(to, |prop| objects[prop].transform().inverse().apply(to));
        }
        let props = ends.iter().filter_map(|end| Some(&objects[end.prop?]));
        let loose: Vec<_> = props.clone().filter(|it| !it.fixing().is_fixed).map(Object::mass).collect();
        let masses = if loose.is_empty() { props.map(Object::mass).collect() } else { loose };
        let load = 1.0 / masses.iter().map(|mass| 1.0 / mass).sum::<f64>();
        let length = match (self.kind, self.length) {
            (JointKind::Rope, Some(length)) if gap > length + TOLERANCE => gap,
            (_, length) => length.unwrap_or(gap),
        };
        let lever = if self.kind == JointKind::Hinge { USUAL_LEVER } else { 1.0 };
        let toward_a = if gap > TOLERANCE { (a - b) / gap } else { vec2(1.0, 0.0) };
        Joint {
            id: self.id,
            entry: self.entry,
            kind: self.kind,
            ends,
            limits: self.limits.map(|[min, max]| [min.min(0.0), max.max(0.0)]),
            motor_speed: self.motor_speed,
            motor_strength: self
                .motor_strength
                .unwrap_or(USUAL_MIGHT * GRAVITY * lever * masses.iter().sum::<f64>()),
            axis: self.axis_deg.map_or(toward_a, Vec2::from_degrees),
            length: length.max(1.0),
            stiffness: self.stiffness.unwrap_or(load * GRAVITY / (USUAL_SAG * length.max(SHORTEST_SAGGING))),
            load,
            break_force: self.break_force,
        }
    }

    /// A cause and a remedy, for ends that are `gap` pixels apart.
    fn tear(&self, gap: f64) -> Option<(String, &'static str)> {
        match (self.kind, self.length, self.limits) {
            (JointKind::Hinge, ..) if gap > TOLERANCE => Some((
                format!("its ends are {gap:.0} px apart"),
                "move them together, give one an \"offset\", or use a rope",
            )),
            (JointKind::Rope, Some(length), _) if gap > length + TOLERANCE => Some((
                format!("it is {length} px long, and its ends are {gap:.0} px apart"),
                "move them nearer, or leave out \"length\" to have it start taut",
            )),
            (_, _, Some([min, max])) if min > 0.0 || max < 0.0 => Some((
                "it is outside its limits".into(),
                "make \"min\" 0 or less and \"max\" 0 or more, since they count from where it starts",
            )),
            _ => None,
        }
    }
}

/// What a rule or a trigger needs to know of the joint that it names.
#[derive(Clone, Default)]
pub(super) struct JointsById(pub BTreeMap<Arc<str>, (JointId, JointKind)>);

impl JointsById {
    pub fn of(joints: &[WrittenJoint]) -> Self {
        Self(
            joints.iter().enumerate().map(|(index, it)| (it.id.clone(), (JointId(index), it.kind))).collect(),
        )
    }
}
