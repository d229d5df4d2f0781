//! The key reference, as Markdown. `docs/reference/keys.md` is this text.

use std::fmt::Write;

use super::browser::Browser;
use super::prop::PropScreen;
use super::review::Review;
use super::screen::Screen;
use super::skit::SkitScreen;
use super::stage::StageScreen;

pub(crate) fn keys() -> String {
    let mut text = String::from(
        "# Keys\n\nThis page is the output of `stickstage edit --keys`. In the editor, `?` lists the keys that work\n\
         just then, and `:` finds any command by its name. `^` is Ctrl and `⇧` is Shift.\nWhere two sections have a key, the earlier one wins.\n",
    );
    describe::<Browser>("Library browser", &mut text);
    describe::<Review>("Grip review", &mut text);
    describe::<PropScreen>("Prop editor", &mut text);
    describe::<StageScreen>("Stage", &mut text);
    describe::<SkitScreen>("Skit", &mut text);
    text
}

fn describe<S: Screen>(name: &str, text: &mut String) {
    let _ = write!(text, "\n## {name}\n\n| Section | Keys | What they do |\n|---|---|---|\n");
    for section in S::KEYMAP {
        for (index, binding) in section.bindings.iter().enumerate() {
            let title = if index == 0 { section.title } else { "" };
            let _ = writeln!(text, "| {title} | `{}` | {} |", binding.caption(), binding.label());
        }
    }
}
