//! The rules of an SVG's style sheets, and which of them an element matches.

use std::cell::Cell;
use std::rc::Rc;

use simplecss::{AttributeOperator, Element, PseudoClass, Selector};
use usvg::roxmltree::{Document, Node};

use super::budget::Budget;
use super::losses::Losses;
use super::syntax::{self, Declaration, Statement};
use crate::import::unusable::Unusable;

/// simplecss has no `:root`, so it becomes a test for this attribute, which the root is taken to have.
const ROOT: &str = "stickstage-root";
/// Matching recurses for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 1000;
/// Steps from an element to its parent or sibling, for one file. One selector can take exponentially many.
const MAX_STEPS: usize = 50_000_000;
/// These don't change how a shape is drawn.
const HARMLESS_AT_RULES: [&str; 3] = ["@charset", "@font-face", "@namespace"];

/// All of a file's style sheets, without comments.
pub(super) fn text_of(document: &Document<'_>) -> String {
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    let styles = document.descendants().filter(|node| node.tag_name().name() == "style");
    let texts =
        styles.filter(|style| style.attribute("type").is_none_or(is_css)).flat_map(|it| it.children());
    let css: String = texts.filter(Node::is_text).filter_map(|text| text.text()).collect();
    syntax::without_comments(&css).replace(":root", &format!("[{ROOT}]"))
}

struct Rule<'a> {
    selector: Selector<'a>,
    declarations: Rc<[Declaration<'a>]>,
}

pub(super) struct Sheet<'a> {
    /// The least specific first.
    rules: Vec<Rule<'a>>,
    steps_left: Cell<usize>,
}

impl<'a> Sheet<'a> {
    pub fn parse(css: &'a str, losses: &mut Losses) -> Self {
        let mut rules = Vec::new();
        for Statement { head, body } in syntax::statements(css) {
            if head.is_empty() || HARMLESS_AT_RULES.iter().any(|name| head.starts_with(name)) {
                continue;
            }
            if head.starts_with('@') {
                losses.ignore_rule(head);
                continue;
            }
            if let Some((before, _)) = syntax::split_once(body, '{') {
                losses.ignore_rule(before.rsplit(';').next().unwrap_or(before));
            }
            let declarations: Rc<[_]> = syntax::declarations(body).collect();
            for text in syntax::split(head, ',').map(str::trim) {
                let selector = if text.len() <= MAX_SELECTOR_BYTES { Selector::parse(text) } else { None };
                match selector {
                    Some(selector) => rules.push(Rule { selector, declarations: declarations.clone() }),
                    None => losses.ignore_rule(&text.replace(&format!("[{ROOT}]"), ":root")),
                }
            }
        }
        rules.sort_by_cached_key(|rule| rule.selector.specificity());
        Self { rules, steps_left: Cell::new(MAX_STEPS) }
    }

    /// What is declared for an element, with the weakest first.
    pub fn matching(
        &self,
        node: Node<'_, '_>,
        budget: &mut Budget,
    ) -> Result<Vec<Declaration<'a>>, Unusable> {
        let candidate = Candidate { node, steps_left: &self.steps_left };
        let mut matching = Vec::new();
        for rule in self.rules.iter().filter(|rule| rule.selector.matches(&candidate)) {
            budget.spend(rule.declarations.iter().map(|it| it.name.len() + it.value.len() + 1).sum())?;
            matching.extend_from_slice(&rule.declarations);
        }
        if self.steps_left.get() == 0 {
            return Err(Unusable::at(node, "its style sheets' selectors take too long to match"));
        }
        Ok(matching)
    }
}

/// An element that a selector is tried on.
struct Candidate<'a, 'input> {
    node: Node<'a, 'input>,
    steps_left: &'a Cell<usize>,
}

impl<'a, 'input> Candidate<'a, 'input> {
    fn step_to(&self, node: Node<'a, 'input>) -> Option<Self> {
        self.steps_left.set(self.steps_left.get().checked_sub(1)?);
        Some(Self { node, steps_left: self.steps_left })
    }
}

impl Element for Candidate<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.step_to(self.node.parent_element()?)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step_to(self.node.prev_sibling_element()?)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        match name {
            ROOT => self.node.parent_element().is_none(),
            _ => self.node.attribute(name).is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.node.prev_sibling_element().is_none()
    }
}
