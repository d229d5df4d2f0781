//! Pictures of a run.

use std::fmt;

use crate::base::geometry::{Transform, Vec2, vec2};
use crate::drawing::Stage;
use crate::film::{self, Overlay, Still, Survey};
use crate::json::limits;
use crate::model::theme::{self, Bundled};
use crate::picture::{Clock, of_stage};
use crate::raster::Image;
use crate::sim::Run;

const MIN_ZOOM: f64 = 0.001;
const MAX_ZOOM: f64 = 1000.0;

/// The colours, sizes and fonts that a run is drawn with. The default is the dark theme.
#[derive(Clone)]
pub struct Theme(pub(crate) theme::Theme);

impl Default for Theme {
    fn default() -> Self {
        Self(Bundled::Dark.theme())
    }
}

impl fmt::Debug for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Theme").finish_non_exhaustive()
    }
}

/// Which part of a scene a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    center: Vec2,
    zoom: f64,
}

impl Camera {
    /// Puts a place in the scene at the middle of the picture.
    ///
    /// `zoom` is picture pixels per scene pixel. It is brought within 0.001 to 1,000. A coordinate that is not
    /// finite counts as 0, and a zoom that is not a number as 1.
    pub fn new(center: Vec2, zoom: f64) -> Self {
        let finite = |value: f64| if value.is_finite() { value } else { 0.0 };
        let zoom = if zoom.is_nan() { 1.0 } else { zoom.clamp(MIN_ZOOM, MAX_ZOOM) };
        Self { center: vec2(finite(center.x), finite(center.y)), zoom }
    }

    /// From the scene to the pixels of a picture of this size. Use it to draw over the picture.
    pub fn view(&self, width: u32, height: u32) -> Transform {
        let [width, height] = image_size(width, height);
        let middle = vec2(width.into(), height.into()) * 0.5;
        Transform::new(middle - self.center * self.zoom, 0.0, Vec2::ONE * self.zoom)
    }
}

/// A picture of a run as it stands, with no timestamp or other overlay.
///
/// Each side is brought within 1 to 8,192 px.
///
/// ```
/// use stickstage::{Camera, Run, Scene, Theme};
///
/// let (scene, _) = Scene::load("scenes/greeting.scene")?;
/// let (theme, _) = Theme::load("themes/light.json")?;
/// let run = Run::start(&scene);
/// let camera = Camera::new(run.transform_of("sam").unwrap().origin, 0.5);
/// let png = stickstage::draw(&run, &theme, &camera, 640, 360).to_png();
/// # assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), stickstage::Error>(())
/// ```
pub fn draw(run: &Run, theme: &Theme, camera: &Camera, width: u32, height: u32) -> Image {
    let view = camera.view(width, height);
    let still = Still::of(run);
    of_stage(Stage::new(&still, &theme.0, view, Overlay::Hidden), image_size(width, height), Clock::Hidden)
}

/// A picture of a run as it stands, in the default theme, fitted to its props, its figures and where
/// they are going.
///
/// Each side is brought within 1 to 8,192 px.
///
/// ```
/// let (scene, _) = stickstage::Scene::load("scenes/greeting.scene")?;
/// let mut run = stickstage::Run::start(&scene);
/// let before = stickstage::frame(&run, 320, 180);
/// while run.tick() < 30 {
///     run.advance();
/// }
/// assert_ne!(stickstage::frame(&run, 320, 180), before);
/// # Ok::<(), stickstage::Error>(())
/// ```
pub fn frame(run: &Run, width: u32, height: u32) -> Image {
    let theme = &Bundled::Dark.theme();
    let size = image_size(width, height);
    let view = film::Camera::Fixed(Survey::at_a_glance(run, theme)).view(0.0, size);
    of_stage(Stage::new(&Still::of(run), theme, view, Overlay::Hidden), size, Clock::Shown)
}

pub(super) fn image_size(width: u32, height: u32) -> [u32; 2] {
    [width, height].map(|side| side.clamp(1, limits::IMAGE_SIDE))
}
