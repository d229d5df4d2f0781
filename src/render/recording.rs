//! Plays a run and films it.

use std::path::Path;

use super::animation::{self, Container};
use super::{Camera, Frame, Image, Survey};
use crate::document::{Error, limits, write};
use crate::scene::time::TICKS_PER_SECOND;
use crate::sim::{Player, Run};
use crate::theme::{Bundled, Theme};

/// Frames per second. A GIF can't go faster than 50, because viewers slow shorter delays down.
const MAX_GIF_FPS: u16 = 50;

/// A picture of a run as it stands, in the default theme, fitted to its props, its figures and where
/// they are going.
///
/// Each side is brought within 1 to 8,192 px.
///
/// ```
/// let (scene, _) = stickstage::Scene::load("scenes/greeting.scene")?;
/// let mut run = stickstage::Run::start(&scene);
/// let before = stickstage::frame(&run, 320, 180);
/// (0..30).for_each(|_| drop(run.step()));
/// assert_ne!(stickstage::frame(&run, 320, 180), before);
/// # Ok::<(), stickstage::Error>(())
/// ```
pub fn frame(run: &Run, width: u32, height: u32) -> Image {
    let (theme, size) =
        (&Bundled::Dark.theme(), [width, height].map(|side| side.clamp(1, limits::IMAGE_SIDE)));
    let view = Camera::Fixed(Survey::at_a_glance(run, theme)).view(size);
    Frame { run, theme, view, areas: false, paths: false }.image(size)
}

pub(crate) struct Filming<'a> {
    /// At time zero.
    pub player: Player,
    pub camera: Camera,
    pub theme: &'a Theme,
    pub size: [u32; 2],
    pub overlay: bool,
}

impl<'a> Filming<'a> {
    /// With a camera that holds still and shows everything that happens up to a tick.
    pub fn fitted(player: Player, last_tick: u32, theme: &'a Theme, size: [u32; 2], overlay: bool) -> Self {
        let (mut rehearsal, mut survey) = (player.clone(), Survey::new(&player.run));
        survey.observe(&rehearsal.run, theme);
        for _ in 0..last_tick {
            rehearsal.step();
            survey.observe(&rehearsal.run, theme);
        }
        Self { player, camera: Camera::Fixed(survey.bounds(overlay)), theme, size, overlay }
    }

    /// Plays on to a tick, and draws it.
    pub fn shoot(&mut self, tick: u32) -> Image {
        self.player.catch_up();
        if self.player.run.tick() == 0 {
            self.camera.track(&self.player.run);
        }
        for _ in self.player.run.tick()..tick {
            self.player.step();
            self.camera.track(&self.player.run);
        }
        Frame {
            run: &self.player.run,
            theme: self.theme,
            view: self.camera.view(self.size),
            areas: self.overlay,
            paths: self.overlay,
        }
        .image(self.size)
    }

    /// Writes a `.gif`, a `.png` or `.apng`, or otherwise a folder of frames, holding one frame at a
    /// time. `progress` hears how many frames are done, and how many there are.
    pub fn record(
        &mut self,
        path: &Path,
        last_tick: u32,
        fps: u16,
        progress: impl Fn(u32, u32),
    ) -> Result<u32, Error> {
        let container = Container::of(path);
        let fps = if container == Some(Container::Gif) { fps.min(MAX_GIF_FPS) } else { fps };
        let count = (last_tick * u32::from(fps)).div_ceil(TICKS_PER_SECOND) + 1;
        let mut frames = (0..count).map(|frame| {
            progress(frame, count);
            self.shoot(((frame * TICKS_PER_SECOND + u32::from(fps) / 2) / u32::from(fps)).min(last_tick))
        });
        match container {
            Some(container) => {
                write::streamed(path, |file| animation::write(file, container, fps, count, frames))?
            }
            None => frames.by_ref().enumerate().try_for_each(|(index, frame)| {
                write::derived(&path.join(format!("frame_{index:06}.png")), &frame.to_png())
            })?,
        }
        Ok(count)
    }
}
