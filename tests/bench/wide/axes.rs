//! What grows, and the work that is timed as it does.
//!
//! In any of the three, `{id}` is an open thread, `{ids}` all of those, `{app}` the outside app, `{url}` its address,
//! and `{turn}` counts the samples.

use super::scene::{self, Scene};

pub struct Axis {
    pub name: &'static str,
    pub usual: usize,
    pub scene: fn(usize) -> Scene,
    /// Whether MCP and the window meet the documented rate limits. Commands never do.
    pub limits: bool,
    pub features: &'static [Feature],
}

pub struct Feature {
    pub name: &'static str,
    /// The arguments of `loopdesk`.
    pub command: Option<&'static str>,
    /// `APP METHOD PATH [BODY]` for `app_api`, or `apps ACTION APP`.
    pub call: Option<&'static str>,
    /// `STEP | STEP => CSS`: timed from the last step to the end of the frame in which what CSS matches has changed
    /// and shows text. A step is a key, `type TEXT`, `choose LABEL`, `click CSS`, or a wait: `see CSS` or `gone CSS`.
    pub steps: Option<&'static str>,
    /// A second time would not be the same work.
    pub once: bool,
}

const fn feature(name: &'static str) -> Feature {
    Feature { name, command: None, call: None, steps: None, once: false }
}

impl Feature {
    const fn command(self, command: &'static str) -> Self {
        Self { command: Some(command), ..self }
    }

    const fn mcp(self, call: &'static str) -> Self {
        Self { call: Some(call), ..self }
    }

    const fn window(self, steps: &'static str) -> Self {
        Self { steps: Some(steps), ..self }
    }

    const fn once(self) -> Self {
        Self { once: true, ..self }
    }
}

const fn axis(name: &'static str, usual: usize, scene: fn(usize) -> Scene, features: &'static [Feature]) -> Axis {
    Axis { name, usual, scene, limits: true, features }
}

pub static AXES: [Axis; 10] = [
    axis("Threads", 1000, scene::threads, THREADS),
    axis("Messages in a thread", 200, scene::long_thread, MESSAGES),
    axis("Tags", 100, scene::tags, TAGS),
    axis("Saved views", 10, scene::views, VIEWS),
    axis("Saved replies", 100, scene::replies, REPLIES),
    axis("Notes and reviews", 200, scene::reviews, REVIEWS),
    axis("Writes at once", 100, scene::open_threads, OUTBOX),
    axis("Workspaces", 3, scene::workspaces, WORKSPACES),
    Axis { limits: false, ..axis("Scenarios", 50, scene::scenarios, SCENARIOS) },
    axis("Operations in a contract", 200, scene::contract, CONTRACT),
];

/// From Snoozed, which is empty, to All.
const SHOW_LIST: &str = "Mod+1 | 5 | gone .thread-row | 7 => .thread-row";
const SHOW_THREAD: &str = "Mod+1 | 5 | gone .thread-pane .msg | 7 => .thread-pane .msg";

