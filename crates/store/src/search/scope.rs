//! Turns a query into SQL.
//!
//! Invariant: what a person typed reaches SQLite only as a bound value, and reaches FTS5 only as folded tokens.

use model::{
    Time,
    query::{Calendar, Clause, Comparison, Day, Filter, Literal, Part, Query, State, Term},
    review::Subject,
};
use rusqlite::{functions::FunctionFlags, types::Value};

use super::{
    index::{END, EVERY},
    words::quoted,
};
use crate::{Db, Result};

/// Takes a thread's key out of its index entry's rowid. See schema.sql.
const KEY_OF_ENTRY: &str = "search.rowid & 0x3FFFFFF";

/// Means IS NOT NULL, but persuades the planner to use the column's small index.
const ANY_TIME: &str = "BETWEEN -9223372036854775807 AND 9223372036854775807";

/// The threads that a query matches at one moment, in one time zone.
#[derive(Debug, Clone)]
pub struct Scope {
    pub query: Query,
    pub calendar: Calendar,
}

/// `FROM` and `WHERE` over `threads` named `t`, with their parameters.
pub(crate) struct Matching {
    pub sql: String,
    pub params: Vec<Value>,
    /// The column that orders it by latest activity without a sort.
    pub recency: &'static str,
}

impl Scope {
    pub fn new(query: &str, calendar: Calendar) -> model::Result<Self> {
        Ok(Self { query: Query::parse(query)?, calendar })
    }

    pub(crate) fn matching(&self, db: &Db<'_>) -> Result<Matching> {
        let is_by_clock =
            |literal: &Literal| matches!(literal.term, Term::Filter(Filter::HandoffDay(_) | Filter::HandoffHour(_)));
        if self.query.literals().any(is_by_clock) {
            let calendar = std::panic::AssertUnwindSafe(self.calendar.clone());
            db.connection.create_scalar_function("hour_of_week", 1, FunctionFlags::SQLITE_UTF8, move |call| {
                let local = call.get::<Option<i64>>(0)?.map(|at| calendar.weekday_and_hour(Time::from_micros(at)));
                Ok(local.map(|(weekday, hour)| weekday * 24 + hour))
            })?;
        }
        let roles: Vec<_> = self.query.confined_to().iter().map(ToString::to_string).collect();
        let columns = if roles.is_empty() { String::new() } else { format!("{{{}}} : ", roles.join(" ")) };
        Builder {
            db,
            calendar: &self.calendar,
            wants_tests: self.query.asks_for(State::Test),
            subject: self.query.reviewed_subject(),
            columns,
            params: Vec::new(),
        }
        .build(&self.query)
    }
}

struct Builder<'a> {
    db: &'a Db<'a>,
    calendar: &'a Calendar,
    /// Nobody is kept waiting in a test thread, unless the query is about those.
    wants_tests: bool,
    /// Confines filters on scores to the reviews that the query names.
    subject: Option<Subject>,
    /// Confines words to the roles that the query names.
    columns: String,
    params: Vec<Value>,
}

enum Test {
    /// An FTS5 expression.
    Index(String),
    /// An SQL condition, which may be NULL where it is not true.
    Row(String),
}

