use e2e::{Home, Service, Window};

use super::{Desk, assert_inert, texts, thread_of};

/// No script has run, no element or link was made, and nothing is wider than its place.
pub async fn assert_unharmed(window: &Window, what: &str) {
    let body = "const scrolls = it => it.scrollWidth > it.clientWidth + 1 && /auto|scroll/.test(getComputedStyle(it).overflowX);
        const planted = document.querySelectorAll('pwn-ed, body img[src=x], img[src*=pwned], [href^=javascript]');
        const wide = [...document.querySelectorAll('body *:not(pre, textarea)')].filter(scrolls);
        if (document.documentElement.scrollWidth > innerWidth) wide.push(document.documentElement);
        return [...planted, ...wide].map(it => it.cloneNode().outerHTML).concat('pwned' in window ? ['a script ran'] : [])";
    let harm = window.js(body, &[]).await;
    if harm != serde_json::json!([]) {
        panic!("{what}: {harm}\nscreenshot: {}", window.desktop.screenshot("hostile").display());
    }
}

#[tokio::test]
async fn every_screen_shows_a_visitors_text_as_text_and_keeps_its_shape() {
    let desk = Desk::new();
    let window = Window::open(&desk.home).await;
    let marks = ["<pwn-ed", "=1+1", "gnp.exe", "WWWW"];

    window.click_button("Inbox").await;
    for mark in marks {
        window.click_text(".thread-row", mark).await;
        window.wait_for_text(".msg.visitor", mark).await;
        assert_unharmed(&window, &format!("the inbox, on {mark}")).await;
    }

    window.click_button("Review").await;
    for (mark, (id, _)) in marks.into_iter().zip(&desk.threads) {
        window.fill("Search conversations", &format!("id:{id} refund")).await;
        window.wait_for_text(".reader .msg", mark).await;
        window.wait_for_text(".reader .note", mark).await;
        assert_unharmed(&window, &format!("review, on {mark}")).await;
    }

    window.click_button("Reports").await;
    window.wait_for_text("main", "<pwn-ed").await;
    assert_unharmed(&window, "reports").await;
}

#[tokio::test]
async fn a_notification_is_one_short_line_without_markup() {
    let (home, service) = (Home::new(), Service::start());
    home.connect("Shop", &service);
    let window = Window::open(&home).await;
    window.wait_until_synced().await;
    for (earlier, text) in texts().iter().enumerate() {
        let mut thread = thread_of(text);
        thread.messages.truncate(1);
        service.add_thread(thread).unwrap();
        let body = window.desktop.wait_for_notifications(earlier + 1).remove(earlier).body;
        assert_inert(&body, "a notification");
        assert!(!body.contains(['<', '\n']) && body.len() < 1_000, "{body}");
        assert!(body.to_lowercase().matches("refund").count() == 2, "the name or the message is missing: {body}");
    }
    window.wait_for_text(".toast", "WWWW").await;
    assert_unharmed(&window, "the toasts").await;
}
