//! The palette, the help and the file prompts.

use std::collections::HashSet;

use super::*;
use crate::tui::browser::Browser;
use crate::tui::prop::PropScreen;
use crate::tui::review::Review;
use crate::tui::screen::Screen;
use crate::tui::skit::SkitScreen;
use crate::tui::stage::StageScreen;

#[test]
fn the_palette_finds_a_command_of_another_mode_and_goes_there() {
    let mut session = Session::open(GREETING);
    session.keys(":").typing("record").shows("V").keys("enter").shows("Record as").shows("DIRECT");
    Session::open("props/sword.prop").keys(":").typing("add a poly").keys("enter").shows("Add a shape");
}

#[test]
fn the_help_filters_as_it_is_typed_into() {
    Session::open(GREETING)
        .keys("?")
        .shows("Direct")
        .typing("dupl")
        .shows("Duplicate the object")
        .lacks("Undo");
}

#[test]
fn every_command_of_every_screen_has_a_name_of_its_own() {
    fn check<S: Screen>() {
        for binding in S::KEYMAP.iter().flat_map(|section| section.bindings) {
            let names: HashSet<_> = (0..binding.commands.len()).map(|index| binding.name_of(index)).collect();
            assert_eq!(names.len(), binding.commands.len(), "{}", binding.label());
        }
    }
    check::<Browser>();
    check::<Review>();
    check::<PropScreen>();
    check::<StageScreen>();
    check::<SkitScreen>();
}

#[test]
fn typing_replaces_the_name_in_a_file_prompt_and_tab_completes() {
    let mut session = Session::open(GREETING);
    session.keys("S").typing("new").keys("enter");
    assert_eq!(session.file("scenes/new.scene"), session.file(GREETING));
    session
        .keys("ctrl-o")
        .shows("bonk.scene")
        .typing("bo")
        .keys("tab enter")
        .lacks("new.scene")
        .shows("bonk.scene");
}

#[test]
fn a_folder_is_only_made_when_the_user_agrees() {
    let mut session = Session::open(GREETING);
    session.keys("S").typing("acts/one").keys("enter").shows("Make the folder?").keys("esc");
    assert!(!session.path("scenes/acts").exists());
}

#[test]
fn a_character_that_needs_altgr_is_typed() {
    let at = KeyEvent::new(KeyCode::Char('@'), KeyModifiers::CONTROL | KeyModifiers::ALT);
    Session::open(GREETING).keys("d a s a").send(Event::Key(at)).keys("b").shows("a@b");
}
