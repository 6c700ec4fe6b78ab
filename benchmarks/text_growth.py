"""Times `Font.measure` on longer and longer random text. The time for a character should be level.

Run: python benchmarks/text_growth.py
"""

import time

import numpy as np

import glsprites as gs

LENGTHS, ROUNDS = (5_000, 45_000, 55_000, 200_000, 600_000), 3
CODES = np.arange(0x4E00, 0x4E00 + 3000)  # So many that nearly every pair is new.


def main():
    print("characters  first, µs each  again, µs each")
    for length in LENGTHS:
        font = gs.Font.default()
        font.measure("".join(map(chr, CODES)))  # Draws each glyph, which is not what is timed.
        text, times = "".join(map(chr, np.random.default_rng(0).choice(CODES, length))), []
        for _ in range(1 + ROUNDS):
            start = time.process_time()
            font.measure(text)
            times.append((time.process_time() - start) / length * 1e6)
        print(f"{length:10,}{times[0]:16.2f}{min(times[1:]):16.2f}")


if __name__ == "__main__":
    main()
