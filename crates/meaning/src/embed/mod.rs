//! Text to vectors.

mod bert;
mod kernels;
mod weights;

use std::{collections::HashMap, fs, path::Path};

use rayon::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};

use self::{
    bert::{Bert, Config},
    weights::Weights,
};
use crate::{
    Error, Result, Vector,
    hub::{CONFIG, TOKENIZER, WEIGHTS},
};

/// Both published models were trained on texts no longer than this.
const MAX_TOKENS: usize = 128;
/// More than fills [`MAX_TOKENS`], so the tokenizer need not read the rest.
const MAX_BYTES: usize = 4096;
/// Enough to keep the matrix products efficient, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 256;

pub struct Embedder {
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Embedder {
    /// Loads a sentence-transformers BERT from its `config.json`, `tokenizer.json` and `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self> {
        let read = |path: &Path| fs::read(path).map_err(|error| Error::unusable(path, error));
        let path = folder.join(CONFIG);
        let config: Config = serde_json::from_slice(&read(&path)?).map_err(|error| Error::unusable(&path, error))?;
        if (config.model_type.as_str(), config.hidden_act.as_str()) != ("bert", "gelu") {
            let cause =
                format!("it is {} with {}, and only bert with gelu is run", config.model_type, config.hidden_act);
            return Err(Error::unusable(&path, cause));
        }
        let path = folder.join(TOKENIZER);
        let max_length = config.max_position_embeddings.clamp(8, MAX_TOKENS);
        let mut tokenizer = Tokenizer::from_bytes(read(&path)?).map_err(|error| Error::unusable(&path, error))?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams { max_length, ..Default::default() }))
            .map_err(|error| Error::unusable(&path, error))?;
        Ok(Self { tokenizer, bert: Bert::load(&config, Weights::open(&folder.join(WEIGHTS))?)? })
    }

    /// A vector for each text, of its first 128 tokens. It uses every core, unless called [`on_one_core`].
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vector>> {
        let tokens = texts.iter().map(|text| self.tokenize(text.as_ref())).collect::<Result<Vec<_>>>()?;
        let mut distinct: Vec<&[u32]> = tokens.iter().map(Vec::as_slice).collect();
        distinct.sort_unstable_by_key(|tokens| (tokens.len(), *tokens));
        distinct.dedup();
        let mut batches: Vec<Vec<&[u32]>> = Vec::new();
        for &sentence in &distinct {
            match batches.last_mut() {
                Some(batch) if (batch.len() + 1) * sentence.len() <= BATCH_TOKENS => batch.push(sentence),
                _ => batches.push(vec![sentence]),
            }
        }
        let encoded = batches.par_iter().map(|batch| self.bert.encode(batch)).collect::<Result<Vec<_>>>()?;
        let vectors: HashMap<_, _> = distinct.into_iter().zip(encoded.iter().flatten()).collect();
        Ok(tokens.iter().map(|tokens| Vector::new(vectors[tokens.as_slice()])).collect())
    }

    fn tokenize(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = self.tokenizer.encode_fast(&text[..text.floor_char_boundary(MAX_BYTES)], true);
        Ok(encoding.map_err(|error| Error::Inference(error.to_string()))?.get_ids().to_vec())
    }
}

/// Runs `work` on one core, however many it would use, and leaves the others to whoever is typing.
pub fn on_one_core<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    Ok(pool.map_err(|error| Error::Inference(error.to_string()))?.install(work))
}
