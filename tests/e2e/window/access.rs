//! axe-core on every screen, in both themes.

use e2e::{Home, Window, repository};
use serde_json::json;

const FINDINGS: &str = "return axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
    .filter(({ impact }) => impact == 'serious' || impact == 'critical')
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(node => `${id}: ${node.html.slice(0, 200)}\\n${node.failureSummary}`)))";

struct Audit {
    window: Window,
    findings: Vec<String>,
}

impl Audit {
    async fn check(&mut self, place: &str) {
        self.window.wait_for_count(".skeleton", 0).await;
        for theme in ["light", "dark"] {
            self.window.set_theme(theme).await;
            // Colours are measured as drawn, so nothing may be fading.
            let still = "return document.getAnimations().every(it => it.effect.getTiming().iterations == Infinity)";
            self.window.wait_for_js("fades to end", still, &[]).await;
            let found: Vec<String> = serde_json::from_value(self.window.js(FINDINGS, &[]).await).unwrap();
            self.findings.extend(found.into_iter().map(|finding| format!("{place}, {theme}: {finding}")));
        }
    }

    /// Checks what each of these buttons shows, so that a page or tab added later is covered too.
    async fn check_each(&mut self, place: &str, buttons: &str) {
        for name in self.window.texts(buttons).await {
            self.window.click_text(buttons, &name).await;
            self.check(&format!("{place} → {name}")).await;
        }
    }

    async fn check_overlay(&mut self, place: &str, keys: &str) {
        self.window.press(keys).await;
        self.window.wait_for("dialog[open]").await;
        self.check(place).await;
        self.window.press("Escape").await;
        self.window.wait_for_count("dialog[open]", 0).await;
    }
}

#[tokio::test]
async fn no_screen_has_a_serious_finding_in_either_theme() {
    let axe = repository().join("tests/axe/node_modules/axe-core/axe.min.js");
    let axe = std::fs::read_to_string(axe).expect("axe-core is missing: run `npm ci` in tests/axe");
    let home = Home::new();
    let mut audit = Audit { window: Window::open(&home).await, findings: Vec::new() };
    audit.window.js(&axe, &[]).await;
    audit
        .window
        .client
        .update_timeouts(fantoccini::wd::TimeoutConfiguration::new(Some(e2e::PATIENCE), None, None))
        .await
        .unwrap();

    audit.window.js("document.body.append(window.planted = new Image(9, 9))", &[]).await;
    audit.check("A planted fault").await;
    assert!(audit.findings.drain(..).any(|finding| finding.contains("image-alt")), "axe-core finds nothing");
    audit.window.js("planted.remove()", &[]).await;

    audit.window.click_button("Name, history and server").await;
    audit.check("First run").await;
    audit.window.click_button("Open the sandbox").await;
    audit.window.click(".thread-row").await;
    audit.window.wait_for(".msg").await;
    audit.check_each("Inbox", ".dock .tabs button").await;
    audit.check_overlay("Palette", "Mod+k").await;
    audit.check_overlay("Keys", "?").await;
    audit.window.click(".workspace").await;
    audit.check("Workspace menu").await;
    audit.window.press("Escape").await;

    audit.window.call("SyncAll", json!({ "full": false })).await;
    for screen in ["Review", "Reports", "QA", "Apps"] {
        audit.window.click_text(".rail-link", screen).await;
        audit.check(screen).await;
        audit.check_each(screen, "main .head > .tabs button").await;
    }
    audit.window.click_text(".rail-link", "Settings").await;
    audit.window.wait_for(".settings-pages").await;
    audit.check_each("Settings", ".settings-pages .view").await;

    assert!(audit.findings.is_empty(), "{}", audit.findings.join("\n\n"));
}
