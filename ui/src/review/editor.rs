//! Editing the scorecards, and the name that signs reviews.

use icondata_lu::{LuArrowUp, LuPlus, LuTrash2};
use leptos::prelude::*;
use model::review::{Criterion, GetReviewer, GetScorecards, RenameReviewer, Scorecard, Scorecards, SetScorecards};

use crate::{
    bridge::{Task, call},
    parts::{Dialog, Icon, Problem, TextField},
};

/// A scorecard as it stands in the fields.
#[derive(Clone, Copy, PartialEq)]
struct CardFields {
    name: RwSignal<String>,
    pass_mark: RwSignal<String>,
    criteria: RwSignal<Vec<CriterionFields>>,
}

#[derive(Clone, Copy, PartialEq)]
struct CriterionFields {
    name: RwSignal<String>,
    weight: RwSignal<String>,
    critical: RwSignal<bool>,
}

impl CriterionFields {
    fn new(Criterion { name, weight, critical }: Criterion) -> Self {
        Self { name: RwSignal::new(name), weight: RwSignal::new(weight.to_string()), critical: RwSignal::new(critical) }
    }

    /// What is not a number reads as 0, which the engine refuses by name.
    fn read(self) -> Criterion {
        Criterion {
            name: self.name.get().trim().into(),
            weight: self.weight.get().trim().parse().unwrap_or(0),
            critical: self.critical.get(),
        }
    }
}

impl CardFields {
    fn new(Scorecard { name, pass_mark, criteria }: Scorecard) -> Self {
        let criteria = RwSignal::new(criteria.into_iter().map(CriterionFields::new).collect());
        Self { name: RwSignal::new(name), pass_mark: RwSignal::new(pass_mark.to_string()), criteria }
    }

    fn read(self) -> Scorecard {
        let criteria = self.criteria.get().into_iter().map(CriterionFields::read).collect();
        Scorecard {
            name: self.name.get().trim().into(),
            pass_mark: self.pass_mark.get().trim().parse().unwrap_or(0),
            criteria,
        }
    }
}

#[component]
pub fn ScorecardsDialog(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    // Fields must outlive the part of the dialog that was showing when they were added.
    let owner = StoredValue::new(Owner::new());
    let (task, cards, shown, reviewer) =
        (Task::new(), RwSignal::new(Vec::new()), RwSignal::new(0), RwSignal::new(String::new()));
    let add_card = move |card| {
        let fields = owner.with_value(|owner| owner.with(|| CardFields::new(card)));
        cards.write().push(fields);
    };
    let stored = RwSignal::new(Vec::new());
    task.run(GetScorecards, move |Scorecards(all)| {
        stored.set(all.clone());
        all.into_iter().for_each(add_card);
    });
    let edited = move || cards.get().into_iter().map(CardFields::read).collect::<Vec<_>>();
    let unsaved = Signal::derive(move || edited() != stored.get());
    task.run(GetReviewer, move |me| reviewer.set(me.name));

    let copy = move |_| {
        let Some(card) = untrack(|| cards.read().get(shown.get()).map(|card| card.read())) else { return };
        add_card(Scorecard { name: format!("{} copy", card.name), ..card });
        shown.set(cards.read_untracked().len() - 1);
    };
    let remove = move |_| {
        cards.write().remove(shown.get_untracked());
        shown.set(0);
    };
    let save = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let all = Scorecards(untrack(edited));
        let (saving, renaming) = (call(SetScorecards(all)), call(RenameReviewer { name: reviewer.get_untracked() }));
        task.spawn(async { saving.await.and(renaming.await) }, move |_| on_close.run(()));
    };
    let tab = move |(index, card): (usize, CardFields)| {
        let is_shown = move || shown.get() == index;
        view! { <button type="button" class:on=is_shown aria-pressed=move || is_shown().to_string() on:click=move |_| shown.set(index)>{card.name}</button> }
    };
    view! {
        <Dialog title="Scorecards" class="large" on_close unsaved>
            <form class="col card-editor" on:submit=save>
                <p class="soft">"Past reviews keep the criteria they were made with."</p>
                <div class="row wrap">
                    <div class="seg">{move || cards.get().into_iter().enumerate().map(tab).collect_view()}</div>
                    <button type="button" class="btn quiet" on:click=copy><Icon icon=LuPlus class="s" />"Add a scorecard"</button>
                    <button type="button" class="btn quiet danger end" disabled=move || cards.read().len() < 2 on:click=remove>"Delete this one"</button>
                </div>
                {move || cards.read().get(shown.get()).map(|&card| view! { <CardForm card owner /> })}
                <TextField label="Sign my reviews and notes as" value=reviewer />
                <Problem error=task.error />
                <div class="buttons">
                    <button type="button" class="btn" autofocus on:click=move |_| on_close.run(())>"Cancel"</button>
                    <button class="btn primary" disabled=task.busy>"Save"</button>
                </div>
            </form>
        </Dialog>
    }
}

#[component]
fn CardForm(card: CardFields, owner: StoredValue<Owner>) -> impl IntoView {
    let add = move |_| {
        let blank = Criterion { name: String::new(), weight: 10, critical: false };
        card.criteria.write().push(owner.with_value(|owner| owner.with(|| CriterionFields::new(blank))));
    };
    let row = move |(index, fields): (usize, CriterionFields)| {
        let label = |what: &str| format!("{what} criterion {}", index + 1);
        view! {
            <div class="criterion-fields">
                <span class="field"><input aria-label=label("Name of") bind:value=fields.name /></span>
                <span class="field"><input aria-label=label("Weight of") inputmode="numeric" bind:value=fields.weight /></span>
                <label class="row"><input type="checkbox" bind:checked=fields.critical />"Critical"</label>
                <button type="button" class="btn icon quiet" aria-label=label("Move up") disabled=index == 0 on:click=move |_| card.criteria.write().swap(index - 1, index)>
                    <Icon icon=LuArrowUp class="s" />
                </button>
                <button type="button" class="btn icon quiet" aria-label=label("Remove") on:click=move |_| _ = card.criteria.write().remove(index)>
                    <Icon icon=LuTrash2 class="s" />
                </button>
            </div>
        }
    };
    view! {
        <div class="criterion-fields">
            <TextField label="Name" value=card.name />
            <TextField label="Pass mark" value=card.pass_mark />
        </div>
        <div class="col tight">
            <div class="criterion-fields"><b>"Criteria"</b><b>"Weight"</b></div>
            {move || card.criteria.get().into_iter().enumerate().map(row).collect_view()}
            <div><button type="button" class="btn quiet" on:click=add><Icon icon=LuPlus class="s" />"Add a criterion"</button></div>
        </div>
    }
}
