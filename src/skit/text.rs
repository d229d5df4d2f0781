//! Changing the text of a skit: its layout, its names, and the files that it uses.

use super::compile::Draft;
use super::read::words::{COMMAS, Piece, is_double_quote, key_of_text};
use super::read::{Key, Line, LineKind, Outline};
use super::script::{Origin, Role, Who};
use super::supplies::{FileUse, Spelling};
use crate::json::{Diagnostic, Document, Patch, Span};

fn newline_of(text: &str) -> &'static str {
    let is_crlf = text.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r'));
    if is_crlf { "\r\n" } else { "\n" }
}

/// The patch that gives a skit its one layout, and changes only white space. The error is a mistake in the header or
/// the lists, which leaves it unsure what a line is.
pub(crate) fn formatting(document: &Document) -> Result<Patch, Box<Diagnostic>> {
    let text = document.text();
    let Outline { lines, findings, .. } = Outline::of(text);
    if let Some(finding) = findings.into_iter().next() {
        return Err(Box::new(finding.locate(text)));
    }
    let mut laid_out: Vec<String> = Vec::new();
    for (line, is_in_list) in lines.iter().zip(are_in_a_list(&lines)) {
        match line.kind {
            LineKind::Blank if laid_out.last().is_none_or(String::is_empty) => {}
            LineKind::Blank => laid_out.push(String::new()),
            LineKind::Comment => {
                laid_out.push(format!("{}{}", if is_in_list { "  " } else { "" }, line.piece.text))
            }
            LineKind::Listing(_) => laid_out.push(format!("  {}", listing(line.piece))),
            LineKind::Key(_) | LineKind::Beat => laid_out.push(statement(line)),
        }
    }
    laid_out.pop_if(|last| last.is_empty());
    let newline = newline_of(text);
    Ok(Patch::between(text, &laid_out.iter().flat_map(|line| [line, newline]).collect::<String>()))
}

