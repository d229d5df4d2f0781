//! Props whose art is gone.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::job::Job;
use super::links::{Linked, Links};
use crate::base::escape::shown;
use crate::fs::paths::from_here;
use crate::json::Document;
use crate::model::prop::import_record::is_as_built;
use crate::project::Index;
use crate::project::inventory::Inventory;
use crate::project::problem::Problem;
use crate::project::steps::Step;
use crate::sources::Roots;

pub(crate) struct Orphan {
    pub prop: PathBuf,
    pub art: PathBuf,
    /// Whether it may be removed.
    pub removal: Result<(), Problem>,
}

/// The props whose art some step would take, and that no job is for. `failed` has the places of the art that no
/// jobs could be made for.
pub(crate) fn find(links: &Links, jobs: &[Job], failed: &HashSet<PathBuf>, steps: &[Step]) -> Vec<Orphan> {
    let has_job: HashSet<_> = jobs.iter().map(|job| job.output_place.as_os_str()).collect();
    let is_imported: HashSet<_> = jobs.iter().map(|job| job.art.place.as_os_str()).collect();
    let has_lost_its_part = |prop: &Linked| {
        is_imported.contains(prop.art.as_os_str()) && (prop.record.built.is_some() || prop.sprite().is_some())
    };
    let is_orphan = |prop: &&Linked| {
        !has_job.contains(prop.place.as_os_str())
            && !failed.contains(&prop.art)
            && steps.iter().any(|step| step.takes(&prop.art))
            && (prop.art.symlink_metadata().is_err() || has_lost_its_part(prop))
    };
    let found: Vec<_> = links.props.iter().filter(is_orphan).collect();
    let index = LazyCell::new(|| {
        let roots = Roots::on_disk();
        Index::of(&Inventory::around(&[found[0].path.clone()], &roots), &roots)
    });
    let orphan = |prop: &&Linked| {
        let art = from_here(&prop.art);
        let obstacle = if steps.iter().any(|step| step.takes(&prop.art) && !step.folder.is_dir()) {
            Some("so is the whole folder")
        } else if !Document::open(&prop.path).is_ok_and(|document| is_as_built(&document)) {
            Some(if prop.record.built.is_some() {
                "it has been edited"
            } else {
                "it is not as `build` made it"
            })
        } else {
            (!index.is_unused(&prop.place)).then_some("a scene uses it")
        };
        let removal = obstacle.map_or(Ok(()), |obstacle| {
            let gone = format!("its art in {} is gone, and {obstacle}", shown(&art));
            let remedy = "delete it, or keep it by removing \"import\" from its metadata";
            Err(Problem::refused(&prop.path, format!("{gone}; {remedy}")))
        });
        Orphan { prop: prop.path.clone(), art, removal }
    };
    found.iter().map(orphan).collect()
}

pub(crate) fn remove(prop: &Path) -> Result<(), Problem> {
    fs::remove_file(prop).map_err(|cause| Problem::of_removing(prop, cause))
}
