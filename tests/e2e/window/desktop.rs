//! The app among other programs: the tray, one instance, its size, and what the page may reach.

use e2e::{Window, program, wait_until};
use serde_json::json;
use zbus::blocking::{Connection, connection::Builder};

use super::{hand_off, open_shop, wait_for_title};

/// As much of a panel as an app can see: it owns the tray's name on the bus.
fn start_tray(window: &Window) -> Connection {
    let tray = Builder::address(&*window.desktop.bus_address()).unwrap().name("org.kde.StatusNotifierWatcher").unwrap();
    tray.serve_at("/StatusNotifierWatcher", Watcher).unwrap().build().unwrap()
}

struct Watcher;

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Watcher {
    fn register_status_notifier_item(&self, _service: &str) {}
}

#[tokio::test]
async fn closed_into_the_tray_it_keeps_watching_and_says_so_once() {
    let (home, service, window) = open_shop().await;
    let _tray = start_tray(&window);
    let close = || {
        window.desktop.close_window();
        wait_until("the window to hide", || window.desktop.window_title().is_none());
    };
    close();
    assert_eq!(window.desktop.wait_for_notifications(1)[0].title, "Loopdesk is still watching");

    let second = window.desktop.command(program("loopdesk-app")).env("LOOPDESK_HOME", home.path()).status().unwrap();
    assert!(second.success());
    wait_for_title(&window, "Loopdesk");

    close();
    window.desktop.run("dunstctl", &["close-all"]);
    hand_off(&service, "Ada", "Is anyone there?");
    assert_eq!(window.desktop.wait_for_notifications(2)[1].body, "Ada: Is anyone there?");
    window.desktop.click_notification();
    wait_for_title(&window, "(1) Loopdesk");
    window.wait_for_text(".msg.visitor", "Is anyone there?").await;
}

#[tokio::test]
async fn without_a_tray_closing_quits_and_the_size_is_remembered() {
    let (_home, _service, mut window) = open_shop().await;
    window.resize(1100, 700).await;
    window.desktop.close_window();
    wait_until("the app to quit", || !window.is_running());

    window.restart().await;
    window.wait_for_js("the old size", "return innerWidth == 1100 && innerHeight == 700", &[]).await;
}

#[tokio::test]
async fn the_page_stays_put_and_only_web_and_mail_links_leave_it() {
    let (home, service, window) = open_shop().await;
    let (file, other) = (format!("file://{}", home.files().display()), service.base_url.replace("http:", "ftp:"));
    let refusal = "return window.__TAURI__.core.invoke(arguments[0], arguments[1]).then(() => 'done', String)";
    for command in ["plugin:window|title", "plugin:autostart|is_enabled", "plugin:notification|is_permission_granted"] {
        let refused = window.js(refusal, &[command.into(), json!({})]).await;
        assert!(refused.as_str().unwrap().contains("not allowed"), "{command}: {refused}");
    }
    let fetched = window
        .js("return fetch(arguments[0], { mode: 'no-cors' }).then(() => true, () => false)", &[json!(service.base_url)])
        .await;
    assert_eq!(fetched, false);

    let add = "document.querySelector('.status').append(
        Object.assign(document.createElement('a'), { href: arguments[0], target: arguments[1], text: 'Link' }))";
    let links = [format!("{}/same", service.base_url), format!("{}/new", service.base_url)];
    for (link, target) in [(&file, ""), (&other, ""), (&other, "_blank"), (&links[0], ""), (&links[1], "_blank")] {
        window.js(add, &[json!(link), target.into()]).await;
        window.click(".status a:last-child").await;
    }
    wait_until("two links", || window.desktop.opened_links().len() >= 2);
    let mut opened = window.desktop.opened_links();
    opened.sort_by(|a, b| b.cmp(a));
    assert_eq!(opened, links);
    window.wait_for_count(".status a", 5).await;
}
