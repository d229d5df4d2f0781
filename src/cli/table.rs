//! Aligned columns of text.

use unicode_width::UnicodeWidthStr;

use super::Console;
use super::console::BOLD;
use crate::base::geometry::{snap, tidy};

/// A measurement for people: at most three decimals.
pub(super) fn number(value: f64) -> String {
    if value.abs() < 1e9 { tidy(snap(value, 0.001)).to_string() } else { format!("{value:e}") }
}

pub(super) fn print<const N: usize>(header: [&str; N], rows: &[[String; N]], console: &mut Console) {
    let header = header.map(String::from);
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().chain([&header]).map(|row| row[column].width()).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let padded =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width())));
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    console.line(console.ink.paint(BOLD, line(&header)));
    for row in rows {
        console.line(line(row));
    }
}
