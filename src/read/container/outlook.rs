//! Unpacks a mail that Outlook saved as `.msg`: a folder of streams, one for each property.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use cfb::CompoundFile;

use super::{Member, message};
use crate::read::ReadError;
use crate::read::limits::{CONTAINER_DEPTH, Limit};

const SUBJECT: &str = "0037";
const SENDER_NAME: &str = "0C1A";
const SENDER_ADDRESS: &str = "0C1F";
const RECIPIENTS: &str = "0E04";
const BODY: &str = "1000";
const HTML_BODY: &str = "1013";
const ATTACHED: &str = "3701";
const SHORT_FILE_NAME: &str = "3704";
const FILE_NAME: &str = "3707";
const CONTENT_ID: &str = "3712";

struct Mail<'a>(CompoundFile<Cursor<&'a [u8]>>);

pub(super) fn unpack(bytes: &[u8], each: &mut dyn FnMut(Member)) -> Result<(), ReadError> {
    let file = CompoundFile::open(Cursor::new(bytes)).map_err(|error| ReadError::damaged("e-mail", error))?;
    Mail(file).unpack(Path::new("/"), 1, each)
}

impl Mail<'_> {
    fn stream(&mut self, folder: &Path, property: &str, kind: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.open_stream(folder.join(format!("__substg1.0_{property}{kind}"))).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    fn text(&mut self, folder: &Path, property: &str) -> Option<String> {
        let kinds =
            [("001F", encoding_rs::UTF_16LE), ("001E", encoding_rs::WINDOWS_1252), ("0102", encoding_rs::UTF_8)];
        let text = kinds.into_iter().find_map(|(kind, encoding)| {
            Some(encoding.decode(&self.stream(folder, property, kind)?).0.trim_end_matches('\0').to_owned())
        });
        text.filter(|text| !text.is_empty())
    }

    fn unpack(&mut self, folder: &Path, depth: usize, each: &mut dyn FnMut(Member)) -> Result<(), ReadError> {
        if depth > CONTAINER_DEPTH {
            return Err(Limit::Depth.into());
        }
        let entries = self.0.read_storage(folder).map_err(|error| ReadError::damaged("e-mail", error))?;
        let attachments: Vec<PathBuf> =
            entries.filter(|entry| entry.name().starts_with("__attach")).map(|entry| entry.path().to_owned()).collect();
        let mut has_attachments = false;
        for (index, attachment) in attachments.iter().enumerate() {
            let name = self.text(attachment, FILE_NAME).or_else(|| self.text(attachment, SHORT_FILE_NAME));
            let name = name.unwrap_or_else(|| format!("attachment {}", index + 1));
            let forwarded = attachment.join(format!("__substg1.0_{ATTACHED}000D"));
            match self.stream(attachment, ATTACHED, "0102") {
                Some(bytes) if message::is_decoration(&bytes, self.text(attachment, CONTENT_ID).is_some()) => continue,
                Some(bytes) => each(Member { name, bytes: Ok(bytes) }),
                None if self.0.is_storage(&forwarded) => {
                    let mut inside =
                        |member: Member| each(Member { name: format!("{name}/{}", member.name), ..member });
                    if let Err(error) = self.unpack(&forwarded, depth + 1, &mut inside) {
                        each(Member { name, bytes: Err(error) });
                    }
                }
                None => {
                    let message = "The e-mail holds only a link to this file. Download it and import that.";
                    each(Member { name, bytes: Err(ReadError::Unsupported(message.into())) });
                }
            }
            has_attachments = true;
        }
        let sender: Vec<String> = [SENDER_NAME, SENDER_ADDRESS].iter().filter_map(|it| self.text(folder, it)).collect();
        let headers = [
            ("From", (!sender.is_empty()).then(|| sender.join(" "))),
            ("To", self.text(folder, RECIPIENTS)),
            ("Subject", self.text(folder, SUBJECT)),
        ];
        let body = self.text(folder, BODY);
        let body = body.or_else(|| Some(mail_parser::decoders::html::html_to_text(&self.text(folder, HTML_BODY)?)));
        each(message::member(&headers, &body.unwrap_or_default(), has_attachments));
        Ok(())
    }
}
