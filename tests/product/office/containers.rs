//! ZIP files and saved e-mails.

use std::io::{Cursor, Write};

use base64::Engine;
use vouch::read::{Format, container};

use super::zip;
use crate::support::{Invoice, Sandbox};

fn eml(name: &str, kind: &str, attachment: &[u8]) -> Vec<u8> {
    let encoded = base64::engine::general_purpose::STANDARD.encode(attachment);
    format!(
        "From: ana@example.com\r\nSubject: Invoice 17\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
         --b\r\nContent-Type: text/plain\r\n\r\nInvoice No: 17\r\nTotal: 120.00 EUR for the gangway.\r\n\
         --b\r\nContent-Type: {kind}\r\nContent-Disposition: attachment; filename=\"{name}\"\r\n\
         Content-Transfer-Encoding: base64\r\n\r\n{encoded}\r\n--b--\r\n"
    )
    .into_bytes()
}

fn msg(name: &str, attachment: &[u8]) -> Vec<u8> {
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_storage("__attach_version1.0_#00000000").unwrap();
    for (stream, bytes) in [
        ("__substg1.0_1000001F", wide("Total: 120.00 EUR for the gangway.")),
        ("__attach_version1.0_#00000000/__substg1.0_3707001F", wide(name)),
        ("__attach_version1.0_#00000000/__substg1.0_37010102", attachment.to_vec()),
    ] {
        file.create_stream(stream).unwrap().write_all(&bytes).unwrap();
    }
    file.into_inner().into_inner()
}

#[test]
fn a_mail_gives_its_attachments_and_a_searchable_text_that_is_not_booked() {
    let packed = zip(&[("may/a.pdf", &Invoice::default().pdf())]);
    for mail in [eml("all.zip", "application/zip", &packed), msg("all.zip", &packed)] {
        let sandbox = Sandbox::new();
        sandbox.write("mail", mail);
        let documents = sandbox.ok(&["import", "--json", "mail"]).json();
        let mut found: Vec<_> =
            documents.iter().map(|it| (it["path"].as_str().unwrap(), it["class"].as_str().unwrap())).collect();
        found.sort_unstable();
        assert_eq!(found, [("mail/all.zip/may/a.pdf", "invoice"), ("mail/message.txt", "other")]);
        assert!(sandbox.ok(&["search", "gangway"]).stdout.contains("message.txt"));
    }
}

#[test]
fn an_attached_text_file_keeps_its_bytes() {
    let (csv, mut members) = (b"name;sum\r\nCaf\xe9;1,50\r\n", Vec::new());
    container::unpack(Format::Mail, &eml("a.csv", "text/csv", csv), &mut |member| members.push(member.bytes)).unwrap();
    assert_eq!(members[0].as_deref(), Ok(&csv[..]));
}

#[test]
fn a_damaged_member_costs_only_itself() {
    let mut packed = zip(&[("a.pdf", &Invoice::default().pdf()), ("b.pdf", b"whole")]);
    packed[100] ^= 0xFF;
    let mut members = Vec::new();
    container::unpack(Format::Zip, &packed, &mut |member| members.push(member.bytes)).unwrap();
    assert!(members[0].as_ref().unwrap_err().to_string().contains("damaged"));
    assert_eq!(members[1].as_deref(), Ok(&b"whole"[..]));
}
