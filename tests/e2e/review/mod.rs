//! Search, review, reports, export and import.

mod command_line;
mod window;

use e2e::{Home, Service};
use sandbox::{NewThread, Role, Status};

/// A synced workspace: six threads about a refund, two of them handed to a human, and one about a parcel.
fn shop() -> (Home, Service) {
    let (home, service) = (Home::new(), Service::start());
    let refund = |order: u32| {
        let thread =
            NewThread::asking(&format!("Olá, is order {order} refunded?")).with(Role::Assistant, "I cannot tell.");
        let thread = if order < 3 { thread.with(Role::Human, "It went out today.") } else { thread };
        NewThread { status: Status::Closed, ..thread }
    };
    service.add_threads((1..=6).map(refund).chain([NewThread::asking("Where is my parcel?")])).unwrap();
    home.connect("Shop", &service);
    home.json(&["sync"]);
    (home, service)
}