const REPLY: Feature = feature("Reply")
    .command("reply {id} 'On it {turn}'")
    .mcp(r#"inbox POST conversations/{id}/replies {"content": "Done {turn}"}"#);
const NOTE: Feature = feature("Add a note")
    .command("note {id} 'Called {turn}'")
    .mcp(r#"inbox POST conversations/{id}/notes {"text": "Wrote {turn}"}"#)
    .window("Mod+1 | 7 | n | type Asked {turn} | Mod+Enter => .thread-pane .note");
const FIRST_SYNC: Feature = feature("First sync").command("sync").once();
const IMPORT_WORK: Feature = feature("Import them").command("import work.jsonl --workspace Shop").once();
const BACKUP: Feature = feature("Back up").command("backup work.backup");
const RESTORE: Feature = feature("Restore").command("restore work.backup");

const THREADS: &[Feature] = &[
    FIRST_SYNC,
    feature("Sync again").command("sync"),
    feature("List a view").command("search").mcp("inbox GET handoffs").window(SHOW_LIST),
    feature("Search")
        .command("search hotel")
        .mcp("inbox GET conversations?query=hotel")
        .window("Mod+1 | / | type zeppelin | gone .thread-row | type hotel => .thread-row mark"),
    feature("Find in the palette").window("Mod+k | type hotel => .palette-option:nth-child(5)"),
    REPLY,
    feature("Report on all")
        .command("report")
        .mcp("inbox GET reports/volume")
        .window("Mod+3 | / | type after:2020 | Mod+, | gone .kpi | Mod+3 => .kpi"),
    feature("Draw a sample")
        .command("sample has:handoff --new")
        .window("Mod+2 | choose New sample | click dialog[open] .primary => .sample")
        .once(),
    feature("Tag all").window("Mod+1 | 7 | Mod+a | t | type swept | click dialog[open] .primary => .toast").once(),
    feature("Export all").command("export -o all.jsonl"),
    feature("Import all").command("import all.jsonl --workspace Copy").once(),
    feature("Check health").command("doctor"),
    feature("Forget a visitor").command("forget {id} --yes").once(),
];

const MESSAGES: &[Feature] = &[
    FIRST_SYNC,
    feature("Read it").command("show {id}").mcp("inbox GET conversations/{id}").window(SHOW_THREAD),
    feature("Find a word in it")
        .command("search zeppelin")
        .mcp("inbox GET conversations?query=zeppelin")
        .window("Mod+2 | / | type zeppelin | Mod+, | gone .reader | Mod+2 => .reader mark"),
    REPLY.window("Mod+1 | 7 | r | type Sorry {turn} | Mod+Enter => .thread-pane .thread"),
    NOTE,
    feature("Score it").command("score {id} met met met met met"),
    feature("Export it, masked").command("export --mask -o thread.html"),
];

const TAGS: &[Feature] = &[
    IMPORT_WORK,
    feature("List them").command("tags").mcp("inbox GET tags").window("Mod+1 | 7 | t => dialog [role=group]"),
    feature("Tag a thread")
        .command("tag {id} new{turn}")
        .mcp(r#"inbox PATCH conversations/{id}/tags {"add": ["other{turn}"]}"#)
        .window("Mod+1 | 7 | t | see dialog [role=group] | type third | click dialog[open] .primary => .toast")
        .once(),
    feature("List by tag")
        .command("search tag:label7")
        .mcp("inbox GET conversations?query=tag:label7")
        .window("Mod+1 | / | type zeppelin | gone .thread-row | type tag:label7 => .thread-row"),
];

const VIEWS: &[Feature] = &[
    feature("List them; in the window, with counts")
        .command("views")
        .window("Mod+, | gone .views | Mod+1 => .views .view:nth-of-type(8) .num"),
    feature("Add one").command("views add 'New {turn}' is:closed"),
    feature("Change view").window(SHOW_LIST),
];

const REPLIES: &[Feature] = &[
    feature("Import them").command("replies import replies.csv").once(),
    feature("List them").command("replies").window("Mod+, | choose General | choose Replies => .setting p.cut"),
    feature("Offer them in the composer").window("Mod+1 | r | type Hello | gone .suggest | type /ans => .suggest"),
];

const REVIEWS: &[Feature] = &[
    IMPORT_WORK,
    feature("Read a thread with a tenth of the notes")
        .command("notes {id}")
        .mcp("inbox GET conversations/{id}/notes")
        .window("Mod+1 | 5 | gone .thread-pane .note | 7 => .thread-pane .note"),
    NOTE,
    feature("List by score")
        .command("search score:<90")
        .mcp("inbox GET conversations?query=score:%3C90")
        .window("Mod+2 | / | type score:<90 | Mod+, | gone .results | Mod+2 => .results .item"),
    feature("Quality report")
        .command("quality")
        .mcp("inbox GET reports/quality")
        .window("Mod+3 | / | type after:2020 | choose Overview | gone .quality | choose Quality => .criterion-name"),
    feature("Printable quality report").command("export --content quality -o quality.html"),
    BACKUP,
    RESTORE,
];

const OUTBOX: &[Feature] = &[
    feature("Close them, until all are sent").command("close {ids}").once(),
    feature("Queue them")
        .command("reopen {ids} --queue")
        .window("Mod+1 | 6 | see .thread-row.on | x | click .head .small.quiet | Shift+E | click dialog[open] .primary => .toast")
        .once(),
    feature("List the outbox")
        .command("outbox")
        .mcp("inbox GET outbox")
        .window("Mod+1 | 5 | gone .thread-row | 9 => .thread-row"),
    feature("Cancel them").window("click .bulk-progress .btn => .toast:last-child").once(),
    feature("Snooze them").window("Mod+1 | 7 | Mod+a | s | type 2 hours | Enter => .toast").once(),
];

const WORKSPACES: &[Feature] = &[
    feature("List them").command("workspaces").window("Mod+, | choose General | choose Workspaces => .setting .pill"),
    feature("Search one").command("search hotel").mcp("inbox GET conversations?query=hotel").window(SHOW_LIST),
    feature("Switch").window("Mod+1 | click .workspace | choose Archive 1 => .thread-row").once(),
    BACKUP,
    RESTORE,
];

const SCENARIOS: &[Feature] = &[
    feature("List or plan them")
        .command("test --dry-run")
        .mcp("visitor GET scenarios")
        .window("Mod+, | gone .scenarios | Mod+4 => .scenarios .virtual .item"),
    feature("Run them, with a reply delay of 20 ms")
        .command("test --junit junit.xml --html report.html")
        .mcp("visitor POST runs {}")
        .window("Mod+4 | Shift+R | click dialog[open] .primary => .scenarios .head .primary")
        .once(),
];

const CONTRACT: &[Feature] = &[
    feature("Add the app").command("apps add Again --openapi large.json --base-url {url}"),
    feature("List them")
        .command("apps list Large")
        .mcp("apps retrieve {app}")
        .window("Mod+5 | choose Visitor | see .app-operation | choose Large => .app-operation"),
    feature("Fetch the contract").mcp("apps retrieve_contract {app}"),
    feature("Filter them").window("Mod+5 | / | type zeppelin | gone .app-operation | type things1 => .app-operation"),
    feature("Show the next one's form").window("Mod+5 | see .app-fields | j => .app-call"),
    feature("Call one").command("apps call Large GET openapi.json").mcp("{app} GET openapi.json"),
];
