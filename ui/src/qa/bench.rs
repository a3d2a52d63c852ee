//! What the QA screen's panes share. The selection, an unsaved scenario and a run under way outlive the screen.

use std::path::PathBuf;

use leptos::{prelude::*, task::spawn_local};
use model::{
    CancelJob, Error, ErrorKind, Operation, Progress, Source, Topic,
    qa::{
        Attempt, GetLab, Lab, Latest, ListAttempts, ListCases, NEW_SCENARIO, ReadScenario, RecordChat, Recording,
        RunScenarios, SaveScenario, ScenarioEntry,
    },
};
use serde::{Deserialize, Serialize};

use crate::{
    app::{app, kept},
    bridge::{Live, Task, call, listen, live, live_when},
    parts::confirm_discard,
    unfinished::kept_on_disk,
    visitor::Visit,
};

/// With no scenario, the live chat is shown.
#[derive(Default, Clone, PartialEq)]
pub struct Selection {
    pub scenario: Option<PathBuf>,
    /// The key of one of its rows; otherwise the one that most needs a look.
    pub case: Option<String>,
    pub attempt: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// `None` until it is first saved.
    pub path: Option<PathBuf>,
    pub opened: String,
    pub text: String,
    /// Where to put the caret.
    #[serde(skip)]
    pub line: Option<u32>,
}

impl Draft {
    pub fn is_changed(&self) -> bool {
        self.text != self.opened
    }
}

#[derive(Default)]
pub struct Running {
    /// Cases done, and in all.
    pub progress: Option<(u64, u64)>,
    pub error: Option<Error>,
}

#[derive(Clone, Copy)]
pub struct Bench {
    pub lab: Live<Lab>,
    pub filter: RwSignal<String>,
    /// The scenarios that pass the filter.
    pub listed: Memo<Vec<ScenarioEntry>>,
    pub selection: RwSignal<Selection>,
    pub entry: Memo<Option<ScenarioEntry>>,
    pub rows: Live<Vec<Latest>>,
    pub latest: Memo<Option<Latest>>,
    pub attempts: Live<Vec<Attempt>>,
    pub attempt: Memo<Option<Attempt>>,
    pub draft: RwSignal<Option<Draft>>,
    /// Writes the draft to the workspace.
    pub keeping: Task,
    pub running: RwSignal<Running>,
    pub visit: Visit,
    pub task: Task,
    pub recording: RwSignal<Option<Recording>>,
    /// A run that waits for the person to see what it will send.
    pub proposed: RwSignal<Option<RunScenarios>>,
    pub shows_history: RwSignal<bool>,
}

impl Bench {
    pub fn new() -> Self {
        let (lab, filter) = (live(&[Topic::Runs], || GetLab), RwSignal::new(String::new()));
        let listed = Memo::new(move |_| {
            let wanted = filter.read().trim().to_lowercase();
            let mut scenarios = lab.value.get().map(|lab| lab.scenarios).unwrap_or_default();
            scenarios.retain(|entry| entry.name.to_lowercase().contains(&wanted) || entry.tags.contains(&wanted));
            scenarios
        });
        let selection = kept::<Selection>();
        let entry = Memo::new(move |_| {
            let path = selection.get().scenario?;
            lab.value.read().as_ref()?.scenarios.iter().find(|entry| entry.path == path).cloned()
        });
        let rows = live_when(
            |changed| changed.touches(Topic::Runs),
            move || entry.get().filter(|entry| entry.rows.is_some()).map(|entry| ListCases { path: entry.path }),
        );
        let latest = Memo::new(move |_| {
            let row = |key| rows.value.read().iter().flatten().find(|row| row.result.key == key).cloned();
            selection.get().case.and_then(row).or(entry.get()?.worst)
        });
        let attempts =
            live_when(|_| false, move || latest.get().map(|it| ListAttempts { run: it.run, key: it.result.key }));
        let attempt = Memo::new(move |_| {
            let attempts = attempts.value.read();
            let attempts = attempts.as_ref().filter(|_| latest.read().is_some())?;
            attempts.get(selection.read().attempt).or(attempts.first()).cloned()
        });
        let running = kept::<Running>();
        listen(move |report: Progress| {
            if report.job == RunScenarios::NAME && running.read().progress.is_some() {
                running.write().progress = Some((report.done, report.total.unwrap_or(0)));
            }
        });
        let (keeping, visit, task) = (Task::new(), Visit::new(|_| {}), Task::new());
        let draft = kept_on_disk::<Option<Draft>>("scenario", keeping);
        // One that a restart interrupted is shown again.
        let drafted = Memo::new(move |_| draft.read().as_ref().map(|draft| draft.path.clone()));
        Effect::watch(
            move || drafted.get(),
            move |path, _, _| {
                if let Some(path) = path.clone().filter(|path| *path != selection.read_untracked().scenario) {
                    selection.set(Selection { scenario: path, ..Selection::default() });
                }
            },
            false,
        );
        let (recording, proposed, shows_history) = Default::default();
        Self {
            lab,
            filter,
            listed,
            selection,
            entry,
            rows,
            latest,
            attempts,
            attempt,
            draft,
            keeping,
            running,
            visit,
            task,
            recording,
            proposed,
            shows_history,
        }
    }

