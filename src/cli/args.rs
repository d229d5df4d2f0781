//! Kinds of argument that several subcommands take.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ColorChoice, Command, ValueEnum};

use crate::base::geometry::{Vec2, vec2};
use crate::base::words::Keyword;
use crate::fs::cache::Cache;
use crate::json::limits;
use crate::model::prop::properties::Recoloring;
use crate::model::scene::FrameSize;
use crate::project::{ConfigChoice, Ignoring};
use crate::sources::Roots;

/// A value of `--color`. It is a global option, and also `set --color OLD=NEW`. Clap needs one type for both.
#[derive(Clone, Copy)]
pub(super) enum ColorArg {
    When(ColorChoice),
    Replace(Recoloring),
}

impl ColorArg {
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        clap::builder::EnumValueParser::new().map(Self::When)
    }

    pub fn choice(self) -> ColorChoice {
        if let Self::When(choice) = self { choice } else { ColorChoice::Auto }
    }

    pub fn recoloring(self) -> Option<Recoloring> {
        if let Self::Replace(recoloring) = self { Some(recoloring) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

/// Takes a keyword as forgivingly as files do, and lists the choices in help.
#[derive(Clone)]
pub(super) struct Word<K>(PhantomData<K>);

pub(super) fn word<K>() -> Word<K> {
    Word(PhantomData)
}

impl<K: Keyword + Send + Sync> TypedValueParser for Word<K> {
    type Value = K;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<K, clap::Error> {
        match value.to_str().and_then(K::parse) {
            Some(word) => Ok(word),
            None => PossibleValuesParser::new(K::ALL.iter().map(|word| word.name()))
                .try_map(|name| K::parse(&name).ok_or("not one of the choices"))
                .parse_ref(command, arg, value),
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(K::ALL.iter().map(|word| PossibleValue::new(word.name()))))
    }
}

pub(super) fn finite(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| "expected a finite number".into())
}

pub(super) fn positive(text: &str) -> Result<f64, String> {
    finite(text).ok().filter(|number| *number > 0.0).ok_or_else(|| "expected a number above zero".into())
}

pub(super) fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers: Option<Vec<_>> = text.split(',').map(|part| finite(part).ok()).collect();
    numbers
        .and_then(|all| all.try_into().ok())
        .ok_or_else(|| format!("expected {N} finite numbers with commas between"))
}

pub(super) fn point(text: &str) -> Result<Vec2, String> {
    numbers(text).map(|[x, y]| vec2(x, y))
}

pub(super) fn image_side(text: &str) -> Result<u32, String> {
    let side = text.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    side.ok_or_else(|| "expected a whole number of pixels from 1 to the limit of 8,192".into())
}

/// `WIDTHxHEIGHT`, or a width alone for 16:9.
pub(super) fn frame_size(text: &str) -> Result<FrameSize, String> {
    match text.split_once(['x', 'X', '×', ',']) {
        Some((width, height)) => Ok(FrameSize::Exactly([image_side(width)?, image_side(height)?])),
        None => image_side(text).map(FrameSize::Width),
    }
}

/// A scene time, as a tick.
pub(super) fn time(text: &str) -> Result<u32, String> {
    crate::model::scene::time::parse(text).ok_or_else(|| {
        "expected seconds, or a time like 00:04.25, up to the limit of one simulated hour".into()
    })
}

#[derive(clap::Args)]
pub(super) struct RootArgs {
    /// Where res:// starts [default: the nearest folder up with project.godot or stickstage.toml, else the parent of the scene's folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Where user:// starts [default: where Godot keeps it]
    #[arg(long, value_name = "DIR")]
    user_dir: Option<PathBuf>,
}

impl RootArgs {
    pub fn roots(&self) -> Roots {
        Roots { res: self.root.clone(), user: self.user_dir.clone(), ..Roots::on_disk() }
    }
}

#[derive(clap::Args)]
pub(super) struct CacheArgs {
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Where to keep the cache [default: `stickstage` in your cache folder]
    #[arg(long, value_name = "DIR", env = "STICKSTAGE_CACHE_DIR")]
    cache_dir: Option<PathBuf>,
    /// The most that this command's cache may take; the oldest entries go first
    #[arg(long, value_name = "MB", env = "STICKSTAGE_CACHE_SIZE", default_value = "256", value_parser = positive)]
    cache_size: f64,
}

impl CacheArgs {
    pub fn open(&self, name: &str) -> Cache {
        let folder = self.cache_dir.clone().or_else(|| Some(dirs::cache_dir()?.join("stickstage")));
        Cache::new(if self.no_cache { None } else { folder.map(|folder| folder.join(name)) })
    }

    pub fn prune(&self, cache: &Cache) {
        const BYTES_PER_MEGABYTE: f64 = 1e6;
        cache.prune((self.cache_size * BYTES_PER_MEGABYTE) as u64);
    }
}

#[derive(clap::Args)]
pub(super) struct ConfigArgs {
    /// Settings for every file [default: its nearest stickstage.toml, else the working folder's]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Global options")]
    config: Option<PathBuf>,
    /// Use no stickstage.toml
    #[arg(long, global = true, conflicts_with = "config", help_heading = "Global options")]
    no_config: bool,
    /// Search hidden files too, and whatever ignore files or the settings exclude
    #[arg(long, global = true, help_heading = "Global options")]
    no_ignore: bool,
}

impl ConfigArgs {
    pub fn ignoring(&self) -> Ignoring {
        if self.no_ignore { Ignoring::Nothing } else { Ignoring::AsTold }
    }

    pub fn choice(&self) -> ConfigChoice {
        match self.config.clone() {
            Some(file) => ConfigChoice::File(file),
            None if self.no_config => ConfigChoice::None,
            None => ConfigChoice::Nearest,
        }
    }
}

/// A command's arguments, from words that no user has typed.
pub(super) fn parsed<T: clap::Args>(words: &[String]) -> Result<T, clap::Error> {
    let command =
        T::augment_args(clap::Command::new("stickstage").no_binary_name(true).disable_help_flag(true));
    T::from_arg_matches(&command.try_get_matches_from(words)?)
}
