//! Mending the paths and patterns of settings files, and the paths of known findings.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::mover::{Mend, Mover};
use crate::base::escape::{excerpt, portable, shown};
use crate::base::kind::FileKind;
use crate::base::words::counted;
use crate::check::known::{self, FINDINGS_KEY};
use crate::fs::paths::{from_here, resolved};
use crate::json::Document;
use crate::project::pattern::{Matcher, Pattern};
use crate::project::{Config, Reference};
use crate::sources::{CONFIG_FILE, Roots};

/// A file of known findings has its key within this many bytes of its start.
const KNOWN_FINDINGS_HEAD: u64 = 1024;

/// An asset or a piece of art.
struct Subject<'a> {
    before: &'a Path,
    after: PathBuf,
}

/// The folder of a settings file.
struct Home {
    before: PathBuf,
    after: PathBuf,
}

impl Mover<'_> {
    pub fn mend_settings(&mut self) {
        let mut files: BTreeSet<_> =
            self.inventory.files.iter().filter(|it| it.ends_with(CONFIG_FILE)).cloned().collect();
        let mut subjects = Vec::new();
        for before in self.inventory.files.iter().filter(|file| FileKind::of(file).is_some()) {
            subjects.push(Subject { before, after: self.mapping.apply(before) });
        }
        self.warn_of_other_settings(&files, &subjects);
        files.extend(self.request.configs.working().file.as_deref().map(resolved));
        for place in files {
            let path = from_here(&place);
            // Whatever can't be read has no effect now, and every command that would use it says so.
            let (Ok(config), Ok(document)) = (Config::open(&path), Document::open(&path)) else { continue };
            let before = place.with_file_name("");
            let home = Home { after: self.mapping.apply(&place).with_file_name(""), before };
            let mut mends = self.mends(&path, &Roots::on_disk(), &config.references);
            for pattern in &config.patterns {
                mends.extend(self.mend_pattern(&path, &config, pattern, &home, &subjects));
            }
            self.rewrite(&path, &document, mends);
        }
    }

    /// Names the files that leave the reach of their settings.
    fn warn_of_other_settings(&mut self, files: &BTreeSet<PathBuf>, subjects: &[Subject<'_>]) {
        let moved: BTreeSet<_> = files.iter().map(|file| self.mapping.apply(file)).collect();
        let nearest = |files: &BTreeSet<PathBuf>, place: &Path| {
            place.ancestors().map(|above| above.join(CONFIG_FILE)).find(|file| files.contains(file))
        };
        for file in files {
            let has_left = |subject: &&Subject<'_>| {
                subject.before != subject.after
                    && nearest(files, subject.before).as_ref() == Some(file)
                    && nearest(&moved, &subject.after) != Some(self.mapping.apply(file))
            };
            let leaving: Vec<_> = subjects.iter().filter(has_left).collect();
            if let Some(named) = named(&leaving) {
                self.plan.warn(&from_here(file), format!("these settings no longer apply to {named}"));
            }
        }
    }

    /// A pattern is changed only if it then selects exactly the files that it selects now.
    fn mend_pattern(
        &mut self,
        path: &Path,
        config: &Config,
        pattern: &Pattern,
        home: &Home,
        subjects: &[Subject<'_>],
    ) -> Option<Mend> {
        let old = Matcher::new(&pattern.text)?;
        let differs = |new: &Matcher, subject: &Subject<'_>| {
            old.matches(subject.before, &home.before) != new.matches(&subject.after, &home.after)
        };
        let is_concerned =
            |subject: &&Subject<'_>| subject.before != subject.after || home.before != home.after;
        let affected: Vec<_> = subjects.iter().filter(is_concerned).filter(|it| differs(&old, it)).collect();
        if affected.is_empty() {
            return None;
        }
        let is_taken = |text: &str| {
            config.patterns.iter().any(|other| other.setting == pattern.setting && other.text == text)
        };
        let is_faithful = |text: &String| {
            !is_taken(text)
                && Matcher::new(text).is_some_and(|new| !subjects.iter().any(|it| differs(&new, it)))
        };
        if let Some(text) = self.respellings(&pattern.text, home).into_iter().find(is_faithful) {
            return Some((pattern.span.clone(), text));
        }
        let (lost, gained): (Vec<_>, Vec<_>) =
            affected.into_iter().partition(|it| old.matches(it.before, &home.before));
        for (verb, subjects) in [("no longer matches", lost), ("now matches", gained)] {
            if let Some(named) = named(&subjects) {
                self.plan.warn(
                    path,
                    format!("\"{}\" in {} {verb} {named}", excerpt(&pattern.text), pattern.setting),
                );
            }
        }
        None
    }

    /// The pattern with the path, or else only the name, of each moved file or folder in it replaced.
    fn respellings(&self, pattern: &str, home: &Home) -> Vec<String> {
        let (negation, body) = pattern.split_at(usize::from(pattern.starts_with('!')));
        let padded = format!("/{body}/");
        let mut respellings = Vec::new();
        for (from, to) in self.mapping.0.iter().collect::<BTreeSet<_>>() {
            let (Ok(from), Ok(to)) = (from.strip_prefix(&home.before), to.strip_prefix(&home.after)) else {
                continue;
            };
            let name = |path: &Path| PathBuf::from(path.file_name().unwrap_or_default());
            for (old, new) in [(from.to_owned(), to.to_owned()), (name(from), name(to))] {
                let replaced =
                    padded.replacen(&format!("/{}/", portable(&old)), &format!("/{}/", portable(&new)), 1);
                if replaced != padded {
                    respellings.push(format!("{negation}{}", &replaced[1..replaced.len() - 1]));
                }
            }
        }
        respellings
    }

    pub fn mend_known_findings(&mut self) {
        for place in self.inventory.distinct_files(has_known_findings) {
            let path = from_here(place);
            let document = match Document::open(&path) {
                Ok(document) => document,
                Err(error) => {
                    self.plan.warn(&path, format!("its known findings can't be mended ({error})"));
                    continue;
                }
            };
            let locator = Roots::on_disk().locator(&path);
            let reading = document.read(|root, _| {
                Ok(Vec::from_iter(known::paths(root).map(|node| Reference::of(node, &locator))))
            });
            let mends = self.mends(&path, &Roots::on_disk(), &reading.value.unwrap_or_default());
            self.rewrite(&path, &document, mends);
        }
    }
}

/// Such a file may have any name, so each that could be one is looked into.
fn has_known_findings(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if !name.ends_with(".json") && !name.contains("known") && !name.contains("baseline") {
        return false;
    }
    let mut head = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(KNOWN_FINDINGS_HEAD).read_to_end(&mut head));
    encoding_rs::UTF_8.decode(&head).0.contains(&format!("\"{FINDINGS_KEY}\""))
}

/// The first by its new name, and how many more there are.
fn named(subjects: &[&Subject<'_>]) -> Option<String> {
    let (first, others) = subjects.split_first()?;
    let first = shown(&from_here(&first.after));
    Some(if others.is_empty() {
        first
    } else {
        format!("{first} and {}", counted(others.len(), "other file"))
    })
}
