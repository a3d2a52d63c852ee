//! Fifty scenarios of three turns, beside Botium, against an agent that answers after 0.3 s.

use std::{fs, process::Command};

use e2e::{Home, Service, repository};
use sandbox::{Endpoint, Options, Settings, Tally};

use crate::figures::{Samples, header, row, span, time};

const SCENARIOS: usize = 50;
/// What the visitor says, and what the answer must hold.
const TURNS: [(&str, &str); 3] = [("ping", "pong"), ("What is your return policy?", "30 days"), ("thanks", "welcome")];
const REPLY_DELAY_MS: u32 = 300;

/// A folder of the scenarios, and the agent that they talk to.
fn prepare(limits: bool) -> (Home, Service) {
    let settings = Settings { limits, reply_delay_ms: REPLY_DELAY_MS, ..Settings::default() };
    let (home, service) = (Home::new(), Service::with(Options { settings, ..Options::default() }));
    let steps = TURNS.map(|(said, heard)| format!("  - say: {said}\n  - expect: {{ contains: {heard} }}\n")).concat();
    for number in 0..SCENARIOS {
        fs::write(home.files().join(format!("{number}.yaml")), format!("name: Visit {number}\nsteps:\n{steps}"))
            .unwrap();
    }
    (home, service)
}

fn aimed_at(service: &Service, mut command: Command) -> Command {
    let variables = [
        ("AGENT", service.agent().to_string()),
        ("API_KEY", service.api_key()),
        ("BASE_URL", service.base_url.clone()),
    ];
    command.envs(variables.map(|(name, value)| (format!("LOOPDESK_{name}"), value)));
    command
}

fn requests(service: &Service, counts: impl Fn(&Tally) -> bool) -> u64 {
    service.tallies().into_iter().filter(counts).map(|tally| tally.count).sum()
}

pub fn beside_botium() {
    let (home, service) = prepare(false);
    let mut botium = Command::new("node");
    botium
        .arg(repository().join("tests/bench/botium.js"))
        .args([SCENARIOS.to_string(), serde_json::json!(TURNS).to_string()]);
    botium.env("BOTIUM_ANALYTICS", "false").current_dir(home.files());

    header(&["Runner", "Whole command", "Above the agent's own time", "Requests"]);
    for (name, command) in [("Loopdesk", home.command(&["test", "."])), ("botium-core 1.15.13", botium)] {
        let mut command = aimed_at(&service, command);
        service.reset_tallies();
        let took = Samples::of(5, || time(&mut command)).median();
        let requests = requests(&service, |_| true) / 5;
        row(name, &[span(took), span(took - f64::from(REPLY_DELAY_MS) * TURNS.len() as f64), requests.to_string()]);
    }
}

pub fn at_the_limits() {
    let (home, service) = prepare(true);
    let took = time(&mut aimed_at(&service, home.command(&["test", "."])));
    let is_read = |tally: &Tally| matches!(tally.endpoint, Endpoint::List | Endpoint::Get | Endpoint::Messages);
    let writes = requests(&service, |tally| !is_read(tally));
    let allowed = writes as f64 / f64::from(Settings::default().write_limit) * 60_000.0;
    header(&["", "Whole command", "Writes", "At the Write limit's pace", "Ratio", "Refused with 429"]);
    let refused = requests(&service, |tally| tally.status == Some(429));
    let ratio = format!("{:.2}×", took / allowed);
    row("Loopdesk", &[span(took), writes.to_string(), span(allowed), ratio, refused.to_string()]);
}
