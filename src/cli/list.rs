//! `stickstage list`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value};

use super::args::{Format, RootArgs, word};
use super::table::{self, number};
use super::{Console, Problem, batch};
use crate::base::escape::{excerpt, portable, printable, shown};
use crate::base::geometry::{Rect, Vec2, snap, tidy};
use crate::base::kind::FileKind;
use crate::base::words::{Keyword, counted};
use crate::export::catalog::metadata_in_a_line;
use crate::json::{Document, Error};
use crate::model::builtin::Builtin;
use crate::model::prop::import_record::own_metadata;
use crate::model::prop::{Collider, Collision, Material, NO_HULL, Prop, Role};
use crate::project::filter::{Filter, Standing, art_fingerprint, duplicate_groups};
use crate::project::index::User;
use crate::project::inventory::Inventory;
use crate::project::{Ignoring, Index};

/// List the built-in props, then the usable ones under some paths
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stickstage list props --format json\n  \
                        stickstage list --without-role grip --material metal\n  stickstage list --unused")]
pub(super) struct Args {
    /// Files, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Only props that have an anchor with this role
    #[arg(long, value_parser = word::<Role>(), value_delimiter = ',')]
    role: Vec<Role>,
    /// Only props that have none with this role
    #[arg(long, value_name = "ROLE", value_parser = word::<Role>(), value_delimiter = ',')]
    without_role: Vec<Role>,
    /// Only props of this material, or of one of several
    #[arg(long, value_parser = word::<Material>(), value_delimiter = ',')]
    material: Vec<Material>,
    /// Only files that no scene of the project uses
    #[arg(long)]
    unused: bool,
    /// Only files that have the same art as another, in groups
    #[arg(long)]
    duplicates: bool,
    #[command(flatten)]
    roots: RootArgs,
    /// How to print them
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

/// A prop that can be placed in a scene.
struct ListedProp<'a> {
    id: String,
    /// Without its shapes, which would fill the memory.
    prop: Prop,
    collider: Collider,
    bounds: Rect,
    is_custom: bool,
    metadata: Map<String, Value>,
    used_by: Vec<&'a User>,
    is_unused: bool,
    /// Only worked out for `--duplicates`.
    art_fingerprint: Option<u128>,
    /// The ID of the first prop with the same art.
    group: Option<String>,
}

#[derive(Serialize)]
struct Json<'a> {
    id: &'a str,
    name: &'a str,
    material_preset: Material,
    is_custom: bool,
    bounds: Bounds,
    collision_hull: &'a [Vec2],
    collision: Collision,
    collision_parts: &'a [Vec<Vec2>],
    mass: f64,
    anchors: Value,
    used_by: Vec<String>,
    metadata: &'a Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duplicate_group: Option<&'a str>,
}

#[derive(Serialize)]
struct Bounds {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

impl<'a> ListedProp<'a> {
    /// `None` for a prop without a collider.
    fn new(id: String, prop: Prop, used_by: Vec<&'a User>) -> Option<Self> {
        let collider = prop.collider()?;
        let bounds = prop.bounds()?;
        let prop = Prop { shapes: Vec::new(), ..prop };
        Some(Self {
            id,
            prop,
            collider,
            bounds,
            is_custom: false,
            metadata: Map::new(),
            used_by,
            is_unused: false,
            art_fingerprint: None,
            group: None,
        })
    }

    fn bounds(&self) -> Bounds {
        let corner = self.bounds.min.tidy();
        let size = self.bounds.size().tidy();
        Bounds { x: corner.x, y: corner.y, w: size.x, h: size.y }
    }

    fn json(&self) -> Json<'_> {
        Json {
            id: &self.id,
            name: &self.prop.name,
            material_preset: self.prop.material,
            is_custom: self.is_custom,
            bounds: self.bounds(),
            collision_hull: &self.collider.hull,
            collision: self.prop.collision,
            collision_parts: self.collider.parts(),
            mass: tidy(snap(self.prop.physics(&self.collider).mass, 0.001)),
            anchors: self.prop.anchors.iter().map(|anchor| (&anchor.id, anchor.to_json())).collect(),
            used_by: self.used_by.iter().map(|scene| portable(&scene.path)).collect(),
            metadata: &self.metadata,
            duplicate_group: self.group.as_deref(),
        }
    }

