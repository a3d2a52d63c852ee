//! Notifications and toasts.

use e2e::{Notification, Service};
use jiff::{Timestamp, tz::TimeZone};
use serde_json::{Value, json};

use super::{hand_off, open_shop, wait_for_title};

#[tokio::test]
async fn markup_from_a_visitor_stays_text_and_a_click_opens_their_thread() {
    let (_home, service, window) = open_shop().await;
    window.click_button("Settings").await;
    hand_off(&service, "<i>Eve</i>", "<b>Help</b> & <img src=x>");

    let body = "&lt;i&gt;Eve&lt;/i&gt;: &lt;b&gt;Help&lt;/b&gt; &amp; &lt;img src=x&gt;".into();
    assert_eq!(window.desktop.wait_for_notifications(1), [Notification { title: "New handoff".into(), body }]);
    window.wait_for_text("[aria-live] .toast", "<i>Eve</i>: <b>Help</b> & <img src=x>").await;

    window.desktop.click_notification();
    window.wait_for_text(".msg.visitor", "Help").await;
}

#[tokio::test]
async fn a_workspace_that_is_not_on_screen_alerts_and_its_toast_leads_there() {
    let (_home, _shop, window) = open_shop().await;
    let outlet = Service::start();
    let connection = json!({ "base_url": outlet.base_url, "agent": outlet.agent(), "key": outlet.api_key() });
    window.call("Connect", json!({ "name": "Outlet", "connection": connection })).await;
    window.wait_until_synced().await;
    window.wait_for(".workspace[aria-label*=Shop]").await;

    hand_off(&outlet, "Ada", "Is this in stock?");
    assert_eq!(window.desktop.wait_for_notifications(1)[0].title, "New handoff · Outlet");
    wait_for_title(&window, "(1) Loopdesk");
    window.wait_for_text(".toast", "Outlet").await;
    window.press("o").await;
    window.wait_for(".workspace[aria-label*=Outlet]").await;
    window.wait_for_text(".msg.visitor", "Is this in stock?").await;
}

#[tokio::test]
async fn quiet_hours_hold_notifications_back_and_a_switch_keeps_text_out_of_them() {
    let (_home, service, window) = open_shop().await;
    let hour = TimeZone::UTC.to_datetime(Timestamp::now()).hour();
    let quiet = json!({ "from": format!("{hour:02}:00"), "until": format!("{:02}:00", (hour + 2) % 24) });
    window.set_preference("quiet_hours", quiet).await;
    hand_off(&service, "Ada", "In the night");
    window.wait_for_text(".toast", "In the night").await;
    wait_for_title(&window, "(1) Loopdesk");

    window.set_preference("quiet_hours", Value::Null).await;
    window.set_preference("show_text", false.into()).await;
    hand_off(&service, "Grace", "My card number is 4111");
    let bare = Notification { title: "New handoff".into(), body: "Open Loopdesk to read it.".into() };
    assert_eq!(window.desktop.wait_for_notifications(1), [bare]);
}

#[tokio::test]
async fn a_refused_key_is_told_to_someone_who_is_not_looking() {
    let (_home, service, window) = open_shop().await;
    service.revoke_key(&service.api_key()).unwrap();
    assert_eq!(window.desktop.wait_for_notifications(1)[0].title, "Handoffs are not being watched · Shop");
}
