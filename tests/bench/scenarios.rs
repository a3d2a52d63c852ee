//! Fifty scenarios of three turns, beside Botium, against an agent that answers after 0.3 s.

use std::{fs, process::Command};

use e2e::{Home, Service, repository};
use sandbox::{Options, Settings};

use crate::figures::{Samples, header, row, span, time};

const SCENARIOS: usize = 50;
const TURNS: usize = 3;
const REPLY_DELAY_MS: u32 = 300;

pub fn run() {
    let settings = Settings { limits: false, reply_delay_ms: REPLY_DELAY_MS, ..Settings::default() };
    let (home, service) = (Home::new(), Service::with(Options { settings, ..Options::default() }));
    let steps = "  - say: ping\n  - expect: { contains: pong }\n".repeat(TURNS);
    for number in 0..SCENARIOS {
        fs::write(home.files().join(format!("{number}.yaml")), format!("name: Ping {number}\nsteps:\n{steps}"))
            .unwrap();
    }
    let ours = home.command(&["test", "."]);
    let mut botium = Command::new("node");
    botium.arg(repository().join("tests/bench/botium.js")).args([SCENARIOS, TURNS].map(|count| count.to_string()));
    botium.env("BOTIUM_ANALYTICS", "false").current_dir(home.files());

    header(&["Runner", "Whole command", "Above the agent's own time", "Requests"]);
    for (name, mut command) in [("Loopdesk", ours), ("botium-core 1.15.13", botium)] {
        let variables = [
            ("AGENT", service.agent().to_string()),
            ("API_KEY", service.api_key()),
            ("BASE_URL", service.base_url.clone()),
        ];
        command.envs(variables.map(|(name, value)| (format!("LOOPDESK_{name}"), value)));
        service.reset_tallies();
        let took = Samples::of(5, || time(&mut command)).median();
        let requests = service.tallies().iter().map(|tally| tally.count).sum::<u64>() / 5;
        row(name, &[span(took), span(took - f64::from(REPLY_DELAY_MS) * TURNS as f64), requests.to_string()]);
    }
}
