//! Parsing, and saying in plain words why a text is not JSON.

use jsonc_parser::errors::{ParseError, ParseErrorKind as Kind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, Scanner, parse_to_ast};

use super::tree::Tree;
use super::{Finding, godot, lfs, limits, lints};

/// Standard JSON, plus the trailing commas that Godot reads.
const OPTIONS: ParseOptions = ParseOptions {
    allow_trailing_commas: true,
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Tree<'_>, Finding> {
    Tree::of_strict_json(text, limits::CONTAINERS).map_or_else(|| parse_leniently(text), Ok)
}

fn parse_leniently(text: &str) -> Result<Tree<'_>, Finding> {
    // A shorter text has no room for that many brackets.
    if text.len() > 2 * limits::CONTAINERS {
        count_containers(text)?;
    }
    let masked = godot::masked(text);
    let parsed =
        parse_to_ast(&masked, &CollectOptions::default(), &OPTIONS).map_err(|error| explain(text, &error))?;
    let empty = || lints::INVALID_JSON.at(0..0, "the file is empty", "restore it, or delete it");
    Ok(Tree::of_ast(text, &parsed.value.ok_or_else(empty)?))
}

/// The white space outside strings that is not ASCII, with its offsets.
pub(super) fn foreign_spaces(text: &str) -> Vec<(usize, char)> {
    let mut found = Vec::new();
    if text.is_ascii() {
        return found;
    }
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        if c == '"' && !is_escaped {
            is_in_string = !is_in_string;
        }
        is_escaped = c == '\\' && !is_escaped;
        if !is_in_string && !c.is_ascii() && (c.is_whitespace() || c == '\u{feff}') {
            found.push((at, c));
        }
    }
    found
}

fn count_containers(text: &str) -> Result<(), Finding> {
    let mut scanner = Scanner::new(text, &Default::default());
    let mut count = 0;
    while let Ok(Some(token)) = scanner.scan() {
        count += usize::from(matches!(token, Token::OpenBrace | Token::OpenBracket));
        let span = scanner.token_start()..scanner.token_end();
        limits::count(count, limits::CONTAINERS, "JSON lists and objects", span)?;
    }
    Ok(())
}

fn explain(text: &str, error: &ParseError) -> Finding {
    let start = text.floor_char_boundary(error.range().start);
    let span = start..text.ceil_char_boundary(error.range().end).max(start);
    let rest = &text[start..];
    let begins = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
    let unterminated = matches!(
        error.kind(),
        Kind::UnterminatedArray
            | Kind::UnterminatedObject
            | Kind::String(ParseStringErrorKind::UnterminatedStringLiteral)
    );
    let (problem, remedy) = match error.kind() {
        Kind::NestingDepthExceeded => {
            let problem = "the JSON is nested deeper than the parser's limit (512 arrays or 256 objects)";
            return lints::LIMIT_EXCEEDED.at(start..start, problem, "flatten it");
        }
        Kind::CommentsNotAllowed => ("JSON has no comments", "remove it, or keep the note as a string value"),
        Kind::MultipleRootJsonValues => {
            ("there is more text after the JSON", "remove it, or an extra `}` before it")
        }
        _ if unterminated || rest.trim_end().is_empty() => {
            let end = text.trim_end().len();
            let remedy = "restore the truncated part, or add the missing bracket or quote";
            return lints::INVALID_JSON.at(end..end, "the file ends before its JSON is complete", remedy);
        }
        _ if begins(&["\0"]) => {
            ("there is a NUL byte here, as in binary or unmarked UTF-16", "save the file as UTF-8")
        }
        _ if begins(&["<<<<<<<", "=======", ">>>>>>>"]) => {
            ("this is a merge conflict marker", "finish the merge")
        }
        _ if begins(&["“", "”", "„", "‘", "’", "'"]) => {
            ("JSON strings need straight double quotes", "write \" here")
        }
        _ if lfs::is_pointer(text.as_bytes()) => ("this is a Git LFS pointer", "run `git lfs pull`"),
        _ if begins(&["inf", "-inf", "nan", "Infinity", "-Infinity", "NaN"]) => {
            ("JSON has no infinity or NaN, and Godot can't read them back", "write a finite number")
        }
        Kind::ExpectedComma => ("a comma is missing", "add it here"),
        Kind::ExpectedStringObjectProperty if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            ("a number stands where a key belongs", "if this is a decimal comma, write a point")
        }
        Kind::ExpectedStringObjectProperty => ("this key has no quotes", "put it in double quotes"),
        kind => {
            let problem = format!("the JSON is not valid here: {}", kind.to_string().to_lowercase());
            return lints::INVALID_JSON.at(span, problem, "correct the syntax at this place");
        }
    };
    lints::INVALID_JSON.at(span, problem, remedy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_the_strict_parser_reads_the_lenient_one_reads_the_same() {
        let sample = r#" {"a\"b" : [1, -0.5e+3, 1e99999, true, null, {}, [ ]], "é\u00e9\ud83d\udde1":{"":"x\\\/\n"}} "#;
        let pieces = [
            "\"",
            "\\",
            "\\u",
            "\\ud800",
            "\\udc00",
            ",",
            ":",
            "[",
            "]",
            "{",
            "}",
            "0",
            "-",
            ".",
            "e",
            "E",
            "+",
            " ",
            "\n",
            "\r",
            "\t",
            "\0",
            "\u{7f}",
            "\u{a0}",
            "\u{2028}",
            "é",
            "NaN",
            "Infinity",
            "false",
            "123456789012345678901234567890",
            "",
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for _ in 0..40_000 {
            let mut text = sample.to_owned();
            for _ in 0..rng.u8(1..4) {
                let start = text.floor_char_boundary(rng.usize(..text.len()));
                let end = text.floor_char_boundary(start + rng.usize(..3));
                text.replace_range(start..end, rng.choice(pieces).unwrap());
            }
            if let Some(tree) = Tree::of_strict_json(&text, limits::CONTAINERS) {
                assert_eq!(Some(tree), parse_leniently(&text).ok(), "{text}");
                accepted += 1;
            }
        }
        assert!(accepted > 2000, "{accepted}");
    }

    #[test]
    fn common_mistakes_are_named() {
        for (text, cause) in [
            (" \n", "empty"),
            ("{\"a\": [1, 2", "ends before"),
            ("{\"a\": \"b", "ends before"),
            ("{\"a\":", "ends before"),
            ("{\"a\": 1 \"b\": 2}", "comma is missing"),
            ("{\"a\": 1,5}", "decimal comma"),
            ("{\"a\": inf, \"b\": 1}", "infinity"),
            ("{\"a\": -inf, \"b\": 1}", "infinity"),
            ("{“a”: 1}", "straight double quotes"),
            ("{a: 1}", "no quotes"),
            ("{} // note", "comments"),
            ("{\n<<<<<<< HEAD\n}", "merge conflict"),
            ("{\0\"\0a\0", "UTF-16"),
            (&"[".repeat(100_000), "nested deeper"),
            (&format!("[{}]", "[],".repeat(1_000_000)), "1,000,000 JSON lists and objects"),
        ] {
            let message = parse(text).unwrap_err().locate(text).message();
            assert!(message.contains(cause), "{text:.40}: {message}");
        }
    }
}
