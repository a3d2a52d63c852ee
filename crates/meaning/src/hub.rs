//! The models that are offered by name, and fetching them from Hugging Face.
//!
//! Invariant: a model's folder holds its weights only once every file is whole, and they are the expected weights.

use std::{
    fs,
    io::Write,
    path::Path,
    time::{Duration, SystemTime},
};

use sha2::{Digest, Sha256};

use crate::{Error, Result};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Published {
    pub name: &'static str,
    /// Of its three files together.
    pub bytes: u64,
    weights_sha256: &'static str,
}

pub const ENGLISH: Published = Published {
    name: "all-MiniLM-L6-v2",
    bytes: 91_335_235,
    weights_sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
};

pub const MULTILINGUAL: Published = Published {
    name: "paraphrase-multilingual-MiniLM-L12-v2",
    bytes: 479_723_763,
    weights_sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
};

/// `HF_ENDPOINT`, or Hugging Face itself.
pub fn endpoint() -> String {
    let chosen = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.trim().is_empty());
    chosen.as_deref().unwrap_or("https://huggingface.co").trim().trim_end_matches('/').to_owned()
}

/// An endpoint as it may be shown: its host, without any password.
pub fn source(endpoint: &str) -> String {
    let host = reqwest::Url::parse(endpoint).ok().and_then(|url| url.host_str().map(String::from));
    host.unwrap_or("HF_ENDPOINT".into())
}

/// `None` unless the folder has all of [`FILES`].
pub fn weights_saved_at(folder: &Path) -> Option<SystemTime> {
    FILES
        .iter()
        .all(|file| folder.join(file).is_file())
        .then(|| folder.join(WEIGHTS).metadata().ok()?.modified().ok())?
}

impl Published {
    /// Fetches the model into `folder`, telling `progress` the bytes so far. Dropping the future leaves no part file.
    pub async fn download(&self, endpoint: &str, folder: &Path, mut progress: impl FnMut(u64)) -> Result<()> {
        let unsaved = |cause| Error::Save { path: folder.into(), cause };
        fs::create_dir_all(folder).map_err(unsaved)?;
        let mut done = 0;
        for file in FILES {
            let url = format!("{endpoint}/sentence-transformers/{}/resolve/main/{file}", self.name);
            let failed = |cause: String| Error::Download { host: source(endpoint), cause: format!("{file}: {cause}") };
            let unreachable = |error: reqwest::Error| failed(root_cause(&error.without_url()));
            let client = reqwest::Client::builder().connect_timeout(PATIENCE).read_timeout(PATIENCE).build();
            let response = client.map_err(unreachable)?.get(&url).send().await;
            let mut response = response.and_then(reqwest::Response::error_for_status).map_err(unreachable)?;
            let (mut part, mut hash) = (tempfile::NamedTempFile::new_in(folder).map_err(unsaved)?, Sha256::new());
            while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
                done += chunk.len() as u64;
                if done > 2 * self.bytes {
                    return Err(failed("it is far larger than the model".into()));
                }
                part.write_all(&chunk).map_err(unsaved)?;
                hash.update(&chunk);
                progress(done.min(self.bytes));
            }
            if file == WEIGHTS && hex::encode(hash.finalize()) != self.weights_sha256 {
                return Err(failed("its checksum is not that of the published weights".into()));
            }
            part.as_file().sync_all().map_err(unsaved)?;
            part.persist(folder.join(file)).map_err(|failure| unsaved(failure.error))?;
        }
        Ok(())
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
