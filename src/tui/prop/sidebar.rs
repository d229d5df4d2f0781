//! The list of anchors or shapes, the inspector, and the findings.

use ratatui::layout::{Constraint, Layout, Rect};

use super::command::Command;
use super::state::PropScreen;
use crate::editor::prop::Mode;
use crate::prop::Geometry;
use crate::tui::anchors::anchor_item;
use crate::tui::panels::{self, Item, finding_sign};
use crate::tui::surface::Surface;

pub(super) fn draw(screen: &PropScreen, area: Rect, surface: &mut Surface<'_, Command>) {
    let (editor, look, theme) = (&screen.editor, surface.look, surface.env.theme.clone());
    let properties = editor.properties();
    let findings_height = (editor.findings.len().clamp(1, 8) as u16 * 2).min(area.height / 7).max(1) + 2;
    let [list, inspector, findings] = Layout::vertical([
        Constraint::Min(4),
        Constraint::Length(properties.len() as u16 + 2),
        Constraint::Length(findings_height),
    ])
    .areas(area);

    let (anchors, shapes) = (&editor.prop.anchors, &editor.prop.shapes);
    if editor.mode == Mode::Attach {
        let inner = surface.frame(list, "Anchors", false);
        panels::list(surface, inner, (Some(editor.anchor), anchors.len()), true, |index| {
            (anchor_item(&anchors[index], &look, &theme), Command::Select(index))
        });
    } else {
        // The frontmost shape is at the top, as in a list of layers.
        let inner = surface.frame(list, "Shapes", false);
        let flipped = |index: usize| shapes.len() - 1 - index;
        panels::list(surface, inner, (editor.shape.map(flipped), shapes.len()), true, |place| {
            let shape = &shapes[flipped(place)];
            let (sign, name, note) = match &shape.geometry {
                Geometry::Polygon(points) => ("■", "polygon", format!("{} points", points.len())),
                Geometry::Circle { radius, .. } => ("●", "circle", format!("r {radius}")),
                Geometry::Line(points) => ("━", "line", format!("{} points", points.len())),
            };
            let is_ticked = editor.mode == Mode::Arrange && editor.ticked.contains(&flipped(place));
            let sign = if is_ticked { "✓" } else { sign };
            let note = if shape.is_solid { note } else { "not solid".into() };
            let color = shape
                .fill
                .or(shape.outline.map(|outline| outline.color))
                .map_or(look.muted, |color| look.ink(color.opaque()));
            (
                Item::new(
                    sign,
                    if is_ticked { look.accent } else { color },
                    format!("{} {name}", flipped(place) + 1),
                    note,
                ),
                Command::Select(flipped(place)),
            )
        });
    }

    let inner = surface.frame(inspector, "Inspector", false);
    panels::inspector(surface, inner, &properties, screen.field, Command::Inspector);

    let title = if editor.findings.is_empty() {
        "Findings".into()
    } else {
        format!("Findings ({})", editor.findings.len())
    };
    let mut inner = surface.frame(findings, &title, false);
    surface.buttons.push((findings, Command::Findings));
    if editor.findings.is_empty() {
        surface.text(inner, "✓ none", look.ink(theme.mode_colors.play));
    }
    for finding in editor.findings.iter().take(inner.height.into()) {
        let (sign, style) = finding_sign(finding, &look);
        let mut line = inner;
        surface.put(&mut line, &format!("{sign} "), style);
        let used =
            surface.paragraph(Rect { height: inner.height.min(2), ..line }, &finding.problem, look.text);
        (inner.y, inner.height) = (inner.y + used, inner.height - used);
    }
}
