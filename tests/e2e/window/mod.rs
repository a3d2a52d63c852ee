//! The whole job in the real window, and the frame and desktop around the screens.

mod access;
mod alerts;
mod banners;
mod connect;
mod desktop;
mod keys;
mod settings;
mod whole_job;

use e2e::{Home, Service, Window};
use sandbox::{NewThread, Visitor};

/// A window on an empty workspace, "Shop", that has had its first poll.
async fn open_shop() -> (Home, Service, Window) {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Shop", &service);
    let window = Window::open(&home).await;
    window.wait_until_synced().await;
    (home, service, window)
}

fn hand_off(service: &Service, name: &str, text: &str) {
    let visitor = Visitor { name: Some(name.into()), ..Visitor::default() };
    service.add_thread(NewThread { visitor, ..NewThread::waiting(text) }).unwrap();
}

fn wait_for_title(window: &Window, title: &str) {
    e2e::wait_until(&format!("the title {title:?}"), || window.desktop.window_title().as_deref() == Some(title));
}
