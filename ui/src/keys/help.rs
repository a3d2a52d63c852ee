//! The list of keys, made from the commands that are mounted.

use leptos::prelude::*;

use super::command::{Command, registered};
use crate::parts::{Dialog, Key};

#[component]
pub fn Help(#[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let mut groups: Vec<(&str, Vec<Command>)> = Vec::new();
    for command in registered().into_iter().filter(|command| !command.keys.is_empty()) {
        match groups.iter_mut().find(|(group, _)| *group == command.group) {
            Some((_, commands)) => commands.push(command),
            None => groups.push((command.group, vec![command])),
        }
    }
    let line = |Command { label, keys, .. }| {
        let keys = keys.into_iter().map(|keys| view! { <Key keys /> }).collect_view();
        view! { <div class="row"><dt class="grow">{label}</dt><dd class="row tight">{keys}</dd></div> }
    };
    let section = |(group, commands): (&'static str, Vec<Command>)| {
        view! { <section><h3>{group}</h3><dl>{commands.into_iter().map(line).collect_view()}</dl></section> }
    };
    let sections = groups.into_iter().map(section).collect_view();
    view! {
        <Dialog title="Keys" class="key-list" on_close>
            <p class="sm dim">"Single keys work outside text fields; Esc leaves a field. While a toast shows, Z undoes and O opens."</p>
            <div class="key-groups" tabindex="0" role="group" aria-label="Keys of this screen">{sections}</div>
        </Dialog>
    }
}
