//! Answering a pending action with the result of an app call.

use e2e::{Home, Service, Window};

use super::{orders_app, shop};

/// The Orders app, and the number of an order. The agent repeats a result's email, which only that order holds.
fn shop_with_an_order() -> (Home, Service, u32) {
    let (home, service) = shop();
    let order = service.add_order("jo@example.com", "Rain jacket", "$189.00").unwrap().id;
    (home, service, order)
}

#[test]
fn a_scenario_submits_an_apps_answer_and_fails_on_its_refusal() {
    let (home, service, order) = shop_with_an_order();
    let (url, file) = orders_app(&home, &service);
    home.json(&["apps", "add", "Orders", "--base-url", &url, "--openapi", &file, "--credential-env", "ORDERS_KEY"]);
    let run = |request: &str| {
        let steps = format!(
            "[say: I'd like a demo, expect: {{action: collect_lead}}, submit_from: {{app: Orders, {request}}}, \
             expect: {{contains: write to jo@example.com}}]"
        );
        std::fs::write(home.files().join("lead.yaml"), format!("name: Lead\nsteps: {steps}\n")).unwrap();
        let done =
            home.cli(&["--json", "test", "lead.yaml"]).env("ORDERS_KEY", service.orders_token()).output().unwrap();
        (done.status.success(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
    };

    let (passed, said) = run(&format!("path: orders/{order}"));
    assert!(passed, "{said}");
    for (request, cause) in
        [("path: orders/1".into(), "There is no order 1."), (format!("path: orders/{order}, method: DELETE"), "DELETE")]
    {
        let (passed, said) = run(&request);
        assert!(!passed && said.contains(cause), "{said}");
    }
    assert!(home.json(&["apps", "activity"]).is_empty());
}

#[tokio::test]
async fn the_preview_fills_an_action_from_an_app_and_sends_it_only_when_told() {
    let (home, service, order) = shop_with_an_order();
    let window = Window::open(&home).await;
    super::window::add_orders(&window, &home, &service).await;
    window.click_button("QA").await;
    window.click_button("Start a chat").await;
    window.fill("Message as the visitor", "I'd like a demo").await;
    window.press("Enter").await;

    window.click_button("From an app").await;
    let suggested = "return document.querySelector('dialog input')?.value === 'orders?email={visitor.email}'";
    window.wait_for_js("the suggested path", suggested, &[]).await;
    window.click_button("Call the app").await;
    window.wait_for_text("dialog .problem", "This visitor has given no email.").await;
    window.fill("Path and query", &format!("orders/{order}")).await;
    window.press("Enter").await;
    window
        .wait_for_js(
            "the result",
            "return document.querySelector('.lead textarea')?.value.includes('Rain jacket')",
            &[],
        )
        .await;
    assert_eq!(service.requests_to(sandbox::Endpoint::ActionResult), 0);

    window.click_button("Send details").await;
    window.wait_for_text(".said", "write to jo@example.com").await;
}
