//! What a run will send, settled before it sends anything.

use model::qa::{Attempt, CaseResult, Failure, Outcome, RunPlan};

use super::haste::CROWD;
use crate::scenario::{Act, Case, Share};

pub struct Plan {
    pub(super) cases: Vec<Planned>,
    /// Its `seconds` are left to whoever knows the limit.
    pub figures: RunPlan,
    /// How many requests it makes on the Write budget.
    pub writes: u32,
    is_capped: bool,
}

pub(super) struct Planned {
    pub case: Case,
    pub share: Share,
    /// Why it will not run.
    pub left_out: Option<(Outcome, &'static str)>,
}

impl Plan {
    /// A case runs whole or not at all, so the cap is never passed and no verdict rests on half a scenario.
    pub fn new(cases: Vec<Case>, repeat: u32, max_messages: Option<u32>, live: bool) -> Self {
        let figures = RunPlan { live, ..RunPlan::default() };
        let mut plan = Self { cases: Vec::new(), figures, writes: 0, is_capped: max_messages.is_some() };
        for case in cases {
            let (scenario, figures) = (&case.scenario, &mut plan.figures);
            let share = Share { needed: scenario.pass.needed * repeat, of: scenario.pass.of * repeat };
            let add = |total: u32, counts| total.saturating_add(scenario.count(counts).saturating_mul(share.of));
            let messages = add(figures.messages, |act| matches!(act, Act::Say(_)));
            let left_out = if live && scenario.sandbox.is_some() {
                figures.skipped += 1;
                Some((Outcome::Skipped, "It runs only on the sandbox"))
            } else if max_messages.is_some_and(|most| messages > most) {
                figures.over_cap += 1;
                Some((Outcome::Stopped, "It would pass the cap on messages"))
            } else {
                figures.cases += 1;
                figures.messages = messages;
                figures.submissions = add(figures.submissions, Act::answers_action);
                figures.conversations = figures.conversations.saturating_add(share.of);
                plan.writes = add(plan.writes, |act| !matches!(act, Act::Expect(_))).saturating_add(share.of);
                None
            };
            plan.cases.push(Planned { case, share, left_out });
        }
        plan
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// Hurrying takes enough visitors to learn the agent's pace, and room for a replay.
    pub(super) fn may_hurry(&self) -> bool {
        let plain = self.cases.iter().filter(|it| it.left_out.is_none() && it.case.scenario.is_plain_dialogue());
        !self.is_capped && plain.map(|planned| planned.share.of as usize).sum::<usize>() >= CROWD
    }

    pub fn calls_apps(&self) -> bool {
        let mut running = self.cases.iter().filter(|planned| planned.left_out.is_none());
        running.any(|planned| planned.case.scenario.count(|act| matches!(act, Act::SubmitFrom(_))) > 0)
    }

    pub fn needs_model(&self) -> bool {
        self.cases.iter().any(|planned| planned.left_out.is_none() && planned.case.scenario.needs_model())
    }

    pub fn needs_identity_secret(&self) -> bool {
        let on_the_agent = |it: &&Planned| it.left_out.is_none() && it.case.scenario.sandbox.is_none();
        self.cases.iter().filter(on_the_agent).any(|planned| planned.case.scenario.needs_identity_secret())
    }
}

impl Planned {
    /// It fails only once too many visitors have failed. Short of that, an outage or a stop leaves it unproved.
    pub fn result(&self, attempts: &[Attempt]) -> CaseResult {
        let with = |outcome| attempts.iter().filter(move |attempt| attempt.outcome == outcome);
        let (passed, failed) = (with(Outcome::Passed).count() as u32, with(Outcome::Failed).count() as u32);
        let outcome = match self.left_out {
            Some((outcome, _)) => outcome,
            None if passed >= self.share.needed => Outcome::Passed,
            None if failed > self.share.of - self.share.needed => Outcome::Failed,
            None if with(Outcome::Error).next().is_some() => Outcome::Error,
            None => Outcome::Stopped,
        };
        let telling = with(outcome).next();
        let unrun =
            self.left_out.map(|(_, why)| why).or((outcome == Outcome::Stopped).then_some("The run ended first"));
        let failure = match unrun {
            Some(why) => Some(Failure { summary: why.into(), ..Failure::default() }),
            None => telling.into_iter().chain(with(Outcome::Failed)).find_map(|attempt| attempt.failure.clone()),
        };
        let Case { name, file, row, key, revision, scenario } = self.case.clone();
        CaseResult {
            name,
            outcome,
            flaky: passed > 0 && failed > 0,
            passed,
            attempts: self.share.of,
            file,
            row,
            steps: scenario.step_count(),
            milliseconds: attempts.iter().map(|attempt| attempt.milliseconds).max().unwrap_or(0),
            failure,
            turns: telling.map(|attempt| attempt.turns.clone()).unwrap_or_default(),
            change: None,
            history: Vec::new(),
            key,
            revision,
        }
    }
}
