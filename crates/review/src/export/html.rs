//! Exports as one HTML file, to read or print.
//!
//! Invariant: the page has no script and loads nothing, and `maud` escapes every text.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use model::{
    Message, Role, Time, one_line,
    query::{Calendar, WEEKDAYS},
    review::{
        Note, Quality, QualityReport, Report, Review, percent,
        words::{self, Change, Headline, count, percentage},
    },
    visitor_label,
};

use crate::Record;

/// The start of a page. HTML lets the end tags go unwritten, so the rest can be streamed after it.
pub fn opening(title: &str, subtitle: &str) -> Markup {
    html! {
        (DOCTYPE) (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { (title) }
            style { (PreEscaped(include_str!("page.css"))) }
        }
        h1 { (title) }
        p.dim { (subtitle) }
    }
}

fn when(time: Time, calendar: &Calendar) -> String {
    calendar.zone().to_datetime(time.timestamp()).strftime("%-d %b %Y, %H:%M").to_string()
}

pub fn thread(record: &Record, calendar: &Calendar) -> Markup {
    let is_pinned = |note: &Note| record.messages().iter().any(|message| Some(message.id) == note.message);
    html! {
        article {
            (heading(record, calendar))
            @for review in &record.local.reviews { (verdict(review)) }
            @if record.messages.is_none() { p.dim { "Its messages are not saved." } }
            @for message in record.messages() { (bubble(record, message, calendar)) }
            @for loose in record.local.notes.iter().filter(|note| !is_pinned(note)) { (note(loose)) }
        }
    }
}

/// A failed thread: why it failed, and only the messages that have comments.
pub fn failure(record: &Record, calendar: &Calendar) -> Markup {
    let notes = &record.local.notes;
    let question = record.messages().iter().find(|message| message.role == Role::Visitor).map(|message| message.id);
    let shown =
        |message: &&Message| Some(message.id) == question || notes.iter().any(|note| note.message == Some(message.id));
    let messages = record.messages.as_ref().map(|messages| messages.iter().filter(shown).cloned().collect());
    thread(&Record { messages, conversation: record.conversation.clone(), local: record.local.clone() }, calendar)
}

fn heading(record: &Record, calendar: &Calendar) -> Markup {
    let conversation = &record.conversation;
    let visitor = &conversation.chat_user;
    html! {
        header {
            h3 { bdi { (visitor_label(conversation)) } }
            small {
                @if let Some(email) = &visitor.email { bdi { (one_line(email, 254)) } " · " }
                @if !visitor.identity_verified && (visitor.name.is_some() || visitor.email.is_some()) { "Not verified · " }
                (when(conversation.created_at, calendar)) " · " (words::label(words::origin(&conversation.origin)))
                " · " (words::label(conversation.status.as_str())) " · " (conversation.id)
                @for tag in &record.local.tags { " · #" bdi { (tag) } }
            }
        }
    }
}

fn verdict(review: &Review) -> Markup {
    html! {
        p {
            b.better[review.verdict.passed].worse[!review.verdict.passed] { (review.verdict.label()) }
            " " (review.subject.label()) ", reviewed by " bdi { (review.reviewer.name) } "."
            @for (criterion, rating) in review.marks().filter(|(_, rating)| rating.falls_short()) {
                " " (criterion.name) ": " (rating.label().to_lowercase()) @if criterion.critical { " (critical)" } "."
            }
        }
    }
}

fn bubble(record: &Record, message: &Message, calendar: &Calendar) -> Markup {
    let who = match &message.role {
        Role::Visitor => "Visitor",
        Role::Assistant => "AI agent",
        Role::Human => "Human",
        Role::Other(other) => other,
    };
    html! {
        .message.assistant[message.role == Role::Assistant].human[message.role == Role::Human] {
            small { b { (words::label(who)) } " " (when(message.created_at, calendar)) }
            .text dir="auto" { (message.text()) }
            @for comment in record.local.notes.iter().filter(|note| note.message == Some(message.id)) { (note(comment)) }
        }
    }
}

