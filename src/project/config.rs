//! `stickstage.toml`: a project's rule levels, ignored paths, theme and snapshot settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::document::escape::{excerpt, printable, shown};
use crate::document::words::{Keyword, advice, keywords};
use crate::document::{Diagnostic, Document, Rule, Severity, Span};
use crate::library;
use crate::lint::{self, Requirement};
use crate::theme::Bundled;

keywords! {
    pub(crate) enum Level {
        Allow = "allow",
        Warn = "warn",
        Deny = "deny",
    }
}

/// Why a file of settings can't be used, with its name and the place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct ConfigError(String);

/// One file of settings. Paths are ready to use from the working folder.
#[derive(Debug, Default)]
pub(crate) struct Config {
    pub file: Option<PathBuf>,
    /// The file's folder, with links resolved.
    folder: Option<PathBuf>,
    pub theme: Option<PathBuf>,
    levels: BTreeMap<&'static str, Level>,
    pub snapshot_dir: Option<PathBuf>,
    pub snapshot_report: Option<PathBuf>,
    pub snapshot_tolerance: Option<u8>,
    ignore: Option<Gitignore>,
    per_file_ignores: Vec<(Gitignore, Vec<&'static str>)>,
    /// Without patterns, one applies to every prop.
    requirements: Vec<(Option<Gitignore>, Requirement)>,
}

fn matches(patterns: &Gitignore, place: &Path) -> bool {
    let inside = place.strip_prefix(patterns.path());
    inside.is_ok_and(|inside| patterns.matched_path_or_any_parents(inside, place.is_dir()).is_ignore())
}

impl Config {
    pub(super) fn open(file: &Path) -> Result<Self, ConfigError> {
        let document = Document::open(file).map_err(|error| ConfigError(error.to_string()))?;
        let folder = file.parent().unwrap_or(Path::new(""));
        let real_folder = library::resolved(&Path::new(".").join(folder));
        let reader = Reader { folder, real_folder: &real_folder };
        let config = reader.config(document.text()).map_err(|Fault(span, cause)| {
            let (line, column) = document.place(span.start);
            ConfigError(format!("{}:{line}:{column}: {}", shown(file), printable(&cause)))
        })?;
        Ok(Self { file: Some(file.into()), folder: Some(real_folder), ..config })
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// `place` has the links in its folders resolved.
    pub(super) fn ignores(&self, place: &Path) -> bool {
        self.ignore.as_ref().is_some_and(|patterns| matches(patterns, place))
    }

    /// The house rules for a prop.
    pub fn requirements(&self, path: &Path) -> Vec<&Requirement> {
        let applies = |files: &Option<Gitignore>| {
            files.as_ref().is_none_or(|files| matches(files, &library::resolved(path)))
        };
        self.requirements
            .iter()
            .filter(|(files, _)| applies(files))
            .map(|(_, requirement)| requirement)
            .collect()
    }

    /// Drops the findings about a file that are allowed, and gives the rest their severities.
    /// `overrides` win over these settings.
    pub fn apply_levels(&self, path: &Path, overrides: &[(&Rule, Level)], findings: &mut Vec<Diagnostic>) {
        if findings.is_empty() {
            return;
        }
        let mut levels = self.levels.clone();
        for (patterns, rules) in &self.per_file_ignores {
            if matches(patterns, &library::resolved(path)) {
                levels.extend(rules.iter().map(|rule| (*rule, Level::Allow)));
            }
        }
        levels.extend(overrides.iter().map(|(rule, level)| (rule.name, *level)));
        findings.retain(|found| levels.get(found.rule()) != Some(&Level::Allow));
        for found in findings {
            match levels.get(found.rule()) {
                Some(Level::Warn) => found.severity = Severity::Warning,
                Some(Level::Deny) => found.severity = Severity::Error,
                Some(Level::Allow) | None => {}
            }
        }
    }
}

struct Fault(Span, String);

type Value<'a> = Spanned<DeValue<'a>>;

/// Each key of a table, with its span and its value.
fn entries<'a>(table: &'a DeTable<'a>) -> impl Iterator<Item = (&'a str, Span, &'a Value<'a>)> {
    table.iter().map(|(key, value)| (key.get_ref().as_ref(), key.span(), value))
}

fn expected(value: &Value<'_>, what: &str) -> Fault {
    Fault(value.span(), format!("this must be {what}"))
}

fn unknown_key(key: &str, span: Span, known: &[&str]) -> Fault {
    Fault(span, format!("there is no setting \"{}\"; {}", excerpt(key), advice(key, known.iter().copied())))
}

fn table<'a>(value: &'a Value<'a>) -> Result<&'a DeTable<'a>, Fault> {
    value.get_ref().as_table().ok_or_else(|| expected(value, "a [table]"))
}

fn text<'a>(value: &'a Value<'a>) -> Result<&'a str, Fault> {
    value.get_ref().as_str().ok_or_else(|| expected(value, "text in quotes"))
}

fn texts<'a>(value: &'a Value<'a>) -> Result<Vec<(&'a str, Span)>, Fault> {
    let list = value.get_ref().as_array().ok_or_else(|| expected(value, "a list in [square brackets]"))?;
    list.iter().map(|item| Ok((text(item)?, item.span()))).collect()
}

fn one_or_more<'a>(value: &'a Value<'a>) -> Result<Vec<(&'a str, Span)>, Fault> {
    value.get_ref().as_str().map_or_else(|| texts(value), |one| Ok(vec![(one, value.span())]))
}

