//! The panes of Edit: the palette, the list of objects and the inspector.

use std::path::Path;

use ratatui::layout::Rect;
use ratatui::widgets::Borders;

use super::activity::Activity;
use super::command::{BuildCommand, Command, Tool};
use super::state::StageScreen;
use crate::base::words::Keyword;
use crate::editor::stage::placement::Stamp;
use crate::model::scene::{EntityId, ObjectKind, ObjectRole};
use crate::tui::inspector;
use crate::tui::look::bold_if;
use crate::tui::panels::{self, Item, ListState};
use crate::tui::surface::{Focus, Surface, row, take_right, width};

impl StageScreen {
    pub(super) fn draw_palette(&self, area: Rect, sides: Borders, surface: &mut Surface<'_, Command>) {
        let theme = surface.env.theme.clone();
        let look = surface.env.look(&theme.palette.style, self.mode_color(&theme));
        let inner =
            surface.bordered(area, sides, "Palette", Focus::active_if(self.activity.placing().is_some()));
        surface.fill(inner, look.text);
        for (index, &tool) in Tool::ALL.iter().enumerate() {
            let mut line = row(inner, index);
            let stamp = self.palette.stamp(tool);
            let is_chosen = match &self.activity {
                Activity::Placing(placing) => placing.stamp == stamp,
                Activity::DraggingCard { tool: held, .. } => *held == tool,
                _ => false,
            };
            let style_or = |style| if is_chosen { look.selected } else { style };
            surface.fill(line, style_or(look.text));
            surface.buttons.push((line, Command::Build(BuildCommand::Press(tool))));
            surface.tooltips.push((line, tool.tooltip().into()));
            surface.put(&mut line, &format!("{} ", index + 1), style_or(look.accent));
            surface.put(&mut line, &format!("{} {tool} ", tool.sign()), style_or(look.text));
            let (category, color) = tool.category(&theme);
            if width(category) < line.width {
                let style = bold_if(theme.fonts.flags.badge_bold, style_or(look.ink(color.opaque())));
                surface.text(take_right(&mut line, width(category) + 1), category, style);
            }
            if let Stamp::Prop(asset) | Stamp::Stickman(asset) = &stamp {
                let name = Path::new(asset).file_stem().unwrap_or_default().to_string_lossy();
                take_right(&mut line, 1);
                surface.text(line, &name, style_or(look.muted));
            }
        }
    }

    pub(super) fn draw_objects(&self, area: Rect, sides: Borders, surface: &mut Surface<'_, Command>) {
        let look = surface.look;
        let objects = self.editor.scene().objects();
        let inner = surface.bordered(area, sides, "Objects (/ finds)", Focus::Inactive);
        surface.buttons.push((row(area, 0), Command::Build(BuildCommand::Find)));
        if objects.is_empty() {
            surface.paragraph(inner, "None yet.", look.muted);
        }
        let is_focused = self.activity.placing().is_none();
        let state = ListState {
            count: objects.len(),
            selected: self.editor.selected.map(EntityId::index),
            focus: Focus::active_if(is_focused),
        };
        panels::list(surface, inner, state, |row| {
            let index = EntityId::at(row);
            let object = &objects[index];
            let tool = match object.role() {
                ObjectRole::Terrain => Tool::Ground,
                ObjectRole::Prop => Tool::Prop,
                ObjectRole::Stickman => Tool::Stickman,
                ObjectRole::Area => Tool::Area,
            };
            let item = match object.kind {
                ObjectKind::Placeholder { .. } => Item::new("✗", look.error, &object.id, "missing"),
                _ if self.editor.is_buried(index) => Item::new("!", look.error, &object.id, "buried"),
                _ => Item::new(tool.sign(), look.muted, &object.id, ""),
            };
            (item, Command::Build(BuildCommand::Select(index)))
        });
    }

    pub(super) fn draw_inspector(&self, area: Rect, sides: Borders, surface: &mut Surface<'_, Command>) {
        let Some(object) = self.editor.selected_object() else {
            let inner = surface.bordered(area, sides, "Inspector", Focus::Inactive);
            surface.paragraph(inner, "Click an object, or press Tab, to select it.", surface.look.muted);
            return;
        };
        let inner = surface.bordered(area, sides, &object.id, Focus::Inactive);
        inspector::draw(surface, inner, &self.editor.properties(), self.inspector_row, Command::Inspector);
    }
}
