//! A small editor. It counts positions and applies edits by its own code, so that the server's can't hide a fault.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use crate::support::Sandbox;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor<'a> {
    sandbox: &'a Sandbox,
    server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    last_id: i64,
    counts_bytes: bool,
    /// The text of each open file, by its name in the sandbox.
    pub buffers: BTreeMap<String, String>,
    /// The newest, by URI.
    published: BTreeMap<String, Value>,
    /// What the user has been shown.
    pub messages: Vec<String>,
    /// How often the server has said that hints are out of date.
    pub refreshes: usize,
}

/// The parameters of `initialize`, for an editor that can do everything.
pub fn able(sandbox: &Sandbox) -> Value {
    json!({
        "rootUri": Url::from_directory_path(sandbox.path("")).unwrap().as_str(),
        "capabilities": {
            "workspace": {
                "workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]},
                "inlayHint": {"refreshSupport": true},
            },
            "textDocument": {
                "completion": {"completionItem": {"snippetSupport": true}},
                "hover": {"contentFormat": ["markdown"]},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            },
        },
    })
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        if output.read_line(&mut header).ok()? == 0 {
            return None;
        }
    }
    let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

impl<'a> Editor<'a> {
    pub fn new(sandbox: &'a Sandbox) -> Self {
        Self::with(sandbox, "", able(sandbox))
    }

