//! Semantic tokens and swatches.

use gen_lsp_types::{self as lsp, ColorInformation, SemanticToken, SemanticTokens, SemanticTokensLegend};

use super::view::SkitView;
use crate::lsp::features::colors::swatch;
use crate::skit::script::{Role, Token};

/// The protocol's own types, which every colour scheme has.
const TYPES: [&str; 8] =
    ["comment", "keyword", "function", "enumMember", "number", "string", "class", "variable"];

pub(in crate::lsp) fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend { token_types: TYPES.map(String::from).into(), token_modifiers: Vec::new() }
}

fn type_of(token: Token, view: &SkitView<'_>) -> u32 {
    let name = match token {
        Token::Comment => "comment",
        Token::Keyword => "keyword",
        Token::Verb => "function",
        Token::Choice => "enumMember",
        Token::Number => "number",
        Token::Text => "string",
        Token::Name(who) if view.draft.script[who].role == Role::Figure => "class",
        Token::Name(_) => "variable",
    };
    TYPES.iter().position(|known| *known == name).expect("the legend has each") as u32
}

pub(in crate::lsp) fn tokens(view: &SkitView<'_>) -> SemanticTokens {
    let mut last = lsp::Position::default();
    let mut data = Vec::new();
    for token in &view.draft.script.tokens {
        let lsp::Range { start, end } = view.file.text.range(token.span.clone());
        data.push(SemanticToken {
            delta_line: start.line - last.line,
            delta_start: start.character - if start.line == last.line { last.character } else { 0 },
            length: end.character - start.character,
            token_type: type_of(token.what, view),
            token_modifiers_bitset: 0,
        });
        last = start;
    }
    SemanticTokens { result_id: None, data }
}

pub(in crate::lsp) fn swatches(view: &SkitView<'_>) -> Vec<ColorInformation> {
    let colors = view.draft.script.members.iter().filter_map(|member| member.color.as_ref());
    colors.map(|color| swatch(color.what, view.file.text.range(color.span.clone()))).collect()
}
