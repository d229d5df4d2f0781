//! The `[[export]]` tables, as the commands that they stand for.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};

use super::options::{check_destination, home, taken_by};
use super::products::Products;
use crate::base::escape::{printable, shown};
use crate::base::kind::FileKind;
use crate::base::words::Keyword;
use crate::cli::export::Command;
use crate::cli::{Console, Problem};
use crate::export::leftover;
use crate::export::memo::Memo;
use crate::export::sink::{Mode, Outcome, Product, Sink};
use crate::project::steps::{ExportFormat, ExportStep};
use crate::project::{Asset, Config};

pub(super) struct Export {
    pub command: Command,
    pub format: ExportFormat,
    /// All that its outputs depend on, besides its assets.
    recipe: String,
    /// Those of the last whole build.
    pub assets: Vec<Asset>,
}

/// Every table is checked before anything is written.
pub(super) fn prepare(config: &Config) -> Result<Vec<Export>, Problem> {
    let mut exports = Vec::new();
    for table @ ExportStep { step, format, options, .. } in &config.export_steps {
        let paths =
            [format!("--output={}", step.to.display()), "--".into(), step.folder.display().to_string()];
        let words = [options, &paths[..]].concat();
        let mut command = Command::parse(*format, &words).map_err(|error| misspelt(config, table, &error))?;
        if command.files().force {
            return Err(at_table(config, table, "\"force\" is not a setting; pass --force to `build`"));
        }
        let others =
            options.iter().filter_map(|it| it.strip_prefix("--assets=").or(it.strip_prefix("--sheet=")));
        others.map(Path::new).chain([step.to.as_path()]).try_for_each(|to| check_destination(to, config))?;
        exports.push(Export {
            command,
            format: *format,
            recipe: format!("{format} {words:?}"),
            assets: Vec::new(),
        });
    }
    Ok(exports)
}

fn at_table(config: &Config, table: &ExportStep, cause: &str) -> Problem {
    let file = config.file.as_deref().map(shown).unwrap_or_default();
    Problem::failure(format!("{file}:{}: in this [[export]], {}", table.line, printable(cause)))
}

fn misspelt(config: &Config, table: &ExportStep, error: &clap::Error) -> Problem {
    let key = |kind| {
        let option = error.get(kind)?.to_string();
        Some(option.trim_start_matches('-').split([' ', '=']).next()?.replace('-', "_"))
    };
    let cause = match (error.kind(), key(ContextKind::InvalidArg)) {
        (ErrorKind::UnknownArgument, Some(unknown)) => {
            let hint = key(ContextKind::SuggestedArg).map(|near| format!("; did you mean \"{near}\"?"));
            format!("{} has no option \"{unknown}\"{}", table.format, hint.unwrap_or_default())
        }
        _ => error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").into(),
    };
    at_table(config, table, &cause)
}

impl Export {
    /// Of the file that each prop gets.
    pub fn extension(&self) -> Option<&'static str> {
        match self.format {
            ExportFormat::Godot => Some("tscn"),
            ExportFormat::Svg => Some("svg"),
            ExportFormat::Thumbnails | ExportFormat::Catalog => Some("png"),
            ExportFormat::Atlas => None,
        }
    }

    fn kinds(&self) -> &'static [FileKind] {
        match self.format {
            ExportFormat::Godot => FileKind::EXPORTED_TO_GODOT,
            _ => &[FileKind::Prop],
        }
    }

    pub fn run(
        &mut self,
        assets: Vec<Asset>,
        mode: Mode,
        memo: &Memo,
        console: &mut Console,
    ) -> Vec<Product> {
        let sink = Sink::for_build(mode, memo, &self.recipe);
        self.command.files().given = Some(assets);
        if let Err(problem) = self.command.run(&sink, console) {
            let files = self.command.files();
            sink.note_failure(&files.paths[0], &files.output, &problem);
            console.report(problem);
        }
        sink.into_products()
    }
}

pub(super) fn run(
    config: &Config,
    exports: &mut [Export],
    mode: Mode,
    memo: &Memo,
    products: &mut Products,
    console: &mut Console,
) {
    let reported = console.problems_reported();
    let mut outputs = HashSet::new();
    for (export, table) in exports.iter_mut().zip(&config.export_steps) {
        let assets = taken_by(&table.step, export.kinds(), console);
        let mut made = export.run(assets, mode, memo, console);
        export.assets = export.command.files().given.take().unwrap_or_default();
        // Steps may share a file, such as a font, if they agree on it.
        made.retain_mut(|product| {
            let is_first = outputs.insert(product.output.clone().into_os_string());
            if !is_first && product.outcome == Outcome::Updated && mode != Mode::Check {
                let problem =
                    Problem::refused(&product.output, "two steps write it; give each a folder of its own");
                product.outcome = Outcome::Failed;
                product.error = Some(problem.message.clone());
                console.report(problem);
            }
            is_first || product.outcome == Outcome::Failed
        });
        products.add(export.format.name(), made);
    }
    // A step that has failed may not have said which files are its own.
    if console.problems_reported() == reported {
        remove_orphans(config, exports, mode, memo, products, console);
    }
}

fn remove_orphans(
    config: &Config,
    exports: &[Export],
    mode: Mode,
    memo: &Memo,
    products: &mut Products,
    console: &mut Console,
) {
    let mut expected: BTreeSet<_> = products.iter().map(|product| product.output.clone()).collect();
    for (export, table) in exports.iter().zip(&config.export_steps) {
        if !table.step.to.is_dir() {
            continue;
        }
        let Some(extension) = export.extension() else { continue };
        let sink = Sink::for_build(mode, memo, "");
        let project = home(config);
        for file in
            leftover::find(&table.step.to, extension, &expected, &export.assets, &project, &console.configs)
        {
            console.ok_or_report(sink.remove(&file));
            expected.insert(file);
        }
        products.add(export.format.name(), sink.into_products());
    }
}
