//! Puts questions to an OpenAI-compatible server.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use super::{Endpoint, key};
use crate::model::review::Cancel;
use crate::store::language_model::Answer;

const AT_ONCE: usize = 3;
const ATTEMPTS: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LONGEST_ANSWER: Duration = Duration::from_secs(300);

pub(super) struct Client<'a> {
    endpoint: &'a Endpoint,
    key: Option<String>,
    agent: Agent,
    cancel: &'a Cancel,
    /// A failure that every further request would meet too.
    halted: OnceLock<String>,
}

enum Failure {
    OfThisQuestion(String),
    OfTheServer(String),
    /// With the wait that the server asked for.
    Passing(String, Option<Duration>),
}

impl<'a> Client<'a> {
    pub fn new(endpoint: &'a Endpoint, cancel: &'a Cancel) -> Self {
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            // Text goes to the address that the user gave, and no further.
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(LONGEST_ANSWER))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        if endpoint.is_on_this_computer() {
            config = config.proxy(None);
        }
        let key = key::find(endpoint).map(|found| found.0);
        Self { endpoint, key, agent: config.build().into(), cancel, halted: OnceLock::new() }
    }

    /// Runs `ask` on a few jobs at a time and gives each result to `take` on this thread, until cancelled.
    pub fn ask_each<J: Sync, R: Send>(
        &self,
        jobs: &[J],
        ask: impl Fn(&J) -> R + Sync,
        mut take: impl FnMut(&J, R) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let next = std::sync::Mutex::new(jobs.iter());
        let next = || next.lock().ok()?.next().filter(|_| !self.cancel.is_cancelled());
        std::thread::scope(|scope| {
            let (sender, results) = std::sync::mpsc::sync_channel(AT_ONCE);
            for sender in vec![sender; AT_ONCE] {
                let (next, ask) = (&next, &ask);
                scope.spawn(move || std::iter::from_fn(next).try_for_each(|job| sender.send((job, ask(job)))).is_ok());
            }
            results.into_iter().try_for_each(|(job, result)| take(job, result))
        })
    }

    /// With a `schema`, the answer is JSON of that shape.
    pub fn ask(&self, question: &str, schema: Option<Value>) -> Answer {
        let mut request = json!({"model": self.endpoint.model, "messages": [{"role": "user", "content": question}]});
        if let Some(schema) = schema {
            let format = json!({"name": "fields", "strict": true, "schema": schema});
            request["response_format"] = json!({"type": "json_schema", "json_schema": format});
        }
        let mut attempt = 0;
        loop {
            if let Some(cause) = self.halted.get() {
                return Err(cause.clone());
            }
            attempt += 1;
            let cause = match self.request(&request) {
                Ok(text) => return Ok(text),
                Err(Failure::OfThisQuestion(cause)) => return Err(cause),
                Err(Failure::OfTheServer(cause)) => cause,
                Err(Failure::Passing(cause, asked)) => {
                    let wait = asked.unwrap_or(Duration::from_millis(250 << attempt));
                    if wait > LONGEST_WAIT {
                        format!("{cause}, and asked to wait {} minutes", wait.as_secs() / 60)
                    } else if attempt < ATTEMPTS && self.waited(wait) {
                        continue;
                    } else {
                        return Err(cause);
                    }
                }
            };
            return Err(self.halted.get_or_init(|| cause).clone());
        }
    }

    /// False if the wait was cancelled.
    fn waited(&self, wait: Duration) -> bool {
        let start = Instant::now();
        while start.elapsed() < wait && !self.cancel.is_cancelled() {
            std::thread::sleep(Duration::from_millis(25));
        }
        !self.cancel.is_cancelled()
    }

    fn request(&self, body: &Value) -> Result<String, Failure> {
        let host = self.endpoint.host();
        let mut request = self.agent.post(format!("{}/chat/completions", self.endpoint.url));
        if let Some(key) = &self.key {
            if !self.endpoint.may_carry_key() {
                return Err(Failure::OfTheServer(format!("the key would travel to {host} unencrypted; use https")));
            }
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let unreachable = |error| Failure::OfTheServer(format!("{host} could not be reached ({error})"));
        let mut response = request.send_json(body).map_err(unreachable)?;
        let reply = response.body_mut().read_json::<Value>();
        let status = response.status().as_u16();
        if status == 200 {
            let reply =
                reply.map_err(|_| Failure::OfThisQuestion(format!("the reply of {host} was cut off or not JSON")))?;
            return text_of(&reply).map(|text| self.without_key(text)).map_err(Failure::OfThisQuestion);
        }
        let said = reply.ok().and_then(|reply| Some(self.without_key(reply["error"]["message"].as_str()?)));
        let said = said.map(|said| format!(": {}", said.chars().take(200).collect::<String>())).unwrap_or_default();
        let cause = format!("{host} answered {status}{said}");
        Err(match status {
            // Servers quote part of a refused key, so their words are left out.
            401 | 403 => {
                Failure::OfTheServer(format!("{host} refused the key ({status}); check VOUCH_LLM_KEY or the keychain"))
            }
            300..=399 | 404 => Failure::OfTheServer(format!("{cause}; check the address and the model's name")),
            429 | 500.. => {
                Failure::Passing(cause, response.headers().get("retry-after").and_then(|it| wait_of(it.to_str().ok()?)))
            }
            _ => Failure::OfThisQuestion(cause),
        })
    }

    fn without_key(&self, text: &str) -> String {
        // Local servers take any key, and a token one such as "x" is no secret.
        self.key.as_ref().filter(|key| key.len() >= 8).map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }
}

/// `Retry-After` is seconds or a date.
fn wait_of(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let until = jiff::fmt::rfc2822::parse(header).ok()?.timestamp();
    Some(until.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
}

fn text_of(reply: &Value) -> Result<&str, String> {
    let choice = &reply["choices"][0];
    match choice["finish_reason"].as_str() {
        Some("length") => return Err("the answer was cut off at the model's length limit".into()),
        Some("content_filter") => return Err("the answer was stopped by the server's filter".into()),
        _ => {}
    }
    let text = choice["message"]["content"].as_str().unwrap_or_default();
    let text = text.rsplit("</think>").next().unwrap_or_default().trim();
    if text.is_empty() { Err("the answer was empty".into()) } else { Ok(text) }
}
