//! The clipboard has a thread of its own, since on Linux a read waits for the program that owns the text.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use bevy::prelude::Resource;

use crate::game::platform::shared::Shared;

#[derive(Resource, Default)]
pub struct Clipboard {
    /// The thread starts when the clipboard is first used.
    requests: Option<Sender<Request>>,
    answer: Shared<Option<String>>,
}

enum Request {
    Write(String),
    Read,
}

impl Clipboard {
    pub fn write(&mut self, text: String) {
        self.send(Request::Write(text));
    }

    pub fn ask(&mut self) {
        self.send(Request::Read);
    }

    /// It is empty if the clipboard holds no text.
    pub fn take_answer(&mut self) -> Option<String> {
        self.answer.lock().take()
    }

    fn send(&mut self, request: Request) {
        let requests = self.requests.get_or_insert_with(|| {
            let (sender, requests) = mpsc::channel();
            let answer = self.answer.clone();
            _ = thread::Builder::new().name("Clipboard".into()).spawn(move || serve(requests, &answer));
            sender
        });
        _ = requests.send(request);
    }
}

/// On Linux the text is offered to other programs only while `system` lives.
fn serve(requests: Receiver<Request>, answer: &Shared<Option<String>>) {
    let mut system = arboard::Clipboard::new().ok();
    let mut last_written = String::new();
    for request in requests {
        match request {
            Request::Write(text) => {
                if let Some(system) = &mut system {
                    _ = system.set_text(text.as_str());
                }
                last_written = text;
            }
            Request::Read => {
                let text = match system.as_mut().map(arboard::Clipboard::get_text) {
                    Some(Ok(text)) => text,
                    Some(Err(arboard::Error::ContentNotAvailable)) => String::new(),
                    Some(Err(_)) | None => last_written.clone(),
                };
                *answer.lock() = Some(text);
            }
        }
    }
}
