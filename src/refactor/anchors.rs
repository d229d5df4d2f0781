//! Changing an anchor in one prop or in many, and in the scenes and edit lists that name it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::document::escape::{excerpt, shown};
use crate::document::words::{Keyword, counted};
use crate::document::{Document, Edit, Node, Patch};
use crate::library::{Builtin, Kind, Locator, Roots, edits_of_scene};
use crate::project::Index;
use crate::project::index::User;
use crate::project::plan::{Obstacle, Plan, Rewrite};
use crate::prop::Prop;
use crate::prop::edit::{self, Change};
use crate::rig::choose_grip;
use crate::scene::mentions::{AnchorMention, Cast};

pub(crate) struct Request<'a> {
    pub props: &'a [PathBuf],
    /// Whether the props are those of a folder. Then the ones that the change doesn't suit are passed over.
    pub is_batch: bool,
    pub change: &'a Change<'a>,
    pub roots: &'a Roots,
    /// Whether to go on even if a scene may break.
    pub force: bool,
}

/// A prop whose anchor is renamed or removed.
struct Affected {
    old: Prop,
    new: Prop,
    /// `None` if it is removed.
    new_id: Option<String>,
}

struct Planned {
    rewrite: Rewrite,
    warning: Option<String>,
    affected: Option<Affected>,
}

/// `None` for a prop that is passed over.
fn plan_prop(path: &Path, request: &Request<'_>) -> Result<Option<Planned>, Obstacle> {
    let document = Document::open(path)?;
    let (old, _) = Prop::from_document(&document, path)?;
    let (verb, id, asked) = match *request.change {
        Change::Add { id, .. } => ("added", id, Some(id)),
        Change::Rename { id, to } => ("renamed to", id, Some(to)),
        Change::Remove { id } => ("removed", id, None),
        Change::Set { id, .. } => ("changed", id, None),
        Change::Preset { .. } => return Ok(None),
    };
    let is_added = matches!(request.change, Change::Add { .. });
    if request.is_batch && is_added && old.has_anchor_named(id) {
        let rewrite = Rewrite::new(path, document, Patch::default(), format!("has {} already", excerpt(id)));
        return Ok(Some(Planned { rewrite, warning: None, affected: None }));
    }
    if request.is_batch && !is_added && old.anchor(id).is_none() {
        return Ok(None);
    }
    let changed =
        edit::change(&document, &old, request.change).map_err(|why| Obstacle::refused(path, why))?;
    let final_id = changed.ids.concat();
    if changed.patch.is_empty() {
        let rewrite = Rewrite::new(path, document, changed.patch, format!("{final_id} is already so"));
        return Ok(Some(Planned { rewrite, warning: None, affected: None }));
    }
    let warning = asked.filter(|asked| *asked != final_id).map(|asked| {
        let place = if request.is_batch { format!("{}: ", shown(path)) } else { String::new() };
        format!("{place}\"{}\" is taken or not a valid ID, so the anchor is \"{final_id}\"", excerpt(asked))
    });
    let affected = match request.change {
        Change::Rename { .. } | Change::Remove { .. } => {
            let (new, _) = Prop::from_document(&document.patched(&changed.patch), path)?;
            Some(Affected { old, new, new_id: asked.map(|_| final_id.clone()) })
        }
        _ => None,
    };
    let rewrite = Rewrite::new(path, document, changed.patch, format!("{verb} {final_id}"));
    Ok(Some(Planned { rewrite, warning, affected }))
}

pub(crate) fn plan(request: &Request<'_>) -> Plan {
    let (mut plan, mut props) = (Plan::default(), BTreeMap::new());
    let results: Vec<_> = request.props.par_iter().map(|path| plan_prop(path, request)).collect();
    for result in results.into_iter().filter_map(Result::transpose) {
        match result {
            Ok(Planned { rewrite, warning, affected }) => {
                if let (Ok(place), Some(affected)) = (fs::canonicalize(&rewrite.path), affected) {
                    props.insert(place, affected);
                }
                plan.warnings.extend(warning);
                plan.rewrites.push(rewrite);
            }
            Err(obstacle) => plan.obstacles.push(obstacle),
        }
    }
    let (Change::Rename { id, .. } | Change::Remove { id }) = *request.change else { return plan };
    if props.is_empty() {
        return plan;
    }
    let index = Index::around(request.props, request.roots);
    let is_removal = matches!(request.change, Change::Remove { .. });
    let mut mender = Mender { id, props: &props, is_forced: request.force || is_removal, plan };
    let users = props.keys().flat_map(|place| index.users_of(place)).filter(|user| user.kind == Kind::Scene);
    // Once each, in order of path.
    let scenes: BTreeMap<_, _> = users.map(|user| (&user.path, user)).collect();
    for user in scenes.into_values() {
        mender.mend_scene(user);
    }
    for scene in &index.unread {
        if scene.might_name(id) && props.keys().any(|place| scene.might_use(place)) {
            mender.unreadable(&scene.path, &scene.error);
        }
    }
    mender.plan
}

/// Adds to a plan the updates of the scenes and edit lists that name the anchor.
struct Mender<'a> {
    /// The anchor's ID until now.
    id: &'a str,
    /// By file, with every link resolved.
    props: &'a BTreeMap<PathBuf, Affected>,
    is_forced: bool,
    plan: Plan,
}

