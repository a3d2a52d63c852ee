//! Waiting for a condition. No test sleeps for a fixed time, or depends on how fast the machine is.

use std::time::{Duration, Instant};

/// How long anything may take before its test fails.
pub const PATIENCE: Duration = Duration::from_secs(90);
const PAUSE: Duration = Duration::from_millis(50);

/// Blocks until `check` holds. `what` completes "gave up waiting for…".
#[track_caller]
pub fn wait_until(what: &str, mut check: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !check() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(PAUSE);
    }
}

/// Waits until `check` gives a value.
pub async fn eventually<T>(what: &str, check: impl AsyncFnMut() -> Option<T>) -> T {
    poll(check).await.unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

pub(crate) async fn poll<T>(mut check: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match check().await {
            None if Instant::now() < deadline => tokio::time::sleep(PAUSE).await,
            outcome => return outcome,
        }
    }
}
