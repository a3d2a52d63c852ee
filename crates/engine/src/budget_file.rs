//! One rate budget per key, shared by every process through a locked file.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    path::Path,
};

use assistloop::{Ledger, Limiter};
use model::{Error, Result};
use parking_lot::Mutex;

pub(crate) struct BudgetFile(Mutex<(File, Ledger)>);

impl BudgetFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        Ok(Self(Mutex::new((file.map_err(|error| Error::file(path, error))?, Ledger::default()))))
    }
}

impl Limiter for BudgetFile {
    /// Where the file fails, as on a full disk, this process goes on counting by itself.
    fn with_ledger(&self, change: &mut dyn FnMut(&mut Ledger)) {
        let (file, ledger) = &mut *self.0.lock();
        if let Ok(shared) = file.lock().and_then(|()| load(file)) {
            *ledger = shared;
        }
        let before = ledger.clone();
        change(ledger);
        let saved = if *ledger == before { Ok(()) } else { save(file, ledger) };
        if let Err(error) = saved.and(file.unlock()) {
            tracing::warn!(%error, "the rate budget is not being shared");
        }
    }
}

fn load(file: &mut File) -> io::Result<Ledger> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}

fn save(file: &mut File, ledger: &Ledger) -> io::Result<()> {
    let bytes = serde_json::to_vec(ledger)?;
    file.rewind()?;
    file.write_all(&bytes)?;
    file.set_len(bytes.len() as u64)
}
