//! Transforms and poses through time.

use super::curve::{Curve, Moment};
use crate::base::geometry::{Transform, Vec2, wrap_degrees};
use crate::model::rig::{Bone, Figure, Pose};

/// The degrees that move a point by `tolerance`, if it is `reach` from what it turns about.
fn angle_tolerance(tolerance: f64, reach: f64) -> f64 {
    (tolerance / reach.max(1.0)).to_degrees()
}

/// The angle that is the same as `degrees`, and nearest to `near`.
fn unwrapped(degrees: f64, near: f64) -> f64 {
    near + wrap_degrees(degrees - near)
}

/// A transform as Godot splits one. X is turned by the rotation, and Y by the rotation and the skew. Angles are
/// in degrees.
pub(crate) struct Motion {
    pub position: Curve,
    pub rotation: Curve,
    pub skew: Curve,
    pub scale: Curve,
    last: Option<Orientation>,
}

#[derive(Clone, Copy)]
struct Orientation {
    degrees: f64,
    /// The sign of the scale along X.
    x_sign: f64,
    handedness: f64,
}

impl Motion {
    /// For something that extends `reach` from its origin.
    pub(super) fn new(tolerance: f64, reach: f64) -> Self {
        Self {
            position: Curve::new(tolerance),
            rotation: Curve::new(angle_tolerance(tolerance, reach)),
            skew: Curve::new(angle_tolerance(tolerance, reach)),
            scale: Curve::new(tolerance / reach.max(1.0)),
            last: None,
        }
    }

    pub(super) fn add(&mut self, moment: Moment, transform: &Transform) {
        let Transform { origin, x_axis, y_axis } = *transform;
        let handedness = transform.handedness();
        let down = y_axis.degrees() - 90.0;
        let near = self.last.map_or(wrap_degrees(down), |last| last.degrees);
        // What becomes its mirror image narrows through nothing, and doesn't spin half a turn.
        let x_sign = match self.last {
            Some(last) if last.handedness == handedness => last.x_sign,
            _ if wrap_degrees(x_axis.degrees() - near).abs() > 90.0 => -1.0,
            _ => 1.0,
        };
        let y_sign = x_sign * handedness;
        let degrees = unwrapped((x_axis * x_sign).degrees(), near);
        self.position.add(moment, &[origin.x, origin.y]);
        self.rotation.add(moment, &[degrees]);
        self.skew.add(moment, &[wrap_degrees((y_axis * y_sign).degrees() - 90.0 - degrees)]);
        self.scale.add(moment, &[x_axis.length() * x_sign, y_axis.length() * y_sign]);
        self.last = Some(Orientation { degrees, x_sign, handedness });
    }
}

/// A figure's pose.
pub(crate) struct Skeleton {
    pub figure: Figure,
    pub hip: Curve,
    /// By [`Bone::index`]: the degrees from the bone that each follows, or else from +X.
    pub angles: [Curve; 10],
    last: [f64; 10],
}

impl Skeleton {
    pub(super) fn new(figure: &Figure, tolerance: f64) -> Self {
        Self {
            figure: figure.clone(),
            hip: Curve::new(tolerance),
            angles: Bone::ALL.map(|bone| Curve::new(angle_tolerance(tolerance, reach(figure, bone)))),
            // Every animation starts from the same turn of each bone, so that a game can blend two.
            last: Bone::ALL.map(|bone| match bone {
                Bone::Torso => -90.0,
                Bone::Thigh(_) => 90.0,
                Bone::UpperArm(_) => 180.0,
                Bone::Head | Bone::Forearm(_) | Bone::Shin(_) => 0.0,
            }),
        }
    }

    pub(super) fn add(&mut self, moment: Moment, pose: &Pose, hip: Vec2) {
        self.hip.add(moment, &[hip.x, hip.y]);
        for bone in Bone::ALL {
            let base = bone.follows().map_or(0.0, |parent| pose[parent].degrees());
            let last = &mut self.last[bone.index()];
            *last = unwrapped(pose[bone].degrees() - base, *last);
            self.angles[bone.index()].add(moment, &[*last]);
        }
    }
}

/// The length of a bone and of the longest chain that follows it.
fn reach(figure: &Figure, bone: Bone) -> f64 {
    let following = Bone::ALL.into_iter().filter(|other| other.follows() == Some(bone));
    figure.length(bone) + following.map(|other| reach(figure, other)).fold(0.0, f64::max)
}
