//! Questions grouped by meaning.
