//! The moments that a storyboard draws.

use std::ops::Range;

use crate::model::scene::{reading_time, time};
use crate::skit::script::{Act, Deed};

/// The tick that shows a part of a beat best, if it has anything to be seen.
pub(super) fn best_tick(deed: &Deed, ticks: &Range<u32>, climax: Option<u32>) -> Option<u32> {
    let tenths = |share: u32| ticks.start + (ticks.end - ticks.start) * share / 10;
    Some(match deed {
        // The next beat shows it.
        Deed::Shot(_) if ticks.is_empty() => return None,
        Deed::Shot(_) => tenths(7),
        Deed::Act(_, Act::Exit(_)) => tenths(3),
        Deed::Title(..) | Deed::Act(_, Act::Jump | Act::Play { .. } | Act::Use(_)) => tenths(5),
        // A walk may outlast the line that is said on the way.
        Deed::Act(_, Act::Say(speech)) => {
            tenths(7).min(ticks.start + time::ticks(0.9 * reading_time(&speech.text)).unwrap_or_default())
        }
        Deed::Act(_, Act::Look(_)) => tenths(7),
        Deed::Act(_, Act::Fall) => ticks.end,
        Deed::Act(..) => climax.unwrap_or(ticks.end.saturating_sub(2)).clamp(ticks.start, ticks.end),
        Deed::Fade(_) | Deed::Pause(_) | Deed::Sound(_) | Deed::Expect(_) | Deed::Unread(_) => return None,
    })
}
