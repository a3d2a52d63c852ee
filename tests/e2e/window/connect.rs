//! The first run.

use e2e::{Home, Service, Window};
use sandbox::{NewThread, Scope};

async fn fill_in(window: &Window, base_url: &str, key: &str, agent: &str) {
    window.fill("Base URL", base_url).await;
    window.fill("API key", key).await;
    window.fill("Agent ID", agent).await;
}

#[tokio::test]
async fn a_failed_check_names_its_cause_and_a_good_key_goes_to_the_keychain() {
    let (home, mut service) = (Home::new(), Service::start());
    service.add_thread(NewThread::waiting("Where is my refund?")).unwrap();
    let (url, key, agent) = (service.base_url.clone(), service.api_key(), service.agent().to_string());
    let mut window = Window::open(&home).await;
    window.click_button("Name, history and server").await;

    let write_only = service.mint_key(&[Scope::Create]).unwrap();
    let unknown_agent = "00000000-0000-4000-8000-000000000000";
    for (key, agent, cause) in
        [("wrong", &*agent, "Key"), (&write_only, &agent, "Scope"), (&key, unknown_agent, "Agent")]
    {
        fill_in(&window, &url, key, agent).await;
        window.press("Enter").await;
        window.wait_for_text(".check header", &format!("{cause} problem")).await;
    }
    service.stop();
    fill_in(&window, &url, &key, &agent).await;
    window.click_button("Check again").await;
    window.wait_for_text(".check header", "Network problem").await;

    service.resume();
    window.click_button("Check again").await;
    window.wait_for_text(".check", "1 found").await;
    window.click_button("Connect and open inbox").await;
    window.wait_for_text(".workspace", "Live").await;

    // No key is in the environment, so only the keychain can let the restarted app see this.
    window.kill().await;
    service.add_thread(NewThread::waiting("Anyone there?")).unwrap();
    window.restart().await;
    super::wait_for_title(&window, "(2) Loopdesk");
    let holders = window.desktop.command("grep").args(["-rlF", "--", &key]).arg(home.path()).output().unwrap();
    assert_eq!((holders.status.code(), String::from_utf8_lossy(&holders.stdout)), (Some(1), "".into()));
}

#[tokio::test]
async fn the_sandbox_opens_with_one_click_and_says_that_it_is_one() {
    let home = Home::new();
    let mut window = Window::open(&home).await;
    window.click_button("Open the sandbox").await;
    window.wait_for_text(".workspace", "Sandbox").await;
    window.wait_for(".thread-row").await;

    window.restart().await;
    window.wait_for_text(".workspace", "Sandbox").await;
    window.wait_for(".thread-row").await;
}
