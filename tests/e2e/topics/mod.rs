//! Topics, similar threads and `means:`.
