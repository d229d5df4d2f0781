//! The messages, the loop, and the work that goes on behind it.
//!
//! One thread owns the state and writes every message. Other threads work on snapshots, and send it events.

mod capabilities;
mod checking;
mod event;
mod requests;
mod session;
mod transport;
mod users;
mod watching;
mod worker;

use std::sync::{Arc, mpsc};
use std::{env, io, thread};

use gen_lsp_types::{InitializeRequest, Request as _};
use lsp_server::{ErrorCode, Message};

use self::event::Event;
use self::session::{Ending, Session};
use super::workspace::{Client, Options, Workspace};
use crate::project::problem::{Problem, Status};

/// Serves on standard input and output, until the editor says to exit or goes away.
pub(crate) fn serve(options: Options) -> Result<(), Problem> {
    let (sender, events) = mpsc::channel();
    let from_editor = sender.clone();
    thread::spawn(move || transport::read_all(io::stdin().lock(), &from_editor));
    let ending = match await_initialize(&events) {
        Some(client) => {
            // Options and messages have the paths that a command would have, if it were run there.
            if let Some(root) = &client.root {
                let _ = env::set_current_dir(root);
            }
            Session::new(Workspace::new(client, Arc::new(options)), sender).run(&events)
        }
        None => Ending::Abrupt,
    };
    match ending {
        Ending::Orderly => Ok(()),
        Ending::Abrupt => Err(Problem {
            status: Status::Findings,
            message: "the editor left without shutting the server down".into(),
        }),
    }
}

fn await_initialize(events: &mpsc::Receiver<Event>) -> Option<Client> {
    loop {
        match events.recv().ok()? {
            Event::Message(Message::Request(request))
                if request.method == InitializeRequest::METHOD.as_str() =>
            {
                let client = Client::of(&request.params);
                transport::answer(request.id, capabilities::of_server(&client));
                return Some(client);
            }
            Event::Message(Message::Request(request)) => {
                transport::refuse(request.id, ErrorCode::ServerNotInitialized, "send `initialize` first");
            }
            Event::Malformed(fault) => transport::refuse_malformed(fault),
            Event::Exit => return None,
            _ => {}
        }
    }
}
