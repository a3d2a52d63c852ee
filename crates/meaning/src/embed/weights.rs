//! A safetensors file, read in parts.
//!
//! The vocabulary's table is half of the English model and four fifths of the multilingual one, and a sentence needs a
//! few rows of it. So it stays on the disk.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo};

use crate::{Error, Result};

const MAX_HEADER_BYTES: u64 = 16 << 20;

pub(super) struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    index: Metadata,
    data_start: u64,
}

impl Weights {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let open = || -> io::Result<Self> {
            let mut file = File::open(path)?;
            let mut length = [0; 8];
            file.read_exact(&mut length)?;
            let length = u64::from_le_bytes(length);
            if length > MAX_HEADER_BYTES {
                return Err(io::Error::other("it is not a safetensors file"));
            }
            let index: Metadata = serde_json::from_reader(io::BufReader::new((&file).take(length)))?;
            let data_start = 8 + length;
            if file.metadata()?.len() < data_start.saturating_add(index.data_len() as u64) {
                return Err(io::Error::other("it is cut short"));
            }
            Ok(Self { path: path.into(), file: file.into(), index, data_start })
        };
        open().map_err(|error| Error::unusable(path, error))
    }

    pub(super) fn tensor(&self, name: &str) -> Result<Tensor> {
        let info = self.info(name)?;
        let (start, end) = info.data_offsets;
        self.read(info, [start], end - start, &info.shape)
    }

    /// These rows of a table.
    pub(super) fn rows(&self, name: &str, rows: &[u32]) -> Result<Tensor> {
        let info = self.info(name)?;
        let (height, width) = match info.shape[..] {
            [height, width] if rows.iter().all(|&row| (row as usize) < height) && height > 0 => (height, width),
            _ => return Err(Error::unusable(&self.path, format!("{name} does not fit the tokenizer"))),
        };
        let (start, end) = info.data_offsets;
        let row_bytes = (end - start) / height;
        self.read(info, rows.iter().map(|&row| start + row as usize * row_bytes), row_bytes, &[rows.len(), width])
    }

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        let info = self.index.info(name).or_else(|| self.index.info(&format!("bert.{name}")));
        info.ok_or_else(|| Error::unusable(&self.path, format!("it has no tensor {name}")))
    }

    fn read(
        &self,
        info: &TensorInfo,
        starts: impl IntoIterator<Item = usize>,
        length: usize,
        shape: &[usize],
    ) -> Result<Tensor> {
        let mut bytes = Vec::new();
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for start in starts {
            let filled = bytes.len();
            bytes.resize(filled + length, 0);
            file.seek(SeekFrom::Start(self.data_start + start as u64))
                .and_then(|_| file.read_exact(&mut bytes[filled..]))
                .map_err(|error| Error::unusable(&self.path, error))?;
        }
        Ok(Tensor::from_raw_buffer(&bytes, info.dtype.try_into()?, shape, &Device::Cpu)?.to_dtype(DType::F32)?)
    }
}
