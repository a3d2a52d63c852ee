//! Keeps a reader's place while messages come, go and change size.
//!
//! Invariant: a reader at the end stays at the end; any other keeps the same message at the same height.

use leptos::{html, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};

use super::{ThreadFeed, feed::reaches_end};
use crate::bridge::set_if_changed;

/// More messages are loaded this many pixels before they are needed.
const NEAR_EDGE: i32 = 400;
/// Scroll offsets are rounded, so the end is a few pixels wide.
const END_SLACK: i32 = 4;
const MARGIN: i32 = 48;

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    End,
    Message(u32),
}

#[derive(Default)]
struct Place {
    /// Where to go as soon as it is in the page.
    goal: Option<Goal>,
    top: i32,
    /// The first message in view, and its offset.
    anchor: Option<(u32, i32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Scroll {
    pub view: NodeRef<html::Div>,
    pub at_end: RwSignal<bool>,
    feed: ThreadFeed,
    place: StoredValue<Place>,
}

impl Scroll {
    pub fn new(feed: ThreadFeed) -> Self {
        let place = StoredValue::new(Place { goal: Some(Goal::End), ..Place::default() });
        let scroll = Self { view: NodeRef::new(), at_end: RwSignal::new(true), feed, place };
        let resized = Closure::<dyn Fn()>::new(move || scroll.settle());
        let observer = ResizeObserver::new(resized.as_ref().unchecked_ref()).ok();
        let watching = StoredValue::new_local((observer, resized));
        Effect::new(move || {
            let (Some(view), Some(observer)) = (scroll.view.get(), watching.read_value().0.clone()) else { return };
            observer.observe(&view);
            view.first_element_child().inspect(|content| observer.observe(content));
        });
        on_cleanup(move || {
            _ = watching.try_with_value(|(observer, _)| observer.as_ref().map(ResizeObserver::disconnect))
        });
        scroll
    }

    pub fn go_to_end(self) {
        self.feed.load_latest();
        self.aim(Goal::End);
    }

    pub fn go_to(self, position: u32) {
        self.feed.load_around(position);
        self.aim(Goal::Message(position));
    }

    fn aim(self, goal: Goal) {
        self.place.update_value(|place| place.goal = Some(goal));
        self.settle_next_frame();
    }

    pub fn settle_next_frame(self) {
        request_animation_frame(move || self.settle());
    }

    /// Undoes what a change of content did to the view, notes the place, and loads what is about to be needed.
    pub fn settle(self) {
        let Some(Some(view)) = self.view.try_get_untracked() else { return };
        let Some((complete, count)) =
            self.feed.thread.read_untracked().as_ref().map(|it| (reaches_end(it), it.summary.message_count))
        else {
            return;
        };
        let mut place = self.place.write_value();
        let (height, last_top) = (view.client_height(), view.scroll_height() - view.client_height());
        // The reader may have scrolled in the same frame as the content changed.
        let scrolled = view.scroll_top() - place.top.min(last_top);
        let follows = self.at_end.get_untracked() && scrolled >= -1;
        let shift = place.anchor.and_then(|(position, offset)| Some(message(&view, position)?.offset_top() - offset));
        match place.goal.take() {
            Some(Goal::Message(position)) if position < count => match message(&view, position) {
                Some(target) => {
                    let (top, bottom) = (target.offset_top(), target.offset_top() + target.offset_height());
                    view.set_scroll_top(view.scroll_top().max(bottom + MARGIN - height).min(top - MARGIN));
                }
                None => place.goal = Some(Goal::Message(position)),
            },
            Some(_) => {
                view.set_scroll_top(last_top);
                place.goal = (!complete).then_some(Goal::End);
            }
            None if follows => view.set_scroll_top(last_top),
            None => _ = shift.filter(|&by| by != 0).map(|by| view.set_scroll_top(place.top + scrolled + by)),
        }
        place.top = view.scroll_top();
        place.anchor = first_in_view(&view, place.top);
        set_if_changed(self.at_end, complete && last_top - place.top <= END_SLACK);
        if place.goal.is_none() && height > 0 && !self.feed.loading.get_untracked() {
            if place.top < NEAR_EDGE {
                self.feed.load_older();
            }
            if last_top - place.top < NEAR_EDGE {
                self.feed.load_newer();
            }
        }
    }
}

fn message(view: &HtmlElement, position: u32) -> Option<HtmlElement> {
    view.query_selector(&format!("[data-position='{position}']")).ok()?.map(JsCast::unchecked_into)
}

fn first_in_view(view: &HtmlElement, top: i32) -> Option<(u32, i32)> {
    let all = view.query_selector_all("[data-position]").ok()?;
    let at = |index: u32| all.item(index).map(JsCast::unchecked_into::<HtmlElement>);
    let indexes: Vec<u32> = (0..all.length()).collect();
    let above =
        indexes.partition_point(|&index| at(index).is_some_and(|it| it.offset_top() + it.offset_height() <= top));
    let first = at(*indexes.get(above).or(indexes.last())?)?;
    Some((first.get_attribute("data-position")?.parse().ok()?, first.offset_top()))
}
