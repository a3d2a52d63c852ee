//! Shell blocks, commands in the running text, and the table of commands.

use std::{collections::BTreeSet, process::Output, sync::LazyLock};

use e2e::{Desktop, Home, PATIENCE, Running};
use serde_json::Value;

use super::{
    desk::{Desk, pattern},
    is_run,
    pages::MANUAL,
    try_all,
};

/// These run until they are stopped, so they pass once they say that they are ready.
const SERVERS: &str = "^loopdesk (sandbox|watch|mcp .*--http)";

/// Stands in for the reader's own app, and answers anything.
static APP_URL: LazyLock<String> = LazyLock::new(|| {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let app = axum::Router::new().fallback(async || axum::Json([(); 0]));
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, app).into_future()));
    url
});

/// A terminal on a desk.
struct Shell {
    desk: Desk,
    /// For its keychain, where the example keeps a secret.
    desktop: Option<Desktop>,
    exports: String,
}

impl Shell {
    fn for_example(example: &str) -> Self {
        let desktop = pattern(r"--credential(\s|$)").is_match(example).then(Desktop::start);
        Self { desk: Desk::for_example(example), desktop, exports: String::new() }
    }

    /// Gives nothing for a line that has no end of its own.
    fn run(&mut self, line: &str) -> Option<Output> {
        let line = self.desk.stand_in(line, &APP_URL);
        if line.starts_with("export ") {
            self.exports += &format!("{line}\n");
            return None;
        }
        // Without it, curl succeeds whatever the status.
        let preamble =
            format!(r#"set -eo pipefail; curl() {{ command curl --fail-with-body "$@"; }}; {}"#, self.exports);
        if pattern(SERVERS).is_match(&line) && !line.contains("--help") {
            let server = preamble + &line.replacen("loopdesk", "exec loopdesk --json", 1);
            Running::start(&mut self.desk.command("bash", &["-c", &server])).wait_for(Value::is_object);
            return None;
        }
        let mut command = assert_cmd::Command::from_std(self.desk.command("bash", &["-c", &(preamble + &line)]));
        if let Some(desktop) = &self.desktop {
            command.env("DBUS_SESSION_BUS_ADDRESS", desktop.bus_address()).write_stdin("a-secret");
        }
        Some(command.timeout(PATIENCE * 2).output().unwrap())
    }

    /// A command that is only named, as in "use `loopdesk import`", may lack its arguments. Gives what it printed.
    fn mention(&mut self, usage: &str) -> String {
        let shortest = pattern(r" \[[^\[\]]*\]");
        let line = shortest.replace_all(&shortest.replace_all(usage, ""), "").into_owned();
        let Some(output) = self.run(&line) else { return String::new() };
        let said = String::from_utf8_lossy(&output.stderr);
        let is_name = pattern("^loopdesk( [a-z-]+)*$").is_match(&line) && output.status.code() == Some(2);
        let lacks_arguments = is_name && said.contains("Usage:") && !pattern("unrecognized|unexpected").is_match(&said);
        assert!(output.status.success() || lacks_arguments, "{line}\n{}: {said}", output.status);
        String::from_utf8_lossy(&output.stdout).into()
    }
}

/// What a comment such as `# prints http://127.0.0.1:8471/hooks/SECRET` promises. Numbers and capitals stand for any.
fn promised(line: &str) -> Option<regex::Regex> {
    let shown = regex::escape(line.split_once("# prints ")?.1);
    Some(pattern(&pattern(r"\b([A-Z]{2,}|\d{4,})\b").replace_all(&shown, r"\S+")))
}

#[test]
fn every_shell_block_runs() {
    try_all(&MANUAL.blocks_in("sh"), |block| {
        let joined = block.replace("\\\n", "");
        let lines: Vec<_> = joined.lines().filter(|line| !line.is_empty() && is_run(line)).collect();
        if lines.is_empty() {
            return;
        }
        let mut shell = Shell::for_example(block);
        for line in lines {
            let is_ours = pattern(r"^(#|export |(\w+=\S+ )*(loopdesk|curl) )").is_match(line);
            assert!(is_ours, "{line}\nis a program that this test does not know: run it, or list it in NOT_RUN");
            if line.contains(" [QUERY]") {
                shell.mention(line);
            } else if let Some(Output { status, stdout, stderr }) = shell.run(line) {
                let printed = String::from_utf8_lossy(&stdout);
                assert!(status.success(), "{line}\n{status}: {printed}{}", String::from_utf8_lossy(&stderr));
                assert!(promised(line).is_none_or(|it| it.is_match(&printed)), "{line}\nprinted {printed}");
            }
        }
    });
}

#[test]
fn every_command_in_the_text_runs() {
    let mut commands: Vec<_> = MANUAL.spans.iter().map(|span| span.replace(" COMMAND ", " sync ")).collect();
    commands.retain(|span| span.starts_with("loopdesk ") && is_run(span));
    try_all(&commands, |command| _ = Shell::for_example(command).mention(command));
}

#[test]
fn the_table_of_commands_runs_and_gives_the_fields_that_it_shows() {
    let rows: Vec<_> = MANUAL.rows.iter().filter(|row| !row.under("Command").is_empty()).collect();
    try_all(&rows, |row| {
        let fields = row.under("--json").iter().find(|span| span.starts_with("{\""));
        let is_usage = |span: &&String| pattern("^[a-z-]+ ").is_match(span) && !span.starts_with("loopdesk ");
        for usage in row.under("Command").iter().filter(is_usage) {
            let command = format!("loopdesk {usage}{}", if fields.is_some() { " --json" } else { "" });
            let printed = Shell::for_example(&command).mention(&command);
            if let Some(fields) = fields {
                let first: Value = printed.lines().next().expect("it printed nothing").parse().unwrap();
                for field in fields.split('"').skip(1).step_by(2) {
                    assert!(first.get(field).is_some(), "{command} printed no {field}: {first}");
                }
            }
        }
    });
}

/// The help of a command, and of all below it.
fn help(home: &Home, path: &[&str]) -> String {
    let own = String::from_utf8(home.cli(path).arg("--help").assert().success().get_output().stdout.clone()).unwrap();
    let listed = own.split_once("Commands:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let below = names.filter(|name| !["", "help"].contains(name)).map(|name| help(home, &[path, &[name]].concat()));
    below.collect::<String>() + &own
}

#[test]
fn every_flag_and_command_that_is_named_exists() {
    let (help, flag) = (help(&Home::new(), &[]), pattern(r"--[a-z][a-z-]*"));
    let flags_in = |text: &str| BTreeSet::from_iter(flag.find_iter(text).map(|found| found.as_str().to_owned()));
    let usages = MANUAL.column("Command").into_iter().filter(|usage| !usage.starts_with("loopdesk "));
    let names: Vec<_> = usages.clone().filter(|usage| pattern("^[a-z-]+$").is_match(usage)).collect();
    try_all(&names, |name| assert!(help.contains(&format!("Usage: loopdesk {name} "))));

    let spans = MANUAL.spans.iter().filter(|span| span.starts_with("--") || span.starts_with("loopdesk "));
    let lines = MANUAL.blocks_in("sh").into_iter().flat_map(str::lines).filter(|line| line.starts_with("loopdesk "));
    let named = flags_in(&Vec::from_iter(spans.map(String::as_str).chain(lines).chain(usages)).join(" "));
    assert_eq!(Vec::from_iter(named.difference(&flags_in(&help))), [""; 0], "no command has these flags");
}
