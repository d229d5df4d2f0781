//! `stickstage set`.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, ColorChoice, ValueEnum};
use rayon::prelude::*;
use serde_json::Value;

use super::apply::ApplyArgs;
use super::args::{ColorArg, word};
use super::{Console, Problem, batch, rewriting};
use crate::base::geometry::Color;
use crate::base::kind::FileKind;
use crate::json::Document;
use crate::model::prop::properties::{Properties, Recoloring};
use crate::model::prop::{Collision, Material, Prop, Quality};
use crate::project::plan::{Obstacle, Plan, Rewrite};

/// Set the material, mass, name, colours, metadata or collision of props
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  stickstage set props/weapons --material metal --metadata licence=CC0\n  \
                  stickstage set props --color 8b5a2b=6b4a2b --diff\n  stickstage set tub.prop --collision outline\n  \
                  stickstage set axe.prop --mass 3 --bounce 0.1"
)]
#[command(group(ArgGroup::new("change").required(true).multiple(true)))]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What it is made of
    #[arg(long, value_parser = word::<Material>(), group = "change")]
    material: Option<Material>,
    /// The name that people see
    #[arg(long, group = "change")]
    name: Option<String>,
    /// Replace a colour in every fill and outline; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = color_arg, group = "change")]
    color: Vec<ColorArg>,
    /// Set a key of the metadata to some text; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = text_entry, group = "change")]
    metadata: Vec<(String, Document)>,
    /// The same, for a number, a list or any other JSON
    #[arg(long, value_name = "KEY=JSON", value_parser = json_entry, group = "change")]
    metadata_json: Vec<(String, Document)>,
    /// Remove a key of the metadata
    #[arg(long, value_name = "KEY", group = "change")]
    remove_metadata: Vec<String>,
    /// Whether it collides as the hull of its shapes, or as their outline
    #[arg(long, value_parser = word::<Collision>(), group = "change")]
    collision: Option<Collision>,
    /// Whether nothing moves it in a scene
    #[arg(long, value_name = "BOOL", group = "change")]
    fixed: Option<bool>,
    /// Whether figures walk in front of it
    #[arg(long, value_name = "BOOL", group = "change")]
    passable: Option<bool>,
    /// Its mass, where a wooden crate has 12; auto leaves it to the material
    #[arg(long, value_name = "N|auto", value_parser = amount(Quality::Mass), allow_negative_numbers = true, group = "change")]
    mass: Option<Amount>,
    /// From 0 for ice to 1 for rough ground
    #[arg(long, value_name = "N|auto", value_parser = amount(Quality::Friction), allow_negative_numbers = true, group = "change")]
    friction: Option<Amount>,
    /// From 0 to 1
    #[arg(long, value_name = "N|auto", value_parser = amount(Quality::Bounce), allow_negative_numbers = true, group = "change")]
    bounce: Option<Amount>,
    /// How hard gravity pulls on it; below 0 it rises
    #[arg(long, value_name = "N|auto", value_parser = amount(Quality::GravityScale), allow_negative_numbers = true, group = "change")]
    gravity_scale: Option<Amount>,
    /// The share of its speed that the air takes in a second
    #[arg(long, value_name = "N|auto", value_parser = amount(Quality::Drag), allow_negative_numbers = true, group = "change")]
    drag: Option<Amount>,
    #[command(flatten)]
    apply: ApplyArgs,
}

/// `None` for `auto`.
#[derive(Clone, Copy)]
struct Amount(Option<f64>);

fn amount(quality: Quality) -> impl Fn(&str) -> Result<Amount, String> + Clone {
    move |text| match text.parse().ok().filter(|number| quality.range().contains(number)) {
        None if text != "auto" => Err(format!(
            "expected auto, or a number from {} to {}",
            quality.range().start(),
            quality.range().end()
        )),
        number => Ok(Amount(number)),
    }
}

fn color_arg(text: &str) -> Result<ColorArg, String> {
    let parse =
        |(old, new)| Some(Recoloring { old: Color::parse_or_name(old)?, new: Color::parse_or_name(new)? });
    let when = || ColorChoice::from_str(text, true).ok().map(ColorArg::When);
    let replace = text.split_once('=').and_then(parse).map(ColorArg::Replace);
    replace.or_else(when).ok_or_else(|| "expected two colours, such as #8b5a2b=#654 or red=navy".into())
}

fn text_entry(text: &str) -> Result<(String, Document), String> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=VALUE")?;
    Ok((key.into(), Document::new(Value::from(value).to_string())))
}

fn json_entry(text: &str) -> Result<(String, Document), String> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=JSON")?;
    serde_json::from_str::<Value>(value).map_err(|error| format!("that is not JSON: {error}"))?;
    Ok((key.into(), Document::new(value)))
}

fn plan_prop(path: &Path, properties: &Properties) -> Result<Rewrite, Obstacle> {
    let document = Document::open(path)?;
    let (prop, _) = Prop::from_document(&document, path)?;
    let (patch, changes) = properties.patch(&document).map_err(|cause| Obstacle::refused(path, cause))?;
    let absent: Vec<_> = properties.absent_colors(&prop).iter().map(Color::to_string).collect();
    let parts = [("set", changes), ("has no", absent)].into_iter().filter(|(_, items)| !items.is_empty());
    let parts: Vec<_> = parts.map(|(verb, items)| format!("{verb} {}", items.join(", "))).collect();
    let summary = if parts.is_empty() { "already so".into() } else { parts.join("; ") };
    Ok(Rewrite::new(path, document, patch, summary))
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let assets = batch::find_distinct(&args.paths, &[FileKind::Prop], false, console)?;
    let assets = rewriting::inside_project(assets, &args.paths, console);
    let entries = args.metadata.into_iter().chain(args.metadata_json).map(|(key, value)| (key, Some(value)));
    let amounts = [
        (Quality::Mass, args.mass),
        (Quality::Friction, args.friction),
        (Quality::Bounce, args.bounce),
        (Quality::GravityScale, args.gravity_scale),
        (Quality::Drag, args.drag),
    ];
    let properties = Properties {
        qualities: amounts.into_iter().filter_map(|(quality, amount)| Some((quality, amount?.0))).collect(),
        name: args.name,
        material: args.material,
        collision: args.collision,
        is_fixed: args.fixed,
        is_passable: args.passable,
        recolorings: args.color.into_iter().filter_map(ColorArg::recoloring).collect(),
        metadata: args.remove_metadata.into_iter().map(|key| (key, None)).chain(entries).collect(),
    };
    args.apply.run(&args.paths, console, &|| {
        let mut plan = Plan::default();
        for result in assets.par_iter().map(|asset| plan_prop(&asset.path, &properties)).collect::<Vec<_>>() {
            match result {
                Ok(rewrite) => plan.rewrites.push(rewrite),
                Err(obstacle) => plan.passed_over.push(obstacle),
            }
        }
        plan
    });
    Ok(())
}
