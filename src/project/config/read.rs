//! Reading `stickstage.toml`.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::Value as Json;
use toml::de::DeTable;

use super::{Config, ConfigError, Scoped};
use crate::base::escape::{printable, shown};
use crate::base::words::Keyword;
use crate::check::{self, Requirement};
use crate::fs::paths::{canonical, resolved};
use crate::fs::read::read_bytes;
use crate::json::{Document, Span};
use crate::model::theme::Bundled;
use crate::project::pattern::{self, Pattern};
use crate::project::reference::Reference;
use crate::project::settings::{ImportSettings, PreviewSettings, Split};
use crate::project::steps::{ExportStep, Step};
use crate::project::things::Thing;
use crate::project::values::{
    Fault, Value, entries, expected, json, names, one_or_more, positive, start_of, table, tables, text,
    texts, unknown_key, word, words,
};
use crate::sources::CONFIG_FILE;

impl Config {
    pub fn open(file: &Path) -> Result<Self, ConfigError> {
        let read = || Document::from_bytes(&read_bytes(file)?, encoding_rs::UTF_8, file);
        let parsed = Self::parse(&read().map_err(|error| ConfigError(error.to_string()))?, file);
        // An error quotes the key at fault, and a link may lead to someone's private file.
        let is_foreign = file.is_symlink() && canonical(file).is_ok_and(|real| !real.ends_with(CONFIG_FILE));
        if is_foreign && parsed.is_err() {
            let reason =
                "it is a link to a file that is not valid settings; give that file to --config to see why";
            return Err(ConfigError(format!("{}: {reason}", shown(file))));
        }
        parsed
    }

    /// `document` is the text that `file` has, or once had.
    pub fn parse(document: &Document, file: &Path) -> Result<Self, ConfigError> {
        let folder = file.parent().unwrap_or(Path::new(""));
        let real_folder = resolved(&Path::new(".").join(folder));
        let reader = Reader { folder, real_folder: &real_folder };
        let config = reader.config(document.text()).map_err(|Fault { span, cause }| {
            let (line, column) = document.place(span.start);
            ConfigError(format!("{}:{line}:{column}: {}", shown(file), printable(&cause)))
        })?;
        Ok(Self { file: Some(file.into()), folder: Some(real_folder), ..config })
    }
}

fn rule((name, span): (&str, Span)) -> Result<&'static str, Fault> {
    check::find_rule(name).map(|rule| rule.name).map_err(|cause| Fault::at(span, cause))
}

struct Reader<'a> {
    folder: &'a Path,
    real_folder: &'a Path,
}

