//! The menu of a prop's joints: adding one by picking its other end, and changing one in a form.

use super::activity::Pick;
use super::fields::{Field, Input, field, form, optional_part};
use super::labels::{MenuLine, joint_line};
use super::state::StageScreen;
use crate::base::geometry::Vec2;
use crate::base::words::Keyword;
use crate::editor::Outcome;
use crate::json::limits::COORDINATE;
use crate::model::prop::Role;
use crate::model::scene::{EntityId, Joint, JointKind, MAX_FORCE, MAX_SPEED};
use crate::tui::context::Context;
use crate::tui::dialog::Menu;

const FORCE: Input = Input::Number([0.0, MAX_FORCE]);

fn fields(kind: JointKind) -> Vec<Field> {
    let most = if kind == JointKind::Hinge { 180.0 } else { COORDINATE };
    let all = [
        optional_part("Min", "limits", "min", Input::Number([-most, 0.0])),
        optional_part("Max", "limits", "max", Input::Number([0.0, most])),
        optional_part("Motor speed", "motor", "speed", Input::Number([-MAX_SPEED, MAX_SPEED])),
        optional_part("Motor strength", "motor", "strength", FORCE),
        field("Axis", "axis_deg", Input::Number([-360.0, 360.0])),
        field("Length", "length", Input::Number([0.0, COORDINATE])),
        field("Stiffness", "stiffness", FORCE),
    ];
    let own = all.into_iter().filter(|field| kind.keys().contains(&field.key));
    own.chain([field("Break force", "break_force", FORCE)]).collect()
}

impl StageScreen {
    pub(super) fn show_joint_menu(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        let from = self.editor.joinable()?;
        let scene = self.editor.scene();
        let mut menu = Menu::new(format!("Joints of {}", scene.objects()[from].id), "");
        for &kind in JointKind::ALL {
            let MenuLine { shortcut, label } = joint_line(kind);
            menu = menu.item(shortcut, label, move |screen: &mut Self, _| {
                screen.begin_pick(Pick::JointEnd { kind, from });
                Ok(())
            });
        }
        for joint in scene.joints().iter().filter(|joint| joint.props().any(|prop| prop == from)) {
            let other = joint.props().find(|prop| *prop != from);
            let label = format!(
                "{} to {}",
                joint.id,
                other.map_or("a fixed place", |prop| &scene.objects()[prop].id)
            );
            let joint = joint.clone();
            menu =
                menu.row(joint.kind.to_string(), label, move |screen, cx| cx.ask(screen.joint_menu(&joint)));
        }
        cx.ask(menu)
    }

    fn joint_menu(&self, joint: &Joint) -> Menu<Self> {
        let entry = self.editor.scene().written_joint(joint);
        let kind = joint.kind;
        let edited = joint.id.clone();
        let deleted = joint.id.clone();
        Menu::new(&*joint.id, "")
            .item('e', "Edit it", move |_: &mut Self, cx| {
                let id = edited.clone();
                cx.ask(form(&edited, fields(kind), entry.clone(), move |screen, changes| {
                    screen.editor.change_joint(&id, &changes)
                }))
            })
            .item('x', "Delete it", move |screen, _| screen.editor.delete_joint(&deleted))
            .cancel()
    }

    /// The other end is the prop at the cursor, or else that place. A hinge may go on one of that prop's mounts.
    pub(super) fn picked_joint_end(
        &mut self,
        kind: JointKind,
        from: EntityId,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        let point = self.cursor;
        let to = self.editor.other_prop_at(point, from);
        let objects = self.editor.scene().objects();
        let anchors = to.and_then(|host| objects[host].prop()).into_iter().flat_map(|prop| &prop.anchors);
        let mounts: Vec<_> = anchors.filter(|anchor| anchor.role == Role::Mount).cloned().collect();
        let host = if kind == JointKind::Hinge && !mounts.is_empty() { to } else { None };
        let Some(host) = host else {
            return self.join(kind, from, to, point, cx);
        };
        let mut menu = Menu::new("Hinge", format!("Where does {} turn?", objects[from].id));
        for anchor in mounts {
            menu = menu.row(
                String::new(),
                format!("On {}.{}", objects[host].id, anchor.id),
                move |screen: &mut Self, cx| cx.say(added(&screen.editor.hinge_on(from, host, &anchor)?)),
            );
        }
        cx.ask(menu.item('c', "At the cursor", move |screen, cx| screen.join(kind, from, to, point, cx)))
    }

    fn join(
        &mut self,
        kind: JointKind,
        from: EntityId,
        to: Option<EntityId>,
        point: Vec2,
        cx: &mut Context<'_, Self>,
    ) -> Outcome {
        cx.say(added(&self.editor.join(kind, from, to, point)?))
    }
}

fn added(id: &str) -> String {
    format!("Added {id}; J changes it")
}
