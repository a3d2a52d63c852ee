//! JUnit XML, with a suite for each file. A case that was never decided is an error, so that no CI shows it green.

use std::time::Duration;

use model::{
    Error, Result,
    qa::{Attempt, CaseResult, Chat, Outcome, action_of},
    review::inert::printable,
};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{FullRun, speaker};

pub fn junit(FullRun { run, attempts }: &FullRun) -> Result<String> {
    let mut report = Report::new("Loopdesk");
    report.set_time(Duration::from_millis(run.milliseconds.into()));
    let cases: Vec<_> = run.results.iter().zip(attempts).collect();
    for cases in cases.chunk_by(|a, b| a.0.file == b.0.file) {
        let mut suite = TestSuite::new(&*cases[0].0.file);
        suite.add_test_cases(cases.iter().map(|(result, attempts)| case(result, attempts)));
        report.add_test_suite(suite);
    }
    // XML also forbids the last two code points of the basic plane, which quick-junit lets through.
    Ok(printable(&report.to_string().map_err(Error::failed)?).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"))
}

fn case(result: &CaseResult, attempts: &[Attempt]) -> TestCase {
    let mut status = match result.outcome {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Skipped => TestCaseStatus::skipped(),
        Outcome::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Error | Outcome::Stopped => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let (word, detail) = result.in_words();
    if let Some(failure) = &result.failure {
        status.set_message(&*failure.summary);
        if !failure.expected.is_empty() {
            let (file, line, expected, actual) = (&result.file, failure.line, &failure.expected, &failure.actual);
            status.set_description(format!("{word} {detail} ({file}:{line})\nExpected: {expected}\nActual: {actual}"));
        }
    }
    let mut case = TestCase::new(&*result.name, status);
    case.set_classname(&*result.file).set_time(Duration::from_millis(result.milliseconds.into()));
    if result.flaky {
        case.add_property(("flaky", &*format!("passed {} of {}", result.passed, result.attempts)));
    }
    if let Some(chat) = attempts.first().and_then(|attempt| attempt.chat.as_ref()) {
        case.set_system_out([transcript(chat), result.changes_since_recording()].concat().join("\n"));
    }
    case
}

fn transcript(chat: &Chat) -> Vec<String> {
    let mut lines = Vec::new();
    for message in &chat.messages {
        lines.push(format!("{}: {}", speaker(&message.role), message.text()));
        let slug = action_of(message).map(|action| action.slug.unwrap_or_else(|| "an action".into()));
        lines.extend(slug.map(|slug| format!("(Asks for {slug})")));
        let sent = chat.answer_to(message.id).and_then(|answered| answered.result.as_ref());
        lines.extend(sent.map(|sent| format!("(Submitted {})", serde_json::json!(sent.result))));
        lines.extend(chat.handoffs.contains(&message.id).then(|| "(Handed to a person)".into()));
    }
    lines
}
