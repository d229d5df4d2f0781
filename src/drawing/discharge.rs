//! What an emitter does, for a picture that has no run: the first stretch of its beam, light, spray or shot.

use super::machinery::{beam, droplet, light};
use super::node::Drawing;
use crate::base::geometry::{Rect, Transform, Vec2, vec2};
use crate::model::builtin::Builtin;
use crate::model::prop::{Anchor, Emitter, EmitterKind, Geometry, Prop, Setting, Stroke};
use crate::model::theme::Theme;
use crate::sim::{GRAVITY, Glow};

/// Pixels of its way that are shown.
const REACH: f64 = 220.0;
/// Rays of a light, drops of a spray, or pieces of a shot's arc.
const SAMPLES: u8 = 36;
/// Stepping by this share of the spread, and wrapping round, scatters drops evenly.
const GOLDEN_STEP: f64 = 0.618_034;

pub(crate) struct Discharge {
    emitter: Emitter,
    muzzle: Vec2,
    heading_deg: f64,
}

impl Discharge {
    /// `placed` says where the prop is.
    pub fn of(prop: &Prop, anchor: &Anchor, placed: &Transform) -> Self {
        Self {
            emitter: prop.emitter(&anchor.id).cloned().unwrap_or_default(),
            muzzle: placed.apply(anchor.position),
            heading_deg: anchor.heading(placed).degrees(),
        }
    }

    /// `aside` goes from 0 to 1 across the spread.
    fn direction(&self, aside: f64) -> Vec2 {
        Vec2::from_degrees(self.heading_deg + (aside - 0.5) * self.emitter.get(Setting::Spread))
    }

    /// Seconds of flight that are shown.
    fn flight_seconds(&self) -> f64 {
        let falling =
            (2.0 * REACH / (GRAVITY * self.emitter.get(Setting::GravityScale).abs().max(1.0))).sqrt();
        (REACH / self.emitter.get(Setting::Speed)).min(falling).min(self.emitter.get(Setting::Lifetime))
    }

    /// The ends of its rays, its drops from the youngest, or the arc of its shot.
    fn points(&self) -> Vec<Vec2> {
        let setting = |setting| self.emitter.get(setting);
        let point = |index: u8| {
            let share = f64::from(index) / f64::from(SAMPLES);
            let flown = |aside, gravity_scale: f64| {
                let seconds = self.flight_seconds() * share;
                let fall = vec2(0.0, GRAVITY * gravity_scale * seconds * seconds / 2.0);
                self.muzzle + self.direction(aside) * (setting(Setting::Speed) * seconds) + fall
            };
            match self.emitter.kind {
                EmitterKind::Beam | EmitterKind::Light => {
                    self.muzzle + self.direction(share) * setting(Setting::Range).min(REACH)
                }
                EmitterKind::Spray => {
                    flown((f64::from(index) * GOLDEN_STEP).fract(), setting(Setting::GravityScale))
                }
                EmitterKind::Projectile => flown(0.5, 1.0),
            }
        };
        (0..=SAMPLES).map(point).collect()
    }

    /// The projectile at the end of its arc. One that is in a file of its own is shown as a ball.
    fn shot(&self, points: &[Vec2]) -> Option<(Prop, Transform)> {
        let builtin = Builtin::parse(self.emitter.projectile()?);
        let scale = builtin.map_or(0.2, |_| self.emitter.get(Setting::Scale));
        let [.., before, end] = points else { return None };
        let placed = Transform::new(*end, (*end - *before).degrees(), Vec2::ONE * scale);
        Some((builtin.unwrap_or(Builtin::Ball).prop(), placed))
    }

    pub fn bounds(&self) -> Rect {
        let points = self.points();
        let shot = self.shot(&points).and_then(|(prop, placed)| prop.painted_bounds(&placed));
        points
            .into_iter()
            .map(|point| Rect::at(point).grown(12.0))
            .chain(shot)
            .fold(Rect::at(self.muzzle), Rect::union)
    }

    pub fn draw(&self, drawing: &mut Drawing, view: &Transform, theme: &Theme) {
        let Emitter { kind, color, .. } = self.emitter;
        let points = self.points();
        let glow = |ends| Glow { kind, color, from: self.muzzle, ends, range: REACH, hit: None };
        match kind {
            EmitterKind::Beam => beam(drawing, &glow(points[..1].into()), view, theme),
            EmitterKind::Light => light(drawing, &glow(points), view),
            EmitterKind::Spray => {
                let oldest = self.flight_seconds() / self.emitter.get(Setting::Lifetime);
                for (index, center) in points.into_iter().enumerate() {
                    let age = oldest * index as f64 / f64::from(SAMPLES);
                    droplet(
                        drawing,
                        center,
                        age,
                        color,
                        GRAVITY * self.emitter.get(Setting::GravityScale),
                        view,
                    );
                }
            }
            EmitterKind::Projectile => {
                let shot = self.shot(&points);
                let stroke = Stroke { color: theme.stage.style.muted_text_color, width: 2.0 };
                drawing.dashed(&Geometry::Line(points), view, stroke, [8.0, 6.0]);
                if let Some((prop, placed)) = shot {
                    drawing.art_on(theme.stage.style.bg_color, &prop.shapes, &view.after(&placed));
                }
            }
        }
    }
}
