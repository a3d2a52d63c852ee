//! Two steps of the encoder, each in one pass. As chains of tensor operations they cost as much as all the rest.
//!
//! Invariant: their inputs are fresh products, so whole, contiguous and in `f32`.

use candle_core::{CpuStorage, CustomOp3, InplaceOp2, Layout, Result, Shape};

use crate::vector::{add_scaled, dot};

/// Self-attention over queries, keys and values, within each of the sentences that lie end to end in them.
pub(super) struct Attention<'a> {
    pub heads: usize,
    pub lengths: &'a [usize],
}

impl CustomOp3 for Attention<'_> {
    fn name(&self) -> &'static str {
        "attention"
    }

    fn cpu_fwd(
        &self,
        queries: &CpuStorage,
        layout: &Layout,
        keys: &CpuStorage,
        _: &Layout,
        values: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (queries, keys, values) = (queries.as_slice::<f32>()?, keys.as_slice::<f32>()?, values.as_slice::<f32>()?);
        if keys.len() != queries.len() || values.len() != queries.len() {
            candle_core::bail!("the queries, keys and values differ in width");
        }
        let width = layout.shape().dims2()?.1;
        let head_width = width / self.heads;
        let scale = (head_width as f32).sqrt().recip();
        let (mut mixed, mut weights, mut end) = (vec![0.0; queries.len()], Vec::new(), 0);
        for length in self.lengths {
            let sentence = end..end + length;
            end = sentence.end;
            for (head, token) in (0..self.heads).flat_map(|head| sentence.clone().map(move |token| (head, token))) {
                let part = |token: usize| token * width + head * head_width..token * width + (head + 1) * head_width;
                weights.clear();
                weights.extend(sentence.clone().map(|other| scale * dot(&queries[part(token)], &keys[part(other)])));
                let largest = weights.iter().copied().fold(f32::MIN, f32::max);
                weights.iter_mut().for_each(|weight| *weight = (*weight - largest).exp());
                let total: f32 = weights.iter().sum();
                for (other, weight) in sentence.clone().zip(&weights) {
                    add_scaled(&mut mixed[part(token)], weight / total, &values[part(other)]);
                }
            }
        }
        Ok((CpuStorage::F32(mixed), layout.shape().clone()))
    }
}

/// Adds a bias to each row, or a tensor of the same shape. Candle's own `+` hands a large tensor to a pool that spins on
/// every core, which work in the background must not do.
pub(super) enum Add {
    Alone,
    ThenGelu,
}

impl InplaceOp2 for Add {
    fn name(&self) -> &'static str {
        "add"
    }

    fn cpu_fwd(&self, rows: &mut CpuStorage, layout: &Layout, bias: &CpuStorage, _: &Layout) -> Result<()> {
        let (rows, bias) = match (rows, bias) {
            (CpuStorage::F32(rows), CpuStorage::F32(bias))
                if [layout.dims().last(), Some(&rows.len())].contains(&Some(&bias.len().max(1))) =>
            {
                (rows, bias)
            }
            _ => candle_core::bail!("two tensors that are added differ in shape"),
        };
        for row in rows.chunks_exact_mut(bias.len()) {
            let pairs = row.iter_mut().zip(bias);
            match self {
                Self::Alone => pairs.for_each(|(value, bias)| *value += bias),
                Self::ThenGelu => pairs.for_each(|(value, bias)| *value = gelu(*value + bias)),
            }
        }
        Ok(())
    }
}

/// With erf by Abramowitz and Stegun's 7.1.28, which has no branch and so is vectorised.
fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    let z = (x.abs() * std::f32::consts::FRAC_1_SQRT_2).min(5.0);
    let base = TERMS.iter().fold(0.0, |sum, term| sum * z + term);
    let erf = 1.0 - 1.0 / (0..4).fold(base, |power: f32, _| power * power);
    0.5 * (x + x.abs() * erf)
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Tensor};

    use super::*;

    #[test]
    fn gelu_agrees_with_candles() {
        let inputs: Vec<f32> = (-2000..2000).map(|step| step as f32 / 100.0).collect();
        let exact = Tensor::new(&inputs[..], &Device::Cpu).unwrap().gelu_erf().unwrap().to_vec1::<f32>().unwrap();
        for (x, exact) in inputs.into_iter().zip(exact) {
            assert!((gelu(x) - exact).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn attention_agrees_with_candles_sentence_by_sentence() -> Result<()> {
        let mut random = fastrand::Rng::with_seed(2);
        let [query, key, value] = [(); 3].map(|()| {
            Tensor::from_vec((0..8 * 36).map(|_| random.f32() * 4.0 - 2.0).collect(), (8, 36), &Device::Cpu).unwrap()
        });
        let together = query.apply_op3_no_bwd(&key, &value, &Attention { heads: 3, lengths: &[3, 5] })?;
        for (start, length) in [(0, 3), (3, 5)] {
            let by_head =
                |all: &Tensor| all.narrow(0, start, length)?.reshape((length, 3, 12))?.transpose(0, 1)?.contiguous();
            let scores = (by_head(&query)?.matmul(&by_head(&key)?.t()?)? / 12f64.sqrt())?;
            let alone = candle_nn::ops::softmax_last_dim(&scores)?.matmul(&by_head(&value)?)?;
            assert!((alone - by_head(&together)?)?.abs()?.max_all()?.to_scalar::<f32>()? < 1e-5);
        }
        Ok(())
    }
}
