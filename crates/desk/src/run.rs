//! The lock holder's loop: ask the planner, send, apply the answer.

use std::pin::pin;

use assistloop::{Call, Client, Ledger, Page, Paging, Permit};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use model::{Conversation, ConversationId, OutboxItem, Time};
use store::Result;

use crate::{
    Feed,
    desk::Desk,
    landing::{Answered, Polled},
    planner::{Job, List, Part, Stamp, Want},
    sending::{self, Written},
};

enum Landed {
    List((List, Part, Paging), Stamp, Answered<Page<Conversation>>),
    Get(ConversationId, Stamp, Answered<Conversation>),
    Poll(Polled),
    Write(OutboxItem, Stamp, Answered<Written>),
}

type Flights = FuturesUnordered<BoxFuture<'static, Landed>>;

/// Serves every process's wishes and drains the outbox, until `stop` resolves and the writes under way have their
/// answers. Only the holder of the workspace's lock may call it. `reconnect` reads the key again.
pub async fn run<Connecting: Future<Output = model::Result<Client>>>(
    feed: &Feed,
    mut client: Client,
    reconnect: impl Fn() -> Connecting,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let clock = client.clock().clone();
    let mut changes = feed.follow()?;
    let mut desk = Desk::open(feed.store().clone(), clock.now())?;
    let mut flights = Flights::new();
    let mut stop = pin!(stop);
    loop {
        if desk.is_ahead_of(clock.now()) {
            finish_writes(&mut desk, &mut flights, &client).await?;
            desk = Desk::open(feed.store().clone(), clock.now())?;
        }
        if let Some(changed) = changes.look()? {
            desk.absorb(&changed, clock.now())?;
        }
        if std::mem::take(&mut desk.wants_new_client) {
            client = reconnect().await.unwrap_or(client);
        }
        let ledger = client.ledger();
        let next_chore = desk.tend(&ledger, flights.is_empty(), clock.now())?;
        let next_request = launch(&mut desk, &client, ledger, &mut flights)?;
        tokio::select! {
            biased;
            () = &mut stop => return finish_writes(&mut desk, &mut flights, &client).await,
            Some(first) = flights.next() => {
                // Let the connections deliver what else has arrived, so that it shares a transaction.
                tokio::task::yield_now().await;
                let more = std::iter::from_fn(|| flights.next().now_or_never().flatten());
                land(&mut desk, std::iter::once(first).chain(more), &client)?;
            }
            changed = changes.next() => desk.absorb(&changed?, clock.now())?,
            () = tokio::time::sleep(next_chore.min(next_request).since(clock.now())) => {}
        }
    }
}

/// Starts every request that is due, and gives the time at which another may be.
fn launch(desk: &mut Desk, client: &Client, mut ledger: Ledger, flights: &mut Flights) -> Result<Time> {
    loop {
        let now = client.clock().now();
        let reserved = desk
            .planner
            .next(&ledger, now)
            .and_then(|want| Ok((want, client.try_reserve(want.job.budget(), want.priority)?)));
        match reserved {
            Ok((want, permit)) => flights.extend(start(desk, &want, permit, client.clone(), now)?),
            Err(later) => return Ok(later),
        }
        ledger = client.ledger();
    }
}

fn start(
    desk: &mut Desk,
    want: &Want,
    permit: Permit,
    client: Client,
    now: Time,
) -> Result<Option<BoxFuture<'static, Landed>>> {
    let sent = desk.planner.begin(want, now);
    Ok(match want.job {
        Job::List(list, part, paging) => Some(
            async move {
                Landed::List((list, part, paging), sent, client.send(permit, &Call::list(&list.filter(), paging)).await)
            }
            .boxed(),
        ),
        Job::Get(id) => Some(async move { Landed::Get(id, sent, client.send(permit, &Call::get(id)).await) }.boxed()),
        Job::Poll(id) => desk.planner.roster.get(id).map(|thread| {
            let (call, revision) = (
                Call::messages(id, thread.page(desk.planner.roster.page_size, want.priority, now)),
                thread.standing.revision,
            );
            async move { Landed::Poll(Polled { id, revision, sent, page: client.send(permit, &call).await }) }.boxed()
        }),
        Job::Write(id) => desk.begin_write(id, now)?.map(|write| {
            async move {
                let answer = sending::send(&client, permit, &write).await;
                Landed::Write(write, sent, answer)
            }
            .boxed()
        }),
    })
}

fn land(desk: &mut Desk, answers: impl Iterator<Item = Landed>, client: &Client) -> Result<()> {
    let now = client.clock().now();
    desk.skew_seconds = client.skew_seconds();
    let mut polls = Vec::new();
    for answer in answers {
        match answer {
            Landed::List(request, sent, page) => desk.land_list(request, sent, page, now)?,
            Landed::Get(id, sent, conversation) => desk.land_get(id, sent, conversation, now)?,
            Landed::Poll(poll) => polls.push(poll),
            Landed::Write(write, sent, answer) => desk.land_write(&write, sent, answer, now)?,
        }
    }
    if polls.is_empty() { Ok(()) } else { desk.land_polls(polls, now) }
}

/// Leaving now would make a reply that is on its way unconfirmed. Reads are simply dropped.
async fn finish_writes(desk: &mut Desk, flights: &mut Flights, client: &Client) -> Result<()> {
    while desk.planner.outbound.is_sending()
        && let Some(answer) = flights.next().await
    {
        land(desk, std::iter::once(answer), client)?;
    }
    flights.clear();
    Ok(())
}
