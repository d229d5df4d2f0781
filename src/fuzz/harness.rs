//! Running a target on one seeded case after another.

use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;

use super::mutation::damaged;
use crate::export::timeline::Places;
use crate::film::Overlay;
use crate::json::Document;
use crate::model::theme::Theme;
use crate::picture::Filming;
use crate::review::summary;
use crate::sim::{History, Player, Until};

/// How many cases a target gets in an ordinary test run, unless its cases are costly.
pub(super) const QUICK_CASES: u64 = 40;
/// In a timed run, a case that takes longer than this fails. A build for debugging is some twenty times slower.
const SLOW: Duration = Duration::from_secs(if cfg!(debug_assertions) { 100 } else { 5 });

/// A case that need not be text.
pub(super) struct File {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

impl Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.bytes.escape_ascii())
    }
}

/// Runs at least `quick_cases` cases, and goes on for `STICKSTAGE_FUZZ_SECONDS` if that is set. `exercise` gives
/// `None` for a case that is refused. More than one in eight must not be, or little would be tested.
pub(super) fn fuzz_cases<C: Display>(
    quick_cases: u64,
    generate: impl Fn(&mut Rng) -> C,
    exercise: impl Fn(&C, &mut Rng) -> Option<()>,
) {
    let seconds = std::env::var("STICKSTAGE_FUZZ_SECONDS").ok().map(|seconds| seconds.parse().unwrap());
    let start = Instant::now();
    let mut seed = 0;
    let mut usable = 0;
    while seed < quick_cases || start.elapsed().as_secs() < seconds.unwrap_or(0) {
        let mut rng = Rng::with_seed(seed);
        let case = generate(&mut rng);
        let began = Instant::now();
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| exercise(&case, &mut rng)));
        assert!(outcome.is_ok(), "seed {seed} panics:\n{case}");
        assert!(seconds.is_none() || began.elapsed() < SLOW, "seed {seed} is slow:\n{case}");
        if matches!(outcome, Ok(Some(()))) {
            usable += 1;
        }
        seed += 1;
    }
    println!("{seed} cases in {:.2?}, of which {usable} were usable", start.elapsed());
    assert!(usable * 8 > seed, "only {usable} of {seed} cases were usable");
}

/// Like [`fuzz_cases`], where each case is one of some texts, damaged.
pub(super) fn fuzz(samples: &[String], exercise: impl Fn(&Document) -> Option<()>) {
    let generate = |rng: &mut Rng| damaged(rng.choice(samples).unwrap(), rng);
    fuzz_cases(QUICK_CASES, generate, |text, _| exercise(&Document::new(text)));
}

/// Plays a run, reports it and draws it.
pub(super) fn play(mut player: Player, ticks: u32, theme: &Theme) {
    let mut history = History::default();
    player.play(Until::Tick(ticks), |moment| history.extend(moment.events));
    let report = json!(summary::json(&player.run, &history));
    for (id, state) in report["objects"].as_object().unwrap() {
        assert!(["x", "y", "rotation_deg"].iter().all(|key| state[key].is_number()), "{id} is {state}");
    }
    assert!(!summary::text(&player.run, &history, Places::Shown).contains('\u{1b}'));
    Filming::fitted(player, 0, theme, [160, 90], Overlay::Shown).shoot(0);
}
