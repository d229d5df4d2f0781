//! A page that plays two versions of a scene side by side.

use super::played::{Played, first_difference_in_play};
use crate::export::bake::Reel;
use crate::export::web::{self, Page, Screen};
use crate::film::{Camera, CueSheet, Overlay, Rehearsal, Tempo, aspect};
use crate::model::scene::time::TICKS_PER_SECOND;
use crate::model::scene::{FrameSize, Scene};
use crate::model::theme::Theme;
use crate::picture::{Clock, Filming, Sequence};
use crate::sim::Player;

const SIZE: FrameSize = FrameSize::ShortSide(540);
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
    let end = |side: usize| {
        let rest = played[side].last_tick();
        CueSheet::of(&Player::new(scenes[side]), rest).wanted_end(rest)
    };
    let last_tick = end(0).max(end(1)).clamp(start, start + LONGEST);

    let mut filmings = scenes.map(|scene| {
        let size = scene.pixels(SIZE);
        let mut film = Rehearsal::film(&Player::new(scene), last_tick, aspect(size), theme, Overlay::Hidden);
        // The two stay in step, whatever slow motion they have.
        film.tempo = Tempo::default();
        Filming { film, theme, size, clock: Clock::Hidden }
    });
    // Scenes that have no camera of their own are shown at one scale.
    if let [Camera::Fixed(old), Camera::Fixed(new)] = filmings.each_mut().map(|it| &mut it.film.camera) {
        *old = old.union(*new);
        *new = *old;
    }
    let reels =
        filmings.map(|filming| Reel::bake(&mut Sequence::of(filming, first_tick..=last_tick), web::QUALITY));
    let screens = [
        Screen { reel: &reels[0], caption: Some("before") },
        Screen { reel: &reels[1], caption: Some("after") },
    ];
    Page { title, screens: &screens, start, sound: None }.html()
}
