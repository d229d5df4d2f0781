//! Quick fixes: the repairs of `normalize`, and the words, IDs and paths that were probably meant.

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams};

use super::edits::{FileEdits, workspace_edit};
use super::findings::{self, Report};
use crate::base::escape::excerpt;
use crate::base::kind::FileKind;
use crate::base::words::{Keyword, near_miss, nearest, spells};
use crate::export::schema::TextKind;
use crate::json::{Diagnostic, Patch, Repair, Span};
use crate::lsp::reading::paths::Finder;
use crate::lsp::reading::{Focus, PARAMS, Spot, View, choices};
use crate::model::clip::BundledClip;
use crate::model::prop::{self, Loss};
use crate::model::scene::{ActionKind, lints};

/// The kind of action that editors can run on every save.
pub(in crate::lsp) const FIX_ALL: &str = "source.fixAll.stickstage";
/// Findings that one request gets fixes for. Each repair reads the file again.
const MAX_FINDINGS: usize = 50;
/// Files that are offered for one path.
const MAX_PATHS: usize = 3;

struct Fix {
    title: String,
    patch: Patch,
    /// Whether it is the one to make without asking.
    is_preferred: bool,
}

impl Fix {
    fn writing(span: Span, text: &str) -> Self {
        let title = format!("Change to \"{}\"", excerpt(text));
        Self { title, patch: Patch::of_strings([(span, text.into())]), is_preferred: false }
    }
}

pub(in crate::lsp) fn actions(view: View<'_>, params: &CodeActionParams) -> Vec<CodeAction> {
    let View { workspace, file, .. } = view;
    let is_wanted = |kind: &CodeActionKind| {
        let covers = |asked: &CodeActionKind| {
            format!("{}.", kind.as_str()).starts_with(&format!("{}.", asked.as_str()))
        };
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let action = |fix: Fix, kind, found: Option<&Diagnostic>| CodeAction {
        title: fix.title,
        kind: Some(kind),
        diagnostics: found.map(|found| vec![findings::diagnostic(file, found)]),
        is_preferred: fix.is_preferred.then_some(true),
        edit: Some(workspace_edit(&workspace.client, vec![FileEdits::of(file, &fix.patch)], Vec::new())),
        ..CodeAction::default()
    };
    let report = Report::quick(workspace, file);
    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QuickFix) {
        for found in asked_about(view, &report.findings, params).into_iter().take(MAX_FINDINGS) {
            let fixes = fixes(view, found).into_iter();
            actions.extend(fixes.map(|fix| action(fix, CodeActionKind::QuickFix, Some(found))));
        }
    }
    let all = CodeActionKind::Custom(FIX_ALL.into());
    if is_wanted(&all) && report.findings.iter().any(|found| found.repair.is_some() && !found.is_lossy()) {
        let patch = prop::repairs(&file.text.document, Loss::Refused);
        let fix = Fix { title: "Make every repair that discards nothing".into(), patch, is_preferred: false };
        actions.push(action(fix, all, None));
    }
    actions
}

/// The findings that touch the range, or else those that start on its lines.
fn asked_about<'a>(
    view: View<'_>,
    findings: &'a [Diagnostic],
    params: &CodeActionParams,
) -> Vec<&'a Diagnostic> {
    let text = &view.file.text;
    let asked = text.span(params.range);
    let touches = |found: &&Diagnostic| found.span.start <= asked.end && asked.start <= found.span.end;
    let touched: Vec<_> = findings.iter().filter(touches).collect();
    if !touched.is_empty() {
        return touched;
    }
    let lines = params.range.start.line..=params.range.end.line;
    findings.iter().filter(|found| lines.contains(&text.position(found.span.start).line)).collect()
}

fn fixes(view: View<'_>, found: &Diagnostic) -> Vec<Fix> {
    let mut fixes = Vec::new();
    if found.repair.is_none() || found.is_lossy() {
        fixes = near_misses(view, found);
    }
    if let Some(first) = fixes.first_mut() {
        first.is_preferred = true;
    }
    if let Some(repair) = &found.repair {
        let patch = prop::repair(&view.file.text.document, found);
        fixes.push(Fix { title: title(repair), patch, is_preferred: !repair.lossy });
    }
    fixes
}

