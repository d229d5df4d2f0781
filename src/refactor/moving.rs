//! Moving files and folders, with every reference to them and their baselines.

use std::collections::HashMap;
use std::path::{Path, PathBuf, is_separator};
use std::{fs, io};

use rayon::prelude::*;

use crate::document::escape::shown;
use crate::document::words::counted;
use crate::document::{Document, Error, Patch};
use crate::library::{Kind, Locator, Roots, edits_of_scene, flattened, resolved};
use crate::project::plan::{Move, Obstacle, Plan, Rewrite};
use crate::project::{Asset, Configs, Index, Reference, discover, from_here};
use crate::snapshot::{self, Folder};

/// The name of the folder of baselines, unless the settings give another.
const BASELINES: &str = "snapshots";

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

/// From each moved file or folder to where it will be. The links in the folders of these paths are resolved.
struct Mapping(HashMap<PathBuf, PathBuf>);

impl Mapping {
    /// Where something will be, if it or a folder above it is moved.
    fn get(&self, place: &Path) -> Option<PathBuf> {
        place.ancestors().find_map(|above| {
            let below = place.strip_prefix(above).ok()?;
            Some(self.0.get(above)?.components().chain(below.components()).collect())
        })
    }

    fn apply(&self, place: &Path) -> PathBuf {
        self.get(place).unwrap_or_else(|| place.into())
    }
}

fn impossible(path: &Path, reason: impl Into<String>) -> Obstacle {
    Error::write(path, io::Error::other(reason.into())).into()
}

/// Unlike [`resolved`], this doesn't follow a link to a folder at the end.
fn place_of(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => resolved(&Path::new(".").join(folder)).join(name),
        None => resolved(path),
    }
}

impl Request<'_> {
    fn target_of(&self, source: &Path) -> PathBuf {
        let is_folder = self.destination.is_dir()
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

    /// The move itself, and that of a scene's edit list.
    fn moves_of(&self, source: &Path) -> Vec<Move> {
        let (from, to): (PathBuf, _) = (source.components().collect(), self.target_of(source));
        let has_edits = Kind::of(&from) == Some(Kind::Scene) && edits_of_scene(&from).is_file();
        let edits = has_edits.then(|| Move { from: edits_of_scene(&from), to: edits_of_scene(&to) });
        [Some(Move { from, to }), edits].into_iter().flatten().collect()
    }

    fn baselines_of(&self, place: &Path) -> Folder {
        let config = self.configs.of(place).unwrap_or_else(|_| self.configs.working().clone());
        let configured = config.snapshot_dir.as_deref().or(self.configs.working().snapshot_dir.as_deref());
        let nearest = || place.ancestors().map(|above| above.join(BASELINES)).find(|folder| folder.is_dir());
        let path = match self.baselines.or(configured) {
            Some(dir) => dir.into(),
            None if Path::new(BASELINES).is_dir() => BASELINES.into(),
            None => nearest().map_or(BASELINES.into(), |folder| from_here(&folder)),
        };
        Folder { path, force: false }
    }
}

fn check(Move { from, to }: &Move) -> Result<(), Obstacle> {
    let found = from.symlink_metadata().map_err(|cause| Error::read(from, cause))?;
    let (old, new) = (place_of(from), place_of(to));
    let only_case_differs = old.as_os_str().eq_ignore_ascii_case(&new) && old != new;
    if found.is_symlink() && from.is_dir() {
        return Err(impossible(from, "it is a link to a folder; move the folder itself"));
    }
    // On a file system that ignores case, the file that seems to be in the way is the one being renamed.
    let is_itself = only_case_differs && same_file::is_same_file(from, to).unwrap_or(false);
    if to.symlink_metadata().is_ok() && !is_itself {
        return Err(impossible(to, "something is there already; remove it first, or give another path"));
    }
    if new.starts_with(&old) {
        return Err(impossible(to, format!("it is inside {}, which is being moved", shown(from))));
    }
    if found.is_dir() && resolved(".".as_ref()).starts_with(&old) {
        return Err(impossible(from, "the working folder is in it; run this from outside"));
    }
    match Kind::of(from).filter(|_| !found.is_dir()) {
        Some(kind) if Kind::of(to) != Some(kind) => Err(impossible(
            to,
            format!("that is no name for a {kind}; keep the extension, or end a folder's name with /"),
        )),
        _ => Ok(()),
    }
}

/// A plan with only the moves and their obstacles, and where they put things.
fn plan_moves(request: &Request<'_>) -> (Plan, Mapping) {
    let (mut plan, mut mapping, mut targets) = (Plan::default(), Mapping(HashMap::new()), HashMap::new());
    for step in request.sources.iter().flat_map(|source| request.moves_of(source)) {
        let (old, new) = (place_of(&step.from), place_of(&step.to));
        let is_repeat = mapping.0.insert(old, new.clone()).is_some();
        if is_repeat {
            continue;
        }
        plan.obstacles.extend(check(&step).err());
        if let Some(other) = targets.insert(new, step.from.clone()) {
            let reason = format!("both {} and {} would go there", shown(&other), shown(&step.from));
            plan.obstacles.push(impossible(&step.to, reason));
        }
        plan.moves.push(step);
    }
    for step in &plan.moves {
        if place_of(&step.from).parent().and_then(|folder| mapping.get(folder)).is_some() {
            plan.obstacles
                .push(impossible(&step.from, "its folder is being moved too; leave one of them out"));
        }
    }
    (plan, mapping)
}

