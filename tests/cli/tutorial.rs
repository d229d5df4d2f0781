//! Follows `docs/tutorial.md` in an empty folder, as a reader would.
//!
//! - In a `console` block, each `$ stickstage` line is run. The lines below it are its stdout and then its
//!   stderr. It must exit with 0, unless `$ echo $?` follows and shows another code.
//! - A `diff` block changes, and any other block writes, the last file that the text above it names.
//! - The picture `images/tutorial-NAME` must be the file `NAME` that the commands made. To replace the
//!   pictures, run the test with `STICKSTAGE_UPDATE_PICTURES=1`.

use std::{env, fs};

use crate::manual::link_targets;
use crate::support::{Sandbox, finish, repository};

struct CodeBlock<'a> {
    text_above: &'a str,
    language: &'a str,
    body: &'a str,
}

impl CodeBlock<'_> {
    /// The last `code span` above the block, which must end the sentence that introduces it.
    fn file_name(&self) -> &str {
        let sentence = self.text_above.trim_end().strip_suffix("`:");
        let sentence = sentence.unwrap_or_else(|| panic!("no \"`FILE`:\" above this block:\n{}", self.body));
        sentence.rsplit('`').next().unwrap()
    }
}

fn code_blocks(page: &str) -> Vec<CodeBlock<'_>> {
    let pieces: Vec<_> = page.split("```").collect();
    let mut blocks = Vec::new();
    for &[text_above, fenced] in pieces.as_chunks::<2>().0 {
        let (language, body) = fenced.split_once('\n').unwrap();
        blocks.push(CodeBlock { text_above, language, body });
    }
    blocks
}

/// Runs the commands of a `console` block, and returns the block as it should read.
fn transcript(sandbox: &Sandbox, block: &str) -> String {
    let mut transcript = String::new();
    for args in block.lines().filter_map(|line| line.strip_prefix("$ stickstage ")) {
        let output = finish(sandbox.command(args).env_remove("STICKSTAGE_THEME"), b"");
        transcript += &format!("$ stickstage {args}\n{}{}", output.stdout, output.stderr);
        if output.code != 0 {
            transcript += &format!("$ echo $?\n{}\n", output.code);
        }
    }
    transcript
}

/// One side of a diff: the lines that have the given sign or none, without their first column.
fn diff_side(diff: &str, sign: char) -> String {
    diff.split_inclusive('\n').filter_map(|line| line.strip_prefix([sign, ' '])).collect()
}

fn check_pictures(sandbox: &Sandbox, page: &str) {
    let pictures: Vec<_> =
        link_targets(page).into_iter().filter(|link| link.starts_with("images/")).collect();
    assert!(!pictures.is_empty());
    for link in pictures {
        let made = sandbox.bytes(link.trim_start_matches("images/tutorial-"));
        let shown = repository().join("docs").join(link);
        if env::var_os("STICKSTAGE_UPDATE_PICTURES").is_some() {
            fs::write(&shown, &made).unwrap();
        }
        assert!(
            fs::read(&shown).unwrap() == made,
            "docs/{link} is out of date: run this test with STICKSTAGE_UPDATE_PICTURES=1, and look at it"
        );
    }
}

#[test]
fn the_commands_print_and_draw_what_the_page_shows() {
    let page = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let sandbox = Sandbox::new();
    for block in code_blocks(&page) {
        match block.language {
            "console" => {
                let actual = transcript(&sandbox, block.body);
                assert!(
                    actual == block.body,
                    "the page shows:\n{}\nbut it should show:\n{actual}",
                    block.body
                );
            }
            "diff" => {
                sandbox.replace(block.file_name(), &diff_side(block.body, '-'), &diff_side(block.body, '+'));
            }
            _ => {
                sandbox.write(block.file_name(), block.body);
            }
        }
    }
    check_pictures(&sandbox, &page);
}
