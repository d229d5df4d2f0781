//! The pictures of `diff --report`: each asset before and after, at one scale.

use crate::base::geometry::{Rect, Transform, fit};
use crate::drawing::{Drawing, Stickman};
use crate::film::{Camera, Film, Overlay, Survey};
use crate::model::rig::{Facing, Pose};
use crate::model::theme::Theme;
use crate::picture::{self, Clock, Filming};
use crate::raster::{Canvas, Image};
use crate::review::changes::{Model, Version};
use crate::review::snapshot::Artifact;
use crate::sim::{Player, Until};

pub(super) const LABELS: [&str; 2] = ["before", "after"];
/// Pixels along the picture of a prop or a figure.
const SIZE: u32 = 420;
/// Pixels left clear around a figure.
const MARGIN: f64 = 24.0;
const FRAME_SIZE: [u32; 2] = [640, 360];

/// A scene is shown at `tick`.
pub(super) fn views(
    versions: [Option<&Version>; 2],
    tick: u32,
    theme: &Theme,
) -> Vec<(&'static str, Artifact)> {
    let models = versions.map(|version| version.map(|version| &version.model));
    let bounds = models.iter().flatten().filter_map(|model| subject(model, tick, theme)).reduce(Rect::union);
    let view = |(label, model): (_, Option<&Model>)| {
        Some((label, Artifact::Picture(picture(model?, bounds?, tick, theme)?)))
    };
    LABELS.into_iter().zip(models).filter_map(view).collect()
}

/// What a picture of this version has to show.
fn subject(model: &Model, tick: u32, theme: &Theme) -> Option<Rect> {
    match model {
        Model::Prop(prop) => {
            let anchors = Rect::around(prop.anchors.iter().map(|anchor| anchor.position));
            anchors.into_iter().chain(prop.painted_bounds(&Transform::IDENTITY)).reduce(Rect::union)
        }
        Model::Figure(figure) => Some(figure.dressed_bounds(&Pose::standing(figure, Facing::Forward))),
        Model::Scene(scene) => {
            let mut player = Player::new(scene);
            let mut survey = Survey::new(&player.run);
            player.play(Until::Tick(tick), |moment| survey.observe(moment.run, theme));
            Some(survey.bounds(Overlay::Shown))
        }
        Model::Other | Model::Unusable(_) => None,
    }
}

fn picture(model: &Model, subject: Rect, tick: u32, theme: &Theme) -> Option<Image> {
    match model {
        Model::Prop(prop) => Some(picture::annotated(prop, subject, SIZE, theme)),
        Model::Figure(figure) => {
            let mut drawing = Drawing::new([SIZE, SIZE]);
            let view = fit(subject, drawing.bounds().grown(-MARGIN));
            let facing = Facing::Forward;
            let pose = &Pose::standing(figure, facing);
            Stickman::posed(figure, pose, facing).draw(&mut drawing, &view, theme, None);
            Some(Canvas::of(&drawing, theme.backdrop()).into_image())
        }
        Model::Scene(scene) => {
            let film = Film::new(Player::new(scene), Camera::Fixed(subject), Overlay::Shown);
            Some(Filming { film, theme, size: FRAME_SIZE, clock: Clock::Shown }.shoot(tick))
        }
        Model::Other | Model::Unusable(_) => None,
    }
}
