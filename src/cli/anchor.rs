//! `stickstage anchor`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::Value;

use super::apply::ApplyArgs;
use super::args::{Format, RootArgs, finite, numbers, point, word};
use super::table::{self, number};
use super::{Console, Problem, batch, rewriting, suggest};
use crate::base::escape::excerpt;
use crate::base::geometry::{Vec2, vec2};
use crate::base::kind::FileKind;
use crate::model::prop::edit::{Change, Values};
use crate::model::prop::{AllowedHands, Anchor, Hand, Prop, Role, Z_RANGE};
use crate::refactor::anchors::{self, Request};

/// List, edit and solve anchors
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage anchor list sword.prop --hand left\n  \
                        stickstage anchor set sword.prop primary_grip --x -4 --rotation 90\n  \
                        stickstage anchor solve sword.prop primary_grip --target -40,10,0")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the anchors as the game would load them
    #[command(after_help = "Example:\n  stickstage anchor list sword.prop --role grip --format json")]
    List(List),
    /// Say where a hand would hold the art, and which way round
    #[command(after_help = "Example:\n  stickstage anchor suggest axe.prop --format json")]
    Suggest(suggest::Args),
    /// Add an anchor, by default a custom one at the centre of the art
    #[command(after_help = "Example:\n  stickstage anchor add sword.prop charm --role mount --at 0,63")]
    Add {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        fields: Fields,
    },
    /// Change fields of an anchor
    #[command(after_help = "Example:\n  stickstage anchor set sword.prop primary_grip --rotation 90 --z -1")]
    Set {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        fields: Fields,
    },
    /// Turn the prop over in the hand that holds a grip, so that its other side faces forward
    #[command(after_help = "Example:\n  stickstage anchor flip axe.prop primary_grip")]
    Flip(Target),
    /// Give an anchor another ID, in the scenes that name it too
    #[command(after_help = "Example:\n  stickstage anchor rename sword.prop charm tassel")]
    Rename {
        #[command(flatten)]
        target: Target,
        /// The new ID, which is made valid and unique
        new_id: String,
        /// Go on even if a scene can't be updated
        #[arg(long)]
        force: bool,
    },
    /// Remove an anchor
    #[command(after_help = "Example:\n  stickstage anchor remove sword.prop tassel")]
    Remove(Target),
    /// Print the prop transform that puts an anchor on a target
    #[command(after_help = "Example:\n  stickstage anchor solve sword.prop primary_grip --target -40,10,0")]
    Solve(Solve),
}

#[derive(clap::Args)]
struct Target {
    /// A prop, or a folder of them
    path: PathBuf,
    /// The anchor
    id: String,
    #[command(flatten)]
    apply: ApplyArgs,
    #[command(flatten)]
    roots: RootArgs,
}

#[derive(clap::Args)]
struct List {
    /// The prop
    file: PathBuf,
    /// Only anchors with this role
    #[arg(long, value_parser = word::<Role>())]
    role: Option<Role>,
    /// Only grips that this hand may take
    #[arg(long, value_parser = word::<Hand>())]
    hand: Option<Hand>,
    /// Give their values for art that is mirrored left to right
    #[arg(long)]
    mirror: bool,
    /// How to print them
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(clap::Args)]
struct Fields {
    /// What the anchor is for
    #[arg(long, value_parser = word::<Role>())]
    role: Option<Role>,
    /// Pixels right of the origin
    #[arg(short, long, value_parser = finite, allow_hyphen_values = true)]
    x: Option<f64>,
    /// Pixels below the origin
    #[arg(short, long, value_parser = finite, allow_hyphen_values = true)]
    y: Option<f64>,
    /// Set --x and --y together
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, conflicts_with_all = ["x", "y"])]
    at: Option<Vec2>,
    /// The direction of its +X, in degrees clockwise
    #[arg(long, alias = "rotation-deg", value_name = "DEG", value_parser = finite, allow_hyphen_values = true)]
    rotation: Option<f64>,
    /// Layer against the figure, from -5 (behind) to 5 (in front)
    #[arg(short, long, alias = "z-index-offset", allow_hyphen_values = true)]
    #[arg(value_parser = clap::value_parser!(i8).range(i64::from(*Z_RANGE.start())..=i64::from(*Z_RANGE.end())))]
    z: Option<i8>,
    /// Which hands may use it
    #[arg(long, alias = "allowed-hands", value_parser = word::<AllowedHands>())]
    hands: Option<AllowedHands>,
}

