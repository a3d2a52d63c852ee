//! A sentence's meaning as a direction, kept to a byte for each dimension.

/// Two questions that are at least this alike may well have the same answer.
pub const SIMILAR: f32 = 0.6;

/// Only its direction matters. Rounding to bytes moves a cosine by about a thousandth.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Vector(Box<[u8]>);

impl Vector {
    pub fn new(components: &[f32]) -> Self {
        let largest = components.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Self(components.iter().map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned()).collect())
    }

    pub fn from_bytes(bytes: impl Into<Box<[u8]>>) -> Self {
        Self(bytes.into())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The cosine: 1 for the same meaning, about 0 for unrelated ones.
    pub fn similarity(&self, other: &Self) -> f32 {
        self.similarity_to_bytes(&other.0)
    }

    pub fn similarity_to_bytes(&self, other: &[u8]) -> f32 {
        let lengths = (f64::from(byte_dot(&self.0, &self.0)) * f64::from(byte_dot(other, other))).sqrt();
        (f64::from(byte_dot(&self.0, other)) / lengths.max(1.0)) as f32
    }

    /// Its components at length 1.
    pub(crate) fn unit(&self) -> impl Iterator<Item = f32> {
        let length = (byte_dot(&self.0, &self.0) as f32).sqrt().max(1.0);
        self.0.iter().map(move |byte| f32::from(byte.cast_signed()) / length)
    }
}

/// Summed in lanes, since a single running sum cannot be vectorised.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let lanes = a.iter().zip(b).fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|at| sums[at] + a[at] * b[at]));
    lanes.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += scale * other);
}

fn byte_dot(a: &[u8], b: &[u8]) -> i32 {
    let product = |(a, b): (&u8, &u8)| i32::from(a.cast_signed()).wrapping_mul(i32::from(b.cast_signed()));
    a.iter().zip(b).map(product).fold(0, i32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_the_cosine() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let a: Vec<f32> = (0..384).map(|_| random.f32() - 0.5).collect();
            let share = random.f32();
            let b: Vec<f32> = a.iter().map(|a| 9.0 * (a * share + (random.f32() - 0.5) * (1.0 - share))).collect();
            let exact = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
            assert!((Vector::new(&a).similarity(&Vector::new(&b)) - exact).abs() < 0.002);
        }
    }

    #[test]
    fn a_vector_without_direction_is_like_nothing() {
        assert_eq!(Vector::new(&[0.0; 4]).similarity(&Vector::new(&[1.0; 4])), 0.0);
    }
}