/// For each line. A comment or a blank goes with the next line that is neither.
fn are_in_a_list(lines: &[Line<'_>]) -> Vec<bool> {
    let mut answers = vec![false; lines.len()];
    let mut is_in_list = false;
    for (index, line) in lines.iter().enumerate().rev() {
        if !matches!(line.kind, LineKind::Comment | LineKind::Blank) {
            is_in_list = matches!(line.kind, LineKind::Listing(_));
        }
        answers[index] = is_in_list;
    }
    answers
}

/// With single spaces. A path may have more on purpose, so a piece that could hold one stays as it is.
fn spaced(piece: Piece<'_>) -> String {
    match piece.text.contains(['/', '\\'])
        || piece.without_full_stop().text.contains('.') && piece.colon().is_none()
    {
        true => piece.text.into(),
        false => Vec::from_iter(piece.text.split([' ', '\t']).filter(|word| !word.is_empty())).join(" "),
    }
}

fn listing(line: Piece<'_>) -> String {
    if line.text.contains(&COMMAS[1..]) {
        return line.text.into();
    }
    Vec::from_iter(line.items().into_iter().map(spaced)).join(", ").trim_end().into()
}

fn statement(line: &Line<'_>) -> String {
    match line.piece.colon().filter(|at| line.piece.text[*at..].starts_with(':')) {
        Some(at) => {
            let (head, rest) = line.piece.around(at);
            let rest = if line.kind == LineKind::Key(Key::Set) { rest.text.into() } else { spaced(rest) };
            format!("{}: {rest}", spaced(head)).trim_end().into()
        }
        None => spaced(line.piece),
    }
}

fn quoted_if_need_be(path: &str) -> String {
    if path.contains(COMMAS) || path.contains(char::is_whitespace) {
        format!("\"{path}\"")
    } else {
        path.into()
    }
}

/// The splice that adds lines to `things:`, or adds that list. Each is a name with its asset.
fn listed(text: &str, things: &[(&str, String)]) -> Option<(Span, String)> {
    let newline = newline_of(text);
    let added: String =
        things.iter().flat_map(|(name, asset)| ["  ", name, ", is ", asset, newline]).collect();
    let lines = Outline::of(text).lines;
    let start_of = |line: &Line<'_>| text[..line.piece.start].trim_end_matches([' ', '\t']).len();
    let key = lines.iter().position(|line| line.kind == LineKind::Key(Key::Things));
    let cast = lines.iter().find(|line| line.kind == LineKind::Key(Key::Cast));
    let (at, added) = match key.and_then(|key| lines.get(key + 1)) {
        _ if things.is_empty() => return None,
        Some(first) => (start_of(first), added),
        None => (cast.map_or(0, start_of), format!("things:{newline}{added}")),
    };
    Some((at..at, added))
}

/// The patch that makes a skit name other files. Each use comes with its new path.
pub(crate) fn respelling<'a>(
    document: &Document,
    uses: impl IntoIterator<Item = (&'a FileUse, String)>,
) -> Patch {
    let text = document.text();
    let mut splices = Vec::new();
    let mut held = Vec::new();
    for (FileUse { span, spelling, .. }, path) in uses {
        match spelling {
            Spelling::Path if text[..span.start].ends_with(is_double_quote) => {
                splices.push((span.clone(), path))
            }
            Spelling::Path => splices.push((span.clone(), quoted_if_need_be(&path))),
            Spelling::Listed => {
                splices.push((span.end..span.end, format!(", is {}", quoted_if_need_be(&path))))
            }
            Spelling::Held => held.push((&text[span.clone()], quoted_if_need_be(&path))),
        }
    }
    splices.extend(listed(text, &held));
    Patch::new(splices)
}

/// The patch that gives a member another name, or why it can't have that. A thing keeps its looks. `read` reads a
/// changed text.
pub(crate) fn renaming(
    document: &Document,
    draft: &Draft,
    who: Who,
    name: &str,
    read: impl FnOnce(&Document) -> Option<Draft>,
) -> Result<Patch, String> {
    let script = &draft.script;
    let member = &script[who];
    if member.origin == Origin::Set {
        return Err("this is an object of the set; rename it in that scene".into());
    }
    let key = key_of_text(name);
    if script.members.iter().any(|other| other.kin != member.kin && key_of_text(&other.name) == key) {
        return Err(format!("there is a \"{name}\" already"));
    }
    let is_found_by_name =
        member.role == Role::Thing && member.asset.is_none() && key != key_of_text(&member.name);
    if is_found_by_name && script.members.iter().filter(|other| other.kin == member.kin).count() > 1 {
        return Err("several figures hold one of these; list each under things: first".into());
    }
    let is_listed = member.origin == Origin::Listed;
    let with_name = |span: Span| match is_found_by_name && is_listed && span == member.span {
        true => (span, format!("{name}, is {}", member.name)),
        false => (span, name.into()),
    };
    let mut splices = Vec::from_iter(script.mentions(who).map(with_name));
    if is_found_by_name && !is_listed {
        splices.extend(listed(document.text(), &[(name, member.name.clone())]));
    }
    let patch = Patch::new(splices);
    let is_alike = |new: &Draft| {
        let is_there = new.script.members.iter().any(|it| key_of_text(&it.name) == key);
        is_there && new.script.members.len() == script.members.len() && new.mistakes() <= draft.mistakes()
    };
    match read(&document.patched(&patch)) {
        Some(new) if is_alike(&new) => Ok(patch),
        _ => Err(format!("\"{name}\" would not be read as a name")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searching the list for each key would take minutes.
    #[test]
    fn many_keys_after_a_long_list_are_read_in_one_pass() {
        let text = format!("cast:\n{}{}", "  Ann\n".repeat(10_000), "title: A\n".repeat(10_000));
        let mistake = formatting(&Document::new(text)).unwrap_err();
        assert!(mistake.message().contains("line 10002 gives the title already"), "{}", mistake.message());
    }

    /// Looking ahead from each of them would take minutes.
    #[test]
    fn a_long_run_of_comments_is_laid_out_in_one_pass() {
        let text = format!("cast:\n{}  Ann\n{}", "  #\n".repeat(200_000), "#\n".repeat(200_000));
        assert!(formatting(&Document::new(text)).unwrap().is_empty());
    }
}
