//! Making shots, and looking through the scene's camera.

use serde_json::{Value, json};

use super::framing;
use super::state::{StageScreen, Viewfinder};
use crate::base::geometry::{snap, tidy};
use crate::editor::stage::{Mode, film_end};
use crate::editor::{Outcome, refuse};
use crate::film::{Camera, FULL_HEIGHT, Overlay, Rehearsal};
use crate::model::scene::shots::ZOOMS;
use crate::model::scene::start::Start;
use crate::model::scene::time;
use crate::model::theme::Theme;
use crate::tui::context::Context;
use crate::tui::dialog::Menu;

/// Seconds that the camera takes to move to a shot that is not a cut.
const EASED_MOVE: f64 = 0.8;

impl StageScreen {
    /// Makes the present view a shot at the present time. If there is one already, it asks what to do.
    pub(super) fn make_shot(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        self.editor.set_mode(Mode::Direct);
        let tick = self.editor.run().tick();
        let visible = self.viewport.visible();
        // The shot is the largest part of the view that has the frame's shape.
        let height = visible.size().y.min(visible.size().x / self.frame_aspect());
        let zoom = tidy(snap(FULL_HEIGHT / height, 0.01)).clamp(*ZOOMS.start(), *ZOOMS.end());
        let position = visible.center().snapped(1.0).to_json();
        let cut = json!({"at": time::short_seconds(tick), "position": position, "zoom": zoom});
        let put = move |shot: Option<Value>, said: &'static str| {
            move |screen: &mut Self, cx: &mut Context<'_, Self>| {
                screen.editor.set_shot(shot.as_ref())?;
                cx.say(format!("{said} at {}", time::timestamp(tick)))
            }
        };
        if self.editor.scene().contents().shots.iter().all(|shot| shot.start != Start::At(tick)) {
            return put(Some(cut), "The camera cuts to this view")(self, cx);
        }
        let mut eased = cut.clone();
        eased["move"] = json!(EASED_MOVE);
        let menu = Menu::new("Shot", "There is a shot at this time already.")
            .item('c', "Cut to this view", put(Some(cut), "The camera cuts to this view"))
            .item('m', "Move to this view", put(Some(eased), "The camera moves to this view"))
            .item('x', "Delete the shot", put(None, "There is no shot"));
        cx.ask(menu.cancel())
    }

    fn frame_aspect(&self) -> f64 {
        self.editor.scene().contents().presentation.frame.aspect()
    }

    pub(super) fn toggle_viewfinder(&mut self, cx: &mut Context<'_, Self>) -> Outcome {
        if self.viewfinder.is_some() {
            self.viewfinder = None;
            self.viewport.fit(framing::subject(&self.editor));
            return cx.say("Looking at the stage");
        }
        if self.editor.scene().contents().shots.is_empty() {
            return refuse("the scene has no camera yet; C makes this view a shot");
        }
        self.viewfinder = Some(Viewfinder { text: String::new(), track: None });
        self.viewport.fit(framing::subject(&self.editor));
        cx.say("Looking through the camera")
    }

    /// Points the view where the camera is. Panning, zooming or going back to Edit stops that.
    pub(super) fn look_through_camera(&mut self, theme: &Theme) {
        if self.viewport.is_user_adjusted || self.editor.mode() == Mode::Edit {
            self.viewfinder = None;
        }
        let aspect = self.frame_aspect();
        let Some(viewfinder) = &mut self.viewfinder else { return };
        let text = self.editor.scene().contents().document.text();
        if viewfinder.text != text {
            let player = self.editor.timeline.replay();
            let track =
                match Rehearsal::film(&player, film_end(&player), aspect, theme, Overlay::Hidden).camera {
                    Camera::Directed(track) => Some(track),
                    _ => None,
                };
            *viewfinder = Viewfinder { text: text.into(), track };
        }
        if let Some(track) = &viewfinder.track {
            self.viewport.show_exactly(track.at(self.editor.run().tick()).bounds(aspect));
        }
    }
}
