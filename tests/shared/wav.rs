//! Writes WAV files of 16-bit PCM.

pub fn wav(rate: u32, channels: u16, samples: &[i16]) -> Vec<u8> {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let length = |more: usize| ((data.len() + more) as u32).to_le_bytes();
    let parts: [&[u8]; 10] = [
        b"RIFF",
        &length(36),
        b"WAVEfmt \x10\0\0\0\x01\0",
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * 2 * u32::from(channels)).to_le_bytes(),
        &(2 * channels).to_le_bytes(),
        b"\x10\0data",
        &length(0),
        &data,
    ];
    parts.concat()
}
