//! Running scenarios.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use model::{
    Error, ErrorKind, Result, WorkspaceName,
    qa::{
        self, Against, CaseFinished, CaseResult, Change, CleanUpTests, ExportRun, PlanRun, Run, RunFormat,
        RunScenarios, seconds,
    },
    review::words::counted,
    topics::no_model,
};

use crate::{DONE, Outcome, Session, terminal, topics::fetch_model};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run scenarios on the agent
    ///
    /// Tests the agent in LOOPDESK_AGENT (with LOOPDESK_API_KEY, and LOOPDESK_BASE_URL and LOOPDESK_IDENTITY_SECRET
    /// where needed) if that is set, and otherwise the workspace's. On a live agent, messages use credits and
    /// submitted leads are real.
    Test(Test),
}

#[derive(clap::Args)]
pub struct Test {
    /// Scenario files, or folders of them [default: the workspace's scenario folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run on a fresh sandbox, which needs no account
    #[arg(long)]
    sandbox: bool,
    /// Check the files and say what would be sent, without sending it
    #[arg(long)]
    dry_run: bool,
    /// Only cases whose name holds this text
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// Only scenarios with this tag; may be repeated
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Only cases that did not pass when they were last run
    #[arg(long)]
    failed: bool,
    /// Run each case this many times, to tell flaky from failing
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
    /// Take the variables from this CSV file instead of each scenario's `rows`
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Send at most this many visitor messages; cases that do not fit are not run
    #[arg(long, value_name = "N")]
    max_messages: Option<u32>,
    /// The most conversations open at once [default: 64]
    #[arg(long, value_name = "N")]
    parallel: Option<u32>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one HTML page with every transcript
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Close the test conversations that a killed run left open, and run nothing
    #[arg(long, conflicts_with_all = ["paths", "junit", "html"])]
    cleanup: bool,
    #[arg(from_global)]
    workspace: Option<WorkspaceName>,
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        let Self::Test(test) = self;
        let against = match test.workspace {
            _ if test.sandbox => Against::Sandbox,
            Some(_) => Against::Workspace,
            None => Against::EnvironmentOrWorkspace,
        };
        if test.cleanup {
            return clean_up(session, CleanUpTests { against, dry_run: test.dry_run }).await;
        }
        let Test { paths, name, tags, failed: only_failed, repeat, rows, max_messages, parallel, .. } = test;
        let request =
            RunScenarios { paths, name, tags, only_failed, repeat, max_messages, parallel, rows, case: None, against };
        if test.dry_run {
            let plan = session.call(PlanRun(request)).await?;
            session.print(&plan, || plan.sentences().join("\n"))?;
            return DONE;
        }
        let reports = [(RunFormat::Junit, test.junit), (RunFormat::Html, test.html)];
        let reports: Vec<_> = reports.into_iter().filter_map(|(format, path)| Some((format, path?))).collect();
        reports.iter().try_for_each(|(_, path)| make_way(path))?;
        let run = match stream(session, request.clone()).await {
            Err(error) if error == no_model() => {
                fetch_model(session, None).await?;
                stream(session, request).await?
            }
            run => run?,
        };
        for (format, path) in reports {
            session.call(ExportRun { run: run.id, format, path, against }).await?;
        }
        conclude(run)
    }
}

/// Finds out that a report can be written before any credit is spent. An earlier one goes, so that a run that never
/// starts leaves CI no old pass to show.
fn make_way(report: &Path) -> Result<()> {
    let refusal = |cause: &dyn std::fmt::Display| Error::invalid(format!("{}: {cause}.", report.display()));
    if report
        .extension()
        .is_some_and(|given| ["yaml", "yml", "csv"].iter().any(|input| given.eq_ignore_ascii_case(input)))
    {
        return Err(refusal(&"a report would be written over this file. Give --junit or --html a name of its own"));
    }
    let clear = || {
        report.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create(report)?;
        if report.symlink_metadata()?.is_file() { fs::remove_file(report) } else { Ok(()) }
    };
    clear().map_err(|cause| refusal(&cause))
}

async fn clean_up(session: &Session, request: CleanUpTests) -> Outcome {
    let (field, verb) = if request.dry_run { ("open", "Found") } else { ("closed", "Closed") };
    let count = session.call_with_progress("Cleaning up", request).await?;
    session.print(&serde_json::json!({ field: count }), || {
        format!("{verb} {}.", counted(count, "open test conversation"))
    })?;
    DONE
}

/// Prints each result as it comes. A reader that leaves does not stop the run, whose verdict is the exit status.
async fn stream(session: &Session, request: RunScenarios) -> Result<Run> {
    let mut printed = HashSet::new();
    let mut print = |result: &CaseResult| {
        if printed.insert(result.key.clone()) {
            let _ = session.print(result, || describe(result));
        }
    };
    let (mut events, stderr) = (session.engine().events(), console::Term::stderr());
    let follow = async {
        loop {
            if let Some(CaseFinished(result)) = events.recv().await.ok().and_then(|event| event.read()) {
                // The progress bar draws itself again below.
                let _ = stderr.is_term().then(|| stderr.clear_line());
                print(&result);
            }
        }
    };
    let run = tokio::select! {
        run = session.call_with_progress("Running", request) => run?,
        never = follow => never,
    };
    run.results.iter().for_each(print);
    Ok(run)
}

fn describe(result: &CaseResult) -> String {
    let (word, detail) = result.in_words();
    let change = result.change.filter(|&change| change != Change::New).map(|change| format!(" [{}]", change.label()));
    let mut text =
        format!("{word:<7} {} ({}){}", result.name, detail.trim_start_matches("· "), change.unwrap_or_default());
    for closeness in result.turns.iter().flat_map(|turn| &turn.closeness).filter(|_| result.failure.is_none()) {
        text += &format!("\n        Means “{}”: score {:.2}", closeness.sentence, closeness.score);
    }
    for line in result.changes_since_recording().iter().filter(|_| result.failure.is_none()) {
        text += &format!("\n        {line}");
    }
    if let Some(failure) = result.failure.as_ref().filter(|failure| !failure.expected.is_empty()) {
        let indented = |text: &str| text.replace('\n', "\n                  ");
        let request = failure.request_id.iter().map(|id| format!(" (request {id})")).collect::<String>();
        text += &format!("\n        {}:{}: {}", result.file, failure.line, failure.summary);
        text += &format!("\n        Expected: {}", indented(&failure.expected));
        text += &format!("\n        Actual:   {}{request}", indented(&failure.actual));
    }
    text
}

fn conclude(run: Run) -> Outcome {
    terminal::tell(&format!("{} in {}.", run.tally.sentence(), seconds(run.milliseconds)));
    if run.left_open > 0 {
        let open = counted(run.left_open, "test conversation");
        terminal::tell(&format!("{open} may still be open. `loopdesk test --cleanup` closes them."));
    }
    if run.results.iter().any(|result| result.outcome == qa::Outcome::Error) && run.halted.is_none() {
        return Err(Error::new(ErrorKind::Unavailable, "The service was unavailable, so not every case was decided."));
    }
    match run.halted {
        Some(error) => Err(error),
        None if run.is_green() => DONE,
        None => Ok(ExitCode::FAILURE),
    }
}
