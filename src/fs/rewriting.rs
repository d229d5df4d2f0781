//! Changing each of many files by itself, in one transaction.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::transaction::{Changes, Concluded, Replacement, Writer};
use crate::json::{Document, Error, Patch};

impl Writer {
    /// Gives each of `files` the patch that `plan` makes for its index. One that can't be read or planned for is
    /// left out, and the rest go on. `named` is as for [`Writer::run`].
    pub fn rewrite_each<T: Send, E: From<Error> + Send>(
        &self,
        named: &[PathBuf],
        files: &[&Path],
        plan: &(impl Fn(usize, &Document) -> Result<(Patch, T), E> + Sync),
    ) -> Concluded<Vec<Result<T, E>>> {
        let plan_file = |(index, path): (usize, &&Path)| -> Result<_, E> {
            let old = Document::open(path)?;
            let (patch, value) = plan(index, &old)?;
            if patch.is_empty() {
                return Ok((None, value));
            }
            Ok((Some(Replacement::new(path, &old, &old.patched(&patch))?), value))
        };
        self.run(named, || {
            let mut changes = Changes::default();
            let mut results = Vec::new();
            for planned in files.par_iter().enumerate().map(plan_file).collect::<Vec<_>>() {
                results.push(planned.map(|(replacement, value)| {
                    changes.replacements.extend(replacement);
                    value
                }));
            }
            (changes, results)
        })
    }
}
