//! What `mv` is asked to do, and the moves that come of it.

use std::collections::HashMap;
use std::path::{Path, PathBuf, is_separator};

use crate::base::escape::{portable, shown};
use crate::base::kind::{FileKind, edits_of_scene};
use crate::check::letter_case::folded;
use crate::fs::mapping::Mapping;
use crate::fs::paths::{place_of, resolved};
use crate::fs::transaction::Move;
use crate::json::Error;
use crate::project::Configs;
use crate::project::plan::Plan;
use crate::sources::Roots;

/// Godot keeps a file's import settings and its unique ID beside it, under its name with these added.
const GODOT_SIDECARS: [&str; 2] = ["import", "uid"];

pub(crate) struct Request<'a> {
    pub sources: &'a [PathBuf],
    /// A new name, or a folder to move into.
    pub destination: &'a Path,
    pub roots: &'a Roots,
    pub configs: &'a Configs,
    /// The folder of baselines, if the settings don't decide it.
    pub baselines: Option<&'a Path>,
    /// Whether to go on even if a reference may break.
    pub force: bool,
}

impl Request<'_> {
    /// The paths that the user has given. The folder of the first source leads, since a journal must not move.
    pub fn named(&self) -> Vec<PathBuf> {
        let folders = self.sources.iter().map(|source| place_of(source).with_file_name(""));
        let others =
            [Some(self.destination), self.baselines, self.roots.res.as_deref(), Some(Path::new("."))];
        folders.chain(others.into_iter().flatten().map(Path::to_owned)).collect()
    }

    fn target_of(&self, source: &Path) -> PathBuf {
        let as_renamed = Move { from: source.into(), to: self.destination.into() };
        let is_folder = (self.destination.is_dir() && as_renamed.is_blocked())
            || self.sources.len() > 1
            || (self.destination.to_string_lossy().ends_with(is_separator) && !source.is_dir());
        let named = place_of(source);
        let target = if is_folder {
            self.destination.join(named.file_name().unwrap_or_default())
        } else {
            self.destination.into()
        };
        target.components().collect()
    }

    /// The move itself, and those of the files that belong with it.
    fn moves_of(&self, source: &Path) -> Vec<Move> {
        let from: PathBuf = source.components().collect();
        let to = self.target_of(source);
        let mut moves = vec![Move { from: from.clone(), to: to.clone() }];
        if FileKind::of(&from) == Some(FileKind::Scene) && edits_of_scene(&from).is_file() {
            moves.push(Move { from: edits_of_scene(&from), to: edits_of_scene(&to) });
        }
        let mut sidecars = Vec::new();
        for Move { from, to } in moves.iter().filter(|step| !step.from.is_dir()) {
            let beside = |ending| Move {
                from: from.with_added_extension(ending),
                to: to.with_added_extension(ending),
            };
            sidecars.extend(GODOT_SIDECARS.map(beside).into_iter().filter(|step| step.from.is_file()));
        }
        [moves, sidecars].concat()
    }

    /// A plan with only the moves and their obstacles, and where they put things.
    pub(super) fn plan_moves(&self) -> (Plan, Mapping) {
        let mut plan = Plan::default();
        let mut mapping = Mapping::default();
        let mut targets = HashMap::new();
        for step in self.sources.iter().flat_map(|source| self.moves_of(source)) {
            let new = place_of(&step.to);
            let is_repeat = mapping.0.insert(place_of(&step.from), new.clone()).is_some();
            if is_repeat {
                continue;
            }
            plan.obstacles.extend(check(&step).err().map(Into::into));
            if let Some(other) = targets.insert(new, step.from.clone()) {
                let reason = format!("both {} and {} would go there", shown(&other), shown(&step.from));
                plan.obstacles.push(Error::refusal(&step.to, reason).into());
            }
            plan.moves.push(step);
        }
        for step in &plan.moves {
            if place_of(&step.from).parent().and_then(|folder| mapping.get(folder)).is_some() {
                let reason = "its folder is being moved too; leave one of them out";
                plan.obstacles.push(Error::refusal(&step.from, reason).into());
            }
        }
        (plan, mapping)
    }
}

fn check(step: &Move) -> Result<(), Error> {
    let Move { from, to } = step;
    let found = from.symlink_metadata().map_err(|cause| Error::read(from, cause))?;
    let old = place_of(from);
    let new = place_of(to);
    if found.is_symlink() && from.is_dir() {
        return Err(Error::refusal(from, "it is a link to a folder; move the folder itself"));
    }
    if step.is_blocked() {
        return Err(Error::refusal(to, "something is there already; remove it first, or give another path"));
    }
    if has_namesake(&new, &old) {
        return Err(Error::refusal(
            to,
            "a file there has this name in another letter case; give another name",
        ));
    }
    if new.starts_with(&old) {
        return Err(Error::refusal(to, format!("it is inside {}, which is being moved", shown(from))));
    }
    if found.is_dir() && resolved(".".as_ref()).starts_with(&old) {
        return Err(Error::refusal(from, "the working folder is in it; run this from outside"));
    }
    if portable(to).contains('\\') {
        return Err(Error::refusal(
            to,
            "a scene would take the backslash in its name for a slash; write / for a folder",
        ));
    }
    match FileKind::of(from) {
        Some(kind) if !found.is_dir() && FileKind::of(to) != Some(kind) => Err(Error::refusal(
            to,
            format!("that is no name for a {kind}; keep the extension, or end a folder's name with /"),
        )),
        _ => Ok(()),
    }
}

/// Whether Windows or macOS would take a place for another file than `moved`.
fn has_namesake(place: &Path, moved: &Path) -> bool {
    let name = folded(place.file_name().unwrap_or_default());
    let mut neighbours = place.with_file_name("").read_dir().into_iter().flatten().flatten();
    neighbours.any(|other| folded(&other.file_name()) == name && other.path() != moved)
}
