//! Making text from a file safe and short enough to show, in each kind of output.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

/// Characters of a value that a message quotes.
const EXCERPT_CHARS: usize = 240;

/// Whether a terminal would act on a character, or reorder text around it, instead of showing it.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes whatever a terminal would act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let escape = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

/// Text for XML or HTML content, or an attribute in quotes. What XML can't hold at all is spelled out.
pub(crate) fn xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\n' | '\t' => escaped.push(c),
            _ if is_unsafe(c) || matches!(c, '\u{fffe}' | '\u{ffff}') => escaped.extend(c.escape_default()),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// JSON text that means the same, with what a terminal would act on written as `\u` escapes. The
/// serializer has done that for the ASCII controls only.
pub(crate) fn json(text: &str) -> Cow<'_, str> {
    let is_left = |c: char| c > '~' && is_unsafe(c);
    if !text.contains(is_left) {
        return text.into();
    }
    let escape = |c: char| if is_left(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

/// Applies [`json`] to a serializer's output, which comes in whole characters.
pub(crate) struct JsonWriter<W>(pub W);

impl<W: Write> Write for JsonWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = str::from_utf8(bytes).map_err(io::Error::other)?;
        self.0.write_all(json(text).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// JSON text on one line, cut short if it is very long.
pub(crate) fn excerpt(text: &str) -> String {
    // Looking no further keeps the cost fixed, however long the value is.
    let start = &text[..text.floor_char_boundary(EXCERPT_CHARS * 16)];
    let mut chars = start.lines().enumerate().flat_map(|(index, line)| {
        let joint = (index > 0).then_some(' ');
        joint.into_iter().chain(line.trim_start().chars())
    });
    let mut short: String = chars.by_ref().take(EXCERPT_CHARS).collect();
    short.extend((chars.next().is_some() || start.len() < text.len()).then_some('…'));
    printable(&short).into_owned()
}

/// A path as reports give it: with forward slashes on every platform.
pub(crate) fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&portable(path)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_controls_are_escaped() {
        assert_eq!(printable("a\x1b[31m\n\u{9b}\u{202e}é"), "a\\u{1b}[31m\\n\\u{9b}\\u{202e}é");
    }
}
