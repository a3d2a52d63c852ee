//! The sandbox's settings, faults and answers, changed through its control API.

use model::{Error, Result, sandbox::*};
use sandbox::{API_PATH, Command, DEFAULT_ANSWERS, Endpoint, Fault, FaultKind, KNOBS, KnobKind, Remote, Snapshot};

use super::{answers_file, explain, first_settings, running};
use crate::{Context, Handle, Table};

pub(crate) fn register(table: &mut Table) {
    table.add::<GetSandbox>().add::<SetKnob>().add::<ResetKnobs>();
    table.add::<InjectFault>().add::<RemoveFault>().add::<SetAnswers>();
}

async fn steer(context: &Context, command: Command) -> Result<SandboxState> {
    let workspace = context.workspace()?;
    let address = running(&workspace).await?;
    let remote = Remote::new(&address.url(API_PATH), &address.api_key).map_err(explain)?;
    let snapshot: Snapshot = remote.send(&command).await.map_err(explain)?;
    let labelled = |fault: &Fault| Labelled { value: fault.to_string(), label: fault.in_words() };
    let kind = |kind: FaultKind| Labelled { label: kind.in_words(), value: Fault::new(kind).to_string() };
    let endpoint = |endpoint: Endpoint| Labelled { value: endpoint.name().into(), label: endpoint.in_words().into() };
    Ok(SandboxState {
        knobs: KNOBS.iter().map(|knob| describe(knob, knob.text_in(&snapshot.settings))).collect(),
        faults: snapshot.faults.iter().map(labelled).collect(),
        fault_kinds: FaultKind::typical().map(kind).into(),
        endpoints: Endpoint::ALL.map(endpoint).into(),
        answers: snapshot.answers,
        answers_file: answers_file(&workspace).display().to_string(),
        answers_problem: snapshot.answers_problem,
    })
}

fn describe(knob: &sandbox::Knob, value: String) -> Knob {
    let control = match knob.kind {
        KnobKind::Toggle => Control::Toggle,
        KnobKind::Number | KnobKind::SignedNumber | KnobKind::OptionalNumber => Control::Number,
        KnobKind::OptionalText => Control::Text,
        KnobKind::Choice(words) => Control::Choice(words.iter().map(|&word| word.into()).collect()),
    };
    let [name, group, label, help] = [knob.name, knob.group.title(), knob.label, knob.help].map(String::from);
    Knob { name, group, label, help, control, value }
}

impl Handle for GetSandbox {
    async fn handle(self, context: &Context) -> Result<SandboxState> {
        steer(context, Command::Snapshot).await
    }
}

impl Handle for SetKnob {
    async fn handle(self, context: &Context) -> Result<SandboxState> {
        let knob = KNOBS.iter().find(|knob| knob.name == self.name);
        let knob = knob.ok_or_else(|| Error::invalid(format!("The sandbox has no setting {}.", self.name)))?;
        let value = knob.read(&self.value).map_err(explain)?;
        steer(context, Command::Set { settings: [(self.name, value)].into_iter().collect() }).await
    }
}

impl Handle for ResetKnobs {
    async fn handle(self, context: &Context) -> Result<SandboxState> {
        steer(context, Command::ClearFaults).await?;
        steer(context, Command::Set { settings: first_settings().values() }).await
    }
}

impl Handle for InjectFault {
    async fn handle(self, context: &Context) -> Result<SandboxState> {
        let endpoints = self.endpoint.iter().map(|name| name.parse()).collect::<Result<_, _>>().map_err(explain)?;
        let Fault { kind, .. } = self.kind.parse().map_err(explain)?;
        let fault = Fault { kind, endpoints, after_write: self.after_write, times: self.times, rate: self.rate };
        steer(context, Command::Inject { fault }).await
    }
}

impl Handle for RemoveFault {
    async fn handle(self, context: &Context) -> Result<SandboxState> {
        steer(context, Command::RemoveFault { fault: self.fault.parse().map_err(explain)? }).await
    }
}

impl Handle for SetAnswers {
    async fn handle(self, context: &Context) -> Result<SandboxState> {
        steer(context, Command::SetAnswers { yaml: self.yaml.unwrap_or_else(|| DEFAULT_ANSWERS.into()) }).await
    }
}
