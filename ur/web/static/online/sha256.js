// SHA-256 (FIPS 180-4). Browsers offer `crypto.subtle` only to HTTPS pages and localhost, and friends play without.

const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);

/** The first 32 bits of the fraction of a prime's root, found exactly. */
function rootBits(prime, degree) {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= scaled) root |= bit;
  return Number(BigInt.asIntN(32, root));
}

const INITIAL = PRIMES.slice(0, 8).map((prime) => rootBits(prime, 2n));
const ROUNDS = PRIMES.map((prime) => rootBits(prime, 3n));

const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

const hex = (words) => Array.from(words, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");

/** The digest of `text` in UTF-8, as 64 hexadecimal digits. */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  const blocks = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  blocks.setUint32(padded.length - 4, 8 * bytes.length);

  const digest = Int32Array.from(INITIAL);
  const words = new Int32Array(64);
  for (let start = 0; start < padded.length; start += 64) {
    let [a, b, c, d, e, f, g, h] = digest;
    for (let round = 0; round < 64; round++) {
      if (round < 16) {
        words[round] = blocks.getInt32(start + 4 * round);
      } else {
        const [far, near] = [words[round - 15], words[round - 2]];
        words[round] =
          words[round - 16] +
          words[round - 7] +
          (rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3)) +
          (rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10));
      }
      const first =
        h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[round] + words[round];
      const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    [a, b, c, d, e, f, g, h].forEach((word, index) => (digest[index] += word));
  }
  return hex(digest);
}

/** 256 random bits, as 64 hexadecimal digits. */
export const randomHex = () => hex(crypto.getRandomValues(new Uint32Array(8)));
