//! Laying out JSON again. Only white space changes: every key, value and comma stays as it was written.

use super::layout::{Form, Layout};
use super::{Member, Node};

impl Layout<'_> {
    pub(super) fn relaid_member(&self, member: Member<'_>, form: Form<'_>) -> String {
        format!("{}{}{}", member.raw_key(), self.colon, self.relaid(member.value, form))
    }

    pub(super) fn relaid(&self, node: Node<'_>, form: Form<'_>) -> String {
        let mut text = String::new();
        self.write_node(&mut text, node, form);
        text
    }

    fn write_node(&self, text: &mut String, node: Node<'_>, form: Form<'_>) {
        let raw = node.raw();
        let items: Vec<_> = match (node.as_object(), node.as_array()) {
            (Some(object), _) => object.members().map(|member| (Some(member), member.value)).collect(),
            (_, Some(elements)) => elements.map(|element| (None, element)).collect(),
            _ => return text.push_str(raw),
        };
        let is_point = self.is_inline_point(items.iter().map(|(member, _)| member.map(|member| member.key)));
        let inner;
        let (outer, form) = match form {
            Form::Block(outer) if !is_point => {
                inner = format!("{outer}{}", self.indent);
                (Some(outer), Form::Block(&inner))
            }
            _ => (None, Form::Inline { padded: false }),
        };
        let newline = self.newline.unwrap_or("\n");
        text.push_str(&raw[..1]);
        for (index, (member, value)) in items.iter().enumerate() {
            match form {
                Form::Block(indent) => text.extend([if index > 0 { "," } else { "" }, newline, indent]),
                Form::Inline { .. } => text.push_str(if index > 0 { self.comma() } else { "" }),
            }
            if let Some(member) = member {
                text.extend([member.raw_key(), self.colon]);
            }
            self.write_node(text, *value, form);
        }
        if let Some((_, last)) = items.last() {
            if node.source()[last.span().end..node.span().end].contains(',') {
                text.push(',');
            }
            text.extend(outer.into_iter().flat_map(|outer| [newline, outer]));
        }
        text.push_str(&raw[raw.len() - 1..]);
    }
}
