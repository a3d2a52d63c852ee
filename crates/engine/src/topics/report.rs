//! The topics of a period.
//!
//! Invariant: it counts the threads that a report on the same query does, and groups the period before together with
//! them, so that a topic is the same topic in both.

use std::cmp::Reverse;

use meaning::{Question, Vector};
use model::{
    CancelJob, ConversationId, DeskSettings, OfficeHours, Operation, Result, one_line,
    query::Calendar,
    review::words,
    topics::{GetTopics, TopicFigures, TopicId, TopicReport, TopicVolume},
};
use review::{Counted, percentiles};
use sha2::{Digest, Sha256};
use store::{Store, topics::Member};

use super::{
    Model,
    answers::{anonymous, answers},
    models::explain,
    reading::catch_up,
};
use crate::{Context, Handle, Job, blocking, search::calendar};

const LAST_LATIN: char = '\u{24F}';
const LABEL_CHARS: usize = 200;
const NO_QUESTION: &str = "No question: only a greeting, or a request for a person";

impl Handle for GetTopics {
    async fn handle(self, context: &Context) -> Result<TopicReport> {
        let (store, model) = (context.workspace()?.store().clone(), Model::required(context.engine())?);
        context.call(CancelJob { job: Self::NAME.into() }).await?;
        let job = context.job::<Self>();
        let mut report = blocking(move || report(&store, &model, &self.query, &job)).await?;
        if !self.with_conversations {
            report.topics.iter_mut().for_each(|topic| topic.conversations.clear());
        }
        Ok(report)
    }
}

fn report(store: &Store, model: &Model, query: &str, job: &Job) -> Result<TopicReport> {
    let calendar = calendar();
    let counted = Counted::new(query, &calendar)?;
    let (coverage, before) = store.read(|db| counted.against_before(db, counted.period(std::iter::empty())))?;
    let scopes = || std::iter::once(&counted.scope).chain(&before);

    catch_up(store, model, scopes(), job)?;

    let (members, office_hours) = store.read(|db| {
        let members = scopes().map(|scope| db.members(&model.key, scope)).collect::<store::Result<Vec<_>>>()?;
        Ok((members, db.setting::<DeskSettings>()?.office_hours))
    })?;
    let (now, earlier) = (&members[0], members.get(1));
    job.check()?;
    let all: Vec<&Member> = members.iter().flatten().collect();
    let figures = |group: Vec<usize>| {
        let (own, previous): (Vec<_>, Vec<_>) = group.into_iter().partition(|&at| at < now.len());
        let [own, previous] = [own, previous].map(|places| places.into_iter().map(|at| all[at]).collect::<Vec<_>>());
        figures(&own, earlier.map(|_| &previous[..]), office_hours.as_ref(), &calendar)
    };
    let mut topics: Vec<_> = groups(&all)?.into_iter().filter_map(figures).collect();
    topics.sort_by_key(|topic| Reverse((topic.is_question, topic.volume.handed_off, topic.volume.asked)));
    job.check()?;
    store.write_cache(|tx| tx.put_topics(topics.iter().map(|topic| (topic.id, &topic.conversations[..]))))?;

    let period = counted.period(now.iter().rev().map(|member| calendar.day_of(member.created_at)));
    Ok(TopicReport { topics, period, coverage, hints: counted.scope.query.hints, advice: advice(model, now) })
}

/// The English model reads other scripts as noise, and would group them all the same.
fn advice(model: &Model, members: &[Member]) -> Option<String> {
    let is_foreign =
        |text: &str| text.chars().filter(|&c| c.is_alphabetic() && c > LAST_LATIN).count() * 3 > text.chars().count();
    let foreign =
        members.iter().filter(|it| it.asked.question.as_ref().is_some_and(|asked| is_foreign(&asked.text))).count();
    (model.key == meaning::hub::ENGLISH.name && foreign * 20 > members.len()).then(|| {
        let questions = words::counted(foreign as u64, "question");
        format!("The English model cannot read {questions} here. Choose Multilingual in Settings, or with `loopdesk model multilingual`.")
    })
}

/// The places of each topic's members, and last those of the members that asked nothing.
fn groups(members: &[&Member]) -> Result<Vec<Vec<usize>>> {
    let (asking, silent): (Vec<_>, Vec<_>) = (0..members.len()).partition(|&at| members[at].asked.question.is_some());
    let stored = members.iter().filter_map(|member| member.asked.question.as_ref());
    let stored: Vec<_> = stored.map(|question| (&question.text, Vector::from_bytes(&question.vector[..]))).collect();
    let questions: Vec<_> = stored.iter().map(|(text, vector)| Question { text, vector }).collect();
    let groups = meaning::group(&questions).map_err(explain)?.into_iter();
    Ok(groups.map(|group| group.into_iter().map(|at| asking[at]).collect()).chain([silent]).collect())
}

/// `None` for a topic that only the period before had.
fn figures(
    members: &[&Member],
    previous: Option<&[&Member]>,
    office_hours: Option<&OfficeHours>,
    calendar: &Calendar,
) -> Option<TopicFigures> {
    let typical = &members.first()?.asked;
    let label = typical.question.as_ref().map(|question| one_line(&anonymous(&question.text, typical), LABEL_CHARS));
    let conversations: Vec<_> = members.iter().map(|member| member.asked.id).collect();
    let waits = members.iter().filter_map(|member| member.first_wait).map(|(began, replied)| {
        office_hours
            .map_or(replied.since(began), |hours| hours.working_time(began, replied, &calendar.zone()))
            .as_secs()
    });
    Some(TopicFigures {
        id: id_of(&conversations),
        is_question: label.is_some(),
        label: label.unwrap_or(NO_QUESTION.into()),
        volume: volume(members),
        previous: previous.map(volume),
        first_human_reply_seconds: percentiles(&mut waits.collect::<Vec<_>>()).median,
        answer: answers(members.iter().map(|member| &member.asked)).into_iter().next().map(|answer| answer.text),
        conversations,
    })
}

fn volume(members: &[&Member]) -> TopicVolume {
    members.iter().fold(TopicVolume::default(), |volume, member| TopicVolume {
        asked: volume.asked + 1,
        handed_off: volume.handed_off + u32::from(member.handed_off),
    })
}

fn id_of(conversations: &[ConversationId]) -> TopicId {
    let mut ids: Vec<_> = conversations.iter().map(ToString::to_string).collect();
    ids.sort_unstable();
    let digest = Sha256::digest(ids.concat());
    TopicId::from_hash(u64::from_be_bytes(std::array::from_fn(|at| digest[at])))
}
