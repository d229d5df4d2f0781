//! `--save-scene`: the scene as authored, with the run's edits in it.

use std::path::Path;

use super::args::Args;
use crate::cli::{Console, Problem};
use crate::document::Document;
use crate::document::escape::{excerpt, shown};
use crate::project::{change, output};
use crate::scene::Scene;
use crate::scene::time::timestamp;
use crate::sim::{History, Player, Run, Timing, Until};

pub(super) fn save_scene(
    run: &Run,
    history: &History,
    path: &Path,
    args: &Args,
    console: &mut Console,
) -> Result<(), Problem> {
    let (locator, assets) = (args.roots.roots().locator(path), &run.scene().contents().assets);
    let authored = run.authored(if args.keep_timing { Timing::Kept } else { Timing::Dropped });
    let scene = run.scene().relocated(&authored, &locator);
    if output::is_same_file(path, &args.path) {
        change::replace(path, &run.scene().contents().document, &scene)?;
    } else {
        scene.save(path)?;
    }
    if args.keep_timing {
        if let Some(tick) = first_differing_tick(&authored, run, history) {
            console.warn(format!(
                "{}: it plays differently from {} on, because a scene can't say when a rule was edited or a \
                 started action was changed; a take keeps every edit",
                shown(path),
                timestamp(tick)
            ));
        }
    } else if authored != run.authored(Timing::Kept) {
        console.note(format!(
            "{}: edited actions may start sooner than they did; --keep-timing keeps their times",
            shown(path)
        ));
    }
    // A take embeds the text of its assets, so their files may be missing here.
    for (reference, _) in assets.files() {
        if assets.locate(reference).is_none() && !locator.locate(reference).is_file() {
            console.warn(format!(
                "{}: \"{}\" is not found from there; move the scene, or copy that file",
                shown(path),
                excerpt(reference)
            ));
        }
    }
    Ok(())
}

/// The first tick in which a scene's events differ from those of the run that it was saved from.
fn first_differing_tick(saved: &Document, run: &Run, history: &History) -> Option<u32> {
    let scene = Scene::read(saved, run.scene().contents().assets.clone()).value?;
    let mut replayed = History::default();
    Player::new(&scene).play(Until::Tick(run.tick()), |moment| replayed.extend(moment.events));
    history.first_difference(&replayed)
}
