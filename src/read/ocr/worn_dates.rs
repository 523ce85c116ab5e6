//! Restores the marks of a date that a worn print head has dropped, as in `27 032018` or `05 02-18`.

use std::sync::LazyLock;

use regex::Regex;

use crate::layout::words::Glyph;

/// So unsure a character is always asked about.
const GUESSED: f32 = 0.4;

static WHOLE: LazyLock<Regex> = LazyLock::new(|| {
    let (day, year) = ("[0-3]?[0-9]", "(20)?[0-9]{2}");
    let forms = format!(
        "{day}[./-]{day}[./-]{year}|{year}[./-]{day}[./-]{day}|{day}[ ./-]?[A-Za-z]{{3,9}}[ ,./-]+20[0-9]{{2}}"
    );
    Regex::new(&format!(r"\b({forms}|[A-Za-z]{{3,9}}\.? {day},? 20[0-9]{{2}})\b")).expect("a valid pattern")
});
/// The groups are the two marks. Either may be a space or be missing.
static WORN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^| )[0-3][0-9]([ /-]?)[0-3][0-9]([ /-]?)(20[0-9]{2}|[0-9]{2})(?: |$)").expect("a valid pattern")
});

/// Such digits could be anything, so only a page without a whole date gets one.
pub fn restore(glyphs: &mut Vec<Glyph>) {
    let text: String = glyphs.iter().map(|glyph| Some(glyph.character).filter(char::is_ascii).unwrap_or('?')).collect();
    if WHOLE.is_match(&text) {
        return;
    }
    let marks = WORN.captures_iter(&text).find_map(|found| {
        let (marks, year) = ([found.get(2)?, found.get(1)?], found.get(3)?);
        let kept = marks.iter().find_map(|mark| mark.as_str().trim().chars().next());
        let is_parted = marks.iter().any(|mark| !mark.is_empty());
        // Spaces part any numbers, so without a mark it takes a year in full.
        let is_date = if year.len() > 2 { is_parted } else { kept.is_some() && marks.iter().all(|it| !it.is_empty()) };
        is_date.then(|| (marks.map(|mark| mark.range()), kept.unwrap_or('/')))
    });
    let Some((places, character)) = marks else { return };
    for place in places {
        let mark = Glyph { character, confidence: GUESSED, ..glyphs[place.start - 1] };
        glyphs.splice(place, [mark]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rect;

    fn restored(text: &str) -> (String, f32) {
        let glyph = |character| Glyph { character, rect: Rect::default(), bold: false, confidence: 1.0 };
        let mut glyphs: Vec<Glyph> = text.chars().map(glyph).collect();
        restore(&mut glyphs);
        (glyphs.iter().map(|it| it.character).collect(), glyphs.iter().map(|it| it.confidence).fold(1.0, f32::min))
    }

    #[test]
    fn a_date_gets_its_marks_back_and_is_doubted() {
        let cases = [
            ("Café 14 092026 No. 7", "Café 14/09/2026 No. 7"),
            ("1409/2026", "14/09/2026"),
            ("4711 14 09-26 ", "4711 14-09-26 "),
            ("14/09 2026", "14/09/2026"),
        ];
        for (read, expected) in cases {
            assert_eq!(restored(read), (expected.to_owned(), GUESSED));
        }
    }

    #[test]
    fn other_digits_stay() {
        for read in ["No. 14092026", "Tel 01 23 26", "12-3126", "14 092026 on 15/09/2026", "45 092026"] {
            assert_eq!(restored(read), (read.to_owned(), 1.0));
        }
    }
}
