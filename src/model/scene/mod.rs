//! Scenes: objects, their action queues, and the rules that connect them.
//!
//! This is what was authored, at time zero. Whatever can't be understood is reported and left out
//! of the model, and stays in the document.

pub(crate) mod action;
mod action_ids;
mod assembly;
mod assets;
mod attachment;
mod contents;
mod costume;
mod crowding;
mod dependents;
mod edit_joints;
mod edit_objects;
pub(crate) mod edits;
mod effect;
mod emitter_check;
mod entity;
mod event_rule;
pub(crate) mod expectation;
mod hosts;
mod ids;
mod joint;
pub(crate) mod lints;
mod manner;
pub(crate) mod mentions;
mod named_action;
mod object;
mod parameter;
pub(crate) mod presentation;
mod read;
mod read_action;
mod read_joint;
mod read_object;
mod read_trigger;
mod reader;
mod role;
pub(crate) mod scenery;
mod seat;
mod seating;
pub(crate) mod shots;
pub(crate) mod sound;
pub(crate) mod source;
mod stacking;
pub(crate) mod start;
pub(crate) mod time;
mod trigger;
mod vocabulary;
mod write;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use action::ActionKind;
pub(crate) use action::{Action, Equip, Speech};
pub(crate) use assembly::Assemblies;
pub(crate) use assets::{Assets, is_path};
pub(crate) use contents::Contents;
pub(crate) use costume::WORN_SCALES;
pub(crate) use edit_joints::Shift;
pub(crate) use effect::{Effect, EffectKind, Thing};
pub(crate) use entity::{ByEntity, EntityId, JointId};
pub(crate) use event_rule::{EventRule, RuleEntry};
pub(crate) use ids::AnchorIndex;
pub(crate) use joint::{End, GRAVITY, Joint, JointKind};
pub use manner::{Part, SwingStyle, Trajectory};
pub(crate) use named_action::{NamedAction, Step};
pub(crate) use object::Entrance;
pub(crate) use object::{Object, ObjectKind, Template};
pub use parameter::Pace;
pub(crate) use parameter::{Argument, ObjectRef, Parameter, ParameterKind, Visual};
pub(crate) use presentation::FrameSize;
pub(crate) use read_action::reading_time;
pub(crate) use read_joint::MAX_FORCE;
pub(crate) use reader::{MAX_SPEED, MIN_SCALE};
pub(crate) use role::ObjectRole;
pub(crate) use seat::Seat;
pub(crate) use trigger::Trigger;
pub use trigger::TriggerKind;
pub(crate) use vocabulary::{EventKind, EventRoles, Reason};
pub use vocabulary::{Posture, Stance};

use crate::base::kind::FileKind;
use crate::base::noise::noise;
use crate::json::{Diagnostic, Document, Error, Findings, Node, Reading, limits};
use crate::sources::Roots;

/// A scene as it was authored, with the assets that it uses. Clones share their data.
#[derive(Clone)]
pub struct Scene(Arc<Contents>);

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene({:?})", self.name())
    }
}

impl Scene {
    /// The name that people see.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The IDs of its objects, in file order.
    pub fn object_ids(&self) -> impl Iterator<Item = &str> {
        self.objects().iter().map(|object| &*object.id)
    }

    /// The width and the height of a picture in the shape of its `frame`, whose shorter side has so many pixels.
    pub fn frame_size(&self, short_side: u32) -> (u32, u32) {
        let short_side = short_side.clamp(1, limits::IMAGE_SIDE);
        self.pixels(FrameSize::ShortSide(short_side)).into()
    }

    pub(crate) fn pixels(&self, size: FrameSize) -> [u32; 2] {
        self.0.presentation.frame.pixels(size)
    }

