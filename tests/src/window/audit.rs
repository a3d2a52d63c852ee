//! axe-core on what the window shows.

use fantoccini::wd::TimeoutConfiguration;

use super::Window;
use crate::{PATIENCE, repository};

const FINDINGS: &str = "return axe.run(arguments[0], { resultTypes: ['violations'] }).then(({ violations }) => violations
    .filter(({ impact }) => impact == 'serious' || impact == 'critical')
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(node => `${id}: ${node.html.slice(0, 200)}\\n${node.failureSummary}`)))";

impl Window {
    /// The serious findings inside whatever matches `css`, in both themes. It ends in the light one.
    pub async fn findings(&self, css: &str) -> Vec<String> {
        if self.js("return !window.axe", &[]).await == true {
            let axe = std::fs::read_to_string(repository().join("tests/axe/node_modules/axe-core/axe.min.js"));
            self.js(&axe.expect("axe-core is missing: run `npm ci` in tests/axe"), &[]).await;
            self.client.update_timeouts(TimeoutConfiguration::new(Some(PATIENCE), None, None)).await.unwrap();
        }
        self.wait_for(css).await;
        self.wait_for_count(".skeleton", 0).await;
        let mut findings = Vec::new();
        for theme in ["dark", "light"] {
            self.set_theme(theme).await;
            // Colours are measured as drawn, so nothing may be fading.
            self.wait_for_js("fades to end", "return document.getAnimations().length == 0", &[]).await;
            let found: Vec<String> = serde_json::from_value(self.js(FINDINGS, &[css.into()]).await).unwrap();
            findings.extend(found.into_iter().map(|finding| format!("{theme}: {finding}")));
        }
        findings
    }

    pub async fn assert_accessible(&self, css: &str) {
        let findings = self.findings(css).await;
        assert!(findings.is_empty(), "{}", findings.join("\n\n"));
    }
}
