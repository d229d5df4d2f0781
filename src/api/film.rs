//! Filming a scene through its own camera.

use std::fmt;

use super::drawing::{Theme, image_size};
use super::take::Take;
use crate::drawing::Stage;
use crate::film::{self, Overlay, Rehearsal, aspect};
use crate::model::scene::Scene;
use crate::model::scene::time::{self, TICKS_PER_SECOND};
use crate::picture::{Clock, of_stage};
use crate::raster::Image;
use crate::sim::{Player, Until};

/// A scene that never comes to rest is filmed for this many ticks.
const LIMIT: u32 = 60 * TICKS_PER_SECOND;

/// The pictures that `simulate --record` makes: through the scene's camera, or else with all the action in view.
///
/// ```
/// use stickstage::{Film, Scene, Theme};
///
/// let (scene, _) = Scene::load("scenes/greeting.scene")?;
/// let mut film = Film::of_scene(&scene, &Theme::default(), 160, 90);
/// for frame in 0..(film.seconds() * 2.0) as u32 {
///     let image = film.frame(f64::from(frame) / 2.0);
///     assert_eq!(image.width(), 160);
/// }
/// # Ok::<(), stickstage::Error>(())
/// ```
#[derive(Clone)]
pub struct Film {
    film: film::Film,
    theme: Theme,
    size: [u32; 2],
    last_tick: u32,
}

impl fmt::Debug for Film {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Film({} s)", self.seconds())
    }
}

impl Film {
    /// Plays the scene once, so that the camera knows what is coming. Each side is brought within 1 to 8,192 px.
    pub fn of_scene(scene: &Scene, theme: &Theme, width: u32, height: u32) -> Self {
        Self::new(Player::new(scene), LIMIT, theme, image_size(width, height))
    }

    /// Like [`Film::of_scene`], with the take's edits. It goes on past the take's pause.
    pub fn of_take(take: &Take, theme: &Theme, width: u32, height: u32) -> Self {
        Self::new(take.0.player.clone(), LIMIT.max(take.0.tick), theme, image_size(width, height))
    }

    fn new(start: Player, limit: u32, theme: &Theme, size: [u32; 2]) -> Self {
        let mut rehearsal = Rehearsal::new(&start.run);
        let mut player = start.clone();
        player.play(Until::Rest { limit }, |moment| rehearsal.observe(moment.run, &theme.0));
        let last_tick = film::last_tick(player.run.scene(), player.run.tick()).min(limit);
        let camera = rehearsal.finish(player, last_tick, aspect(size), &theme.0, Overlay::Hidden);
        Self { film: film::Film::new(start, camera, Overlay::Hidden), theme: theme.clone(), size, last_tick }
    }

    /// Its length: until all is at rest and the last shot has been seen, or else a minute.
    pub fn seconds(&self) -> f64 {
        time::seconds(self.last_tick)
    }

    /// The picture at a time, which is brought within its length and may fall between two ticks.
    ///
    /// Ask for frames in order. Going back plays the scene again from its start.
    pub fn frame(&mut self, seconds: f64) -> Image {
        let ticks = seconds * f64::from(TICKS_PER_SECOND);
        let ticks = if ticks.is_nan() { 0.0 } else { ticks.clamp(0.0, self.last_tick.into()) };
        let frame = self.film.frame(ticks, self.size);
        of_stage(
            Stage::new(&frame.still, &self.theme.0, frame.view, Overlay::Hidden),
            self.size,
            Clock::Hidden,
        )
    }
}
