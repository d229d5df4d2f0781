//! The spellings that Godot reads or writes, and JSON lacks: numbers such as `01`, `1.` and `-.5`, and `\v`.

use std::borrow::Cow;

/// The text with each of them replaced by standard JSON of the same length, so that spans still hold.
pub(super) fn masked(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for (at, token) in tokens(text) {
        let stand_in = match token {
            r"\v" => r"\t".into(),
            _ if is_godot_number(token) => "1".repeat(token.len()),
            _ => continue,
        };
        masked.to_mut().replace_range(at..at + token.len(), &stand_in);
    }
    masked
}

/// Godot writes this escape, and can't read it back.
pub(super) fn first_vertical_tab(text: &str) -> Option<usize> {
    if !text.contains(r"\v") {
        return None;
    }
    tokens(text).find(|(_, token)| *token == r"\v").map(|(at, _)| at)
}

/// What a string means, given with its quotes. `None` if it has no `\v`.
pub(super) fn string_with_vertical_tab(quoted: &str) -> Option<String> {
    first_vertical_tab(quoted)?;
    let standard = Vec::from_iter(quoted.split(r"\\").map(|part| part.replace(r"\v", r"\u000b"))).join(r"\\");
    serde_json::from_str(&standard.replace('\t', r"\t").replace('\n', r"\n").replace('\r', r"\r")).ok()
}

fn is_godot_number(token: &str) -> bool {
    let digits = token.trim_start_matches('-');
    let mantissa = digits.split(['e', 'E']).next().unwrap_or_default();
    let has_leading_zero =
        mantissa.starts_with('0') && mantissa[1..].starts_with(|c: char| c.is_ascii_digit());
    (has_leading_zero || mantissa.starts_with('.') || mantissa.ends_with('.')) && token.parse::<f64>().is_ok()
}

/// The escapes in strings and the numbers outside them, with their offsets.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    let mut is_in_string = false;
    std::iter::from_fn(move || {
        loop {
            let at = next;
            next += 1;
            match bytes.get(at)? {
                b'"' => is_in_string = !is_in_string,
                b'\\' if is_in_string => {
                    next += 1;
                    return Some((at, text.get(at..next).unwrap_or_default()));
                }
                // Godot takes no number that starts with its point.
                b'-' | b'0'..=b'9' if !is_in_string => {
                    next += bytes[next..].iter().take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
                    return Some((at, &text[at..next]));
                }
                _ => {}
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::json::Document;

    #[test]
    fn what_godot_reads_or_writes_is_read() {
        let document = Document::new(r#"{"a\v": [01, 1., -.5, -007.50, 2.e1, 0, 0.5], "b": "01 é\v \\v\n"}"#);
        let numbers = document.to_value().unwrap()["a\u{b}"].as_array().unwrap().clone();
        assert_eq!(
            Vec::from_iter(numbers.iter().filter_map(|it| it.as_f64())),
            [1.0, 1.0, -0.5, -7.5, 20.0, 0.0, 0.5]
        );
        assert_eq!(document.to_value().unwrap()["b"], json!("01 é\u{b} \\v\n"));
        assert!(document.unreadable_in_godot().unwrap().message().contains(r"\u000b"));
        assert!(Document::new(r#"[01, "\\v"]"#).unreadable_in_godot().is_none());
        for text in ["[.5]", "[-.]", "[1.2.]", "[+1]", r#"["\x41"]"#] {
            assert_eq!(Document::new(text).to_value(), None, "{text}");
        }
    }
}
