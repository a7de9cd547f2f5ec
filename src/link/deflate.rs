//! Raw DEFLATE with a preset dictionary, as zlib's `deflateSetDictionary` gives it.
//!
//! `miniz_oxide` has no call for that. But a dictionary is only text that came earlier in the
//! stream, so both directions put it there and take it off again.

use super::dictionary::DICTIONARY;
use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let (best, raw, default_strategy) = (9, -15, 0);
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(best, raw, default_strategy));
    let mut packed = Vec::new();
    for (input, flush) in [(DICTIONARY.as_bytes(), TDEFLFlush::Sync), (bytes, TDEFLFlush::Finish)] {
        packed.clear();
        compress_to_output(&mut compressor, input, flush, |output| {
            packed.extend_from_slice(output);
            true
        });
    }
    packed
}

/// Gives [`TINFLStatus::HasMoreOutput`] for more than `limit` bytes, without unpacking the rest.
pub fn unpack(packed: &[u8], limit: usize) -> Result<Vec<u8>, TINFLStatus> {
    let length = DICTIONARY.len() as u16;
    let stored_block = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), DICTIONARY.as_bytes()];
    let mut stream = stored_block.concat();
    stream.extend_from_slice(packed);
    let mut bytes = decompress_to_vec_with_limit(&stream, DICTIONARY.len() + limit).map_err(|error| error.status)?;
    Ok(bytes.split_off(DICTIONARY.len()))
}
