//! A save's first line, `moirai-save VERSION LENGTH CHECKSUM`, by which a cut or a changed byte is told for what it is.

use twox_hash::XxHash64;

use super::{Save, SaveError};

const MAGIC: &[u8] = b"moirai-save ";
pub(super) const LONGEST_HEADER: usize = 80;

pub(super) fn is_save(start: &[u8]) -> bool {
    let wrong = MAGIC.iter().zip(start).filter(|(wanted, found)| wanted != found).count();
    !start.is_empty() && wrong <= usize::from(start.len() >= MAGIC.len())
}

fn header(version: u64, body: &[u8]) -> String {
    format!("moirai-save {version} {} {:016x}\n", body.len(), XxHash64::oneshot(0, body))
}

pub(super) fn seal(mut body: Vec<u8>) -> Vec<u8> {
    body.splice(..0, header(Save::VERSION.into(), &body).into_bytes());
    body
}

fn truncated(detail: &str) -> SaveError {
    SaveError::new("save-truncated", format!("this save is cut short: {detail}"), "use a whole copy of it")
}

/// The version and the body, if that is as it was sealed.
pub(super) fn open(bytes: &[u8]) -> Result<(u64, &[u8]), SaveError> {
    if bytes.is_empty() {
        return Err(truncated("it is empty"));
    } else if !is_save(bytes) {
        return Err(SaveError::new("not-a-save", "this is not a Moirai save", "a save starts with `moirai-save`"));
    } else if !MAGIC.starts_with(bytes) && !bytes.starts_with(MAGIC) {
        return Err(SaveError::damaged("its first word is wrong"));
    }
    let end = bytes.iter().take(LONGEST_HEADER).position(|&byte| byte == b'\n');
    let (line, body) = bytes.split_at(end.map_or(bytes.len().min(LONGEST_HEADER), |end| end + 1));
    let mut numbers = line.split(u8::is_ascii_whitespace).skip(1).map(|word| str::from_utf8(word).ok()?.parse().ok());
    let [version, length]: [Option<u64>; 2] = [(); 2].map(|()| numbers.next().flatten());
    // If its own line break is spoilt, the line runs on into the body, which then only seems short.
    let is_whole = end.is_some() && line.splitn(4, |&byte| byte == b' ').nth(3).is_some_and(|sum| sum.len() == 17);
    match (version, length) {
        (Some(version), _) if version > Save::VERSION.into() => {
            let message = format!(
                "this save is from a newer Moirai: it is of version {version}, and this release reads up to {}",
                Save::VERSION
            );
            Err(SaveError::new("save-newer", message, "open it with a later release"))
        }
        _ if end.is_none() && bytes.len() < LONGEST_HEADER => Err(truncated("it ends within its first line")),
        (_, Some(length)) if is_whole && (body.len() as u64) < length => {
            Err(truncated(&format!("{} bytes are missing", length - body.len() as u64)))
        }
        (Some(version @ 1..), _) if line == header(version, body).as_bytes() => Ok((version, body)),
        _ => Err(SaveError::damaged("its checksum does not match")),
    }
}
