//! axe-core on every screen and dialog, in both themes. A dialog that needs a scene is checked in its own test.

use e2e::{Home, Window};
use serde_json::json;

const DIALOG: &str = "dialog[open]";

struct Audit {
    window: Window,
    findings: Vec<String>,
}

impl Audit {
    async fn of(home: &Home) -> Self {
        Self { window: Window::open(home).await, findings: Vec::new() }
    }

    async fn check(&mut self, place: &str, css: &str) {
        self.findings.extend(self.window.findings(css).await.into_iter().map(|finding| format!("{place}, {finding}")));
    }

    /// Checks what each of these buttons shows, so that a page or tab added later is covered too.
    async fn check_each(&mut self, place: &str, buttons: &str) {
        for name in self.window.texts(buttons).await {
            self.window.click_text(buttons, &name).await;
            self.check(&format!("{place} → {name}"), "html").await;
        }
    }

    async fn check_dialog(&mut self, place: &str) {
        self.window.wait_for("dialog[open]:not(.palette)").await;
        self.check(place, DIALOG).await;
        self.window.press("Escape").await;
        self.window.wait_for_count(DIALOG, 0).await;
    }

    async fn open_sandbox(&self) {
        self.window.click_button("Open the sandbox").await;
        self.window.click(".thread-row").await;
        self.window.wait_for(".msg").await;
    }

    fn finish(self) {
        assert!(self.findings.is_empty(), "{}", self.findings.join("\n\n"));
    }
}

#[tokio::test]
async fn no_screen_has_a_serious_finding_in_either_theme() {
    let home = Home::new();
    let mut audit = Audit::of(&home).await;
    audit.window.js("document.body.append(window.planted = new Image(9, 9))", &[]).await;
    let planted = audit.window.findings("html").await;
    assert!(planted.iter().any(|finding| finding.contains("image-alt")), "axe-core finds nothing");
    audit.window.js("planted.remove()", &[]).await;

    audit.window.click_button("Name, history and server").await;
    audit.check("First run", "html").await;
    audit.open_sandbox().await;
    audit.check_each("Inbox", ".dock .tabs button").await;
    audit.window.click(".workspace").await;
    audit.check("Workspace menu", ".menu").await;
    audit.window.press("Escape").await;

    audit.window.call("SyncAll", json!({ "full": false })).await;
    for screen in ["Review", "Reports", "QA", "Apps"] {
        audit.window.click_text(".rail-link", screen).await;
        audit.check(screen, "html").await;
        audit.check_each(screen, "main .head > .tabs button").await;
    }
    audit.window.click_text(".rail-link", "Settings").await;
    audit.window.wait_for(".settings-pages").await;
    audit.check_each("Settings", ".settings-pages .view").await;
    audit.finish();
}

#[tokio::test]
async fn no_dialog_has_a_serious_finding_in_either_theme() {
    let home = Home::new();
    let mut audit = Audit::of(&home).await;
    audit.open_sandbox().await;
    audit.window.press("Mod+k").await;
    audit.check("Palette", ".palette").await;
    audit.window.press("Escape").await;

    let commands: [(&str, &[&str]); 5] = [
        (
            "Inbox",
            &["List the keys", "Snooze Conversation", "Tag", "Delete Conversation", "Save a view", "Save the draft"],
        ),
        ("Review", &["New sample", "Export these", "Import conversations", "Edit scorecards", "Prepare for offline"]),
        ("Reports", &["Export this report"]),
        ("QA", &["Run history"]),
        ("Apps", &["Add an app", "Connect an MCP server"]),
    ];
    for (screen, commands) in commands {
        audit.window.click_text(".rail-link", screen).await;
        for command in commands {
            audit.window.run_command(command).await;
            audit.check_dialog(command).await;
        }
    }
    for buttons in
        [["Reports", "Dates", "Other dates"], ["Settings", "Replies", "Edit signature"], ["QA", "Visitor…", "Verified"]]
    {
        for button in buttons {
            audit.window.click_button(button).await;
        }
        audit.check_dialog(buttons[2]).await;
    }
    audit.finish();
}