    pub fn select(self, scenario: Option<PathBuf>) {
        self.selection.set(Selection { scenario, ..Selection::default() });
    }

    /// Moves through the list, above whose first row is the live chat.
    pub fn step(self, by: isize) {
        let places: Vec<_> = [None].into_iter().chain(self.listed.get().into_iter().map(|it| Some(it.path))).collect();
        let at = places.iter().position(|place| *place == self.selection.read().scenario).unwrap_or(0);
        if let Some(place) = at.checked_add_signed(by).and_then(|next| places.get(next)) {
            self.select(place.clone());
        }
    }

    pub fn is_editing(self) -> bool {
        self.draft.read().as_ref().is_some_and(|draft| draft.path == self.selection.read().scenario)
    }

    pub fn is_chatting(self) -> bool {
        self.entry.read().is_none() && !self.is_editing()
    }

    pub fn is_running(self) -> bool {
        self.running.read().progress.is_some()
    }

    pub fn can_run(self) -> bool {
        !self.is_running() && !app().read_only.get() && !self.listed.read().is_empty()
    }

    /// Every scenario in the list, as it is filtered.
    pub fn all(self) -> RunScenarios {
        let paths = self.listed.get_untracked().into_iter().map(|entry| entry.path).collect();
        RunScenarios { paths, ..RunScenarios::default() }
    }

    pub fn run_selected(self) {
        let Selection { scenario, case, .. } = self.selection.get_untracked();
        self.run(RunScenarios { paths: scenario.into_iter().collect(), case, ..RunScenarios::default() });
    }

    pub fn rerun_failures(self) {
        self.run(RunScenarios { only_failed: true, ..self.all() });
    }

    /// Only the sandbox runs without first saying what will be sent.
    pub fn run(self, request: RunScenarios) {
        self.saving_edits(move || match app().source() {
            Some(Source::Sandbox) => self.launch(request),
            _ => self.proposed.set(Some(request)),
        });
    }

    pub fn run_with_options(self) {
        self.saving_edits(move || self.proposed.set(Some(self.all())));
    }

    /// A file's text in the editor differs from what a run would read.
    pub fn has_edits(self) -> bool {
        self.draft.read().as_ref().is_some_and(|draft| draft.path.is_some() && draft.is_changed())
    }

    /// Or a run would pass beside checks that it never made.
    fn saving_edits(self, then: impl FnOnce() + 'static) {
        let Some(draft) = self.draft.get_untracked().filter(|_| untrack(|| self.has_edits())) else { return then() };
        let Draft { path, text, opened, .. } = draft;
        self.task.run(SaveScenario { path: path.clone(), text: text.clone(), opened }, move |_| {
            self.draft.write().iter_mut().filter(|it| it.path == path).for_each(|it| it.opened.clone_from(&text));
            then();
        });
    }

    pub fn launch(self, request: RunScenarios) {
        self.running.set(Running { progress: Some((0, 0)), error: None });
        let (running, run) = (ArcRwSignal::from(self.running), call(request));
        spawn_local(async move {
            let error =
                run.await.map_or_else(Some, |run| run.halted).filter(|error| error.kind != ErrorKind::Cancelled);
            running.set(Running { progress: None, error });
        });
    }

    pub fn stop(self) {
        drop(call(CancelJob { job: RunScenarios::NAME.into() }));
    }

    pub fn record(self) {
        let Some(id) = self.visit.id.get_untracked() else { return };
        let request = RecordChat { id, visitor: self.visit.visitor.get_untracked() };
        self.task.run(request, move |recording| self.recording.set(Some(recording)));
    }

    pub fn edit_new(self) {
        self.open(Draft { path: None, opened: NEW_SCENARIO.into(), text: NEW_SCENARIO.into(), line: Some(1) });
    }

    pub fn edit(self, line: Option<u32>) {
        let Some(path) = self.selection.get_untracked().scenario else { return };
        if let Some(draft) = self.draft.get_untracked().filter(|_| untrack(|| self.is_editing())) {
            return self.draft.set(Some(Draft { line, ..draft }));
        }
        self.task.run(ReadScenario { path: path.clone() }, move |text| {
            self.open(Draft { path: Some(path), opened: text.clone(), text, line: line.or(Some(1)) });
        });
    }

    fn open(self, draft: Draft) {
        self.discarding_draft(move || {
            self.select(draft.path.clone());
            self.draft.set(Some(draft.clone()));
        });
    }

    /// Asks first if that would lose what was typed.
    pub fn discarding_draft(self, then: impl Fn() + 'static) {
        match self.draft.read_untracked().as_ref().is_some_and(Draft::is_changed) {
            true => confirm_discard("A scenario has changes that are not saved.", then),
            false => queue_microtask(then),
        }
    }
}
