//! Asking before a repair discards a value.

use std::rc::Rc;

use super::context::Context;
use super::dialog::Menu;
use crate::base::words::counted;
use crate::editor::Outcome;
use crate::json::Diagnostic;
use crate::model::prop::Loss;

/// Does `normalize` at once if none of the findings has a lossy repair, and otherwise as the user chooses.
pub(super) fn confirm<S: 'static>(
    findings: impl IntoIterator<Item = Diagnostic>,
    screen: &mut S,
    cx: &mut Context<'_, S>,
    normalize: impl Fn(&mut S, &mut Context<'_, S>, Loss) -> Outcome + 'static,
) -> Outcome {
    let lossy: Vec<_> = findings.into_iter().filter(Diagnostic::is_lossy).collect();
    let Some(first) = lossy.first() else { return normalize(screen, cx, Loss::Refused) };
    let question =
        format!("{} would discard a value. The first: {}.", counted(lossy.len(), "repair"), first.problem);
    let normalize = Rc::new(normalize);
    let with = |loss| {
        let normalize = normalize.clone();
        move |screen: &mut S, cx: &mut Context<'_, S>| normalize(screen, cx, loss)
    };
    let menu = Menu::new("Normalize?", question)
        .item('k', "Keep those values, and repair the rest", with(Loss::Refused))
        .item('n', "Normalize anyway", with(Loss::Allowed));
    cx.ask(menu.cancel())
}
