//! Telling an export that is as stickstage left it from one that someone has since worked on.
//!
//! An export ends with a comment that has the checksum of everything above it. Line ends and a byte
//! order mark don't count, because git and editors change those unasked.

use xxhash_rust::xxh3::xxh3_64;

const LABEL: &str = "stickstage checksum";

/// How a format writes a comment of one line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comment {
    Xml,
    Godot,
    Script,
}

pub(crate) fn of(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn with_plain_line_ends(text: &str) -> String {
    text.trim_end().replace("\r\n", "\n")
}

impl Comment {
    /// The text, with its checksum as a last line.
    pub fn seal(self, text: &str) -> String {
        let sum = of(with_plain_line_ends(text).as_bytes());
        match self {
            Self::Xml => format!("{text}<!-- {LABEL} {sum} -->\n"),
            Self::Godot => format!("{text}; {LABEL} {sum}\n"),
            Self::Script => format!("{text}# {LABEL} {sum}\n"),
        }
    }

    /// Whether a sealed text is as it was sealed.
    pub fn is_intact(self, sealed: &str) -> bool {
        let sealed = with_plain_line_ends(sealed);
        let last_line = sealed.rfind('\n').map_or(0, |end| end + 1);
        with_plain_line_ends(&self.seal(&sealed[..last_line])) == sealed
    }
}

pub(crate) fn is_sealed(text: &str) -> bool {
    let starts = ["<!-- ", "; ", "# "];
    text.lines().any(|line| {
        starts.iter().any(|start| line.strip_prefix(start).is_some_and(|rest| rest.starts_with(LABEL)))
    })
}

pub(crate) fn same_text(a: &str, b: &str) -> bool {
    with_plain_line_ends(a) == with_plain_line_ends(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_edit_but_one_to_line_ends_breaks_the_seal() {
        for comment in [Comment::Xml, Comment::Godot, Comment::Script] {
            let sealed = comment.seal("one\ntwo\n");
            assert!(comment.is_intact(&sealed) && comment.is_intact(sealed.replace('\n', "\r\n").trim_end()));
            for place in 0..sealed.len() {
                let mut edited = sealed.clone();
                edited.insert(place, 'x');
                assert!(!comment.is_intact(&edited), "{edited}");
            }
            assert!(!comment.is_intact(&format!("{sealed}three\n")) && !comment.is_intact(""));
        }
    }
}