#[derive(clap::Args)]
struct Solve {
    /// The prop
    file: PathBuf,
    /// The anchor
    id: String,
    /// Where the anchor must be, and the direction of its +X
    #[arg(long, value_name = "X,Y,DEG", value_parser = numbers::<3>, allow_hyphen_values = true)]
    target: [f64; 3],
    /// The prop's scale; signs are ignored
    #[arg(long, value_name = "X,Y", value_parser = point, default_value = "1,1", allow_hyphen_values = true)]
    scale: Vec2,
    /// Solve for art that is mirrored left to right
    #[arg(long)]
    mirror: bool,
    /// How to print the transform
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

impl Fields {
    fn values(&self) -> Values {
        Values {
            role: self.role,
            x: self.x.or(self.at.map(|at| at.x)),
            y: self.y.or(self.at.map(|at| at.y)),
            rotation_deg: self.rotation,
            z_index_offset: self.z,
            allowed_hands: self.hands,
        }
    }
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let (target, change) = match &args.command {
        Command::List(args) => return list(args, console),
        Command::Suggest(args) => return suggest::run(args, console),
        Command::Solve(args) => return solve(args, console),
        Command::Set { fields, .. } if fields.values() == Values::default() => {
            return Err(Problem::failure(
                "nothing to set; give --role, --x, --y, --at, --rotation, --z or --hands",
            ));
        }
        Command::Add { target, fields } => (target, Change::Add { id: &target.id, values: fields.values() }),
        Command::Set { target, fields } => (target, Change::Set { id: &target.id, values: fields.values() }),
        Command::Rename { target, new_id, .. } => (target, Change::Rename { id: &target.id, to: new_id }),
        Command::Flip(target) => (target, Change::Flip { id: &target.id }),
        Command::Remove(target) => (target, Change::Remove { id: &target.id }),
    };
    let is_batch = target.path.is_dir();
    let mut props = vec![target.path.clone()];
    if is_batch {
        let assets = batch::find_distinct(&props, &[FileKind::Prop], false, console)?;
        let assets = rewriting::inside_project(assets, &props, console);
        props = assets.into_iter().map(|asset| asset.path).collect();
    }
    let force = matches!(args.command, Command::Rename { force: true, .. });
    let roots = target.roots.roots();
    let named = Vec::from_iter([target.path.clone()].into_iter().chain(roots.res.clone()));
    let request = Request { named: &named, props: &props, is_batch, change: &change, roots: &roots, force };
    match target.apply.run(&named, console, &|| anchors::plan(&request)) {
        Some(plan) if plan.rewrites.is_empty() => Err(Problem::refused(
            &target.path,
            format!("no prop here has an anchor \"{}\"", excerpt(&target.id)),
        )),
        _ => Ok(()),
    }
}

/// Loads a prop, and warns where its anchors are not what the file says.
fn load(path: &Path, console: &mut Console) -> Result<Prop, Problem> {
    let (prop, diagnostics) = Prop::load(path)?;
    console.warn_about(path, diagnostics.iter().filter(|found| found.changes_meaning()));
    Ok(prop)
}

fn oriented(anchor: &Anchor, mirror: bool) -> Anchor {
    if mirror { anchor.mirrored() } else { anchor.clone() }
}

fn list(args: &List, console: &mut Console) -> Result<(), Problem> {
    let prop = load(&args.file, console)?;
    let anchors = prop
        .anchors
        .iter()
        .filter(|anchor| args.role.is_none_or(|role| anchor.role == role))
        .filter(|anchor| args.hand.is_none_or(|hand| anchor.is_grip_for(hand)))
        .map(|anchor| oriented(anchor, args.mirror));
    if args.format == Format::Json {
        console.json(&anchors.map(|anchor| (anchor.id.clone(), anchor.to_json())).collect::<Value>());
        return Ok(());
    }
    let row = |Anchor { id, role, position, rotation_deg, z_index_offset, allowed_hands }| {
        let [x, y, rotation] = [position.x, position.y, rotation_deg].map(number);
        [id, role.to_string(), x, y, rotation, z_index_offset.to_string(), allowed_hands.to_string()]
    };
    table::print(
        ["ID", "ROLE", "X", "Y", "ROTATION", "Z", "HANDS"],
        &anchors.map(row).collect::<Vec<_>>(),
        console,
    );
    Ok(())
}

fn solve(args: &Solve, console: &mut Console) -> Result<(), Problem> {
    let Solve { file, id, .. } = args;
    let prop = load(file, console)?;
    let anchor = prop.require_anchor(id).map_err(|refusal| Problem::refused(file, refusal))?;
    let [x, y, degrees] = args.target;
    let solved = oriented(anchor, args.mirror).solve(vec2(x, y), degrees, args.scale).tidy();
    if !solved.origin.is_finite() {
        return Err(Problem::refused(
            file,
            "the anchor or the scale is too large to give a finite transform",
        ));
    }
    if args.format == Format::Json {
        console.json(&solved);
        return Ok(());
    }
    for (name, Vec2 { x, y }) in
        [("origin", solved.origin), ("x_axis", solved.x_axis), ("y_axis", solved.y_axis)]
    {
        console.line(format!("{name}  {x}, {y}"));
    }
    Ok(())
}
