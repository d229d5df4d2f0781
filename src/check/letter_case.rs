//! Names that work on Linux and not on Windows or macOS, or the other way round.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use unicode_normalization::UnicodeNormalization;

use crate::base::escape::{portable, shown};
use crate::base::kind::FileKind;
use crate::json::{Diagnostic, Document, Finding, Node, lints};
use crate::model::references;
use crate::sources::{Locator, Roots, Sources};

/// Other spellings of one path that are followed up. Each folder on the way could multiply them.
const MAX_SPELLINGS: usize = 16;
/// Names that are looked for in a folder before it gets an index, which costs far more than one search.
const SEARCHES_WITHOUT_INDEX: usize = 8;

/// The names in one folder.
struct Listing {
    names: Vec<OsString>,
    searches: AtomicUsize,
    /// Places in `names`, by the folded form.
    index: OnceLock<HashMap<String, Vec<usize>>>,
}

/// Lists each folder once. The same findings come from any file system, since none is asked to compare names.
pub(super) struct Spellings {
    sources: Arc<dyn Sources>,
    /// By folder.
    listings: Mutex<HashMap<OsString, Arc<OnceLock<Listing>>>>,
}

/// The same for any two names that Windows or macOS takes for one.
pub(crate) fn folded(name: &OsStr) -> String {
    let name = name.to_string_lossy();
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().collect::<String>().to_lowercase() }
}

/// Whether `folded(name)` is `wanted`. It copies no name that is ASCII.
fn folds_to(name: &OsStr, wanted: &str) -> bool {
    if name.is_ascii() { name.eq_ignore_ascii_case(wanted) } else { folded(name) == wanted }
}

impl Listing {
    fn new(names: Vec<OsString>) -> Self {
        Self { names, searches: AtomicUsize::new(0), index: OnceLock::new() }
    }

    /// Those that differ from `name` at most in case.
    fn names_like(&self, name: &OsStr) -> Vec<OsString> {
        let wanted = folded(name);
        if self.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_WITHOUT_INDEX {
            return self.names.iter().filter(|name| folds_to(name, &wanted)).cloned().collect();
        }
        let places = self.index.get_or_init(|| index_of(&self.names)).get(&wanted);
        places.into_iter().flatten().map(|place| self.names[*place].clone()).collect()
    }
}

fn index_of(names: &[OsString]) -> HashMap<String, Vec<usize>> {
    let mut index = HashMap::<_, Vec<_>>::with_capacity(names.len());
    for (place, name) in names.iter().enumerate() {
        index.entry(folded(name)).or_default().push(place);
    }
    index
}

impl Spellings {
    pub fn new(sources: Arc<dyn Sources>) -> Self {
        Self { sources, listings: Mutex::default() }
    }

    fn names_like(&self, folder: &Path, name: &OsStr) -> Vec<OsString> {
        let listing = self
            .listings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(folder.into())
            .or_default()
            .clone();
        listing.get_or_init(|| Listing::new(self.sources.names_in(folder))).names_like(name)
    }

    /// The paths from `start` that exist and differ from `path` at most in case, in order.
    fn of(&self, start: &Path, path: &Path) -> Vec<PathBuf> {
        let mut found = vec![PathBuf::new()];
        for part in path.components() {
            let onward = |so_far: &PathBuf| match part {
                Component::Normal(name) => {
                    self.names_like(&start.join(so_far), name).iter().map(|name| so_far.join(name)).collect()
                }
                _ => vec![so_far.join(part)],
            };
            found = found.iter().flat_map(onward).collect();
            found.sort();
            found.truncate(MAX_SPELLINGS);
        }
        found
    }

    /// Reports a file that has a namesake. `relative` is the end of `place` that is searched.
    pub fn collision(&self, place: &Path, relative: &Path) -> Option<Diagnostic> {
        let start = place.ancestors().nth(relative.components().count())?;
        let spellings = self.of(start, relative);
        let other = spellings.iter().find(|other| spellings.len() > 1 && *other != relative)?;
        let problem = format!("the name of {} differs from this file's only in letter case", shown(other));
        Some(lints::CASE_COLLISION.at(0..0, problem, "rename one of them with `stickstage mv`").locate(""))
    }

    /// Reports each path in a file that is not spelled as its target is.
    pub fn wrong_references(
        &self,
        document: &Document,
        kind: FileKind,
        path: &Path,
        roots: &Roots,
    ) -> Vec<Diagnostic> {
        let locator = references::locator(path, kind, roots);
        let reading = document.read(|root, findings| {
            for finding in references::written_in(root, kind)
                .into_iter()
                .filter_map(|node| self.wrong_case(node, &locator))
            {
                findings.push(finding);
            }
            Ok(())
        });
        reading.value.map_or_else(Vec::new, |()| reading.diagnostics)
    }

    fn wrong_case(&self, reference: Node<'_>, locator: &Locator) -> Option<Finding> {
        let written = reference.as_str()?.replace('\\', "/");
        let (scheme, rest) = written.split_at(written.find("://").map_or(0, |at| at + "://".len()));
        let rest = Path::new(if scheme.is_empty() { rest } else { rest.trim_start_matches('/') });
        let spellings = self.of(&locator.locate(scheme), rest);
        if spellings.iter().any(|spelling| spelling == rest) {
            return None;
        }
        let problem = format!("{} is not in the letter case of the file's name", reference.quoted());
        let remedy = format!("write \"{scheme}{}\"", portable(spellings.first()?));
        Some(lints::WRONG_CASE_PATH.at(reference.span(), problem, remedy))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_gives_the_same_names_with_and_without_its_index() {
        // The Kelvin sign is not ASCII, and folds to a letter that is.
        let groups: [&[&str]; 3] = [&["Key", "key", "\u{212a}ey"], &["\u{c9}", "e\u{301}"], &["keys"]];
        for group in groups {
            for name in group {
                let listing = Listing::new(groups.concat().into_iter().map(OsString::from).collect());
                for _ in 0..=SEARCHES_WITHOUT_INDEX {
                    assert_eq!(listing.names_like(OsStr::new(name)), group);
                }
                assert!(listing.index.get().is_some());
                assert!(listing.names_like(OsStr::new("ke")).is_empty());
            }
        }
    }
}
