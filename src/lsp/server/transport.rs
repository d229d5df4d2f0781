//! Messages in from standard input, and out to standard output.
//!
//! `lsp_server`'s own reader gives up at the first malformed message, and believes any length. This one goes on.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::Sender;

use gen_lsp_types::{
    ExitNotification, MessageType, Notification, ShowMessageNotification, ShowMessageParams,
};
use lsp_server::{ErrorCode, Message, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};

use super::event::{Event, Malformed};

const LENGTH_HEADER: &str = "content-length:";
/// Room for the largest file that can be read, with every character escaped.
const MAX_MESSAGE_BYTES: u64 = 128 * 1024 * 1024;

/// Until the input ends, or nobody listens.
pub(super) fn read_all(mut input: impl BufRead, events: &Sender<Event>) {
    loop {
        let event = read(&mut input).unwrap_or(Event::Exit);
        let is_last = matches!(event, Event::Exit);
        if events.send(event).is_err() || is_last {
            return;
        }
    }
}

fn malformed(id: Value, code: ErrorCode, reason: impl ToString) -> Event {
    Event::Malformed(Malformed { id, code, reason: reason.to_string() })
}

fn read(input: &mut impl BufRead) -> io::Result<Event> {
    let Some(length) = read_length(input)?.filter(|length| *length <= MAX_MESSAGE_BYTES) else {
        return Ok(malformed(Value::Null, ErrorCode::ParseError, "a message has no usable Content-Length"));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    let json: Value =
        match serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&as_unicode(&body))) {
            Ok(json) => json,
            Err(error) => return Ok(malformed(Value::Null, ErrorCode::ParseError, error)),
        };
    let id = json.get("id").cloned();
    let is_response =
        json.get("method").is_none() && (json.get("result").is_some() || json.get("error").is_some());
    Ok(match (serde_json::from_value(json), id) {
        (Ok(Message::Notification(it)), None) if it.method == ExitNotification::METHOD.as_str() => {
            Event::Exit
        }
        (Ok(Message::Notification(_)), Some(id)) => {
            malformed(id, ErrorCode::InvalidRequest, "an ID is a string, or a whole number of 32 bits")
        }
        (Ok(message), _) => Event::Message(message),
        // Answering an answer could go on for ever.
        (Err(_), _) if is_response => Event::Message(Response::new_ok(0.into(), ()).into()),
        (Err(_), id) => malformed(id.unwrap_or_default(), ErrorCode::InvalidRequest, "this has no method"),
    })
}

/// An editor's text may have a stray byte, or half of a surrogate pair. Dropping that change would leave the two sides
/// with different texts, and later edits would land in the wrong place. So each becomes one unit that is valid.
fn as_unicode(body: &[u8]) -> String {
    let chunks =
        body.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), "?".repeat(chunk.invalid().len())));
    let mut text: String = chunks.collect();
    let unit =
        |text: &str, at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut at = 0;
    while let Some(found) = text.as_bytes().iter().skip(at).position(|byte| *byte == b'\\') {
        at += found;
        match (unit(&text, at), unit(&text, at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at += 6,
            (Some(0xd800..0xe000), _) => text.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    text
}

/// Reads up to the end of the next headers. What is left of a message whose length was wrong is passed over.
fn read_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    let mut has_headers = false;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH_HEADER) {
            length = number.trim().parse().ok();
        }
        if !line.trim().is_empty() {
            has_headers = true;
        } else if has_headers {
            return Ok(length);
        }
    }
}

/// If the editor has gone away, its input ends too, and that ends the server.
pub(super) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub(super) fn answer(id: RequestId, result: impl Serialize) {
    send(Response::new_ok(id, result));
}

pub(super) fn refuse(id: RequestId, code: ErrorCode, reason: impl ToString) {
    send(Response::new_err(id, code as i32, reason.to_string()));
}

/// A [`Response`] can't have the ID that this may need.
pub(super) fn refuse_malformed(Malformed { id, code, reason }: Malformed) {
    let body =
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": reason}}).to_string();
    let mut output = io::stdout().lock();
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
}

pub(super) fn notify<N: Notification>(params: N::Params) {
    send(lsp_server::Notification::new(N::METHOD.as_str().into(), params));
}

pub(super) fn warn(message: String) {
    notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message });
}