fn words<K: Keyword>(value: &Value<'_>, what: &str) -> Result<Vec<K>, Fault> {
    let word = |(word, span)| {
        K::parse(word)
            .ok_or_else(|| Fault(span, format!("\"{}\" is not a {what}; {}", excerpt(word), K::advice(word))))
    };
    one_or_more(value)?.into_iter().map(word).collect()
}

fn amount(value: &Value<'_>) -> Result<f64, Fault> {
    let number = match value.get_ref() {
        DeValue::Integer(whole) => u32::from_str_radix(whole.as_str(), whole.radix()).ok().map(f64::from),
        DeValue::Float(number) => number.as_str().parse().ok(),
        _ => None,
    };
    number.filter(|number| *number > 0.0).ok_or_else(|| expected(value, "a number above zero"))
}

fn rule((name, span): (&str, Span)) -> Result<&'static str, Fault> {
    lint::find_rule(name).map(|rule| rule.name).map_err(|cause| Fault(span, cause))
}

struct Reader<'a> {
    folder: &'a Path,
    real_folder: &'a Path,
}

impl Reader<'_> {
    fn config(&self, source: &str) -> Result<Config, Fault> {
        let root = DeTable::parse(source).map_err(|error| {
            Fault(error.span().unwrap_or_default(), format!("this is not valid TOML: {}", error.message()))
        })?;
        let mut config = Config::default();
        for (key, span, value) in entries(root.get_ref()) {
            match key {
                "theme" if Bundled::parse(text(value)?).is_some() => config.theme = Some(text(value)?.into()),
                "theme" => config.theme = Some(self.path(value)?),
                "ignore" => config.ignore = Some(self.patterns(texts(value)?)?),
                "rules" => {
                    for (name, span, value) in entries(table(value)?) {
                        let word = text(value)?;
                        let unknown = || {
                            Fault(
                                value.span(),
                                format!("\"{}\" is not a level; {}", excerpt(word), Level::advice(word)),
                            )
                        };
                        config.levels.insert(rule((name, span))?, Level::parse(word).ok_or_else(unknown)?);
                    }
                }
                "per-file-ignores" => {
                    for (pattern, span, value) in entries(table(value)?) {
                        let rules = texts(value)?.into_iter().map(rule).collect::<Result<_, _>>()?;
                        config.per_file_ignores.push((self.patterns(vec![(pattern, span)])?, rules));
                    }
                }
                "require" => {
                    let tables = value
                        .get_ref()
                        .as_array()
                        .ok_or_else(|| expected(value, "written as [[require]]"))?;
                    for value in tables {
                        config.requirements.push(self.requirement(table(value)?)?);
                    }
                }
                "snapshot" => self.snapshot(table(value)?, &mut config)?,
                _ => {
                    return Err(unknown_key(
                        key,
                        span,
                        &["theme", "ignore", "rules", "per-file-ignores", "require", "snapshot"],
                    ));
                }
            }
        }
        Ok(config)
    }

    fn requirement(&self, table: &DeTable<'_>) -> Result<(Option<Gitignore>, Requirement), Fault> {
        const KEYS: [&str; 7] =
            ["files", "anchors", "roles", "materials", "max_size", "max_points", "metadata"];
        let (mut files, mut requirement) = (None, Requirement::default());
        for (key, span, value) in entries(table) {
            let names = || Ok(one_or_more(value)?.into_iter().map(|(name, _)| name.into()).collect());
            match key {
                "files" => files = Some(self.patterns(one_or_more(value)?)?),
                "anchors" => requirement.anchors = names()?,
                "metadata" => requirement.metadata = names()?,
                "roles" => requirement.roles = words(value, "role")?,
                "materials" => requirement.materials = words(value, "material")?,
                "max_size" => requirement.max_size = Some(amount(value)?),
                "max_points" => requirement.max_points = Some(amount(value)? as usize),
                _ => return Err(unknown_key(key, span, &KEYS)),
            }
        }
        Ok((files, requirement))
    }

    fn snapshot(&self, table: &DeTable<'_>, config: &mut Config) -> Result<(), Fault> {
        for (key, span, value) in entries(table) {
            match key {
                "dir" => config.snapshot_dir = Some(self.path(value)?),
                "report" => config.snapshot_report = Some(self.path(value)?),
                "tolerance" => {
                    let levels = value
                        .get_ref()
                        .as_integer()
                        .and_then(|number| u8::from_str_radix(number.as_str(), number.radix()).ok());
                    config.snapshot_tolerance =
                        Some(levels.ok_or_else(|| expected(value, "a whole number from 0 to 255"))?);
                }
                _ => return Err(unknown_key(key, span, &["dir", "report", "tolerance"])),
            }
        }
        Ok(())
    }

    fn path(&self, value: &Value<'_>) -> Result<PathBuf, Fault> {
        Ok(self.folder.join(text(value)?.replace('\\', "/")))
    }

    fn patterns(&self, lines: Vec<(&str, Span)>) -> Result<Gitignore, Fault> {
        let invalid = |span, error| Fault(span, format!("this is not a valid pattern: {error}"));
        let mut builder = GitignoreBuilder::new(self.real_folder);
        for (line, span) in lines {
            // As a pattern, `./old` would match nothing at all.
            let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line);
            builder.add_line(None, line).map_err(|error| invalid(span, error))?;
        }
        builder.build().map_err(|error| invalid(0..0, error))
    }
}
