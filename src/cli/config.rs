//! `stickstage.toml`: a project's rule levels, ignored paths, theme and snapshot settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Problem;
use crate::document::escape::{excerpt, printable, shown};
use crate::document::words::{Keyword, advice, keywords};
use crate::document::{Document, Span};
use crate::library::{self, CONFIG_FILE};
use crate::lint;
use crate::theme::Bundled;

keywords! {
    pub(super) enum Level {
        Allow = "allow",
        Warn = "warn",
        Deny = "deny",
    }
}

#[derive(clap::Args, Clone)]
pub(super) struct ConfigArgs {
    /// Settings to use [default: the nearest stickstage.toml, from the working folder up]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Global options")]
    config: Option<PathBuf>,
    /// Use no stickstage.toml
    #[arg(long, global = true, conflicts_with = "config", help_heading = "Global options")]
    no_config: bool,
}

/// Paths are ready to use from the working folder.
#[derive(Default)]
pub(super) struct Config {
    pub file: Option<PathBuf>,
    pub theme: Option<PathBuf>,
    pub levels: BTreeMap<&'static str, Level>,
    pub snapshot_dir: Option<PathBuf>,
    pub snapshot_report: Option<PathBuf>,
    pub snapshot_tolerance: Option<u8>,
    ignore: Option<Gitignore>,
    per_file_ignores: Vec<(Gitignore, Vec<&'static str>)>,
}

impl ConfigArgs {
    pub fn load(&self) -> Result<Config, Problem> {
        let nearest = || {
            let here = std::env::current_dir().ok().filter(|_| !self.no_config)?;
            let steps_up = here.ancestors().position(|folder| folder.join(CONFIG_FILE).is_file())?;
            Some(std::iter::repeat_n("..", steps_up).chain([CONFIG_FILE]).collect())
        };
        let Some(file) = self.config.clone().or_else(nearest) else { return Ok(Config::default()) };
        let document = Document::open(&file).map_err(Problem::failure)?;
        let reader = Reader { folder: file.parent().unwrap_or(Path::new("")) };
        let config = reader.config(document.text()).map_err(|Fault(span, cause)| {
            let (line, column) = document.place(span.start);
            Problem::failure(format!("{}:{line}:{column}: {}", shown(&file), printable(&cause)))
        })?;
        Ok(Config { file: Some(file), ..config })
    }
}

fn matches(patterns: &Gitignore, path: &Path) -> bool {
    let path = library::resolved(path);
    let inside = path.strip_prefix(patterns.path());
    inside.is_ok_and(|inside| patterns.matched_path_or_any_parents(inside, path.is_dir()).is_ignore())
}

impl Config {
    pub fn ignores(&self, path: &Path) -> bool {
        self.ignore.as_ref().is_some_and(|patterns| matches(patterns, path))
    }

    /// The rules that are off for one file.
    pub fn allowed_in(&self, path: &Path) -> Vec<&'static str> {
        let entries = self.per_file_ignores.iter().filter(|(patterns, _)| matches(patterns, path));
        entries.flat_map(|(_, rules)| rules.iter().copied()).collect()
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

fn rule((name, span): (&str, Span)) -> Result<&'static str, Fault> {
    lint::find_rule(name).map(|rule| rule.name).map_err(|cause| Fault(span, cause))
}

struct Reader<'a> {
    folder: &'a Path,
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
                "snapshot" => self.snapshot(table(value)?, &mut config)?,
                _ => {
                    return Err(unknown_key(
                        key,
                        span,
                        &["theme", "ignore", "rules", "per-file-ignores", "snapshot"],
                    ));
                }
            }
        }
        Ok(config)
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
        let mut builder = GitignoreBuilder::new(library::resolved(&Path::new(".").join(self.folder)));
        for (line, span) in lines {
            // As a pattern, `./old` would match nothing at all.
            let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line);
            builder.add_line(None, line).map_err(|error| invalid(span, error))?;
        }
        builder.build().map_err(|error| invalid(0..0, error))
    }
}
