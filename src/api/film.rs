//! Filming a scene through its own camera.

use std::fmt;

use super::drawing::{Theme, image_size};
use super::take::Take;
use crate::film::{self, Overlay, Rehearsal, aspect};
use crate::model::scene::Scene;
use crate::model::scene::time::{TICKS_PER_SECOND, USUAL_LIMIT};
use crate::picture::{Clock, Filming, Sequence, SubtitleFormat, of_frame};
use crate::raster::Image;
use crate::sim::{Player, Until};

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
        Self::new(Player::new(scene), scene.usual_limit(), theme, image_size(width, height))
    }

    /// Like [`Film::of_scene`], with the take's edits. It goes on past the take's pause.
    pub fn of_take(take: &Take, theme: &Theme, width: u32, height: u32) -> Self {
        Self::new(take.0.player.clone(), USUAL_LIMIT.max(take.0.tick), theme, image_size(width, height))
    }

    fn new(start: Player, limit: u32, theme: &Theme, size: [u32; 2]) -> Self {
        let mut rehearsal = Rehearsal::new(&start, limit, aspect(size));
        let mut player = start;
        player.play(Until::Rest { limit: rehearsal.cues.limit }, |moment| {
            rehearsal.observe(moment.run, &theme.0)
        });
        let last_tick = rehearsal.cues.last_tick(player.run.tick());
        let film = rehearsal.finish(player, last_tick, &theme.0, Overlay::Hidden);
        Self { film, theme: theme.clone(), size, last_tick }
    }

    /// Its length on the screen: the scene's `duration`, or until all is at rest and the last shot, title and fade are
    /// over, or else a minute of the scene. Slow motion makes it longer.
    pub fn seconds(&self) -> f64 {
        self.seconds_at(self.last_tick)
    }

    /// When the film shows a tick of the run, such as that of an event.
    pub fn seconds_at(&self, tick: u32) -> f64 {
        self.film.tempo.film_ticks(tick.into()) / f64::from(TICKS_PER_SECOND)
    }

    /// The picture at a time, which is brought within its length and may fall between two ticks.
    ///
    /// Ask for frames in order. Going back plays the scene again from its start.
    pub fn frame(&mut self, seconds: f64) -> Image {
        let ticks = self.film.tempo.run_ticks(seconds * f64::from(TICKS_PER_SECOND));
        let ticks = if ticks.is_nan() { 0.0 } else { ticks.clamp(0.0, self.last_tick.into()) };
        let frame = self.film.frame(ticks, self.size);
        of_frame(&frame, &self.theme.0, self.size)
    }

    /// Its speech and its titles, as the text of a SubRip file.
    pub fn to_srt(&self) -> String {
        self.sequence().subtitles(SubtitleFormat::SubRip)
    }

    /// Its speech and its titles, as the text of a WebVTT file.
    pub fn to_vtt(&self) -> String {
        self.sequence().subtitles(SubtitleFormat::WebVtt)
    }

    /// One labelled panel for each shot, line and title. `None` if there are too many for one picture.
    pub fn storyboard(&self) -> Option<Image> {
        self.sequence().storyboard().ok().map(|(sheet, _)| sheet)
    }

    fn filming(&self) -> Filming<'_> {
        Filming { film: self.film.clone(), theme: &self.theme.0, size: self.size, clock: Clock::Hidden }
    }

    fn sequence(&self) -> Sequence<'_> {
        Sequence::of(self.filming(), 0..=self.last_tick)
    }
}
