//! The recogniser's probabilities to letters.

/// The width in pixels of each slice of a line that the recogniser names.
pub const SLICE: f32 = 8.0;
/// The classes up to here are "nothing new" and ASCII, among which nearly every slice is settled.
const COMMON_CLASSES: usize = 96;
const LIKELY_LOOK_ALIKE: f32 = 0.15;

/// A letter as the recogniser names it: at a point, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub character: char,
    pub x: f32,
    pub confidence: f32,
    /// How likely a space stands before it.
    pub space_before: f32,
    /// The digit that a letter might be, or the letter that anything else might be, and how likely.
    look_alike: Option<(char, f32)>,
}

/// The likeliest class of a slice other than "nothing new" and the space.
fn likeliest_letter(slice: &[f32]) -> (usize, f32) {
    let best = |end: usize| (1..end).fold((1, 0.0), |best, at| if slice[at] > best.1 { (at, slice[at]) } else { best });
    let common = best(COMMON_CLASSES);
    let elsewhere = 1.0 - slice[..COMMON_CLASSES].iter().sum::<f32>() - slice[slice.len() - 1];
    if elsewhere > common.1.max(0.05) { best(slice.len() - 1) } else { common }
}

/// Takes the likeliest class of each slice, and a class that lasts for several slices once.
pub fn decode(alphabet: &[char], scores: &[f32]) -> Vec<Sighting> {
    let slices: Vec<_> = scores
        .chunks_exact(alphabet.len())
        .map(|slice| (likeliest_letter(slice), slice[0], slice[slice.len() - 1]))
        .collect();
    let shown = |index: usize| {
        let &((class, score), nothing, space) = slices.get(index)?;
        (score > nothing.max(space)).then_some(class)
    };
    let mut sightings = Vec::<Sighting>::new();
    let (mut space_before, mut nothing_missed) = (0.0_f32, 1.0_f32);
    for (index, &((class, score), _, space)) in slices.iter().enumerate() {
        let before = index.checked_sub(1).and_then(shown);
        if shown(index).is_none() {
            space_before = space_before.max(space);
            // A letter that was nearly seen here, such as a faint decimal point, casts doubt on its neighbours.
            let matters = alphabet[class].is_alphanumeric() || ".,-".contains(alphabet[class]);
            if matters && before != Some(class) && shown(index + 1) != Some(class) {
                nothing_missed = nothing_missed.min(1.0 - score);
            }
        } else if let Some(last) = sightings.last_mut().filter(|_| before == Some(class)) {
            last.x += SLICE / 2.0;
            last.confidence = last.confidence.max(score);
        } else {
            if let Some(last) = sightings.last_mut() {
                last.confidence = last.confidence.min(nothing_missed);
            }
            let x = (index as f32 + 0.5) * SLICE;
            let look_alike = look_alike(alphabet, &scores[index * alphabet.len()..][..COMMON_CLASSES], class);
            sightings.push(Sighting { character: alphabet[class], x, confidence: score, space_before, look_alike });
            (space_before, nothing_missed) = (0.0, 1.0);
        }
    }
    if let Some(last) = sightings.last_mut() {
        last.confidence = last.confidence.min(nothing_missed);
    }
    for word in sightings.chunk_by_mut(|_, next| next.space_before < 0.5) {
        follow_neighbours(word);
    }
    sightings
}

fn look_alike(alphabet: &[char], slice: &[f32], class: usize) -> Option<(char, f32)> {
    let other_kind = if alphabet[class].is_alphabetic() { char::is_ascii_digit } else { char::is_ascii_alphabetic };
    let others = alphabet.iter().copied().zip(slice.iter().copied());
    others.filter(|(other, score)| *score > LIKELY_LOOK_ALIKE && other_kind(other)).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Takes the runner-up where it is of the same kind as all its neighbours, as in `FO0D` or `0.B4`. It stays doubtful.
fn follow_neighbours(word: &mut [Sighting]) {
    for index in 0..word.len() {
        let Some((other, score)) = word[index].look_alike else { continue };
        let near = (index.saturating_sub(2)..word.len().min(index + 3)).filter(|&near| near != index);
        let near: Vec<char> = near.map(|near| word[near].character).filter(|c| c.is_alphanumeric()).collect();
        let is_punctuation = ".,:;-/'&()".contains(word[index].character);
        if !is_punctuation && near.len() >= 2 && near.iter().all(|near| near.is_numeric() == other.is_numeric()) {
            (word[index].character, word[index].confidence) = (other, score);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each slice is the probabilities of some characters; the rest of it is "nothing new".
    fn read(slices: &[&[(char, f32)]]) -> (String, f32) {
        let alphabet: Vec<char> = ['\0'].into_iter().chain('!'..='~').chain(['é', '€', ' ']).collect();
        let scores = slices.iter().flat_map(|slice| {
            let nothing = 1.0 - slice.iter().map(|named| named.1).sum::<f32>();
            let score = |c: &char| slice.iter().find(|named| named.0 == *c).map_or(0.0, |named| named.1);
            [nothing].into_iter().chain(alphabet[1..].iter().map(score))
        });
        let line = decode(&alphabet, &scores.collect::<Vec<_>>());
        (line.iter().map(|seen| seen.character).collect(), line.iter().map(|seen| seen.confidence).fold(1.0, f32::min))
    }

    #[test]
    fn a_letter_repeats_only_after_a_slice_of_nothing() {
        assert_eq!(read(&[&[('€', 1.0)], &[('0', 0.6)], &[('0', 1.0)], &[], &[('0', 1.0)]]), ("€00".into(), 1.0));
    }

    #[test]
    fn a_point_that_was_nearly_seen_casts_doubt() {
        assert_eq!(read(&[&[('1', 1.0)], &[('.', 0.25)], &[('5', 1.0)]]), ("15".into(), 0.75));
    }

    #[test]
    fn a_close_call_follows_its_neighbours_and_stays_doubtful() {
        let close_call = &[('B', 0.75), ('8', 0.25)];
        assert_eq!(read(&[&[('1', 1.0)], close_call, &[('4', 1.0)]]), ("184".into(), 0.25));
        assert_eq!(read(&[&[('A', 1.0)], close_call, &[('4', 1.0)]]), ("AB4".into(), 0.75));
    }
}