fn title(repair: &Repair) -> String {
    let title = match (&repair.old, &repair.new) {
        (Some(old), Some(new)) => format!("Replace {} with {}", short(old), short(new)),
        (None, Some(new)) => format!("Add {}", short(new)),
        (Some(old), None) => format!("Remove {}", short(old)),
        (None, None) => "Repair it".into(),
    };
    if repair.lossy { format!("{title} (discards a value)") } else { title }
}

fn short(json: &str) -> String {
    const CHARACTERS: usize = 60;
    let json = excerpt(json);
    json.char_indices().nth(CHARACTERS).map_or(json.clone(), |(end, _)| format!("{}…", &json[..end]))
}

fn near_misses(view: View<'_>, found: &Diagnostic) -> Vec<Fix> {
    let spot = view.spot(found.span.start);
    // These two are reported on the prop or the mount, even if it is the anchor beside that which is wrong.
    let holder = match found.rule {
        rule if rule == &lints::UNHOLDABLE_PROP => spot.object(),
        rule if rule == &lints::INVALID_MOUNT => spot.value.node.as_object(),
        _ if spot.span() != found.span => return Vec::new(),
        _ if spot.focus == Focus::Key => return Vec::from_iter(meant_key(&spot)),
        _ => return meant_values(view, &spot),
    };
    let members = holder.into_iter().flat_map(|holder| holder.members());
    let spots = members.map(|member| view.spot(member.value.span().start + 1));
    let anchors = spots.filter(|spot| matches!(spot.value.guide.text_kind(), Some(TextKind::Anchor(_))));
    anchors.flat_map(|spot| meant_values(view, &spot)).collect()
}

fn meant_key(spot: &Spot<'_>) -> Option<Fix> {
    let member = spot.value.member?;
    let guide = &spot.holders.last()?.guide;
    if guide.keys().any(|key| key == member.key) {
        return None;
    }
    let object = spot.object()?;
    let mut keys = choices::keys(object, guide, Some(member.index));
    if object.get(PARAMS).is_none() {
        keys.extend(choices::keys(object, &guide.member(PARAMS), Some(member.index)));
    }
    let meant = near_miss(member.key, keys.iter().copied()).or_else(|| nearest(member.key, keys))?;
    Some(Fix::writing(member.key_span(), meant))
}

fn meant_values(view: View<'_>, spot: &Spot<'_>) -> Vec<Fix> {
    let Some(written) = spot.value.node.as_str() else { return Vec::new() };
    let guide = &spot.value.guide;
    let choices = choices::strings(view, spot, guide);
    let is_right = |choice: &choices::Choice| match choice.sort {
        choices::Sort::Word => spells(written, &choice.text),
        _ => written == choice.text,
    };
    if choices.iter().any(is_right) {
        return Vec::new();
    }
    let mut fixes = Vec::from_iter(clip_as_action(view, spot));
    let mut meant = Vec::new();
    if !written.contains(['/', '\\', '.'])
        || written.starts_with("kit:")
        || guide.text_kind().is_none_or(|kind| !matches!(kind, TextKind::File(_) | TextKind::Sound))
    {
        meant.extend(nearest(written, choices.iter().map(|choice| choice.text.as_str())).map(String::from));
    }
    if let Some(finder) = Finder::new(view, guide.text_kind()) {
        meant.extend(finder.meant(written).into_iter().take(MAX_PATHS));
    }
    fixes.extend(meant.iter().map(|text| Fix::writing(spot.span(), text)));
    fixes
}

/// Turns `"type": "wave"` into an action that plays that clip.
fn clip_as_action(view: View<'_>, spot: &Spot<'_>) -> Option<Fix> {
    let clip: BundledClip = spot.value.node.as_keyword()?;
    let is_action_type = matches!(view.file.kind, FileKind::Scene | FileKind::Edits)
        && spot.value.member?.key == "type"
        && spot.value.guide.meaning_of(ActionKind::Play.name()).is_some();
    if !is_action_type || spot.object()?.get(PARAMS).is_some() {
        return None;
    }
    let new = format!("\"{}\", \"clip\": \"{clip}\"", ActionKind::Play);
    Some(Fix {
        title: format!("Play the clip \"{clip}\""),
        patch: Patch::splice(spot.span(), new),
        is_preferred: false,
    })
}
