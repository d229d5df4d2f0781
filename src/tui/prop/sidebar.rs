//! The list of anchors or shapes, the inspector, and the findings.

use ratatui::layout::{Constraint, Layout, Rect};

use super::command::Command;
use super::state::PropScreen;
use crate::editor::prop::{Mode, PropEditor};
use crate::json::Diagnostic;
use crate::model::prop::Geometry;
use crate::tui::anchors::anchor_item;
use crate::tui::inspector;
use crate::tui::look::Look;
use crate::tui::panels::{self, Item, ListState, finding_sign};
use crate::tui::surface::{Focus, Surface};

pub(super) fn draw(screen: &PropScreen, area: Rect, surface: &mut Surface<'_, Command>) {
    let editor = &screen.editor;
    let look = surface.look;
    let theme = surface.env.theme.clone();
    let properties = editor.properties();
    let findings_height = (editor.findings.len().clamp(1, 8) as u16 * 2).min(area.height / 7).max(1) + 2;
    let [list, inspector, findings] = Layout::vertical([
        Constraint::Min(4),
        Constraint::Length(properties.len() as u16 + 2),
        Constraint::Length(findings_height),
    ])
    .areas(area);

    let anchors = &editor.prop.anchors;
    let shapes = &editor.prop.shapes;
    if editor.mode == Mode::Attach {
        let inner = surface.frame(list, "Anchors", Focus::Inactive);
        let state = ListState { count: anchors.len(), selected: Some(editor.anchor), focus: Focus::Active };
        panels::list(surface, inner, state, |index| {
            (anchor_item(&anchors[index], &look, &theme), Command::Select(index))
        });
    } else {
        // The frontmost shape is at the top, as in a list of layers.
        let inner = surface.frame(list, "Shapes", Focus::Inactive);
        let flipped = |index: usize| shapes.len() - 1 - index;
        let state =
            ListState { count: shapes.len(), selected: editor.shape.map(flipped), focus: Focus::Active };
        panels::list(surface, inner, state, |place| {
            (shape_item(editor, flipped(place), &look), Command::Select(flipped(place)))
        });
    }

    let inner = surface.frame(inspector, "Inspector", Focus::Inactive);
    inspector::draw(surface, inner, &properties, screen.inspector_row, Command::Inspector);

    draw_findings(&editor.findings, findings, surface);
}

fn shape_item(editor: &PropEditor, index: usize, look: &Look) -> Item {
    let shape = &editor.prop.shapes[index];
    let (sign, kind, size) = match &shape.geometry {
        Geometry::Polygon(points) => ("■", "polygon", format!("{} points", points.len())),
        Geometry::Circle { radius, .. } => ("●", "circle", format!("r {radius}")),
        Geometry::Line(points) => ("━", "line", format!("{} points", points.len())),
    };
    let name = format!("{} {kind}", index + 1);
    let note = if shape.is_solid { size } else { "not solid".into() };
    if editor.mode == Mode::Arrange && editor.ticked.contains(&index) {
        return Item::new("✓", look.accent, name, note);
    }
    let color = shape.fill.or(shape.outline.map(|outline| outline.color));
    Item::new(sign, color.map_or(look.muted, |color| look.ink(color.opaque())), name, note)
}

fn draw_findings(findings: &[Diagnostic], area: Rect, surface: &mut Surface<'_, Command>) {
    let look = surface.look;
    let title =
        if findings.is_empty() { "Findings".into() } else { format!("Findings ({})", findings.len()) };
    let mut inner = surface.frame(area, &title, Focus::Inactive);
    surface.buttons.push((area, Command::Findings));
    if findings.is_empty() {
        surface.text(inner, "✓ none", look.ink(surface.env.theme.mode_colors.play));
    }
    for finding in findings.iter().take(inner.height.into()) {
        let (sign, style) = finding_sign(finding, &look);
        let mut line = inner;
        surface.put(&mut line, &format!("{sign} "), style);
        let used =
            surface.paragraph(Rect { height: inner.height.min(2), ..line }, &finding.problem, look.text);
        inner.y += used;
        inner.height -= used;
    }
}
