//! The harness of the end-to-end tests: a data folder, the command line, a sandbox and the real window.
//!
//! Invariant: a test touches nothing of the machine's own. Its folder, ports, display, session bus and keychain are
//! private, and go when it ends. The two programs must be built first, as `scripts/test` does.
//!
//! ```no_run
//! # async fn example() {
//! let (home, service) = (e2e::Home::new(), e2e::Service::start());
//! service.add_thread(sandbox::NewThread::waiting("Where is my refund?")).unwrap();
//! home.connect("Shop", &service);
//! let window = e2e::Window::open(&home).await;
//! window.wait_for_text("main", "Where is my refund?").await;
//! # }
//! ```

mod assistant;
mod home;
mod paths;
mod service;
mod wait;
mod window;

pub use assistant::Assistant;
pub use home::{Home, Running, english_model};
pub use paths::{program, repository, shared_file};
pub use service::Service;
pub use wait::{PATIENCE, eventually, wait_until};
pub use window::{Desktop, Notification, Window};