    pub fn with(sandbox: &'a Sandbox, options: &str, params: Value) -> Self {
        let mut editor = Self::uninitialized(sandbox, options);
        editor.counts_bytes = editor.ask("initialize", params)["capabilities"]["positionEncoding"] == "utf-8";
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn uninitialized(sandbox: &'a Sandbox, options: &str) -> Self {
        let mut command = sandbox.command(&format!("lsp {options}"));
        let mut server =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut stdout)).try_for_each(|it| sender.send(it))
        });
        Self {
            sandbox,
            input: server.stdin.take().unwrap(),
            server,
            output,
            last_id: 0,
            counts_bytes: false,
            buffers: BTreeMap::new(),
            published: BTreeMap::new(),
            messages: Vec::new(),
            refreshes: 0,
        }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Sends a request, and gives its ID.
    pub fn start(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// Takes in one message, and gives it if it is a response.
    fn receive(&mut self) -> Option<Value> {
        let message = self.output.recv_timeout(PATIENCE).expect("the server has ended, or hangs");
        let params = &message["params"];
        match message["method"].as_str() {
            None => return Some(message),
            Some("textDocument/publishDiagnostics") => {
                self.published.insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].clone());
            }
            Some("workspace/inlayHint/refresh") => self.refreshes += 1,
            Some(_) => self.messages.push(params["message"].as_str().unwrap().into()),
        }
        None
    }

    pub fn response(&mut self) -> Value {
        loop {
            if let Some(response) = self.receive() {
                return response;
            }
        }
    }

    pub fn wait_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        while !is_so(self) {
            assert_eq!(self.receive(), None);
        }
    }

    /// The whole response, with its result or its error.
    pub fn try_ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        let response = self.response();
        assert_eq!(response["id"], id);
        response
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.try_ask(method, params);
        assert_eq!(response["error"], Value::Null, "{method}");
        response["result"].take()
    }

    /// Gives the exit code. Nothing may have panicked.
    pub fn exit(mut self) -> i32 {
        self.tell("exit", Value::Null);
        let mut log = String::new();
        self.server.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        assert!(!log.contains("panicked"), "{log}");
        self.server.wait().unwrap().code().unwrap()
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.sandbox.path(name)).unwrap().into()
    }

    pub fn name(&self, uri: &Value) -> String {
        let path = Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(self.sandbox.path("")).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn open(&mut self, name: &str) {
        self.open_with(name, &self.sandbox.text(name));
    }

    pub fn open_with(&mut self, name: &str, text: &str) {
        let item = json!({"uri": self.uri(name), "languageId": "json", "version": 0, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": item}));
        self.buffers.insert(name.into(), text.into());
    }

    /// Opens a text that has a `|` for the cursor, and gives the parameters of a request about that place.
    pub fn open_marked(&mut self, name: &str, marked: &str) -> Value {
        self.open_with(name, &marked.replacen('|', "", 1));
        self.at_offset(name, marked.find('|').unwrap())
    }

    pub fn close(&mut self, name: &str) {
        self.tell("textDocument/didClose", self.about(name));
        self.buffers.remove(name);
    }

    pub fn splice(&mut self, name: &str, span: std::ops::Range<usize>, new: &str) {
        let text = &self.buffers[name];
        let range = json!({"start": self.position(text, span.start), "end": self.position(text, span.end)});
        self.last_id += 1;
        let document = json!({"uri": self.uri(name), "version": self.last_id});
        let changes = json!([{"range": range, "text": new}]);
        self.tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        self.buffers.get_mut(name).unwrap().replace_range(span, new);
    }

    /// Replaces the first `old` in an open file.
    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.buffers[name].find(old).expect(old);
        self.splice(name, start..start + old.len(), new);
    }

    pub fn save_all(&self) {
        for (name, text) in &self.buffers {
            self.sandbox.write(name, text);
        }
    }

    fn units(&self, text: &str) -> usize {
        if self.counts_bytes { text.len() } else { text.encode_utf16().count() }
    }

    fn position(&self, text: &str, offset: usize) -> Value {
        let line = text[..offset].rsplit('\n').next().unwrap();
        json!({"line": text[..offset].matches('\n').count(), "character": self.units(line)})
    }

    pub fn offset(&self, text: &str, position: &Value) -> usize {
        let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let mut ends = (start..=text.len()).filter(|end| text.is_char_boundary(*end));
        ends.find(|end| self.units(&text[start..*end]) == character)
            .expect("a position between two characters")
    }

    /// The text of a file, open or not. An editor keeps a closed file's byte order mark to itself.
    fn text(&self, name: &str) -> String {
        self.buffers.get(name).cloned().unwrap_or_else(|| self.sandbox.text(name).replace('\u{feff}', ""))
    }

    pub fn text_in(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[self.offset(&text, &range["start"])..self.offset(&text, &range["end"])].into()
    }

    pub fn about(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}})
    }

    pub fn at_offset(&self, name: &str, offset: usize) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}, "position": self.position(&self.buffers[name], offset)})
    }

    /// The parameters of a request about the first place that looks like `marked`, which has a `|` for the cursor.
    #[track_caller]
    pub fn at(&self, name: &str, marked: &str) -> Value {
        let start = self.buffers[name].find(&marked.replace('|', "")).expect(marked);
        self.at_offset(name, start + marked.find('|').unwrap())
    }

    pub fn all_of(&self, name: &str) -> Value {
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1_000_000, "character": 0}});
        json!({"textDocument": {"uri": self.uri(name)}, "range": range, "context": {"diagnostics": []}})
    }

    /// Hints come only once every check of the present text is done.
    pub fn hints(&mut self, name: &str) -> Value {
        self.ask("textDocument/inlayHint", self.all_of(name))
    }

    pub fn findings(&mut self, name: &str) -> Vec<Value> {
        self.hints(name);
        self.published(name)
    }

    pub fn published(&self, name: &str) -> Vec<Value> {
        self.published.get(&self.uri(name)).and_then(Value::as_array).cloned().unwrap_or_default()
    }

    pub fn rules(&mut self, name: &str) -> Vec<String> {
        self.findings(name).iter().map(|found| found["code"].as_str().unwrap().into()).collect()
    }

    fn edited(&self, text: &str, edits: &[Value]) -> String {
        let span = |edit: &Value| {
            self.offset(text, &edit["range"]["start"])..self.offset(text, &edit["range"]["end"])
        };
        let mut edits: Vec<_> =
            edits.iter().map(|edit| (span(edit), edit["newText"].as_str().unwrap())).collect();
        edits.sort_by_key(|(span, _)| span.start);
        let mut result = text.to_owned();
        for (span, new) in edits.into_iter().rev() {
            result.replace_range(span, new);
        }
        result
    }

    /// Changes a buffer, or else the file itself.
    pub fn apply_to(&mut self, name: &str, edits: &[Value]) {
        let new = self.edited(&self.text(name), edits);
        match self.buffers.get(name) {
            Some(old) => self.splice(name, 0..old.len(), &new),
            None => {
                let mark = if self.sandbox.text(name).starts_with('\u{feff}') { "\u{feff}" } else { "" };
                self.sandbox.write(name, format!("{mark}{new}"));
            }
        }
    }

    pub fn apply(&mut self, edit: &Value) {
        for change in edit["documentChanges"].as_array().unwrap() {
            if change["kind"] == "rename" {
                let [old, new] = ["oldUri", "newUri"].map(|key| self.sandbox.path(&self.name(&change[key])));
                fs::create_dir_all(new.parent().unwrap()).unwrap();
                fs::rename(old, new).unwrap();
            } else {
                self.apply_to(
                    &self.name(&change["textDocument"]["uri"]),
                    change["edits"].as_array().unwrap(),
                );
            }
        }
    }

    /// Saves every file, and checks that the findings of one are then exactly those of `validate`.
    #[track_caller]
    pub fn agrees_with_validate(&mut self, name: &str, options: &str) -> usize {
        let findings = self.findings(name);
        let text = self.buffers[name].clone();
        let described = |found: &Value| {
            let before = &text[..self.offset(&text, &found["range"]["start"])];
            let column =
                before.rsplit('\n').next().unwrap().trim_start_matches('\u{feff}').chars().count() + 1;
            let severity = if found["severity"] == 1 { "error" } else { "warning" };
            json!([before.matches('\n').count() + 1, column, severity, found["code"], found["message"]])
        };
        let served: Vec<_> = findings.iter().map(described).collect();
        self.save_all();
        let mut command = self.sandbox.command(&format!("validate --format json {options}"));
        let report = crate::support::finish(command.arg(name), b"").json();
        let keys = ["line", "column", "severity", "rule", "message"];
        let printed =
            report["diagnostics"].as_array().unwrap().iter().map(|found| json!(keys.map(|key| &found[key])));
        assert_eq!(served, printed.collect::<Vec<_>>(), "{name}:\n{text}");
        served.len()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// The string under a key of each object of a list.
pub fn strings(rows: &Value, key: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap().into()).collect()
}