impl Builder<'_> {
    fn build(mut self, query: &Query) -> Result<Matching> {
        let (mut wanted, mut unwanted, mut conditions, mut rare) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        // A reply that failed because its thread was deleted must stay within reach.
        let wants_unsent = query.required().any(|filter| *filter == Filter::Has(Part::Unsent));
        if !query.asks_for(State::Deleted) && !wants_unsent {
            conditions.push("+t.deleted_at IS NULL".to_owned());
        }
        for Clause(literals) in &query.clauses {
            let tests = literals.iter().map(|literal| Ok((literal.negated, self.test(&literal.term)?)));
            let tests = tests.collect::<Result<Vec<_>>>()?;
            let in_index = |(negated, test): &(bool, Test)| match test {
                Test::Index(text) if *negated => Some(format!("(\"{EVERY}\" NOT {text})")),
                Test::Index(text) => Some(text.clone()),
                Test::Row(_) => None,
            };
            match (tests.as_slice(), tests.iter().map(in_index).collect::<Option<Vec<_>>>()) {
                ([(true, Test::Index(text))], _) => unwanted.push(text.clone()),
                (_, Some(alternatives)) => wanted.push(format!("({})", alternatives.join(" OR "))),
                (_, None) if literals.iter().all(is_rare) => rare.push(self.any_of(tests)),
                (_, None) => conditions.push(self.any_of(tests)),
            }
        }
        let mut matching = Matching { sql: "FROM threads t WHERE 1".into(), params: Vec::new(), recency: "t.recency" };
        if !wanted.is_empty() || !unwanted.is_empty() {
            let mut text = if wanted.is_empty() { format!("\"{EVERY}\"") } else { wanted.join(" AND ") };
            if !unwanted.is_empty() {
                text = format!("({text}) NOT ({})", unwanted.join(" OR "));
            }
            let text = self.bind(text);
            matching.sql = format!(
                "FROM search CROSS JOIN threads t INDEXED BY threads_by_key ON t.key = {KEY_OF_ENTRY} WHERE search MATCH {text}"
            );
            matching.recency = "search.rowid";
            if !rare.is_empty() {
                // Listing the few threads once spares a look at the row of every thread that has the words.
                rare = vec![format!("+({KEY_OF_ENTRY}) IN (SELECT t.key FROM threads t WHERE {})", rare.join(" AND "))];
            }
        }
        matching.sql.extend(rare.iter().chain(&conditions).flat_map(|condition| [" AND ", condition]));
        Ok(Matching { params: self.params, ..matching })
    }

    fn any_of(&mut self, tests: Vec<(bool, Test)>) -> String {
        let conditions = tests.into_iter().map(|(negated, test)| {
            let condition = match test {
                Test::Index(text) => {
                    format!("t.key IN (SELECT {KEY_OF_ENTRY} FROM search WHERE search MATCH {})", self.bind(text))
                }
                Test::Row(condition) => condition,
            };
            if negated { format!("({condition}) IS NOT TRUE") } else { condition }
        });
        format!("({})", conditions.collect::<Vec<_>>().join(" OR "))
    }

    fn bind(&mut self, value: impl Into<Value>) -> String {
        self.params.push(value.into());
        format!("?{}", self.params.len())
    }

    fn start_of(&mut self, day: Day) -> String {
        self.bind(self.calendar.start_of(day.date(self.calendar.today())).micros())
    }

    fn test(&mut self, term: &Term) -> Result<Test> {
        match term {
            Term::Filter(filter) => Ok(self.filter(filter)),
            Term::Text(phrases) => {
                let phrases = phrases.iter().map(|phrase| Ok(self.columns.clone() + &self.db.spelled_out(phrase)?));
                Ok(Test::Index(format!("({})", phrases.collect::<Result<Vec<_>>>()?.join(" AND "))))
            }
        }
    }

    fn filter(&mut self, filter: &Filter) -> Test {
        Test::Row(match filter {
            Filter::From(phrase) => return Test::Index(format!("({{email who}} : {})", quoted(phrase))),
            Filter::FromAddress(phrase) => return Test::Index(format!("(email : ^ {})", quoted(phrase))),
            Filter::Role(role) => return Test::Index(format!("({role} : \"{END}\")")),
            Filter::Is(state) => self.state(*state),
            Filter::Has(part) => has(*part).into(),
            Filter::Origin(origin) => format!("t.origin = {} COLLATE NOCASE", self.bind(origin.to_string())),
            Filter::Tag(tag) => {
                format!("t.id IN (SELECT conversation FROM tags WHERE tag = {})", self.bind(tag.clone()))
            }
            Filter::Id(id) => format!("t.id = {}", self.bind(id.to_string())),
            Filter::Topic(topic) => format!(
                "t.id IN (SELECT value FROM topics, json_each(conversations) WHERE topics.id = {})",
                self.bind(topic.to_string())
            ),
            Filter::Score(comparison, score) => {
                let score = self.bind(*score);
                reviewed(self.subject, &format!("score {} {score}", sign(*comparison)))
            }
            Filter::Reviewed(subject) => reviewed(Some(*subject), "1"),
            Filter::Missed(name) => {
                reviewed(self.subject, &format!("{} IN (SELECT value FROM json_each(missed))", self.bind(name.clone())))
            }
            Filter::Idle(comparison, length) => {
                format!("{} {} t.last_activity", self.bind((self.calendar.now - *length).micros()), sign(*comparison))
            }
            Filter::After(day) => format!("t.created_at >= {}", self.start_of(*day)),
            Filter::Before(day) => format!("t.created_at < {}", self.start_of(*day)),
            Filter::HandoffDay(weekday) => format!("hour_of_week(t.handoff_at) / 24 = {weekday}"),
            Filter::HandoffHour(hour) => format!("hour_of_week(t.handoff_at) % 24 = {hour}"),
        })
    }

    fn state(&mut self, state: State) -> String {
        match state {
            State::Open => "t.status = 'open'".into(),
            State::Closed => "t.status = 'closed'".into(),
            State::Ai => "t.mode = 'ai'".into(),
            State::Human => "t.mode = 'human'".into(),
            State::Waiting if self.wants_tests => format!("t.waiting_since {ANY_TIME}"),
            State::Waiting => format!("t.waiting_since {ANY_TIME} AND NOT t.test"),
            State::Deleted => format!("t.deleted_at {ANY_TIME}"),
            State::Unread => "t.unread".into(),
            State::Snoozed => format!("t.snoozed_until > {}", self.bind(self.calendar.now.micros())),
            State::Mine => "t.mine".into(),
            State::Test => "t.test".into(),
            State::Reviewed => reviewed(None, "1"),
            State::Passed => reviewed(self.subject, "passed"),
            State::Failed => reviewed(self.subject, "NOT passed"),
        }
    }
}

