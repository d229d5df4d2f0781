//! Opening the scene or take to play, and its list of edits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::Args;
use crate::base::escape::shown;
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::cli::{Console, Problem, scenes};
use crate::fs::output::has_extension;
use crate::json::Document;
use crate::model::scene::time::timestamp;
use crate::project::Config;
use crate::project::index::paths_used_by;
use crate::sim::{Player, take};

/// The player at time zero, and the tick that a take was paused at.
pub(super) fn open(path: &Path, args: &Args, console: &mut Console) -> Result<(Player, u32), Problem> {
    if has_extension(path, &["take"]) {
        if args.jitter_run.is_some() {
            return Err(Problem::failure_at(path, "--jitter-run needs a scene, not a take"));
        }
        let (take, diagnostics) = Document::open(path)?.read(take::read).usable(path)?;
        console.warn_about(path, &diagnostics);
        console.warn_about(&path.join("scene"), &take.scene_diagnostics);
        if let Some(note) = take.revision_note() {
            console.note(format!("{}: {note}", shown(path)));
        }
        return Ok((take.player, take.tick));
    }
    if FileKind::of(path).is_some_and(|kind| {
        !matches!(kind, FileKind::Scene | FileKind::Skit | FileKind::Theme | FileKind::Edits)
    }) {
        return Err(Problem::failure_at(path, "this is not a scene or take file"));
    }
    let mut scene = scenes::open(path, &args.roots.roots(), console)?;
    if let Some(run) = args.jitter_run {
        scene = scene.nudged(run.into());
    }
    Ok((Player::new(&scene), 0))
}

/// Every file that the run depends on, whether or not it exists.
pub(super) fn inputs(args: &Args, config: &Config) -> Vec<PathBuf> {
    let roots = args.roots.roots();
    let theme = args.theme.chosen(config).map(|path| (path, FileKind::Theme));
    let edits = args.edits.as_deref().map(|path| (path, FileKind::Edits));
    let mut files = Vec::from_iter(args.verify.iter().chain(&config.file).cloned());
    let played = args.paths().map(|path| (&**path, FileKind::played_at(path)));
    for (path, kind) in played.chain(theme).chain(edits) {
        files.push(path.into());
        files.extend(paths_used_by(path, kind, &roots));
    }
    files
}

/// Gives the player the edits in a file. `resumed_at` is the tick that a take was paused at.
pub(super) fn schedule_edits(
    path: &Path,
    player: &mut Player,
    resumed_at: u32,
    console: &mut Console,
) -> Result<(), Problem> {
    let reading = Document::open(path)?.read(|root, findings| player.run.scene().read_edits(root, findings));
    let ((edits, unusable), diagnostics) = reading.usable(path)?;
    console.warn_about(path, &diagnostics);
    if unusable > 0 {
        return Err(Problem::refused(
            path,
            format!("{} can't be understood, so nothing was played", counted(unusable, "edit")),
        ));
    }
    // A take remembers its edits, so giving it the same list again must not make them twice.
    let mut scheduled = BTreeMap::<_, usize>::new();
    for edit in player.upcoming() {
        *scheduled.entry((edit.tick, edit.json.to_string())).or_default() += 1;
    }
    let mut new_edits = Vec::new();
    for edit in edits {
        match scheduled.get_mut(&(edit.tick, edit.json.to_string())) {
            Some(count) if *count > 0 => *count -= 1,
            _ => new_edits.push(edit),
        }
    }
    if let Some(edit) = new_edits.iter().find(|edit| edit.tick < resumed_at) {
        let time = timestamp(edit.tick);
        let played_to = timestamp(resumed_at);
        let reason = format!("the edit at {time} is refused: the take has already played to {played_to}");
        return Err(Problem::refused(path, reason));
    }
    player.schedule(new_edits.into_iter().map(Arc::new));
    Ok(())
}
