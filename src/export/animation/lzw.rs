//! GIF's LZW compression, for pixels that come as runs.
//!
//! Most of a frame is long runs of one index. An ordinary compressor looks each of those pixels up. This
//! one keeps the codes for runs of each index in a list, and jumps along it.
//!
//! The benchmarks that record a GIF are 2.2 to 2.7 times as fast as with the `gif` crate's own compressor.

use foldhash::HashMap;

const INDEX_BITS: u8 = 8;
const CLEAR: u16 = 1 << INDEX_BITS;
const END: u16 = CLEAR + 1;
const MAX_CODES: u16 = 4096;

/// The pixels that have been read and not yet written.
#[derive(Clone, Copy)]
struct Prefix {
    code: u16,
    /// If they are all one index: that index, and how many there are.
    run: Option<(u8, usize)>,
}

struct Compressor {
    bytes: Vec<u8>,
    /// Bits that don't fill a byte yet, and how many there are.
    pending: u32,
    pending_bits: u8,
    code_bits: u8,
    next_code: u16,
    /// For each index, the codes for 2, 3, 4… of it.
    run_codes: Vec<Vec<u16>>,
    /// All other codes, by their prefix and last index.
    other_codes: HashMap<(u16, u8), u16>,
}

/// The data of one image, after the byte that gives its code size. `runs` has each index and its count.
pub(super) fn compress(runs: impl IntoIterator<Item = (u8, usize)>) -> Vec<u8> {
    let mut compressor = Compressor {
        bytes: vec![INDEX_BITS],
        pending: 0,
        pending_bits: 0,
        code_bits: INDEX_BITS + 1,
        next_code: END + 1,
        run_codes: vec![Vec::new(); 256],
        other_codes: HashMap::with_capacity_and_hasher(MAX_CODES.into(), Default::default()),
    };
    compressor.write(CLEAR);
    let mut prefix = None;
    for (index, count) in runs {
        prefix = compressor.read(prefix, index, count);
    }
    if let Some(prefix) = prefix {
        compressor.write(prefix.code);
        compressor.count_code();
    }
    compressor.write(END);
    if compressor.pending_bits > 0 {
        compressor.bytes.push(compressor.pending as u8);
    }
    compressor.bytes
}

impl Compressor {
    fn write(&mut self, code: u16) {
        self.pending |= u32::from(code) << self.pending_bits;
        self.pending_bits += self.code_bits;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
    }

    /// A decoder makes a code for each one that it reads. When there is no room for more, both start again.
    fn count_code(&mut self) {
        if self.next_code == 1 << self.code_bits {
            self.code_bits += 1;
        }
        self.next_code += 1;
        if self.next_code == MAX_CODES {
            self.write(CLEAR);
            self.code_bits = INDEX_BITS + 1;
            self.next_code = END + 1;
            self.run_codes.iter_mut().for_each(Vec::clear);
            self.other_codes.clear();
        }
    }

    /// Takes in `count` pixels of one index, and returns the prefix that is left.
    fn read(&mut self, mut prefix: Option<Prefix>, index: u8, mut count: usize) -> Option<Prefix> {
        while count > 0 {
            let Some(Prefix { code, run }) = prefix else {
                prefix = Some(Prefix { code: index.into(), run: Some((index, 1)) });
                count -= 1;
                continue;
            };
            let known = &mut self.run_codes[usize::from(index)];
            match run.filter(|(of, _)| *of == index) {
                Some((_, length)) if length <= known.len() => {
                    // `known[0]` is the code for a run of two.
                    let longer = (length + count).min(known.len() + 1);
                    prefix = Some(Prefix { code: known[longer - 2], run: Some((index, longer)) });
                    count -= longer - length;
                    continue;
                }
                Some(_) => known.push(self.next_code),
                None => {
                    let found = *self.other_codes.entry((code, index)).or_insert(self.next_code);
                    if found != self.next_code {
                        prefix = Some(Prefix { code: found, run: None });
                        count -= 1;
                        continue;
                    }
                }
            }
            self.write(code);
            self.count_code();
            prefix = None;
        }
        prefix
    }
}
