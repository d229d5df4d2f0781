//! Follows each tutorial in an empty folder, as a reader would.
//!
//! - In a `console` block, each `$ stickstage` line is run. The lines below it are its stdout and then its
//!   stderr. It must exit with 0, unless `$ echo $?` follows and shows another code.
//! - The commands of an `sh` block are run, and must succeed.
//! - A `diff` block changes, and any other block writes, the last file that the text above it names.
//! - The picture `images/tutorial-NAME` must be the file `NAME` that the commands made.
//!
//! With `STICKSTAGE_UPDATE_PICTURES=1`, the test replaces the pictures and what the commands print.

use std::{env, fs};

use crate::manual::link_targets;
use crate::support::{Sandbox, finish, repository};

pub struct CodeBlock<'a> {
    pub text_above: &'a str,
    pub language: &'a str,
    pub body: &'a str,
}

impl CodeBlock<'_> {
    /// The last `code span` above the block, which must end the sentence that introduces it.
    fn file_name(&self) -> &str {
        let sentence = self.text_above.trim_end().strip_suffix("`:");
        let sentence = sentence.unwrap_or_else(|| panic!("no \"`FILE`:\" above this block:\n{}", self.body));
        sentence.rsplit('`').next().unwrap()
    }
}

pub fn code_blocks(page: &str) -> Vec<CodeBlock<'_>> {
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
        if is_updating() {
            fs::write(&shown, &made).unwrap();
        }
        assert!(
            fs::read(&shown).unwrap() == made,
            "docs/{link} is out of date: run this test with STICKSTAGE_UPDATE_PICTURES=1, and look at it"
        );
    }
}

/// Returns the folder as a reader leaves it.
pub fn follow(name: &str) -> Sandbox {
    let path = repository().join("docs").join(name);
    let page = fs::read_to_string(&path).unwrap();
    let sandbox = Sandbox::new();
    let mut renewed = String::new();
    for block in code_blocks(&page) {
        let mut body = block.body.to_owned();
        match block.language {
            "console" => body = transcript(&sandbox, block.body),
            "sh" => {
                for args in block.body.lines().filter_map(|line| line.strip_prefix("stickstage ")) {
                    sandbox.run(args).exits(0);
                }
            }
            "diff" => {
                sandbox.replace(block.file_name(), &diff_side(block.body, '-'), &diff_side(block.body, '+'));
            }
            _ => {
                sandbox.write(block.file_name(), block.body);
            }
        }
        assert!(
            is_updating() || body == block.body,
            "{name} shows:\n{}\nbut it should show:\n{body}",
            block.body
        );
        renewed += &format!("{}```{}\n{body}```", block.text_above, block.language);
    }
    if is_updating() {
        fs::write(path, renewed + page.rsplit("```").next().unwrap()).unwrap();
    }
    check_pictures(&sandbox, &page);
    sandbox
}

fn is_updating() -> bool {
    env::var_os("STICKSTAGE_UPDATE_PICTURES").is_some()
}

#[test]
fn the_first_tutorial_ends_with_a_tested_scene() {
    follow("tutorial.md").run("test").exits(0).says("1 passed");
}

#[test]
fn the_second_tutorial_ends_with_a_film() {
    assert!(follow("tutorial-film.md").text("ball.html").contains("My mug!"));
}