    pub(crate) fn open(path: &Path, roots: &Roots) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::read_at(&roots.sources.open(FileKind::Scene, path)?, path, roots)
    }

    /// For the text of a file at `path`, which need not exist.
    pub(crate) fn read_at(
        document: &Document,
        path: &Path,
        roots: &Roots,
    ) -> Result<(Self, Vec<Diagnostic>), Error> {
        Self::read(document, Assets::beside(roots.locator(path))).usable(path)
    }

    pub(crate) fn read(document: &Document, assets: Assets) -> Reading<Self> {
        Self::read_and_check(document, assets, |_, _, _| {})
    }

    /// `check` may add findings of its own, from the scene and the top of its text.
    pub(crate) fn read_and_check(
        document: &Document,
        assets: Assets,
        check: impl FnOnce(&Self, Node<'_>, &mut Findings),
    ) -> Reading<Self> {
        document.read(|root, findings| {
            let contents = read::scene(root, document, assets, findings)?;
            crowding::check(root, &contents)?;
            let scene = Self(Arc::new(contents));
            check(&scene, root, findings);
            Ok(scene)
        })
    }

    /// The scene with each prop and stickman moved sideways by up to a pixel, depending on `seed`. What is joined
    /// moves as one.
    pub(crate) fn nudged(&self, seed: u64) -> Self {
        let mut contents = Contents::clone(&self.0);
        let can_move = |object: &Object| matches!(object.role(), ObjectRole::Prop | ObjectRole::Stickman);
        let assemblies = Assemblies::of(self.joints(), self.objects());
        let shift_of = |id: EntityId| noise(&self.objects()[assemblies.leader(id)].id, seed);
        let objects = Arc::make_mut(&mut contents.objects);
        for id in objects.ids().filter(|id| can_move(&self.objects()[*id])) {
            objects[id].position.x += shift_of(id);
        }
        for joint in &mut contents.joints {
            let by = shift_of(joint.subject());
            for end in joint.ends.iter_mut().filter(|end| end.prop.is_none()) {
                end.point.x += by;
            }
        }
        Self(Arc::new(contents))
    }

    pub(crate) fn compiled_from(self, source: source::Source) -> Self {
        Self(Arc::new(Contents { source: Some(Arc::new(source)), ..Arc::unwrap_or_clone(self.0) }))
    }

    /// Findings about its text, placed in the file that the user wrote.
    pub(crate) fn traced(&self, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        match &self.0.source {
            Some(source) => source.traced(findings),
            None => findings,
        }
    }

    /// A limit that the user hasn't chosen. It never cuts a skit short.
    pub(crate) fn usual_limit(&self) -> u32 {
        let needed = self.0.source.as_ref().map_or(0, |source| source.ticks + time::SETTLING_TICKS);
        needed.clamp(time::USUAL_LIMIT, time::MAX_TICKS)
    }

    /// Whether both are clones of one reading.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.0
    }

    pub(crate) fn objects(&self) -> &ByEntity<Object> {
        &self.0.objects
    }

    pub(crate) fn joints(&self) -> &[Joint] {
        &self.0.joints
    }

    /// An object, and the props that hinges, welds and sliders hold to it.
    pub(crate) fn rigid_group(&self, object: EntityId) -> Vec<EntityId> {
        let rigid = self.joints().iter().filter(|joint| !joint.kind.is_flexible());
        let assemblies = Assemblies::of(rigid, self.objects());
        self.objects().ids().filter(|other| assemblies.leader(*other) == assemblies.leader(object)).collect()
    }

    pub(crate) fn joint(&self, id: JointId) -> &Joint {
        &self.0.joints[id.0]
    }

    /// The ID of a prop or a joint.
    pub(crate) fn id_of(&self, thing: Thing) -> &str {
        match thing {
            Thing::Prop(prop) => &self.objects()[prop].id,
            Thing::Joint(joint) => &self.joint(joint).id,
        }
    }

    /// The bottom of the lowest object, as they are authored.
    pub(crate) fn lowest_y(&self) -> f64 {
        let places = self
            .objects()
            .iter()
            .flat_map(|object| object.placed(&object.transform()).into_iter().chain([object.position]));
        places.map(|place| place.y).reduce(f64::max).unwrap_or_default()
    }

    /// The object with this ID, unless it is skipped.
    pub(crate) fn find(&self, id: &str) -> Option<EntityId> {
        self.0.ids.get(id).copied().flatten().map(|object| object.index)
    }
}
