//! The commands for the user's language model.

use std::process::ExitCode;

use anyhow::{Context as _, Result};

use super::{Context, output};
use crate::model::DocumentId;
use crate::model::review::Cancel;
use crate::workspace::language_model::{Endpoint, KeySource};

#[derive(clap::Subcommand)]
pub enum Command {
    /// The language model that writes prompt fields and can be asked about doubts
    #[command(subcommand)]
    Llm(LlmCommand),
}

#[derive(clap::Subcommand)]
pub enum LlmCommand {
    /// Chooses an OpenAI-compatible server, such as http://localhost:11434/v1
    Set {
        url: String,
        #[arg(long, value_name = "NAME")]
        model: String,
    },
    /// Stops sending anything; answers so far are kept
    Off,
    /// Says which text goes where
    Show,
    /// Reads the server's key from standard input and keeps it in the system's keychain
    Key {
        /// Removes the key from the keychain
        #[arg(long)]
        remove: bool,
    },
    /// Sends a greeting, to see that address, model and key work
    Test,
    /// Writes the prompt fields that have no answer yet
    Fill,
    /// Sends documents' text and asks about their doubtful fields
    Ask {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<i64>,
    },
}

pub fn run(Command::Llm(command): Command, context: &Context) -> Result<ExitCode> {
    let (workspace, cancel) = (context.workspace()?, Cancel::default());
    let chosen = || workspace.language_model()?.context("no language model is set; choose one with `vouch llm set`");
    let describe = || -> Result<String> {
        let Some(endpoint) = workspace.language_model()? else { return Ok("Off: nothing is sent.".into()) };
        let key = match endpoint.key_source() {
            Some(KeySource::Environment) => "The key comes from VOUCH_LLM_KEY.",
            Some(KeySource::Keychain) => "The key comes from the keychain.",
            None => "No key is sent.",
        };
        Ok(format!("{}\n{key}", endpoint.disclosure(&workspace.classes()?).join("\n")))
    };
    match command {
        LlmCommand::Set { url, model } => {
            workspace.set_language_model(Some(&Endpoint::new(&url, &model)?))?;
            eprintln!("{}", describe()?);
        }
        LlmCommand::Off => {
            workspace.set_language_model(None)?;
            eprintln!("{}", describe()?);
        }
        LlmCommand::Show => output::line(describe()?)?,
        LlmCommand::Key { remove: true } => chosen()?.set_key(None)?,
        LlmCommand::Key { remove: false } => {
            let endpoint = chosen()?;
            eprintln!("Paste the key for {} and press Enter:", endpoint.host());
            endpoint.set_key(Some(&std::io::stdin().lines().next().context("no key was given")??))?;
        }
        LlmCommand::Test => output::line(output::printable(&chosen()?.try_out(&cancel)?))?,
        LlmCommand::Fill => {
            chosen()?;
            let mut asked = 0;
            workspace.fill_prompt_fields(&cancel, &mut |done, _| asked = done)?;
            eprintln!(
                "{} asked; a document whose question failed needs review and says why",
                output::counted(asked as usize, "question")
            );
        }
        LlmCommand::Ask { ids } => {
            for id in ids {
                let opinions = workspace.ask_about_doubts(DocumentId(id), &cancel)?;
                if opinions.is_empty() {
                    eprintln!("Document {id} has no doubtful field");
                }
                for opinion in opinions {
                    output::line(output::printable(&format!("{id} {}: {}", opinion.field, opinion.outcome)))?;
                }
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
