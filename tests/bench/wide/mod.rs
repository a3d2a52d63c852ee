//! Every feature through each interface that has it, at a usual size and at ten times that.
//!
//! Invariant: both sizes do the same work in the same order, each on a desk of its own: the commands first, then the
//! MCP calls, then the window.

mod axes;
mod scene;

use std::time::{Duration, Instant};

use e2e::{Assistant, Window};
use serde_json::json;

use self::{
    axes::{AXES, Axis, Feature},
    scene::Scene,
};
use crate::figures::{Samples, header, row, span, time};

const SAMPLES: usize = 5;
/// Slow work is not repeated past this.
const ENOUGH: Duration = Duration::from_secs(1);

/// `AXIS=tags` in the environment runs only the axes whose name holds that text.
pub async fn run() {
    let chosen = std::env::var("AXIS").unwrap_or_default().to_lowercase();
    for axis in AXES.iter().filter(|axis| axis.name.to_lowercase().contains(&chosen)) {
        let (usual, larger) = (measure(axis, axis.usual).await, measure(axis, axis.usual * 10).await);
        header(&[&format!("{}: {} → {}", axis.name, axis.usual, axis.usual * 10), "Command", "MCP", "Window"]);
        for (index, feature) in axis.features.iter().enumerate() {
            let cell = |interface: usize| growth(usual[interface][index].zip(larger[interface][index]));
            row(feature.name, &[0, 1, 2].map(cell));
        }
        println!();
    }
}

fn growth(times: Option<(f64, f64)>) -> String {
    let words = |(usual, larger): (f64, f64)| format!("{} → {}, {:.1}×", span(usual), span(larger), larger / usual);
    times.map(words).unwrap_or_default()
}

/// For each interface, each feature's milliseconds.
async fn measure(axis: &Axis, size: usize) -> [Vec<Option<f64>>; 3] {
    let scene = (axis.scene)(size);
    let commands = each(axis, |it| it.command, async |line, turn| run_command(&scene, &scene.fill(line, turn))).await;

    scene.home.json(&["workspaces", "use", "Shop"]);
    scene.service.change_settings(|settings| settings.limits = axis.limits).unwrap();
    let mut assistant = Assistant::start(&mut scene.home.command(&["mcp"]));
    let calls = each(axis, |it| it.call, async |line, turn| call(&mut assistant, &scene.fill(line, turn))).await;
    drop(assistant);

    let window = Window::open(&scene.home).await;
    window.wait_until_synced().await;
    let inputs = each(axis, |it| it.steps, async |steps, turn| act(&window, &scene.fill(steps, turn)).await).await;
    [commands, calls, inputs]
}

/// The median for each feature that has such work.
async fn each(
    axis: &Axis,
    work_of: fn(&Feature) -> Option<&'static str>,
    mut sample: impl AsyncFnMut(&str, usize) -> f64,
) -> Vec<Option<f64>> {
    let mut medians = Vec::new();
    for feature in axis.features {
        let (started, mut times) = (Instant::now(), Vec::new());
        while let Some(work) = work_of(feature)
            && times.len() < if feature.once { 1 } else { SAMPLES }
            && started.elapsed() < ENOUGH
        {
            times.push(sample(work, times.len()).await);
        }
        medians.push((!times.is_empty()).then(|| Samples(times).median()));
    }
    medians
}

fn run_command(scene: &Scene, line: &str) -> f64 {
    let workspace: &[_] = if line.contains("--workspace") { &[] } else { &["--workspace", "Shop"] };
    time(scene.home.command(workspace).args(shlex::split(line).unwrap()))
}

fn call(assistant: &mut Assistant, line: &str) -> f64 {
    let started = Instant::now();
    match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        ["apps", action, app] => assistant.call("apps", json!({ "action": action, "appId": app })),
        [app, method, target] => assistant.call_app(app, method, target, None),
        [app, method, target, body] => assistant.call_app(app, method, target, Some(body.parse().unwrap())),
        _ => panic!("{line} is no call"),
    };
    started.elapsed().as_secs_f64() * 1000.0
}

async fn act(window: &Window, steps: &str) -> f64 {
    // The first may only close a list of suggestions.
    window.press("Escape Escape").await;
    let script = format!("{}; return window.timeSteps(arguments[0])", include_str!("page.js"));
    window.js(&script, &[steps.into()]).await.as_f64().unwrap()
}
