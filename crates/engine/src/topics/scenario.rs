//! A topic as a QA scenario.

use std::path::PathBuf;

use model::{
    Error, Result, one_line,
    qa::{GetLab, SaveScenario},
    topics::{GetTopic, MakeTopicScenario, TopicDetail},
};
use review::{Cell, Csv, Failure, Out, Table, write_whole};
use serde_json::json;

use crate::{Context, Handle, blocking};

impl Handle for MakeTopicScenario {
    async fn handle(self, context: &Context) -> Result<PathBuf> {
        let detail = context.call(GetTopic { id: self.id }).await?;
        let text = scenario(&detail).ok_or_else(|| Error::invalid("Nothing was asked in this topic's threads."))?;
        let folder = context.call(GetLab).await?.folder;
        let rows = blocking(move || {
            // An earlier scenario's rows may have been edited since.
            let names = (1..).map(|number| {
                format!("topic-{}{}.csv", self.id, if number > 1 { format!("-{number}") } else { String::new() })
            });
            let name = names.into_iter().find(|name| !folder.join(name).exists()).unwrap_or_default();
            write_whole(Some(&folder.join(&name)), |out| Ok(write_rows(out, &detail.phrasings)?))?;
            Ok(name)
        });
        let text = text.replacen("\nsteps:", &format!("\nrows: {}\nsteps:", rows.await?), 1);
        context.call(SaveScenario { path: None, text, opened: String::new() }).await
    }
}

/// It passes once the AI answers every phrasing itself. A human's answer is only offered: it may tell of a deed, such
/// as a refund, that the AI should not claim.
fn scenario(detail: &TopicDetail) -> Option<String> {
    let quoted = |text: &str, most| json!(one_line(text, most).replace("{{", "\\{{"));
    let offer = detail.answers.first().map(|answer| {
        format!(
            "      # To check the answer too, reword what a human said:\n      # means: {}\n",
            quoted(&answer.text, 300)
        )
    });
    Some(format!(
        "name: {}\ntags: [topic]\nsteps:\n  - say: \"{{{{question}}}}\"\n  - expect:\n      role: assistant\n      mode: ai\n{}",
        quoted(detail.phrasings.first()?, 80),
        offer.unwrap_or_default()
    ))
}

fn write_rows(out: Out<'_>, phrasings: &[String]) -> Result<(), Failure> {
    let mut table = Box::new(Csv::new(out, &[("question", 0)])?);
    phrasings.iter().try_for_each(|phrasing| table.row(&[Cell::text(phrasing)]))?;
    table.finish()
}
