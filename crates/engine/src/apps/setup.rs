//! The lines that connect the common assistants to a workspace.

use model::{
    Result,
    apps::{AssistantSetup, GetAssistantSetup},
};
use serde_json::json;

use crate::{Context, Handle};

/// The command line is installed beside the window. An assistant's PATH is rarely the user's, so name it in full.
fn program() -> String {
    let name = format!("loopdesk{}", std::env::consts::EXE_SUFFIX);
    let beside =
        std::env::current_exe().ok().map(|running| running.with_file_name(&name)).filter(|path| path.is_file());
    beside.map_or(name, |path| path.display().to_string())
}

fn shell_line(words: impl IntoIterator<Item = String>) -> String {
    let quote = |word: String| shlex::try_quote(&word).map(String::from).unwrap_or_default();
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

impl Handle for GetAssistantSetup {
    async fn handle(self, context: &Context) -> Result<Vec<AssistantSetup>> {
        let (program, home) = (program(), context.engine().home().path().display().to_string());
        let mut arguments = vec!["mcp".to_owned(), format!("--workspace={}", context.workspace()?.name())];
        arguments.extend(self.read_only.then(|| "--read-only".into()));
        let entry = json!({ "command": program, "args": arguments, "env": { "LOOPDESK_HOME": home } });
        let run = shell_line([program].into_iter().chain(arguments));
        let variable = format!("LOOPDESK_HOME={}", shell_line([home]));
        let servers = format!("{:#}", json!({ "mcpServers": { "loopdesk": entry } }));
        let setups = [
            (
                "Claude Desktop",
                "Add this to claude_desktop_config.json (Settings > Developer > Edit Config).",
                servers.clone(),
            ),
            ("Claude Code", "Run this in a terminal.", format!("claude mcp add loopdesk --env {variable} -- {run}")),
            ("Cursor", "Add this to ~/.cursor/mcp.json.", servers),
            ("VS Code", "Add this to .vscode/mcp.json.", format!("{:#}", json!({ "servers": { "loopdesk": entry } }))),
            (
                "Codex",
                "Run this in a terminal. ChatGPT in a browser cannot reach a server on this computer.",
                format!("codex mcp add loopdesk --env {variable} -- {run}"),
            ),
            (
                "HTTP",
                "Run this, then give the assistant http://127.0.0.1:7410/mcp and the header “Authorization: Bearer TOKEN”.",
                format!("{variable} {run} --http 127.0.0.1:7410"),
            ),
        ];
        let setup = |(assistant, instruction, lines): (&str, &str, _)| AssistantSetup {
            assistant: assistant.into(),
            instruction: instruction.into(),
            lines,
        };
        Ok(setups.map(setup).into())
    }
}