fn note(note: &Note) -> Markup {
    html! {
        .note {
            small {
                b { "Private " (if note.message.is_some() { "comment" } else { "note" }) } " by " (one_line(&note.author, 120))
                @if let Some(criterion) = &note.criterion { " on “" (one_line(criterion, 120)) "”" }
            }
            .text dir="auto" { (note.text) }
        }
    }
}

fn change(change: Option<&Change>) -> Markup {
    html! {
        @if let Some(change) = change {
            small {
                span.better[change.better == Some(true)].worse[change.better == Some(false)] { (change.text) }
                " · was " (change.was)
            }
        }
    }
}

fn figures(headlines: &[Headline]) -> Markup {
    html! {
        .figures {
            @for headline in headlines {
                div {
                    small { (headline.label) } b { (headline.value) } (change(headline.change.as_ref()))
                    @if let Some(detail) = &headline.detail { small { (detail) } }
                }
            }
        }
    }
}

pub fn report(report: &Report) -> Markup {
    let bars = report.bars(120);
    let tallest = bars.iter().map(|bar| bar.ai_alone + bar.handed_off).max().unwrap_or(0);
    let height = |threads| format!("height:{}%", percent(threads, tallest).unwrap_or(0.0));
    html! {
        (figures(&report.headlines()))
        p.dim { (report.figures.replies_sentence()) " " (report.coverage.sentence()) }
        section {
            h2 { (words::volume_title(&bars)) }
            p.dim { "Grey: AI alone. Blue, at the foot: with a human. The tallest bar is " (count(tallest)) "." }
            .bars {
                @for bar in &bars {
                    div title=(format!("{}: {} AI alone, {} with a human", bar.period.label(), bar.ai_alone, bar.handed_off)) {
                        i style=(height(bar.handed_off)) {} i style=(height(bar.ai_alone)) {}
                    }
                }
            }
            .ends { small { (report.period.first) } small { (report.period.last) } }
        }
        section {
            h2 { "Conversations by origin" }
            table {
                tr { th { "Origin" } th { "Conversations" } th { "AI alone" } th { "Handed off" } th { "Handoff rate" } }
                @for origin in &report.origins {
                    @let total = origin.ai_alone + origin.handed_off;
                    tr {
                        td { (words::label(words::origin(&origin.origin))) } td { (count(total)) } td { (count(origin.ai_alone)) }
                        td { (count(origin.handed_off)) } td { (percentage(percent(origin.handed_off, total))) }
                    }
                }
            }
        }
        section {
            h2 { "Handoffs by weekday and hour" }
            table.heat {
                tr { th {} @for hour in 0..24 { th { (format!("{hour:02}")) } } }
                @for (day, hours) in WEEKDAYS.iter().zip(report.handoffs_by_hour) {
                    tr {
                        th { (format!("{day:.3}")) }
                        @for handoffs in hours { td class={ "h" (report.heat(handoffs)) } { @if handoffs > 0 { (handoffs) } } }
                    }
                }
            }
            @if let Some(busiest) = report.busiest() { p.dim { "Busiest: " (busiest) "." } }
        }
    }
}

/// Everything but the failed threads, which follow it.
pub fn quality(report: &QualityReport, conversations: u32, reviewed: u32, failed: u32) -> Markup {
    html! {
        p { "Sample size: " (count(reviewed)) " of " (words::counted(conversations, "conversation")) " reviewed." }
        p.dim { (report.coverage.sentence()) }
        @for quality in &report.subjects { (subject(quality)) }
        h2 { "Failed conversations: " (count(failed)) }
    }
}

fn subject(quality: &Quality) -> Markup {
    html! {
        section {
            h2 { (quality.subject.label()) }
            @if quality.scores.reviews == 0 {
                p.dim { "No reviews in this period." }
            } @else {
                (figures(&quality.headlines()))
                table {
                    tr { th { "Criterion" } th { "Rated" } th { "Fell short" } th { "Score" } th { "Against the period before" } }
                    @for criterion in &quality.criteria {
                        tr {
                            td { (criterion.name) } td { (count(criterion.rated)) } td { (count(criterion.fell_short)) }
                            td { (percentage(criterion.mean)) }
                            td { (change(Change::in_points(criterion.mean, criterion.previous_mean, true).as_ref())) }
                        }
                    }
                }
            }
        }
    }
}
