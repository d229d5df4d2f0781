//! Reading a stickman in a run.

use std::fmt;

use crate::base::geometry::{Transform, Vec2};
use crate::model::prop::{Anchor, Hand, Prop};
use crate::model::rig::{Bone, Facing, Mood};
use crate::model::scene::{ActionKind, Posture, Stance};
use crate::sim::{Actor, Ending, Outcome, Run, Status};

/// A stickman as it is now. Places are in the scene's pixels.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    run: &'a Run,
    actor: &'a Actor,
}

/// One entry of a stickman's queue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueuedAction {
    /// `None` if the scene's reader could not understand it. It is then skipped.
    pub kind: Option<ActionKind>,
    /// One line for people, as `simulate` prints it: `walk_to (520, 0)`.
    pub summary: String,
    /// How far it has got.
    pub status: Status,
    /// How it ended, once it has run to its end.
    pub outcome: Option<Outcome>,
}

/// The prop in a stickman's hand.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HeldProp<'a> {
    /// The ID of the object in the scene.
    pub id: &'a str,
    /// Its shapes and anchors.
    pub prop: &'a Prop,
    /// The anchor that is held.
    pub grip: &'a Anchor,
    /// The hand that holds it.
    pub hand: Hand,
    /// From the prop's own pixels to the scene's.
    pub transform: Transform,
}

impl Run {
    /// The stickman with this ID.
    ///
    /// ```
    /// use stickstage::{Bone, Run, Scene};
    ///
    /// let (scene, _) = Scene::load("scenes/greeting.scene")?;
    /// let run = Run::start(&scene);
    /// let sam = run.figure("sam").unwrap();
    /// let (hip, neck) = sam.bone(Bone::Torso);
    /// assert!(neck.y < hip.y);
    /// # Ok::<(), stickstage::Error>(())
    /// ```
    pub fn figure(&self, id: &str) -> Option<Figure<'_>> {
        let actor = self.actor(self.scene().find(id)?)?;
        Some(Figure { run: self, actor })
    }
}

impl<'a> Figure<'a> {
    /// Whether it is on its feet, limp or getting up.
    pub fn posture(&self) -> Posture {
        self.actor.body.posture()
    }

    /// Whether it stands, sits, crouches or lies, or is on its way to that.
    pub fn stance(&self) -> Stance {
        self.actor.body.stance()
    }

    /// The mood that it shows: that of its line or its clip, or else the one that it was last given.
    pub fn mood(&self) -> Mood {
        self.actor.mood()
    }

    /// Which way it looks.
    pub fn facing(&self) -> Facing {
        self.actor.body.facing
    }

    /// Where a bone starts and where it ends. The start is the end nearer the hip.
    pub fn bone(&self, bone: Bone) -> (Vec2, Vec2) {
        let body = &self.actor.body;
        (body.pose().start(&body.figure, bone), body.pose().end(&body.figure, bone))
    }

    /// The radius of its head, whose centre is the end of [`Bone::Head`].
    pub fn head_radius(&self) -> f64 {
        self.actor.body.figure.head_radius
    }

    /// Its queue, with the actions that are over. An [`Edit`](crate::Edit)'s `index` is a place in this list.
    pub fn queue(&self) -> Vec<QueuedAction> {
        let entries = self.actor.queue.entries().iter();
        entries
            .map(|entry| QueuedAction {
                kind: entry.step.action.kind(),
                summary: entry.step.to_string(),
                status: self.run.status(entry),
                outcome: entry.ending.map(Ending::outcome),
            })
            .collect()
    }

    /// What it is holding.
    pub fn held(&self) -> Option<HeldProp<'a>> {
        let held = self.actor.body.held()?;
        let object = &self.run.entities()[held.prop];
        let prop = object.prop()?;
        Some(HeldProp {
            id: &object.id,
            prop,
            grip: &prop.anchors[held.grip],
            hand: held.hand,
            transform: self.run.transform(held.prop),
        })
    }
}

impl fmt::Debug for Figure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Figure({:?})", self.run.entities()[self.actor.object()].id)
    }
}
