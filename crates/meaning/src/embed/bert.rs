//! A BERT encoder with mean pooling.
//!
//! Invariant: sentences lie end to end and attend only to themselves, so no work is spent on padding, and a sentence's
//! vector does not depend on its neighbours in the batch.

use candle_core::{Device, Module, Tensor};
use candle_nn::LayerNorm;
use serde::Deserialize;

use super::{
    kernels::{Add, Attention},
    weights::Weights,
};
use crate::Result;

#[derive(Deserialize)]
pub(super) struct Config {
    pub model_type: String,
    pub hidden_act: String,
    pub max_position_embeddings: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f64,
}

pub(super) struct Bert {
    weights: Weights,
    /// With the first token type's embedding added.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
    heads: usize,
}

struct Layer {
    query: Dense,
    key: Dense,
    value: Dense,
    attended: Dense,
    attended_norm: LayerNorm,
    widen: Dense,
    narrow: Dense,
    norm: LayerNorm,
}

struct Dense {
    /// Inputs by outputs.
    weight: Tensor,
    bias: Tensor,
}

impl Bert {
    pub(super) fn load(config: &Config, weights: Weights) -> Result<Self> {
        let pair = |name: &str| -> Result<_> {
            Ok((weights.tensor(&format!("{name}.weight"))?, weights.tensor(&format!("{name}.bias"))?))
        };
        let norm = |name: &str| pair(name).map(|(weight, bias)| LayerNorm::new(weight, bias, config.layer_norm_eps));
        let dense =
            |name: &str| pair(name).and_then(|(weight, bias)| Ok(Dense { weight: weight.t()?.contiguous()?, bias }));
        let layer = |index| {
            let name = |part| format!("encoder.layer.{index}.{part}");
            Ok(Layer {
                query: dense(&name("attention.self.query"))?,
                key: dense(&name("attention.self.key"))?,
                value: dense(&name("attention.self.value"))?,
                attended: dense(&name("attention.output.dense"))?,
                attended_norm: norm(&name("attention.output.LayerNorm"))?,
                widen: dense(&name("intermediate.dense"))?,
                narrow: dense(&name("output.dense"))?,
                norm: norm(&name("output.LayerNorm"))?,
            })
        };
        let first_type = weights.rows("embeddings.token_type_embeddings.weight", &[0])?;
        Ok(Self {
            positions: add(weights.tensor("embeddings.position_embeddings.weight")?, &first_type, Add::Alone)?,
            norm: norm("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            heads: config.num_attention_heads.max(1),
            weights,
        })
    }

    /// A vector for each sentence of tokens.
    pub(super) fn encode(&self, sentences: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let lengths: Vec<_> = sentences.iter().map(|sentence| sentence.len()).collect();
        let attention = Attention { heads: self.heads, lengths: &lengths };
        let places = lengths.iter().flat_map(|&length| (0..).take(length));
        let places = self.positions.index_select(&Tensor::from_iter::<u32>(places, &Device::Cpu)?, 0)?;
        let words = self.weights.rows("embeddings.word_embeddings.weight", &sentences.concat())?;
        let mut states = self.norm.forward(&add(words, &places, Add::Alone)?)?;
        for layer in &self.layers {
            let [query, key, value] =
                [&layer.query, &layer.key, &layer.value].map(|dense| dense.apply(&states, Add::Alone));
            let attended = layer.attended.apply(&query?.apply_op3_no_bwd(&key?, &value?, &attention)?, Add::Alone)?;
            states = layer.attended_norm.forward(&add(attended, &states, Add::Alone)?)?;
            let fed = layer.narrow.apply(&layer.widen.apply(&states, Add::ThenGelu)?, Add::Alone)?;
            states = layer.norm.forward(&add(fed, &states, Add::Alone)?)?;
        }
        let mut end = 0;
        let mean = |&length: &usize| {
            end += length;
            Ok(states.narrow(0, end - length, length)?.mean(0)?.to_vec1()?)
        };
        lengths.iter().map(mean).collect()
    }
}

impl Dense {
    fn apply(&self, input: &Tensor, then: Add) -> candle_core::Result<Tensor> {
        add(input.matmul(&self.weight)?, &self.bias, then)
    }
}

fn add(sum: Tensor, other: &Tensor, how: Add) -> candle_core::Result<Tensor> {
    sum.inplace_op2(other, &how).map(|()| sum)
}
