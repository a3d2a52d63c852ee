//! From starting the process to the picture on the screen, and what the process costs afterwards.
//!
//! The time is read from the display's own pixels, so both apps are judged alike and neither is instrumented.

use std::{
    fs::{self, File},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use e2e::{Desktop, Home, program};

use crate::{
    archive::{Archives, MILLION},
    corpus,
    figures::{Samples, header, row, span},
};

const STARTS: usize = 5;
const WATCHED_FOR: Duration = Duration::from_millis(2500);
const IDLE_FOR: Duration = Duration::from_secs(20);
const ROW_BYTES: usize = 1440 * 4;

/// The smallest Tauri and Leptos app, where `scripts/bench` found one to build.
pub fn blank_app() -> Option<PathBuf> {
    std::env::var_os("BLANK_APP").map(PathBuf::from)
}

fn with_descendants(process: u32) -> Vec<u32> {
    let tasks = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok()).collect();
    children.split_whitespace().flat_map(|child| with_descendants(child.parse().unwrap())).chain([process]).collect()
}

fn sum_over(process: u32, file: &str, read: impl Fn(&str) -> Option<f64>) -> f64 {
    with_descendants(process)
        .iter()
        .filter_map(|id| read(&fs::read_to_string(format!("/proc/{id}/{file}")).ok()?))
        .sum()
}

/// The proportional set size of a process and all that it started.
pub fn megabytes(process: u32) -> f64 {
    sum_over(process, "smaps_rollup", |text| text.split("Pss:").nth(1)?.split_whitespace().next()?.parse().ok())
        / 1024.0
}

fn cpu_seconds(process: u32) -> f64 {
    let ticks = |stat: &str| {
        stat.rsplit(')').next()?.split_whitespace().skip(11).take(2).map(|field| field.parse::<f64>().ok()).sum()
    };
    sum_over(process, "stat", ticks) / 100.0
}

/// Every fourth row of the screen's upper half, which leaves out the status bar and the toasts.
fn picture(screen: &File) -> Vec<u8> {
    let pixels = screen.metadata().unwrap().len() - (ROW_BYTES * 900) as u64;
    let mut rows = vec![0; ROW_BYTES * 110];
    for (index, row) in rows.chunks_mut(ROW_BYTES).enumerate() {
        screen.read_exact_at(row, pixels + (index * 4 * ROW_BYTES) as u64).unwrap();
    }
    rows
}

struct Started(Child);

impl Drop for Started {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
        std::thread::sleep(Duration::from_millis(300));
    }
}

/// Gives the milliseconds until nine tenths of the edges in the final picture, which are its text, were there.
fn start(desktop: &Desktop, app: &Path, home: &Home, variables: &[(&str, &str)]) -> (Started, f64) {
    let screen = File::open(desktop.folder().join("Xvfb_screen0")).unwrap();
    let mut command = desktop.command(app);
    command.envs(home.variables()).envs(variables.iter().copied()).stdout(Stdio::null()).stderr(Stdio::null());
    let began = Instant::now();
    let started = Started(command.spawn().unwrap());
    let mut pictures: Vec<(Duration, Vec<u8>)> = Vec::new();
    while began.elapsed() < WATCHED_FOR {
        let now = picture(&screen);
        if pictures.last().is_none_or(|(_, last)| *last != now) {
            pictures.push((began.elapsed(), now));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let last = &pictures.last().unwrap().1;
    let edges: Vec<_> = (4..last.len()).step_by(4).filter(|&at| last[at].abs_diff(last[at - 4]) > 60).collect();
    assert!(edges.len() > 400, "nothing was painted");
    let shows = |picture: &[u8]| {
        edges.iter().filter(|&&at| picture[at - 4..=at] == last[at - 4..=at]).count() * 10 >= edges.len() * 9
    };
    (started, pictures.iter().find(|(_, picture)| shows(picture)).unwrap().0.as_secs_f64() * 1000.0)
}

fn measure(name: &str, app: &Path, home: &Home, variables: &[(&str, &str)]) {
    let desktop = Desktop::start();
    // Once unmeasured, to fill the caches of the disk and the fonts.
    drop(start(&desktop, app, home, variables));
    let (times, memory) = (0..STARTS)
        .map(|_| start(&desktop, app, home, variables))
        .map(|(app, took)| (took, megabytes(app.0.id())))
        .unzip();
    row(name, &[span(Samples(times).median()), format!("{:.0} MB", Samples(memory).median())]);
}

pub fn run(archives: &mut Archives) {
    let app = program("loopdesk-app");
    let (synced, _service) = corpus::synced();
    let sandbox = Home::new();
    sandbox.json(&["workspaces", "sandbox"]);
    sandbox.json(&["sync"]);

    header(&["", "Start to painted", "Memory, all processes"]);
    if let Some(blank) = blank_app() {
        measure("Blank app", &blank, &Home::new(), &[]);
        measure(
            "Blank app, compositing off as in Loopdesk",
            &blank,
            &Home::new(),
            &[("WEBKIT_DISABLE_COMPOSITING_MODE", "1")],
        );
    }
    measure("Loopdesk, 5,456 threads", &app, &synced, &[]);
    measure("Loopdesk, hosting the sandbox", &app, &sandbox, &[]);
    measure("Loopdesk, 1,000,000 messages", &app, &archives.of(MILLION).home, &[]);

    let desktop = Desktop::start();
    let (watching, _) = start(&desktop, &app, &synced, &[]);
    desktop.run("xdotool", &["search", "--onlyvisible", "--name", "Loopdesk$", "windowminimize"]);
    std::thread::sleep(Duration::from_secs(5));
    let before = cpu_seconds(watching.0.id());
    std::thread::sleep(IDLE_FOR);
    let share = (cpu_seconds(watching.0.id()) - before) / IDLE_FOR.as_secs_f64() * 100.0;
    println!("\nMinimised, watching 5,456 threads at the documented limits: {share:.1}% of a core.");
}