/// Whether an index of its own lists the threads that pass it.
fn is_rare(literal: &Literal) -> bool {
    match literal.filter() {
        Some(Filter::Is(state)) => !matches!(state, State::Open | State::Closed | State::Ai | State::Human),
        Some(Filter::Has(part)) => !matches!(part, Part::Handoff | Part::Question | Part::Reply | Part::Messages),
        Some(Filter::Tag(_) | Filter::Id(_) | Filter::Score(..) | Filter::Reviewed(_) | Filter::Missed(_)) => true,
        _ => false,
    }
}

fn has(part: Part) -> &'static str {
    match part {
        Part::Handoff => "t.handed_off",
        Part::Action => "t.has_action",
        Part::Note => "t.id IN (SELECT conversation FROM notes)",
        Part::Tag => "t.id IN (SELECT conversation FROM tags)",
        Part::Draft => "t.id IN (SELECT conversation FROM drafts)",
        Part::Unsent => "t.id IN (SELECT conversation FROM outbox WHERE state <> 'sent')",
        Part::Question => "t.has_visitor",
        Part::Reply => "t.first_human_at IS NOT NULL",
        Part::Messages => "t.fetched_at IS NOT NULL",
    }
}

fn reviewed(subject: Option<Subject>, condition: &str) -> String {
    let subject = subject.map(|subject| format!(" AND subject = '{}'", subject.as_str())).unwrap_or_default();
    format!("t.id IN (SELECT conversation FROM reviews WHERE {condition}{subject})")
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Equal => "=",
        Comparison::AtLeast => ">=",
        Comparison::More => ">",
    }
}
