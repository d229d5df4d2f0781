//! A page that plays two versions of a scene side by side.

use super::scene::{Played, first_difference_in_play};
use crate::export::bake::Reel;
use crate::export::web::{self, Page, Screen};
use crate::film::{self, Camera, Film, Overlay, aspect};
use crate::model::scene::Scene;
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::theme::Theme;
use crate::picture::{Clock, Filming};
use crate::sim::Player;

const SIZE: [u32; 2] = [960, 540];
/// The ticks that it holds before the first event that differs, and after it.
const LEAD_IN: u32 = 5 * TICKS_PER_SECOND;
const LONGEST: u32 = 30 * TICKS_PER_SECOND;

/// It starts at the first event or line of speech that differs, or else at time zero.
pub(crate) fn side_by_side(title: &str, before: &Scene, after: &Scene, theme: &Theme) -> String {
    let scenes = [before, after];
    let played = scenes.map(Played::of);
    let other_event = first_difference_in_play(&played[0], &played[1]).map(|(tick, _)| tick);
    let start = other_event.into_iter().chain(played[0].first_other_line(&played[1])).min().unwrap_or(0);
    let first_tick = start.saturating_sub(LEAD_IN);
    let end = |side: usize| film::last_tick(scenes[side], played[side].last_tick());
    let last_tick = end(0).max(end(1)).clamp(start, start + LONGEST);

    let mut cameras = scenes
        .map(|scene| Camera::of_scene(&Player::new(scene), last_tick, aspect(SIZE), theme, Overlay::Hidden));
    // Scenes that have no camera of their own are shown at one scale.
    if let [Camera::Fixed(old), Camera::Fixed(new)] = cameras {
        cameras = [Camera::Fixed(old.union(new)), Camera::Fixed(old.union(new))];
    }
    let reels = [0, 1].map(|side| {
        let film = Film::new(Player::new(scenes[side]), cameras[side].clone(), Overlay::Hidden);
        Reel::bake(
            &mut Filming { film, theme, size: SIZE, clock: Clock::Hidden },
            first_tick..=last_tick,
            web::QUALITY,
        )
    });
    let screens = [
        Screen { reel: &reels[0], caption: Some("before") },
        Screen { reel: &reels[1], caption: Some("after") },
    ];
    Page { title, screens: &screens, start }.html()
}
