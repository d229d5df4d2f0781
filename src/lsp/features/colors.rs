//! Swatches, and the text for a colour that is picked.

use gen_lsp_types::{self as lsp, ColorInformation, ColorPresentation, Range, TextEdit};

use crate::base::geometry::Color;
use crate::export::schema::TextKind;
use crate::json::Node;
use crate::lsp::reading::{View, inside_quotes};
use crate::lsp::workspace::File;

pub(in crate::lsp) fn swatches(view: View<'_>) -> Vec<ColorInformation> {
    let mut swatches = Vec::new();
    gather(view, view.root, &mut swatches);
    swatches
}

pub(super) fn swatch(Color { r, g, b, a }: Color, range: Range) -> ColorInformation {
    let [red, green, blue, alpha] = [r, g, b, a].map(|level| f32::from(level) / 255.0);
    ColorInformation { range, color: lsp::Color { red, green, blue, alpha } }
}

fn gather(view: View<'_>, node: Node<'_>, swatches: &mut Vec<ColorInformation>) {
    if let Some(color) = color_of(view, node) {
        let text = &view.file.text;
        swatches.push(swatch(color, text.range(inside_quotes(text.as_str(), node.span()))));
    }
    let members = node.as_object().into_iter().flat_map(|object| object.members());
    let values = members.filter(|member| member.key != "metadata").map(|member| member.value);
    for inner in values.chain(node.as_array().into_iter().flatten()) {
        gather(view, inner, swatches);
    }
}

/// `face` and `#bad` may be an ID and a line of speech. Under a key that the schema lacks, it takes a `#`.
fn color_of(view: View<'_>, node: Node<'_>) -> Option<Color> {
    let written = node.as_str()?;
    let color = Color::parse_or_name(written)?;
    let guide = view.spot(node.span().start + 1).value.guide;
    let is_color =
        guide.text_kind() == Some(TextKind::Color) || (!guide.is_known() && written.starts_with('#'));
    is_color.then_some(color)
}

/// In the style of the colour that is there: with its `#`, its letter case, and its alpha if that was written.
pub(in crate::lsp) fn presentation(file: &File, color: lsp::Color, range: Range) -> ColorPresentation {
    let written = file.text.as_str().get(file.text.span(range)).unwrap_or_default();
    // A name has no style to keep.
    let old = if Color::parse(written).is_some() { written } else { "#" };
    let [r, g, b, a] =
        [color.red, color.green, color.blue, color.alpha].map(|share| (share * 255.0).round() as u8);
    let mut label = Color { r, g, b, a }.to_string();
    if a == u8::MAX && !matches!(old.trim_start_matches('#').len(), 4 | 8) {
        label.truncate("#RRGGBB".len());
    }
    if !old.contains(|c: char| c.is_ascii_uppercase()) {
        label.make_ascii_lowercase();
    }
    if !old.starts_with('#') {
        label.remove(0);
    }
    ColorPresentation {
        text_edit: Some(TextEdit { range, new_text: label.clone() }),
        label,
        additional_text_edits: None,
    }
}