impl Reader<'_> {
    fn config(&self, source: &str) -> Result<Config, Fault> {
        const KEYS: [&str; 10] = [
            "thing",
            "theme",
            "ignore",
            "rules",
            "per-file-ignores",
            "require",
            "import",
            "export",
            "preview",
            "snapshot",
        ];
        let root = DeTable::parse(source).map_err(|error| {
            Fault::at(
                error.span().unwrap_or_default(),
                format!("this is not valid TOML: {}", error.message()),
            )
        })?;
        let mut config = Config::default();
        for (key, span, value) in entries(root.get_ref()) {
            match key {
                "theme" if Bundled::parse(text(value)?).is_some() => config.theme = Some(text(value)?.into()),
                "theme" => config.theme = Some(self.path(value, &mut config)?),
                "ignore" => config.ignore = Some(self.patterns("ignore", texts(value)?, &mut config)?),
                "rules" => {
                    for (name, span, value) in entries(table(value)?) {
                        config.levels.insert(rule((name, span))?, word(value, "level")?);
                    }
                }
                "per-file-ignores" => {
                    for (pattern, span, value) in entries(table(value)?) {
                        let rules = texts(value)?.into_iter().map(rule).collect::<Result<_, _>>()?;
                        let files =
                            self.patterns("[per-file-ignores]", vec![(pattern, span)], &mut config)?;
                        config.per_file_ignores.push((files, rules));
                    }
                }
                "require" => {
                    for table in tables(value)? {
                        let requirement = self.requirement(table, &mut config)?;
                        config.requirements.push(requirement);
                    }
                }
                "import" => {
                    for table in tables(value)? {
                        self.import(table, &mut config)?;
                    }
                }
                "export" => {
                    for table in tables(value)? {
                        let step = self.export(table, span.clone(), source, &mut config)?;
                        config.export_steps.push(step);
                    }
                }
                "thing" => {
                    for table in tables(value)? {
                        config.things.push(Thing::read(table, span.clone())?);
                    }
                }
                "preview" => config.preview = PreviewSettings::read(table(value)?)?,
                "snapshot" => self.snapshot(table(value)?, &mut config)?,
                _ => return Err(unknown_key(key, span, &KEYS)),
            }
        }
        Ok(config)
    }

    fn import(&self, table: &DeTable<'_>, config: &mut Config) -> Result<(), Fault> {
        let lines = table.get("files").map(one_or_more).transpose()?;
        let files = lines.clone().map(|lines| self.patterns("[[import]]", lines, config)).transpose()?;
        let mut settings = ImportSettings::read(table)?;
        if let (Some(Split::Atlas(file)), Some(written)) = (&mut settings.split, table.get("split")) {
            *file = self.path(written, config)?;
        }
        if let Some(to) = table.get("to") {
            let step = self.step(files.clone(), lines, to, config)?;
            config.import_steps.push(step);
        }
        config.imports.push(Scoped { files, settings });
        Ok(())
    }

    /// `header` is where to report a table that has no key.
    fn export(
        &self,
        table: &DeTable<'_>,
        header: Span,
        source: &str,
        config: &mut Config,
    ) -> Result<ExportStep, Fault> {
        const PATHS: [&str; 6] = ["assets", "theme", "root", "user_dir", "user-dir", "sheet"];
        let start = start_of(table, header);
        let required = |key: &str| {
            table
                .get(key)
                .ok_or_else(|| Fault::at(start.clone(), format!("this [[export]] has no \"{key}\"")))
        };
        let format = word(required("format")?, "format")?;
        let lines = table.get("files").map(one_or_more).transpose()?;
        let files = lines.clone().map(|lines| self.patterns("[[export]]", lines, config)).transpose()?;
        let step = self.step(files, lines, required("to")?, config)?;
        let mut options = Vec::new();
        for (key, _, value) in entries(table).filter(|(key, ..)| !["format", "files", "to"].contains(key)) {
            let option = format!("--{}", key.replace('_', "-"));
            match json(value)? {
                Json::Bool(is_on) => options.extend(is_on.then_some(option)),
                Json::Number(number) => options.push(format!("{option}={number}")),
                Json::String(word)
                    if !PATHS.contains(&key) || (key == "theme" && Bundled::parse(&word).is_some()) =>
                {
                    options.push(format!("{option}={word}"));
                }
                Json::String(_) => options.push(format!("{option}={}", self.path(value, config)?.display())),
                _ => return Err(expected(value, "text, a number, true or false")),
            }
        }
        Ok(ExportStep { step, format, options, line: source[..start.start].matches('\n').count() + 1 })
    }

    fn step(
        &self,
        files: Option<Gitignore>,
        lines: Option<Vec<(&str, Span)>>,
        to: &Value<'_>,
        config: &mut Config,
    ) -> Result<Step, Fault> {
        let patterns: Vec<_> = lines.into_iter().flatten().map(|(line, _)| line).collect();
        if text(to)?.is_empty() {
            return Err(expected(to, "a path"));
        }
        Ok(Step::new(files, &patterns, self.folder, self.path(to, config)?))
    }

    fn requirement(&self, table: &DeTable<'_>, config: &mut Config) -> Result<Scoped<Requirement>, Fault> {
        const KEYS: [&str; 8] =
            ["files", "anchors", "roles", "materials", "min_size", "max_size", "max_points", "metadata"];
        let mut files = None;
        let mut requirement = Requirement::default();
        for (key, span, value) in entries(table) {
            match key {
                "files" => files = Some(self.patterns("[[require]]", one_or_more(value)?, config)?),
                "anchors" => requirement.anchors = names(value)?,
                "metadata" => requirement.metadata = names(value)?,
                "roles" => requirement.roles = words(value, "role")?,
                "materials" => requirement.materials = words(value, "material")?,
                "min_size" => requirement.min_size = Some(positive(value)?),
                "max_size" => requirement.max_size = Some(positive(value)?),
                "max_points" => requirement.max_points = Some(positive(value)? as usize),
                _ => return Err(unknown_key(key, span, &KEYS)),
            }
        }
        Ok(Scoped { files, settings: requirement })
    }

    fn snapshot(&self, table: &DeTable<'_>, config: &mut Config) -> Result<(), Fault> {
        for (key, span, value) in entries(table) {
            match key {
                "dir" => config.snapshot_dir = Some(self.path(value, config)?),
                "report" => config.snapshot_report = Some(self.path(value, config)?),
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

    /// Reads a path, and records it among the references of `config`.
    fn path(&self, value: &Value<'_>, config: &mut Config) -> Result<PathBuf, Fault> {
        let written = text(value)?.to_owned();
        let path = self.folder.join(written.replace('\\', "/"));
        config.references.push(Reference { span: value.span(), written, place: resolved(&path) });
        Ok(path)
    }

    /// Reads the patterns of a setting, and records them in `config`.
    fn patterns(
        &self,
        setting: &'static str,
        lines: Vec<(&str, Span)>,
        config: &mut Config,
    ) -> Result<Gitignore, Fault> {
        let invalid = |span, error| Fault::at(span, format!("this is not a valid pattern: {error}"));
        let mut builder = GitignoreBuilder::new(self.real_folder);
        for (line, span) in lines {
            pattern::add_line(&mut builder, line).map_err(|error| invalid(span.clone(), error))?;
            config.patterns.push(Pattern { text: line.into(), span, setting });
        }
        builder.build().map_err(|error| invalid(0..0, error))
    }
}