pub(crate) fn plan(request: &Request<'_>) -> Plan {
    let (plan, mapping) = plan_moves(request);
    if !plan.obstacles.is_empty() {
        return plan;
    }

    let kinds = [Kind::Prop, Kind::Scene, Kind::Figure, Kind::Clip, Kind::Theme];
    let assets = discover(request.sources, &kinds, &Configs::default()).assets;
    let index = Index::around(request.sources, request.roots);
    let mut mover = Mover { request, mapping, plan };
    mover.check_unread(&index, &assets);
    for user in &index.users {
        let roots = if user.kind == Kind::Theme { &Roots::default() } else { request.roots };
        mover.mend(&user.path, &user.document, &user.locator, roots, &user.references);
    }
    mover.mend_settings();
    mover.move_baselines(&assets);
    mover.plan
}

/// Adds to a plan what follows from its moves: updated references, and baselines that go along.
struct Mover<'a> {
    request: &'a Request<'a>,
    mapping: Mapping,
    plan: Plan,
}

impl Mover<'_> {
    fn risk(&mut self, path: &Path, reason: String) {
        self.plan.add_risk(path, &reason, self.request.force);
    }

    /// A file that can't be read is a risk if it moves, or if its text seems to name something that does.
    fn check_unread(&mut self, index: &Index, moved: &[Asset]) {
        for file in &index.unread {
            let is_concerned = self.mapping.get(&resolved(&file.path)).is_some()
                || self.request.sources.iter().any(|source| file.might_use(source))
                || moved.iter().any(|asset| file.might_use(&asset.path));
            if is_concerned {
                self.risk(&file.path, format!("its references can't be mended ({})", file.error));
            }
        }
    }

    /// Symbolic links are never rewritten, so one that the moves would break is a risk.
    fn check_link(&mut self, reference: &Reference) {
        let Some((target, text)) = reference.link_target().zip(fs::read_link(&reference.place).ok()) else {
            return;
        };
        if self.mapping.get(&reference.place).is_none() && self.mapping.get(&target).is_none() {
            return;
        }
        let leads_to = resolved(&self.mapping.apply(&reference.place).with_file_name("").join(text));
        if leads_to != self.mapping.apply(&target) {
            self.risk(&from_here(&reference.place), "this link would lead nowhere".into());
        }
    }

    fn mend(
        &mut self,
        path: &Path,
        document: &Document,
        locator: &Locator,
        roots: &Roots,
        references: &[Reference],
    ) {
        let place = resolved(path);
        let moved_to = self.mapping.get(&place);
        let mut mended = Vec::new();
        for reference in references {
            self.check_link(reference);
            if moved_to.is_none() && self.mapping.get(&reference.place).is_none() {
                continue;
            }
            let locator =
                locator.after_move(roots, moved_to.as_ref().unwrap_or(&place), |it| self.mapping.apply(it));
            let (target, located) =
                (self.mapping.apply(&reference.place), locator.locate(&reference.written));
            if flattened(&located) != target && resolved(&located) != target {
                mended.push((reference.span.clone(), locator.respelled(&reference.written, &target)));
            }
        }
        if !mended.is_empty() {
            let summary = format!("mended {}", counted(mended.len(), "reference"));
            let rewrite = Rewrite::new(path, document.clone(), Patch::of_strings(mended), summary);
            self.plan.rewrites.push(Rewrite { moved_to: moved_to.as_deref().map(from_here), ..rewrite });
        }
    }

    fn mend_settings(&mut self) {
        let Request { sources, configs, .. } = self.request;
        let mut all: Vec<_> = sources.iter().filter_map(|source| configs.of(source).ok()).collect();
        all.push(configs.working().clone());
        all.sort_by(|a, b| a.file.cmp(&b.file));
        all.dedup_by(|a, b| a.file == b.file);
        for config in all {
            let Some(file) = &config.file else { continue };
            let roots = Roots::default();
            match Document::open(file) {
                Ok(document) => self.mend(file, &document, &roots.locator(file), &roots, &config.references),
                Err(error) => self.plan.obstacles.push(error.into()),
            }
        }
    }

    fn move_baselines(&mut self, assets: &[Asset]) {
        let follow = |asset: &Asset| {
            let (to, old_folder) =
                (self.mapping.apply(&asset.place), self.request.baselines_of(&asset.place));
            // Baselines inside a moved folder go with it, under the names that they have.
            if !old_folder.path.is_dir() || self.mapping.get(&resolved(&old_folder.path)).is_some() {
                return Ok(Vec::new());
            }
            snapshot::follow([&old_folder, &self.request.baselines_of(&to)], asset.kind, &asset.place, &to)
        };
        let results: Vec<_> =
            assets.par_iter().filter(|asset| asset.kind != Kind::Theme).map(follow).collect();
        for result in results {
            match result {
                Ok(reissues) => self.plan.reissues.extend(reissues),
                Err(error) => self.plan.obstacles.push(error.into()),
            }
        }
    }
}
