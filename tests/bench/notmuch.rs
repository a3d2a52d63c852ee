//! The same threads as mail, indexed by notmuch.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::{
    corpus::{messages, text},
    figures::time,
};

pub struct Notmuch {
    folder: TempDir,
    pub index_time: f64,
}

impl Notmuch {
    pub fn index(threads: &[Value]) -> Self {
        let mut notmuch = Self { folder: tempfile::tempdir().unwrap(), index_time: 0.0 };
        let mail = notmuch.folder.path().join("mail");
        fs::create_dir(&mail).unwrap();
        fs::write(notmuch.folder.path().join("config"), format!("[database]\npath={}\n", mail.display())).unwrap();
        for thread in threads {
            let (origin, first) = (text(&thread["origin"]), text(&messages(thread)[0]["id"]));
            for message in messages(thread) {
                let [id, role, content] = ["id", "role", "content"].map(|name| text(&message[name]));
                let date = text(&message["created_at"])
                    .parse::<jiff::Timestamp>()
                    .unwrap()
                    .strftime("%a, %d %b %Y %H:%M:%S +0000");
                let headers = format!(
                    "From: {role}@example.com\nTo: {origin}@example.com\nDate: {date}\nMessage-ID: <{id}@example.com>"
                );
                let letter = format!(
                    "{headers}\nReferences: <{first}@example.com>\nContent-Type: text/plain; charset=utf-8\n\n{content}\n"
                );
                fs::write(mail.join(id), letter).unwrap();
            }
        }
        notmuch.index_time = time(&mut notmuch.command(&["new", "--quiet"]));
        notmuch
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("notmuch");
        command.args(arguments).env("NOTMUCH_CONFIG", self.folder.path().join("config")).env("XAPIAN_CJK_NGRAM", "1");
        command
    }
}
