//! Moving files and folders, with every reference to them and their baselines.

mod art;
mod godot;
mod mover;
mod request;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::base::kind::FileKind;
use crate::check::letter_case::folded;
use crate::fs::boundary::Boundary;
use crate::fs::paths::{from_here, resolved};
use crate::project::inventory::Inventory;
use crate::project::plan::Plan;
use crate::project::{DEFAULT_SNAPSHOT_DIR, Index};
use crate::review::snapshot::{self, Folder};
use crate::sources::Roots;
use mover::Mover;
pub(crate) use request::Request;

pub(crate) fn plan(request: &Request<'_>) -> Plan {
    let (plan, mapping) = request.plan_moves();
    if !plan.obstacles.is_empty() {
        return plan;
    }
    let inventory = Inventory::around(request.sources, request.roots);
    let index = Index::of(&inventory, request.roots);
    let moved: Vec<_> = inventory.files.iter().filter(|file| mapping.get(file).is_some()).collect();

    let moved_by_folded_path = moved.iter().map(|file| (folded(file.as_os_str()), file.as_path())).collect();
    let mut mover = Mover { request, inventory: &inventory, mapping, moved_by_folded_path, plan };
    mover.plan.warn_of_unlisted(&inventory);
    mover.check_unread(&index, &moved);
    mover.check_links(&index);
    for user in &index.users {
        let roots = if user.kind == FileKind::Theme { &Roots::on_disk() } else { request.roots };
        let mends = mover.mends(&user.path, roots, &user.references);
        mover.rewrite_with(&user.path, &user.document, mends, |mends| user.respelling(mends));
    }
    mover.mend_links_to_art(&moved);
    mover.mend_settings();
    mover.mend_known_findings();
    mover.mend_godot_files();
    mover.move_baselines(&moved);
    mover.plan.confine(&Boundary::around(&request.named()), request.force);
    mover.plan
}

impl Mover<'_> {
    /// A file that can't be read is a risk if it moves, or if its text seems to name something that does.
    fn check_unread(&mut self, index: &Index, moved: &[&PathBuf]) {
        for file in &index.unread {
            let is_concerned = self.mapping.get(&resolved(&file.path)).is_some()
                || self.request.sources.iter().any(|source| file.might_use(source))
                || moved.iter().any(|place| FileKind::of(place).is_some() && file.might_use(place));
            if is_concerned {
                self.risk(&file.path, &format!("its references can't be mended ({})", file.error));
            }
        }
    }

    /// A link that the moves would break is a risk if a file refers to it.
    fn check_links(&mut self, index: &Index) {
        const BROKEN: &str = "the move breaks this link";
        let broken: Vec<_> = self.inventory.links.iter().filter(|link| self.would_break(link)).collect();
        for link in broken {
            if index.users_of(link).is_empty() {
                self.plan.warn(&from_here(link), BROKEN);
            } else {
                self.risk(&from_here(link), BROKEN);
            }
        }
    }

    /// The folder of baselines for the assets in a folder.
    fn baselines_of(&self, folder: &Path) -> Folder {
        if let Some(named) = self.request.baselines {
            return Folder::named(named, false);
        }
        let configs = self.request.configs;
        let own = configs.of(folder).ok();
        for config in own.iter().chain([configs.working()]) {
            if let (Some(dir), Some(owner)) = (&config.snapshot_dir, config.folder()) {
                return Folder::of_project(dir, false, owner);
            }
        }
        let here = resolved(Path::new("."));
        let mut owners = [here.as_path()].into_iter().chain(folder.ancestors());
        let owner = owners.find(|owner| owner.join(DEFAULT_SNAPSHOT_DIR).is_dir()).unwrap_or(&here);
        Folder::of_project(&from_here(&owner.join(DEFAULT_SNAPSHOT_DIR)), false, owner)
    }

    fn move_baselines(&mut self, moved: &[&PathBuf]) {
        let has_baselines = |kind: &FileKind| FileKind::WITH_BASELINES.contains(kind);
        let assets: Vec<_> = moved
            .iter()
            .filter_map(|from| {
                Some((FileKind::of(from).filter(has_baselines)?, *from, self.mapping.apply(from)))
            })
            .collect();
        let folders: BTreeSet<_> =
            assets.iter().flat_map(|(_, from, to)| [from.parent(), to.parent()]).flatten().collect();
        let folders: BTreeMap<_, _> =
            folders.into_iter().map(|it| (Some(it), self.baselines_of(it))).collect();
        let follow = |(kind, from, to): &(FileKind, &PathBuf, PathBuf)| {
            let old_folder = &folders[&from.parent()];
            // Baselines inside a moved folder go with it, under the names that they have.
            if !old_folder.path.is_dir() || self.mapping.get(&resolved(&old_folder.path)).is_some() {
                return Ok(Vec::new());
            }
            snapshot::follow([old_folder, &folders[&to.parent()]], *kind, from, to)
        };
        for result in assets.par_iter().map(follow).collect::<Vec<_>>() {
            match result {
                Ok(reissues) => self.plan.reissues.extend(reissues),
                Err(error) => self.plan.obstacles.push(error.into()),
            }
        }
    }
}
