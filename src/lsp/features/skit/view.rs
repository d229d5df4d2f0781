//! A skit as it is typed.

use crate::json::Span;
use crate::lsp::workspace::{File, Workspace};
use crate::skit::Draft;
use crate::skit::script::{Token, Who};

pub(in crate::lsp) struct SkitView<'a> {
    pub workspace: &'a Workspace,
    pub file: &'a File,
    pub draft: Draft,
}

impl<'a> SkitView<'a> {
    /// `None` if it is over a limit.
    pub fn of(workspace: &'a Workspace, file: &'a File) -> Option<Self> {
        let draft = Draft::read(&file.text.document, &file.place, &workspace.roots).ok()?;
        Some(Self { workspace, file, draft })
    }

    /// The member whose name is at an offset, or ends there.
    pub fn member_at(&self, offset: usize) -> Option<(Who, Span)> {
        self.draft.script.tokens.iter().find_map(|token| match token.what {
            Token::Name(who) if (token.span.start..=token.span.end).contains(&offset) => {
                Some((who, token.span.clone()))
            }
            _ => None,
        })
    }
}
