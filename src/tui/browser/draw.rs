//! The browser's layout.

use ratatui::layout::{Constraint, Layout, Rect};

use super::row::{BrowserRow, Details};
use super::state::{Browser, Command};
use crate::base::geometry::tidy;
use crate::json::{Diagnostic, Severity};
use crate::model::prop::Anchor;
use crate::tui::anchors::anchor_item;
use crate::tui::look::Look;
use crate::tui::panels::{self, Item, ListState, finding_sign};
use crate::tui::raster::Slot;
use crate::tui::surface::{Focus, Surface, scroll};

/// Rows under the findings for the selected one's remedy.
const REMEDY_ROWS: u16 = 2;

/// The height of a framed list of up to `most` rows. An empty one is not shown.
fn panel_height(rows: usize, most: u16) -> u16 {
    if rows == 0 { 0 } else { rows.min(most.into()) as u16 + 2 }
}

pub(super) fn draw(browser: &mut Browser, area: Rect, surface: &mut Surface<'_, Command>) {
    let [left, right] =
        Layout::horizontal([Constraint::Length((area.width / 3).clamp(24, 48)), Constraint::Fill(1)])
            .areas(area);
    draw_files(browser, left, surface);
    let finding = browser.finding;
    let place = browser.current().map(|entry| entry.asset.place.clone()).unwrap_or_default();
    let users = browser.users_of(&place);
    let height = panel_height(users.len(), area.height / 8);
    let [right, below] = Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(right);
    let inner = surface.frame(below, &format!("Used by ({})", users.len()), Focus::Inactive);
    surface.paragraph(inner, &users.join(", "), surface.look.text);
    match browser.current() {
        Some(entry) => {
            let name = entry.name.clone();
            draw_details(entry.details(surface.env), &name, finding, right, surface);
        }
        None => {
            let text = if browser.entries.is_empty() {
                "There are no props or scenes here. Press n to make a prop, or run `stickstage init` for the samples."
            } else {
                "Nothing matches the filter."
            };
            let inner = surface.frame(right, "", Focus::Inactive);
            surface.paragraph(inner, text, surface.look.muted);
        }
    }
}

fn draw_files(browser: &mut Browser, area: Rect, surface: &mut Surface<'_, Command>) {
    let look = surface.look;
    let inner = surface.frame(area, "Library", Focus::active_if(browser.finding.is_none()));
    let [mut filter, rows] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inner);
    surface.buttons.push((filter, Command::Filter));
    surface.put(&mut filter, "/ ", if browser.filtering { look.accent } else { look.muted });
    match browser.filter.text() {
        "" if !browser.filtering => surface.text(filter, "filter", look.muted),
        _ => browser.filter.draw(surface, filter, look.text, browser.filtering),
    }

    // The rows that show are read first, for their findings.
    let first = scroll(browser.selected, browser.visible.len(), rows.height);
    for index in browser.visible.iter().skip(first).take(rows.height.into()) {
        browser.entries[*index].details(surface.env);
    }
    let state = ListState {
        count: browser.visible.len(),
        selected: Some(browser.selected),
        focus: Focus::active_if(browser.finding.is_none()),
    };
    panels::list(surface, rows, state, |place| {
        let entry = &browser.entries[browser.visible[place]];
        (file_item(entry, browser.marked.contains(&entry.asset.path), &look), Command::Row(place))
    });
}

fn file_item(entry: &BrowserRow, is_marked: bool, look: &Look) -> Item {
    let findings = entry.details.as_ref().map_or(&[][..], |details| &details.findings);
    let worst = findings.iter().max_by_key(|finding| finding.severity);
    let worst_sign = worst.map(|finding| finding_sign(finding, look));
    let (sign, style) = if is_marked {
        ("●", look.accent)
    } else if entry.stray.is_some() {
        ("●", look.warning)
    } else {
        worst_sign.unwrap_or((" ", look.text))
    };
    let note = worst_sign.map_or(String::new(), |(sign, _)| format!("{}{sign}", findings.len()));
    Item::new(sign, style, &entry.name, note)
}

fn draw_details(
    details: &mut Details,
    name: &str,
    finding: Option<usize>,
    area: Rect,
    surface: &mut Surface<'_, Command>,
) {
    let anchor_rows = details.prop.as_ref().map_or(0, |prop| prop.anchors.len());
    let finding_rows = details.findings.len() + if finding.is_some() { usize::from(REMEDY_ROWS) } else { 0 };
    let [top, middle, bottom] = Layout::vertical([
        Constraint::Fill(1),
        Constraint::Length(panel_height(anchor_rows, area.height / 5)),
        Constraint::Length(panel_height(finding_rows, area.height / 4)),
    ])
    .areas(area);

    let inner =
        surface.frame(top, if details.title.is_empty() { name } else { &details.title }, Focus::Inactive);
    if let Some(thumbnail) = details.thumbnail(surface.env) {
        thumbnail.show(surface, Slot::Main, inner);
    } else {
        let cause = details.failure.clone().or(details.findings.first().map(|finding| finding.to_string()));
        let text = format!("This file can't be opened.\n\n{}", cause.unwrap_or_default());
        surface.paragraph(inner, &text, surface.look.muted);
    }
    if let Some(prop) = &details.prop {
        draw_anchors(&prop.anchors, middle, surface);
    }
    draw_findings(&details.findings, finding, bottom, surface);
}

fn draw_anchors(anchors: &[Anchor], area: Rect, surface: &mut Surface<'_, Command>) {
    let look = surface.look;
    let theme = surface.env.theme.clone();
    let inner = surface.frame(area, &format!("Anchors ({})", anchors.len()), Focus::Inactive);
    let state = ListState { count: anchors.len(), selected: None, focus: Focus::Inactive };
    panels::list(surface, inner, state, |index| {
        let anchor = &anchors[index];
        let [x, y, degrees] = [anchor.position.x, anchor.position.y, anchor.rotation_deg].map(tidy);
        let note = format!("{} at {x}, {y}  {degrees}°", anchor.role);
        (Item { note, ..anchor_item(anchor, &look, &theme) }, Command::Open)
    });
}

fn draw_findings(
    findings: &[Diagnostic],
    selected: Option<usize>,
    area: Rect,
    surface: &mut Surface<'_, Command>,
) {
    let look = surface.look;
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let title = format!("Findings ({errors} ✗, {} !)", findings.len() - errors);
    let inner = surface.frame(area, &title, Focus::active_if(selected.is_some()));
    let explained = selected.and_then(|index| findings.get(index));
    let remedy_rows = if explained.is_some() { REMEDY_ROWS } else { 0 };
    let [rows, remedy] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(remedy_rows)]).areas(inner);
    let state = ListState { count: findings.len(), selected, focus: Focus::Active };
    panels::list(surface, rows, state, |index| {
        let (sign, style) = finding_sign(&findings[index], &look);
        (Item::new(sign, style, &findings[index].problem, ""), Command::OpenFinding(index))
    });
    if let Some(finding) = explained {
        surface.paragraph(remedy, &format!("Line {}: {}", finding.line, finding.remedy), look.muted);
    }
}
