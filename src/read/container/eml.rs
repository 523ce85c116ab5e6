//! Unpacks a mail in the internet's own format.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders};

use super::{Member, message};
use crate::read::ReadError;

pub(super) fn unpack(bytes: &[u8], each: &mut dyn FnMut(Member)) -> Result<(), ReadError> {
    let mail =
        MessageParser::default().parse(bytes).ok_or_else(|| ReadError::damaged("e-mail", "it has no headers"))?;
    let mut has_attachments = false;
    for (index, part) in mail.attachments().enumerate() {
        let is_signature = part.content_type().and_then(|it| it.subtype()).is_some_and(|it| it.ends_with("-signature"));
        if is_signature || message::is_decoration(part.contents(), part.content_id().is_some()) {
            continue;
        }
        has_attachments = true;
        let name = part.attachment_name().map_or_else(|| format!("attachment {}", index + 1), str::to_owned);
        let bytes = as_sent(&mail, part).ok_or_else(|| ReadError::damaged("attachment", "it is cut short or garbled"));
        each(Member { name, bytes });
    }
    let headers = [
        ("From", mail.from().map(addresses)),
        ("To", mail.to().map(addresses)),
        ("Sent", mail.date().map(|date| format!("{:04}-{:02}-{:02}", date.year, date.month, date.day))),
        ("Subject", mail.subject().map(str::to_owned)),
    ];
    let bodies: Vec<_> = (0..mail.text_body_count()).filter_map(|index| mail.body_text(index)).collect();
    each(message::member(&headers, &bodies.join("\n"), has_attachments));
    Ok(())
}

/// The file's own bytes: the parser would turn a CSV or XML file into UTF-8.
fn as_sent(mail: &Message<'_>, part: &MessagePart<'_>) -> Option<Vec<u8>> {
    let raw = mail.raw_message().get(part.raw_body_offset() as usize..part.raw_end_offset() as usize)?;
    match part.encoding {
        _ if part.is_encoding_problem => None,
        Encoding::None => Some(raw.to_vec()),
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
    }
}

fn addresses(addresses: &Address<'_>) -> String {
    let shown =
        addresses.iter().map(|it| [it.name(), it.address()].into_iter().flatten().collect::<Vec<_>>().join(" "));
    shown.collect::<Vec<_>>().join(", ")
}