/// What has to be done about one mention.
enum Need {
    Nothing,
    Write(String),
    Impossible(String),
}

impl Mender<'_> {
    fn risk(&mut self, path: &Path, reason: String) {
        self.plan.add_risk(path, &reason, self.is_forced);
    }

    fn mend_scene(&mut self, scene: &User) {
        let reading = scene.document.read(|root, _| Ok(root.as_object().map(Cast::of)));
        let cast = reading.value.flatten().unwrap_or_default();
        self.mend(&scene.path, &scene.document, &scene.locator, |root| {
            root.as_object().map(|scene| cast.anchors_in_scene(scene)).unwrap_or_default()
        });
        let edits = edits_of_scene(&scene.path);
        if !edits.is_file() {
            return;
        }
        match Document::open(&edits) {
            Ok(document) => self.mend(&edits, &document, &scene.locator, |list| cast.anchors_in_edits(list)),
            Err(error) => self.unreadable(&edits, &error),
        }
    }

    fn unreadable(&mut self, path: &Path, error: impl Display) {
        self.risk(path, format!("it may name the anchor, and can't be mended ({error})"));
    }

    fn mend(
        &mut self,
        path: &Path,
        document: &Document,
        locator: &Locator,
        mentions: impl for<'a> Fn(Node<'a>) -> Vec<AnchorMention<'a>>,
    ) {
        // The offset of each mention that can't be mended, and why.
        let mut impossible = Vec::new();
        let reading = document.read(|root, _| {
            let (mut edit, mut count) = (Edit::new(root), 0);
            for mention in mentions(root) {
                match self.need(&mention, locator) {
                    Need::Nothing => {}
                    Need::Write(id) => {
                        edit.set(mention.holder, mention.key, id.into(), &[]);
                        count += 1;
                    }
                    Need::Impossible(reason) => impossible.push((mention.holder.opening().start, reason)),
                }
            }
            Ok((edit.finish(), count))
        });
        let places = document.places(impossible.iter().map(|(offset, _)| *offset));
        for (offset, reason) in impossible {
            let (line, _) = places[&offset];
            self.risk(path, format!("line {line} {reason}"));
        }
        match reading.usable(path) {
            Ok(((_, 0), _)) => {}
            Ok(((patch, count), _)) => {
                let summary = format!("mended {}", counted(count, "reference"));
                self.plan.rewrites.push(Rewrite::new(path, document.clone(), patch, summary));
            }
            Err(error) => self.unreadable(path, &error),
        }
    }

    fn affected(&self, asset: &str, locator: &Locator) -> Option<&Affected> {
        if Builtin::parse(asset).is_some() {
            return None;
        }
        self.props.get(&fs::canonicalize(locator.locate(asset)).ok()?)
    }

    fn need(&self, mention: &AnchorMention<'_>, locator: &Locator) -> Need {
        if mention.is_default_grip() {
            let prop = mention.assets.first().and_then(|asset| self.affected(asset, locator));
            return prop.map_or(Need::Nothing, |prop| self.need_of_default_grip(mention, prop));
        }
        if mention.id() != Some(self.id) {
            return Need::Nothing;
        }
        // What the anchor will be called on each prop that has it now. `None` is for one that loses it.
        let mut names = BTreeSet::new();
        for asset in &mention.assets {
            if let Some(prop) = self.affected(asset, locator) {
                names.insert(prop.new_id.as_deref());
            } else if has_anchor(asset, locator, self.id) {
                names.insert(Some(self.id));
            }
        }
        match Vec::from_iter(names)[..] {
            [] => Need::Nothing,
            [Some(name)] if name == self.id => Need::Nothing,
            [Some(name)] => Need::Write(name.into()),
            [None, ..] => Need::Impossible(format!("still names \"{}\"", self.id)),
            _ => Need::Impossible(format!(
                "names \"{}\" on any of {}, and those would no longer agree on it",
                self.id,
                excerpt(&Vec::from_iter(mention.assets.iter().map(String::as_str)).join(", "))
            )),
        }
    }

    /// A grip that is not named is `primary_grip` if there is one, so a rename can change which is taken.
    fn need_of_default_grip(&self, mention: &AnchorMention<'_>, prop: &Affected) -> Need {
        let default_grip = |prop: &Prop| match choose_grip(prop, None, mention.hand()) {
            Ok(Some((grip, _))) => Some(grip.id.clone()),
            _ => None,
        };
        let Some(before) = default_grip(&prop.old) else { return Need::Nothing };
        let wanted = if before == self.id { prop.new_id.clone() } else { Some(before) };
        match wanted {
            None => Need::Impossible(format!("holds the prop by \"{}\"", self.id)),
            Some(wanted) if default_grip(&prop.new).as_ref() == Some(&wanted) => Need::Nothing,
            Some(wanted) => Need::Write(wanted),
        }
    }
}

fn has_anchor(asset: &str, locator: &Locator, id: &str) -> bool {
    if let Some(builtin) = Builtin::parse(asset) {
        return builtin.prop().anchor(id).is_some();
    }
    let file = locator.locate(asset);
    file.is_file() && Prop::load(&file).is_ok_and(|(prop, _)| prop.anchor(id).is_some())
}
