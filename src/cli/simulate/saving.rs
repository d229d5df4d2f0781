//! `--save-take`, and `--save-scene`: the scene as authored, with the run's edits in it.

use std::path::Path;

use super::args::Args;
use crate::base::escape::{excerpt, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::cli::{Console, Problem};
use crate::fs::output;
use crate::json::Document;
use crate::model::scene::time::timestamp;
use crate::model::scene::{Contents, Scene};
use crate::sim::{History, Notice, Player, Run, Timing, Until, take};

pub(super) fn save_take(player: &Player, path: &Path, console: &mut Console) -> Result<(), Problem> {
    let take = take::of(player);
    take.save(path)?;
    for reference in take::sounds_left_out(&take) {
        console.warn(format!(
            "{}: \"{}\" is too large to keep in a take, so a recording of the take will lack it",
            shown(path),
            excerpt(&reference)
        ));
    }
    Ok(())
}

/// Edits that come after the stop are saved too.
pub(super) fn save_scene(
    stopped: &Player,
    history: &History,
    path: &Path,
    args: &Args,
    console: &mut Console,
) -> Result<(), Problem> {
    let mut player = stopped.clone();
    let mut history = history.clone();
    if stopped.upcoming().next().is_some() {
        play_later_edits(&mut player, &mut history, path, console);
    }
    let run = &player.run;
    let locator = args.roots.roots().locator(path);
    let Contents { document: played, assets, .. } = run.scene().contents();
    let authored = run.authored(if args.drop_timing { Timing::Dropped } else { Timing::Kept });
    let scene = run.scene().relocated(&authored, &locator);
    if FileKind::of(&args.path) == Some(FileKind::Take) && !args.force && !output::is_vacant(path)? {
        let on_disk = Document::open(path)?;
        if ![played, &scene].iter().any(|known| known.meaning() == on_disk.meaning()) {
            return Err(output::occupied(
                path,
                "it has changed since the take was saved, or is another scene",
            )
            .into());
        }
        console.writer.replace(path, &on_disk, &scene)?;
    } else if output::is_same_file(path, &args.path) {
        console.writer.replace(path, played, &scene)?;
    } else {
        scene.save(path)?;
    }
    if !args.drop_timing
        && let Some(tick) = first_differing_tick(&authored, run, &history)
    {
        console.warn(format!(
            "{}: it plays differently from {} on, because a scene can't say when a rule was edited or a started \
             action was changed; a take keeps every edit",
            shown(path),
            timestamp(tick)
        ));
    }
    // A take embeds the text of its assets, so their files may be missing here.
    let sounds = assets.sounds().map(|file| &*file.reference);
    for reference in assets.files().map(|(reference, _)| reference).chain(sounds) {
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

fn play_later_edits(player: &mut Player, history: &mut History, path: &Path, console: &mut Console) {
    let later = counted(player.upcoming().count(), "edit");
    console.note(format!("{}: it also has {later} from after {}", shown(path), player.run.timestamp()));
    player.play(Until::Tick(player.last_edit_tick()), |moment| {
        history.extend(moment.events);
        for notice in moment.notices {
            if let Notice::Refused(edit, refusal) = notice {
                let reason =
                    format!("the edit at {} is refused, and is not saved: {refusal}", timestamp(edit.tick));
                console.report(Problem::refused(path, reason));
            }
        }
    });
}

/// The first tick in which a scene's events differ from those of the run that it was saved from.
fn first_differing_tick(saved: &Document, run: &Run, history: &History) -> Option<u32> {
    let scene = Scene::read(saved, run.scene().contents().assets.clone()).value?;
    let mut replayed = History::default();
    Player::new(&scene).play(Until::Tick(run.tick()), |moment| replayed.extend(moment.events));
    history.first_difference(&replayed)
}
