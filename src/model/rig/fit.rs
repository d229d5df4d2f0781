//! Fitting a costume to a build and a pose.

use super::{Bone, Figure, Pose, Worn};
use crate::base::geometry::{Rect, Transform, Vec2, vec2};

/// In its bone's lengths: how far a fitted skin reaches past each joint, so that a bent limb has no gap.
const SKIN_OVERLAP: f64 = 0.1;
/// Art for a limb that is this many times as wide as it is tall was drawn lying down.
const LYING_ASPECT: f64 = 1.3;

impl Worn {
    /// As a skin. Art that has no anchor for its bone is centred on it, and scaled to cover it.
    pub fn fitted(self) -> Self {
        let bounds = self.art.painted_bounds(&Transform::IDENTITY);
        let (None, Some(bounds)) = (self.art.fitting(self.bone), bounds) else { return self };
        let size = bounds.size();
        let built_in = &Figure::BUILT_IN;
        let span = built_in.length(self.bone) * (1.0 + 2.0 * SKIN_OVERLAP);
        let (degrees, wanted, drawn) = match self.bone {
            Bone::Head => (0.0, 2.0 * built_in.head_radius, size.x.min(size.y)),
            limb if limb != Bone::Torso && size.x > LYING_ASPECT * size.y => (90.0, span, size.x),
            _ => (0.0, span, size.y),
        };
        let scaled = Transform::new(Vec2::ZERO, degrees, Vec2::ONE * (wanted / drawn.max(1.0)));
        Self { placement: Transform { origin: -scaled.turn(bounds.center()), ..scaled }, ..self }
    }
}

impl Figure {
    /// How many times the built-in figure's size the art on a bone has.
    fn scale_of(&self, bone: Bone) -> f64 {
        let size = |figure: &Self| if bone == Bone::Head { figure.head_radius } else { figure.length(bone) };
        size(self) / size(&Self::BUILT_IN)
    }

    /// Where art sits: at the middle of a bone or the centre of the head, and upright while the figure stands.
    pub fn socket(&self, pose: &Pose, bone: Bone) -> Transform {
        let end = pose.end(self, bone);
        let origin = if bone == Bone::Head { end } else { end.lerp(pose.start(self, bone), 0.5) };
        let down = if matches!(bone, Bone::Head | Bone::Torso) { -pose[bone] } else { pose[bone] };
        let y_axis = down * self.scale_of(bone);
        Transform { origin, x_axis: -y_axis.perpendicular(), y_axis }
    }

    /// From the centre of the head to the top of it, or of what it wears.
    pub fn headroom(&self) -> f64 {
        let on_head = self.costume.all().filter(|worn| worn.bone == Bone::Head);
        let tops = on_head.filter_map(|worn| Some(-worn.art.painted_bounds(&worn.placement)?.min.y));
        tops.map(|top| top * self.scale_of(Bone::Head)).fold(self.head_radius, f64::max)
    }

    /// How far the face, or the art on a bone, extends from its socket.
    pub fn reach_of_art(&self, bone: Bone) -> f64 {
        let art = self.costume.all().filter(|worn| worn.bone == bone);
        let corners = art.filter_map(|worn| worn.art.painted_bounds(&worn.placement)).flat_map(Rect::corners);
        corners.map(|corner| corner.length() * self.scale_of(bone)).fold(self.head_radius, f64::max)
    }

    /// The bounds of a pose with the costume, whichever way it faces.
    pub fn dressed_bounds(&self, pose: &Pose) -> Rect {
        let mut bounds = pose.bounds(self, |_| true);
        for worn in self.costume.all() {
            for side in [1.0, -1.0] {
                let mirror = Transform::new(Vec2::ZERO, 0.0, vec2(side, 1.0));
                let placed = self.socket(pose, worn.bone).after(&mirror).after(&worn.placement);
                bounds = worn.art.painted_bounds(&placed).map_or(bounds, |art| bounds.union(art));
            }
        }
        bounds
    }
}
