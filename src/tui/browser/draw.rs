//! The browser's layout.

use ratatui::layout::{Constraint, Layout, Rect};

use super::entry::Details;
use super::state::{Browser, Command};
use crate::document::Severity;
use crate::geometry::tidy;
use crate::tui::anchors::anchor_item;
use crate::tui::panels::{self, Item, finding_sign};
use crate::tui::raster::Slot;
use crate::tui::surface::Surface;

pub(super) fn draw(browser: &mut Browser, area: Rect, surface: &mut Surface<'_, Command>) {
    let [left, right] =
        Layout::horizontal([Constraint::Length((area.width / 3).clamp(24, 48)), Constraint::Fill(1)])
            .areas(area);
    files(browser, left, surface);
    let finding = browser.finding;
    let place = browser.current().map(|entry| entry.asset.place.clone()).unwrap_or_default();
    let users = browser.users_of(&place);
    let height = if users.is_empty() { 0 } else { users.len().min((area.height / 8).into()) as u16 + 2 };
    let [right, below] = Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(right);
    let inner = surface.frame(below, &format!("Used by ({})", users.len()), false);
    surface.paragraph(inner, &users.join(", "), surface.look.text);
    match browser.current() {
        Some(entry) => {
            let name = entry.name.clone();
            details(entry.details(surface.env), &name, finding, right, surface);
        }
        None => {
            let text = if browser.entries.is_empty() {
                "There are no props or scenes here. Press n to make a prop, or run `stickstage init` for the samples."
            } else {
                "Nothing matches the filter."
            };
            let inner = surface.frame(right, "", false);
            surface.paragraph(inner, text, surface.look.muted);
        }
    }
}

fn files(browser: &mut Browser, area: Rect, surface: &mut Surface<'_, Command>) {
    let look = surface.look;
    let inner = surface.frame(area, "Library", browser.finding.is_none());
    let [mut filter, rows] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inner);
    surface.buttons.push((filter, Command::Filter));
    surface.put(&mut filter, "/ ", if browser.filtering { look.accent } else { look.muted });
    match browser.filter.text() {
        "" if !browser.filtering => surface.text(filter, "filter", look.muted),
        _ => browser.filter.draw(surface, filter, look.text, browser.filtering),
    }

    let first = crate::tui::surface::scroll(browser.selected, browser.visible.len(), rows.height);
    for index in browser.visible.iter().skip(first).take(rows.height.into()) {
        browser.entries[*index].details(surface.env);
    }
    panels::list(
        surface,
        rows,
        (Some(browser.selected), browser.visible.len()),
        browser.finding.is_none(),
        |place| {
            let entry = &browser.entries[browser.visible[place]];
            let findings = entry.details.iter().flat_map(|details| &details.findings);
            let worst = findings
                .clone()
                .max_by_key(|finding| finding.severity)
                .map(|finding| finding_sign(finding, &look));
            let (sign, style) = if browser.marked.contains(&entry.asset.path) {
                ("●", look.accent)
            } else if entry.stray.is_some() {
                ("●", look.warning)
            } else {
                worst.unwrap_or((" ", look.text))
            };
            let note = worst.map_or(String::new(), |(sign, _)| format!("{}{sign}", findings.count()));
            (Item::new(sign, style, &entry.name, note), Command::Row(place))
        },
    );
}

fn details(
    details: &mut Details,
    name: &str,
    finding: Option<usize>,
    area: Rect,
    surface: &mut Surface<'_, Command>,
) {
    let (look, theme) = (surface.look, surface.env.theme.clone());
    let anchors = details.prop.as_ref().map_or(0, |prop| prop.anchors.len());
    let height = |rows: usize, most: u16| if rows == 0 { 0 } else { rows.min(most.into()) as u16 + 2 };
    let heights = [
        height(anchors, area.height / 5),
        height(details.findings.len() + usize::from(finding.is_some()) * 2, area.height / 4),
    ];
    let [top, middle, bottom] = Layout::vertical([
        Constraint::Fill(1),
        Constraint::Length(heights[0]),
        Constraint::Length(heights[1]),
    ])
    .areas(area);

    let inner = surface.frame(top, if details.title.is_empty() { name } else { &details.title }, false);
    if let Some(portrait) = details.portrait(surface.env) {
        portrait.show(surface, Slot::Main, inner);
    } else {
        let cause = details.failure.clone().or(details.findings.first().map(|finding| finding.to_string()));
        surface.paragraph(
            inner,
            &format!("This file can't be opened.\n\n{}", cause.unwrap_or_default()),
            look.muted,
        );
    }
    if let Some(prop) = &details.prop {
        let inner = surface.frame(middle, &format!("Anchors ({anchors})"), false);
        panels::list(surface, inner, (None, anchors), false, |index| {
            let anchor = &prop.anchors[index];
            let note = format!(
                "{} at {}, {}  {}°",
                anchor.role,
                tidy(anchor.position.x),
                tidy(anchor.position.y),
                tidy(anchor.rotation_deg)
            );
            (Item { note, ..anchor_item(anchor, &look, &theme) }, Command::Open)
        });
    }

    let errors = details.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let inner = surface.frame(
        bottom,
        &format!("Findings ({errors} ✗, {} !)", details.findings.len() - errors),
        finding.is_some(),
    );
    let remedy = finding.and_then(|index| details.findings.get(index));
    let [rows, advice] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(if remedy.is_some() { 2 } else { 0 })])
            .areas(inner);
    panels::list(surface, rows, (finding, details.findings.len()), true, |index| {
        let (found, (sign, style)) =
            (&details.findings[index], finding_sign(&details.findings[index], &look));
        (Item::new(sign, style, &found.problem, ""), Command::OpenFinding(index))
    });
    if let Some(found) = remedy {
        surface.paragraph(advice, &format!("Line {}: {}", found.line, found.remedy), look.muted);
    }
}
