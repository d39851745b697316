"""The Tartarus problem (Teller, 1994) as a benchmark (Griffiths 2019, chapter 4)."""