    fn row(&self) -> [String; 7] {
        let Bounds { x, y, w, h } = self.bounds();
        let collider = match &self.collider.outline {
            Some(outline) => counted(outline.parts.len(), "part"),
            None => format!("{} corners", self.collider.hull.len()),
        };
        let copy =
            self.group.as_ref().filter(|first| **first != self.id).map(|first| format!(" (as {first})"));
        [
            excerpt(&printable(&self.prop.name)),
            self.prop.material.to_string(),
            format!("{} × {} at {}, {}", number(w), number(h), number(x), number(y)),
            collider,
            self.used_by.len().to_string(),
            printable(&format!("{}{}", self.id, copy.unwrap_or_default())).into_owned(),
            excerpt(&printable(&metadata_in_a_line(&self.metadata))),
        ]
    }
}

/// In order of name, or of group if duplicates are wanted.
fn custom_entries<'a>(args: &Args, index: &'a Index, console: &mut Console) -> Vec<ListedProp<'a>> {
    let assets = batch::search(&args.paths, &[FileKind::Prop], console);
    let results = batch::map(&assets, None, console, |asset| {
        let document = Document::open(&asset.path)?;
        let (prop, _) = Prop::from_document(&document, &asset.path)?;
        let art = (args.duplicates && !asset.is_alias).then(|| art_fingerprint(&prop));
        let entry = ListedProp::new(portable(&asset.path), prop, index.users_of(&asset.place));
        Ok(entry.map(|entry| ListedProp {
            is_custom: true,
            metadata: own_metadata(&document),
            is_unused: index.is_unused(&asset.place),
            art_fingerprint: art,
            ..entry
        }))
    });
    let mut entries = Vec::new();
    for (asset, result) in assets.iter().zip(results) {
        match result {
            Ok(Some(entry)) => entries.push(entry),
            Ok(None) => console.warn(format!("skipped {}: {NO_HULL}", shown(&asset.path))),
            Err(error @ Error::Invalid { .. }) => console.warn(format!("skipped {error}")),
            Err(error) => console.report(error),
        }
    }
    // The sorts are stable, so equal names stay in path order.
    entries.sort_by_cached_key(|entry| entry.prop.name.to_lowercase());
    if args.duplicates {
        let groups = duplicate_groups(&entries.iter().map(|entry| entry.art_fingerprint).collect::<Vec<_>>());
        for (place, first) in groups.into_iter().enumerate() {
            entries[place].group = first.map(|first| entries[first].id.clone());
        }
        entries.sort_by(|a, b| a.group.cmp(&b.group));
    }
    entries
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    let roots = args.roots.roots();
    // People delete what is unused, so even a hidden or ignored scene counts then.
    let is_thorough = args.unused || console.configs.ignoring == Ignoring::Nothing;
    let index = batch::in_pool(console, || {
        if is_thorough {
            Index::of(&Inventory::around(&args.paths, &roots), &roots)
        } else {
            Index::around(&args.paths, &roots)
        }
    });
    if args.unused {
        for scene in &index.unread {
            console.warn(format!("{}; a prop whose name is in it counts as used", scene.error));
        }
    }
    let builtins = Builtin::ALL.iter().filter_map(|builtin| {
        let users: Vec<_> = index.users.iter().filter(|user| user.builtins.contains(builtin)).collect();
        // The kit would crowd out the project's own props.
        if builtin.text().is_some() && users.is_empty() {
            return None;
        }
        ListedProp::new(builtin.to_string(), builtin.prop(), users)
    });
    let mut entries: Vec<_> = builtins.chain(custom_entries(&args, &index, console)).collect();
    let filter = Filter {
        roles: args.role,
        without_roles: args.without_role,
        materials: args.material,
        unused: args.unused,
        duplicates: args.duplicates,
    };
    entries.retain(|it| {
        filter.admits(&it.prop, Standing { is_unused: it.is_unused, is_duplicate: it.group.is_some() })
    });
    let last_heading = if entries.iter().all(|entry| entry.metadata.is_empty()) { "" } else { "METADATA" };
    match args.format {
        Format::Json => console.json(&entries.iter().map(ListedProp::json).collect::<Vec<_>>()),
        Format::Text => table::print(
            ["NAME", "MATERIAL", "BOUNDS", "HULL", "SCENES", "ID", last_heading],
            &entries.iter().map(ListedProp::row).collect::<Vec<_>>(),
            console,
        ),
    }
    Ok(())
}
