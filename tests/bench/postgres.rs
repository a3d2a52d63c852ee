//! A private PostgreSQL with messages under a trigram index, which is how Chatwoot searches.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::{
    corpus::{messages, text},
    figures::time,
};

/// Room to build indexes in memory and to keep the whole table cached. It listens on no port.
const SETTINGS: &str = "-c listen_addresses= -c shared_buffers=1GB -c maintenance_work_mem=1GB -c max_wal_size=8GB";
const TABLES: &str = "CREATE EXTENSION pg_trgm;
    CREATE TABLE conversations (id uuid, origin text, status text, created_at timestamptz);
    CREATE TABLE messages (id uuid, conversation uuid, role text, created_at timestamptz, content text)";
const LOAD: [&str; 3] = [
    "\\copy conversations FROM 'conversations.csv' CSV",
    "\\copy messages FROM 'messages.csv' CSV",
    "ALTER TABLE conversations ADD PRIMARY KEY (id); CREATE INDEX ON messages (conversation);
     CREATE INDEX ON messages (created_at); CREATE INDEX ON messages USING gin (content gin_trgm_ops)",
];

pub struct Postgres {
    folder: TempDir,
    programs: PathBuf,
    /// Milliseconds to copy and index rows that were already parsed into CSV.
    pub load_time: f64,
}

impl Postgres {
    pub fn load(threads: &[Value]) -> Self {
        let versions = fs::read_dir("/usr/lib/postgresql").expect("PostgreSQL is installed");
        let programs = versions.map(|entry| entry.unwrap().path().join("bin")).max().unwrap();
        let mut server = Self { folder: tempfile::tempdir().unwrap(), programs, load_time: 0.0 };
        let folder = server.folder.path();
        fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
        write_rows(folder, threads);
        time(server.as_owner("initdb").args([
            "data",
            "--username=bench",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
        ]));
        let options =
            format!("{SETTINGS} -c unix_socket_directories={} -c unix_socket_permissions=0700", folder.display());
        time(server.as_owner("pg_ctl").args(["start", "--wait", "--pgdata=data", "--log=log", "-o", &options]));
        time(&mut server.sql(TABLES));
        let load_time = LOAD.iter().map(|step| time(&mut server.sql(step))).sum();
        time(&mut server.sql("VACUUM ANALYZE"));
        time(&mut server.sql("CHECKPOINT"));
        server.load_time = load_time;
        server
    }

    /// The client itself, without Debian's wrapper script.
    pub fn sql(&self, sql: &str) -> Command {
        let mut command = Command::new(self.programs.join("psql"));
        command
            .args(["-XAt", "--username=bench", "--dbname=postgres", "--host"])
            .arg(self.folder.path())
            .args(["-c", sql]);
        command.current_dir(self.folder.path());
        command
    }

    /// The server refuses to run as root.
    fn as_owner(&self, program: &str) -> Command {
        let root = self.folder.path().metadata().unwrap().uid() == 0;
        let mut command = Command::new(if root { "runuser" } else { "env" });
        command.args(if root { &["-u", "postgres", "--"][..] } else { &[] }).arg(self.programs.join(program));
        command.current_dir(self.folder.path());
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        _ = self.as_owner("pg_ctl").args(["stop", "--pgdata=data", "--mode=immediate"]).output();
    }
}

fn write_rows(folder: &Path, threads: &[Value]) {
    let [mut conversations, mut rows] = ["conversations.csv", "messages.csv"]
        .map(|name| csv::Writer::from_writer(BufWriter::new(File::create(folder.join(name)).unwrap())));
    for thread in threads {
        conversations.write_record(["id", "origin", "status", "created_at"].map(|name| text(&thread[name]))).unwrap();
        for message in messages(thread) {
            rows.write_record(
                [&message["id"], &thread["id"], &message["role"], &message["created_at"], &message["content"]]
                    .map(text),
            )
            .unwrap();
        }
    }
    [conversations, rows].into_iter().for_each(|writer| writer.into_inner().unwrap().flush().unwrap());
}
