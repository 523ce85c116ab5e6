//! What kind of file some bytes are. The name of a file is never asked.

use std::io::Cursor;
use std::sync::LazyLock;

use regex::bytes::Regex;
use zip::ZipArchive;

use super::{ReadError, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pdf,
    /// JPEG, PNG, TIFF or WebP.
    Picture,
    Docx,
    /// XLSX, XLS or ODS.
    Workbook,
    /// Plain text, which is read if it is a table.
    Text,
    Xml,
    Zip,
    Mail,
    OutlookMail,
}

impl Format {
    /// Whether the file holds other files, for [`super::container`] to unpack.
    pub fn is_container(self) -> bool {
        matches!(self, Self::Zip | Self::Mail | Self::OutlookMail)
    }
}

pub fn format(bytes: &[u8]) -> Result<Format, ReadError> {
    limits::check_file_size(bytes.len() as u64)?;
    match bytes {
        [b'%', b'P', b'D', b'F', ..] => Ok(Format::Pdf),
        [0xFF, 0xD8, 0xFF, ..] | [0x89, b'P', b'N', b'G', ..] => Ok(Format::Picture),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Format::Picture),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => zipped(bytes),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => compound(bytes),
        [_, _, _, _, b'f', b't', b'y', b'p', b'h', b'e', b'i', ..] => unsupported("a HEIC photo", "JPEG"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Ok(Format::Picture),
        [b'G', b'I', b'F', b'8', ..] => unsupported("a GIF picture", "PNG"),
        [b'{', b'\\', b'r', b't', b'f', ..] => unsupported("an RTF file", "DOCX or PDF"),
        _ if bytes.trim_ascii().is_empty() => Err(ReadError::Empty),
        _ => textual(&bytes[..bytes.len().min(4096)]),
    }
}

fn unsupported(kind: &str, instead: &str) -> Result<Format, ReadError> {
    Err(ReadError::Unsupported(format!("This is {kind}, which Vouch does not read. Save it as {instead}.")))
}

fn zipped(bytes: &[u8]) -> Result<Format, ReadError> {
    let archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|_| ReadError::damaged("ZIP or Office file", "it is cut short, or its index is broken"))?;
    let holds = |start: &[u8]| archive.file_names_raw().any(|name| name.starts_with(start));
    let declares = |kind: &[u8]| contains(&bytes[..bytes.len().min(128)], kind);
    if holds(b"word/document") {
        Ok(Format::Docx)
    } else if holds(b"xl/workbook") || declares(b"opendocument.spreadsheet") {
        Ok(Format::Workbook)
    } else if holds(b"ppt/presentation") || declares(b"opendocument.") {
        unsupported("a presentation or an OpenDocument text", "PDF")
    } else {
        Ok(Format::Zip)
    }
}

/// The older Office formats share one envelope, and differ in the names of the streams inside.
fn compound(bytes: &[u8]) -> Result<Format, ReadError> {
    const DIRECTORY_ENTRY: usize = 128;
    let holds = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        bytes.chunks(DIRECTORY_ENTRY).any(|entry| entry.starts_with(&name))
    };
    if holds("__substg1.0_") {
        Ok(Format::OutlookMail)
    } else if holds("EncryptedPackage\0") {
        unsupported("an Office file with a password", "a copy without one")
    } else if holds("WordDocument\0") {
        unsupported("a Word 97-2003 file", "DOCX or PDF")
    } else if holds("Workbook\0") || holds("Book\0") {
        Ok(Format::Workbook)
    } else {
        Err(ReadError::UnknownFormat)
    }
}

fn textual(start: &[u8]) -> Result<Format, ReadError> {
    static MAIL: LazyLock<Regex> = LazyLock::new(|| {
        let header = r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)";
        let transport = "received|return-path|delivered-to|message-id|mime-version|subject";
        Regex::new(&format!(r"(?i-u)\A(?:From .*\n)?{header}*(?:{transport}):")).expect("the pattern is valid")
    });
    let encoding = encoding_rs::Encoding::for_bom(start).map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
    let text = encoding.decode(start).0.trim_start().to_lowercase();
    if MAIL.is_match(text.as_bytes()) {
        Ok(Format::Mail)
    } else if contains(&start[..start.len().min(1024)], b"%PDF-") {
        Ok(Format::Pdf)
    } else if text.starts_with('<') {
        let is_html = ["<!doctype html", "<html", "<head>", "<body>", "<h1>"].iter().any(|tag| text.contains(tag));
        if is_html { Err(ReadError::WebPage) } else { Ok(Format::Xml) }
    } else if text.chars().any(|c| c < ' ' && !c.is_whitespace() && c != '\u{1A}') {
        Err(ReadError::UnknownFormat)
    } else {
        Ok(Format::Text)
    }
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}
