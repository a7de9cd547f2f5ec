//! A link as a QR code.

use qrcodegen::{QrCode, QrCodeEcc};

/// The blank modules that a scanner needs around a code.
const BORDER: i32 = 4;

/// The `viewBox` of its SVG and the path of its dark modules. Nothing if the link is too long.
pub fn draw(link: &str) -> Option<[String; 2]> {
    let code = QrCode::encode_binary(link.as_bytes(), QrCodeEcc::Low).ok()?;
    let modules = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let dark = modules.filter(|(x, y)| code.get_module(*x, *y)).map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    Some([format!("{0} {0} {1} {1}", -BORDER, code.size() + 2 * BORDER), dark])
}
